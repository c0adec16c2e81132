//! Arithmetic, with the checks that the operands' ranges do not rule out.

use super::function::Lowering;
use super::operations::{Typed, by_library, error_of};
use super::value::{Val, Words};
use super::{comparisons, traps};
use crate::ir::{Arithmetic, Op, Type};
use crate::library::overflow;
use crate::lir::{Binary, Builder, Operand, Range, Unary, WORD_BYTES, Word};
use crate::runtime::routines;
use crate::value::NEVER;

/// The operands are borrowed.
pub fn apply(f: &mut Lowering, op: Op, operands: &[Typed], ty: &Type) -> Val {
    let b = f.b;
    let first = operands[0].1;
    let is_real = *operands[0].0 == Type::Real;
    match op {
        Op::Min | Op::Max if !is_real && ty.width() == 1 && ty.is_flat() => Val::one(b.binary(
            if op == Op::Min { Binary::Min } else { Binary::Max },
            first[0],
            operands[1].1[0],
        )),
        Op::Min | Op::Max => {
            let second = operands[1].1;
            let is_less = comparisons::less(f, ty, first, second);
            let [if_less, otherwise] =
                if op == Op::Min { [first, second] } else { [second, first] };
            Val::of(
                if_less.iter().zip(otherwise).map(|(one, other)| b.select(is_less, *one, *other)),
            )
        }
        Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic) if is_real => {
            on_reals(f, op, arithmetic, operands)
        }
        Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic) => {
            // An integer beside a tuple goes with each of its fields.
            let field = |words: &[Operand], index: usize| words[index % words.len()];
            let integers =
                if op == Op::Arithmetic(arithmetic) { on_integers } else { on_extended_integers };
            Val::of((0..ty.width()).map(|index| {
                integers(f, arithmetic, field(first, index), field(operands[1].1, index))
            }))
        }
        Op::ToReal(knows_never) => {
            let is_infinite = if knows_never { may_be_never(b, first[0]) } else { 0.into() };
            unless(f, is_infinite, op, operands, ty, |_| Val::one(to_real(b, first[0])).words)
        }
        Op::Negate if is_real => Val::one(b.binary(Binary::RealSub, 0.into(), first[0])),
        Op::Abs if is_real => Val::one(b.and(first[0], Word::MAX)),
        Op::Sign if is_real => by_library(f, op, operands, ty),
        Op::Negate => Val::of(first.iter().map(|word| checked(f, Binary::Sub, 0.into(), *word))),
        Op::Abs => Val::of(first.iter().map(|word| {
            traps::fail_if(f, b.eq(*word, Word::MIN), &[], |_| overflow());
            b.within(b.max(*word, b.sub(0, *word)), Range::NATURAL)
        })),
        Op::Sign => Val::of(first.iter().map(|word| b.max(b.min(*word, 1), -1))),
        _ => rotate(f, operands),
    }
}

/// `usual`, unless the condition holds and the library must do the operation.
pub fn unless(
    f: &mut Lowering,
    condition: Operand,
    op: Op,
    operands: &[Typed],
    ty: &Type,
    mut usual: impl FnMut(&mut Lowering) -> Words,
) -> Val {
    Val::of(f.choose(condition, true, ty.width(), |f, holds| {
        if holds { by_library(f, op, operands, ty).words } else { usual(f) }
    }))
}

fn to_real(b: &Builder, integer: Operand) -> Operand {
    b.constant(integer).map_or_else(
        || b.unary(Unary::ToReal, integer),
        |word| ((word as f64).to_bits() as Word).into(),
    )
}

/// Also true of the least integer, for which the slow way is right too.
fn may_be_never(b: &Builder, word: Operand) -> Operand {
    let range = b.range(word);
    match (range.low > -NEVER, range.high < NEVER) {
        (true, true) => 0.into(),
        (true, false) => b.eq(word, NEVER),
        _ => b.lt_unsigned((NEVER - 1).wrapping_mul(2), b.add(word, NEVER - 1)),
    }
}

