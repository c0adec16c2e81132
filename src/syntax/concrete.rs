//! The concrete syntax tree: every token with its rule, for tools that work on the text itself.

use pest::iterators::Pair;

use super::{Retyped, Rule, parse_as};
use crate::diagnostic::{Fallible, Span};
use crate::source::File;

pub struct Part {
    pub rule: Rule,
    /// Without the blanks and comments around it.
    pub span: Span,
    pub children: Vec<Part>,
}

/// Line ends and `;` are left out, since they only stand between parts.
pub fn parse(text: &str) -> Fallible<Part> {
    let root = parse_as(Rule::scenario, text, File::SCENARIO, |root, retyped| {
        Ok(Part::new(root, retyped))
    })?;
    Ok(Part { rule: Rule::scenario, span: Span::new(0, text.len()), ..root })
}

impl Part {
    fn new(pair: Pair<Rule>, retyped: &Retyped) -> Self {
        let rule = pair.as_rule();
        let text = pair.as_str();
        let start = pair.as_span().end() - text.trim_start().len();
        let mut children: Vec<Self> = pair
            .into_inner()
            .filter(|child| !matches!(child.as_rule(), Rule::end | Rule::EOI))
            .map(|child| Self::new(child, retyped))
            .collect();
        let span = Span::new(start, start + text.trim().len());
        if rule == Rule::operator && text.trim().contains(' ') {
            // A comment may stand between the two words of `not in`.
            let words = [(start, start + "not".len()), (span.end - "in".len(), span.end)];
            children = words
                .map(|(start, end)| retyped.original(Span::new(start, end)))
                .map(|span| Self { rule, span, children: vec![] })
                .into();
        }
        Self { rule, span: retyped.original(span), children }
    }

    pub fn text<'t>(&self, whole: &'t str) -> &'t str {
        &whole[self.span.start..self.span.end]
    }
}
