//! Positions on a grid, and the fields of positions and records.

use crate::ir::{Arithmetic, Edges, Expr, Op, Type};

/// The position brought onto the grid, if its edges wrap.
pub fn wrapped(grid: &Expr, position: Expr) -> Expr {
    if grid.ty.grid().is_none_or(|grid| grid.edges != Edges::Wrap) {
        return position;
    }
    let ty = position.ty.clone();
    let span = position.span;
    let size = Expr::op(Op::Size, vec![grid.clone()], ty.clone(), span);
    Expr::op(Op::Arithmetic(Arithmetic::Remainder), vec![position, size], ty, span)
}

/// Whether the position is on the grid. All of a wrapping or endless grid is.
pub fn on_grid(grid: &Expr, position: &Expr) -> Expr {
    match grid.ty.grid().map(|grid| grid.edges) {
        Some(Edges::Wall | Edges::Open) => {
            Expr::op(Op::Inside, vec![grid.clone(), position.clone()], Type::Bool, position.span)
        }
        _ => Expr::bool(true, position.span),
    }
}

pub fn field_names(ty: &Type) -> Vec<&str> {
    match (ty, ty.rank()) {
        (Type::Tuple(_, Some(names)), _) => names.iter().map(String::as_str).collect(),
        (_, Some(rank)) => ["level", "row", "col"][3 - usize::from(rank)..].to_vec(),
        _ => Vec::new(),
    }
}

pub fn field_index(ty: &Type, name: &str) -> Option<usize> {
    field_names(ty).iter().position(|own| *own == name)
}
