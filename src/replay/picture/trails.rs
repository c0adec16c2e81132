//! Draws where the figures have been. A step that is taken again is drawn once.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::grid::Painter;
use super::{Drawing, Shape, Spot};
use crate::replay::looks::{Colour, WHITE, trail_colour};
use crate::replay::recording::{Figure, Recording};

pub const MOST_STEPS: usize = 40_000;
/// With more steps than this, arrowheads only clutter.
const MOST_ARROWS: usize = 160;
/// So many figures can each have a lane of their own through a cell.
const MOST_LANES: usize = 3;

type Square = (i64, i64);

struct Step {
    colour: Colour,
    from: Spot,
    to: Spot,
    /// It goes to another level, so it crosses squares that it never enters.
    is_leap: bool,
}

/// The figures in each tick from the first, as far as they are known without a gap.
pub fn history(recording: &Recording) -> Vec<&[Figure]> {
    let (last, earlier) = recording.frames.split_last().expect("a recording has a frame");
    let earlier = earlier.iter().map(|frame| &frame.figures).chain(&recording.tracks);
    let mut ticks: Vec<&[Figure]> = earlier.map(Vec::as_slice).collect();
    if recording.frames[0].tick + ticks.len() as i64 == last.tick {
        ticks.push(&last.figures);
    }
    ticks
}

impl Painter<'_> {
    fn in_lane(&self, figure: &Figure) -> Spot {
        let ((x, y), cast) = (self.centre(figure.at), &self.recording.frames[0].figures);
        if cast.len() > MOST_LANES {
            return (x, y);
        }
        let lane = cast.iter().position(|own| own.key() == figure.key()).unwrap_or(0);
        let shift = (lane as f32 - (cast.len() as f32 - 1.0) / 2.0) * 0.24 * self.side;
        (x + shift, y + shift)
    }

    fn steps(&self, ticks: &[&[Figure]], first_tick: i64) -> Vec<Step> {
        let mut steps = IndexMap::<(Colour, Square, Square), Step>::new();
        let mut latest = HashMap::default();
        for (tick, figure) in
            (first_tick..).zip(ticks).flat_map(|(tick, all)| all.iter().map(move |one| (tick, one)))
        {
            let Some(before) = latest.insert(figure.key(), figure) else { continue };
            let [from, to] = [before, figure].map(|figure| self.layout.place(figure.at));
            let wraps = self.recording.wraps
                && (2 * (to.0 - from.0).abs() > self.layout.cols
                    || 2 * (to.1 - from.1).abs() > self.layout.rows);
            if from != to && !wraps && steps.len() < MOST_STEPS {
                let colour = trail_colour(self.recording, figure, tick);
                steps.entry((colour, from, to)).or_insert_with(|| Step {
                    colour,
                    from: self.in_lane(before),
                    to: self.in_lane(figure),
                    is_leap: before.at[0] != figure.at[0],
                });
            }
        }
        steps.into_values().collect()
    }

    /// The steps between these ticks, and whether they were too many to draw them all. Only a still
    /// needs arrowheads to show their direction.
    pub fn trails(&self, ticks: &[&[Figure]], first_tick: i64, is_still: bool) -> (Drawing, bool) {
        let steps = self.steps(ticks, first_tick);
        let is_sparse = self.recording.frames.len() <= MOST_ARROWS || self.recording.searches;
        let width = (self.side * if is_sparse { 0.085 } else { 0.06 }).max(if is_sparse {
            2.5
        } else {
            1.0
        });
        let mut lines: Vec<(Colour, Vec<Spot>)> = Vec::new();
        let mut open_ends = HashMap::<(Colour, [u32; 2]), usize>::default();
        let bits = |(x, y): Spot| [x.to_bits(), y.to_bits()];
        for step in steps.iter().filter(|step| !step.is_leap) {
            let line = open_ends.remove(&(step.colour, bits(step.from))).unwrap_or_else(|| {
                lines.push((step.colour, vec![step.from]));
                lines.len() - 1
            });
            lines[line].1.push(step.to);
            open_ends.insert((step.colour, bits(step.to)), line);
        }
        let mut drawing: Drawing = lines
            .into_iter()
            .map(|(colour, spots)| (colour, Shape::Line { spots, width }))
            .collect();
        if self.recording.searches && self.side < width * 3.0 {
            // Among squares this small, a route needs a border to stand out.
            let border = |(_, line): &(Colour, Shape)| match line {
                Shape::Line { spots, .. } => {
                    Some((WHITE, Shape::Line { spots: spots.clone(), width: width + 3.0 }))
                }
                _ => None,
            };
            drawing = [drawing.iter().filter_map(border).collect(), drawing].concat();
        }
        for Step { colour, from, to, .. } in steps.iter().filter(|step| step.is_leap) {
            drawing.push((*colour, Shape::Line { spots: arch(*from, *to), width: width / 2.5 }));
        }
        let has_arrows = is_still && is_sparse && steps.len() <= MOST_ARROWS && self.side >= 18.0;
        for Step { colour, from, to, .. } in steps.iter().filter(|step| has_arrows && !step.is_leap)
        {
            let direction = (to.0 - from.0, to.1 - from.1);
            // The arrowheads of a step there and back would merge in the middle.
            let is_two_way = steps.iter().any(|other| (other.from, other.to) == (*to, *from));
            let along = if is_two_way { 0.68 } else { 0.54 };
            let middle = (from.0 + along * direction.0, from.1 + along * direction.1);
            drawing.push((*colour, Shape::dart(middle, direction, 0.145 * self.side)));
        }
        (drawing, steps.len() == MOST_STEPS)
    }

    /// A ring where each figure was in the first frame.
    pub fn starts(&self) -> Drawing {
        let (first, radius) = (&self.recording.frames[0], (0.13 * self.side).max(3.5));
        let ring = |figure: &Figure| {
            let (centre, colour) =
                (self.in_lane(figure), trail_colour(self.recording, figure, first.tick));
            [
                (colour, Shape::Disc { centre, radius }),
                (WHITE, Shape::Disc { centre, radius: 0.55 * radius }),
            ]
        };
        first.figures.iter().flat_map(ring).collect()
    }
}

fn arch(from: Spot, to: Spot) -> Vec<Spot> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let spot = |along: f32| {
        let aside = 0.45 * along * (1.0 - along);
        (from.0 + along * dx + aside * dy, from.1 + along * dy - aside * dx)
    };
    (0..=16).map(|part| spot(part as f32 / 16.0)).collect()
}
