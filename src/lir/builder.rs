//! Makes a function's instructions, and leaves out those whose results are already known.
//!
//! Every method takes `&self`, so that calls can be nested like the expression that they make.

use std::cell::RefCell;

use super::control::Construct;
use super::knowledge::Knowledge;
use super::simplify::{are_unequal, simplified};
use super::{Binary, Callee, Function, Inst, Operand, Range, Unary, Var, Width, Word};

pub struct Builder(pub(super) RefCell<State>);

#[derive(Default)]
pub(super) struct State {
    /// Instructions that come before all others, whenever they were asked for.
    prologue: Vec<Inst>,
    pub body: Vec<Inst>,
    pub known: Knowledge,
    vars: Vec<VarInfo>,
    pub labels: u32,
    /// The labels of the loops that `scan` has made, in order.
    pub scans: Vec<u32>,
    /// The results of `load_cached`.
    pub cached: foldhash::HashMap<super::Temp, CachePart>,
    /// The results of `load_holders`.
    pub holders: foldhash::HashMap<super::Temp, super::Holders>,
    pub open: Vec<Construct>,
    /// Each variable that has been set, in order, with the range of what it was set to.
    pub assigned: Vec<(Var, Range)>,
    pub is_unreachable: bool,
}

#[derive(Clone, Copy)]
pub enum CachePart {
    /// It is zero while the cache is empty.
    Flag,
    /// A word of the value, or of the value's object.
    Word(Range),
}

struct VarInfo {
    /// `None` for a join that has not been set yet.
    range: Option<Range>,
    is_join: bool,
}

impl State {
    pub fn push(&mut self, inst: Inst) {
        if !self.is_unreachable {
            self.body.push(inst);
        }
    }
}

macro_rules! binaries {
    ($($name:ident $op:ident),*) => {$(
        pub fn $name(&self, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
            self.binary(Binary::$op, a.into(), b.into())
        }
    )*};
}

impl Builder {
    pub fn new() -> Self {
        let mut state = State::default();
        state.known.new_temp(Range::ANY);
        Self(RefCell::new(state))
    }

    pub fn take_function(&self) -> Function {
        let State { mut prologue, body, known, vars, labels, .. } = self.0.take();
        prologue.extend(body);
        let mut function = Function {
            body: prologue,
            temps: known.temps(),
            vars: vars.len(),
            labels: labels as usize,
        };
        function.prune();
        function
    }

    fn define(&self, range: Range, inst: impl FnOnce(super::Temp) -> Inst) -> Operand {
        let mut state = self.0.borrow_mut();
        let temp = state.known.new_temp(range);
        state.push(inst(temp));
        Operand::Temp(temp)
    }

    pub fn range(&self, operand: Operand) -> Range {
        self.0.borrow().known.range(operand)
    }

    pub fn constant(&self, operand: Operand) -> Option<Word> {
        self.range(operand).only()
    }

    /// The two terms, if the operand is known to be a sum.
    pub fn terms(&self, sum: Operand) -> Option<[Operand; 2]> {
        let definition = self.0.borrow().known.definition(sum);
        definition.filter(|(op, _)| *op == Binary::Add).map(|(_, terms)| terms)
    }

    pub fn are_unequal(&self, a: Operand, b: Operand) -> bool {
        let [a, b] = self.ordered(Binary::Eq, a, b);
        are_unequal(&self.0.borrow().known, a, b)
    }

    fn resolve(&self, operand: impl Into<Operand>) -> Operand {
        self.0.borrow().known.resolve(operand.into())
    }

    /// The operand, which the caller knows to be in this range.
    pub fn within(&self, operand: Operand, range: Range) -> Operand {
        self.0.borrow_mut().known.narrow(operand, range);
        operand
    }

    /// The caller knows that the condition holds here.
    pub fn assume(&self, condition: Operand) {
        self.0.borrow_mut().known.assume(condition, true);
    }

