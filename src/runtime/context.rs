//! One thread's frame and heap, in which a compiled program answers cases.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::code::{Code, Compiler, Input, Settings, Subject, Unit};
use super::explain::Explanation;
use super::frame::{Exit, FrameLayout, Registers, RunRegisters, UNFLUSHED_COUNTS, WORD};
use super::heap::Heap;
use super::kernels::Planes;
use super::lasting::Lasting;
use super::objects::{List, Object, Table, scalars};
use super::ptr::{Ptr, Words, address_of, call_at};
use super::trail::Trail;
use super::{search, simulate};
use crate::analysis::Analysis;
use crate::diagnostic::{Fallible, Fault, Quote};
use crate::drivers::Schedule;
use crate::engine::{Finish, Watch};
use crate::input::Case;
use crate::ir::{Program, RunId, Slot, Slots};
use crate::lir::Word;
use crate::value::Value;

pub type Row = SmallVec<[Word; 8]>;

/// Why a context has no answer. It cannot be used again.
pub enum Abort {
    Failed(Fault),
    /// A grid has a character past ASCII, and the code was made for cells of one byte.
    NeedsWideCells,
}

/// What a run keeps between its calls.
#[derive(Default)]
pub(super) struct RunMemory {
    pub search: search::Memory,
    pub flood: search::flood::Memory,
    pub simulation: simulate::Memory,
}

pub struct Context<'c> {
    pub(super) heap: Heap,
    frame: Box<[Cell<Word>]>,
    pub(super) compiler: Box<dyn Compiler + 'c>,
    pub(super) program: &'c Program,
    pub(super) analysis: &'c Analysis,
    pub(super) layout: &'c FrameLayout,
    pub(super) settings: Settings,
    pub(super) watch: &'c Watch,
    pub(super) threads: usize,
    /// The error on its way out of compiled code.
    pub(super) fault: RefCell<Option<Fault>>,
    pub(super) needs_wide_cells: Cell<bool>,
    /// Such an error leaves behind the objects that were being made.
    pub has_ignored_error: Cell<bool>,
    pub(super) quotes: Vec<(Slot, Quote)>,
    /// The second holders of objects whose items or cells are shared with values outside the heap.
    pub(super) pinned: RefCell<Vec<Object>>,
    lasting: Lasting,
    pub(super) runs: Vec<RefCell<RunMemory>>,
    pub(super) functions: super::routines::functions::Functions,
    pub(super) planes: RefCell<Planes>,
    pub(super) moved_cells: RefCell<super::objects::MovedCells>,
    pub(super) lanes: RefCell<super::kernels::Lanes>,
    pub(super) narrowing: RefCell<super::routines::narrowing::Narrowing>,
    pub(super) worklist: RefCell<super::kernels::Worklist>,
    pub(super) found: RefCell<super::routines::finding::Found>,
    pub(super) fill: RefCell<super::routines::regions::LatestFill>,
    /// `Unit::Case` for each of its flags.
    case_code: [Option<Arc<Code>>; 2],
    pub output: RefCell<String>,
    /// `None` unless they are being recorded.
    pub finishes: RefCell<Option<Vec<Finish>>>,
    /// One for each run if they are wanted. The case then ends when all are there.
    pub explanations: RefCell<Vec<Option<Explanation>>>,
}

impl<'c> Context<'c> {
    /// The offsets of the heap's words that `lower::short_lists` changes.
    pub const FREE_LISTS: usize = offset_of!(Self, heap) + Heap::free_list(List::OWN_WORDS);
    pub const OBJECT_COUNT: usize = offset_of!(Self, heap.objects);

