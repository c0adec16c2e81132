//! The link between running engines and whoever waits for them: progress out, a halt in.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI64, AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Report;
use crate::diagnostic::{Diagnostic, Fallible, Fault, Span};

/// Why the engines must stop. Of several reasons, the last here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Halt {
    /// One piece of work has had its time. This is the only halt that can be taken back.
    Overdue = 1,
    Interrupted,
    TimedOut,
    OutOfMemory,
}

/// A way of working that an engine reports when it really uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Interpreter,
    Sweep,
    HashedSweep,
    Cheapest,
    Numbered,
    Ordered,
    Retrograde,
    Backtracking,
    Specialised,
    Threads,
    Bitboards,
    Flood,
    DistanceBound,
    Leaps,
    Orbits,
    Settling,
    Stencil,
    Formula,
    Counting,
    Worklist,
    Tiles,
    Components,
    SharedPaths,
}

impl Technique {
    /// What `--stats` can name.
    pub const NAMED: &[(Self, &'static str)] = &[
        (Self::Interpreter, "interpreter"),
        (Self::Sweep, "breadth first with bits"),
        (Self::HashedSweep, "breadth first with hashed bits"),
        (Self::Cheapest, "cheapest first with bits"),
        (Self::Numbered, "numbered states"),
        (Self::Ordered, "dynamic programming"),
        (Self::Retrograde, "retrograde analysis with bits"),
        (Self::Backtracking, "backtracking"),
        (Self::Specialised, "specialised code"),
        (Self::Threads, "threads"),
        (Self::Bitboards, "bitboards"),
        (Self::Flood, "flood"),
        (Self::DistanceBound, "distance bound"),
        (Self::Leaps, "leaps"),
        (Self::Orbits, "orbits"),
        (Self::Settling, "settling"),
        (Self::Stencil, "stencil"),
        (Self::Formula, "formula"),
        (Self::Counting, "counting"),
        (Self::Worklist, "worklist"),
        (Self::Tiles, "tiles"),
        (Self::Components, "components"),
        (Self::SharedPaths, "shared paths"),
    ];
}

/// How many checks pass between two calls of a watch's poll.
const POLL_INTERVAL: i64 = 1024;

/// How much of an unfinished case's output a watch keeps.
const PRINTED_BYTES: usize = 64 << 10;

/// Looks at the time and the memory, and says whether to stop.
pub type Poll = Box<dyn Fn(&Watch) -> Option<Halt> + Send + Sync>;

/// Shows the text of the `debug` at this place.
pub type Debugger = Box<dyn Fn(Span, &str) + Send + Sync>;

#[derive(Default)]
pub struct Watch {
    /// Zero, or a `Halt`. Compiled code reads this byte in its loops.
    halt: AtomicU8,
    memory_limit: Option<u64>,
    /// With the number of checks from one call to the next.
    poll: Option<(Poll, i64)>,
    debugger: std::sync::OnceLock<Debugger>,
    /// Set before the engines start, if they are to fill it.
    pub profile: std::sync::OnceLock<super::profile::Profile>,
    /// The checks that are left before the next poll. Compiled code counts it down too.
    countdown: AtomicI64,
    runs: AtomicU64,
    ticks: AtomicU64,
    states: AtomicU64,
    compilations: AtomicU64,
    leaks: AtomicU64,
    /// A bit for each `Technique` that has been used.
    techniques: AtomicU64,
    reports: Mutex<Vec<Report>>,
    /// The start of each unfinished case's output, to show if the engines do not stop when asked.
    /// A case that is over leaves its room for the next.
    printed: Mutex<Vec<(Option<usize>, String)>>,
}

impl Watch {
    /// A watch that refuses any single table larger than this.
    pub fn with_memory_limit(bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..Self::default() }
    }

