//! Lowers the statements of a tick, of a rule, and of the top level.

use super::agents::{act_as, lower_remove, still_present};
use super::assign::lower_assignment;
use super::budget::nested;
use super::cells::{lower_cells, lower_rewrite};
use super::comprehensions::lower_clause;
use super::context::Context;
use super::costs::{lower_cost, lower_score};
use super::expressions::{lower_condition, lower_expr, lower_exprs};
use super::history::read_time;
use super::inlining::{check_arity, inline_call};
use super::jumps::{
    for_loop, has_not_jumped, leave_round, lower_repeat, return_statement, returning, while_loop,
};
use super::matching::match_statement;
use super::misplaced::misplaced;
use super::motion::{lower_follow, lower_forward, lower_turn, lower_wait, move_statement};
use super::names::{bind_pattern, defines, is_callable, unknown};
use super::runs::call_run;
use super::spawn::lower_spawn;
use super::stops::stop_action;
use super::variables::{lower_pop, lower_push, right_side, var_statement};
use crate::check::faults::{Checked, Reported, all};
use crate::check::functions::Construct;
use crate::check::lints::Suspect;
use crate::check::names::{Binding, Wanted};
use crate::check::runs::{Zone, each_choice, weight_slots, weighted_choice};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Action, ActionKind, Block, Expr, Label, Lets, Op, Reason, Type, lets_then};
use crate::syntax::ast::{self, Name, RunKind, Statement, StatementKind as Kind};

pub fn lower_block<'a>(cx: &mut Context<'a>, statements: &'a [Statement]) -> Checked<Block> {
    cx.scoped(|cx| lower_sequence(cx, &statements.iter().collect::<Vec<_>>()))
}

/// The statements in order. A `choose`, a jump, or removing the acting member takes in all after it.
pub fn lower_sequence<'a>(cx: &mut Context<'a>, statements: &[&'a Statement]) -> Checked<Block> {
    let mut blocks = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let rest = |cx: &mut Context<'a>| {
            nested(cx, statement.span, |cx| lower_sequence(cx, &statements[index + 1..]))
        };
        if let Kind::Choose(clause) = &statement.kind {
            blocks.push(choose_from(cx, clause, statement.span, rest));
            break;
        }
        if let Kind::Chance(clause, weight) = &statement.kind {
            blocks.push(lower_chance(cx, clause, weight.as_ref(), statement.span, rest));
            break;
        }
        let locals = cx.names.scope.locals.len();
        let block = lower_statement(cx, statement);
        if cx.calls.sites().next().is_none() {
            cx.names.share_with_definitions(statement.span, locals);
        }
        let present = block.as_ref().ok().and_then(|block| {
            let has_not_jumped =
                has_not_jumped(cx, block, statement.span).filter(|_| index + 1 < statements.len());
            still_present(cx, block).into_iter().chain(has_not_jumped).reduce(Expr::and)
        });
        blocks.push(block);
        if let Some(present) = present {
            blocks.push(
                rest(cx).map(|rest| Action::branch(present, rest, Vec::new(), statement.span)),
            );
            break;
        }
    }
    Ok(all(blocks.into_iter())?.concat())
}

pub fn alone<'a>(cx: &mut Context<'a>, statement: &'a Statement) -> Checked<Block> {
    lower_block(cx, std::slice::from_ref(statement))
}

fn lower_statement<'a>(cx: &mut Context<'a>, statement: &'a Statement) -> Checked<Block> {
    nested(cx, statement.span, |cx| statement_kind(cx, &statement.kind, statement.span))
}

