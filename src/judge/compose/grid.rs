//! Composes a grid: its size, its cells and its marks.

use itertools::Itertools;

use super::Composer;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::input::{Evaluator, Place};
use crate::ir::{Alphabet, GridFormat};
use crate::judge::board::{Board, Palette};
use crate::judge::draft::Draft;
use crate::judge::size::Size;
use crate::judge::terrain;
use crate::value::{Cells, Grid, Shape};

/// The levels, rows and columns that an older board or the size calls for.
pub fn wished_sides(old: Option<&Board>, size: Size) -> [Option<i64>; 3] {
    match (old, size) {
        (Some(old), _) => old.size.map(|side| Some(side as i64)),
        (None, Size::Grid { rows, cols }) => [None, Some(rows), Some(cols)],
        (None, _) => [None; 3],
    }
}

impl Composer<'_, '_> {
    pub(super) fn grid(&mut self, format: &GridFormat, old: Option<&Board>) -> Fallible<Draft> {
        let sides = self.sides(format, old)?;
        let size = sides.map(|side| side as usize);
        let palette = match &format.alphabet {
            Alphabet::Letters(_) => Palette::of_letters(format),
            Alphabet::Numbers(limits) => {
                let limits = self.integer_limits(Some(limits))?;
                Palette::of_numbers(format, self.size.numbers(limits))
            }
        };
        let (mut board, sites) = match old {
            Some(old) => (old.fitted(size, palette), Vec::new()),
            None => terrain::paint(size, palette, self.dice),
        };
        let mut sites = sites.into_iter().chain(board.anywhere(self.dice.fork()));
        let mut counts = Vec::new();
        for (index, mark) in format.marks.iter().enumerate() {
            let (low, high) = self.integer_limits(Some(&mark.count))?;
            let (low, high) = (low.max(0), high.min(board.cells.len() as i64).max(low).max(0));
            let count = match old {
                Some(_) => (board.holders(index).len() as i64).clamp(low, high),
                None => self.dice.telling(low, high),
            };
            board.set_mark_count(index, count as usize, &mut sites, self.dice);
            counts.push((count as usize, high as usize));
        }
        let has_only_marks = (board.palette.low..=board.palette.high)
            .take(256)
            .all(|cell| board.palette.is_mark(cell));
        let is_miscounted = counts
            .iter()
            .enumerate()
            .any(|(mark, (count, most))| !(*count..=*most).contains(&board.holders(mark).len()));
        if has_only_marks && is_miscounted {
            terrain::deal_marks(&mut board, &counts, self.dice);
        }
        if old.is_none() && self.dice.one_in(16) {
            terrain::deal(&mut board, self.dice);
        }
        let cells = match format.alphabet {
            Alphabet::Letters(_) => {
                board.cells.iter().map(|cell| board.palette.letters[*cell as usize]).collect()
            }
            Alphabet::Numbers(_) => Cells::Numbers(board.cells.clone()),
        };
        self.write_rows(format, size, &cells);
        *self.machine.slot(format.slot) =
            Grid::new(Shape::new(sides, format.size.len() as u8)?, cells).into();
        Ok(Draft::Board(board))
    }

    fn sides(&mut self, format: &GridFormat, old: Option<&Board>) -> Fallible<[i64; 3]> {
        let mut sides = [1; 3];
        let wished = wished_sides(old, self.size);
        for (axis, (stated, limits)) in
            (3 - format.size.len()..).zip(format.size.iter().zip(&format.limits))
        {
            sides[axis] = match (stated, limits, wished[axis]) {
                (Some(stated), ..) => self.machine.evaluate(stated)?.as_int(),
                (None, None, Some(side)) if !self.size.is_elastic() => side,
                _ => {
                    let (low, high) = self.integer_limits(limits.as_ref())?;
                    self.free_length((low.max(1), high.max(1)), wished[axis])
                }
            };
        }
        if let Size::Grid { rows, cols } = self.size
            && sides[1..] != [rows, cols]
        {
            let [_, nearest_rows, nearest_cols] = sides;
            return Err(Diagnostic::input(format!("the limits allow no grid of {rows}x{cols}"))
                .help(format!("they allow {nearest_rows}x{nearest_cols}, for example")));
        }
        if sides.iter().any(|side| *side < 1) {
            return Err(Diagnostic::input("a grid needs at least one cell"));
        }
        self.take_room(sides.iter().fold(1, |cells, side| {
            usize::try_from(*side).unwrap_or(usize::MAX).saturating_mul(cells)
        }))?;
        Ok(sides)
    }

    fn write_rows(&mut self, format: &GridFormat, [_, rows, cols]: [usize; 3], cells: &Cells) {
        let lines: Vec<String> = match cells {
            Cells::Numbers(cells) => cells.chunks(cols).map(|row| row.iter().join(" ")).collect(),
            _ => {
                let line = |mut row: itertools::Chunk<_>| {
                    if format.spaced { row.join(" ") } else { row.collect() }
                };
                cells.characters().chunks(cols).into_iter().map(line).collect()
            }
        };
        if self.page.layout.between_rows(format.slot) == " " {
            return self.page.line(&lines.join(" "));
        }
        for (index, line) in lines.iter().enumerate() {
            if index > 0 && index % rows == 0 {
                self.page.arrive_at(Place::BetweenLevels(format.slot));
            }
            self.page.line(line);
        }
    }
}
