//! From a scenario's text to its syntax tree.

pub mod ast;
#[cfg(feature = "cli")]
pub mod concrete;
mod expected;
mod expression;
mod input;
mod literal;
mod node;
mod scan;
mod statement;

use pest::Parser;

use crate::diagnostic::Fallible;
use node::Node;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/gridrule.pest"]
struct Grammar;

pub fn parse(text: &str) -> Fallible<ast::Block> {
    parse_as(Rule::scenario, text, statement::block)
}

/// Parses one expression, such as the value of `--set`.
pub fn parse_expression(text: &str) -> Fallible<ast::Expr> {
    parse_as(Rule::lone_expression, text, |mut node| expression::expr(node.expect(Rule::expr)))
}

fn parse_as<T>(rule: Rule, text: &str, build: impl FnOnce(Node) -> Fallible<T>) -> Fallible<T> {
    let code = scan::blank_out(text)?;
    let mut pairs =
        Grammar::parse(rule, &code).map_err(|error| expected::explain(&error, &code))?;
    build(Node::new(pairs.next().expect("a successful parse has a root")))
}
