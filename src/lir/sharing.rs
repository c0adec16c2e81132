//! A loop that edits an object asks in each round whether that has other holders. If nothing in the
//! loop can give it one, asking once before the loop is enough.

use foldhash::HashMap;

use super::versioning::{end_of_arm, may_go_on_after};
use super::{Binary, Builder, FRAME, Inst, Operand, Var};

/// Why the count of an object's holders is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Holders {
    /// To compare it with 1, before an edit.
    Tested,
    Raised,
}

impl Builder {
    /// The count of an object's holders, which is its first word.
    pub fn load_holders(&self, object: Operand, purpose: Holders) -> Operand {
        let count = self.load(object, 0);
        if let Operand::Temp(temp) = count {
            self.0.borrow_mut().holders.insert(temp, purpose);
        }
        count
    }

    /// The loop for when the variables' objects that it edits have one holder each, and for each of
    /// those whether it has more.
    pub(super) fn hoist_sharing(&self, body: &[Inst]) -> Option<(Vec<Inst>, Vec<Operand>)> {
        let (kept, vars) = self.without_tests(body)?;
        let can_share = |inst: &Inst| match inst {
            Inst::Call(..) => true,
            Inst::Set(var, _) => vars.contains(var),
            Inst::Load(temp, ..) => self.0.borrow().holders.get(temp) == Some(&Holders::Raised),
            _ => false,
        };
        // A copy of an inner loop has lost the purposes of its loads.
        let is_innermost = !kept[1..].iter().any(|inst| matches!(inst, Inst::Loop(_)));
        if !is_innermost || may_go_on_after(&kept, can_share) {
            return None;
        }
        let is_shared = |var: &Var| {
            // A variable that has given its object up is not edited. What is read in its place does no harm.
            let object = self.get(*var);
            self.ne(self.load(self.select(object, object, FRAME), 0), 1)
        };
        Some((kept, vars.iter().map(is_shared).collect()))
    }

    /// The loop without the rare branches that copy a variable's shared object, and those variables.
    fn without_tests(&self, body: &[Inst]) -> Option<(Vec<Inst>, Vec<Var>)> {
        let mut sources = HashMap::<Operand, Var>::default();
        let mut counts = HashMap::<Operand, Var>::default();
        let mut tests = HashMap::<Operand, Var>::default();
        let mut kept = Vec::new();
        let mut vars = Vec::new();
        let mut index = 0;
        while let Some(inst) = body.get(index) {
            match *inst {
                Inst::Get(temp, var) => _ = sources.insert(Operand::Temp(temp), var),
                Inst::Load(temp, _, object, _)
                    if self.0.borrow().holders.get(&temp) == Some(&Holders::Tested) =>
                {
                    counts.extend(sources.get(&object).map(|var| (Operand::Temp(temp), *var)));
                }
                Inst::Binary(temp, Binary::Ne, [count, Operand::Const(1)]) => {
                    tests.extend(counts.get(&count).map(|var| (Operand::Temp(temp), *var)));
                }
                Inst::If { condition, is_rare: true }
                    if let Some(var) = tests.get(&condition)
                        && let end = end_of_arm(body, index)
                        && matches!(body[end], Inst::End) =>
                {
                    if !vars.contains(var) {
                        vars.push(*var);
                    }
                    index = end + 1;
                    continue;
                }
                _ => {}
            }
            kept.push(inst.clone());
            index += 1;
        }
        (!vars.is_empty()).then_some((kept, vars))
    }
}
