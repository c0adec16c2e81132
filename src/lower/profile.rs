//! With a profile, code says which statement it is in and counts how often it comes there.

use std::mem::offset_of;

use super::function::Lowering;
use crate::diagnostic::Span;
use crate::lir::{FRAME, Operand, Word};
use crate::runtime::frame::{Registers, WORD};

#[derive(Default)]
pub struct Marks {
    /// The indexes into the profile's words of the statements that are open.
    open: Vec<usize>,
    /// That of the latest to be counted, since one statement can be several actions.
    counted: usize,
}

fn words(f: &Lowering) -> Operand {
    f.b.load(FRAME, offset_of!(Registers, profile))
}

/// Lowers `body` as part of what is at this place. Without `counts`, only its time is.
pub fn at<'a, T>(
    f: &mut Lowering<'a>,
    place: Span,
    counts: bool,
    body: impl FnOnce(&mut Lowering<'a>) -> T,
) -> T {
    let index = place.start + 1;
    if index >= f.settings.profile_words || !place.is_in_scenario() || place == Span::default() {
        return body(f);
    }
    let b = f.b;
    let address = words(f);
    b.store(address, 0, index as Word);
    if counts
        && std::mem::replace(&mut f.marks.counted, index) != index
        && !f.marks.open.contains(&index)
    {
        b.store(address, WORD * index, b.add(b.load(address, WORD * index), 1));
    }
    f.marks.open.push(index);
    resuming(f, |f| {
        let result = body(f);
        f.marks.open.pop();
        result
    })
}

/// Lowers `body`, and goes back to the statement that is open after it.
pub fn resuming<'a, T>(f: &mut Lowering<'a>, body: impl FnOnce(&mut Lowering<'a>) -> T) -> T {
    let result = body(f);
    if let Some(outer) = f.marks.open.last() {
        f.b.store(words(f), 0, *outer as Word);
    }
    result
}

/// What follows belongs to no statement.
pub fn leave(f: &Lowering) {
    if f.settings.profile_words > 0 {
        f.b.store(words(f), 0, 0);
    }
}
