//! Turns a rule over the whole grid into a short program on vectors of bytes.
//!
//! Whatever depends on one neighbour only is worked out now, for every character, as a table. That
//! covers `in`, comparisons and the test for the edge, however they are spelt. Sums, comparisons
//! and choices of such tables become vector steps, as long as every value fits a byte.

use foldhash::HashMap;

use super::Obstacle;
use crate::ir::{
    Action, ActionKind, Arithmetic, Clause, Comparison, Edges, Expr, ExprKind, Fold, FoldKind,
    GridType, Op, Rewrite, Slot, Slots, Type,
};
use crate::value::Value;

/// What a neighbour off the grid reads as. Characters are below it.
pub const OUTSIDE: u8 = 128;

const FARTHEST: i64 = 16;

/// Which cell a value comes from, relative to the one being computed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    At([i64; 2]),
    /// The first cell along this step that is not one of these characters.
    Sight([i64; 2], Vec<u8>),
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
}

#[derive(Clone)]
enum Symbol {
    Constant(Value),
    Place([i64; 2]),
    /// The value for each character of the source and for `OUTSIDE`. `None` is an error.
    Table(usize, Vec<Option<Value>>),
    /// The same as a `Vector::Count`, kept open so that more can join it.
    Count(u8, Vec<usize>),
    /// A step, and the greatest value that it can have.
    Step(usize, u8),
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
        if ty.of_numbers || ty.rank != 2 {
            return Err("the grid is not a flat one of characters");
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
        translator.symbols.insert(pos, Symbol::Place([0, 0]));
        let cell = translator.symbol(cell)?;
        translator.finish(&cell)
    }

    /// A pattern that cannot overlap itself is a stencil: each cell looks for the match that covers it.
    pub fn of_rewrite(ty: GridType, direction: &Expr, rule: &Rewrite) -> Result<Self, Obstacle> {
        let mut translator = Self::translator(Slot(0), ty)?;
        let step = direction.as_constant().map(Value::as_point).filter(|step| {
            *step != [0; 3] && step.iter().all(|axis| axis.unsigned_abs() <= FARTHEST as u64)
        });
        let [_, row, col] = step
            .filter(|_| ty.edges != Edges::Endless)
            .ok_or("the direction is not fixed, or the grid is endless")?;
        if (1..rule.from.len()).any(|length| rule.from.ends_with(&rule.from[..length])) {
            return Err("the pattern can overlap itself");
        }
        let mut cell = translator
            .source(Source::At([0, 0]))
            .map(|here| translator.step(Vector::Cell(here)))?;
        for (index, new) in
            (0..).zip(&rule.to).filter(|(index, new)| rule.from[*index as usize] != **new)
        {
            let mut matches = None;
            for (other, wanted) in (0..).zip(&rule.from) {
                let source = translator
                    .source(Source::At([(other - index) * row, (other - index) * col]))?;
                let holds = translator.step(Vector::Count(*wanted, vec![source]));
                matches = Some(
                    matches
                        .map_or(holds, |so_far| translator.step(Vector::Multiply(so_far, holds))),
                );
            }
            let new = translator.step(Vector::Constant(*new));
            cell = translator.step(Vector::Select(matches.unwrap_or(new), new, cell));
        }
        translator.finish(&Symbol::Step(cell, OUTSIDE))
    }
}

/// The rewrite, if the block is only a swap such as `"O." => ".O"` along a row or a column.
pub fn settling<'b>(
    types: &Slots<Type>,
    body: &'b [Action],
) -> Option<(Slot, &'b Expr, &'b Rewrite)> {
    let [Action { kind: ActionKind::Rewrite(slot, direction, rule), .. }] = body else {
        return None;
    };
    let is_bounded = types[*slot]
        .grid()
        .is_some_and(|grid| grid.rank == 2 && matches!(grid.edges, Edges::Wall | Edges::Open));
    let is_unit =
        matches!(direction.as_constant(), Some(Value::Pair(0, -1 | 1) | Value::Pair(-1 | 1, 0)));
    let is_swap =
        matches!((&rule.from[..], &rule.to[..]), ([a, b], [c, d]) if a != b && a == d && b == c);
    (is_bounded && is_unit && is_swap).then_some((*slot, direction, rule))
}

