//! Exact reading: every byte must be the one that the format and the layout call for.

use std::ops::Range;

use super::layout::{Layout, Place};
use super::source::Line;
use crate::diagnostic::{Diagnostic, Fallible, Fault, Quote, counted};
use crate::encoding::is_invisible;
use crate::ir::{Slot, Token};
use crate::value::Value;

/// Follows the lines as they are taken, to enforce a layout or to learn one.
#[derive(Default)]
pub struct Proofreader {
    pub layout: Layout,
    pub is_learning: bool,
    place: Option<Place>,
    /// Due before the next line, besides the layout's. An empty list is written as one.
    pub extra_blank_lines: usize,
    /// The number of the latest line taken, and of the comments before it.
    taken: usize,
    comments: usize,
    /// The reader looks ahead, so a later line's flaw waits until no earlier fault can come.
    flaw: Option<Fault>,
}

impl Proofreader {
    pub fn new(layout: Layout, is_learning: bool) -> Self {
        Self { layout, is_learning, ..Self::default() }
    }

    pub fn arrive_at(&mut self, place: Place) {
        self.place.get_or_insert(place);
    }

    pub fn learn_separator(&mut self, slot: Slot, separator: &str) {
        if self.is_learning {
            self.layout.separators.entry(slot).or_insert_with(|| separator.to_owned());
        }
    }

    /// Sees a line as it is in the file, with its line end.
    pub fn inspect(&mut self, bytes: &[u8], number: usize) {
        let is_plain = |text: &[u8]| text.iter().all(|byte| (b' '..=b'~').contains(byte));
        if bytes.is_empty() || bytes.strip_suffix(b"\n").is_some_and(is_plain) {
            return;
        }
        let text = String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes));
        let line = Line { number, text: text.into_owned(), comments: 0 };
        let stray = line.text.char_indices().find_map(|(at, character)| {
            let what = match character {
                ' ' | '\t' => return None,
                '\r' => "a carriage return; a line ends with a line feed alone".to_owned(),
                '\u{feff}' => "a byte-order mark".to_owned(),
                char::REPLACEMENT_CHARACTER => "a byte that is not UTF-8".to_owned(),
                _ if character.is_control()
                    || character.is_whitespace()
                    || is_invisible(character) =>
                {
                    format!("the invisible character U+{:04X}", u32::from(character))
                }
                _ => return None,
            };
            Some((format!("line {number} holds {what}"), at..at + character.len_utf8()))
        });
        let end = line.text.len();
        let unended = || ("the last line has no line end".to_owned(), end..end);
        if let Some((message, bytes)) = stray.or_else(|| (!bytes.ends_with(b"\n")).then(unended)) {
            self.note(Diagnostic::input(message).quote(line.quote(bytes), ""));
        }
    }

    pub fn pass_over(&mut self, blank: &Line) {
        if !blank.text.is_empty() {
            let quote = blank.quote(0..blank.text.len());
            self.note(Diagnostic::input("a blank line must be empty").quote(quote, "blanks"));
        }
    }

    fn note(&mut self, flaw: Fault) {
        if !self.is_learning && self.flaw.as_ref().is_none_or(|old| line_of(&flaw) < line_of(old)) {
            self.flaw = Some(flaw);
        }
    }

    fn raise_flaw_before(&mut self, line_number: usize) -> Fallible<()> {
        self.flaw.take_if(|flaw| line_of(flaw) < line_number).map_or(Ok(()), Err)
    }

    pub fn take(&mut self, line: &Line) -> Fallible<()> {
        let found = line.number.saturating_sub(std::mem::replace(&mut self.taken, line.number) + 1);
        let place = self.place.take();
        let extra = std::mem::take(&mut self.extra_blank_lines);
        // Any number of blank lines may stand around a comment.
        if std::mem::replace(&mut self.comments, line.comments) != line.comments {
            return self.raise_flaw_before(line.number + 1);
        }
        if self.is_learning {
            if let Some(place) = place {
                self.layout.blank_lines.entry(place).or_insert(found.saturating_sub(extra));
            }
            return Ok(());
        }
        self.raise_flaw_before(line.number)?;
        let wanted = place.map_or(0, |place| self.layout.blank_lines(place)) + extra;
        if found != wanted {
            let number = line.number;
            let wanted = counted(wanted, "blank line");
            return Err(Diagnostic::input(format!(
                "expected {wanted} before line {number}, but found {found}"
            ))
            .quote(line.quote_whole(), "")
            .help("blank lines stand where the scenario's samples have them"));
        }
        self.raise_flaw_before(line.number + 1)
    }

    /// At the end of an input of this many lines, of which so many are comments.
    pub fn finish(&mut self, lines: usize, comments: usize) -> Fallible<()> {
        self.raise_flaw_before(usize::MAX)?;
        let wanted = self.taken + self.extra_blank_lines;
        // A last item that is empty may keep the blank lines that come before it.
        let optional = self.place.map_or(0, |place| self.layout.blank_lines(place));
        if self.is_learning
            || comments > self.comments
            || lines == wanted
            || lines == wanted + optional
        {
            return Ok(());
        }
        Err(Diagnostic::input(match lines > wanted {
            true => format!("line {} is blank, and nothing may follow the end", wanted + 1),
            false => {
                format!("the input ends before line {wanted}, the blank line of an empty list")
            }
        }))
    }
}

