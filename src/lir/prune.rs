//! Dead-code elimination. The builder makes every field of a view and a tuple, and few are used.

use super::{Function, Inst, Operand};

impl Function {
    /// Removes the instructions whose only effect is a result that nothing reads.
    pub(super) fn prune(&mut self) {
        // A variable that only dead code reads is found in the second round.
        for _ in 0..2 {
            let mut is_read = vec![false; self.vars];
            for inst in &self.body {
                if let Inst::Get(_, var) = inst {
                    is_read[var.0 as usize] = true;
                }
            }
            let mut is_used = vec![false; self.temps];
            self.body.reverse();
            self.body.retain_mut(|inst| {
                // A back end may move plain arithmetic out of a loop.
                if let Inst::Overflowing([result, flag], op, operands) = *inst
                    && !is_used[flag.0 as usize]
                {
                    *inst = Inst::Binary(result, op, operands);
                }
                let is_live = match (&*inst, inst.results()) {
                    (Inst::Set(var, _), _) => is_read[var.0 as usize],
                    (Inst::Call(..), _) | (_, []) => true,
                    (_, results) => results.iter().any(|temp| is_used[temp.0 as usize]),
                };
                for operand in inst.operands().into_iter().filter(|_| is_live) {
                    if let Operand::Temp(temp) = operand {
                        is_used[temp.0 as usize] = true;
                    }
                }
                is_live
            });
            self.body.reverse();
        }
    }
}