const MODERATE: Range = Range::new(-1 << 61, (1 << 61) - 1);

fn is_huge(b: &Builder, word: Operand) -> Operand {
    match b.range(word) {
        Range { low, .. } if low >= MODERATE.low => b.lt(MODERATE.high, word),
        _ => b.lt_unsigned(MODERATE.high - MODERATE.low, b.sub(word, MODERATE.low)),
    }
}

fn checked(f: &mut Lowering, op: Binary, left: Operand, right: Operand) -> Operand {
    let b = f.b;
    let range = b.range(left).saturating(op, b.range(right));
    let (result, overflows) =
        by_comparison(b, op, left, right).unwrap_or_else(|| b.overflowing(op, left, right));
    traps::fail_if(f, overflows, &[], |_| overflow());
    b.within(result, range)
}

/// A sum or a difference and whether it has overflowed, if one comparison tells. That is quicker than
/// asking the processor's flag through the back end, and it can be moved out of a loop.
fn by_comparison(
    b: &Builder,
    op: Binary,
    left: Operand,
    right: Operand,
) -> Option<(Operand, Operand)> {
    let has_one_sign = |operand| b.range(operand).low >= 0 || b.range(operand).high <= 0;
    let swaps = op == Binary::Add && (b.constant(left).is_some() || !has_one_sign(right));
    let [base, step] = if swaps { [right, left] } else { [left, right] };
    let is_exact = b.range(left).exact(op, b.range(right)).is_some();
    if op == Binary::Mul || is_exact || !has_one_sign(step) {
        return None;
    }
    let result = b.binary(op, base, step);
    let rises = (b.range(step).low >= 0) == (op == Binary::Add);
    let undone = |end: Word, step| if op == Binary::Add { end - step } else { end + step };
    let overflows = match (b.constant(step), rises) {
        (Some(step), true) => b.lt(undone(Word::MAX, step), base),
        (Some(step), false) => b.lt(base, undone(Word::MIN, step)),
        (None, true) => b.lt(result, base),
        (None, false) => b.lt(base, result),
    };
    Some((result, overflows))
}

fn on_reals(f: &mut Lowering, op: Op, arithmetic: Arithmetic, operands: &[Typed]) -> Val {
    let b = f.b;
    let binary = match arithmetic {
        Arithmetic::Add => Binary::RealAdd,
        Arithmetic::Subtract => Binary::RealSub,
        Arithmetic::Multiply => Binary::RealMul,
        Arithmetic::Divide => Binary::RealDiv,
        _ => return by_library(f, op, operands, &Type::Real),
    };
    // Adding zero turns -0.0 into 0.0, so that equal reals have equal bits.
    let result =
        b.binary(Binary::RealAdd, b.binary(binary, operands[0].1[0], operands[1].1[0]), 0.into());
    let is_unusual = b.le(f64::INFINITY.to_bits() as Word, b.and(result, Word::MAX));
    unless(f, is_unusual, op, operands, &Type::Real, |_| Val::one(result).words)
}

