//! What the lints need to know of the code that was lowered.

use std::collections::BTreeSet;

use super::habits::Suspect;
use crate::diagnostic::Span;

/// What the input's grid may hold.
pub struct MapAlphabet {
    /// The letters that are not marks.
    pub plain: Vec<char>,
    pub all: Vec<char>,
    pub span: Span,
}

#[derive(Default)]
pub struct Evidence<'a> {
    pub suspects: Vec<Suspect<'a>>,
    /// The characters that literals outside `input` hold.
    pub mentioned: BTreeSet<char>,
    pub alphabet: Option<MapAlphabet>,
    pub has_moves: bool,
    pub has_computed_walls: bool,
    /// Each `outside` in the run being lowered.
    pub outside: Vec<Span>,
}
