//! Puts different spellings of one rule into one form, for the kernels to recognise: short loops
//! are written out, constants are put in, and every local gets a slot of its own.
//!
//! Nothing runs this form. A kernel takes a rule only if it cannot be an error.

use foldhash::HashMap;

use super::sift::Sifted;
use crate::ir::{
    Action, ActionKind, Block, Edges, Expr, ExprKind, Op, Program, Reason, Run, Slot, SlotSet,
    Type, indexed_membership, lets_then,
};
use crate::value::Value;

const MOST_ITEMS: usize = 48;
/// In nodes.
const LARGEST_COPIED: usize = 400;

/// A search's tick and its `stop when`s.
pub struct Rules {
    pub tick: Block,
    pub conditions: Vec<(usize, Expr)>,
}

pub struct Unroller<'p> {
    pub(super) program: &'p Program,
    /// Whether it also writes out calls, named lists, nested loops and loops round a position. That may
    /// work out a value which the rule skips, so it is only for a kernel that proves there is no error.
    pub(super) is_thorough: bool,
    /// The next slot that the program does not have.
    next_slot: u32,
    /// What stands for each slot that was renamed or is known.
    known: HashMap<Slot, Expr>,
    mutable: SlotSet,
    /// How many more nodes unrolling may add.
    budget: usize,
}

/// The items of a collection that is constant or written out.
pub(super) fn listed(source: &Expr) -> Option<Vec<Expr>> {
    let item = source.ty.item()?;
    let constant = |value: &Value| Expr::constant(value.clone(), item.clone(), source.span);
    let items: Vec<Expr> = match &source.kind {
        ExprKind::Const(value) => {
            value.items().ok()?.iter().take(MOST_ITEMS + 1).map(constant).collect()
        }
        ExprKind::Op(Op::List | Op::Tuple, items) => items.clone(),
        _ if source.is_trivial() && matches!(source.ty, Type::Tuple(..)) => {
            (0..source.ty.fields().len()).map(|index| source.clone().field(index)).collect()
        }
        _ => return None,
    };
    (items.len() <= MOST_ITEMS && items.iter().all(is_cheap)).then_some(items)
}

/// Whether the value may be written wherever it is used.
fn is_cheap(value: &Expr) -> bool {
    value.is_trivial()
        || matches!(&value.kind, ExprKind::Op(Op::Tuple | Op::List, parts) if parts.iter().all(Expr::is_trivial))
}

impl<'p> Unroller<'p> {
    fn new(program: &'p Program) -> Self {
        let (known, mutable) = Default::default();
        Self {
            program,
            is_thorough: false,
            next_slot: program.slots.0.len() as u32,
            known,
            mutable,
            budget: 6000,
        }
    }

    /// A `cells` rule of this grid. `known` has constants for some slots.
    pub fn cell(
        program: &'p Program,
        grid: Slot,
        cell: &Expr,
        known: impl IntoIterator<Item = (Slot, Expr)>,
    ) -> Expr {
        // The interpreter refuses a rule unless it can bound its changes, and a kernel must not do more.
        let is_thorough =
            program.slots[grid].ty.grid().is_some_and(|ty| ty.edges != Edges::Endless);
        Self { is_thorough, known: known.into_iter().collect(), ..Self::new(program) }.expr(cell)
    }

    /// The expression's value when the slot has this constant, if that decides it and it is no error.
    pub fn value(program: &'p Program, expr: &Expr, slot: Slot, constant: Expr) -> Option<Value> {
        let known = [(slot, constant)].into_iter().collect();
        Self { known, ..Self::new(program) }.expr(expr).as_constant().cloned()
    }

    pub fn rules(program: &'p Program, run: &Run) -> Rules {
        let mut this = Self::new(program);
        Action::visit(&run.tick, &mut |action| this.mutable.extend(action.changes()));
        // Only the winning path's tallies count. What is added must still be no error.
        let mut tick = this.block(&run.tick);
        drop_additions(&mut tick, &run.tallies);
        let conditions = run.conditions().map(|(stop, test)| (stop, this.expr(test))).collect();
        Rules { tick, conditions }
    }

