//! Reads a grid, and holds it to its size, its limits and its marks.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Evaluator;
use super::cells::{Letters, Spacing};
use super::cursor::Cursor;
use super::reader::{Reader, Sequel};
use super::source::Line;
use super::{exact, run_lengths};
use crate::diagnostic::{Diagnostic, Fallible, Fault, counted};
use crate::encoding::characters;
use crate::ir::{Alphabet, GridFormat, Token};
use crate::value::{Cells, Grid, Shape, Value};

/// A grid while its rows come in.
pub struct Rows<'f> {
    pub format: &'f GridFormat,
    pub letters: Rc<Letters>,
    /// The stated length of each axis.
    pub size: SmallVec<[Option<usize>; 3]>,
    pub cells: Cells,
    /// Each row's line number and its number of cells.
    pub read: Vec<(usize, usize)>,
    pub first: Line,
    /// What separated the cells of the latest row, if it was a spreadsheet's.
    pub delimiter: Option<char>,
    /// A cell that stands between all others in every row so far, as a delimiter would.
    pub doubtful_delimiter: Option<char>,
}

impl Rows<'_> {
    /// The number of cells, if each of the line's characters is one.
    pub fn width_of(&self, line: &Line) -> usize {
        let cells = characters(line.text.trim_ascii_end());
        cells.filter(|cell| self.format.padded || !cell.is_ascii_whitespace()).count()
    }

    /// Whether the line, with a cell for each character, could be a row of this width.
    pub fn could_have_width(&self, line: &Line, cols: usize) -> bool {
        let width = self.width_of(line);
        let is_whole_board =
            self.format.spaced && self.count().is_some_and(|count| width == cols * count);
        width == cols || self.format.padded && width < cols || is_whole_board
    }

    /// The cells so far, in a grid of characters.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.cells.characters()
    }

    pub fn cols(&self) -> Option<usize> {
        self.size[self.size.len() - 1]
    }

    /// How many rows there are over all levels, if that is stated.
    pub fn count(&self) -> Option<usize> {
        let mut lengths = self.size[..self.size.len() - 1].iter();
        lengths.try_fold(1_usize, |count, length| Some(count.saturating_mul((*length)?)))
    }

    fn len(&self) -> usize {
        self.cells.len()
    }

    fn shape(&self, rows: usize, cols: usize) -> Fallible<Shape> {
        let size = match self.size[..] {
            [Some(levels), Some(rows), _] => [levels, rows, cols],
            _ => [1, rows, cols],
        };
        Shape::new(size.map(|length| length as i64), self.size.len() as u8)
    }
}

