//! The input format: one declaration for the reader, the validator and the generator.

use super::{Expr, Slot, Token};
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub struct InputFormat {
    pub cases: Cases,
    /// Empty in a scenario that reads nothing.
    pub items: Vec<Item>,
    /// Conditions on a whole case, each with the message for when it is false.
    pub requirements: Vec<(Expr, Expr)>,
    pub assumptions: Vec<(String, Span)>,
    /// For each `skip`, the slot for a line's text and the condition that makes the line a comment.
    pub comments: Vec<(Slot, Expr)>,
}

#[derive(Clone, Debug, Default)]
pub enum Cases {
    #[default]
    One,
    Counted(Option<Box<Limits>>),
    Until(String),
    ToTheEnd,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Line(Vec<LinePart>),
    Records(Records),
    Grid(GridFormat),
    /// All remaining characters, without blanks and line ends.
    Rest(Slot, Vec<char>),
}

#[derive(Clone, Debug)]
pub enum LinePart {
    Literal(String),
    Field(Box<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub slot: Slot,
    pub token: Token,
    /// A list's length, or `Some(None)` for all that the line holds.
    pub count: Option<Option<Expr>>,
    pub limits: Option<Limits>,
    /// The characters that a `char`, `word` or `text` may hold.
    pub letters: Option<Vec<char>>,
    /// The value when the line is missing. All of a line's fields have one, or none has.
    pub default: Option<Expr>,
}

/// The puzzle's limits on a number, both ends included.
#[derive(Clone, Debug)]
pub struct Limits {
    pub low: Expr,
    pub high: Expr,
    pub span: Span,
}

/// A list of records, each read by `items`.
#[derive(Clone, Debug)]
pub struct Records {
    pub name: String,
    pub slot: Slot,
    pub count: Option<Expr>,
    pub until: Option<String>,
    pub items: Vec<Item>,
    pub requirements: Vec<(Expr, Expr)>,
    /// The slots that `items` fill, in the record's order.
    pub fields: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct GridFormat {
    pub slot: Slot,
    /// For each axis (levels if there are three, rows, columns) its length, where that is given.
    pub size: Vec<Option<Expr>>,
    /// For each axis the limits that `sized` states.
    pub limits: Vec<Option<Limits>>,
    pub spaced: bool,
    pub padded: bool,
    /// Whether rows may be written with run lengths.
    pub compressed: bool,
    pub alphabet: Alphabet,
    /// Whether printable characters past ASCII are cells too, though the alphabet does not list them.
    pub takes_any: bool,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
pub enum Alphabet {
    /// Without the marks.
    Letters(Vec<char>),
    Numbers(Box<Limits>),
}

/// Cells of which a grid holds a stated number.
#[derive(Clone, Debug)]
pub struct Mark {
    pub count: Limits,
    /// Character codes, or numbers.
    pub cells: Vec<i64>,
}

impl Item {
    pub fn as_line(&self) -> Option<&[LinePart]> {
        if let ItemKind::Line(parts) = &self.kind { Some(parts) } else { None }
    }

    /// Whether it is a line with defaults.
    pub fn is_optional(&self) -> bool {
        self.as_line().is_some_and(LinePart::is_optional)
    }

    /// Whether it can take up no line: it is optional, or a list that may be empty.
    pub fn may_be_absent(&self) -> bool {
        match &self.kind {
            ItemKind::Line(parts) => {
                self.is_optional() || parts.len() == 1 && LinePart::ends_in_counted_list(parts)
            }
            ItemKind::Records(records) => records.until.is_none(),
            ItemKind::Grid(_) | ItemKind::Rest(..) => false,
        }
    }

    /// The sizes, limits, defaults and requirements that reading this item works out.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Vec::new();
        match &self.kind {
            ItemKind::Line(parts) => {
                for field in LinePart::fields(parts) {
                    exprs.extend(field.count.iter().flatten().chain(&field.default));
                    exprs.extend(field.limits.iter().flat_map(Limits::ends));
                }
            }
            ItemKind::Records(records) => {
                exprs.extend(&records.count);
                exprs.extend(records.items.iter().flat_map(Self::exprs));
                exprs.extend(records.requirements.iter().flat_map(|(test, text)| [test, text]));
            }
            ItemKind::Grid(format) => {
                exprs.extend(format.size.iter().flatten());
                exprs.extend(format.limits.iter().flatten().flat_map(Limits::ends));
                exprs.extend(format.marks.iter().flat_map(|mark| mark.count.ends()));
                if let Alphabet::Numbers(limits) = &format.alphabet {
                    exprs.extend(limits.ends());
                }
            }
            ItemKind::Rest(..) => {}
        }
        exprs
    }

    /// The slots that reading this item fills.
    pub fn slots(&self) -> Vec<Slot> {
        match &self.kind {
            ItemKind::Line(parts) => LinePart::fields(parts).map(|field| field.slot).collect(),
            ItemKind::Records(Records { slot, .. })
            | ItemKind::Grid(GridFormat { slot, .. })
            | ItemKind::Rest(slot, _) => vec![*slot],
        }
    }
}

impl Limits {
    pub fn ends(&self) -> [&Expr; 2] {
        [&self.low, &self.high]
    }
}

impl LinePart {
    pub fn as_field(&self) -> Option<&Field> {
        match self {
            Self::Field(field) => Some(field),
            Self::Literal(_) => None,
        }
    }

    pub fn fields(parts: &[Self]) -> impl Iterator<Item = &Field> {
        parts.iter().filter_map(Self::as_field)
    }

    pub fn is_optional(parts: &[Self]) -> bool {
        Self::fields(parts).any(|field| field.default.is_some())
    }

    pub fn ends_in_counted_list(parts: &[Self]) -> bool {
        parts
            .last()
            .and_then(Self::as_field)
            .is_some_and(|field| matches!(field.count, Some(Some(_))))
    }

    /// Whether the part at this index is a blank that an empty list before it leaves with nothing to part.
    pub fn is_spare_blank(parts: &[Self], index: usize) -> bool {
        let is_list_apart = match &parts[..index] {
            [.., Self::Literal(before), _] => before.ends_with(' '),
            before => before.len() == 1,
        };
        is_list_apart && matches!(&parts[index], Self::Literal(text) if text.trim().is_empty())
    }

    /// What the line starts with, if that is a single field.
    pub fn opening(parts: &[Self]) -> Option<Token> {
        parts.first()?.as_field().filter(|field| field.count.is_none()).map(|field| field.token)
    }
}

impl Token {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Real)
    }
}

impl GridFormat {
    /// The characters that are not cells in a `compressed` grid.
    pub const RUN_LENGTH_SYMBOLS: &str = "0123456789()|";

    /// Every character that a cell may hold, marks included. Empty for a grid of numbers.
    pub fn letters(&self) -> Vec<char> {
        let Alphabet::Letters(plain) = &self.alphabet else { return Vec::new() };
        let marks = self
            .marks
            .iter()
            .flat_map(|mark| &mark.cells)
            .filter_map(|cell| char::from_u32(*cell as u32));
        plain.iter().copied().chain(marks.filter(|mark| !plain.contains(mark))).collect()
    }
}
