//! Finds the loops over a group that act only on the members at one position. An index from
//! positions to members then stands in for the whole group.

use super::effects::unlabelled;
use crate::ir::{
    Action, ActionKind, Clause, Comparison, Expr, ExprKind, Fold, Op, Program, Run, Slot, Type,
    Usage,
};

#[derive(Clone, Copy)]
pub struct Meeting<'e> {
    /// The list of the group's positions.
    pub positions: Slot,
    pub place: &'e Expr,
}

/// The member whose item of this list the expression reads.
fn field_of(expr: &Expr, list: Slot) -> Option<Slot> {
    expr.as_op(Op::Index).filter(|args| args[0].as_load() == Some(list))?[1].as_load()
}

/// For a loop over a whole group: the list of its positions, and the tests that the scenario wrote.
fn group_loop<'t, 'e>(
    run: &Run,
    member: Slot,
    source: &Expr,
    tests: &'t [&'e Expr],
) -> Option<(Slot, &'t [&'e Expr])> {
    let Some(Type::Agent(agent)) = source.ty.item() else { return None };
    let agent = run.agents.get(agent)?;
    let group = agent.group.filter(|group| source.as_load() == Some(group.members))?;
    // The index also has the members that were removed, so the loop must test for those.
    let tests = match group.present {
        Some(present) => {
            tests.split_first().filter(|(first, _)| field_of(first, present) == Some(member))?.1
        }
        None => tests,
    };
    Some((agent.pos, tests))
}

fn is_plain_comparison(test: &Expr) -> bool {
    matches!(&test.kind, ExprKind::Op(Op::Compare(_), sides) if sides.iter().all(Expr::is_trivial))
}

/// `tests` must all hold for the loop to do anything, and `member` is its variable.
fn meeting<'e>(
    run: &Run,
    member: Slot,
    source: &Expr,
    tests: Vec<&'e Expr>,
) -> Option<Meeting<'e>> {
    let (positions, tests) = group_loop(run, member, source, &tests)?;
    let sides = tests
        .iter()
        .find(|test| !is_plain_comparison(test))?
        .as_op(Op::Compare(Comparison::Equal))?;
    let own = sides.iter().position(|side| field_of(side, positions) == Some(member))?;
    let place = &sides[1 - own];
    let is_plain = place.is_trivial() || field_of(place, positions).is_some();
    (is_plain && !place.loads(member)).then_some(Meeting { positions, place })
}

pub fn in_loop<'e>(
    run: &Run,
    member: Slot,
    source: &Expr,
    body: &'e [Action],
) -> Option<Meeting<'e>> {
    let mut tests = Vec::new();
    let mut inner = body;
    while let [Action { kind: ActionKind::If(condition, then, otherwise), .. }] =
        unlabelled(inner)[..]
        && otherwise.is_empty()
    {
        tests.extend(condition.conjuncts());
        inner = then;
    }
    let written = Usage::of(body).writes();
    meeting(run, member, source, tests).filter(|meeting| {
        !written.contains(&meeting.positions) && meeting.place.reads().is_disjoint(&written)
    })
}

/// For the fold's first clause.
pub fn in_fold<'e>(run: &Run, fold: &'e Fold) -> Option<Meeting<'e>> {
    let (Clause::For(member, source), rest) = fold.clauses.split_first()? else { return None };
    let filters = rest.iter().take_while(|clause| matches!(clause, Clause::If(_)));
    meeting(run, *member, source, filters.flat_map(|filter| filter.expr().conjuncts()).collect())
}

/// For a list of just the members at one place, as `at` gives. Going through it cannot be an error.
pub fn in_list<'e>(run: &Run, list: &'e Expr) -> Option<Meeting<'e>> {
    if let ExprKind::Let(_, parts) = &list.kind {
        return in_list(run, &parts[1]);
    }
    let fold = list.as_collecting().filter(|_| matches!(list.ty, Type::List(_)))?;
    let (member, _, tests) = filtered_group(run, fold)?;
    in_fold(run, fold).filter(|_| fold.item.as_load() == Some(member) && tests.len() == 1)
}

/// For the operands of `place in [member.pos for member in group]`.
pub fn in_membership<'e>(run: &Run, args: &'e [Expr]) -> Option<Meeting<'e>> {
    let fold = args[0].as_collecting()?;
    let place = &args[1];
    let (member, positions, tests) = filtered_group(run, fold)?;
    let is_plain = tests.into_iter().all(is_plain_comparison)
        && field_of(&fold.item, positions) == Some(member);
    is_plain.then_some(Meeting { positions, place })
}

/// For a fold that only filters a whole group: its variable, and what `group_loop` gives.
fn filtered_group<'e>(run: &Run, fold: &'e Fold) -> Option<(Slot, Slot, Vec<&'e Expr>)> {
    let (Clause::For(member, source), rest) = fold.clauses.split_first()? else { return None };
    let filters: Vec<&Expr> = rest.iter().flat_map(|clause| clause.expr().conjuncts()).collect();
    let (positions, tests) = group_loop(run, *member, source, &filters)?;
    let only_filters = rest.iter().all(|clause| matches!(clause, Clause::If(_)));
    only_filters.then(|| (*member, positions, tests.to_vec()))
}

/// The lists of positions that a simulation's tick looks members up in.
pub fn indexed_lists(program: &Program, run: &Run) -> Vec<Slot> {
    let mut found = Vec::new();
    let mut blocks = vec![&run.tick];
    let mut called = Vec::new();
    while let Some(block) = blocks.pop() {
        Action::visit(block, &mut |action| {
            if let ActionKind::For(member, source, body)
            | ActionKind::ForWhile(member, source, body, _) = &action.kind
            {
                found.extend(in_loop(run, *member, source, body));
            }
        });
        for expr in Action::exprs(block) {
            expr.visit(&mut |part| match &part.kind {
                ExprKind::Fold(fold) => found.extend(in_fold(run, fold)),
                ExprKind::Op(Op::Contains, args) => found.extend(in_membership(run, args)),
                ExprKind::Call(id, _) if !called.contains(id) => {
                    called.push(*id);
                    blocks.push(&program.functions[*id].body);
                }
                _ => {}
            });
        }
    }
    let mut lists: Vec<Slot> = found.into_iter().map(|meeting| meeting.positions).collect();
    lists.sort_unstable();
    lists.dedup();
    lists
}
