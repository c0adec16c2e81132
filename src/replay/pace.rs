//! Spreads a long run's frames evenly over its ticks, so that the budget lasts to the end.

use num_integer::div_ceil;

use super::Budget;
use super::recording::Frame;

/// Expressions that are interpreted over all frames, and as many between them: a few seconds' worth.
pub const MOST_WORK: usize = 8_000_000;
/// A run keeps this many frames even if they pass a small budget.
const LEAST_FRAMES: usize = 8;
const MOST_JUMPS: usize = 60;
/// Roughly how many times as fast as the interpreter the fastest engine is.
const SPEED_UP: f64 = 50.0;

pub struct Pace {
    budget: Budget,
    /// Whether the ticks between two frames are performed. If not, an engine jumps over them, which
    /// performs the run again from its start.
    pub walks: bool,
    most_jumps: usize,
    /// The work of one tick.
    tick_work: usize,
    frames: usize,
    items: usize,
    changes: usize,
}

impl Pace {
    /// For `ticks` ticks, of which the engine performed `performed` and skipped the rest.
    pub fn new(
        budget: Budget,
        ticks: i64,
        performed: u64,
        tick_work: usize,
        searches: bool,
    ) -> Self {
        let walk = ticks as f64 * tick_work as f64;
        let jump = performed as f64 * tick_work as f64 / SPEED_UP / 2.0;
        let most_jumps = ((MOST_WORK as f64 / jump) as usize).clamp(LEAST_FRAMES, MOST_JUMPS);
        let walks = searches || walk <= (MOST_WORK as f64).max(most_jumps as f64 * jump);
        Self { budget, walks, most_jumps, tick_work, frames: 0, items: 0, changes: 0 }
    }

    pub fn count(&mut self, frame: &Frame) {
        self.frames += 1;
        self.items += frame.items();
        self.changes += frame.changes.len();
    }

    /// The ticks from the latest frame to the next, if the coming frames are like the earlier ones.
    /// `board_work` is what looking at the cells has taken so far.
    pub fn stride(&self, ticks_left: i64, board_work: usize) -> i64 {
        let work = board_work + self.frames * self.tick_work;
        let within = |spent: usize, most: usize| {
            (most.saturating_sub(spent) as f64 * self.frames as f64 / spent.max(1) as f64) as usize
        };
        let most_frames = if self.walks { self.budget.frames } else { self.most_jumps + 1 };
        let affordable = (most_frames.saturating_sub(self.frames))
            .min(within(self.items, self.budget.items))
            .min(within(self.changes, self.budget.changes))
            .min(within(work, MOST_WORK));
        let assured = LEAST_FRAMES
            .saturating_sub(self.frames)
            .min(within(self.changes, Budget::USUAL.changes));
        div_ceil(ticks_left, affordable.max(assured).max(1) as i64)
    }
}
