//! Abstract interpretation with intervals: what an expression gives for a whole region of positions.

use foldhash::HashMap;
use itertools::Itertools;

use crate::engine::Machine;
use crate::ir::{Arithmetic, Clause, Comparison, Expr, ExprKind, Fold, FoldKind, Op, Slot, Type};
use crate::value::{Corners, Value};

/// The least and the greatest.
type Interval = (i64, i64);

const ANY: Interval = (i64::MIN, i64::MAX);

/// All the values that an expression may have.
#[derive(Clone, Debug, PartialEq)]
pub enum Abstract {
    Known(Value),
    Integers(Interval),
    Tuple(Vec<Self>),
    List(Vec<Self>),
    Unknown,
}

use Abstract::{Known, Unknown};

impl Abstract {
    pub fn between((low, high): Interval) -> Self {
        if low == high { Known(Value::Int(low)) } else { Self::Integers((low, high)) }
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        all_known(&fields).map_or(Self::Tuple(fields), |fields| Known(Value::tuple(fields)))
    }

    fn list(items: Vec<Self>) -> Self {
        all_known(&items).map_or(Self::List(items), |items| Known(Value::list(items)))
    }

    fn truth(&self) -> Option<bool> {
        if let Known(Value::Bool(truth)) = self { Some(*truth) } else { None }
    }

    fn interval(&self) -> Interval {
        match self {
            Known(Value::Int(number)) => (*number, *number),
            Self::Integers(interval) => *interval,
            _ => ANY,
        }
    }

    fn is_integer(&self) -> bool {
        matches!(self, Known(Value::Int(_)) | Self::Integers(_))
    }

    fn field(&self, index: usize) -> Self {
        match self {
            Known(tuple @ (Value::Pair(..) | Value::Tuple(_))) => Known(tuple.field(index)),
            Self::Tuple(fields) => fields[index].clone(),
            // An integer beside a tuple goes with each of its fields.
            _ if self.is_integer() => self.clone(),
            _ => Unknown,
        }
    }

    fn items(&self) -> Option<Vec<Self>> {
        match self {
            Known(collection) => {
                Some(collection.items().ok()?.iter().cloned().map(Known).collect())
            }
            Self::List(items) | Self::Tuple(items) => Some(items.clone()),
            _ => None,
        }
    }

    /// What covers both.
    fn join(self, other: Self) -> Self {
        let (a, b) = self.interval();
        let (c, d) = other.interval();
        match self {
            _ if self == other => self,
            _ if self.is_integer() && other.is_integer() => Self::between((a.min(c), b.max(d))),
            _ => Unknown,
        }
    }

    fn may_equal(&self, other: &Self) -> bool {
        let (a, b) = self.interval();
        let (c, d) = other.interval();
        match (self, other) {
            (Known(own), Known(other)) => own == other,
            (Self::Tuple(fields), other) | (other, Self::Tuple(fields)) => {
                fields.iter().enumerate().all(|(index, own)| own.may_equal(&other.field(index)))
            }
            _ => a <= d && c <= b,
        }
    }

    /// Whether this position is certainly not between the corners.
    fn is_outside(&self, rank: u8, (low, high): Corners) -> bool {
        (3 - usize::from(rank)..3).enumerate().any(|(index, axis)| {
            let (least, greatest) = self.field(index).interval();
            greatest < low[axis] || least > high[axis]
        })
    }
}

fn all_known(values: &[Abstract]) -> Option<Vec<Value>> {
    values
        .iter()
        .map(|value| if let Known(value) = value { Some(value.clone()) } else { None })
        .collect()
}

fn verdict(always: bool, never: bool) -> Abstract {
    if always || never { Known(Value::Bool(always)) } else { Unknown }
}

fn compare(comparison: Comparison, left: &Abstract, right: &Abstract) -> Abstract {
    let (a, b) = left.interval();
    let (c, d) = right.interval();
    match comparison {
        Comparison::Equal => verdict(false, !left.may_equal(right)),
        Comparison::NotEqual => verdict(!left.may_equal(right), false),
        _ if !left.is_integer() || !right.is_integer() => Unknown,
        Comparison::Less => verdict(b < c, a >= d),
        Comparison::LessOrEqual => verdict(b <= c, a > d),
        Comparison::Greater => verdict(a > d, b <= c),
        Comparison::GreaterOrEqual => verdict(a >= d, b < c),
    }
}

