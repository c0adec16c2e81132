//! Builds expressions, giving operators their precedence.

use std::collections::VecDeque;

use super::Rule;
use super::ast::{Arm, Clause, Collection, Expr, ExprKind, Operator, Pattern};
use super::literal::literal;
use super::node::Node;
use crate::diagnostic::{Diagnostic, Fallible, Mistake, Span};

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATE: u8 = 11;

enum Token {
    Not(Span),
    Negate(Span),
    Infix(Operator, u8, Span),
    Value(Expr),
}

/// The operator that is written so, and its precedence.
pub fn operator(text: &str) -> (Operator, u8) {
    match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Equal, COMPARISON),
        "!=" => (Operator::NotEqual, COMPARISON),
        "<" => (Operator::Less, COMPARISON),
        "<=" => (Operator::LessOrEqual, COMPARISON),
        ">" => (Operator::Greater, COMPARISON),
        ">=" => (Operator::GreaterOrEqual, COMPARISON),
        "in" => (Operator::In, COMPARISON),
        "meets" => (Operator::Meets, COMPARISON),
        ".." => (Operator::Range, 5),
        "|" => (Operator::Union, 6),
        "&" => (Operator::Intersection, 7),
        "<<" => (Operator::ShiftLeft, 8),
        ">>" => (Operator::ShiftRight, 8),
        "+" => (Operator::Add, 9),
        "-" => (Operator::Subtract, 9),
        "*" => (Operator::Multiply, 10),
        "/" => (Operator::Divide, 10),
        "%" => (Operator::Remainder, 10),
        "on" => (Operator::On, 12),
        _ => (Operator::NotIn, COMPARISON),
    }
}

pub fn expr(node: Node) -> Fallible<Expr> {
    let mut tokens = VecDeque::new();
    for mut child in node.children() {
        if child.rule == Rule::operator {
            let (operator, precedence) = operator(child.text.trim());
            tokens.push_back(Token::Infix(operator, precedence, child.span));
            continue;
        }
        let mut prefixes: Vec<Node> =
            child.all(Rule::k_not).into_iter().chain(child.all(Rule::negate)).collect();
        tiny_sort::stable::sort_by_key(&mut prefixes, |prefix| prefix.span);
        let prefix = |node: &Node| {
            if node.rule == Rule::k_not { Token::Not(node.span) } else { Token::Negate(node.span) }
        };
        tokens.extend(prefixes.iter().map(prefix));
        tokens.push_back(Token::Value(postfixed(child)?));
    }
    climb(&mut tokens, 0)
}

pub fn exprs(node: &mut Node) -> Fallible<Vec<Expr>> {
    node.all(Rule::expr).into_iter().map(expr).collect()
}

/// The node's one expression, or the tuple of several.
pub fn joined(node: &mut Node) -> Fallible<Expr> {
    let items = exprs(node)?;
    let span = items[0].span.to(items[items.len() - 1].span);
    Ok(tuple_or_single(items, span))
}

/// The expression after this keyword, if the keyword is there.
pub fn expr_after(node: &mut Node, keyword: Rule) -> Fallible<Option<Expr>> {
    node.after(keyword).map(expr).transpose()
}

fn climb(tokens: &mut VecDeque<Token>, loosest: u8) -> Fallible<Expr> {
    let prefixed = |span: Span, operand: Expr, kind: fn(Expr) -> ExprKind| {
        let span = span.to(operand.span);
        Expr::new(kind(operand), span)
    };
    let mut left = match tokens.pop_front() {
        Some(Token::Not(span)) => prefixed(span, climb(tokens, NOT)?, ExprKind::Not),
        Some(Token::Negate(span)) => prefixed(span, climb(tokens, NEGATE)?, ExprKind::Negate),
        Some(Token::Value(value)) => value,
        _ => unreachable!("the grammar alternates operands and operators"),
    };
    let mut compared = false;
    while let Some(&Token::Infix(operator, precedence, at)) = tokens.front()
        && precedence > loosest
    {
        if compared && precedence == COMPARISON {
            return Err(Diagnostic::mistake(Mistake::Syntax, "comparisons do not chain")
                .at(at)
                .help("write `x in low..high`, or join two comparisons with `and`"));
        }
        compared = precedence == COMPARISON;
        tokens.pop_front();
        let right = climb(tokens, precedence)?;
        let span = left.span.to(right.span);
        left = Expr::new(ExprKind::Binary(operator, left, right), span);
    }
    Ok(left)
}

