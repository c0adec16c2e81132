//! What a grid's row looks like that is just as a judge would write it.

use super::cells::Letters;
use super::pattern::integer;
use crate::ir::GridFormat;
use crate::value::Cells;

/// The rows of a grid that is neither padded nor compressed.
#[derive(Clone, Copy)]
pub struct RowPattern<'f> {
    pub format: &'f GridFormat,
    pub letters: &'f Letters,
    /// The least and the greatest number that is not a mark.
    pub ends: [i64; 2],
}

impl RowPattern<'_> {
    /// Adds the line's cells if it is a row of this width, and says whether it is.
    #[inline(always)]
    pub fn scan(&self, line: &[u8], width: usize, cells: &mut Cells) -> bool {
        match cells {
            Cells::Numbers(cells) => {
                let end = cells.len() + width;
                let is_row = self.scan_numbers(line, cells).is_some() && cells.len() == end;
                cells.truncate(if is_row { end } else { end - width });
                is_row
            }
            Cells::Chars(cells) if self.format.spaced => {
                let first = cells.len();
                cells.extend(line.iter().step_by(2));
                let is_row = line.len() + 1 == 2 * width
                    && line.iter().skip(1).step_by(2).all(|gap| *gap == b' ')
                    && self.letters.has_all(&cells[first..]);
                cells.truncate(if is_row { first + width } else { first });
                is_row
            }
            Cells::Chars(cells) => {
                let is_row = line.len() == width && self.letters.has_all(line);
                cells.extend_from_slice(if is_row { line } else { &[] });
                is_row
            }
            Cells::Wide(_) => false,
        }
    }

    /// After `None`, some numbers may have been added.
    #[inline(always)]
    fn scan_numbers(&self, mut line: &[u8], cells: &mut Vec<i64>) -> Option<()> {
        let [low, high] = self.ends;
        loop {
            let number = integer(&mut line)?;
            cells.push(((low..=high).contains(&number) || self.is_mark(number)).then_some(number)?);
            if line.is_empty() {
                return Some(());
            }
            line = line.strip_prefix(b" ")?.trim_ascii_start();
        }
    }

    #[cold]
    fn is_mark(&self, number: i64) -> bool {
        self.format.marks.iter().any(|mark| mark.cells.contains(&number))
    }
}
