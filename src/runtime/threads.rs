//! Spreads a comprehension of runs over threads, each with a context of its own. The items come
//! back in their own order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use foldhash::HashMap;

use super::code::{Subject, Unit};
use super::context::{Abort, Context};
use super::objects::{Layout, List, Scalar};
use super::ptr::Ptr;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::{Finish, Halt, Technique};
use crate::ir::{Slot, Type};
use crate::limits;
use crate::lir::Word;
use crate::value::Value;

/// Each thread gets about this many shares, so that all end at about the same time.
const SHARES_EACH: usize = 64;

pub struct Spreading {
    /// An index into `Storage::spreadable`.
    pub index: usize,
    /// The types of the lists of the first clause's values, and of the items.
    pub sources: Type,
    pub items: Type,
    /// The slots of the frame that the items are computed from.
    pub reads: Vec<Slot>,
}

/// The items of one share up to any error, and how its runs ended.
struct Share {
    items: Vec<Value>,
    finishes: Vec<Finish>,
    abort: Option<Abort>,
}

/// Gives the list of the items. If the context then has a fault, they are those that came before it.
pub extern "C" fn spread(cx: Ptr<Context>, spreading: Ptr<Spreading>, sources: Ptr<List>) -> Word {
    let sources = cx.copy_value(&spreading.sources, &mut &[sources.word()][..]);
    let mut items = Vec::new();
    cx.watch.note(Technique::Threads);
    let ended = gather(&cx, &spreading, sources.as_list(), &mut items);
    let list = cx.import(Value::list(items), &[Scalar::Object(Layout::of(&spreading.items))]);
    cx.registers().share[0] = cx.outcome(ended.map(|()| 1));
    cx.outcome(list.map(|words| words[0]))
}

fn gather(
    cx: &Context,
    spreading: &Spreading,
    sources: &[Value],
    items: &mut Vec<Value>,
) -> Fallible<()> {
    let shares: Vec<&[Value]> =
        sources.chunks((sources.len() / cx.threads / SHARES_EACH).max(1)).collect();
    let values: Vec<(Slot, Value)> =
        spreading.reads.iter().filter_map(|slot| Some((*slot, cx.value(*slot)?))).collect();
    let compiler = &cx.compiler;
    let watch = cx.watch;
    let quotes = &cx.quotes;
    let subject = Subject {
        program: cx.program,
        analysis: cx.analysis,
        layout: cx.layout,
        settings: cx.settings,
    };
    let records = cx.finishes.borrow().is_some();
    let next = AtomicUsize::new(0);
    let work = |results: mpsc::Sender<(usize, Share)>| {
        let worker =
            Context::new(subject, compiler.duplicate(), watch, 1).and_then(|mut worker| {
                worker.quotes.clone_from(quotes);
                worker.finishes = records.then(Vec::new).into();
                let known = worker.set_values(values.iter().map(|(slot, value)| (*slot, value)));
                known.map_err(|fault| worker.abort(fault))?;
                Ok(worker)
            });
        while let Some((index, sources)) =
            Some(next.fetch_add(1, Relaxed)).and_then(|index| Some((index, shares.get(index)?)))
        {
            let share = match worker {
                Ok(ref worker) => worker.share(spreading, sources),
                Err(abort) => {
                    _ = results.send((
                        index,
                        Share { items: Vec::new(), finishes: Vec::new(), abort: Some(abort) },
                    ));
                    return;
                }
            };
            let has_failed = share.abort.is_some();
            _ = results.send((index, share));
            if has_failed {
                return;
            }
        }
    };
    thread::scope(|scope| {
        let (results, arrivals) = mpsc::channel();
        for results in vec![results; cx.threads.min(shares.len())] {
            let builder = thread::Builder::new().stack_size(limits::STACK_BYTES);
            let spawned = builder.spawn_scoped(scope, || work(results));
            spawned
                .map_err(|error| Diagnostic::limit(format!("cannot start a thread: {error}")))?;
        }
        let mut early = HashMap::default();
        for index in 0..shares.len() {
            while !early.contains_key(&index) {
                early.extend([arrivals.recv().expect("every share up to an error is answered")]);
            }
            let share: Share = early.remove(&index).expect("it has just arrived");
            items.extend(share.items);
            cx.finishes.borrow_mut().iter_mut().for_each(|all| all.extend(&share.finishes));
            let Some(abort) = share.abort else { continue };
            next.store(shares.len(), Relaxed);
            return Err(match abort {
                Abort::NeedsWideCells => cx.ask_for_wide_cells(),
                Abort::Failed(fault) => {
                    // A later run may never end, and nobody wants its value now.
                    watch.halt(Halt::Interrupted);
                    fault
                }
            });
        }
        Ok(())
    })
}

impl Context<'_> {
    fn share(&self, spreading: &Spreading, sources: &[Value]) -> Share {
        let items = List::new(&self.heap, Layout::of(&spreading.items), 0);
        let scalars = [Scalar::Object(Layout::of(&spreading.sources))];
        let ended =
            self.import(Value::list(sources.iter().cloned()), &scalars).and_then(|sources| {
                self.registers().share = [sources[0], items.word()];
                self.call_from_outside(&*self.compiler.code(&Unit::Share(spreading.index))?)
            });
        let values = self.copy_value(&spreading.items, &mut &[items.word()][..]);
        items.object().release(&self.heap);
        Share {
            items: values.as_list().to_vec(),
            finishes: self.finishes.borrow_mut().as_mut().map(std::mem::take).unwrap_or_default(),
            abort: ended.err().map(|fault| self.abort(fault)),
        }
    }
}
