//! A wall that the rules have forgotten.

use super::evidence::{Evidence, MapAlphabet};
use crate::diagnostic::{Diagnostic, Fault, Mistake};

/// A `#` that nothing tells apart from the floor.
pub fn forgotten_wall(evidence: &Evidence) -> Option<Fault> {
    let MapAlphabet { plain, span, .. } = evidence.alphabet.as_ref()?;
    if !evidence.has_moves || evidence.has_computed_walls {
        return None;
    }
    let unmentioned: Vec<char> =
        plain.iter().copied().filter(|letter| !evidence.mentioned.contains(letter)).collect();
    let floor_is_named =
        ['.', ' '].iter().any(|floor| plain.contains(floor) && !unmentioned.contains(floor));
    (unmentioned.contains(&'#') && unmentioned.len() > 1 && !floor_is_named).then(|| {
        let message = "`#` is in the map's alphabet, but nothing stops an agent from entering it";
        Diagnostic::mistake(Mistake::Suspicious, message)
            .label(*span, "`#` is never mentioned again")
            .help("add `wall '#'`")
    })
}
