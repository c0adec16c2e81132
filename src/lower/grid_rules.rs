//! `cells` and `rewrite`.

use super::edits::slot_holder;
use super::exprs::{borrow, word};
use super::function::{Exit, Lowering};
use super::grids::{Window, each_kept, grid_type};
use super::value::{Val, known};
use super::{fronts, slots, tables, traps};
use crate::analysis::kernels::{self, Reach, Stencil, Unroller, formula};
use crate::ir::{Edges, Expr, Rewrite, Slot, Type};
use crate::lir::{FRAME, Operand, Word};
use crate::runtime::routines::endless::{self, EndlessRule};
use crate::runtime::routines::formulas;
use crate::runtime::routines::grids::{self as routines, CellsRule, RewriteRule};
use crate::runtime::routines::stencils::{self, StencilRule};
use crate::value::Point;

pub fn has_kernels(f: &Lowering) -> bool {
    f.settings.uses_kernels && !f.settings.has_wide_cells
}

/// The stencil for the rule, given the constants that its variables have here.
pub fn stencil(f: &mut Lowering, grid: Slot, pos: Slot, cell: &Expr) -> Option<Stencil> {
    if !has_kernels(f) {
        return None;
    }
    let variables = Stencil::operands(f.program, pos, cell).into_iter().filter(|own| !own.is_cache);
    let constant = |slot: Slot| {
        let words = slots::words(f, slot);
        Some((slot, known(f.b, f.type_of(slot), &words)?))
    };
    let constants: Vec<_> = variables.map(|own| own.slot).filter_map(constant).collect();
    Stencil::given(f.program, grid, pos, cell, constants)
}

fn apply_stencil(f: &mut Lowering, grid: Slot, stencil: Operand) {
    let holder = slot_holder(f, grid);
    let old = holder.object(f);
    let new = call!(f, routines::apply_stencil, holder.trail(f), old, stencil);
    traps::checked(f, new);
    holder.set(f, new);
}

/// Applies the rule and leaves, if it has a stencil for the values that it reads now.
fn by_late_stencil(f: &mut Lowering, grid: Slot, pos: Slot, cell: &Expr, done: Exit) {
    let Some(operands) =
        Stencil::late_operands(f.program, grid, pos, cell).filter(|_| has_kernels(f))
    else {
        return;
    };
    f.block(|f, declined| {
        let words: Vec<Operand> =
            operands.iter().flat_map(|operand| read(f, operand, declined).words).collect();
        let slots = operands.iter().map(|operand| operand.slot).collect();
        let rule = f.pin(StencilRule::new(grid, pos, cell.clone(), slots));
        f.pass(&words);
        let stencil = call!(f, stencils::select, rule, words.len() as Word);
        f.leave_if(f.b.not(stencil), declined);
        apply_stencil(f, grid, stencil);
        f.leave(done);
    });
}

/// Borrows the operand. A kernel must not fill a cache, since the rule may never need it.
fn read(f: &mut Lowering, operand: &kernels::Operand, unfilled: Exit) -> Val {
    let value = if operand.is_cache {
        f.leave_if(f.b.not(f.b.load(FRAME, f.layout.slots[operand.slot].flag)), unfilled);
        slots::from_frame(f, operand.slot)
    } else {
        slots::read(f, operand.slot)
    };
    f.borrowed(&operand.ty, value)
}

pub fn cells<'a>(f: &mut Lowering<'a>, grid: Slot, pos: Slot, cell: &'a Expr) {
    let front = fronts::of(f, grid).filter(|front| std::ptr::eq(front.rule.cell, cell));
    let known = front.as_ref().and_then(|front| front.stencil);
    let stencil = known.or_else(|| stencil(f, grid, pos, cell).map(|stencil| f.pin(stencil)));
    let everywhere = |f: &mut Lowering<'a>| match stencil {
        Some(stencil) => apply_stencil(f, grid, stencil),
        None => sweep(f, grid, pos, cell),
    };
    match front {
        Some(front) => front.advance(f, everywhere),
        None => everywhere(f),
    }
}

/// Applies a rule that has no fixed stencil to every cell.
fn sweep<'a>(f: &mut Lowering<'a>, grid: Slot, pos: Slot, cell: &'a Expr) {
    let is_endless = grid_type(f.type_of(grid)).edges == Edges::Endless;
    let unrolled = Unroller::cell(f.program, grid, cell, []);
    let reach = is_endless.then(|| Reach::of(grid, pos, &unrolled)).flatten();
    f.block(|f, done| {
        by_late_stencil(f, grid, pos, cell, done);
        if let Some(margin) = reach.and_then(|reach| reach.uniform_margin()) {
            by_formula(f, grid, pos, &unrolled, Task::Endless(margin), done);
        }
        let background = is_endless.then(|| cover_changes(f, grid, pos, cell));
        by_formula(f, grid, pos, &unrolled, Task::Window(background), done);
        one_by_one(f, grid, pos, cell, background);
    });
}

/// What the formula kernel is to do with a rule.
#[derive(Clone, Copy)]
pub enum Task {
    /// Apply it to the window. An endless grid gets this background.
    Window(Option<Operand>),
    /// Apply it to all of an endless grid. It is the same everywhere, and reads within this margin.
    Endless(Point),
    /// Repeat it until nothing changes.
    Settle,
}

