//! What is known of one version of a scenario's text: which word means what, and of which type.

use foldhash::HashMap;
use itertools::Itertools;

use super::definitions::{Definition, Kind, definitions, imported};
use super::mend::mend;
use crate::check::{Extras, check_with};
use crate::diagnostic::Span;
use crate::ir::Type;
use crate::library;
use crate::source::File;
use crate::syntax::quotes::is_code_at;
use crate::syntax::{self, concrete};
use crate::words;

pub struct Analysis<'t> {
    pub text: &'t str,
    pub definitions: Vec<Definition>,
    /// What the files that it uses define.
    pub imported: Vec<(String, Kind)>,
    /// Those files.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub used: Vec<File>,
    /// The checker's `Symbols::definitions`.
    resolved: HashMap<Span, Vec<Option<Span>>>,
    /// The type of each name that the checker reached. Inlined code may have several.
    types: Vec<(Span, Type)>,
}

/// A name or keyword, or the empty place where one is about to be typed.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    pub span: Span,
    pub follows_dot: bool,
}

pub fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What a text defines, as far as its lines parse.
pub fn names_in(text: &str) -> Vec<Definition> {
    definitions_of(&mend(text).unwrap_or_default())
}

fn definitions_of(mended: &str) -> Vec<Definition> {
    concrete::parse(mended).map_or(Vec::new(), |tree| definitions(&tree, mended))
}

impl<'t> Analysis<'t> {
    pub fn of(text: &'t str) -> Self {
        Self::using(text, &syntax::no_files)
    }

    /// For a scenario that may `use` the files which the reader gives.
    pub fn using(text: &'t str, reader: syntax::Reader) -> Self {
        let mended = mend(text).unwrap_or_default();
        let mut tree = syntax::parse(&mended).map_or(Vec::new(), |(tree, _)| tree);
        // The diagnostics tell of a file that cannot be used. The scenario's own names still work.
        let (used, _) = syntax::add_used_files(&mut tree, reader).unwrap_or_default();
        let (_, symbols) = check_with(&tree, &[], Extras { symbols: true, ..Extras::default() });
        let types = symbols.types.into_iter().filter(|(span, _)| span.is_in_scenario());
        Self {
            text,
            definitions: definitions_of(&mended),
            imported: imported(&tree),
            used,
            resolved: symbols.definitions,
            types: types.unique().collect(),
        }
    }

    /// The word that touches the offset, unless that is in a comment, in quotes or in a sample.
    pub fn word_at(&self, offset: usize) -> Option<Word<'t>> {
        is_code_at(self.text, offset).then(|| self.any_word_at(offset))
    }

    fn any_word_at(&self, offset: usize) -> Word<'t> {
        let before = self.text[..offset].trim_end_matches(is_letter);
        let end = self.text.len() - self.text[offset..].trim_start_matches(is_letter).len();
        Word {
            text: &self.text[before.len()..end],
            span: Span::new(before.len(), end),
            follows_dot: before.ends_with('.') && !before.ends_with(".."),
        }
    }

    /// The word before this one's dot.
    pub fn owner_of(&self, word: Word) -> Option<Word<'t>> {
        word.follows_dot.then(|| self.any_word_at(word.span.start - 1))
    }

    /// The word's definition in this file.
    pub fn definition_of(&self, word: Word) -> Option<&Definition> {
        let at = |span: Span| self.definitions.iter().find(|definition| definition.span == span);
        at(word.span).or_else(|| match self.resolved.get(&word.span) {
            Some(meanings) => at(meanings[0]?),
            None => self.likely_definition_of(word),
        })
    }

    /// A guess from the text, for what the checker has not resolved: a half-typed line, or a function
    /// that nothing calls.
    fn likely_definition_of(&self, word: Word) -> Option<&Definition> {
        let at = word.span.start;
        let named = self.definitions.iter().filter(|definition| definition.name == word.text);
        let is_library = !library::overloads(word.text).is_empty();
        let is_call = is_library && self.text[word.span.end..].starts_with('(');
        let visible = named
            .clone()
            .filter(|own| own.kind == Kind::Callable || !is_call && !word.follows_dot)
            .filter(|own| own.is_visible_at(at))
            .max_by_key(|own| own.scope.start);
        match self.owner_of(word) {
            Some(owner) => {
                let agent = self.definition_of_agent(owner);
                let fields = named.filter(|own| own.kind == Kind::Field && !is_call);
                // An agent's own fields are the first that follow its name.
                let distance = |own: &Definition| own.span.start.wrapping_sub(agent.unwrap_or(0));
                fields.min_by_key(|own| (!own.is_in_run_at(at), distance(own))).or(visible)
            }
            None if is_call || words::find(word.text).is_some() => visible,
            None => visible.or_else(|| {
                named.filter(|own| own.run.is_some()).min_by_key(|own| !own.is_in_run_at(at))
            }),
        }
    }

    /// Each place in the code where this is a whole word.
    #[cfg(feature = "cli")]
    pub fn words(&self, name: &str) -> impl Iterator<Item = Word<'t>> {
        self.text
            .match_indices(name)
            .filter_map(|(at, _)| self.word_at(at))
            .filter(move |word| word.text == name)
    }

    /// The definition's own place too.
    #[cfg(feature = "cli")]
    pub fn uses_of(&self, definition: &Definition) -> impl Iterator<Item = Span> {
        let is_use =
            |word: &Word| self.definition_of(*word).is_some_and(|own| own.span == definition.span);
        self.words(&definition.name)
            .filter(is_use)
            .map(|word| word.span)
            .chain([definition.span])
            .sorted()
            .dedup()
    }

    /// Whether a use of it lies in another file, or has another meaning as well.
    #[cfg(feature = "cli")]
    pub fn is_shared(&self, definition: &Definition) -> bool {
        self.resolved.iter().any(|(name, meanings)| {
            meanings.contains(&Some(definition.span))
                && (meanings.len() > 1 || !name.is_in_scenario())
        })
    }

    /// Where the agent of this name is declared.
    fn definition_of_agent(&self, word: Word) -> Option<usize> {
        let is_it = |own: &&Definition| {
            own.kind == Kind::Agent && own.name == word.text && own.is_visible_at(word.span.start)
        };
        self.definitions.iter().find(is_it).map(|agent| agent.span.start)
    }

    /// The word's types here, or else those that its definition has anywhere.
    pub fn types_of(&self, word: Word) -> Vec<&Type> {
        let types_where = |is_wanted: &dyn Fn(Span) -> bool| -> Vec<&Type> {
            let wanted = self.types.iter().filter(|(span, _)| is_wanted(*span));
            wanted.map(|(_, ty)| ty).unique().collect()
        };
        let here = types_where(&|span| span == word.span);
        match self.definition_of(word) {
            Some(definition) if here.is_empty() => types_where(&|span| {
                self.text.get(span.start..span.end) == Some(word.text)
                    && self
                        .definition_of(self.any_word_at(span.start))
                        .is_some_and(|other| other.span == definition.span)
            }),
            _ => here,
        }
    }
}
