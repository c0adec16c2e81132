//! Expressions, and conditions as jumps.

use super::function::{Exit, Lowering};
use super::traps::{self, Enclosing};
use super::value::{Val, field_offset, flat_constant, ranges};
use super::{calls, census, folds, grids, invariants, operations, slots, tabulation};
use crate::analysis::intervals::Bounds;
use crate::analysis::liveness::Part;
use crate::ir::{Comparison, Expr, ExprKind, Op, Slot, Type};
use crate::lir::{Builder, CachePart, FRAME, Operand, Range, Var};
use crate::runtime::objects::scalars;
use crate::runtime::{Input, Unit, routines};
use crate::value::Value;

/// The expression's value, owned or borrowed as it comes.
pub fn evaluate<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    if !f.b.is_reachable() {
        return nothing(&expr.ty);
    }
    let value = unnarrowed(f, expr);
    let is_fetched = matches!(
        expr.kind,
        ExprKind::Load(_)
            | ExprKind::Cached(..)
            | ExprKind::Call(..)
            | ExprKind::Op(Op::Index | Op::Lookup | Op::Library(_), _)
    );
    if is_fetched && matches!(expr.ty, Type::Int | Type::Tuple(..)) {
        let bounds = f.analysis.intervals(f.program, f.settings.numbers).of(expr);
        narrow(f.b, &expr.ty, &value.words, &bounds);
    }
    value
}

/// Tells the builder what the interval analysis knows of a value's integers.
fn narrow(b: &Builder, ty: &Type, words: &[Operand], bounds: &Bounds) {
    match ty {
        Type::Int => _ = b.within(words[0], bounds.range().unwrap_or(Range::ANY)),
        Type::Tuple(fields, _) => fields.iter().enumerate().for_each(|(index, field)| {
            narrow(b, field, &words[field_offset(ty, index)..], &bounds.field(index));
        }),
        _ => {}
    }
}

fn unnarrowed<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    match &expr.kind {
        ExprKind::Const(value) => constant(f, value, &expr.ty),
        _ if let Some(value) = slots::take(f, expr) => value,
        ExprKind::Load(slot) => slots::read(f, *slot),
        // A flat value borrows nothing, so what it was made from can go at once.
        _ if expr.ty.is_flat() => {
            traps::within(f, Enclosing::Expr(expr), |f| f.scope(|f| compound(f, expr)))
        }
        _ => traps::within(f, Enclosing::Expr(expr), |f| compound(f, expr)),
    }
}

/// Stands for a value in code that is never reached.
pub fn nothing(ty: &Type) -> Val {
    Val { is_owned: true, ..Val::of(vec![Operand::Const(0); ty.width()]) }
}

pub fn borrow<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    let value = evaluate(f, expr);
    f.borrowed(&expr.ty, value)
}

pub fn own<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    let value = evaluate(f, expr);
    f.owned(&expr.ty, value)
}

/// The value of a number, a character or a boolean.
pub fn word<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Operand {
    evaluate(f, expr).word()
}

fn constant(f: &mut Lowering, value: &Value, ty: &Type) -> Val {
    if ty.is_flat() {
        return flat_constant(value);
    }
    if let Some(index) = f.analysis.storage.constants.get_index_of(&(value.clone(), ty.clone())) {
        return f.load_words(FRAME, f.layout.constants[index], &ranges(ty));
    }
    // A kernel's probe can have constants that the program has not.
    let pinned = f.pin((value.clone(), scalars(ty)));
    let done = call!(f, routines::constant, pinned);
    traps::limited(f, done);
    Val { is_owned: true, ..f.result(ty) }
}

fn compound<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    if let Some(totals) = census::totals_for(f, expr) {
        return totals.answer(f, |f| as_written(f, expr));
    }
    let plainly = |f: &mut Lowering<'a>| as_written(f, expr);
    invariants::value(f, expr, plainly)
        .or_else(|| super::place_tables::value(f, expr, plainly))
        .or_else(|| tabulation::expression(f, expr, plainly))
        .unwrap_or_else(|| plainly(f))
}

