//! `repeat` with a body that does not branch.

use super::blocks::perform;
use super::comparisons::{equal, same_words};
use super::exprs::borrow;
use super::function::{Exit, Held, Lowering};
use super::grid_rules::Task;
use super::slots::{self, Cell};
use super::value::{Words, object_words};
use super::worklist::LocalRule;
use super::{grid_rules, grids, guards, traps, worklist};
use crate::analysis::effects::{always_advances, changed_before_failure, monotone, unlabelled};
use crate::analysis::kernels::{Unroller, settling};
use crate::diagnostic::Span;
use crate::engine::{FIRST_WATCHED_ROUND, endless_repeat};
use crate::ir::{Action, ActionKind, Slot, SlotSet, Type};
use crate::limits;
use crate::lir::{Operand, Var, Word};

pub fn repeat<'a>(f: &mut Lowering<'a>, body: &'a [Action], watched: &[Slot], span: Span) {
    let rule = if let [only] = unlabelled(body)[..] { LocalRule::of(f, only) } else { None };
    match rule {
        Some(rule) if grid_rules::stencil(f, rule.grid, rule.pos, rule.cell).is_some() => {
            return rounds(f, body, watched, span, Some(&rule));
        }
        Some(rule) => {
            let grid = slots::read(f, rule.grid);
            let size = grids::size(f, f.type_of(rule.grid), &grid);
            let cells = size.iter().fold(1.into(), |cells, extent| f.b.mul(cells, *extent));
            return f.block(|f, done| {
                by_tiles(f, &rule, done);
                f.b.branch(f.b.le(cells, limits::COLLECTION_ITEMS as Word), |fits| match fits {
                    true => worklist::repeat(f, &rule, span),
                    false => rounds(f, body, watched, span, None),
                });
            });
        }
        None => {}
    }
    let [Action { kind: ActionKind::Rewrite(grid, direction, rule), .. }] = unlabelled(body)[..]
    else {
        return rounds(f, body, watched, span, None);
    };
    let settles = f.type_of(*grid).grid().is_some_and(|ty| settling(ty, rule));
    if !settles || !grid_rules::has_kernels(f) || !direction.is_trivial() {
        return rounds(f, body, watched, span, None);
    }
    let direction = borrow(f, direction).words;
    f.b.branch(grids::is_orthogonal(f, &direction), |holds| match holds {
        true => grid_rules::settle(f, *grid, &direction, rule),
        false => rounds(f, body, watched, span, None),
    });
}

/// Does all the rounds that are left and leaves, if the tile kernel takes the rule.
fn by_tiles(f: &mut Lowering, rule: &LocalRule, done: Exit) {
    if rule.reach.suits_tiles(grids::grid_type(f.type_of(rule.grid))).is_ok() {
        let unrolled = Unroller::cell(f.program, rule.grid, rule.cell, []);
        grid_rules::by_formula(f, rule.grid, rule.pos, &unrolled, Task::Settle, done);
    }
}

/// `stencil` is the body's one rule, if the tile kernel is to take that over after some rounds.
fn rounds<'a>(
    f: &mut Lowering<'a>,
    body: &'a [Action],
    watched: &[Slot],
    span: Span,
    stencil: Option<&LocalRule>,
) {
    let b = f.b;
    let advances = always_advances(body, watched, f.program.uses_never);
    let watched: SlotSet = watched.iter().copied().filter(|_| !advances).collect();
    let monotone = monotone(f.program, body);
    let undone = changed_before_failure(body);
    f.block(|f, end| {
        let circle = (!advances).then(|| CircleWatch::new(f, &watched, &monotone));
        b.repeat(|again| {
            traps::poll(f);
            if let Some((circle, rule)) = circle.as_ref().zip(stencil) {
                // The stencil is quicker over a few rounds, because it needs no formula made.
                let is_long = b.eq(b.get(circle.round), f.settings.thresholds.rounds_before_tiles);
                b.rarely(is_long, || by_tiles(f, rule, end));
            }
            guards::guarded(f, &undone, (&watched, &monotone), |f, guard| {
                f.block(|f, succeeded| {
                    f.block(|f, failed| {
                        perform(f, body, failed);
                        f.leave(succeeded);
                    });
                    guard.rewind(f);
                    f.leave(end);
                });
                if !advances {
                    let has_changed = guard.has_changed(f, &watched);
                    f.leave_if(b.not(has_changed), end);
                }
            });
            circle.inspect(|circle| circle.test(f, span));
            b.jump(again);
        });
    });
}

