//! What a library function takes and gives. `docs/library.md` explains the notation.

use std::fmt::{Display, Formatter, Result};

use itertools::Itertools;

/// A type, parts of which each call chooses.
#[derive(Clone, Copy, PartialEq)]
pub enum Scheme {
    Int,
    Real,
    Bool,
    Char,
    Text,
    Turn,
    Tuple(&'static [Scheme]),
    /// As a parameter, anything that `for` goes over.
    List(&'static Scheme),
    Set(&'static Scheme),
    Map(&'static Scheme, &'static Scheme),
    /// A grid with these cells and this many dimensions.
    GridOf(&'static Scheme, u8),

    // Any type, and the same one throughout a signature.
    T,
    U,
    K,
    V,
    /// A number, or a tuple of integers.
    N,
    /// Any grid. It chooses `Pos` and `Cell`.
    Grid,
    Pos,
    Cell,
    /// One cell, or a collection of them.
    Cells,

    // The rest are only shown. The rows that have them check their own arguments.
    Agent,
    Callback,
    Action,
    Optional(&'static Scheme),
    /// More parameters like the one before.
    More,
}

/// A name, which may be empty, and a type.
pub type Parameter = (&'static str, Scheme);

#[derive(PartialEq)]
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    pub result: Scheme,
}

impl Scheme {
    fn mentions_cells(&self) -> bool {
        match self {
            Self::Cell | Self::Cells => true,
            Self::List(inner) | Self::Set(inner) | Self::Optional(inner) => inner.mentions_cells(),
            Self::Map(key, value) => key.mentions_cells() || value.mentions_cells(),
            Self::Tuple(fields) => fields.iter().any(Self::mentions_cells),
            _ => false,
        }
    }

    /// Whether it is a list, a set, a map or a grid.
    pub fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Map(..) | Self::GridOf(..) | Self::Grid)
    }
}

impl Signature {
    /// Whether the current grid is the first argument when the call gives none.
    pub fn takes_grid(&self) -> bool {
        matches!(self.parameters, [(_, Scheme::Grid), ..])
    }

    /// Whether it takes or gives cells of its grid.
    pub fn mentions_cells(&self) -> bool {
        self.result.mentions_cells() || self.parameters.iter().any(|(_, own)| own.mentions_cells())
    }
}

impl Display for Scheme {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::Tuple(fields) => return write!(out, "({})", fields.iter().format(", ")),
            Self::List(item) => return write!(out, "[{item}]"),
            Self::Set(item) => return write!(out, "{{{item}}}"),
            Self::Map(key, value) => return write!(out, "{{{key}: {value}}}"),
            Self::Optional(inner) => return write!(out, "{inner}?"),
            Self::GridOf(cell, rank) => {
                let depth = if *rank == 3 { "3-D " } else { "" };
                return match cell {
                    Self::Char => write!(out, "{depth}character grid"),
                    Self::Int => write!(out, "{depth}number grid"),
                    _ => write!(out, "{depth}grid of {cell}"),
                };
            }
            Self::Int => "int",
            Self::Real => "real",
            Self::Bool => "bool",
            Self::Char => "char",
            Self::Text => "text",
            Self::Turn => "turn",
            Self::T => "T",
            Self::U => "U",
            Self::K => "K",
            Self::V => "V",
            Self::N => "N",
            Self::Grid => "grid",
            Self::Pos => "pos",
            Self::Cell => "cell",
            Self::Cells => "cells",
            Self::Agent => "agent",
            Self::Callback => "fn",
            Self::Action => "action",
            Self::More => "…",
        })
    }
}

/// Such as `take(xs: [T], n: int) -> [T]`.
impl Display for Signature {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let parameters = self.parameters.iter().format_with(", ", |(name, scheme), write| {
            if name.is_empty() { write(scheme) } else { write(&format_args!("{name}: {scheme}")) }
        });
        write!(out, "{}({parameters}) -> {}", self.name, self.result)
    }
}