fn as_written<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    match &expr.kind {
        ExprKind::Const(_) | ExprKind::Load(_) => unreachable!("`evaluate` has these"),
        ExprKind::Cached(slot, _) => cached(f, *slot),
        ExprKind::Let(slot, parts) => with_local(f, *slot, &parts[0], &parts[1]),
        ExprKind::If(parts) => {
            let b = f.b;
            let results: Vec<Var> = (0..expr.ty.width()).map(|_| b.join()).collect();
            branch(f, &parts[0], &mut |f, holds| {
                let value = own(f, &parts[if holds { 1 } else { 2 }]);
                results.iter().zip(value.words).for_each(|(result, word)| b.set(*result, word));
            });
            Val { is_owned: true, ..Val::of(results.into_iter().map(|result| b.get(result))) }
        }
        ExprKind::Op(op, args)
            if f.slots.moved_items.iter().any(|own| std::ptr::eq(*own, expr)) =>
        {
            moved_item(f, *op, args, expr)
        }
        ExprKind::Op(op, args) => operations::operation(f, *op, args, expr),
        ExprKind::Fold(fold) => folds::fold(f, fold, expr),
        ExprKind::Run(run, args) => calls::call(f, *run, args, expr),
        ExprKind::Call(function, args) => super::functions::call(f, expr, *function, args),
    }
}

/// The body of a `Let`. If that is a collection, it may take the local's over at its last read.
fn with_local<'a>(f: &mut Lowering<'a>, slot: Slot, local: &'a Expr, body: &'a Expr) -> Val {
    if super::sifting::define_listed(f, slot, local) {
        return evaluate(f, body);
    }
    let value = evaluate(f, local);
    let may_move = value.is_owned && !local.ty.is_flat() && !body.ty.is_flat();
    slots::bind(f, slot, value, may_move);
    let outer = f.slots.moved.len();
    if may_move && slots::can_give_up(f, slot) {
        f.slots.moved.extend(Part::whole(slot).last_reads_in(f.program, body));
    }
    let value = evaluate(f, body);
    f.slots.moved.truncate(outer);
    value
}

/// Takes a list's item or a map's value out, if that is there and nothing else has the collection.
fn moved_item<'a>(f: &mut Lowering<'a>, op: Op, args: &'a [Expr], expr: &'a Expr) -> Val {
    let is_taken = f.scope(|f| {
        let [whole, key] = [borrow(f, &args[0]), borrow(f, &args[1])];
        call!(f, routines::move_item, whole.word(), f.pass(&key.words))
    });
    let words = f.choose(is_taken, false, expr.ty.width(), |f, is_taken| {
        if is_taken {
            return f.result(&expr.ty).words;
        }
        let item = operations::operation(f, op, args, expr);
        f.owned(&expr.ty, item).words
    });
    Val { is_owned: true, ..Val::of(words) }
}

/// Binds a slot that only expressions read.
pub fn define<'a>(f: &mut Lowering<'a>, slot: Slot, value: &'a Expr) {
    if !super::sifting::define_listed(f, slot, value) {
        let value = evaluate(f, value);
        slots::bind(f, slot, value, false);
    }
}

fn cached(f: &mut Lowering, slot: Slot) -> Val {
    let offset = f.layout.slots[slot].flag;
    let flag = Input { flag: Some(offset), ..Input::at(offset) };
    let inputs = slots::inputs(f, slot);
    if f.assumptions.contains_key(&flag) {
        f.input(flag, Range::TRUTH);
        let [words, view] = inputs
            .map(|inputs| inputs.into_iter().map(|(input, range)| f.input(input, range)).collect());
        return Val { words, view, is_owned: false };
    }
    // A later compilation may find the cache filled, and take these for constants.
    for input in inputs.iter().flatten().map(|(input, _)| *input).chain([flag]) {
        f.links.inputs.entry(input).or_default();
    }
    let b = f.b;
    b.rarely(b.not(b.load_cached(FRAME, offset, CachePart::Flag)), || {
        f.call_unit(&Unit::Cache(slot))
    });
    let [words, view] = inputs;
    let mut value = Val::of(
        words
            .iter()
            .map(|(input, range)| b.load_cached(FRAME, input.offset, CachePart::Word(*range))),
    );
    let fields = view.iter().filter_map(|(input, range)| Some((input.field?, *range)));
    value.view = fields
        .map(|(field, range)| b.load_cached(value.word(), field, CachePart::Word(range)))
        .collect();
    value
}

