//! The words that can stand at a place. The editor narrows them to what has been typed.

use itertools::Itertools;

use super::analysis::{Analysis, Word};
use super::definitions::{Definition, Kind};
use super::hover::function_help;
use crate::ir::Type;
use crate::library;
use crate::words::{self, Class};

const AGENT_FIELDS: [&str; 5] = ["pos", "cell", "heading", "outside", "was"];

pub struct Suggestion {
    pub label: String,
    pub kind: SuggestionKind,
    pub signature: Option<String>,
    /// In Markdown.
    pub help: Option<String>,
}

#[derive(Clone, Copy)]
pub enum SuggestionKind {
    Variable,
    Constant,
    Keyword,
    Function,
    Field,
}

pub fn complete(analysis: &Analysis, word: Word) -> Option<Vec<Suggestion>> {
    // A dot after a number starts a range or a fraction.
    if analysis
        .owner_of(word)
        .unwrap_or(word)
        .text
        .starts_with(|first: char| first.is_ascii_digit())
    {
        return None;
    }
    let items = match analysis.owner_of(word) {
        Some(owner) => members(analysis, owner),
        None => names(analysis, word),
    };
    Some(items.into_iter().unique_by(|item| item.label.clone()).collect())
}

fn names(analysis: &Analysis, word: Word) -> Vec<Suggestion> {
    let own = analysis
        .definitions
        .iter()
        .rev()
        .filter(|own| own.is_visible_at(word.span.start) && own.span != word.span);
    let listed = words::all().map(|(word, class, _)| {
        built_in(
            word,
            match class {
                Class::Name if library::constant(word, 3).is_some() => SuggestionKind::Constant,
                Class::Name => SuggestionKind::Variable,
                _ => SuggestionKind::Keyword,
            },
        )
    });
    let imported = analysis.imported.iter().map(|(name, kind)| named(name, *kind));
    own.map(defined).chain(imported).chain(listed).chain(functions()).collect()
}

fn members(analysis: &Analysis, owner: Word) -> Vec<Suggestion> {
    let fields = |names: &[&str]| -> Vec<Suggestion> {
        names.iter().map(|name| built_in(name, SuggestionKind::Field)).collect()
    };
    let definition = analysis.definition_of(owner);
    let ty = analysis.types_of(owner).first().copied();
    let is_agent = match ty {
        Some(ty) => matches!(ty, Type::Agent(_)),
        None => owner.text == "self" || definition.is_some_and(|own| own.kind == Kind::Agent),
    };
    let declared = analysis.definitions.iter().filter(|own| own.kind == Kind::Field);
    let mut items = match (owner.text, ty) {
        ("cycle", _) if definition.is_none() => return fields(&["start", "length"]),
        ("best", _) if definition.is_none() => return fields(&["count", "visited", "ends"]),
        _ if is_agent => {
            let own = declared.filter(|own| own.is_in_run_at(owner.span.start)).map(defined);
            return own.chain(fields(&AGENT_FIELDS)).collect();
        }
        (_, Some(Type::Tuple(_, Some(names)))) => {
            fields(&names.iter().map(String::as_str).collect_vec())
        }
        (_, Some(ty)) => ty
            .rank()
            .map_or(Vec::new(), |rank| fields(&["level", "row", "col"][3 - usize::from(rank)..])),
        (_, None) => declared
            .map(defined)
            .chain(fields(&["row", "col"]))
            .chain(fields(&AGENT_FIELDS))
            .collect(),
    };
    // `x.f` is `f(x)`.
    items.extend(functions());
    items
}

fn functions() -> impl Iterator<Item = Suggestion> {
    library::functions().map(|function| Suggestion {
        signature: Some(function.signature.to_string()),
        ..item(function.name(), SuggestionKind::Function, function_help(function.name()))
    })
}

fn defined(definition: &Definition) -> Suggestion {
    named(&definition.name, definition.kind)
}

fn named(name: &str, kind: Kind) -> Suggestion {
    let kind = match kind {
        Kind::Value | Kind::Agent => SuggestionKind::Variable,
        Kind::Callable => SuggestionKind::Function,
        Kind::Field => SuggestionKind::Field,
    };
    item(name, kind, None)
}

fn built_in(word: &str, kind: SuggestionKind) -> Suggestion {
    item(word, kind, words::find(word).map(|(_, help)| help.to_owned()))
}

fn item(label: &str, kind: SuggestionKind, help: Option<String>) -> Suggestion {
    Suggestion { label: label.to_owned(), kind, signature: None, help }
}
