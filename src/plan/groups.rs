//! Specialises loops over a group: its order of acting, and "who else is here".

use super::most_outcomes;
use super::specialise::Specialiser;
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Comparison, Expr, ExprKind, Op, Run, Slot, Type, Usage,
    keeps_to_itself,
};
use crate::value::Value;

/// Whether nothing that a search gives depends on which of equal paths wins.
fn ignores_ties(run: &Run) -> bool {
    let reads_no_path = |stop: usize| !run.reads_path(stop) && run.surveys.is_empty();
    run.searches
        && run.conditions().count() <= 1
        && (0..run.stops.len()).all(reads_no_path)
        && run.cost.is_none()
}

/// Like `Expr::calls_run`, but through a `Cached` too.
fn may_start_run(expr: &Expr) -> bool {
    expr.contains(&|part| match &part.kind {
        ExprKind::Cached(_, value) => may_start_run(value),
        kind => matches!(kind, ExprKind::Run(..)),
    })
}

fn replace_changes(block: &mut Block, slot: Slot, new: &Action) {
    for action in block {
        if action.changes() == Some(slot) {
            *action = new.clone();
        }
        action.parts_mut().1.into_iter().for_each(|inner| replace_changes(inner, slot, new));
    }
}

/// The most outcomes that one member's turn may have, for them to be listed.
const MOST_OPTIONS: usize = 64;

