//! Takes a search to its ending with compiled code, which turns keys into the keys that follow.

pub mod alphabet;
pub mod backtracking;
pub mod board;
mod cheapest;
mod codec;
mod components;
mod fetching;
pub mod flood;
mod interner;
mod keys;
mod layout;
mod marks;
mod numbered;
mod ordered;
mod overlays;
mod parents;
mod patches;
pub mod planes;
mod pools;
mod ranking;
mod records;
mod retrograde;
mod surveys;
mod sweep;
pub mod universe;

use std::sync::Arc;

use super::code::{Code, Output, Unit};
use super::context::{Context, Row};
use super::frame::{Exit, RunRegisters};
use super::heap::Heap;
use super::kernels::Bitboards;
use super::objects::retain_all;
use super::ptr::{Nullable, Ptr};
use super::tuning::Tuner;
use crate::analysis::{Method, RunPlan};
use crate::diagnostic::{Fallible, Fault};
use crate::drivers::Schedule;
use crate::ir::{Run, RunId};
use crate::lir::Word;
use crate::value::{Point, point_of};
pub use interner::Interner;
use keys::Keys;
pub use pools::{defer, intern, load};
pub use records::{RecordTag, SPARE_RECORDS, grow};
pub use surveys::Collector;

/// Why an attempt gave no ending.
pub enum Interruption {
    Failed(Fault),
    /// What the attempt assumed has been corrected, and the search must start again.
    Restart,
}

impl From<Fault> for Interruption {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

type Attempted<T> = Result<T, Interruption>;

/// What a search keeps between its calls.
#[derive(Default)]
pub struct Memory {
    keys: Keys,
    functions: Functions,
    methods: Methods,
}

/// What each method keeps.
#[derive(Default)]
struct Methods {
    marks: marks::Marks,
    numbered: numbered::Memory,
    ordered: ordered::Memory,
    backtracking: backtracking::Memory,
    bitboards: Bitboards,
    components: components::Memory,
    /// Whether `Method::Cheapest` has met a cost that is too large, small or fine, too many steps, or a tie.
    needs_numbers: bool,
}

/// The code for the present shape of keys.
#[derive(Default)]
struct Functions {
    starts: Option<Arc<Code>>,
    /// The first is the one that is ready.
    expand: Vec<(Output, Tuner)>,
}

impl Memory {
    pub fn end_case(&mut self, heap: &Heap) {
        self.methods.bitboards.end_case(heap);
        self.methods.components.forget(heap);
    }
}

/// One call of a search.
pub struct Call<'s> {
    pub(super) cx: &'s Context<'s>,
    pub(super) id: RunId,
    pub(super) run: &'s Run,
    pub(super) plan: &'s RunPlan,
    pub(super) schedule: Schedule,
    registers: Ptr<RunRegisters>,
    keys: &'s mut Keys,
    functions: &'s mut Functions,
    /// The state that `setup` left, whose objects this holds.
    after_setup: Row,
    /// The states that have been expanded.
    work: usize,
}

/// Gives one more than the index of the stop that ends the run.
pub extern "C" fn search(cx: Ptr<Context>, id: Word) -> Word {
    let stop = cx.explain(id as RunId).and_then(|()| finish(&cx, id as RunId));
    cx.outcome(stop.map(|stop| stop as Word + 1))
}

fn finish(cx: &Context, id: RunId) -> Fallible<usize> {
    let Memory { keys, functions, methods } = &mut cx.runs[id].borrow_mut().search;
    let mut call = Call::new(cx, id, keys, functions);
    let before = cx.begin_call();
    methods.ordered.is_passed_over = false;
    methods.backtracking.is_passed_over = false;
    let stop = loop {
        let ended = call.attempt(methods);
        if let Some(before) = before.filter(|_| !matches!(ended, Err(Interruption::Restart))) {
            cx.note_call(id, before, |profile| call.keys.describe(cx, profile));
        }
        call.keys.empty_pools(&cx.heap);
        for map in call.registers.place_tables.iter_mut().filter_map(Nullable::take) {
            map.object().release(&cx.heap);
        }
        match ended {
            Ok(stop) => break stop,
            Err(Interruption::Failed(fault)) => return Err(fault),
            Err(Interruption::Restart) => call.restore(),
        }
    };
    call.each_saved(|slot, words| {
        super::objects::release_all(&cx.heap, &cx.layout.slots[slot].scalars, words)
    });
    Ok(stop)
}

