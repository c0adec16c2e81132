//! Quick fixes. Whatever code an error's help quotes is tried in the place of the mistake, and
//! offered if the scenario then has fewer errors.

use itertools::Itertools;

use crate::diagnostic::{Cause, Fault, Span};
use crate::editor::is_letter;

/// The pieces of code in the help, and the names that they begin with.
fn quoted(help: &str) -> Vec<&str> {
    let pieces =
        help.split('`').skip(1).step_by(2).chain(help.rsplit_once(": ").map(|(_, last)| last));
    let with_name =
        |piece| [piece, str::split(piece, |letter| !is_letter(letter)).next().unwrap_or_default()];
    pieces
        .flat_map(with_name)
        .filter(|piece| !piece.is_empty() && !piece.contains(['`', '…']))
        .unique()
        .collect()
}

/// For the errors that touch `wanted`: what to replace, and by what.
pub fn fixes(
    text: &str,
    wanted: Span,
    diagnose: impl Fn(&str) -> Vec<Fault>,
) -> Vec<(Span, String)> {
    let errors = |text: &str| {
        diagnose(text).into_iter().filter(|fault| fault.cause != Cause::Warning).collect_vec()
    };
    let faults = errors(text);
    let mut fixes = Vec::new();
    for fault in &faults {
        let Some((place, help)) = fault.place_in_scenario().zip(fault.help.as_ref()) else {
            continue;
        };
        let Some(old) = text
            .get(place.start..place.end)
            .filter(|_| place.start <= wanted.end && wanted.start <= place.end)
        else {
            continue;
        };
        let is_name = |code: &str| code.chars().all(is_letter);
        let mends = |new: &&str| {
            let fixed = [&text[..place.start], new, &text[place.end..]].concat();
            is_name(old) == is_name(new) && errors(&fixed).len() < faults.len()
        };
        fixes.extend(quoted(help).into_iter().filter(mends).map(|new| (place, new.to_owned())));
    }
    fixes
}