    pub fn new(
        subject: Subject<'c>,
        compiler: Box<dyn Compiler + 'c>,
        watch: &'c Watch,
        threads: usize,
    ) -> Result<Self, Abort> {
        let Subject { program, analysis, layout, settings } = subject;
        let mut context = Self {
            settings,
            heap: Heap::default(),
            frame: vec![Cell::new(0); layout.size / WORD].into(),
            compiler,
            program,
            analysis,
            layout,
            watch,
            threads,
            fault: RefCell::default(),
            needs_wide_cells: Cell::new(false),
            has_ignored_error: Cell::new(false),
            quotes: Vec::new(),
            pinned: RefCell::default(),
            lasting: Lasting::default(),
            runs: program.runs.iter().map(|_| RefCell::default()).collect(),
            functions: super::routines::functions::Functions::new(program.functions.len()),
            planes: RefCell::default(),
            moved_cells: RefCell::default(),
            lanes: RefCell::default(),
            narrowing: RefCell::default(),
            worklist: RefCell::default(),
            found: RefCell::default(),
            fill: RefCell::default(),
            case_code: [None, None],
            output: RefCell::default(),
            finishes: RefCell::default(),
            explanations: RefCell::default(),
        };
        let mut constants = Vec::new();
        for ((value, ty), offset) in analysis.storage.constants.iter().zip(&layout.constants) {
            let scalars = scalars(ty);
            let words =
                context.import_shared(value, &scalars).map_err(|fault| context.abort(fault))?;
            context.write(*offset, &words);
            constants.extend(scalars.iter().zip(words).filter_map(|(own, word)| own.object(word)));
        }
        context.lasting = Lasting::new(&context.heap, constants, context.pinned.get_mut().len());
        Ok(context)
    }

    /// Tests the input's requirements on the case, and then runs the program if asked to.
    pub fn enter(&mut self, case: &mut Case, runs_program: bool) -> Result<(), Abort> {
        self.set_integer(self.program.case, case.number as Word);
        let code = match self.case_code[usize::from(runs_program)].take() {
            Some(code) => code,
            None => self.compiler.code(&Unit::Case(runs_program)).map_err(Abort::Failed)?,
        };
        for (slot, packed) in &case.packed {
            // SAFETY: the case outlives this call, whose end frees the list or ends this context's use.
            unsafe { self.set_packed(*slot, packed) };
        }
        // Only an error reads the quotes, so they are lent and not copied.
        std::mem::swap(&mut self.quotes, &mut case.quotes);
        let fields = case.fields.iter().map(|(slot, value)| (*slot, value));
        let ended = self.set_values(fields).and_then(|()| self.call_from_outside(&code));
        std::mem::swap(&mut self.quotes, &mut case.quotes);
        self.case_code[usize::from(runs_program)] = Some(code);
        ended.map_err(|fault| self.abort(fault))?;
        self.clear();
        Ok(())
    }

    /// Calls one run, with its arguments and all else taken from `slots`, and leaves the run's own
    /// slots there.
    pub fn call_run(&mut self, run: RunId, slots: &mut Slots<Value>) -> Result<Value, Abort> {
        let known = (0..).map(Slot).zip(&slots.0).filter(|(_, value)| **value != Value::Unset);
        let own = self.program.runs[run].own_slots();
        let parameters = &self.program.runs[run].parameters;
        let result = self
            .set_values(known.filter(|(slot, _)| !own.contains(slot) || parameters.contains(slot)))
            .and_then(|()| self.compiler.code(&Unit::Call(run)))
            .and_then(|code| self.call_from_outside(&code));
        let ty = &self.program.runs[run].stops[0].result.ty;
        let result = result.map(|()| self.take_result(ty));
        for slot in self.layout.cleared.iter().chain(&own) {
            if let Some(value) = self.value(*slot) {
                slots[*slot] = value;
            }
        }
        let result = result.map_err(|fault| self.abort(fault))?;
        self.clear();
        Ok(result)
    }

    pub(super) fn abort(&self, fault: Fault) -> Abort {
        if self.needs_wide_cells.get() { Abort::NeedsWideCells } else { Abort::Failed(fault) }
    }

    /// The slots that no code reads are left out.
    pub(super) fn set_values<'v>(
        &self,
        values: impl Iterator<Item = (Slot, &'v Value)>,
    ) -> Fallible<()> {
        for (slot, value) in values {
            let place = &self.layout.slots[slot];
            if place.offset != 0 {
                self.assign(slot, &self.import_shared(value, &place.scalars)?);
            }
            if place.flag != 0 {
                self.write(place.flag, &[1]);
            }
        }
        Ok(())
    }

