//! Loop versioning: a short counted loop gets a copy without the checks that can be made before it.
//!
//! An index such as `i + 1` moves in one direction as `i` does. So if it is within bounds in the first
//! round and in the last, it is in every round. When such a test fails, the loop runs as it was. So it does
//! until the caches that it reads are filled, and while an object that it edits is shared.
//!
//! If the copy changes no memory, it also makes only once the loads that every round begins with. A tiny
//! one is unrolled, and one that is a reduction is left to a routine when it is long.

use foldhash::{HashMap, HashSet};

use super::{
    Binary, Builder, CachePart, FRAME, Inst, Label, Operand, Range, Reducer, Temp, Var, Width,
};

/// A longer loop is not copied.
const LONGEST: usize = 700;
const LONGEST_UNROLLED: usize = 40;
const FEWEST_CHECKS: usize = 2;

/// How a temporary's value goes from one round to the next, in operands from before the loop.
#[derive(Clone, Copy)]
enum Course {
    Invariant(Operand),
    /// It goes in equal steps from one end to the other, unless `overflows` is set.
    Linear {
        ends: [Operand; 2],
        overflows: Operand,
    },
    /// It is zero in every round, unless the operand is set.
    Zero(Operand),
}

impl Course {
    fn as_linear(self) -> Option<([Operand; 2], Operand)> {
        match self {
            Self::Invariant(value) => Some(([value; 2], 0.into())),
            Self::Linear { ends, overflows } => Some((ends, overflows)),
            Self::Zero(_) => None,
        }
    }

    /// A truth that is set if the value can be other than zero in some round.
    fn may_hold(self, b: &Builder) -> Option<Operand> {
        match self {
            Self::Invariant(value) => Some(b.ne(value, 0)),
            Self::Linear { .. } => None,
            Self::Zero(unless) => Some(unless),
        }
    }

    fn of_binary(b: &Builder, op: Binary, [left, right]: [Self; 2]) -> Option<Self> {
        use Binary::*;
        match (op, left, right) {
            (Div | Rem | DivUnsigned | RemUnsigned, ..) => return None,
            (_, Self::Invariant(left), Self::Invariant(right)) => {
                return Some(Self::Invariant(b.binary(op, left, right)));
            }
            (Or, ..) => return Some(Self::Zero(b.or(left.may_hold(b)?, right.may_hold(b)?))),
            (Mul, Self::Linear { .. }, Self::Linear { .. }) => return None,
            (Add | Sub | Mul | Lt | Le, ..) => {}
            (LtUnsigned | LeUnsigned, Self::Invariant(bound), _) if b.range(bound).low >= 0 => {}
            _ => return None,
        }
        let [(left, first), (right, second)] = [left.as_linear()?, right.as_linear()?];
        let earlier = b.or(first, second);
        if !matches!(op, Add | Sub | Mul) {
            let [first, last] = [0, 1].map(|end| b.binary(op, left[end], right[end]));
            return Some(Self::Zero(b.or(earlier, b.or(first, last))));
        }
        let [first, last] = [0, 1].map(|end| b.overflowing(op, left[end], right[end]));
        let overflows = b.or(earlier, b.or(first.1, last.1));
        Some(Self::Linear { ends: [first.0, last.0], overflows })
    }
}

/// The index of the `Else` or the `End` that closes the arm which begins at this `If`.
pub(super) fn end_of_arm(body: &[Inst], start: usize) -> usize {
    let mut depth = 0;
    let closes = |inst: &Inst| match inst {
        Inst::Block(_) | Inst::Loop(_) | Inst::If { .. } => {
            depth += 1;
            false
        }
        Inst::Else => depth == 1,
        Inst::End => {
            depth -= 1;
            depth == 0
        }
        _ => false,
    };
    start + body[start..].iter().position(closes).expect("the branch has an end")
}

fn changed_vars(body: &[Inst]) -> impl Iterator<Item = Var> {
    body.iter().filter_map(|inst| if let Inst::Set(var, _) = inst { Some(*var) } else { None })
}

/// Whether every way through the arm ends at a label that is an exit.
pub(super) fn always_leaves(arm: &[Inst], is_exit: impl Fn(&Label) -> bool) -> bool {
    let stays = |inst: &Inst| matches!(inst, Inst::Break(label) | Inst::BreakIf(_, label) if !is_exit(label));
    matches!(arm.last(), Some(Inst::Break(_))) && !arm.iter().any(stays)
}

/// Whether a round of the loop can reach such an instruction and go on to another round.
pub(super) fn may_go_on_after(body: &[Inst], is_it: impl Fn(&Inst) -> bool) -> bool {
    let is_own = |label: &Label| {
        body.iter().any(|inst| matches!(inst, Inst::Block(own) | Inst::Loop(own) if own == label))
    };
    let mut index = 0;
    while let Some(inst) = body.get(index) {
        match inst {
            _ if is_it(inst) => return true,
            Inst::If { .. }
                if let end = end_of_arm(body, index)
                    && always_leaves(&body[index..end], |label| !is_own(label)) =>
            {
                index = end
            }
            _ => {}
        }
        index += 1;
    }
    false
}

