//! Finds the expressions that depend on one character alone, such as a `match` that gives a cell's
//! exits, and works them out beforehand for ASCII.

use super::kernels::Unroller;
use crate::ir::{Expr, ExprKind, Program, Slot, Type};
use crate::value::Value;

/// Each one takes a while to make, and a small case does not repay that.
const MOST_TABLES: usize = 16;
/// In nodes.
const LARGEST: usize = 200;
/// A flat value with fewer tests than this is as quick to work out.
const FEWEST_TESTS: usize = 3;

pub struct CharacterTable {
    pub expr: Expr,
    pub character: Slot,
    /// For each code. It is `None` where that needs the expression itself, as an error does.
    pub values: Vec<Option<Value>>,
}

/// The tables for the outermost such parts of these expressions.
pub fn tables<'e>(program: &Program, exprs: impl Iterator<Item = &'e Expr>) -> Vec<CharacterTable> {
    let mut tables = Vec::new();
    let mut pending = Vec::from_iter(exprs);
    while let Some(expr) = pending.pop().filter(|_| tables.len() < MOST_TABLES) {
        match table(program, expr) {
            Some(table) => tables.push(table),
            None => pending.extend(expr.children()),
        }
    }
    tables
}

/// Whether it makes a collection or has many tests, and so may have a table.
fn is_candidate(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Const(_) | ExprKind::Load(_) | ExprKind::Cached(..) => false,
        // A short text is made quickly, and most are parts of a message.
        ExprKind::Op(..) if expr.ty == Type::Text => false,
        _ if !expr.ty.is_flat() => true,
        _ => expr.ty != Type::Bool && chained_tests(expr) >= FEWEST_TESTS,
    }
}

fn chained_tests(expr: &Expr) -> usize {
    let arms = std::iter::successors(Some(expr), |expr| expr.children().last().copied());
    arms.take_while(|arm| matches!(arm.kind, ExprKind::If(_))).take(FEWEST_TESTS).count()
}

fn table(program: &Program, expr: &Expr) -> Option<CharacterTable> {
    if !is_candidate(expr) || is_larger_than(expr, LARGEST) {
        return None;
    }
    let [character] = Vec::from_iter(expr.reads())[..] else { return None };
    if program.slots[character].ty != Type::Char {
        return None;
    }
    let value = |own: char| {
        let own = Expr::constant(Value::Char(own), Type::Char, expr.span);
        Unroller::value(program, expr, character, own)
    };
    let values: Vec<_> = ('\0'..='\x7f').map(value).collect();
    values.iter().any(Option::is_some).then(|| CharacterTable {
        expr: expr.clone(),
        character,
        values,
    })
}

/// It looks at no more nodes than that.
fn is_larger_than(expr: &Expr, nodes: usize) -> bool {
    let mut pending = vec![expr];
    let next = || pending.pop().inspect(|next| pending.extend(next.children()));
    std::iter::from_fn(next).nth(nodes).is_some()
}
