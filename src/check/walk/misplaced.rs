//! Messages for a statement in the wrong place.

use crate::check::faults::{Faults, Reported};
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::syntax::ast::{self, StatementKind as Kind};

/// Explains where a statement belongs.
pub fn misplaced(faults: &mut Faults, kind: &Kind, span: Span) -> Reported {
    const TOP: &str = "it belongs at the top level, outside all braces";
    const RUN: &str = "it belongs directly inside `simulate { … }` or `search { … }`";
    const EITHER: &str = "it belongs at the top level, or directly inside a run";
    let (what, help) = match kind {
        Kind::Title(_) => ("a title", TOP),
        Kind::Input(_) => ("`input`", TOP),
        Kind::Use(_) => ("`use`", TOP),
        Kind::Param(..) => ("`param`", TOP),
        Kind::Sample(_) => ("a sample", TOP),
        Kind::Subtask(_) => ("a subtask", TOP),
        Kind::Generator(..) => ("a generator", TOP),
        Kind::Look(look) => match look.subject {
            ast::LookSubject::Cells(_) => ("`look`", TOP),
            ast::LookSubject::Named(..) => ("a `look` with a name", RUN),
        },
        Kind::Run(_) => ("a run", "name it at the top level, and call it from here"),
        Kind::Print(_) => (
            "`print`",
            "a run prints nothing; `debug x` shows a value, and a stop's `=>` gives the answer",
        ),
        Kind::Edges(_) => ("`edges`", EITHER),
        Kind::Wall(_) => ("`wall`", EITHER),
        Kind::Function(_) => ("`fn`", EITHER),
        Kind::Rule(_) => ("`rule`", EITHER),
        Kind::Tally(..) => ("`tally`", RUN),
        Kind::Agent(_) => ("an agent", RUN),
        Kind::Tick(_) => ("`tick`", RUN),
        Kind::Side(..) => ("`side`", "it belongs directly inside `game { … }`"),
        Kind::Stop(ast::Stop { trigger: Some(_), .. }) => (
            "`stop` with a condition",
            "it belongs directly inside a run; among actions, write `if … { stop => value }`",
        ),
        _ => (
            "an action",
            "it belongs in an agent's braces, or in `tick { … }`; to do it once, put it before the run",
        ),
    };
    faults.report(
        Diagnostic::mistake(Mistake::Misplaced, format!("{what} cannot stand here"))
            .at(span)
            .help(help),
    )
}
