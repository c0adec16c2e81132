//! The slots of one program, and what is needed to fill them.

use super::Finish;
use super::interpreter::{Apart, Memo};
use super::journal::Journal;
use super::stepper::{Trap, Witness};
use super::watch::Watch;
use crate::diagnostic::{Diagnostic, Fallible, Fault, Quote};
use crate::input::{Case, Evaluator};
use crate::ir::{Expr, ExprKind, Program, Slot, Slots};
use crate::value::Value;

pub struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) slots: Slots<Value>,
    pub(super) journal: Journal,
    pub(super) apart: Apart,
    /// One for each function.
    pub(super) memos: Vec<Memo>,
    /// How many calls of recursive functions are open.
    pub(super) depth: usize,
    pub(super) watch: &'p Watch,
    pub(super) output: String,
    /// `None` unless they are being recorded.
    pub(super) finishes: Option<Vec<Finish>>,
    /// Set while a tick is being replayed.
    pub(super) witness: Option<Box<Witness<'p>>>,
    /// Set while the run to replay is being looked for.
    pub(super) trap: Option<Trap<'p>>,
    /// Where in the input each of the case's numbers stands.
    pub quotes: Vec<(Slot, Quote)>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, watch: &'p Watch) -> Self {
        let slots = Slots(vec![Value::Unset; program.slots.0.len()]);
        Self {
            program,
            slots,
            journal: Journal::default(),
            apart: Apart::default(),
            memos: program.functions.iter().map(|_| Memo::default()).collect(),
            depth: 0,
            watch,
            output: String::new(),
            finishes: None,
            witness: None,
            trap: None,
            quotes: Vec::new(),
        }
    }

    /// From now on, keeps a `Finish` for every call that this machine completes.
    pub fn record_finishes(&mut self) {
        self.finishes = Some(Vec::new());
    }

    /// Those since the last call, in the order that the runs ended.
    pub fn take_finishes(&mut self) -> Vec<Finish> {
        self.finishes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn set_slot(&mut self, slot: Slot, value: Value) {
        self.slots[slot] = value;
    }

    /// Makes the case the current one, and tests the input's requirements on it.
    pub fn admit(&mut self, case: &Case) -> Fallible<()> {
        self.begin_case(case.number);
        case.fields.iter().for_each(|(slot, value)| self.slots[*slot] = value.clone());
        self.quotes.clone_from(&case.quotes);
        for (condition, message) in &self.program.input.requirements {
            if !self.eval(condition)?.as_bool() {
                let fault = Diagnostic::input(self.eval(message)?.to_string())
                    .label(condition.span, "required here");
                return Err(self.locate(fault, condition));
            }
        }
        Ok(())
    }

    /// What the scenario prints for the case.
    pub fn answer(&mut self, case: Case) -> Fallible<String> {
        let done = self.admit(&case).and_then(|()| self.perform_main());
        let output = std::mem::take(&mut self.output);
        // The grids go now, and not once the next case has been read beside them.
        self.slots.0.fill(Value::Unset);
        self.watch.forget_printed(case.number);
        case.conclude(done, output)
    }

    fn perform_main(&mut self) -> Fallible<()> {
        for statement in &self.program.main {
            let done = self.perform(std::slice::from_ref(statement));
            if !done.map_err(|fault| fault.or_at(statement.span))? {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn values(&self, slots: impl Iterator<Item = Slot>) -> Vec<Value> {
        slots.map(|slot| self.slots[slot].clone()).collect()
    }

    pub(super) fn set_values(&mut self, slots: impl Iterator<Item = Slot>, values: &[Value]) {
        slots.zip(values).for_each(|(slot, value)| self.slots[slot] = value.clone());
    }

    /// Gives the fault the expression's place unless it has one, and the input that the expression reads.
    #[cold]
    pub(super) fn locate(&self, fault: Fault, expr: &Expr) -> Fault {
        let reads = |slot| !matches!(expr.kind, ExprKind::Run(..)) && expr.loads(slot);
        let fault = if fault.labels.is_empty() {
            self.with_inlined_calls(fault.at(expr.place()), expr)
        } else {
            fault
        };
        super::blame_input(fault, self.program, &self.quotes, reads)
    }
}

impl Evaluator for Machine<'_> {
    fn another(&self) -> Self {
        Self::new(self.program, self.watch)
    }

    fn begin_case(&mut self, number: usize) {
        self.slots.0.fill(Value::Unset);
        self.journal.reset();
        self.memos.fill_with(Memo::default);
        self.slots[self.program.case] = Value::count(number);
    }

    fn slot(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot]
    }

    fn evaluate(&mut self, expr: &Expr) -> Fallible<Value> {
        self.eval(expr)
    }
}
