//! The items of a short range or a small rectangle whose ends are fixed steps from one value.

use itertools::Itertools;

use crate::ir::{Arithmetic, Expr, Op, Type};
use crate::value::Value;

/// Each is that value plus a constant.
pub fn items(source: &Expr) -> Option<Vec<Expr>> {
    let ends = source.as_op(Op::Range).or(source.as_op(Op::Rectangle))?;
    let [(centre, low), (same, high)] = [stepped(&ends[0])?, stepped(&ends[1])?];
    let along = |axis: usize| low[axis]..=high[axis];
    let steps: Vec<Value> = match &centre.ty {
        _ if centre != same => return None,
        Type::Int => along(0).map(Value::Int).collect(),
        ty if ty.rank() == Some(2) => {
            along(0).cartesian_product(along(1)).map(|(row, col)| Value::Pair(row, col)).collect()
        }
        _ => return None,
    };
    let item = |step| {
        centre.clone().apply(Arithmetic::Add, Expr::constant(step, centre.ty.clone(), source.span))
    };
    Some(steps.into_iter().map(item).collect())
}

/// The variable and the short step that the end is the sum of. A number's step is there twice.
fn stepped(end: &Expr) -> Option<(&Expr, [i64; 2])> {
    const LONGEST: u64 = 4;
    if end.is_trivial() {
        return Some((end, [0; 2]));
    }
    let signed = |arithmetic, sign: i64| end.as_arithmetic(arithmetic).zip(Some(sign));
    let (args, sign) = signed(Arithmetic::Add, 1).or(signed(Arithmetic::Subtract, -1))?;
    let step = match *args[1].as_constant()? {
        Value::Int(both) => [both; 2],
        Value::Pair(row, col) => [row, col],
        _ => return None,
    };
    let is_short = step.iter().all(|length| length.unsigned_abs() <= LONGEST);
    (is_short && args[0].is_trivial() && args[0].ty == end.ty)
        .then(|| (&args[0], step.map(|length| sign * length)))
}