/// A result that does not fit is an error and not a value, so the ends may be clamped.
fn on_intervals(op: Op, (a, b): Interval, (c, d): Interval) -> Interval {
    let corners = |apply: fn(i64, i64) -> i64| {
        let corners = [apply(a, c), apply(a, d), apply(b, c), apply(b, d)];
        corners.into_iter().fold((i64::MAX, i64::MIN), |(low, high), x| (low.min(x), high.max(x)))
    };
    let is_finite = [a, b, c, d].iter().all(|end| end.unsigned_abs() < i64::MAX as u64);
    match op {
        Op::Negate => (b.saturating_neg(), a.saturating_neg()),
        Op::Abs => (a.max(b.saturating_neg()).max(0), b.max(a.saturating_neg())),
        Op::Sign => (a.signum(), b.signum()),
        Op::Min => corners(i64::min),
        Op::Max => corners(i64::max),
        Op::Saturating(arithmetic) if is_finite => {
            on_intervals(Op::Arithmetic(arithmetic), (a, b), (c, d))
        }
        Op::Arithmetic(Arithmetic::Add) => corners(i64::saturating_add),
        Op::Arithmetic(Arithmetic::Subtract) => corners(i64::saturating_sub),
        Op::Arithmetic(Arithmetic::Multiply) => corners(i64::saturating_mul),
        Op::Arithmetic(Arithmetic::Divide) if c > 0 => corners(i64::div_euclid),
        Op::Arithmetic(Arithmetic::Remainder) if c > 0 => (0, d - 1),
        _ => ANY,
    }
}

pub struct Interpretation<'m, 'p> {
    /// Its slots hold what is known.
    machine: &'m mut Machine<'p>,
    unknown: HashMap<Slot, Abstract>,
    /// By the grid's address: the boxes around what is not background, from the top down.
    touched: HashMap<usize, (Value, Vec<Corners>)>,
}

impl<'m, 'p> Interpretation<'m, 'p> {
    pub fn new(machine: &'m mut Machine<'p>) -> Self {
        Self { machine, unknown: HashMap::default(), touched: HashMap::default() }
    }

    pub fn bind(&mut self, slot: Slot, value: Abstract) {
        match value {
            Known(value) => {
                self.unknown.remove(&slot);
                self.machine.slots[slot] = value;
            }
            _ => _ = self.unknown.insert(slot, value),
        }
    }

    pub fn eval(&mut self, expr: &Expr) -> Abstract {
        match &expr.kind {
            ExprKind::Load(slot) if let Some(value) = self.unknown.get(slot) => value.clone(),
            ExprKind::Let(slot, parts) => {
                let value = self.eval(&parts[0]);
                self.bind(*slot, value);
                self.eval(&parts[1])
            }
            ExprKind::If(parts) => match self.eval(&parts[0]).truth() {
                Some(holds) => self.eval(&parts[if holds { 1 } else { 2 }]),
                None => self.eval(&parts[1]).join(self.eval(&parts[2])),
            },
            ExprKind::Op(op, args) => {
                let args: Vec<Abstract> = args.iter().map(|arg| self.eval(arg)).collect();
                self.apply(*op, &args, &expr.ty)
            }
            _ if expr.reads().iter().all(|slot| !self.unknown.contains_key(slot)) => {
                self.machine.eval(expr).map_or(Unknown, Known)
            }
            ExprKind::Fold(fold) => self.fold(fold, &expr.ty).unwrap_or(Unknown),
            _ => Unknown,
        }
    }

    fn apply(&mut self, op: Op, args: &[Abstract], ty: &Type) -> Abstract {
        if let Some(values) = all_known(args) {
            return op.apply(&values.iter().collect::<Vec<_>>()).map_or(Unknown, Known);
        }
        let lacks = |items: Vec<Abstract>| !items.iter().any(|item| item.may_equal(&args[1]));
        let keys = |map: &crate::value::Map| map.unordered().map(|(key, _)| Known(key)).collect();
        match (op, args) {
            (Op::Tuple, _) => Abstract::Tuple(args.to_vec()),
            (Op::List, _) => Abstract::List(args.to_vec()),
            (Op::Field(index), [tuple]) => tuple.field(index),
            (Op::Length, [Abstract::List(items)]) => Known(Value::count(items.len())),
            (Op::Compare(comparison), [left, right]) => compare(comparison, left, right),
            (
                Op::Index | Op::Lookup | Op::Inside | Op::Ray,
                [Known(grid @ Value::Grid(_)), rest @ ..],
            ) => self.on_grid(op, grid, rest).map_or(Unknown, Known),
            (Op::Lookup, [Known(Value::Map(map)), _, default]) if lacks(keys(map)) => {
                default.clone()
            }
            (Op::Contains, [Known(Value::Map(map)), _]) => verdict(false, lacks(keys(map))),
            (Op::Contains, [Known(Value::Text(_)), _]) => Unknown,
            (Op::Contains, [items, _]) => verdict(false, items.items().is_some_and(lacks)),
            (Op::Negate | Op::Abs | Op::Sign | Op::Arithmetic(_) | Op::Saturating(_), _)
                if ty.is_vector() =>
            {
                let field = |index| {
                    let fields: Vec<Abstract> = args.iter().map(|arg| arg.field(index)).collect();
                    self.apply(op, &fields, &Type::Int)
                };
                Abstract::tuple((0..ty.fields().len()).map(field).collect())
            }
            _ if *ty == Type::Int => Abstract::between(on_intervals(
                op,
                args[0].interval(),
                args[args.len() - 1].interval(),
            )),
            _ => Unknown,
        }
    }

