//! Writes diagnostics to the terminal.

use std::io;

use anstream::{AutoStream, ColorChoice};

use super::Status;
use super::output::say;
use crate::diagnostic::Diagnostic;
pub use crate::report::{Files, printable};

impl Files<'_> {
    /// Writes the diagnostic to standard error, and gives the status that it calls for.
    pub fn show(&self, diagnostic: &Diagnostic) -> Status {
        super::unfinished::show(&diagnostic.printed);
        say(self.render(diagnostic, AutoStream::choice(&io::stderr()) != ColorChoice::Never));
        diagnostic.cause.into()
    }
}
