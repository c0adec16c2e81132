//! Comprehensions, and `sum`, `min`, `first` and their kin.

use std::mem::offset_of;

use super::edits::Holder;
use super::exprs::{borrow, branch, define, evaluate, own, word};
use super::function::{Lowering, layout_of};
use super::traps::{self, Enclosing};
use super::value::{Val, ranges};
use super::{
    arithmetic, comparisons, invariants, lists, loops, occupancy, sequences, slots, tables,
};
use crate::analysis::occupancy::{in_fold, in_list, in_membership};
use crate::analysis::streams::ranked_list;
use crate::ir::{Arithmetic, Clause, Expr, ExprKind, Fold, FoldKind, Op, Type};
use crate::lir::{FRAME, Operand, Range, Var, Word};
use crate::runtime::frame::{Exit, Registers, WORD};
use crate::runtime::{self, Spreading, routines};
use crate::value::{NEVER, Value};

/// Is called with each item, owned or borrowed.
pub type Sink<'s, 'a> = &'s mut dyn FnMut(&mut Lowering<'a>, Val);

pub fn fold<'a>(f: &mut Lowering<'a>, fold: &'a Fold, expr: &'a Expr) -> Val {
    match fold.kind {
        FoldKind::Collect => collect(f, fold, expr),
        _ if let Some(value) = extreme_of_table(f, fold, &expr.ty) => value,
        FoldKind::First => first(f, fold, expr),
        FoldKind::Reduce(op) => reduce(f, op, fold, expr),
    }
}

/// The number of nodes that one round of a loop's clauses and item has.
fn size(clauses: &[Clause], item: &Expr) -> usize {
    clauses.iter().map(|clause| clause.expr().size()).sum::<usize>() + item.size() + 4
}

/// `all` are the last of the fold's clauses.
fn clauses<'a>(f: &mut Lowering<'a>, all: &'a [Clause], fold: &'a Fold, sink: Sink<'_, 'a>) {
    rounds(f, all, fold, &mut |f| {
        let value = evaluate(f, &fold.item);
        sink(f, value);
    });
}

/// The same, but `round` works the item out.
pub fn rounds<'a>(
    f: &mut Lowering<'a>,
    all: &'a [Clause],
    fold: &'a Fold,
    round: &mut dyn FnMut(&mut Lowering<'a>),
) {
    let item = &fold.item;
    match all {
        [] => round(f),
        [Clause::Let(slot, value), rest @ ..] => {
            define(f, *slot, value);
            rounds(f, rest, fold, round);
        }
        [Clause::If(filter), rest @ ..] => branch(f, filter, &mut |f, holds| {
            if holds {
                rounds(f, rest, fold, round);
            }
        }),
        [Clause::For(slot, source), rest @ ..] => {
            let repeated = rest.iter().map(Clause::expr).chain([item]);
            invariants::around(f, repeated, all.iter().filter_map(Clause::binds), |f| {
                let mut body = |f: &mut Lowering<'a>, value| {
                    slots::bind(f, *slot, value, false);
                    rounds(f, rest, fold, round);
                };
                match occupancy::indexed(f, |run| in_list(run, source)) {
                    Some(_) => loops::each_once(f, source, &mut body),
                    // Working a ray's length out pays if the loop cannot end early.
                    None if source.as_op(Op::Ray).is_some()
                        && matches!(fold.kind, FoldKind::Reduce(_)) =>
                    {
                        let ray = sequences::of(f, source, &Default::default());
                        loops::each_item(f, &ray, usize::MAX, &mut body)
                    }
                    None => {
                        loops::each(f, source, &Default::default(), size(rest, item), &mut body)
                    }
                }
            })
        }
    }
}

/// Gives each item of the fold, which is the expression, to the sink.
pub fn items<'a>(f: &mut Lowering<'a>, fold: &'a Fold, expr: &'a Expr, sink: Sink<'_, 'a>) {
    let spreadable = &f.analysis.storage.spreadable;
    let may_spread = f.settings.spreads && !f.traps.is_in_run();
    if let Some(index) =
        spreadable.iter().position(|own| may_spread && own.span == expr.span && own == expr)
    {
        return spread(f, index, fold, sink);
    }
    if let Some(list) = ranked_list(fold).filter(|list| !invariants::is_kept(f, list)) {
        loops::each_counted(f, list, &mut |f, index, item| {
            rest_of(f, fold, Val::one(index).pair(&item), sink)
        });
        return;
    }
    match occupancy::indexed(f, |run| in_fold(run, fold)) {
        Some(meeting) => {
            occupancy::each_holder(f, meeting, &mut |f, member| rest_of(f, fold, member, sink))
        }
        None => clauses(f, &fold.clauses, fold, sink),
    }
}

