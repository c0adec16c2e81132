//! Loops over every kind of collection. A short one is written out, if the budget allows.

use super::exprs::{borrow, define};
use super::function::Lowering;
use super::sequences::{self, Sequence};
use super::traps::{self, Enclosing};
use super::value::{COUNT, Val};
use super::{finding, folds, grids, groups, masks, rectangles, sifting, singly, tables};
use crate::ir::{Expr, ExprKind, Op, SlotSet, Type};
use crate::limits;
use crate::lir::{Binary, Operand, Range, Reducer, Word};
use crate::runtime::routines;

/// Is called with each item, borrowed, in a scope of its own.
pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lowering<'a>, Val);

/// A loop whose body makes no call and has no loop may go round this often without a poll.
const UNPOLLED_ROUNDS: Word = 1 << 32;

/// A browser's vectors are too narrow to pay for the routines' bytes.
fn reducer(f: &Lowering) -> Option<Reducer> {
    let fewest = f.settings.thresholds.fewest_reduced;
    (cfg!(not(target_arch = "wasm32")) && f.settings.uses_kernels)
        .then_some(Reducer { fewest, routine: crate::runtime::kernels::reduction_routine })
}

/// Goes through the integers from `first` to `last`.
pub fn each_integer<'a>(
    f: &mut Lowering<'a>,
    first: Operand,
    last: Operand,
    body: &mut dyn FnMut(&mut Lowering<'a>, Operand),
) {
    let b = f.b;
    b.when(b.le(first, last), || {
        let range = Range::new(b.range(first).low, b.range(last).high);
        let counter = b.var_in(range);
        b.set(counter, first);
        let end = b.add(last, 1);
        let is_long = b.lt_unsigned(UNPOLLED_ROUNDS, b.sub(last, first));
        let most_rounds = range.high.saturating_sub(range.low);
        let may_be_long = most_rounds > UNPOLLED_ROUNDS;
        // A few rounds are not worth counting.
        if most_rounds > 16 {
            traps::use_fuel(f, b.sub(last, first));
        }
        let start = b.position();
        let mut is_light = false;
        b.repeat(|again| {
            let round = b.position();
            let number = b.get(counter);
            f.scope(|f| body(f, number));
            is_light = !b.may_take_long(round);
            if !is_light {
                traps::poll(f);
            } else if may_be_long {
                b.rarely(is_long, || traps::poll(f));
            }
            let next = b.add(number, 1);
            b.set(counter, next);
            b.jump_if(b.ne(next, end), again);
        });
        if is_light {
            b.version_loop(start, counter, [first, last], reducer(f));
        }
    });
}

/// Goes from zero up to, but not including, `len`.
pub fn each_index<'a>(
    f: &mut Lowering<'a>,
    len: Operand,
    body: &mut dyn FnMut(&mut Lowering<'a>, Operand),
) {
    each_integer(f, 0.into(), f.b.sub(len, 1), &mut |f, index| {
        f.b.assume(f.b.lt_unsigned(index, len));
        body(f, index);
    });
}

/// `size` is the body's, in nodes of the IR.
pub fn each_item<'a>(f: &mut Lowering<'a>, sequence: &Sequence, size: usize, body: Body<'_, 'a>) {
    let len = sequence.len(f.b);
    let mut visit = |f: &mut Lowering<'a>, index| {
        let item = sequence.item(f, index);
        body(f, item);
    };
    match f.b.constant(len) {
        // A listed item is found by selections unless its index is known.
        Some(len)
            if f.affords(
                usize::try_from(len).unwrap_or(usize::MAX),
                if matches!(sequence, Sequence::Listed(_)) { size / 2 } else { size },
            ) =>
        {
            (0..len).for_each(|index| f.scope(|f| visit(f, index.into())))
        }
        _ => each_index(f, len, &mut visit),
    }
}

