//! Cases of a chosen kind, such as "one row, as long as the limits allow".
//!
//! A recipe edits a sketch, which is a draft that keeps to the limits and may break a requirement.
//! Composing the edited sketch brings it back within the limits, so a recipe need not know them.

use super::board::Board;
use super::draft::Draft;
use super::generate::{Generator, Specimen, is_final};
use super::size::Size;
use super::style::Style;
use crate::chance::Dice;
use crate::diagnostic::{Cause, Fallible};

/// A recipe is given up after this many tries, or once its tries have had this many cells.
const TRIES: usize = 40;
const CELLS_TRIED: usize = 3 << 20;
const TRIES_A_SKETCH: i64 = 24;
/// A crowd of cases ends at this much text.
const CROWD_BYTES: usize = 2 << 20;
const CROWD_CASES: usize = 10_000;

const ROWS: usize = 1;
const COLS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub size: Size,
    pub outline: Outline,
    /// With none, the boards stay as they are drawn.
    pub style: Option<Style>,
    pub numbers: Numbers,
    /// Whether an input has as many cases as its limits allow.
    pub is_crowded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Whole,
    /// The fewest cells and list items that the limits allow.
    Least,
    Row,
    Column,
}

/// Where the numbers, and the counts of marks, lie within their limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    Any,
    Least,
    Greatest,
    /// Each at one end or the other.
    Ends,
}

impl Recipe {
    pub const fn plain(size: Size) -> Self {
        Self {
            size,
            outline: Outline::Whole,
            style: None,
            numbers: Numbers::Any,
            is_crowded: false,
        }
    }

    pub fn draw(size: Size, dice: &mut Dice) -> Self {
        use Numbers::{Any, Ends, Greatest, Least};
        let outline = match dice.below(12) {
            0 => Outline::Row,
            1 => Outline::Column,
            _ => Outline::Whole,
        };
        Self {
            size,
            outline,
            style: Some(Style::draw(dice)),
            numbers: dice.pick(&[Any, Any, Least, Greatest, Greatest, Ends]),
            is_crowded: dice.one_in(4),
        }
    }
}

