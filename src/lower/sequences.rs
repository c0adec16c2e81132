//! Lists that can be indexed without being built: ranges, slices, and lists made from other lists.

use std::mem::offset_of;

use super::exprs::{borrow, define, evaluate, word};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{COUNT, EXTENT, Val, Words, flat_constant, flatten, ranges};
use super::{groups, invariants, loops, singly, slots};
use crate::analysis::liveness::has_ends_first;
use crate::ir::{Expr, ExprKind, Op, SlotSet, Type};
use crate::limits;
use crate::lir::{Binary, Builder, Operand, Range, WORD_BYTES, Width, Word};
use crate::runtime::objects::Text;
use crate::runtime::routines;
use crate::value::Value;

/// A list that is written out with more items than this is built.
const MOST_LISTED: usize = 12;
/// The items of a constant are known to the lowering up to this many.
const MOST_KNOWN: usize = 128;

pub enum Sequence {
    Listed(Vec<Val>),
    Range { first: Operand, len: Operand },
    Ray { first: Words, step: Words, len: Operand },
    Memory { data: Operand, len: Operand, ranges: Vec<Range>, known: Option<Vec<Val>> },
    Text { text: Operand, len: Operand, known: Option<Vec<Val>> },
    Enumerated(Box<Self>),
    Zipped(Box<[Self; 2]>),
    Joined { both: Box<[Self; 2]>, width: usize },
    Repeated { item: Val, len: Operand },
    Reversed(Box<Self>),
    Slice { whole: Box<Self>, start: Operand, len: Operand },
}

impl Sequence {
    pub fn len(&self, b: &Builder) -> Operand {
        match self {
            Self::Listed(items) => (items.len() as Word).into(),
            Self::Range { len, .. }
            | Self::Ray { len, .. }
            | Self::Memory { len, .. }
            | Self::Text { len, .. }
            | Self::Repeated { len, .. }
            | Self::Slice { len, .. } => *len,
            Self::Enumerated(inner) | Self::Reversed(inner) => inner.len(b),
            Self::Joined { both, .. } => b.add(both[0].len(b), both[1].len(b)),
            Self::Zipped(both) => b.min(both[0].len(b), both[1].len(b)),
        }
    }

    /// The items, if they are at hand.
    pub fn listed(&self) -> Option<&[Val]> {
        match self {
            Self::Listed(items) => Some(items),
            Self::Memory { known, .. } | Self::Text { known, .. } => known.as_deref(),
            _ => None,
        }
    }

    /// The item, borrowed. The index must be in range.
    pub fn item(&self, f: &mut Lowering, index: Operand) -> Val {
        let b = f.b;
        if let Some(item) = self
            .listed()
            .zip(b.constant(index))
            .and_then(|(items, index)| items.get(index as usize))
        {
            return item.clone();
        }
        match self {
            Self::Listed(items) => (1..).zip(&items[1..]).fold(
                Val::of(items[0].words.clone()),
                |chosen, (own, item)| {
                    Val::of(
                        item.words
                            .iter()
                            .zip(chosen.words)
                            .map(|(word, other)| b.select(b.eq(index, own), *word, other)),
                    )
                },
            ),
            Self::Range { first, .. } => Val::one(b.add(*first, index)),
            Self::Ray { first, step, .. } => {
                Val::of(first.iter().zip(step).map(|(at, step)| b.add(*at, b.mul(*step, index))))
            }
            Self::Memory { data, ranges, .. } => f.load_words(
                b.add(*data, b.mul(index, WORD_BYTES * ranges.len() as Word)),
                0,
                ranges,
            ),
            Self::Text { text, len, .. } => {
                let is_wide = b.ne(b.load(*text, offset_of!(Text, size)), *len);
                Val::of(f.choose(is_wide, true, 1, |f, holds| {
                    Val::one(match holds {
                        true => b.within(
                            call!(f, routines::texts::character_at, *text, index),
                            ranges(&Type::Char)[0],
                        ),
                        false => b.load_as(
                            Width::Byte,
                            b.add(b.load(*text, offset_of!(Text, data)), index),
                            0,
                        ),
                    })
                    .words
                }))
            }
            Self::Enumerated(inner) => Val::one(index).pair(&inner.item(f, index)),
            Self::Zipped(both) => both[0].item(f, index).pair(&both[1].item(f, index)),
            Self::Joined { both, width } => {
                let before = both[0].len(b);
                Val::of(f.choose(
                    b.lt(index, before),
                    false,
                    *width,
                    |f, is_first| match is_first {
                        true => both[0].item(f, index).words,
                        false => both[1].item(f, b.sub(index, before)).words,
                    },
                ))
            }
            Self::Repeated { item, .. } => item.clone(),
            Self::Reversed(inner) => inner.item(f, b.sub(b.sub(inner.len(b), 1), index)),
            Self::Slice { whole, start, .. } => whole.item(f, b.add(*start, index)),
        }
    }
}

