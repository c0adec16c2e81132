//! Loops over the lists whose items a routine gives one at a time: regions and arrangements.

use super::exprs::{own, word};
use super::function::{Held, Lowering, layout_of};
use super::loops::Body;
use super::operations::{pass_all, with_operands};
use super::traps::{self, Enclosing};
use super::value::Val;
use crate::ir::{Expr, Op, Type};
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

/// Each region is found when its turn comes, and freed after it.
fn each_region<'a>(f: &mut Lowering<'a>, source: &'a Expr, args: &'a [Expr], body: Body<'_, 'a>) {
    let ty = source.ty.item().unwrap_or_default();
    let regions = f.scope(|f| {
        traps::within(f, Enclosing::Expr(source), |f| {
            let types = with_operands(f, args, |f, operands| pass_all(f, operands));
            let types = f.pin(types);
            let regions = call!(f, routines::regions::begin, types);
            traps::checked(f, regions)
        })
    });
    f.held.push(Held::Regions(regions));
    each_given(f, &ty, body, |f| call!(f, routines::regions::next, regions, layout_of(&ty)));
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
    each_given(f, &args[0].ty, body, |f| {
        call!(f, routines::arrangements::next, kind, items, cursor)
    });
}

/// Goes through the objects that `next` gives, until it gives null.
fn each_given<'a>(
    f: &mut Lowering<'a>,
    ty: &Type,
    body: Body<'_, 'a>,
    next: impl Fn(&Lowering) -> Operand,
) {
    f.block(|f, end| {
        f.b.repeat(|again| {
            let item = next(f);
            f.leave_if(f.b.not(item), end);
            f.scope(|f| {
                let item = f.borrowed(ty, Val::owned(item));
                body(f, item);
            });
            traps::poll(f);
            f.b.jump(again);
        });
    });
}