impl Generator<'_> {
    /// An input by the recipe. Where no valid case comes of that, any case of its size stands in.
    pub(super) fn input_by(
        &mut self,
        recipe: Recipe,
        cases: Option<usize>,
    ) -> Fallible<(Vec<Specimen>, String)> {
        let Some(first) = self.follow(recipe)? else {
            return self.input_around(&[], recipe.size, cases);
        };
        let count = cases.unwrap_or(match recipe.is_crowded {
            true => self.crowd(&first),
            false => self.cases.0,
        });
        let mut specimens = vec![first];
        let mut bytes = 0;
        while specimens.len() < count {
            let next = self.follow(recipe)?.unwrap_or_else(|| specimens[0].clone());
            bytes += next.text.len();
            super::generate::check_length(bytes)?;
            specimens.push(next);
        }
        match self.join(&specimens) {
            Err(fault) if fault.cause != Cause::Limit => self.input_around(&[], recipe.size, cases),
            joined => Ok((specimens, joined?)),
        }
    }

    /// How many cases like this one a full input holds.
    pub(super) fn crowd(&self, like: &Specimen) -> usize {
        let (least, most) = self.cases;
        let most = if self.has_case_limit() { most.min(CROWD_CASES) } else { most.min(5) };
        (CROWD_BYTES / like.text.len().max(1)).min(most).max(least)
    }

    pub(super) fn follow(&mut self, recipe: Recipe) -> Fallible<Option<Specimen>> {
        let mut cells = 0;
        for tries in 0..TRIES {
            let Some(mut draft) = self.outlined(recipe, tries)? else { continue };
            let size = recipe.size.when_edited();
            // Extreme numbers may be what breaks a requirement, so every third try goes without.
            if recipe.numbers != Numbers::Any && tries % 3 != 2 {
                draft = self.with_numbers(draft, recipe.numbers, size)?;
            }
            for board in draft.boards_mut() {
                cells += board.cells.len();
                if let Some(style) = recipe.style {
                    let is_varied = tries > 0 || self.dice.one_in(3);
                    style.paint(board, is_varied, &mut self.dice);
                }
                if tries % 3 != 2 {
                    sink(board, recipe.numbers);
                }
            }
            let length_dice = self.dice.fork();
            let specimen = match self.create(Some(&draft), size, 0, length_dice) {
                Err(fault) if is_final(&fault) => return Err(fault),
                created => created.ok(),
            };
            if specimen.is_some() || cells > CELLS_TRIED {
                return Ok(specimen);
            }
        }
        Ok(None)
    }

    fn outlined(&mut self, recipe: Recipe, tries: usize) -> Fallible<Option<Draft>> {
        let is_largest = recipe.size == Size::Max;
        let drawn = self.any_sketch(recipe.size, tries as i64 / 8)?;
        let is_whole = recipe.outline == Outline::Whole || matches!(recipe.size, Size::Grid { .. });
        let mut draft = match drawn {
            Some(draft) if is_whole => return Ok(Some(draft)),
            Some(draft) => draft,
            // A requirement on the sides, such as on their product, rules the greatest out.
            None if is_largest => match self.any_sketch(Size::Any, 0)? {
                Some(draft) => draft,
                None => return Ok(None),
            },
            None => return Ok(None),
        };
        // The narrowest grid may have no valid case, so it widens as the tries go on.
        let narrow = 1 + tries / 8;
        let axes: &[&[usize]] = match recipe.outline {
            Outline::Whole => &[&[ROWS, COLS], &[COLS], &[ROWS]],
            Outline::Least => &[],
            Outline::Row => &[&[COLS]],
            Outline::Column => &[&[ROWS]],
        };
        for board in draft.boards_mut() {
            let [levels, rows, cols] = board.size;
            let size = match recipe.outline {
                Outline::Least => [1, 1 + tries / 8, 1 + (tries + 4) / 8],
                _ if is_largest => [levels, narrow, narrow],
                Outline::Column => [levels, rows, narrow],
                Outline::Row | Outline::Whole => [levels, narrow, cols],
            };
            resize(board, size);
        }
        if recipe.outline == Outline::Least {
            draft.edit(&mut |node| {
                if let Draft::List(items) = node {
                    items.truncate(1 + tries / 8);
                }
            });
        }
        let Some(mut draft) = self.sketch(Some(&draft), Size::Any, 0)? else { return Ok(None) };
        for axes in axes.iter().filter(|_| is_largest) {
            draft = self.stretched(draft, axes)?;
        }
        Ok(Some(draft))
    }

    fn any_sketch(&mut self, size: Size, slack: i64) -> Fallible<Option<Draft>> {
        for tries in 0..TRIES_A_SKETCH {
            if let Some(draft) = self.sketch(None, size, slack + tries / 8)? {
                return Ok(Some(draft));
            }
        }
        Ok(None)
    }

    /// Lengthens the boards along the axes as far as the format allows, by exponential search.
    fn stretched(&mut self, mut draft: Draft, axes: &[usize]) -> Fallible<Draft> {
        let mut step = 2;
        let mut is_doubling = true;
        while step > 0 {
            let mut longer = draft.clone();
            for board in longer.boards_mut() {
                let mut size = board.size;
                axes.iter().for_each(|axis| size[*axis] += step);
                resize(board, size);
            }
            match self.sketch(Some(&longer), Size::Any, 0)? {
                Some(longer) if longer.cells() > draft.cells() => draft = longer,
                Some(_) => break,
                None => is_doubling = false,
            }
            step = if is_doubling { 2 * step } else { step / 2 };
        }
        Ok(draft)
    }

    fn with_numbers(&mut self, mut draft: Draft, numbers: Numbers, size: Size) -> Fallible<Draft> {
        let is_greatest = |dice: &mut Dice| match numbers {
            Numbers::Ends => dice.one_in(2),
            _ => numbers == Numbers::Greatest,
        };
        for board in draft.boards_mut() {
            let marks = board.palette.marks.clone();
            let has_most = !marks.is_empty() && is_greatest(&mut self.dice);
            let floor = board.palette.floor();
            for (cell, mark) in board.cells.iter_mut().zip(marks.iter().cycle()) {
                *cell = if has_most { self.dice.pick(mark) } else { floor };
            }
        }
        // Composing cuts the marks down to their counts, and gives each number its whole range.
        let mut draft = self.sketch(Some(&draft), size, 0)?.unwrap_or(draft);
        draft.edit(&mut |node| {
            if let Draft::Number(number) = node {
                number.value = if is_greatest(&mut self.dice) { number.high } else { number.low };
            }
        });
        Ok(draft)
    }
}

/// A pattern is painted from zero up, which would leave a grid's negative numbers out.
fn sink(board: &mut Board, numbers: Numbers) {
    let palette = &board.palette;
    let floor = board.palette.floor();
    if palette.low >= floor || palette.is_mark(palette.low) || palette.is_mark(floor - 1) {
        return;
    }
    for cell in board.cells.iter_mut().filter(|cell| !palette.is_mark(**cell)) {
        match numbers {
            Numbers::Least | Numbers::Ends if *cell == floor => *cell = palette.low,
            Numbers::Least if *cell > floor => *cell = floor - 1,
            _ => {}
        }
    }
}

fn resize(board: &mut Board, size: [usize; 3]) {
    *board = board.fitted(size, board.palette.clone());
}