impl<E: Evaluator> Reader<'_, E> {
    pub(super) fn grid(&mut self, format: &GridFormat, sequel: Sequel) -> Fallible<()> {
        let mut size = SmallVec::new();
        for extent in &format.size {
            size.push(extent.as_ref().map(|own| self.amount(own, "a grid's size")).transpose()?);
        }
        let cells = if let Alphabet::Numbers(_) = format.alphabet {
            Cells::Numbers(Vec::new())
        } else {
            Cells::Chars(Vec::new())
        };
        let mut rows = Rows {
            format,
            letters: self.letters_of(format),
            size,
            cells,
            read: Vec::new(),
            first: Line::default(),
            delimiter: None,
            doubtful_delimiter: None,
        };
        let blame_size = |this: &Self, fault: Fault| {
            format
                .size
                .iter()
                .flatten()
                .fold(fault, |fault, extent| this.with_origin(fault, extent))
        };
        let stated = rows
            .shape(rows.count().unwrap_or(1), rows.cols().unwrap_or(1))
            .map_err(|fault| blame_size(self, fault))?;
        if stated.cells() == 0 {
            return Err(blame_size(self, Diagnostic::input("a grid needs at least one cell")));
        }
        // A header may promise more than the file holds.
        match &mut rows.cells {
            Cells::Chars(cells) => cells.reserve(stated.cells().min(1 << 26)),
            Cells::Numbers(cells) => cells.reserve(stated.cells().min(1 << 22)),
            Cells::Wide(_) => {}
        }
        rows.read.reserve(stated.rows().min(1 << 10));
        if !self.read_array(&mut rows)? {
            self.read_rows(&mut rows, sequel)?;
        }
        let grid = finished(&mut rows)?;

        let extents = grid.shape.size[3 - format.limits.len()..]
            .iter()
            .zip(&format.limits)
            .rev()
            .zip(["columns", "rows", "levels"]);
        for ((length, limits), axis) in extents {
            let Some(limits) = limits else { continue };
            self.check_limits(
                &Value::Int(*length),
                limits,
                format_args!("the number of {axis}"),
                || rows.first.quote_whole(),
            )?;
        }
        format.marks.iter().try_for_each(|mark| self.check_mark(mark, &grid, &rows))?;
        *self.evaluator.slot(format.slot) = grid.into();
        Ok(())
    }

    fn letters_of(&mut self, format: &GridFormat) -> Rc<Letters> {
        let new = || Rc::new(Letters::new(&format.letters(), format.takes_any));
        Rc::clone(self.alphabets.entry(format.slot).or_insert_with(new))
    }

    /// Adds the row that the line holds, or the several of a compressed line.
    pub(super) fn add_row(&mut self, rows: &mut Rows, line: Line) -> Fallible<()> {
        if !rows.format.compressed {
            return self.read_row(rows, line);
        }
        let expanded = run_lengths::expand(&line)?;
        let all = expanded.trim_ascii_end().strip_suffix('|').unwrap_or(&expanded);
        all.split('|').try_for_each(|row| self.read_row(rows, line.with_text(row.to_owned())))
    }

    /// Shows the input's numbers that give the grid's levels and rows.
    pub(super) fn with_heights(&self, fault: Fault, format: &GridFormat) -> Fault {
        let heights = format.size.iter().rev().skip(1).flatten();
        heights.fold(fault, |fault, extent| self.with_origin(fault, extent))
    }

    fn read_row(&mut self, rows: &mut Rows, mut line: Line) -> Fallible<()> {
        if let Some(count) = rows.count().filter(|count| rows.read.len() >= *count) {
            let fault =
                Diagnostic::input(format!("the grid has more than its {}", counted(count, "row")));
            return Err(self.with_heights(fault.quote(line.quote_whole(), ""), rows.format));
        }
        let before = rows.len();
        let format = rows.format;
        let cols = rows.cols();
        if self.is_exact() {
            proofread_row(&line, format, cols)?;
        }
        match (&mut rows.cells, &format.alphabet) {
            (Cells::Numbers(cells), Alphabet::Numbers(limits)) => {
                let mut cursor = Cursor::new(&line);
                let low = self.evaluator.evaluate(&limits.low)?;
                let high = self.evaluator.evaluate(&limits.high)?;
                while !cursor.is_at_end() {
                    let (value, bytes) = cursor.token(Token::Int, None, "a cell")?;
                    if self.is_exact() {
                        exact::expect_plain_number(&line.text[bytes.clone()], Token::Int, || {
                            cursor.quote(bytes.clone())
                        })?;
                    }
                    if (value < low || value > high)
                        && !format.marks.iter().any(|mark| mark.cells.contains(&value.as_int()))
                    {
                        self.check_limits(&value, limits, "a cell", || cursor.quote(bytes))?;
                    }
                    cells.push(value.as_int());
                }
            }
            (cells, _) => {
                if let Some(cols) = cols.filter(|_| format.padded) {
                    line.text.truncate(without_overhang(&line.text, cols).len());
                }
                let spacing = [(format.padded, Spacing::Data), (format.spaced, Spacing::Expected)]
                    .into_iter()
                    .find(|(applies, _)| *applies);
                self.cells_of(
                    &line,
                    &rows.letters,
                    spacing.map_or(Spacing::Unexpected, |(_, spacing)| spacing),
                    cells,
                )?;
            }
        }
        let width = rows.len() - before;
        let is_first = rows.read.is_empty();
        if is_first {
            rows.first = std::mem::take(&mut line);
        }
        let line = if is_first { &rows.first } else { &line };
        match (cols.or(rows.read.first().map(|(_, width)| *width)), rows.count()) {
            // Some judges put a whole board of spaced cells on one line.
            (Some(cols), Some(count))
                if format.spaced
                    && before == 0
                    && self.is_whole_board(format, width, cols, count) =>
            {
                rows.read = vec![(line.number, cols); count]
            }
            (Some(cols), Some(count @ 2..)) if self.wants_one_line(format) => {
                return Err(self.wrong_width(rows, line, width, cols * count));
            }
            (Some(wanted), _)
                if width != wanted && !(format.padded && (cols.is_none() || width < wanted)) =>
            {
                return Err(self.wrong_width(rows, line, width, wanted));
            }
            _ => rows.read.push((line.number, width)),
        }
        Shape::new([1, rows.read.len() as i64, width as i64], 2).map(|_| ())
    }

    fn wants_one_line(&self, format: &GridFormat) -> bool {
        let proofreader = self.source.proofreader.as_ref().filter(|_| self.is_exact());
        proofreader.is_some_and(|proofreader| proofreader.layout.between_rows(format.slot) == " ")
    }

    fn is_whole_board(
        &mut self,
        format: &GridFormat,
        width: usize,
        cols: usize,
        rows: usize,
    ) -> bool {
        let is_whole = width == cols * rows;
        if let Some(proofreader) = self.source.proofreader.as_mut().filter(|_| rows > 1) {
            proofreader.learn_separator(format.slot, if is_whole { " " } else { "\n" });
        }
        is_whole && (!self.is_exact() || self.wants_one_line(format))
    }

    fn wrong_width(&self, rows: &Rows, line: &Line, width: usize, wanted: usize) -> Fault {
        let row = rows.read.len() + 1;
        let cells = counted(width, "cell");
        let Some(Some(cols)) = rows.format.size.last() else {
            let fault = Diagnostic::input(format!("row {row} has {cells}, but row 1 has {wanted}"));
            return fault
                .quote(rows.first.quote_whole(), counted(wanted, "cell"))
                .quote(line.quote_whole(), cells);
        };
        let fault = self
            .with_origin(
                Diagnostic::input(format!("row {row} has {cells}, but it should have {wanted}")),
                cols,
            )
            .quote(line.quote_whole(), cells);
        if row == 1 && rows.count() == Some(width) {
            fault.help(
                "the two sizes may be swapped: this row is as long as the grid should be high",
            )
        } else {
            fault
        }
    }
}

