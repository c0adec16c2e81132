//! An *overlay* stands for a long patch whose cells all have one value, such as a path that has been
//! marked. Its first word has that value, and the others have a bit for each cell.

use crate::lir::Word;
use crate::runtime::objects::Grid;
use crate::runtime::trail::Edit;
use crate::value::ones;

/// The top half of an overlay's first word. No other row starts with it.
const MARK: Word = -2;

/// `None` if the cell does not fit the lower half of a word.
#[inline]
pub fn half_word(cell: Word) -> Option<Word> {
    Some(Word::from(i32::try_from(cell).ok()? as u32))
}

fn first_word(cell: Word) -> Option<Word> {
    Some(MARK << 32 | half_word(cell)?)
}

#[inline(always)]
pub fn is_overlay(row: &[Word]) -> bool {
    row.first().is_some_and(|first| first >> 32 == MARK)
}

/// Each grid must have one row, so this alone decides between a patch and an overlay.
#[inline(always)]
pub fn is_shorter(base: &Grid, cells: usize) -> bool {
    cells > 2 * (1 + base.grid().cells.len().div_ceil(64))
}

/// Makes an empty `row` the overlay that sets these cells.
pub fn write(base: &Grid, cell: Word, indexes: impl Iterator<Item = usize>, row: &mut Vec<Word>) {
    row.extend(first_word(cell));
    row.resize(1 + base.grid().cells.len().div_ceil(64), 0);
    indexes.for_each(|index| row[1 + index / 64] |= 1 << (index % 64));
}

/// Makes `row` the grid's, if the edits since it had an overlay leave it with one.
#[inline]
pub fn edit(
    base: &Grid,
    grid: &Grid,
    (before, edits): (&[Word], &[Edit]),
    row: &mut Vec<Word>,
) -> Option<()> {
    row.extend(before.iter().copied());
    let mut has_shrunk = false;
    for edit in edits {
        let Edit::Cell { index, .. } = *edit else { return None };
        let index = index as usize;
        let word = &mut row[1 + index / 64];
        let bit = 1 << (index % 64);
        if grid.get(index) == base.get(index) {
            has_shrunk |= *word & bit != 0;
            *word &= !bit;
        } else if first_word(grid.get(index))? == before[0] {
            *word |= bit;
        } else {
            return None;
        }
    }
    let count = || row[1..].iter().map(|bits| bits.count_ones() as usize).sum();
    (!has_shrunk || is_shorter(base, count())).then_some(())
}

/// The cells that one overlay has and that `other`, which is an overlay or empty, has not.
#[inline(always)]
pub fn cells_beyond<'r>(row: &'r [Word], other: &'r [Word]) -> impl Iterator<Item = usize> + 'r {
    (1..row.len()).flat_map(move |place| {
        let bits = row[place] & !other.get(place).unwrap_or(&0);
        ones(bits as u64).map(move |bit| 64 * (place - 1) + bit)
    })
}
