//! Finds the searches with fixed moves that bitboards can do.

use super::moves::{Move, Moves, offset_from};
use super::{Obstacle, formula};
use crate::ir::{Arithmetic, Expr, ExprKind, Op, Program, Run, Slot};
use crate::value::{Point, Tiling};

/// Stands for what a cell holds in the tests of a `Spread`.
pub const CELL: Slot = Slot(u32::MAX);

/// A formula gives a byte for each cell, with a bit for each move.
const MOST_FORMULA_MOVES: usize = 8;

/// What says whether a move is allowed.
#[derive(Clone, Debug)]
pub enum Passage {
    /// A test of the phase, and of the `CELL` that any move leads to.
    Entry(Expr),
    /// A number with a bit for each move that may leave the position.
    Exits(Expr),
}

#[derive(Clone, Debug)]
pub enum Goal {
    /// A test of `CELL`.
    Cells(Expr),
    /// A test of the position, which goes with `Passage::Exits`.
    Formula(Expr),
    Place(Expr),
}

#[derive(Clone, Debug)]
pub struct Spread {
    pub grid: Slot,
    pub pos: Slot,
    pub offsets: Vec<Point>,
    /// See `Moves::without_blocked`.
    pub blocked: Vec<Expr>,
    pub passage: Passage,
    pub goal: Option<(usize, Goal)>,
}

impl Spread {
    pub fn of(program: &Program, run: &Run, moves: &Moves) -> Result<Self, Obstacle> {
        if run.cost.is_some() {
            return Err("it has costs");
        }
        let reads_survey = |stop: usize| {
            run.surveys.iter().any(|survey| run.stops[stop].reads.contains(&survey.slot))
        };
        if moves.conditions.iter().any(|(stop, _)| run.reads_path(*stop) || reads_survey(*stop))
            || run.surveys.iter().any(|survey| {
                !survey.kind.is_of_places() || run.agents[survey.agent].pos != moves.pos
            })
        {
            return Err("a result reads the winning path");
        }
        if !moves.all.iter().all(|step| Tiling::allows(step.offset)) {
            return Err("a move is longer than 8 cells");
        }
        let (moves, blocked) = moves.without_blocked(run);
        let has_letters = program.slots[moves.grid].ty.grid().is_some_and(|grid| !grid.of_numbers);
        let by_entry = || {
            let is_open = moves.entry_test(run).filter(|_| has_letters)?;
            let of_cell =
                |test: &Expr| moves.of_cell(run, test, [0; 3]).filter(|test| !test.loads(run.time));
            Some((Passage::Entry(is_open), moves.goal(run, |test| of_cell(test).map(Goal::Cells))))
        };
        let by_exits = || {
            let as_goal =
                |test: &Expr| moves.is_formula(run, test).then(|| Goal::Formula(test.clone()));
            let exits = moves.exits(run).filter(|exits| moves.is_formula(run, exits))?;
            Some((Passage::Exits(exits), moves.goal(run, as_goal)))
        };
        let (passage, goal) = match by_entry() {
            Some(whole @ (_, Ok(_))) => Some(whole),
            partial => by_exits().filter(|(_, goal)| goal.is_ok() || partial.is_none()).or(partial),
        }
        .ok_or("a move depends on more than the cell that it leads to and the phase, and is not one of eight that read only cells nearby")?;
        let offsets = moves.all.iter().map(|step| step.offset).collect();
        Ok(Self { grid: moves.grid, pos: moves.pos, offsets, blocked, passage, goal: goal? })
    }
}

fn all_of(guards: &[Expr], run: &Run) -> Expr {
    guards.iter().rev().fold(Expr::bool(true, run.span), |later, guard| guard.clone().and(later))
}

impl Moves {
    /// `as_goal` takes a stop's test that is not of one position.
    fn goal(
        &self,
        run: &Run,
        as_goal: impl Fn(&Expr) -> Option<Goal>,
    ) -> Result<Option<(usize, Goal)>, Obstacle> {
        match (&self.conditions[..], self.target(run)) {
            ([], _) => Ok(None),
            ([(stop, _)], Ok(target)) => Ok(Some((*stop, Goal::Place(target.clone())))),
            ([(stop, only)], _) if let Some(goal) = as_goal(only) => Ok(Some((*stop, goal))),
            _ => Err("its stop is not one test of the cell or of the position"),
        }
    }

