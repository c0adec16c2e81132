//! Lowers `var` and assignment.

use super::expressions::{field_index, wrapped};
use super::runs::Zone;
use super::scope::{Binding, Place, Role};
use super::{Checked, Checker, Reported, all};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Comparison, Expr, Lets, Op, Type, after, lets_then,
};
use crate::syntax::ast::{self, ExprKind, Name, Operator};
use crate::value::Value;

/// A place, and the steps that lead from it to the part that is assigned.
struct Target {
    place: Place,
    path: Vec<Step>,
    /// The part's value before the assignment.
    old: Expr,
}

/// One step into a value, with the value that it is taken from.
enum Step {
    Key(Expr, Expr),
    Field(Expr, usize),
}

impl Target {
    fn of(place: Place, span: Span) -> Self {
        Self { old: place.read(span), place, path: Vec::new() }
    }
}

impl<'a> Checker<'a> {
    /// The two ends of `low..high`.
    pub(super) fn range_ends(&mut self, range: &'a ast::Expr, ty: &Type) -> Checked<(Expr, Expr)> {
        let ExprKind::Binary(Operator::Range, low, high) = &*range.kind else {
            return self.refuse(range.span, "this must be a range, such as `1..10`");
        };
        let (low, high) =
            (self.typed(low, ty, "a range's start"), self.typed(high, ty, "a range's end"));
        Ok((low?, high?))
    }

    /// A variable's role and its first value. The ends of its range go into `lets`.
    pub(super) fn variable(
        &mut self,
        variable: &'a ast::Variable,
        lets: &mut Lets,
    ) -> Checked<(Role, Expr)> {
        let Some(range) = &variable.range else {
            return Ok((Role::Plain, self.expr(&variable.value)?));
        };
        let (ends, value) = (
            self.range_ends(range, &Type::Int),
            self.typed(&variable.value, &Type::Int, "a variable with a range"),
        );
        let (low, high) = ends?;
        let role = Role::Ranged(Box::new((self.share(low, "", lets), self.share(high, "", lets))));
        Ok((role.clone(), self.admitted(value?, &role, &variable.name.text)))
    }

    /// The value, or an error at run time if a place with this role cannot hold it.
    pub(super) fn admitted(&mut self, value: Expr, role: &Role, name: &str) -> Expr {
        let (mut lets, span) = (Lets::new(), value.span);
        let text = |text: &str| Expr::text(text, span);
        let grid = self.current_grid(span);
        let (value, fits, message, help) = match (role, grid) {
            (Role::Ranged(ends), _) => {
                let (low, high) = &**ends;
                let value = self.share_briefly(value, "", &mut lets);
                let fits = value
                    .clone()
                    .compare(Comparison::GreaterOrEqual, low.clone())
                    .and(value.clone().compare(Comparison::LessOrEqual, high.clone()));
                let message = vec![
                    text(&format!("`{name}` would be ")),
                    value.clone(),
                    text(", outside its range "),
                    low.clone(),
                    text(".."),
                    high.clone(),
                ];
                (value, fits, message, "to rule this out, `require` it before the assignment")
            }
            (Role::Position, Some(grid)) => {
                let value = self.share_briefly(wrapped(&grid, value), "", &mut lets);
                let message = vec![
                    text("an agent cannot be placed at "),
                    value.clone(),
                    text(", which is off the grid"),
                ];
                (
                    value.clone(),
                    super::forms::on_grid(&grid, &value),
                    message,
                    "a position is (row, col), and both count from 0",
                )
            }
            _ => return value,
        };
        let refusal = Expr::fail(message, help, value.ty.clone(), span);
        after(lets, Expr::choice(fits, value, refusal))
    }

    pub(super) fn assignment(
        &mut self,
        left: &'a ast::Expr,
        operator: Option<Operator>,
        right: &'a ast::Expr,
        span: Span,
    ) -> Checked<Block> {
        if let ExprKind::Tuple(places) = &*left.kind {
            return self.exchange(places, right, span);
        }
        // `xs = xs + ys` is `xs += ys`, which does not copy a collection.
        let (operator, right) = match (operator, &*right.kind) {
            (None, ExprKind::Binary(update @ (Operator::Add | Operator::Subtract), same, rest))
                if same.as_name().is_some_and(|name| left.as_name() == Some(name)) =>
            {
                (Some(*update), rest)
            }
            _ => (operator, right),
        };
        let value = self.expr(right);
        self.assign(left, operator, value, span)
    }

