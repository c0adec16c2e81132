//! A grid in a search's state as a row of words, given the *base*: the grid that `setup` left.
//!
//! A *patch* has, in order, a word for each cell that differs from the base, with the index above the
//! value. A small board is *packed* instead, with a byte for each cell, which is shorter once most of
//! its cells have moved. `overlays` has a third form.

use smallvec::SmallVec;

use super::overlays::{self, cells_beyond, is_overlay};
use crate::lir::Word;
use crate::runtime::objects::Grid;
use crate::runtime::trail::Edit;
use crate::value::Cells;

const MOST_PACKED: usize = 32;

/// No packed cell has this bit. The first byte of a packed row is this, and no patch starts with it.
const MARK: u8 = 128;

fn is_packed(row: &[Word]) -> bool {
    row.first().is_some_and(|first| first.to_be_bytes()[0] == MARK)
}

/// Makes `row` the grid's, unless it has none. `edited` is the row that it had, with the edits since.
#[inline(always)]
pub fn write(
    base: &Grid,
    grid: &Grid,
    edited: Option<(&[Word], &[Edit])>,
    row: &mut Vec<Word>,
) -> Option<()> {
    row.clear();
    if grid.has_background != 0 || grid.size != base.size {
        return None;
    }
    if pack(grid, row).is_some() {
        return Some(());
    }
    if let Some(edited) = edited.filter(|(before, _)| is_overlay(before)) {
        if overlays::edit(base, grid, edited, row).is_some() {
            return Some(());
        }
        row.clear();
    }
    let edited = edited.filter(|(before, _)| !is_packed(before) && !is_overlay(before));
    write_patch(base, grid, edited, row)?;
    if overlays::is_shorter(base, row.len()) {
        overlay_if_uniform(base, row);
    }
    Some(())
}

#[inline(never)]
fn overlay_if_uniform(base: &Grid, patch: &mut Vec<Word>) {
    let cell = cell_of(patch[0]);
    if patch.iter().all(|edit| cell_of(*edit) == cell) {
        let indexes: SmallVec<[usize; 64]> = patch.drain(..).map(index_of).collect();
        overlays::write(base, cell, indexes.into_iter(), patch);
    }
}

/// `edited` is the patch that the grid had, with the edits since.
#[inline(always)]
fn write_patch(
    base: &Grid,
    grid: &Grid,
    edited: Option<(&[Word], &[Edit])>,
    row: &mut Vec<Word>,
) -> Option<()> {
    const MOST_EDITS: usize = 16;
    let is_cell = |edit: &Edit| matches!(edit, Edit::Cell { .. });
    if let Some((before, [Edit::Cell { index, old, .. }])) = edited
        && *old == base.get(*index as usize)
    {
        copy_with(before, edit_of(*index as usize, grid.get(*index as usize))?, row);
        return Some(());
    }
    if let Some((before, edits)) = edited
        && edits.len() <= MOST_EDITS
        && edits.iter().all(is_cell)
    {
        row.extend_from_slice(before);
        for edit in edits {
            let Edit::Cell { index, .. } = *edit else { continue };
            let index = index as usize;
            let cell = grid.get(index);
            // A cell that is back at its first value leaves the patch, however large it is.
            let is_kept = cell != base.get(index);
            put_edit(row, edit_of(index, if is_kept { cell } else { 0 })?, is_kept);
        }
        return Some(());
    }
    match (&base.grid().cells, &grid.grid().cells) {
        (Cells::Chars(old), Cells::Chars(new)) => differences(old, new, row, Word::from),
        (Cells::Wide(old), Cells::Wide(new)) => differences(old, new, row, |cell| cell as Word),
        (Cells::Numbers(old), Cells::Numbers(new)) => differences(old, new, row, |cell| cell),
        _ => None,
    }
}

/// Changes a copy of the base that has the row `old` to have the row `new`.
#[inline]
pub fn apply(base: &Grid, grid: &mut Grid, old: &[Word], new: &[Word]) {
    let cells = 0..base.grid().cells.len();
    if is_packed(new) {
        let cell = |index: usize| new[(index + 1) / 8].to_be_bytes()[(index + 1) % 8].into();
        return grid.set_all(cells.map(|index| (index, cell(index))));
    }
    // Two overlays of one value have most of their cells in common.
    let common = |row| if is_overlay(old) && old.first() == new.first() { row } else { &[][..] };
    if is_packed(old) {
        grid.restore(base, cells);
    } else if is_overlay(old) {
        grid.restore(base, cells_beyond(old, common(new)));
    } else {
        grid.restore(base, old.iter().map(|edit| index_of(*edit)));
    }
    if is_overlay(new) {
        return grid.set_all(cells_beyond(new, common(old)).map(|index| (index, cell_of(new[0]))));
    }
    grid.set_all(new.iter().map(|edit| (index_of(*edit), cell_of(*edit))));
}

