//! Goes over the syntax tree, and has the stages lower each node.
//!
//! These functions call one another as the grammar's rules do. They keep nothing themselves: all
//! that lasts is in the stages, which `Context` holds.

mod actions;
mod agents;
mod assign;
mod authoring;
mod budget;
mod calls;
mod cells;
mod comprehensions;
mod constants;
mod context;
mod costs;
mod declarations;
mod expressions;
mod functions;
mod history;
mod inlining;
mod input;
mod input_grid;
mod jumps;
mod looks;
mod matching;
mod misplaced;
mod motion;
mod names;
mod placing;
mod runs;
mod spawn;
mod stops;
mod subgrids;
mod targets;
mod top;
mod variables;
mod world;

use crate::check::facts::Facts;
use crate::check::faults::Faults;
use crate::check::names::Symbols;
use crate::check::{Extras, Setting};
use crate::ir::Program;
use crate::syntax::ast;
use context::Context;
use top::lower_scenario;

/// What one pass over the tree gives.
pub struct Pass {
    /// It means nothing unless the faults are sound.
    pub program: Program,
    pub faults: Faults,
    pub learnt: Facts,
    pub symbols: Symbols,
}

pub fn pass(tree: &ast::Block, settings: &[Setting], extras: Extras, known: &Facts) -> Pass {
    let mut cx = Context::new(settings, extras, known);
    let program = lower_scenario(&mut cx, tree);
    let Context { build, mut learnt, symbols, .. } = cx;
    let item_types = build.types.conclusions(learnt != *known);
    learnt.item_types.extend(item_types);
    Pass { program, faults: build.faults, learnt, symbols }
}
