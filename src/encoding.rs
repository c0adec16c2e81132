//! What editors and web pages do to plain text. Scenarios and inputs both meet it.

use unicode_segmentation::UnicodeSegmentation;

/// Joins two emoji into one picture.
pub const JOINER: char = '\u{200d}';

/// DOS ended a file with this.
pub const CTRL_Z: u8 = 0x1A;

pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

/// The text of a file in UTF-16 that starts with its byte-order mark, unless the file is damaged.
pub fn from_utf16(bytes: &[u8]) -> Option<String> {
    let ([mark, units @ ..], [] | [CTRL_Z]) = bytes.as_chunks() else { return None };
    let number = if *mark == [0xFF, 0xFE] { u16::from_le_bytes } else { u16::from_be_bytes };
    char::decode_utf16(units.iter().copied().map(number)).map(Result::ok).collect()
}

/// The text of a whole file in UTF-8 or UTF-16, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Option<String> {
    match is_utf16(bytes) {
        true => from_utf16(bytes),
        false => Some(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').to_owned()),
    }
}

/// A line feed for each carriage return that ends a line alone. No byte moves.
pub fn with_line_feeds(text: &str) -> String {
    let mend = |line: &str| {
        let body = line.trim_end_matches(['\r', '\n']);
        body.replace('\r', "\n") + &line[body.len()..]
    };
    text.split_inclusive('\n').map(mend).collect()
}

pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// It asks for a style, such as colour, and leaves the character before it the same.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}')
}

/// The text's characters, without their variation selectors.
pub fn characters(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|character| !is_variation_selector(*character))
}

/// The first thing that looks like one character and is several, such as a flag, and its offset.
pub fn first_compound(text: &str) -> Option<(usize, &str)> {
    let is_compound = |cluster: &str| !cluster.is_ascii() && characters(cluster).count() > 1;
    text.grapheme_indices(true).find(|(_, cluster)| is_compound(cluster))
}

/// Why the result of `first_compound` cannot be a cell.
pub fn compound_message(cluster: &str) -> String {
    let count = characters(cluster).count();
    format!("`{cluster}` is {count} Unicode characters drawn as one, and a cell holds only one")
}

/// Such as the no-break space.
pub fn is_fancy_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// Whether it can be a cell. The replacement character stands for bytes that were lost.
pub fn is_printable(character: char) -> bool {
    !(character.is_control()
        || is_invisible(character)
        || is_fancy_space(character)
        || character == char::REPLACEMENT_CHARACTER)
}

/// A page makes these of one hyphen, of two and of three.
pub fn is_long_dash(character: char) -> bool {
    matches!(character, '–' | '—')
}

/// The characters that a web page turned into this one.
pub fn typed_form(character: char) -> Option<&'static str> {
    Some(match character {
        '…' => "...",
        '−' | '‐' | '‑' => "-",
        '‘' | '’' | '′' => "'",
        '“' | '”' | '„' | '″' => "\"",
        _ => return None,
    })
}
