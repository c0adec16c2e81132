//! Keeps the values of `analysis::invariants`. One that can be an error is worked out when it is first
//! needed, so that the error comes where it would anyway.

use super::exprs::word;
use super::function::{Held, Lowering};
use super::slots::{self, Cell};
use super::value::{Val, object_words, ranges};
use crate::analysis::invariants::{Finder, is_harmless};
use crate::ir::{Expr, Run, Slot};
use crate::lir::{Operand, Range, Var};

pub struct Kept<'a> {
    expr: &'a Expr,
    value: Keeping,
}

#[derive(Clone)]
enum Keeping {
    /// It has been worked out before the loop.
    Ready(Operand),
    OnDemand {
        /// The clock, if the value lasts only until that changes.
        time: Option<Slot>,
        /// The time that the words are for, or without a clock 0. It is -1 while there are none.
        made_at: Var,
        words: Vec<Var>,
    },
}

pub fn finder<'a>(f: &Lowering<'a>) -> Finder<'a> {
    Finder {
        program: f.program,
        storage: &f.analysis.storage,
        counts_runs: f.settings.observes_runs,
    }
}

/// The present scope holds the value.
fn declare<'a>(f: &mut Lowering<'a>, expr: &'a Expr, time: Option<Slot>) {
    let var = |range: Range| {
        let var = f.b.var_in(range);
        f.b.set(var, 0);
        var
    };
    let words: Vec<Var> = ranges(&expr.ty).into_iter().map(var).collect();
    let objects = object_words(&expr.ty).into_iter();
    f.held.extend(objects.map(|index| Held::Object(Cell::Var(words[index]))));
    let value = Keeping::OnDemand { time, made_at: f.b.var(-1), words };
    f.rules.kept.push(Kept { expr, value });
}

/// For a function that expands a search's states.
pub fn declare_timed<'a>(f: &mut Lowering<'a>, run: &'a Run) {
    finder(f).timed_values(run).into_iter().for_each(|expr| declare(f, expr, Some(run.time)));
}

/// Lowers a loop, which works these expressions out in each round while these slots vary.
pub fn around<'a, T>(
    f: &mut Lowering<'a>,
    repeated: impl IntoIterator<Item = &'a Expr>,
    varying: impl IntoIterator<Item = Slot>,
    lower: impl FnOnce(&mut Lowering<'a>) -> T,
) -> T {
    let found = finder(f).invariants(repeated, varying, &|expr| is_kept(f, expr));
    if found.is_empty() {
        return lower(f);
    }
    f.scope(|f| {
        let outer = f.rules.kept.len();
        for expr in found {
            if is_harmless(expr) {
                let value = Keeping::Ready(word(f, expr));
                f.rules.kept.push(Kept { expr, value });
            } else {
                declare(f, expr, None);
            }
        }
        let result = lower(f);
        f.rules.kept.truncate(outer);
        result
    })
}

pub fn is_kept(f: &Lowering, expr: &Expr) -> bool {
    f.rules.kept.iter().any(|own| std::ptr::eq(own.expr, expr)) || super::place_tables::has(f, expr)
}

/// The value, borrowed, if it is kept. `plainly` lowers it as it is written.
pub fn value<'a>(
    f: &mut Lowering<'a>,
    expr: &Expr,
    plainly: impl Fn(&mut Lowering<'a>) -> Val,
) -> Option<Val> {
    let found = f.rules.kept.iter().find(|own| std::ptr::eq(own.expr, expr))?;
    let (time, made_at, words) = match found.value.clone() {
        Keeping::Ready(word) => return Some(Val::one(word)),
        Keeping::OnDemand { time, made_at, words } => (time, made_at, words),
    };
    let b = f.b;
    let now = time.map_or(0.into(), |time| slots::words(f, time)[0]);
    let kept = || Val::of(words.iter().map(|var| b.get(*var)));
    // A short loop needs its value nearly as often as not, and a rare branch has slower calls.
    b.branch_with(b.ne(now, b.get(made_at)), time.is_some(), |is_due| {
        if is_due {
            f.scope(|f| {
                let new = plainly(f);
                let new = f.owned(&expr.ty, new);
                if time.is_some() {
                    f.release(&expr.ty, &kept().words);
                }
                words.iter().zip(new.words).for_each(|(var, word)| b.set(*var, word));
                b.set(made_at, now);
            });
        }
    });
    Some(kept())
}
