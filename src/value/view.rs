//! A rectangle of a grid's cells, seen turned or mirrored.

use super::{Cells, Point, Shape};

/// One of the eight ways to lay a rectangle down. A new cell's row and column are first exchanged,
/// and then counted from the far side, to give the old cell's.
#[derive(Clone, Copy, Default)]
pub struct Symmetry {
    swaps: bool,
    flips: [bool; 2],
}

impl Symmetry {
    pub const TRANSPOSED: Self = Self { swaps: true, flips: [false, false] };
    pub const ROTATED: Self = Self { swaps: true, flips: [true, false] };
    pub const MIRRORED: Self = Self { swaps: false, flips: [false, true] };

    /// The library's functions that turn a grid.
    pub const NAMED: [(&str, Self); 3] = [
        ("rotated", Self::ROTATED),
        ("mirrored", Self::MIRRORED),
        ("transposed", Self::TRANSPOSED),
    ];

    /// This, done to what `inner` gives.
    pub fn after(self, inner: Self) -> Self {
        let flips =
            [0, 1].map(|axis| inner.flips[axis] ^ self.flips[axis ^ usize::from(inner.swaps)]);
        Self { swaps: self.swaps ^ inner.swaps, flips }
    }

    #[inline]
    pub fn size(self, [levels, rows, cols]: Point) -> Point {
        if self.swaps { [levels, cols, rows] } else { [levels, rows, cols] }
    }

    pub fn code(self) -> i64 {
        i64::from(self.swaps) | i64::from(self.flips[0]) << 1 | i64::from(self.flips[1]) << 2
    }

    #[inline]
    pub fn of_code(code: i64) -> Self {
        Self { swaps: code & 1 != 0, flips: [code & 2 != 0, code & 4 != 0] }
    }
}

pub struct View {
    pub size: Point,
    /// The index of the first cell, and how far a step along each axis moves it.
    first: i64,
    steps: Point,
}

impl View {
    /// `None` unless the corners are in order and in the window, from whose start they count.
    #[inline(always)]
    pub fn of(window: Shape, low: Point, high: Point, symmetry: Symmetry) -> Option<Self> {
        let mut first = window.index(low).filter(|_| window.index(high).is_some())? as i64;
        let mut size = [0, 1, 2].map(|axis| high[axis] - low[axis] + 1);
        let mut steps = [window.size[1] * window.size[2], window.size[2], 1];
        for axis in [1, 2] {
            if symmetry.flips[axis - 1] {
                first += steps[axis] * (size[axis] - 1);
                steps[axis] = -steps[axis];
            }
        }
        (size, steps) = (symmetry.size(size), symmetry.size(steps));
        size.iter().all(|extent| *extent > 0).then_some(Self { size, first, steps })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.size.iter().product::<i64>() as usize
    }

    /// Calls `see` with the index of each row's first cell.
    #[inline(always)]
    pub fn each_row(&self, mut see: impl FnMut(usize)) {
        for level in 0..self.size[0] {
            for row in 0..self.size[1] {
                see((self.first + level * self.steps[0] + row * self.steps[1]) as usize);
            }
        }
    }

    /// Writes the cells in reading order, into room for just those.
    #[inline(always)]
    pub fn gather<T: Copy>(&self, cells: &[T], mut out: &mut [T]) {
        let cols = self.size[2] as usize;
        let step = self.steps[2] as isize;
        self.each_row(
            #[inline(always)]
            |mut index| {
                let row = out.split_off_mut(..cols).expect("there is room");
                if step == 1 && cols > 8 {
                    return row.copy_from_slice(&cells[index..][..cols]);
                }
                for cell in row {
                    *cell = cells[index];
                    index = index.wrapping_add_signed(step);
                }
            },
        );
    }

    pub fn cells(&self, old: &Cells) -> Cells {
        fn all<T: Copy + Default>(view: &View, cells: &[T]) -> Vec<T> {
            let mut all = vec![T::default(); view.len()];
            view.gather(cells, &mut all);
            all
        }
        match old {
            Cells::Chars(cells) => Cells::Chars(all(self, cells)),
            Cells::Wide(cells) => Cells::Wide(all(self, cells)),
            Cells::Numbers(cells) => Cells::Numbers(all(self, cells)),
        }
    }
}