    binaries!(add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, shr Shr, min Min, max Max);
    binaries!(shr_unsigned ShrUnsigned, eq Eq, ne Ne, lt Lt, le Le, lt_unsigned LtUnsigned, le_unsigned LeUnsigned);

    fn ordered(&self, op: Binary, a: Operand, b: Operand) -> [Operand; 2] {
        match [self.resolve(a), self.resolve(b)] {
            [a @ Operand::Const(_), b] if op.commutes() => [b, a],
            operands => operands,
        }
    }

    pub fn binary(&self, op: Binary, a: Operand, b: Operand) -> Operand {
        let operands = self.ordered(op, a, b);
        let state = &mut *self.0.borrow_mut();
        let known = &mut state.known;
        if let Some(same) = simplified(known, op, operands).or(known.computed(op, operands)) {
            return known.resolve(same);
        }
        let range = known.range(operands[0]).apply(op, known.range(operands[1]));
        if let Some(only) = range.only() {
            return only.into();
        }
        let temp = known.new_temp(range);
        known.define(temp, (op, operands, false));
        state.push(Inst::Binary(temp, op, operands));
        Operand::Temp(temp)
    }

    /// The result of `Add`, `Sub` or `Mul` and whether it overflowed, in which case the caller must
    /// not use it.
    pub fn overflowing(&self, op: Binary, a: Operand, b: Operand) -> (Operand, Operand) {
        let operands = self.ordered(op, a, b);
        let [left, right] = operands.map(|operand| self.range(operand));
        if left.exact(op, right).is_some() {
            return (self.binary(op, a, b), 0.into());
        }
        let state = &mut *self.0.borrow_mut();
        let result = state.known.lookup((op, operands, true)).unwrap_or_else(|| {
            let temps =
                [left.saturating(op, right), Range::TRUTH].map(|range| state.known.new_temp(range));
            state.known.define(temps[0], (op, operands, true));
            state.push(Inst::Overflowing(temps, op, operands));
            temps[0]
        });
        (Operand::Temp(result), Operand::Temp(super::Temp(result.0 + 1)))
    }

    /// 1 for zero, and 0 for all else.
    pub fn not(&self, operand: Operand) -> Operand {
        let definition = self.0.borrow().known.definition(self.resolve(operand));
        match definition.and_then(|(op, operands)| op.negated(operands)) {
            Some((opposite, [a, b])) => self.binary(opposite, a, b),
            None => self.eq(operand, 0),
        }
    }

    pub fn all(&self, truths: impl IntoIterator<Item = Operand>) -> Operand {
        truths.into_iter().fold(1.into(), |all, truth| self.and(all, truth))
    }

    pub fn unary(&self, op: Unary, operand: Operand) -> Operand {
        let range = match op {
            Unary::CountOnes | Unary::TrailingZeros => Range::new(0, 64),
            Unary::ToReal | Unary::SquareRoot => Range::ANY,
        };
        let operand = self.resolve(operand);
        self.define(range, |temp| Inst::Unary(temp, op, operand))
    }

    pub fn select(
        &self,
        condition: Operand,
        a: impl Into<Operand>,
        b: impl Into<Operand>,
    ) -> Operand {
        match [self.resolve(condition), self.resolve(a), self.resolve(b)] {
            [Operand::Const(0), _, b] => b,
            [Operand::Const(_), a, _] => a,
            [_, a, b] if a == b => a,
            [condition, Operand::Const(1), Operand::Const(0)] => self.ne(condition, 0),
            all => self.define(self.range(all[1]).union(self.range(all[2])), |temp| {
                Inst::Select(temp, all)
            }),
        }
    }

    /// For a bit of a bitmap: the address of its word, that word, and the bit as 0 or 1.
    pub fn load_bit(&self, bitmap: Operand, index: Operand) -> [Operand; 3] {
        let address = self.add(bitmap, self.shl(self.shr_unsigned(index, 6), 3));
        let word = self.load(address, 0);
        [address, word, self.and(self.shr_unsigned(word, index), 1)]
    }

