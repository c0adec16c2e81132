//! Turns one unit of a program into the low-level IR.
//!
//! A value is a row of operands, one for each leaf of its type. An expression gives a value that is
//! *owned*, whose objects the receiver must keep or release, or one that is *borrowed* from a slot or
//! from a value that is held until the end of the enclosing scope. Expressions change nothing, so a
//! borrowed value is good until the next action.

/// Calls a routine of the runtime. The cast makes the Rust compiler check the number of arguments.
macro_rules! call {
    ($f:expr, $routine:path $(, $arg:expr)* $(,)?) => {{
        let routine = $routine as extern "C" fn(_ $(, call!(@blank $arg))*) -> $crate::lir::Word;
        let args = [$($crate::lir::Operand::from($arg)),*];
        $f.call_routine(stringify!($routine), routine as usize, &args)
    }};
    (@blank $arg:expr) => { _ };
}

mod actions;
mod arithmetic;
mod bit_flood;
mod blocks;
mod boards;
mod branching;
mod call_notes;
mod calls;
mod census;
mod choices;
mod circles;
mod comparisons;
mod condensing;
mod counts;
mod edits;
mod exprs;
mod fetching;
mod finding;
mod fixed_boxes;
mod flood;
mod folds;
mod fronts;
mod function;
mod functions;
mod gaps;
mod grid_rules;
mod grids;
mod groups;
mod guards;
mod invariants;
mod lengths;
mod letters;
mod library;
mod lists;
mod loops;
mod masks;
mod occupancy;
mod operations;
mod packing;
mod place_tables;
mod predication;
mod probing;
mod profile;
mod rectangles;
mod recurrence;
mod reordering;
mod repeat;
mod rows;
mod search;
mod sequences;
mod short_lists;
mod sifting;
mod signatures;
mod singly;
mod slots;
mod spots;
mod stepping;
mod strides;
mod tables;
mod tabulation;
mod texts;
mod ticks;
mod tiles;
mod trails;
mod traps;
mod turns;
mod value;
mod worklist;

use std::any::Any;

use crate::diagnostic::Fallible;
use crate::lir::{Builder, Function};
use crate::runtime::{Assumptions, Compiler, Input, Subject, Unit};
use function::Lowering;

pub struct Lowered {
    pub function: Function,
    pub inputs: Vec<Input>,
    /// Whether it can fail, other than at a limit.
    pub may_fail: bool,
    /// All that the function has the address of.
    pub pinned: Vec<Box<dyn Any + Send + Sync>>,
}

pub fn lower(
    subject: Subject,
    compiler: &dyn Compiler,
    unit: &Unit,
    assumptions: &Assumptions,
) -> Fallible<Lowered> {
    match attempt(subject, compiler, unit, assumptions, true)? {
        (lowered, true) => Ok(lowered),
        _ => Ok(attempt(subject, compiler, unit, assumptions, false)?.0),
    }
}

/// Also says whether the order in which it has let members act is harmless.
fn attempt(
    subject: Subject,
    compiler: &dyn Compiler,
    unit: &Unit,
    assumptions: &Assumptions,
    may_reorder: bool,
) -> Fallible<(Lowered, bool)> {
    let builder = Builder::new();
    let mut lowering = Lowering::new(&builder, subject, compiler, assumptions);
    lowering.reordering.is_allowed = may_reorder;
    traps::with_landing(&mut lowering, |f| match *unit {
        Unit::Case(runs_program) => calls::case(f, runs_program),
        Unit::Cache(slot) => calls::fill_cache(f, slot),
        Unit::Call(run) => calls::whole_call(f, run),
        Unit::Function(id) => functions::whole_function(f, id),
        Unit::Ticks(run) => ticks::ticks(f, run, None),
        Unit::Leap(run) => ticks::ticks(f, run, f.analysis.plan(f.program, run).what_if.ok()),
        Unit::Starts(run, ref keying) => search::starts(f, run, keying),
        Unit::Expand(run, ref keying, output) => search::expand(f, run, keying, output),
        Unit::Backtrack(_) if cfg!(target_family = "wasm") => unreachable!("no plan has it"),
        Unit::Backtrack(run) => search::backtrack(f, run),
        Unit::Follow(run, is_tick) => search::follow(f, run, is_tick),
        Unit::Probe(run, index) => calls::probe(f, run, index),
        Unit::Share(index) => folds::share(f, index),
    });
    let Lowering { links, traps, reordering, .. } = lowering;
    links.failure.map_or(Ok(()), Err)?;
    let inputs = links.inputs.into_keys().collect();
    let may_fail = traps.may_fail;
    Ok((
        Lowered { function: builder.take_function(), inputs, may_fail, pinned: links.pinned },
        reordering.is_harmless(may_fail),
    ))
}
