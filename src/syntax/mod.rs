//! From a scenario's text to its syntax tree.

pub mod ast;
#[cfg(feature = "unstable-tools")]
pub mod concrete;
mod expected;
mod expression;
mod habits;
mod input;
mod literal;
mod node;
pub mod quotes;
mod retype;
mod scan;
mod statement;
#[cfg(test)]
mod tests;
mod uses;

use pest::Parser;
use pest::iterators::Pair;

use crate::diagnostic::{Fallible, Fault};
use crate::limits;
use crate::source::File;
use node::Node;
pub use retype::Retyped;
pub use uses::{Reader, add_used_files, among, no_files};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/gridrule.pest"]
struct Grammar;

/// The tree, and a warning if the text needed a repair.
pub fn parse(text: &str) -> Fallible<(ast::Block, Option<Fault>)> {
    parse_file(text, File::SCENARIO)
}

pub fn parse_file(text: &str, file: File) -> Fallible<(ast::Block, Option<Fault>)> {
    parse_as(Rule::scenario, text, file, |root, retyped| {
        Ok((statement::block(Node::new(root, retyped))?, retyped.warning.clone()))
    })
}

/// Parses one expression, such as the value of `--set`.
pub fn parse_expression(text: &str) -> Fallible<ast::Expr> {
    parse_as(Rule::lone_expression, text, File::SCENARIO, |root, retyped| {
        expression::expr(Node::new(root, retyped).expect(Rule::expr))
    })
}

fn parse_as<T>(
    rule: Rule,
    text: &str,
    file: File,
    build: impl FnOnce(Pair<Rule>, &Retyped) -> Fallible<T>,
) -> Fallible<T> {
    limits::scenario(text.len())?;
    let in_file = |mut fault: Fault| {
        fault.labels.iter_mut().for_each(|(span, _)| span.file = file);
        fault
    };
    let mut retyped = Retyped::of(text).map_err(in_file)?;
    retyped.file = file;
    retyped.warning = retyped.warning.map(in_file);
    let explain = |fault| retyped.relocate(habits::advise(fault, &retyped.text));
    let code = scan::blank_out(&retyped.text).map_err(explain)?;
    let root = root_of(rule, &code).map_err(|error| explain(expected::explain(&error, &code)))?;
    build(root, &retyped)
}

/// `return` is a name throughout a scenario that uses it as one anywhere.
fn root_of(rule: Rule, code: &str) -> Result<Pair<'_, Rule>, pest::error::Error<Rule>> {
    let parse = |rule| {
        Grammar::parse(rule, code).map(|mut pairs| pairs.next().expect("a parse has a root"))
    };
    let returns = |root: &Pair<Rule>, rule| {
        let pairs = root.clone().into_inner().flatten();
        pairs.filter(|pair| pair.as_rule() == rule && pair.as_str().trim_end() == "return").count()
    };
    // A `return` with no value reads as a call of a rule.
    let names_return =
        |root: &Pair<Rule>| returns(root, Rule::name) > returns(root, Rule::rule_call);
    let parsed = parse(rule);
    if rule == Rule::scenario
        && code.contains("return")
        && parsed.as_ref().map_or(true, names_return)
        && let Ok(root) = parse(Rule::naming_return)
    {
        return Ok(root);
    }
    parsed
}
