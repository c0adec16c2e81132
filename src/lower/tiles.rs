//! Hands a `cells` rule that is applied until nothing changes over to the tile kernel.

use super::function::{Exit, Lowering};
use super::grid_rules::{self, Task};
use super::guards::items_in;
use super::worklist::LocalRule;
use super::{fronts, grids, slots};
use crate::analysis::kernels::{Unroller, settled_cells};
use crate::ir::{Run, Type};
use crate::lir::{Binary, Operand, Range, Word};

/// Does all the rounds that are left and leaves, if the kernel takes the rule.
pub fn finish(f: &mut Lowering, rule: &LocalRule, done: Exit) {
    if rule.reach.suits_tiles(grids::grid_type(f.type_of(rule.grid))).is_ok() {
        let unrolled = Unroller::cell(f.program, rule.grid, rule.cell, []);
        grid_rules::by_formula(f, rule.grid, rule.pos, &unrolled, Task::Settle, done);
    }
}

/// A rule that starts with plain sweeps, which are quicker over a few rounds because they need no formula made.
pub struct Handover<'a> {
    rule: LocalRule<'a>,
    /// After this many rounds.
    wait: Operand,
}

impl<'a> Handover<'a> {
    pub fn new(f: &mut Lowering<'a>, rule: LocalRule<'a>, has_stencil: bool) -> Self {
        let b = f.b;
        let thresholds = f.settings.thresholds;
        // The first round fills the caches that the rule reads.
        let fewest = if has_stencil { thresholds.rounds_before_tiles } else { 1 };
        // Making a formula takes as long on any grid, so a small one waits longer.
        let cells = b.max(items_in(f, rule.grid), 1);
        let more =
            b.binary(Binary::DivUnsigned, (thresholds.fewest_followed as Word).into(), cells);
        Self { rule, wait: b.mul(b.add(more, 1), fewest) }
    }

    /// For a simulation whose ticks are such rounds. Its rule's front must have been declared.
    pub fn of_run(f: &mut Lowering<'a>, run: &'a Run) -> Option<Self> {
        let rule = settled_cells(run).filter(|_| !f.settings.observes_runs)?;
        let front = fronts::of(f, rule.changes()?)?;
        Some(Self::new(f, front.rule, front.stencil.is_some()))
    }

    /// `finish`, if it is time after so many rounds.
    pub fn attempt(&self, f: &mut Lowering<'a>, rounds: Operand, done: Exit) {
        f.b.rarely(f.b.eq(rounds, self.wait), || finish(f, &self.rule, done));
    }

    /// The same for such a simulation. `stable` is lowered with the time of the tick that changes nothing.
    pub fn attempt_run(
        &self,
        f: &mut Lowering<'a>,
        run: &Run,
        stable: impl FnOnce(&mut Lowering<'a>),
    ) {
        let time = slots::words(f, run.time)[0];
        f.block(|f, unsettled| {
            f.block(|f, settled| {
                self.attempt(f, time, settled);
                f.leave(unsettled);
            });
            let rounds = f.b.within(f.result(&Type::Int).word(), Range::NATURAL);
            slots::set_word(f, run.time, 0, f.b.add(time, rounds));
            stable(f);
        });
    }
}
