//! Builds declarations and actions.

use super::Rule;
use super::ast::{
    self, Block, Choice, Edges, Ending, Expr, ExprKind, Name, Operator, Pattern, RunKind,
    Statement, StatementKind, Trigger, WallTest,
};
use super::expression::{
    arguments, arm, clause, clauses, expr, expr_after, exprs, joined, operator, pattern, postfixed,
    value_arms,
};
use super::input::{input, items};
use super::literal::{literal, plain_text};
use super::node::Node;
use crate::diagnostic::{Diagnostic, Fallible, Mistake};

pub fn block(mut node: Node) -> Fallible<Block> {
    node.all(Rule::statement).into_iter().map(statement).collect()
}

/// Folds `a else b else c` from the right. An `else` after an `if` is that `if`'s other branch.
fn statement(node: Node) -> Fallible<Statement> {
    let mut rest: Option<Statement> = None;
    for child in node.children().rev().filter(|child| child.rule != Rule::k_else) {
        let first = Statement { span: child.span, kind: step(child)? };
        rest = Some(match rest {
            None => first,
            Some(rest) => {
                let span = first.span.to(rest.span);
                let kind = match first.kind {
                    StatementKind::If(condition, body, None) => {
                        StatementKind::If(condition, body, Some(Box::new(rest)))
                    }
                    _ => StatementKind::Else(Box::new(first), Box::new(rest)),
                };
                Statement { kind, span }
            }
        });
    }
    Ok(rest.expect("a statement has a step"))
}

fn next_expr(node: &mut Node) -> Fallible<Expr> {
    expr(node.expect(Rule::expr))
}

fn body(node: &mut Node) -> Fallible<Block> {
    node.take(Rule::block).map_or(Ok(Vec::new()), block)
}

fn step(mut node: Node) -> Fallible<StatementKind> {
    use StatementKind as Kind;
    Ok(match node.rule {
        Rule::title => Kind::Title(plain_text(node.expect(Rule::text))?),
        Rule::input => Kind::Input(input(node)?),
        Rule::edges => Kind::Edges(edges(node)?),
        Rule::wall => Kind::Wall(wall(node)?),
        Rule::constant => constant(node).map(|(pattern, value)| Kind::Const(pattern, value))?,
        Rule::param => Kind::Param(node.name(), next_expr(&mut node)?),
        Rule::use_file => Kind::Use(plain_text(node.expect(Rule::text))?),
        Rule::function => Kind::Function(function(node)?),
        Rule::named_rule => Kind::Rule(ast::Rule {
            name: node.name(),
            parameters: parameters(&mut node),
            body: body(&mut node)?,
        }),
        Rule::run => Kind::Run(run(node)?),
        Rule::print => Kind::Print(exprs(&mut node)?),
        Rule::sample => Kind::Sample(sample(node)?),
        Rule::look => Kind::Look(look(node)?),
        Rule::subtask => Kind::Subtask(ast::Subtask {
            name: node.name(),
            score: literal(node.expect(Rule::integer))?,
            items: node.take(Rule::input_block).map_or(Ok(Vec::new()), items)?,
        }),
        Rule::generator => Kind::Generator(node.name(), body(&mut node)?),
        Rule::variable => Kind::Var(variable(node)?),
        Rule::tally => Kind::Tally(node.name(), next_expr(&mut node)?),
        Rule::agent => Kind::Agent(Box::new(agent(node)?)),
        Rule::tick => Kind::Tick(body(&mut node)?),
        Rule::cells => Kind::Cells(value_arms(node.expect(Rule::value_arms))?),
        Rule::side => Kind::Side(node.name(), body(&mut node)?),
        Rule::stop => Kind::Stop(ast::Stop {
            winner: expr_after(&mut node, Rule::k_by)?,
            trigger: trigger(&mut node)?,
            result: next_expr(&mut node)?,
        }),
        Rule::assignment => Kind::Assign(
            postfixed(node.expect(Rule::place))?,
            update(&mut node),
            next_expr(&mut node)?,
        ),
        Rule::exchange => {
            let places =
                node.all(Rule::place).into_iter().map(postfixed).collect::<Fallible<_>>()?;
            Kind::Assign(Expr::new(ExprKind::Tuple(places), node.span), None, joined(&mut node)?)
        }
        Rule::move_by => Kind::Move(choice(node.expect(Rule::choice))?),
        Rule::turn => Kind::Turn(choice(node.expect(Rule::choice))?),
        Rule::follow => Kind::Follow(next_expr(&mut node)?),
        Rule::cost => Kind::Cost(next_expr(&mut node)?),
        Rule::require => Kind::Require(next_expr(&mut node)?),
        Rule::remove => Kind::Remove(exprs(&mut node)?),
        Rule::choose => Kind::Choose(clause(node)?),
        Rule::chance => {
            let weight = expr_after(&mut node, Rule::k_by)?;
            Kind::Chance(clause(node)?, weight)
        }
        Rule::spawn => Kind::Spawn(ast::Spawn {
            group: node.name(),
            facing: expr_after(&mut node, Rule::k_facing)?,
            place: next_expr(&mut node)?,
            fields: settings(&mut node)?,
        }),
        Rule::while_loop => Kind::While(next_expr(&mut node)?, body(&mut node)?),
        Rule::return_step => Kind::Return(joined(&mut node)?),
        Rule::command => {
            let values = exprs(&mut node)?;
            Kind::Call(node.children().next().expect("a command has a word").into_name(), values)
        }
        Rule::method_call => method_call(node)?,
        Rule::either => {
            Kind::Either(node.all(Rule::block).into_iter().map(block).collect::<Fallible<_>>()?)
        }
        Rule::repeat => Kind::Repeat(body(&mut node)?),
        Rule::rewrite => Kind::Rewrite {
            direction: next_expr(&mut node)?,
            from: literal(node.expect(Rule::text))?,
            to: literal(node.expect(Rule::text))?,
        },
        Rule::for_loop => Kind::For(clauses(&mut node)?, body(&mut node)?),
        Rule::if_step => Kind::If(next_expr(&mut node)?, body(&mut node)?, None),
        Rule::match_step => {
            let build = |mut node: Node| {
                arm(node.expect(Rule::arm_head), statement(node.expect(Rule::statement))?)
            };
            Kind::Match(
                next_expr(&mut node)?,
                node.all(Rule::step_arm).into_iter().map(build).collect::<Fallible<_>>()?,
            )
        }
        Rule::act_as => Kind::As(next_expr(&mut node)?, body(&mut node)?),
        Rule::block => Kind::Block(block(node)?),
        _ => Kind::Call(node.name(), node.take(Rule::arguments).map_or(Ok(Vec::new()), arguments)?),
    })
}

