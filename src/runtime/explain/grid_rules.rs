//! The kernel for each rule over a whole grid, or what keeps it from applying. The choices mirror those of
//! `lower/repeat.rs` and `lower/grid_rules.rs`.

use super::Verdict;
use crate::analysis::Obstacle;
use crate::analysis::effects::unlabelled;
use crate::analysis::kernels::{
    Operand, Reach, Stencil, Unroller, formula, has_front, settled_cells, settling,
};
use crate::ir::{Action, ActionKind, Edges, Expr, GridType, Program, Run, Slot};
use crate::value::Value;

pub const SETTLING: Verdict =
    ("settling", Ok("the settling kernel, which does a repeated swap in one sweep"));
const STENCIL: &str = "the stencil kernel, which applies a rule to whole rows of cells at once";
const LATE_STENCIL: &str =
    "the stencil kernel, once the numbers and characters that the rule reads have come back";
const FORMULA: &str =
    "the formula kernel, if the grid is large and the rule is arithmetic on small numbers";
const WORKLIST: &str = "the worklist kernel, which looks again only near cells that changed";
const FRONT: &str = "the worklist kernel, while few cells change from one tick to the next";
const TILES: &str = "the tile kernel, which looks again only near cells that changed, if the grid \
    is large and the rule is arithmetic on small numbers";

pub fn verdicts(program: &Program, run: &Run, block: &[Action]) -> Vec<Verdict> {
    block.iter().flat_map(|action| of_action(program, run, action)).collect()
}

fn of_action(program: &Program, run: &Run, action: &Action) -> Vec<Verdict> {
    let only = match &action.kind {
        ActionKind::Repeat(body, _) if let [only] = unlabelled(body)[..] => Some(only),
        _ => None,
    };
    let rule = only.unwrap_or(action);
    match (&rule.kind, rule.changes().and_then(|slot| program.slots[slot].ty.grid())) {
        (&ActionKind::Cells { grid, pos, ref cell }, Some(ty)) => {
            let rule = CellsRule {
                program,
                ty,
                grid,
                pos,
                cell,
                unrolled: Unroller::cell(program, grid, cell, []),
            };
            if only.is_some() { rule.repeated() } else { rule.once(run) }
        }
        (ActionKind::Rewrite(_, _, rule), Some(ty)) if only.is_some() && settling(ty, rule) => {
            vec![SETTLING]
        }
        (ActionKind::Rewrite(_, direction, rule), Some(ty)) => {
            let direction = direction.as_constant().map_or([0, 0, 1], Value::as_point);
            vec![("stencil", Stencil::of_rewrite(ty, direction, rule).map(|_| STENCIL))]
        }
        _ => action.parts().1.into_iter().flat_map(|inner| verdicts(program, run, inner)).collect(),
    }
}

struct CellsRule<'r> {
    program: &'r Program,
    ty: GridType,
    grid: Slot,
    pos: Slot,
    cell: &'r Expr,
    unrolled: Expr,
}

impl CellsRule<'_> {
    fn stencil(&self) -> Verdict {
        (
            "stencil",
            Stencil::of_cells(self.grid, self.ty, self.pos, &self.unrolled).map(|_| STENCIL),
        )
    }

    /// The verdict for a rule that has no stencil as it stands. Blank values stand in for those that it reads.
    fn late_stencil(&self) -> Verdict {
        let Self { program, grid, pos, cell, .. } = *self;
        let blank = |operand: Operand| (operand.slot, operand.ty.blank());
        let given = |operands: Vec<Operand>| {
            Stencil::given(program, grid, pos, cell, operands.into_iter().map(blank))
        };
        let late = Stencil::late_operands(program, grid, pos, cell).and_then(given);
        late.map_or_else(|| self.stencil(), |_| ("stencil", Ok(LATE_STENCIL)))
    }

    fn formula(&self) -> Verdict {
        ("formula", formula::operands(self.pos, &self.unrolled).map(|_| FORMULA))
    }

    fn reach(&self) -> Result<Reach, Obstacle> {
        Reach::of(self.grid, self.pos, self.cell)
            .ok_or("the rule reads cells that are not at fixed offsets")
    }

    fn tiles(&self) -> Verdict {
        let suits = self.reach().and_then(|reach| reach.suits_tiles(self.ty));
        ("tile", suits.and(self.formula().1).map(|_| TILES))
    }

    fn once(&self, run: &Run) -> Vec<Verdict> {
        let mut verdicts = match self.stencil() {
            stencil @ (_, Ok(_)) => vec![stencil],
            _ => vec![self.formula(), self.late_stencil()],
        };
        let is_local = self.ty.edges != Edges::Endless && self.reach().is_ok();
        if is_local && !run.searches && has_front(run, self.grid, self.pos, self.cell) {
            verdicts.push(("worklist", Ok(FRONT)));
        }
        if settled_cells(run).is_some() {
            verdicts.push(self.tiles());
        }
        verdicts
    }

    fn repeated(&self) -> Vec<Verdict> {
        let reach = self.reach();
        let worklist = ("worklist", reach.clone().map(|_| WORKLIST));
        let mut verdicts = match self.stencil() {
            stencil @ (_, Ok(_)) => vec![stencil],
            _ if self.ty.edges == Edges::Endless => vec![self.formula(), self.late_stencil()],
            stencil if reach.is_ok() => vec![stencil, worklist],
            _ => vec![self.formula(), self.late_stencil(), worklist],
        };
        verdicts.push(self.tiles());
        verdicts
    }
}