fn on_extended_integers(
    f: &mut Lowering,
    arithmetic: Arithmetic,
    left: Operand,
    right: Operand,
) -> Operand {
    let b = f.b;
    // One test shows that a sum's operand is finite, and that the sum will be.
    let is_sum = matches!(arithmetic, Arithmetic::Add | Arithmetic::Subtract);
    let is_odd = |word| if is_sum { is_huge(b, word) } else { may_be_never(b, word) };
    let is_infinite = b.or(is_odd(left), is_odd(right));
    let slowly = |f: &mut Lowering| {
        let pinned = f.pin(arithmetic);
        let done = call!(f, routines::extended, pinned, left, right);
        traps::checked(f, done);
        f.result(&Type::Int).words
    };
    f.choose(is_infinite, true, 1, |f, holds| {
        if holds {
            // A minimum over ways that may not exist adds to `never` again and again.
            let [low, high] = [b.min(left, right), b.max(left, right)];
            let stays = b.and(b.eq(high, NEVER), b.lt(-NEVER, low));
            let stays = if arithmetic == Arithmetic::Add { stays } else { 0.into() };
            return f.choose(stays, false, 1, |f, stays| match stays {
                true => Val::one(NEVER.into()).words,
                false => slowly(f),
            });
        }
        let usual = if is_sum { MODERATE } else { Range::ANY };
        let result = on_integers(f, arithmetic, b.within(left, usual), b.within(right, usual));
        f.choose(may_be_never(b, result), true, 1, |f, holds| {
            if holds { slowly(f) } else { Val::one(result).words }
        })
    })[0]
}

pub fn on_integers(
    f: &mut Lowering,
    arithmetic: Arithmetic,
    left: Operand,
    right: Operand,
) -> Operand {
    let b = f.b;
    let refuse = |f: &mut Lowering, condition| {
        traps::fail_if(
            f,
            condition,
            &[(&Type::Int, &[left]), (&Type::Int, &[right])],
            error_of(Op::Arithmetic(arithmetic)),
        );
    };
    match arithmetic {
        Arithmetic::Add => checked(f, Binary::Add, left, right),
        Arithmetic::Subtract => checked(f, Binary::Sub, left, right),
        Arithmetic::Multiply => checked(f, Binary::Mul, left, right),
        Arithmetic::BitAnd => b.and(left, right),
        Arithmetic::BitOr => b.or(left, right),
        Arithmetic::BitXor => b.xor(left, right),
        Arithmetic::Divide => {
            refuse(f, b.eq(right, 0));
            refuse(f, b.and(b.eq(left, Word::MIN), b.eq(right, -1)));
            quotient(b, left, right)
        }
        Arithmetic::Remainder => remainder(f, left, right, refuse),
        Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
            refuse(f, b.le_unsigned(64, right));
            if arithmetic == Arithmetic::ShiftRight {
                return b.shr(left, right);
            }
            let [value, count] = [left, right].map(|operand| b.range(operand));
            let shifted = b.shl(left, right);
            let factors =
                (count.low >= 0 && count.high < 63).then(|| Range::new(1, 1 << count.high));
            match factors.and_then(|factors| value.exact(Binary::Mul, factors)) {
                Some(range) => _ = b.within(shifted, range),
                None => refuse(f, b.ne(b.shr(shifted, right), left)),
            }
            shifted
        }
    }
}

/// `pow` of two integers.
pub fn power(f: &mut Lowering, op: Op, operands: &[Typed]) -> Val {
    const MOST_FACTORS: Word = 4;
    let b = f.b;
    let [base, exponent] = [0, 1].map(|index| operands[index].1[0]);
    match (b.constant(base), b.constant(exponent)) {
        (_, Some(count @ 0..=MOST_FACTORS)) => {
            Val::one((0..count).fold(1.into(), |power, _| checked(f, Binary::Mul, power, base)))
        }
        (Some(base), None) => {
            let powers: Vec<Word> = (0..64).map_while(|own| base.checked_pow(own)).collect();
            let range =
                powers.iter().fold(Range::exactly(1), |all, own| all.union(Range::exactly(*own)));
            let is_past = b.le_unsigned(powers.len() as Word, exponent);
            let table = Operand::address_of(&powers[0]);
            f.pin(powers);
            unless(f, is_past, op, operands, &Type::Int, |f| {
                f.load_words(b.add(table, b.mul(exponent, WORD_BYTES)), 0, &[range]).words
            })
        }
        _ => by_library(f, op, operands, &Type::Int),
    }
}

fn power_of_two(b: &Builder, operand: Operand) -> Option<Word> {
    b.constant(operand).filter(|word| *word > 0 && word.count_ones() == 1)
}

