//! The parser alone. To accept new snapshots: `INSTA_UPDATE=always cargo test`.

use insta::assert_snapshot;
use itertools::Itertools;

use super::ast::{Expr, ExprKind};
use super::quotes::{is_code_at, pieces};
use super::{Retyped, add_used_files, among, parse, parse_expression};
use crate::diagnostic::Mistake;

/// Each text, and what becomes of it.
fn table(texts: &[&str], describe: impl Fn(&str) -> String) -> String {
    texts.iter().map(|text| format!("{}\n  {}", text.replace('\n', "⏎"), describe(text))).join("\n")
}

fn bracketed(expr: &Expr, text: &str) -> String {
    let (head, parts) = match &*expr.kind {
        ExprKind::Binary(operator, left, right) => (format!("{operator:?}"), vec![left, right]),
        ExprKind::Not(operand) => ("Not".to_owned(), vec![operand]),
        ExprKind::Negate(operand) => ("Negate".to_owned(), vec![operand]),
        ExprKind::If(test, then, otherwise) => ("If".to_owned(), vec![test, then, otherwise]),
        ExprKind::Call(name, args) => (name.text.clone(), args.iter().collect()),
        ExprKind::Index(owner, key) => ("Index".to_owned(), vec![owner, key]),
        ExprKind::Member(owner, name) => (format!(".{}", name.text), vec![owner]),
        ExprKind::Tuple(fields) => ("Tuple".to_owned(), fields.iter().collect()),
        _ => return text[expr.span.start..expr.span.end].to_owned(),
    };
    format!("({head} {})", parts.into_iter().map(|part| bracketed(part, text)).join(" "))
}

#[test]
fn operators_bind_in_order() {
    let texts = [
        "a - b - c * d % e",
        "a or b and not c == d",
        "x in 1..n - 1",
        "a | b & c << 1 + 2",
        "-p.row * xs[i, j]",
        "xs.take(2).count",
        "if a then b else c + 1",
        "trip(1) on g + 1",
    ];
    assert_snapshot!(table(&texts, |text| bracketed(&parse_expression(text).unwrap(), text)));
}

#[test]
fn an_error_has_a_kind_a_place_and_help() {
    let texts = [
        "print (1 + 2",
        "print [1, 2)",
        "print 1 }",
        "print \"a\nprint 1",
        "print \"{a # b}\"",
        "sample \"\"\"\n1",
        "print 'ab'",
        "print '\\'",
        "print 1 < 2 < 3",
        "print 1 ≤ 2",
        "print 99999999999999999999",
        "print “a—b”",
        "x++",
        "print \"\\\"#\" && x",
        "print \"&&\" 1",
    ];
    assert_snapshot!(table(&texts, |text| {
        let fault = parse(text).unwrap_err();
        let kind = fault.mistake.unwrap();
        let place = fault.labels[0].0;
        let help = fault.help.map_or(String::new(), |help| format!("\n  help: {help}"));
        format!("{kind:?} at {}..{}: {}{help}", place.start, place.end, fault.message)
    }));
}

#[test]
fn quotes_are_told_from_code() {
    let texts =
        ["'#' # \"\nx", r#""a\"{f({"}"})}#""#, "\"\"\"'\n\"\"\"x", "“a” \"b”\"", "'ab' 'c\n\"d\ne"];
    assert_snapshot!(table(&texts, |text| {
        let runs = pieces(text).chunk_by(|piece| piece.kind);
        let mut runs = runs.into_iter().map(|(kind, run)| {
            format!("{kind:?} {}", run.map(|piece| piece.text.replace('\n', "⏎")).join(""))
        });
        runs.join("\n  ").lines().map(str::trim_end).join("\n")
    }));
}

#[test]
fn a_word_is_code_outside_quotes_and_in_insertions() {
    let text = "a \"b{c}\" 'd' # e";
    let marks = (0..=text.len()).map(|at| if is_code_at(text, at) { '^' } else { ' ' });
    assert_eq!(String::from_iter(marks), "^^^  ^^ ^^  ^^   ");
}

#[test]
fn a_repair_keeps_the_places_of_the_original() {
    let text = "print “a”, ‘b’ – c, \"“–”\" # “d”";
    let retyped = Retyped::of(text).unwrap();
    assert_eq!(retyped.text, "print \"a\", 'b' - c, \"“–”\" # “d”");
    let at = retyped.text.find('c').unwrap();
    let place = retyped.original(crate::diagnostic::Span::new(at, at + 1));
    assert_eq!(&text[place.start..place.end], "c");
}

#[test]
fn a_used_file_is_added_once_and_its_spans_name_it() {
    let files = [("a/b.gr", "use \"../c.gr\""), ("c.gr", "const c = 1"), ("d.gr", "use \"d.gr\"")];
    let (mut tree, _) = parse("use \"a/b.gr\"\nuse \"c.gr\"").unwrap();
    add_used_files(&mut tree, &among(&files)).unwrap();
    let homes = tree.iter().map(|statement| statement.span.file.source().map(|file| &*file.name));
    assert_eq!(homes.collect_vec(), [None, None, Some("c.gr"), Some("a/b.gr")]);

    let (mut tree, _) = parse("use \"d.gr\"").unwrap();
    let fault = add_used_files(&mut tree, &among(&files)).unwrap_err();
    assert_eq!(fault.mistake, Some(Mistake::Circular));
}
