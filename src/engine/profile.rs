//! What `run --profile` gathers: where compiled code is, how often it has been there, and what each
//! run has kept.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::diagnostic::Span;

/// One variable of a search's state.
#[derive(Clone)]
pub struct StatePart {
    pub name: String,
    pub bits: u32,
    /// For a collection: how many different values were kept beside the states, and their bytes.
    pub kept: Option<(usize, usize)>,
}

/// The sums over all calls of a run. A run that it calls has its own.
#[derive(Clone, Default)]
pub struct RunProfile {
    pub name: String,
    pub calls: u64,
    pub ticks: u64,
    pub states: u64,
    /// Of the call of a search with the most states: their number, the bytes of one, and its parts.
    pub most_states: u64,
    pub state_bytes: usize,
    pub parts: Vec<StatePart>,
}

pub struct Profile {
    /// The first is one more than the offset in the scenario of what is being done, or zero. At that
    /// index is how often it has been done. Compiled code writes them.
    words: Box<[AtomicU64]>,
    runs: Mutex<BTreeMap<Span, RunProfile>>,
}

impl Profile {
    pub fn for_text(text: &str) -> Self {
        Self {
            words: (0..=text.len()).map(|_| AtomicU64::new(0)).collect(),
            runs: Mutex::default(),
        }
    }

    pub fn words(&self) -> &[AtomicU64] {
        &self.words
    }

    /// The offset of what is being done, unless no rule is.
    pub fn place(&self) -> Option<usize> {
        (self.words[0].load(Relaxed) as usize).checked_sub(1)
    }

    /// Each offset where something was done, with how often.
    pub fn counts(&self) -> impl Iterator<Item = (usize, u64)> {
        self.words[1..]
            .iter()
            .map(|count| count.load(Relaxed))
            .enumerate()
            .filter(|(_, count)| *count > 0)
    }

    /// By each run's keyword.
    pub fn runs(&self) -> MutexGuard<'_, BTreeMap<Span, RunProfile>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
