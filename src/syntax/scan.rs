//! One pass over the text before the grammar sees it.
//!
//! It blanks out comments and the newlines inside brackets, byte for byte so that spans stay true.
//! It also reports what a grammar reports badly: unclosed brackets and quotes, and nesting so deep
//! that a recursive parser would overflow its stack.

use super::quotes::{Kind, Piece, escaped_length, pieces};
use crate::diagnostic::{Diagnostic, Fallible, Fault, Mistake, Span};
use crate::encoding::{compound_message, first_compound};
use crate::limits;

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Block,
    /// Brackets in an expression, with the byte that closes them.
    Brackets(u8),
    Text,
    Insertion,
}

struct Open {
    region: Region,
    at: usize,
    /// The length of the enclosing chain of operators.
    chain: usize,
    chain_at_if: Option<usize>,
}

struct Scanner<'t> {
    text: &'t str,
    code: Vec<u8>,
    at: usize,
    open: Vec<Open>,
    /// The latest word or punctuation.
    previous: &'t str,
    chain: usize,
    chain_at_if: Option<usize>,
}

pub fn blank_out(text: &str) -> Fallible<String> {
    let mut scanner = Scanner {
        text,
        code: text.into(),
        at: 0,
        open: Vec::new(),
        previous: "\n",
        chain: 0,
        chain_at_if: None,
    };
    for piece in pieces(text) {
        // A word is scanned whole at its first letter.
        if piece.span.start == scanner.at {
            scanner.scan(&piece)?;
        }
    }
    if !scanner.open.is_empty() {
        return Err(scanner.unclosed());
    }
    Ok(String::from_utf8(scanner.code).expect("only whole characters are blanked"))
}

