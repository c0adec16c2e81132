//! Types. A position is a tuple of two or three integers and nothing more.

use std::fmt::{Display, Formatter, Result};
use std::sync::Arc;

use crate::value::{Cells, Grid, Map, Shape, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Int,
    Real,
    Bool,
    Char,
    Text,
    Turn,
    /// A record from the input is a tuple whose fields have names.
    Tuple(Arc<[Type]>, Option<Arc<[String]>>),
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Grid(GridType),
    /// An agent or a member of a group. Its value is the member's number.
    Agent(usize),
    /// The item type of an empty collection, while the checker has yet to see it used.
    Hole(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridType {
    pub of_numbers: bool,
    pub rank: u8,
    pub edges: Edges,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Edges {
    #[default]
    Wall,
    Open,
    Wrap,
    Endless,
}

impl GridType {
    pub fn cell(self) -> Type {
        if self.of_numbers { Type::Int } else { Type::Char }
    }
}

impl Type {
    pub fn tuple(fields: impl IntoIterator<Item = Self>) -> Self {
        Self::Tuple(fields.into_iter().collect(), None)
    }

    pub fn position(rank: u8) -> Self {
        Self::tuple(vec![Self::Int; rank.into()])
    }

    pub fn list(self) -> Self {
        Self::List(Arc::new(self))
    }

    pub fn set(self) -> Self {
        Self::Set(Arc::new(self))
    }

    pub fn map_to(self, value: Self) -> Self {
        Self::Map(Arc::new(self), Arc::new(value))
    }

    /// A *listed grid* has cells that are neither characters nor integers. It is a tuple of a grid
    /// that gives its shape, and the list of its cells in reading order. Its fields have empty names.
    pub fn listed_grid(shape: GridType, cell: Self) -> Self {
        Self::Tuple(
            [Self::Grid(shape), cell.list()].into(),
            Some([String::new(), String::new()].into()),
        )
    }

    /// The type of a listed grid's cells.
    pub fn listed_cell(&self) -> Option<Self> {
        match self {
            Self::Tuple(fields, Some(names)) if names.first().is_some_and(String::is_empty) => {
                fields[1].item()
            }
            _ => None,
        }
    }

    /// The type of the cells of a grid of either kind.
    pub fn cell(&self) -> Option<Self> {
        self.grid().map(GridType::cell).or_else(|| self.listed_cell())
    }

    /// The plainest value of this type.
    pub fn blank(&self) -> Value {
        match self {
            Self::Int | Self::Agent(_) | Self::Hole(_) => Value::Int(0),
            Self::Real => Value::Real(0.0.into()),
            Self::Bool => Value::Bool(false),
            Self::Char => Value::Char(' '),
            Self::Text => Value::text(""),
            Self::Turn => Value::Turn(0),
            Self::Tuple(fields, _) => Value::tuple(fields.iter().map(Self::blank).collect()),
            Self::List(_) => Value::list([]),
            Self::Set(_) => Value::set([]),
            Self::Map(..) => Map::from_iter([]).into(),
            Self::Grid(grid) => {
                let shape = Shape { size: [1; 3], rank: grid.rank };
                Grid::new(shape, Cells::filled(&grid.cell().blank(), 1)).into()
            }
        }
    }

    pub fn fields(&self) -> &[Self] {
        match self {
            Self::Tuple(fields, _) => fields,
            _ => &[],
        }
    }

    /// Whether this is a tuple of integers, on which arithmetic works field by field.
    pub fn is_vector(&self) -> bool {
        matches!(self, Self::Tuple(fields, _) if fields.iter().all(|field| *field == Self::Int))
    }

    /// The number of coordinates, if this is a position.
    pub fn rank(&self) -> Option<u8> {
        Some(self.fields().len() as u8)
            .filter(|_| self.is_vector() && matches!(self.fields().len(), 2 | 3))
    }

    pub fn grid(&self) -> Option<GridType> {
        match self {
            Self::Grid(grid) => Some(*grid),
            _ => None,
        }
    }

    /// The type of what a `for` gets from a value of this type.
    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) | Self::Set(item) => Some(Self::clone(item)),
            Self::Text => Some(Self::Char),
            Self::Map(key, value) => Some(Self::tuple([Self::clone(key), Self::clone(value)])),
            Self::Tuple(fields, _) if fields.iter().all(|field| *field == fields[0]) => {
                fields.first().cloned()
            }
            _ => None,
        }
    }

    /// The types directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Tuple(fields, _) => fields.iter().collect(),
            Self::List(item) | Self::Set(item) => vec![item],
            Self::Map(key, value) => vec![key, value],
            _ => Vec::new(),
        }
    }

    /// Whether this type or any inside it passes the test.
    pub fn mentions(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.mentions(test))
    }

    pub fn has_holes(&self) -> bool {
        self.mentions(&|part| matches!(part, Self::Hole(_)))
    }

    /// Whether a value is a fixed number of machine words.
    pub fn is_flat(&self) -> bool {
        !self.mentions(&|part| {
            matches!(
                part,
                Self::Text | Self::List(_) | Self::Set(_) | Self::Map(..) | Self::Grid(_)
            )
        })
    }

    /// Takes a value of this type from the front of the words, which `Value::flatten` gives.
    /// `collection` reads the word of a leaf that is not flat.
    pub fn value_of(&self, words: &mut &[i64], collection: &impl Fn(&Self, i64) -> Value) -> Value {
        let word = match self {
            Self::Tuple(fields, _) if fields.len() == 2 => {
                let first = fields[0].value_of(words, collection);
                return Value::couple(first, fields[1].value_of(words, collection));
            }
            Self::Tuple(fields, _) => {
                let values = fields.iter().map(|field| field.value_of(words, collection));
                return Value::Tuple(values.collect());
            }
            _ => *words.split_off_first().expect("a value has a word for each leaf"),
        };
        match self {
            Self::Text | Self::List(_) | Self::Set(_) | Self::Map(..) | Self::Grid(_) => {
                collection(self, word)
            }
            _ => self.scalar_of(word),
        }
    }

    /// The inverse of `Value::scalar_word`.
    #[inline]
    pub fn scalar_of(&self, word: i64) -> Value {
        match self {
            Self::Real => Value::Real(f64::from_bits(word as u64).into()),
            Self::Bool => Value::Bool(word != 0),
            Self::Char => Value::character(word as u64),
            Self::Turn => Value::Turn(word as u8),
            _ => Value::Int(word),
        }
    }

    /// The types that are not tuples, of which this one is made, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Tuple(fields, _) => fields.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    /// The number of leaves. Compiled code keeps each in one word.
    pub fn width(&self) -> usize {
        match self {
            Self::Tuple(fields, _) => fields.iter().map(Self::width).sum(),
            _ => 1,
        }
    }

    fn noun(&self, plural: &str) -> String {
        match self {
            Self::Int => format!("integer{plural}"),
            Self::Real => format!("real{plural}"),
            Self::Bool => format!("boolean{plural}"),
            Self::Char => format!("character{plural}"),
            Self::Text => format!("text{plural}"),
            Self::Turn => format!("turn{plural}"),
            _ if let Some(cell) = self.listed_cell() => {
                format!("grid{plural} of {}", cell.noun("s"))
            }
            Self::Tuple(_, Some(names)) => format!("record{plural} of {}", names.join(", ")),
            Self::Tuple(..) if self.rank() == Some(2) => format!("position{plural}"),
            Self::Tuple(..) if self.rank() == Some(3) => format!("3-D position{plural}"),
            Self::Tuple(fields, _) => {
                let fields: Vec<String> = fields.iter().map(|field| field.noun("")).collect();
                format!("tuple{plural} ({})", fields.join(", "))
            }
            Self::List(item) => format!("list{plural} of {}", item.noun("s")),
            Self::Set(item) => format!("set{plural} of {}", item.noun("s")),
            Self::Map(key, value) => {
                format!("map{plural} from {} to {}", key.noun("s"), value.noun("s"))
            }
            Self::Grid(grid) => format!(
                "{}{}grid{plural} of {}",
                if grid.edges == Edges::Endless { "endless " } else { "" },
                if grid.rank == 3 { "3-D " } else { "" },
                grid.cell().noun("s")
            ),
            Self::Agent(_) => format!("agent{plural}"),
            Self::Hole(_) => format!("value{plural}"),
        }
    }
}

/// With its article, as a message uses it: "an integer".
impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let article = match self {
            Self::Text => "",
            Self::Int | Self::Agent(_) | Self::Grid(GridType { edges: Edges::Endless, .. }) => {
                "an "
            }
            _ => "a ",
        };
        write!(out, "{article}{}", self.noun(""))
    }
}
