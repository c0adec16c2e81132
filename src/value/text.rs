//! Text, which is counted and indexed by character in constant time.

use std::ops::Range;

use crate::encoding::characters;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text {
    string: String,
    is_ascii: bool,
    /// The characters, unless the string's bytes are they.
    wide: Vec<char>,
}

impl Text {
    pub fn new(string: String) -> Self {
        let is_ascii = string.is_ascii();
        let wide = if is_ascii { Vec::new() } else { characters(&string).collect() };
        Self { string, is_ascii, wide }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        characters(&self.string)
    }

    pub fn len(&self) -> usize {
        if self.is_ascii { self.string.len() } else { self.wide.len() }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<char> {
        match self.is_ascii {
            true => self.string.as_bytes().get(index).copied().map(char::from),
            false => self.wide.get(index).copied(),
        }
    }

    pub fn slice(&self, range: Range<usize>) -> String {
        if self.is_ascii {
            self.string[range].to_owned()
        } else {
            self.wide[range].iter().collect()
        }
    }

    pub fn push(&mut self, more: &Self) {
        if self.is_ascii && !more.is_ascii {
            self.is_ascii = false;
            self.wide = self.string.chars().collect();
        }
        self.string += &more.string;
        if !self.is_ascii {
            self.wide.extend(more.characters());
        }
    }

    pub fn truncate(&mut self, bytes: usize) {
        if !self.is_ascii {
            self.wide.truncate(self.wide.len() - characters(&self.string[bytes..]).count());
        }
        self.string.truncate(bytes);
        if !self.is_ascii && self.string.is_ascii() {
            self.is_ascii = true;
            self.wide = Vec::new();
        }
    }
}