impl Builder {
    /// Versions the loop that has just been made, from the instruction `start` on. Its counter goes
    /// up by one from the first of `ends` to the second.
    pub fn version_loop(
        &self,
        start: usize,
        counter: Var,
        ends: [Operand; 2],
        reducer: Option<Reducer>,
    ) {
        let is_loop = matches!(self.0.borrow().body.get(start), Some(Inst::Loop(_)));
        if !is_loop || !self.is_reachable() || self.position() - start > LONGEST {
            return;
        }
        let checked = self.0.borrow_mut().body.split_off(start);
        let (filled, mut hoisted) = self.hoist_caches(&checked);
        let (alone, are_shared) = self.hoist_sharing(&filled).unwrap_or((filled, Vec::new()));
        let (unchecked, checks) = self.hoist_checks(&alone, counter, ends);
        // The branch that copies an object takes registers too, so it counts as two checks.
        let is_worthwhile = hoisted.len() + 2 * are_shared.len() + checks.len() >= FEWEST_CHECKS;
        hoisted.extend(are_shared.into_iter().chain(checks));
        let may_fail = hoisted.into_iter().fold(0.into(), |any, check| self.or(any, check));
        let rounds = self.add(self.sub(ends[1], ends[0]), 1);
        let calls = reducer.filter(|own| own.fewest <= self.range(rounds).high).and_then(|own| {
            let calls = self.renamed(self.reduced(&unchecked, counter, rounds, own)?);
            Some((self.and(self.le(own.fewest, rounds), self.not(may_fail)), calls))
        });
        // The tests have read variables that the checked copy goes on to change.
        for var in changed_vars(&checked) {
            self.0.borrow_mut().known.set_value(var, None);
        }
        let mut body = match self.constant(may_fail) {
            Some(0) => self.unrolled(unchecked),
            None if is_worthwhile => {
                let test = Inst::If { condition: may_fail, is_rare: true };
                [
                    vec![test],
                    checked,
                    vec![Inst::Else],
                    self.unrolled(self.renamed(unchecked)),
                    vec![Inst::End],
                ]
                .concat()
            }
            _ => checked,
        };
        if let Some((condition, calls)) = calls {
            let test = Inst::If { condition, is_rare: false };
            body = [vec![test], calls, vec![Inst::Else], body, vec![Inst::End]].concat();
        }
        self.0.borrow_mut().body.extend(body);
    }

    /// A tiny loop with two rounds for each jump back, which would otherwise take most of its time.
    fn unrolled(&self, body: Vec<Inst>) -> Vec<Inst> {
        let start = body.iter().position(|inst| matches!(inst, Inst::Loop(_))).unwrap_or(0);
        let (opening, rest) = body.split_at(start + 1);
        let [round @ .., back @ Inst::BreakIf(condition, _), Inst::End] = rest else { return body };
        if round.len() > LONGEST_UNROLLED {
            return body;
        }
        let second = self.renamed([round, std::slice::from_ref(back)].concat());
        let test = Inst::If { condition: *condition, is_rare: false };
        [opening, round, &[test], &second, &[Inst::End, Inst::End]].concat()
    }

    /// The loop for when the caches that it reads are filled, and for each of those whether it is not.
    fn hoist_caches(&self, body: &[Inst]) -> (Vec<Inst>, Vec<Operand>) {
        let mut earlier = HashMap::<Operand, Operand>::default();
        let mut kept = Vec::new();
        let mut are_empty = Vec::new();
        let mut index = 0;
        while let Some(inst) = body.get(index) {
            let mut inst = inst.clone();
            for operand in inst.parts_mut().1 {
                *operand = earlier.get(operand).copied().unwrap_or(*operand);
            }
            let part =
                inst.results().first().and_then(|temp| self.0.borrow().cached.get(temp).copied());
            match (&inst, part) {
                (&Inst::Load(temp, _, address, offset), Some(CachePart::Word(range))) => {
                    // An empty cache has no object. What is read in its place is not used.
                    let word = self.load(self.select(address, address, FRAME), offset as usize);
                    earlier.insert(Operand::Temp(temp), self.within(word, range));
                }
                (&Inst::Load(temp, _, address, offset), Some(CachePart::Flag)) => {
                    are_empty.push(self.not(self.load(address, offset as usize)));
                    earlier.insert(Operand::Temp(temp), 1.into());
                }
                (&Inst::Binary(temp, Binary::Eq, [Operand::Const(1), Operand::Const(0)]), _) => {
                    earlier.insert(Operand::Temp(temp), 0.into());
                }
                (Inst::If { condition: Operand::Const(0), .. }, _)
                    if let end = end_of_arm(body, index)
                        && matches!(body[end], Inst::End) =>
                {
                    index = end
                }
                _ => kept.push(inst),
            }
            index += 1;
        }
        (kept, are_empty)
    }

