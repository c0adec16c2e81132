//! A search whose choices a person makes: what an arrow key means, and how the path compares.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::recording::{EndingKind, Figure, Recording, price};
use crate::diagnostic::counted;
use crate::ir::Question;
use crate::value::Point;

/// What an arrow key does.
pub enum Steering {
    /// This is the only option that goes straight that way.
    Take(usize),
    /// These go that way, or failing those, lean that way.
    Select(Vec<usize>),
    Refused(String),
}

/// The best that a player can do.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Best {
    Path { ticks: i64, cost: f64 },
    None,
    Unknown,
}

impl Best {
    /// `recording` is of the engine's own search.
    pub fn of(recording: &Recording) -> Self {
        match recording.ending.kind {
            EndingKind::When if !recording.is_explored => {
                Self::Path { ticks: recording.last().tick, cost: recording.last().spent }
            }
            EndingKind::EXHAUSTED => Self::None,
            _ => Self::Unknown,
        }
    }
}

pub fn steer(recording: &Recording, (down, right): (i64, i64)) -> Steering {
    let bearings = recording.options.iter().map(|option| bearing(recording, option)).collect_vec();
    let straight = bearings.iter().positions(|own| *own == [0, down, right]).collect_vec();
    let leaning =
        bearings.iter().positions(|[_, row, col]| row * down + col * right > 0).collect_vec();
    let refusal = (recording.refusals.iter())
        .find(|(refusal, _)| signs(recording, refusal.from, refusal.to) == [0, down, right]);
    let refusal = refusal.or_else(|| recording.refusals.iter().find(|(own, _)| own.from == own.to));
    match (&straight[..], refusal) {
        ([only], _) => Steering::Take(*only),
        ([_, ..], _) => Steering::Select(straight),
        _ if !leaning.is_empty() => Steering::Select(leaning),
        (_, Some((_, note))) => Steering::Refused(format!("refused by line {}: {note}", note.line)),
        _ if recording.options.is_empty() => Steering::Refused("no tick can follow".to_owned()),
        _ => Steering::Refused("no choice goes that way".to_owned()),
    }
}

/// The signs of the way that the first figure to change would move, or else face.
fn bearing(recording: &Recording, option: &[Figure]) -> Point {
    match recording.last().figures.iter().zip(option).find(|(old, new)| old != new) {
        Some((old, new)) if old.at != new.at => signs(recording, old.at, new.at),
        Some((_, new)) => new.heading.unwrap_or_default().map(i64::signum),
        None => [0; 3],
    }
}

fn signs(recording: &Recording, from: Point, to: Point) -> Point {
    [0, 1, 2].map(|axis| {
        let step = to[axis].saturating_sub(from[axis]);
        let wraps = recording.wraps && step.saturating_abs() > recording.extent.size()[axis] / 2;
        if wraps { -step.signum() } else { step.signum() }
    })
}

/// Where an option leaves the first few figures.
pub fn describe(recording: &Recording, option: &[Figure]) -> String {
    let places = option.iter().take(6).map(|figure| recording.whereabouts(figure)).join(", ");
    match option == recording.last().figures {
        true if option.is_empty() => "go on".to_owned(),
        true => format!("stay at {places}"),
        false => places,
    }
}

/// The player's score beside the best one, and how the game has ended, if it has.
pub fn comparison(own: &Recording, best: Best) -> [String; 2] {
    let score = |ticks: i64, cost: f64| {
        let cost = own.has_costs.then(|| format!(", cost {}", price(cost)));
        counted(ticks, "tick") + &cost.unwrap_or_default()
    };
    let is_one_path = matches!(own.question, Question::Cheapest | Question::Dearest { .. });
    let shortfall = |best: f64| (own.last().spent - best).abs();
    let optimum = match best {
        Best::Path { ticks, cost } => score(ticks, cost),
        Best::None => "no path reaches a stop".to_owned(),
        Best::Unknown => "not known".to_owned(),
    };
    let last = own.last();
    let verdict = match (own.ending.kind, best) {
        (EndingKind::When, _) if !is_one_path => format!("over, by {}", own.ending.words),
        (EndingKind::When, Best::Path { cost, .. }) if shortfall(cost) < 1e-9 => {
            "solved, and as well as can be".to_owned()
        }
        (EndingKind::When, Best::Path { cost, .. }) => {
            format!(
                "solved, {} {} the best",
                price(shortfall(cost)),
                if last.spent > cost { "above" } else { "below" }
            )
        }
        (EndingKind::When, _) => "solved".to_owned(),
        _ if own.options.is_empty() && own.question == Question::Game => {
            "over, with no move left".to_owned()
        }
        _ if own.options.is_empty() => "a dead end".to_owned(),
        _ if own.is_lost => "lost: no stop can be reached from here".to_owned(),
        _ => String::new(),
    };
    [format!("you: {}; best: {optimum}", score(last.tick, last.spent)), verdict]
}
