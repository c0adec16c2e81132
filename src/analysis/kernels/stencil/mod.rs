//! Turns a rule over the whole grid into a short program on vectors of bytes.
//!
//! Whatever depends on one neighbour only is worked out now, for every character, as a table. That
//! covers `in`, comparisons and the test for the edge, however they are spelt. Sums, comparisons
//! and choices of such tables become vector steps, as long as every value fits a byte.

mod translate;
mod verdicts;

use foldhash::HashMap;

use super::{Obstacle, Operand, Unroller};
use crate::ir::{Edges, Expr, ExprKind, GridType, Program, Rewrite, Slot, SlotSet};
use crate::value::{Point, Value};
pub use verdicts::Verdicts;

/// What a neighbour off the grid reads as. Characters are below it.
pub const OUTSIDE: u8 = 128;

const FARTHEST: i64 = 16;

/// Which cell a value comes from, relative to the one being computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    At(Point),
    /// The first cell along this step that is not one of these characters.
    Sight(Point, Vec<u8>),
}

/// One step. A number is the index of an earlier step, and truth is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Vector {
    Constant(u8),
    Cell(usize),
    /// How many of these sources hold the character.
    Count(u8, Vec<usize>),
    Add(usize, usize),
    Multiply(usize, usize),
    Equal(usize, usize),
    Less(usize, usize),
    Select(usize, usize, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Stencil {
    pub sources: Vec<Source>,
    /// The last is the cell's new value.
    pub steps: Vec<Vector>,
    /// The longest offset of any source.
    pub reach: usize,
    pub wraps: bool,
    /// All the steps but the counts, as tables.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub verdicts: Option<Verdicts>,
}

#[derive(Clone)]
enum Symbol {
    Constant(Value),
    Place(Point),
    /// The value for each character of the source and for `OUTSIDE`. `None` is an error.
    Table(usize, Vec<Option<Value>>),
    /// The same as a `Vector::Count`, kept open so that more can join it.
    Count(u8, Vec<usize>),
    /// A step, and the greatest value that it can have.
    Step(usize, u8),
    /// A tuple whose fields are not all of one source.
    Fields(Vec<Self>),
}

struct Translator {
    stencil: Stencil,
    grid: Slot,
    edges: Edges,
    symbols: HashMap<Slot, Symbol>,
}

const TOO_GENERAL: Obstacle = "the rule reads more than characters at fixed offsets or along rays";

impl Stencil {
    fn translator(grid: Slot, ty: GridType) -> Result<Translator, Obstacle> {
        if ty.of_numbers {
            return Err("the grid is not one of characters");
        }
        Ok(Translator {
            stencil: Self { wraps: ty.edges == Edges::Wrap, ..Self::default() },
            grid,
            edges: ty.edges,
            symbols: HashMap::default(),
        })
    }

    pub fn of_cells(grid: Slot, ty: GridType, pos: Slot, cell: &Expr) -> Result<Self, Obstacle> {
        let mut translator = Self::translator(grid, ty)?;
        translator.symbols.insert(pos, Symbol::Place([0; 3]));
        let cell = translator.symbol(cell)?;
        translator.finish(&cell)
    }

    /// For a rule as it is written, in which these slots have these values.
    pub fn given(
        program: &Program,
        grid: Slot,
        pos: Slot,
        cell: &Expr,
        values: impl IntoIterator<Item = (Slot, Value)>,
    ) -> Option<Self> {
        let ty = |slot: Slot| &program.slots[slot].ty;
        let constant = |(slot, value)| (slot, Expr::constant(value, ty(slot).clone(), cell.span));
        let unrolled = Unroller::cell(program, grid, cell, values.into_iter().map(constant));
        Self::of_cells(grid, ty(grid).grid()?, pos, &unrolled).ok()
    }

    /// The numbers and characters that a rule reads.
    pub fn operands(program: &Program, pos: Slot, cell: &Expr) -> Vec<Operand> {
        let mut slots = cell.reads();
        let mut caches = SlotSet::new();
        cell.visit(&mut |part| {
            if let ExprKind::Cached(slot, _) = part.kind {
                caches.insert(slot);
            }
        });
        slots.extend(caches.iter().copied());
        let operand = |slot: Slot| Operand {
            slot,
            ty: program.slots[slot].ty.clone(),
            is_cache: caches.contains(&slot),
        };
        slots.into_iter().map(operand).filter(|own| own.slot != pos && own.ty.is_flat()).collect()
    }

    /// The same, if the rule may have a stencil once their values are known.
    pub fn late_operands(
        program: &Program,
        grid: Slot,
        pos: Slot,
        cell: &Expr,
    ) -> Option<Vec<Operand>> {
        let operands = Self::operands(program, pos, cell);
        let is_known =
            |slot: Slot| slot == grid || slot == pos || operands.iter().any(|own| own.slot == slot);
        let may_suit = !program.slots[grid].ty.grid()?.of_numbers
            && !operands.is_empty()
            && cell.reads().into_iter().all(is_known);
        may_suit.then_some(operands)
    }

    /// A pattern that cannot overlap itself is a stencil: each cell looks for the match that covers it.
    pub fn of_rewrite(ty: GridType, direction: Point, rule: &Rewrite) -> Result<Self, Obstacle> {
        let mut translator = Self::translator(Slot(0), ty)?;
        let step = Some(direction).filter(|step| {
            *step != [0; 3] && step.iter().all(|axis| axis.unsigned_abs() <= FARTHEST as u64)
        });
        let step = step
            .filter(|_| ty.edges != Edges::Endless)
            .ok_or("the direction is too long, or the grid is endless")?;
        if !rule.is_ascii() {
            return Err("the pattern has characters outside ASCII");
        }
        if (1..rule.from.len()).any(|length| rule.from.ends_with(&rule.from[..length])) {
            return Err("the pattern can overlap itself");
        }
        let mut cell = translator
            .source(Source::At([0; 3]))
            .map(|here| translator.step(Vector::Cell(here)))?;
        for (index, new) in
            (0..).zip(&rule.to).filter(|(index, new)| rule.from[*index as usize] != **new)
        {
            let mut matches = None;
            for (other, wanted) in (0..).zip(&rule.from) {
                let source =
                    translator.source(Source::At(step.map(|axis| (other - index) * axis)))?;
                let holds = translator.step(Vector::Count(*wanted as u8, vec![source]));
                matches = Some(
                    matches
                        .map_or(holds, |so_far| translator.step(Vector::Multiply(so_far, holds))),
                );
            }
            let new = translator.step(Vector::Constant(*new as u8));
            cell = translator.step(Vector::Select(matches.unwrap_or(new), new, cell));
        }
        translator.finish(&Symbol::Step(cell, OUTSIDE))
    }
}

fn byte(value: &Value) -> Result<u8, Obstacle> {
    match value {
        Value::Bool(truth) => Ok((*truth).into()),
        Value::Char(code) if code.is_ascii() => Ok(*code as u8),
        Value::Int(number @ 0..=255) => Ok(*number as u8),
        _ => Err("a value in the rule does not fit a byte"),
    }
}

impl Translator {
    fn finish(mut self, cell: &Symbol) -> Result<Stencil, Obstacle> {
        let (last, _) = self.vector(cell)?;
        self.stencil.steps.truncate(last + 1);
        // The verdicts read the cell, even if the rule does not.
        self.source(Source::At([0; 3]))?;
        if self.stencil.steps.len() > 256 {
            return Err("the rule is too long");
        }
        Ok(Stencil { verdicts: Verdicts::of(&self.stencil), ..self.stencil })
    }

    fn source(&mut self, source: Source) -> Result<usize, Obstacle> {
        let (Source::At(offset) | Source::Sight(offset, _)) = &source;
        let reach = offset.iter().fold(0, |reach, axis| axis.unsigned_abs().max(reach));
        if reach > FARTHEST as u64 {
            return Err("the rule looks more than 16 cells away");
        }
        self.stencil.reach = self.stencil.reach.max(reach as usize);
        Ok(index_in(&mut self.stencil.sources, source))
    }

    fn step(&mut self, step: Vector) -> usize {
        index_in(&mut self.stencil.steps, step)
    }

    /// The step that has the symbol's value, and the greatest that it can be.
    fn vector(&mut self, symbol: &Symbol) -> Result<(usize, u8), Obstacle> {
        match symbol {
            Symbol::Constant(value) => {
                byte(value).map(|value| (self.step(Vector::Constant(value)), value))
            }
            Symbol::Count(wanted, sources) => {
                Ok((self.step(Vector::Count(*wanted, sources.clone())), sources.len() as u8))
            }
            Symbol::Step(step, greatest) => Ok((*step, *greatest)),
            Symbol::Place(_) | Symbol::Fields(_) => Err(TOO_GENERAL),
            Symbol::Table(source, entries) => {
                let values = self
                    .possible(*source, entries)
                    .iter()
                    .map(|entry| byte(entry.as_ref().ok_or("the rule could be an error")?))
                    .collect::<Result<Vec<u8>, _>>()?;
                // Most entries are one constant, or the character itself. The rest are put in one by one.
                let exceptions = |usual: &dyn Fn(u8) -> u8| {
                    (0..)
                        .zip(&values)
                        .filter(|(code, value)| usual(*code) != **value)
                        .map(|(code, value)| (code, *value))
                        .collect::<Vec<_>>()
                };
                let from_constant = exceptions(&|_| values[0]);
                let from_cell = exceptions(&|code| code);
                let (base, exceptions) = if from_cell.len() < from_constant.len() {
                    (Vector::Cell(*source), from_cell)
                } else {
                    (Vector::Constant(values[0]), from_constant)
                };
                if let (Vector::Constant(0), [(code, 1)]) = (&base, &exceptions[..]) {
                    return Ok((self.step(Vector::Count(*code, vec![*source])), 1));
                }
                let mut so_far = self.step(base);
                for (code, value) in exceptions {
                    let holds = self.step(Vector::Count(code, vec![*source]));
                    let value = self.step(Vector::Constant(value));
                    so_far = self.step(Vector::Select(holds, value, so_far));
                }
                Ok((so_far, values.into_iter().max().unwrap_or(0)))
            }
        }
    }

    /// A table's entries, without the one for the outside if the source is never there.
    fn possible<'e>(&self, source: usize, entries: &'e [Option<Value>]) -> &'e [Option<Value>] {
        let is_inside = matches!(self.edges, Edges::Wrap | Edges::Endless)
            || self.stencil.sources[source] == Source::At([0; 3]);
        &entries[..entries.len() - usize::from(is_inside)]
    }
}

fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|own| *own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
