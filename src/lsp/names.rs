//! The requests about a scenario's own names: references, renaming and the outline.

use lsp_types::{
    DocumentSymbolParams, DocumentSymbolResponse, Location, ReferenceParams, RenameParams,
    SymbolKind, TextEdit, WorkspaceEdit,
};

use super::documents::{Documents, edit_of};
use super::positions::Lines;
use crate::editor::{Analysis, Definition, Kind, is_letter};
use crate::words;

impl Documents {
    pub fn references(&self, params: ReferenceParams) -> Option<Vec<Location>> {
        let place = params.text_document_position;
        let (analysis, word, lines) = self.word_at(&place)?;
        let definition = analysis.definition_of(word)?;
        let wanted = analysis
            .uses_of(definition)
            .filter(|span| params.context.include_declaration || *span != definition.span);
        Some(
            wanted
                .map(|span| Location::new(place.text_document.uri.clone(), lines.range(span)))
                .collect(),
        )
    }

    /// A name that stands anywhere in the code, or in a used file, is refused, so no use can change its meaning.
    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>, String> {
        let place = params.text_document_position;
        let new = params.new_name;
        let Some((analysis, word, lines)) = self.word_at(&place) else { return Ok(None) };
        let definition = analysis
            .definition_of(word)
            .ok_or("only a name that this file defines can be renamed")?;
        if !new.starts_with(|first: char| !first.is_ascii_digit()) || !new.chars().all(is_letter) {
            return Err("a name has letters, digits and `_`, and starts with no digit".to_owned());
        }
        let has_word = |text: &str| text.split(|own| !is_letter(own)).any(|word| word == new);
        if new == "_"
            || words::find(&new).is_some()
            || analysis.words(&new).next().is_some()
            || analysis.used.iter().any(|file| has_word(file.text("")))
        {
            return Err(format!("`{new}` has a meaning here already"));
        }
        if analysis.is_shared(definition) {
            return Err(format!(
                "a use of `{}` is in another file, or means something else as well",
                definition.name
            ));
        }
        let edits =
            analysis.uses_of(definition).map(|span| TextEdit::new(lines.range(span), new.clone()));
        Ok(Some(edit_of(place.text_document.uri, edits.collect())))
    }

    pub fn outline(&self, params: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let text = self.text(&params.text_document.uri)?;
        let analysis = Analysis::of(text);
        let lines = Lines::of(text);
        let symbol = |definition: &Definition| {
            let kind = match definition.kind {
                Kind::Callable => SymbolKind::FUNCTION,
                Kind::Agent => SymbolKind::OBJECT,
                Kind::Field => SymbolKind::FIELD,
                Kind::Value if definition.scope.start == 0 || definition.run.is_some() => {
                    SymbolKind::VARIABLE
                }
                Kind::Value => return None,
            };
            let location =
                Location::new(params.text_document.uri.clone(), lines.range(definition.span));
            // The type has a field that is deprecated, which JSON can leave out.
            serde_json::from_value(
                serde_json::json!({ "name": definition.name, "kind": kind, "location": location }),
            )
            .ok()
        };
        Some(DocumentSymbolResponse::Flat(analysis.definitions.iter().filter_map(symbol).collect()))
    }
}