impl<'t> Scanner<'t> {
    fn region(&self) -> Region {
        self.open.last().map_or(Region::Block, |open| open.region)
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn here(&self, length: usize) -> Span {
        Span::new(self.at, self.at + length)
    }

    fn blank(&mut self, length: usize) {
        self.code[self.at..self.at + length].fill(b' ');
        self.at += length;
    }

    fn scan(&mut self, piece: &Piece<'t>) -> Fallible<()> {
        match piece.kind {
            Kind::Code | Kind::CommentEnd | Kind::Brace => return self.scan_code(),
            Kind::Comment => self.code[piece.span.start..piece.span.end].fill(b' '),
            Kind::RawText { is_closed: false } => {
                return Err(Diagnostic::mistake(
                    Mistake::Unclosed,
                    "this `\"\"\"` is never closed",
                )
                .at(self.here(3)));
            }
            Kind::BadCharacter { .. } => return Err(self.bad_character()),
            Kind::RawText { .. } | Kind::Character => self.previous = piece.text,
            Kind::OpenText => {
                self.enter(Region::Text)?;
                self.previous = piece.text;
            }
            Kind::InText { .. } => {}
            Kind::CloseText => self.leave(),
            Kind::OpenInsertion => self.enter(Region::Insertion)?,
        }
        self.at = piece.span.end;
        Ok(())
    }

    fn scan_code(&mut self) -> Fallible<()> {
        let rest = self.rest();
        let first = rest.chars().next().unwrap_or('\n');
        let in_text = self.open.iter().any(|open| open.region == Region::Text);
        let mut length = first.len_utf8();
        match first {
            '\n' | '#' if in_text => return Err(self.unclosed()),
            '\n' if self.region() == Region::Block => self.end_line(),
            _ if first.is_whitespace() => {
                self.blank(length);
                return Ok(());
            }
            '(' => self.enter(Region::Brackets(b')'))?,
            '[' => self.enter(Region::Brackets(b']'))?,
            '{' if self.expects_value() => self.enter(Region::Brackets(b'}'))?,
            '{' => self.enter(Region::Block)?,
            ')' | ']' | '}' => self.close(first as u8)?,
            ',' | ';' => self.end_chain(),
            '/' if rest.starts_with("//") => return Err(self.double_slash()),
            _ if first.is_ascii_alphanumeric() || first == '_' => {
                length = rest
                    .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .unwrap_or(rest.len());
                if matches!(
                    &rest[..length],
                    "if" | "else" | "not" | "and" | "or" | "in" | "on" | "meets" | "match"
                ) {
                    self.lengthen_chain()?;
                }
                match &rest[..length] {
                    "if" => self.chain_at_if = Some(self.chain),
                    // An arm is as deep as its `if`, whatever the arms before it held.
                    "else" => self.chain = self.chain_at_if.take().unwrap_or(self.chain),
                    _ => {}
                }
            }
            _ if first.is_ascii_graphic() => self.lengthen_chain()?,
            _ => return Err(self.stray(first)),
        }
        if first != '\n' {
            self.previous = &rest[..length];
        }
        self.at += length;
        Ok(())
    }

    /// Whether a `{` here opens a set or a map, and not a block.
    fn expects_value(&self) -> bool {
        matches!(
            self.previous,
            "=" | "+" | "-" | "&" | "|" | "," | ":" | "(" | "[" | "in" | "at" | "then" | "print"
        )
    }

    /// A chain goes on over a line end after an operator, or before `else`, `and`, `or` and `then`.
    fn end_line(&mut self) {
        let after_operator = matches!(
            self.previous,
            "if" | "else" | "then" | "not" | "and" | "or" | "in" | "on" | "meets"
        ) || self.previous.len() == 1 && "+-*/%&|<>=.".contains(self.previous);
        let next = self.rest()[1..].trim_start_matches([' ', '\t', '\r']);
        let goes_on =
            ["else", "and", "or", "then", "\n", "#"].iter().any(|start| next.starts_with(start));
        if !after_operator && !goes_on {
            self.end_chain();
        }
    }

    fn end_chain(&mut self) {
        self.chain = self.open.last().map_or(0, |open| open.chain);
        self.chain_at_if = None;
    }

    fn lengthen_chain(&mut self) -> Fallible<()> {
        self.chain += 1;
        if self.chain > limits::CHAIN {
            let message = format!(
                "this statement chains more than {} operators, which is the limit",
                limits::CHAIN
            );
            return Err(Diagnostic::limit(message)
                .at(self.here(1))
                .help("name some of its parts with `const`"));
        }
        Ok(())
    }

    fn enter(&mut self, region: Region) -> Fallible<()> {
        if self.open.len() == limits::NESTING {
            let message = format!(
                "brackets are nested more than {} deep, which is the limit",
                limits::NESTING
            );
            return Err(Diagnostic::limit(message).at(self.here(1)));
        }
        self.open.push(Open {
            region,
            at: self.at,
            chain: self.chain,
            chain_at_if: self.chain_at_if.take(),
        });
        Ok(())
    }

    fn leave(&mut self) {
        (self.chain, self.chain_at_if) =
            self.open.pop().map_or((0, None), |open| (open.chain, open.chain_at_if));
    }

    fn close(&mut self, bracket: u8) -> Fallible<()> {
        let expected = match self.open.last().map(|open| open.region) {
            Some(Region::Brackets(closer)) => closer,
            Some(_) => b'}',
            None => {
                return Err(Diagnostic::mistake(
                    Mistake::Unopened,
                    format!("this `{}` closes nothing", bracket as char),
                )
                .at(self.here(1)));
            }
        };
        if bracket != expected {
            return Err(self
                .unclosed()
                .label(self.here(1), format!("expected `{}` before this", expected as char)));
        }
        self.leave();
        self.chain += usize::from(bracket != b'}');
        Ok(())
    }

    fn unclosed(&self) -> Fault {
        let insertion = self.open.iter().find(|open| open.region == Region::Insertion);
        let open = insertion.or(self.open.last()).expect("something is open");
        let opener = &self.text[open.at..=open.at];
        let fault =
            Diagnostic::mistake(Mistake::Unclosed, format!("this `{opener}` is never closed"))
                .at(Span::new(open.at, open.at + 1));
        let line = self.text[open.at..].lines().next().unwrap_or_default();
        match open.region {
            Region::Insertion => fault
                .help("in text, `{` starts a value to insert; write `\\{` for the brace itself"),
            Region::Text if line.contains(['“', '”']) => {
                fault.help("a curly quote does not close a straight one; write `\"`")
            }
            Region::Text => fault
                .help("text ends on its own line; `\\n` is a line break, and `\\\\` a backslash"),
            _ => fault,
        }
    }

    fn bad_character(&self) -> Fault {
        let rest = self.rest();
        if let Some((0, cluster)) = rest[1..].lines().next().and_then(first_compound) {
            let fault = Diagnostic::mistake(Mistake::Syntax, compound_message(cluster));
            return fault.at(self.here(1 + cluster.len()));
        }
        let help = if rest[1..].starts_with('\\') {
            "write a backslash as '\\\\'"
        } else {
            "text of any other length goes in double quotes"
        };
        Diagnostic::mistake(Mistake::Syntax, "single quotes hold exactly one character")
            .at(self.here(1 + escaped_length(&rest[1..])))
            .help(help)
    }

    fn double_slash(&self) -> Fault {
        Diagnostic::mistake(Mistake::Syntax, "`//` is not an operator")
            .at(self.here(2))
            .help("`/` already rounds integers down, and a comment starts with `#`")
    }

    fn stray(&self, character: char) -> Fault {
        let message = format!("unexpected character `{}`", character.escape_debug());
        let fault =
            Diagnostic::mistake(Mistake::Syntax, message).at(self.here(character.len_utf8()));
        let plain = match character {
            '…' => "..",
            '≤' => "<=",
            '≥' => ">=",
            '≠' => "!=",
            '×' => "*",
            '⇒' | '→' => "=>",
            _ => return fault,
        };
        fault.help(format!("this looks pasted from a page; write `{plain}`"))
    }
}