fn byte(value: &Value) -> Result<u8, Obstacle> {
    match value {
        Value::Bool(truth) => Ok((*truth).into()),
        Value::Char(code) => Ok(*code),
        Value::Int(number @ 0..=255) => Ok(*number as u8),
        _ => Err("a value in the rule does not fit a byte"),
    }
}

fn table(source: usize, entry: impl Fn(Option<u8>) -> Option<Value>) -> Symbol {
    Symbol::Table(source, (0..OUTSIDE).map(Some).chain([None]).map(entry).collect())
}

/// The symbols combined entry by entry, if all are constants or tables of one source.
fn tabulate(
    symbols: &[Symbol],
    combine: impl Fn(&[Option<&Value>]) -> Option<Value>,
) -> Option<Symbol> {
    let source = symbols.iter().find_map(|symbol| {
        if let Symbol::Table(source, _) = symbol { Some(*source) } else { None }
    })?;
    let entry = |index: usize| {
        let entries = symbols.iter().map(|symbol| match symbol {
            Symbol::Constant(value) => Some(Some(value)),
            Symbol::Table(own, entries) if *own == source => Some(entries[index].as_ref()),
            _ => None,
        });
        entries.collect::<Option<Vec<_>>>().map(|entries| combine(&entries))
    };
    (0..=usize::from(OUTSIDE))
        .map(entry)
        .collect::<Option<_>>()
        .map(|entries| Symbol::Table(source, entries))
}

impl Translator {
    fn finish(mut self, cell: &Symbol) -> Result<Stencil, Obstacle> {
        let (last, _) = self.vector(cell)?;
        self.stencil.steps.truncate(last + 1);
        if self.stencil.steps.len() > 256 { Err("the rule is too long") } else { Ok(self.stencil) }
    }