/// Goes through a collection that the body, which changes only the `changed` slots, cannot disturb.
pub fn each<'a>(
    f: &mut Lowering<'a>,
    source: &'a Expr,
    changed: &SlotSet,
    size: usize,
    body: Body<'_, 'a>,
) {
    let enclosed = |f: &mut Lowering<'a>, work: &mut dyn FnMut(&mut Lowering<'a>) -> Vec<Val>| {
        traps::within(f, Enclosing::Expr(source), work)
    };
    f.scope(|f| match &source.kind {
        _ if !f.b.is_reachable() => {}
        ExprKind::Load(slot)
            if let Some(stream) = f.slots.stream.take_if(|own| own.slot == *slot) =>
        {
            traps::in_other_action(f, stream.producer.span, |f| each_once(f, stream.list, body));
            f.slots.stream = Some(stream);
        }
        ExprKind::Op(Op::Range, args) if args[0].ty == Type::Int => {
            let ends = enclosed(f, &mut |f| args.iter().map(|arg| borrow(f, arg)).collect());
            each_in_range(f, ends[0].word(), ends[1].word(), size, body);
        }
        ExprKind::Op(Op::Positions, args) => {
            let grid = enclosed(f, &mut |f| vec![borrow(f, &args[0])]);
            let extents = grids::size(f, &args[0].ty, &grid[0]);
            each_position(f, &extents, body);
        }
        _ if rectangles::is_rectangle(f, source) => {
            let corners = enclosed(f, &mut |f| rectangles::admitted_corners(f, source));
            rectangles::each_position(f, &corners, body);
        }
        ExprKind::Op(Op::Ray, args) => {
            let parts = enclosed(f, &mut |f| admitted_ray(f, args));
            each_along(f, &parts, body);
        }
        ExprKind::Op(Op::Pairs, args) if groups::listed(f, source).is_none() => {
            let items = traps::within(f, Enclosing::Expr(source), |f| {
                admitted_for_pairs(f, &args[0], changed)
            });
            each_pair(f, &items, body);
        }
        ExprKind::Op(_, args) if finding::suits(f, source) => finding::each(f, source, args, body),
        ExprKind::Op(_, args) if singly::is_given(source) => singly::each(f, source, args, body),
        // Reading a grid's own cells cannot be an error, so they need not be listed first.
        ExprKind::Fold(cells)
            if source
                .as_cells_of()
                .and_then(Expr::as_load)
                .is_some_and(|grid| !changed.contains(&grid)) =>
        {
            folds::items(f, cells, source, body)
        }
        ExprKind::Op(Op::Items, args) => each(f, &args[0], changed, size, body),
        _ if let Some((map, words)) = tables::part_of_entries(source) => {
            tables::each(f, map, &mut |f, entry| {
                body(f, Val::of(entry.words[words.clone()].iter().copied()))
            })
        }
        _ if let Some(slot) = masks::slot_of(f, source) => masks::each(f, slot, body),
        _ if matches!(source.ty, Type::Set(_) | Type::Map(..))
            && source.as_constant().is_none() =>
        {
            tables::each(f, source, body)
        }
        _ if sifting::is_siftable(f, source, size) => {
            for (passes, item) in sifting::candidates(f, source) {
                f.b.when(passes, || f.scope(|f| body(f, item)));
            }
        }
        _ => {
            let sequence = sequences::of(f, source, changed);
            each_item(f, &sequence, size, body);
        }
    });
}

/// Goes through a list with a body that cannot be an error, so a comprehension need not be built.
pub fn each_once<'a>(f: &mut Lowering<'a>, list: &'a Expr, body: Body<'_, 'a>) {
    match &list.kind {
        ExprKind::Let(slot, parts) => traps::within(f, Enclosing::Expr(list), |f| {
            f.scope(|f| {
                define(f, *slot, &parts[0]);
                each_once(f, &parts[1], body);
            });
        }),
        _ if let Some(fold) = list.as_collecting() => {
            traps::within(f, Enclosing::Expr(list), |f| {
                folds::items(f, fold, list, &mut |f, item| {
                    f.scope(|f| {
                        let item = f.borrowed(&fold.item.ty, item);
                        body(f, item);
                    });
                });
            })
        }
        _ => each(f, list, &Default::default(), usize::MAX, body),
    }
}

/// The same, with each item's index. It gives their number, and refuses more than a list can hold.
pub fn each_counted<'a>(
    f: &mut Lowering<'a>,
    list: &'a Expr,
    body: &mut dyn FnMut(&mut Lowering<'a>, Operand, Val),
) -> Operand {
    let b = f.b;
    let count = f.b.var_in(COUNT);
    b.set(count, 0);
    each_once(f, list, &mut |f, item| {
        let index = b.get(count);
        admit_items(f, b.add(index, 1));
        b.set(count, b.add(index, 1));
        body(f, index, item);
    });
    b.get(count)
}

