//! Routines for text.

use super::{Cx, exchange, unshared};
use crate::encoding::characters;
use crate::ir::Type;
use crate::library;
use crate::limits;
use crate::lir::Word;
use crate::runtime::objects::{Grid, Layout, List, Text};
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::{Edit, Trail};
use crate::value::Format;

pub(super) fn character(code: Word) -> char {
    char::from_u32(code as u32).expect("the code came from a character")
}

#[inline]
fn push(cx: Cx, trail: Nullable<Trail>, text: Ptr<Text>, more: &str) -> Word {
    cx.outcome(limits::collection(text.size as u128 + more.len() as u128).map(|_| {
        if more.is_empty() {
            return text.word();
        }
        let mut text = unshared(&cx.heap, trail, text);
        if let Some(mut trail) = trail.get() {
            trail.record(&cx.heap, Edit::Appended(text, text.size as usize), &[]);
        }
        text.push(&cx.heap, more);
        text.word()
    }))
}

pub extern "C" fn new(cx: Cx) -> Word {
    Text::of(&cx.heap, "").word()
}

pub extern "C" fn repeated(cx: Cx, text: Ptr<Text>, times: Word) -> Word {
    cx.outcome(limits::collection(text.size as u128 * times.max(0) as u128).map(|bytes| {
        let mut short = [0; 64];
        match (text.as_str(), short.get_mut(..bytes)) {
            (only, Some(short)) if only.len() == 1 => {
                short.fill(only.as_bytes()[0]);
                Text::of(&cx.heap, str::from_utf8(short).expect("one byte is a character")).word()
            }
            (text, _) => Text::of(&cx.heap, &text.repeat(bytes.min(times.max(0) as usize))).word(),
        }
    }))
}

/// Edits.
pub extern "C" fn append(cx: Cx, trail: Nullable<Trail>, text: Ptr<Text>, more: Ptr<Text>) -> Word {
    push(cx, trail, text, more.as_str())
}

/// Edits.
pub extern "C" fn append_character(
    cx: Cx,
    trail: Nullable<Trail>,
    mut text: Ptr<Text>,
    code: Word,
) -> Word {
    let is_free = trail.get().is_none()
        && !text.object().is_shared()
        && text.size < limits::COLLECTION_ITEMS as Word;
    if is_free && u8::try_from(code).is_ok_and(|code| text.push_in_place(code)) {
        return text.word();
    }
    push(cx, trail, text, character(code).encode_utf8(&mut [0; 4]))
}

/// Edits.
pub extern "C" fn append_integer(
    cx: Cx,
    trail: Nullable<Trail>,
    text: Ptr<Text>,
    number: Word,
) -> Word {
    push(cx, trail, text, itoa::Buffer::new().format(number))
}

/// Edits: adds an integer, a character or a text, filled up to the format's width.
pub extern "C" fn append_padded(
    cx: Cx,
    trail: Nullable<Trail>,
    text: Ptr<Text>,
    part: Word,
    format: Ptr<(Type, Format)>,
) -> Word {
    let add = |plain: &str| {
        library::padded(plain, format.1).into_iter().filter(|piece| !piece.is_empty()).try_fold(
            text,
            |text, piece| {
                // SAFETY: `push` gives a text, or else zero.
                Some(push(cx, trail, text, piece))
                    .filter(|new| *new != 0)
                    .map(|new| unsafe { Ptr::new(new) })
            },
        )
    };
    let text = match format.0 {
        Type::Int => add(itoa::Buffer::new().format(part)),
        Type::Char => add(character(part).encode_utf8(&mut [0; 4])),
        // SAFETY: the code passes a value of that type.
        _ => add(unsafe { Ptr::<Text>::new(part) }.as_str()),
    };
    text.map_or(0, Ptr::word)
}

/// Edits: adds a flat grid with edges, whose cells are bytes.
pub extern "C" fn append_grid(
    cx: Cx,
    trail: Nullable<Trail>,
    text: Ptr<Text>,
    grid: Ptr<Grid>,
) -> Word {
    grid.grid().with_ascii_text(|rows| push(cx, trail, text, rows))
}

