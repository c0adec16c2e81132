//! How much of the clock belongs to a run's state.
//!
//! `time` under only `+ - *` inside `% m` matters only modulo `m`. A test that can only turn from
//! true to false as time passes, and whose failure only kills a branch, is a deadline: the first
//! arrival at a state is then at least as good as any later one. All else keeps the whole clock.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Arithmetic, Clause, Clock, Comparison, Expr, ExprKind, Fold, FoldKind, Op,
    Question, Run, Slot, SlotSet, Type, Usage,
};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Rising,
    Falling,
    Unknown,
}

/// How a value depends on the clock, beyond its phase.
#[derive(Clone, Copy)]
enum Timing {
    Timeless,
    /// A polynomial in `time`.
    Number(Trend, Span),
    /// A truth value, where true counts as greater than false.
    Test(Trend, Span),
}

impl Timing {
    fn reversed(self) -> Self {
        self.map(|trend| match trend {
            Trend::Rising => Trend::Falling,
            Trend::Falling => Trend::Rising,
            Trend::Unknown => Trend::Unknown,
        })
    }

    fn map(self, change: impl Fn(Trend) -> Trend) -> Self {
        match self {
            Self::Timeless => self,
            Self::Number(trend, span) => Self::Number(change(trend), span),
            Self::Test(trend, span) => Self::Test(change(trend), span),
        }
    }

    /// The timing of something that rises with both.
    fn with(self, other: Self) -> Self {
        match other {
            Self::Timeless => self,
            _ if matches!(self, Self::Timeless) => other,
            Self::Number(theirs, _) | Self::Test(theirs, _) => {
                self.map(|ours| if ours == theirs { ours } else { Trend::Unknown })
            }
        }
    }
}

struct Analysis {
    time: Slot,
    varying: SlotSet,
    changed: SlotSet,
    timings: HashMap<Slot, Timing>,
    /// Locals whose value is fixed for the run, written out.
    fixed: HashMap<Slot, Expr>,
    moduli: Vec<Expr>,
    first_read: Option<Span>,
    whole: Option<Span>,
}

/// How the rules and the conditions read the clock.
#[derive(Clone, Copy)]
pub struct Reading {
    pub first: Option<Span>,
    /// Whether they read a phase of it.
    pub has_phase: bool,
}

pub fn analyse(run: &Run) -> (Clock, Reading) {
    let mut changed = SlotSet::new();
    Action::visit(&run.tick, &mut |action| changed.extend(action.changes()));
    // A condition's loops and arguments take new values each time it is tested.
    let conditions = run.conditions().map(|(_, condition)| condition);
    let bound = conditions.chain(&run.labels).fold(Usage::default(), Usage::and_expr).bound;
    let mut analysis = Analysis {
        time: run.time,
        varying: &run.varying_slots() | &bound,
        changed,
        timings: HashMap::default(),
        fixed: HashMap::default(),
        moduli: Vec::new(),
        first_read: None,
        whole: None,
    };
    let allows_deadlines = run.searches && run.cost.is_none() && run.question == Question::Cheapest;
    analysis.block(&run.tick, allows_deadlines);
    run.conditions().for_each(|(_, condition)| analysis.requirement(condition, allows_deadlines));
    run.labels.iter().for_each(|label| analysis.consume(label));
    // A total is swept once for each tick, as for a `stop at`.
    let is_swept = matches!(run.question, Question::Total { is_distinct: false, .. });
    let bound = run
        .within
        .as_ref()
        .filter(|_| run.searches && !allows_deadlines && !is_swept)
        .map(|bound| bound.span);
    let reading = Reading { first: analysis.first_read, has_phase: !analysis.moduli.is_empty() };
    (analysis.whole.or(bound).map_or(Clock::Phase(analysis.moduli), Clock::Whole), reading)
}

impl Analysis {
    fn block(&mut self, block: &[Action], allows_deadlines: bool) {
        for action in block {
            match &action.kind {
                ActionKind::Let(slot, value) if !self.changed.contains(slot) => {
                    self.bind(*slot, value)
                }
                ActionKind::Require(condition, _) => self.requirement(condition, allows_deadlines),
                ActionKind::Else(first, second) => {
                    self.block(first, false);
                    self.block(second, allows_deadlines);
                }
                ActionKind::Repeat(body, _) => self.block(body, false),
                ActionKind::Debug(_) => {}
                _ => {
                    let (exprs, blocks) = action.parts();
                    exprs.into_iter().for_each(|expr| self.consume(expr));
                    blocks.into_iter().for_each(|inner| self.block(inner, allows_deadlines));
                }
            }
        }
    }

    fn requirement(&mut self, condition: &Expr, allows_deadlines: bool) {
        match self.timing(condition) {
            Timing::Test(Trend::Falling, _) if allows_deadlines => {}
            other => _ = self.give_up(other),
        }
    }

    fn bind(&mut self, slot: Slot, value: &Expr) {
        let timing = self.timing(value);
        self.timings.insert(slot, timing);
        self.fixed.extend(self.written_out(value).map(|value| (slot, value)));
    }

