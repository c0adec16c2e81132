//! Translates the expressions of a `cells` rule into a formula's steps. `None` is for a rule that is
//! too general, or that could be an error.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Formula, Operator, Plane, Step};
use crate::ir::{Arithmetic, Comparison, Expr, ExprKind, Op, Slot, Type};
use crate::lir::Range;
use crate::value::{Grid, Point, Value};

/// A tuple is looked for among at most this many.
const MOST_COMPARED: usize = 16;

#[derive(Clone)]
enum Symbol {
    Constant(Value),
    Step(usize),
    /// The position of the cell being computed, plus an offset.
    Place(Point),
    /// Such a position, taken round the edges.
    Wrapped(Point),
    /// One axis of such a position, and the offset along it.
    Coordinate(usize, i64),
    /// Any other tuple.
    Fields(Vec<Self>),
}

struct Translator<'g> {
    formula: Formula,
    grid: &'g Grid,
    measure: &'g dyn Fn(&Grid) -> Range,
    symbols: HashMap<Slot, Symbol>,
    /// The offsets that the conditions round the present expression have shown to be on the map.
    inside: Vec<Point>,
    /// The steps of those conditions, each with the truth that it has here.
    guards: Vec<(usize, bool)>,
}

fn number(value: &Value) -> Option<i64> {
    match value {
        Value::Bool(truth) => Some((*truth).into()),
        Value::Char(character) => Some(*character as i64),
        Value::Int(number) => Some(*number),
        _ => None,
    }
}

impl Formula {
    /// The grid must have a cell. `measure` gives a range that holds a grid's cells and its background.
    pub fn of(
        grid: &Grid,
        pos: Slot,
        cell: &Expr,
        values: impl Iterator<Item = (Slot, Value)>,
        measure: &dyn Fn(&Grid) -> Range,
    ) -> Option<Self> {
        let symbols = values
            .map(|(slot, value)| (slot, Symbol::Constant(value)))
            .chain([(pos, Symbol::Place([0; 3]))])
            .collect();
        let (formula, inside, guards) = Default::default();
        let mut translator = Translator { formula, grid, measure, symbols, inside, guards };
        let result = translator.step_of(cell)?;
        let fits = cell.ty != Type::Char || translator.formula.range(result).high < 128;
        fits.then_some(Self { result, ..translator.formula })
    }
}