    /// Takes the price of this many copies from the budget, if it is there.
    pub(super) fn affords(&mut self, copies: usize, each: usize) -> bool {
        let price = copies.saturating_sub(1) * each;
        let is_affordable = price <= self.budget.min(2500);
        self.budget -= if is_affordable { price } else { 0 };
        is_affordable
    }

    pub(super) fn fresh(&mut self) -> Slot {
        self.next_slot += 1;
        Slot(self.next_slot - 1)
    }

    /// A fresh slot that stands for this one from now on.
    pub(super) fn rename(&mut self, slot: Slot, ty: Type) -> Slot {
        let fresh = self.fresh();
        self.known.insert(slot, Expr::load(fresh, ty, Default::default()));
        fresh
    }

    /// Lets the value stand for the slot if it is cheap to repeat. Otherwise gives a slot for it.
    pub(super) fn bind(
        &mut self,
        slot: Slot,
        value: &Expr,
        outlives_changes: bool,
    ) -> Option<Slot> {
        if self.mutable.contains(&slot) {
            return Some(slot);
        }
        if is_cheap(value) && (!outlives_changes || value.reads().is_disjoint(&self.mutable)) {
            self.known.insert(slot, value.clone());
            return None;
        }
        Some(self.rename(slot, value.ty.clone()))
    }

