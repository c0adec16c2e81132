//! The program's slots, and which of them can change.

use std::ops::Index;

use foldhash::HashMap;

use super::place::{Place, Role};
use crate::diagnostic::Span;
use crate::ir::{Clause, Expr, Fold, Lets, Op, Slot, SlotInfo, SlotSet, Slots, Type};
use crate::syntax::ast;

#[derive(Default)]
pub struct SlotTable {
    slots: Slots<SlotInfo>,
    /// The slots that an action may change, whose loads cannot stand in for a name.
    mutable: SlotSet,
    /// The slots that stay the same for a whole case.
    case_fixed: SlotSet,
    /// The slot behind the built-in name `case`.
    pub case_number: Option<Slot>,
    /// The default of each map that has one.
    defaults: HashMap<Slot, Expr>,
}

impl Index<Slot> for SlotTable {
    type Output = SlotInfo;

    fn index(&self, slot: Slot) -> &SlotInfo {
        &self.slots[slot]
    }
}

impl SlotTable {
    pub fn add(&mut self, name: &str, ty: &Type) -> Slot {
        self.slots.add(SlotInfo { name: name.to_owned(), ty: ty.clone() })
    }

    pub fn new_variable(&mut self, name: &str, ty: &Type) -> Slot {
        let slot = self.add(name, ty);
        self.mutable.insert(slot);
        slot
    }

    pub fn new_place(&mut self, name: &str, ty: &Type, role: Role) -> Place {
        let slot = self.new_variable(name, ty);
        if let Role::Defaulted(default) = &role {
            self.defaults.insert(slot, Expr::clone(default));
        }
        Place { slot, member: None, ty: ty.clone(), role }
    }

    /// The slot that `add` will give.
    pub fn upcoming(&self) -> Slot {
        self.slots.next()
    }

    pub fn retype(&mut self, slot: Slot, ty: Type) {
        self.slots[slot].ty = ty;
    }

    pub fn is_mutable(&self, slot: Slot) -> bool {
        self.mutable.contains(&slot)
    }

    pub fn len(&self) -> usize {
        self.slots.0.len()
    }

    pub fn fix_for_case(&mut self, slot: Slot) {
        self.case_fixed.insert(slot);
    }

    pub fn fixed_for_case(&self) -> &SlotSet {
        &self.case_fixed
    }

    pub fn load(&self, slot: Slot, span: Span) -> Expr {
        Expr::load(slot, self.slots[slot].ty.clone(), span)
    }

    /// The value for the keys that a map lacks, if the expression is the name that was given one.
    pub fn default_of(&self, written: &ast::Expr, map: &Expr) -> Option<Expr> {
        let (ast::ExprKind::Name(name) | ast::ExprKind::Member(_, name)) = &*written.kind else {
            return None;
        };
        let slot = map.as_op(Op::Index).map_or(map, |args| &args[0]).as_load()?;
        let is_named = self.slots[slot].name.rsplit('.').next() == Some(&name.text);
        self.defaults.get(&slot).filter(|_| is_named).cloned()
    }

    /// An expression that can be used many times and later, for the price of one `Let` at most.
    pub fn share(&mut self, value: Expr, name: &str, lets: &mut Lets) -> Expr {
        if value.is_trivial() && value.reads().is_disjoint(&self.mutable) {
            return value;
        }
        let slot = self.add(name, &value.ty);
        let load = Expr::load(slot, value.ty.clone(), value.span);
        lets.push((slot, value));
        load
    }

    /// Like `share`, inside one expression, where no slot can change.
    pub fn share_briefly(&mut self, value: Expr, name: &str, lets: &mut Lets) -> Expr {
        if value.is_trivial() { value } else { self.share(value, name, lets) }
    }

    /// Makes the fold's item cheap to repeat.
    pub fn share_item(&mut self, fold: &mut Fold) -> Expr {
        let mut lets = Vec::new();
        fold.item = self.share_briefly(fold.item.clone(), "", &mut lets);
        fold.clauses.extend(lets.into_iter().map(|(slot, value)| Clause::Let(slot, value)));
        fold.item.clone()
    }

    /// Makes a grid of either kind cheap to repeat inside one expression.
    pub fn share_grid(&mut self, grid: Expr, lets: &mut Lets) -> Expr {
        match grid.as_op(Op::Tuple) {
            Some(parts) if parts.iter().all(Expr::is_trivial) => grid,
            _ => self.share_briefly(grid, "", lets),
        }
    }

    /// Leaves the table empty.
    pub fn take(&mut self) -> Slots<SlotInfo> {
        std::mem::take(self).slots
    }
}
