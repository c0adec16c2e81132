//! Evaluates expressions.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::ir::{Clause, Expr, ExprKind, Fold, FoldKind, Op, Type};
use crate::library::Walk;
use crate::limits;
use crate::value::{Map, Value};

/// Builds a fold's value from its items.
struct Gatherer {
    kind: FoldKind,
    /// `None` until a `Reduce` or a `First` has an item.
    value: Option<Value>,
}

impl Gatherer {
    fn new(kind: FoldKind, ty: &Type) -> Self {
        Self { kind, value: (kind == FoldKind::Collect).then(|| Self::empty(ty)) }
    }

    /// The list, set or map with no items.
    fn empty(ty: &Type) -> Value {
        match ty {
            Type::Set(_) => Value::set([]),
            Type::Map(..) => Map::from_iter([]).into(),
            _ => Value::list([]),
        }
    }

    fn add(&mut self, item: Value) -> Fallible<()> {
        match (self.kind, &mut self.value) {
            (_, None) => self.value = Some(item),
            (FoldKind::Reduce(op), Some(so_far)) => *so_far = op.apply(&[so_far, &item])?,
            (_, Some(collection)) => Self::collect(collection, item)?,
        }
        Ok(())
    }

    fn collect(collection: &mut Value, item: Value) -> Fallible<()> {
        match collection {
            Value::Set(set) => _ = Arc::make_mut(set).insert(&item),
            Value::Map(map) => _ = Arc::make_mut(map).insert(&item.field(0), item.field(1)),
            Value::List(items) => {
                limits::collection(items.len() as u128 + 1)?;
                Arc::make_mut(items).push(item);
            }
            _ => unreachable!("a fold collects into a list, a set or a map"),
        }
        Ok(())
    }

