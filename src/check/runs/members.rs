//! The members of a group: going over them, finding them, and removing them.

use super::builder::RunBuilder;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::check::names::Agents;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Block, Change, Clause, Comparison, Expr, Fold, FoldKind, Group, Lets, Op,
    Slot, SlotSet, Type, Usage, after,
};

/// A loop, which passes over a member that has been removed since the loop began.
pub fn each_member(
    build: &Builder,
    agents: &Agents,
    slot: Slot,
    source: Expr,
    mut body: Block,
    goes_on: Expr,
    span: Span,
) -> Action {
    let present = agents.is_present(&build.slots.load(slot, span));
    let is_guarded = match &body[..] {
        [Action { kind: ActionKind::If(test, _, otherwise), .. }] => {
            *test == present && otherwise.is_empty()
        }
        _ => false,
    };
    if !is_guarded {
        body = Action::branch(present, body, Vec::new(), span);
    }
    match goes_on.as_bool() {
        Some(true) => ActionKind::For(slot, source, body).at(span),
        _ => ActionKind::ForWhile(slot, source, body, goes_on).at(span),
    }
}

/// A fold over the members that stand on a position, which must be cheap to repeat.
pub fn members_at(
    build: &mut Builder,
    agents: &Agents,
    group: Expr,
    position: Expr,
) -> Checked<Fold> {
    let span = group.span;
    let slot = build.slots.add("", &group.ty.item().unwrap_or_default());
    let member = build.slots.load(slot, span);
    let source = agents.whole_group(&group).map_or(group, |(_, members)| members);
    let own = agents.position_of(&mut build.faults, &member)?.read(span);
    let position = build.coerce(position, &own.ty, "the place")?;
    let test = agents.is_present(&member).and(own.compare(Comparison::Equal, position));
    Ok(Fold {
        kind: FoldKind::Collect,
        clauses: vec![Clause::For(slot, source), Clause::If(test)],
        item: member,
        otherwise: None,
    })
}

/// Whether the agent, or a member of the group, stands on the position. The one that is
/// acting is not in its own way.
pub fn stands_in_way(
    build: &mut Builder,
    agents: &Agents,
    acting: Option<Expr>,
    others: Expr,
    position: Expr,
) -> Checked<Expr> {
    let span = others.span;
    let others = match others.ty {
        Type::Agent(_) => Expr::op(Op::List, vec![others.clone()], others.ty.list(), span),
        _ => others,
    };
    let mut fold = members_at(build, agents, others, position)?;
    let own = acting.filter(|own| own.ty == fold.item.ty);
    fold.clauses
        .extend(own.map(|own| Clause::If(own.compare(Comparison::NotEqual, fold.item.clone()))));
    let fold = Fold {
        kind: FoldKind::First,
        item: Expr::bool(true, span),
        otherwise: Some(Expr::bool(false, span)),
        ..fold
    };
    Ok(Expr::fold(fold, Type::Bool, span))
}

/// Two different agents on one position.
pub fn meeting(build: &mut Builder, agents: &Agents, left: Expr, right: Expr) -> Checked<Expr> {
    if let Some(other) = [&left, &right].into_iter().find(|side| !matches!(side.ty, Type::Agent(_)))
    {
        return build.faults.advise(
            Mistake::WrongType,
            other.span,
            format!("`meets` takes two agents, but this is {}", other.ty),
            "compare positions with `==`",
        );
    }
    let mut lets = Lets::new();
    let left = build.slots.share_briefly(left, "", &mut lets);
    let right = build.slots.share_briefly(right, "", &mut lets);
    let together = agents.position_of(&mut build.faults, &left)?.read(left.span).compare(
        Comparison::Equal,
        agents.position_of(&mut build.faults, &right)?.read(right.span),
    );
    Ok(after(
        lets,
        if left.ty == right.ty {
            together.and(left.compare(Comparison::NotEqual, right))
        } else {
            together
        },
    ))
}

/// The group's members that have not been removed, which is what its name means.
pub fn members_of(
    build: &mut Builder,
    agents: &Agents,
    agent: usize,
    group: Group,
    span: Span,
) -> Expr {
    let members = build.slots.load(group.members, span);
    if agents[agent].acting.is_none() || group.present.is_none() {
        return members;
    }
    let slot = build.slots.add("", &Type::Agent(agent));
    let member = build.slots.load(slot, span);
    let clauses = vec![Clause::For(slot, members), Clause::If(agents.is_present(&member))];
    Expr::list_of(member, clauses)
}

/// What `remove` does for one member.
pub fn remove_member(
    build: &mut Builder,
    agents: &Agents,
    member: Expr,
    lets: &mut Lets,
    span: Span,
) -> Checked<Block> {
    let Some(group) = agents.scope_of(&member).and_then(|scope| scope.ir.group) else {
        let help = match member.ty.item() {
            Some(Type::Agent(_)) => "to remove several, write `for one in some { remove one }`",
            _ => "declare the group with `agents`; to take an item from a set, write `s -= {x}`",
        };
        return build.faults.advise(
            Mistake::WrongType,
            member.span,
            "only a member of a group can be removed",
            help,
        );
    };
    let member = build.slots.share(member, "", lets);
    let mark = agents.presence(&member).map(|place| place.write(Expr::bool(false, span), span));
    let mut block = Block::from_iter(mark);
    if agents.scope_of(&member).is_some_and(|scope| scope.acting.is_none()) {
        block.push(ActionKind::Change(group.members, Change::Delete, member).at(span));
    }
    Ok(block)
}

/// Gives removed members their first fields again at the end of a tick, so that a search does
/// not tell states apart by what nothing can read. `varies` is what the starts disagree on.
pub fn forget_removed(
    build: &mut Builder,
    run: &mut RunBuilder,
    rules: &[Action],
    setup: &mut Block,
    varies: &SlotSet,
    span: Span,
) -> Block {
    let written = Usage::of(rules).writes();
    let copies = run.history.previous.iter().map(|(_, copy)| *copy);
    let lasting: Vec<Slot> = setup
        .iter()
        .filter_map(Action::binds)
        .chain(varies.iter().copied())
        .chain(copies)
        .collect();
    let mut fields = Vec::new();
    for (index, agent) in run.agents.iter().enumerate().filter(|_| run.searches()) {
        let Some(Group { members, present: Some(present) }) = agent.ir.group else { continue };
        let holds_member = |slot: &Slot| {
            *slot != members && build.slots[*slot].ty.mentions(&|part| *part == Type::Agent(index))
        };
        if agent.acting.is_none() && written.contains(&present) && !lasting.iter().any(holds_member)
        {
            let slots = agent.fields.iter().filter_map(|(_, place)| Some(place.as_ref()?.slot));
            let is_state =
                |slot: &Slot| written.contains(slot) && !run.state.tallies.contains(slot);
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
            let ty = build.slots[slot].ty.clone();
            let copy = build.slots.add("", &ty);
            setup.push(ActionKind::Let(copy, Expr::load(slot, ty.clone(), span)).at(span));
            Expr::load(copy, ty, span)
        });
        let number = build.slots.add("", &Type::Agent(index));
        let member = Expr::load(number, Type::Agent(index), span);
        let own = |list: Expr| {
            let ty = list.ty.item().unwrap_or_default();
            Expr::op(Op::Index, vec![list, member.clone()], ty, span)
        };
        let is_gone = own(Expr::load(present, Type::Bool.list(), span)).not();
        let reset = ActionKind::Change(field, Change::Store(member.clone()), own(first)).at(span);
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
