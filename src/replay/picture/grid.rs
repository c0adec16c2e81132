//! Draws the grid of one frame: its cells and its arrival times.

use foldhash::HashMap;

use super::{Anchor, Drawing, Shape, Spot};
use crate::replay::board::Tile;
use crate::replay::layout::Layout;
use crate::replay::looks::{
    self, Colour, FAINT_INK, FLOOR, Looks, Style, WALL, heat, heat_step, ink_on,
};
use crate::replay::recording::{Recording, price};
use crate::replay::sheet::Patch;
use crate::replay::trail::Place;
use crate::value::Point;

const RULING: Colour = 0xDDE1E7;
/// Below these sizes of a square in pixels, the thing is not drawn.
const LEAST_FOR_RULING: f32 = 9.0;
pub const LEAST_FOR_GLYPHS: f32 = 16.0;
const LEAST_FOR_TIMES: f32 = 30.0;

pub struct Painter<'r> {
    pub recording: &'r Recording,
    pub layout: &'r Layout,
    pub looks: Looks,
    /// The side of a square, in whole pixels.
    pub side: f32,
    /// Where the first square begins.
    pub origin: Spot,
    /// Whether the medium has a glyph for a character.
    pub can_show: fn(char) -> bool,
    arrivals: Vec<Option<f64>>,
    pub latest_arrival: Option<f64>,
}

impl<'r> Painter<'r> {
    /// Makes the squares as large as fits `room`, within reason.
    pub fn new(
        recording: &'r Recording,
        layout: &'r Layout,
        room: Spot,
        can_show: fn(char) -> bool,
    ) -> Self {
        let side = (room.0 / layout.cols as f32)
            .min(room.1 / layout.rows as f32)
            .floor()
            .clamp(if layout.rows.max(layout.cols) > 200 { 2.0 } else { 3.0 }, 72.0);
        let arrivals = layout.arrivals(recording);
        Self {
            looks: Looks::new(recording, side >= LEAST_FOR_GLYPHS, can_show),
            can_show,
            latest_arrival: arrivals.iter().flatten().copied().reduce(f64::max),
            origin: (0.0, 0.0),
            recording,
            layout,
            side,
            arrivals,
        }
    }

    pub fn size(&self) -> Spot {
        (self.layout.cols as f32 * self.side, self.layout.rows as f32 * self.side)
    }

    fn corner(&self, (col, row): (i64, i64)) -> Spot {
        (self.origin.0 + col as f32 * self.side, self.origin.1 + row as f32 * self.side)
    }

    pub fn spot(&self, (x, y): Place) -> Spot {
        (self.origin.0 + x * self.side, self.origin.1 + y * self.side)
    }

    pub fn centre(&self, point: Point) -> Spot {
        let (x, y) = self.corner(self.layout.place(point));
        (x + self.side / 2.0, y + self.side / 2.0)
    }

    /// The cells, with the arrivals that cost no more than `horizon`.
    pub fn cells(&self, patches: &[Option<Patch>], horizon: f64) -> Drawing {
        let mut fills = Vec::new();
        let mut texts = Drawing::new();
        let mut styles = HashMap::<Tile, Style>::default();
        for (square, patch) in patches.iter().enumerate() {
            let Some(patch @ Patch { tile, .. }) = *patch else {
                fills.push(None);
                continue;
            };
            let style = styles.entry(tile).or_insert_with(|| self.looks.style(tile));
            let arrival = self.arrivals[square].filter(|cost| *cost <= horizon);
            let warmth = arrival
                .zip(self.latest_arrival)
                .map(|(cost, latest)| heat(heat_step(cost, latest)));
            let fill = style.fill_over(warmth).unwrap_or(FLOOR);
            let fill = looks::mixed(fill, WALL, looks::darkness(patch));
            let place = (square as i64 % self.layout.cols, square as i64 / self.layout.cols);
            self.inscribe(self.corner(place), style, fill, arrival, &mut texts);
            fills.push(Some(fill));
        }
        [self.fills(&fills), self.ruling(), texts].concat()
    }

    /// One box for each stretch of a colour, with the boxes of a colour together.
    fn fills(&self, fills: &[Option<Colour>]) -> Drawing {
        let mut boxes = Drawing::new();
        for (row, line) in (0..).zip(fills.chunks(self.layout.cols as usize)) {
            let mut col = 0;
            for stretch in line.chunk_by(PartialEq::eq) {
                let size = (stretch.len() as f32 * self.side, self.side);
                boxes.extend(
                    stretch[0]
                        .map(|fill| (fill, Shape::Box { corner: self.corner((col, row)), size })),
                );
                col += stretch.len() as i64;
            }
        }
        tiny_sort::stable::sort_by_key(&mut boxes, |(fill, _)| *fill);
        boxes
    }

