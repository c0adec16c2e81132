//! Lowers loops, and `break`, `continue`, `return` and `stop` among actions.
//!
//! The IR has no jump. Each of these sets a flag, and all that it passes over tests that flag. So
//! backtracking undoes a jump as it undoes any other change.

use super::{Checked, Checker, all};
use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Block, Clause, Expr, Reason, Slot, SlotSet, Type, Usage};
use crate::syntax::ast::{self, Statement};

const CONTINUED: i64 = 1;
const LEFT: i64 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Loop,
    Rule,
    /// With the slot for its value.
    Function(Slot),
}

/// A construct that is being lowered, and its flag once something has jumped out of it.
pub struct Landing {
    construct: Construct,
    flag: Option<Slot>,
}

/// The parts of a loop.
struct Rounds {
    opening: Block,
    body: Block,
    /// Whether another round may begin.
    goes_on: Expr,
    flag: Option<Slot>,
}

fn flag_is(flag: Slot, value: i64, span: Span) -> Expr {
    Expr::load(flag, Type::Int, span).is(value)
}

fn lowered(flag: Option<Slot>, span: Span) -> Block {
    flag.map(|flag| ActionKind::Let(flag, Expr::int(0, span)).at(span)).into_iter().collect()
}

impl<'a> Checker<'a> {
    fn flags(&self) -> impl Iterator<Item = Slot> {
        let stopped = self.run.as_ref().and_then(|run| run.stopped);
        self.landings.iter().filter_map(|landing| landing.flag).chain(stopped)
    }

    /// Whether the block has not jumped, if it can.
    pub(super) fn has_not_jumped(&self, block: &[Action], span: Span) -> Option<Expr> {
        self.flags().next()?;
        let written = Usage::of(block).writes();
        let raised = self.flags().filter(|flag| written.contains(flag));
        raised.map(|flag| flag_is(flag, 0, span)).reduce(Expr::and)
    }

    fn with_landing<T>(
        &mut self,
        construct: Construct,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Slot>) {
        self.landings.push(Landing { construct, flag: None });
        let lowered = lower(self);
        (lowered, self.landings.pop().and_then(|landing| landing.flag))
    }

    /// The body of a function or of a rule, which `return` ends.
    pub(super) fn returning(
        &mut self,
        construct: Construct,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Checked<Block>,
    ) -> Checked<Block> {
        let (body, flag) = self.with_landing(construct, lower);
        Ok([lowered(flag, span), body?].concat())
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.landings.last().is_some_and(|landing| landing.construct == Construct::Loop)
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.landings.iter().any(|landing| matches!(landing.construct, Construct::Function(_)))
    }

    fn raise(&mut self, landing: usize, value: i64, span: Span) -> Action {
        let flag = self.landings[landing].flag.unwrap_or_else(|| self.new_variable("", &Type::Int));
        self.landings[landing].flag = Some(flag);
        Action::assign(flag, Expr::int(value, span), span)
    }

    /// `break` or `continue`.
    pub(super) fn leave_round(&mut self, word: &str, span: Span) -> Checked<Block> {
        if !self.is_in_loop() {
            let help =
                "it stands in the braces of `for`, `while` or `repeat`; `return` ends a rule";
            return self.advise(span, format!("`{word}` is outside any loop"), help);
        }
        let value = if word == "break" { LEFT } else { CONTINUED };
        Ok(vec![self.raise(self.landings.len() - 1, value, span)])
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<&'a ast::Expr>,
        span: Span,
    ) -> Checked<Block> {
        let mut block = Block::new();
        match (self.landings.first().map(|landing| landing.construct), value) {
            (Some(Construct::Function(result)), Some(value)) => {
                let value = self.right_side(value, &mut block)?;
                block.push(Action::assign(result, value, span));
            }
            (Some(Construct::Rule), None) => {}
            (Some(Construct::Function(_)), None) => {
                return self.advise(
                    span,
                    "a `fn` returns a value",
                    "write the value after `return`",
                );
            }
            (Some(Construct::Rule), Some(_)) => {
                return self.advise(
                    span,
                    "a rule has no value to return",
                    "write `fn` for something with a value",
                );
            }
            _ => {
                return self.advise(
                    span,
                    "`return` is outside any `fn` or `rule`",
                    "`stop => value` ends a run",
                );
            }
        }
        block.push(self.raise(0, LEFT, span));
        Ok(block)
    }

    fn rounds(&mut self, body: &'a [Statement], span: Span) -> Checked<Rounds> {
        let (body, flag) = self.with_landing(Construct::Loop, |this| this.block(body));
        let body = body?;
        let own = flag.map(|flag| flag_is(flag, LEFT, span).not());
        let tests = own.into_iter().chain(self.has_not_jumped(&body, span));
        let goes_on = tests.reduce(Expr::and).unwrap_or(Expr::bool(true, span));
        let reset = flag.map(|flag| Action::assign(flag, Expr::int(0, span), span));
        Ok(Rounds {
            opening: lowered(flag, span),
            body: reset.into_iter().chain(body).collect(),
            goes_on,
            flag,
        })
    }

    pub(super) fn for_loop(
        &mut self,
        clauses: &'a [ast::Clause],
        body: &'a [Statement],
        span: Span,
    ) -> Checked<Block> {
        self.lint_loop(clauses, body);
        let clauses = all(clauses.iter().map(|clause| self.clause(clause)));
        let Rounds { opening, body, goes_on, .. } = self.rounds(body, span)?;
        let body = self.while_present(body, span);
        let nest = |body, clause| match clause {
            Clause::For(slot, source) => vec![self.each(slot, source, body, goes_on.clone(), span)],
            filter => Action::branch(filter.expr().clone(), body, Vec::new(), span),
        };
        Ok([opening, clauses?.concat().into_iter().rev().fold(body, nest)].concat())
    }

    pub(super) fn while_loop(
        &mut self,
        condition: &'a ast::Expr,
        body: &'a [Statement],
        span: Span,
    ) -> Checked<Block> {
        let condition = self.condition(condition);
        let Rounds { mut opening, body, goes_on, .. } = self.rounds(body, span)?;
        let goes_on = self.still_present(&body).into_iter().fold(goes_on, Expr::and);
        opening.push(ActionKind::While(goes_on.and(condition?), body).at(span));
        Ok(opening)
    }

    pub(super) fn repeat(&mut self, body: &'a [Statement], span: Span) -> Checked<Block> {
        let Rounds { mut opening, body, goes_on, flag } = self.rounds(body, span)?;
        let test = Action::require(goes_on, Reason::Stated, span);
        let body: Block = test.into_iter().chain(self.while_present(body, span)).collect();
        let mut unwatched: SlotSet = self.flags().chain(flag).collect();
        unwatched.extend(self.run.iter().flat_map(|run| run.unwatched()));
        // With another seed, a state that returns is no sign of an endless loop.
        let seed = self.scope.generator.as_ref().map(|generator| generator.seed);
        let watched = (&Usage::of(&body).writes() - &unwatched).into_iter().chain(seed).collect();
        opening.push(ActionKind::Repeat(body, watched).at(span));
        Ok(opening)
    }
}
