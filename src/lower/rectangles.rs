//! The positions between two corners, which `rectangle` and `bounds` give, without a list of them.

use itertools::{Itertools, izip};

use super::exprs::borrow;
use super::function::Lowering;
use super::loops::{self, Body};
use super::value::Val;
use super::{invariants, traps};
use crate::ir::{Expr, Op};
use crate::limits;
use crate::lir::{Builder, Operand, Word};
use crate::runtime::routines;

fn each_between<'a>(
    f: &mut Lowering<'a>,
    low: &[Operand],
    high: &[Operand],
    before: &[Operand],
    body: Body<'_, 'a>,
) {
    match before.len() {
        axis if axis == low.len() => body(f, Val::of(before.iter().copied())),
        axis => loops::each_integer(f, low[axis], high[axis], &mut |f, index| {
            each_between(f, low, high, &[before, &[index]].concat(), body)
        }),
    }
}

pub fn each_position<'a>(f: &mut Lowering<'a>, corners: &[Val], body: Body<'_, 'a>) {
    let [low, high] = [&corners[0].words, &corners[1].words];
    let has_cells = f.b.all(low.iter().zip(high).map(|(low, high)| f.b.le(*low, *high)));
    f.b.when(has_cells, || each_between(f, low, high, &[], body));
}

/// Whether the list's corners are the quickest way to its items.
pub fn is_rectangle(f: &Lowering, list: &Expr) -> bool {
    list.as_op(Op::Rectangle).is_some()
        || list.as_call("bounds").is_some() && !invariants::is_kept(f, list)
}

/// The least and the greatest of each coordinate. With no position, the first is the greater.
fn hull<'a>(f: &mut Lowering<'a>, positions: &'a Expr) -> Vec<Val> {
    let b = f.b;
    let rank = positions.ty.item().map_or(0, |item| item.width());
    let [low, high] = [Word::MAX, Word::MIN].map(|end| (0..rank).map(|_| b.var(end)).collect_vec());
    loops::each(f, positions, &Default::default(), usize::MAX, &mut |_, position| {
        for (at, low, high) in izip!(position.words, &low, &high) {
            b.set(*low, b.min(b.get(*low), at));
            b.set(*high, b.max(b.get(*high), at));
        }
    });
    [low, high].map(|corner| Val::of(corner.into_iter().map(|var| b.get(var)))).into()
}

/// The number of positions between two corners that have been admitted.
pub fn area(b: &Builder, corners: &[Val]) -> Operand {
    corners[0].words.iter().zip(&corners[1].words).fold(1.into(), |area, (low, high)| {
        b.mul(area, b.select(b.le(*low, *high), b.add(b.sub(*high, *low), 1), 0))
    })
}

/// The corners of a `rectangle` or of `bounds` that is within the limits of a list.
pub fn admitted_corners<'a>(f: &mut Lowering<'a>, list: &'a Expr) -> Vec<Val> {
    let b = f.b;
    let corners = match list.as_op(Op::Rectangle) {
        Some(args) => args.iter().map(|arg| borrow(f, arg)).collect(),
        None => hull(f, list.children()[0]),
    };
    let rank = corners[0].words.len();
    let longest = (limits::COLLECTION_ITEMS as f64).powf(1.0 / rank as f64) as Word - 1;
    let axes = corners[0].words.iter().zip(&corners[1].words);
    let is_small =
        b.all(axes.map(|(low, high)| {
            b.or(b.lt(*high, *low), b.lt_unsigned(b.sub(*high, *low), longest))
        }));
    b.rarely(b.not(is_small), || {
        let done = call!(
            f,
            routines::grids::admit_rectangle,
            f.pass(&corners[0].pair(&corners[1]).words),
            rank as Word
        );
        traps::limited(f, done);
    });
    corners
}
