//! Whether a new cost never falls when the cost so far rises.

use foldhash::HashMap;

use crate::ir::{Arithmetic, Comparison, Expr, ExprKind, Op, Slot};
use crate::value::Value;

/// `new` is made from `old`.
pub fn is_monotone(new: &Expr, old: &Expr) -> bool {
    let mut slots = old.reads().into_iter().map(|slot| (slot, Trend::Rising)).collect();
    // No cost is negative, so being zero is a comparison by size.
    let mut new = new.clone();
    new.visit_mut(&mut |part| {
        if let ExprKind::Op(Op::Compare(comparison), sides) = &mut part.kind
            && sides[0] == *old
            && matches!(sides[1].as_constant(), Some(Value::Int(0)))
        {
            match comparison {
                Comparison::Equal => *comparison = Comparison::LessOrEqual,
                Comparison::NotEqual => *comparison = Comparison::Greater,
                _ => {}
            }
        }
    });
    trend(&new, &mut slots) != Trend::Unknown
}

/// How a value depends on the cost so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    Fixed,
    /// It never falls when the cost rises.
    Rising,
    Unknown,
}

/// The lesser and the greater side of a comparison by size.
fn ordered_sides(condition: &Expr) -> Option<[&Expr; 2]> {
    use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
    match &condition.kind {
        ExprKind::Op(Op::Compare(Less | LessOrEqual), sides) => Some([&sides[0], &sides[1]]),
        ExprKind::Op(Op::Compare(Greater | GreaterOrEqual), sides) => Some([&sides[1], &sides[0]]),
        _ => None,
    }
}

/// Whether they differ only in a constant that is added, and the first's is not the greater, in any arm.
fn is_at_most(first: &Expr, second: &Expr) -> bool {
    fn split(sum: &Expr) -> (Option<&Expr>, i64) {
        let number = |term: &Expr| {
            if let Some(Value::Int(own)) = term.as_constant() { Some(*own) } else { None }
        };
        match sum.as_arithmetic(Arithmetic::Add) {
            _ if let Some(own) = number(sum) => (None, own),
            Some([rest, last]) if let Some(own) = number(last) => (Some(rest), own),
            _ => (Some(sum), 0),
        }
    }
    match (&first.kind, &second.kind, [first, second].map(split)) {
        (.., [(own, low), (other, high)]) if own == other => low <= high,
        (ExprKind::If(parts), ..) => parts[1..].iter().all(|arm| is_at_most(arm, second)),
        (_, ExprKind::If(parts), _) => parts[1..].iter().all(|arm| is_at_most(first, arm)),
        _ => false,
    }
}

/// 1 if the value never falls as the cost rises, -1 if it never rises, and 0 if it is fixed.
fn slope(expr: &Expr, of: &mut dyn FnMut(&Expr) -> Trend) -> Option<i8> {
    match of(expr) {
        Trend::Fixed => Some(0),
        Trend::Rising => Some(1),
        _ if let Some([left, right]) = expr.as_arithmetic(Arithmetic::Add) => {
            joint_slope(slope(left, of)?, slope(right, of)?)
        }
        _ => {
            let [left, right] = expr.as_arithmetic(Arithmetic::Subtract)? else { return None };
            slope_of_difference(left, right, of)
        }
    }
}

fn slope_of_difference(
    left: &Expr,
    right: &Expr,
    of: &mut dyn FnMut(&Expr) -> Trend,
) -> Option<i8> {
    joint_slope(slope(left, of)?, -slope(right, of)?)
}

fn joint_slope(first: i8, second: i8) -> Option<i8> {
    (first * second >= 0).then(|| (first + second).signum())
}

/// Whether the value is a wait for something regular, which falls no faster than `now` rises.
fn is_wait(wait: &Expr, now: &Expr, slots: &HashMap<Slot, Trend>) -> bool {
    use Arithmetic::{Add, Remainder, Subtract};
    let is_fixed = |part: &Expr| {
        part.reads().iter().all(|slot| slots.get(slot).is_none_or(|own| *own == Trend::Fixed))
    };
    match &wait.kind {
        _ if is_fixed(wait) => true,
        ExprKind::Op(Op::Min | Op::Max, args) => args.iter().all(|arg| is_wait(arg, now, slots)),
        // `(moment - now) % period`
        _ if let Some([early, period]) = wait.as_arithmetic(Remainder)
            && let Some([moment, same]) = early.as_arithmetic(Subtract) =>
        {
            same == now && is_fixed(moment) && is_fixed(period)
        }
        // `end - (now + shift) % period`
        _ if let Some([end, phase]) = wait.as_arithmetic(Subtract)
            && let Some([clock, period]) = phase.as_arithmetic(Remainder) =>
        {
            let shifted = clock.as_arithmetic(Add).or(clock.as_arithmetic(Subtract));
            let is_now = clock == now
                || matches!(shifted, Some([same, shift]) if same == now && is_fixed(shift));
            is_now && is_fixed(end) && is_fixed(period)
        }
        _ => false,
    }
}

fn trend(expr: &Expr, slots: &mut HashMap<Slot, Trend>) -> Trend {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    if let Some([now, wait]) = expr.as_arithmetic(Add)
        && is_wait(wait, now, slots)
    {
        return trend(now, slots);
    }
    let mut of = |part: &Expr| trend(part, slots);
    let is_natural = |factor: &Expr| matches!(factor.as_constant(), Some(Value::Int(0..)));
    let unless_fixed = |trend: Trend| if trend == Trend::Fixed { trend } else { Trend::Unknown };
    match &expr.kind {
        ExprKind::Load(slot) => slots.get(slot).copied().unwrap_or(Trend::Fixed),
        ExprKind::Let(slot, parts) => {
            let value = of(&parts[0]);
            slots.insert(*slot, value);
            trend(&parts[1], slots)
        }
        ExprKind::If(parts) if let Some([low, high]) = ordered_sides(&parts[0]) => {
            let test = match slope_of_difference(low, high, &mut of) {
                Some(0) => Trend::Fixed,
                // A step up at a threshold.
                Some(1) if is_at_most(&parts[1], &parts[2]) => Trend::Rising,
                Some(-1) if is_at_most(&parts[2], &parts[1]) => Trend::Rising,
                _ => Trend::Unknown,
            };
            test.max(of(&parts[1])).max(of(&parts[2]))
        }
        ExprKind::If(parts) => unless_fixed(of(&parts[0])).max(of(&parts[1])).max(of(&parts[2])),
        ExprKind::Op(Op::Min | Op::Max, args) => of(&args[0]).max(of(&args[1])),
        // Rounding down to a multiple.
        _ if let Some([quotient, factor]) = expr.as_arithmetic(Multiply)
            && let Some([whole, divisor]) = quotient.as_arithmetic(Divide)
            && divisor == factor =>
        {
            of(whole).max(unless_fixed(of(factor)))
        }
        _ if let Some([left, right]) = expr.as_arithmetic(Add) => of(left).max(of(right)),
        _ if let Some([left, right]) = expr.as_arithmetic(Subtract) => {
            of(left).max(unless_fixed(of(right)))
        }
        _ if let Some([left, right]) =
            expr.as_arithmetic(Multiply).or(expr.as_arithmetic(Divide))
            && is_natural(right) =>
        {
            of(left)
        }
        _ if let Some([left, right]) = expr.as_arithmetic(Multiply)
            && is_natural(left) =>
        {
            of(right)
        }
        _ => unless_fixed(expr.children().into_iter().map(of).max().unwrap_or(Trend::Fixed)),
    }
}
