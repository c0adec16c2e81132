//! Specialises actions: a loop or a choice over a short list is written out.

use super::sequences::Nest;
use super::sift::{Sifted, sift};
use super::specialise::{Specialiser, operation, size};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Comparison, Expr, ExprKind, Label, Lets, Op, Reason, Slot,
    Type, lets_then,
};

const MOST_ITEMS: usize = 48;

/// The items of a collection that is constant or written out.
pub(super) fn listed(source: &Expr) -> Option<Vec<Expr>> {
    let item = source.ty.item()?;
    let items: Vec<Expr> = match &source.kind {
        ExprKind::Const(value) => value
            .items()
            .ok()?
            .iter()
            .take(MOST_ITEMS + 1)
            .map(|value| Expr::constant(value.clone(), item.clone(), source.span))
            .collect(),
        ExprKind::Op(Op::List | Op::Tuple, items) => items.clone(),
        _ if source.is_trivial() && matches!(source.ty, Type::Tuple(..)) => {
            (0..source.ty.fields().len()).map(|index| source.clone().field(index)).collect()
        }
        _ => return None,
    };
    (items.len() <= MOST_ITEMS).then_some(items)
}

pub fn block_size(block: &[Action]) -> usize {
    let mut total = 0;
    Action::visit(block, &mut |action| {
        total += 1 + action.parts().0.into_iter().map(size).sum::<usize>()
    });
    total
}

/// At how many places in its code the block can have an outcome.
pub fn ends(block: &[Action]) -> usize {
    let of_action = |action: &Action| match action.kind {
        ActionKind::Labelled(Label::Apart, _) => 1,
        _ if Action::branches(std::slice::from_ref(action)) => {
            action.parts().1.into_iter().map(|inner| ends(inner)).fold(0, usize::saturating_add)
        }
        _ => 1,
    };
    block.iter().map(of_action).fold(1, usize::saturating_mul)
}

/// How many outcomes the block can have, unless a loop that branches leaves that open.
pub fn most_outcomes(block: &[Action]) -> Option<usize> {
    let is_loop = |action: &Action| {
        !matches!(action.kind, ActionKind::Either(_) | ActionKind::If(..) | ActionKind::Else(..))
            && Action::branches(std::slice::from_ref(action))
    };
    (!Action::any(block, &is_loop)).then(|| ends(block))
}

