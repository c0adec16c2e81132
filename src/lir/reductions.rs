//! Recognises a counted loop that only counts, sums or compares what lies side by side in memory, and
//! puts a call of a vector routine in its place.

use foldhash::HashMap;

use super::{Binary, Builder, Callee, Inst, Operand, Range, Var, Width, Word};

/// What a routine works out. It takes the address of the tested values, the least that passes, how far
/// above that the greatest is, the address of the items, and their number.
#[derive(Clone, Copy)]
pub struct Reduction {
    /// `Add`, `Min` or `Max` of the items whose values pass. `None` counts them.
    pub op: Option<Binary>,
    pub tested: Width,
}

#[derive(Clone, Copy)]
pub struct Reducer {
    /// A loop of fewer rounds is quicker than a call.
    pub fewest: Word,
    pub routine: fn(Reduction) -> Callee,
}

/// A load that moves on by its own width in each round.
#[derive(Clone, Copy)]
struct Stream {
    address: Operand,
    offset: i32,
    width: Width,
}

/// A comparison of a stream with a value that the loop does not change.
#[derive(Clone, Copy)]
struct Test {
    stream: Stream,
    op: Binary,
    bound: Operand,
    is_bound_first: bool,
}

impl Test {
    fn negated(self) -> Self {
        let op = match self.op {
            Binary::Eq => Binary::Ne,
            Binary::Ne => Binary::Eq,
            Binary::Lt => Binary::Le,
            _ => Binary::Lt,
        };
        Self { op, is_bound_first: !self.is_bound_first, ..self }
    }
}

#[derive(Clone, Copy)]
enum Change {
    Count,
    Combine(Binary, Stream),
    /// The variable gets a value that the loop does not change.
    Flag(Operand),
}

#[derive(Clone, Copy)]
struct Update {
    var: Var,
    change: Change,
    guard: Option<Test>,
}

/// What a temporary is in every round.
#[derive(Clone, Copy)]
enum Term {
    /// It grows by this much a round.
    Linear(Word),
    Item(Stream),
    Truth(Test),
    /// A variable's value from the round before.
    Before(Var),
    After(Update),
    Other,
}

impl Term {
    fn of_binary(op: Binary, operands: [Operand; 2], terms: [Self; 2]) -> Self {
        use {Binary::*, Term::*};
        let after = |var, change, guard| After(Update { var, change, guard });
        let test =
            |stream, bound, is_bound_first| Truth(Test { stream, op, bound, is_bound_first });
        match (op, terms, operands) {
            (Div | Rem | DivUnsigned | RemUnsigned, ..) => Other,
            (_, [Linear(0), Linear(0)], _) => Linear(0),
            (Add, [Linear(a), Linear(b)], _) => Linear(a.wrapping_add(b)),
            (Sub, [Linear(a), Linear(b)], _) => Linear(a.wrapping_sub(b)),
            (Mul, [Linear(a), _], [_, Operand::Const(b)]) => Linear(a.wrapping_mul(b)),
            (Shl, [Linear(a), _], [_, Operand::Const(b)]) => Linear(a.wrapping_shl(b as u32)),
            (Eq | Ne | Lt | Le, [Item(stream), Linear(0)], [_, bound]) => {
                test(stream, bound, false)
            }
            (Eq | Ne | Lt | Le, [Linear(0), Item(stream)], [bound, _]) => test(stream, bound, true),
            (Eq, [Truth(test), _], [_, Operand::Const(0)]) => Truth(test.negated()),
            (Add, [Before(var), _], [_, Operand::Const(1)]) => after(var, Change::Count, None),
            (Add, [Before(var), Truth(test)] | [Truth(test), Before(var)], _) => {
                after(var, Change::Count, Some(test))
            }
            (Add | Min | Max, [Before(var), Item(items)] | [Item(items), Before(var)], _)
                if items.width == Width::Word =>
            {
                after(var, Change::Combine(op, items), None)
            }
            _ => Other,
        }
    }

    /// What giving the variable this term does. `value` is the term's operand.
    fn update(self, var: Var, value: Operand, guard: Option<Test>) -> Option<Update> {
        match self {
            Self::Linear(0) => Some(Update { var, change: Change::Flag(value), guard }),
            Self::After(own) if own.var == var && (own.guard.is_none() || guard.is_none()) => {
                Some(Update { guard: own.guard.or(guard), ..own })
            }
            _ => None,
        }
    }
}

