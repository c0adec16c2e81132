//! The reader, with no engine behind it. To accept new snapshots: `INSTA_UPDATE=always cargo test`.

use insta::assert_snapshot;
use itertools::Itertools;

use super::{Case, Reader, Strictness};
use crate::diagnostic::Fault;
use crate::engine::{Machine, Watch};
use crate::ir::Program;
use crate::scenario::Scenario;

fn fields(program: &Program, case: &Case) -> String {
    let field = |(slot, value): &(_, _)| format!("{} = {value}", program.slots[*slot].name);
    case.fields.iter().map(field).join(", ").replace('\n', "/")
}

fn placed(kind: &str, fault: &Fault) -> String {
    let lines = fault.quotes.iter().map(|(quote, _)| quote.line_number).join(" and ");
    format!("{kind} at line [{lines}]: {}", fault.message)
}

/// Each input, and its cases, warnings and error in the order that they come.
fn table(format: &str, strictness: Strictness, inputs: &[&str]) -> String {
    let program = Scenario::parse(&format!("input {format}\nprint 0"), &[]).unwrap().program;
    let (watch, mut lines) = (Watch::default(), Vec::new());
    for input in inputs {
        lines.push(format!("{input:?}"));
        let machine = Machine::new(&program, &watch);
        let mut reader = Reader::new(&program.input, machine, input.as_bytes(), strictness);
        loop {
            let case = reader.next_case();
            lines.extend(reader.take_warnings().iter().map(|own| placed("  warning", own)));
            match case {
                Ok(Some(case)) => lines.push(format!("  {}", fields(&program, &case))),
                Ok(None) => break,
                Err(fault) => break lines.push(placed("  error", &fault)),
            }
        }
    }
    lines.join("\n")
}

const GRIDS: &str = "cases until \"0 0\" { line rows, cols; grid rows by cols of \".#\" }";

#[test]
fn cases_come_one_at_a_time_until_an_error() {
    let inputs = [
        "1 2\n.#\n2 1\n#\n.\n0 0\n",
        "1 1\n.\n2 2\n..\n.\n0 0\n",
        "1 2\n.x\n",
        "1 two\n",
        "2 1\n#\n",
    ];
    assert_snapshot!(table(GRIDS, Strictness::Repair, &inputs));
}

#[test]
fn what_is_repaired_depends_on_the_strictness() {
    let inputs =
        ["\u{feff}1 2\r\n.#\r\n0 0", "1 2\n. #\n0 0\n", "1 2\n.#\n", "1 2\n.#\n0 0\nbye\n"];
    let under = |strictness| format!("{strictness:?}\n{}", table(GRIDS, strictness, &inputs));
    assert_snapshot!([Strictness::Repair, Strictness::Strict].map(under).join("\n\n"));
}

#[test]
fn records_follow_their_pattern_and_their_limits() {
    let format = "{ line n in 1..2; lines n moves \"{way: char}{steps} to {row},{col}\" }";
    let inputs = ["2\nU3 to 1,-2\nD10 to 0, 0\n", "3\nU1 to 1,1\n", "1\nU3 from 1,2\n"];
    assert_snapshot!(table(format, Strictness::Repair, &inputs));
}
