//! What the one style is.

use crate::common::Folder;

#[track_caller]
fn assert_becomes(untidy: &str, tidy: &str) {
    for text in [untidy, tidy] {
        assert_eq!(Folder::new().pipe(&["fmt", "-"], text).success(), tidy);
    }
}

#[test]
fn tokens_are_spaced() {
    assert_becomes(
        "fn f ( a,b )=- a [ 0 ]+b .row*( 1 .. 2 );print{ 1:2 },x not   in[ ] ;",
        "fn f(a, b) = -a[0] + b.row * (1..2); print {1: 2}, x not in []\n",
    );
}

#[test]
fn blocks_and_continued_lines_are_indented() {
    assert_becomes(
        "tick {\n\nif a and\nb {\nx = f(\n1,\n2\n)\n\n\n\ny\n\n}\nelse { }\n}",
        "tick {\n  if a and\n    b {\n    x = f(\n      1,\n      2\n    )\n\n    y\n  }\n  else {}\n}\n",
    );
}

#[test]
fn neighbouring_arrows_and_comments_are_aligned() {
    assert_becomes(
        "stop at 1=>a # one\nstop on cycle=>bcd# two\n\nstop on stuck   => 3\n",
        "stop at 1     => a    # one\nstop on cycle => bcd  # two\n\nstop on stuck => 3\n",
    );
}

#[test]
fn comments_stay_where_they_are() {
    assert_becomes(
        "\n #top\n\n\ntick { # open\n# before\nwait\n      # last\n\n}\n#end  ",
        "#top\n\ntick {  # open\n  # before\n  wait\n  # last\n}\n#end\n",
    );
    assert_becomes("# nothing else", "# nothing else\n");
    assert_becomes("\n\n", "");
}

#[test]
fn samples_and_text_are_untouched() {
    let sample = "\"\"\"\n\t# .  \r\n\n\n     x\n \"\"\"";
    assert_becomes(
        &format!("print   \"a  {{1+2}} #\"\n  sample{sample}=>{sample}"),
        &format!("print \"a  {{1+2}} #\"\nsample {sample} => {sample}\n"),
    );
}

#[test]
fn windows_line_ends_are_kept() {
    assert_becomes("tick{\r\nwait #a\r\n}", "tick {\r\n  wait  #a\r\n}\r\n");
}

#[test]
fn a_long_line_is_wrapped() {
    let long = "a".repeat(45);
    assert_becomes(
        &format!("tick {{ turn {long}; move {long} }}"),
        &format!("tick {{\n  turn {long}\n  move {long}\n}}\n"),
    );
    assert_becomes(
        &format!("require {long} > 1 and f(1, {long}) > 2"),
        &format!("require {long} > 1 and\n  f(1, {long}) > 2\n"),
    );
}
