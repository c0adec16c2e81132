//! A search whose choices the user makes.

use ratatui::crossterm::event::KeyCode;

use super::Reel;
use crate::replay::hand::{self, Best, Steering};
use crate::replay::recording::Recording;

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
    pub fn press(&mut self, key: KeyCode) -> Result<Option<Vec<usize>>, String> {
        let options = self.reel.recording.options.len();
        let starts = self.reel.recording.starts;
        let direction = match key {
            KeyCode::Char('u') | KeyCode::Backspace if self.choices.len() == 1 => {
                return Err("nothing to undo".to_owned());
            }
            KeyCode::Char('u') | KeyCode::Backspace => {
                return Ok(Some(self.choices[..self.choices.len() - 1].to_vec()));
            }
            KeyCode::Char('r') if self.choices.len() == 1 => {
                return Ok(Some(vec![(self.choices[0] + 1) % starts.max(1)]));
            }
            KeyCode::Char('r') => return Ok(Some(vec![self.choices[0]])),
            KeyCode::Enter | KeyCode::Char(' ') | KeyCode::Tab | KeyCode::BackTab
                if options == 0 =>
            {
                return Err("no tick can follow; u undoes".to_owned());
            }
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

    /// Of several options that go that way, it selects the next.
    fn steer(&mut self, direction: (i64, i64)) -> Result<Option<Vec<usize>>, String> {
        match hand::steer(&self.reel.recording, direction) {
            Steering::Take(option) => Ok(Some(self.taking(option))),
            Steering::Select(options) => {
                let next = options.iter().find(|option| **option > self.selected);
                self.selected = *next.unwrap_or(&options[0]);
                Ok(None)
            }
            Steering::Refused(why) => Err(why),
        }
    }

    /// How the user's path stands against the best one.
    pub fn comparison(&self, best: &Recording) -> [String; 2] {
        let own = &self.reel.recording;
        let [score, mut verdict] = hand::comparison(own, Best::of(best));
        if verdict.is_empty() && self.choices.len() == 1 && own.starts > 1 {
            verdict = match own.question {
                crate::ir::Question::Game => format!(
                    "you move {}; r changes that",
                    if 2 * self.choices[0] < own.starts { "first" } else { "second" }
                ),
                _ => format!("start {} of {}; r takes the next", self.choices[0] + 1, own.starts),
            };
        }
        [score, verdict]
    }
}
