//! Loops over the lists whose items a routine gives one at a time: regions and arrangements.

use super::exprs::{borrow, own, word};
use super::function::{Held, Lowering, layout_of};
use super::invariants;
use super::loops::Body;
use super::operations::{Typed, pass_all, with_operands};
use super::slots::Cell;
use super::traps::{self, Enclosing};
use super::value::{EXTENT, Val};
use crate::ir::{Edges, Expr, Op, Type, listed_items};
use crate::library::REGIONS;
use crate::lir::Operand;
use crate::runtime::routines::{self, arrangements::Arrangement};

pub fn is_given(list: &Expr) -> bool {
    list.as_op(Op::Library(&REGIONS)).is_some() || arrangement(list).is_some()
}

/// `source` is such a list, with these operands.
pub fn each<'a>(f: &mut Lowering<'a>, source: &'a Expr, args: &'a [Expr], body: Body<'_, 'a>) {
    match arrangement(source) {
        Some(kind) => each_arrangement(f, source, kind, args, body),
        None => each_region(f, source, args, body),
    }
}

fn each_region<'a>(f: &mut Lowering<'a>, source: &'a Expr, args: &'a [Expr], body: Body<'_, 'a>) {
    let regions = f.scope(|f| {
        traps::within(f, Enclosing::Expr(source), |f| with_operands(f, args, begin_regions))
    });
    each_found(f, source, regions, body);
}

fn begin_regions(f: &mut Lowering, operands: &[Typed]) -> Operand {
    let types = f.pin(pass_all(f, operands));
    traps::checked(f, call!(f, routines::regions::begin, types))
}

/// Each region is found when its turn comes, and freed after it.
fn each_found<'a>(f: &mut Lowering<'a>, source: &Expr, regions: Operand, body: Body<'_, 'a>) {
    let ty = source.ty.item().unwrap_or_default();
    f.held.push(Held::Regions(regions));
    each_given(f, &ty, body, |f| {
        Val::owned(call!(f, routines::regions::next, regions, layout_of(&ty)))
    });
}

/// The number of regions, if the list is those of a flat grid whose edges are not crossed. A small grid
/// then needs no sets, not even one that is only made from a list.
pub fn count_regions<'a>(f: &mut Lowering<'a>, list: &'a Expr) -> Option<Operand> {
    let [grid, cells, steps, wraps] = list.as_op(Op::Library(&REGIONS))? else { return None };
    grid.ty.grid().filter(|own| {
        own.rank == 2 && own.edges != Edges::Endless && wraps.as_bool() == Some(false)
    })?;
    let b = f.b;
    let listed = listed_items(cells).filter(|_| !invariants::is_kept(f, cells));
    let count = b.var(0);
    traps::within(f, Enclosing::Expr(list), |f| {
        f.scope(|f| {
            let [whole, given, moves] =
                [grid, listed.unwrap_or(cells), steps].map(|arg| borrow(f, arg).word());
            b.set(count, call!(f, routines::regions::count, whole, given, moves));
            b.when(b.lt(b.get(count), 0), || {
                f.scope(|f| {
                    let set = if listed.is_some() { borrow(f, cells).word() } else { given };
                    let words = [whole, set, moves, 0.into()];
                    let operands: Vec<Typed> = [grid, cells, steps, wraps]
                        .map(|arg| &arg.ty)
                        .into_iter()
                        .zip(words.chunks(1))
                        .collect();
                    let regions = begin_regions(f, &operands);
                    b.set(count, 0);
                    each_found(f, list, regions, &mut |_, _| b.set(count, b.add(b.get(count), 1)));
                })
            });
        })
    });
    Some(b.within(b.get(count), EXTENT))
}

fn arrangement(source: &Expr) -> Option<Arrangement> {
    Arrangement::NAMED.into_iter().find_map(|(name, kind)| source.as_call(name).map(|_| kind))
}

fn each_arrangement<'a>(
    f: &mut Lowering<'a>,
    source: &'a Expr,
    kind: Arrangement,
    args: &'a [Expr],
    body: Body<'_, 'a>,
) {
    let kind = f.pin(kind);
    let [items, cursor] = traps::within(f, Enclosing::Expr(source), |f| {
        let items = own(f, &args[0]);
        let items = f.borrowed(&args[0].ty, items).word();
        let size = args.get(1).map_or(0.into(), |size| word(f, size));
        let cursor = call!(f, routines::arrangements::begin, kind, items, size);
        [items, traps::limited(f, cursor)]
    });
    f.borrowed(&Type::Int.list(), Val::owned(cursor));
    // The next list can have the memory of this one.
    let latest = f.b.var(0);
    f.held.push(Held::Object(Cell::Var(latest)));
    each_given(f, &args[0].ty, body, |f| {
        let list = call!(f, routines::arrangements::next, kind, items, cursor, f.b.get(latest));
        f.b.set(latest, list);
        Val::one(list)
    });
}

/// Goes through the objects that `next` gives, owned or borrowed, until it gives null.
fn each_given<'a>(
    f: &mut Lowering<'a>,
    ty: &Type,
    body: Body<'_, 'a>,
    next: impl Fn(&Lowering) -> Val,
) {
    f.block(|f, end| {
        f.b.repeat(|again| {
            let item = next(f);
            f.leave_if(f.b.not(item.word()), end);
            f.scope(|f| {
                let item = f.borrowed(ty, item);
                body(f, item);
            });
            traps::poll(f);
            f.b.jump(again);
        });
    });
}
