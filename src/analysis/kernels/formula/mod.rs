//! Turns a `cells` rule into arithmetic on vectors of small integers.
//!
//! This is done when the rule is applied, so every variable is a constant and every grid
//! has a known least and greatest cell. Those bound each step, which proves that none is an error.

mod memo;
mod steps;
mod translate;

use std::sync::Arc;

use super::Operand;
use crate::analysis::Obstacle;
use crate::ir::{Expr, ExprKind, Slot};
use crate::lir::{Binary, Range};
use crate::value::{Grid, Point};
pub use memo::Memo;

/// A number for each cell of the window, and for a margin round it.
#[derive(Clone)]
pub enum Plane {
    /// With whether the margin shows the other side.
    Cells(Arc<Grid>, bool),
    /// 1 on the map as it was given, and 0 off it.
    Inside,
    Coordinate(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    And,
    Or,
    Xor,
    Equal,
    Less,
}

impl From<Operator> for Binary {
    fn from(operator: Operator) -> Self {
        match operator {
            Operator::Add => Self::Add,
            Operator::Subtract => Self::Sub,
            Operator::Multiply => Self::Mul,
            Operator::Min => Self::Min,
            Operator::Max => Self::Max,
            Operator::And => Self::And,
            Operator::Or => Self::Or,
            Operator::Xor => Self::Xor,
            Operator::Equal => Self::Eq,
            Operator::Less => Self::Lt,
        }
    }
}

/// A number is the index of an earlier step, and truth is 1 or 0.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Constant(i32),
    /// A plane, at this offset from the cell being computed.
    Source(usize, Point),
    Binary(Operator, usize, usize),
    /// Of a number that is not negative, by one that is positive.
    Quotient(usize, u32),
    Select(usize, usize, usize),
    /// The item at an index that is in range.
    Entry(usize, Vec<i32>),
}

#[derive(Clone, Default)]
pub struct Formula {
    /// Each with the range of its numbers.
    pub planes: Vec<(Plane, Range)>,
    pub steps: Vec<(Step, Range)>,
    /// The step that is the cell's new value.
    pub result: usize,
    /// Whether some constant may have come from a grid's cells.
    pub reads_cells: bool,
}

/// What must be known to make a formula of the unrolled rule.
pub fn operands(pos: Slot, cell: &Expr) -> Result<Vec<Operand>, Obstacle> {
    fn add(expr: &Expr, bound: &mut Vec<Slot>, all: &mut Vec<Operand>) -> Result<(), Obstacle> {
        match &expr.kind {
            ExprKind::Load(slot) | ExprKind::Cached(slot, _) => {
                if !expr.ty.parts().iter().all(|part| part.is_flat()) {
                    return Err("the rule reads a collection of collections");
                }
                if !bound.contains(slot) && all.iter().all(|own| own.slot != *slot) {
                    all.push(Operand {
                        slot: *slot,
                        ty: expr.ty.clone(),
                        is_cache: expr.as_load().is_none(),
                    });
                }
                return Ok(());
            }
            ExprKind::Let(slot, _) => bound.push(*slot),
            ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => {
                return Err("the rule has a long loop or a call");
            }
            ExprKind::Const(_) | ExprKind::If(_) | ExprKind::Op(..) => {}
        }
        expr.children().into_iter().try_for_each(|part| add(part, bound, all))
    }
    let mut all = Vec::new();
    add(cell, &mut vec![pos], &mut all).map(|()| all)
}
