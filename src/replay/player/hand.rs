//! A search whose choices the user makes.

use ratatui::crossterm::event::KeyCode;

use super::Reel;
use crate::diagnostic::counted;
use crate::replay::recording::{EndingKind, Figure, Recording, price};
use crate::value::Point;

pub struct Hand {
    pub reel: Reel,
    choices: Vec<usize>,
    /// The option that Enter takes.
    pub selected: usize,
}

impl Hand {
    pub fn new(choices: Vec<usize>, recording: Recording) -> Self {
        let mut reel = Reel::new(recording);
        reel.seek(usize::MAX);
        Self { reel, choices, selected: 0 }
    }

    /// The choices after the key, if it changes them, or why it cannot.
    pub fn press(&mut self, key: KeyCode) -> Result<Option<Vec<usize>>, &'static str> {
        let (options, starts) = (self.reel.recording.options.len(), self.reel.recording.starts);
        let direction = match key {
            KeyCode::Char('u') | KeyCode::Backspace if self.choices.len() == 1 => {
                return Err("nothing to undo");
            }
            KeyCode::Char('u') | KeyCode::Backspace => {
                return Ok(Some(self.choices[..self.choices.len() - 1].to_vec()));
            }
            KeyCode::Char('r') if self.choices.len() == 1 => {
                return Ok(Some(vec![(self.choices[0] + 1) % starts.max(1)]));
            }
            KeyCode::Char('r') => return Ok(Some(vec![self.choices[0]])),
            _ if options == 0 => return Err("no tick can follow; u undoes"),
            KeyCode::Enter | KeyCode::Char(' ') => return Ok(Some(self.taking(self.selected))),
            KeyCode::Tab | KeyCode::BackTab => {
                self.selected =
                    (self.selected + if key == KeyCode::Tab { 1 } else { options - 1 }) % options;
                return Ok(None);
            }
            KeyCode::Up => (-1, 0),
            KeyCode::Right => (0, 1),
            KeyCode::Down => (1, 0),
            KeyCode::Left => (0, -1),
            _ => return Ok(None),
        };
        self.steer(direction)
    }

    fn taking(&self, option: usize) -> Vec<usize> {
        self.choices.iter().copied().chain([option]).collect()
    }

    /// Takes the one option that goes straight that way. Otherwise it selects the next that does,
    /// or failing those, the next that leans that way.
    fn steer(&mut self, (down, right): (i64, i64)) -> Result<Option<Vec<usize>>, &'static str> {
        let bearings: Vec<Point> =
            self.reel.recording.options.iter().map(|option| self.bearing(option)).collect();
        let those = |test: &dyn Fn(&Point) -> bool| -> Vec<usize> {
            (0..bearings.len()).filter(|option| test(&bearings[*option])).collect()
        };
        let mut fitting = those(&|bearing| *bearing == [0, down, right]);
        if let [only] = fitting[..] {
            return Ok(Some(self.taking(only)));
        }
        if fitting.is_empty() {
            fitting = those(&|[_, row, col]| row * down + col * right > 0);
        }
        let next = fitting.iter().find(|option| **option > self.selected).or(fitting.first());
        self.selected = *next.ok_or("no choice goes that way")?;
        Ok(None)
    }

    /// The signs of the way that the first figure to change would move, or else face.
    fn bearing(&self, option: &[Figure]) -> Point {
        let recording = &self.reel.recording;
        let Some((old, new)) =
            recording.last().figures.iter().zip(option).find(|(old, new)| old != new)
        else {
            return [0; 3];
        };
        if old.at == new.at {
            return new.heading.unwrap_or_default().map(i64::signum);
        }
        [0, 1, 2].map(|axis| {
            let step = new.at[axis].saturating_sub(old.at[axis]);
            let wraps = recording.wraps && step.abs() > recording.extent.size()[axis] / 2;
            if wraps { -step.signum() } else { step.signum() }
        })
    }

    /// How the user's path stands against the best one.
    pub fn comparison(&self, best: &Recording) -> Vec<String> {
        let own = &self.reel.recording;
        let score = |recording: &Recording| {
            let cost =
                recording.has_costs.then(|| format!(", cost {}", price(recording.last().spent)));
            counted(recording.last().tick, "tick") + &cost.unwrap_or_default()
        };
        let optimum = match best.ending.kind {
            EndingKind::When => score(best),
            EndingKind::EXHAUSTED => "no path reaches a stop".to_owned(),
            _ => "not known".to_owned(),
        };
        let excess = own.last().spent - best.last().spent;
        let verdict = match (own.ending.kind, best.ending.kind) {
            (EndingKind::When, EndingKind::When) if excess < 1e-9 => {
                "solved, and as well as can be".to_owned()
            }
            (EndingKind::When, EndingKind::When) => {
                format!("solved, {} above the best", price(excess))
            }
            (EndingKind::When, _) => "solved".to_owned(),
            _ if own.options.is_empty() => "a dead end".to_owned(),
            _ if self.choices.len() == 1 && own.starts > 1 => {
                format!("start {} of {}; r takes the next", self.choices[0] + 1, own.starts)
            }
            _ => String::new(),
        };
        vec![format!("you: {}; best: {optimum}", score(own)), verdict]
    }
}