fn update(node: &mut Node) -> Option<Operator> {
    node.take(Rule::update).map(|update| operator(update.text.trim_end_matches('=')).0)
}

/// `xs.push(x)` is `push(xs, x)`.
fn method_call(mut node: Node) -> Fallible<StatementKind> {
    let place = postfixed(node.expect(Rule::place))?;
    let mut args = arguments(node.expect(Rule::arguments))?;
    match *place.kind {
        ExprKind::Name(name) => Ok(StatementKind::Call(name, args)),
        ExprKind::Member(owner, name) => {
            args.insert(0, owner);
            Ok(StatementKind::Call(name, args))
        }
        _ => Err(Diagnostic::mistake(Mistake::Syntax, "only a name can be called").at(node.span)),
    }
}

fn function(mut node: Node) -> Fallible<ast::Function> {
    let is_memo = node.has(Rule::k_memo);
    let name = node.name();
    let parameters = parameters(&mut node);
    let value = node.take(Rule::expr).map(expr).transpose()?;
    let mut body = block(node)?;
    body.extend(
        value.map(|value| Statement { span: value.span, kind: StatementKind::Return(value) }),
    );
    Ok(ast::Function { name, parameters, is_memo, body })
}

fn variable(mut node: Node) -> Fallible<ast::Variable> {
    Ok(ast::Variable {
        pattern: node.take(Rule::pattern).map_or_else(|| Pattern::Name(node.name()), pattern),
        range: node.take(Rule::limits).map(|mut limits| next_expr(&mut limits)).transpose()?,
        default: expr_after(&mut node, Rule::k_default)?,
        value: joined(&mut node)?,
    })
}

fn settings(node: &mut Node) -> Fallible<Vec<(Name, Expr)>> {
    let setting = |mut node: Node| Ok((node.name(), next_expr(&mut node)?));
    node.all(Rule::setting).into_iter().map(setting).collect()
}

fn constant(mut node: Node) -> Fallible<(Pattern, Expr)> {
    Ok((pattern(node.expect(Rule::pattern)), joined(&mut node)?))
}

fn parameters(node: &mut Node) -> Vec<Name> {
    let names = node.take(Rule::parameters).map(|mut list| list.all(Rule::name));
    names.into_iter().flatten().map(Node::into_name).collect()
}

