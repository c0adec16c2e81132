//! Cuts a flat grid into tiles, and keeps the list of those that are within reach of a change.

use super::planes::{Margins, SPARE_ROWS};
use crate::value::{Shape, ones, packed_truths};

pub const ROWS: usize = SPARE_ROWS + 1;
pub const COLS: usize = 16;

/// In a word with a bit for each cell of a tile, in reading order.
const FIRST_COLUMN: u64 = u64::MAX / ((1 << COLS) - 1);

#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// Its cells that are on the grid.
    pub cells: u64,
    /// The index of its first cell in a plane.
    pub start: usize,
    /// Whether one of its cells can read beyond the grid.
    is_outer: bool,
}

pub struct Front {
    /// In reading order, inside a border of empty ones that is as wide as the rule's reach.
    tiles: Vec<Tile>,
    /// The border's tiles count as listed, so they never are.
    is_listed: Vec<bool>,
    /// A zero for each tile, and more up to a multiple of 64.
    flags: Vec<u8>,
    /// How far each tile lies that can read a given one, and which of its cells.
    readers: Vec<(isize, u64)>,
    /// The numbers of the next round's tiles, in `listed[..count]`.
    listed: Vec<u32>,
    count: usize,
}

impl Front {
    /// Every tile is listed. `offsets` are the rows and columns at which the rule reads the grid.
    pub fn new(shape: Shape, margins: &Margins, offsets: impl Iterator<Item = [i64; 2]>) -> Self {
        let [_, rows, cols] = shape.size;
        let [_, above, beside] = margins.margin;
        let (height, width) = (ROWS as i64, COLS as i64);
        let firsts = |extent: i64, margin: i64, step: i64| {
            let border = (margin + step - 1) / step;
            (-border..(extent + step - 1) / step + border).map(move |tile| tile * step)
        };
        let tile = |(row, col): (i64, i64)| {
            if shape.index([0, row, col]).is_none() {
                return Tile::default();
            }
            let in_columns = FIRST_COLUMN * ((1 << width.min(cols - col)) - 1);
            Tile {
                cells: in_columns & u64::MAX >> ((height - height.min(rows - row)) * width),
                start: margins.index([0, row, col]),
                is_outer: row < above
                    || col < beside
                    || row + height + above > rows
                    || col + width + beside > cols,
            }
        };
        let (down, across) = (firsts(rows, above, height), firsts(cols, beside, width));
        let tiles: Vec<Tile> = itertools::iproduct!(down, across.clone()).map(tile).collect();
        let stride = across.count() as i64;
        let mut readers: Vec<(isize, u64)> = Vec::new();
        for [down, across] in offsets {
            for cell in 0..height * width {
                let (row, col) = (cell / width - down, cell % width - across);
                let distance = (row.div_euclid(height) * stride + col.div_euclid(width)) as isize;
                match readers.iter_mut().find(|(own, _)| *own == distance) {
                    Some((_, cells)) => *cells |= 1 << cell,
                    None => readers.push((distance, 1 << cell)),
                }
            }
        }
        let mut listed: Vec<u32> = (0..)
            .zip(&tiles)
            .filter(|(_, tile)| tile.cells != 0)
            .map(|(number, _)| number)
            .collect();
        let count = listed.len();
        listed.push(0);
        Self {
            is_listed: tiles.iter().map(|tile| tile.cells == 0).collect(),
            flags: vec![0; tiles.len().next_multiple_of(64)],
            tiles,
            readers,
            listed,
            count,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    pub fn tile(&self, number: u32) -> Tile {
        self.tiles[number as usize]
    }

    /// Empties the list into `round`, and gives the inner tiles and the outer.
    #[inline(always)]
    pub fn take<'r>(&mut self, round: &'r mut Vec<u32>) -> [&'r [u32]; 2] {
        let count = std::mem::take(&mut self.count);
        round.resize(count, 0);
        let mut inner = 0;
        let mut outer = count;
        for number in &self.listed[..count] {
            self.is_listed[*number as usize] = false;
            let is_outer = self.tiles[*number as usize].is_outer;
            (round[inner], round[outer - 1]) = (*number, *number);
            inner += usize::from(!is_outer);
            outer -= usize::from(is_outer);
        }
        round.split_at(inner).into()
    }

    /// Lists the tiles that read the changed cells of these. Many changes only flag their readers, which
    /// a pass over all the flags then finds in reading order.
    #[inline(always)]
    pub fn wake(&mut self, changes: impl ExactSizeIterator<Item = (u32, u64)>) {
        if changes.len() * 64 < self.flags.len() {
            return changes.for_each(|(number, changed)| self.list_readers(number, changed));
        }
        let flags = &mut self.flags[..];
        for (number, changed) in changes {
            for (distance, cells) in &self.readers {
                flags[(number as usize).wrapping_add_signed(*distance)] |=
                    u8::from(changed & cells != 0);
            }
        }
        for (word, flags) in flags.chunks_exact_mut(64).enumerate() {
            for number in ones(packed_truths(flags)).map(|bit| 64 * word + bit) {
                self.listed[self.count] = number as u32;
                self.count += usize::from(!self.is_listed[number]);
            }
            flags.fill(0);
        }
    }

    /// It has no branch, because which tiles read these cells cannot be predicted.
    #[inline(always)]
    fn list_readers(&mut self, number: u32, changed: u64) {
        let is_listed = &mut self.is_listed[..];
        let listed = &mut self.listed[..];
        let mut count = self.count;
        for (distance, cells) in &self.readers {
            let reader = (number as usize).wrapping_add_signed(*distance);
            let was_listed = is_listed[reader];
            let reads_change = changed & cells != 0;
            is_listed[reader] = was_listed | reads_change;
            listed[count] = reader as u32;
            count += usize::from(reads_change & !was_listed);
        }
        self.count = count;
    }
}
