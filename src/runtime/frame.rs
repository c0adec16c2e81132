//! The frame: the block of words through which compiled functions and the runtime exchange values.
//! No run is recursive and a function's slots are not in it, so each thing in it has one fixed
//! place. Offsets are in bytes.

use super::code::Input;
use super::objects::{Grid, Scalar, Table, scalars};
use super::ptr::Nullable;
use super::routines::occupancy::Occupancy;
use super::trail::Trail;
use crate::analysis::{Storage, keys};
use crate::diagnostic::SHOWN_CALLS;
use crate::ir::{Function, FunctionId, Program, RunId, SHOWN_WORDS, Slot, SlotSet, Slots, Type};
use crate::lir::{BACKEND_WORDS, Word};
use crate::value::Value;

pub const WORD: usize = size_of::<Word>();

/// How many values of one position a search can keep.
pub const PLACE_TABLES: usize = 4;

/// The watch is given the counts of ticks and states when they pass this.
pub const UNFLUSHED_COUNTS: Word = 1 << 14;

/// The start of the frame.
#[repr(C)]
pub struct Registers {
    pub backend: [Word; BACKEND_WORDS],
    pub context: Word,
    /// The address of the watch's byte that asks for a halt, or of its countdown if it has one.
    pub halt: Word,
    /// How many calls of recursive functions are open.
    pub depth: Word,
    /// The address of the profile's words, if there is one.
    pub profile: Word,
    /// Counts that the watch has not been given yet.
    pub runs: Word,
    pub ticks: Word,
    pub states: Word,
    /// For one thread's share of a comprehension: the list of its sources, and of its items.
    pub share: [Word; 2],
}

/// What a run's driver and its compiled functions tell each other.
#[repr(C)]
pub struct RunRegisters {
    /// Zero for the whole clock.
    pub period: Word,
    pub within: Word,
    /// The earliest `stop at`: its tick, and its index.
    pub deadline: [Word; 2],

    /// A simulation ticks until this time, and compares each state as the `Watched` says.
    pub until: Word,
    pub watches: Word,
    /// The least row and column, then the greatest, that a leap compared its parameter with.
    pub probed: [Word; 4],
    /// How many more ticks than usual a small simulation tries where it is called.
    pub more_first_ticks: Word,

    /// The keys to expand lie from `head` to `layer_end`, and are at this time.
    pub head: Word,
    pub layer_end: Word,
    pub time: Word,
    /// The records lie from `base` to `tail`, and there is room for one more until `limit`.
    pub base: Word,
    pub tail: Word,
    pub limit: Word,
    /// The size of the block at `base`, in words.
    pub capacity: Word,
    /// A sweep returns when `head` gets here.
    pub pause: Word,
    /// The number of the state at `head`.
    pub number: Word,
    /// The address of a bit for each key, or of a byte for each rank.
    pub marks: Word,
    /// The bits in which a key differs from its rank, the highest rank that is marked, and the
    /// address of a value for each rank.
    pub flips: Word,
    pub highest: Word,
    pub values: Word,
    pub ends_at_stop: Word,
    /// A bit for each pose that a sweep has met, or zero before one has looked. See `Keys::poses`.
    pub poses: Word,

    /// What goes with an `Exit`, or a function's argument.
    pub detail: [Word; 3],
    pub flood: FloodRegisters,
    pub path: PathRegisters,
    /// See `lower::place_tables`.
    pub place_tables: [Nullable<Table>; PLACE_TABLES],
}

#[repr(C)]
pub struct FloodRegisters {
    /// A call needs no `flood::prepare` if its grid has fewer cells than this. It is zero during one.
    pub room: Word,
    /// The addresses of a byte for each cell, and of the entries.
    pub marks: Word,
    pub queue: Word,
    /// How many calls will go straight to the driver after the next search that is too large.
    pub next_rest: Word,
    /// The address of a bit for each cell, or zero unless the latest search was large enough for those.
    pub planes: Word,
}

/// See `search::backtracking`.
#[repr(C)]
pub struct PathRegisters {
    /// The addresses of the `Walk`, and of the `Step` for the state in the frame.
    pub walk: Word,
    pub step: Word,
    /// No tick follows a state at this time.
    pub last_time: Word,
    /// That of the best path so far, in a search for the greatest.
    pub best_gain: Word,
    /// How many more rounds the loops of a tick may go, in a search for the nearest stop.
    pub fuel: Word,
    /// The visits that are left before the next sample.
    pub countdown: Word,
}

