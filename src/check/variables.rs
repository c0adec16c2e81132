//! Lowers `var`, and the actions that put an item into a variable or take one out.

use super::scope::{Binding, Role};
use super::{Checked, Checker, Reported};
use crate::diagnostic::Span;
use crate::ir::{ActionKind, Block, Expr, Lets, Op, Type, lets_then};
use crate::syntax::ast::{self, ExprKind, Name, Operator, Pattern};

/// A variable's name, with its role and its first value.
pub type Declared<'a> = (&'a Name, Checked<(Role, Expr)>);

impl<'a> Checker<'a> {
    /// What the declaration needs first goes into `lets`.
    pub(super) fn variables(
        &mut self,
        variable: &'a ast::Variable,
        value: Checked<Expr>,
        lets: &mut Lets,
    ) -> Vec<Declared<'a>> {
        if let Pattern::Name(name) = &variable.pattern {
            return vec![(name, self.variable(variable, name, value, lets))];
        }
        let parts =
            self.destructure(&variable.pattern, value).into_iter().map(|(_, part)| match part {
                Binding::Value(value) => Ok((Role::Plain, value)),
                _ => Err(Reported),
            });
        variable.pattern.names().into_iter().zip(parts).collect()
    }

    /// A value that several variables will take their parts of is computed once.
    pub(super) fn shared_among(
        &mut self,
        pattern: &Pattern,
        value: Checked<Expr>,
        lets: &mut Lets,
    ) -> Checked<Expr> {
        value.map(
            |value| {
                if let Pattern::Name(_) = pattern { value } else { self.share(value, "", lets) }
            },
        )
    }

    fn variable(
        &mut self,
        variable: &'a ast::Variable,
        name: &Name,
        value: Checked<Expr>,
        lets: &mut Lets,
    ) -> Checked<(Role, Expr)> {
        if let Some(default) = &variable.default {
            let value = value?;
            let Type::Map(_, wanted) = &value.ty else {
                return self.refuse(
                    default.span,
                    format!("only a map has a `default`, and this is {}", value.ty),
                );
            };
            let default = self.typed(default, wanted, "the default")?;
            if default.as_constant().is_none() {
                return self.advise(
                    default.span,
                    "a map's `default` must be written out",
                    "`m.get(key, value)` takes any value",
                );
            }
            return Ok((Role::Defaulted(Box::new(default)), value));
        }
        let Some(range) = &variable.range else { return Ok((Role::Plain, value?)) };
        let ends = self.range_ends(range, &Type::Int);
        let value = self.coerce(value?, &Type::Int, "a variable with a range");
        let (low, high) = ends?;
        let role = Role::Ranged(Box::new((self.share(low, "", lets), self.share(high, "", lets))));
        Ok((role.clone(), self.admitted(value?, &role, &name.text)))
    }

    pub(super) fn var_statement(
        &mut self,
        variable: &'a ast::Variable,
        span: Span,
    ) -> Checked<Block> {
        let (mut before, mut lets, mut block) = (Block::new(), Lets::new(), Ok(Block::new()));
        let value = self.right_side(&variable.value, &mut before);
        self.lint_shadowing(&variable.pattern, &value);
        let value = self.shared_among(&variable.pattern, value, &mut lets);
        for (name, declared) in self.variables(variable, value, &mut lets) {
            let declared =
                declared.map(|(role, value)| (self.new_place(&name.text, &value.ty, role), value));
            let binding =
                declared.clone().map_or(Binding::Broken, |(place, _)| Binding::Place(place));
            self.scope.locals.push((&name.text, binding));
            block = declared.and_then(|(place, value)| {
                Ok([block?, vec![ActionKind::Let(place.slot, value).at(span)]].concat())
            });
        }
        Ok([before, lets_then(lets, block?)].concat())
    }

    /// The value for the keys that a map lacks, if the expression is the name that was given one.
    pub(super) fn default_of(&self, written: &ast::Expr, map: &Expr) -> Option<Expr> {
        let (ExprKind::Name(name) | ExprKind::Member(_, name)) = &*written.kind else {
            return None;
        };
        let slot = map.as_op(Op::Index).map_or(map, |args| &args[0]).as_load()?;
        let is_named = self.slots[slot].name.rsplit('.').next() == Some(&name.text);
        self.defaults.get(&slot).filter(|_| is_named).cloned()
    }

    /// Whether the scenario has a function, a rule or a run of this name.
    pub(super) fn defines(&self, name: &str) -> bool {
        matches!(
            self.lookup(name),
            Some(Binding::Function(..) | Binding::Rule(..) | Binding::Run(_))
        )
    }

    /// The value after an `=`, which may be taken out of a variable by actions that go into `before`.
    pub(super) fn right_side(&mut self, value: &'a ast::Expr, before: &mut Block) -> Checked<Expr> {
        match &*value.kind {
            ExprKind::Call(name, args)
                if let ("pop" | "pop_first", [place]) = (name.text.as_str(), &args[..])
                    && !self.defines(&name.text) =>
            {
                self.pop(place, name.text == "pop_first", value.span, before)
            }
            _ => self.expr(value),
        }
    }

    fn list_or_set(&mut self, collection: &Expr) -> Checked<Type> {
        match &collection.ty {
            Type::List(item) | Type::Set(item) => Ok(Type::clone(item)),
            other => self.refuse(
                collection.span,
                format!("this must be a list or a set, but it is {other}"),
            ),
        }
    }

    pub(super) fn pop(
        &mut self,
        place: &'a ast::Expr,
        is_first: bool,
        span: Span,
        block: &mut Block,
    ) -> Checked<Expr> {
        let mut lets = Lets::new();
        let target = self.target(place, &mut lets)?;
        let (old, ty) = (target.old.clone(), self.list_or_set(&target.old)?);
        let nothing = vec![Expr::text("there is no item to take out", span)];
        let nothing = Expr::fail(nothing, "test `count(xs) > 0` first", ty.clone(), span);
        let is_set = matches!(old.ty, Type::Set(_));
        let last = old.clone().length().plus(-1);
        let item = if is_set {
            self.library(if is_first { "min" } else { "max" }, vec![old.clone()], span)?
        } else {
            old.clone().item(if is_first { Expr::int(0, span) } else { last.clone() })
        };
        let item =
            self.share(Expr::choice(old.clone().length().is(0), nothing, item), "", &mut lets);
        let removal = if is_set {
            self.update(
                target,
                Some(Operator::Subtract),
                Expr::op(Op::Set, vec![item.clone()], old.ty, span),
                span,
            )?
        } else {
            let (op, count) =
                if is_first { (Op::Drop, Expr::int(1, span)) } else { (Op::Take, last) };
            self.update(target, None, Expr::op(op, vec![old.clone(), count], old.ty, span), span)?
        };
        block.extend(lets_then(lets, removal));
        Ok(item)
    }

    pub(super) fn push(
        &mut self,
        place: &'a ast::Expr,
        item: &'a ast::Expr,
        is_first: bool,
        span: Span,
    ) -> Checked<Block> {
        let mut lets = Lets::new();
        let (target, item) = (self.target(place, &mut lets), self.expr(item));
        let target = target?;
        let (old, ty) = (target.old.clone(), self.list_or_set(&target.old)?);
        let item = self.coerce(item?, &ty, "the new item")?;
        let is_set = matches!(old.ty, Type::Set(_));
        let ty = self.resolve(&old.ty);
        let one = Expr::op(if is_set { Op::Set } else { Op::List }, vec![item], ty.clone(), span);
        let block = match is_first && !is_set {
            true => {
                self.update(target, None, Expr::op(Op::Concat, vec![one, old], ty, span), span)?
            }
            false => self.update(target, Some(Operator::Add), one, span)?,
        };
        Ok(lets_then(lets, block))
    }
}