fn statement_kind<'a>(cx: &mut Context<'a>, kind: &'a Kind, span: Span) -> Checked<Block> {
    let one = |kind: ActionKind| Ok(vec![kind.at(span)]);
    match kind {
        Kind::Const(pattern, value) => {
            let mut before = Block::new();
            let mut lets = Lets::new();
            let value = right_side(cx, value, &mut before)
                .map(|value| cx.build.slots.share(value, &pattern.names()[0].text, &mut lets));
            bind_pattern(cx, pattern, value.clone());
            value.map(|_| [before, lets_then(lets, Vec::new())].concat())
        }
        Kind::Var(variable) => var_statement(cx, variable, span),
        Kind::Assign(target, operator, value) => {
            lower_assignment(cx, target, *operator, value, span)
        }
        Kind::Require(condition) => {
            Ok(Action::require(lower_condition(cx, condition)?, Reason::Stated, span)
                .into_iter()
                .collect())
        }
        Kind::If(condition, then, otherwise) => {
            let condition = lower_condition(cx, condition);
            let then = lower_block(cx, then);
            let otherwise =
                otherwise.as_ref().map_or(Ok(Vec::new()), |otherwise| alone(cx, otherwise));
            Ok(Action::branch(condition?, then?, otherwise?, span))
        }
        Kind::Else(first, second) => {
            let first = alone(cx, first);
            let second = alone(cx, second);
            one(ActionKind::Else(first?, second?))
        }
        Kind::Either(branches) => {
            let allowed = allow_branching(cx, "`either`", span.opening("either".len()));
            let branches = all(branches.iter().map(|branch| lower_block(cx, branch)))?;
            allowed.and(one(ActionKind::Either(branches)))
        }
        Kind::Repeat(body) => lower_repeat(cx, body, span),
        Kind::While(condition, body) => while_loop(cx, condition, body, span),
        Kind::Return(value) => return_statement(cx, Some(value), span),
        Kind::Stop(stop @ ast::Stop { trigger: None, .. }) if cx.runs.zone() == Zone::Rules => {
            stop_action(cx, stop, span)
        }
        Kind::Spawn(spawn) if cx.runs.zone() == Zone::Rules => lower_spawn(cx, spawn, span),
        Kind::For(clauses, body) => cx.scoped(|cx| for_loop(cx, clauses, body, span)),
        Kind::Match(subject, arms) => match_statement(cx, subject, arms, span),
        Kind::As(agent, body) => act_as(cx, agent, body),
        Kind::Block(body) => lower_block(cx, body),
        Kind::Call(name, args) => call_rule(cx, name, args, span),
        Kind::Move(direction) => move_statement(cx, direction, span),
        Kind::Turn(turn) => lower_turn(cx, turn, span),
        Kind::Follow(character) => lower_follow(cx, character, span),
        Kind::Cost(amount) => lower_cost(cx, Some(ast::Operator::Add), amount, span),
        Kind::Remove(members) => lower_remove(cx, members, span),
        Kind::Cells(arms) => lower_cells(cx, arms, span),
        Kind::Rewrite { direction, from, to } => lower_rewrite(cx, direction, from, to, span),
        Kind::Print(values) if cx.runs.zone() == Zone::Top => {
            cx.evidence.suspects.push(Suspect::Print(values));
            one(ActionKind::Print(spaced(cx, values, span)?))
        }
        Kind::Run(run)
            if run.name.is_none()
                && cx.runs.zone() == Zone::Top
                && !cx.landings.is_in_function() =>
        {
            one(ActionKind::Print(call_run(cx, run, Vec::new(), None, run.keyword)?))
        }
        Kind::Choose(_) | Kind::Chance(..) => unreachable!("`sequence` has lowered it"),
        _ => Err(misplaced(&mut cx.build.faults, kind, span)),
    }
}

/// The values as text, with a space between each two.
fn spaced<'a>(cx: &mut Context<'a>, values: &'a [ast::Expr], span: Span) -> Checked<Expr> {
    let parts = lower_exprs(cx, values)?.into_iter().map(|value| cx.build.printed(value));
    Ok(Expr::op(
        Op::Concat,
        itertools::intersperse(parts, Expr::text(" ", span)).collect(),
        Type::Text,
        span,
    ))
}

/// A function does not show the tick, or it would read the clock. Nor does a search that is at many ticks at once.
fn lower_debug<'a>(cx: &mut Context<'a>, values: &'a [ast::Expr], span: Span) -> Checked<Block> {
    let mut parts = vec![spaced(cx, values, span)?];
    if cx.runs.zone() == Zone::Rules
        && !cx.landings.is_in_function()
        && !cx.runs.open().costs.exist()
    {
        let time = read_time(cx, span).map(|time| cx.build.printed(time))?;
        parts.splice(..0, [Expr::text("tick ", span), time, Expr::text(": ", span)]);
    }
    Ok(vec![ActionKind::Debug(Expr::op(Op::Concat, parts, Type::Text, span)).at(span)])
}

pub fn allow_branching(cx: &mut Context, what: &str, span: Span) -> Checked<()> {
    match &cx.runs.current {
        Some(run) if run.searches() => Ok(()),
        Some(_) => cx.advise(
            Mistake::Misplaced,
            span,
            format!("{what} branches, but `simulate` follows a single path"),
            "write `search` to try every branch, or pick one with `first(…)` or `else`",
        ),
        None => cx.advise(
            Mistake::Misplaced,
            span,
            format!("{what} branches, which only a `search` can do"),
            "to go over every item, write `for`",
        ),
    }
}