/// `Op::Contains`, if it asks whether a member of an indexed group is at a position.
pub fn is_occupied<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Option<Operand> {
    let meeting = occupancy::indexed(f, |run| in_membership(run, args))?;
    let fold = args[0].as_collecting()?;
    let found = f.b.join();
    f.block(|f, done| {
        let place = borrow(f, meeting.place).words;
        f.b.set(found, 1);
        occupancy::each_in_bucket(f, meeting.positions, &place, &mut |f, member| {
            rest_of(f, fold, member, &mut |f, position| {
                f.leave_if(comparisons::same_words(f.b, &position.words, &place), done)
            })
        });
        f.b.set(found, 0);
    });
    Some(f.b.get(found))
}

/// The fold's items for one value of its first clause.
pub fn rest_of<'a>(f: &mut Lowering<'a>, fold: &'a Fold, first: Val, sink: Sink<'_, 'a>) {
    slots::bind(f, fold.clauses[0].binds().expect("a fold starts with a `For`"), first, false);
    clauses(f, &fold.clauses[1..], fold, sink);
}

fn collect<'a>(f: &mut Lowering<'a>, fold: &'a Fold, expr: &'a Expr) -> Val {
    let ty = &expr.ty;
    if let Type::List(_) = ty {
        return collect_list(f, fold, expr);
    }
    let table = Holder::fresh(f, ty, call!(f, routines::tables::new, layout_of(ty)));
    let is_scalar = matches!(fold.item.ty, Type::Char | Type::Int);
    let seen = is_scalar.then(|| tables::SmallItems::new(f));
    items(f, fold, expr, &mut |f, entry| {
        let entry = f.borrowed(&fold.item.ty, entry);
        f.block(|f, known| {
            if let Some(seen) = seen {
                f.leave_if(seen.add(f, entry.word()), known);
            }
            tables::insert(f, table, &entry.words);
        });
    });
    table.into_value(f)
}

/// The length of a range whose ends are quick to work out a second time. It is held to a few million,
/// because an error may end the loop early.
fn room_for_range<'a>(f: &mut Lowering<'a>, source: &'a Expr) -> Option<Operand> {
    const MOST_ROOM: Word = 1 << 22;
    let is_costly = |part: &Expr| {
        part.ty != Type::Int && !part.is_trivial()
            || !matches!(
                part.kind,
                ExprKind::Const(_)
                    | ExprKind::Load(_)
                    | ExprKind::Op(Op::Arithmetic(_) | Op::Saturating(_) | Op::Length, _)
            )
    };
    let is_quick = |end: &Expr| end.ty == Type::Int && !end.contains(&is_costly);
    let ends = source.as_op(Op::Range).filter(|ends| ends.iter().all(is_quick))?;
    let [first, last] =
        traps::within(f, Enclosing::Expr(source), |f| [word(f, &ends[0]), word(f, &ends[1])]);
    Some(f.b.add(f.b.max(f.b.min(f.b.sub(last, first), MOST_ROOM), 0), 1))
}

fn collect_list<'a>(f: &mut Lowering<'a>, fold: &'a Fold, expr: &'a Expr) -> Val {
    let source = fold.clauses[0].expr();
    let rest = &fold.clauses[1..];
    let streamed = f.slots.stream.map(|stream| stream.slot);
    let is_stored = source.as_load().is_some_and(|slot| Some(slot) != streamed)
        && matches!(source.ty, Type::List(_));
    let is_mapping = rest.iter().all(|clause| matches!(clause, Clause::Let(..)));
    let list = if is_mapping && is_stored {
        let len = sequences::of(f, source, &Default::default()).len(f.b);
        lists::Growing::bounded(f, &expr.ty, len)
    } else {
        let room = if is_mapping { room_for_range(f, source) } else { None };
        lists::Growing::new(f, &expr.ty, room.unwrap_or(lists::first_room(&expr.ty)))
    };
    match &fold.clauses[..] {
        // Whether an item passes can seldom be predicted, so each is written, and then counted or not.
        [Clause::For(slot, _), Clause::If(filter)]
            if is_stored
                && fold.item.is_trivial()
                && fold.item.ty.is_flat()
                && !filter.calls_run()
                && occupancy::indexed(f, |run| in_fold(run, fold)).is_none() =>
        {
            let size = size(rest, &fold.item);
            invariants::around(f, [filter], [*slot], |f| {
                loops::each(f, source, &Default::default(), size, &mut |f, value| {
                    slots::bind(f, *slot, value, false);
                    let passes = word(f, filter);
                    let item = evaluate(f, &fold.item);
                    list.add(f, item, passes);
                })
            });
        }
        _ => items(f, fold, expr, &mut |f, item| list.add(f, item, 1.into())),
    }
    list.finish(f)
}

