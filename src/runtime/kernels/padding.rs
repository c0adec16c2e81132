//! A grid of characters with a margin round it, in which every neighbour is a fixed distance away.

use crate::analysis::kernels::OUTSIDE;
use crate::value::{Grid, Point};

#[derive(Default)]
pub struct Padded {
    cells: Vec<u8>,
    /// The size, margin and filling of the last grid that did not wrap. One like it finds its margin ready.
    frame: Option<(Point, Point, u8)>,
}

impl Padded {
    /// The grid must have cells. After its margin come `spare` more, which must be the same in every call.
    #[inline(always)]
    pub fn of(&mut self, grid: &Grid, margin: Point, wraps: bool, spare: usize) -> &[u8] {
        let size = grid.window.size;
        let fill = grid.background.as_ref().map_or(OUTSIDE, |fill| fill.as_char() as u8);
        let [depth, height, width] = [0, 1, 2].map(|axis| (size[axis] + 2 * margin[axis]) as usize);
        let frame = (!wraps).then_some((size, margin, fill));
        if frame.is_none() || frame != self.frame {
            self.frame = frame;
            self.cells.truncate(if wraps { depth * height * width } else { 0 });
            self.cells.resize(depth * height * width + spare, fill);
        }
        let [levels, rows, cols] = size.map(|extent| extent as usize);
        let [above, top, side] = margin.map(|extent| extent as usize);
        let mut own = grid.chars();
        for level in above..above + levels {
            for row in top..top + rows {
                let cells = own.split_off(..cols).expect("the grid has this row");
                copy_row(cells, &mut self.cells[(level * height + row) * width + side..][..cols]);
            }
        }
        if wraps {
            for level in self.cells.chunks_exact_mut(height * width).skip(above).take(levels) {
                for line in level.chunks_exact_mut(width).skip(top).take(rows) {
                    for col in 0..side {
                        line[side + cols + col] = line[side + col];
                        line[side - 1 - col] = line[side + cols - 1 - col];
                    }
                }
                wrap(level, width, top, rows);
            }
            wrap(&mut self.cells, height * width, above, levels);
        }
        &self.cells
    }
}

/// Fills the margins of `extent` lines from the far side. They grow outwards, so they may be wider than that.
#[inline(always)]
fn wrap(cells: &mut [u8], length: usize, margin: usize, extent: usize) {
    let mut copy = |from: usize, to: usize| {
        cells.copy_within(from * length..(from + 1) * length, to * length);
    };
    for line in 0..margin {
        copy(margin + line, margin + extent + line);
        copy(margin + extent - 1 - line, margin - 1 - line);
    }
}

/// A short row takes two moves that may overlap, which is much quicker than a call.
#[inline(always)]
pub fn copy_row(from: &[u8], to: &mut [u8]) {
    #[inline(always)]
    fn both_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..][..N].copy_from_slice(&from[last..][..N]);
    }
    match from.len() {
        4..8 => both_ends::<4>(from, to),
        8..16 => both_ends::<8>(from, to),
        16..=32 => both_ends::<16>(from, to),
        _ => to.copy_from_slice(from),
    }
}
