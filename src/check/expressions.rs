//! Lowers expressions, apart from operators, calls and comprehensions.

use super::subgrids::is_rectangle;
use super::{Checked, Checker, all};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Edges, Expr, Lets, Op, Type, after};
use crate::library;
use crate::syntax::ast::{self, Arm, ExprKind, Name, Operator, TextPart};
use crate::value::Value;

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> Checked<Expr> {
        let unsettled = self.unsettled;
        let lowered = match self.nested(expr.span, |this| this.expr_kind(&expr.kind, expr.span)) {
            Err(_) if self.unsettled > unsettled => self.stand_in(expr.span),
            lowered => lowered?,
        };
        self.bound_type(&lowered.ty, expr.span)?;
        self.unsettled += usize::from(self.resolve(&lowered.ty).has_holes());
        self.note_type_of(expr, &lowered);
        let mut lowered = Expr { ty: self.resolve(&lowered.ty), span: expr.span, ..lowered };
        self.scope.inlining.iter().for_each(|call| lowered.stamp(call));
        Ok(lowered)
    }

    pub(super) fn exprs(&mut self, exprs: &'a [ast::Expr]) -> Checked<Vec<Expr>> {
        all(exprs.iter().map(|expr| self.expr(expr)))
    }

    pub(super) fn typed(
        &mut self,
        expr: &'a ast::Expr,
        wanted: &Type,
        role: &str,
    ) -> Checked<Expr> {
        let value = self.expr(expr)?;
        self.coerce(value, wanted, role)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Checked<Expr> {
        self.typed(expr, &Type::Bool, "a condition")
    }

    fn expr_kind(&mut self, kind: &'a ExprKind, span: Span) -> Checked<Expr> {
        match kind {
            ExprKind::Int(number) => Ok(Expr::int(*number, span)),
            ExprKind::Real(number) => {
                Ok(Expr::constant(Value::Real((*number).into()), Type::Real, span))
            }
            ExprKind::Char(character) => {
                self.evidence.mention([*character]);
                Ok(Expr::constant(Value::Char(*character), Type::Char, span))
            }
            ExprKind::Text(parts) => self.text(parts, span),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Not(operand) => Ok(self.condition(operand)?.not()),
            ExprKind::Negate(operand) => match self.expr(operand)? {
                value if matches!(value.ty, Type::Int | Type::Real) || value.ty.is_vector() => {
                    Ok(Expr::op(Op::Negate, vec![value.clone()], value.ty, span))
                }
                value => self.refuse(span, format!("cannot negate {}", value.ty)),
            },
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.condition(condition);
                let branches = all([then, otherwise].into_iter().map(|branch| self.expr(branch)))?;
                let mut branches = self.reconcile(branches, true, "the `else`")?;
                Ok(Expr::choice(condition?, branches.remove(0), branches.remove(0)))
            }
            ExprKind::Match(subject, arms) => {
                let mut lets = Lets::new();
                let subject =
                    self.expr(subject).map(|subject| self.share_briefly(subject, "", &mut lets))?;
                Ok(after(lets, self.value_arms(&subject, arms, None, span)?))
            }
            ExprKind::Call(name, args) => self.call(name, args, None, span),
            ExprKind::Index(collection, key) => self.index(collection, key, span),
            ExprKind::Member(owner, name) => self.member(owner, name, span),
            ExprKind::Tuple(fields) => Ok(Expr::tuple(self.exprs(fields)?, span)),
            ExprKind::List(items) => self
                .items(items, span)
                .map(|(items, ty)| Expr::op(Op::List, items, ty.list(), span)),
            ExprKind::Set(items) => {
                self.items(items, span).map(|(items, ty)| Expr::op(Op::Set, items, ty.set(), span))
            }
            ExprKind::Map(entries) if entries.is_empty() => {
                let (key, value) = (self.hole(span), self.hole(Span { start: span.end, ..span }));
                Ok(Expr::op(Op::Map, Vec::new(), key.map_to(value), span))
            }
            ExprKind::Map(entries) => {
                let (entries, entry) = self.items(entries, span)?;
                Ok(Expr::op(
                    Op::Map,
                    entries,
                    entry.fields()[0].clone().map_to(entry.fields()[1].clone()),
                    span,
                ))
            }
            ExprKind::Ordered(keyed) => self.ordered(keyed, span),
            ExprKind::Comprehension(collection, item, clauses) => {
                self.comprehension(*collection, item, clauses, span)
            }
        }
    }

    fn items(&mut self, items: &'a [ast::Expr], span: Span) -> Checked<(Vec<Expr>, Type)> {
        let items = self.exprs(items)?;
        let items = self.reconcile(items, false, "every item")?;
        let ty = items.first().map_or_else(|| self.hole(span), |first| first.ty.clone());
        Ok((items, ty))
    }

    fn text(&mut self, parts: &'a [TextPart], span: Span) -> Checked<Expr> {
        let is_plain = parts.iter().all(|part| matches!(part, TextPart::Literal(_)));
        let parts = all(parts.iter().map(|part| match part {
            TextPart::Literal(text) => {
                self.evidence.mention(text.chars().filter(|_| is_plain));
                Ok(Expr::text(text, span))
            }
            TextPart::Insertion(value, None) => self.expr(value).map(|value| self.printed(value)),
            TextPart::Insertion(value, Some(format)) => {
                let value = if format.decimals.is_some() {
                    self.typed(value, &Type::Real, "a value with decimals")
                } else {
                    self.expr(value)
                };
                value.map(|value| self.formatted(value, *format))
            }
        }))?;
        Ok(Expr::op(Op::Concat, parts, Type::Text, span))
    }

    fn index(
        &mut self,
        collection: &'a ast::Expr,
        key: &'a ast::Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (written, collection) = (collection, self.expr(collection));
        if let Ok(grid) = &collection
            && is_rectangle(grid, key)
        {
            return self.rectangle(grid.clone(), key, span);
        }
        let lowered = self.expr(key);
        let (collection, lowered) = (collection?, lowered?);
        match (&collection.ty, &*key.kind, lowered.as_constant()) {
            (Type::List(_) | Type::Text, ExprKind::Binary(Operator::Range, first, last), _) => {
                let (ty, first, last) = (
                    collection.ty.clone(),
                    self.typed(first, &Type::Int, "an index")?,
                    self.typed(last, &Type::Int, "an index")?,
                );
                if let Some(end) = [&first, &last]
                    .into_iter()
                    .find(|end| matches!(end.as_constant(), Some(Value::Int(..0))))
                    && matches!(&*key.kind, ExprKind::Binary(_, low, high) if [low, high].iter().any(|end| matches!(*end.kind, ExprKind::Negate(_))))
                {
                    return self.advise(
                        end.span,
                        "an index does not count from the end",
                        "write `count(xs) - 1` for the last one",
                    );
                }
                Ok(Expr::op(Op::Slice, vec![collection, first, last], ty, span))
            }
            (ty, ..) if ty.listed_cell().is_some() => {
                self.check_axis_order(key)?;
                self.element(Op::Index, collection, lowered, None, span)
            }
            _ if let Some(default) = self.default_of(written, &collection) => {
                self.element(Op::Lookup, collection, lowered, Some(default), span)
            }
            (Type::Tuple(fields, _), _, Some(Value::Int(index))) => match usize::try_from(*index)
                .ok()
                .filter(|index| *index < fields.len())
            {
                Some(index) => Ok(collection.field(index)),
                None => self
                    .refuse(key.span, format!("the tuple's fields are 0 to {}", fields.len() - 1)),
            },
            (Type::Tuple(..), ..) => match self.listed(&collection) {
                Some(list) => self.element(Op::Index, list, lowered, None, span),
                None => self.refuse(key.span, "a tuple of mixed types needs a constant index"),
            },
            _ => {
                if collection.ty.grid().is_some() {
                    self.check_axis_order(key)?;
                }
                self.element(Op::Index, collection, lowered, None, span)
            }
        }
    }

    /// The key as the collection needs it, and the type that it leads to.
    pub(super) fn key(&mut self, collection: &Expr, key: Expr) -> Checked<(Expr, Type)> {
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
                self.advise(
                    key.span,
                    "a grid is indexed by a position",
                    "a rectangle is written with its corners: `grid[(top, left)..(bottom, right)]`",
                )
            }
            Type::Grid(_) if key.ty == Type::Int => self.advise(
                key.span,
                "a grid is indexed by a position",
                "write `grid[row, col]` or `grid[p]`",
            ),
            Type::Grid(grid) => {
                let position = self.coerce(key, &Type::position(grid.rank), "a grid's index")?;
                Ok((wrapped(collection, position), grid.cell()))
            }
            Type::Set(_) => self.advise(
                collection.span,
                "a set has no indexes",
                "write `first(s)`, or `list(s)[i]` for its sorted items",
            ),
            other => self.refuse(collection.span, format!("cannot index {other}")),
        }
    }

    /// `Index`, or `Lookup` with a default.
    pub(super) fn element(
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

    /// The current grid's cell at a position that needs no wrapping.
    pub(super) fn cell_at(&mut self, pos: Expr) -> Checked<Expr> {
        let (grid, span) = (self.grid(pos.span)?, pos.span);
        let ty = grid.ty.grid().map_or(Type::Char, |grid| grid.cell());
        let cell = Expr::op(Op::Index, vec![grid, pos], ty, span);
        Ok(match self.listed_cells() {
            Some(cells) => cells.read(span).item(cell),
            None => cell,
        })
    }

    fn member(&mut self, owner: &'a ast::Expr, name: &'a Name, span: Span) -> Checked<Expr> {
        if let Some(word @ ("cycle" | "best")) =
            owner.as_name().filter(|word| self.lookup(word).is_none())
        {
            return self.about_run(word, name, &[], span);
        }
        let value = self.expr(owner)?;
        if matches!(name.text.as_str(), "level" | "row" | "col") {
            self.guess(&value.ty, Type::position(self.rank(span)));
        }
        if let Some(index) = field_index(&value.ty, &name.text) {
            return Ok(value.field(index));
        }
        match &value.ty {
            Type::Agent(_) => self.agent_member(value, name),
            Type::List(item)
                if matches!(**item, Type::Agent(_)) && !self.is_callable(&name.text) =>
            {
                self.advise(
                    span,
                    format!("a group has no `{}`; its members do", name.text),
                    "go over them: `for a in group`",
                )
            }
            _ if self.is_callable(&name.text) => {
                self.call(name, std::slice::from_ref(owner), None, span)
            }
            ty => {
                let functions = library::functions().map(|function| function.name());
                let candidates: Vec<&str> = field_names(ty).into_iter().chain(functions).collect();
                let fault =
                    Diagnostic::scenario(format!("{ty} has no `{}`", name.text)).at(name.span);
                Err(self.report(Box::new(Diagnostic {
                    help: Self::suggestion(&name.text, &candidates),
                    ..*fault
                })))
            }
        }
    }

    /// The value of the first arm that matches, or `otherwise`, or an error.
    pub(super) fn value_arms(
        &mut self,
        subject: &Expr,
        arms: &'a [Arm<ast::Expr>],
        otherwise: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let (tests, values) = self.linked(arms.len(), span, |this| {
            let tests = all(arms.iter().map(|arm| this.arm_test(subject, arm)));
            Ok((tests, all(arms.iter().map(|arm| this.expr(&arm.body)))?))
        })?;
        let values = match &otherwise {
            Some(cell) => {
                all(values.into_iter().map(|value| self.coerce(value, &cell.ty, "a cell")))?
            }
            None => self.reconcile(values, true, "every arm")?,
        };
        let ty = values.first().map_or(Type::Int, |first| first.ty.clone());
        let last = otherwise.unwrap_or_else(|| no_arm(subject, ty, span));
        Ok(tests?
            .into_iter()
            .zip(values)
            .rev()
            .fold(last, |rest, (test, value)| Expr::choice(test, value, rest)))
    }

    pub(super) fn arm_test<Body>(&mut self, subject: &Expr, arm: &'a Arm<Body>) -> Checked<Expr> {
        let matches = self.pattern_test(subject, &arm.pattern);
        let guard = arm
            .guard
            .as_ref()
            .map_or(Ok(Expr::bool(true, subject.span)), |guard| self.condition(guard));
        Ok(matches?.and(guard?))
    }

    fn pattern_test(&mut self, subject: &Expr, pattern: &'a ast::Expr) -> Checked<Expr> {
        let anything = Expr::bool(true, pattern.span);
        match &*pattern.kind {
            ExprKind::Name(name) if name.text == "_" => Ok(anything),
            ExprKind::Binary(Operator::Union, left, right) => {
                Ok(self.pattern_test(subject, left)?.or(self.pattern_test(subject, right)?))
            }
            ExprKind::Tuple(parts) if parts.len() == subject.ty.fields().len() => {
                let tests = all(parts
                    .iter()
                    .enumerate()
                    .map(|(index, part)| self.pattern_test(&subject.clone().field(index), part)))?;
                Ok(tests.into_iter().rev().fold(anything, |rest, test| test.and(rest)))
            }
            _ => self.expr(pattern).and_then(|wanted| self.is_or_is_in(subject.clone(), wanted)),
        }
    }
}

pub fn no_arm(subject: &Expr, ty: Type, span: Span) -> Expr {
    Expr::fail(
        vec![Expr::text("no arm matches ", span), subject.clone()],
        "add an arm for it, or a last arm `_ => …`",
        ty,
        span,
    )
}

/// The position brought onto the grid, if its edges wrap.
pub fn wrapped(grid: &Expr, position: Expr) -> Expr {
    if grid.ty.grid().is_none_or(|grid| grid.edges != Edges::Wrap) {
        return position;
    }
    let (ty, span) = (position.ty.clone(), position.span);
    let size = Expr::op(Op::Size, vec![grid.clone()], ty.clone(), span);
    Expr::op(Op::Arithmetic(Arithmetic::Remainder), vec![position, size], ty, span)
}

fn field_names(ty: &Type) -> Vec<&str> {
    match (ty, ty.rank()) {
        (Type::Tuple(_, Some(names)), _) => names.iter().map(String::as_str).collect(),
        (_, Some(rank)) => ["level", "row", "col"][3 - usize::from(rank)..].to_vec(),
        _ => Vec::new(),
    }
}

pub fn field_index(ty: &Type, name: &str) -> Option<usize> {
    field_names(ty).iter().position(|own| *own == name)
}
