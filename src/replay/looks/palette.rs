//! The colours. The hues are Okabe and Ito's, which stay apart for colour-blind readers.

use crate::replay::recording::{Figure, Recording};

/// Red, green and blue, a byte each.
pub type Colour = u32;

pub const WHITE: Colour = 0xFFFFFF;
pub const INK: Colour = 0x1F2430;
pub const FAINT_INK: Colour = 0x66707E;
pub const FLOOR: Colour = 0xF7F8FA;
pub const WALL: Colour = 0x3A4250;
pub const BLUE: Colour = 0x0072B2;
const RED: Colour = 0xD55E00;
pub const GREEN: Colour = 0x009E73;
const PURPLE: Colour = 0xCC79A7;
const ORANGE: Colour = 0xE69F00;
const SKY: Colour = 0x56B4E9;
const YELLOW: Colour = 0xF0E442;
pub const AGENTS: [Colour; 6] = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY];
const LAYERS: [Colour; 3] = [0xB9772B, PURPLE, GREEN];
const REFUSALS: [Colour; 4] = [0xC1121F, 0x7B2CBF, 0x007F5F, 0x8A5A00];
/// Cells leave the first colours to the agents, if there are any.
pub const BESIDE_AGENTS: [Colour; 5] = [ORANGE, SKY, PURPLE, GREEN, YELLOW];
/// In a search they leave orange and yellow to the arrival times, too.
pub const BESIDE_HEAT: [Colour; 4] = [PURPLE, SKY, GREEN, 0x8C6BB1];
pub const ALONE: [Colour; 7] = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, YELLOW];

/// `share` is how much of `to` there is, from 0 to 1.
pub fn mixed(from: Colour, to: Colour, share: f32) -> Colour {
    let channel = |shift: u32| {
        let (from, to) = ((from >> shift & 255) as f32, (to >> shift & 255) as f32);
        ((from + (to - from) * share + 0.5) as u32) << shift
    };
    channel(16) | channel(8) | channel(0)
}

/// What can be read on this colour.
pub fn ink_on(colour: Colour) -> Colour {
    let brightness = 3 * (colour >> 16) + 6 * (colour >> 8 & 255) + (colour & 255);
    if brightness > 1350 { INK } else { WHITE }
}

pub const HEAT_STEPS: usize = 24;

/// The step on the scale of arrival times.
pub fn heat_step(cost: f64, greatest: f64) -> usize {
    (cost / greatest.max(f64::MIN_POSITIVE) * (HEAT_STEPS - 1) as f64).round() as usize
}

pub fn heat(step: usize) -> Colour {
    let share = step as f32 / (HEAT_STEPS - 1) as f32;
    match share < 0.5 {
        true => mixed(0xFFF8D6, 0xFDD880, 2.0 * share),
        false => mixed(0xFDD880, 0xF29A5C, 2.0 * share - 1.0),
    }
}

pub fn layer_colour(recording: &Recording, layer: usize) -> Colour {
    recording.layers[layer].colour.unwrap_or(LAYERS[layer % LAYERS.len()])
}

pub fn refusal_colour(reason: usize) -> Colour {
    REFUSALS[reason % REFUSALS.len()]
}

/// The members of a run's only group each have a colour. Otherwise each group has one.
pub fn figure_colour(recording: &Recording, figure: &Figure) -> Colour {
    let member = figure.member.filter(|_| recording.agents.len() == 1);
    recording.agents[figure.agent]
        .colour
        .unwrap_or(AGENTS[member.unwrap_or(figure.agent) % AGENTS.len()])
}

/// The colour of the step that brought the figure here. A loop and its lead-in differ.
pub fn trail_colour(recording: &Recording, figure: &Figure, tick: i64) -> Colour {
    let own = figure_colour(recording, figure);
    let is_alone = recording.frames[0].figures.len() == 1;
    match recording.ending.cycle.map(|(start, _)| tick > start) {
        Some(true) if is_alone => RED,
        Some(false) if !is_alone => mixed(own, WHITE, 0.55),
        _ => own,
    }
}