    /// `a, b = b, a`: every value is computed before the first is stored.
    fn exchange(
        &mut self,
        places: &'a [ast::Expr],
        right: &'a ast::Expr,
        span: Span,
    ) -> Checked<Block> {
        let (mut lets, whole) = (Lets::new(), self.expr(right)?);
        if whole.ty.fields().len() != places.len() {
            let message = format!("this must give {} values, one for each place", places.len());
            return self.refuse(right.span, message);
        }
        let values: Vec<Expr> = match whole.as_op(Op::Tuple) {
            Some(parts) => {
                parts.iter().map(|part| self.share(part.clone(), "", &mut lets)).collect()
            }
            None => {
                let whole = self.share(whole, "", &mut lets);
                (0..places.len()).map(|index| whole.clone().field(index)).collect()
            }
        };
        let stores = places.iter().zip(values);
        let stores = all(stores.map(|(place, value)| self.assign(place, None, Ok(value), span)))?;
        Ok(lets_then(lets, stores.concat()))
    }

    fn assign(
        &mut self,
        left: &'a ast::Expr,
        operator: Option<Operator>,
        value: Checked<Expr>,
        span: Span,
    ) -> Checked<Block> {
        let mut lets = Lets::new();
        let (target, value) = (self.target(left, &mut lets)?, value?);
        if let Role::Tally = target.place.role
            && (!target.path.is_empty()
                || operator != Some(Operator::Add)
                    && (operator != Some(Operator::Subtract) || !target.old.ty.is_flat()))
        {
            return self.advise(
                span,
                "a tally is only added to, with `+=`",
                "declare it with `var` to change it in other ways",
            );
        }
        let block = match operator {
            Some(update @ (Operator::Add | Operator::Subtract))
                if target.path.is_empty()
                    && target.place.member.is_none()
                    && grows_in_place(&target.old.ty, update) =>
            {
                self.change_items(&target.place, update, value, span)?
            }
            Some(update) => {
                let value = self.operate(update, target.old.clone(), value, span)?;
                vec![self.store(target, value, span)?]
            }
            None => vec![self.store(target, value, span)?],
        };
        Ok(lets_then(lets, block))
    }

    /// Writes a whole place, with no check of the value.
    pub(super) fn write(place: &Place, value: Expr, span: Span) -> Action {
        ActionKind::Change(
            place.slot,
            place.member.clone().map_or(Change::Replace, Change::Store),
            value,
        )
        .at(span)
    }

    fn store(
        &mut self,
        Target { place, mut path, old }: Target,
        value: Expr,
        span: Span,
    ) -> Checked<Action> {
        let value = if self
            .run
            .as_ref()
            .and_then(|run| run.grid.as_ref())
            .is_some_and(|grid| grid.slot == place.slot)
            && path.is_empty()
        {
            self.with_run_edges(value)?
        } else {
            value
        };
        let mut value = self.coerce(value, &old.ty, "the new value")?;
        while let Some(step) = path.pop() {
            value = match step {
                Step::Key(_, key) if path.is_empty() && place.member.is_none() => {
                    return Ok(ActionKind::Change(place.slot, Change::Store(key), value).at(span));
                }
                Step::Key(whole, key) => {
                    Expr::op(Op::Replaced, vec![whole.clone(), key, value], whole.ty, span)
                }
                Step::Field(whole, index) => {
                    let field = |own: usize| {
                        if own == index { value.clone() } else { whole.clone().field(own) }
                    };
                    Expr::op(
                        Op::Tuple,
                        (0..whole.ty.fields().len()).map(field).collect(),
                        whole.ty.clone(),
                        span,
                    )
                }
            };
        }
        let name = self.slots[place.slot].name.clone();
        Ok(Self::write(&place, self.admitted(value.at(span), &place.role, &name), span))
    }

    fn change_items(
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
        let given = match &items.ty {
            Type::List(item) | Type::Set(item) if self.unify(item, &wanted) => Type::clone(item),
            _ => {
                let brackets = if matches!(place.ty, Type::List(_)) { "`[x]`" } else { "`{x}`" };
                return self.advise(
                    items.span,
                    format!("{} cannot be changed by {}", self.resolve(&place.ty), items.ty),
                    format!(
                        "the right side is a collection of the same items; write {brackets} for one"
                    ),
                );
            }
        };
        if let Some([only]) = items.as_op(Op::List).or(items.as_op(Op::Set)) {
            return Ok(vec![change(only.clone())]);
        }
        let item = self.slot("", &given);
        Ok(vec![ActionKind::For(item, items, vec![change(Expr::load(item, given, span))]).at(span)])
    }