    /// The result, if the position is certainly off the part of the grid that matters.
    fn on_grid(&mut self, op: Op, value: &Value, args: &[Abstract]) -> Option<Value> {
        let grid = value.as_grid();
        let rank = grid.shape.rank;
        let map = ([0; 3], grid.shape.size.map(|extent| extent - 1));
        match (op, &grid.background, args) {
            (Op::Inside, _, [at]) => at.is_outside(rank, map).then_some(Value::Bool(false)),
            (Op::Ray, ..) => {
                let next = self.apply(Op::Arithmetic(Arithmetic::Add), args, &Type::position(rank));
                next.is_outside(rank, map).then(|| Value::list([]))
            }
            (_, Some(background), [at, ..]) => {
                let entry = self.touched.entry(std::ptr::from_ref(grid).addr());
                // The copy keeps the address from being used again.
                let (_, boxes) = entry.or_insert_with(|| {
                    let boxes = grid.touched_boxes().sorted_unstable_by_key(|(low, _)| low[1]);
                    (value.clone(), boxes.collect())
                });
                let (top, bottom) = at.field(usize::from(rank) - 2).interval();
                let tallest = grid.patch(0).1.shape.size[1];
                let first = boxes.partition_point(|(low, _)| low[1].saturating_add(tallest) <= top);
                let mut near = boxes[first..].iter().take_while(|(low, _)| low[1] <= bottom);
                near.all(|corners| at.is_outside(rank, *corners)).then(|| background.clone())
            }
            (_, None, [at, Known(default)]) => at.is_outside(rank, map).then(|| default.clone()),
            _ => None,
        }
    }

    fn fold(&mut self, fold: &Fold, ty: &Type) -> Option<Abstract> {
        let mut items = Vec::new();
        self.gather(&fold.clauses, &fold.item, true, &mut items)?;
        let otherwise = fold.otherwise.as_ref().map(|otherwise| self.eval(otherwise));
        match fold.kind {
            FoldKind::First => {
                items.into_iter().rev().fold(otherwise, |later, (item, is_certain)| {
                    Some(later.filter(|_| !is_certain).into_iter().fold(item, Abstract::join))
                })
            }
            FoldKind::Collect if matches!(ty, Type::List(_)) => {
                let certain =
                    items.into_iter().map(|(item, is_certain)| is_certain.then_some(item));
                certain.collect::<Option<_>>().map(Abstract::list)
            }
            FoldKind::Collect => None,
            FoldKind::Reduce(op) => {
                // The reductions of the items so far that took at least one, and whether none is possible.
                let mut so_far = None::<Abstract>;
                let mut may_be_empty = true;
                for (item, is_certain) in items {
                    let with =
                        so_far.clone().map(|total| self.apply(op, &[total, item.clone()], ty));
                    let ways = [with, may_be_empty.then_some(item), so_far.filter(|_| !is_certain)];
                    so_far = ways.into_iter().flatten().reduce(Abstract::join);
                    may_be_empty &= !is_certain;
                }
                so_far.into_iter().chain(otherwise.filter(|_| may_be_empty)).reduce(Abstract::join)
            }
        }
    }

    /// Adds the items that the clauses may give, each with whether they certainly give it.
    fn gather(
        &mut self,
        clauses: &[Clause],
        item: &Expr,
        is_certain: bool,
        items: &mut Vec<(Abstract, bool)>,
    ) -> Option<()> {
        self.machine.watch.check().ok()?;
        let Some((clause, later)) = clauses.split_first() else {
            items.push((self.eval(item), is_certain));
            return Some(());
        };
        let value = self.eval(clause.expr());
        match clause {
            Clause::For(slot, _) => value.items()?.into_iter().try_for_each(|each| {
                self.bind(*slot, each);
                self.gather(later, item, is_certain, items)
            }),
            Clause::Let(slot, _) => {
                self.bind(*slot, value);
                self.gather(later, item, is_certain, items)
            }
            Clause::If(_) if value.truth() == Some(false) => Some(()),
            Clause::If(_) => self.gather(later, item, is_certain && value.truth().is_some(), items),
        }
    }
}
