//! Equality, order and membership.

use std::mem::offset_of;

use super::exprs::borrow;
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{Val, flat_constant, flatten, object_words};
use super::{grids, loops, masks, rectangles, sequences, signatures, tables};
use crate::analysis::masks::compared_sets;
use crate::ir::{Comparison, Expr, Op, Type};
use crate::lir::{Binary, Builder, Operand, Word};
use crate::runtime::objects::Text;
use crate::runtime::routines;
use crate::value::Value;

/// The list, set or map that is tested for being empty, as in `xs == []`.
fn compared_with_nothing(comparison: Comparison, args: &[Expr]) -> Option<&Expr> {
    let is_empty = |side: &Expr| {
        matches!(side.ty, Type::List(_) | Type::Set(_) | Type::Map(..))
            && side.as_constant().is_some_and(|value| value.items().is_ok_and(|all| all.is_empty()))
    };
    let side = args.iter().position(is_empty)?;
    matches!(comparison, Comparison::Equal | Comparison::NotEqual).then(|| &args[1 - side])
}

pub fn comparison<'a>(f: &mut Lowering<'a>, comparison: Comparison, args: &'a [Expr]) -> Operand {
    if let Some(whole) = compared_with_nothing(comparison, args) {
        let len = super::lengths::length(f, whole);
        return if comparison == Comparison::Equal { f.b.eq(len, 0) } else { f.b.ne(len, 0) };
    }
    if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
        && let Some((slot, other)) = compared_sets(args, |side| masks::slot_of(f, side))
    {
        let truth = masks::equals(f, slot, other);
        return if comparison == Comparison::Equal { truth } else { f.b.not(truth) };
    }
    let [left, right] = [&args[0], &args[1]].map(|side| borrow(f, side).words);
    if let Some((parameter, corners)) = f.rules.probed
        && let Some(side) = args.iter().position(|side| side.as_load() == Some(parameter))
    {
        let other = if side == 0 { &right } else { &left };
        for (index, corner) in corners.into_iter().enumerate() {
            f.b.set(
                corner,
                f.b.binary(
                    if index < 2 { Binary::Min } else { Binary::Max },
                    f.b.get(corner),
                    other[index % 2],
                ),
            );
        }
    }
    let ty = &args[0].ty;
    let truth = match comparison {
        Comparison::Equal | Comparison::NotEqual => equal(f, ty, &left, &right),
        Comparison::Less | Comparison::GreaterOrEqual => less(f, ty, &left, &right),
        Comparison::Greater | Comparison::LessOrEqual => less(f, ty, &right, &left),
    };
    if matches!(comparison, Comparison::Equal | Comparison::Less | Comparison::Greater) {
        truth
    } else {
        f.b.not(truth)
    }
}

pub fn same_words(b: &Builder, left: &[Operand], right: &[Operand]) -> Operand {
    match (left, right) {
        ([left], [right]) => b.eq(*left, *right),
        _ if left.iter().zip(right).any(|(left, right)| b.are_unequal(*left, *right)) => 0.into(),
        _ => b.eq(
            left.iter()
                .zip(right)
                .fold(0.into(), |all, (left, right)| b.or(all, b.xor(*left, *right))),
            0,
        ),
    }
}

pub fn equal(f: &mut Lowering, ty: &Type, left: &[Operand], right: &[Operand]) -> Operand {
    let b = f.b;
    let objects = object_words(ty);
    let numbers = |words: &[Operand]| -> Vec<Operand> {
        words
            .iter()
            .enumerate()
            .filter(|(index, _)| !objects.contains(index))
            .map(|(_, word)| *word)
            .collect()
    };
    objects.iter().fold(same_words(b, &numbers(left), &numbers(right)), |so_far, index| {
        let both = [left[*index], right[*index]];
        f.choose(so_far, false, 1, |f, holds| {
            Val::one(match ty.leaves()[*index] {
                _ if !holds => 0.into(),
                Type::Text => equal_texts(f, both),
                _ => equal_objects(f, both),
            })
            .words
        })[0]
    })
}

fn equal_objects(f: &Lowering, [left, right]: [Operand; 2]) -> Operand {
    f.b.ne(call!(f, routines::equal, left, right), 0)
}

/// Texts need no call if their sizes differ, or if they lie inside their objects.
fn equal_texts(f: &mut Lowering, both: [Operand; 2]) -> Operand {
    let b = f.b;
    let short = offset_of!(Text, short);
    let is_short = |text| b.eq(b.load(text, offset_of!(Text, data)), b.add(text, short as Word));
    let is_same = |field| b.eq(b.load(both[0], field), b.load(both[1], field));
    let have_one_size = is_same(offset_of!(Text, size));
    f.choose(b.and(have_one_size, b.not(b.all(both.map(is_short)))), false, 1, |f, needs_call| {
        let truth = match needs_call {
            true => equal_objects(f, both),
            false => b.and(have_one_size, is_same(short)),
        };
        Val::one(truth).words
    })[0]
}

pub fn less(f: &mut Lowering, ty: &Type, left: &[Operand], right: &[Operand]) -> Operand {
    let b = f.b;
    let leaves = ty.leaves().into_iter().zip(left.iter().zip(right));
    leaves.rev().fold(0.into(), |if_tied, (leaf, (left, right))| {
        let (left, right) = if leaf.is_flat() {
            (*left, *right)
        } else {
            (call!(f, routines::compare, *left, *right), 0.into())
        };
        let is_less =
            b.binary(if *leaf == Type::Real { Binary::RealLt } else { Binary::Lt }, left, right);
        b.or(is_less, b.and(b.eq(left, right), if_tied))
    })
}

