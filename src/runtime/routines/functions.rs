//! Calls of functions that are units of their own, and the tables of their memos.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Cx;
use crate::diagnostic::Fallible;
use crate::engine::too_deep;
use crate::ir::FunctionId;
use crate::limits;
use crate::lir::Word;
use crate::runtime::context::{Context, Row};
use crate::runtime::frame::WORD;
use crate::runtime::heap::Heap;
use crate::runtime::kernels::prefetch_address;
use crate::runtime::objects::{Layout, Object, Scalar, Table, release_all, retain_all};
use crate::runtime::ptr::{Ptr, Words, address_of};
use crate::runtime::{Code, Unit};

/// The stack is looked at once in this many levels, and must then have this much room.
pub const LEVELS: Word = 32;
const ROOM: usize = 8 << 20;
/// Past this many levels a stack outgrows the cache, and this much of it is fetched ahead.
const DEEP: Word = 1 << 12;
const FETCHED_BYTES: Word = 12 << 10;

pub struct Functions {
    each: Vec<Kept>,
    /// Whether a memo has given a table up in this case.
    has_forgotten: Cell<bool>,
    /// The memos whose steady arguments have edits that can be undone.
    unsettled: RefCell<BTreeSet<FunctionId>>,
    /// Where the stack ended when `fetch_stack` last looked.
    stack_end: Cell<Word>,
}

/// A function's code and its memo, once they are needed.
type Kept = (OnceCell<Arc<Code>>, RefCell<Option<Memo>>);

/// It holds all of these objects.
struct Memo {
    /// From the steady arguments to an index into `tables`.
    index: Ptr<Table>,
    tables: Vec<[Ptr<Table>; 2]>,
    /// The steady arguments whose tables are in the frame.
    latest: Row,
    /// Their index into `tables`.
    current: usize,
    /// Whether any steady arguments have come back after others.
    is_revisited: bool,
}

impl Functions {
    pub fn new(count: usize) -> Self {
        Self {
            each: (0..count).map(|_| Default::default()).collect(),
            has_forgotten: Cell::new(false),
            unsettled: RefCell::default(),
            stack_end: Cell::new(0),
        }
    }

    /// Starts fetching the part of a deep stack that comes next, whichever way it is going. The
    /// processor would otherwise wait for memory at each new page.
    fn fetch_stack(&self) {
        let end = address_of(&std::hint::black_box(0_u8));
        let moved = (end - self.stack_end.replace(end)).clamp(-FETCHED_BYTES, FETCHED_BYTES);
        let far = end + FETCHED_BYTES * moved.signum();
        (far.min(far - moved)..far.max(far - moved)).step_by(64).for_each(prefetch_address);
    }

    /// Must come with any undoing, after which an address no longer stands for the same value.
    #[inline(always)]
    pub fn forget_selections(&self, cx: &Context) {
        if !self.unsettled.borrow().is_empty() {
            self.forget_unsettled(cx);
        }
    }

    #[cold]
    fn forget_unsettled(&self, cx: &Context) {
        while let Some(id) = self.unsettled.borrow_mut().pop_last() {
            let place = cx.layout.memo(id);
            let selected = cx.cells(place.tables + 2 * WORD, place.types[0].parts()[0].width());
            selected.iter().for_each(|word| word.set(0));
        }
    }

    pub fn end_case(&mut self, heap: &Heap) {
        self.has_forgotten.set(false);
        for Memo { index, tables, latest, .. } in
            self.each.iter_mut().filter_map(|(_, memo)| memo.take())
        {
            release_all(heap, &index.header.layout.item, &latest);
            tables
                .into_iter()
                .flatten()
                .chain([index])
                .for_each(|table| table.object().release(heap));
        }
    }
}

/// Calls a recursive function. The arguments are in the scratch, and so is the value afterwards.
pub extern "C" fn call(cx: Cx, id: Word) -> Word {
    let each = &cx.functions.each;
    let outer = cx.registers().depth;
    match each[id as usize].0.get() {
        Some(code) if outer % LEVELS != 0 => {
            cx.registers().depth += 1;
            let exit = cx.enter_code(code);
            cx.registers().depth = outer;
            exit
        }
        _ => call_with_care(&cx, id as usize),
    }
}

