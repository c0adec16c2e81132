//! From the syntax tree to the IR.
//!
//! Rules and simple functions are inlined where they are used. A run or any other function is
//! lowered once for each kind of call, so types flow from arguments and nothing needs declaring. What
//! only a later line can tell, such as the item type of `set()`, is learnt in one pass and used in
//! the next.

mod actions;
mod agents;
mod assign;
mod authoring;
mod bounds;
mod calls;
mod chance;
mod clock;
mod comprehension;
mod costs;
mod declarations;
mod expressions;
mod forms;
mod functions;
mod games;
mod hints;
mod history;
mod hoist;
mod input;
mod input_grid;
mod jumps;
mod lint;
mod listed;
mod looks;
mod members;
mod motion;
mod operators;
mod ordering;
mod placing;
mod questions;
mod reports;
mod runs;
mod scope;
mod signature;
mod spawn;
mod state;
mod stops;
mod subgrids;
mod sums;
mod top;
mod top_names;
mod unify;
mod variables;

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Cause, Diagnostic, Fault, Span};
use crate::ir::{Expr, Program, Run, Slot, SlotInfo, SlotSet, Slots, Type};
use crate::syntax::ast;
pub use reports::Extras;
use runs::{Instance, RunScope};
use scope::{Binding, Scope};
use unify::Holes;

/// The mistake is already in `Checker::faults`.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

/// A new value for a `param`.
pub type Setting = (String, ast::Expr);

/// What one pass tells the next.
#[derive(Clone, Default, PartialEq)]
struct Learnt {
    /// The item type of each empty collection, by the chain of calls that leads to it.
    item_types: HashMap<Vec<Span>, Type>,
    /// The type of the costs of each run that has any, by the chain of calls that leads to it.
    cost_types: HashMap<Vec<Span>, Type>,
    /// The type of a recursive function whose first guess was wrong, and how often it has been corrected.
    result_types: HashMap<Vec<Span>, (Type, usize)>,
    /// By their names' spans: the functions that call themselves, and the groups that `spawn` adds to.
    recursive: HashSet<Span>,
    growing: HashSet<Span>,
    /// By its name's span: each agent whose route a `stop` among the actions reads.
    routed: HashSet<Span>,
    /// The top-level `const`s that are done in order.
    ordered_constants: HashSet<Span>,
    /// Where the top level first changes the grid.
    first_grid_change: Option<Span>,
    uses_never: bool,
    uses_remove: bool,
}

#[derive(Default)]
struct Checker<'a> {
    settings: &'a [Setting],
    extras: Extras,
    types: Vec<(Span, Type)>,
    known: Learnt,
    learnt: Learnt,
    holes: Holes,
    /// How many expressions have had a hole in their type.
    unsettled: usize,
    guesses: Vec<(Vec<Span>, Type)>,
    faults: Vec<Fault>,

    slots: Slots<SlotInfo>,
    /// The slots that an action may change, whose loads cannot stand in for a name.
    mutable: SlotSet,
    /// The slots that stay the same for a whole case.
    case_fixed: SlotSet,
    runs: Vec<Run>,
    instances: Vec<Instance>,

    functions: functions::Functions,
    top: top_names::TopLevel<'a>,
    /// What `break` and `return` can leave, outermost first.
    landings: Vec<jumps::Landing>,
    /// The default of each map that has one.
    defaults: HashMap<Slot, Expr>,
    globals: HashMap<&'a str, Binding<'a>>,
    input_grid: Option<Expr>,
    edges: Option<&'a ast::Edges>,
    walls: Vec<&'a ast::Wall>,
    scope: Scope<'a>,
    run: Option<RunScope<'a>>,
    /// The definitions being inlined, each with the place of its use.
    calls: Vec<(Span, Span)>,
    used: HashSet<Span>,
    evidence: lint::Evidence,
    depth: usize,
    links: usize,
    nodes: usize,
    /// How many of the faults are more than warnings.
    mistakes: usize,
}

/// The program with its warnings, or every mistake that was found.
type Verdict = Result<(Program, Vec<Fault>), Vec<Fault>>;

pub fn check(tree: &ast::Block, settings: &[Setting]) -> Verdict {
    check_with(tree, settings, Extras::default()).0
}

/// Also gives the types of names by their spans, if the extras ask for them.
pub fn check_with(
    tree: &ast::Block,
    settings: &[Setting],
    extras: Extras,
) -> (Verdict, Vec<(Span, Type)>) {
    let mut known = Learnt::default();
    loop {
        let mut checker =
            Checker { known: known.clone(), learnt: known, extras, ..Checker::default() };
        let program = checker.scenario(tree, settings);
        checker.learn_item_types();
        if checker.learnt != checker.known
            && !checker.faults.iter().any(|fault| fault.cause == Cause::Limit)
        {
            known = checker.learnt;
            continue;
        }
        let mut faults = checker.faults;
        faults.sort_by_key(|fault| fault.labels.first().map(|(span, _)| (span.file, span.start)));
        let is_sound = faults.iter().all(|fault| fault.cause == Cause::Warning);
        return (if is_sound { Ok((program, faults)) } else { Err(faults) }, checker.types);
    }
}

impl Checker<'_> {
    /// Records a mistake once, however many times its code is inlined.
    fn report(&mut self, fault: Fault) -> Reported {
        let is_repeat = |old: &Fault| {
            old.message == fault.message
                && (old.labels.first() == fault.labels.first() || old.cause == Cause::Limit)
        };
        if !self.has_given_up() && !self.faults.iter().any(is_repeat) {
            self.mistakes += usize::from(fault.cause != Cause::Warning);
            self.faults.push(fault);
        }
        Reported
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.report(Diagnostic::scenario(message).at(span)))
    }

    fn advise<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Checked<T> {
        Err(self.report(Diagnostic::scenario(message).at(span).help(help)))
    }

    fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::warning(message).at(span).help(help));
    }

    fn load(&self, slot: Slot, span: Span) -> Expr {
        Expr::load(slot, self.slots[slot].ty.clone(), span)
    }

    /// The calls that lead to this place, and the place. It names the same thing in every pass.
    fn chain_to(&self, span: Span) -> Vec<Span> {
        self.calls.iter().map(|(_, site)| *site).chain([span]).collect()
    }

    fn slot(&mut self, name: &str, ty: &Type) -> Slot {
        self.slots.add(SlotInfo { name: name.to_owned(), ty: ty.clone() })
    }
}

/// Like `collect`, but it goes on after a mistake so that later ones are reported too.
fn all<T>(results: impl Iterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let results: Vec<Checked<T>> = results.collect();
    results.into_iter().collect()
}