    /// Takes out the guards by which every move keeps off the positions of a collection, as in
    /// `wall at stones`. Gives those collections too, which stay the same for a whole call.
    pub(super) fn without_blocked(&self, run: &Run) -> (Self, Vec<Expr>) {
        let varying = run.varying_slots();
        let blocking = |offset: Point, guard: &Expr| {
            let [whole, position] = guard.as_op(Op::Not)?[0].as_op(Op::Contains)? else {
                return None;
            };
            let is_fixed = matches!(whole.kind, ExprKind::Load(_) | ExprKind::Cached(..))
                && whole.reads().is_disjoint(&varying);
            let has_positions =
                whole.ty.item().is_some_and(|item| item.leaves() == position.ty.leaves());
            (is_fixed && has_positions && offset_from(self.pos, position) == Some(offset))
                .then(|| whole.clone())
        };
        let of = |step: &Move| -> Vec<Expr> {
            step.guards.iter().filter_map(|guard| blocking(step.offset, guard)).collect()
        };
        let mut blocked = self.all.first().map(of).unwrap_or_default();
        blocked.retain(|whole| self.all.iter().all(|step| of(step).contains(whole)));
        let mut rest = self.clone();
        for Move { offset, guards, .. } in &mut rest.all {
            guards
                .retain(|guard| blocking(*offset, guard).is_none_or(|own| !blocked.contains(&own)));
        }
        (rest, blocked)
    }

    /// Whether the guard keeps the move on the grid.
    fn is_edge(&self, step: &Move, guard: &Expr) -> bool {
        guard.as_op(Op::Inside).is_some_and(|args| {
            args[0].as_load() == Some(self.grid)
                && offset_from(self.pos, &args[1]) == Some(step.offset)
        })
    }

    /// See `Passage::Entry`.
    pub(super) fn entry_test(&self, run: &Run) -> Option<Expr> {
        let mut tests = self.all.iter().map(|step| {
            let rest = match step.guards.split_first() {
                Some((first, rest)) if self.is_edge(step, first) => rest,
                _ if step.offset == [0; 3] => &step.guards[..],
                _ => return None,
            };
            self.of_cell(run, &all_of(rest, run), step.offset)
        });
        tests.next().flatten().filter(|first| tests.all(|test| test.as_ref() == Some(first)))
    }

    /// See `Passage::Exits`.
    fn exits(&self, run: &Run) -> Option<Expr> {
        let stays_on_grid = |step: &Move| {
            step.offset == [0; 3] || step.guards.iter().any(|guard| self.is_edge(step, guard))
        };
        if self.all.len() > MOST_FORMULA_MOVES || !self.all.iter().all(stays_on_grid) {
            return None;
        }
        let number = |number| Expr::int(number, run.span);
        let bits = self.all.iter().enumerate().map(|(index, step)| {
            Expr::choice(all_of(&step.guards, run), number(1 << index), number(0))
        });
        bits.reduce(|all, bit| all.apply(Arithmetic::Add, bit))
    }

    /// Whether the expression may have a formula, which is then good for the whole call.
    fn is_formula(&self, run: &Run, expr: &Expr) -> bool {
        let varying = run.varying_slots();
        formula::operands(self.pos, expr)
            .is_ok_and(|operands| operands.iter().all(|own| !varying.contains(&own.slot)))
    }

    /// The test in terms of `CELL`, if it reads only the cell at this offset and the clock's phase.
    fn of_cell(&self, run: &Run, test: &Expr, offset: Point) -> Option<Expr> {
        let mut test = test.clone();
        test.replace(&mut |part| {
            let is_there = |args: &[Expr]| {
                args[0].as_load() == Some(self.grid)
                    && offset_from(self.pos, &args[1]) == Some(offset)
            };
            part.as_op(Op::Index)
                .filter(|args| is_there(args))
                .map(|_| Expr::load(CELL, part.ty.clone(), part.span))
        });
        let mut timeless = test.clone();
        let is_phase = |args: &[Expr]| {
            !args[1].loads(run.time)
                && args[1].reads().is_disjoint(&run.varying_slots())
                && !args[1].loads(CELL)
                && is_polynomial(&args[0])
        };
        timeless.replace(&mut |part| {
            part.as_arithmetic(Arithmetic::Remainder)
                .filter(|args| is_phase(args))
                .map(|_| Expr::int(0, part.span))
        });
        let varying = run.varying_slots();
        (!test.loads(self.pos) && timeless.reads().is_disjoint(&varying)).then_some(test)
    }
}

/// A sum of `time` and fixed small terms, which cannot overflow at any time that a search reaches.
fn is_polynomial(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Op(
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract)
            | Op::Saturating(Arithmetic::Add | Arithmetic::Subtract),
            args,
        ) => args.iter().all(is_polynomial),
        _ => expr.is_trivial(),
    }
}
