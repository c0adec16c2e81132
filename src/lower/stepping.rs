//! Steps the address of an agent's row, where a table of its cell gives each move. The next cell cannot be
//! read before that address is known, so a multiplication would add to every tick.

use foldhash::HashMap;

use super::function::Lowering;
use super::grids::Window;
use super::slots;
use crate::ir::{Action, Edges, Expr, ExprKind, Op, Run, Slot, Type};
use crate::lir::{Operand, Var, Width, Word};

pub struct Stepping {
    pos: Slot,
    /// The address of the grid's cells, which are bytes, and its width.
    cells: Word,
    cols: Word,
    /// The agent's row, and the address of that.
    row: Var,
    address: Var,
    /// For each word that has been read from a constant table: the table, and the distance into it in bytes.
    entries: HashMap<Operand, (Vec<Word>, Operand)>,
}

/// Begins to step, if the tick turns a character into a direction, and the grid is a constant.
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
    let window = Window::of(f, f.type_of(grid), &value);
    let constants = f.b.constant(window.cells).zip(f.b.constant(window.extent[1]));
    let Some((cells, cols)) = constants.filter(|_| window.width == Width::Byte) else { return };
    let Some(row) = slots::variable(f, agent.pos, 0) else { return };
    let address = f.b.var(f.b.add(cells, f.b.mul(f.b.get(row), cols)));
    let entries = HashMap::default();
    f.rules.stepping = Some(Stepping { pos: agent.pos, cells, cols, row, address, entries });
}

/// The word has been read from this many bytes into the table.
pub fn note_entry(f: &mut Lowering, word: Operand, table: &[Word], place: Operand) {
    if let Some(stepping) = &mut f.rules.stepping {
        stepping.entries.insert(word, (table.to_vec(), place));
    }
}

/// The address of a position in the window, if that is in the agent's row.
pub fn address(f: &Lowering, window: &Window, position: &[Operand]) -> Option<Operand> {
    let own = f.rules.stepping.as_ref()?;
    let is_own = f.b.constant(window.cells) == Some(own.cells) && position[0] == f.b.get(own.row);
    is_own.then(|| f.b.add(f.b.get(own.address), position[1]))
}

/// One word of the slot is about to be set.
pub fn note_change(f: &mut Lowering, slot: Slot, index: usize, new: Operand) {
    let Some(own) = f.rules.stepping.as_ref().filter(|own| (own.pos, 0) == (slot, index)) else {
        return;
    };
    let b = f.b;
    let cols = own.cols;
    let address = own.address;
    let step = b.terms(new).and_then(|[left, right]| {
        let step =
            [(left, right), (right, left)].into_iter().find(|(old, _)| *old == b.get(own.row));
        own.entries.get(&step?.1)
    });
    let Some((table, place)) = step else {
        return b.set(address, b.add(own.cells, b.mul(new, cols)));
    };
    let (scaled, place): (Vec<Word>, _) =
        (table.iter().map(|rows| rows.wrapping_mul(cols)).collect(), *place);
    let entry = b.add(Operand::address_of(&scaled[0]), place);
    f.pin(scaled);
    b.set(address, b.add(b.get(address), b.load(entry, 0)));
}