/// The row without the blanks that stand past its last column.
fn without_overhang(row: &str, cols: usize) -> &str {
    if row.len() <= cols {
        return row;
    }
    let filled = row.trim_end();
    match cols.checked_sub(characters(filled).count()) {
        Some(room) => &row[..row.floor_char_boundary(filled.len() + room)],
        None => row,
    }
}

/// A padded row may be short, because its spaces are cells, but it may not be long.
fn proofread_row(line: &Line, format: &GridFormat, cols: Option<usize>) -> Fallible<()> {
    match cols {
        _ if !format.padded => exact::expect_spacing(line, if format.spaced { " " } else { "" }),
        Some(cols) => {
            let wanted = without_overhang(&line.text, cols);
            exact::expect_text(&line.text, wanted, 0, |bytes| line.quote(bytes))
        }
        _ => Ok(()),
    }
}

/// The grid, with the short rows of a padded one filled out.
fn finished(rows: &mut Rows) -> Fallible<Grid> {
    let cols = rows.cols().or(rows.read.iter().map(|(_, width)| *width).max()).unwrap_or(0);
    let shape = rows.shape(rows.read.len(), cols)?;
    if shape.cells() == 0 {
        return Err(Diagnostic::input("a grid needs at least one cell"));
    }
    let cells = std::mem::replace(&mut rows.cells, Cells::Chars(Vec::new()));
    if cells.len() == shape.cells() {
        return Ok(Grid::new(shape, cells));
    }
    let mut padded = Cells::filled(&Value::Char(' '), shape.cells());
    let mut start = 0;
    for (row, (_, width)) in rows.read.iter().enumerate() {
        padded.copy_from(row * cols, &cells, start..start + width);
        start += width;
    }
    Ok(Grid::new(shape, padded))
}
