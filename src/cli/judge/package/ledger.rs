//! The record of what gridrule wrote into a package, by which it tells its own files from a
//! person's. A line holds a SHA-256 digest and a path, or `path#key` for an entry of a YAML file,
//! or `path#kills` for a test that was found for a wrong solution.

use std::collections::BTreeMap;

use itertools::Itertools;
use sha2::{Digest, Sha256};

/// The format allows no name that starts with a dot.
pub const LEDGER: &str = "gridrule.sums";
const HEADING: &str = "# What gridrule wrote. Packaging again replaces only what is unchanged.\n";

#[derive(Default)]
pub struct Ledger(BTreeMap<String, String>);

fn digest(contents: &[u8]) -> String {
    Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).join("")
}

impl Ledger {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let entries = lines.filter_map(|line| line.split_once("  "));
        Self(entries.map(|(digest, name)| (name.to_owned(), digest.to_owned())).collect())
    }

    pub fn text(&self) -> String {
        let lines = self.0.iter().map(|(name, digest)| format!("{digest}  {name}\n"));
        HEADING.to_owned() + &lines.collect::<String>()
    }

    pub fn record(&mut self, name: &str, contents: &[u8]) {
        self.0.insert(name.to_owned(), digest(contents));
    }

    /// Takes over another ledger's entry.
    pub fn carry(&mut self, old: &Self, name: &str) {
        self.0.extend(old.0.get_key_value(name).map(|(name, own)| (name.clone(), own.clone())));
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether gridrule wrote exactly this under the name.
    pub fn wrote(&self, name: &str, contents: &[u8]) -> bool {
        self.0.get(name).is_some_and(|own| *own == digest(contents))
    }
}
