//! Each instruction of the low-level IR as WebAssembly's.

use indexmap::IndexMap;
use wasm_encoder::{BlockType, BranchHint, InstructionSink, MemArg, MemArgTarget, ValType};

use super::locals::{Home, Locals};
use crate::lir::{Binary, Function, Inst, Label, Operand, Temp, Unary, Width, Word};

/// The address of each function that is called, with its number of parameters.
pub type Imports = IndexMap<usize, usize>;

/// What an instruction leaves on the stack.
#[derive(Clone, Copy, PartialEq)]
enum Pushed {
    /// An `i64`.
    Word,
    /// An `i32` that is 1 or 0.
    Truth,
}

struct Translator<'f> {
    body: &'f [Inst],
    imports: &'f Imports,
    locals: Locals,
    out: wasm_encoder::Function,
    /// The open constructs. An `if` has no label.
    open: Vec<Option<Label>>,
    unlikely: Vec<BranchHint>,
}

/// The function's body, and its branches that are seldom taken.
pub fn translate(
    function: &Function,
    imports: &Imports,
) -> (wasm_encoder::Function, Vec<BranchHint>) {
    let locals = Locals::of(function);
    let mut translator = Translator {
        body: &function.body,
        imports,
        out: wasm_encoder::Function::new([(locals.count - 1, ValType::I64)]),
        locals,
        open: Vec::new(),
        unlikely: Vec::new(),
    };
    function.body.iter().for_each(|inst| translator.inst(inst));
    translator.code().unreachable().end();
    (translator.out, translator.unlikely)
}

fn memory(width: Width, offset: i32) -> MemArg {
    let offset = u64::try_from(offset).expect("an offset is not negative");
    MemArg { offset, align: width.bytes().ilog2(), target: MemArgTarget::Memory(0), ordering: None }
}

