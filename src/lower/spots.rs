//! Where a key would be in a dense table.

use std::mem::offset_of;

use super::edits::Holder;
use super::fixed_boxes::FixedBox;
use super::function::Lowering;
use super::tables::len;
use super::value::Words;
use crate::lir::{Operand, WORD_BYTES, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::table::{Dense, Window};
use crate::runtime::objects::{Layout, Table};

pub struct Spot {
    pub window: Operand,
    fixed: Option<FixedBox>,
    /// They all hold if the table is dense and the key is in its box.
    tests: Words,
    index: Operand,
}

impl Spot {
    pub fn of(
        f: &Lowering,
        layout: &Layout,
        table: Operand,
        key: &[Operand],
        fixed: Option<FixedBox>,
    ) -> Self {
        let b = f.b;
        let window = f.b.load(table, offset_of!(Table, window));
        let mut spot = Self { window, fixed, tests: Words::new(), index: 0.into() };
        if Dense::most_cells(layout, 0) == 0 {
            spot.tests.push(0.into());
            return spot;
        }
        for (axis, word) in key.iter().enumerate() {
            let [origin, extent] = match fixed {
                Some(own) => [own.bounds.origin[axis], own.bounds.extent[axis]].map(Operand::Const),
                None => [offset_of!(Window, bounds.origin), offset_of!(Window, bounds.extent)]
                    .map(|first| b.load(window, first + WORD * axis)),
            };
            let offset = b.sub(*word, origin);
            spot.tests.push(b.lt_unsigned(offset, extent));
            spot.index = b.add(b.mul(spot.index, extent), offset);
        }
        spot
    }

    /// Also asks that the code itself can edit the holder's table, or what is in it.
    pub fn for_edit(f: &mut Lowering, holder: Holder, key: &[Operand]) -> Self {
        let b = f.b;
        let layout = Layout::of(holder.ty);
        let table = holder.object(f);
        let mut spot = Self::of(f, layout, table, key, None);
        let order = b.load(table, offset_of!(Table, order));
        spot.tests.extend([b.not(holder.is_shared(f)), b.not(order)]);
        spot
    }

    /// The same, for an edit that puts an entry in or takes one out.
    pub fn for_entry(f: &mut Lowering, holder: Holder, key: &[Operand]) -> Self {
        let mut spot = Self::for_edit(f, holder, key);
        if holder.is_recorded() || !Layout::of(holder.ty).is_flat {
            spot.tests = Words::from_elem(0.into(), 1);
        }
        spot
    }

    /// Lowers `arm` for the case that the tests hold, and for the other. Each test is a jump of its own,
    /// which costs less than joining them.
    pub fn branch<'a>(&self, f: &mut Lowering<'a>, mut arm: impl FnMut(&mut Lowering<'a>, bool)) {
        f.block(|f, end| {
            f.block(|f, otherwise| {
                self.tests.iter().for_each(|test| f.leave_if(f.b.not(*test), otherwise));
                if f.b.is_reachable() {
                    arm(f, true);
                    f.leave(end);
                }
            });
            if f.b.is_reachable() {
                arm(f, false);
            }
        });
    }

    /// See `Builder::load_bit`.
    fn bit(&self, f: &Lowering) -> [Operand; 3] {
        let b = f.b;
        let first = self
            .fixed
            .map_or_else(|| b.load(self.window, offset_of!(Window, bits)), |own| own.bits);
        b.load_bit(first, self.index)
    }

    pub fn has_key(&self, f: &Lowering) -> Operand {
        self.bit(f)[2]
    }

    pub fn add_key(&self, f: &Lowering, table: Operand) {
        let b = f.b;
        let [address, bits, was_there] = self.bit(f);
        b.store(address, 0, b.or(bits, b.shl(1, self.index)));
        b.store(table, offset_of!(Table, len), b.add(len(f, table), b.xor(was_there, 1)));
        b.store(self.window, offset_of!(Window, has_ends), 0);
    }

    pub fn remove_key(&self, f: &Lowering, table: Operand) {
        let b = f.b;
        let [address, bits, was_there] = self.bit(f);
        b.store(address, 0, b.xor(bits, b.shl(was_there, self.index)));
        b.store(table, offset_of!(Table, len), b.sub(len(f, table), was_there));
    }

    /// The address of the key's value.
    pub fn value(&self, f: &Lowering, layout: &Layout) -> Operand {
        let b = f.b;
        let first = self
            .fixed
            .map_or_else(|| b.load(self.window, offset_of!(Window, values)), |own| own.values);
        b.add(first, b.mul(self.index, WORD_BYTES * layout.value().len() as Word))
    }
}
