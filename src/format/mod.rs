//! The formatter. It changes only what stands between tokens, so it needs no case for each
//! statement, and text, samples and comments come through as they were written.

mod lines;
mod print;
#[cfg(test)]
mod tests;
mod tokens;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::syntax::Retyped;
use crate::syntax::concrete::{self, Part};

const COLUMNS: usize = 100;
const INDENT: usize = 2;

/// The scenario in the one style, with plain quotes and dashes. Only its syntax has to be right.
pub fn format(text: &str) -> Fallible<String> {
    limits::with_stack(|| {
        limits::scenario(text.len())?;
        let retyped = Retyped::of(text)?;
        let text = retyped.text.as_str();
        let tree = concrete::parse(text).map_err(|fault| retyped.relocate(fault))?;
        let mut tokens = tokens::of(&tree, text);
        let lines = lines::lay_out(&mut tokens);
        let is_crlf = text.rsplit_once('\n').is_some_and(|(before, _)| before.ends_with('\r'));
        let formatted = print::print(&tokens, &lines, if is_crlf { "\r\n" } else { "\n" });
        match concrete::parse(&formatted) {
            Ok(new) if same_syntax((&tree, text), (&new, &formatted)) => Ok(formatted),
            _ => Err(Diagnostic::scenario("formatting would change what this scenario means")
                .help("this is a fault in gridrule, and the text is left as it is")),
        }
    })
}

fn same_syntax((old, old_text): (&Part, &str), (new, new_text): (&Part, &str)) -> bool {
    let mut children = old.children.iter().zip(&new.children);
    old.rule == new.rule
        && old.children.len() == new.children.len()
        && (!tokens::is_token(old) || old.text(old_text) == new.text(new_text))
        && children.all(|(old, new)| same_syntax((old, old_text), (new, new_text)))
}
