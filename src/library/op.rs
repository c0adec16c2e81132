//! The operations of the IR. `apply` defines them for every engine.

use std::sync::Arc;

use super::arithmetic::each;
use super::{Arithmetic, Body, Comparison, Function, collections, grids, texts};
use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::limits;
use crate::value::{Format, Map, Point, Shape, Value, volume};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Not,
    /// The flag says whether the scenario uses `never`.
    ToReal(bool),
    Negate,
    Abs,
    Sign,
    Arithmetic(Arithmetic),
    /// Arithmetic in a scenario that uses `never`.
    Saturating(Arithmetic),
    Compare(Comparison),
    Min,
    Max,
    /// A direction and a turn.
    Rotate,

    Tuple,
    Field(usize),
    List,
    Set,
    /// From tuples of key and value.
    Map,
    /// The list of what a `for` would get.
    Items,
    Range,
    /// A grid, a position and a direction.
    Ray,
    Positions,
    /// The positions between two corners.
    Rectangle,
    Enumerate,
    Zip,
    Pairs,
    Reversed,
    Take,
    Drop,

    Length,
    /// A list, text, map or grid, and a key.
    Index,
    /// `Index`, with a value for when the key is absent.
    Lookup,
    /// A collection and an item.
    Contains,
    /// A copy of a list, map or grid with one key set.
    Replaced,
    /// A list or text, and the first and last index.
    Slice,
    /// Lists, or characters and text, end to end.
    Concat,
    /// A list or text, and a count.
    Repeated,
    Union,
    Difference,
    Intersection,
    /// A group's member numbers, sorted by the list of positions.
    ReadingOrder,

    /// A grid and a position.
    Inside,
    Size,
    /// A grid, and a cell or a collection of them.
    FindAll,
    /// The number of items of `FindAll`.
    CountCells,
    /// A grid with this background, or with none if there is no second argument.
    Background,

    /// A value as text. The flag says whether the scenario uses `never`.
    Format(Format, bool),
    /// Always an error, with this help.
    Fail(&'static str),
    Library(&'static Function),
}

impl Op {
    /// Whether the checker should compute this now, which it must not when the result is large.
    pub fn folds(self, args: &[&Value]) -> bool {
        match self {
            Self::Range => Walk::range(args[0], args[1]).len() <= 128,
            Self::Rectangle => volume((args[0].as_point(), args[1].as_point())) <= 128,
            Self::Pairs => args[0].as_list().len() <= 16,
            Self::Repeated => args[1].as_int() <= 128,
            Self::Library(function) => !function.signature.result.is_container(),
            _ => true,
        }
    }

    #[inline(always)]
    pub fn apply(self, args: &[&Value]) -> Fallible<Value> {
        Ok(match self {
            Self::Not => Value::Bool(!args[0].as_bool()),
            Self::Arithmetic(arithmetic) => arithmetic.apply(args[0], args[1])?,
            Self::Compare(comparison) => Value::Bool(comparison.holds(args[0], args[1])),
            Self::Field(index) => args[0].field(index),
            Self::Index => collections::index(args[0], args[1])?,
            Self::Inside => {
                Value::Bool(args[0].as_grid().shape.index(args[1].as_point()).is_some())
            }
            _ => self.apply_rarer(args)?,
        })
    }

    #[inline(never)]
    fn apply_rarer(self, args: &[&Value]) -> Fallible<Value> {
        let all = || args.iter().copied().cloned();
        Ok(match self {
            Self::Not
            | Self::Arithmetic(_)
            | Self::Compare(_)
            | Self::Field(_)
            | Self::Index
            | Self::Inside => unreachable!("`apply` has these"),
            Self::ToReal(false) => Value::real(args[0].as_int() as f64)?,
            Self::ToReal(true) => {
                Value::Real(super::arithmetic::extended_real(args[0].as_int()).into())
            }
            Self::Negate => each(args[0], i64::checked_neg, |real| -real)?,
            Self::Abs => each(args[0], i64::checked_abs, f64::abs)?,
            Self::Sign => each(
                args[0],
                |number| Some(number.signum()),
                |real| if real == 0.0 { 0.0 } else { real.signum() },
            )?,
            Self::Saturating(arithmetic) => arithmetic.saturating(args[0], args[1])?,
            Self::Min => args[0].min(args[1]).clone(),
            Self::Max => args[0].max(args[1]).clone(),
            Self::Rotate => grids::rotate(args[0], args[1])?,
            Self::Tuple => match args {
                [first, second] => Value::couple(Value::clone(first), Value::clone(second)),
                _ => Value::Tuple(all().collect()),
            },
            Self::List => Value::list(all()),
            Self::Set => Value::set(all()),
            Self::Map => {
                all().map(|entry| (entry.field(0), entry.field(1))).collect::<Map>().into()
            }
            Self::Items => Value::List(args[0].items()?),
            Self::Range | Self::Ray | Self::Positions => {
                let walk = Walk::of(self, args)?;
                limits::collection(walk.len())?;
                Value::list(walk)
            }
            Self::Rectangle => grids::rectangle(args)?,
            Self::Enumerate => collections::enumerate(args[0]),
            Self::Zip => collections::zip(args[0], args[1]),
            Self::Pairs => collections::pairs(args[0].as_list())?,
            Self::Reversed => collections::reversed(args[0]),
            Self::Take => collections::slice(args[0], 0, args[1].as_int().saturating_sub(1))?,
            Self::Drop => collections::slice(args[0], args[1].as_int(), i64::MAX)?,
            Self::Length => Value::count(collections::length(args[0])?),
            Self::Lookup => {
                collections::lookup(args[0], args[1])?.unwrap_or_else(|| args[2].clone())
            }
            Self::Contains => Value::Bool(collections::contains(args[0], args[1])),
            Self::Replaced => {
                let mut copy = args[0].clone();
                collections::store(&mut copy, args[1], args[2].clone())?;
                copy
            }
            Self::Slice => collections::slice(args[0], args[1].as_int(), args[2].as_int())?,
            Self::Concat => collections::concat(args)?,
            Self::Repeated => collections::repeated(args[0], args[1].as_int())?,
            Self::Union => collections::union(args[0], args[1]),
            Self::Difference => collections::difference(args[0], args[1]),
            Self::Intersection => Value::set(
                args[0].as_set().unordered().filter(|item| args[1].as_set().contains(item)),
            ),
            Self::ReadingOrder => grids::reading_order(args[0].as_list(), args[1].as_list()),
            Self::FindAll => grids::find_all(args)?,
            Self::CountCells => Value::count(grids::count_cells(args[0].as_grid(), args[1])?),
            Self::Size => {
                let shape = args[0].as_grid().shape;
                Value::position(shape.size, shape.rank)
            }
            Self::Background => grids::with_background(args[0], args.get(1).copied()),
            Self::Format(format, knows_never) => texts::format(args[0], format, knows_never),
            Self::Fail(help) => {
                let part = |part: &&Value| {
                    if let Value::Text(text) = part {
                        text.as_str().to_owned()
                    } else {
                        part.quoted()
                    }
                };
                let fault = Diagnostic::run(args.iter().map(part).collect::<String>());
                return Err(if help.is_empty() { fault } else { fault.help(help) });
            }
            Self::Library(function) => match function.body {
                Body::Rust(body) => body(args)?,
                Body::Random(body) => {
                    let (seed, args) = args.split_last().expect("the checker adds a seed");
                    body(args, &mut crate::chance::Dice::new(seed.as_int() as u64))?
                }
                _ => unreachable!("the checker lowers the other bodies"),
            },
        })
    }
}

pub fn still_ray() -> Fault {
    Diagnostic::run("a ray needs a direction other than (0, 0)")
}

/// The items of a collection, one at a time. Ranges, rays and positions are never stored.
#[derive(Clone)]
pub enum Walk {
    Items(Arc<Vec<Value>>, usize),
    Integers(std::ops::RangeInclusive<i64>),
    Characters(std::ops::RangeInclusive<char>),
    Positions(Shape, std::ops::Range<usize>),
    /// The last point given, and the step.
    Ray(Shape, Point, Point),
}

impl Walk {
    fn range(low: &Value, high: &Value) -> Self {
        match (low, high) {
            (Value::Char(low), Value::Char(high)) => Self::Characters(*low..=*high),
            _ => Self::Integers(low.as_int()..=high.as_int()),
        }
    }

    /// For `Range`, `Ray`, `Positions` or `Items`.
    pub fn of(op: Op, args: &[&Value]) -> Fallible<Self> {
        Ok(match op {
            Op::Range => Self::range(args[0], args[1]),
            Op::Positions => {
                Self::Positions(args[0].as_grid().shape, 0..args[0].as_grid().shape.cells())
            }
            Op::Ray if args[2].as_point() == [0; 3] => return Err(still_ray()),
            Op::Ray => Self::Ray(args[0].as_grid().shape, args[1].as_point(), args[2].as_point()),
            _ => Self::Items(args[0].items()?, 0),
        })
    }

    /// True only if no item is left. Unlike `len`, it never walks a ray.
    pub fn is_over(&self) -> bool {
        !matches!(self, Self::Ray(..)) && self.len() == 0
    }

    /// How many items are left.
    pub fn len(&self) -> u128 {
        match self {
            Self::Items(items, next) => (items.len() - next) as u128,
            Self::Integers(range) if range.is_empty() => 0,
            Self::Integers(range) => u128::from(range.end().abs_diff(*range.start())) + 1,
            Self::Positions(_, range) => range.len() as u128,
            Self::Characters(_) | Self::Ray(..) => self.clone().count() as u128,
        }
    }
}

impl Iterator for Walk {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Items(items, next) => items.get(*next).cloned().inspect(|_| *next += 1),
            Self::Integers(range) => range.next().map(Value::Int),
            Self::Characters(range) => range.next().map(Value::Char),
            Self::Positions(shape, range) => range.next().map(|index| shape.position(index)),
            Self::Ray(shape, at, step) => {
                *at = Shape::step(*at, *step, 1).filter(|next| shape.index(*next).is_some())?;
                Some(Value::position(*at, shape.rank))
            }
        }
    }
}
