//! The checker alone, with no engine. To accept new snapshots: `INSTA_UPDATE=always cargo test`.

mod outline;

use insta::assert_snapshot;
use itertools::Itertools;

use super::{Extras, check, check_with};
use crate::diagnostic::{Fault, Mistake, Span};
use crate::{limits, syntax};

/// The scenario, and its IR.
fn lowered(text: &str) -> String {
    let (tree, _) = syntax::parse(text).unwrap();
    let (program, _) = limits::with_stack(|| check(&tree, &[])).unwrap();
    format!("{text}\n\n{}", outline::outline(&program))
}

/// The mistakes, or else the warnings.
fn faults(text: &str) -> Vec<Fault> {
    let (tree, _) = syntax::parse(text).unwrap();
    limits::with_stack(|| check(&tree, &[])).map_or_else(|faults| faults, |(_, warnings)| warnings)
}

#[test]
fn a_function_that_is_a_value_is_inlined() {
    assert_snapshot!(lowered(
        "input { line n }\nfn square(x) = x * x\nprint square(n + 1), square(3)"
    ));
}

#[test]
fn a_function_with_a_frame_is_passed_what_it_reads() {
    assert_snapshot!(lowered(
        "input { line n }\nvar step = 2\nfn f(k) = if k <= n then 0 else f(k - step) + 1\nprint f(9)"
    ));
}

#[test]
fn a_jump_is_a_flag() {
    assert_snapshot!(lowered("input { line n }\nfor i in 1..n { if i == 3 { break }; print i }"));
}

#[test]
fn a_move_is_requirements_and_an_assignment() {
    assert_snapshot!(lowered(
        "input { grid of \".#\" }\nwall '#'\n\
         search {\n  agent you at (0, 0) { move any [east, south] }\n  \
         stop when you.pos == grid.last => route(you)\n}"
    ));
}

#[test]
fn the_state_is_what_the_tick_changes() {
    assert_snapshot!(lowered(
        "simulate {\n  var fixed, n = 5, 0\n  tally sum = 0\n  \
         tick { n = (n + time % 3) % fixed; sum += n }\n  stop at 9 => sum\n}"
    ));
}

#[test]
fn what_cannot_change_is_cached() {
    assert_snapshot!(lowered(
        "input { grid of \".o\" }\nfor i in 1..3 { print count(find_all('o')) + i }"
    ));
}

#[test]
fn each_name_has_its_definition_and_its_types() {
    let text = "fn twice(x) = x + x\nvar seen = set()\nconst rows = 1\n\
                seen += {twice(0.5)}\nprint twice(rows), rows(blank(2, 2)), north";
    let (tree, _) = syntax::parse(text).unwrap();
    let extras = Extras { symbols: true, ..Extras::default() };
    let (_, symbols) = limits::with_stack(|| check_with(&tree, &[], extras));
    let describe = |(name, meanings): (&Span, &Vec<Option<Span>>)| {
        let definition = meanings[0];
        let home = definition.map_or("built in".to_owned(), |at| format!("line {}", at.line(text)));
        let types = symbols.types.iter().filter(|(own, _)| own == name).map(|(_, ty)| ty);
        let word = &text[name.start..name.end];
        format!("{} {word}: {home} [{}]", name.line(text), types.unique().join(", "))
    };
    let names = symbols.definitions.iter().sorted().map(describe).join("\n");
    assert_snapshot!(format!("{text}\n\n{names}"));
}

#[test]
fn a_later_line_gives_an_empty_collection_its_type() {
    let found = faults("var xs = []\nprint xs[0] + 1\nxs.push('a')");
    assert_eq!(found[0].message, "cannot add a character and an integer");
}

#[test]
fn each_mistake_has_a_kind() {
    for (text, kind) in [
        ("print size_of", Mistake::UnknownName),
        ("const a = 1\nconst a = 2\nprint a", Mistake::Repeated),
        ("const a = 1", Mistake::Missing),
        ("print time", Mistake::Misplaced),
        ("const a = b\nconst b = a\nprint a", Mistake::Circular),
        ("print 1 + true", Mistake::WrongType),
        ("fn f(x) = x\nprint f(1, 2)", Mistake::Arity),
        ("print (1, 2)[5]", Mistake::BadValue),
        ("input { line n }\nparam k = n\nprint k", Mistake::NotConstant),
        ("const a = 1\na = 2", Mistake::NotAssignable),
        ("input { grid of 0..9 }\nprint 1", Mistake::InputFormat),
        ("search { stop on cycle => 1 }", Mistake::NeverFires),
        ("search { stop when time == 5 => 1 }", Mistake::Unanswerable),
        ("const x, y = 0, 1\nprint blank(2, 2)[x, y]", Mistake::Suspicious),
    ] {
        let kinds = faults(text).iter().map(|fault| fault.mistake).collect_vec();
        assert_eq!(kinds, [Some(kind)], "{text}");
    }
}

#[test]
fn a_lint_warns_once_however_often_its_code_is_inlined() {
    let text = "rule count_up { for i in [1..3] { print(\"i\", i) } }\ncount_up\ncount_up";
    let warnings = faults(text).into_iter().map(|fault| fault.message).collect_vec();
    let wanted = [
        "this list has one item, which is the whole range",
        "this prints one tuple, with its brackets and commas",
    ];
    assert_eq!(warnings, wanted);
}