fn set_all(f: &Lowering, vars: &[Var], value: &Val) {
    vars.iter().zip(&value.words).for_each(|(var, word)| f.b.set(*var, *word));
}

fn get_all(f: &Lowering, vars: &[Var]) -> Val {
    Val { is_owned: true, ..Val::of(vars.iter().map(|var| f.b.get(*var))) }
}

fn otherwise<'a>(f: &mut Lowering<'a>, fold: &'a Fold) -> Val {
    own(f, fold.otherwise.as_ref().expect("only a `Collect` has no `otherwise`"))
}

fn first<'a>(f: &mut Lowering<'a>, fold: &'a Fold, expr: &'a Expr) -> Val {
    let results: Vec<Var> = (0..expr.ty.width()).map(|_| f.b.join()).collect();
    f.block(|f, found| {
        items(f, fold, expr, &mut |f, item| {
            set_all(f, &results, &f.owned(&expr.ty, item));
            f.leave(found);
        });
        let value = otherwise(f, fold);
        set_all(f, &results, &value);
    });
    get_all(f, &results)
}

/// `first`, `min` or `max` of a whole set or map, which looks at one entry only.
fn extreme_of_table<'a>(f: &mut Lowering<'a>, fold: &'a Fold, ty: &Type) -> Option<Val> {
    let [Clause::For(slot, source)] = &fold.clauses[..] else { return None };
    let is_greatest = match fold.kind {
        _ if !matches!(source.ty, Type::Set(_) | Type::Map(..))
            || fold.item.as_load() != Some(*slot) =>
        {
            return None;
        }
        // That loop makes no set.
        FoldKind::First if super::finding::suits(f, source) => return None,
        FoldKind::First | FoldKind::Reduce(Op::Min) => false,
        FoldKind::Reduce(Op::Max) => true,
        _ => return None,
    };
    // A map's entries begin with their keys.
    let table = borrow(f, source.as_call("keys").map_or(source, |map| &map[0])).word();
    let words = f.choose(tables::len(f, table), false, ty.width(), |f, has_entries| {
        if !has_entries {
            return otherwise(f, fold).words;
        }
        f.owned(ty, tables::extreme(f, table, is_greatest, ty)).words
    });
    Some(Val { is_owned: true, ..Val::of(words) })
}

/// What every partial sum lies within, if the fold is a sum that cannot overflow or meet `never`.
fn safe_sum(f: &Lowering, op: Op, fold: &Fold, expr: &Expr) -> Option<Range> {
    let is_sum = matches!(op, Op::Arithmetic(Arithmetic::Add) | Op::Saturating(Arithmetic::Add));
    if !is_sum || fold.otherwise.as_ref()?.as_constant() != Some(&Value::Int(0)) {
        return None;
    }
    // No loop lasts long enough for a count to overflow.
    if fold.item.as_constant() == Some(&Value::Int(1)) {
        return Some(Range::new(0, 1 << 60));
    }
    let range = f.analysis.intervals(f.program, f.settings.numbers).of(expr).range()?;
    (-NEVER < range.low && range.high < NEVER).then_some(range)
}

