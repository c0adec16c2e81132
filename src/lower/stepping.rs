//! Steps the offset of an agent's row, where a table of its cell gives each move. The next cell cannot be
//! read before that offset is known, so a multiplication would add to every tick.

use foldhash::HashMap;

use super::function::Lowering;
use super::{grids, slots};
use crate::ir::{Action, Edges, Expr, ExprKind, Op, Run, Slot, Type};
use crate::lir::{Operand, Var, Word};

pub struct Stepping {
    pos: Slot,
    cols: Word,
    /// The agent's row, and that times `cols`.
    row: Var,
    offset: Var,
    /// For each word that has been read from a constant table: the table, and the distance into it in bytes.
    entries: HashMap<Operand, (Vec<Word>, Operand)>,
}

/// Begins to step, if the tick turns a character into a direction, and the grid's width is a constant.
pub fn declare(f: &mut Lowering, run: &Run) {
    let is_lookup = |part: &Expr| {
        matches!(&part.kind, ExprKind::Op(Op::Library(_), args) if args.iter().all(|arg| arg.ty == Type::Char))
            && part.ty.rank() == Some(2)
    };
    let steers = Action::exprs(&run.tick).into_iter().any(|expr| expr.contains(&is_lookup));
    let ([agent], Some(grid)) = (&run.agents[..], run.grid) else { return };
    let is_plain = f.type_of(grid).grid().is_some_and(|own| own.rank == 2)
        && run.edges != Edges::Endless
        && f.type_of(agent.pos).rank() == Some(2);
    if !steers || !is_plain {
        return;
    }
    let value = slots::read(f, grid);
    let Some(cols) = f.b.constant(grids::size(f, f.type_of(grid), &value)[1]) else { return };
    let Some(row) = slots::variable(f, agent.pos, 0) else { return };
    let offset = f.b.var(f.b.mul(f.b.get(row), cols));
    f.rules.stepping =
        Some(Stepping { pos: agent.pos, cols, row, offset, entries: HashMap::default() });
}

/// The word has been read from this many bytes into the table.
pub fn note_entry(f: &mut Lowering, word: Operand, table: &[Word], place: Operand) {
    if let Some(stepping) = &mut f.rules.stepping {
        stepping.entries.insert(word, (table.to_vec(), place));
    }
}

/// The product, which for the agent's row and the grid's width is at hand.
pub fn times(f: &Lowering, row: Operand, cols: Operand) -> Operand {
    match &f.rules.stepping {
        Some(own) if f.b.constant(cols) == Some(own.cols) && row == f.b.get(own.row) => {
            f.b.get(own.offset)
        }
        _ => f.b.mul(row, cols),
    }
}

/// One word of the slot is about to be set.
pub fn note_change(f: &mut Lowering, slot: Slot, index: usize, new: Operand) {
    let Some(own) = f.rules.stepping.as_ref().filter(|own| (own.pos, 0) == (slot, index)) else {
        return;
    };
    let (b, cols, offset) = (f.b, own.cols, own.offset);
    let step = b.terms(new).and_then(|[left, right]| {
        let step =
            [(left, right), (right, left)].into_iter().find(|(old, _)| *old == b.get(own.row));
        own.entries.get(&step?.1)
    });
    let Some((table, place)) = step else { return b.set(offset, times(f, new, cols.into())) };
    let (scaled, place): (Vec<Word>, _) =
        (table.iter().map(|rows| rows.wrapping_mul(cols)).collect(), *place);
    let address = Operand::address_of(&scaled[0]);
    f.pin(scaled);
    b.set(offset, b.add(b.get(offset), b.load(b.add(address, place), 0)));
}
