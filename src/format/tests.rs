//! The formatter alone. To accept new snapshots: `INSTA_UPDATE=always cargo test`.

use insta::assert_snapshot;

use super::format;

/// The formatted text, which a second formatting must leave as it is.
fn tidy(text: &str) -> String {
    let once = format(text).unwrap();
    assert_eq!(format(&once).unwrap(), once);
    once
}

#[test]
fn tokens_get_their_spaces() {
    assert_snapshot!(tidy(
        "fn  f ( a,b )=- a*( b+1 )\nconst m={ 1 :[ 2,3 ] }\nprint m [ 1 ] [0 .. 1],\"{ 1+1 }\";print 1 not  in [2]"
    ));
}

#[test]
fn blocks_are_indented_and_arrows_line_up() {
    assert_snapshot!(tidy(
        "search{\nagent you at 'S'{\nif cell=='.'{forward}\nelse{\nturn left}\n}\n\
         stop when you.cell=='E'=>time\nstop on exhausted=>-1\n}"
    ));
}

#[test]
fn comments_stay_and_blank_lines_are_merged() {
    assert_snapshot!(tidy(
        "\n\n# \"First\n\n\n\nwall '#'# a; b\nsimulate {\n\n      # inside\nstop at 1 => \"#\"\n\n}\n# last  "
    ));
}

#[test]
fn a_long_line_is_broken() {
    let terms = ["a_name_that_is_rather_long"; 5];
    assert_snapshot!(tidy(&format!("print {}\nprint [{}]", terms.join(" and "), terms.join(", "))));
}

#[test]
fn a_long_comprehension_is_broken_before_a_clause() {
    let name = "a_name_that_is_rather_long";
    assert_snapshot!(tidy(&format!(
        "print {{p + {name} * d for p in {name} for d in {name} if d != {name}}}\n\
         print [area for area in regions({name}, {name}) if count(area) == {name} by area]\n\
         print min(fewest({name} + 1, {name} - watched({name})) for w in ways)"
    )));
}

#[test]
fn the_rest_of_an_arm_is_indented_under_its_else() {
    let text = "fn f(x) =\n  if x > 0 then 1\n  else x +\n    2 +\n    3\nprint 1 +\n  2\n";
    assert_eq!(tidy(&text.replace("\n    ", "\n")), text);
}

#[test]
fn line_ends_and_samples_are_kept() {
    let sample = "sample \"\"\"\r\n   a  b \r\n\"\"\" => \"1\"\r\n";
    assert_eq!(tidy(&format!("print  1\r\n{sample}")), format!("print 1\r\n{sample}"));
}

#[test]
fn pasted_quotes_are_made_plain() {
    assert_eq!(tidy("print “a”, 2 – 1"), "print \"a\", 2 - 1\n");
}