fn each_in_range<'a>(
    f: &mut Lowering<'a>,
    first: Operand,
    last: Operand,
    size: usize,
    body: Body<'_, 'a>,
) {
    const MOST_UNROLLED: Word = 16;
    let b = f.b;
    match b.constant(first).zip(b.constant(last)) {
        Some((first, last))
            if let Some(span @ ..MOST_UNROLLED) = last.checked_sub(first)
                && f.affords((span + 1).max(0) as usize, size) =>
        {
            (first..=last).for_each(|number| f.scope(|f| body(f, Val::one(number.into()))));
        }
        _ => each_integer(f, first, last, &mut |f, number| body(f, Val::one(number))),
    }
}

/// Goes through the positions of a grid of this size, in reading order.
pub fn each_position<'a>(f: &mut Lowering<'a>, size: &[Operand], body: Body<'_, 'a>) {
    fn nest<'a>(f: &mut Lowering<'a>, size: &[Operand], before: &Val, body: Body<'_, 'a>) {
        match size.split_first() {
            None => body(f, before.clone()),
            Some((extent, rest)) => each_index(f, *extent, &mut |f, index| {
                nest(f, rest, &before.pair(&Val::one(index)), body)
            }),
        }
    }
    f.b.when(f.b.all(size.iter().map(|extent| f.b.ne(*extent, 0))), || {
        nest(f, size, &Val::default(), body)
    });
}

/// The grid's size, the start and a step that is not zero.
pub fn admitted_ray<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Vec<Val> {
    let b = f.b;
    let [grid, from, step] = [0, 1, 2].map(|index| borrow(f, &args[index]));
    let is_still = b.all(step.words.iter().map(|word| b.eq(*word, 0)));
    traps::fail_if(f, is_still, &[], |_| crate::library::still_ray());
    vec![Val::of(grids::size(f, &args[0].ty, &grid)), from, step]
}

fn each_along<'a>(f: &mut Lowering<'a>, ray: &[Val], body: Body<'_, 'a>) {
    let b = f.b;
    let [size, from, step] = [0, 1, 2].map(|index| &ray[index].words);
    let at: Vec<_> = from.iter().map(|word| b.var(*word)).collect();
    f.block(|f, end| {
        b.repeat(|again| {
            let start = b.position();
            for ((var, step), extent) in at.iter().zip(step).zip(size) {
                let (next, overflows) = b.overflowing(Binary::Add, b.get(*var), *step);
                // After a short step, a sum that has wrapped is far off the grid.
                if b.range(*step).union(Range::new(-(1 << 32), 1 << 32))
                    != Range::new(-(1 << 32), 1 << 32)
                {
                    f.leave_if(overflows, end);
                }
                f.leave_if(b.le_unsigned(*extent, next), end);
                b.set(*var, next);
            }
            f.scope(|f| body(f, Val::of(at.iter().map(|var| b.get(*var)))));
            if b.may_take_long(start) {
                traps::poll(f);
            }
            b.jump(again);
        });
    });
}

fn admitted_for_pairs<'a>(f: &mut Lowering<'a>, list: &'a Expr, changed: &SlotSet) -> Sequence {
    let b = f.b;
    let items = sequences::of(f, list, changed);
    admit_items(f, b.shr(b.mul(items.len(b), items.len(b)), 1));
    items
}

/// Refuses a list of this many items if it is past the limit, though it is never built.
pub fn admit_items(f: &mut Lowering, count: Operand) {
    f.b.rarely(f.b.lt(limits::COLLECTION_ITEMS as Word, count), || {
        let done = call!(f, routines::admit_items, count);
        traps::limited(f, done);
    });
}

fn each_pair<'a>(f: &mut Lowering<'a>, items: &Sequence, body: Body<'_, 'a>) {
    let b = f.b;
    each_index(f, items.len(b), &mut |f, index| {
        let first = items.item(f, index);
        each_integer(f, b.add(index, 1), b.sub(items.len(b), 1), &mut |f, later| {
            let second = items.item(f, later);
            body(f, first.pair(&second));
        });
    });
}
