//! What the checker found out about each name that it reached, for editors.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::ir::Type;
use crate::syntax::ast::Name;

/// The public tables go by the span of a name where it is used.
#[derive(Default)]
pub struct Symbols {
    is_wanted: bool,
    /// A name in inlined code may have several.
    pub types: Vec<(Span, Type)>,
    /// `None` for a name of the language or the library. Here too a name may have several.
    pub definitions: HashMap<Span, Vec<Option<Span>>>,
    /// The fields of each record of the input.
    records: Vec<Vec<Name>>,
}

impl Symbols {
    /// If they are not wanted, nothing is noted.
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    pub fn note_type(&mut self, name: Span, ty: impl FnOnce() -> Type) {
        if self.is_wanted {
            self.types.push((name, ty()));
        }
    }

    pub fn note_definition(&mut self, name: Span, definition: Option<Span>) {
        if self.is_wanted {
            let known = self.definitions.entry(name).or_default();
            if !known.contains(&definition) {
                known.push(definition);
            }
        }
    }

    pub fn note_record(&mut self, fields: impl FnOnce() -> Vec<Name>) {
        if self.is_wanted {
            self.records.push(fields());
        }
    }

    /// A type knows its record only by the fields' names, so records that share them all are each meant.
    pub fn note_field(&mut self, name: Span, owner: &Type, index: usize) {
        let Type::Tuple(_, Some(names)) = owner else { return self.note_definition(name, None) };
        let is_meant =
            |record: &&Vec<Name>| record.iter().map(|field| &field.text).eq(names.iter());
        let fields: Vec<Span> =
            self.records.iter().filter(is_meant).map(|record| record[index].span).collect();
        fields.into_iter().for_each(|field| self.note_definition(name, Some(field)));
    }
}
