//! Turns requirements such as `rows <= 10` into limits, which drawing meets without luck.

use crate::ir::{
    Arithmetic, Clause, Comparison, Expr, ExprKind, FoldKind, InputFormat, Item, ItemKind, Limits,
    LinePart, Op, Records, Slot, Type,
};
use crate::value::Value;

/// A number, and the least and the greatest that it may be.
type Bound<'e> = (&'e Expr, i64, i64);

/// Narrows the limits of the integers and the grids' sides, and gives each record what is required of all
/// in its list. The valid cases stay the same.
pub fn narrow_limits(items: &mut [Item], requirements: &[(Expr, Expr)]) {
    for (condition, message) in requirements {
        for part in conjuncts(condition) {
            let (list, part) =
                of_each_item(&part).map_or((None, part.clone()), |(list, own)| (Some(list), own));
            let records = items.iter_mut().find_map(|item| match &mut item.kind {
                ItemKind::Records(records) if Some(records.slot) == list => Some(records),
                _ => None,
            });
            match records {
                Some(records) => require_of_each(records, part, message),
                None => narrow_by(items, &part),
            }
        }
    }
    for item in items {
        if let ItemKind::Records(records) = &mut item.kind {
            narrow_limits(&mut records.items, &records.requirements);
        }
    }
}

fn narrow_by(items: &mut [Item], condition: &Expr) {
    for (subject, low, high) in conjuncts(condition).iter().filter_map(bound).flat_map(spread) {
        for limits in items.iter_mut().filter_map(|item| limits_of(subject, &mut item.kind, high)) {
            for (end, op, bound) in
                [(&mut limits.low, Op::Max, low), (&mut limits.high, Op::Min, high)]
            {
                let span = end.span;
                *end = Expr::op(op, vec![end.clone(), Expr::int(bound, span)], Type::Int, span);
            }
        }
    }
}

/// The list, and the condition on an item, of `all(… for x in xs)`, `not any(…)`, `max(xs) <= 9` or
/// `min(xs) >= 1`. The list's slot stands for the item.
fn of_each_item(condition: &Expr) -> Option<(Slot, Expr)> {
    let negated = condition.as_op(Op::Not).map(|inner| &inner[0]);
    let bounded = bound(condition);
    let subject = bounded.map(|(subject, ..)| subject).or(negated).unwrap_or(condition);
    let ExprKind::Fold(fold) = &subject.kind else { return None };
    let compared =
        |comparison, end| fold.item.clone().compare(comparison, Expr::int(end, subject.span));
    let mut holds = match (fold.kind, &fold.clauses[1..], bounded) {
        (FoldKind::Reduce(Op::Max), [], Some((_, _, high))) => {
            compared(Comparison::LessOrEqual, high)
        }
        (FoldKind::Reduce(Op::Min), [], Some((_, low, _))) => {
            compared(Comparison::GreaterOrEqual, low)
        }
        (FoldKind::First, [Clause::If(breaks)], None)
            if fold.item.as_bool() == Some(negated.is_some()) =>
        {
            breaks.clone().not()
        }
        _ => return None,
    };
    let item = fold.clauses[0].binds()?;
    let list = fold.clauses[0].expr().as_load()?;
    if holds.loads(list) {
        return None;
    }
    holds.replace(&mut |own| {
        (own.as_load() == Some(item)).then(|| Expr::load(list, own.ty.clone(), own.span))
    });
    Some((list, holds))
}

/// Leaves alone a condition that reads what comes after the list.
fn require_of_each(records: &mut Records, mut condition: Expr, message: &Expr) {
    let Some(first) = records.fields.first() else { return };
    // Slots are numbered in reading order.
    if condition.reads().iter().any(|slot| slot >= first && *slot != records.slot)
        || condition.contains(&|own| matches!(own.kind, ExprKind::Run(..) | ExprKind::Cached(..)))
    {
        return;
    }
    condition.replace(&mut |own| match &own.kind {
        ExprKind::Op(Op::Field(index), record) if record[0].as_load() == Some(records.slot) => {
            Some(Expr::load(records.fields[*index], own.ty.clone(), own.span))
        }
        _ => None,
    });
    if !condition.loads(records.slot) && message.as_constant().is_some() {
        records.requirements.push((condition, message.clone()));
    }
}

