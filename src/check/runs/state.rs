//! The slots that last from tick to tick, and their first values.

use crate::check::place::{Place, Role};
use crate::check::slots::SlotTable;
use crate::ir::{Expr, Slot, Type, Variable};

pub enum StartStep {
    Let(Slot, Expr),
    Choose(Slot, Expr),
}

impl StartStep {
    pub fn slot(&self) -> Slot {
        let (Self::Let(slot, _) | Self::Choose(slot, _)) = self;
        *slot
    }
}

#[derive(Default)]
pub struct State {
    pub start: Vec<StartStep>,
    /// All that would be state if the tick changed it.
    pub variables: Vec<Variable>,
    pub tallies: Vec<Slot>,
    /// The slots that `carry` has made.
    pub carried: Vec<Slot>,
}

impl State {
    /// Gives the slots their first values.
    pub fn start_with(&mut self, lets: impl IntoIterator<Item = (Slot, Expr)>) {
        self.start.extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));
    }

    /// The caller gives it its first value.
    pub fn add_variable(
        &mut self,
        slots: &mut SlotTable,
        name: &str,
        ty: &Type,
        role: Role,
    ) -> Place {
        let place = slots.new_place(name, ty, role.clone());
        let range = if let Role::Ranged(ends) = role { Some(*ends) } else { None };
        self.variables.push(Variable { slot: place.slot, range });
        place
    }

    pub fn has_variable(&self, slot: Slot) -> bool {
        self.variables.iter().any(|own| own.slot == slot)
    }

    /// A slot that is not state, and that has this value whenever a state's expansion begins.
    pub fn carry(&mut self, slots: &mut SlotTable, first: Expr) -> Slot {
        let slot = slots.new_variable("", &first.ty);
        self.carried.push(slot);
        self.start_with([(slot, first)]);
        slot
    }

    /// A slot that `setup` gives this value, and that the engine can read or set.
    pub fn add_setting(&mut self, slots: &mut SlotTable, value: Expr) -> Slot {
        let slot = slots.add("", &value.ty);
        self.start_with([(slot, value)]);
        slot
    }
}