/// Whether the expression is a list that a loop gives the items of with no list to go over.
pub fn is_generated(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Op(Op::Range, args) => args[0].ty == Type::Int,
        ExprKind::Op(Op::Library(_), _) => singly::is_given(expr),
        ExprKind::Op(Op::Reversed, _) => expr.ty != Type::Text,
        ExprKind::Op(Op::Take | Op::Drop | Op::Slice, args) => args[0].as_op(Op::Ray).is_some(),
        ExprKind::Op(op, _) => matches!(
            op,
            Op::Items
                | Op::Ray
                | Op::Positions
                | Op::Rectangle
                | Op::Enumerate
                | Op::Zip
                | Op::Pairs
        ),
        _ => false,
    }
}

/// The value, which stays good while these slots are changed.
pub fn lasting<'a>(f: &mut Lowering<'a>, expr: &'a Expr, changed: &SlotSet) -> Val {
    let mut value = evaluate(f, expr);
    if !changed.is_empty() && !expr.reads().is_disjoint(changed) {
        value = f.owned(&expr.ty, value);
    }
    f.borrowed(&expr.ty, value)
}

/// What a `for` would get from the collection. It stays good while the `changed` slots are changed.
pub fn of<'a>(f: &mut Lowering<'a>, expr: &'a Expr, changed: &SlotSet) -> Sequence {
    match &expr.kind {
        ExprKind::Load(slot) if let Some(items) = slots::items(f, *slot) => Sequence::Listed(items),
        _ if let Some(row) = super::rows::sequence(f, expr) => row,
        _ if let Some(items) = groups::listed(f, expr) => Sequence::Listed(items),
        ExprKind::Let(slot, parts) if parts[0].ty.is_flat() && matches!(expr.ty, Type::List(_)) => {
            traps::within(f, Enclosing::Expr(expr), |f| {
                define(f, *slot, &parts[0]);
                of(f, &parts[1], changed)
            })
        }
        ExprKind::Op(op, args) if expr.ty != Type::Text => {
            let made = traps::within(f, Enclosing::Expr(expr), |f| {
                of_operation(f, *op, args, expr, changed)
            });
            made.unwrap_or_else(|| of_value(f, expr, changed))
        }
        _ => of_value(f, expr, changed),
    }
}

fn of_operation<'a>(
    f: &mut Lowering<'a>,
    op: Op,
    args: &'a [Expr],
    expr: &Expr,
    changed: &SlotSet,
) -> Option<Sequence> {
    let b = f.b;
    Some(match op {
        Op::List if (1..=MOST_LISTED).contains(&args.len()) => {
            Sequence::Listed(args.iter().map(|arg| lasting(f, arg, changed)).collect())
        }
        Op::Range if args[0].ty == Type::Int => {
            let [first, last] = [word(f, &args[0]), word(f, &args[1])];
            let is_empty = b.lt(last, first);
            let span = b.select(is_empty, 0, b.sub(last, first));
            b.rarely(b.le_unsigned(limits::COLLECTION_ITEMS as Word, span), || {
                let operands = [(&Type::Int, &[first][..]), (&Type::Int, &[last][..])];
                traps::fail(f, &operands, super::operations::error_of(op));
            });
            Sequence::Range { first, len: b.add(span, b.not(is_empty)) }
        }
        Op::Ray => ray(f, args),
        Op::Items => of(f, &args[0], changed),
        Op::Enumerate => Sequence::Enumerated(Box::new(of(f, &args[0], changed))),
        Op::Reversed => Sequence::Reversed(Box::new(of(f, &args[0], changed))),
        Op::Zip => Sequence::Zipped(Box::new([of(f, &args[0], changed), of(f, &args[1], changed)])),
        Op::Concat | Op::Repeated if invariants::is_kept(f, expr) => return None,
        Op::Concat if let ([first, second], Type::List(item)) = (args, &expr.ty) => {
            let both = Box::new([of(f, first, changed), of(f, second, changed)]);
            if let [Sequence::Listed(front), Sequence::Listed(back)] = &*both
                && front.len() + back.len() <= MOST_LISTED
            {
                return Some(Sequence::Listed([&front[..], back].concat()));
            }
            let joined = Sequence::Joined { both, width: item.width() };
            loops::admit_items(f, joined.len(b));
            joined
        }
        Op::Repeated if let Some(item) = only_item(f, &args[0], changed) => {
            let len = b.max(word(f, &args[1]), 0);
            loops::admit_items(f, len);
            Sequence::Repeated { item, len: b.within(len, COUNT) }
        }
        Op::Take | Op::Drop | Op::Slice => {
            let early = has_ends_first(expr).then(|| slice_ends(f, op, &args[1..]));
            let whole = of(f, &args[0], changed);
            let [first, last] = early.unwrap_or_else(|| slice_ends(f, op, &args[1..]));
            let end = b.add(b.max(b.min(last, b.sub(whole.len(b), 1)), -1), 1);
            let start = b.min(b.max(first, 0), end);
            Sequence::Slice {
                whole: Box::new(whole),
                start,
                len: b.within(b.sub(end, start), COUNT),
            }
        }
        _ => return None,
    })
}

