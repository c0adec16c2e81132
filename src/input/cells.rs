//! Turns a line into cells of an alphabet, repairing what a page or a typist did to it.

use super::Evaluator;
use super::reader::{Notice, Reader};
use super::source::Line;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::encoding::{
    characters, compound_message, first_compound, is_long_dash, is_printable,
    is_variation_selector, typed_form,
};
use crate::value::{Cells, ascii};

pub struct Letters {
    listed: Vec<char>,
    takes_any: bool,
    ascii: Vec<u8>,
    /// By byte, so every byte of a character past ASCII is foreign.
    is_foreign: [bool; 256],
}

impl Letters {
    pub fn new(letters: &[char], takes_any: bool) -> Self {
        let ascii: Vec<u8> = letters.iter().copied().filter_map(ascii).collect();
        let mut is_foreign = [true; 256];
        ascii.iter().for_each(|letter| is_foreign[usize::from(*letter)] = false);
        Self { listed: letters.to_vec(), takes_any, ascii, is_foreign }
    }

    pub fn has(&self, letter: char) -> bool {
        if let Some(code) = ascii(letter) {
            return !self.is_foreign[usize::from(code)];
        }
        // What a page makes of typed characters is a cell only where the alphabet lists it.
        let is_prettified = is_long_dash(letter) || typed_form(letter).is_some();
        self.takes_any && is_printable(letter) && !is_prettified || self.listed.contains(&letter)
    }

    /// Whether each character is a blank, a cell, or can be repaired to cells.
    pub fn could_read(&self, text: &str) -> bool {
        characters(text).all(|character| {
            character.is_ascii_whitespace()
                || self.has(character)
                || self.has(other_case(character))
                || typed_form(character).is_some_and(|typed| self.has_all(typed.as_bytes()))
        })
    }

    /// Whether a row of these could not be taken for a spreadsheet's, for Markdown or for a blank line.
    pub fn are_plain(&self) -> bool {
        b",;\"`\t ".iter().all(|byte| self.is_foreign[usize::from(*byte)])
    }

    /// Without branches, so that the usual clean row costs little.
    pub fn has_all(&self, cells: &[u8]) -> bool {
        let letters = &self.ascii;
        if !(1..=8).contains(&letters.len()) || cells.len() < 64 {
            return !cells
                .iter()
                .fold(false, |any, cell| any | self.is_foreign[usize::from(*cell)]);
        }
        // A few comparisons vectorise, and a table does not.
        let letters: [u8; 8] = std::array::from_fn(|index| letters[index % letters.len()]);
        cells.iter().fold(true, |all, cell| {
            all & letters.iter().fold(false, |any, letter| any | (letter == cell))
        })
    }
}

fn other_case(letter: char) -> char {
    match letter.is_ascii_lowercase() {
        true => letter.to_ascii_uppercase(),
        false => letter.to_ascii_lowercase(),
    }
}

/// What a space between two cells means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Unexpected,
    Expected,
    Ignored,
    /// It is a cell.
    Data,
}

impl<E: Evaluator> Reader<'_, E> {
    /// Adds the line's cells to `cells`.
    pub(super) fn cells_of(
        &mut self,
        line: &Line,
        letters: &Letters,
        spacing: Spacing,
        cells: &mut Cells,
    ) -> Fallible<()> {
        let bytes = line.text.as_bytes();
        if spacing != Spacing::Expected && letters.has_all(bytes) {
            cells.extend_ascii(bytes);
            return Ok(());
        }
        let first = cells.len();
        if spacing == Spacing::Expected && bytes.iter().skip(1).step_by(2).all(|byte| *byte == b' ')
        {
            let row: Vec<u8> = bytes.iter().copied().step_by(2).collect();
            if letters.has_all(&row) {
                cells.extend_ascii(&row);
                return Ok(());
            }
        }
        if let Some((at, cluster)) = first_compound(&line.text) {
            let fault = Diagnostic::input(compound_message(cluster));
            return Err(fault.quote(line.quote(at..at + cluster.len()), ""));
        }
        let mut after_blank = false;
        for (at, character) in line.text.char_indices().filter(|(_, c)| !is_variation_selector(*c))
        {
            let quote = || line.quote(at..at + character.len_utf8());
            if character.is_ascii_whitespace() && spacing != Spacing::Data {
                after_blank = true;
                continue;
            }
            let mut repair = |message: &str| {
                self.repair(Notice::Cells, || {
                    Diagnostic::warning(message).quote(quote(), "here, for one")
                })
            };
            match (spacing, after_blank) {
                _ if cells.len() == first => {}
                (Spacing::Unexpected, true) => repair("spaces between cells are ignored")?,
                (Spacing::Expected, false) => {
                    repair("cells that touch are read as if they stood apart")?
                }
                _ => {}
            }
            after_blank = false;
            let other_case = other_case(character);
            if letters.has(character) {
                cells.push(character);
            } else if letters.has(other_case) {
                repair(&format!("{character:?} is read as {other_case:?}"))?;
                cells.push(other_case);
            } else if let Some(typed) =
                typed_form(character).filter(|typed| letters.has_all(typed.as_bytes()))
            {
                repair(&format!("{character:?} is read as {typed:?}"))?;
                cells.extend_ascii(typed.as_bytes());
            } else {
                return Err(Diagnostic::input(format!(
                    "{character:?} is not in the alphabet {:?}",
                    String::from_iter(&letters.listed)
                ))
                .quote(quote(), ""));
            }
        }
        Ok(())
    }
}