    pub(super) fn call_from_outside(&self, code: &Code) -> Fallible<()> {
        let mut registers = self.registers();
        registers.context = address_of(self);
        registers.halt = match self.watch.countdown() {
            Some(countdown) => address_of(countdown),
            None => address_of(self.watch.halt_flag()),
        };
        registers.profile =
            self.watch.profile.get().map_or(0, |profile| address_of(profile.words().as_ptr()));
        let exit = self.call(code);
        self.flush_counts();
        exit.map(|_| ())
    }

    /// Leaves the slots with no objects, and those of caches empty.
    pub(super) fn clear_slots(&self, slots: &[Slot]) {
        for place in slots.iter().map(|slot| &self.layout.slots[*slot]) {
            for (cell, scalar) in
                self.cells(place.offset, place.scalars.len()).iter().zip(&place.scalars)
            {
                if let Some(object) = scalar.object(cell.take()) {
                    object.release(&self.heap);
                }
            }
            if place.flag != 0 {
                self.write(place.flag, &[0]);
            }
        }
    }

    /// Frees all that the case has made.
    fn clear(&mut self) {
        self.clear_slots(&self.layout.cleared);
        for memory in &mut self.runs {
            memory.get_mut().search.end_case(&self.heap);
            memory.get_mut().flood.end_case(&self.heap);
            memory.get_mut().simulation.end_case();
        }
        self.found.get_mut().clear(&self.heap);
        self.narrowing.get_mut().clear(&self.heap);
        self.functions.end_case(&self.heap);
        let memos = self.program.functions.iter().positions(|function| function.memo.is_some());
        memos.for_each(|id| self.write(self.layout.memo(id).tables, &[0, 0]));
        self.pinned
            .get_mut()
            .drain(self.lasting.pinned..)
            .for_each(|grid| grid.release(&self.heap));
    }

    /// Whether the last case left no object behind. Only an error that was ignored can leave any.
    pub fn is_clean(&mut self) -> bool {
        self.lasting.is_all_of(&self.heap)
    }

    /// Gives zero if the code fails, and leaves the fault where it is.
    #[inline]
    pub(super) fn enter_code(&self, code: &Code) -> Word {
        // SAFETY: the compiler of this context made the code.
        unsafe { self.enter_at(code.entry) }
    }

    /// # Safety
    /// This must be the `entry` of a `Code` for this layout, which outlives the call.
    #[inline]
    pub(super) unsafe fn enter_at(&self, entry: usize) -> Word {
        // SAFETY: `Code` says what is at `entry`.
        unsafe { call_at(entry, address_of(self.frame.as_ptr())) }
    }

    pub(super) fn trails(&self) -> impl Iterator<Item = Ptr<Trail>> {
        // SAFETY: the layout has a trail at each offset.
        self.layout.trails.iter().map(|offset| unsafe { self.at(*offset) })
    }

    #[inline]
    pub(super) fn call(&self, code: &Code) -> Fallible<Exit> {
        Exit::of(self.enter_code(code))
            .ok_or_else(|| self.fault.take().expect("code that fails leaves a fault"))
    }

    /// The flat value that a `Unit::Probe` gives, unless it is an error.
    pub(super) fn probe(&self, code: &Code, width: usize) -> Option<Row> {
        self.call(code).inspect_err(|_| self.has_ignored_error.set(true)).ok()?;
        Some(self.cells(self.layout.scratch, width).iter().map(Cell::get).collect())
    }

    /// What a routine gives to compiled code: the word, or zero with the fault kept.
    #[inline]
    pub(super) fn outcome(&self, result: Fallible<Word>) -> Word {
        result.unwrap_or_else(|fault| {
            self.fault.replace(Some(fault));
            0
        })
    }

    /// # Safety
    /// The layout must have a `T` at this offset, for which zeros are a valid value.
    #[inline]
    pub(super) unsafe fn at<T>(&self, offset: usize) -> Ptr<T> {
        // SAFETY: the caller's.
        unsafe { Ptr::new(address_of(self.frame.as_ptr()) + offset as Word) }
    }