/// What of the watched state a simulation compares with.
pub enum Watched {
    Nothing,
    State,
    /// With the positions of its groups.
    Numbers,
}

/// Where a field lies in a key: `((key >> shift) & mask) + bias`, plus its base if `relative` is -1.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct FieldRegisters {
    pub bias: Word,
    pub shift: Word,
    pub mask: Word,
    pub relative: Word,
    /// The addresses of the field's pool and of that pool's universe, if it has them.
    pub pool: Word,
    pub universe: Word,
    /// The address of the search's alphabet.
    pub alphabet: Word,
}

impl FieldRegisters {
    /// The field's value in its word of a key, without its base.
    #[inline(always)]
    pub fn of(&self, word: Word) -> Word {
        ((word >> self.shift) & self.mask).wrapping_add(self.bias)
    }
}

/// What a compiled function returns. Zero is a failure, whose cause is in the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 1,
    /// `detail` has the stop's index, and in a sweep the key and its tag.
    Stopped,
    Stuck,
    Stable,
    Returned,
    Paused,
    /// `detail` has the index of a field and a value that does not fit it. For a pool, a negative one
    /// says that its sets are no longer masks.
    Overflowed,
    /// Dynamic programming cannot take the tick between the two keys in `detail`, or backtracking
    /// has been told to give up.
    Declined,
}

impl Exit {
    #[inline]
    pub fn of(word: Word) -> Option<Self> {
        use Exit::*;
        const ALL: &[Exit] =
            &[Done, Stopped, Stuck, Stable, Returned, Paused, Overflowed, Declined];
        ALL.get(usize::try_from(word - 1).ok()?).copied()
    }
}

#[derive(Clone, Default)]
pub struct SlotPlace {
    /// Zero if the slot is not in the frame.
    pub offset: usize,
    pub scalars: Vec<Scalar>,
    /// A `Trail` for each word, if the slot has objects and can change.
    pub trails: usize,
    /// For a cache: the word that is 1 once it is filled.
    pub flag: usize,
}

pub struct RunPlace {
    pub registers: usize,
    /// A search's `FieldRegisters`, or the words of a simulation's watched state.
    pub state: usize,
    /// An `Occupancy` for each agent.
    pub occupancy: usize,
    /// The run's part of `FrameLayout::cleared`, which lasts for one call.
    pub cleared: Vec<Slot>,
}

pub struct MemoPlace {
    /// The two tables that the latest steady arguments chose, or zeros, and then those arguments.
    pub tables: usize,
    /// The map from steady arguments to a number, the map from the other arguments to the value, and
    /// the set of those. A key of no arguments is one integer.
    pub types: [Type; 3],
}

impl MemoPlace {
    fn of(
        program: &Program,
        function: &Function,
        take: impl FnOnce(usize) -> usize,
    ) -> Option<Self> {
        let steady = function.memo.as_ref()?;
        let key = |wanted: bool| {
            let own = function
                .parameters
                .iter()
                .zip(steady)
                .filter(|(_, is_steady)| **is_steady == wanted);
            let types: Vec<Type> = own.map(|(slot, _)| program.slots[*slot].ty.clone()).collect();
            if types.is_empty() { Type::Int } else { Type::tuple(types) }
        };
        let value = program.slots[function.result].ty.clone();
        Some(Self {
            tables: take(WORD * (2 + key(true).width())),
            types: [key(true).map_to(Type::Int), key(false).map_to(value), key(false).set()],
        })
    }
}

pub struct FrameLayout {
    memos: Vec<Option<MemoPlace>>,
    /// The offset of every trail.
    pub trails: Vec<usize>,
    /// Room for the arguments of the calls that an error shows.
    pub shown: usize,
    pub slots: Slots<SlotPlace>,
    pub runs: Vec<RunPlace>,
    /// The offset of each of `Storage::constants`.
    pub constants: Vec<usize>,
    /// Room for the operands and the result of one routine.
    pub scratch: usize,
    pub size: usize,
    /// The slots that a case must start without: those with objects, and the caches.
    pub cleared: Vec<Slot>,
}