fn choose_from<'a>(
    cx: &mut Context<'a>,
    clause: &'a ast::Clause,
    span: Span,
    rest: impl FnOnce(&mut Context<'a>) -> Checked<Block>,
) -> Checked<Block> {
    let allowed = allow_branching(cx, "`choose`", span);
    let clauses = lower_clause(cx, clause);
    let rest = rest(cx);
    allowed.and(Ok(each_choice(clauses?, rest?, span)))
}

fn lower_chance<'a>(
    cx: &mut Context<'a>,
    clause: &'a ast::Clause,
    weight: Option<&'a ast::Expr>,
    span: Span,
    rest: impl FnOnce(&mut Context<'a>) -> Checked<Block>,
) -> Checked<Block> {
    let clauses = lower_clause(cx, clause);
    if cx.runs.kind() != Some(RunKind::Average) {
        let help = "`choose` tries every item, and a generator has `random`";
        return cx.advise(Mistake::Misplaced, span, "only an `average` has `chance`", help);
    }
    let [numerator, _] = weight_slots(&mut cx.build, cx.runs.open(), span)?;
    let ty = cx.build.slots[numerator].ty.clone();
    let role = if ty == Type::Int { "with `modulo`, a weight" } else { "a weight" };
    let own = weight
        .map_or(Ok(Expr::int(1, span)), |weight| lower_expr(cx, weight))
        .and_then(|own| cx.build.coerce(own, &ty, role));
    let rest = rest(cx);
    weighted_choice(&mut cx.build, cx.runs.open(), clauses?, own?, rest, span)
}

fn call_rule<'a>(
    cx: &mut Context<'a>,
    name: &'a Name,
    args: &'a [ast::Expr],
    span: Span,
) -> Checked<Block> {
    match (name.text.as_str(), args) {
        (word, _) if defines(cx, word) => {}
        ("score", [points]) => return lower_score(cx, points, span),
        (
            word @ ("estimate" | "modulo" | "maximise" | "maximize" | "minimise" | "minimize"
            | "distinct"),
            _,
        ) if cx.lookup(word).is_none() => {
            return cx.advise(
                Mistake::Misplaced,
                span,
                format!("`{word}` cannot stand here"),
                "it belongs directly inside a run",
            );
        }
        ("debug", _) => return lower_debug(cx, args, span),
        (word @ ("break" | "continue"), []) => return leave_round(cx, word, span),
        ("return", [] | [_]) => return return_statement(cx, args.first(), span),
        (word @ ("push" | "push_first"), [place, item]) => {
            return lower_push(cx, place, item, word == "push_first", span);
        }
        (word @ ("pop" | "pop_first"), [place]) => {
            let mut block = Block::new();
            return lower_pop(cx, place, word == "pop_first", span, &mut block).map(|_| block);
        }
        _ => {}
    }
    let args = lower_exprs(cx, args)?;
    match (cx.resolve(name), name.text.as_str()) {
        (Some(Binding::Rule(rule, home)), _) => {
            check_arity(cx, &rule.name, rule.parameters.len(), args.len(), span)?;
            inline_call(cx, &rule.name, rule.parameters.len(), home, span, |cx| {
                let mut lets = Lets::new();
                for (name, arg) in rule.parameters.iter().zip(args) {
                    let value = cx.build.slots.share(arg, &name.text, &mut lets);
                    cx.names.declare_local(name, Binding::Value(value));
                }
                let body = lets_then(
                    lets,
                    returning(cx, Construct::Rule, span, |cx| lower_block(cx, &rule.body))?,
                );
                Ok(vec![ActionKind::Labelled(Label::Rule(name.text.clone()), body).at(span)])
            })
        }
        (_, "forward") if args.is_empty() => lower_forward(cx, span),
        (_, "wait") if args.is_empty() => lower_wait(cx, span),
        (Some(Binding::Broken), _) => Err(Reported),
        (found, text)
            if found.is_some() || is_callable(cx, text) && !matches!(text, "any" | "all") =>
        {
            cx.advise(
                Mistake::Misplaced,
                span,
                format!("`{text}` is a value, and nothing is done with it"),
                "`print` it, `require` it or assign it",
            )
        }
        _ => Err(unknown(cx, name, Wanted::Rule)),
    }
}