/// The method for a search that has been set up, and whether its rules can be an error.
pub fn describe(cx: &Context, id: RunId) -> Fallible<(Method, bool)> {
    let mut keys = Keys::default();
    let mut functions = Functions::default();
    let mut call = Call::new(cx, id, &mut keys, &mut functions);
    call.prepare();
    Ok((call.method(false), call.expander(Output::Records)?.may_fail()))
}

impl<'s> Call<'s> {
    fn new(
        cx: &'s Context<'s>,
        id: RunId,
        keys: &'s mut Keys,
        functions: &'s mut Functions,
    ) -> Self {
        let run = &cx.program.runs[id];
        let mut after_setup = Row::new();
        let plan = cx.analysis.plan(cx.program, id);
        for slot in run.state_slots().filter(|_| plan.saves_state) {
            let first = after_setup.len();
            cx.words(slot).for_each(|word| after_setup.push(word));
            retain_all(&cx.layout.slots[slot].scalars, &after_setup[first..]);
        }
        Self {
            cx,
            id,
            run,
            plan,
            schedule: cx.schedule(id),
            registers: cx.run_registers(id),
            keys,
            functions,
            after_setup,
            work: 0,
        }
    }

    fn each_saved(&self, mut see: impl FnMut(crate::ir::Slot, &[Word])) {
        let mut words = &self.after_setup[..];
        for slot in self.run.state_slots().filter(|_| self.plan.saves_state) {
            see(
                slot,
                words
                    .split_off(..self.cx.layout.slots[slot].scalars.len())
                    .expect("each slot has its words"),
            );
        }
    }

    /// Goes back to the state that `setup` left.
    fn restore(&self) {
        self.each_saved(|slot, words| {
            retain_all(&self.cx.layout.slots[slot].scalars, words);
            self.cx.assign(slot, words);
        });
    }

    fn prepare(&mut self) {
        if self.keys.prepare(self.cx, self.id, self.plan, self.schedule) {
            *self.functions = Functions::default();
        }
    }

    fn method(&self, needs_numbers: bool) -> Method {
        let fits = match self.plan.method {
            Method::Sweep(_) => self.keys.width() == 1,
            _ => self.keys.table_bits().is_some() && !needs_numbers,
        };
        if fits { self.plan.method } else { Method::Numbered }
    }

    fn attempt(&mut self, methods: &mut Methods) -> Attempted<usize> {
        self.prepare();
        self.registers.time = -1;
        let shared = self.plan.shared_graph.ok().filter(|_| self.cx.settings.uses_kernels);
        let Some(stop) = shared else { return self.search_afresh(methods) };
        if !self.read_components(&mut methods.components)? {
            self.search_afresh(methods)?;
        }
        if let Some(set) = self.cx.object(self.run.surveys[0].slot) {
            methods.components.earn(set);
        }
        Ok(stop)
    }

    fn search_afresh(&mut self, methods: &mut Methods) -> Attempted<usize> {
        let backtracks = cfg!(not(target_family = "wasm")) && self.cx.settings.uses_kernels;
        if !backtracks || self.plan.backtracking != Some(Ok(())) {
            return self.keep_states(methods);
        }
        if let Some(stop) = self.backtrack(&mut methods.backtracking)? {
            return Ok(stop);
        }
        self.work = 0;
        let stop = self.keep_states(methods)?;
        methods.backtracking.earn(self.work);
        Ok(stop)
    }

    fn keep_states(&mut self, methods: &mut Methods) -> Attempted<usize> {
        let Methods { marks, numbered, ordered, bitboards, needs_numbers, .. } = methods;
        if let Ok(recurrence) = self.plan.recurrence
            && let Some(stop) = self.ordered(recurrence, ordered)?
        {
            return Ok(stop);
        }
        if let Ok(spread) = &self.plan.spread
            && let Some(stop) = bitboards.search(self, spread)?
        {
            return Ok(stop);
        }
        match self.method(*needs_numbers) {
            Method::Sweep(tag) => self.sweep(tag, marks, &mut bitboards.demand),
            Method::Cheapest => self.cheapest(&mut marks.table)?.ok_or_else(|| {
                *needs_numbers = true;
                Interruption::Restart
            }),
            Method::Numbered => self.number_states(numbered),
        }
    }

