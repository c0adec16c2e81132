//! The low-level IR: 64-bit words, mutable variables and structured control flow.
//!
//! A function takes the address of the frame and returns one word. A *temporary* is set once and
//! can be used to the end of the construct that holds its definition. A *variable* starts at zero
//! and can be set anywhere. Reals are kept as their bits, and addresses as words of full width, so
//! nothing here depends on the size of a pointer.

mod builder;
mod control;
mod knowledge;
mod print;
mod prune;
mod range;
mod reductions;
mod sharing;
mod simplify;
pub mod vectors;
mod verify;
mod versioning;

use smallvec::{SmallVec, smallvec};

pub use builder::{Builder, CachePart};
pub use range::Range;
pub use reductions::{Reducer, Reduction};
pub use sharing::Holders;
pub use simplify::evaluate;
pub use verify::verify;

pub type Word = i64;

pub const WORD_BYTES: Word = 8;

/// The frame starts with this many words that a back end may use during a `Call`.
pub const BACKEND_WORDS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Temp(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Const(Word),
    /// The address of something that outlives the code. It differs from one process to the next.
    Address(Word),
    Temp(Temp),
}

/// The function's parameter.
pub const FRAME: Operand = Operand::Temp(Temp(0));

impl Operand {
    pub fn address_of<T>(pinned: &T) -> Self {
        Self::Address(std::ptr::from_ref(pinned).expose_provenance() as Word)
    }
}

impl From<Word> for Operand {
    fn from(word: Word) -> Self {
        Self::Const(word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    CountOnes,
    TrailingZeros,
    ToReal,
    SquareRoot,
}

/// Integer arithmetic wraps. A comparison gives 1 or 0, and a shift takes its count modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Rounds toward zero. The quotient must exist and fit.
    Div,
    /// Has the sign of the dividend. The divisor must not be zero.
    Rem,
    DivUnsigned,
    RemUnsigned,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    ShrUnsigned,
    Min,
    Max,
    Eq,
    Ne,
    Lt,
    Le,
    LtUnsigned,
    LeUnsigned,
    RealAdd,
    RealSub,
    RealMul,
    RealDiv,
    RealLt,
}

/// How much memory is read or written. Narrow values are unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Half,
    Word,
    /// A byte that another thread may write, so it is read again each time.
    Flag,
}

impl Width {
    pub fn bytes(self) -> Word {
        match self {
            Self::Byte | Self::Flag => 1,
            Self::Half => 4,
            Self::Word => WORD_BYTES,
        }
    }
}

/// A function with the C convention that takes words and returns one.
#[derive(Clone, Copy, Debug)]
pub struct Callee {
    pub name: &'static str,
    pub address: usize,
}

impl Callee {
    /// The function that makes the call.
    pub const ITSELF: Self = Self { name: "itself", address: 0 };
}

#[derive(Clone, Debug)]
pub enum Inst {
    Get(Temp, Var),
    Set(Var, Operand),
    Unary(Temp, Unary, Operand),
    Binary(Temp, Binary, [Operand; 2]),
    /// The result of `Add`, `Sub` or `Mul`, and whether it overflowed.
    Overflowing([Temp; 2], Binary, [Operand; 2]),
    /// The second operand if the first is not zero, or else the third.
    Select(Temp, [Operand; 3]),
    /// From an address and an offset.
    Load(Temp, Width, Operand, i32),
    /// To an address and an offset.
    Store(Width, Operand, i32, Operand),
    Call(Temp, Callee, Vec<Operand>),
    /// A `Break` to a block goes to its `End`.
    Block(Label),
    /// A `Break` to a loop goes to its start. Reaching its `End` leaves it.
    Loop(Label),
    If {
        condition: Operand,
        is_rare: bool,
    },
    Else,
    End,
    /// The code from the last branch to the end of the construct is seldom reached.
    Rare,
    Break(Label),
    BreakIf(Operand, Label),
    Return(Operand),
}

impl Inst {
    pub fn operands(&self) -> SmallVec<[Operand; 3]> {
        match self {
            Self::Get(..) | Self::Block(_) | Self::Loop(_) => smallvec![],
            Self::Else | Self::End | Self::Rare | Self::Break(_) => smallvec![],
            Self::Set(_, only)
            | Self::Unary(_, _, only)
            | Self::Load(_, _, only, _)
            | Self::If { condition: only, .. }
            | Self::BreakIf(only, _)
            | Self::Return(only) => smallvec![*only],
            Self::Binary(_, _, both) | Self::Overflowing(_, _, both) => both[..].into(),
            Self::Select(_, all) => all[..].into(),
            Self::Store(_, address, _, value) => smallvec![*address, *value],
            Self::Call(_, _, args) => args[..].into(),
        }
    }

    /// Its results and its operands.
    fn parts_mut(&mut self) -> (&mut [Temp], SmallVec<[&mut Operand; 3]>) {
        use std::slice::from_mut;
        match self {
            Self::Block(_) | Self::Loop(_) | Self::Break(_) => (&mut [], smallvec![]),
            Self::Else | Self::End | Self::Rare => (&mut [], smallvec![]),
            Self::Set(_, only)
            | Self::If { condition: only, .. }
            | Self::BreakIf(only, _)
            | Self::Return(only) => (&mut [], smallvec![only]),
            Self::Store(_, address, _, value) => (&mut [], smallvec![address, value]),
            Self::Get(temp, _) => (from_mut(temp), smallvec![]),
            Self::Unary(temp, _, only) | Self::Load(temp, _, only, _) => {
                (from_mut(temp), smallvec![only])
            }
            Self::Binary(temp, _, both) => (from_mut(temp), both.iter_mut().collect()),
            Self::Overflowing(temps, _, both) => (temps, both.iter_mut().collect()),
            Self::Select(temp, all) => (from_mut(temp), all.iter_mut().collect()),
            Self::Call(temp, _, args) => (from_mut(temp), args.iter_mut().collect()),
        }
    }

    pub fn results(&self) -> &[Temp] {
        match self {
            Self::Get(temp, _)
            | Self::Unary(temp, ..)
            | Self::Binary(temp, ..)
            | Self::Select(temp, _)
            | Self::Load(temp, ..)
            | Self::Call(temp, ..) => std::slice::from_ref(temp),
            Self::Overflowing(temps, ..) => temps,
            _ => &[],
        }
    }
}

pub struct Function {
    pub body: Vec<Inst>,
    pub temps: usize,
    pub vars: usize,
    pub labels: usize,
}
