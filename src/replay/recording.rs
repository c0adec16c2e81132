//! What is kept of a run. Frames hold only the cells that changed, so they can be played both ways.

use std::fmt::{self, Display};

use indexmap::IndexSet;

use super::board::{Extent, Tile};
use super::text::{LONGEST_NAME, one_line, shortened};
use crate::diagnostic::Fault;
use crate::ir::{self, Look};
use crate::value::{Point, Value};

#[derive(Default)]
pub struct Recording {
    pub title: String,
    /// The case and the run, in words.
    pub subject: String,
    pub looks: Vec<Look>,
    pub searches: bool,
    pub question: crate::ir::Question,
    /// Whether a person has come to a state from which no stop can be reached.
    pub is_lost: bool,
    /// Whether a frame shows all the new states of a search's tick, and not one path's.
    pub is_explored: bool,
    pub wraps: bool,
    /// The agents and groups.
    pub agents: Vec<Role>,
    /// Where they can be at tick 0, which may have no frame.
    pub origins: Vec<Point>,
    /// The sets of positions that are drawn.
    pub layers: Vec<Role>,
    pub extent: Extent,
    /// The extent's cells in the first frame.
    pub tiles: Vec<Tile>,
    /// At least one. A long run has gaps between their ticks.
    pub frames: Vec<Frame>,
    /// Why moves were refused, in words.
    pub reasons: IndexSet<String>,
    /// The least cost at which a search reached each position.
    pub arrivals: Vec<(Point, f64)>,
    pub has_costs: bool,
    pub ending: Ending,
    /// What a limit left out, in words.
    pub omissions: Vec<String>,
    /// When the choices are made by hand: the figures after each next tick that is possible.
    pub options: Vec<Vec<Figure>>,
    /// When the choices are made by hand: the moves that the next tick cannot make.
    pub refusals: Vec<(Refusal, Note)>,
    /// When the choices are made by hand: how many starts there are.
    pub starts: usize,
}

/// An agent or a layer, with what a `look` says of it.
pub struct Role {
    pub name: String,
    pub colour: Option<u32>,
    pub glyph: Option<char>,
    /// Whether its positions can differ from tick to tick.
    pub varies: bool,
}

#[derive(Default)]
pub struct Frame {
    pub tick: i64,
    pub figures: Vec<Figure>,
    /// The figures in each tick of the gap before this frame, if they were followed.
    pub between: Vec<Vec<Figure>>,
    /// What the first few figures carry, in words.
    pub loads: Vec<String>,
    /// In an explored search: the moves that this tick made, and those that it could not.
    pub moves: Vec<Move>,
    pub refusals: Vec<Refusal>,
    pub tokens: Vec<Token>,
    pub variables: Vec<(String, String)>,
    pub notes: Vec<Note>,
    /// Whether the tick did more than the notes tell.
    pub has_more_notes: bool,
    /// Since the frame before.
    pub changes: Vec<Change>,
    /// A search's cost so far.
    pub spent: f64,
}

impl Frame {
    /// How much it holds, apart from its cells.
    pub fn items(&self) -> usize {
        let pieces =
            self.figures.len() + self.tokens.len() + self.moves.len() + self.refusals.len();
        pieces + self.variables.len() + self.notes.len()
    }
}

/// One position of a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub layer: usize,
    pub at: Point,
    /// With none, the token is a box.
    pub glyph: Option<char>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: Point,
    pub to: Figure,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Refusal {
    pub from: Point,
    /// The same as `from` if the agent had not tried to move.
    pub to: Point,
    /// An index into `Recording::reasons`.
    pub reason: usize,
}

/// An agent, or a member of a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Figure {
    pub agent: usize,
    pub member: Option<usize>,
    pub at: Point,
    pub heading: Option<Point>,
}

#[derive(Clone, Copy)]
pub struct Change {
    /// Into the extent.
    pub index: usize,
    pub old: Tile,
    pub new: Tile,
}

/// One thing that a tick did or tried.
pub struct Note {
    pub line: usize,
    pub actor: Option<String>,
    /// Outermost first.
    pub rules: Vec<String>,
    pub code: String,
    pub detail: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Done,
    /// It succeeded, but as part of an alternative that failed later.
    Undone,
    Failed,
}

#[derive(Default)]
pub struct Ending {
    pub kind: EndingKind,
    pub line: Option<usize>,
    pub words: String,
    pub result: Option<String>,
    /// The start and the length.
    pub cycle: Option<(i64, i64)>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum EndingKind {
    When,
    At,
    On(ir::Ending),
    Error,
    Unfinished,
    #[default]
    NoRun,
}

impl EndingKind {
    pub const EXHAUSTED: Self = Self::On(ir::Ending::Exhausted);

    /// As the JSON has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::When => "when",
            Self::At => "at",
            Self::On(ending) => ending.word(),
            Self::Error => "error",
            Self::Unfinished => "unfinished",
            Self::NoRun => "none",
        }
    }
}

impl Fate {
    pub fn word(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Undone => "undone",
            Self::Failed => "failed",
        }
    }

    pub fn sign(self) -> char {
        match self {
            Self::Done => '✓',
            Self::Undone => '↶',
            Self::Failed => '✗',
        }
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.actor.iter().chain(&self.rules).try_for_each(|name| write!(out, "{name} › "))?;
        write!(
            out,
            "{}{}{}",
            self.code,
            if self.detail.is_empty() { "" } else { ": " },
            self.detail
        )
    }
}

