//! Flattens the syntax tree into tokens that know what the layout needs of their surroundings.

use crate::syntax::Rule;
use crate::syntax::concrete::Part;

/// What stands before a token.
#[derive(Default)]
pub struct Gap<'t> {
    pub breaks_line: bool,
    pub has_semicolon: bool,
    /// The comment that ends the previous token's line.
    pub trailing: Option<&'t str>,
    /// The lines in between: comments, and empty text for blank ones.
    pub between: Vec<&'t str>,
}

pub struct Token<'t> {
    pub rule: Rule,
    pub parent: Rule,
    pub text: &'t str,
    pub gap: Gap<'t>,
    /// The index of the bracket that this is inside of, or that it closes.
    pub opener: Option<usize>,
    /// How many brackets this is inside of.
    pub depth: usize,
    /// For a bracket that opens, the index of the token whose line its contents are indented from.
    pub anchor: usize,
    /// Whether it starts a statement, an arm or an item of its bracket.
    pub starts_item: bool,
}

/// The last token is an empty `EOI`, whose gap holds the file's last comments.
pub fn of<'t>(tree: &Part, text: &'t str) -> Vec<Token<'t>> {
    let mut walk = Walk { text, at: 0, tokens: Vec::new(), open: Vec::new(), starts_item: true };
    walk.children(tree, 0);
    walk.push(Rule::EOI, Rule::scenario, text.len(), text.len());
    walk.tokens
}

pub fn is_token(part: &Part) -> bool {
    matches!(part.rule, Rule::text | Rule::line_pattern | Rule::member)
        || part.children.is_empty() && part.rule != Rule::scenario
}

fn opens(rule: Rule) -> bool {
    matches!(rule, Rule::open_brace | Rule::open_paren | Rule::open_square)
}

fn closes(rule: Rule) -> bool {
    matches!(rule, Rule::close_brace | Rule::close_paren | Rule::close_square)
}

struct Walk<'t> {
    text: &'t str,
    at: usize,
    tokens: Vec<Token<'t>>,
    open: Vec<usize>,
    starts_item: bool,
}

impl Walk<'_> {
    /// `owner` is the index of the first token of the part's parent.
    fn children(&mut self, part: &Part, owner: usize) {
        let first = self.tokens.len();
        let depth = self.open.len();
        for child in &part.children {
            self.starts_item |= self.open.len() > depth || part.rule == Rule::scenario;
            if !is_token(child) {
                self.children(child, first);
                continue;
            }
            let index = self.tokens.len();
            self.push(child.rule, part.rule, child.span.start, child.span.end);
            if opens(child.rule) {
                let is_body = matches!(part.rule, Rule::block | Rule::input_block);
                self.tokens[index].anchor = if is_body { owner } else { index };
                self.open.push(index);
            } else if closes(child.rule) {
                self.open.pop();
            }
        }
    }

    fn push(&mut self, rule: Rule, parent: Rule, start: usize, end: usize) {
        let is_first = self.tokens.is_empty();
        let mut gap = Gap::read(&self.text[self.at..start], is_first, rule == Rule::EOI);
        if is_first || self.tokens.last().is_some_and(Token::opens) {
            gap.has_semicolon = false;
            gap.between.drain(..gap.between.iter().take_while(|line| line.is_empty()).count());
        }
        if closes(rule) || rule == Rule::EOI {
            gap.has_semicolon = false;
            gap.between.pop_if(|line| line.is_empty());
        }
        self.tokens.push(Token {
            rule,
            parent,
            text: &self.text[start..end],
            gap,
            opener: self.open.last().copied(),
            depth: self.open.len(),
            anchor: 0,
            starts_item: std::mem::take(&mut self.starts_item),
        });
        self.at = end;
    }
}

impl<'t> Gap<'t> {
    fn read(text: &'t str, is_first: bool, is_last: bool) -> Self {
        let comment = |line: &'t str| line.find('#').map_or("", |at| line[at..].trim_end());
        let mut between: Vec<&str> = text.split('\n').map(comment).collect();
        let breaks_line = between.len() > 1 || is_first || is_last;
        if !is_last {
            between.pop();
        }
        let trailing = (!is_first && !between.is_empty()).then(|| between.remove(0));
        between.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
        Self {
            breaks_line,
            has_semicolon: text.contains(';'),
            trailing: trailing.filter(|comment| !comment.is_empty()),
            between,
        }
    }
}

impl Token<'_> {
    pub fn opens(&self) -> bool {
        opens(self.rule)
    }

    pub fn closes(&self) -> bool {
        closes(self.rule)
    }

    /// What is written between `previous` and this token on one line.
    pub fn separator(&self, previous: &Self) -> &'static str {
        let clings_to_previous = match self.rule {
            Rule::comma | Rule::colon | Rule::member => true,
            Rule::close_paren | Rule::close_square => true,
            Rule::open_paren => matches!(self.parent, Rule::arguments | Rule::parameters),
            Rule::open_square => matches!(self.parent, Rule::index | Rule::field_count),
            Rule::close_brace => self.parent == Rule::braced || previous.opens(),
            _ => self.text == "..",
        };
        let clings_to_next = match previous.rule {
            Rule::open_paren | Rule::open_square | Rule::negate => true,
            Rule::open_brace => previous.parent == Rule::braced,
            _ => previous.text == "..",
        };
        match () {
            _ if self.gap.has_semicolon => "; ",
            _ if clings_to_previous || clings_to_next => "",
            _ => " ",
        }
    }

    pub fn width(&self) -> usize {
        self.text.chars().count()
    }
}
