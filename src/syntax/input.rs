//! Builds the `input` declaration.

use super::Rule;
use super::ast::{
    Cases, Expr, ExprKind, Field, GridInput, Input, InputItem, InputKind, LinePart, Token,
};
use super::expression::{expr, expr_after, primary};
use super::literal::{literal, piece, plain_text};
use super::node::Node;
use crate::diagnostic::Fallible;

pub fn input(mut node: Node) -> Fallible<Input> {
    let cases = match until(&mut node)? {
        Some(sentinel) => Cases::Until(sentinel),
        None if node.has(Rule::k_counted) => Cases::Counted(limits(&mut node)?),
        None if node.has(Rule::k_cases) => Cases::ToTheEnd,
        None => Cases::One,
    };
    Ok(Input { cases, items: items(node.expect(Rule::input_block))? })
}

fn until(node: &mut Node) -> Fallible<Option<String>> {
    node.take(Rule::until).map(|mut until| plain_text(until.expect(Rule::text))).transpose()
}

fn limits(node: &mut Node) -> Fallible<Option<Expr>> {
    node.take(Rule::limits).map_or(Ok(None), |mut limits| optional_expr(&mut limits))
}

fn optional_expr(node: &mut Node) -> Fallible<Option<Expr>> {
    node.take(Rule::expr).map(expr).transpose()
}

pub fn items(block: Node) -> Fallible<Vec<InputItem>> {
    let is_item =
        |child: &Node| !matches!(child.rule, Rule::open_brace | Rule::close_brace | Rule::end);
    block
        .children()
        .filter(is_item)
        .map(|child| Ok(InputItem { span: child.span, kind: item(child)? }))
        .collect()
}

fn item(mut node: Node) -> Fallible<InputKind> {
    Ok(match node.rule {
        Rule::line => line(node)?,
        Rule::lines => InputKind::Lines {
            count: optional_expr(&mut node)?,
            name: node.name(),
            until: until(&mut node)?,
            items: match node.take(Rule::input_block) {
                Some(block) => items(block)?,
                None => vec![InputItem { span: node.span, kind: line(node)? }],
            },
        },
        Rule::grid => InputKind::Grid(grid(node)?),
        Rule::rest => InputKind::Rest(node.name(), expr(node.expect(Rule::expr))?),
        Rule::skip_lines => InputKind::Skip(node.name(), expr(node.expect(Rule::expr))?),
        Rule::input_check => InputKind::Require(
            expr(node.expect(Rule::expr))?,
            node.take(Rule::text).map(literal).transpose()?,
        ),
        _ => InputKind::Assume(plain_text(node.expect(Rule::text))?),
    })
}

/// `line a, b` is the pattern `"{a} {b}"`.
fn line(mut node: Node) -> Fallible<InputKind> {
    let mut parts = Vec::new();
    for child in node.take(Rule::line_pattern).unwrap_or(node).children() {
        match (child.rule, parts.last_mut()) {
            (Rule::field, _) => parts.push(LinePart::Field(field(child)?)),
            (Rule::comma, _) => parts.push(LinePart::Literal(" ".to_owned())),
            (Rule::characters | Rule::escape, Some(LinePart::Literal(text))) => {
                *text += &piece(&child)?
            }
            (Rule::characters | Rule::escape, _) => parts.push(LinePart::Literal(piece(&child)?)),
            _ => {}
        }
    }
    Ok(InputKind::Line(parts))
}

fn field(mut node: Node) -> Fallible<Field> {
    let tokens = [
        (Rule::k_real, Token::Real),
        (Rule::k_word, Token::Word),
        (Rule::k_char, Token::Char),
        (Rule::k_text, Token::Text),
        (Rule::k_raw, Token::Raw),
    ];
    Ok(Field {
        name: node.name(),
        token: tokens
            .into_iter()
            .find(|(rule, _)| node.has(*rule))
            .map_or(Token::Int, |(_, token)| token),
        count: node
            .take(Rule::field_count)
            .map(|mut count| optional_expr(&mut count))
            .transpose()?,
        limits: limits(&mut node)?,
        default: optional_expr(&mut node)?,
    })
}

fn grid(mut node: Node) -> Fallible<GridInput> {
    let extents = node
        .take(Rule::grid_size)
        .into_iter()
        .flat_map(Node::children)
        .filter(|child| child.rule != Rule::k_by);
    let mark = |mut node: Node| {
        let count = match node.take(Rule::mark_count) {
            Some(plain) => Some(primary(plain.children().next().expect("a count has one part"))?),
            None => optional_expr(&mut node)?,
        };
        let is_negative = node.has(Rule::negate);
        let mut cells = literal(node.children().last().expect("a mark ends in a literal"))?;
        if let ExprKind::Int(number) = &mut *cells.kind
            && is_negative
        {
            *number = -*number;
        }
        Ok((count, cells))
    };
    Ok(GridInput {
        sized: node.has(Rule::k_sized),
        size: extents
            .map(|extent| (extent.rule == Rule::expr).then(|| expr(extent)).transpose())
            .collect::<Fallible<_>>()?,
        spaced: node.has(Rule::k_spaced),
        padded: node.has(Rule::k_padded),
        compressed: node.has(Rule::k_compressed),
        alphabet: expr_after(&mut node, Rule::k_of)?.expect("a grid has an alphabet"),
        marks: node.all(Rule::mark).into_iter().map(mark).collect::<Fallible<_>>()?,
        name: node.take(Rule::name).map(Node::into_name),
    })
}