fn line_of(flaw: &Fault) -> usize {
    flaw.quotes[0].0.line_number
}

/// Shows where `found`, which starts at this byte of its line, first differs from `wanted`.
pub fn expect_text(
    found: &str,
    wanted: &str,
    start: usize,
    quote: impl FnOnce(Range<usize>) -> Quote,
) -> Fallible<()> {
    if found == wanted {
        return Ok(());
    }
    let shared = found.chars().zip(wanted.chars()).take_while(|(a, b)| a == b);
    let at: usize = shared.map(|(character, _)| character.len_utf8()).sum();
    let name = |character: char| match character {
        ' ' => "a space".to_owned(),
        '\t' => "a tab".to_owned(),
        '\n' => "a line end".to_owned(),
        _ => Value::text(character).quoted(),
    };
    let found = found[at..].chars().next();
    let wanted = wanted[at..].chars().next();
    let message = match (found, wanted) {
        (Some(found), Some(wanted)) if found != ' ' => {
            format!("expected {}, but found {}", name(wanted), name(found))
        }
        (Some(found), _) => format!("{} does not belong here", name(found)),
        (None, wanted) => format!("{} is missing here", wanted.map(name).unwrap_or_default()),
    };
    let bytes = start + at..start + at + found.map_or(0, char::len_utf8);
    Err(Diagnostic::input(message).quote(quote(bytes), ""))
}

/// The line must be its words, with this between them and nothing around them.
pub fn expect_spacing(line: &Line, between: &str) -> Fallible<()> {
    let wanted = line.text.split_ascii_whitespace().collect::<Vec<_>>().join(between);
    expect_text(&line.text, &wanted, 0, |bytes| line.quote(bytes))
}

/// A number has no plus sign, leading zero or exponent, and zero has no sign.
pub fn expect_plain_number(
    word: &str,
    token: Token,
    quote: impl FnOnce() -> Quote,
) -> Fallible<()> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let flaw = match token {
        Token::Char | Token::Word | Token::Text | Token::Raw => return Ok(()),
        _ if !is_digits(whole) || !is_digits(fraction) => "is not in plain decimal form",
        _ if whole.len() > 1 && whole.starts_with('0') => "has a leading zero",
        _ if word.starts_with('-') && digits.trim_matches(['0', '.']).is_empty() => {
            "is zero with a sign"
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::input(format!("`{word}` {flaw}")).quote(quote(), ""))
}
