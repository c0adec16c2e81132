//! `repeat { cells { … } }`, in which each round looks only where the last one changed something.

use super::circles::CircleWatch;
use super::edits::slot_holder;
use super::exprs::word;
use super::function::{Lowering, layout_of};
use super::grids::Window;
use super::traps::{self, Enclosing};
use super::value::{COUNT, Val};
use super::{folds, lists, loops, sequences, slots};
use crate::analysis::kernels::Reach;
use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Edges, Expr, Slot, Type};
use crate::lir::Operand;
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

pub fn stretch_type() -> Type {
    Type::tuple(Stretch::default().map(|_| Type::Int))
}

/// `span` is the `repeat`'s. The grid must have no more cells than a list can have items.
pub fn repeat<'a>(f: &mut Lowering<'a>, rule: &LocalRule<'a>, span: Span) {
    let b = f.b;
    let holder = slot_holder(f, rule.grid);
    let change = Type::position(2);
    let stretches = stretch_type().list();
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
                b.set(pending, affected(f, rule, new, changes));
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

/// The list of the stretches whose cells can read one of these changes.
pub fn affected(f: &mut Lowering, rule: &LocalRule, grid: Operand, changes: Operand) -> Operand {
    let reach = f.pin(rule.reach.clone());
    call!(f, routines::affected, grid, changes, reach, layout_of(&stretch_type().list()))
}

/// The list of the changes that the rule makes in these stretches.
pub fn changes_in<'a>(f: &mut Lowering<'a>, rule: &LocalRule<'a>, work: Operand) -> Val {
    traps::within(f, Enclosing::Action(rule.span), |f| {
        lists::build(f, &Type::position(2).list(), |f, sink| each_change(f, rule, work, sink))
    })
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
            let value = word(f, rule.cell);
            let index = b.add(start, col);
            b.when(b.ne(value, window.load(f, index)), || {
                window.admit(f, value);
                sink(f, Val::of([index, value]));
            });
        });
    });
}
