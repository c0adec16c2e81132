//! What an editor asks about a scenario's text. The language server and the playground share it.

mod analysis;
mod completion;
mod definitions;
pub mod highlight;
mod hover;
mod mend;

pub use analysis::{Analysis, Word};
pub use completion::{Suggestion, SuggestionKind, complete};
pub use hover::describe;
#[cfg(feature = "cli")]
pub use {
    analysis::is_letter,
    definitions::{Definition, Kind},
};
