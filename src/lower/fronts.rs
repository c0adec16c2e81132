//! `cells` once a tick, which looks only near its *front*: the cells that have changed since the rule was
//! last applied.

use super::edits::slot_holder;
use super::function::{Held, Lowering, layout_of};
use super::grid_rules;
use super::guards::items_in;
use super::slots::{self, Cell};
use super::value::Val;
use super::worklist::{LocalRule, affected, changes_in, stretch_type};
use crate::analysis::kernels::has_front;
use crate::ir::{Action, Run, Slot, Type};
use crate::lir::{Operand, Var, Word};
use crate::runtime::routines::worklist as routines;

/// How much quicker a stencil's sweep is than any other.
const STENCIL_SPEED: usize = 8;

#[derive(Clone)]
pub struct Front<'a> {
    pub rule: LocalRule<'a>,
    /// The address of its stencil.
    pub stencil: Option<Operand>,
    /// A list of changes, or null if those are many or unknown.
    changes: Var,
}

/// Gives a front to each rule that suits one. The present scope holds them.
pub fn declare<'a>(f: &mut Lowering<'a>, run: &'a Run) {
    let mut rules = Vec::new();
    Action::visit(&run.tick, &mut |action| rules.extend(LocalRule::of(f, action)));
    for rule in rules.into_iter().filter(|rule| has_front(run, rule.grid, rule.pos, rule.cell)) {
        let stencil = grid_rules::stencil(f, rule.grid, rule.pos, rule.cell).map(|own| f.pin(own));
        let changes = f.b.var(0);
        f.held.push(Held::Object(Cell::Var(changes)));
        f.rules.fronts.push(Front { rule, stencil, changes });
    }
}

pub fn of<'a>(f: &Lowering<'a>, grid: Slot) -> Option<Front<'a>> {
    f.rules.fronts.iter().find(|front| front.rule.grid == grid).cloned()
}

/// The grid may have changed in any way.
pub fn forget(f: &Lowering, grid: Slot) {
    if let Some(front) = of(f, grid) {
        front.replace(f, 0.into());
    }
}

/// One cell has been written.
pub fn note_write(f: &mut Lowering, grid: Slot, index: Operand) {
    let Some(front @ Front { changes, .. }) = of(f, grid) else { return };
    f.b.when(f.b.get(changes), || {
        let grid = slots::words(f, grid)[0];
        let rarity = front.rarity(f);
        f.b.set(changes, call!(f, routines::add_change, grid, f.b.get(changes), index, rarity));
    });
}

impl<'a> Front<'a> {
    /// Changes are few while the grid has this many cells for each.
    fn rarity(&self, f: &Lowering) -> Word {
        let speed = if self.stencil.is_some() { STENCIL_SPEED } else { 1 };
        (speed * f.settings.thresholds.cells_per_change) as Word
    }

    fn replace(&self, f: &Lowering, changes: Operand) {
        f.release_object(f.b.get(self.changes));
        f.b.set(self.changes, changes);
    }

    /// Applies the rule once. `sweep` does that for every cell.
    pub fn advance(&self, f: &mut Lowering<'a>, sweep: impl Fn(&mut Lowering<'a>)) {
        let fewest = if self.stencil.is_some() { f.settings.thresholds.fewest_followed } else { 0 };
        let cells = items_in(f, self.rule.grid);
        f.b.branch(f.b.lt(cells, fewest as Word), |is_small| match is_small {
            true => f.scope(&sweep),
            false => f.b.branch(f.b.get(self.changes), |are_few| {
                f.scope(|f| if are_few { self.follow(f) } else { self.find(f, &sweep) });
            }),
        });
    }

    fn find(&self, f: &mut Lowering<'a>, sweep: impl Fn(&mut Lowering<'a>)) {
        let holder = slot_holder(f, self.rule.grid);
        let old = holder.value(f);
        let old = f.borrowed(holder.ty, f.owned(holder.ty, old)).word();
        sweep(f);
        let new = holder.object(f);
        let layout = layout_of(&Type::position(2).list());
        f.b.set(self.changes, call!(f, routines::few_changes, old, new, layout, self.rarity(f)));
    }

    fn follow(&self, f: &mut Lowering<'a>) {
        let holder = slot_holder(f, self.rule.grid);
        let old = holder.object(f);
        let work = affected(f, &self.rule, old, f.b.get(self.changes));
        f.borrowed(&stretch_type().list(), Val::owned(work));
        let changes = changes_in(f, &self.rule, work).word();
        let new = call!(f, routines::apply_changes, holder.trail(f), old, changes);
        holder.set(f, new);
        self.replace(f, call!(f, routines::if_few, new, changes, self.rarity(f)));
    }
}