    /// The function that expands keys, ready for this call.
    fn expander(&mut self, output: Output) -> Fallible<&mut Tuner> {
        let ready = &mut self.functions.expand;
        match ready.iter().position(|(own, _)| *own == output) {
            Some(0) => {}
            Some(index) => ready.swap(0, index),
            None => {
                let unit = Unit::Expand(self.id, self.keys.keying.clone(), output);
                ready.insert(0, (output, Tuner::new(self.cx, unit)?));
            }
        }
        let (_, tuner) = &mut ready[0];
        tuner.begin(self.cx);
        Ok(tuner)
    }

    /// Calls the function that `expander` has made ready.
    #[inline]
    fn expand(&mut self) -> Attempted<Exit> {
        if let Err(halt) = self.cx.watch.check() {
            // The error's note reads the frame.
            self.cx.set_integer(self.run.time, self.registers.time + 1);
            return Err(halt.into());
        }
        let (_, tuner) = &self.functions.expand[0];
        let exit = self.cx.call(tuner.code())?;
        self.unless_overflowed(exit)
    }

    #[inline]
    fn add_work(&mut self, states: usize) -> Fallible<()> {
        self.work += states;
        self.functions
            .expand
            .first_mut()
            .map_or(Ok(()), |(_, tuner)| tuner.add_work(self.cx, states))
    }

    #[inline]
    fn unless_overflowed(&mut self, exit: Exit) -> Attempted<Exit> {
        if exit == Exit::Overflowed {
            let [field, value, _] = self.registers.detail;
            self.keys.widen(field as usize, value);
            // The tuner would take the new layout for one that keeps changing.
            self.functions.expand.clear();
            return Err(Interruption::Restart);
        }
        Ok(exit)
    }

    /// Leaves a record for each start.
    fn list_starts(&mut self) -> Attempted<()> {
        records::clear(self.cx, self.registers, self.record_width());
        if self.schedule.within.is_some_and(|bound| bound < 0) {
            return Ok(());
        }
        if self.functions.starts.is_none() {
            self.functions.starts =
                Some(self.cx.compiler.code(&Unit::Starts(self.id, self.keys.keying.clone()))?);
        }
        let exit = self.cx.call(self.functions.starts.as_ref().expect("it has just been made"))?;
        self.unless_overflowed(exit).map(|_| ())
    }

    /// Calls `see` with the position of each start. That must be the whole state.
    pub(super) fn each_start(&mut self, mut see: impl FnMut(Point)) -> Attempted<()> {
        self.list_starts()?;
        let slot = self.run.state[0].slot;
        match self.keys.plain_position(0).filter(|_| self.cx.layout.slots[slot].scalars.len() == 2)
        {
            Some([&row, &col]) => {
                self.records().for_each(|key| see([0, row.of(key[0]), col.of(key[0])]))
            }
            None => {
                self.records().for_each(|key| see(point_of(&self.keys.decode(self.cx, key, slot))))
            }
        }
        Ok(())
    }

    fn record_width(&self) -> usize {
        self.keys.width() + 1 + usize::from(self.run.cost.is_some()) + self.run.labels.len()
    }

    #[inline]
    fn records<'r>(&self) -> std::slice::ChunksExact<'r, Word> {
        records::written(self.registers).chunks_exact(self.record_width())
    }

    /// Leaves the records that follow these keys.
    #[inline]
    fn expand_batch(&mut self, keys: &[Word]) -> Attempted<Exit> {
        let bounds = keys.as_ptr_range();
        self.registers.head = super::ptr::address_of(bounds.start);
        self.registers.layer_end = super::ptr::address_of(bounds.end);
        self.registers.tail = self.registers.base;
        self.expand()
    }

    /// Performs the start and then each tick with these choices, from the state that `setup` left.
    fn follow(&mut self, choices: &[u32]) -> Fallible<()> {
        self.restore();
        let [start, tick] =
            [false, true].map(|is_tick| self.cx.compiler.code(&Unit::Follow(self.id, is_tick)));
        let start = start?;
        let tick = tick?;
        for (time, choice) in choices.iter().enumerate() {
            self.cx.set_integer(self.run.time, time as Word);
            self.registers.detail[0] = (*choice).into();
            self.cx.call(if time == 0 { &start } else { &tick })?;
        }
        Ok(())
    }

    /// Puts the key's state into the frame.
    fn load(&self, key: &[Word]) {
        self.run
            .state_slots()
            .for_each(|slot| self.cx.assign(slot, &self.keys.decode(self.cx, key, slot)));
    }

    /// The code that gives the value of one of the plan's probes.
    pub(super) fn probe_code(&self, index: usize) -> Fallible<Arc<Code>> {
        self.cx.compiler.code(&Unit::Probe(self.id, index))
    }
}
