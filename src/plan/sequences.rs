//! Spares a loop, a count or an index from building a list such as `enumerate(ray(p, d))`.
//!
//! Such a list is a length and a formula for each item. All that could be an error is worked out
//! first, as building the list would.

use super::specialise::Specialiser;
use crate::ir::{Arithmetic, Comparison, Expr, ExprKind, Lets, Op, Slot, Type, after};
use crate::limits;

struct Sequence {
    length: Expr,
    /// The item with an index that is below the length.
    item: Box<dyn Fn(Expr) -> Expr>,
}

/// Loops over ranges, outermost first, and the item inside them.
pub struct Nest {
    pub ranges: Vec<(Slot, Expr)>,
    pub item: Expr,
}

fn int(number: i64) -> Expr {
    Expr::int(number, Default::default())
}

/// `left` may be a position.
fn calculate(left: Expr, arithmetic: Arithmetic, right: Expr) -> Expr {
    let (ty, span) = (left.ty.clone(), left.span);
    Expr::op(Op::Arithmetic(arithmetic), vec![left, right], ty, span)
}

fn plus(left: Expr, right: Expr) -> Expr {
    calculate(left, Arithmetic::Add, right)
}

fn minus(left: Expr, right: Expr) -> Expr {
    calculate(left, Arithmetic::Subtract, right)
}

fn pick(op: Op, left: Expr, right: Expr) -> Expr {
    let span = left.span;
    Expr::op(op, vec![left, right], Type::Int, span)
}

fn fields(position: &Expr) -> impl DoubleEndedIterator<Item = Expr> + use<> {
    let position = position.clone();
    (0..position.ty.fields().len()).map(move |axis| position.clone().field(axis))
}

fn size_of(grid: &Expr) -> Expr {
    let rank = grid.ty.grid().map_or(2, |grid| grid.rank);
    Expr::op(Op::Size, vec![grid.clone()], Type::position(rank), grid.span)
}

/// The value if the condition holds. The interpreter finds the message if not.
fn only_if(condition: Expr, value: Expr) -> Expr {
    let failure = Expr::fail(Vec::new(), "", value.ty.clone(), value.span);
    Expr::choice(condition, value, failure)
}

fn is_within_limit(count: Expr) -> Expr {
    count.compare(Comparison::LessOrEqual, int(limits::COLLECTION_ITEMS as i64))
}

/// Whether the list is made from others, or from nothing, item by item.
fn is_derived(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Op(Op::Range, _) => list.ty == Type::Int.list(),
        ExprKind::Op(op, _) => {
            matches!(list.ty, Type::List(_))
                && matches!(
                    op,
                    Op::Ray
                        | Op::Positions
                        | Op::Rectangle
                        | Op::Enumerate
                        | Op::Zip
                        | Op::Reversed
                        | Op::Take
                        | Op::Drop
                )
        }
        _ => false,
    }
}

