//! How values print. Scenarios' outputs depend on this, so it never changes.

use std::fmt::{Display, Formatter, Result, Write};

use smallvec::SmallVec;

use super::{Cells, Grid, NEVER, Value};

/// A value as `print` shows it.
pub struct Printer<'v> {
    pub value: &'v Value,
    /// Whether the largest integer is `never`.
    pub knows_never: bool,
}

impl Printer<'_> {
    fn write(&self, value: &Value, out: &mut Formatter) -> Result {
        match value {
            Value::Unset => out.write_str("unset"),
            Value::Real(number) if number.is_infinite() => {
                out.write_str(if number.0 > 0.0 { "never" } else { "-never" })
            }
            Value::Int(number) => self.write_integer(*number, out),
            Value::Real(number) if number.fract() == 0.0 => write!(out, "{number}.0"),
            Value::Real(number) => write!(out, "{number}"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Char(character) => out.write_char(*character),
            Value::Turn(quarters) => {
                out.write_str(["straight", "right", "around", "left"][usize::from(*quarters)])
            }
            Value::Pair(first, second) => {
                self.write_all(["(", ")"], &[Value::Int(*first), Value::Int(*second)], out)
            }
            Value::Tuple(fields) => self.write_all(["(", ")"], fields, out),
            Value::Text(text) => out.write_str(text.as_str()),
            Value::List(items) => self.write_all(["[", "]"], items, out),
            Value::Set(set) => self.write_all(["{", "}"], &set.sorted(), out),
            Value::Map(map) => {
                let entry = |(key, value)| {
                    Value::text(format!(
                        "{}: {}",
                        Printer { value: &key, ..*self },
                        Printer { value: &value, ..*self }
                    ))
                };
                self.write_all(
                    ["{", "}"],
                    &map.sorted().into_iter().map(entry).collect::<Vec<_>>(),
                    out,
                )
            }
            Value::Grid(grid) => self.write_grid(grid, out),
        }
    }

    fn write_integer(&self, number: i64, out: &mut Formatter) -> Result {
        match number {
            NEVER if self.knows_never => out.write_str("never"),
            _ if number == -NEVER && self.knows_never => out.write_str("-never"),
            _ => out.write_str(itoa::Buffer::new().format(number)),
        }
    }

    fn write_all(&self, [open, close]: [&str; 2], items: &[Value], out: &mut Formatter) -> Result {
        out.write_str(open)?;
        for (index, item) in items.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { ", " })?;
            self.write(item, out)?;
        }
        out.write_str(close)
    }

    fn write_grid(&self, grid: &Grid, out: &mut Formatter) -> Result {
        if let (Cells::Chars(_), 2, None) = (&grid.cells, grid.shape.rank, &grid.background) {
            return grid.with_ascii_text(|text| out.write_str(text));
        }
        if let (Cells::Numbers(numbers), 2, None) = (&grid.cells, grid.shape.rank, &grid.background)
        {
            for (row, numbers) in numbers.chunks(grid.shape.cols().max(1)).enumerate() {
                out.write_str(if row == 0 { "" } else { "\n" })?;
                for (col, number) in numbers.iter().enumerate() {
                    out.write_str(if col == 0 { "" } else { " " })?;
                    self.write_integer(*number, out)?;
                }
            }
            return Ok(());
        }
        for index in 0..grid.shape.cells() {
            let point = grid.shape.point(index);
            out.write_str(match (point, &grid.cells) {
                ([0, 0, 0], _) => "",
                ([_, 0, 0], _) => "\n\n",
                ([_, _, 0], _) => "\n",
                (_, Cells::Numbers(_)) => " ",
                (_, Cells::Chars(_) | Cells::Wide(_)) => "",
            })?;
            self.write(&grid.get(point).unwrap_or_default(), out)?;
        }
        Ok(())
    }
}

impl Grid {
    /// Gives `see` the rows of a flat grid with edges, whose cells are bytes.
    pub fn with_ascii_text<T>(&self, see: impl FnOnce(&str) -> T) -> T {
        let mut bytes =
            SmallVec::<[u8; 256]>::with_capacity(self.chars().len() + self.shape.rows());
        for row in self.chars().chunks(self.shape.cols().max(1)) {
            bytes.extend_from_slice(row);
            bytes.push(b'\n');
        }
        bytes.pop();
        see(str::from_utf8(&bytes).expect("cells of one byte are ASCII"))
    }
}

impl Display for Printer<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        self.write(self.value, out)
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> Result {
        Printer { value: self, knows_never: false }.fmt(out)
    }
}

impl Value {
    /// As a message shows it: characters and text in quotes, and nothing very long.
    pub fn quoted(&self) -> String {
        const LONGEST: usize = 80;
        let whole = match self {
            Self::Char(character) => format!("{character:?}"),
            Self::Text(text) => format!("{:?}", text.as_str()),
            _ => self.to_string(),
        };
        match whole.char_indices().nth(LONGEST) {
            Some((cut, _)) => format!("{}…", &whole[..cut]),
            None => whole,
        }
    }
}

/// The `05.2` of `{x:05.2}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub left_aligned: bool,
    pub zero_filled: bool,
    pub width: u8,
    pub decimals: Option<u8>,
}
