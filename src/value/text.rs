//! Text. It may hold any characters, but only ASCII text can be taken apart.

use crate::diagnostic::{Diagnostic, Fallible};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text {
    string: String,
    /// Remembered so that indexing takes constant time.
    is_ascii: bool,
}

impl Text {
    /// For generated code.
    pub const STRING_OFFSET: usize = std::mem::offset_of!(Self, string);
    pub const IS_ASCII_OFFSET: usize = std::mem::offset_of!(Self, is_ascii);

    pub fn new(string: String) -> Self {
        Self { is_ascii: string.is_ascii(), string }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    #[inline]
    pub fn characters(&self) -> Fallible<&[u8]> {
        if !self.is_ascii {
            return Err(Diagnostic::run(
                "text with characters outside ASCII cannot be counted or taken apart",
            ));
        }
        Ok(self.string.as_bytes())
    }

    pub fn push(&mut self, more: &Self) {
        self.string += &more.string;
        self.is_ascii &= more.is_ascii;
    }

    pub fn truncate(&mut self, bytes: usize) {
        self.string.truncate(bytes);
        self.is_ascii = self.is_ascii || self.string.is_ascii();
    }
}
