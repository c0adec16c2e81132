//! Puts a parse failure into the language's own words.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use crate::diagnostic::{Diagnostic, Fault, Mistake, Span, closest, one_of};
use crate::words::{self, Class};

pub fn explain(error: &Error<Rule>, code: &str) -> Fault {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let token = token_at(code, at);
    let found = match token {
        "" => "the end of the file".to_owned(),
        "\n" => "the end of the line".to_owned(),
        _ => format!("`{token}`"),
    };
    let expected = expectations(rules);
    let message = match expected.as_slice() {
        [] => format!("did not expect {found} here"),
        _ => format!("expected {}, but found {found}", one_of(&expected)),
    };
    let fault = Diagnostic::mistake(Mistake::Syntax, message)
        .at(Span::new(at, at + token.trim_end().len()));
    match hint(code, at, token, &expected) {
        Some(help) => fault.help(help),
        None => fault,
    }
}

fn token_at(code: &str, at: usize) -> &str {
    let rest = &code[at..];
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let symbol = ["=>", "==", "!=", "<=", ">=", "+=", "-=", ".."]
        .iter()
        .find(|symbol| rest.starts_with(**symbol));
    let first = rest.chars().next().map_or(0, char::len_utf8);
    &rest[..symbol.map_or(word.max(first), |symbol| symbol.len())]
}

fn expectations(rules: &[Rule]) -> Vec<String> {
    // What could merely lengthen a finished expression is noise beside what must follow it.
    let lengthens = |rule: &Rule| match rule {
        Rule::operator | Rule::member | Rule::k_else | Rule::EOI => true,
        Rule::open_paren | Rule::open_square => rules.contains(&Rule::member),
        // Any first word could be a variable's name.
        Rule::equals | Rule::comma => rules.contains(&Rule::update),
        _ => false,
    };
    let needed: Vec<Rule> = rules.iter().copied().filter(|rule| !lengthens(rule)).collect();
    let mut words: Vec<String> = Vec::new();
    for word in
        if needed.is_empty() { rules } else { &needed }.iter().filter_map(|rule| describe(*rule))
    {
        if !words.contains(&word) {
            words.push(word);
        }
    }
    words
}

fn describe(rule: Rule) -> Option<String> {
    let words = match rule {
        Rule::statement | Rule::scenario | Rule::naming_return => "a statement",
        Rule::expr | Rule::operand | Rule::choice | Rule::entry | Rule::lone_expression => {
            "a value"
        }
        Rule::name | Rule::pattern | Rule::field | Rule::setting => "a name",
        Rule::text | Rule::line_pattern | Rule::raw_text => "text in double quotes",
        Rule::character => "a character in single quotes",
        Rule::integer | Rule::real => "a number",
        Rule::step_arm | Rule::value_arm | Rule::arm_head => "an arm such as `'#' => …`",
        Rule::grid_size => "a size such as `rows by cols`",
        Rule::mark => "a mark such as `one 'S'`",
        Rule::operator => "an operator",
        Rule::end | Rule::EOI => "the end of the line",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::quote => "`\"`",
        Rule::arrow => "`=>`",
        Rule::equals => "`=`",
        Rule::open_paren => "`(`",
        Rule::close_paren => "`)`",
        Rule::open_square => "`[`",
        Rule::close_square => "`]`",
        Rule::open_brace => "`{`",
        Rule::close_brace => "`}`",
        _ => return format!("{rule:?}").strip_prefix("k_").map(|keyword| format!("`{keyword}`")),
    };
    Some(words.to_owned())
}

fn hint(code: &str, at: usize, token: &str, expected: &[String]) -> Option<String> {
    let before = code[..at].trim_end_matches(' ');
    // Only an arrow may stand on the line after its statement.
    let before = if expected == ["`=>`"] { before.trim_end() } else { before };
    let statement = before.rsplit(['\n', ';', '{']).next().unwrap_or("").trim();
    let first_word = statement.split([' ', '(']).next().unwrap_or("");
    let expects = |word: &str| expected.iter().any(|item| item == word);
    let fixed = match (first_word, token) {
        (_, "=") if before.ends_with(['+', '-', '*', '/', '%']) => {
            "a value is needed here, and not a change: write `x + 1` for `x += 1`"
        }
        (_, "=" | "{") if statement.contains("fn(") => {
            "a function needs a name: declare `fn alike(p, q) = …`, and pass `alike`"
        }
        (_, "default")
            if before.rsplit(['\n', ';']).next().is_some_and(|own| own.contains("tally ")) =>
        {
            "a tally cannot be a map: add to a list, and use `counts` in the result"
        }
        (_, "=") if !expects("`=`") => "compare with `==`",
        ("", "+" | "*" | "/" | "%" | "|" | "&") if before.ends_with('\n') => {
            "to go on in the next line, put the operator at the end of the line above"
        }
        (_, "then") => "an `if` among actions takes a block: `if condition { … }`",
        (_, "if")
            if expects("`for`")
                && statement.rsplit_once(" for ").is_some_and(|(_, own)| own.contains(" if ")) =>
        {
            "a `for` takes one `if`: join the conditions with `and`"
        }
        (_, "if" | "else") if expects("`)`") => {
            "a conditional value is written `if condition then a else b`"
        }
        ("lines", _) if expects("`{`") => "write a pattern: `lines n points \"{row} {col}\"`",
        ("stop", ",") => "a stop gives one value: write `\"{a} {b}\"`, or the tuple `(a, b)`",
        ("stop", "at") => "compare the position: `robot.pos == (0, 0)`",
        _ if token.starts_with(|c: char| c.is_ascii_digit())
            && token.contains(char::is_alphabetic) =>
        {
            "write a number out, such as `1_000_000_000`, `0xff` or `0b101`"
        }
        _ if statement
            .rsplit_once('.')
            .is_some_and(|(_, last)| words::of(Class::Action).any(|own| own == last)) =>
        {
            "to have another agent act, write `as cow { forward }`"
        }
        ("stop", _) if expects("`=>`") => "a stop gives the run's value: `stop when … => time`",
        _ => "",
    };
    if !fixed.is_empty() {
        return Some(fixed.to_owned());
    }
    let keywords = expected.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
    let misspelt_opening = || {
        closest(first_word, words::of(Class::Declaration).chain(words::of(Class::Action)))
            .filter(|word| *word != first_word && statement == first_word)
    };
    misspelt_opening()
        .or_else(|| closest(token, keywords))
        .map(|word| format!("did you mean `{word}`?"))
}
