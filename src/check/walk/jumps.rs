//! Lowers loops, and `break`, `continue` and `return`.

use super::actions::lower_block;
use super::agents::{still_present, while_present};
use super::comprehensions::lower_clause;
use super::context::Context;
use super::expressions::lower_condition;
use super::variables::right_side;
use crate::check::faults::{Checked, all};
use crate::check::functions::{Construct, Jump};
use crate::check::lints::Suspect;
use crate::check::runs::each_member;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Action, ActionKind, Block, Clause, Expr, Reason, Slot, SlotSet, Type, Usage};
use crate::syntax::ast::{self, Statement};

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

fn open_flags(cx: &Context) -> impl Iterator<Item = Slot> {
    let stopped = cx.runs.current.as_ref().and_then(|run| run.stopped);
    cx.landings.flags().chain(stopped)
}

/// Whether the block has not jumped, if it can.
pub fn has_not_jumped(cx: &Context, block: &[Action], span: Span) -> Option<Expr> {
    open_flags(cx).next()?;
    let written = Usage::of(block).writes();
    let raised = open_flags(cx).filter(|flag| written.contains(flag));
    raised.map(|flag| flag_is(flag, 0, span)).reduce(Expr::and)
}

fn with_landing<'a, T>(
    cx: &mut Context<'a>,
    construct: Construct,
    lower: impl FnOnce(&mut Context<'a>) -> T,
) -> (T, Option<Slot>) {
    cx.landings.open(construct);
    let lowered = lower(cx);
    (lowered, cx.landings.close())
}

/// The body of a function or of a rule, which `return` ends.
pub fn returning<'a>(
    cx: &mut Context<'a>,
    construct: Construct,
    span: Span,
    lower: impl FnOnce(&mut Context<'a>) -> Checked<Block>,
) -> Checked<Block> {
    let (body, flag) = with_landing(cx, construct, lower);
    Ok([lowered(flag, span), body?].concat())
}

/// `break` or `continue`.
pub fn leave_round(cx: &mut Context, word: &str, span: Span) -> Checked<Block> {
    if !cx.landings.is_in_loop() {
        let help = "it stands in the braces of `for`, `while` or `repeat`; `return` ends a rule";
        return cx.advise(Mistake::Misplaced, span, format!("`{word}` is outside any loop"), help);
    }
    let jump = if word == "break" { Jump::Leave } else { Jump::Continue };
    Ok(vec![cx.landings.leave_round(&mut cx.build.slots, jump, span)])
}

pub fn return_statement<'a>(
    cx: &mut Context<'a>,
    value: Option<&'a ast::Expr>,
    span: Span,
) -> Checked<Block> {
    let mut block = Block::new();
    match (cx.landings.outermost(), value) {
        (Some(Construct::Function(result)), Some(value)) => {
            let value = right_side(cx, value, &mut block)?;
            block.push(Action::assign(result, value, span));
        }
        (Some(Construct::Rule), None) => {}
        (Some(Construct::Function(_)), None) => {
            return cx.advise(
                Mistake::Missing,
                span,
                "a `fn` returns a value",
                "write the value after `return`",
            );
        }
        (Some(Construct::Rule), Some(_)) => {
            return cx.advise(
                Mistake::Misplaced,
                span,
                "a rule has no value to return",
                "write `fn` for something with a value",
            );
        }
        _ => {
            return cx.advise(
                Mistake::Misplaced,
                span,
                "`return` is outside any `fn` or `rule`",
                "`stop => value` ends a run",
            );
        }
    }
    block.push(cx.landings.leave_all(&mut cx.build.slots, span));
    Ok(block)
}

fn lower_rounds<'a>(cx: &mut Context<'a>, body: &'a [Statement], span: Span) -> Checked<Rounds> {
    let (body, flag) = with_landing(cx, Construct::Loop, |cx| lower_block(cx, body));
    let body = body?;
    let own = flag.map(|flag| flag_is(flag, Jump::Leave as i64, span).not());
    let tests = own.into_iter().chain(has_not_jumped(cx, &body, span));
    let goes_on = tests.reduce(Expr::and).unwrap_or(Expr::bool(true, span));
    let reset = flag.map(|flag| Action::assign(flag, Expr::int(0, span), span));
    Ok(Rounds {
        opening: lowered(flag, span),
        body: reset.into_iter().chain(body).collect(),
        goes_on,
        flag,
    })
}

pub fn for_loop<'a>(
    cx: &mut Context<'a>,
    clauses: &'a [ast::Clause],
    body: &'a [Statement],
    span: Span,
) -> Checked<Block> {
    cx.evidence.suspects.push(Suspect::Loop { clauses, body, is_in_search: cx.runs.searches() });
    let clauses = all(clauses.iter().map(|clause| lower_clause(cx, clause)));
    let Rounds { opening, body, goes_on, .. } = lower_rounds(cx, body, span)?;
    let body = while_present(cx, body, span);
    let nest = |body, clause| match clause {
        Clause::For(slot, source) => vec![each_member(
            &cx.build,
            cx.runs.agents(),
            slot,
            source,
            body,
            goes_on.clone(),
            span,
        )],
        filter => Action::branch(filter.expr().clone(), body, Vec::new(), span),
    };
    Ok([opening, clauses?.concat().into_iter().rev().fold(body, nest)].concat())
}

pub fn while_loop<'a>(
    cx: &mut Context<'a>,
    condition: &'a ast::Expr,
    body: &'a [Statement],
    span: Span,
) -> Checked<Block> {
    let condition = lower_condition(cx, condition);
    let Rounds { mut opening, body, goes_on, .. } = lower_rounds(cx, body, span)?;
    let goes_on = still_present(cx, &body).into_iter().fold(goes_on, Expr::and);
    opening.push(ActionKind::While(goes_on.and(condition?), body).at(span));
    Ok(opening)
}

pub fn lower_repeat<'a>(cx: &mut Context<'a>, body: &'a [Statement], span: Span) -> Checked<Block> {
    let Rounds { mut opening, body, goes_on, flag } = lower_rounds(cx, body, span)?;
    let test = Action::require(goes_on, Reason::Stated, span);
    let body: Block = test.into_iter().chain(while_present(cx, body, span)).collect();
    let mut unwatched: SlotSet = open_flags(cx).chain(flag).collect();
    unwatched.extend(cx.runs.current.iter().flat_map(|run| run.unwatched()));
    // With another seed, a state that returns is no sign of an endless loop.
    let seed = cx.names.scope.seed();
    let watched = (&Usage::of(&body).writes() - &unwatched).into_iter().chain(seed).collect();
    opening.push(ActionKind::Repeat(body, watched).at(span));
    Ok(opening)
}