    fn inscribe(
        &self,
        (x, y): Spot,
        style: &Style,
        fill: Colour,
        arrival: Option<f64>,
        texts: &mut Drawing,
    ) {
        let side = self.side;
        let ink = ink_on(fill);
        let fitting = |size: f32, text: &str| size.min(1.4 * side / text.chars().count() as f32);
        if side >= LEAST_FOR_GLYPHS && !style.glyph.is_empty() {
            let glyph = style.glyph.as_str();
            texts.push(match style.is_in_corner && side >= LEAST_FOR_TIMES {
                true => {
                    let at = (x + 0.07 * side, y + 0.19 * side);
                    (ink, Shape::bold(at, fitting(0.28 * side, glyph), Anchor::Start, glyph))
                }
                false => {
                    let at = (x + side / 2.0, y + side / 2.0);
                    let size = fitting(if glyph.is_ascii() { 0.55 } else { 0.7 } * side, glyph);
                    (looks::mixed(ink, fill, 0.25), Shape::text(at, size, Anchor::Middle, glyph))
                }
            });
        }
        if let Some(cost) = arrival.filter(|_| side >= LEAST_FOR_TIMES).map(price) {
            let at = (x + 0.94 * side, y + 0.85 * side);
            let size = fitting((side * (0.6 / cost.len() as f32).min(0.2)).max(8.5), &cost);
            texts.push((looks::mixed(ink, fill, 0.3), Shape::text(at, size, Anchor::End, cost)));
        }
    }

    fn levels(&self) -> impl Iterator<Item = (i64, Spot)> {
        let levels = self.layout.extent.low[0]..=self.layout.extent.high[0];
        levels.map(|level| (level, self.corner(self.layout.corner(level))))
    }

    /// The lines between the squares, or only those around them.
    fn ruling(&self) -> Drawing {
        let (rows, cols) = self.layout.level_size;
        let (width, height) = (cols as f32 * self.side, rows as f32 * self.side);
        let lines = |count: i64| {
            let stride = if self.side >= LEAST_FOR_RULING { 1 } else { count as usize };
            (0..=count).step_by(stride).map(|line| line as f32 * self.side)
        };
        let boxes = self.levels().flat_map(|(_, (x, y))| {
            let across = lines(rows).map(move |down| ((x, y + down), (width + 1.0, 1.0)));
            across.chain(lines(cols).map(move |along| ((x + along, y), (1.0, height))))
        });
        boxes.map(|(corner, size)| (RULING, Shape::Box { corner, size })).collect()
    }

    /// The numbers of some rows and columns, and of the levels.
    pub fn axes(&self) -> Drawing {
        let layout = self.layout;
        let mut drawing = Drawing::new();
        let label = |at, anchor, text| (FAINT_INK, Shape::text(at, 11.0, anchor, text));
        if layout.extent.rank == 3 {
            let title = |(level, (x, y)): (i64, Spot)| {
                label((x, y - 10.0), Anchor::Start, format!("level {level}"))
            };
            return self.levels().map(title).filter(|_| self.side >= LEAST_FOR_RULING).collect();
        }
        let (low, high) = (layout.extent.low, layout.extent.high);
        let digits =
            [low[2], high[2]].map(|col| col.to_string().len()).into_iter().max().unwrap_or(1);
        let cells_apart = (digits as f32 * 7.0 + 12.0) / self.side * layout.step as f32;
        let strides = (0..18).flat_map(|power| [1, 2, 5].map(|unit| unit * 10_i64.pow(power)));
        let stride =
            strides.into_iter().find(|stride| *stride as f32 >= cells_apart).unwrap_or(i64::MAX);
        let marked = |axis: usize| (low[axis]..=high[axis]).filter(|at| at % stride == 0);
        for col in marked(2) {
            let at = (self.centre([0, low[1], col]).0, self.origin.1 - 10.0);
            drawing.push(label(at, Anchor::Middle, col.to_string()));
        }
        for row in marked(1) {
            let at = (self.origin.0 - 7.0, self.centre([0, row, low[2]]).1);
            drawing.push(label(at, Anchor::End, row.to_string()));
        }
        drawing
    }
}
