//! The reader, with no engine behind it. To accept new snapshots: `INSTA_UPDATE=always cargo test`.

use std::io::BufReader;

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
    let watch = Watch::default();
    let mut lines = Vec::new();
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

/// The cases, with their quotes, and the warnings and the error, from a buffer of this size.
fn transcript(
    program: &Program,
    input: &[u8],
    strictness: Strictness,
    buffer: usize,
) -> Vec<String> {
    let watch = Watch::default();
    let machine = Machine::new(program, &watch);
    let bytes = BufReader::with_capacity(buffer, input);
    let mut reader = Reader::new(&program.input, machine, bytes, strictness);
    let mut lines = Vec::new();
    if buffer > 1 {
        reader.pack_lists(&program.slots);
    }
    loop {
        let mut case = reader.next_case();
        if let Ok(Some(case)) = &mut case {
            case.unpack(program);
            case.fields.sort();
        }
        lines.push(format!("{case:?} {:?}", reader.take_warnings()));
        if !matches!(case, Ok(Some(_))) {
            return lines;
        }
    }
}

/// A buffer of one byte holds no clean line, so each goes to the careful readers.
#[test]
fn clean_lines_are_read_as_any_others_are() {
    let formats = [
        (GRIDS, "1 2\n.#\n2 1\n#\n.\n\n2 2\n..\n##\n1 1\n#\n0 0\n"),
        (
            "cases counted { line n in 1..2, m in 1..n + 1; grid n by m spaced of 0..3 with one 7 }",
            "3\n1 2\n7 0\n2 2\n1 2\n3 7\r\n2 1 \n7\n3\n",
        ),
        (
            "cases { line \"{n} x {c: char}\"; grid n by 2 spaced of \".#\" with 1..2 'S' }",
            "1 x a\nS .\n2 x b\n. #\nS S\n1 x c\n# S\n",
        ),
        (
            "cases { line n in 0..2; lines n steps \"{row},{col}\"; grid 1 by 2 of \"[1\" }",
            "1\n1,2\n[1\n0\n11\n2\n-3,4\n5,6\n1[\n",
        ),
        (
            "cases until \"0\" { line n; lines n steps \"{row} {col}\" }",
            "1\n1 2\n2\n0 1\n0 0\n1\n3 4\n0\n",
        ),
        (
            "cases until \"##\" { grid of \".#\"; line n }",
            ".#\n#.\n..\n1\n.\n#\n.\n\n20\n..\n..\n3\n##\n",
        ),
        ("cases until \"0 0\" { grid spaced of 0..3 }", "1 2\n0 1\n\n1\n0\n2\n\n3 3\n2 2\n0 0\n"),
        (
            "cases { line name: word, n; lines n turns { line a in 0..3, way: word in \"S7\"; line _, b in 0..a } }",
            "x 3\n1 S\n5 1\n2 7S\n0 2\n3 SS\n1 0\ny 0\n#S 4\n1 S\n5 1\n\n2 7\n0 2\n3 S\n1 0\n0 S\n0 0\n",
        ),
        (
            "cases { line n; lines steps \"{row} {signs[]: word}\" until \"0\" }",
            "1\n1 S 7S\n2 #\n3 . . .\n0\n2\n0\n3\n0 1\n7 S\n1 S\n0\n",
        ),
        (
            "cases { lines steps { line row; line way: char } until \"0 0\" }",
            "1\nS\n2\n0\n3\n.\n0 0\n0 0\n1\n#\n7\n7\n0 0\n",
        ),
        ("cases { grid spaced of \".#\" }", ". #\n# #\n. .\n\n.\n#\n.\n\n# #\n# .\n"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    formats.iter().for_each(|(format, clean)| compare_readers(format, clean, 500, &mut rng));
}

#[test]
fn clean_records_of_any_pattern_are_read_as_any_others_are() {
    let kinds = [
        ("", "-7"),
        (" in 0..3", "2"),
        (": char", "S"),
        (": char in \".#\"", "#"),
        (": word", "ab"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut pattern = String::new();
        let mut line = String::new();
        for name in ["a", "b", "c", "d"].iter().take(rng.usize(1..=4)) {
            let before = if line.is_empty() { "" } else { [" ", "=", " to "][rng.usize(..3)] };
            let name = ["_", name][rng.usize(..2)];
            let (kind, text) = rng.choice(kinds).unwrap();
            pattern += &format!("{before}{{{name}{kind}}}");
            line += &format!("{before}{text}");
        }
        let lists = [
            ("", ""),
            ("{xs[]}", ""),
            ("{xs[]}", " 1 -2"),
            (" {xs[2] in 0..3}", " 3 0"),
            (": {m} {xs[m]}", ": 1 7"),
            (" {xs[]: word}", " S. 7 ##"),
            ("{xs[2]: char}", " S #"),
            (" {rest: text}", " S 1  #"),
        ];
        let (list, items) =
            rng.choice(lists).filter(|_| !pattern.ends_with("word}")).unwrap_or_default();
        pattern += list;
        line += items;
        let lines = format!("{line}\n").repeat(4);
        let (items, case) = match rng.bool() {
            true => (format!("line n; lines n all \"{pattern}\""), format!("4\n{lines}")),
            false => (format!("lines all \"{pattern}\"; line n"), format!("{lines}\n4\n")),
        };
        compare_readers(&format!("cases {{ {items} }}"), &case.repeat(3), 10, &mut rng);
    }
}

/// Reads the input of at least three cases, and this many copies of it with up to two bytes changed.
fn compare_readers(format: &str, clean: &str, copies: usize, rng: &mut fastrand::Rng) {
    let program = Scenario::parse(&format!("input {format}\nprint 0"), &[]).expect(format).program;
    let whole = transcript(&program, clean.as_bytes(), Strictness::Strict, 1 << 10);
    assert!(whole.len() > 3 && whole.last().unwrap().starts_with("Ok(None)"), "{whole:?}");
    for _ in 0..copies {
        let mut input = clean.as_bytes().to_vec();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..input.len());
            let new = rng.choice(b"0123 \n\r\t,.#S7-").copied().filter(|_| rng.bool());
            input.splice(at..at + rng.usize(..2), new);
        }
        for strictness in [Strictness::Repair, Strictness::Strict] {
            let [careful, quick] =
                [1, 1 << 10].map(|buffer| transcript(&program, &input, strictness, buffer));
            assert_eq!(quick, careful, "{format} {:?}", String::from_utf8_lossy(&input));
        }
    }
}