/// `None`, with the row left empty, unless the grid is small and so are its cells.
#[inline]
fn pack(grid: &Grid, row: &mut Vec<Word>) -> Option<()> {
    #[inline(always)]
    fn by<T: Copy + Into<Word>>(cells: &[T], row: &mut Vec<Word>) -> Option<()> {
        let mut word = Word::from(MARK);
        let mut all = 0;
        for (place, cell) in (1..).zip(cells) {
            if place % 8 == 0 {
                row.push(word);
            }
            word = word << 8 | (*cell).into();
            all |= (*cell).into();
        }
        row.push(word << (56 - cells.len() % 8 * 8));
        let fits = (0..MARK.into()).contains(&all);
        row.truncate(if fits { row.len() } else { 0 });
        fits.then_some(())
    }
    match &grid.grid().cells {
        cells if cells.len() > MOST_PACKED => None,
        Cells::Chars(cells) => by(cells, row),
        Cells::Numbers(cells) => by(cells, row),
        Cells::Wide(_) => None,
    }
}

#[inline]
fn edit_of(index: usize, cell: Word) -> Option<Word> {
    Some((index as Word) << 32 | overlays::half_word(cell)?)
}

/// Adds a patch to the row, with an edit of a cell that it does not have. No step waits for another.
#[inline(always)]
fn copy_with(patch: &[Word], edit: Word, row: &mut Vec<Word>) {
    let mut earlier = Word::MIN;
    for own in patch {
        row.push(std::mem::replace(&mut earlier, *own).max(edit).min(*own));
    }
    row.push(earlier.max(edit));
}

/// Takes the patch's edit of the same cell out, and puts this one in if it `is_kept`.
#[inline(always)]
fn put_edit(patch: &mut Vec<Word>, edit: Word, is_kept: bool) {
    const MOST_SHIFTED: usize = 24;
    if patch.len() > MOST_SHIFTED {
        let place = patch.partition_point(|own| index_of(*own) < index_of(edit));
        let is_there = patch.get(place).is_some_and(|own| index_of(*own) == index_of(edit));
        patch.splice(place..place + usize::from(is_there), is_kept.then_some(edit));
        return;
    }
    // A short patch is passed over without a branch, because where the edit goes cannot be predicted.
    let mut count = 0;
    let mut carried = if is_kept { edit } else { Word::MAX };
    for place in 0..patch.len() {
        let own = patch[place];
        let is_other = index_of(own) != index_of(edit);
        patch[count] = own.min(carried);
        carried = std::hint::select_unpredictable(is_other, own.max(carried), carried);
        count += usize::from(is_other);
    }
    patch.truncate(count);
    patch.push(carried);
    patch.truncate(count + usize::from(is_kept));
}

fn index_of(edit: Word) -> usize {
    (edit >> 32) as usize
}

fn cell_of(edit: Word) -> Word {
    (edit as i32).into()
}

fn differences<T: Eq + Copy>(
    old: &[T],
    new: &[T],
    patch: &mut Vec<Word>,
    word: impl Fn(T) -> Word,
) -> Option<()> {
    const STRETCH: usize = 64;
    for (number, (old, new)) in old
        .chunks(STRETCH)
        .zip(new.chunks(STRETCH))
        .enumerate()
        .filter(|(_, (old, new))| old != new)
    {
        for (index, (_, new)) in
            old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new)
        {
            patch.push(edit_of(number * STRETCH + index, word(*new))?);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_patch_has_the_latest_edit_of_each_cell_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for cells in [3, 20, 70] {
            let mut patch = Vec::new();
            let mut model = BTreeMap::new();
            for _ in 0..2000 {
                let index = rng.usize(..cells);
                let is_kept = rng.bool();
                let edit = edit_of(index, rng.i64(-3..3)).unwrap();
                put_edit(&mut patch, edit, is_kept);
                _ = if is_kept { model.insert(index, edit) } else { model.remove(&index) };
                assert!(patch.iter().eq(model.values()));
            }
        }
    }
}