impl Specialiser<'_> {
    fn ignores_order(&self, member: Slot, body: &Block) -> bool {
        self.may_reorder && self.run.is_some_and(ignores_ties) && keeps_to_itself(member, body)
    }

    /// Whether a simulation's members can act in any order. The interpreter finds which error is first.
    fn is_order_unseen(&self, member: Slot, body: &Block) -> bool {
        self.run.is_some_and(|run| !run.searches)
            && keeps_to_itself(member, body)
            && !Action::may_fail(body)
            && !Action::exprs(body).into_iter().any(may_start_run)
    }

    /// Takes a simulation's removals out of a loop's body that never looks at the list of members.
    /// Gives what to do before the loop, and after it: the list is then shortened once.
    pub(super) fn put_off_removals(&mut self, source: &Expr, body: &mut Block) -> [Block; 2] {
        let (mut before, mut after, span) = (Block::new(), Block::new(), source.span);
        let run = self.run.filter(|run| !run.searches && source.as_op(Op::Holders).is_none());
        let (usage, repeats) = (
            Usage::of(body),
            Action::any(body, &|action| matches!(action.kind, ActionKind::Repeat(..))),
        );
        for group in run.iter().flat_map(|run| &run.agents).filter_map(|agent| agent.group) {
            let (members, is_due) =
                (group.members, !repeats && usage.writes().contains(&group.members));
            let Some(present) = group.present.filter(|present| {
                is_due && !usage.loads(members) && !self.known.contains_key(present)
            }) else {
                continue;
            };
            let has_removed = self.types.add(Type::Bool);
            self.mutable.insert(has_removed);
            replace_changes(
                body,
                members,
                &Action::assign(has_removed, Expr::bool(true, span), span),
            );
            let lists =
                [members, present].map(|slot| Expr::load(slot, self.types[slot].clone(), span));
            let remaining =
                Expr::op(Op::Remaining, lists.into(), self.types[members].clone(), span);
            before.push(ActionKind::Let(has_removed, Expr::bool(false, span)).at(span));
            let shorten = vec![Action::assign(members, remaining, span)];
            after.extend(Action::branch(
                Expr::load(has_removed, Type::Bool, span),
                shorten,
                Vec::new(),
                span,
            ));
        }
        [before, after]
    }

    /// Whether each member's options can be listed once, and not again for each choice of the
    /// members before it. `turns` is the body written out for each.
    pub(super) fn acts_apart(
        &mut self,
        member: Slot,
        source: &Expr,
        body: &Block,
        turns: &[Block],
    ) -> bool {
        let is_whole_group = matches!(self.types[member], Type::Agent(_))
            && source.as_constant() == Some(&Value::list((0..turns.len()).map(Value::count)));
        let is_listable = |turn: &Block| {
            most_outcomes(turn).is_some_and(|most| (2..=MOST_OPTIONS).contains(&most))
        };
        let is_apart = is_whole_group
            && turns.len() > 1
            && turns.iter().all(is_listable)
            && Usage::of(body)
                .writes()
                .iter()
                .all(|slot| self.lengths.contains(&(*slot, turns.len())))
            && self.ignores_order(member, body);
        self.is_reordered |= is_apart;
        is_apart
    }

    /// The reading order of a small group as a list written out, after the `Let`s added to `block`.
    pub(super) fn acting_order(
        &mut self,
        source: &Expr,
        member: Slot,
        body: &Block,
        block: &mut Block,
    ) -> Option<Expr> {
        let [members, places] = source.as_op(Op::ReadingOrder)? else { return None };
        let (members, places, span) = (self.expr(members), self.expr(places), source.span);
        if self.is_order_unseen(member, body) {
            return Some(members);
        }
        let count = members.as_constant()?.as_list().len();
        if count == 1 || self.ignores_order(member, body) {
            self.is_reordered |= count > 1;
            return Some(members);
        }
        let places = places.as_op(Op::List)?;
        let (number, one_if) = (
            |number: usize| Expr::int(number as i64, span),
            |test: Expr| Expr::choice(test, Expr::int(1, span), Expr::int(0, span)),
        );
        let sum = |terms: Vec<Expr>| {
            terms.into_iter().fold(number(0), |sum, term| {
                Expr::op(Op::Arithmetic(Arithmetic::Add), vec![sum, term], Type::Int, span)
            })
        };
        let precedes = |other: usize, own: usize| {
            places[other].clone().compare(
                if other < own { Comparison::LessOrEqual } else { Comparison::Less },
                places[own].clone(),
            )
        };
        let rank = |own: usize| {
            sum((0..count)
                .filter(|other| *other != own)
                .map(|other| one_if(precedes(other, own)))
                .collect())
        };
        let ranks: Vec<Expr> = (0..count).map(|own| self.snapshot(rank(own), block)).collect();
        let handle =
            |own: usize| Expr::constant(Value::count(own), self.types[member].clone(), span);
        let with_rank = |rank: usize| {
            (1..count).fold(handle(0), |other, own| {
                Expr::choice(
                    ranks[own].clone().compare(Comparison::Equal, number(rank)),
                    handle(own),
                    other,
                )
            })
        };
        Some(Expr::op(Op::List, (0..count).map(with_rank).collect(), source.ty.clone(), span))
    }

    /// For a simulation's loop that acts only on the members at one place, just those members.
    pub(super) fn members_at_place(
        &mut self,
        member: Slot,
        source: &Expr,
        body: &Block,
    ) -> Option<Expr> {
        let Type::Agent(agent) = self.types[member] else { return None };
        let run = self.run.filter(|run| !run.searches)?;
        let (pos, group) = (
            run.agents[agent].pos,
            run.agents[agent].group.filter(|group| source.as_load() == Some(group.members))?,
        );
        let only_if = |block: &'_ [Action]| match block {
            [Action { kind: ActionKind::If(condition, then, otherwise), .. }]
                if otherwise.is_empty() =>
            {
                Some((condition.clone(), then.clone()))
            }
            _ => None,
        };
        // The test for presence comes first, and passes over the removed members that this adds.
        let (filter, _) =
            only_if(&if group.present.is_some() { only_if(body)?.1 } else { body.clone() })?;
        let is_about_numbers = |test: &&Expr| matches!(&test.kind, ExprKind::Op(Op::Compare(_), args) if args.iter().all(Expr::is_trivial));
        let tests = filter.conjuncts();
        let sides = tests
            .into_iter()
            .find(|test| !is_about_numbers(test))?
            .as_op(Op::Compare(Comparison::Equal))?;
        let place_of = |expr: &Expr| {
            expr.as_op(Op::Index)
                .filter(|args| args[0].as_load() == Some(pos))
                .and_then(|args| args[1].as_load())
        };
        let own = sides.iter().position(|side| place_of(side) == Some(member))?;
        let (place, written) = (&sides[1 - own], Usage::of(body).writes());
        let is_fixed =
            !place.loads(member) && !written.contains(&pos) && place.reads().is_disjoint(&written);
        let places = Expr::load(pos, self.types[pos].clone(), place.span);
        let is_large = matches!(places.ty, Type::List(_));
        (is_fixed && is_large && (place.is_trivial() || place_of(place).is_some())).then(|| {
            Expr::op(
                Op::Holders,
                vec![places, self.expr(place)],
                Type::Agent(agent).list(),
                place.span,
            )
        })
    }
}
