//! From the syntax tree to the IR.
//!
//! A rule means something else wherever it is used, and a function's types flow from its
//! arguments. So the stages cannot run one after another over the whole tree. Instead `walk` goes
//! over the tree, and asks each stage about the node that it is at. No stage knows of `walk`.
//!
//! | Stage | Its type | Job |
//! |---|---|---|
//! | `names` | `Environment` | What a name means where it is used |
//! | `types` | `Inference` | Types that only a later line can tell |
//! | `build` | `Builder` | Typed IR for an operator or a library call, from its operands |
//! | `functions` | `CallStack`, `Functions` | What is being inlined, and the functions that are not |
//! | `runs` | `RunBuilder` | A run's state, its history and its question |
//! | `hoist` | `Hoister` | Caches for what cannot change, in finished IR |
//! | `lints` | `Evidence` | Mistakes that are well typed |
//!
//! `walk` has a function for each kind of node, and `Faults` gathers the reports of all the stages.
//! What one pass learns too late is a fact for the next. The passes end when the facts stay the same.

mod build;
mod facts;
mod faults;
mod functions;
mod hoist;
mod lints;
mod names;
mod place;
mod runs;
mod slots;
#[cfg(test)]
mod tests;
mod types;
mod walk;

use crate::diagnostic::Fault;
use crate::ir::Program;
use crate::syntax::ast;
use facts::Facts;
pub use names::Symbols;
use walk::Pass;

/// A new value for a `param`.
pub type Setting = (String, ast::Expr);

/// What is wanted beside the program.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// What each name means, and its type.
    pub symbols: bool,
    /// Runs called outside any other run or comprehension work out and report how they ended.
    pub reports: bool,
    pub ignores_estimates: bool,
}

/// The program with its warnings, or every mistake that was found.
type Verdict = Result<(Program, Vec<Fault>), Vec<Fault>>;

pub fn check(tree: &ast::Block, settings: &[Setting]) -> Verdict {
    check_with(tree, settings, Extras::default()).0
}

/// Also gives what was found out about each name, if the extras ask for that.
pub fn check_with(tree: &ast::Block, settings: &[Setting], extras: Extras) -> (Verdict, Symbols) {
    let mut known = Facts::default();
    loop {
        let Pass { program, faults, learnt, symbols } = walk::pass(tree, settings, extras, &known);
        if learnt == known || faults.has_passed_limit() {
            let verdict = if faults.is_sound() {
                Ok((program, faults.sorted()))
            } else {
                Err(faults.sorted())
            };
            return (verdict, symbols);
        }
        known = learnt;
    }
}
