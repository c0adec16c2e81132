//! Routines that make a bounded grid without the library, whose conversions cost more than a small grid's
//! cells. A result of zero leaves the rarer cases, and every error, to the library.

use super::Cx;
use super::grids::{corners, point};
use crate::lir::Word;
use crate::runtime::objects::Grid;
use crate::runtime::ptr::{Ptr, Words};
use crate::value::{Cells, Shape, Symmetry, View};

/// `rotated`, `mirrored` or `transposed`, or several of them. It never gives zero.
pub extern "C" fn turned(cx: Cx, grid: Ptr<Grid>, symmetry: Word) -> Word {
    let shape = grid.grid().shape;
    let symmetry = Symmetry::of_code(symmetry);
    let turned = Shape { size: symmetry.size(shape.size), ..shape };
    match View::of(shape, [0; 3], shape.size.map(|extent| extent - 1), symmetry) {
        Some(view) => grid.gathered(&cx.heap, &view).word(),
        None => Grid::unwritten(&cx.heap, turned, &grid.grid().cells).word(),
    }
}

/// `library::PART`, given its two corners.
pub extern "C" fn part(cx: Cx, grid: Ptr<Grid>, words: Words) -> Word {
    let shape = grid.grid().shape;
    let [low, high] = corners(words, shape.rank);
    let view = View::of(shape, low, high, Symmetry::default());
    view.map_or(0, |view| grid.gathered(&cx.heap, &view).word())
}

/// `blank` or `filled`. A large grid is left to the library, whose zeros cost nothing until they are used.
pub extern "C" fn filled(cx: Cx, size: Words, rank: Word, cell: Word, of_numbers: Word) -> Word {
    let mut size = point(size, rank as u8);
    size[..3 - rank as usize].fill(1);
    let kind = match of_numbers {
        0 if cx.settings.has_wide_cells || cell > 127 => return 0,
        0 => Cells::Chars(Vec::new()),
        _ => Cells::Numbers(Vec::new()),
    };
    let shape = Shape::new(size, rank as u8).ok().filter(|own| own.cells() <= Grid::SMALL);
    shape.map_or(0, |shape| {
        let mut grid = Grid::unwritten(&cx.heap, shape, &kind);
        grid.fill(cell);
        grid.word()
    })
}
