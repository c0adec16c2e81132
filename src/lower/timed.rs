//! Keeps a value of `analysis::timed` until the time changes.

use super::function::{Held, Lowering};
use super::slots::{self, Cell};
use super::value::{Val, object_words};
use crate::analysis::timed::timed_values;
use crate::ir::{Expr, Run, Slot};
use crate::lir::Var;

#[derive(Clone)]
pub struct Timed<'a> {
    expr: &'a Expr,
    time: Slot,
    /// The time that the words are for, or -1.
    made_at: Var,
    words: Vec<Var>,
}

/// Gives each such value of the run its variables, which the present scope holds.
pub fn declare<'a>(f: &mut Lowering<'a>, run: &'a Run) {
    for expr in timed_values(run, &f.analysis.storage) {
        let words: Vec<Var> = (0..expr.ty.width()).map(|_| f.b.var(0)).collect();
        let objects = object_words(&expr.ty).into_iter();
        f.held.extend(objects.map(|index| Held::Object(Cell::Var(words[index]))));
        f.rules.timed.push(Timed { expr, time: run.time, made_at: f.b.var(-1), words });
    }
}

pub fn of<'a>(f: &Lowering<'a>, expr: &Expr) -> Option<Timed<'a>> {
    f.rules.timed.iter().find(|own| std::ptr::eq(own.expr, expr)).cloned()
}

impl<'a> Timed<'a> {
    /// The value, borrowed. `plainly` lowers it as it is written.
    pub fn value(&self, f: &mut Lowering<'a>, plainly: impl Fn(&mut Lowering<'a>) -> Val) -> Val {
        let (b, time) = (f.b, slots::words(f, self.time)[0]);
        let kept = || Val::of(self.words.iter().map(|var| b.get(*var)));
        b.rarely(b.ne(time, b.get(self.made_at)), || {
            f.scope(|f| {
                let new = plainly(f);
                let new = f.owned(&self.expr.ty, new);
                f.release(&self.expr.ty, &kept().words);
                self.words.iter().zip(new.words).for_each(|(var, word)| b.set(*var, word));
                b.set(self.made_at, time);
            });
        });
        kept()
    }
}
