//! A rule's latest formulas. On a small grid, making one again would take longer than applying it.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Formula, Plane};
use crate::ir::{Expr, Slot};
use crate::lir::Range;
use crate::value::{Frame, Grid, Shape, Value};

/// A rule in a loop often takes turns among a few values, such as the players.
const MOST_KEPT: usize = 12;

/// The latest is last.
#[derive(Default)]
pub struct Memo(Mutex<Vec<Kept>>);

/// It holds no grid, because that would keep compiled code from changing it.
struct Kept {
    given: Vec<Given>,
    /// Its planes of cells are left out.
    formula: Formula,
    /// For each of those: its index, its operand's, and whether it wraps.
    sources: Vec<(usize, usize, bool)>,
}

/// What a formula can depend on in an operand, unless `Formula::reads_cells`.
#[derive(PartialEq)]
enum Given {
    Value(Value),
    /// With the first operand that is the same grid, and its range if it can be a plane.
    Grid(Outline, Option<usize>, Option<Range>),
}

type Outline = (Shape, Frame, Option<Value>);

fn outline(grid: &Grid) -> Outline {
    (grid.shape, grid.frame(), grid.background.clone())
}

fn operand_of(values: &[(Slot, Value)], grid: &Grid) -> Option<usize> {
    let is_it = |value: &Value| matches!(value, Value::Grid(own) if std::ptr::eq(&**own, grid));
    values.iter().position(|(_, value)| is_it(value))
}

impl Memo {
    /// Gives `work` what `Formula::of` gives. Every call must be for the same rule.
    pub fn with<T>(
        &self,
        grid: &Grid,
        (pos, cell): (Slot, &Expr),
        values: &[(Slot, Value)],
        measure: &dyn Fn(&Grid) -> Range,
        work: impl FnOnce(&Formula) -> T,
    ) -> Option<T> {
        let describe = |(_, value): &(Slot, Value)| match value {
            Value::Grid(own) => {
                let range = (own.frame() == grid.frame()).then(|| measure(own));
                Given::Grid(outline(own), operand_of(values, own), range)
            }
            _ => Given::Value(value.clone()),
        };
        let given: Vec<Given> =
            values.iter().map(describe).chain([Given::Grid(outline(grid), None, None)]).collect();
        let latest = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = {
            let mut all = latest();
            all.iter().rposition(|kept| kept.given == given).map(|index| all.remove(index))
        };
        let formula = match kept {
            Some(kept) => kept.with_grids(values),
            None => {
                let measured = |own: &Grid| match operand_of(values, own).map(|at| &given[at]) {
                    Some(Given::Grid(.., Some(range))) => *range,
                    _ => measure(own),
                };
                Formula::of(grid, pos, cell, values.iter().cloned(), &measured)?
            }
        };
        let result = work(&formula);
        let mut all = latest();
        if all.len() >= MOST_KEPT {
            all.remove(0);
        }
        all.extend(Kept::of(formula, given, values));
        Some(result)
    }
}

impl Kept {
    fn of(mut formula: Formula, given: Vec<Given>, values: &[(Slot, Value)]) -> Option<Self> {
        let mut sources = Vec::new();
        for (index, (plane, _)) in formula.planes.iter_mut().enumerate() {
            if let Plane::Cells(grid, wraps) = plane {
                sources.push((index, operand_of(values, grid)?, *wraps));
                *plane = Plane::Inside;
            }
        }
        (!formula.reads_cells).then_some(Self { given, formula, sources })
    }

    fn with_grids(mut self, values: &[(Slot, Value)]) -> Formula {
        for (index, operand, wraps) in self.sources {
            let Value::Grid(grid) = &values[operand].1 else { unreachable!("it was a grid") };
            self.formula.planes[index].0 = Plane::Cells(Arc::clone(grid), wraps);
        }
        self.formula
    }
}