impl Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.words)?;
        self.result.iter().try_for_each(|result| write!(out, " => {}", one_line(result)))
    }
}

impl Figure {
    pub fn key(&self) -> (usize, Option<usize>) {
        (self.agent, self.member)
    }
}

/// A direction's name, if it has one.
pub fn direction_name(direction: Point) -> Option<&'static str> {
    Some(match direction {
        [0, -1, 0] => "north",
        [0, 0, 1] => "east",
        [0, 1, 0] => "south",
        [0, 0, -1] => "west",
        _ => return None,
    })
}

/// A cost, to three decimals at most.
pub fn price(cost: f64) -> String {
    format!("{cost:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub const EVENLY_SPREAD: &str = "ticks are shown, evenly spread";

/// The note for a run of which only some ticks are shown.
pub fn sampled(shown: u64, all: u64) -> String {
    format!("{shown} of the {all} {EVENLY_SPREAD}")
}

pub fn member_name(group: &str, member: Option<usize>) -> String {
    let group = shortened(group, LONGEST_NAME);
    member.map_or(group.clone(), |member| format!("{group}[{member}]"))
}

impl Recording {
    pub fn omit(&mut self, words: String) {
        if !self.omissions.contains(&words) {
            self.omissions.push(words);
        }
    }

    /// Sets the extent to as much around `focus` as may be kept.
    pub fn keep_part_of(&mut self, whole: Extent, focus: Point) {
        self.extent = whole.bounded(focus);
        if self.extent != whole {
            self.omit(format!("only the cells from {} are kept", self.extent));
        }
    }

    pub fn last(&self) -> &Frame {
        self.frames.last().expect("a recording has a frame")
    }

    pub fn position(&self, point: Point) -> Value {
        Value::position(point, self.extent.rank)
    }

    pub fn name(&self, figure: &Figure) -> String {
        member_name(&self.agents[figure.agent].name, figure.member)
    }

    /// Such as "(2, 3) facing north".
    pub fn whereabouts(&self, figure: &Figure) -> String {
        let facing = figure.heading.map(|heading| {
            let name = direction_name(heading).map(str::to_owned);
            format!(" facing {}", name.unwrap_or_else(|| self.position(heading).to_string()))
        });
        format!("{}{}", self.position(figure.at), facing.unwrap_or_default())
    }

    /// The name and the value of all that a frame shows in words, with the first few figures.
    pub fn state(&self, frame: &Frame) -> Vec<(String, String)> {
        let most = if self.is_explored { 4 } else { 20 };
        let figures = frame.figures.iter().take(most);
        let more = frame.figures.len().checked_sub(most).filter(|more| *more > 0);
        figures
            .map(|figure| (self.name(figure), self.whereabouts(figure)))
            .chain(more.map(|more| ("and".to_owned(), format!("{more} more"))))
            .chain(frame.variables.iter().cloned())
            .collect()
    }

    pub fn is_exhausted(&self) -> bool {
        self.ending.kind == EndingKind::EXHAUSTED
    }

    /// The frame shows the arrivals that cost no more than this.
    pub fn horizon(&self, frame: usize) -> f64 {
        let is_over = self.is_exhausted() && frame + 1 == self.frames.len();
        if is_over { f64::MAX } else { self.frames[frame].spent }
    }

    /// Whether a moving picture shows the whole trail so far, which in a long walk is a tangle.
    pub fn keeps_trail(&self) -> bool {
        self.searches || self.ending.cycle.is_some() || self.last().tick - self.frames[0].tick < 240
    }

    /// Every position that holds a figure or a token at some time, or that a search reaches.
    pub fn visited(&self) -> impl Iterator<Item = Point> {
        let ticks =
            self.frames.iter().flat_map(|frame| frame.between.iter().chain([&frame.figures]));
        (ticks.chain(&self.options).flatten().map(|figure| figure.at))
            .chain(self.frames.iter().flat_map(|frame| &frame.tokens).map(|token| token.at))
            .chain(self.arrivals.iter().map(|(point, _)| *point))
    }

    /// The last line of the scenario that the recording points to.
    pub fn last_line(&self) -> usize {
        let notes = self.frames.iter().flat_map(|frame| &frame.notes);
        notes.map(|note| note.line).chain(self.ending.line).max().unwrap_or(0)
    }

    /// The latest frame that is not after the tick, or else the first.
    pub fn frame_at(&self, tick: i64) -> usize {
        self.frames.partition_point(|frame| frame.tick <= tick).saturating_sub(1)
    }
}

/// The cells as they are in one frame.
pub struct Cursor {
    pub frame: usize,
    pub tiles: Vec<Tile>,
}

impl Cursor {
    pub fn new(recording: &Recording) -> Self {
        Self { frame: 0, tiles: recording.tiles.clone() }
    }

    pub fn seek(&mut self, recording: &Recording, frame: usize) {
        let frames = &recording.frames;
        let frame = frame.min(recording.frames.len() - 1);
        for later in frames.iter().take(frame + 1).skip(self.frame + 1) {
            later.changes.iter().for_each(|change| self.tiles[change.index] = change.new);
        }
        for later in frames.iter().take(self.frame + 1).skip(frame + 1).rev() {
            later.changes.iter().for_each(|change| self.tiles[change.index] = change.old);
        }
        self.frame = frame;
    }
}