impl FrameLayout {
    /// The inputs that the slot's value decides, but for addresses: its words, or a grid's size.
    pub fn numbers_of(&self, slot: Slot, value: &Value) -> Vec<(Input, Word)> {
        let offset = self.slots[slot].offset;
        let mut words = Vec::new();
        let input = |offset, field| Input { field, ..Input::at(offset) };
        match value {
            _ if offset == 0 => Vec::new(),
            Value::Grid(grid) => {
                let field = |axis| Some(std::mem::offset_of!(Grid, size) + WORD * axis);
                (0..3).map(|axis| (input(offset, field(axis)), grid.shape.size[axis])).collect()
            }
            _ if value.flatten(&mut words) => {
                (offset..).step_by(WORD).map(|offset| input(offset, None)).zip(words).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn of(program: &Program, storage: &Storage) -> Self {
        let mut size = size_of::<Registers>();
        let mut take = |bytes: usize| {
            size += bytes;
            size - bytes
        };
        let mut slots = Slots(vec![SlotPlace::default(); program.slots.0.len()]);
        let mut cleared = SlotSet::new();
        for slot in storage.framed.iter().chain(storage.caches.keys()).copied() {
            let ty = &program.slots[slot].ty;
            let is_cache = storage.caches.contains_key(&slot);
            slots[slot].offset = take(WORD * ty.width());
            slots[slot].scalars = scalars(ty);
            slots[slot].flag = if is_cache { take(WORD) } else { 0 };
            if is_cache || !ty.is_flat() {
                cleared.insert(slot);
            }
        }
        let state_width = |run: &crate::ir::Run, members: usize| -> usize {
            let width = |slot| {
                let ty = &program.slots[slot].ty;
                let item = ty.item().map_or(0, |item| item.width());
                ty.width().max(members * item).max(if members * item > 0 {
                    keys::MOST_LISTED_WORDS
                } else {
                    0
                })
            };
            run.state_slots().map(width).sum()
        };
        let runs = program.runs.iter().map(|run| RunPlace {
            registers: take(size_of::<RunRegisters>()),
            state: match run.searches {
                true => {
                    take(size_of::<FieldRegisters>() * (state_width(run, keys::MOST_MEMBERS) + 1))
                }
                false => take(WORD * state_width(run, 0)),
            },
            occupancy: take(size_of::<Occupancy>() * run.agents.len()),
            cleared: run
                .own_slots()
                .iter()
                .chain(&run.caches)
                .copied()
                .filter(|slot| cleared.contains(slot))
                .collect(),
        });
        let runs = runs.collect();
        let mut trails = Vec::new();
        for slot in storage.changed.iter().filter(|slot| !program.slots[**slot].ty.is_flat()) {
            let width = program.slots[*slot].ty.width();
            slots[*slot].trails = take(size_of::<Trail>() * width);
            trails.extend((0..width).map(|word| slots[*slot].trails + word * size_of::<Trail>()));
        }
        let constants = storage.constants.iter().map(|(_, ty)| take(WORD * ty.width())).collect();
        let all_slots: usize = program.slots.0.iter().map(|info| info.ty.width()).sum();
        let scratch = take(WORD * (2 * storage.widest_operation + all_slots + 16));
        let shown = take(WORD * SHOWN_CALLS * SHOWN_WORDS);
        let memos = program
            .functions
            .iter()
            .map(|function| MemoPlace::of(program, function, &mut take))
            .collect();
        Self {
            memos,
            trails,
            shown,
            slots,
            runs,
            constants,
            scratch,
            size,
            cleared: cleared.into_iter().collect(),
        }
    }

    pub fn memo(&self, function: FunctionId) -> &MemoPlace {
        self.memos[function].as_ref().expect("it is a `memo fn`")
    }

    pub fn trail(&self, slot: Slot, word: usize) -> usize {
        self.slots[slot].trails + word * size_of::<Trail>()
    }

    pub fn field(&self, run: RunId, index: usize) -> usize {
        self.runs[run].state + index * size_of::<FieldRegisters>()
    }

    pub fn occupancy(&self, run: RunId, agent: usize) -> usize {
        self.runs[run].occupancy + agent * size_of::<Occupancy>()
    }
}