    fn source(&mut self, source: Source) -> Result<usize, Obstacle> {
        let (Source::At(offset) | Source::Sight(offset, _)) = &source;
        let reach = offset[0].unsigned_abs().max(offset[1].unsigned_abs());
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
            Symbol::Place(_) => Err(TOO_GENERAL),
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
                let (from_constant, from_cell) =
                    (exceptions(&|_| values[0]), exceptions(&|code| code));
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
                    let (holds, value) = (
                        self.step(Vector::Count(code, vec![*source])),
                        self.step(Vector::Constant(value)),
                    );
                    so_far = self.step(Vector::Select(holds, value, so_far));
                }
                Ok((so_far, values.into_iter().max().unwrap_or(0)))
            }
        }
    }

    /// A table's entries, without the one for the outside if the source is never there.
    fn possible<'e>(&self, source: usize, entries: &'e [Option<Value>]) -> &'e [Option<Value>] {
        let is_inside = matches!(self.edges, Edges::Wrap | Edges::Endless)
            || self.stencil.sources[source] == Source::At([0, 0]);
        &entries[..entries.len() - usize::from(is_inside)]
    }

    /// The character and the sources, if the symbol counts one character.
    fn as_count(&self, symbol: &Symbol) -> Option<(u8, Vec<usize>)> {
        match symbol {
            Symbol::Count(wanted, sources) => Some((*wanted, sources.clone())),
            Symbol::Table(source, entries) => {
                let others: Vec<_> = (0..)
                    .zip(self.possible(*source, entries))
                    .filter(|(_, entry)| **entry != Some(Value::Int(0)))
                    .collect();
                if let [(code, Some(Value::Int(1)))] = others[..] {
                    Some((code, vec![*source]))
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    fn symbol(&mut self, expr: &Expr) -> Result<Symbol, Obstacle> {
        match &expr.kind {
            ExprKind::Const(value) => Ok(Symbol::Constant(value.clone())),
            ExprKind::Load(slot) => self
                .symbols
                .get(slot)
                .cloned()
                .ok_or("the rule reads a variable or a number from the input"),
            ExprKind::Let(slot, parts) => {
                let value = self.symbol(&parts[0])?;
                // Its errors count even if nothing reads it.
                if matches!(&value, Symbol::Table(source, entries) if self.possible(*source, entries).contains(&None))
                {
                    return Err("the rule could be an error");
                }
                self.symbols.insert(*slot, value);
                self.symbol(&parts[1])
            }
            ExprKind::If(parts) => {
                let symbols =
                    [self.symbol(&parts[0])?, self.symbol(&parts[1])?, self.symbol(&parts[2])?];
                if let Some(table) = tabulate(&symbols, |entries| {
                    entries[if entries[0]?.as_bool() { 1 } else { 2 }].cloned()
                }) {
                    return Ok(table);
                }
                let [(holds, _), then, otherwise] = [
                    self.vector(&symbols[0])?,
                    self.vector(&symbols[1])?,
                    self.vector(&symbols[2])?,
                ];
                Ok(Symbol::Step(
                    self.step(Vector::Select(holds, then.0, otherwise.0)),
                    then.1.max(otherwise.1),
                ))
            }
            ExprKind::Op(op, args) if args.first().and_then(Expr::as_load) == Some(self.grid) => {
                self.read(*op, &args[1..])
            }
            ExprKind::Op(Op::Arithmetic(Arithmetic::Remainder), args)
                if self.edges == Edges::Wrap
                    && args[1]
                        .as_op(Op::Size)
                        .is_some_and(|grid| grid[0].as_load() == Some(self.grid)) =>
            {
                self.symbol(&args[0]).and_then(|place| {
                    if let Symbol::Place(_) = place { Ok(place) } else { Err(TOO_GENERAL) }
                })
            }
            ExprKind::Op(op, args) => {
                let symbols =
                    args.iter().map(|arg| self.symbol(arg)).collect::<Result<Vec<_>, _>>()?;
                tabulate(&symbols, |entries| {
                    op.apply(&entries.iter().copied().collect::<Option<Vec<_>>>()?).ok()
                })
                .map_or_else(|| self.operate(*op, &symbols), Ok)
            }
            ExprKind::Fold(fold) => self.sight(fold),
            ExprKind::Cached(..) | ExprKind::Run(..) => Err(TOO_GENERAL),
        }
    }

    fn read(&mut self, op: Op, args: &[Expr]) -> Result<Symbol, Obstacle> {
        let symbols = args.iter().map(|arg| self.symbol(arg)).collect::<Result<Vec<_>, _>>()?;
        let [Symbol::Place(offset), default @ ..] = &symbols[..] else { return Err(TOO_GENERAL) };
        let source = self.source(Source::At(*offset))?;
        match (op, default) {
            (Op::Inside, _) if matches!(self.edges, Edges::Wall | Edges::Open) => {
                Ok(table(source, |cell| Some(Value::Bool(cell.is_some()))))
            }
            (Op::Index, _) => Ok(table(source, |cell| cell.map(Value::Char))),
            (Op::Lookup, [Symbol::Constant(default)]) => {
                Ok(table(source, |cell| Some(cell.map_or(default.clone(), Value::Char))))
            }
            _ => Err(TOO_GENERAL),
        }
    }

    fn operate(&mut self, op: Op, symbols: &[Symbol]) -> Result<Symbol, Obstacle> {
        let arithmetic = if let Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic) = op {
            Some(arithmetic)
        } else {
            None
        };
        match (op, arithmetic, symbols) {
            (
                _,
                Some(arithmetic @ (Arithmetic::Add | Arithmetic::Subtract)),
                [Symbol::Place([row, col]), Symbol::Constant(Value::Pair(down, right))],
            ) => {
                let moved = |at: i64, by: i64| {
                    arithmetic
                        .on_integers(at, by)
                        .ok()
                        .filter(|to| to.unsigned_abs() < 1 << 20)
                        .ok_or(TOO_GENERAL)
                };
                Ok(Symbol::Place([moved(*row, *down)?, moved(*col, *right)?]))
            }
            (_, Some(Arithmetic::Add), [left, right])
                if let Some(((wanted, ours), (same, theirs))) =
                    self.as_count(left).zip(self.as_count(right))
                    && wanted == same
                    && ours.len() + theirs.len() < 256 =>
            {
                Ok(Symbol::Count(wanted, [ours, theirs].concat()))
            }
            (_, Some(arithmetic @ (Arithmetic::Add | Arithmetic::Multiply)), [left, right]) => {
                let ((left, most), (right, other)) = (self.vector(left)?, self.vector(right)?);
                let (step, greatest) = if arithmetic == Arithmetic::Add {
                    (Vector::Add(left, right), most.checked_add(other))
                } else {
                    (Vector::Multiply(left, right), most.checked_mul(other))
                };
                Ok(Symbol::Step(
                    self.step(step),
                    greatest.ok_or("a value in the rule does not fit a byte")?,
                ))
            }
            (Op::Not, _, [operand]) => self.operate(
                Op::Compare(Comparison::Equal),
                &[operand.clone(), Symbol::Constant(Value::Int(0))],
            ),
            (Op::Compare(comparison), _, [left, right]) => {
                let ((left, _), (right, _)) = (self.vector(left)?, self.vector(right)?);
                let holds = Symbol::Step(
                    self.step(match comparison {
                        Comparison::Equal | Comparison::NotEqual => Vector::Equal(left, right),
                        Comparison::Less | Comparison::GreaterOrEqual => Vector::Less(left, right),
                        Comparison::Greater | Comparison::LessOrEqual => Vector::Less(right, left),
                    }),
                    1,
                );
                if matches!(comparison, Comparison::Equal | Comparison::Less | Comparison::Greater)
                {
                    Ok(holds)
                } else {
                    self.operate(Op::Not, &[holds])
                }
            }
            (
                Op::Contains,
                _,
                [Symbol::Constant(collection @ (Value::List(_) | Value::Set(_))), item],
            ) => {
                let ((item, _), mut any) = (self.vector(item)?, self.step(Vector::Constant(0)));
                for value in collection.items().map_err(|_| TOO_GENERAL)?.iter() {
                    let value = self.step(Vector::Constant(byte(value)?));
                    let holds = self.step(Vector::Equal(item, value));
                    any = self.step(Vector::Select(holds, holds, any));
                }
                Ok(Symbol::Step(any, 1))
            }
            _ => Err(TOO_GENERAL),
        }
    }

    /// `first((… for p in ray(pos, d) if …), default)`, where both parts read only the cell at `p`.
    fn sight(&mut self, fold: &Fold) -> Result<Symbol, Obstacle> {
        let (FoldKind::First, [Clause::For(slot, ray), filters @ ..], Some(default)) =
            (fold.kind, &fold.clauses[..], fold.otherwise.as_ref().and_then(Expr::as_constant))
        else {
            return Err(TOO_GENERAL);
        };
        let Some([grid, from, step]) =
            ray.as_op(Op::Ray).filter(|_| matches!(self.edges, Edges::Wall | Edges::Open))
        else {
            return Err(TOO_GENERAL);
        };
        let (true, Symbol::Place([0, 0]), Some(&Value::Pair(down, right))) =
            (grid.as_load() == Some(self.grid), self.symbol(from)?, step.as_constant())
        else {
            return Err(TOO_GENERAL);
        };
        // The parts are translated as if `p` were the cell itself, with nothing else in sight.
        let (outer, here) = (
            std::mem::replace(
                &mut self.symbols,
                HashMap::from_iter([(*slot, Symbol::Place([0, 0]))]),
            ),
            self.source(Source::At([0, 0]))?,
        );
        let mut entries = |expr: &Expr| match self.symbol(expr)? {
            Symbol::Table(source, entries) if source == here => Ok(entries),
            Symbol::Constant(value) => Ok(vec![Some(value); usize::from(OUTSIDE) + 1]),
            _ => Err(TOO_GENERAL),
        };
        let tests =
            filters
                .iter()
                .map(|filter| {
                    if let Clause::If(test) = filter { Ok(test.clone()) } else { Err(TOO_GENERAL) }
                })
                .collect::<Result<Vec<_>, _>>()?;
        let (stops, items) = (
            entries(
                &tests
                    .into_iter()
                    .rev()
                    .fold(Expr::bool(true, ray.span), |later, test| test.and(later)),
            )?,
            entries(&fold.item)?,
        );
        self.symbols = outer;
        if stops[..usize::from(OUTSIDE)].contains(&None) || [down, right] == [0, 0] {
            return Err("the rule could be an error");
        }
        let past: Vec<u8> = (0..OUTSIDE)
            .filter(|code| stops[usize::from(*code)] == Some(Value::Bool(false)))
            .collect();
        let source = self.source(Source::Sight([down, right], past.clone()))?;
        // What is looked past is never seen, so it may read as anything.
        Ok(table(source, |cell| {
            cell.filter(|code| !past.contains(code))
                .map_or(Some(default.clone()), |code| items[usize::from(code)].clone())
        }))
    }
}

fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|own| *own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
