//! The typed intermediate representation: names resolved, simple functions inlined, sugar gone.
//!
//! Every variable of a program has one numbered slot, and each call of a function has its own copy
//! of that function's slots. Moves, walls, groups and jumps are already spelt out as assignments and
//! requirements: an engine knows none of them.

mod action;
mod apart;
mod authoring;
mod closing;
mod expr;
mod function;
mod input;
mod lets;
mod membership;
mod question;
mod run;
mod types;
mod usage;

use std::ops::{Index, IndexMut};

pub use action::{Action, ActionKind, Block, Change, Label, Reason, Rewrite};
pub use apart::keeps_to_itself;
pub use authoring::{Authoring, Generator, Subtask};
pub use closing::split_closing_tests;
pub use expr::{Clause, Expr, ExprKind, Fold, FoldKind};
pub use function::{Function, FunctionId, InlinedCall, SHOWN_WORDS, describe_call, is_shown};
pub use input::{
    Alphabet, Cases, Field, GridFormat, InputFormat, Item, ItemKind, Limits, LinePart, Mark,
    Records,
};
pub use lets::{Lets, after, lets_then};
pub use membership::{indexed_membership, listed_items, set_of_items, with_index};
pub use question::{Aim, Question, Sum, Tick, Winner};
pub use run::{
    Agent, Clock, Cost, Drawn, Group, NamedLook, Reporting, Run, Stop, Survey, SurveyKind, Trigger,
    Variable, Walls,
};
pub use types::{Edges, GridType, Type};
pub use usage::{SlotSet, Usage};

pub use crate::library::{Arithmetic, Comparison, Op};
pub use crate::syntax::ast::{Ending, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u32);

/// Something for each slot.
#[derive(Clone, Debug, Default)]
pub struct Slots<T>(pub Vec<T>);

impl<T> Slots<T> {
    /// The slot that `add` will give.
    pub fn next(&self) -> Slot {
        Slot(self.0.len() as u32)
    }

    pub fn add(&mut self, item: T) -> Slot {
        self.0.push(item);
        Slot(self.0.len() as u32 - 1)
    }
}

impl<T> Index<Slot> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self.0[slot.0 as usize]
    }
}

impl<T> IndexMut<Slot> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot.0 as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct SlotInfo {
    /// As the scenario would write it. Empty for a temporary.
    pub name: String,
    pub ty: Type,
}

/// How pictures draw some cells. It has no bearing on any answer.
#[derive(Clone, Debug)]
pub struct Look {
    /// Character codes, or a number.
    pub cells: Vec<i64>,
    /// Red, green and blue, a byte each.
    pub colour: Option<u32>,
    pub glyph: Option<char>,
}

/// An index into `Program::runs`.
pub type RunId = usize;

#[derive(Debug)]
pub struct Program {
    pub title: Option<String>,
    pub looks: Vec<Look>,
    pub authoring: Authoring,
    pub input: InputFormat,
    pub slots: Slots<SlotInfo>,
    /// A run appears once for each set of argument types and constant arguments it is called with.
    pub runs: Vec<Run>,
    pub functions: Vec<Function>,
    /// What is done for each case.
    pub main: Block,
    /// The number of the case, from 1.
    pub case: Slot,
    /// Whether the largest integer is `never`.
    pub uses_never: bool,
}

impl Program {
    /// Whether it reads a list of records that have no named field. Compiled code needs a word for each item.
    pub fn reads_empty_records(&self) -> bool {
        let is_empty = |ty: &Type| ty.mentions(&|part| part.width() == 0);
        if !self.slots.0.iter().any(|slot| is_empty(&slot.ty)) {
            return false;
        }
        let runs = self.runs.iter().flat_map(|run| [&run.setup, &run.start, &run.tick]);
        let blocks = runs.chain(self.functions.iter().map(|own| &own.body)).chain([&self.main]);
        let mut exprs = blocks
            .flat_map(|block| Action::exprs(block))
            .chain(self.runs.iter().flat_map(Run::outer_exprs))
            .chain(self.input.requirements.iter().flat_map(|(test, message)| [test, message]));
        exprs.any(|expr| mentions_type(expr, &is_empty))
    }

    /// Makes the engines work out the exact time of every ending, as if each result read it.
    pub fn time_every_stop(&mut self) {
        for run in &mut self.runs {
            run.stops.iter_mut().for_each(|stop| _ = stop.reads.insert(run.time));
        }
    }
}

fn mentions_type(expr: &Expr, test: &impl Fn(&Type) -> bool) -> bool {
    let is_cached = |part: &Expr| matches!(&part.kind, ExprKind::Cached(_, value) if mentions_type(value, test));
    expr.contains(&|part| test(&part.ty) || is_cached(part))
}
