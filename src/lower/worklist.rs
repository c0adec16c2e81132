//! `cells` in a `repeat` or once a tick, which looks only where something has changed since the last time.

use super::edits::slot_holder;
use super::exprs::word;
use super::function::{Held, Lowering, layout_of};
use super::grids::Window;
use super::repeat::CircleWatch;
use super::slots::{self, Cell};
use super::traps::{self, Enclosing};
use super::value::{COUNT, Val};
use super::{folds, grid_rules, lists, loops, sequences};
use crate::analysis::kernels::Reach;
use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Change, Edges, Expr, ExprKind, Run, Slot, Type};
use crate::lir::{Operand, Var};
use crate::runtime::routines::worklist::{self as routines, Stretch};

/// A `cells` rule on a bounded grid, which reads that grid only at fixed offsets.
#[derive(Clone)]
pub struct LocalRule<'a> {
    pub grid: Slot,
    pub pos: Slot,
    pub cell: &'a Expr,
    pub reach: Reach,
    span: Span,
}

impl<'a> LocalRule<'a> {
    /// `None` for any other action, and without kernels.
    pub fn of(f: &Lowering<'a>, action: &'a Action) -> Option<Self> {
        let ActionKind::Cells { grid, pos, ref cell } = action.kind else { return None };
        if !f.settings.uses_kernels || f.type_of(grid).grid()?.edges == Edges::Endless {
            return None;
        }
        Some(Self { grid, pos, cell, reach: Reach::of(grid, pos, cell)?, span: action.span })
    }
}

fn stretch_type() -> Type {
    Type::tuple(Stretch::default().map(|_| Type::Int))
}

/// `span` is the `repeat`'s. The grid must have no more cells than a list can have items.
pub fn repeat<'a>(f: &mut Lowering<'a>, rule: &LocalRule<'a>, span: Span) {
    let b = f.b;
    let holder = slot_holder(f, rule.grid);
    let (change, stretches) = (Type::position(2), stretch_type().list());
    let reach = f.pin(rule.reach.clone());
    let grid = holder.object(f);
    let pending = b.var(call!(f, routines::all_cells, grid, layout_of(&stretches)));
    f.block(|f, end| {
        let circle = CircleWatch::new(f, &[rule.grid].into(), &Default::default());
        b.repeat(|again| {
            traps::poll(f);
            f.scope(|f| {
                let work = f.borrowed(&stretches, Val::owned(b.get(pending))).word();
                let changes = changes_in(f, rule, work);
                let changes = f.borrowed(&change.clone().list(), changes).word();
                let listed = sequences::in_memory(f, &change, changes);
                f.leave_if(b.not(listed.len(b)), end);
                let old = holder.object(f);
                let new = call!(f, routines::apply_changes, holder.trail(f), old, changes);
                holder.set(f, new);
                b.set(
                    pending,
                    call!(f, routines::affected, new, changes, reach, layout_of(&stretches)),
                );
                // One changed cell usually tells the grid from the saved one.
                let witness = listed.item(f, 0.into()).words;
                circle.test_unless(f, span, &|f, saved| {
                    let window = Window::of(f, holder.ty, &Val::one(saved[0]));
                    b.ne(window.load(f, witness[0]), witness[1])
                });
            });
            b.jump(again);
        });
    });
}

/// The list of the changes that the rule makes in these stretches.
fn changes_in<'a>(f: &mut Lowering<'a>, rule: &LocalRule<'a>, work: Operand) -> Val {
    traps::within(f, Enclosing::Action(rule.span), |f| {
        lists::build(f, &Type::position(2).list(), |f, sink| each_change(f, rule, work, sink))
    })
}

/// A simulation's only `cells` on a grid, with the cells that have changed since it was last applied.
#[derive(Clone)]
pub struct Front<'a> {
    rule: LocalRule<'a>,
    /// A list of changes, or null if those are many or unknown.
    changes: Var,
}

