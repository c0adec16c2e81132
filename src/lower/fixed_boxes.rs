//! The box of a table that stays the same, as constants. Looking a key up then reads only its bit and its
//! value, and a key outside the box is absent.

use std::mem::offset_of;

use super::function::Lowering;
use super::slots;
use super::value::flatten;
use crate::ir::{Expr, ExprKind};
use crate::lir::{Operand, Word};
use crate::runtime::Input;
use crate::runtime::frame::WORD;
use crate::runtime::objects::Layout;
use crate::runtime::objects::table::{Bounds, Corners, Dense, Window};
use crate::value::Value;

/// A constant's box may have this many cells, however few its entries.
const MOST_CELLS: usize = 1 << 12;

#[derive(Clone, Copy)]
pub struct FixedBox {
    pub bounds: Bounds,
    pub bits: Operand,
    pub values: Operand,
}

impl FixedBox {
    pub fn of(f: &mut Lowering, table: &Expr) -> Option<Self> {
        let layout = Some(Layout::of(&table.ty)).filter(|own| Dense::most_cells(own, 0) > 0)?;
        let slot = match &table.kind {
            ExprKind::Const(value) => return Self::of_constant(f, layout, value),
            ExprKind::Load(slot) if slots::is_input(f, *slot) => *slot,
            ExprKind::Cached(slot, _) => *slot,
            _ => return None,
        };
        let [words, _] = slots::inputs(f, slot);
        Self::of_input(f, layout, words[0].0)
    }

    fn of_constant(f: &mut Lowering, layout: &Layout, table: &Value) -> Option<Self> {
        let entries = table.items().ok().filter(|all| layout.is_flat && all.len() <= MOST_CELLS)?;
        let entries: Vec<_> = entries.iter().map(flatten).collect();
        let mut corners = None;
        entries.iter().for_each(|entry| Corners::extend(&mut corners, &entry[..layout.key_width]));
        let bounds = Bounds::between(corners?).filter(|bounds| bounds.fits(MOST_CELLS))?;
        let mut dense = Dense::new(layout, bounds);
        entries.iter().for_each(|entry| dense.add(entry));
        let [bits, values] = [dense.window.bits, dense.window.values].map(Operand::Address);
        f.pin(dense);
        Some(Self { bounds, bits, values })
    }

    /// Only hot code has it. Any other names the inputs, so that the tuner watches them.
    fn of_input(f: &mut Lowering, layout: &Layout, table: Input) -> Option<Self> {
        let axes = |first: usize| (first..).step_by(WORD).take(layout.key_width);
        let fields = axes(offset_of!(Window, bounds.origin))
            .chain(axes(offset_of!(Window, bounds.extent)))
            .chain([offset_of!(Window, bits), offset_of!(Window, values)]);
        let assumed = |field| {
            let input = Input { field: Some(field), is_in_window: true, ..table };
            f.links.inputs.entry(input).or_default();
            f.assumptions.get(&input).copied()
        };
        let words: Vec<Option<Word>> = fields.map(assumed).collect();
        let words: Vec<Word> = words.into_iter().collect::<Option<_>>()?;
        let [ref axes @ .., bits, values] = words[..] else { unreachable!("those are the fields") };
        let (origin, extent) = axes.split_at(layout.key_width);
        let bounds = Bounds::new(origin, extent);
        Some(Self { bounds, bits: Operand::Address(bits), values: Operand::Address(values) })
    }
}