    /// The place that an expression names, if it names a whole one.
    pub(super) fn whole_place(&mut self, expr: &'a ast::Expr, lets: &mut Lets) -> Checked<Place> {
        match self.target(expr, lets)? {
            target if target.path.is_empty() => Ok(target.place),
            _ => self.refuse(expr.span, "this must be a whole `var`, an agent's field or `grid`"),
        }
    }

    fn target(&mut self, expr: &'a ast::Expr, lets: &mut Lets) -> Checked<Target> {
        let span = expr.span;
        match &*expr.kind {
            ExprKind::Name(name) => match (self.lookup(&name.text), name.text.as_str()) {
                (Some(binding), _) => self.assignable(binding, name),
                (None, "grid") => Ok(Target::of(self.grid_place(span)?, span)),
                (None, "pos" | "heading" | "cell") => {
                    let agent = self.acting_agent(&format!("`{}`", name.text), span)?;
                    self.agent_target(&agent, name)
                }
                (None, "time" | "cost" | "case") => {
                    self.refuse(span, format!("`{}` cannot be assigned", name.text))
                }
                (None, _) => Err(self.unknown(name, "variable")),
            },
            ExprKind::Member(owner, name) => {
                let value = self.expr(owner)?;
                if let Type::Agent(_) = value.ty {
                    let agent = self.share(value, "", lets);
                    return self.agent_target(&agent, name);
                }
                let Some(index) = field_index(&value.ty, &name.text) else {
                    return self.refuse(
                        name.span,
                        format!("{} has no `{}` to assign", value.ty, name.text),
                    );
                };
                self.target(owner, lets).map(|target| into_field(target, index))
            }
            ExprKind::Index(owner, key) => {
                let (target, key) = (self.target(owner, lets), self.expr(key));
                let (target, key) = (target?, key?);
                match (&target.old.ty, key.as_constant()) {
                    (Type::Tuple(fields, _), Some(Value::Int(index)))
                        if (0..fields.len() as i64).contains(index) =>
                    {
                        Ok(into_field(target, *index as usize))
                    }
                    (Type::Tuple(..) | Type::Text, _) => self.advise(
                        span,
                        format!("this part of {} cannot be assigned", target.old.ty),
                        "keep the items in a list",
                    ),
                    _ => {
                        let (key, ty) = self.key(&target.old, key)?;
                        Ok(into_key(target, self.share_briefly(key, "", lets), ty, span))
                    }
                }
            }
            _ => self.refuse(span, "this must be a `var`, an agent's field or `grid`"),
        }
    }

    fn assignable(&mut self, binding: Binding<'a>, name: &Name) -> Checked<Target> {
        match binding {
            Binding::Place(place) => {
                Ok(Target::of(Place { ty: self.resolve(&place.ty), ..place }, name.span))
            }
            Binding::Broken => Err(Reported),
            _ if self.zone() == Zone::Top => self.advise(
                name.span,
                format!("`{}` cannot change", name.text),
                "declare it with `var`",
            ),
            _ => self.advise(
                name.span,
                format!("`{}` cannot change here", name.text),
                "declare a `var` in the run, which can start from its value",
            ),
        }
    }

    fn agent_target(&mut self, agent: &Expr, name: &Name) -> Checked<Target> {
        match self.agent_field(agent, &name.text) {
            Some(binding) => self.assignable(binding, name),
            None if name.text == "cell" => {
                let (grid, pos) =
                    (self.grid_place(name.span)?, self.position_of(agent)?.read(name.span));
                let ty = grid.ty.grid().map_or(Type::Char, |grid| grid.cell());
                Ok(into_key(Target::of(grid, name.span), pos, ty, name.span))
            }
            None => Err(self.no_such_field(agent, name)),
        }
    }
}

fn grows_in_place(ty: &Type, update: Operator) -> bool {
    match ty {
        Type::List(_) | Type::Set(_) => true,
        Type::Text => update == Operator::Add,
        Type::Map(..) => update == Operator::Subtract,
        _ => false,
    }
}

fn into_field(mut target: Target, index: usize) -> Target {
    target.path.push(Step::Field(target.old.clone(), index));
    Target { old: target.old.field(index), ..target }
}

fn into_key(mut target: Target, key: Expr, ty: Type, span: Span) -> Target {
    target.path.push(Step::Key(target.old.clone(), key.clone()));
    Target { old: Expr::op(Op::Index, vec![target.old, key], ty, span), ..target }
}