    /// The loop without some of its rare branches, and for each of those whether it can be taken.
    fn hoist_checks(
        &self,
        body: &[Inst],
        counter: Var,
        ends: [Operand; 2],
    ) -> (Vec<Inst>, Vec<Operand>) {
        let changed: HashSet<Var> = changed_vars(body).collect();
        // Each temporary of the loop, with its course if that is known.
        let mut courses = HashMap::<Temp, Option<Course>>::default();
        // Those that come from the counter with no load on the way.
        let mut positional = HashSet::<Operand>::default();
        let mut kept = Vec::new();
        let mut hoisted = Vec::new();
        let mut index = 0;
        // Whether every round comes this far, and finds the same in memory.
        let mut is_steady =
            !may_go_on_after(body, |inst| matches!(inst, Inst::Store(..) | Inst::Call(..)));
        while let Some(inst) = body.get(index) {
            let course = |operand: Operand| match operand {
                Operand::Temp(temp) if let Some(own) = courses.get(&temp) => *own,
                _ => Some(Course::Invariant(operand)),
            };
            let both = |[left, right]: [Operand; 2]| Some([course(left)?, course(right)?]);
            let mut results = [None; 2];
            match *inst {
                Inst::Get(temp, var) if var == counter => {
                    results[0] = Some(Course::Linear { ends, overflows: 0.into() });
                    positional.insert(Operand::Temp(temp));
                }
                Inst::Get(_, var) if !changed.contains(&var) => {
                    results[0] = Some(Course::Invariant(self.get(var)));
                }
                Inst::Load(temp, width, address, offset)
                    if is_steady
                        && width != Width::Flag
                        && let Some(Course::Invariant(address)) = course(address) =>
                {
                    kept.insert(0, Inst::Load(temp, width, address, offset));
                    courses.insert(temp, None);
                    index += 1;
                    continue;
                }
                Inst::Binary(_, op, operands) => {
                    results[0] = both(operands).and_then(|both| Course::of_binary(self, op, both));
                }
                Inst::Overflowing(_, op, operands) if let Some(both) = both(operands) => {
                    results[0] = Course::of_binary(self, op, both);
                    results[1] = match (results[0], both) {
                        (Some(Course::Linear { overflows, .. }), _) => Some(overflows),
                        (_, [Course::Invariant(left), Course::Invariant(right)]) => {
                            Some(self.overflowing(op, left, right).1)
                        }
                        _ => None,
                    }
                    .map(Course::Zero);
                }
                Inst::If { condition, is_rare: true }
                    if let end = end_of_arm(body, index)
                        && matches!(body[end], Inst::End) =>
                {
                    match course(condition).and_then(|own| own.may_hold(self)) {
                        Some(may_hold) => hoisted.push(may_hold),
                        None => {
                            kept.extend_from_slice(&body[index..=end]);
                            is_steady = false;
                        }
                    }
                    index = end + 1;
                    continue;
                }
                // After `if i > 0`, a test that takes in `i = 0` would always fail.
                Inst::If { condition, is_rare: false } | Inst::BreakIf(condition, _)
                    if positional.contains(&condition) =>
                {
                    break;
                }
                _ => {}
            }
            is_steady &= !matches!(inst, Inst::If { .. } | Inst::Break(_) | Inst::BreakIf(..));
            let is_pure = matches!(inst, Inst::Binary(..) | Inst::Overflowing(..));
            if is_pure && inst.operands().iter().any(|operand| positional.contains(operand)) {
                positional.insert(Operand::Temp(inst.results()[0]));
            }
            courses.extend(inst.results().iter().copied().zip(results));
            kept.push(inst.clone());
            index += 1;
        }
        kept.extend_from_slice(&body[index..]);
        (kept, hoisted)
    }

    /// The instructions with new names for the temporaries and labels that they define.
    fn renamed(&self, mut body: Vec<Inst>) -> Vec<Inst> {
        let state = &mut *self.0.borrow_mut();
        let mut temps = HashMap::<Temp, Temp>::default();
        let mut labels = HashMap::<Label, Label>::default();
        for inst in &mut body {
            let (results, operands) = inst.parts_mut();
            for operand in operands {
                if let Operand::Temp(temp) = operand {
                    *temp = temps.get(temp).copied().unwrap_or(*temp);
                }
            }
            for temp in results {
                *temp = *temps.entry(*temp).or_insert(state.known.new_temp(Range::ANY));
            }
            match inst {
                Inst::Block(label) | Inst::Loop(label) => {
                    let new = state.new_label();
                    if state.scans.binary_search(&label.0).is_ok() {
                        state.scans.push(new.0);
                    }
                    labels.insert(std::mem::replace(label, new), new);
                }
                Inst::Break(label) | Inst::BreakIf(_, label) => {
                    *label = labels.get(label).copied().unwrap_or(*label);
                }
                _ => {}
            }
        }
        body
    }
}
