//! What a function's body must keep to, and the type of its values.

use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::diagnostic::Mistake;
use crate::ir::{Action, ActionKind, Block, Expr, ExprKind, FunctionId, Slot, Type, Usage};

pub fn check_purity(build: &mut Builder, body: &Block, result: Slot) -> Checked<()> {
    let outside = Usage::of(body).writes();
    let mut offence = None;
    Action::visit(body, &mut |action| {
        let found = match (&action.kind, action.changes()) {
            (ActionKind::Print(_), _) => ("print".to_owned(), "`debug x` shows a value"),
            (ActionKind::Choose(..) | ActionKind::Either(_), _) => {
                ("branch".to_owned(), "write `rule` for an action")
            }
            (_, Some(slot)) if slot != result && outside.contains(&slot) => {
                match build.slots[slot].name.as_str() {
                    "" => ("change its run".to_owned(), "write `rule` for an action"),
                    name => (
                        format!("change `{name}`"),
                        "change a copy in a `var` and return that, or write `rule` for an action",
                    ),
                }
            }
            _ => return,
        };
        offence.get_or_insert((action.span, found));
    });
    let failing = body.iter().find(|action| Action::may_fail(std::slice::from_ref(action)));
    let failing = failing
        .map(|action| (action.span, ("fail".to_owned(), "test with `if`, and `return` a value")));
    match offence.or(failing) {
        Some((span, (what, help))) => {
            build.faults.advise(Mistake::Misplaced, span, format!("a `fn` cannot {what}"), help)
        }
        None => Ok(()),
    }
}

/// Gives all that the body returns one type.
pub fn unify_returns(build: &mut Builder, body: &mut Block, result: Slot) -> Checked<Type> {
    let mut returned = Vec::new();
    Action::visit(body, &mut |action| {
        if action.changes() == Some(result) {
            let resolved =
                |value: &Expr| Expr { ty: build.types.resolve(&value.ty), ..value.clone() };
            returned.extend(action.parts().0.into_iter().map(resolved));
        }
    });
    let returned = build.reconcile(returned, true, "every value of a function")?;
    let ty = returned.first().map_or(Type::Int, |first| build.types.resolve(&first.ty));
    let mut returned = returned.into_iter();
    Action::visit_mut(body, &mut |action| {
        if action.changes() == Some(result)
            && let Some(value) = returned.next()
        {
            *action = Action::assign(result, value, action.span);
        }
    });
    Ok(ty)
}

fn calls_any(expr: &Expr, group: &[FunctionId]) -> bool {
    expr.contains(&|part| matches!(part.kind, ExprKind::Call(id, _) if group.contains(&id)))
}

/// Refuses a recursive call where a change to a collection could be undone. Compiled code keeps a
/// number's old value in each call, but has one list of a slot's edits for all calls.
pub fn check_undoing(build: &mut Builder, body: &Block, group: &[FunctionId]) -> Checked<()> {
    let edits_object =
        |action: &Action| action.changes().is_some_and(|slot| !build.slots[slot].ty.is_flat());
    let mut found = None;
    Action::visit(body, &mut |action| {
        if let ActionKind::Repeat(undone, _) | ActionKind::Else(undone, _) = &action.kind
            && Action::any(undone, &edits_object)
        {
            found = found.or(Action::exprs(undone).into_iter().find(|expr| calls_any(expr, group)));
        }
    });
    let Some(call) = found else { return Ok(()) };
    let message = "a function cannot call itself where a change to a collection, text or grid \
                   could be undone";
    let help = "write `while` for `repeat`, and `if` for `require … else`";
    build.faults.advise(Mistake::Misplaced, call.span, message, help)
}
