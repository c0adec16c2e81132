//! Lowers assignment.

use super::expressions::{field_index, wrapped};
use super::runs::Zone;
use super::scope::{Binding, Place, Role};
use super::subgrids::is_rectangle;
use super::{Checked, Checker, Reported, all};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Comparison, Expr, Lets, Op, Type, after, lets_then,
};
use crate::syntax::ast::{self, ExprKind, Name, Operator};
use crate::value::Value;

/// A place, and the steps that lead from it to the part that is assigned.
pub struct Target {
    place: Place,
    path: Vec<Step>,
    /// The part's value before the assignment.
    pub old: Expr,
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
        let mut before = Block::new();
        if let ExprKind::Tuple(places) = &*left.kind {
            let whole = self.right_side(right, &mut before)?;
            return Ok([before, self.exchange(places, whole, span)?].concat());
        }
        if left.as_name() == Some("cost") && self.lookup("cost").is_none() {
            return self.cost(operator, right, span);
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

        let value = self.right_side(right, &mut before);
        Ok([before, self.assign(left, operator, value, span)?].concat())
    }

    /// `a, b = b, a`: every value is computed before the first is stored.
    fn exchange(&mut self, places: &'a [ast::Expr], whole: Expr, span: Span) -> Checked<Block> {
        let mut lets = Lets::new();
        if whole.ty.fields().len() != places.len() {
            let message = format!("this must give {} values, one for each place", places.len());
            return self.refuse(whole.span, message);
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
        let block = match &*left.kind {
            ExprKind::Index(owner, key)
                if let ExprKind::Binary(Operator::Range, ..) = *key.kind =>
            {
                let target = self.target(owner, &mut lets)?;
                if !is_rectangle(&target.old, key) {
                    return self.advise(
                        left.span,
                        "a slice cannot be assigned",
                        "join the parts, as in `xs = take(xs, i) + ys + drop(xs, j)`",
                    );
                }
                self.assign_rectangle(target, key, operator, value?, span)?
            }
            _ => {
                let target = self.target(left, &mut lets)?;
                self.update(target, operator, value?, span)?
            }
        };
        Ok(lets_then(lets, block))
    }

    pub(super) fn update(
        &mut self,
        target: Target,
        operator: Option<Operator>,
        value: Expr,
        span: Span,
    ) -> Checked<Block> {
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
        Ok(match operator {
            Some(update @ (Operator::Add | Operator::Subtract))
                if target.path.is_empty()
                    && target.place.member.is_none()
                    && grows_in_place(&target.old.ty, update) =>
            {
                self.change_items(&target.place, update, value, span)?
            }
            Some(update) => {
                let value = self.operate(update, target.old.clone(), value, span)?;
                self.store(target, value, span)?
            }
            None => self.store(target, value, span)?,
        })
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
    ) -> Checked<Block> {
        let grid = self.run.as_ref().and_then(|run| run.grid.clone()).filter(|_| path.is_empty());
        let value = match grid {
            Some(grid) if grid.slot == place.slot => self.with_run_edges(value)?,
            Some(indexes) if self.listed_cells().is_some_and(|cells| cells.slot == place.slot) => {
                let mut lets = Lets::new();
                let value = self
                    .coerce(value, &old.ty, "the new value")
                    .map(|value| self.share(value, "", &mut lets))?;
                let parts = [indexes, place].into_iter().enumerate();
                return Ok(lets_then(
                    lets,
                    parts
                        .map(|(index, place)| Self::write(&place, value.clone().field(index), span))
                        .collect(),
                ));
            }
            _ => value,
        };
        let is_direct = |path: &[Step]| match path {
            [Step::Field(grid, _)] => grid.ty.listed_cell().is_some(),
            _ => path.is_empty(),
        };
        let mut value = self.coerce(value, &old.ty, "the new value")?;
        while let Some(step) = path.pop() {
            value = match step {
                Step::Key(_, key) if is_direct(&path) && place.member.is_none() => {
                    return Ok(vec![
                        ActionKind::Change(place.slot, Change::Store(key), value).at(span),
                    ]);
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
        Ok(vec![Self::write(&place, self.admitted(value.at(span), &place.role, &name), span)])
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

    pub(super) fn target(&mut self, expr: &'a ast::Expr, lets: &mut Lets) -> Checked<Target> {
        let span = expr.span;
        match &*expr.kind {
            ExprKind::Name(name) => match (self.lookup(&name.text), name.text.as_str()) {
                (Some(binding), _) => self.assignable(binding, name),
                (None, "grid") => self.grid_target(span),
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
                    (Type::Tuple(..) | Type::Text, _) if target.old.ty.listed_cell().is_none() => {
                        self.advise(
                            span,
                            format!("this part of {} cannot be assigned", target.old.ty),
                            "keep the items in a list",
                        )
                    }
                    _ => {
                        let default = self.default_of(owner, &target.old);
                        self.part_at(target, key, default, span, lets)
                    }
                }
            }
            _ => self.refuse(span, "this must be a `var`, an agent's field or `grid`"),
        }
    }

    fn grid_target(&mut self, span: Span) -> Checked<Target> {
        let grid = self.grid_place(span)?;
        Ok(Target {
            place: self.listed_cells().unwrap_or(grid),
            path: Vec::new(),
            old: self.grid_value(span)?,
        })
    }

    /// The item, the entry or the cell at this key. `default` is a map's.
    pub(super) fn part_at(
        &mut self,
        mut target: Target,
        mut key: Expr,
        default: Option<Expr>,
        span: Span,
        lets: &mut Lets,
    ) -> Checked<Target> {
        if target.old.ty.listed_cell().is_some() {
            key = self.element(Op::Index, target.old.clone().field(0), key, None, span)?;
            // A run keeps the cells of its grid in a variable of their own.
            let is_apart = target.path.is_empty() && target.place.ty.listed_cell().is_none();
            target = if is_apart { Target::of(target.place, span) } else { into_field(target, 1) };
        }
        let (key, ty) = self.key(&target.old, key)?;
        let mut target = into_key(target, self.share_briefly(key, "", lets), ty, span);
        if let (Some(default), Some(args)) = (default, target.old.as_op(Op::Index)) {
            target.old =
                Expr::op(Op::Lookup, [args, &[default]].concat(), target.old.ty.clone(), span);
        }
        Ok(target)
    }

    fn assignable(&mut self, binding: Binding<'a>, name: &Name) -> Checked<Target> {
        match binding {
            Binding::Place(place) => {
                Ok(Target::of(Place { ty: self.resolve(&place.ty), ..place }, name.span))
            }
            Binding::Broken => Err(Reported),
            _ if self.zone() == Zone::Top || self.is_in_function() => self.advise(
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
                    (self.grid_target(name.span)?, self.position_of(agent)?.read(name.span));
                match grid.old.ty.grid() {
                    Some(ty) => Ok(into_key(grid, pos, ty.cell(), name.span)),
                    None => {
                        let index =
                            Expr::op(Op::Index, vec![grid.old.field(0), pos], Type::Int, name.span);
                        let ty = grid.place.ty.item().unwrap_or_default();
                        Ok(into_key(Target::of(grid.place, name.span), index, ty, name.span))
                    }
                }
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
