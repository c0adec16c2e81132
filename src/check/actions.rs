//! Lowers the statements of a tick, of a rule, and of the top level.

use super::expressions::no_arm;
use super::jumps::Construct;
use super::runs::Zone;
use super::scope::{Binding, Place, Role, Scope};
use super::{Checked, Checker, Reported, all};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Clause, Edges, Expr, Label, Lets, Op, Reason, Rewrite, Slot, Type,
    lets_then,
};
use crate::syntax::ast::{self, Arm, Name, Statement, StatementKind as Kind};
use crate::value::Value;

/// The body, as a branch for each item of the clauses.
pub fn each_choice(clauses: Vec<Clause>, body: Block, span: Span) -> Block {
    clauses.into_iter().rev().fold(body, |body, clause| match clause {
        Clause::For(slot, source) => vec![ActionKind::Choose(slot, source, body).at(span)],
        filter => Action::require(filter.expr().clone(), Reason::Stated, span)
            .into_iter()
            .chain(body)
            .collect(),
    })
}

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement]) -> Checked<Block> {
        self.scoped(|this| this.sequence(&statements.iter().collect::<Vec<_>>()))
    }

    /// The statements in order. A `choose`, a jump, or removing the acting member takes in all after it.
    pub(super) fn sequence(&mut self, statements: &[&'a Statement]) -> Checked<Block> {
        let mut blocks = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let rest = |this: &mut Self| {
                this.nested(statement.span, |this| this.sequence(&statements[index + 1..]))
            };
            if let Kind::Choose(clause) = &statement.kind {
                blocks.push(self.choose_from(clause, statement.span, rest));
                break;
            }
            if let Kind::Chance(clause, weight) = &statement.kind {
                blocks.push(self.chance(clause, weight.as_ref(), statement.span, rest));
                break;
            }
            let locals = self.scope.locals.len();
            let block = self.statement(statement);
            self.note_top_names(statement, locals);
            let present = block.as_ref().ok().and_then(|block| {
                let has_not_jumped = self
                    .has_not_jumped(block, statement.span)
                    .filter(|_| index + 1 < statements.len());
                self.still_present(block).into_iter().chain(has_not_jumped).reduce(Expr::and)
            });
            blocks.push(block);
            if let Some(present) = present {
                blocks.push(
                    rest(self)
                        .map(|rest| Action::branch(present, rest, Vec::new(), statement.span)),
                );
                break;
            }
        }
        Ok(all(blocks.into_iter())?.concat())
    }

    fn alone(&mut self, statement: &'a Statement) -> Checked<Block> {
        self.block(std::slice::from_ref(statement))
    }

    fn statement(&mut self, statement: &'a Statement) -> Checked<Block> {
        self.nested(statement.span, |this| this.statement_kind(&statement.kind, statement.span))
    }

    fn statement_kind(&mut self, kind: &'a Kind, span: Span) -> Checked<Block> {
        let one = |kind: ActionKind| Ok(vec![kind.at(span)]);
        match kind {
            Kind::Const(pattern, value) => {
                let (mut before, mut lets) = (Block::new(), Lets::new());
                let value = self
                    .right_side(value, &mut before)
                    .map(|value| self.share(value, &pattern.names()[0].text, &mut lets));
                self.bind(pattern, value.clone());
                value.map(|_| [before, lets_then(lets, Vec::new())].concat())
            }
            Kind::Var(variable) => self.var_statement(variable, span),
            Kind::Assign(target, operator, value) => {
                self.assignment(target, *operator, value, span)
            }
            Kind::Require(condition) => {
                Ok(Action::require(self.condition(condition)?, Reason::Stated, span)
                    .into_iter()
                    .collect())
            }
            Kind::If(condition, then, otherwise) => {
                let (condition, then) = (self.condition(condition), self.block(then));
                let otherwise =
                    otherwise.as_ref().map_or(Ok(Vec::new()), |otherwise| self.alone(otherwise));
                Ok(Action::branch(condition?, then?, otherwise?, span))
            }
            Kind::Else(first, second) => {
                let (first, second) = (self.alone(first), self.alone(second));
                one(ActionKind::Else(first?, second?))
            }
            Kind::Either(branches) => {
                let allowed = self.allow_branching("`either`", span.opening("either".len()));
                let branches = all(branches.iter().map(|branch| self.block(branch)))?;
                allowed.and(one(ActionKind::Either(branches)))
            }
            Kind::Repeat(body) => self.repeat(body, span),
            Kind::While(condition, body) => self.while_loop(condition, body, span),
            Kind::Return(value) => self.return_statement(Some(value), span),
            Kind::Stop(stop @ ast::Stop { trigger: None, .. }) if self.zone() == Zone::Rules => {
                self.stop_action(stop, span)
            }
            Kind::Spawn(spawn) if self.zone() == Zone::Rules => self.spawn(spawn, span),
            Kind::For(clauses, body) => self.scoped(|this| this.for_loop(clauses, body, span)),
            Kind::Match(subject, arms) => self.match_statement(subject, arms, span),
            Kind::As(agent, body) => self.act_as(agent, body),
            Kind::Block(body) => self.block(body),
            Kind::Call(name, args) => self.call_rule(name, args, span),
            Kind::Move(direction) => self.move_statement(direction, span),
            Kind::Turn(turn) => self.turn(turn, span),
            Kind::Follow(character) => self.follow(character, span),
            Kind::Cost(amount) => self.cost(Some(ast::Operator::Add), amount, span),
            Kind::Remove(members) => self.remove(members, span),
            Kind::Cells(arms) => self.cells(arms, span),
            Kind::Rewrite { direction, from, to } => self.rewrite(direction, from, to, span),
            Kind::Print(values) if self.zone() == Zone::Top => {
                self.lint_print(values);
                one(ActionKind::Print(self.spaced(values, span)?))
            }
            Kind::Run(run)
                if run.name.is_none() && self.zone() == Zone::Top && !self.is_in_function() =>
            {
                one(ActionKind::Print(self.call_run(run, Vec::new(), None, run.keyword)?))
            }
            Kind::Choose(_) | Kind::Chance(..) => unreachable!("`sequence` has lowered it"),
            _ => Err(self.misplaced(kind, span)),
        }
    }

    /// The values as text, with a space between each two.
    fn spaced(&mut self, values: &'a [ast::Expr], span: Span) -> Checked<Expr> {
        let parts = self.exprs(values)?.into_iter().map(|value| self.printed(value));
        Ok(Expr::op(
            Op::Concat,
            itertools::intersperse(parts, Expr::text(" ", span)).collect(),
            Type::Text,
            span,
        ))
    }

    /// A function does not show the tick, or it would read the clock. Nor does a search that is at many ticks at once.
    fn debug(&mut self, values: &'a [ast::Expr], span: Span) -> Checked<Block> {
        let mut parts = vec![self.spaced(values, span)?];
        if self.zone() == Zone::Rules && !self.is_in_function() && !self.has_costs() {
            let time = self.time(span).map(|time| self.printed(time))?;
            parts.splice(..0, [Expr::text("tick ", span), time, Expr::text(": ", span)]);
        }
        Ok(vec![ActionKind::Debug(Expr::op(Op::Concat, parts, Type::Text, span)).at(span)])
    }

    /// Explains where a statement belongs.
    pub(super) fn misplaced(&mut self, kind: &Kind, span: Span) -> Reported {
        const TOP: &str = "it belongs at the top level, outside all braces";
        const RUN: &str = "it belongs directly inside `simulate { … }` or `search { … }`";
        const EITHER: &str = "it belongs at the top level, or directly inside a run";
        let (what, help) = match kind {
            Kind::Title(_) => ("a title", TOP),
            Kind::Input(_) => ("`input`", TOP),
            Kind::Use(_) => ("`use`", TOP),
            Kind::Param(..) => ("`param`", TOP),
            Kind::Sample(_) => ("a sample", TOP),
            Kind::Subtask(_) => ("a subtask", TOP),
            Kind::Generator(..) => ("a generator", TOP),
            Kind::Look(look) => match look.subject {
                ast::LookSubject::Cells(_) => ("`look`", TOP),
                ast::LookSubject::Named(..) => ("a `look` with a name", RUN),
            },
            Kind::Run(_) => ("a run", "name it at the top level, and call it from here"),
            Kind::Print(_) => (
                "`print`",
                "a run prints nothing; `debug x` shows a value, and a stop's `=>` gives the answer",
            ),
            Kind::Edges(_) => ("`edges`", EITHER),
            Kind::Wall(_) => ("`wall`", EITHER),
            Kind::Function(_) => ("`fn`", EITHER),
            Kind::Rule(_) => ("`rule`", EITHER),
            Kind::Tally(..) => ("`tally`", RUN),
            Kind::Agent(_) => ("an agent", RUN),
            Kind::Tick(_) => ("`tick`", RUN),
            Kind::Side(..) => ("`side`", "it belongs directly inside `game { … }`"),
            Kind::Stop(ast::Stop { trigger: Some(_), .. }) => (
                "`stop` with a condition",
                "it belongs directly inside a run; among actions, write `if … { stop => value }`",
            ),
            _ => ("an action", "it belongs in an agent's braces, or in `tick { … }`"),
        };
        self.advise::<()>(span, format!("{what} cannot stand here"), help).unwrap_err()
    }

    pub(super) fn allow_branching(&mut self, what: &str, span: Span) -> Checked<()> {
        match &self.run {
            Some(run) if run.searches => Ok(()),
            Some(_) => self.advise(
                span,
                format!("{what} branches, but `simulate` follows a single path"),
                "write `search` to try every branch, or pick one with `first(…)` or `else`",
            ),
            None => self.advise(
                span,
                format!("{what} branches, which only a `search` can do"),
                "to go over every item, write `for`",
            ),
        }
    }

    fn choose_from(
        &mut self,
        clause: &'a ast::Clause,
        span: Span,
        rest: impl FnOnce(&mut Self) -> Checked<Block>,
    ) -> Checked<Block> {
        let allowed = self.allow_branching("`choose`", span);
        let (clauses, rest) = (self.clause(clause), rest(self));
        allowed.and(Ok(each_choice(clauses?, rest?, span)))
    }

    fn match_statement(
        &mut self,
        subject: &'a ast::Expr,
        arms: &'a [Arm<Statement>],
        span: Span,
    ) -> Checked<Block> {
        let (mut lets, heading) = (Lets::new(), span.to(subject.span));
        let subject =
            self.expr(subject).map(|subject| self.share_briefly(subject, "", &mut lets))?;
        let (tests, bodies) = self.linked(arms.len(), heading, |this| {
            let tests = all(arms.iter().map(|arm| this.arm_test(&subject, arm)));
            Ok((tests, all(arms.iter().map(|arm| this.alone(&arm.body)))))
        })?;
        let unmatched = vec![
            ActionKind::Let(self.slot("", &Type::Int), no_arm(&subject, Type::Int, heading))
                .at(heading),
        ];
        let arms = tests?.into_iter().zip(bodies?).zip(arms).rev();
        Ok(lets_then(
            lets,
            arms.fold(unmatched, |rest, ((test, body), arm)| {
                Action::branch(test, body, rest, arm.pattern.span)
            }),
        ))
    }

    fn call_rule(&mut self, name: &'a Name, args: &'a [ast::Expr], span: Span) -> Checked<Block> {
        match (name.text.as_str(), args) {
            (word, _) if self.defines(word) => {}
            ("score", [points]) => return self.score(points, span),
            (
                word @ ("estimate" | "modulo" | "maximise" | "maximize" | "minimise" | "minimize"
                | "distinct"),
                _,
            ) if self.lookup(word).is_none() => {
                return self.advise(
                    span,
                    format!("`{word}` cannot stand here"),
                    "it belongs directly inside a run",
                );
            }
            ("debug", _) => return self.debug(args, span),
            (word @ ("break" | "continue"), []) => return self.leave_round(word, span),
            ("return", [] | [_]) => return self.return_statement(args.first(), span),
            (word @ ("push" | "push_first"), [place, item]) => {
                return self.push(place, item, word == "push_first", span);
            }
            (word @ ("pop" | "pop_first"), [place]) => {
                let mut block = Block::new();
                return self.pop(place, word == "pop_first", span, &mut block).map(|_| block);
            }
            _ => {}
        }
        let args = self.exprs(args)?;
        match (self.lookup(&name.text), name.text.as_str()) {
            (Some(Binding::Rule(rule, home)), _) => {
                self.check_arity(&rule.name, rule.parameters.len(), args.len(), span)?;
                self.inline_call(&rule.name, rule.parameters.len(), home, span, |this| {
                    let mut lets = Lets::new();
                    for (name, arg) in rule.parameters.iter().zip(args) {
                        let value = this.share(arg, &name.text, &mut lets);
                        this.scope.locals.push((&name.text, Binding::Value(value)));
                    }
                    let body = lets_then(
                        lets,
                        this.returning(Construct::Rule, span, |this| this.block(&rule.body))?,
                    );
                    Ok(vec![ActionKind::Labelled(Label::Rule(name.text.clone()), body).at(span)])
                })
            }
            (_, "forward") if args.is_empty() => self.forward(span),
            (_, "wait") if args.is_empty() => self.wait(span),
            (Some(Binding::Broken), _) => Err(Reported),
            (found, text)
                if found.is_some() || self.is_callable(text) && !matches!(text, "any" | "all") =>
            {
                self.advise(
                    span,
                    format!("`{text}` is a value, and nothing is done with it"),
                    "`print` it, `require` it or assign it",
                )
            }
            _ => Err(self.unknown(name, "rule")),
        }
    }

    /// The grid of the run or the generator, to be written.
    pub(super) fn grid_place(&mut self, span: Span) -> Checked<Place> {
        let generated = self.scope.generator.as_ref().map(|generator| generator.grid.clone());
        match self.run.as_ref().map(|run| run.grid.clone()).or(generated) {
            Some(Some(place)) => Ok(place),
            Some(None) => self.grid(span).and(Err(Reported)),
            None => {
                self.note_grid_change(span);
                self.top
                    .grid
                    .clone()
                    .ok_or(Reported)
                    .or_else(|_| self.grid(span).and(Err(Reported)))
            }
        }
    }

    fn cells(&mut self, arms: &'a [Arm<ast::Expr>], span: Span) -> Checked<Block> {
        let grid = self.grid_place(span)?;
        let ty = Type::position(grid.ty.grid().map_or(2, |grid| grid.rank));
        let pos = self.slot("pos", &ty);
        let here = Expr::load(pos, ty, span);
        let old = self.cell_at(here.clone())?;
        let scope = Scope { here: Some(here), ..self.scope.clone() };
        let cell =
            self.within_scope(scope, |this| this.value_arms(&old, arms, Some(old.clone()), span))?;
        if let Some(cells) = self.listed_cells() {
            let positions = self.library("positions", vec![grid.read(span)], span)?;
            return Ok(vec![Action::assign(
                cells.slot,
                Expr::list_of(cell, vec![Clause::For(pos, positions)]),
                span,
            )]);
        }
        Ok(vec![ActionKind::Cells { grid: grid.slot, pos, cell }.at(span)])
    }

    fn rewrite(
        &mut self,
        direction: &'a ast::Expr,
        from: &'a ast::Expr,
        to: &'a ast::Expr,
        span: Span,
    ) -> Checked<Block> {
        let grid = self.grid_place(span)?;
        let Some(ty) = grid.ty.grid().filter(|grid| !grid.of_numbers) else {
            return self.refuse(span, "`rewrite` needs a grid of characters");
        };
        let direction = self.typed(direction, &Type::position(ty.rank), "the direction");
        let mut pattern = |text: &'a ast::Expr| match self.expr(text)?.as_constant() {
            Some(Value::Text(cells)) if !cells.is_empty() => Ok(cells.characters().collect()),
            _ => self.advise(
                text.span,
                "a pattern is constant text of one or more characters",
                "write a `rewrite` for each pattern, or use `cells`",
            ),
        };
        let rewrite =
            Rewrite { from: pattern(from)?, to: pattern(to)?, wraps: ty.edges == Edges::Wrap };
        if rewrite.from.len() != rewrite.to.len() {
            return self.refuse(
                to.span,
                format!(
                    "the replacement must be as long as the pattern, which has {} cells",
                    rewrite.from.len()
                ),
            );
        }
        Ok(vec![ActionKind::Rewrite(grid.slot, direction?, rewrite).at(span)])
    }

    pub(super) fn new_variable(&mut self, name: &str, ty: &Type) -> Slot {
        let slot = self.slot(name, ty);
        self.mutable.insert(slot);
        slot
    }

    pub(super) fn new_place(&mut self, name: &str, ty: &Type, role: Role) -> Place {
        let slot = self.new_variable(name, ty);
        if let Role::Defaulted(default) = &role {
            self.defaults.insert(slot, Expr::clone(default));
        }
        Place { slot, member: None, ty: ty.clone(), role }
    }
}