/// Kept apart, so that a deep recursion takes little stack for each level.
#[inline(never)]
fn call_with_care(cx: &Context, id: FunctionId) -> Word {
    let each = &cx.functions.each;
    let function = &cx.program.functions[id];
    let outer = cx.registers().depth;
    let prepare = || -> Fallible<&Arc<Code>> {
        cx.watch.check()?;
        if outer == limits::CALL_DEPTH as Word {
            // A value that was forgotten may have ended the chain. The case then starts again as it does
            // for wide cells, and in that code no memo forgets.
            return Err(if cx.functions.has_forgotten.get() {
                cx.ask_for_wide_cells()
            } else {
                too_deep(&function.name)
            });
        }
        match each[id].0.get() {
            Some(code) => Ok(code),
            None => {
                cx.compiler.code(&Unit::Function(id)).map(|code| each[id].0.get_or_init(|| code))
            }
        }
    };
    let code = match prepare() {
        Ok(code) => code,
        Err(fault) => return cx.outcome(Err(fault)),
    };
    cx.registers().depth += 1;
    let fetch = || (outer >= DEEP).then(|| cx.functions.fetch_stack());
    fetch();
    let exit = stacker::maybe_grow(ROOM, limits::DEEP_STACK_BYTES, || cx.enter_code(code));
    fetch();
    cx.registers().depth = outer;
    exit
}

/// Puts the tables for these steady arguments into the frame.
pub extern "C" fn select_memo(cx: Cx, id: Word, steady: Words) -> Word {
    let place = cx.layout.memo(id as usize);
    let heap = &cx.heap;
    let new_table = |index: usize| Table::new(heap, Layout::of(&place.types[index]));
    let mut memo = cx.functions.each[id as usize].1.borrow_mut();
    let Memo { index, tables, latest, current, is_revisited } = memo.get_or_insert_with(|| Memo {
        index: new_table(0),
        tables: Vec::new(),
        latest: Row::new(),
        current: 0,
        is_revisited: false,
    });
    let layout = index.header.layout;
    // SAFETY: the code passes the address of a key.
    let steady = &*unsafe { steady.take(layout.key_width) };

    let select = |tables: [Ptr<Table>; 2], steady: &[Word]| {
        cx.write(place.tables, &tables.map(Ptr::word));
        cx.write(place.tables + 2 * WORD, steady);
        0
    };
    // Calls often take turns among a few tuples of numbers, such as directions.
    if layout.is_flat
        && let Some(&[number]) = index.get(heap, steady)
    {
        *current = number as usize;
        *is_revisited = true;
        return select(tables[*current], steady);
    }
    retain_all(&layout.item, steady);
    release_all(heap, &layout.item, &std::mem::replace(latest, Row::from_slice(steady)));
    let claim = |(word, scalar): (&Word, &Scalar)| {
        scalar.object(*word).map_or(*word, |object| cx.lasting_claim(object).word())
    };
    let steady: Row = latest.iter().zip(&layout.item).map(claim).collect();
    if steady != *latest {
        cx.functions.unsettled.borrow_mut().insert(id as usize);
    }
    let known = index.get(heap, &steady).map(|number| number[0] as usize);
    *is_revisited |= known.is_some();
    let number = known.unwrap_or_else(|| {
        index.add(heap, &[&steady[..], &[tables.len() as Word]].concat());
        let mut new = [1, 2].map(new_table);
        // The keys will most likely be those of the tables before. So long as no arguments have come
        // back, those tables are used again, which at worst works their values out a second time.
        let may_forget =
            !*is_revisited && !cx.analysis.storage.functions_show && !cx.settings.has_wide_cells;
        match tables.get_mut(*current) {
            Some(old) if may_forget && old[0].len() >= cx.settings.thresholds.fewest_recycled => {
                cx.functions.has_forgotten.set(true);
                std::mem::swap(old, &mut new);
                new.iter_mut().for_each(|table| table.clear(heap));
            }
            Some([old, _]) if let Some(bounds) = old.filled_bounds() => {
                new.iter_mut().for_each(|table| table.convert(heap, Some(bounds)));
            }
            _ => {}
        }
        tables.push(new);
        tables.len() - 1
    });
    release_all(heap, &layout.item, &steady);
    *current = number;
    select(tables[number], latest)
}

/// An equal object that a memo can keep. The caller holds it.
pub extern "C" fn claim(cx: Cx, object: Object) -> Word {
    cx.quick_claim(object).word()
}
