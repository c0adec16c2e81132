//! Small random maps for the property tests.

use std::fmt::{self, Display};

use fastrand::Rng;

pub type Position = (i32, i32);

pub const ORTHOGONAL: [Position; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

#[derive(Clone, PartialEq)]
pub struct Grid(Vec<Vec<u8>>);

impl Grid {
    /// At most `side` rows and columns, with cells drawn from `letters`.
    pub fn random(rng: &mut Rng, side: usize, letters: &[u8]) -> Self {
        let (rows, cols) = (rng.usize(1..=side), rng.usize(1..=side));
        let mut row = || (0..cols).map(|_| *rng.choice(letters).unwrap()).collect();
        Self((0..rows).map(|_| row()).collect())
    }

    pub fn size(&self) -> Position {
        (self.0.len() as i32, self.0[0].len() as i32)
    }

    pub fn get(&self, (row, col): Position) -> Option<u8> {
        self.0.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?).copied()
    }

    pub fn set(&mut self, (row, col): Position, cell: u8) {
        self.0[row as usize][col as usize] = cell;
    }
}

/// The size on a line, and then the rows.
impl Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} {}", self.size().0, self.size().1)?;
        self.0.iter().try_for_each(|row| writeln!(out, "{}", String::from_utf8_lossy(row)))
    }
}

pub fn step((row, col): Position, way: usize) -> Position {
    (row + ORTHOGONAL[way].0, col + ORTHOGONAL[way].1)
}

/// An input of 200 seeded cases, and the line that each should print.
pub fn cases(case: impl Fn(&mut Rng) -> (String, String)) -> (String, String) {
    let cases = (0..200).map(|seed| case(&mut Rng::with_seed(seed)));
    cases.map(|(input, answer)| (input, answer + "\n")).unzip()
}