impl Translator<'_> {
    fn first_axis(&self) -> usize {
        3 - usize::from(self.grid.shape.rank)
    }

    fn step_of(&mut self, expr: &Expr) -> Option<usize> {
        let symbol = self.symbol(expr)?;
        self.step(&symbol)
    }

    fn step(&mut self, symbol: &Symbol) -> Option<usize> {
        match *symbol {
            Symbol::Constant(ref value) => self.formula.constant(number(value)?),
            Symbol::Step(step) => Some(step),
            Symbol::Coordinate(axis, offset) => {
                let first = self.grid.origin[axis];
                let range = Range::new(first, first + self.grid.window.size[axis] - 1);
                let own = self.formula.source(Plane::Coordinate(axis), [0; 3], || range)?;
                self.formula.with(Operator::Add, own, offset)
            }
            Symbol::Place(_) | Symbol::Wrapped(_) | Symbol::Fields(_) => None,
        }
    }

    fn symbol(&mut self, expr: &Expr) -> Option<Symbol> {
        match &expr.kind {
            ExprKind::Const(value) => Some(Symbol::Constant(value.clone())),
            ExprKind::Load(slot) | ExprKind::Cached(slot, _) => self.symbols.get(slot).cloned(),
            ExprKind::Let(slot, parts) => {
                let value = self.symbol(&parts[0])?;
                self.symbols.insert(*slot, value);
                self.symbol(&parts[1])
            }
            ExprKind::If(parts) => match self.symbol(&parts[0])? {
                Symbol::Constant(holds) => self.symbol(&parts[if holds.as_bool() { 1 } else { 2 }]),
                condition => {
                    let holds = self.step(&condition)?;
                    let outer = self.inside.len();
                    self.assume(holds);
                    let then = self.guarded(holds, true, &parts[1])?;
                    self.inside.truncate(outer);
                    if matches!(parts[2].kind, ExprKind::Op(Op::Fail(..), _)) {
                        return self.holds_everywhere(holds).then_some(Symbol::Step(then));
                    }
                    let otherwise = self.guarded(holds, false, &parts[2])?;
                    self.formula.select(holds, then, otherwise).map(Symbol::Step)
                }
            },
            ExprKind::Op(op, args) => {
                let symbols: Vec<Symbol> =
                    args.iter().map(|arg| self.symbol(arg)).collect::<Option<_>>()?;
                self.operate(*op, &symbols, args)
            }
            ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => None,
        }
    }

    fn guarded(&mut self, condition: usize, truth: bool, arm: &Expr) -> Option<usize> {
        self.guards.push((condition, truth));
        let step = self.step_of(arm);
        self.guards.pop();
        step
    }

    /// Whether the present expression is not reached where the step has this value.
    fn excludes(&self, step: usize, value: i64) -> bool {
        self.breaks_guard(&self.formula.known_where(|own| (own == step).then_some(value)))
    }

    fn breaks_guard(&self, known: &[Option<i64>]) -> bool {
        self.guards.iter().any(|(condition, truth)| known[*condition] == Some((!truth).into()))
    }

    /// Whether the map's shape alone makes the condition true wherever the present expression is reached.
    fn holds_everywhere(&self, condition: usize) -> bool {
        let offset_of = |step: usize| match self.formula.steps[step].0 {
            Step::Source(plane, offset) => {
                matches!(self.formula.planes[plane].0, Plane::Inside).then_some(offset)
            }
            _ => None,
        };
        let offsets = (0..self.formula.steps.len()).filter_map(offset_of);
        let reach = offsets.flatten().map(i64::abs).max().unwrap_or(0);
        let shape = self.grid.shape;
        // Further from both edges, every line is like the last one near the first edge.
        let [levels, rows, cols] = shape.size.map(|extent| {
            (0..extent.min(reach + 1)).chain((reach + 1).max(extent - reach)..extent)
        });
        self.grid.background.is_none()
            && itertools::iproduct!(levels, rows, cols).all(|(level, row, col)| {
                let known = self.formula.known_where(|step| {
                    let [up, down, across] = offset_of(step)?;
                    Some(shape.index([level + up, row + down, col + across]).is_some().into())
                });
                known[condition] == Some(1) || self.breaks_guard(&known)
            })
    }

    /// Notes which offsets are on the map where the step is true.
    fn assume(&mut self, step: usize) {
        match self.formula.steps[step].0 {
            Step::Source(plane, offset)
                if matches!(self.formula.planes[plane].0, Plane::Inside) =>
            {
                self.inside.push(offset)
            }
            Step::Select(first, second, otherwise)
                if self.formula.range(otherwise).only() == Some(0) =>
            {
                self.assume(first);
                self.assume(second);
            }
            _ => {}
        }
    }

    fn operate(&mut self, op: Op, symbols: &[Symbol], args: &[Expr]) -> Option<Symbol> {
        let constants = symbols
            .iter()
            .map(|symbol| if let Symbol::Constant(value) = symbol { Some(value) } else { None });
        if let Some(values) = constants.collect::<Option<Vec<_>>>() {
            self.note_grids(op, symbols);
            return op.apply(&values).ok().map(Symbol::Constant);
        }
        if let Some(place) = self.place(op, symbols) {
            return Some(place);
        }
        let step = match symbols {
            _ if op == Op::Tuple => return Some(Symbol::Fields(symbols.to_vec())),
            [Symbol::Fields(fields)] if let Op::Field(index) = op => {
                return Some(fields[index].clone());
            }
            [left, right] if let (Op::Compare(comparison), Type::Tuple(..)) = (op, &args[0].ty) => {
                let holds = self.equal(left, right, &args[0].ty)?;
                match comparison {
                    Comparison::Equal => Some(holds),
                    Comparison::NotEqual => self.formula.not(holds),
                    _ => None,
                }
            }
            [Symbol::Constant(all @ (Value::List(_) | Value::Set(_))), item]
                if let (Op::Contains, Type::Tuple(..)) = (op, &args[1].ty) =>
            {
                let all = all.items().ok().filter(|all| all.len() <= MOST_COMPARED)?;
                all.iter().try_fold(self.formula.constant(0)?, |any, own| {
                    let is_it = self.equal(&Symbol::Constant(own.clone()), item, &args[1].ty)?;
                    self.formula.binary(Operator::Or, any, is_it)
                })
            }
            [
                Symbol::Constant(Value::Grid(grid)),
                place @ (Symbol::Place(_) | Symbol::Wrapped(_)),
                default @ ..,
            ] => self.read(op, grid, place, default),
            _ => self.arithmetic(op, symbols).or_else(|| self.tabulated(op, symbols, args)),
        };
        step.map(Symbol::Step)
    }

    /// For an operation that the library does now.
    fn note_grids(&mut self, op: Op, symbols: &[Symbol]) {
        let is_grid = |symbol: &Symbol| matches!(symbol, Symbol::Constant(Value::Grid(_)));
        self.formula.reads_cells |=
            !matches!(op, Op::Size | Op::Inside) && symbols.iter().any(is_grid);
    }

    fn equal(&mut self, left: &Symbol, right: &Symbol, ty: &Type) -> Option<usize> {
        let Type::Tuple(fields, _) = ty else {
            let steps = [self.step(left)?, self.step(right)?];
            return self.formula.binary(Operator::Equal, steps[0], steps[1]);
        };
        fields.iter().enumerate().try_fold(self.formula.constant(1)?, |all, (index, ty)| {
            let [left, right] = [left, right]
                .map(|whole| self.operate(Op::Field(index), std::slice::from_ref(whole), &[]));
            let is_equal = self.equal(&left?, &right?, ty)?;
            self.formula.binary(Operator::And, all, is_equal)
        })
    }

    /// The operation's value, if that is a position at a fixed offset, or an axis of one.
    fn place(&self, op: Op, symbols: &[Symbol]) -> Option<Symbol> {
        use Arithmetic::{Add, Remainder, Subtract};
        use Symbol::{Constant, Coordinate, Place};
        let moved = |arithmetic: Arithmetic, from, by| {
            arithmetic.on_integers(from, by).ok().filter(|to: &i64| to.unsigned_abs() < 1 << 20)
        };
        let op = if let Op::Saturating(arithmetic) = op { Op::Arithmetic(arithmetic) } else { op };
        match (op, symbols) {
            (
                Op::Arithmetic(sign @ (Add | Subtract)),
                [Place(from), Constant(by @ (Value::Pair(..) | Value::Tuple(_)))],
            )
            | (
                Op::Arithmetic(sign @ Add),
                [Constant(by @ (Value::Pair(..) | Value::Tuple(_))), Place(from)],
            ) => {
                let [level, row, col] =
                    [0, 1, 2].map(|axis| moved(sign, from[axis], by.as_point()[axis]));
                Some(Place([level?, row?, col?]))
            }
            (Op::Arithmetic(sign @ Add), [Constant(Value::Int(by)), Coordinate(axis, from)])
            | (
                Op::Arithmetic(sign @ (Add | Subtract)),
                [Coordinate(axis, from), Constant(Value::Int(by))],
            ) => Some(Coordinate(*axis, moved(sign, *from, *by)?)),
            (Op::Arithmetic(Remainder), [Place(offset), Constant(size)])
                if *size == Value::position(self.grid.shape.size, self.grid.shape.rank)
                    && self.grid.background.is_none() =>
            {
                Some(Symbol::Wrapped(*offset))
            }
            (Op::Field(index), [Place(offset)]) => {
                Some(Coordinate(self.first_axis() + index, offset[self.first_axis() + index]))
            }
            (Op::Tuple, _) if symbols.len() == 3 - self.first_axis() => {
                let mut offset = [0; 3];
                for (axis, symbol) in (self.first_axis()..).zip(symbols) {
                    let Coordinate(own, along) = *symbol else { return None };
                    offset[axis] = (own == axis).then_some(along)?;
                }
                Some(Place(offset))
            }
            _ => None,
        }
    }

    fn read(
        &mut self,
        op: Op,
        grid: &Arc<Grid>,
        place: &Symbol,
        default: &[Symbol],
    ) -> Option<usize> {
        let (&Symbol::Place(offset) | &Symbol::Wrapped(offset)) = place else { return None };
        let wraps = matches!(place, Symbol::Wrapped(_));
        if (grid.shape, grid.frame()) != (self.grid.shape, self.grid.frame()) || grid.is_wide() {
            return None;
        }
        let is_inside =
            wraps || offset == [0; 3] && grid.window == grid.shape || self.inside.contains(&offset);
        let inside = |formula: &mut Formula| {
            if is_inside {
                formula.constant(1)
            } else {
                formula.source(Plane::Inside, offset, || Range::TRUTH)
            }
        };
        let measure = self.measure;
        let cell = |formula: &mut Formula| {
            formula.source(Plane::Cells(grid.clone(), wraps), offset, || measure(grid))
        };
        match (op, default) {
            (Op::Inside, []) => inside(&mut self.formula),
            (Op::Index | Op::Lookup, _) if is_inside || grid.background.is_some() => {
                cell(&mut self.formula)
            }
            (Op::Lookup, [default]) => {
                let [inside, cell, default] =
                    [inside(&mut self.formula)?, cell(&mut self.formula)?, self.step(default)?];
                self.formula.select(inside, cell, default)
            }
            _ => None,
        }
    }

    fn arithmetic(&mut self, op: Op, symbols: &[Symbol]) -> Option<usize> {
        let steps: Vec<usize> =
            symbols.iter().map(|symbol| self.step(symbol)).collect::<Option<_>>()?;
        let formula = &mut self.formula;
        match (op, &steps[..]) {
            (Op::Not, &[only]) => formula.not(only),
            (Op::Negate, &[only]) => formula.with(Operator::Multiply, only, -1),
            (Op::Abs, &[only]) => formula
                .with(Operator::Multiply, only, -1)
                .and_then(|negated| formula.binary(Operator::Max, only, negated)),
            (Op::Sign, &[only]) => formula
                .with(Operator::Max, only, -1)
                .and_then(|raised| formula.with(Operator::Min, raised, 1)),
            (Op::Min, &[left, right]) => formula.binary(Operator::Min, left, right),
            (Op::Max, &[left, right]) => formula.binary(Operator::Max, left, right),
            (Op::Compare(comparison), &[left, right]) => {
                let holds = match comparison {
                    Comparison::Equal | Comparison::NotEqual => {
                        formula.binary(Operator::Equal, left, right)
                    }
                    Comparison::Less | Comparison::GreaterOrEqual => {
                        formula.binary(Operator::Less, left, right)
                    }
                    Comparison::Greater | Comparison::LessOrEqual => {
                        formula.binary(Operator::Less, right, left)
                    }
                }?;
                let is_plain = matches!(
                    comparison,
                    Comparison::Equal | Comparison::Less | Comparison::Greater
                );
                if is_plain { Some(holds) } else { formula.not(holds) }
            }
            (Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic), &[left, right]) => {
                let fixed = formula.range(right).only();
                let divisor = fixed.filter(|divisor| *divisor > 0).map(|divisor| divisor as i32);
                let power =
                    fixed.filter(|count| (0..31).contains(count)).map(|count| 1_i32 << count);
                match arithmetic {
                    Arithmetic::Add => formula.binary(Operator::Add, left, right),
                    Arithmetic::Subtract => formula.binary(Operator::Subtract, left, right),
                    Arithmetic::Multiply => formula.binary(Operator::Multiply, left, right),
                    Arithmetic::BitAnd => formula.binary(Operator::And, left, right),
                    Arithmetic::BitOr => formula.binary(Operator::Or, left, right),
                    Arithmetic::BitXor => formula.binary(Operator::Xor, left, right),
                    Arithmetic::Divide => formula.quotient(left, divisor?),
                    Arithmetic::Remainder => formula.remainder(left, divisor?),
                    Arithmetic::ShiftLeft => formula.with(Operator::Multiply, left, power?.into()),
                    Arithmetic::ShiftRight => formula.quotient(left, power?),
                }
            }
            _ => None,
        }
    }

    /// Any operation on one number that varies: its result for each value that the number can have.
    fn tabulated(&mut self, op: Op, symbols: &[Symbol], args: &[Expr]) -> Option<usize> {
        let varying = symbols
            .iter()
            .positions(|symbol| !matches!(symbol, Symbol::Constant(_)))
            .exactly_one()
            .ok()?;
        self.note_grids(op, symbols);
        let step = self.step(&symbols[varying])?;
        let Range { low, high } = self.formula.range(step);
        if high - low > 128 + self.grid.cells.len() as i64 / 8 {
            return None;
        }
        let entry = |own: i64| {
            let own = match args[varying].ty {
                Type::Int => Value::Int(own),
                Type::Char => Value::Char(char::from_u32(own as u32)?),
                Type::Bool => Value::Bool(own == 1),
                _ => return None,
            };
            let values: smallvec::SmallVec<[&Value; 4]> = symbols
                .iter()
                .map(|symbol| if let Symbol::Constant(value) = symbol { value } else { &own })
                .collect();
            number(&op.apply(&values).ok()?)?.try_into().ok()
        };
        // An error that the guards rule out, such as `digit('.')`, can have any other entry's value.
        let spare = (low..=high).find_map(entry)?;
        let entry = |own| entry(own).or_else(|| self.excludes(step, own).then_some(spare));
        let entries = (low..=high).map(entry).collect::<Option<_>>()?;
        self.formula.entry(step, entries)
    }
}