    pub fn load_as(&self, width: Width, address: Operand, offset: usize) -> Operand {
        let range = match width {
            Width::Word => Range::ANY,
            narrow => Range::new(0, (1 << (8 * narrow.bytes())) - 1),
        };
        self.define(range, |temp| Inst::Load(temp, width, address, offset as i32))
    }

    pub fn load(&self, address: Operand, offset: usize) -> Operand {
        self.load_as(Width::Word, address, offset)
    }

    /// Only filling the cache changes it within a loop that has no other calls.
    pub fn load_cached(&self, address: Operand, offset: usize, part: CachePart) -> Operand {
        let word = self.load(address, offset);
        if let Operand::Temp(temp) = word {
            self.0.borrow_mut().cached.insert(temp, part);
        }
        if let CachePart::Word(range) = part { self.within(word, range) } else { word }
    }

    pub fn store_as(
        &self,
        width: Width,
        address: Operand,
        offset: usize,
        value: impl Into<Operand>,
    ) {
        let inst = Inst::Store(width, address, offset as i32, self.resolve(value));
        self.0.borrow_mut().push(inst);
    }

    pub fn store(&self, address: Operand, offset: usize, value: impl Into<Operand>) {
        self.store_as(Width::Word, address, offset, value);
    }

    pub fn call(&self, callee: Callee, args: &[Operand]) -> Operand {
        let args = args.iter().map(|arg| self.resolve(*arg)).collect();
        self.define(Range::ANY, |temp| Inst::Call(temp, callee, args))
    }

    /// The word that is in memory when the function starts. `address` must be valid then.
    pub fn load_at_entry(&self, address: Operand, offset: usize, range: Range) -> Operand {
        let mut state = self.0.borrow_mut();
        let temp = state.known.new_temp(range);
        state.prologue.push(Inst::Load(temp, Width::Word, address, offset as i32));
        Operand::Temp(temp)
    }

    /// A variable whose every value is in the range.
    pub fn var_in(&self, range: Range) -> Var {
        self.new_var(VarInfo { range: Some(range), is_join: false })
    }

    /// A variable with this value when the function starts.
    pub fn var_at_entry(&self, value: Operand, range: Range) -> Var {
        let var = self.var_in(range);
        self.0.borrow_mut().prologue.push(Inst::Set(var, value));
        var
    }

    pub fn var(&self, value: impl Into<Operand>) -> Var {
        let var = self.var_in(Range::ANY);
        self.set(var, value);
        var
    }

    /// A variable that is read only after all the instructions that set it, which give its range.
    pub fn join(&self) -> Var {
        self.new_var(VarInfo { range: None, is_join: true })
    }

    fn new_var(&self, info: VarInfo) -> Var {
        let vars = &mut self.0.borrow_mut().vars;
        vars.push(info);
        Var(vars.len() as u32 - 1)
    }

    pub fn get(&self, var: Var) -> Operand {
        if let Some(value) = self.0.borrow().known.value(var) {
            return self.resolve(value);
        }
        let declared = self.0.borrow().vars[var.0 as usize].range.unwrap_or(Range::ANY);
        let range = declared.intersection(self.0.borrow().known.bounds(var));
        let value = self.define(range, |temp| Inst::Get(temp, var));
        self.0.borrow_mut().known.set_value(var, Some(value));
        self.resolve(value)
    }

    pub fn set(&self, var: Var, value: impl Into<Operand>) {
        let value = self.resolve(value);
        let state = &mut *self.0.borrow_mut();
        if state.is_unreachable || state.known.value(var) == Some(value) {
            return;
        }
        let info = &mut state.vars[var.0 as usize];
        let range = state.known.range(value);
        if info.is_join {
            info.range = Some(info.range.map_or(range, |so_far| so_far.union(range)));
        }
        state.known.set_value(var, Some(value));
        state.assigned.push((var, range));
        state.push(Inst::Set(var, value));
    }
}
