//! The IR as text, for snapshots.

use itertools::Itertools;

use crate::ir::{Action, ActionKind, Change, Clock, Expr, ExprKind, Op, Program, Slot, Trigger};

pub fn outline(program: &Program) -> String {
    let mut page = Page { program, lines: Vec::new(), depth: 0 };
    for function in &program.functions {
        let heading = format!("fn {}({})", function.name, page.slots(&function.parameters));
        page.section(format!("{heading} -> {}", program.slots[function.result].ty), &function.body);
    }
    for run in &program.runs {
        let state = page.slots(&run.state_slots().collect_vec());
        let clock = match &run.clock {
            Clock::Phase(moduli) => format!("modulo [{}]", page.exprs(moduli)),
            Clock::Whole(_) => "whole".to_owned(),
        };
        let tallies = page.slots(&run.tallies);
        page.line(format!("run {}: state [{state}], tallies [{tallies}], clock {clock}", run.name));
        page.section("setup".to_owned(), &run.setup);
        page.section("start".to_owned(), &run.start);
        page.section("tick".to_owned(), &run.tick);
        for stop in &run.stops {
            let trigger = match &stop.trigger {
                Trigger::When(condition) => format!("when {}", page.expr(condition)),
                Trigger::At(tick) => format!("at {}", page.expr(tick)),
                Trigger::On(ending) => format!("on {}", ending.word()),
            };
            page.line(format!("stop {trigger} => {}", page.expr(&stop.result)));
        }
    }
    page.section("main".to_owned(), &program.main);
    page.lines.join("\n")
}

struct Page<'p> {
    program: &'p Program,
    lines: Vec<String>,
    depth: usize,
}

impl Page<'_> {
    fn line(&mut self, text: String) {
        self.lines.push("  ".repeat(self.depth) + &text);
    }

    fn section(&mut self, heading: String, block: &[Action]) {
        if block.is_empty() {
            return;
        }
        self.line(heading);
        self.depth += 1;
        block.iter().for_each(|action| self.action(action));
        self.depth -= 1;
    }

    fn action(&mut self, action: &Action) {
        let (exprs, blocks) = action.parts();
        let slot = self.slots(action.binds().or(action.changes()).as_slice());
        let word = match &action.kind {
            ActionKind::Change(_, Change::Replace, _) => "Set".to_owned(),
            ActionKind::Change(_, change, _) => variant(change),
            kind => variant(kind),
        };
        let parts = [word, slot, self.exprs(exprs)];
        let mut heading = parts.iter().filter(|part| !part.is_empty()).join(" ");
        if blocks.is_empty() {
            self.line(heading.clone());
        }
        for block in blocks {
            self.section(std::mem::replace(&mut heading, "or".to_owned()), block);
        }
    }

    fn slots(&self, slots: &[Slot]) -> String {
        slots.iter().map(|slot| format!("{}#{}", self.program.slots[*slot].name, slot.0)).join(", ")
    }

    fn exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        exprs.into_iter().map(|expr| self.expr(expr)).join(", ")
    }

    fn expr(&self, expr: &Expr) -> String {
        let head = match &expr.kind {
            ExprKind::Const(value) => return value.quoted(),
            ExprKind::Load(slot) => return self.slots(&[*slot]),
            ExprKind::Cached(_, value) => return format!("Cached({})", self.expr(value)),
            ExprKind::Let(slot, _) => format!("Let {}", self.slots(&[*slot])),
            ExprKind::Op(Op::Library(function), _) => function.name().to_owned(),
            ExprKind::Op(Op::Arithmetic(arithmetic), _) => variant(arithmetic),
            ExprKind::Op(Op::Compare(comparison), _) => variant(comparison),
            ExprKind::Op(op, _) => variant(op),
            ExprKind::Call(id, _) => self.program.functions[*id].name.clone(),
            kind => variant(kind),
        };
        format!("{head}({})", self.exprs(expr.children()))
    }
}

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
