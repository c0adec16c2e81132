//! One edit to a text: of a token, a bracketed part or a line.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &str = "0 1 2 3 7 8 9 31 32 63 64 65 127 128 255 256 65536 2147483647 4294967296 \
    4611686018427387904 9223372036854775806 9223372036854775807 -1 -2 -9223372036854775807 0.5 never";
const SYMBOLS: &str = "+ - * / % & | << >> < <= > >= == != .. = += -= *= => , ; : . # \\ ' \" { } \
    “ ” ‘ ’ – − … × \t \r \n \u{a0} \u{feff} \u{200b} \u{1a} é";

/// New parts come from `donor`.
pub fn edited(text: &str, donor: &str, rng: &mut Rng) -> String {
    let parts = *rng.choice(&[tokens, tokens, tokens, bracketed, lines]).expect("there are five");
    let Some(place) = rng.choice(parts(text)) else { return donor.to_owned() };
    let old = &text[place.clone()];
    let from_table = |table: &'static str, rng: &mut Rng| {
        rng.choice(table.split(' ').collect::<Vec<_>>()).unwrap_or_default()
    };
    let like_old = parts(donor).into_iter().map(|part| &donor[part]);
    let like_old: Vec<&str> = like_old.filter(|part| kind(part) == kind(old)).collect();
    let new = match (rng.u8(..10), kind(old)) {
        (0, _) => String::new(),
        (1 | 2, _) => format!("{old}{}", rng.choice(like_old).unwrap_or(old)),
        (3, _) => rng.choice(bracketed(donor)).map_or(old, |part| &donor[part]).to_owned(),
        (4, Kind::Word) | (4..8, Kind::Number) => from_table(NUMBERS, rng).to_owned(),
        (4..8, Kind::Symbol) => from_table(SYMBOLS, rng).to_owned(),
        _ => rng.choice(like_old).unwrap_or(old).to_owned(),
    };
    [&text[..place.start], &new, &text[place.end..]].concat()
}

#[derive(PartialEq)]
enum Kind {
    Line,
    Number,
    Word,
    Symbol,
}

fn kind(part: &str) -> Kind {
    match part.chars().next() {
        _ if part.len() > 1 && part.ends_with('\n') => Kind::Line,
        Some('0'..='9') => Kind::Number,
        Some('a'..='z' | 'A'..='Z' | '_') => Kind::Word,
        _ => Kind::Symbol,
    }
}

/// Words and numbers whole, and other characters one by one.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| *character != ' ') {
        match tokens.last_mut() {
            Some(last) if is_letter(character) && text[..at].ends_with(is_letter) => last.end += 1,
            _ => tokens.push(at..at + character.len_utf8()),
        }
    }
    tokens
}

fn bracketed(text: &str) -> Vec<Range<usize>> {
    let mut open = Vec::new();
    let mut parts = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => parts.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    parts
}

fn lines(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let ends = text.match_indices('\n').map(|(at, _)| at + 1);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}
