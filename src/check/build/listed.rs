//! Lowers what is done with a grid whose cells are neither characters nor integers.
//!
//! Such a *listed grid* is a list of cells beside a grid of their indexes. Whatever asks about the
//! shape, or moves cells about, is done to that grid.

use super::Builder;
use crate::check::faults::Checked;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Arithmetic, Clause, Comparison, Edges, Expr, ExprKind, Fold, FoldKind, GridType, Lets, Op,
    Type, after,
};
use crate::library::{Function, NUMBERED, ONLY_PLACE, PART, Scheme};
use crate::value::Value;

pub fn listed_grid(indexes: Expr, cells: Expr) -> Expr {
    let shape = indexes.ty.grid().expect("the indexes are a grid");
    let ty = Type::listed_grid(shape, cells.ty.item().unwrap_or_default());
    let span = cells.span;
    Expr::op(Op::Tuple, vec![indexes, cells], ty, span)
}

/// The indexes for a grid of this one's shape.
fn numbered(grid: Expr) -> Expr {
    let rank = grid.ty.grid().map_or(2, |grid| grid.rank);
    let ty = Type::Grid(GridType { of_numbers: true, rank, edges: Edges::Wall });
    let span = grid.span;
    Expr::op(Op::Library(&NUMBERED), vec![grid], ty, span)
}

/// The grid itself, or a listed grid's indexes. The grid must be cheap to repeat.
pub fn shape_of(grid: &Expr) -> Expr {
    if grid.ty.listed_cell().is_some() { grid.clone().field(0) } else { grid.clone() }
}

impl Builder {
    /// The clause that goes over a grid's positions, and the position.
    fn each_position(&mut self, grid: &Expr) -> (Clause, Expr) {
        let shape = shape_of(grid);
        let span = grid.span;
        let ty = Type::position(shape.ty.grid().map_or(2, |grid| grid.rank));
        let slot = self.slots.add("pos", &ty);
        (
            Clause::For(slot, Expr::op(Op::Positions, vec![shape], ty.list(), span)),
            self.slots.load(slot, span),
        )
    }

    /// The cells of a grid of either kind, in reading order.
    pub fn cells_of(&mut self, grid: Expr) -> Expr {
        let Some(ty) = grid.ty.grid() else { return grid.field(1) };
        let mut lets = Lets::new();
        let span = grid.span;
        let (grid, (clause, pos)) = match self.part_in_place(&grid, &mut lets) {
            Some([whole, low, high]) => {
                let slot = self.slots.add("pos", &low.ty);
                let positions = low.ty.clone().list();
                let rectangle = Expr::op(Op::Rectangle, vec![low, high], positions, span);
                (whole, (Clause::For(slot, rectangle), self.slots.load(slot, span)))
            }
            None => {
                let grid = self.slots.share_grid(grid, &mut lets);
                (grid.clone(), self.each_position(&grid))
            }
        };
        // As clauses, the names let `sum` and its kin take the fold over. A fold must start with a `For`.
        let mut clauses = Vec::new();
        if !lets.is_empty() {
            let once = Expr::constant(Value::list([Value::Int(0)]), Type::Int.list(), span);
            clauses.push(Clause::For(self.slots.add("", &Type::Int), once));
        }
        clauses.extend(lets.into_iter().map(|(slot, value)| Clause::Let(slot, value)));
        clauses.push(clause);
        Expr::list_of(Expr::op(Op::Index, vec![grid, pos], ty.cell(), span), clauses)
    }

    /// For a rectangle of a named grid with edges: that grid and the corners, so that the cells can
    /// be read where they are. `lets` gets the errors that cutting the rectangle out would give.
    pub fn part_in_place(&mut self, part: &Expr, lets: &mut Lets) -> Option<[Expr; 3]> {
        let [whole, low, high, wraps] = part.as_op(Op::Library(&PART))? else { return None };
        let is_named = matches!(whole.kind, ExprKind::Load(_) | ExprKind::Cached(..));
        whole
            .ty
            .grid()
            .filter(|grid| is_named && matches!(grid.edges, Edges::Wall | Edges::Open))?;
        let span = part.span;
        let [low, high] = [low, high].map(|corner| self.slots.share(corner.clone(), "", lets));
        let is_inside = |corner: &Expr| {
            Expr::op(Op::Inside, vec![whole.clone(), corner.clone()], Type::Bool, span)
        };
        let is_in_order = |axis| {
            low.clone().field(axis).compare(Comparison::LessOrEqual, high.clone().field(axis))
        };
        let fits = (0..low.ty.width())
            .map(is_in_order)
            .fold(is_inside(&low).and(is_inside(&high)), Expr::and);
        let args = vec![whole.clone(), low.clone(), high.clone(), wraps.clone()];
        let cut = Expr { kind: ExprKind::Op(Op::Library(&PART), args), ..part.clone() };
        let size = Expr::op(Op::Size, vec![cut], low.ty.clone(), span);
        lets.push((self.slots.add("", &low.ty), Expr::choice(fits, low.clone(), size)));
        Some([whole.clone(), low, high])
    }

    pub fn listed_element(
        &mut self,
        grid: Expr,
        key: Expr,
        default: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let mut lets = Lets::new();
        let grid = self.slots.share_grid(grid, &mut lets);
        let (op, absent) = if default.is_some() {
            (Op::Lookup, Some(Expr::int(-1, span)))
        } else {
            (Op::Index, None)
        };
        let index = self.element(op, shape_of(&grid), key, absent, span)?;
        Ok(after(lets, self.element(op, grid.field(1), index, default, span)?))
    }

