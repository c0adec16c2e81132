//! The terminal player's state and keys. It asks its host for each recording, and does no I/O.

mod hand;
mod map;
mod view;

use std::time::Duration;

use ratatui::crossterm::event::KeyCode;

use super::Replayer;
use super::layout::Layout;
use super::looks::Looks;
use super::recording::{Cursor, Recording};
use hand::Hand;

/// Ticks a second.
const SPEEDS: [u32; 8] = [1, 2, 4, 10, 30, 100, 300, 1000];
const MOST_DRAWS_A_SECOND: u32 = 30;

/// What the player wants of its host.
pub enum Wish {
    Quit,
    /// The recording of the case of this index, to be given to `Player::load`.
    Case(usize),
    /// The current case with these choices, to be given to `Player::load_choices`.
    Choices(Vec<usize>),
}

/// A recording with all that is needed to draw it.
struct Reel {
    recording: Recording,
    layout: Layout,
    looks: Looks,
    arrivals: Vec<Option<f64>>,
    latest_arrival: f64,
    cursor: Cursor,
}

impl Reel {
    fn new(recording: Recording) -> Self {
        let layout = Layout::new(recording.extent, 1);
        let arrivals = layout.arrivals(&recording);
        Self {
            looks: Looks::new(&recording, true, |_| true),
            latest_arrival: arrivals.iter().flatten().copied().fold(0.0, f64::max),
            cursor: Cursor::new(&recording),
            layout,
            arrivals,
            recording,
        }
    }

    fn seek(&mut self, frame: usize) {
        self.cursor.seek(&self.recording, frame);
    }

    fn is_at_end(&self) -> bool {
        self.cursor.frame + 1 == self.recording.frames.len()
    }
}

pub struct Player<'r> {
    replayer: &'r Replayer,
    source: Vec<String>,
    reel: Reel,
    hand: Option<Hand>,
    pub case: usize,
    /// The case that was last asked for, so that one which cannot be shown can be passed.
    asked: usize,
    cases: usize,
    is_playing: bool,
    speed: usize,
    /// The square at the map's top left. Until the user scrolls, it follows the first figure.
    scroll: (i64, i64),
    follows: bool,
    /// The digits of a tick to jump to.
    typed: Option<String>,
    /// Shown in place of the keys until the next one is pressed.
    pub message: Option<String>,
}

impl<'r> Player<'r> {
    pub fn new(replayer: &'r Replayer, recording: Recording, case: usize, cases: usize) -> Self {
        Self {
            source: replayer.listing.rules(recording.last_line()),
            reel: Reel::new(recording),
            hand: None,
            asked: case,
            is_playing: false,
            speed: 2,
            scroll: (0, 0),
            follows: true,
            typed: None,
            message: None,
            replayer,
            case,
            cases,
        }
    }

    pub fn load(&mut self, case: usize, recording: Recording) {
        *self = Self { speed: self.speed, ..Self::new(self.replayer, recording, case, self.cases) };
    }

    pub fn load_choices(&mut self, choices: Vec<usize>, recording: Recording) {
        self.hand = Some(Hand::new(choices, recording));
        self.is_playing = false;
        self.follows = true;
    }

    fn shown(&self) -> &Reel {
        self.hand.as_ref().map_or(&self.reel, |hand| &hand.reel)
    }

    fn stride(&self) -> u32 {
        SPEEDS[self.speed].div_ceil(MOST_DRAWS_A_SECOND)
    }

    /// While it plays: the time from one call of `advance` to the next.
    pub fn interval(&self) -> Option<Duration> {
        self.is_playing.then(|| Duration::from_secs(self.stride().into()) / SPEEDS[self.speed])
    }

    pub fn advance(&mut self) {
        self.reel.seek(self.reel.cursor.frame + self.stride() as usize);
        self.is_playing = !self.reel.is_at_end();
    }

    pub fn press(&mut self, key: KeyCode) -> Option<Wish> {
        self.message = None;
        if let Some(typed) = self.typed.take() {
            self.type_tick(typed, key);
            return None;
        }
        match (key, &mut self.hand) {
            (KeyCode::Char('q'), _) | (KeyCode::Esc, None) => return Some(Wish::Quit),
            (KeyCode::Char('m') | KeyCode::Esc, Some(_)) => self.hand = None,
            (KeyCode::Char('f'), _) => self.follows = true,
            (KeyCode::Char(letter @ ('w' | 'a' | 's' | 'd' | 'W' | 'A' | 'S' | 'D')), _) => {
                self.pan(letter)
            }
            (_, Some(hand)) => match hand.press(key) {
                Ok(choices) => return choices.map(Wish::Choices),
                Err(refusal) => self.message = Some(refusal),
            },
            (_, None) => return self.press_while_watching(key),
        }
        None
    }

    fn press_while_watching(&mut self, key: KeyCode) -> Option<Wish> {
        let frame = self.reel.cursor.frame;
        match key {
            KeyCode::Char(' ') if self.reel.is_at_end() => {
                self.reel.seek(0);
                self.is_playing = true;
            }
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Right => self.go_to(frame + 1),
            KeyCode::Left => self.go_to(frame.saturating_sub(1)),
            KeyCode::PageDown => self.go_to(frame + 10),
            KeyCode::PageUp => self.go_to(frame.saturating_sub(10)),
            KeyCode::Home => self.go_to(0),
            KeyCode::End => self.go_to(usize::MAX),
            KeyCode::Char('g') => self.typed = Some(String::new()),
            KeyCode::Char('+' | '=') | KeyCode::Up => {
                self.speed = (self.speed + 1).min(SPEEDS.len() - 1)
            }
            KeyCode::Char('-') | KeyCode::Down => self.speed = self.speed.saturating_sub(1),
            KeyCode::Char('n' | 'p') if self.cases == 1 => {
                self.message = Some("the input has one case".to_owned())
            }
            KeyCode::Char(letter @ ('n' | 'p')) => {
                self.asked =
                    (self.asked + if letter == 'n' { 1 } else { self.cases - 1 }) % self.cases;
                return Some(Wish::Case(self.asked));
            }
            KeyCode::Char('m') if self.reel.recording.searches => {
                return Some(Wish::Choices(vec![0]));
            }
            KeyCode::Char('m') => {
                self.message = Some("only a search has choices to make".to_owned())
            }
            _ => {}
        }
        None
    }

    fn go_to(&mut self, frame: usize) {
        self.reel.seek(frame);
        self.is_playing = false;
    }

    fn type_tick(&mut self, mut typed: String, key: KeyCode) {
        match key {
            KeyCode::Char(digit @ '0'..='9') if typed.len() < 18 => typed.push(digit),
            KeyCode::Backspace => _ = typed.pop(),
            KeyCode::Enter if let Ok(tick) = typed.parse() => {
                self.go_to(self.reel.recording.frame_at(tick));
                let is_missing = self.reel.recording.frames[self.reel.cursor.frame].tick != tick;
                self.message = is_missing.then(|| format!("the recording has no tick {tick}"));
                return;
            }
            _ => return,
        }
        self.typed = Some(typed);
    }

    fn pan(&mut self, letter: char) {
        let squares = if letter.is_uppercase() { 40 } else { 4 };
        match letter.to_ascii_lowercase() {
            'w' => self.scroll.1 -= squares,
            's' => self.scroll.1 += squares,
            'a' => self.scroll.0 -= squares,
            _ => self.scroll.0 += squares,
        }
        self.follows = false;
    }
}
