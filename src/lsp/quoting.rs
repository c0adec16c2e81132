//! Tells code from comments and quotes. Unlike the parser's scan, it gets over a broken line.

/// Whether a word typed at this offset would be code. One in a text's `{…}` is.
pub fn is_code_at(text: &str, offset: usize) -> bool {
    // The quotes that are open on this line, and the braces inside them.
    let mut open: Vec<char> = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next().filter(|_| at < offset) {
        let rest = &text[at..];
        let through = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len() + 1, |length| from + length + end.len())
        };
        let mut length = first.len_utf8();
        match (open.last(), first) {
            (_, '\n') => open.clear(),
            (Some('"' | '\''), '\\') => {
                length += rest[1..].chars().next().map_or(0, char::len_utf8)
            }
            (Some('"'), '"') | (Some('\''), '\'') | (Some('{'), '}') => _ = open.pop(),
            (Some('"' | '{'), '{') => open.push(first),
            (Some('"' | '\''), _) => {}
            (None, '#') => length = through("\n", 1),
            (None, '"') if rest.starts_with("\"\"\"") => length = through("\"\"\"", 3),
            (_, '"' | '\'') => open.push(first),
            _ => {}
        }
        at += length;
        if at > offset {
            return false;
        }
    }
    matches!(open.last(), None | Some('{'))
}
