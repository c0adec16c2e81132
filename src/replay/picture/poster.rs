//! What stands around the grids of a picture: the title above, and the legend and the ending below.

use itertools::Itertools;

use super::grid::Painter;
use super::{ADVANCE, Anchor, Drawing, PROSE_ADVANCE, Shape, Spot};
use crate::diagnostic::counted;
use crate::replay::looks::{
    Colour, FAINT_INK, HEAT_STEPS, INK, Key, Sample, WHITE, heat, trail_colour,
};
use crate::replay::recording::{EndingKind, Frame, price};
use crate::replay::text::{one_line, shortened, wrapped};

pub const MARGIN: f32 = 22.0;
pub const HEADER: f32 = 66.0;
const LEAST_WIDTH: f32 = 500.0;
const MOST_KEYS: usize = 16;
const KEY_TEXT: f32 = 13.0;

pub struct Poster {
    pub width: f32,
    /// Where the next thing goes.
    pub bottom: f32,
    pub drawing: Drawing,
    /// How far the legend's current line has come.
    legend_end: f32,
}

/// The room that a grid needs on its left, above it, on its right and below it: for the numbers of
/// its rows and columns, and for a figure that has left it.
pub fn borders(painter: &Painter) -> [f32; 4] {
    let layout = painter.layout;
    let frames = &painter.recording.frames;
    let digits = [layout.extent.low[1], layout.extent.high[1]].map(|row| row.to_string().len());
    let mut borders = [8.0 + 7.0 * digits[0].max(digits[1]) as f32, 24.0, 6.0, 8.0];
    for (col, row) in
        frames.iter().flat_map(|frame| &frame.figures).map(|figure| layout.place(figure.at))
    {
        let beyond = [col < 0, row < 0, col >= layout.cols, row >= layout.rows];
        for (border, _) in borders.iter_mut().zip(beyond).filter(|(_, is_beyond)| *is_beyond) {
            *border = border.max((0.9 * painter.side).round());
        }
    }
    borders
}

impl Poster {
    /// With room for content of this size under the title.
    pub fn new(painter: &Painter, content: Spot) -> Self {
        let width = (content.0 + 2.0 * MARGIN).max(LEAST_WIDTH);
        let recording = painter.recording;
        let fitting = |text: &str, size: f32| {
            shortened(text, ((width - 2.0 * MARGIN) / (ADVANCE * size)) as usize)
        };
        let drawing = vec![
            (
                INK,
                Shape::bold((MARGIN, 28.0), 20.0, Anchor::Start, fitting(&recording.title, 20.0)),
            ),
            (
                FAINT_INK,
                Shape::text((MARGIN, 51.0), 13.0, Anchor::Start, fitting(&recording.subject, 13.0)),
            ),
        ];
        Self { width, bottom: HEADER + content.1, drawing, legend_end: f32::INFINITY }
    }

    pub fn paragraph(&mut self, text: &str, size: f32, colour: Colour) -> Drawing {
        let lines = wrapped(text, ((self.width - 2.0 * MARGIN) / (PROSE_ADVANCE * size)) as usize);
        let line = |line| {
            self.bottom += (1.45 * size).round();
            (colour, Shape::text((MARGIN, self.bottom - 0.5 * size), size, Anchor::Start, line))
        };
        lines.into_iter().map(line).collect()
    }

    /// The frame's variables on one line, whose middle is at the height `y`.
    pub fn variables(&self, frame: &Frame, y: f32) -> Drawing {
        let words =
            frame.variables.iter().map(|(name, value)| format!("{name} {value}")).join("; ");
        let words =
            shortened(&words, ((self.width - 2.0 * MARGIN) / (ADVANCE * KEY_TEXT)) as usize);
        let line = (INK, Shape::text((MARGIN, y), KEY_TEXT, Anchor::Start, words));
        if frame.variables.is_empty() { Drawing::new() } else { vec![line] }
    }

    /// Makes room for a line of variables if the run has any, and gives the height of its middle.
    pub fn room_for_variables(&mut self, painter: &Painter) -> f32 {
        if !painter.recording.frames[0].variables.is_empty() {
            self.bottom += 22.0;
        }
        self.bottom - 9.0
    }

