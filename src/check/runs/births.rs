//! Keeps a group that `spawn` adds to in order.
//!
//! In such a group `remove` only marks a member. At the end of each tick those that remain are
//! numbered again from 0, so a state holds no trace of the others.

use foldhash::HashMap;

use super::builder::RunBuilder;
use super::state::StartStep;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::check::names::AgentScope;
use crate::check::place::{Place, Role};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Block, Clause, Comparison, Expr, Group, Op, Slot, Stop, Type, Usage,
};
use crate::library::PICKED;

/// The members with the numbers below `count`.
pub fn first_members(count: Expr, agent: usize) -> Expr {
    let span = count.span;
    Expr::op(Op::Range, vec![Expr::int(0, span), count.plus(-1)], Type::Agent(agent).list(), span)
}

/// The tick, with what it needs before and after it for each group that grows.
pub fn with_births(
    build: &mut Builder,
    run: &mut RunBuilder,
    mut tick: Block,
    stops: &[Stop],
    span: Span,
) -> Checked<Block> {
    let used = stops
        .iter()
        .chain(&run.action_stops)
        .flat_map(Stop::exprs)
        .fold(Usage::of(&tick), Usage::and_expr);
    if let Some((slot, spawn)) = run.left_blank.iter().find(|(slot, _)| used.loads(*slot)) {
        let name = build.slots[*slot].name.rsplit('.').next().unwrap_or_default().to_owned();
        return build.faults.advise(
            Mistake::Missing,
            *spawn,
            format!("the new member needs its `{name}`"),
            format!("add `with {name} = …`"),
        );
    }
    for agent in 0..run.agents.len() {
        let AgentScope { ir, acting, .. } = &run.agents[agent];
        let (Some((group, acting)), pos) = (ir.group.zip(*acting), ir.pos) else { continue };
        check_no_member_is_kept(build, run, agent, group)?;
        tick.insert(0, ActionKind::Let(acting, build.slots.load(pos, span).length()).at(span));
        let before = keep_copies_apart(build, run, agent, &mut tick);
        tick.extend(renumbering(build, run, agent, group, &before));
    }
    Ok(tick)
}

fn check_no_member_is_kept(
    build: &mut Builder,
    run: &mut RunBuilder,
    agent: usize,
    group: Group,
) -> Checked<()> {
    let lasting = run
        .state
        .start
        .iter()
        .map(StartStep::slot)
        .filter(|slot| !run.state.carried.contains(slot));
    let keeps_member = |slot: &Slot| {
        *slot != group.members
            && build.slots[*slot].ty.mentions(&|part| *part == Type::Agent(agent))
    };
    let Some(slot) = lasting.into_iter().find(keeps_member) else { return Ok(()) };
    let name = &run.agents[agent].definition.name;
    let message = format!(
        "`{}` keeps a member of `{}`, which `spawn` adds to",
        build.slots[slot].name, name.text
    );
    build.faults.advise(
        Mistake::Unanswerable,
        name.span,
        message,
        "give the members a field that tells them apart, and keep that",
    )
}

fn fields_of(run: &RunBuilder, agent: usize) -> Vec<Slot> {
    let places = run.agents[agent].fields.iter().filter_map(|(_, place)| place.as_ref());
    places.map(|place| place.slot).collect()
}

/// Renumbering sets the slots behind `was` for the stops, and no branch undoes that. So the tick reads
/// constants in their place. Gives the constant for each.
fn keep_copies_apart(
    build: &mut Builder,
    run: &RunBuilder,
    agent: usize,
    tick: &mut Block,
) -> HashMap<Slot, Slot> {
    let fields = fields_of(run, agent);
    let mut before = HashMap::default();
    for (field, copy) in run.history.previous.iter().filter(|(field, _)| fields.contains(field)) {
        let info = build.slots[*copy].clone();
        let constant = build.slots.add(&info.name, &info.ty);
        let value = build.slots.load(*field, Span::default());
        tick.insert(0, ActionKind::Let(constant, value).at(Span::default()));
        before.insert(*copy, constant);
    }
    Action::edit_exprs(tick, &mut |expr| expr.rename(&before));
    before
}

fn renumbering(
    build: &mut Builder,
    run: &mut RunBuilder,
    agent: usize,
    group: Group,
    before: &HashMap<Slot, Slot>,
) -> Block {
    if group.present.is_none() && before.is_empty() {
        return Block::new();
    }
    // A trace does not show what has no place in the scenario.
    let span = Span::default();
    let slot = build.slots.add("", &Type::Agent(agent));
    let kept = build.slots.add("", &Type::Agent(agent).list());
    let member = build.slots.load(slot, span);
    // The result of a `stop` among the actions may name a member.
    let has_stopped = run.stopped.map(|flag| build.slots.load(flag, span).is(0).not());
    let stays = has_stopped.into_iter().fold(run.agents.is_present(&member), Expr::or);
    let staying = Expr::list_of(
        member.clone(),
        vec![Clause::For(slot, build.slots.load(group.members, span)), Clause::If(stays)],
    );
    let fields = fields_of(run, agent);
    let for_kept = |slot_to_set, value| {
        Action::assign(
            slot_to_set,
            Expr::list_of(value, vec![Clause::For(slot, build.slots.load(kept, span))]),
            span,
        )
    };
    let own = |field: Slot| build.slots.load(field, span).item(member.clone());
    let copies = run.history.previous.iter().filter(|(field, _)| fields.contains(field)).map(
        |(field, copy)| {
            let place = Place {
                slot: *field,
                member: Some(member.clone()),
                ty: own(*field).ty,
                role: Role::Plain,
            };
            for_kept(*copy, place.read_or_present(before[copy], span))
        },
    );
    let cut = |list: Slot, op, other| {
        let old = build.slots.load(list, span);
        let ty = old.ty.clone();
        Action::assign(list, Expr::op(op, vec![old, other], ty, span), span)
    };
    let picked = |field| cut(field, Op::Library(&PICKED), build.slots.load(kept, span));
    let count = build.slots.load(kept, span).length();
    let moves = fields.iter().copied().chain(group.present).map(picked);
    let moves = moves.chain([cut(group.members, Op::Take, count.clone())]).collect();
    let is_whole = count.compare(Comparison::Equal, build.slots.load(group.members, span).length());
    let opening = [ActionKind::Let(kept, staying).at(span)].into_iter().chain(copies);
    opening.chain(Action::branch(is_whole, Vec::new(), moves, span)).collect()
}
