//! The concrete syntax tree: every token with its rule, for tools that work on the text itself.

use pest::Parser;
use pest::iterators::Pair;

use super::{Grammar, Rule, expected, scan};
use crate::diagnostic::{Fallible, Span};

pub struct Part {
    pub rule: Rule,
    /// Without the blanks and comments around it.
    pub span: Span,
    pub children: Vec<Part>,
}

/// Line ends and `;` are left out, since they only stand between parts.
pub fn parse(text: &str) -> Fallible<Part> {
    let code = scan::blank_out(text)?;
    let mut pairs =
        Grammar::parse(Rule::scenario, &code).map_err(|error| expected::explain(&error, &code))?;
    let root = Part::new(pairs.next().expect("a successful parse has a root"));
    Ok(Part { span: Span::new(0, text.len()), ..root })
}

impl Part {
    fn new(pair: Pair<Rule>) -> Self {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let start = pair.as_span().end() - text.trim_start().len();
        let mut children: Vec<Self> = pair
            .into_inner()
            .filter(|child| !matches!(child.as_rule(), Rule::end | Rule::EOI))
            .map(Self::new)
            .collect();
        let span = Span::new(start, start + text.trim().len());
        if rule == Rule::operator && text.trim().contains(' ') {
            // A comment may stand between the two words of `not in`.
            let words = [(start, start + "not".len()), (span.end - "in".len(), span.end)];
            children = words
                .map(|(start, end)| Self { rule, span: Span::new(start, end), children: vec![] })
                .into();
        }
        Self { rule, span, children }
    }

    pub fn text<'t>(&self, whole: &'t str) -> &'t str {
        &whole[self.span.start..self.span.end]
    }
}