/// The limits that requirements such as `count(moves) <= 1000` and `count(moves) == n` put on the
/// lengths of fields, and that those such as `n <= 1000` put on integers. An end that is not
/// stated is the least or the greatest integer.
pub fn stated_amounts(format: &InputFormat) -> Vec<(Slot, Limits)> {
    let counted = |expr: &Expr| expr.as_op(Op::Length)?[0].as_load();
    let bounded = |(subject, low, high): Bound| {
        let span = subject.span;
        let (low, high) = (Expr::int(low, span), Expr::int(high, span));
        Some((subject.as_load().or(counted(subject))?, Limits { low, high, span }))
    };
    let equated = |condition: &Expr| {
        let span = condition.span;
        let [left, right] = condition.as_op(Op::Compare(Comparison::Equal))? else { return None };
        let (slot, length) =
            [(left, right), (right, left)].into_iter().find_map(|(count, length)| {
                let slot = counted(count)?;
                // Slots are numbered in reading order, so such a field has its value by then.
                length.as_load().is_some_and(|field| field < slot).then_some((slot, length))
            })?;
        Some((slot, Limits { low: length.clone(), high: length.clone(), span }))
    };
    let conditions: Vec<Expr> =
        format.requirements.iter().flat_map(|(condition, _)| conjuncts(condition)).collect();
    let bounds = conditions.iter().filter_map(bound).flat_map(spread).filter_map(bounded);
    bounds.chain(conditions.iter().filter_map(equated)).collect()
}

/// Also looks into `x in 1..1000`, which names `x` once and compares it twice.
fn conjuncts(condition: &Expr) -> Vec<Expr> {
    let inlined = |part: &Expr| {
        let ExprKind::Let(slot, parts) = &part.kind else { return vec![part.clone()] };
        let mut body = parts[1].clone();
        body.replace(&mut |own| (own.as_load() == Some(*slot)).then(|| parts[0].clone()));
        body.conjuncts().into_iter().cloned().collect()
    };
    condition.conjuncts().into_iter().flat_map(inlined).collect()
}

fn bound(condition: &Expr) -> Option<Bound<'_>> {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let ExprKind::Op(op, sides) = &condition.kind else { return None };
    let [left, right] = &sides[..] else { return None };
    let (subject, comparison, number, is_flipped) =
        match (op, left.as_constant(), right.as_constant()) {
            (Op::Compare(own), _, Some(Value::Int(number))) => (left, own, *number, false),
            (Op::Compare(own), Some(Value::Int(number)), _) => (right, own, *number, true),
            (Op::Contains, Some(Value::List(items)), _) if right.ty == Type::Int => {
                let numbers = items.iter().map(Value::as_int);
                return Some((right, numbers.clone().min()?, numbers.max()?));
            }
            _ => return None,
        };
    Some(match (comparison, is_flipped) {
        (Equal, _) => (subject, number, number),
        (Less, false) | (Greater, true) => (subject, i64::MIN, number.saturating_sub(1)),
        (LessOrEqual, false) | (GreaterOrEqual, true) => (subject, i64::MIN, number),
        (Greater, false) | (Less, true) => (subject, number.saturating_add(1), i64::MAX),
        (GreaterOrEqual, false) | (LessOrEqual, true) => (subject, number, i64::MAX),
        (NotEqual, _) => return None,
    })
}

fn is_sum_of_lengths(expr: &Expr) -> bool {
    let terms = expr.as_op(Op::Arithmetic(Arithmetic::Add));
    terms.is_some_and(|terms| {
        terms.iter().all(|term| term.as_op(Op::Length).is_some() || is_sum_of_lengths(term))
    })
}

/// `max(a, b) <= 10` bounds both `a` and `b`, and so do `min(a, b) >= 10` and `count(a) + count(b) <= 10`.
fn spread((subject, low, high): Bound) -> Vec<Bound> {
    let (parts, low, high) = match (subject.as_op(Op::Max), subject.as_op(Op::Min)) {
        _ if let ExprKind::Op(_, terms) = &subject.kind
            && is_sum_of_lengths(subject) =>
        {
            (&terms[..], i64::MIN, high)
        }
        (Some(parts), _) => (parts, i64::MIN, high),
        (_, Some(parts)) => (parts, low, i64::MAX),
        _ => return vec![(subject, low, high)],
    };
    parts.iter().flat_map(|part| spread((part, low, high))).collect()
}

/// A side with no limits gets some, if `high` is one.
fn limits_of<'i>(subject: &Expr, item: &'i mut ItemKind, high: i64) -> Option<&'i mut Limits> {
    match (item, &subject.kind) {
        (ItemKind::Line(parts), ExprKind::Load(slot)) => {
            parts.iter_mut().find_map(|part| match part {
                LinePart::Field(field) if field.slot == *slot => field.limits.as_mut(),
                _ => None,
            })
        }
        (ItemKind::Grid(grid), ExprKind::Op(Op::Field(axis), size))
            if size[0].as_op(Op::Size)?[0].as_load() == Some(grid.slot) =>
        {
            let limits = &mut grid.limits[*axis];
            let span = subject.span;
            if limits.is_none() && high < i64::MAX {
                *limits =
                    Some(Limits { low: Expr::int(1, span), high: Expr::int(high, span), span });
            }
            limits.as_mut()
        }
        _ => None,
    }
}
