//! Moves a costly test that ends every branch of a tick to after the choice.
//!
//! There it speaks of the new state alone, so the compiler makes it once for each state, and not
//! once for each move that leads there.

use crate::ir::{Action, ActionKind, Block, Change, Expr, ExprKind, Op, Reason, Type};

/// If the branch ends by testing a value and then assigning it, that test in terms of the variable.
fn last_test(branch: &[Action]) -> Option<Expr> {
    let [.., before, last] = branch else { return None };
    let (ActionKind::Require(test, _), ActionKind::Change(slot, Change::Replace, value)) =
        (&before.kind, &last.kind)
    else {
        return None;
    };
    let (target, mut test) = (value.as_load().filter(|_| !test.loads(*slot))?, test.clone());
    test.replace(&mut |part| {
        (part.as_load() == Some(target)).then(|| Expr::load(*slot, part.ty.clone(), part.span))
    });
    Some(test)
}

fn is_costly(part: &Expr) -> bool {
    match &part.kind {
        ExprKind::Op(Op::Lookup | Op::Contains | Op::Index, args) => {
            matches!(args[0].ty, Type::Map(..) | Type::Set(_)) && args[0].as_constant().is_none()
        }
        ExprKind::Run(..) => true,
        _ => false,
    }
}

pub fn sink_costly_wall(tick: &mut Block) {
    let Some(Action { kind: ActionKind::Either(branches), span }) = tick.last_mut() else { return };
    let test = branches.first().and_then(|first| last_test(first));
    let Some(test) = test.filter(|test| test.contains(&is_costly)) else { return };
    if branches.len() > 1 && branches.iter().all(|branch| last_test(branch).as_ref() == Some(&test))
    {
        branches.iter_mut().for_each(|branch| _ = branch.remove(branch.len() - 2));
        let sunk = ActionKind::Require(test, Reason::Stated).at(*span);
        tick.push(sunk);
    }
}