/// Whether the condition is an `and`, an `or` or a choice, whose parts are best tested one by one.
pub fn has_parts(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Op(Op::Not, args) => has_parts(&args[0]),
        ExprKind::Let(_, parts) => has_parts(&parts[1]),
        kind => matches!(kind, ExprKind::If(_)),
    }
}

/// Calls `arm`, in a scope of its own, for each way that the condition can go.
pub fn branch<'a>(
    f: &mut Lowering<'a>,
    condition: &'a Expr,
    arm: &mut dyn FnMut(&mut Lowering<'a>, bool),
) {
    // Each axis is seldom outside, so its own jump is well predicted.
    let tested = condition.as_op(Op::Not).map_or(condition, |args| &args[0]);
    if !has_parts(condition) && tested.as_op(Op::Inside).is_none() {
        let truth = word(f, condition);
        return f.b.branch(truth, |holds| f.scope(|f| arm(f, holds)));
    }
    f.block(|f, end| {
        f.block(|f, otherwise| {
            leave_if(f, condition, false, otherwise);
            if f.b.is_reachable() {
                arm(f, true);
                f.leave(end);
            }
        });
        if f.b.is_reachable() {
            arm(f, false);
        }
    });
}

/// If the value is a choice or names a local first, calls `arm` with each expression that can give it.
/// Says whether it is.
pub fn each_arm<'a>(
    f: &mut Lowering<'a>,
    value: &'a Expr,
    arm: &dyn Fn(&mut Lowering<'a>, &'a Expr),
) -> bool {
    traps::within(f, Enclosing::Expr(value), |f| {
        match &value.kind {
            ExprKind::If(parts) => {
                branch(f, &parts[0], &mut |f, holds| arm(f, &parts[if holds { 1 } else { 2 }]))
            }
            ExprKind::Let(name, parts) => {
                define(f, *name, &parts[0]);
                arm(f, &parts[1]);
            }
            _ => return false,
        }
        true
    })
}

/// Leaves by the exit if the condition has this value.
pub fn leave_if<'a>(f: &mut Lowering<'a>, condition: &'a Expr, wanted: bool, exit: Exit) {
    let inside = |f: &mut Lowering<'a>, body: &mut dyn FnMut(&mut Lowering<'a>)| {
        traps::within(f, Enclosing::Expr(condition), |f| f.scope(body));
    };
    let as_a_whole = |f: &mut Lowering<'a>| {
        let truth = word(f, condition);
        f.leave_if(if wanted { truth } else { f.b.not(truth) }, exit);
    };
    match &condition.kind {
        _ if !f.b.is_reachable() => {}
        _ if invariants::is_kept(f, condition) => as_a_whole(f),
        ExprKind::Op(Op::Not, args) => inside(f, &mut |f| leave_if(f, &args[0], !wanted, exit)),
        ExprKind::Let(slot, parts) => inside(f, &mut |f| {
            define(f, *slot, &parts[0]);
            leave_if(f, &parts[1], wanted, exit);
        }),
        ExprKind::If(parts) => inside(f, &mut |f| {
            let constant = [true, false]
                .into_iter()
                .find_map(|holds| Some((holds, parts[2 - usize::from(holds)].as_bool()?)));
            let Some((holds, value)) = constant else {
                return branch(f, &parts[0], &mut |f, holds| {
                    leave_if(f, &parts[2 - usize::from(holds)], wanted, exit)
                });
            };
            f.block(|f, decided| {
                leave_if(f, &parts[0], holds, if value == wanted { exit } else { decided });
                leave_if(f, &parts[1 + usize::from(holds)], wanted, exit);
            });
        }),
        ExprKind::Op(Op::Compare(Comparison::Equal), args)
            if !wanted && f.rules.is_in_order && args[0].ty.is_flat() =>
        {
            inside(f, &mut |f| {
                let [left, right] = [borrow(f, &args[0]).words, borrow(f, &args[1]).words];
                left.iter()
                    .zip(right)
                    .for_each(|(one, other)| f.leave_if(f.b.ne(*one, other), exit));
            });
        }
        ExprKind::Op(Op::Inside, args) => inside(f, &mut |f| {
            f.block(|f, outside| {
                for is_inside in grids::axes_inside(f, args) {
                    f.leave_if(f.b.not(is_inside), if wanted { outside } else { exit });
                }
                if wanted {
                    f.leave(exit);
                }
            })
        }),
        _ => as_a_whole(f),
    }
}
