//! The files that a scenario uses beside its own text.
//!
//! A span names its file by a number, and a message may be shown long after its scenario has gone.
//! So each distinct file is kept for as long as the process lasts.

use std::sync::{Mutex, PoisonError};

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// Its path from the scenario's folder, with `/` between the parts.
    pub name: String,
    pub text: String,
}

static SOURCES: Mutex<Vec<&'static Source>> = Mutex::new(Vec::new());

/// The default is the scenario's own text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct File(usize);

impl File {
    pub const SCENARIO: Self = Self(0);

    pub fn of(source: Source) -> Self {
        let mut sources = SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
        let known = sources.iter().position(|own| **own == source);
        Self(known.map_or_else(
            || {
                sources.push(Box::leak(Box::new(source)));
                sources.len()
            },
            |index| index + 1,
        ))
    }

    /// `None` for the scenario's own text.
    pub fn source(self) -> Option<&'static Source> {
        let index = self.0.checked_sub(1)?;
        Some(SOURCES.lock().unwrap_or_else(PoisonError::into_inner)[index])
    }

    /// Whether it holds the library's own functions, and so is no file on the disk.
    pub fn is_library(self) -> bool {
        self.source().is_some_and(|source| source.name.starts_with('<'))
    }

    /// Its name, given the scenario's. It lies in the same folder, or is found from there.
    pub fn name(self, scenario: &str) -> String {
        match self.source() {
            None => scenario.to_owned(),
            Some(source) if self.is_library() => source.name.clone(),
            Some(source) => {
                std::path::Path::new(scenario).with_file_name(&source.name).display().to_string()
            }
        }
    }

    /// Its text, given the scenario's.
    pub fn text(self, scenario: &str) -> &str {
        self.source().map_or(scenario, |source| &source.text)
    }
}