fn reduce<'a>(f: &mut Lowering<'a>, op: Op, fold: &'a Fold, expr: &'a Expr) -> Val {
    let b = f.b;
    let ty = &expr.ty;
    let is_total = matches!(op, Op::Arithmetic(own) | Op::Saturating(own) if matches!(own, Arithmetic::Add | Arithmetic::Multiply));
    let sum = safe_sum(f, op, fold, expr);
    let ranges = sum.map_or_else(|| ranges(ty), |range| vec![range]);
    let results: Vec<Var> = ranges.into_iter().map(|range| b.var_in(range)).collect();
    let combine = |f: &mut Lowering<'a>, item: Val| {
        let so_far = get_all(f, &results);
        if sum.is_some() {
            return b.set(results[0], b.add(so_far.word(), item.word()));
        }
        if ty.width() == 1 && ty.is_flat() || is_total {
            let next = arithmetic::apply(f, op, &[(ty, &so_far.words), (ty, &item.words)], ty);
            return set_all(f, &results, &next);
        }
        let item = f.borrowed(ty, item);
        let [low, high] = if op == Op::Min { [&item, &so_far] } else { [&so_far, &item] };
        // Most items lose by their first word.
        let is_led_by_integer = *ty.leaves()[0] == Type::Int;
        b.when(if is_led_by_integer { b.le(low.word(), high.word()) } else { 1.into() }, || {
            b.branch_with(
                comparisons::less(f, ty, &low.words, &high.words),
                !is_led_by_integer,
                |wins| {
                    if wins {
                        f.retain(ty, &item.words);
                        f.release(ty, &so_far.words);
                        set_all(f, &results, &item);
                    }
                },
            )
        });
    };
    if is_total && fold.otherwise.as_ref().is_some_and(|neutral| neutral.as_constant().is_some()) {
        let neutral = otherwise(f, fold);
        set_all(f, &results, &neutral);
        items(f, fold, expr, &mut |f, item| combine(f, item));
        return get_all(f, &results);
    }
    let has_item = b.var(0);
    // The first integer beats the least or the greatest there is, so it needs no branch.
    let start = match op {
        Op::Min if *ty == Type::Int => Some(Word::MAX),
        Op::Max if *ty == Type::Int => Some(Word::MIN),
        _ => None,
    };
    results.iter().for_each(|result| b.set(*result, start.unwrap_or(0)));
    items(f, fold, expr, &mut |f, item| {
        let is_first = if start.is_some() { 0.into() } else { b.not(b.get(has_item)) };
        b.branch_with(is_first, true, |is_first| match is_first {
            true => set_all(f, &results, &f.owned(ty, item.clone())),
            false => f.scope(|f| combine(f, item.clone())),
        });
        b.set(has_item, 1);
    });
    b.when(b.not(b.get(has_item)), || {
        f.scope(|f| {
            let value = otherwise(f, fold);
            set_all(f, &results, &value);
        });
    });
    get_all(f, &results)
}

const SHARE: usize = offset_of!(Registers, share);

/// Has threads work the items out, and then goes through them.
fn spread<'a>(f: &mut Lowering<'a>, index: usize, fold: &'a Fold, sink: Sink<'_, 'a>) {
    let source = fold.clauses[0].expr();
    let repeated = || fold.clauses[1..].iter().map(Clause::expr).chain([&fold.item]);
    let mut reads = f.analysis.storage.read_indirectly(f.program, repeated());
    reads.extend(f.analysis.storage.spreadable[index].reads_or_shows());
    reads.insert(f.program.case);
    let sources = source.ty.item().unwrap_or_default().list();
    let spreading = Spreading {
        index,
        sources,
        items: fold.item.ty.clone().list(),
        reads: reads.into_iter().collect(),
    };
    f.scope(|f| {
        let list = lists::build(f, &spreading.sources, |f, sink| {
            loops::each(f, source, &Default::default(), usize::MAX, sink)
        });
        let list = f.borrowed(&spreading.sources, list).word();
        let ty = spreading.items.clone();
        let pinned = f.pin(spreading);
        let items = call!(f, runtime::spread, pinned, list);
        traps::checked(f, items);
        let is_whole = f.b.load(FRAME, SHARE);
        f.borrowed(&ty, Val::owned(items));
        loops::each_item(f, &sequences::in_memory(f, &fold.item.ty, items), usize::MAX, sink);
        traps::checked(f, is_whole);
    });
}

/// `Unit::Share`.
pub fn share(f: &mut Lowering, index: usize) {
    let expr = &f.analysis.storage.spreadable[index];
    let ExprKind::Fold(fold) = &expr.kind else { unreachable!("only a fold is spread") };
    let [sources, items] = [0, WORD].map(|offset| f.b.load(FRAME, SHARE + offset));
    let ty = fold.item.ty.clone().list();
    let items = Holder::fresh(f, &ty, items);
    f.settings.spreads = false;
    let sequence =
        sequences::in_memory(f, &fold.clauses[0].expr().ty.item().unwrap_or_default(), sources);
    traps::within(f, Enclosing::Expr(expr), |f| {
        loops::each_item(f, &sequence, usize::MAX, &mut |f, source| {
            rest_of(f, fold, source, &mut |f, item| lists::push(f, items, item))
        });
    });
    f.release_object(sources);
    f.b.give(Exit::Done as Word);
}
