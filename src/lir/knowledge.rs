//! What is known at the instruction being made: ranges, common subexpressions and the values of
//! variables. A log lets the builder take back what held only inside a branch.

use foldhash::HashMap;

use super::{Binary, Operand, Range, Temp, Var, Word};

/// An operation and its operands. The flag is set for one that is checked for overflow.
pub type Computation = (Binary, [Operand; 2], bool);

enum Undo {
    Range(Temp, Range),
    Computed(Computation),
    Value(Var, Option<Operand>),
    Bounds(Var, Option<Range>),
}

#[derive(Default)]
pub struct Knowledge {
    ranges: Vec<Range>,
    definitions: Vec<Option<(Binary, [Operand; 2])>>,
    computed: HashMap<Computation, Temp>,
    values: HashMap<Var, Operand>,
    /// For a variable whose value is not known, what the branches that have set it allow.
    bounds: HashMap<Var, Range>,
    log: Vec<Undo>,
}

impl Knowledge {
    pub fn temps(&self) -> usize {
        self.ranges.len()
    }

    pub fn new_temp(&mut self, range: Range) -> Temp {
        self.ranges.push(range);
        self.definitions.push(None);
        Temp(self.ranges.len() as u32 - 1)
    }

    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Const(word) => Range::exactly(word),
            Operand::Address(_) => Range::ANY,
            Operand::Temp(temp) => self.ranges[temp.0 as usize],
        }
    }

    /// The operand, or a constant if it can have only one value here.
    pub fn resolve(&self, operand: Operand) -> Operand {
        self.range(operand).only().map_or(operand, Operand::Const)
    }

    pub fn definition(&self, operand: Operand) -> Option<(Binary, [Operand; 2])> {
        let Operand::Temp(temp) = operand else { return None };
        self.definitions[temp.0 as usize]
    }

    pub fn lookup(&self, computation: Computation) -> Option<Temp> {
        self.computed.get(&computation).copied()
    }

    pub fn computed(&self, op: Binary, operands: [Operand; 2]) -> Option<Operand> {
        self.lookup((op, operands, false)).map(Operand::Temp)
    }

    pub fn define(&mut self, temp: Temp, computation: Computation) {
        self.definitions[temp.0 as usize] = Some((computation.0, computation.1));
        self.computed.insert(computation, temp);
        self.log.push(Undo::Computed(computation));
    }

    pub fn value(&self, var: Var) -> Option<Operand> {
        self.values.get(&var).copied()
    }

    pub fn set_value(&mut self, var: Var, value: Option<Operand>) {
        let old = match value {
            Some(value) => self.values.insert(var, value),
            None => self.values.remove(&var),
        };
        if old != value {
            self.log.push(Undo::Value(var, old));
        }
    }

    pub fn bounds(&self, var: Var) -> Range {
        match self.value(var) {
            Some(value) => self.range(value),
            None => self.bounds.get(&var).copied().unwrap_or(Range::ANY),
        }
    }

    /// The variable may have been given a value in this range, or may have kept its own.
    pub fn blur(&mut self, var: Var, range: Range) {
        let old = self.bounds.insert(var, self.bounds(var).union(range));
        self.log.push(Undo::Bounds(var, old));
        self.set_value(var, None);
    }

    pub fn forget_values(&mut self) {
        self.log.extend(self.bounds.drain().map(|(var, old)| Undo::Bounds(var, Some(old))));
        self.log.extend(self.values.drain().map(|(var, old)| Undo::Value(var, Some(old))));
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        for undo in self.log.drain(mark..).rev() {
            match undo {
                Undo::Range(temp, range) => self.ranges[temp.0 as usize] = range,
                Undo::Computed(computation) => _ = self.computed.remove(&computation),
                Undo::Value(var, Some(value)) => _ = self.values.insert(var, value),
                Undo::Value(var, None) => _ = self.values.remove(&var),
                Undo::Bounds(var, Some(range)) => _ = self.bounds.insert(var, range),
                Undo::Bounds(var, None) => _ = self.bounds.remove(&var),
            }
        }
    }

    pub fn narrow(&mut self, operand: Operand, range: Range) {
        if let Operand::Temp(temp) = operand {
            let old = self.ranges[temp.0 as usize];
            self.ranges[temp.0 as usize] = old.intersection(range);
            self.log.push(Undo::Range(temp, old));
        }
    }

    /// Takes the condition to be non-zero, or zero, and learns what follows for its operands.
    pub fn assume(&mut self, condition: Operand, holds: bool) {
        let is_truth =
            |known: &Self, operand| known.range(operand).union(Range::TRUTH) == Range::TRUTH;
        if holds && !is_truth(self, condition) {
            return;
        }
        self.narrow(condition, Range::exactly(holds.into()));
        let Some((op, operands)) = self.definition(condition) else { return };
        if op == if holds { Binary::And } else { Binary::Or } {
            for operand in operands {
                if is_truth(self, operand) {
                    self.assume(operand, holds);
                }
            }
        } else if holds {
            self.assume_comparison(op, operands);
        } else if let Some((opposite, operands)) = op.negated(operands) {
            self.assume_comparison(opposite, operands);
        }
    }

    fn assume_comparison(&mut self, op: Binary, [a, b]: [Operand; 2]) {
        let [left, right] = [self.range(a), self.range(b)];
        let gap = Word::from(matches!(op, Binary::Lt | Binary::LtUnsigned));
        match op {
            Binary::Eq if b == Operand::Const(0) => self.assume(a, false),
            Binary::Eq => self.narrow(a, right),
            Binary::Ne if right.only() == Some(left.low) => {
                self.narrow(a, Range::new(left.low.saturating_add(1), Word::MAX));
            }
            Binary::Lt | Binary::Le => {
                self.narrow(a, Range::new(Word::MIN, right.high.saturating_sub(gap)));
                self.narrow(b, Range::new(left.low.saturating_add(gap), Word::MAX));
            }
            Binary::LtUnsigned | Binary::LeUnsigned if right.low >= 0 => {
                self.narrow(a, Range::new(0, right.high - gap));
                self.narrow(b, Range::new(gap, Word::MAX));
            }
            _ => {}
        }
    }
}