    #[inline]
    pub(super) fn registers(&self) -> Ptr<Registers> {
        // SAFETY: the frame starts with them.
        unsafe { self.at(0) }
    }

    #[inline]
    pub(super) fn run_registers(&self, run: RunId) -> Ptr<RunRegisters> {
        // SAFETY: the layout gives their place.
        unsafe { self.at(self.layout.runs[run].registers) }
    }

    pub(super) fn scratch(&self) -> Words {
        // SAFETY: the layout gives its place.
        unsafe { self.at(self.layout.scratch) }
    }

    #[inline]
    pub(super) fn cells(&self, offset: usize, count: usize) -> &[Cell<Word>] {
        &self.frame[offset / WORD..][..count]
    }

    #[inline]
    pub(super) fn write(&self, offset: usize, words: &[Word]) {
        self.cells(offset, words.len()).iter().zip(words).for_each(|(cell, word)| cell.set(*word));
    }

    /// The slot's words. The frame is still the holder of their objects.
    #[inline]
    pub(super) fn words(&self, slot: Slot) -> impl Iterator<Item = Word> {
        let place = &self.layout.slots[slot];
        self.cells(place.offset, place.scalars.len()).iter().map(Cell::get)
    }

    /// The frame takes over the words' objects.
    #[inline]
    pub(super) fn assign(&self, slot: Slot, words: &[Word]) {
        let place = &self.layout.slots[slot];
        for ((cell, word), scalar) in
            self.cells(place.offset, words.len()).iter().zip(words).zip(&place.scalars)
        {
            if let Some(old) = scalar.object(cell.replace(*word)) {
                old.release(&self.heap);
            }
        }
    }

    #[inline]
    pub(super) fn integer(&self, slot: Slot) -> Word {
        self.frame[self.layout.slots[slot].offset / WORD].get()
    }

    #[inline]
    pub(super) fn set_integer(&self, slot: Slot, number: Word) {
        self.frame[self.layout.slots[slot].offset / WORD].set(number);
    }

    /// The slot's object, if it is one and has a value.
    #[inline]
    pub(super) fn object(&self, slot: Slot) -> Option<Object> {
        self.layout.slots[slot].scalars[0].object(self.integer(slot))
    }

    /// `None` if the input has no value yet.
    #[inline]
    pub(super) fn input(&self, input: Input) -> Option<Word> {
        let word = |offset: usize| self.frame[offset / WORD].get();
        if input.flag.is_some_and(|flag| word(flag) == 0) {
            return None;
        }
        let Some(field) = input.field else { return Some(word(input.offset)) };
        let object = Some(word(input.offset)).filter(|object| *object != 0)?;
        // SAFETY: the lowering asks only for the fields that the slot's type of object has.
        unsafe {
            let whole = match input.is_in_window {
                true => Ptr::<Table>::new(object).settled_window()?,
                false => object,
            };
            Some(*Words::new(whole + field as Word))
        }
    }

    pub(super) fn schedule(&self, id: RunId) -> Schedule {
        let run = &self.program.runs[id];
        let registers = self.run_registers(id);
        Schedule {
            period: Some(registers.period).filter(|period| *period != 0),
            within: run.within.as_ref().map(|_| registers.within),
            deadline: run
                .has_deadline()
                .then_some((registers.deadline[0], registers.deadline[1] as usize)),
        }
    }

    /// Adds to the counts, which reach the watch in batches.
    #[inline]
    pub(super) fn count(&self, ticks: usize, states: usize) {
        let mut registers = self.registers();
        registers.ticks += ticks as Word;
        registers.states += states as Word;
        if registers.ticks + registers.states > UNFLUSHED_COUNTS {
            self.flush_counts();
        }
    }

    pub(super) fn flush_counts(&self) {
        let mut registers = self.registers();
        self.watch.count_runs(std::mem::take(&mut registers.runs) as u64);
        self.watch.count_ticks(std::mem::take(&mut registers.ticks) as u64);
        self.watch.count_states(std::mem::take(&mut registers.states) as usize);
    }
}