/// A primary followed by calls, indexes and members.
pub fn postfixed(node: Node) -> Fallible<Expr> {
    let mut parts = node.children();
    let mut value = primary(parts.next().expect("an operand has a primary"))?;
    for mut part in parts {
        let span = value.span.to(part.span);
        let kind = match part.rule {
            Rule::member => ExprKind::Member(value, part.name()),
            Rule::index => ExprKind::Index(value, tuple_or_single(exprs(&mut part)?, part.span)),
            _ => match *value.kind {
                ExprKind::Name(name) => ExprKind::Call(name, arguments(part)?),
                ExprKind::Member(receiver, name) => {
                    ExprKind::Call(name, [receiver].into_iter().chain(arguments(part)?).collect())
                }
                _ => {
                    return Err(Diagnostic::mistake(Mistake::Syntax, "only a name can be called")
                        .at(span)
                        .help("to multiply, write `*`"));
                }
            },
        };
        value = Expr::new(kind, span);
    }
    Ok(value)
}

fn tuple_or_single(mut items: Vec<Expr>, span: Span) -> Expr {
    if items.len() == 1 { items.remove(0) } else { Expr::new(ExprKind::Tuple(items), span) }
}

/// The items between brackets. A comprehension counts as one item.
pub fn arguments(mut node: Node) -> Fallible<Vec<Expr>> {
    let key = expr_after(&mut node, Rule::k_by)?;
    let mut items = exprs(&mut node)?;
    if node.has(Rule::clause) {
        let span = node.span;
        let is_ordered = key.is_some();
        let item = items.remove(0);
        let item = match key {
            Some(key) => Expr { span: item.span, kind: ExprKind::Tuple(vec![key, item]).into() },
            None => item,
        };
        let kind = ExprKind::Comprehension(Collection::List, item, clauses(&mut node)?);
        let list = Expr::new(kind, span);
        items.insert(0, if is_ordered { Expr::new(ExprKind::Ordered(list), span) } else { list });
    }
    Ok(items)
}

pub fn primary(mut node: Node) -> Fallible<Expr> {
    let span = node.span;
    let kind = match node.rule {
        Rule::name => ExprKind::Name(node.into_name()),
        Rule::conditional => {
            let mut next = || expr(node.expect(Rule::expr));
            ExprKind::If(next()?, next()?, next()?)
        }
        Rule::match_value => ExprKind::Match(
            expr(node.expect(Rule::expr))?,
            value_arms(node.expect(Rule::value_arms))?,
        ),
        Rule::parenthesised => *tuple_or_single(arguments(node)?, span).kind,
        Rule::bracketed if node.has(Rule::clause) => *arguments(node)?.remove(0).kind,
        Rule::bracketed => ExprKind::List(arguments(node)?),
        Rule::braced => braced(node)?,
        _ => return literal(node),
    };
    Ok(Expr::new(kind, span))
}

fn braced(mut node: Node) -> Fallible<ExprKind> {
    let entries = node.all(Rule::entry);
    let is_map = entries.first().is_none_or(|entry| entry.has(Rule::colon));
    let mut items = Vec::new();
    for mut entry in entries {
        if entry.has(Rule::colon) != is_map {
            return Err(Diagnostic::mistake(
                Mistake::Syntax,
                "braces hold either values or `key: value` entries, not both",
            )
            .at(entry.span));
        }
        items.push(tuple_or_single(exprs(&mut entry)?, entry.span));
    }
    Ok(match (node.has(Rule::clause), is_map) {
        (true, true) => {
            ExprKind::Comprehension(Collection::Map, items.remove(0), clauses(&mut node)?)
        }
        (true, false) => {
            ExprKind::Comprehension(Collection::Set, items.remove(0), clauses(&mut node)?)
        }
        (false, true) => ExprKind::Map(items),
        (false, false) => ExprKind::Set(items),
    })
}

pub fn clauses(node: &mut Node) -> Fallible<Vec<Clause>> {
    node.all(Rule::clause).into_iter().map(clause).collect()
}

pub fn clause(mut node: Node) -> Fallible<Clause> {
    Ok(Clause {
        pattern: pattern(node.expect(Rule::pattern)),
        source: expr(node.expect(Rule::expr))?,
        filter: expr_after(&mut node, Rule::k_if)?,
    })
}

pub fn pattern(node: Node) -> Pattern {
    let span = node.span;
    let part = |child: Node| match child.rule {
        Rule::name => Some(Pattern::Name(child.into_name())),
        Rule::pattern => Some(pattern(child)),
        _ => None,
    };
    let mut parts: Vec<Pattern> = node.children().filter_map(part).collect();
    if parts.len() == 1 { parts.remove(0) } else { Pattern::Tuple(parts, span) }
}

pub fn arm<Body>(mut head: Node, body: Body) -> Fallible<Arm<Body>> {
    Ok(Arm {
        pattern: expr(head.expect(Rule::expr))?,
        guard: expr_after(&mut head, Rule::k_if)?,
        body,
    })
}

pub fn value_arms(mut node: Node) -> Fallible<Vec<Arm<Expr>>> {
    let build = |mut node: Node| arm(node.expect(Rule::arm_head), expr(node.expect(Rule::expr))?);
    node.all(Rule::value_arm).into_iter().map(build).collect()
}
