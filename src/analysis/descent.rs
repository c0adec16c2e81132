//! Proves that a function never needs its own value, because each of its calls of itself moves the
//! arguments on in one direction, as `f(row + 1, col)` and `f(row, col + 1)` do.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::ir::{Action, Arithmetic, Expr, ExprKind, FunctionId, Op, Program, Slot, Type};
use crate::lir::Word;

/// For each word of the parameter, the sign of what the argument adds to it, if that is known.
fn signs(parameter: Slot, argument: &Expr) -> Vec<Option<Word>> {
    let width = argument.ty.width();
    let added = |sign: Word, other: &Expr| {
        let mut words = SmallVec::<[Word; 4]>::new();
        let is_integral = other.ty.leaves().iter().all(|leaf| **leaf == Type::Int);
        other.as_constant().filter(|_| is_integral && other.ty == argument.ty)?.flatten(&mut words);
        Some(words.iter().map(|word| Some(sign * word.signum())).collect())
    };
    let is_own = |part: &Expr| part.as_load() == Some(parameter);
    let found = match &argument.kind {
        _ if is_own(argument) => Some(vec![Some(0); width]),
        ExprKind::Op(Op::Arithmetic(Arithmetic::Add), terms) if is_own(&terms[0]) => {
            added(1, &terms[1])
        }
        ExprKind::Op(Op::Arithmetic(Arithmetic::Subtract), terms) if is_own(&terms[0]) => {
            added(-1, &terms[1])
        }
        _ => None,
    };
    found.unwrap_or_else(|| vec![None; width])
}

pub fn is_well_founded(program: &Program, id: FunctionId) -> bool {
    let function = &program.functions[id];
    let mut calls = Vec::<Vec<Option<Word>>>::new();
    let mut may_be_mutual = false;
    let mut waiting = Action::exprs(&function.body);
    while let Some(expr) = waiting.pop() {
        expr.visit(&mut |part| match &part.kind {
            ExprKind::Cached(_, value) => waiting.push(value),
            ExprKind::Call(callee, args) if *callee == id => {
                let pairs = function.parameters.iter().zip(args);
                calls.push(pairs.flat_map(|(own, arg)| signs(*own, arg)).collect());
            }
            ExprKind::Call(callee, _) => may_be_mutual |= program.functions[*callee].is_recursive,
            _ => {}
        });
    }
    let is_monotonic = |word: &usize| {
        let signs = || calls.iter().map(|call| call[*word]);
        !signs().contains(&None) && signs().filter(|sign| *sign != Some(0)).all_equal()
    };
    let moves_on = |call: &Vec<Option<Word>>| {
        (0..call.len()).filter(is_monotonic).any(|word| call[word] != Some(0))
    };
    !function.is_recursive || !may_be_mutual && calls.iter().all(moves_on)
}