    fn is_finished(&self) -> bool {
        self.kind == FoldKind::First && self.value.is_some()
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(in crate::engine) fn eval(&mut self, expr: &Expr) -> Fallible<Value> {
        match &expr.kind {
            ExprKind::Const(value) => Ok(value.clone()),
            ExprKind::Load(slot) => Ok(self.slots[*slot].clone()),
            _ => self.eval_compound(expr).map_err(|fault| self.locate(fault, expr)),
        }
    }

    /// `eval` for a condition. The commonest kinds are tested where their operands are.
    pub(in crate::engine) fn holds(&mut self, condition: &Expr) -> Fallible<bool> {
        if let ExprKind::Op(Op::Compare(comparison), sides) = &condition.kind
            && let (Some(left), Some(right)) = (self.stored(&sides[0]), self.stored(&sides[1]))
        {
            return Ok(comparison.holds(left, right));
        }
        let value = self.eval(condition)?;
        let holds = value.as_bool();
        value.discard();
        Ok(holds)
    }

    /// The value, if it is a constant, a variable or an item of a list that can be read in place.
    #[inline(always)]
    fn stored<'v>(&'v self, expr: &'v Expr) -> Option<&'v Value> {
        let plain =
            |expr: &'v Expr| expr.as_load().map(|slot| &self.slots[slot]).or(expr.as_constant());
        let ExprKind::Op(Op::Index, args) = &expr.kind else { return plain(expr) };
        let (Value::List(items), Value::Int(index)) = (plain(&args[0])?, plain(&args[1])?) else {
            return None;
        };
        items.get(usize::try_from(*index).ok()?)
    }

    fn eval_compound(&mut self, expr: &Expr) -> Fallible<Value> {
        match &expr.kind {
            ExprKind::Const(_) | ExprKind::Load(_) => unreachable!("`eval` has these"),
            ExprKind::Cached(slot, value) => {
                if matches!(self.slots[*slot], Value::Unset) {
                    self.slots[*slot] = self.eval(value)?;
                }
                Ok(self.slots[*slot].clone())
            }
            ExprKind::Let(slot, parts) => {
                self.slots[*slot] = self.eval(&parts[0])?;
                self.eval(&parts[1])
            }
            ExprKind::If(parts) => {
                let holds = self.holds(&parts[0])?;
                self.eval(&parts[if holds { 1 } else { 2 }])
            }
            ExprKind::Op(op, args) if let [left, right] = &args[..] => {
                if let (Some(left), Some(right)) = (self.stored(left), self.stored(right)) {
                    return op.apply(&[left, right]);
                }
                let computed = (self.compute(left)?, self.compute(right)?);
                let value =
                    op.apply(&[self.operand(left, &computed.0), self.operand(right, &computed.1)]);
                computed.0.discard();
                computed.1.discard();
                value
            }
            ExprKind::Op(Op::Not, args) => Ok(Value::Bool(!self.holds(&args[0])?)),
            ExprKind::Op(op, args) => self.with_values(args, |_, values| op.apply(values)),
            ExprKind::Fold(fold) => self.fold(expr, fold),
            ExprKind::Run(run, args) => self.with_values(args, |machine, values| {
                if let Some(trap) = &mut machine.trap {
                    trap.spring(expr, *run, values)?;
                }
                machine
                    .call(*run, values)
                    .map_err(|fault| machine.with_inlined_calls(fault.or_at(expr.place()), expr))
            }),
            ExprKind::Call(function, args) => self.with_values(args, |machine, values| {
                machine.call_function(expr, *function, values)
            }),
        }
    }

    /// The value of an operand, unless it can be read where it is. Most operations have two, and
    /// cloning a grid or a list for each would cost more than the operation.
    #[inline(always)]
    fn compute(&mut self, operand: &Expr) -> Fallible<Value> {
        match operand.kind {
            ExprKind::Const(_) | ExprKind::Load(_) => Ok(Value::Unset),
            _ => self.eval(operand),
        }
    }

    #[inline(always)]
    fn operand<'v>(&'v self, operand: &'v Expr, computed: &'v Value) -> &'v Value {
        match &operand.kind {
            ExprKind::Const(value) => value,
            ExprKind::Load(slot) => &self.slots[*slot],
            _ => computed,
        }
    }

    /// Evaluates the arguments from left to right.
    #[inline(never)]
    fn with_values<T>(
        &mut self,
        args: &[Expr],
        work: impl FnOnce(&mut Self, &[&Value]) -> Fallible<T>,
    ) -> Fallible<T> {
        if let [only] = args {
            let only = self.eval(only)?;
            return work(self, &[&only]);
        }
        let mut values = SmallVec::<[Value; 4]>::new();
        for arg in args {
            values.push(self.eval(arg)?);
        }
        work(self, &values.iter().collect::<SmallVec<[&Value; 4]>>())
    }

    /// The items of a collection.
    pub(in crate::engine) fn walk(&mut self, source: &Expr) -> Fallible<Walk> {
        let (op, args) = match &source.kind {
            ExprKind::Op(op @ (Op::Range | Op::Ray | Op::Positions), args) => (*op, &args[..]),
            _ => (Op::Items, std::slice::from_ref(source)),
        };
        self.with_values(args, |_, values| Walk::of(op, values))
            .map_err(|fault| self.locate(fault, source))
    }

    #[inline(never)]
    fn fold(&mut self, expr: &Expr, fold: &Fold) -> Fallible<Value> {
        let mut gatherer = Gatherer::new(fold.kind, &expr.ty);
        self.gather(&fold.clauses, &fold.item, &mut gatherer)?;
        match gatherer.value {
            Some(value) => Ok(value),
            None => {
                self.eval(fold.otherwise.as_ref().expect("only a `Collect` has no `otherwise`"))
            }
        }
    }

    fn gather(&mut self, clauses: &[Clause], item: &Expr, gatherer: &mut Gatherer) -> Fallible<()> {
        match clauses {
            [] => gatherer.add(self.eval(item)?),
            [Clause::Let(slot, value), rest @ ..] => {
                self.slots[*slot] = self.eval(value)?;
                self.gather(rest, item, gatherer)
            }
            [Clause::If(filter), rest @ ..] => match self.holds(filter)? {
                true => self.gather(rest, item, gatherer),
                false => Ok(()),
            },
            [Clause::For(slot, source), rest @ ..] => {
                for value in self.walk(source)? {
                    self.watch.check()?;
                    self.slots[*slot] = value;
                    self.gather(rest, item, gatherer)?;
                    if gatherer.is_finished() {
                        break;
                    }
                }
                Ok(())
            }
        }
    }
}
