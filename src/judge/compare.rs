//! Compares two outputs that hold real numbers.

use itertools::Itertools;

/// Whether the outputs have the same words on the same lines, where a number may be off by the
/// tolerance, either absolutely or relative to the answer's.
pub fn agree_within(output: &str, answer: &str, tolerance: f64) -> bool {
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
    let words_agree = |got: &str, wanted: &str| match (number(got), number(wanted)) {
        (Some(got), Some(wanted)) => (got - wanted).abs() <= tolerance * wanted.abs().max(1.0),
        _ => got == wanted,
    };
    let lines_agree = |got: &str, wanted: &str| {
        all_agree(got.split_whitespace(), wanted.split_whitespace(), words_agree)
    };
    all_agree(output.trim_end().lines(), answer.trim_end().lines(), lines_agree)
}

fn all_agree<'t, I: Iterator<Item = &'t str>>(
    got: I,
    wanted: I,
    agree: impl Fn(&str, &str) -> bool,
) -> bool {
    got.zip_longest(wanted).all(|pair| pair.both().is_some_and(|(got, wanted)| agree(got, wanted)))
}