    /// `body`, with the slot bound to a value that is already unrolled.
    pub(super) fn with(
        &mut self,
        slot: Slot,
        value: Expr,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        match self.bind(slot, &value, false) {
            Some(fresh) => Expr::bind(fresh, value, body(self)),
            None => body(self),
        }
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Expr {
        match &expr.kind {
            _ if let Some([list, item]) = indexed_membership(expr) => {
                operation(Op::Contains, vec![self.expr(list), self.expr(item)], expr)
            }
            _ if self.is_thorough
                && let Some(plainer) = self.without_list(expr) =>
            {
                self.expr(&plainer)
            }
            ExprKind::Load(slot) => self.known.get(slot).unwrap_or(expr).clone().at(expr.span),
            ExprKind::Cached(slot, _) if let Some(value) = self.known.get(slot) => value.clone(),
            ExprKind::Cached(_, value) => {
                let budget = self.budget;
                let folded = (value.size() < 200).then(|| self.expr(value));
                self.budget = budget;
                folded.filter(|value| value.as_constant().is_some()).unwrap_or_else(|| expr.clone())
            }
            ExprKind::Let(slot, parts) => {
                let value = self.expr(&parts[0]);
                self.with(*slot, value, |this| this.expr(&parts[1]))
            }
            ExprKind::If(parts) => {
                let condition = self.expr(&parts[0]);
                match condition.as_bool() {
                    Some(holds) => self.expr(&parts[if holds { 1 } else { 2 }]),
                    None => Expr::choice(condition, self.expr(&parts[1]), self.expr(&parts[2])),
                }
            }
            ExprKind::Op(op, args) => {
                operation(*op, args.iter().map(|arg| self.expr(arg)).collect(), expr)
            }
            ExprKind::Fold(fold) => self.fold(fold, expr),
            ExprKind::Call(id, args) => {
                let args: Vec<Expr> = args.iter().map(|arg| self.expr(arg)).collect();
                self.call(*id, &args)
                    .unwrap_or_else(|| Expr { kind: ExprKind::Call(*id, args), ..expr.clone() })
            }
            ExprKind::Const(_) | ExprKind::Run(..) => expr.clone(),
        }
    }

    fn block(&mut self, block: &[Action]) -> Block {
        block.iter().flat_map(|action| self.action(action)).collect()
    }

    /// A `Let`, unless the value can stand for the slot.
    fn define(&mut self, slot: Slot, value: Expr) -> Block {
        let span = value.span;
        self.bind(slot, &value, true)
            .map(|fresh| ActionKind::Let(fresh, value).at(span))
            .into_iter()
            .collect()
    }

    /// An action that no kernel takes stays as it is.
    fn action(&mut self, action: &Action) -> Block {
        let span = action.span;
        let kind = match &action.kind {
            ActionKind::Labelled(_, body) => return self.block(body),
            ActionKind::Let(slot, value) => {
                let value = self.expr(value);
                return self.define(*slot, value);
            }
            ActionKind::Change(slot, change, value) => {
                ActionKind::Change(*slot, change.clone(), self.expr(value))
            }
            ActionKind::Require(condition, reason) => {
                return Action::require(self.expr(condition), *reason, span).into_iter().collect();
            }
            ActionKind::If(condition, then, otherwise)
                if let Some(holds) = self.expr(condition).as_bool() =>
            {
                return self.block(if holds { then } else { otherwise });
            }
            ActionKind::For(slot, source, body)
                if let Some(copies) = self.copies(*slot, source, body) =>
            {
                return copies.concat();
            }
            ActionKind::Choose(slot, source, body) => {
                return self.choice(*slot, source, body).unwrap_or_else(|| vec![action.clone()]);
            }
            ActionKind::Either(branches) => {
                ActionKind::Either(branches.iter().map(|branch| self.block(branch)).collect())
            }
            _ => action.kind.clone(),
        };
        vec![kind.at(span)]
    }

    fn choice(&mut self, slot: Slot, source: &Expr, body: &Block) -> Option<Block> {
        let span = source.span;
        let Some(Sifted { lets, candidates, slot: each, passes, value }) = self.sift(source) else {
            return Some(vec![ActionKind::Either(self.copies(slot, source, body)?).at(span)]);
        };
        let opening = [ActionKind::Require(passes, Reason::Stated), ActionKind::Let(slot, value)];
        let body = opening.into_iter().map(|kind| kind.at(span)).chain(body.clone()).collect();
        Some(
            self.block(&lets_then(lets, vec![ActionKind::Choose(each, candidates, body).at(span)])),
        )
    }

    /// The body written out for each item.
    fn copies(&mut self, slot: Slot, source: &Expr, body: &Block) -> Option<Vec<Block>> {
        let items = listed(&self.expr(source))?;
        let is_fixed = items.iter().all(|item| item.reads().is_disjoint(&self.mutable));
        if !is_fixed || !self.affords(items.len(), Action::size(body)) {
            return None;
        }
        Some(
            items
                .into_iter()
                .map(|item| [self.define(slot, item), self.block(body)].concat())
                .collect(),
        )
    }
}

fn drop_additions(block: &mut Block, tallies: &[Slot]) {
    block.retain(|action| {
        let is_tally = action.changes().is_some_and(|slot| tallies.contains(&slot));
        !(is_tally && action.parts().0.iter().all(|added| added.is_trivial()))
    });
    for action in block {
        action.parts_mut().1.into_iter().for_each(|inner| drop_additions(inner, tallies));
    }
}

fn operation(op: Op, args: Vec<Expr>, like: &Expr) -> Expr {
    let literal = args
        .first()
        .and_then(|first| first.as_op(Op::List))
        .filter(|items| items.iter().all(Expr::is_trivial));
    let is_short_list =
        |arg: &Expr| matches!(arg.as_constant(), Some(Value::List(items)) if items.len() <= 6);
    match (op, literal, args.get(1).and_then(Expr::as_constant)) {
        (Op::Length, Some(items), _) => return Expr::int(items.len() as i64, like.span),
        (Op::Index, Some(items), Some(Value::Int(index)))
            if (0..items.len() as i64).contains(index) =>
        {
            return items[*index as usize].clone();
        }
        // A kernel can look into either of two constants, but cannot choose a whole one.
        (Op::Index | Op::Lookup | Op::Contains, ..)
            if let ExprKind::If(parts) = &args[0].kind
                && parts[1..].iter().all(|arm| arm.as_constant().is_some())
                && args[1..].iter().all(|arg| arg.size() <= LARGEST_COPIED) =>
        {
            let with = |arm: &Expr| {
                operation(op, [arm].into_iter().chain(&args[1..]).cloned().collect(), like)
            };
            return Expr::choice(parts[0].clone(), with(&parts[1]), with(&parts[2]));
        }
        // The checker leaves these alone, because it cannot bound what they give.
        (Op::Library(_), ..) if args.iter().all(is_short_list) => {
            if let Ok(value) =
                op.apply(&args.iter().filter_map(Expr::as_constant).collect::<Vec<_>>())
            {
                return Expr::constant(value, like.ty.clone(), like.span);
            }
        }
        _ => {}
    }
    Expr::op(op, args, like.ty.clone(), like.span)
}