    /// The expression without the tick's locals, if it is fixed for the run.
    fn written_out(&self, expr: &Expr) -> Option<Expr> {
        let is_fixed = |slot: &Slot| !self.varying.contains(slot) || self.fixed.contains_key(slot);
        expr.reads().iter().all(is_fixed).then(|| {
            let needed = expr
                .reads()
                .into_iter()
                .filter_map(|slot| Some((slot, self.fixed.get(&slot)?.clone())));
            needed.fold(expr.clone(), |body, (slot, value)| Expr::bind(slot, value, body))
        })
    }

    fn consume(&mut self, expr: &Expr) {
        let timing = self.timing(expr);
        self.give_up(timing);
    }

    fn give_up(&mut self, timing: Timing) -> Timing {
        if let Timing::Number(_, span) | Timing::Test(_, span) = timing {
            self.whole.get_or_insert(span);
        }
        Timing::Timeless
    }

    fn timing(&mut self, expr: &Expr) -> Timing {
        match &expr.kind {
            ExprKind::Load(slot) if *slot == self.time => {
                self.first_read.get_or_insert(expr.span);
                Timing::Number(Trend::Rising, expr.span)
            }
            ExprKind::Load(slot) => self.timings.get(slot).copied().unwrap_or(Timing::Timeless),
            ExprKind::Let(slot, parts) => {
                self.bind(*slot, &parts[0]);
                self.timing(&parts[1])
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.timing(part));
                let test = match (parts[1].as_bool(), parts[2].as_bool()) {
                    (Some(true), _) | (_, Some(false)) => condition,
                    (Some(false), _) | (_, Some(true)) => condition.reversed(),
                    _ => self.give_up(condition),
                };
                test.with(then).with(otherwise)
            }
            ExprKind::Op(op, args) => self.operation(*op, args, &expr.ty),
            ExprKind::Fold(fold) => self.fold(fold),
            _ => {
                expr.children().into_iter().for_each(|child| self.consume(child));
                Timing::Timeless
            }
        }
    }

    fn operation(&mut self, op: Op, args: &[Expr], ty: &Type) -> Timing {
        let timings: Vec<Timing> = args.iter().map(|arg| self.timing(arg)).collect();
        let is_factor = |arg: &Expr| matches!(arg.as_constant(), Some(Value::Int(0..)));
        match (op, &timings[..]) {
            (Op::Not | Op::Negate, [operand]) => operand.reversed(),
            (Op::Field(_), [tuple]) => *tuple,
            (Op::Tuple, _) if ty.is_vector() => {
                timings.into_iter().fold(Timing::Timeless, Timing::with)
            }
            (Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic), &[left, right]) => {
                match (arithmetic, left, right) {
                    (Arithmetic::Add, ..) => left.with(right),
                    (Arithmetic::Subtract, ..) => left.with(right.reversed()),
                    (Arithmetic::Multiply, ..) if args.iter().any(is_factor) => left.with(right),
                    (Arithmetic::Multiply, ..) => left.with(right).map(|_| Trend::Unknown),
                    (Arithmetic::Remainder, Timing::Number(..), Timing::Timeless)
                        if let Some(modulus) = self.written_out(&args[1]) =>
                    {
                        if !self.moduli.contains(&modulus) {
                            self.moduli.push(modulus);
                        }
                        Timing::Timeless
                    }
                    _ => self.give_up(left.with(right)),
                }
            }
            (Op::Compare(comparison), &[left, right]) if args[0].ty == Type::Int => {
                let Timing::Number(trend, span) = left.with(right.reversed()) else {
                    return Timing::Timeless;
                };
                match comparison {
                    Comparison::Greater | Comparison::GreaterOrEqual => Timing::Test(trend, span),
                    Comparison::Less | Comparison::LessOrEqual => {
                        Timing::Test(trend, span).reversed()
                    }
                    Comparison::Equal | Comparison::NotEqual => Timing::Test(Trend::Unknown, span),
                }
            }
            // A message may show the time: the error ends the run.
            (Op::Fail(_), _) => Timing::Timeless,
            _ => self.give_up(timings.into_iter().fold(Timing::Timeless, Timing::with)),
        }
    }

    /// `any` rises with its tests and `all` with their negations.
    fn fold(&mut self, fold: &Fold) -> Timing {
        let mut tests = Timing::Timeless;
        for clause in &fold.clauses {
            match clause {
                Clause::For(_, source) => self.consume(source),
                Clause::Let(slot, value) => self.bind(*slot, value),
                Clause::If(test) => tests = tests.with(self.timing(test)),
            }
        }
        [&fold.item].into_iter().chain(&fold.otherwise).for_each(|expr| self.consume(expr));
        match (fold.kind, fold.item.as_bool(), fold.otherwise.as_ref().and_then(Expr::as_bool)) {
            (FoldKind::First, Some(true), Some(false)) => tests,
            (FoldKind::First, Some(false), Some(true)) => tests.reversed(),
            _ => self.give_up(tests),
        }
    }
}