    /// This watch, for a host with no second thread: the engines call `poll` as they go.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    pub fn polled(self, poll: Poll) -> Self {
        self.polled_every(POLL_INTERVAL, poll)
    }

    pub fn polled_every(self, checks: i64, poll: Poll) -> Self {
        Self { poll: Some((poll, checks)), ..self }
    }

    /// Without a debugger, `debug` shows nothing. Only the first one counts.
    pub fn set_debugger(&self, debugger: Debugger) {
        _ = self.debugger.set(debugger);
    }

    pub fn debug(&self, place: Span, text: &str) {
        if let Some(debugger) = self.debugger.get() {
            debugger(place, text);
        }
    }

    /// Makes every engine return with a limit error soon.
    pub fn halt(&self, reason: Halt) {
        self.halt.fetch_max(reason as u8, Relaxed);
    }

    /// Takes back `Halt::Overdue`, so that the engines can be used again.
    pub fn resume(&self) {
        _ = self.halt.compare_exchange(Halt::Overdue as u8, 0, Relaxed, Relaxed);
    }

    /// Whether there is a halt that cannot be taken back.
    pub fn is_over(&self) -> bool {
        self.halt.load(Relaxed) > Halt::Overdue as u8
    }

    #[inline]
    pub fn check(&self) -> Fallible<()> {
        if let Some((poll, interval)) = &self.poll
            && self.countdown.fetch_sub(1, Relaxed) <= 0
        {
            match poll(self) {
                Some(reason) => self.halt(reason),
                None => self.countdown.store(interval - 1, Relaxed),
            }
        }
        match self.halt.load(Relaxed) {
            0 => Ok(()),
            _ => Err(self.halted()),
        }
    }

    pub fn halt_flag(&self) -> &AtomicU8 {
        &self.halt
    }

    /// `None` unless the watch is polled.
    pub fn countdown(&self) -> Option<&AtomicI64> {
        self.poll.as_ref().map(|_| &self.countdown)
    }

    /// The error for the halt that has been asked for.
    #[cold]
    pub fn halted(&self) -> Fault {
        let reason = self.halt.load(Relaxed);
        let others = [Halt::Interrupted, Halt::OutOfMemory];
        let reason = others.into_iter().find(|other| *other as u8 == reason);
        let fault = Diagnostic::limit(self.words_for(reason.unwrap_or(Halt::TimedOut)));
        match reason {
            Some(Halt::OutOfMemory) => fault.help("`--max-memory` sets the limit"),
            _ => fault,
        }
    }

    pub fn words_for(&self, reason: Halt) -> String {
        match (reason, self.memory_limit) {
            (Halt::Interrupted, _) => "interrupted".to_owned(),
            (Halt::Overdue | Halt::TimedOut, _) => "the time limit was reached".to_owned(),
            (_, Some(bytes)) => format!("the memory limit of {} MiB was reached", bytes >> 20),
            (_, None) => "the memory limit was reached".to_owned(),
        }
    }

    /// Whether a table of this size may be allocated.
    pub fn affords(&self, bytes: u64) -> bool {
        self.memory_limit.is_none_or(|limit| bytes <= limit / 2)
    }

    pub fn count_runs(&self, runs: u64) {
        self.runs.fetch_add(runs, Relaxed);
    }

    pub fn count_ticks(&self, ticks: u64) {
        self.ticks.fetch_add(ticks, Relaxed);
    }

    pub fn count_states(&self, states: usize) {
        self.states.fetch_add(states as u64, Relaxed);
    }

    pub fn add_report(&self, report: Report) {
        self.reports.lock().expect("no holder of this lock panics").push(report);
    }

    /// Those since the last call, in the order that the runs ended.
    pub fn take_reports(&self) -> Vec<Report> {
        std::mem::take(&mut self.reports.lock().expect("no holder of this lock panics"))
    }

    /// Takes note of all that a case has printed so far.
    pub fn note_printed(&self, case: usize, output: &str) {
        if output.len() <= PRINTED_BYTES {
            let mut printed = self.printed.lock().expect("no holder of this lock panics");
            let place_of = |wanted| printed.iter().position(|(own, _)| *own == wanted);
            let place = place_of(Some(case)).or(place_of(None)).unwrap_or(printed.len());
            if place == printed.len() {
                printed.push(Default::default());
            }
            let (own, noted) = &mut printed[place];
            *own = Some(case);
            noted.push_str(output.get(noted.len()..).unwrap_or_default());
        }
    }

    pub fn forget_printed(&self, case: usize) {
        let mut printed = self.printed.lock().expect("no holder of this lock panics");
        for (own, noted) in printed.iter_mut().filter(|(own, _)| *own == Some(case)) {
            *own = None;
            noted.clear();
        }
    }

    /// Shows the output of the earliest unfinished case that has any. It neither waits nor allocates.
    #[cfg(feature = "cli")]
    pub fn with_printed<T>(&self, show: impl FnOnce(&str) -> T) -> Option<T> {
        let printed = self.printed.try_lock().ok()?;
        printed.iter().filter(|(case, _)| case.is_some()).min().map(|(_, noted)| show(noted))
    }

    pub fn count_compilation(&self) {
        self.compilations.fetch_add(1, Relaxed);
    }

    /// Counts a case after which compiled code had not freed all its objects.
    pub fn count_leak(&self) {
        self.leaks.fetch_add(1, Relaxed);
    }

    #[cfg(test)]
    pub fn leaks(&self) -> u64 {
        self.leaks.load(Relaxed)
    }

    #[inline]
    pub fn note(&self, technique: Technique) {
        if !self.has_used(technique) {
            self.techniques.fetch_or(1 << technique as u8, Relaxed);
        }
    }

    #[inline]
    pub fn has_used(&self, technique: Technique) -> bool {
        self.techniques.load(Relaxed) >> technique as u8 & 1 == 1
    }

    /// The pieces of machine code that have been made.
    pub fn compilations(&self) -> u64 {
        self.compilations.load(Relaxed)
    }

    pub fn runs(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    /// The ticks that simulations have performed. Those that were skipped do not count.
    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    /// The states that searches have expanded.
    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }
}