/// The index must be the text's.
pub extern "C" fn character_at(cx: Cx, mut text: Ptr<Text>, index: Word) -> Word {
    text.codes(&cx.heap)[index as usize]
}

/// The characters from `first` to `last`, as far as there are any.
fn part_of(cx: Cx, mut text: Ptr<Text>, first: Word, last: Word) -> Ptr<Text> {
    let kept = library::clamped(text.len as usize, first, last);
    if text.is_ascii() {
        return Text::of(&cx.heap, &text.as_str()[kept]);
    }
    let part: String = text.codes(&cx.heap)[kept].iter().copied().map(character).collect();
    Text::of(&cx.heap, &part)
}

pub extern "C" fn slice(cx: Cx, text: Ptr<Text>, first: Word, last: Word) -> Word {
    part_of(cx, text, first, last).word()
}

/// Edits: `slice`.
pub extern "C" fn keep(
    cx: Cx,
    trail: Nullable<Trail>,
    mut text: Ptr<Text>,
    first: Word,
    last: Word,
) -> Word {
    let kept = library::clamped(text.len as usize, first, last);
    if trail.get().is_none() && !text.object().is_shared() && text.keep_in_place(&cx.heap, kept) {
        return text.word();
    }
    let part = part_of(cx, text, first, last);
    exchange(&cx.heap, trail, text.object(), part.object());
    part.word()
}

/// Zero if the separator is empty.
pub extern "C" fn split(
    cx: Cx,
    text: Ptr<Text>,
    separator: Ptr<Text>,
    layout: Ptr<Layout>,
) -> Word {
    if separator.size == 0 {
        return 0;
    }
    let mut pieces = List::small(&cx.heap, layout.lasting());
    let mut add = |piece: &str| pieces.push(&cx.heap, &[Text::of(&cx.heap, piece).word()]);
    match *separator.as_str().as_bytes() {
        // The pieces are often too short to repay a search by vectors.
        [only] => text.as_str().split(|own| own == char::from(only)).for_each(&mut add),
        _ => text.as_str().split(separator.as_str()).for_each(&mut add),
    }
    pieces.word()
}

pub extern "C" fn replace(cx: Cx, text: Ptr<Text>, old: Ptr<Text>, new: Ptr<Text>) -> Word {
    let replaced = library::replaced(text.as_str(), old.as_str(), new.as_str());
    cx.outcome(replaced.map(|text| Text::of(&cx.heap, &text).word()))
}

pub extern "C" fn reversed(cx: Cx, text: Ptr<Text>) -> Word {
    let mut reversed = String::with_capacity(text.as_str().len());
    reversed.extend(characters(text.as_str()).rev());
    Text::of(&cx.heap, &reversed).word()
}

/// Leaves the number in the scratch, and gives zero if the text is anything more than one.
pub extern "C" fn integer(cx: Cx, text: Ptr<Text>) -> Word {
    text.as_str().parse().map(|number| *cx.scratch() = number).is_ok().into()
}

pub extern "C" fn has_character(_: Cx, text: Ptr<Text>, code: Word) -> Word {
    text.as_str().contains(character(code)).into()
}

pub extern "C" fn has_text(_: Cx, text: Ptr<Text>, part: Ptr<Text>) -> Word {
    text.as_str().contains(part.as_str()).into()
}

pub extern "C" fn print(cx: Cx, line: Ptr<Text>) -> Word {
    let mut output = cx.output.borrow_mut();
    output.reserve(line.as_str().len() + 1);
    output.push_str(line.as_str());
    output.push('\n');
    cx.watch.note_printed(cx.integer(cx.program.case) as usize, &output);
    0
}

pub extern "C" fn debug(cx: Cx, place: Ptr<crate::diagnostic::Span>, text: Ptr<Text>) -> Word {
    cx.watch.debug(*place, text.as_str());
    0
}
