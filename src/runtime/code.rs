//! Compiled functions, and how the runtime asks for them.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;

use super::frame::FrameLayout;
use crate::analysis::intervals::Numbers;
use crate::analysis::kernels::Recurrence;
use crate::analysis::keys::{Board, Lengths};
use crate::analysis::masks::MaskedSet;
use crate::analysis::{Analysis, Tag};
use crate::diagnostic::Fallible;
use crate::ir::{Program, RunId, Slot};
use crate::lir::Word;

/// What all the functions of one compiled program have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    pub uses_kernels: bool,
    /// Whether a grid's character takes four bytes, and not one.
    pub has_wide_cells: bool,
    /// The class that the input's numbers are in.
    pub numbers: Numbers,
    /// Whether every call of a run goes through the runtime, which notes how it ends.
    pub observes_runs: bool,
    /// Whether a comprehension of runs is spread over threads.
    pub spreads: bool,
    /// Whether loops count down to the watch's poll, because no other thread can ask for a halt.
    pub polls: bool,
    /// How many words the watch's profile has. Zero without one.
    pub profile_words: usize,
    pub thresholds: Thresholds,
}

/// When a faster way pays for itself. None of them changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "unstable-tools",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Thresholds {
    /// After this many states, a function is compiled again with its inputs as constants.
    pub hot: usize,
    /// How many of a scenario's first inputs get code of their own, if each is one case.
    pub tailored_inputs: usize,
    /// After this many ticks, a simulation starts again with the orbit kernel.
    pub long_run: i64,
    /// The fewest cells for the bitboard kernel.
    pub fewest_tiled: usize,
    /// Few of its moves leave their tile. With this many tiles, it finds those that do first.
    pub fewest_sifted: usize,
    /// Bitboards whose moves are formulas take over once a search has a state for this many cells.
    pub cells_per_state: usize,
    /// The fewest cells for which `rewrite` uses the stencil kernel. A formula needs some times more.
    pub fewest_stencilled: usize,
    /// After this many rounds of a repeated stencil, the tile kernel takes over.
    pub rounds_before_tiles: i64,
    /// A stencil keeps an endless grid in chunks if its window has this many cells for each in use.
    pub sparse: usize,
    /// `cells` goes only near the last tick's changes while the grid has this many cells for each.
    pub cells_per_change: usize,
    /// The fewest cells for which a stencil does so. A smaller grid also waits longer for the tile kernel.
    pub fewest_followed: usize,
    /// A grid that never changes gets an index once it has been searched for this many values.
    pub scans_before_index: usize,
    /// The most bits of a key that indexes a table.
    pub dense_bits: u32,
    /// The fewest bits of a key for which dynamic programming is tried.
    pub fewest_ordered_bits: u32,
    /// The most bits of a pool that a sweep numbers object by object. A larger one outgrows the cache.
    pub cached_pool_bits: u32,
    /// The most bits of a board, which are fewer than a word has.
    pub most_board_bits: u32,
    /// The flood kernel gives a search up at this many states, which must be some.
    pub most_flooded: usize,
    /// How many states a search for the nearest stop must have had before it tries backtracking.
    pub least_credit: usize,
    /// Backtracking is given up if each visit has, on average, this many earlier ones to its state.
    /// A large search may have some times more, and one with long ticks fewer.
    pub meetings_per_visit: usize,
    /// A memo keeps every table with fewer entries than this.
    pub fewest_recycled: usize,
    /// The fewest numbers of a grid for which a formula leaves their bytes for the next.
    pub fewest_narrowed: usize,
    /// The fewest rounds for which a loop that is a reduction calls a vector routine.
    pub fewest_reduced: i64,
    /// Listing a state with its edges takes about as long as sweeping this many.
    pub sweeps_per_listing: usize,
    /// The fewest cells of a table that a sweep fetches ahead.
    pub fewest_fetched: usize,
    /// How many states or ticks compiled code does before it returns to its driver.
    pub stretch: usize,
    /// An occupancy index has at most this many buckets, which is a power of two.
    pub most_buckets: usize,
    /// How many nodes of the IR one loop may grow by when it is written out.
    pub unrolling: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            hot: 200_000,
            tailored_inputs: 1,
            long_run: 1 << 15,
            fewest_tiled: 2048,
            fewest_sifted: 16,
            cells_per_state: 16,
            fewest_stencilled: 400,
            rounds_before_tiles: 24,
            sparse: 256,
            cells_per_change: 64,
            fewest_followed: 1 << 15,
            scans_before_index: 100,
            dense_bits: 30,
            cached_pool_bits: 16,
            most_board_bits: 62,
            fewest_recycled: 1 << 12,
            most_flooded: 160,
            least_credit: 1 << 14,
            meetings_per_visit: 4,
            fewest_ordered_bits: 10,
            fewest_narrowed: 1 << 15,
            fewest_reduced: 24,
            sweeps_per_listing: 32,
            fewest_fetched: 1 << 20,
            stretch: 1 << 15,
            most_buckets: 1 << 30,
            unrolling: 500,
        }
    }
}