impl Specialiser<'_> {
    /// Takes the price of this many copies from the budget, if it is there.
    pub(super) fn affords(&mut self, copies: usize, each: usize) -> bool {
        let price = copies.saturating_sub(1) * each;
        let is_affordable = price <= self.budget.min(2500);
        self.budget -= if is_affordable { price } else { 0 };
        is_affordable
    }

    pub(super) fn block(&mut self, block: &[Action]) -> Block {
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

    fn target(&self, slot: Slot) -> Slot {
        self.known.get(&slot).and_then(Expr::as_load).unwrap_or(slot)
    }

    fn action(&mut self, action: &Action) -> Block {
        let span = action.span;
        let kind = match &action.kind {
            ActionKind::Labelled(_, body) => return self.block(body),
            ActionKind::Let(slot, value)
                if self.run.and_then(|run| run.cost).is_some_and(|cost| cost.tick == *slot) =>
            {
                ActionKind::Let(*slot, value.clone())
            }
            ActionKind::Let(slot, value) => {
                let value = self.expr(value);
                return self.define(*slot, value);
            }
            ActionKind::Change(slot, change, value) => {
                return self.change(*slot, change, value, span);
            }
            ActionKind::Require(condition, reason) => {
                return Action::require(self.expr(condition), *reason, span).into_iter().collect();
            }
            ActionKind::If(condition, then, otherwise) => {
                let condition = self.expr(condition);
                if let Some(holds) = condition.as_bool() {
                    return self.block(if holds { then } else { otherwise });
                }
                let (then, otherwise) = (self.block(then), self.block(otherwise));
                if then.is_empty()
                    && otherwise.is_empty()
                    && condition
                        .as_op(Op::Inside)
                        .is_some_and(|args| args.iter().all(Expr::is_trivial))
                {
                    return Vec::new();
                }
                ActionKind::If(condition, then, otherwise)
            }
            ActionKind::For(slot, source, body) => {
                return self.each(*slot, source, body, false, span);
            }
            ActionKind::Choose(slot, source, body) => {
                return self.each(*slot, source, body, true, span);
            }
            ActionKind::Either(branches) => {
                ActionKind::Either(branches.iter().map(|branch| self.block(branch)).collect())
            }
            ActionKind::Else(first, second) => {
                ActionKind::Else(self.block(first), self.block(second))
            }
            ActionKind::Repeat(body, watched) => ActionKind::Repeat(
                self.block(body),
                watched.iter().map(|slot| self.target(*slot)).collect(),
            ),
            ActionKind::Cells { grid, pos, cell } => {
                ActionKind::Cells { grid: *grid, pos: self.rename(*pos), cell: self.expr(cell) }
            }
            ActionKind::Rewrite(grid, direction, rule) => {
                ActionKind::Rewrite(*grid, self.expr(direction), rule.clone())
            }
            ActionKind::Print(line) => ActionKind::Print(self.expr(line)),
        };
        vec![kind.at(span)]
    }

    fn change(&mut self, slot: Slot, change: &Change, value: &Expr, span: Span) -> Block {
        let search = self.run.filter(|run| run.searches);
        if search.is_some_and(|run| run.tallies.contains(&slot)) {
            // Only the winning path's tallies count, and the interpreter follows that path. What is
            // added is still computed, because that may be an error.
            let added = if let (Change::Replace, ExprKind::Op(_, args)) = (change, &value.kind) {
                &args[1]
            } else {
                value
            };
            let (added, unused) = (self.expr(added), self.types.add(added.ty.clone()));
            return if added.is_trivial() {
                Vec::new()
            } else {
                vec![ActionKind::Let(unused, added).at(span)]
            };
        }
        let key = if let Change::Store(key) = change { Some(self.expr(key)) } else { None };
        let mut value = self.expr(value);
        let is_short = self.lengths.iter().any(|(own, _)| *own == slot);
        if let (true, Some(items)) = (is_short && key.is_none(), value.as_op(Op::List)) {
            value = Expr::tuple(items.to_vec(), span);
        }
        match key {
            Some(key) if is_short => self.store_in_tuple(slot, key, value, span),
            Some(key) => {
                vec![ActionKind::Change(self.target(slot), Change::Store(key), value).at(span)]
            }
            None if search.is_some_and(|run| run.previous.contains(&slot)) => {
                self.mutable.remove(&slot);
                vec![ActionKind::Let(slot, value).at(span)]
            }
            None => vec![ActionKind::Change(self.target(slot), change.clone(), value).at(span)],
        }
    }

    /// The value in a slot of its own, unless it is cheap and never changes.
    pub(super) fn keep(&mut self, value: Expr, lets: &mut Lets) -> Expr {
        if value.is_trivial() && value.reads().is_disjoint(&self.mutable) {
            return value;
        }
        let (slot, ty, span) = (self.types.add(value.ty.clone()), value.ty.clone(), value.span);
        lets.push((slot, value));
        Expr::load(slot, ty, span)
    }

    /// `keep`, with the `Let` added to the block.
    pub(super) fn snapshot(&mut self, value: Expr, block: &mut Block) -> Expr {
        let mut lets = Lets::new();
        let kept = self.keep(value, &mut lets);
        block.extend(lets_then(lets, Block::new()));
        kept
    }

    fn store_in_tuple(&mut self, slot: Slot, key: Expr, value: Expr, span: Span) -> Block {
        let mut block = Block::new();
        let (key, value) = (self.snapshot(key, &mut block), self.snapshot(value, &mut block));
        // Reading the old item is what fails if the key is out of range.
        let old = operation(Op::Index, vec![self.known[&slot].clone(), key.clone()], &value);
        if !old.is_trivial() {
            self.snapshot(old, &mut block);
        }
        let tuple = Expr::load(slot, self.types[slot].clone(), span);
        let field = |index: usize| {
            Expr::choice(
                key.clone().compare(Comparison::Equal, Expr::int(index as i64, span)),
                value.clone(),
                tuple.clone().field(index),
            )
        };
        block.push(Action::assign(
            slot,
            Expr::tuple((0..tuple.ty.fields().len()).map(field).collect(), span),
            span,
        ));
        block
    }

    /// A `For`, or with `chooses` a `Choose`.
    fn each(
        &mut self,
        slot: Slot,
        source: &Expr,
        body: &Block,
        chooses: bool,
        span: Span,
    ) -> Block {
        if let Some(Sifted { lets, candidates, slot: each, passes, value }) =
            sift(&mut self.types, source)
        {
            let mut block = lets_then(lets, Block::new());
            let body = [&[ActionKind::Let(slot, value).at(span)], &body[..]].concat();
            block.push(
                match chooses {
                    true => ActionKind::Choose(
                        each,
                        candidates,
                        [vec![ActionKind::Require(passes, Reason::Stated).at(span)], body].concat(),
                    ),
                    false => ActionKind::For(
                        each,
                        candidates,
                        Action::branch(passes, body, Vec::new(), span),
                    ),
                }
                .at(span),
            );
            return self.block(&block);
        }
        let mut block = Block::new();
        let source =
            self.acting_order(source, slot, body, &mut block).unwrap_or_else(|| self.expr(source));
        // A loop whose body branches can only be compiled written out.
        let must_unroll = !chooses && Action::branches(body) && self.types.0.len() < 50_000;
        let Some(items) = listed(&source)
            .filter(|items| must_unroll || self.affords(items.len(), block_size(body)))
        else {
            let source = if chooses { None } else { self.members_at_place(slot, &source, body) }
                .unwrap_or(source);
            let mut lets = Lets::new();
            let (loops, first) = match self.nest(&source, &mut lets) {
                Some(Nest { ranges, item }) => (ranges, self.define(slot, item)),
                None => (vec![(self.rename(slot), source)], Block::new()),
            };
            let repeat = if chooses { ActionKind::Choose } else { ActionKind::For };
            let mut body = [first, self.block(body)].concat();
            let [before, after] = self.put_off_removals(&loops[0].1, &mut body);
            block.extend(lets_then(lets, before));
            block.extend(
                loops
                    .into_iter()
                    .rev()
                    .fold(body, |body, (slot, source)| vec![repeat(slot, source, body).at(span)]),
            );
            block.extend(after);
            return block;
        };
        let items: Vec<Expr> =
            items.into_iter().map(|item| self.snapshot(item, &mut block)).collect();
        let copies: Vec<Block> = items
            .into_iter()
            .map(|item| [self.define(slot, item), self.block(body)].concat())
            .collect();
        block.extend(if chooses {
            vec![ActionKind::Either(copies).at(span)]
        } else if self.acts_apart(slot, &source, body, &copies) {
            let turns =
                copies.into_iter().map(|turn| ActionKind::Labelled(Label::Step, turn).at(span));
            vec![ActionKind::Labelled(Label::Apart, turns.collect()).at(span)]
        } else {
            copies.concat()
        });
        block
    }
}
