//! Keeps the values of a search's rules that depend on one position alone, in a map for each that lasts
//! for the call. Many states share a position, and so do the moves that lead to it.

use std::mem::offset_of;

use super::edits::Holder;
use super::function::{Lowering, layout_of};
use super::value::Val;
use super::{guards, invariants, slots, tables};
use crate::ir::{Expr, RunId, Slot};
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
    position: Slot,
    /// Of the word in the frame that has the map, or zero.
    offset: usize,
}

/// For a function that expands the search's states.
pub fn declare(f: &mut Lowering, run: RunId) {
    let first = f.layout.runs[run].registers + offset_of!(RunRegisters, place_tables);
    let found =
        invariants::finder(f).placed_values(&f.program.runs[run]).into_iter().take(PLACE_TABLES);
    let table =
        |(index, (expr, position))| PlaceTable { expr, position, offset: first + WORD * index };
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
    let PlaceTable { position, offset, .. } =
        *f.rules.place_tables.iter().find(|own| std::ptr::eq(own.expr, expr))?;
    let b = f.b;
    let ty = f.type_of(position).clone().map_to(expr.ty.clone());
    b.rarely(b.not(b.load(FRAME, offset)), || {
        b.store(FRAME, offset, call!(f, routines::tables::new, layout_of(&ty)))
    });
    let map = b.load(FRAME, offset);
    let key = slots::words(f, position);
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