    /// `filled`, from the extents and the cell.
    pub fn filled_listed(&mut self, extents: &[Expr], cell: &Expr, span: Span) -> Checked<Expr> {
        let mut lets = Lets::new();
        let blank = self.library("blank", extents.to_vec(), span)?;
        let indexes = self.slots.share(numbered(blank), "", &mut lets);
        let cell = self.slots.share_briefly(cell.clone(), "", &mut lets);
        let size =
            Expr::op(Op::Size, vec![indexes.clone()], Type::position(extents.len() as u8), span);
        let count = (0..extents.len())
            .map(|axis| size.clone().field(axis))
            .reduce(|count, extent| count.apply(Arithmetic::Multiply, extent));
        let ty = cell.ty.clone().list();
        let one = Expr::op(Op::List, vec![cell], ty.clone(), span);
        let cells = Expr::op(Op::Repeated, [one].into_iter().chain(count).collect(), ty, span);
        Ok(after(lets, listed_grid(indexes, cells)))
    }

    /// `grid_of`, from a list of rows.
    pub fn listed_of_rows(&mut self, rows: Expr, span: Span) -> Checked<Expr> {
        let mut lets = Lets::new();
        let rows = self.slots.share_briefly(rows, "", &mut lets);
        let outer = self.over(rows)?;
        let inner = self.over(outer.item)?;
        let zeros = Expr::list_of(
            Expr::list_of(Expr::int(0, span), inner.clauses.clone()),
            outer.clauses.clone(),
        );
        let indexes = numbered(self.library("grid_of", vec![zeros], span)?);
        Ok(after(
            lets,
            listed_grid(
                indexes,
                Expr::list_of(inner.item, [outer.clauses, inner.clauses].concat()),
            ),
        ))
    }

    /// The listed grid whose cells have moved as `moved` moves its indexes.
    pub fn rearranged(
        &mut self,
        grid: Expr,
        moved: impl FnOnce(&mut Self, Expr) -> Checked<Expr>,
    ) -> Checked<Expr> {
        let mut lets = Lets::new();
        let grid = self.slots.share_grid(grid, &mut lets);
        let order =
            moved(self, shape_of(&grid)).map(|order| self.slots.share(order, "", &mut lets))?;
        let indexes = self.cells_of(order.clone());
        let indexes = self.over(indexes)?;
        let cells = Expr::list_of(grid.field(1).item(indexes.item), indexes.clauses);
        Ok(after(lets, listed_grid(numbered(order), cells)))
    }

    fn find_listed(&mut self, grid: Expr, what: Expr, span: Span) -> Checked<Expr> {
        let mut lets = Lets::new();
        let grid = self.slots.share_grid(grid, &mut lets);
        let what = self.slots.share_briefly(what, "", &mut lets);
        let (clause, pos) = self.each_position(&grid);
        let cell = self.listed_element(grid, pos.clone(), None, span)?;
        let clauses = vec![clause, Clause::If(self.is_or_is_in(cell, what)?)];
        let ty = pos.ty.clone().set();
        Ok(after(
            lets,
            Expr::fold(
                Fold { kind: FoldKind::Collect, clauses, item: pos, otherwise: None },
                ty,
                span,
            ),
        ))
    }

    fn find_only(&mut self, grid: Expr, what: Expr, span: Span) -> Checked<Expr> {
        let mut lets = Lets::new();
        let grid = self.slots.share_grid(grid, &mut lets);
        let what = self.slots.share_briefly(what, "", &mut lets);
        let places = self.find_listed(grid, what.clone(), span)?;
        let ty = places.ty.item().unwrap_or_default();
        Ok(after(lets, Expr::op(Op::Library(&ONLY_PLACE), vec![places, what], ty, span)))
    }

    /// A call of the library. `None` unless the first argument is a listed grid and a row takes a grid.
    pub fn call_on_listed(
        &mut self,
        rows: &[&'static Function],
        args: &[Expr],
        span: Span,
    ) -> Option<Checked<Expr>> {
        args.first()?.ty.listed_cell()?;
        let row = rows.iter().find(|row| row.signature.takes_grid())?;
        let name = row.name();
        let grid = args[0].clone();
        let rest = &args[1..];
        let on = |this: &mut Self, grid: Expr, rest: &[Expr]| {
            this.library(name, [&[grid], rest].concat(), span)
        };
        Some(match (name, rest) {
            ("values", []) => Ok(self.cells_of(grid)),
            ("find_all", [what]) => self.find_listed(grid, what.clone(), span),
            ("find", [what]) => self.find_only(grid, what.clone(), span),
            ("regions", [what, _]) if what.ty.item().is_some_and(|item| item.rank().is_some()) => {
                on(self, grid.field(0), rest)
            }
            ("regions", [what, steps]) => self
                .find_listed(grid.clone(), what.clone(), span)
                .and_then(|found| on(self, grid.field(0), &[found, steps.clone()])),
            _ if row.signature.mentions_cells() || name == "lines" => {
                let help = "`find`, `find_all`, `values` and `positions` take any grid";
                self.faults.advise(
                    Mistake::WrongType,
                    span,
                    format!("`{name}` needs a grid of characters or of integers"),
                    help,
                )
            }
            _ if row.signature.result == Scheme::Grid => {
                self.rearranged(grid, |this, indexes| on(this, indexes, rest))
            }
            _ => on(self, grid.field(0), rest),
        })
    }
}