/// Brent's test for a `repeat` that comes back to an earlier state.
pub struct CircleWatch {
    round: Var,
    /// Each slot, with whether only its size is compared, and its saved words.
    saved: Vec<(Slot, bool, Vec<Var>)>,
}

impl CircleWatch {
    pub fn new(f: &mut Lowering, watched: &SlotSet, monotone: &SlotSet) -> Self {
        let mut saved = Vec::new();
        for slot in watched.iter().copied() {
            let by_size = monotone.contains(&slot);
            let width = Self::state(f, slot, by_size).0.len();
            let vars: Vec<Var> = (0..width).map(|_| f.b.var(0)).collect();
            if !by_size && !f.slots.is_unboxed(slot) {
                f.held.extend(
                    object_words(f.type_of(slot))
                        .into_iter()
                        .map(|index| Held::Object(Cell::Var(vars[index]))),
                );
            }
            saved.push((slot, by_size, vars));
        }
        Self { round: f.b.var(0), saved }
    }

    /// The words to compare, with their type unless they are all numbers.
    fn state<'a>(f: &mut Lowering<'a>, slot: Slot, by_size: bool) -> (Words, Option<&'a Type>) {
        let ty = Some(f.type_of(slot)).filter(|ty| !ty.is_flat() && !f.slots.is_unboxed(slot));
        if by_size {
            (Words::from_elem(guards::size_of(f, slot), 1), None)
        } else {
            (slots::words(f, slot), ty)
        }
    }

    fn test(&self, f: &mut Lowering, span: Span) {
        self.test_unless(f, span, &|_, _| 0.into());
    }

    /// `surely_differs` is a quick test, which is given the words of all the saved slots.
    pub fn test_unless(
        &self,
        f: &mut Lowering,
        span: Span,
        surely_differs: &dyn Fn(&mut Lowering, &[Operand]) -> Operand,
    ) {
        let b = f.b;
        let round = b.add(b.get(self.round), 1);
        b.set(self.round, round);
        b.when(b.le(FIRST_WATCHED_ROUND as Word, round), || {
            let mut states: Vec<_> = self
                .saved
                .iter()
                .map(|(slot, by_size, vars)| (Self::state(f, *slot, *by_size), vars))
                .collect();
            states.sort_by_key(|((_, ty), _)| ty.is_some());
            let saved = |vars: &[Var]| vars.iter().map(|var| b.get(*var)).collect::<Words>();
            f.block(|f, differs| {
                f.leave_if(b.eq(round, FIRST_WATCHED_ROUND as Word), differs);
                let all: Words = self.saved.iter().flat_map(|(.., vars)| saved(vars)).collect();
                let is_sure = surely_differs(f, &all);
                f.leave_if(is_sure, differs);
                for ((words, ty), vars) in &states {
                    let is_same = ty.map_or_else(
                        || same_words(b, words, &saved(vars)),
                        |ty| equal(f, ty, words, &saved(vars)),
                    );
                    f.leave_if(b.not(is_same), differs);
                }
                traps::fail(f, &[], move |_| endless_repeat(span));
            });
            b.rarely(b.not(b.and(round, b.sub(round, 1))), || {
                for ((words, ty), vars) in &states {
                    if let Some(ty) = ty {
                        f.retain(ty, words);
                        f.release(ty, &saved(vars));
                    }
                    vars.iter().zip(words).for_each(|(var, word)| b.set(*var, *word));
                }
            });
        });
    }
}