impl Translator<'_> {
    fn code(&mut self) -> InstructionSink<'_> {
        self.out.instructions()
    }

    // Operands

    fn push(&mut self, operand: Operand) -> Pushed {
        match operand {
            Operand::Const(word) | Operand::Address(word) => _ = self.code().i64_const(word),
            Operand::Temp(temp) => match self.locals.home(temp) {
                Home::Local(local) => _ = self.code().local_get(local),
                Home::Inlined(index) => return self.compute(&self.body[index]),
            },
        }
        Pushed::Word
    }

    fn widen(&mut self, pushed: Pushed) {
        if pushed == Pushed::Truth {
            self.code().i64_extend_i32_u();
        }
    }

    fn words(&mut self, operands: &[Operand]) -> InstructionSink<'_> {
        for operand in operands {
            let pushed = self.push(*operand);
            self.widen(pushed);
        }
        self.code()
    }

    fn reals(&mut self, operands: &[Operand]) -> InstructionSink<'_> {
        for operand in operands {
            self.words(&[*operand]).f64_reinterpret_i64();
        }
        self.code()
    }

    fn truth(&mut self, operand: Operand) -> InstructionSink<'_> {
        if self.push(operand) == Pushed::Word {
            self.code().i64_const(0).i64_ne();
        }
        self.code()
    }

    // Control

    fn depth_of(&self, label: Label) -> u32 {
        let depth = self.open.iter().rev().position(|own| *own == Some(label));
        depth.expect("the target is open") as u32
    }

    /// Marks the `if` that comes next.
    fn hint_unlikely(&mut self) {
        let branch_func_offset = self.out.byte_len() as u32;
        self.unlikely.push(BranchHint { branch_func_offset, branch_hint_value: 0 });
    }

    fn inst(&mut self, inst: &Inst) {
        match *inst {
            Inst::Set(var, value) => _ = self.words(&[value]).local_set(Locals::of_var(var)),
            Inst::Store(width, address, offset, value) => {
                self.words(&[address]).i32_wrap_i64();
                let mut code = self.words(&[value]);
                match width {
                    Width::Byte | Width::Flag => code.i64_store8(memory(width, offset)),
                    Width::Half => code.i64_store32(memory(width, offset)),
                    Width::Word => code.i64_store(memory(width, offset)),
                };
            }
            Inst::Block(label) => {
                self.code().block(BlockType::Empty);
                self.open.push(Some(label));
            }
            Inst::Loop(label) => {
                self.code().loop_(BlockType::Empty);
                self.open.push(Some(label));
            }
            Inst::If { condition, is_rare } => {
                self.truth(condition);
                if is_rare {
                    self.hint_unlikely();
                }
                self.code().if_(BlockType::Empty);
                self.open.push(None);
            }
            Inst::Else => _ = self.code().else_(),
            Inst::End => {
                self.code().end();
                self.open.pop();
            }
            Inst::Rare => {}
            Inst::Break(label) => {
                let depth = self.depth_of(label);
                self.code().br(depth);
            }
            Inst::BreakIf(condition, label) => {
                let depth = self.depth_of(label);
                self.truth(condition).br_if(depth);
            }
            Inst::Return(value) => _ = self.words(&[value]).return_(),
            _ => {
                let last = inst.results().last().expect("every other instruction has a result");
                if let Home::Local(local) = self.locals.home(*last) {
                    let pushed = self.compute(inst);
                    self.widen(pushed);
                    self.code().local_set(local);
                }
            }
        }
    }

    // Values

    /// Pushes the instruction's last result.
    fn compute(&mut self, inst: &Inst) -> Pushed {
        match *inst {
            Inst::Binary(_, op, operands) => return self.binary(op, operands),
            Inst::Overflowing([result, _], op, operands) => {
                self.overflowing(result, op, operands);
                return Pushed::Truth;
            }
            Inst::Get(_, var) => _ = self.code().local_get(Locals::of_var(var)),
            Inst::Unary(_, Unary::CountOnes, operand) => _ = self.words(&[operand]).i64_popcnt(),
            Inst::Unary(_, Unary::TrailingZeros, operand) => _ = self.words(&[operand]).i64_ctz(),
            Inst::Unary(_, Unary::ToReal, operand) => {
                self.words(&[operand]).f64_convert_i64_s().i64_reinterpret_f64();
            }
            Inst::Unary(_, Unary::SquareRoot, operand) => {
                self.reals(&[operand]).f64_sqrt().i64_reinterpret_f64();
            }
            Inst::Select(_, [condition, then, otherwise]) => {
                self.words(&[then, otherwise]);
                self.truth(condition).select();
            }
            Inst::Load(_, width, address, offset) => {
                let mut code = self.words(&[address]);
                code.i32_wrap_i64();
                match width {
                    Width::Byte | Width::Flag => code.i64_load8_u(memory(width, offset)),
                    Width::Half => code.i64_load32_u(memory(width, offset)),
                    Width::Word => code.i64_load(memory(width, offset)),
                };
            }
            Inst::Call(_, callee, ref args) => {
                // The function itself is the only one that is not imported, and it comes last.
                let index = self.imports.get_index_of(&callee.address);
                let index = index.unwrap_or(self.imports.len());
                self.words(args).call(index as u32);
            }
            _ => unreachable!("`inst` has translated it"),
        }
        Pushed::Word
    }

    fn binary(&mut self, op: Binary, [a, b]: [Operand; 2]) -> Pushed {
        use Binary::*;
        let mut code = match op {
            RealAdd | RealSub | RealMul | RealDiv | RealLt => self.reals(&[a, b]),
            Min | Max => self.words(&[a, b, a, b]),
            _ => self.words(&[a, b]),
        };
        match op {
            Add => code.i64_add(),
            Sub => code.i64_sub(),
            Mul => code.i64_mul(),
            Div => code.i64_div_s(),
            Rem => code.i64_rem_s(),
            DivUnsigned => code.i64_div_u(),
            RemUnsigned => code.i64_rem_u(),
            And => code.i64_and(),
            Or => code.i64_or(),
            Xor => code.i64_xor(),
            Shl => code.i64_shl(),
            Shr => code.i64_shr_s(),
            ShrUnsigned => code.i64_shr_u(),
            Min => code.i64_lt_s().select(),
            Max => code.i64_gt_s().select(),
            Eq => code.i64_eq(),
            Ne => code.i64_ne(),
            Lt => code.i64_lt_s(),
            Le => code.i64_le_s(),
            LtUnsigned => code.i64_lt_u(),
            LeUnsigned => code.i64_le_u(),
            RealAdd => code.f64_add().i64_reinterpret_f64(),
            RealSub => code.f64_sub().i64_reinterpret_f64(),
            RealMul => code.f64_mul().i64_reinterpret_f64(),
            RealDiv => code.f64_div().i64_reinterpret_f64(),
            RealLt => code.f64_lt(),
        };
        match op {
            Eq | Ne | Lt | Le | LtUnsigned | LeUnsigned | RealLt => Pushed::Truth,
            _ => Pushed::Word,
        }
    }

    /// Sets the result, and pushes whether it overflowed. WebAssembly has no flag for that.
    fn overflowing(&mut self, result: Temp, op: Binary, [a, b]: [Operand; 2]) {
        let Home::Local(local) = self.locals.home(result) else {
            unreachable!("only an instruction's last result is inlined")
        };
        self.binary(op, [a, b]);
        self.code().local_set(local);
        let result = Operand::Temp(result);
        match (op, b) {
            (Binary::Add, Operand::Const(0..)) => _ = self.words(&[result, a]).i64_lt_s(),
            (Binary::Sub, Operand::Const(0..)) => _ = self.words(&[result, a]).i64_gt_s(),
            // A sum is less than `a` exactly if `b` is negative, unless it has wrapped.
            (Binary::Add, _) => {
                self.words(&[result, a]).i64_lt_s();
                self.words(&[b]).i64_const(0).i64_lt_s().i32_ne();
            }
            (Binary::Sub, _) => {
                self.words(&[result, a]).i64_gt_s();
                self.words(&[b]).i64_const(0).i64_lt_s().i32_ne();
            }
            (_, Operand::Const(factor @ 1..)) => {
                let least = Word::MIN / factor;
                let span = (Word::MAX / factor).wrapping_sub(least);
                self.words(&[a]).i64_const(least).i64_sub().i64_const(span).i64_gt_u();
            }
            _ => self.product_overflows(result, a, b),
        }
    }

    /// Factors of 32 bits cannot overflow. For larger ones, the product is divided again.
    fn product_overflows(&mut self, product: Operand, a: Operand, b: Operand) {
        const TRUTH: BlockType = BlockType::Result(ValType::I32);
        for factor in [a, b] {
            self.words(&[factor, factor]).i64_extend32_s().i64_ne();
        }
        self.code().i32_or();
        self.hint_unlikely();
        self.code().if_(TRUTH);
        // A division by 0 or -1 can trap. Of those two, only -1 overflows, with the least integer.
        self.words(&[a]).i64_const(1).i64_add().i64_const(1).i64_le_u().if_(TRUTH);
        self.words(&[product]).i64_const(Word::MIN).i64_eq().else_();
        self.words(&[product, a]).i64_div_s();
        self.words(&[b]).i64_ne().end();
        self.code().else_().i32_const(0).end();
    }
}
