//! Lambda lifting, for a group of functions that call each other.

use super::body::check_undoing;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::check::hoist::Hoister;
use crate::diagnostic::Span;
use crate::ir::{Action, Expr, ExprKind, Function, FunctionId, Run, Slot, SlotSet, Usage};

pub struct Lifter<'l> {
    pub build: &'l mut Builder,
    /// The runs that the functions may call.
    pub runs: &'l [Run],
    /// The slot of the generator's seed, which all of its calls share.
    pub seed: Option<Slot>,
}

impl Lifter<'_> {
    /// What the functions read from around them, and that can change within a case.
    pub fn captured<'f>(&self, group: impl Iterator<Item = &'f Function>) -> Vec<Slot> {
        let mut captured = SlotSet::new();
        for function in group {
            let is_own =
                |slot: &Slot| function.parameters.contains(slot) || *slot == function.result;
            let read = Usage::of(&function.body).with_shown(Action::exprs(&function.body)).reads();
            captured.extend(read.into_iter().filter(|slot| !is_own(slot)));
        }
        captured.difference(self.build.slots.fixed_for_case()).copied().collect()
    }

    /// Makes the captured slots parameters of the function, and arguments of its calls of the group.
    pub fn lift(
        &mut self,
        mut function: Function,
        group: &[FunctionId],
        captured: &[Slot],
    ) -> Checked<Function> {
        let passed: Vec<Expr> =
            captured.iter().map(|slot| self.build.slots.load(*slot, Span::default())).collect();
        let mut steady = vec![function.is_recursive && group.len() == 1; function.arity];
        Action::edit_exprs(&mut function.body, &mut |expr| {
            expr.visit_mut(&mut |part| {
                if let ExprKind::Call(callee, args) = &mut part.kind
                    && group.contains(callee)
                {
                    for ((is_steady, arg), own) in
                        steady.iter_mut().zip(&*args).zip(&function.parameters)
                    {
                        *is_steady &= arg.as_load() == Some(*own);
                    }
                    args.extend(passed.iter().cloned());
                }
            })
        });
        function.parameters.extend(captured);
        steady.resize(function.parameters.len(), true);
        function.memo = function.memo.map(|_| steady);
        let bound =
            Usage::of(&function.body).bound.into_iter().filter(|slot| Some(*slot) != self.seed);
        function.locals =
            function.parameters.iter().copied().chain([function.result]).chain(bound).collect();
        check_undoing(self.build, &function.body, group)?;
        if self.seed.is_none() {
            Hoister::new(&mut self.build.slots, self.runs).hoist_top(&mut function.body, true);
        }
        Ok(function)
    }
}