fn choice(mut node: Node) -> Fallible<Choice> {
    Ok(Choice { any: node.take(Rule::k_any).map(|any| any.span), value: next_expr(&mut node)? })
}

fn edges(mut node: Node) -> Fallible<Edges> {
    Ok(match expr_after(&mut node, Rule::k_endless)? {
        Some(background) => Edges::Endless(background),
        None if node.has(Rule::k_open) => Edges::Open,
        None if node.has(Rule::k_wrap) => Edges::Wrap,
        None => Edges::Wall,
    })
}

fn wall(mut node: Node) -> Fallible<ast::Wall> {
    let subject = next_expr(&mut node)?;
    let opens_with_when = node.take(Rule::k_when).is_some_and(|when| when.span < subject.span);
    let test = match (node.has(Rule::k_at), opens_with_when) {
        (true, _) => WallTest::At,
        (_, true) => WallTest::When,
        _ => WallTest::Cell,
    };
    let negated =
        |condition: Expr| Expr { span: condition.span, kind: Box::new(ExprKind::Not(condition)) };
    let guard = node.take(Rule::expr).map(expr).transpose()?;
    Ok(ast::Wall {
        test,
        subject,
        guard: if node.has(Rule::k_unless) { guard.map(negated) } else { guard },
    })
}

fn run(mut node: Node) -> Fallible<ast::Run> {
    let kinds = [
        (Rule::k_simulate, RunKind::Simulate),
        (Rule::k_search, RunKind::Search),
        (Rule::k_game, RunKind::Game),
        (Rule::k_average, RunKind::Average),
        (Rule::k_total, RunKind::Total),
    ];
    let opening = kinds.into_iter().find_map(|(rule, kind)| Some((node.take(rule)?, kind)));
    let (keyword, kind) = opening.expect("a run opens with its kind");
    Ok(ast::Run {
        kind,
        keyword: keyword.span,
        name: node.take(Rule::name).map(Node::into_name),
        parameters: parameters(&mut node),
        grid: expr_after(&mut node, Rule::k_on)?,
        within: expr_after(&mut node, Rule::k_within)?,
        body: body(&mut node)?,
    })
}

fn sample(mut node: Node) -> Fallible<ast::Sample> {
    let settings = settings(&mut node)?;
    let mut texts =
        node.children().filter(|child| matches!(child.rule, Rule::raw_text | Rule::text));
    let mut next = || plain_text(texts.next().expect("a sample has two texts"));
    Ok(ast::Sample { settings, input: next()?, output: next()? })
}

fn look(mut node: Node) -> Fallible<ast::Look> {
    let first = node.after(Rule::k_look).expect("a look has a subject");
    let subject = match first.rule {
        Rule::name => {
            let positions = node.has(Rule::k_at).then(|| next_expr(&mut node)).transpose()?;
            ast::LookSubject::Named(first.into_name(), positions)
        }
        _ => ast::LookSubject::Cells(literal(first)?),
    };
    let mut quoted = |keyword| {
        let text = node.after(keyword);
        text.map(|text| Ok(Name { span: text.span, text: plain_text(text)? })).transpose()
    };
    let (colour, glyph): (Fallible<_>, Fallible<_>) =
        (quoted(Rule::k_colour), quoted(Rule::k_glyph));
    Ok(ast::Look { subject, colour: colour?, glyph: glyph? })
}

fn agent(mut node: Node) -> Fallible<ast::Agent> {
    Ok(ast::Agent {
        is_group: node.has(Rule::k_agents),
        name: node.name(),
        each: node.take(Rule::clause).map(clause).transpose()?,
        place: choice(node.expect(Rule::choice))?,
        facing: node.take(Rule::choice).map(choice).transpose()?,
        body: body(&mut node)?,
    })
}

fn trigger(node: &mut Node) -> Fallible<Option<Trigger>> {
    let endings = [
        (Rule::k_cycle, Ending::Cycle),
        (Rule::k_stable, Ending::Stable),
        (Rule::k_stuck, Ending::Stuck),
        (Rule::k_exhausted, Ending::Exhausted),
        (Rule::k_endless, Ending::Endless),
    ];
    Ok(match endings.into_iter().find(|(rule, _)| node.has(*rule)) {
        Some((_, ending)) => Some(Trigger::On(ending)),
        None if node.has(Rule::k_at) => Some(Trigger::At(next_expr(node)?)),
        None => expr_after(node, Rule::k_when)?.map(Trigger::When),
    })
}
