//! Paints a drawing into pixels. A pixel's share of a shape comes from its distance to the edge.

use super::{Anchor, Drawing, PROSE_ADVANCE, Shape, Spot, font};
use crate::replay::looks::{Colour, mixed};

/// Edges have this many shades, so that a frame needs few colours.
const SHADES: f32 = 5.0;

#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    pub pixels: Vec<Colour>,
}

fn distance_to_segment((x, y): Spot, from: Spot, to: Spot) -> f32 {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let along =
        ((x - from.0) * dx + (y - from.1) * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE);
    let along = along.clamp(0.0, 1.0);
    let apart_x = x - from.0 - along * dx;
    let apart_y = y - from.1 - along * dy;
    (apart_x * apart_x + apart_y * apart_y).sqrt()
}

/// Negative inside.
fn distance_to_polygon(spot: Spot, corners: &[Spot]) -> f32 {
    let mut distance = f32::MAX;
    let mut is_inside = false;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        distance = distance.min(distance_to_segment(spot, *from, *to));
        let crosses_row = (from.1 > spot.1) != (to.1 > spot.1);
        is_inside ^=
            crosses_row && spot.0 < from.0 + (spot.1 - from.1) / (to.1 - from.1) * (to.0 - from.0);
    }
    if is_inside { -distance } else { distance }
}

impl Canvas {
    pub fn new((width, height): Spot, colour: Colour) -> Self {
        Self { width: width as usize, pixels: vec![colour; width as usize * height as usize] }
    }

    pub fn row(&self, row: usize) -> &[Colour] {
        &self.pixels[row * self.width..][..self.width]
    }

    pub fn paint(&mut self, drawing: &Drawing) {
        drawing.iter().for_each(|(colour, shape)| self.shape(*colour, shape));
    }

    fn shape(&mut self, colour: Colour, shape: &Shape) {
        match shape {
            Shape::Box { corner, size } => {
                let cols = (corner.0 as usize).min(self.width)
                    ..((corner.0 + size.0) as usize).min(self.width);
                let line = vec![colour; cols.len()];
                let rows = self.pixels.chunks_mut(self.width);
                for row in rows.skip(corner.1 as usize).take(size.1 as usize) {
                    row[cols.clone()].copy_from_slice(&line);
                }
            }
            Shape::Disc { centre, radius } => {
                self.stroke(colour, &[*centre, *centre], 2.0 * radius)
            }
            Shape::Line { spots, width } => self.stroke(colour, spots, *width),
            Shape::Polygon(corners) => {
                self.cover(colour, corners, 0.0, |spot| distance_to_polygon(spot, corners))
            }
            Shape::Text { at, size, anchor, is_bold, text } => {
                let advance = PROSE_ADVANCE * size;
                let unit = (0.095 * size, 0.12 * size);
                let width = advance * text.chars().count() as f32;
                let left = match anchor {
                    Anchor::Start => at.0,
                    Anchor::Middle => at.0 - width / 2.0,
                    Anchor::End => at.0 - width,
                };
                for (number, character) in text.chars().enumerate() {
                    let middle = left + (number as f32 + 0.5) * advance;
                    if let Some(dots) = font::dots(character) {
                        let width = if text.chars().count() == 1 { *size } else { advance };
                        self.dots(colour, dots, (middle, at.1), (width, *size));
                        continue;
                    }
                    let spot =
                        |(x, y): Spot| (middle + (x - 2.0) * unit.0, at.1 + (y - 3.0) * unit.1);
                    for stroke in font::strokes(character) {
                        let spots: Vec<Spot> = stroke.into_iter().map(spot).collect();
                        self.stroke(colour, &spots, size * if *is_bold { 0.11 } else { 0.08 });
                    }
                }
            }
        }
    }

    fn dots(&mut self, colour: Colour, rows: [u8; 8], centre: Spot, size: Spot) {
        let edge = |middle: f32, size: f32, line: usize| {
            (middle + (line as f32 / 8.0 - 0.5) * size).round()
        };
        for (row, col) in
            itertools::iproduct!(0..8, 0..8).filter(|(row, col)| rows[*row] >> col & 1 == 1)
        {
            let corner = (edge(centre.0, size.0, col), edge(centre.1, size.1, row));
            let end = (edge(centre.0, size.0, col + 1), edge(centre.1, size.1, row + 1));
            let size = ((end.0 - corner.0).max(1.0), (end.1 - corner.1).max(1.0));
            self.shape(colour, &Shape::Box { corner, size });
        }
    }

    fn stroke(&mut self, colour: Colour, spots: &[Spot], width: f32) {
        for ends in spots.windows(2) {
            self.cover(colour, ends, width / 2.0, |spot| {
                distance_to_segment(spot, ends[0], ends[1])
            });
        }
    }

    /// Paints what is within `reach` of a shape that lies among `hull`.
    fn cover(&mut self, colour: Colour, hull: &[Spot], reach: f32, distance: impl Fn(Spot) -> f32) {
        let span = |axis: fn(&Spot) -> f32, limit: usize| {
            let low = hull.iter().map(axis).fold(f32::MAX, f32::min) - reach - 0.5;
            let high = hull.iter().map(axis).fold(f32::MIN, f32::max) + reach + 1.5;
            low as usize..(high as usize).min(limit)
        };
        let cols = span(|spot| spot.0, self.width);
        for row in span(|spot| spot.1, self.pixels.len() / self.width) {
            for col in cols.clone() {
                let share = reach + 0.5 - distance((col as f32 + 0.5, row as f32 + 0.5));
                let pixel = &mut self.pixels[row * self.width + col];
                if share >= 1.0 {
                    *pixel = colour;
                } else if share > 0.0 {
                    *pixel = mixed(*pixel, colour, (share * SHADES).round() / SHADES);
                }
            }
        }
    }
}
