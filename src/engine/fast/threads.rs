//! Spreads a comprehension of runs over threads. The items are gathered in their own order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::interpreter::Gatherer;
use crate::engine::{Halt, Machine};
use crate::ir::{Clause, Expr, Fold, FoldKind, Slot, Type};
use crate::limits;
use crate::value::Value;

/// A fold that stops at its first item would waste what the other threads did, and might never end.
pub fn is_worth_spreading(fold: &Fold) -> bool {
    fold.kind != FoldKind::First
        && fold.clauses[1..].iter().map(Clause::expr).chain([&fold.item]).any(Expr::calls_run)
}

impl Machine<'_> {
    pub(super) fn spread(&mut self, expr: &Expr, fold: &Fold) -> Fallible<Value> {
        let Clause::For(slot, source) = &fold.clauses[0] else {
            unreachable!("a fold starts with a `For`")
        };
        let (walk, threads) = (
            self.walk(source)?,
            self.accelerator.as_ref().map_or(1, |accelerator| accelerator.threads),
        );
        let Ok(count) = limits::collection(walk.len()) else {
            return self.interpret_fold(expr, fold);
        };
        let items: Vec<Value> = walk.collect();
        let shares: Vec<&[Value]> = items.chunks((count / threads / 64).max(1)).collect();
        let (next, (results, arrivals)) = (AtomicUsize::new(0), mpsc::channel());
        let mut gatherer = Gatherer::new(fold.kind, &expr.ty);
        let original = &*self;
        thread::scope(|scope| {
            for results in vec![results; threads.min(shares.len())] {
                let (next, shares, fork) = (&next, &shares, original.fork());
                let work = move || {
                    let mut machine = fork();
                    while let Some((index, share)) = Some(next.fetch_add(1, Relaxed))
                        .and_then(|index| Some((index, shares.get(index)?)))
                    {
                        _ = results.send((index, machine.share_of(fold, *slot, share)));
                    }
                };
                let spawned = thread::Builder::new()
                    .stack_size(limits::STACK_BYTES)
                    .spawn_scoped(scope, work);
                spawned.map_err(|error| {
                    Diagnostic::limit(format!("cannot start a thread: {error}"))
                })?;
            }
            let (mut early, mut arrivals) = (HashMap::default(), arrivals.iter());
            let gathered = (0..shares.len()).try_for_each(|index| {
                while !early.contains_key(&index) {
                    early.extend([arrivals.next().expect("every share is answered")]);
                }
                let (items, ended): (Value, Fallible<()>) =
                    early.remove(&index).expect("it has just arrived");
                items.as_list().iter().try_for_each(|item| gatherer.add(item.clone())).and(ended)
            });
            // A later run may never end, and nobody wants its value now.
            gathered.inspect_err(|_| original.watch.halt(Halt::Interrupted))
        })?;
        self.gathered(gatherer, fold)
    }

    /// The fold's items for these values of its first clause, up to any error.
    fn share_of(&mut self, fold: &Fold, slot: Slot, share: &[Value]) -> (Value, Fallible<()>) {
        let mut list = Gatherer::new(FoldKind::Collect, &Type::Int.list());
        let ended = share.iter().try_for_each(|value| {
            self.watch.check()?;
            self.slots[slot] = value.clone();
            self.gather(&fold.clauses[1..], &fold.item, &mut list)
        });
        (list.value.unwrap_or_default(), ended)
    }
}

impl<'p> Machine<'p> {
    /// Makes, on another thread, a machine with the values that this one has now.
    fn fork(&self) -> impl FnOnce() -> Machine<'p> + Send + use<'p> {
        let (program, watch, quotes) = (self.program, self.watch, self.quotes.clone());
        let (slots, fast) = (
            self.slots.0[..program.slots.0.len()].to_vec(),
            self.accelerator.as_ref().map(|accelerator| (accelerator.cache, accelerator.engine)),
        );
        move || {
            let mut machine = Machine::new(program, watch);
            fast.into_iter().for_each(|(cache, engine)| machine.accelerate(cache, engine, 1));
            machine.slots.0[..slots.len()].clone_from_slice(&slots);
            machine.quotes = quotes;
            machine
        }
    }
}
