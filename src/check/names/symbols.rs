//! What the checker found out about each name that it reached, for editors.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::ir::Type;

/// Both tables go by the span of a name where it is used.
#[derive(Default)]
pub struct Symbols {
    is_wanted: bool,
    /// A name in inlined code may have several.
    pub types: Vec<(Span, Type)>,
    /// `None` for a name of the language or the library. Inlined code keeps its first meaning.
    pub definitions: HashMap<Span, Option<Span>>,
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
            self.definitions.entry(name).or_insert(definition);
        }
    }
}
