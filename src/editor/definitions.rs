//! The names that a scenario defines, and where each can be used.
//!
//! They come from the syntax alone. The checker sees a function only where it is called and stops
//! at a mistake, and an editor needs most help with just such code.

use crate::diagnostic::Span;
use crate::syntax::Rule;
use crate::syntax::ast::{self, Name, StatementKind};
use crate::syntax::concrete::Part;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    /// A function, a rule or a run.
    Callable,
    Agent,
    /// Of an agent or of a record, so it may follow a dot.
    Field,
}

pub struct Definition {
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    /// Where the bare name means this.
    pub scope: Span,
    /// The run that it belongs to, which rules written elsewhere may read it from.
    pub run: Option<Span>,
}

pub fn definitions(tree: &Part, text: &str) -> Vec<Definition> {
    let mut found = Vec::new();
    collect(&mut vec![tree], text, &mut found);
    found
}

/// The names that the tree has from other files. Each can be used anywhere.
pub fn imported(tree: &ast::Block) -> Vec<(String, Kind)> {
    let mut found = Vec::new();
    for statement in tree.iter().filter(|statement| !statement.span.is_in_scenario()) {
        let (names, kind): (Vec<&Name>, _) = match &statement.kind {
            StatementKind::Const(pattern, _) => (pattern.names(), Kind::Value),
            StatementKind::Function(function) => (vec![&function.name], Kind::Callable),
            StatementKind::Rule(rule) => (vec![&rule.name], Kind::Callable),
            StatementKind::Run(run) => (run.name.iter().collect(), Kind::Callable),
            _ => continue,
        };
        found.extend(names.into_iter().map(|name| (name.text.clone(), kind)));
    }
    found
}

/// `path` leads from the root to a part.
fn collect(path: &mut Vec<&Part>, text: &str, found: &mut Vec<Definition>) {
    for child in &path[path.len() - 1].children {
        if child.rule != Rule::name {
            path.push(child);
            collect(path, text, found);
            path.pop();
        } else if let Some((kind, scope)) = defined_by(path) {
            let run = path.iter().find(|part| part.rule == Rule::run).map(|run| run.span);
            let run = run.filter(|run| kind == Kind::Field || scope.end == run.end);
            let name = child.text(text).to_owned();
            found.push(Definition { name, span: child.span, kind, scope, run });
        }
    }
}

/// The kind and the scope of a name directly inside the path's last part, if that defines it.
fn defined_by(path: &[&Part]) -> Option<(Kind, Span)> {
    let mut outwards = path.iter().rev().skip_while(|part| part.rule == Rule::pattern);
    let definer = outwards.next()?;
    let mut around = outwards.filter(|part| part.rule != Rule::statement);
    let parent = around.next()?;
    let owner = around.clone().next().map(|part| part.rule);
    let declared = match (parent.rule, owner) {
        (Rule::scenario, _) | (Rule::block, Some(Rule::run)) => parent.span,
        _ => Span::new(definer.span.end, parent.span.end),
    };
    Some(match definer.rule {
        Rule::function | Rule::named_rule | Rule::run => (Kind::Callable, declared),
        Rule::agent | Rule::side => (Kind::Agent, declared),
        Rule::variable if owner == Some(Rule::agent) => (Kind::Field, parent.span),
        Rule::clause if parent.rule == Rule::agent => (Kind::Field, parent.span),
        Rule::clause | Rule::parameters => (Kind::Value, parent.span),
        Rule::constant
        | Rule::param
        | Rule::variable
        | Rule::tally
        | Rule::choose
        | Rule::chance => (Kind::Value, declared),
        Rule::field | Rule::lines | Rule::rest | Rule::grid => {
            match [parent].into_iter().chain(around).find(|part| part.rule == Rule::lines) {
                Some(record) => (Kind::Field, record.span),
                None => (Kind::Value, path[0].span),
            }
        }
        _ => return None,
    })
}

impl Definition {
    pub fn is_visible_at(&self, offset: usize) -> bool {
        (self.scope.start..=self.scope.end).contains(&offset)
    }

    pub fn is_in_run_at(&self, offset: usize) -> bool {
        self.run.is_some_and(|run| (run.start..run.end).contains(&offset))
    }
}
