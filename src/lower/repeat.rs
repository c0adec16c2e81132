//! `repeat` with a body that does not branch.

use std::cell::Cell;

use super::blocks::perform;
use super::circles::CircleWatch;
use super::condensing::Condenser;
use super::exprs::borrow;
use super::function::{Exit, Lowering};
use super::guards::items_in;
use super::tiles::{self, Handover};
use super::value::{EXTENT, Words};
use super::worklist::LocalRule;
use super::{grid_rules, grids, guards, slots, traps, worklist};
use crate::analysis::effects::{
    always_advances, changed_before_failure, may_run_on, monotone, unlabelled,
};
use crate::analysis::kernels::settling;
use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Slot, SlotSet};
use crate::limits;
use crate::lir::{Builder, Operand, Var, Word};

/// A march of up to this many rounds needs no poll, and no fuel.
const UNPOLLED_MARCH: Word = 1 << 12;

pub fn repeat<'a>(f: &mut Lowering<'a>, body: &'a [Action], watched: &[Slot], span: Span) {
    let rule = if let [only] = unlabelled(body)[..] { LocalRule::of(f, only) } else { None };
    match rule {
        Some(rule) if grid_rules::stencil(f, rule.grid, rule.pos, rule.cell).is_some() => {
            return rounds(f, body, watched, span, Some(&rule));
        }
        Some(rule) => {
            let cells = items_in(f, rule.grid);
            return f.block(|f, done| {
                tiles::finish(f, &rule, done);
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

/// `stencil` is the body's one rule, if the tile kernel is to take that over after some rounds.
fn rounds<'a>(
    f: &mut Lowering<'a>,
    body: &'a [Action],
    watched: &[Slot],
    span: Span,
    stencil: Option<&LocalRule<'a>>,
) {
    let b = f.b;
    let monotone = monotone(f.program, body);
    let advances = always_advances(f.program, body, watched, &monotone);
    let watched: SlotSet = watched.iter().copied().filter(|_| !advances).collect();
    let undone = changed_before_failure(body);
    let numbers: SlotSet =
        watched.iter().copied().filter(|slot| f.type_of(*slot).is_flat()).collect();
    let condenser = Condenser::new(f, body);
    let march = Cell::new(None);
    let round = |f: &mut Lowering<'a>, watched: &SlotSet, end: Exit| {
        condenser.condense(f);
        let before = words_of(f, &numbers);
        guards::guarded(f, &undone, (watched, &monotone), |f, guard| {
            f.block(|f, succeeded| {
                f.block(|f, failed| {
                    perform(f, body, failed);
                    march.set(longest_march(b, &before, &words_of(f, &numbers)));
                    f.leave(succeeded);
                });
                guard.rewind(f);
                f.leave(end);
            });
            (!watched.is_empty()).then(|| guard.has_changed(f, watched))
        })
    };
    let is_costly = |slot: &Slot| {
        !f.type_of(*slot).is_flat() && !monotone.contains(slot) && !f.slots.is_unboxed(*slot)
    };
    let samples = watched.iter().any(is_costly)
        && !f.settings.observes_runs
        && may_run_on(&f.analysis.storage, body, &watched)
        && f.affords(2, Action::size(body));
    f.block(|f, end| {
        let mut circle = (!advances).then(|| CircleWatch::new(f, &watched, &monotone));
        circle
            .iter_mut()
            .filter(|_| samples)
            .for_each(|circle| circle.first = Sampler::FIRST_SAVED);
        let sampler = samples.then(|| {
            let wait = if numbers.is_empty() { 0 } else { Sampler::SHORTEST_WAIT };
            Sampler { rounds: b.var(0), wait: b.var(wait) }
        });
        let handover = stencil.map(|rule| Handover::new(f, rule.clone(), true));
        b.repeat(|again| {
            let start = b.position();
            if let Some((circle, handover)) = circle.as_ref().zip(handover.as_ref()) {
                handover.attempt(f, b.get(circle.round), end);
            }
            if let Some(Sampler { wait, rounds }) = sampler {
                b.when(b.get(wait), || {
                    b.repeat(|unwatched| {
                        traps::poll(f);
                        let has_moved = round(f, &numbers, end).unwrap_or(1.into());
                        let goes_on = b.or(has_moved, b.get(rounds));
                        b.set(wait, b.select(goes_on, b.sub(b.get(wait), 1), 0));
                        b.jump_if(b.get(wait), unwatched);
                    })
                });
            }
            let has_changed = round(f, &watched, end);
            let march = march.get().filter(|_| sampler.is_none());
            if march.is_none_or(|rounds| rounds > UNPOLLED_MARCH) || b.may_take_long(start) {
                traps::poll(f);
            }
            if march.is_some() {
                return b.jump(again);
            }
            if !advances {
                f.leave_if(b.not(has_changed.unwrap_or(0.into())), end);
            }
            if let Some(circle) = circle {
                circle.test(f, span);
            }
            if let Some(sampler) = sampler {
                sampler.plan_wait(f, &watched);
            }
            b.jump(again);
        });
    });
}

fn words_of(f: &mut Lowering, slots: &SlotSet) -> Words {
    slots.iter().flat_map(|slot| slots::words(f, *slot)).collect()
}

/// The most rounds, if a round has moved some word by a fixed step within a grid's extent, as a slide does.
/// Such a loop cannot stand still or go round in a circle.
fn longest_march(b: &Builder, before: &[Operand], after: &[Operand]) -> Option<Word> {
    let marches = |(old, new): &(&Operand, &Operand)| {
        b.range(**new).union(EXTENT) == EXTENT
            && b.constant(b.sub(**new, **old)).is_some_and(|step| step != 0)
    };
    before.iter().zip(after).filter(marches).map(|(_, new)| b.range(*new).high).min()
}

/// Watching a collection means recording its edits and comparing it, which costs more than most rounds.
/// So where a few more rounds at a fixed point cannot show, only some rounds are watched. The first of
/// those waits for a while as long as a number keeps changing, so a short walk has none.
#[derive(Clone, Copy)]
struct Sampler {
    /// How many rounds there have been, and how many pass before the next one is watched.
    rounds: Var,
    wait: Var,
}

impl Sampler {
    /// This many watched rounds come after more than `FIRST_WATCHED_ROUND` rounds in all.
    const FIRST_SAVED: Word = 64;
    const SHORTEST_WAIT: Word = 64;

    /// The wait is a small part of the rounds so far. In the end it depends on the state alone, which
    /// Brent's test needs.
    fn plan_wait(self, f: &mut Lowering, watched: &SlotSet) {
        const ITEMS_PER_ROUND_BITS: Word = 6;
        let b = f.b;
        let items = watched.iter().fold(0.into(), |sum, slot| b.add(sum, items_in(f, *slot)));
        let enough = b.max(b.shr(items, ITEMS_PER_ROUND_BITS), Self::SHORTEST_WAIT);
        let wait = b.min(b.shr(b.get(self.rounds), 3), enough);
        b.set(self.wait, wait);
        b.set(self.rounds, b.add(b.get(self.rounds), b.add(wait, 1)));
    }
}
