//! Between a grid and its rows. A result of zero leaves the rarer cases, and every error, to the
//! library.

use itertools::Itertools;

use super::Cx;
use super::texts::character;
use crate::lir::Word;
use crate::runtime::objects::{Grid, IsObject, Layout, List, Object, Text};
use crate::runtime::ptr::Ptr;
use crate::value::{self, Cells, Shape};

fn objects<T: IsObject>(list: &List) -> impl Iterator<Item = Ptr<T>> + Clone {
    let item = list.header.layout.item[0];
    list.words().iter().filter_map(move |word| item.object(*word)).map(Object::downcast)
}

fn shape_of(rows: &List, mut lengths: impl Iterator<Item = Word>) -> Option<Shape> {
    let cols = lengths.all_equal_value().ok().filter(|cols| *cols > 0)?;
    Shape::new([1, rows.len, cols], 2).ok()
}

/// `grid_of` for lists of numbers or of characters.
pub extern "C" fn grid_of_lists(cx: Cx, rows: Ptr<List>, of_numbers: Word) -> Word {
    let lists = objects::<List>(&rows);
    let Some(shape) = shape_of(&rows, lists.clone().map(|row| row.len)) else { return 0 };
    let mut words = Vec::with_capacity(shape.cells());
    lists.for_each(|row| words.extend_from_slice(row.words()));
    let cells = match of_numbers {
        0 => words.iter().map(|code| character(*code)).collect(),
        _ => Cells::Numbers(words),
    };
    cx.new_grid(value::Grid::new(shape, cells)).map_or(0, Ptr::word)
}

/// `grid_of` for texts in ASCII.
pub extern "C" fn grid_of_texts(cx: Cx, rows: Ptr<List>) -> Word {
    let texts = objects::<Text>(&rows);
    let lengths = texts.clone().map(|row| if row.is_ascii() { row.len } else { 0 });
    let Some(shape) = shape_of(&rows, lengths) else { return 0 };
    let mut bytes = Vec::with_capacity(shape.cells());
    texts.for_each(|row| bytes.extend_from_slice(row.as_str().as_bytes()));
    cx.new_grid(value::Grid::new(shape, Cells::Chars(bytes))).map_or(0, Ptr::word)
}

/// `lines` for a bounded grid whose cells are bytes.
pub extern "C" fn lines(cx: Cx, grid: Ptr<Grid>, layout: Ptr<Layout>) -> Word {
    let grid = grid.grid();
    let (Cells::Chars(cells), None) = (&grid.cells, &grid.background) else { return 0 };
    let Ok(text) = str::from_utf8(cells) else { return 0 };
    let cols = grid.shape.cols().max(1);
    let mut lines = List::new(&cx.heap, layout.lasting(), text.len() / cols);
    for start in (0..text.len()).step_by(cols) {
        lines.push(&cx.heap, &[Text::of(&cx.heap, &text[start..][..cols]).word()]);
    }
    lines.word()
}

/// One of the `lines` of a flat, bounded grid of characters, or of its transpose. Zero if there is no
/// such line.
pub extern "C" fn line_of(cx: Cx, grid: Ptr<Grid>, index: Word, is_column: Word) -> Word {
    let [_, rows, cols] = grid.size;
    let (lines, first, step, len) = if is_column == 0 {
        (rows, index.wrapping_mul(cols), 1, cols)
    } else {
        (cols, index, cols, rows)
    };
    if !(0..lines).contains(&index) || len == 0 {
        return 0;
    }
    let line: String =
        (0..len).map(|at| character(grid.get((first + at * step) as usize))).collect();
    Text::of(&cx.heap, &line).word()
}
