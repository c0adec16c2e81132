//! Holds a grid to the number of each of its marks.

use smallvec::SmallVec;

use super::Evaluator;
use super::grid::Rows;
use super::reader::Reader;
use super::source::Line;
use crate::diagnostic::{Diagnostic, Fallible, Quote};
use crate::ir::Mark;
use crate::value::{Cells, Grid, Value};

impl<E: Evaluator> Reader<'_, E> {
    pub(super) fn check_mark(&mut self, mark: &Mark, grid: &Grid, rows: &Rows) -> Fallible<()> {
        let low = self.evaluator.evaluate(&mark.count.low)?.as_int();
        let high = self.evaluator.evaluate(&mark.count.high)?.as_int();
        let mut found = marked(&grid.cells, mark);
        if (low..=high).contains(&(found.len() as i64)) {
            return Ok(());
        }
        let as_value = |cell: &i64| {
            if let Cells::Numbers(_) = grid.cells {
                Value::Int(*cell)
            } else {
                Value::character(*cell as u64)
            }
        };
        let name =
            mark.cells.iter().map(|cell| as_value(cell).quoted()).collect::<Vec<_>>().join(" or ");
        if low < high && found.len() as i64 >= low {
            // A range is one of the puzzle's limits, and `run` goes past those.
            return self.check_limits(
                &Value::count(found.len()),
                &mark.count,
                format_args!("the number of {name}"),
                || rows.first.quote_whole(),
            );
        }
        let count = if found.is_empty() { "no".to_owned() } else { found.len().to_string() };
        let wanted = if low == high { low.to_string() } else { format!("at least {low}") };
        let mut fault =
            Diagnostic::input(format!("the grid has {count} {name}, but it must have {wanted}"))
                .label(mark.count.span, "required here");
        found.sort_unstable();
        for index in found.iter().take(4) {
            fault = fault.quote(quote_cell(grid, rows, *index), "");
        }
        Err(if found.is_empty() {
            fault.quote(rows.first.quote_whole(), "the grid starts here")
        } else {
            fault
        })
    }
}

/// The indexes of the cells that are the mark, in any order.
pub fn marked(cells: &Cells, mark: &Mark) -> SmallVec<[usize; 8]> {
    match cells {
        Cells::Chars(cells) => {
            let codes = mark.cells.iter().filter_map(|cell| u8::try_from(*cell).ok());
            codes.flat_map(|code| memchr::memchr_iter(code, cells)).collect()
        }
        Cells::Wide(cells) => {
            (0..cells.len()).filter(|index| mark.cells.contains(&(cells[*index] as i64))).collect()
        }
        Cells::Numbers(cells) => {
            (0..cells.len()).filter(|index| mark.cells.contains(&cells[*index])).collect()
        }
    }
}

/// The cell in its row as it was read, since the line itself is gone.
fn quote_cell(grid: &Grid, rows: &Rows, index: usize) -> Quote {
    let cols = grid.shape.cols();
    let gap = if rows.format.spaced { " " } else { "" };
    let cells: Vec<String> =
        (0..cols).map(|col| grid.cells.get(index - index % cols + col).to_string()).collect();
    let start: usize = cells[..index % cols].iter().map(|cell| cell.len() + gap.len()).sum();
    Line { number: rows.read[index / cols].0, text: cells.join(gap), comments: 0 }
        .quote(start..start + cells[index % cols].len())
}