    /// The result, and under it the stop that gave it.
    pub fn ending(&mut self, painter: &Painter) -> Drawing {
        let ending = &painter.recording.ending;
        let tick = painter.recording.last().tick;
        self.bottom += 10.0;
        let result = ending.result.as_deref().map(one_line);
        let result = result.map(|result| self.paragraph(&format!("Result: {result}"), 16.0, INK));
        let cause = match ending.kind {
            EndingKind::NoRun => return result.unwrap_or_default(),
            EndingKind::EXHAUSTED | EndingKind::Error | EndingKind::Unfinished => {
                ending.words.clone()
            }
            _ => format!("tick {tick}: {}", ending.words),
        };
        [result.unwrap_or_default(), self.paragraph(&cause, 13.0, FAINT_INK)].concat()
    }

    pub fn omissions(&mut self, omissions: &[String]) {
        for omission in omissions {
            let lines = self.paragraph(&format!("Note: {omission}."), 12.0, FAINT_INK);
            self.drawing.extend(lines);
        }
    }

    pub fn height(&self) -> f32 {
        self.bottom + MARGIN - 4.0
    }

    /// Writes a key's words, and gives the left end of its sample, which is `width` wide.
    fn key(&mut self, width: f32, words: &str) -> Spot {
        let words = shortened(words, 56);
        let whole = width + 7.0 + PROSE_ADVANCE * KEY_TEXT * words.chars().count() as f32;
        if self.legend_end + whole > self.width - MARGIN {
            self.legend_end = MARGIN;
            self.bottom += 24.0;
        }
        let (x, y) = (self.legend_end.round(), self.bottom - 8.0);
        self.drawing.push((INK, Shape::text((x + width + 7.0, y), KEY_TEXT, Anchor::Start, words)));
        self.legend_end += whole + 18.0;
        (x, y)
    }

    pub fn legend(&mut self, painter: &Painter) {
        let recording = painter.recording;
        for Key { colour, sample, name } in
            painter.looks.keys(recording).into_iter().take(MOST_KEYS)
        {
            let (x, y) = self.key(14.0, &name);
            let centre = (x + 7.0, y);
            let shapes = match sample {
                Sample::Disc => vec![Shape::Disc { centre, radius: 7.0 }],
                Sample::Square => vec![Shape::square(centre, 12.0)],
                Sample::Cross => Shape::cross(centre, 4.0).into(),
                Sample::Glyph(glyph) => vec![Shape::bold(centre, 16.0, Anchor::Middle, glyph)],
            };
            self.drawing.extend(shapes.into_iter().map(|shape| (colour, shape)));
        }
        if let Some(figure) =
            recording.frames[0].figures.first().filter(|_| recording.frames.len() > 1)
        {
            let (x, y) = self.key(12.0, "start");
            for (colour, radius) in [(trail_colour(recording, figure, 0), 6.0), (WHITE, 3.3)] {
                self.drawing.push((colour, Shape::Disc { centre: (x + 6.0, y), radius }));
            }
            let parts = recording
                .ending
                .cycle
                .map(|(start, length)| [("lead-in", start, start), ("loop", length, start + 1)]);
            for (part, ticks, tick) in
                parts.into_iter().flatten().filter(|(_, ticks, _)| *ticks > 0)
            {
                let (x, y) = self.key(20.0, &format!("{part}, {}", counted(ticks, "tick")));
                let line = Shape::Line { spots: vec![(x + 2.0, y), (x + 18.0, y)], width: 4.0 };
                self.drawing.push((trail_colour(recording, figure, tick), line));
            }
        }
        if let Some(latest) = painter.latest_arrival.filter(|latest| *latest > 0.0) {
            let what = if recording.has_costs { "least cost" } else { "first reached at tick" };
            let (x, y) =
                self.key(2.0 * HEAT_STEPS as f32, &format!("{what} 0 to {}", price(latest)));
            let band = |step| {
                (
                    heat(step),
                    Shape::Box { corner: (x + 2.0 * step as f32, y - 6.0), size: (2.0, 12.0) },
                )
            };
            self.drawing.extend((0..HEAT_STEPS).map(band));
        }
    }
}
