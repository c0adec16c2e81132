//! A choice of how often to repeat something, as in `choose n in 1..k; for _ in 1..n { move d }`. Each
//! choice goes on from where the one before it ended, so all of them together take k rounds, and not k²/2.

use super::blocks::perform;
use super::branching::{Continuation, outcomes};
use super::function::Lowering;
use super::value::Val;
use super::{guards, loops, slots, traps};
use crate::analysis::effects::unlabelled;
use crate::ir::{Action, ActionKind, Expr, Op, Slot, SlotSet, Type, Usage};
use crate::lir::Word;

pub struct Stride<'a> {
    /// The chosen number, and the rising range that it is from.
    length: Slot,
    lengths: &'a Expr,
    /// The loop's variable, the number before its first value, and its body.
    round: Slot,
    before: Word,
    step: &'a [Action],
    /// What follows the loop.
    rest: &'a [Action],
}

impl<'a> Stride<'a> {
    /// For the parts of a `Choose`.
    pub fn of(length: Slot, lengths: &'a Expr, body: &'a [Action]) -> Option<Self> {
        lengths.as_op(Op::Range).filter(|ends| ends[0].ty == Type::Int)?;
        let (head, rest) = body.split_at_checked(1)?;
        let [Action { kind: ActionKind::For(round, rounds, step), .. }] = unlabelled(head)[..]
        else {
            return None;
        };
        let [first, last] = rounds.as_op(Op::Range)? else { return None };
        let first = first.as_constant().filter(|_| last.as_load() == Some(length))?.as_int();
        let varies = |expr: &Expr| expr.calls_run() || expr.loads(length);
        let is_plain = !Action::branches(step)
            && !Action::exprs(step).into_iter().any(varies)
            && !Usage::of(body).writes().contains(&length);
        let before = first.checked_sub(1).filter(|_| is_plain)?;
        Some(Self { length, lengths, round: *round, before, step, rest })
    }

    /// Lowers `next` at each outcome. A step that fails would fail in every longer stride too.
    pub fn outcomes(&self, f: &mut Lowering<'a>, changed: &SlotSet, next: &Continuation<'_, 'a>) {
        let b = f.b;
        let later = next.after(self.rest, next.lower).writes;
        guards::undoing(f, changed, |f, whole| {
            let done = b.var(self.before);
            f.block(|f, failed| {
                loops::each(f, self.lengths, changed, usize::MAX, &mut |f, length| {
                    f.block(|f, caught_up| {
                        b.repeat(|again| {
                            f.leave_if(b.le(length.word(), b.get(done)), caught_up);
                            b.set(done, b.add(b.get(done), 1));
                            f.scope(|f| {
                                slots::bind(f, self.round, Val::one(b.get(done)), false);
                                perform(f, self.step, failed);
                            });
                            f.leave_if(b.le(length.word(), b.get(done)), caught_up);
                            traps::poll(f);
                            b.jump(again);
                        });
                    });
                    guards::undoing(f, &later, |f, guard| {
                        f.scope(|f| {
                            slots::bind(f, self.length, length, false);
                            outcomes(f, self.rest, next);
                        });
                        guard.rewind(f);
                    });
                });
            });
            whole.rewind(f);
        });
    }
}