/// The instructions that work out the first round's linear terms, and what the loop does to each variable.
fn updates(round: &[Inst], counter: Var) -> Option<(Vec<Inst>, Vec<Update>)> {
    let is_set =
        |var: Var| round.iter().any(|inst| matches!(inst, Inst::Set(own, _) if *own == var));
    let mut first_round = Vec::new();
    let mut updates = Vec::<Update>::new();
    let mut terms = HashMap::<Operand, Term>::default();
    let mut guard = None;
    let mut has_counted = false;
    for inst in round {
        let term = |operand: Operand| terms.get(&operand).copied().unwrap_or(Term::Linear(0));
        let is_updated = |var: Var| updates.iter().any(|update| update.var == var);
        let result = match *inst {
            Inst::Get(_, var) if var == counter && !has_counted => Term::Linear(1),
            Inst::Get(_, var) if !is_set(var) => Term::Linear(0),
            Inst::Get(_, var) if !is_updated(var) && var != counter => Term::Before(var),
            Inst::Binary(_, op, operands) => Term::of_binary(op, operands, operands.map(term)),
            Inst::Load(_, width @ (Width::Byte | Width::Word), address, offset) if matches!(term(address), Term::Linear(step) if step == width.bytes()) => {
                Term::Item(Stream { address, offset, width })
            }
            Inst::Select(_, [truth, then, otherwise]) => match [truth, then, otherwise].map(term) {
                [Term::Truth(test), new, Term::Before(var)] => new.update(var, then, Some(test)),
                [Term::Truth(test), Term::Before(var), new] => {
                    new.update(var, otherwise, Some(test.negated()))
                }
                _ => None,
            }
            .map_or(Term::Other, Term::After),
            _ => {
                match *inst {
                    Inst::Set(var, _) if var == counter => has_counted = true,
                    Inst::Set(var, value) if !is_updated(var) => {
                        updates.push(term(value).update(var, value, guard)?);
                    }
                    Inst::If { condition, .. }
                        if let (Term::Truth(test), None) = (term(condition), guard) =>
                    {
                        guard = Some(test)
                    }
                    Inst::Else => guard = guard.map(Test::negated),
                    Inst::End => guard = None,
                    _ => return None,
                }
                continue;
            }
        };
        if matches!(result, Term::Linear(_)) {
            first_round.push(inst.clone());
        }
        terms.insert(Operand::Temp(inst.results()[0]), result);
    }
    Some((first_round, updates))
}

/// Makes instructions that are kept apart, so that the builder learns nothing from them.
struct Aside<'a> {
    builder: &'a Builder,
    body: Vec<Inst>,
    reducer: Reducer,
    rounds: Operand,
}

impl Aside<'_> {
    fn define(&mut self, inst: impl FnOnce(super::Temp) -> Inst) -> Operand {
        let temp = self.builder.0.borrow_mut().known.new_temp(Range::ANY);
        self.body.push(inst(temp));
        Operand::Temp(temp)
    }

    fn binary(&mut self, op: Binary, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        self.define(|temp| Inst::Binary(temp, op, [a.into(), b.into()]))
    }

    /// The least value that passes, how far above it the greatest is, and the number of rounds, which is
    /// zero if no value can pass.
    fn passing(&mut self, Test { op, bound, is_bound_first, .. }: Test) -> [Operand; 3] {
        let strictness = Word::from(matches!(op, Binary::Lt | Binary::Ne));
        let (low, high) = match (op, is_bound_first) {
            (Binary::Eq | Binary::Ne, _) => (None, None),
            (_, true) => (None, Some(Word::MAX.into())),
            (_, false) => (Some(Word::MIN.into()), None),
        };
        let low = low.unwrap_or_else(|| self.binary(Binary::Add, bound, strictness));
        let high = high.unwrap_or_else(|| self.binary(Binary::Sub, bound, strictness));
        let span = self.binary(Binary::Sub, high, low);
        let rounds = self.rounds;
        if op != Binary::Lt {
            return [low, span, rounds];
        }
        let is_empty = self.binary(Binary::Eq, span, -1);
        [low, span, self.define(|temp| Inst::Select(temp, [is_empty, 0.into(), rounds]))]
    }

    fn call(&mut self, items: Option<(Binary, Stream)>, guard: Option<Test>) -> Option<Operand> {
        let tested = guard.map(|test| test.stream).or(items.map(|(_, items)| items))?;
        let [low, span, rounds] = match guard {
            Some(test) => self.passing(test),
            None => [0.into(), (-1).into(), self.rounds],
        };
        let [first_tested, first_item] = [tested, items.map_or(tested, |(_, items)| items)]
            .map(|stream| self.binary(Binary::Add, stream.address, Word::from(stream.offset)));
        let callee =
            (self.reducer.routine)(Reduction { op: items.map(|(op, _)| op), tested: tested.width });
        let args = vec![first_tested, low, span, first_item, rounds];
        Some(self.define(|temp| Inst::Call(temp, callee, args)))
    }

    fn perform(&mut self, Update { var, change, guard }: Update) -> Option<()> {
        let before = self.define(|temp| Inst::Get(temp, var));
        let after = match change {
            Change::Flag(value) if guard.is_none() => value,
            Change::Flag(value) => {
                let count = self.call(None, guard)?;
                self.define(|temp| Inst::Select(temp, [count, value, before]))
            }
            Change::Count => {
                let count = self.call(None, guard)?;
                self.binary(Binary::Add, before, count)
            }
            Change::Combine(op, items) => {
                let all = self.call(Some((op, items)), guard)?;
                self.binary(op, before, all)
            }
        };
        self.body.push(Inst::Set(var, after));
        Some(())
    }
}

impl Builder {
    /// Calls that do the work of a loop of this many rounds, which has no checks, if there are any such.
    /// They share temporaries with the loop.
    pub(super) fn reduced(
        &self,
        body: &[Inst],
        counter: Var,
        rounds: Operand,
        reducer: Reducer,
    ) -> Option<Vec<Inst>> {
        let start = body.iter().position(|inst| matches!(inst, Inst::Loop(_)))?;
        let [round @ .., Inst::BreakIf(..), Inst::End] = &body[start + 1..] else { return None };
        let (first_round, updates) = updates(round, counter)?;
        let body = [&body[..start], &first_round].concat();
        let mut aside = Aside { builder: self, body, reducer, rounds };
        updates.into_iter().try_for_each(|update| aside.perform(update))?;
        Some(aside.body).filter(|body| body.iter().any(|inst| matches!(inst, Inst::Call(..))))
    }
}