/// The least of a constant collection's numbers or characters and a bit for each from there on, if
/// they all fit two words.
fn as_mask(collection: &Expr, item: &Type) -> Option<(Word, u128)> {
    let is_plain = matches!(item, Type::Int | Type::Char | Type::Turn)
        && !matches!(collection.ty, Type::Map(..));
    let items = collection.as_constant().filter(|_| is_plain)?.items().ok()?;
    let word = |item: &Value| flatten(item)[0];
    let least = items.iter().map(word).min()?;
    let bit = |item| 1_u128.checked_shl(word(item).checked_sub(least)?.try_into().ok()?);
    Some((least, items.iter().try_fold(0, |mask, item| Some(mask | bit(item)?))?))
}

/// `in` for the positions of a grid, of its rim or of a rectangle, which need no list.
fn is_in_shape<'a>(f: &mut Lowering<'a>, positions: &'a Expr, item: &'a Expr) -> Option<Operand> {
    let b = f.b;
    let rim = positions.as_call("rim");
    let [low, high] = if rectangles::is_rectangle(f, positions) {
        let corners = traps::within(f, Enclosing::Expr(positions), |f| {
            rectangles::admitted_corners(f, positions)
        });
        [0, 1].map(|index| corners[index].words.clone())
    } else {
        let grid = &rim.or(positions.as_op(Op::Positions))?[0];
        let value = traps::within(f, Enclosing::Expr(positions), |f| borrow(f, grid));
        let size = grids::size(f, &grid.ty, &value);
        [
            size.iter().map(|_| 0.into()).collect(),
            size.iter().map(|extent| b.sub(*extent, 1)).collect(),
        ]
    };
    let position = borrow(f, item).words;
    let axes = || position.iter().zip(low.iter().zip(&high));
    let is_inside = b.all(axes().map(|(at, (low, high))| b.and(b.le(*low, *at), b.le(*at, *high))));
    if rim.is_none() {
        return Some(is_inside);
    }
    let at_ends =
        axes().rev().take(2).map(|(at, (low, high))| b.or(b.eq(*at, *low), b.eq(*at, *high)));
    Some(b.and(is_inside, at_ends.fold(0.into(), |any, own| b.or(any, own))))
}

/// `index_of` with no branch. `None`, with nothing lowered, unless the list is a short constant of flat items.
pub fn index_in_constant<'a>(f: &mut Lowering<'a>, list: &Expr, item: &'a Expr) -> Option<Operand> {
    const MOST_ITEMS: usize = 12;
    let Value::List(items) = list.as_constant().filter(|_| item.ty.is_flat())? else { return None };
    if items.len() > MOST_ITEMS {
        return None;
    }
    let b = f.b;
    let wanted = borrow(f, item).words;
    Some(items.iter().enumerate().rev().fold((-1).into(), |later, (index, own)| {
        b.select(same_words(b, &flat_constant(own).words, &wanted), index as Word, later)
    }))
}

pub fn contains<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Operand {
    let b = f.b;
    let [collection, item] = args else { unreachable!("`in` has two operands") };
    if let Some(found) = super::folds::is_occupied(f, args) {
        return found;
    }
    if let Some(slot) = masks::slot_of(f, collection) {
        return masks::contains(f, slot, item);
    }
    if let Some(found) = is_in_shape(f, collection, item) {
        return found;
    }
    if let Some(found) = collection.as_op(Op::FindAll).filter(|args| grids::is_for_one_cell(args)) {
        let [grid, cell] = traps::within(f, Enclosing::Expr(collection), |f| {
            [0, 1].map(|index| borrow(f, &found[index]))
        });
        let position = borrow(f, item).words;
        return grids::has_cell(f, &found[0].ty, &grid, &position, cell.word());
    }
    if let Some((least, mask)) = as_mask(collection, &item.ty) {
        let offset = b.sub(borrow(f, item).word(), least);
        let span = Word::from(u128::BITS - mask.leading_zeros());
        if mask.trailing_ones() == mask.count_ones() {
            return b.lt_unsigned(offset, span);
        }
        let bits = b.select(
            if span > 64 { b.and(offset, 64) } else { 0.into() },
            (mask >> 64) as Word,
            mask as Word,
        );
        return b.and(b.shr_unsigned(bits, offset), b.lt_unsigned(offset, span));
    }
    if let Type::List(_) = collection.ty
        && item.ty.is_flat()
    {
        let sequence = sequences::of(f, collection, &Default::default());
        let wanted = borrow(f, item).words;
        if let Some(items) = sequence.listed().filter(|items| items.len() <= 8) {
            return items
                .iter()
                .fold(0.into(), |found, own| b.or(found, same_words(b, &own.words, &wanted)));
        }
        if let Some(found) = signatures::contains(f, collection, &sequence, &wanted) {
            return found;
        }
        let found = b.join();
        f.block(|f, done| {
            b.set(found, 1);
            loops::each_item(f, &sequence, usize::MAX, &mut |f, own| {
                f.leave_if(same_words(b, &own.words, &wanted), done)
            });
            b.set(found, 0);
        });
        return b.get(found);
    }
    let collection = collection.as_call("keys").map_or(collection, |args| &args[0]);
    let object = borrow(f, collection).word();
    let wanted = borrow(f, item);
    match (&collection.ty, &item.ty) {
        (Type::Text, Type::Text) => {
            b.ne(call!(f, routines::texts::has_text, object, wanted.word()), 0)
        }
        (Type::Text, _) => b.ne(call!(f, routines::texts::has_character, object, wanted.word()), 0),
        (Type::List(_), _) => {
            b.le(0, call!(f, routines::lists::position, object, f.pass(&wanted.words)))
        }
        _ => {
            let lookup = tables::Lookup::of(f, (collection, object), (item, &wanted.words));
            tables::contains(f, lookup)
        }
    }
}
