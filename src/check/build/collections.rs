//! Going over a collection, indexing it, and adding to it.

use super::Builder;
use super::positions::wrapped;
use crate::check::faults::Checked;
use crate::check::place::Place;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{ActionKind, Block, Change, Clause, Expr, Fold, FoldKind, Op, Type};
use crate::syntax::ast::Operator;

pub fn list_comprehension(expr: &Expr) -> Option<&Fold> {
    expr.as_collecting().filter(|_| matches!(expr.ty, Type::List(_)))
}

impl Builder {
    /// A collection to go over, and the type of its items.
    pub fn source(&mut self, source: Expr) -> Checked<(Expr, Type)> {
        match (source.ty.item(), &source.ty) {
            (Some(item), _) => {
                Ok((source.as_op(Op::Items).map_or(source.clone(), |inner| inner[0].clone()), item))
            }
            (_, ty) if ty.cell().is_some() => self.faults.advise(
                Mistake::WrongType,
                source.span,
                "a grid is not a collection",
                "go over `grid.positions`, `grid.values`, or the rows in `chunks(grid.values, grid.cols)`",
            ),
            (_, Type::Int) => self.faults.advise(
                Mistake::WrongType,
                source.span,
                "an integer is not a collection",
                "write a range, such as `1..n`",
            ),
            (_, ty) => self.faults.refuse(
                Mistake::WrongType,
                source.span,
                format!("this needs a collection, but it is {ty}"),
            ),
        }
    }

    /// A fold over the collection's items. A list comprehension is taken over, and never built.
    pub fn over(&mut self, collection: Expr) -> Checked<Fold> {
        if let Some(fold) = list_comprehension(&collection) {
            return Ok(fold.clone());
        }
        let (source, ty) = self.source(collection)?;
        let slot = self.slots.add("", &ty);
        let span = source.span;
        Ok(Fold {
            kind: FoldKind::Collect,
            clauses: vec![Clause::For(slot, source)],
            item: Expr::load(slot, ty, span),
            otherwise: None,
        })
    }

    /// The key as the collection needs it, and the type that it leads to.
    pub fn key(&mut self, collection: &Expr, key: Expr) -> Checked<(Expr, Type)> {
        match &collection.ty {
            Type::List(item) => Ok((self.coerce(key, &Type::Int, "an index")?, Type::clone(item))),
            Type::Text => Ok((self.coerce(key, &Type::Int, "an index")?, Type::Char)),
            Type::Map(wanted, value) => {
                Ok((self.coerce(key, wanted, "the key")?, Type::clone(value)))
            }
            Type::Grid(_)
                if matches!(&key.ty, Type::Tuple(..))
                    && key.ty.fields().iter().any(|field| matches!(field, Type::List(_))) =>
            {
                self.faults.advise(
                    Mistake::WrongType,
                    key.span,
                    "a grid is indexed by a position",
                    "a rectangle is written with its corners: `grid[(top, left)..(bottom, right)]`",
                )
            }
            Type::Grid(grid) if key.ty == Type::Int => self.faults.advise(
                Mistake::WrongType,
                key.span,
                "a grid is indexed by a position",
                match grid.rank {
                    2 => "write `grid[row, col]`, `grid[p]`, or `grid[p..q]` for a part such as a row",
                    _ => "write `grid[level, row, col]` or `grid[p]`",
                },
            ),
            Type::Grid(grid) => {
                let position = self.coerce(key, &Type::position(grid.rank), "a grid's index")?;
                Ok((wrapped(collection, position), grid.cell()))
            }
            Type::Set(_) => self.faults.advise(
                Mistake::WrongType,
                collection.span,
                "a set has no indexes",
                "write `first(s)`, or `list(s)[i]` for its sorted items",
            ),
            other => self.faults.refuse(
                Mistake::WrongType,
                collection.span,
                format!("cannot index {other}"),
            ),
        }
    }

    /// `Index`, or `Lookup` with a default.
    pub fn element(
        &mut self,
        op: Op,
        collection: Expr,
        key: Expr,
        default: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if collection.ty.listed_cell().is_some() {
            return self.listed_element(collection, key, default, span);
        }
        let (key, ty) = self.key(&collection, key)?;
        let default =
            default.map(|default| self.coerce(default, &ty, "the default")).transpose()?;
        Ok(Expr::op(op, [collection, key].into_iter().chain(default).collect(), ty, span))
    }

    pub fn list_or_set(&mut self, collection: &Expr) -> Checked<Type> {
        match &collection.ty {
            Type::List(item) | Type::Set(item) => Ok(Type::clone(item)),
            other => self.faults.refuse(
                Mistake::WrongType,
                collection.span,
                format!("this must be a list or a set, but it is {other}"),
            ),
        }
    }

    pub fn change_items(
        &mut self,
        place: &Place,
        update: Operator,
        items: Expr,
        span: Span,
    ) -> Checked<Block> {
        let change = |item: Expr| {
            ActionKind::Change(
                place.slot,
                if update == Operator::Add { Change::Insert } else { Change::Delete },
                item,
            )
            .at(span)
        };
        let wanted = match &place.ty {
            Type::Text => {
                return Ok(vec![change(self.coerce(
                    items,
                    &Type::Text,
                    "what is added to text",
                )?)]);
            }
            Type::Map(key, _) => Type::clone(key),
            collection => collection.item().unwrap_or_default(),
        };
        self.types.guess(&items.ty, place.ty.clone());
        let given = match &items.ty {
            Type::List(item) | Type::Set(item) if self.types.unify(item, &wanted) => {
                Type::clone(item)
            }
            _ => {
                let brackets = if matches!(place.ty, Type::List(_)) { "`[x]`" } else { "`{x}`" };
                return self.faults.advise(
                    Mistake::WrongType,
                    items.span,
                    format!("{} cannot be changed by {}", self.types.resolve(&place.ty), items.ty),
                    format!(
                        "the right side is a collection of the same items; write {brackets} for one"
                    ),
                );
            }
        };
        if let Some([only]) = items.as_op(Op::List).or(items.as_op(Op::Set)) {
            return Ok(vec![change(only.clone())]);
        }
        let item = self.slots.add("", &given);
        Ok(vec![ActionKind::For(item, items, vec![change(Expr::load(item, given, span))]).at(span)])
    }

    /// The list of key, rank and item, from that of key and item. `order` makes a rank of an index.
    pub fn ranked(&mut self, keyed: Expr, order: impl FnOnce(Expr) -> Expr) -> Expr {
        let span = keyed.span;
        let ty = Type::tuple([Type::Int, keyed.ty.item().unwrap_or_default()]);
        let slot = self.slots.add("", &ty);
        let [index, entry] = [0, 1].map(|field| self.slots.load(slot, span).field(field));
        let item = Expr::tuple(vec![entry.clone().field(0), order(index), entry.field(1)], span);
        Expr::list_of(
            item,
            vec![Clause::For(slot, Expr::op(Op::Enumerate, vec![keyed], ty.list(), span))],
        )
    }
}
