//! What to record of a run, and how much.

/// The first and the last tick to show.
#[derive(Clone, Copy, Default)]
pub struct Ticks {
    pub first: i64,
    pub last: Option<i64>,
}

/// When one of these is used up, the recording goes straight to its last frame.
#[derive(Clone, Copy)]
pub struct Budget {
    pub frames: usize,
    /// Changed cells, figures, tokens, variables and notes, over all frames.
    pub items: usize,
    /// Figures to follow through the ticks that get no frame.
    pub tracks: usize,
}

impl Budget {
    pub const USUAL: Self = Self { frames: 10_000, items: 2_000_000, tracks: 0 };
}

#[derive(Clone)]
pub struct Request {
    pub ticks: Ticks,
    pub budget: Budget,
    /// For a search that is played by hand: the number of the start, then of each tick's outcome.
    pub choices: Option<Vec<usize>>,
}
