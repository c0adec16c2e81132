//! The `look` declaration.

use crate::common::Folder;
use crate::svg;

fn with_looks(looks: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        format!("input {{ grid of \".ab\" }}\n{looks}\nprint 1\nsample \".ab\" => \"1\"\n"),
    );
    folder
}

#[test]
fn a_look_sets_a_colour_and_a_glyph() {
    let folder = with_looks("look \"ab\" colour \"#123456\"\nlook 'b' color \"green\" glyph \"♣\"");
    let picture = svg(&folder, &["s.gr"]);
    for part in ["fill=\"#123456\"", "fill=\"#009e73\"", ">a<", ">♣<"] {
        assert!(picture.contains(part), "{part}");
    }
    assert!(!picture.contains(">b<"));
    assert_eq!(folder.run(&["run", "s.gr"]).success(), "1\n");
}

#[test]
fn look_is_still_a_free_name() {
    let folder = with_looks("rule look(colour) { print colour }\nlook(2)");
    assert_eq!(folder.pipe(&["run", "s.gr"], ".").success(), "2\n1\n");
}

#[test]
fn bad_looks_are_refused() {
    let refusals = [
        ("look 'a' colour \"mauve\"", "this is not a colour"),
        ("look 'a' colour \"#+12345\"", "this is not a colour"),
        ("look 'a' glyph \"ab\"", "a glyph is one printable character"),
        ("look 'a' glyph \"\\n\"", "a glyph is one printable character"),
        ("look \"{case}\" glyph \"x\"", "written out"),
        ("look 'a'", "expected `colour` or `glyph`"),
        ("if true { look 'a' glyph \"x\" }", "`look` cannot stand here"),
    ];
    for (looks, words) in refusals {
        let error = with_looks(looks).run(&["check", "s.gr"]).failure(2);
        assert!(error.contains(words), "{looks}: {error}");
    }
}