/// Does the task and leaves, if the unrolled rule has a formula and the grid is large enough to pay for making it.
pub fn by_formula(f: &mut Lowering, grid: Slot, pos: Slot, cell: &Expr, task: Task, done: Exit) {
    const CELLS_PER_STENCILLED: Word = 3;
    let b = f.b;
    let holder = slot_holder(f, grid);
    let Some(operands) = formula::operands(pos, cell).ok().filter(|_| has_kernels(f)) else {
        return;
    };
    let old = holder.value(f);
    let cells = Window::of(f, holder.ty, &old)
        .extent
        .iter()
        .fold(1.into(), |cells, extent| b.mul(cells, *extent));
    f.block(|f, declined| {
        // Without a formula, finding an endless grid's window costs more than making one.
        if !matches!(task, Task::Endless(_)) {
            let fewest = CELLS_PER_STENCILLED * f.settings.thresholds.fewest_stencilled as Word;
            f.leave_if(b.le(cells, fewest), declined);
        }
        if let Task::Window(Some(background)) = task
            && !grid_type(holder.ty).of_numbers
        {
            f.leave_if(b.lt(127, background), declined);
        }
        let mut words = Vec::new();
        for operand @ kernels::Operand { ty, .. } in &operands {
            let value = read(f, operand, declined);
            // A collection is copied for the formula.
            let len = match ty {
                Type::List(_) => slots::view(f, ty, &value)[1],
                Type::Set(_) | Type::Map(..) => tables::len(f, value.word()),
                _ => 0.into(),
            };
            f.leave_if(b.lt(b.add(b.shr(cells, 2), 128), len), declined);
            words.extend(value.words);
        }
        let operands = operands.into_iter().map(|operand| (operand.slot, operand.ty)).unzip();
        let rule =
            f.pin(CellsRule { grid, pos, cell: cell.clone(), operands, memo: Default::default() });
        f.pass(&words);
        let new = match task {
            Task::Window(background) => {
                call!(f, formulas::apply_formula, old.word(), rule, background.unwrap_or(0.into()))
            }
            Task::Endless(margin) => {
                let margin = f.pin(margin);
                call!(f, formulas::apply_formula_to_endless, old.word(), rule, margin)
            }
            Task::Settle => call!(f, formulas::repeat_formula, old.word(), rule),
        };
        f.leave_if(b.not(new), declined);
        slots::replace(f, grid, Val::owned(new));
        traps::poll(f);
        f.leave(done);
    });
}

fn one_by_one<'a>(
    f: &mut Lowering<'a>,
    grid: Slot,
    pos: Slot,
    cell: &'a Expr,
    background: Option<Operand>,
) {
    let b = f.b;
    let holder = slot_holder(f, grid);
    let old = holder.value(f);
    let window = Window::of(f, holder.ty, &old);
    let new = match background {
        Some(background) => {
            let new = call!(f, endless::copy_with_background, old.word(), background);
            traps::limited(f, new)
        }
        None => call!(f, routines::copy, old.word()),
    };
    let next = b.var(Window::of(f, holder.ty, &Val::one(new)).cells);
    each_kept(f, holder.ty, &old, &mut |f, position| {
        slots::bind(f, pos, position, false);
        let value = word(f, cell);
        window.admit(f, value);
        b.store_as(window.width, b.get(next), 0, value);
        b.set(next, b.add(b.get(next), window.width.bytes()));
    });
    slots::replace(f, grid, Val::owned(new));
}

/// Has the interpreter find how far the rule can reach into an endless grid's background, and gives
/// the next background.
fn cover_changes(f: &mut Lowering, grid: Slot, pos: Slot, cell: &Expr) -> Operand {
    let reads: Vec<Slot> =
        cell.reads().into_iter().filter(|slot| ![grid, pos].contains(slot)).collect();
    let types: Vec<_> = reads.iter().map(|slot| f.type_of(*slot).clone()).collect();
    let mut words = Vec::new();
    for (slot, ty) in reads.iter().zip(&types) {
        let value = slots::read(f, *slot);
        words.extend(f.borrowed(ty, value).words);
    }
    let framed = f.analysis.storage.read_indirectly(f.program, [cell]).into_iter().collect();
    let cells = CellsRule {
        grid,
        pos,
        cell: cell.clone(),
        operands: (reads, types),
        memo: Default::default(),
    };
    let rule = f.pin(EndlessRule { cells, framed });
    let holder = slot_holder(f, grid);
    let old = holder.object(f);
    f.pass(&words);
    let grown = call!(f, endless::cover_changes, holder.trail(f), old, rule);
    traps::checked(f, grown);
    let background = f.result(&Type::Int).word();
    holder.set(f, grown);
    background
}

pub fn rewrite<'a>(f: &mut Lowering<'a>, grid: Slot, direction: &'a Expr, rule: &Rewrite) {
    let direction = borrow(f, direction).words;
    let holder = slot_holder(f, grid);
    let rule = f.pin(RewriteRule {
        rule: rule.clone(),
        ty: grid_type(f.type_of(grid)),
        stencils: Default::default(),
    });
    let old = holder.object(f);
    let new = call!(f, routines::rewrite, holder.trail(f), old, rule, f.pass(&direction));
    traps::checked(f, new);
    holder.set(f, new);
}

/// The whole of a `repeat` of this swap, along an orthogonal direction.
pub fn settle(f: &mut Lowering, grid: Slot, direction: &[Operand], rule: &Rewrite) {
    let holder = slot_holder(f, grid);
    let rule = f.pin(rule.clone());
    let old = holder.object(f);
    let new = call!(f, routines::settle, holder.trail(f), old, rule, f.pass(direction));
    holder.set_limited(f, new);
}