/// Gives a front to each rule that has no stencil, and that reads nothing which varies but its grid.
/// The present scope holds them.
pub fn declare_fronts<'a>(f: &mut Lowering<'a>, run: &'a Run) {
    let mut actions = Vec::new();
    Action::visit(&run.tick, &mut |action| actions.push(action));
    let rules: Vec<LocalRule> =
        actions.iter().filter_map(|action| LocalRule::of(f, action)).collect();
    for rule in rules {
        let changes_many = |action: &&&Action| {
            action.changes() == Some(rule.grid)
                && !matches!(action.kind, ActionKind::Change(_, Change::Store(_), _))
        };
        let calls = |part: &Expr| matches!(part.kind, ExprKind::Run(..) | ExprKind::Call(..));
        let varying = &rule.cell.reads() & &run.varying_slots();
        // The kernels for a whole `repeat` do not say what they have changed.
        let repeats = |action: &&Action| matches!(&action.kind, ActionKind::Repeat(body, _) if Action::any(body, &|own| changes_many(&&own)));
        if run.keeps_size_of(rule.grid)
            && !actions.iter().any(repeats)
            && actions.iter().filter(changes_many).count() == 1
            && varying.iter().all(|slot| [rule.grid, rule.pos].contains(slot))
            && !rule.cell.contains(&calls)
            && grid_rules::stencil(f, rule.grid, rule.pos, rule.cell).is_none()
        {
            let changes = f.b.var(0);
            f.held.push(Held::Object(Cell::Var(changes)));
            f.rules.fronts.push(Front { rule, changes });
        }
    }
}

pub fn front_of<'a>(f: &Lowering<'a>, grid: Slot) -> Option<Front<'a>> {
    f.rules.fronts.iter().find(|front| front.rule.grid == grid).cloned()
}

/// The grid may have changed in any way.
pub fn forget_front(f: &Lowering, grid: Slot) {
    front_of(f, grid).inspect(|front| front.replace(f, 0.into()));
}

/// One cell has been written.
pub fn note_write(f: &mut Lowering, grid: Slot, index: Operand) {
    let Some(Front { changes, .. }) = front_of(f, grid) else { return };
    f.b.when(f.b.get(changes), || {
        let grid = slots::words(f, grid)[0];
        f.b.set(changes, call!(f, routines::add_change, grid, f.b.get(changes), index));
    });
}

impl<'a> Front<'a> {
    fn replace(&self, f: &Lowering, changes: Operand) {
        f.release_object(f.b.get(self.changes));
        f.b.set(self.changes, changes);
    }

    /// Applies the rule once. `sweep` does that for every cell.
    pub fn advance(&self, f: &mut Lowering<'a>, sweep: impl Fn(&mut Lowering<'a>)) {
        let (b, holder) = (f.b, slot_holder(f, self.rule.grid));
        b.branch(b.get(self.changes), |are_few| {
            f.scope(|f| {
                let old = holder.value(f);
                if !are_few {
                    let old = f.owned(holder.ty, old);
                    let old = f.borrowed(holder.ty, old).word();
                    sweep(f);
                    let (new, ty) = (holder.object(f), layout_of(&Type::position(2).list()));
                    return b.set(self.changes, call!(f, routines::few_changes, old, new, ty));
                }
                let (reach, stretches) = (f.pin(self.rule.reach.clone()), stretch_type().list());
                let work = call!(
                    f,
                    routines::affected,
                    old.word(),
                    b.get(self.changes),
                    reach,
                    layout_of(&stretches)
                );
                f.borrowed(&stretches, Val::owned(work));
                let changes = changes_in(f, &self.rule, work).word();
                let new = call!(f, routines::apply_changes, holder.trail(f), old.word(), changes);
                holder.set(f, new);
                self.replace(f, call!(f, routines::if_few, new, changes));
            })
        });
    }
}

/// Gives the index and the new value of each cell in these stretches that the rule changes.
fn each_change<'a>(
    f: &mut Lowering<'a>,
    rule: &LocalRule<'a>,
    work: Operand,
    sink: folds::Sink<'_, 'a>,
) {
    let b = f.b;
    let grid = slots::read(f, rule.grid);
    let window = Window::of(f, f.type_of(rule.grid), &grid);
    let stretches = sequences::in_memory(f, &stretch_type(), work);
    loops::each_item(f, &stretches, usize::MAX, &mut |f, stretch| {
        let [level, row, first, last, start] =
            std::array::from_fn(|word| b.within(stretch.words[word], COUNT));
        loops::each_integer(f, first, last, &mut |f, col| {
            let position = &[level, row, col][3 - window.extent.len()..];
            for (word, extent) in position.iter().zip(&window.extent) {
                b.assume(b.lt_unsigned(*word, *extent));
            }
            slots::bind(f, rule.pos, Val::of(position.iter().copied()), false);
            let (value, index) = (word(f, rule.cell), b.add(start, col));
            b.when(b.ne(value, window.load(f, index)), || {
                window.admit(f, value);
                sink(f, Val::of([index, value]));
            });
        });
    });
}