/// The shape of a search's keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keying {
    pub lengths: Lengths,
    /// The sets whose pools keep masks.
    pub masked: Vec<MaskedSet>,
    pub board: Option<Board>,
    /// For each field, the word of the key that it is in.
    pub words: Vec<usize>,
    /// Whether a sweep leaves it to its driver to number objects and to mark keys.
    pub is_deferred: bool,
}

impl Keying {
    pub fn is_masked(&self, slot: Slot) -> bool {
        self.masked.iter().any(|set| set.slot == slot)
    }

    pub fn width(&self) -> usize {
        self.words.iter().max().map_or(1, |last| last + 1)
    }
}

/// What a search's function does with each outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// Adds a record: the key, a `search::RecordTag`, in a run with costs the cost, and the labels.
    Records,
    /// The same, unless the key is marked.
    Unmarked,
    /// Marks the key and adds it to the queue that it is expanding, unless it is marked.
    Queue(Tag),
    /// Marks the key's rank, unless it is at a stop. Only the states that are marked are expanded.
    Marks,
    /// Takes the key's value into that of the state which it is expanding.
    Values(Recurrence),
}

/// A part of a program that is compiled as one function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The input's requirements, and with `true` then the program.
    Case(bool),
    /// Fills a cache.
    Cache(Slot),
    /// One call, from the parameters to a result in the scratch.
    Call(RunId),
    /// One call, from the arguments in the scratch to a value there.
    Function(crate::ir::FunctionId),
    Ticks(RunId),
    /// Ticks until an agent turns. See `kernels::Leaps`.
    Leap(RunId),
    Starts(RunId, Keying),
    Expand(RunId, Keying, Output),
    /// Tries every path from the state in the frame.
    Backtrack(RunId),
    /// Takes one outcome of a search's start, or with `true` of its tick.
    Follow(RunId, bool),
    /// See `RunPlan::probe`.
    Probe(RunId, usize),
    /// One thread's share of one of `Storage::spreadable`.
    Share(usize),
}

/// A word that a function reads and that stays the same for a whole call of its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    /// Its offset in the frame.
    pub offset: usize,
    /// If set, the frame has an object there, and the word is at this offset in it.
    pub field: Option<usize>,
    /// Whether that object is a table, and the offset is one in its `settled_window`.
    pub is_in_window: bool,
    /// For a part of a cache: the offset of the cache's flag.
    pub flag: Option<usize>,
}

impl Input {
    /// A word of the frame itself.
    pub fn at(offset: usize) -> Self {
        Self { offset, field: None, is_in_window: false, flag: None }
    }
}

pub type Assumptions = HashMap<Input, Word>;

pub struct Code {
    /// The address of an `extern "C" fn(Word) -> Word`, which takes the frame and gives an `Exit`.
    pub entry: usize,
    pub inputs: Vec<Input>,
    /// Whether it can fail, other than at a limit.
    pub may_fail: bool,
    /// The machine code, and all that it has the address of.
    pub _pinned: Box<dyn Any + Send + Sync>,
}

/// What is compiled, and how.
#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub program: &'s Program,
    pub analysis: &'s Analysis,
    pub layout: &'s FrameLayout,
    pub settings: Settings,
}

pub trait Compiler: Sync {
    fn duplicate(&self) -> Box<dyn Compiler + '_>;

    /// The unit's code, which is compiled once.
    fn code(&self, unit: &Unit) -> Fallible<Arc<Code>>;

    /// New code that is right only while the inputs have these values.
    fn specialised(&self, unit: &Unit, assumptions: &Assumptions) -> Fallible<Arc<Code>>;
}