/// Rounds down.
fn quotient(b: &Builder, left: Operand, right: Operand) -> Operand {
    if let Some(power) = power_of_two(b, right) {
        return b.shr(left, Word::from(power.trailing_zeros()));
    }
    if b.range(right).low >= 0 {
        // For a negative number, `!(!left / right)` rounds down.
        let sign = b.shr(left, 63);
        return b.xor(
            b.binary(Binary::DivUnsigned, b.within(b.xor(left, sign), Range::NATURAL), right),
            sign,
        );
    }
    let quotient = b.binary(Binary::Div, left, right);
    b.sub(quotient, b.and(b.ne(b.mul(quotient, right), left), b.lt(b.xor(left, right), 0)))
}

/// Is never negative.
fn remainder(
    f: &mut Lowering,
    left: Operand,
    right: Operand,
    refuse: impl Fn(&mut Lowering, Operand),
) -> Operand {
    let b = f.b;
    if let Some(power) = power_of_two(b, right) {
        return b.and(left, power - 1);
    }
    let divide = |f: &mut Lowering| {
        refuse(f, b.eq(right, 0));
        // A multiple of the divisor makes the dividend natural, and such a division is quicker.
        let lift = b
            .constant(right)
            .filter(|divisor| *divisor > 0)
            .and_then(|divisor| b.range(left).low.min(0).div_euclid(divisor).checked_mul(-divisor));
        let fits = |lift: &Word| b.range(left).high.checked_add(*lift).is_some();
        let left = b.add(left, lift.filter(fits).unwrap_or(0));
        if b.range(left).low >= 0 && b.range(right).low >= 0 {
            return b.binary(Binary::RemUnsigned, left, right);
        }
        let signed = b.binary(Binary::Rem, left, right);
        b.add(signed, b.and(b.shr(signed, 63), b.max(right, b.sub(0, right))))
    };
    if let Some(divisor @ 1..=0xFFFF_FFFF) = b.constant(right)
        && let Range { low, high } = b.range(left)
        && -divisor <= low
        && high < 2 * divisor
    {
        let raised = b.select(b.lt(left, 0), b.add(left, divisor), left);
        let lowered = b.select(b.le(divisor, left), b.sub(left, divisor), raised);
        return b.within(lowered, Range::new(0, divisor - 1));
    }
    // A position that is wrapped round a grid is nearly always on it already.
    let is_extent = b.range(right).low >= 0 && b.range(right).high == super::value::EXTENT.high;
    let result = match is_extent {
        true => f.choose(b.le_unsigned(right, left), false, 1, |f, holds| {
            Val::one(if holds { divide(f) } else { left }).words
        })[0],
        false => divide(f),
    };
    b.within(result, Range::NATURAL);
    if b.range(right).low >= 0 {
        b.assume(b.lt_unsigned(result, right));
    }
    result
}

/// A quarter turn takes (row, col) to (col, -row).
fn rotate(f: &mut Lowering, operands: &[Typed]) -> Val {
    let b = f.b;
    let (ty, direction) = operands[0];
    let quarters = operands[1].1[0];
    let [ref level @ .., row, col] = *direction else {
        unreachable!("a direction has two axes or more")
    };
    let is_extreme = b.or(b.eq(row, Word::MIN), b.eq(col, Word::MIN));
    unless(f, is_extreme, Op::Rotate, operands, ty, |_| {
        let turn = |by: Operand, [row, col]: [Operand; 2], [new_row, new_col]: [Operand; 2]| {
            [b.select(by, new_row, row), b.select(by, new_col, col)]
        };
        let [row, col] = turn(b.and(quarters, 1), [row, col], [col, b.sub(0, row)]);
        let turned = turn(b.and(quarters, 2), [row, col], [b.sub(0, row), b.sub(0, col)]);
        level.iter().copied().chain(turned).collect()
    })
}
