//! Translates the expressions of a `cells` rule into symbols.

use foldhash::HashMap;

use crate::analysis::Obstacle;
use crate::ir::{Arithmetic, Clause, Comparison, Edges, Expr, ExprKind, Fold, FoldKind, Op};
use crate::value::Value;

use super::{OUTSIDE, Source, Symbol, TOO_GENERAL, Translator, Vector};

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
    /// The character and the sources, if the symbol counts one character.
    pub fn as_count(&self, symbol: &Symbol) -> Option<(u8, Vec<usize>)> {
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

    /// For a value that is kept, whose errors count even if nothing reads it.
    fn admit(&self, symbol: &Symbol) -> Result<(), Obstacle> {
        match symbol {
            Symbol::Table(source, entries) if self.possible(*source, entries).contains(&None) => {
                Err("the rule could be an error")
            }
            _ => Ok(()),
        }
    }

    pub fn symbol(&mut self, expr: &Expr) -> Result<Symbol, Obstacle> {
        match &expr.kind {
            ExprKind::Const(value) => Ok(Symbol::Constant(value.clone())),
            ExprKind::Load(slot) => self
                .symbols
                .get(slot)
                .cloned()
                .ok_or("the rule reads a variable or a number from the input"),
            ExprKind::Let(slot, parts) => {
                let value = self.symbol(&parts[0])?;
                self.admit(&value)?;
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
                self.apply(*op, &symbols)
            }
            ExprKind::Fold(fold) => self.sight(fold),
            ExprKind::Cached(..) | ExprKind::Run(..) | ExprKind::Call(..) => Err(TOO_GENERAL),
        }
    }

    pub fn read(&mut self, op: Op, args: &[Expr]) -> Result<Symbol, Obstacle> {
        let symbols = args.iter().map(|arg| self.symbol(arg)).collect::<Result<Vec<_>, _>>()?;
        let [Symbol::Place(offset), default @ ..] = &symbols[..] else { return Err(TOO_GENERAL) };
        let source = self.source(Source::At(*offset))?;
        match (op, default) {
            (Op::Inside, _) if matches!(self.edges, Edges::Wall | Edges::Open) => {
                Ok(table(source, |cell| Some(Value::Bool(cell.is_some()))))
            }
            (Op::Index, _) => Ok(table(source, |cell| cell.map(|code| Value::Char(code.into())))),
            (Op::Lookup, [Symbol::Constant(default)]) => Ok(table(source, |cell| {
                Some(cell.map_or(default.clone(), |code| Value::Char(code.into())))
            })),
            _ => Err(TOO_GENERAL),
        }
    }

    fn apply(&mut self, op: Op, symbols: &[Symbol]) -> Result<Symbol, Obstacle> {
        let entry = |entries: &[Option<&Value>]| {
            op.apply(&entries.iter().copied().collect::<Option<Vec<_>>>()?).ok()
        };
        tabulate(symbols, entry).map_or_else(|| self.operate(op, symbols), Ok)
    }

    /// Whether a tuple with these fields equals the other.
    fn equal(&mut self, fields: &[Symbol], other: &Symbol) -> Result<Symbol, Obstacle> {
        let mut all = Symbol::Constant(Value::Bool(true));
        for (index, field) in fields.iter().enumerate() {
            let theirs = self.apply(Op::Field(index), std::slice::from_ref(other))?;
            let is_equal = self.apply(Op::Compare(Comparison::Equal), &[field.clone(), theirs])?;
            all = self.operate(Op::Arithmetic(Arithmetic::Multiply), &[all, is_equal])?;
        }
        Ok(all)
    }

    pub fn operate(&mut self, op: Op, symbols: &[Symbol]) -> Result<Symbol, Obstacle> {
        let arithmetic = if let Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic) = op {
            Some(arithmetic)
        } else {
            None
        };
        match (op, arithmetic, symbols) {
            (
                _,
                Some(arithmetic @ (Arithmetic::Add | Arithmetic::Subtract)),
                [
                    Symbol::Place(place),
                    Symbol::Constant(step @ (Value::Pair(..) | Value::Tuple(_))),
                ],
            ) => {
                let moved = |axis: usize| {
                    arithmetic
                        .on_integers(place[axis], step.as_point()[axis])
                        .ok()
                        .filter(|to| to.unsigned_abs() < 1 << 20)
                        .ok_or(TOO_GENERAL)
                };
                Ok(Symbol::Place([moved(0)?, moved(1)?, moved(2)?]))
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
                let (left, most) = self.vector(left)?;
                let (right, other) = self.vector(right)?;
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
            (Op::Tuple, _, fields) => {
                fields.iter().try_for_each(|field| self.admit(field))?;
                Ok(Symbol::Fields(fields.to_vec()))
            }
            (Op::Field(index), _, [Symbol::Fields(fields)]) => Ok(fields[index].clone()),
            (Op::Field(_), _, [Symbol::Constant(tuple)]) => {
                op.apply(&[tuple]).map(Symbol::Constant).map_err(|_| TOO_GENERAL)
            }
            (
                Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                _,
                [Symbol::Fields(fields), other] | [other, Symbol::Fields(fields)],
            ) => {
                let holds = self.equal(fields, other)?;
                if comparison == Comparison::Equal {
                    Ok(holds)
                } else {
                    self.operate(Op::Not, &[holds])
                }
            }
            (Op::Not, _, [operand]) => self.operate(
                Op::Compare(Comparison::Equal),
                &[operand.clone(), Symbol::Constant(Value::Int(0))],
            ),
            (Op::Compare(comparison), _, [left, right]) => {
                let (left, _) = self.vector(left)?;
                let (right, _) = self.vector(right)?;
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
                self.admit(item)?;
                let mut any = self.step(Vector::Constant(0));
                for value in collection.items().map_err(|_| TOO_GENERAL)?.iter() {
                    let sides = [item.clone(), Symbol::Constant(value.clone())];
                    let holds = self.operate(Op::Compare(Comparison::Equal), &sides)?;
                    let (holds, _) = self.vector(&holds)?;
                    any = self.step(Vector::Select(holds, holds, any));
                }
                Ok(Symbol::Step(any, 1))
            }
            _ => Err(TOO_GENERAL),
        }
    }

    /// `first((… for p in ray(pos, d) if …), default)`, where both parts read only the cell at `p`.
    pub fn sight(&mut self, fold: &Fold) -> Result<Symbol, Obstacle> {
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
        let (true, Symbol::Place([0, 0, 0]), Some(&Value::Pair(down, right))) =
            (grid.as_load() == Some(self.grid), self.symbol(from)?, step.as_constant())
        else {
            return Err(TOO_GENERAL);
        };
        // The parts are translated as if `p` were the cell itself, with nothing else in sight.
        let outer = std::mem::replace(
            &mut self.symbols,
            HashMap::from_iter([(*slot, Symbol::Place([0; 3]))]),
        );
        let here = self.source(Source::At([0; 3]))?;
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
        let stops = entries(
            &tests
                .into_iter()
                .rev()
                .fold(Expr::bool(true, ray.span), |later, test| test.and(later)),
        )?;
        let items = entries(&fold.item)?;
        self.symbols = outer;
        if stops[..usize::from(OUTSIDE)].contains(&None) || [down, right] == [0, 0] {
            return Err("the rule could be an error");
        }
        let past: Vec<u8> = (0..OUTSIDE)
            .filter(|code| stops[usize::from(*code)] == Some(Value::Bool(false)))
            .collect();
        let source = self.source(Source::Sight([0, down, right], past.clone()))?;
        // What is looked past is never seen, so it may read as anything.
        Ok(table(source, |cell| {
            cell.filter(|code| !past.contains(code))
                .map_or(Some(default.clone()), |code| items[usize::from(code)].clone())
        }))
    }
}
