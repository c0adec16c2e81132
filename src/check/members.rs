//! Lowers `remove`, and the loops over a group that must pass over a removed member.

use super::agents::handle;
use super::forms::on_grid;
use super::scope::{Place, Role};
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Clause, Comparison, Expr, Fold, FoldKind, Group, Lets, Op,
    Slot, SlotSet, Type, Usage, lets_then,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    fn presence(&self, member: &Expr) -> Option<Place> {
        let slot = self.agent_scope(member)?.ir.group?.present?;
        Some(Place { slot, member: Some(member.clone()), ty: Type::Bool, role: Role::Plain })
    }

    /// True for all but a member that has been removed.
    pub(super) fn is_present(&self, member: &Expr) -> Expr {
        self.presence(member).map_or(Expr::bool(true, member.span), |place| place.read(member.span))
    }

    /// A loop, which passes over a member that has been removed since the loop began.
    pub(super) fn each(
        &self,
        slot: Slot,
        source: Expr,
        mut body: Block,
        goes_on: Expr,
        span: Span,
    ) -> Action {
        let present = self.is_present(&self.load(slot, span));
        if !matches!(&body[..], [Action { kind: ActionKind::If(test, _, otherwise), .. }] if *test == present && otherwise.is_empty())
        {
            body = Action::branch(present, body, Vec::new(), span);
        }
        match goes_on.as_bool() {
            Some(true) => ActionKind::For(slot, source, body).at(span),
            _ => ActionKind::ForWhile(slot, source, body, goes_on).at(span),
        }
    }

    /// A fold over the members that stand on a position, which must be cheap to repeat.
    pub(super) fn members_at(&mut self, group: Expr, position: Expr) -> Checked<Fold> {
        let (span, slot) = (group.span, self.slot("", &group.ty.item().unwrap_or_default()));
        let (member, source) =
            (self.load(slot, span), self.whole_group(&group).map_or(group, |(_, members)| members));
        let own = self.position_of(&member)?.read(span);
        let position = self.coerce(position, &own.ty, "the place")?;
        let test = self.is_present(&member).and(own.compare(Comparison::Equal, position));
        Ok(Fold {
            kind: FoldKind::Collect,
            clauses: vec![Clause::For(slot, source), Clause::If(test)],
            item: member,
            otherwise: None,
        })
    }

    /// Whether the agent, or a member of the group, stands on the position. No agent is in its own way.
    pub(super) fn stands_in_way(&mut self, others: Expr, position: Expr) -> Checked<Expr> {
        let span = others.span;
        let others = match others.ty {
            Type::Agent(_) => Expr::op(Op::List, vec![others.clone()], others.ty.list(), span),
            _ => others,
        };
        let mut fold = self.members_at(others, position)?;
        let own = self.scope.agent.clone().filter(|own| own.ty == fold.item.ty);
        fold.clauses.extend(
            own.map(|own| Clause::If(own.compare(Comparison::NotEqual, fold.item.clone()))),
        );
        let fold = Fold {
            kind: FoldKind::First,
            item: Expr::bool(true, span),
            otherwise: Some(Expr::bool(false, span)),
            ..fold
        };
        Ok(Expr::fold(fold, Type::Bool, span))
    }

    /// Whether the acting member is still there, if this block could have removed it.
    pub(super) fn still_present(&self, block: &[Action]) -> Option<Expr> {
        let member = self.scope.agent.as_ref()?;
        self.presence(member)
            .filter(|place| Usage::of(block).writes().contains(&place.slot))
            .map(|place| place.read(member.span))
    }

    /// A loop's body, which a removed member does not go on with.
    pub(super) fn while_present(&self, body: Block, span: Span) -> Block {
        Action::branch(
            self.still_present(&body).unwrap_or(Expr::bool(true, span)),
            body,
            Vec::new(),
            span,
        )
    }

    pub(super) fn remove(&mut self, members: &'a [ast::Expr], span: Span) -> Checked<Block> {
        self.learnt.uses_remove = true;
        let (mut lets, mut block) = (Lets::new(), Block::new());
        for member in self.exprs(members)? {
            let Some(group) = self.agent_scope(&member).and_then(|scope| scope.ir.group) else {
                return self.advise(
                    member.span,
                    "only a member of a group can be removed",
                    "declare the group with `agents`; to take an item from a set, write `s -= {x}`",
                );
            };
            let member = self.share(member, "", &mut lets);
            block.extend(
                self.presence(&member)
                    .map(|place| Self::write(&place, Expr::bool(false, span), span)),
            );
            if self.agent_scope(&member).is_some_and(|scope| scope.acting.is_none()) {
                block.push(ActionKind::Change(group.members, Change::Delete, member).at(span));
            }
        }
        Ok(lets_then(lets, block))
    }

    /// Gives removed members their first fields again at the end of a tick, so that a search does
    /// not tell states apart by what nothing can read. `varies` is what the starts disagree on.
    pub(super) fn forget_removed(
        &mut self,
        rules: &[Action],
        setup: &mut Block,
        varies: &SlotSet,
        span: Span,
    ) -> Block {
        let (scope, written) =
            (self.run.as_ref().expect("a run is being lowered"), Usage::of(rules).writes());
        let copies = scope.previous.iter().map(|(_, copy)| *copy);
        let lasting: Vec<Slot> = setup
            .iter()
            .filter_map(Action::binds)
            .chain(varies.iter().copied())
            .chain(copies)
            .collect();
        let mut fields = Vec::new();
        for (index, agent) in scope.agents.iter().enumerate().filter(|_| scope.searches) {
            let Some(Group { members, present: Some(present) }) = agent.ir.group else { continue };
            let holds_member = |slot: &Slot| {
                *slot != members
                    && self.slots[*slot].ty.mentions(&|part| *part == Type::Agent(index))
            };
            if agent.acting.is_none()
                && written.contains(&present)
                && !lasting.iter().any(holds_member)
            {
                let slots = agent.fields.iter().filter_map(|(_, place)| Some(place.as_ref()?.slot));
                let is_state =
                    |slot: &Slot| written.contains(slot) && !scope.tallies.contains(slot);
                fields.extend(
                    slots
                        .filter(is_state)
                        .filter(|slot| !varies.contains(slot))
                        .map(|slot| (index, members, present, slot)),
                );
            }
        }
        let mut block = Block::new();
        for (index, members, present, field) in fields {
            let [everyone, first] = [members, field].map(|slot| {
                let ty = self.slots[slot].ty.clone();
                let copy = self.slot("", &ty);
                setup.push(ActionKind::Let(copy, Expr::load(slot, ty.clone(), span)).at(span));
                Expr::load(copy, ty, span)
            });
            let number = self.slot("", &Type::Agent(index));
            let member = Expr::load(number, Type::Agent(index), span);
            let own = |list: Expr| {
                let ty = list.ty.item().unwrap_or_default();
                Expr::op(Op::Index, vec![list, member.clone()], ty, span)
            };
            let is_gone = own(Expr::load(present, Type::Bool.list(), span)).not();
            let reset =
                ActionKind::Change(field, Change::Store(member.clone()), own(first)).at(span);
            block.push(
                ActionKind::For(
                    number,
                    everyone,
                    Action::branch(is_gone, vec![reset], Vec::new(), span),
                )
                .at(span),
            );
        }
        block
    }

    /// Does `record` with the position of the agent or of each member, where that is on the grid.
    pub(super) fn at_each_position(
        &mut self,
        index: usize,
        span: Span,
        record: impl FnOnce(Expr) -> Block,
    ) -> Checked<Block> {
        let ty = Type::Agent(index);
        let group =
            self.run_scope().agents[index].ir.group.map(|group| (group, self.slot("", &ty)));
        let member =
            group.map_or(handle(index, span), |(_, number)| Expr::load(number, ty.clone(), span));
        let pos = self.position_of(&member)?.read(span);
        let inside =
            self.current_grid(span).map_or(Expr::bool(true, span), |grid| on_grid(&grid, &pos));
        let block = Action::branch(inside, record(pos), Vec::new(), span);
        Ok(match group {
            Some((group, number)) => vec![
                ActionKind::For(number, Expr::load(group.members, ty.list(), span), block).at(span),
            ],
            None => block,
        })
    }
}
