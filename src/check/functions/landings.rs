//! What `break`, `continue` and `return` can leave.
//!
//! The IR has no jump. Each of these sets a flag, and all that it skips tests that flag. So
//! backtracking undoes a jump as it undoes any other change.

use crate::check::slots::SlotTable;
use crate::diagnostic::Span;
use crate::ir::{Action, Expr, Slot, Type};

/// The values of a flag that has been raised.
#[derive(Clone, Copy)]
pub enum Jump {
    Continue = 1,
    Leave = 2,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Loop,
    Rule,
    /// With the slot for its value.
    Function(Slot),
}

/// A construct that is being lowered, and its flag once something has jumped out of it.
struct Landing {
    construct: Construct,
    flag: Option<Slot>,
}

impl Landing {
    fn raise(&mut self, slots: &mut SlotTable, jump: Jump, span: Span) -> Action {
        let flag = *self.flag.get_or_insert_with(|| slots.new_variable("", &Type::Int));
        Action::assign(flag, Expr::int(jump as i64, span), span)
    }
}

/// Those of the innermost definition, outermost first.
#[derive(Default)]
pub struct Landings(Vec<Landing>);

impl Landings {
    pub fn open(&mut self, construct: Construct) {
        self.0.push(Landing { construct, flag: None });
    }

    /// Gives the construct's flag, if something has jumped out of it.
    pub fn close(&mut self) -> Option<Slot> {
        self.0.pop()?.flag
    }

    pub fn flags(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().filter_map(|landing| landing.flag)
    }

    pub fn outermost(&self) -> Option<Construct> {
        self.0.first().map(|landing| landing.construct)
    }

    pub fn is_in_loop(&self) -> bool {
        self.0.last().is_some_and(|landing| landing.construct == Construct::Loop)
    }

    pub fn is_in_function(&self) -> bool {
        self.0.iter().any(|landing| matches!(landing.construct, Construct::Function(_)))
    }

    pub fn leave_round(&mut self, slots: &mut SlotTable, jump: Jump, span: Span) -> Action {
        self.0.last_mut().expect("a loop is open").raise(slots, jump, span)
    }

    pub fn leave_all(&mut self, slots: &mut SlotTable, span: Span) -> Action {
        self.0[0].raise(slots, Jump::Leave, span)
    }
}