impl Specialiser<'_> {
    /// The length or an item of a derived list.
    pub(super) fn without_list(&mut self, op: Op, args: &[Expr]) -> Option<Expr> {
        if !matches!(op, Op::Length | Op::Index) || !is_derived(&args[0]) {
            return None;
        }
        let mut lets = Lets::new();
        let Sequence { length, item } = self.sequence(&args[0], &mut lets);
        let Some(index) = args.get(1) else { return Some(after(lets, length)) };
        let index = self.keep(index.clone(), &mut lets);
        let is_valid = int(0)
            .compare(Comparison::LessOrEqual, index.clone())
            .and(index.clone().compare(Comparison::Less, length));
        Some(after(lets, only_if(is_valid, item(index))))
    }

    /// `None` for a source that the compiler goes over as it is.
    pub(super) fn nest(&mut self, source: &Expr, lets: &mut Lets) -> Option<Nest> {
        let mut ranges = Vec::new();
        let mut counter = |this: &mut Self, first: Expr, end: Expr| {
            let slot = this.types.add(Type::Int);
            let ends = vec![first, minus(end, int(1))];
            ranges.push((slot, Expr::op(Op::Range, ends, Type::Int.list(), source.span)));
            Expr::load(slot, Type::Int, source.span)
        };
        let item = match &source.kind {
            ExprKind::Op(Op::Range | Op::Ray | Op::Positions, _) => return None,
            ExprKind::Op(Op::Rectangle, corners) => {
                let (corner, size, length) = self.rectangle(corners, lets);
                // With no columns, the rows must not be gone through either.
                let bounded = |extent| pick(Op::Min, extent, length.clone());
                let offsets =
                    fields(&size).map(|extent| counter(self, int(0), bounded(extent))).collect();
                plus(corner, Expr::tuple(offsets, source.span))
            }
            ExprKind::Op(Op::Pairs, args) => {
                let Sequence { length, item } = self.sequence(&args[0], lets);
                let square = calculate(length.clone(), Arithmetic::Multiply, length.clone());
                let fits = is_within_limit(calculate(square, Arithmetic::Divide, int(2)));
                let length = self.keep(only_if(fits, length), lets);
                let first = counter(self, int(0), length.clone());
                let second = counter(self, plus(first.clone(), int(1)), length);
                Expr::tuple(vec![item(first), item(second)], source.span)
            }
            _ if is_derived(source) => {
                let Sequence { length, item } = self.sequence(source, lets);
                item(counter(self, int(0), length))
            }
            _ => return None,
        };
        Some(Nest { ranges, item })
    }

    fn sequence(&mut self, list: &Expr, lets: &mut Lets) -> Sequence {
        let span = list.span;
        let (op, args) = match &list.kind {
            ExprKind::Op(Op::Items, args) if matches!(args[0].ty, Type::List(_) | Type::Text) => {
                return self.sequence(&args[0], lets);
            }
            ExprKind::Op(op, args) if is_derived(list) => (*op, args),
            _ => {
                let (list, ty) =
                    (self.keep(list.clone(), lets), list.ty.item().unwrap_or_default());
                let length =
                    self.keep(Expr::op(Op::Length, vec![list.clone()], Type::Int, span), lets);
                let item =
                    move |index| Expr::op(Op::Index, vec![list.clone(), index], ty.clone(), span);
                return Sequence { length, item: Box::new(item) };
            }
        };
        match op {
            Op::Range => {
                let [low, high] = [0, 1].map(|end| self.keep(args[end].clone(), lets));
                let length = self.limited(extent(low.clone(), high), lets);
                Sequence { length, item: Box::new(move |index| plus(low.clone(), index)) }
            }
            Op::Ray => self.ray(args, lets),
            Op::Positions => {
                let size = self.keep(size_of(&args[0]), lets);
                let length = self.limited(product(fields(&size)), lets);
                Sequence { length, item: Box::new(move |index| position(index, &size)) }
            }
            Op::Rectangle => {
                let (corner, size, length) = self.rectangle(args, lets);
                Sequence {
                    length,
                    item: Box::new(move |index| plus(corner.clone(), position(index, &size))),
                }
            }
            _ => self.rearranged(op, args, lets),
        }
    }

    /// A list that is made from the list `args[0]`.
    fn rearranged(&mut self, op: Op, args: &[Expr], lets: &mut Lets) -> Sequence {
        let (span, Sequence { length, item }) = (args[0].span, self.sequence(&args[0], lets));
        match op {
            Op::Enumerate => Sequence {
                length,
                item: Box::new(move |index| Expr::tuple(vec![index.clone(), item(index)], span)),
            },
            Op::Zip => {
                let other = self.sequence(&args[1], lets);
                let both = move |index: Expr| {
                    Expr::tuple(vec![item(index.clone()), (other.item)(index)], span)
                };
                Sequence {
                    length: self.keep(pick(Op::Min, length, other.length), lets),
                    item: Box::new(both),
                }
            }
            Op::Reversed => {
                let last = self.keep(minus(length.clone(), int(1)), lets);
                Sequence { length, item: Box::new(move |index| item(minus(last.clone(), index))) }
            }
            _ => {
                let cut = self.keep(
                    pick(Op::Min, pick(Op::Max, args[1].clone(), int(0)), length.clone()),
                    lets,
                );
                if op == Op::Take {
                    return Sequence { length: cut, item };
                }
                let length = self.keep(minus(length, cut.clone()), lets);
                Sequence { length, item: Box::new(move |index| item(plus(index, cut.clone()))) }
            }
        }
    }

    fn limited(&mut self, length: Expr, lets: &mut Lets) -> Expr {
        let length = self.keep(length, lets);
        // This changes nothing, but tells the compiler the range.
        let bounded = pick(Op::Min, length.clone(), int(limits::COLLECTION_ITEMS as i64));
        self.keep(only_if(is_within_limit(length), bounded), lets)
    }

    /// The first corner, the size and the number of positions.
    fn rectangle(&mut self, corners: &[Expr], lets: &mut Lets) -> (Expr, Expr, Expr) {
        let [low, high] = [0, 1].map(|corner| self.keep(corners[corner].clone(), lets));
        let extents = fields(&low).zip(fields(&high)).map(|(low, high)| extent(low, high));
        let size = self.keep(Expr::tuple(extents.collect(), low.span), lets);
        // An empty rectangle may still be too long for a grid.
        let longest = product(fields(&size).map(|extent| pick(Op::Max, extent, int(1))));
        let fits = longest.compare(Comparison::LessOrEqual, int(limits::GRID_CELLS as i64));
        (low, size.clone(), self.limited(only_if(fits, product(fields(&size))), lets))
    }

    fn ray(&mut self, args: &[Expr], lets: &mut Lets) -> Sequence {
        let [size, from, step] =
            [size_of(&args[0]), args[1].clone(), args[2].clone()].map(|part| self.keep(part, lets));
        let first = self.keep(plus(from, step.clone()), lets);
        let (span, no_end) = (step.span, int(i64::from(u32::MAX)));
        let (mut is_inside, mut has_direction, mut later) =
            (Expr::bool(true, span), Expr::bool(false, span), no_end.clone());
        for ((at, step), extent) in fields(&first).zip(fields(&step)).zip(fields(&size)) {
            let is = |comparison| step.clone().compare(comparison, int(0));
            let divided = |room, step| calculate(room, Arithmetic::Divide, step);
            let onwards = divided(minus(minus(extent.clone(), int(1)), at.clone()), step.clone());
            let back = divided(at.clone(), minus(int(0), step.clone()));
            let steps = Expr::choice(is(Comparison::Less), back, no_end.clone());
            later = pick(Op::Min, later, Expr::choice(is(Comparison::Greater), onwards, steps));
            has_direction = has_direction.or(is(Comparison::NotEqual));
            is_inside = is_inside
                .and(int(0).compare(Comparison::LessOrEqual, at.clone()))
                .and(at.compare(Comparison::Less, extent));
        }
        let length = Expr::choice(is_inside, plus(later, int(1)), int(0));
        let item =
            move |index| plus(first.clone(), calculate(step.clone(), Arithmetic::Multiply, index));
        Sequence {
            length: self.limited(only_if(has_direction, length), lets),
            item: Box::new(item),
        }
    }
}

/// How many integers there are from `low` to `high`.
fn extent(low: Expr, high: Expr) -> Expr {
    let is_empty = high.clone().compare(Comparison::Less, low.clone());
    Expr::choice(is_empty, int(0), plus(minus(high, low), int(1)))
}

fn product(factors: impl Iterator<Item = Expr>) -> Expr {
    factors.fold(int(1), |product, factor| calculate(product, Arithmetic::Multiply, factor))
}

/// The position with this number in reading order.
fn position(mut index: Expr, size: &Expr) -> Expr {
    let mut coordinates = Vec::new();
    for extent in fields(size).rev() {
        coordinates.insert(0, calculate(index.clone(), Arithmetic::Remainder, extent.clone()));
        index = calculate(index, Arithmetic::Divide, extent);
    }
    Expr::tuple(coordinates, size.span)
}
