//! What the checker found out about each name that it reached, for editors.

use crate::diagnostic::Span;
use crate::ir::Type;

#[derive(Default)]
pub struct Symbols {
    is_wanted: bool,
    /// By the name's span. Inlined code may have several.
    pub types: Vec<(Span, Type)>,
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
}
