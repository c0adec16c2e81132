//! Keeps the values of a search's rules that depend on one position alone, in a map for each that lasts
//! for the call. Many states share a position, and so do the moves that lead to it. The number of a tiny
//! board serves as a position too.

use std::mem::offset_of;

use super::edits::Holder;
use super::function::{Lowering, layout_of};
use super::value::Val;
use super::{guards, invariants, slots, tables};
use crate::analysis::keys::Board;
use crate::ir::{Expr, RunId, Slot, Type};
use crate::lir::{FRAME, Word};
use crate::runtime::frame::{PLACE_TABLES, RunRegisters, WORD};
use crate::runtime::routines;

/// Past these, a map would take more memory than the search does.
const MOST_ENTRIES: Word = 1 << 20;
const MOST_COLLECTIONS: Word = 1 << 16;
const MOST_ITEMS: Word = 16;

#[derive(Clone, Copy)]
pub struct PlaceTable<'a> {
    expr: &'a Expr,
    /// The position, or the board.
    key: Slot,
    /// Of the word in the frame that has the map, or zero.
    offset: usize,
}

/// For a function that expands the search's states.
pub fn declare(f: &mut Lowering, run: RunId, board: Option<Board>) {
    let first = f.layout.runs[run].registers + offset_of!(RunRegisters, place_tables);
    let tiny = board.filter(|board| board.bits <= MOST_ENTRIES.ilog2()).map(|board| board.slot);
    let found = invariants::finder(f).placed_values(&f.program.runs[run], tiny);
    let found = found.into_iter().take(PLACE_TABLES);
    let table = |(index, (expr, key))| PlaceTable { expr, key, offset: first + WORD * index };
    f.rules.place_tables = found.enumerate().map(table).collect();
}

pub fn has(f: &Lowering, expr: &Expr) -> bool {
    f.rules.place_tables.iter().any(|own| std::ptr::eq(own.expr, expr))
}

/// The value, owned, if it has a map. `plainly` lowers it as it is written.
pub fn value<'a>(
    f: &mut Lowering<'a>,
    expr: &Expr,
    plainly: impl Fn(&mut Lowering<'a>) -> Val,
) -> Option<Val> {
    let PlaceTable { key, offset, .. } =
        *f.rules.place_tables.iter().find(|own| std::ptr::eq(own.expr, expr))?;
    let b = f.b;
    let (key_type, key) = match f.slots.board(key) {
        Some(board) => (Type::Int, Val::one(b.get(board.number)).words),
        None if !f.type_of(key).is_flat() => return None,
        None => (f.type_of(key).clone(), slots::words(f, key)),
    };
    let ty = key_type.map_to(expr.ty.clone());
    b.rarely(b.not(b.load(FRAME, offset)), || {
        b.store(FRAME, offset, call!(f, routines::tables::new, layout_of(&ty)))
    });
    let map = b.load(FRAME, offset);
    let value = tables::find(f, tables::Lookup::new(&ty, map, &key), |f, found| {
        let is_new = found.is_none();
        let value = found.unwrap_or_else(|| plainly(f));
        let value = f.owned(&expr.ty, value);
        let has_room = match expr.ty.is_flat() {
            _ if !is_new => 0.into(),
            true => b.lt(tables::len(f, map), MOST_ENTRIES),
            false => b.and(
                b.lt(tables::len(f, map), MOST_COLLECTIONS),
                b.le(guards::size(f, &expr.ty, value.word()), MOST_ITEMS),
            ),
        };
        b.when(has_room, || {
            tables::insert(f, Holder::fresh(f, &ty, map), &[&key[..], &value.words].concat())
        });
        value
    });
    Some(Val { is_owned: true, ..value })
}
