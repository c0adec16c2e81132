//! Routines that give a `cells` rule to the formula kernel. Zero means that it has declined.

use std::sync::Arc;

use super::Cx;
use super::endless::like_background;
use super::grids::CellsRule;
use super::narrowing::Narrowing;
use crate::analysis::kernels::formula::{Formula, Plane};
use crate::engine::Technique;
use crate::ir::Slot;
use crate::lir::{Range, Word};
use crate::runtime::kernels::{self, RepeatedFormula};
use crate::runtime::objects::Grid;
use crate::runtime::ptr::Ptr;
use crate::value::{self, Cells, Point, Value};

/// A tile that is not compiled takes about as long as this many states.
const STATES_PER_TILE: usize = 8;

/// The grid after the rule, or zero if the rule has no formula now. An endless grid gets this
/// background.
pub extern "C" fn apply_formula(
    cx: Cx,
    grid: Ptr<Grid>,
    rule: Ptr<CellsRule>,
    background: Word,
) -> Word {
    let old = grid.grid();
    let values = rule.values(&cx);
    let mut narrowing = cx.narrowing.borrow_mut();
    narrowing.prepare(&cx.heap, &values);
    let apply = |formula: &Formula| {
        let mut lanes = cx.lanes.borrow_mut();
        let formula = narrowing.on_bytes(formula);
        if narrowing.suits(&cx, rule.word(), old, formula.steps[formula.result].1) {
            return Cells::Chars(lanes.bytes(&formula, old));
        }
        lanes.apply(&formula, old)
    };
    let measure = |own: &value::Grid| narrowing.measure(own);
    let Some(cells) = rule.memo.with(old, (rule.pos, &rule.cell), &values, &measure, apply) else {
        return 0;
    };
    cx.watch.note(Technique::Formula);
    let new = value::Grid { background: like_background(old, background), ..old.with_cells(cells) };
    narrowing.object(&cx.heap, rule.word(), old, new).word()
}

/// The endless grid after a rule that is the same everywhere, and looks no further than the margin.
pub extern "C" fn apply_formula_to_endless(
    cx: Cx,
    grid: Ptr<Grid>,
    rule: Ptr<CellsRule>,
    margin: Ptr<Point>,
) -> Word {
    let values = rule.values(&cx);
    let kernel = |window: &value::Grid| {
        let is_whole = std::ptr::eq(window, grid.grid());
        let own = if is_whole { grid.borrowed_value() } else { window.clone().into() };
        let values = values.iter();
        let values = values
            .map(|(slot, value)| (*slot, if *slot == rule.grid { &own } else { value }.clone()));
        let formula = Formula::of(window, rule.pos, &rule.cell, values, &kernels::measure)?;
        Some(cx.lanes.borrow_mut().apply(&formula, window))
    };
    if grid.has_background == 0 {
        return 0;
    }
    // The plain code meets any limit again, and reports it.
    let new =
        kernels::apply_to_endless(grid.grid(), *margin, cx.settings.thresholds.sparse, kernel);
    let Ok(Some(new)) = new else { return 0 };
    cx.watch.note(Technique::Formula);
    Grid::new(&cx.heap, new).word()
}

/// The flat, bounded grid once the rule, repeated, changes nothing more. The rule must read it only
/// at fixed offsets. The scratch gets the number of rounds, with the last, which changes nothing.
pub extern "C" fn repeat_formula(cx: Cx, grid: Ptr<Grid>, rule: Ptr<CellsRule>) -> Word {
    /// Each formula is for at least twice the range of the one before, or else for an exact one.
    const MOST_FORMULAS: usize = 32;
    let mut values = rule.values(&cx);
    let Some(place) = rule.operands.0.iter().position(|slot| *slot == rule.grid) else { return 0 };
    let mut narrowing = cx.narrowing.borrow_mut();
    narrowing.prepare(&cx.heap, &values);
    // The grid's plane is known by its address, so no other operand may share that.
    let is_own = |(_, value): &&(Slot, Value)| matches!(value, Value::Grid(own) if std::ptr::eq(&**own, grid.grid()));
    if values.iter().filter(is_own).count() > 1 {
        values[place].1 = grid.grid().clone().into();
    }
    let mut rounds = 1;
    for _ in 0..MOST_FORMULAS {
        let present = values[place].1.as_grid();
        let Some(formula) = lasting_formula(&cx, &narrowing, rule, present, &values) else { break };
        let Some(outcome) = cx.lanes.borrow_mut().repeat(&formula, present, cx.watch) else {
            break;
        };
        let next = present.with_cells(outcome.cells);
        rounds += outcome.busy_rounds;
        if outcome.is_settled {
            *cx.scratch() = rounds;
            cx.watch.note(Technique::Tiles);
            return narrowing.object(&cx.heap, rule.word(), present, next).word();
        }
        values[place].1 = next.into();
    }
    0
}

/// A formula with room for the grid's cells to grow, if there is one.
fn lasting_formula(
    cx: &Cx,
    narrowing: &Narrowing,
    rule: Ptr<CellsRule>,
    grid: &value::Grid,
    values: &[(Slot, Value)],
) -> Option<RepeatedFormula> {
    let formula_for = |range: Range| {
        let measure = |own: &value::Grid| {
            if std::ptr::eq(own, grid) { range } else { narrowing.measure(own) }
        };
        Formula::of(grid, rule.pos, &rule.cell, values.iter().cloned(), &measure)
    };
    let present = narrowing.measure(grid);
    let exact = formula_for(present)?;
    let next = present.union(exact.steps[exact.result].1);
    let span = next.high.checked_sub(next.low)?;
    let roomy = Range::new(
        if next.low < present.low.min(0) { next.low - span } else { next.low },
        if next.high > present.high { next.high + span } else { next.high },
    );
    let wider = [roomy, next].into_iter().filter(|range| *range != present).find_map(formula_for);
    let mut formula = wider.unwrap_or(exact);
    let shows_grid = |(plane, _): &(Plane, Range)| matches!(plane, Plane::Cells(own, false) if std::ptr::eq(Arc::as_ptr(own), grid));
    let own = formula.planes.iter().position(shows_grid)?;
    let inner_result = formula.inner_result().unwrap_or(formula.result);
    Some(RepeatedFormula {
        gives_bytes: narrowing.suits(cx, rule.word(), grid, formula.planes[own].1),
        formula: narrowing.on_bytes(&formula).into_owned(),
        own,
        inner_result,
        hot: cx.settings.thresholds.hot / STATES_PER_TILE,
    })
}
