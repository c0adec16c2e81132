//! Looking the time up in a table that stays the same, as in `orders.get(time, straight)`. Most ticks
//! have no entry, so the code keeps the *gap* that reaches to the next key, and tests only that.

use std::mem::offset_of;

use super::function::{Exit, Lowering};
use super::{probing, slots};
use crate::ir::{Arithmetic, Expr, ExprKind, Op, Slot};
use crate::lir::{Operand, Range, Var};
use crate::runtime::objects::Table;
use crate::runtime::routines;

/// Numbers in a row that are not keys.
#[derive(Clone, Copy)]
pub struct Gap {
    first: Var,
    len: Var,
}

/// Whether the key goes up by one with each tick.
fn follows(key: &Expr, time: Slot) -> bool {
    use Arithmetic::{Add, Subtract};
    match &key.kind {
        ExprKind::Op(Op::Arithmetic(Add | Subtract) | Op::Saturating(Add | Subtract), args) => {
            follows(&args[0], time) && args[1].as_constant().is_some()
        }
        _ => key.as_load() == Some(time),
    }
}

impl Gap {
    /// `None` for any other lookup.
    pub fn of(f: &mut Lowering, table: &Expr, key: &Expr) -> Option<Self> {
        let time = f.program.runs[f.rules.run?].time;
        let is_kept = follows(key, time)
            && match table.kind {
                ExprKind::Load(slot) => slots::is_input(f, slot),
                ref kind => matches!(kind, ExprKind::Cached(..) | ExprKind::Const(_)),
            };
        let var = || f.b.var_at_entry(0.into(), Range::ANY);
        is_kept.then(|| Self { first: var(), len: var() })
    }

    /// Leaves by `absent` if the key is in a gap.
    pub fn test(self, f: &Lowering, table: Operand, key: Operand, absent: Exit) {
        let b = f.b;
        f.leave_if(b.lt_unsigned(b.sub(key, b.get(self.first)), b.get(self.len)), absent);
        // A dense table is as quick to look into, and its gaps are short.
        let window = b.load(table, offset_of!(Table, window));
        b.rarely(b.not(probing::is_all_in_box(f, window)), || {
            let len = call!(f, routines::tables::gap, table, key);
            b.set(self.first, key);
            b.set(self.len, len);
        });
    }
}