/// The item, if the list is written out with just one.
fn only_item<'a>(f: &mut Lowering<'a>, list: &'a Expr, changed: &SlotSet) -> Option<Val> {
    match (list.as_op(Op::List), list.as_constant(), &list.ty) {
        (Some([item]), ..) => Some(lasting(f, item, changed)),
        (_, Some(Value::List(items)), Type::List(ty)) if items.len() == 1 && ty.is_flat() => {
            Some(flat_constant(&items[0]))
        }
        _ => None,
    }
}

fn ray<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Sequence {
    let b = f.b;
    let parts = loops::admitted_ray(f, args);
    let [size, from, step] = [0, 1, 2].map(|index| &parts[index].words);
    let mut first = Words::new();
    let mut len = Operand::from(EXTENT.high);
    for ((extent, from), step) in size.iter().zip(from).zip(step) {
        // A sum that has wrapped onto the grid came from two negative numbers.
        let at = b.add(*from, *step);
        let is_inside = b.and(b.lt_unsigned(at, *extent), b.le(0, b.and(*from, *step)));
        let goes_back = b.lt(*step, 0);
        let room = b.select(goes_back, at, b.sub(b.sub(*extent, 1), at));
        let stride = b.or(b.select(goes_back, b.sub(0, *step), *step), b.not(*step));
        let steps = b.add(b.binary(Binary::DivUnsigned, room, stride), 1);
        len = b.select(is_inside, b.select(*step, b.min(len, steps), len), 0);
        first.push(at);
    }
    Sequence::Ray { first, step: step.clone(), len: b.within(len, EXTENT) }
}

/// The first and the last index that `take`, `drop` or a slice asks for.
pub fn slice_ends<'a>(f: &mut Lowering<'a>, op: Op, args: &'a [Expr]) -> [Operand; 2] {
    let first = word(f, &args[0]);
    match op {
        Op::Take => [0.into(), f.b.sub(f.b.binary(Binary::Max, first, 0.into()), 1)],
        Op::Drop => [first, Word::MAX.into()],
        _ => [first, word(f, &args[1])],
    }
}

fn of_value<'a>(f: &mut Lowering<'a>, expr: &'a Expr, changed: &SlotSet) -> Sequence {
    let b = f.b;
    let item = expr.ty.item().unwrap_or_default();
    let constants =
        expr.as_constant().filter(|_| item.is_flat()).and_then(|value| value.items().ok());
    let known = constants
        .as_ref()
        .filter(|items| items.len() <= MOST_KNOWN)
        .map(|items| items.iter().map(flat_constant).collect());
    let len = constants.as_ref().map(|items| Operand::Const(items.len() as Word));
    if let Some(items) = constants
        .as_ref()
        .filter(|items| (1..=MOST_KNOWN).contains(&items.len()) && expr.ty != Type::Text)
    {
        // At a fixed address, the items cost no loads to find.
        let words: Vec<Word> = items.iter().flat_map(flatten).collect();
        let data = Operand::address_of(&words[0]);
        let ranges = ranges_of(items).unwrap_or_default();
        f.pin(words);
        return Sequence::Memory { data, len: (items.len() as Word).into(), ranges, known };
    }
    let list = match &expr.ty {
        Type::List(_) => lasting(f, expr, changed),
        Type::Text => {
            let text = lasting(f, expr, changed).word();
            return Sequence::Text {
                text,
                len: len.unwrap_or_else(|| b.within(b.load(text, offset_of!(Text, len)), COUNT)),
                known,
            };
        }
        Type::Tuple(..) => {
            let words = lasting(f, expr, changed).words;
            return Sequence::Listed(
                words.chunks(item.width()).map(|field| Val::of(field.iter().copied())).collect(),
            );
        }
        _ => {
            let table = borrow(f, expr).word();
            let entries = Val::owned(call!(f, routines::tables::sorted, table));
            f.borrowed(&expr.ty, entries)
        }
    };
    let view = slots::view(f, &item.clone().list(), &list);
    let ranges = constants.and_then(|items| ranges_of(&items)).unwrap_or_else(|| ranges(&item));
    Sequence::Memory { data: view[0], len: len.unwrap_or(view[1]), ranges, known }
}

/// The range of each word of these flat items, if there are any.
pub fn ranges_of(items: &[Value]) -> Option<Vec<Range>> {
    let exactly = |item| flatten(item).into_iter().map(Range::exactly).collect::<Vec<_>>();
    items
        .iter()
        .map(exactly)
        .reduce(|all, own| all.into_iter().zip(own).map(|(all, own)| all.union(own)).collect())
}

/// The items of a list that the scope holds.
pub fn in_memory(f: &Lowering, item: &Type, list: Operand) -> Sequence {
    let view = slots::view(f, &item.clone().list(), &Val::one(list));
    Sequence::Memory { data: view[0], len: view[1], ranges: ranges(item), known: None }
}
