//! Draws the visible part of the grid, two columns of the terminal to a square.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::Player;
use crate::replay::looks::{self, Colour};
use crate::replay::recording::Figure;
use crate::replay::trace::{figure_sign, token_sign};
use crate::replay::trail::SHORT_TRAIL;
use crate::value::Point;

/// Positions of the trail that one drawing looks at, from the latest back.
const LONGEST_TRAIL: usize = 20_000;

/// The nearest of the 256 colours that nearly all terminals have.
fn terminal_colour(colour: Colour) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    if red.max(green).max(blue) - red.min(green).min(blue) < 28 {
        return Color::Indexed(232 + (green.saturating_sub(3) / 10).min(23));
    }
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    Color::Indexed(16 + 36 * level(red) + 6 * level(green) + level(blue))
}

fn fill(cell: &mut Cell, colour: Colour) {
    cell.set_bg(terminal_colour(colour)).set_fg(terminal_colour(looks::ink_on(colour)));
}

impl Player<'_> {
    /// Keeps the view on the sheet, with a square to spare for a figure that has left it.
    fn settle_scroll(&mut self, visible: (i64, i64)) {
        let reel = self.shown();
        let leader =
            reel.recording.frames[reel.cursor.frame].figures.first().filter(|_| self.follows);
        let leader = leader.map(|figure| reel.layout.place(figure.at));
        let settled = |scroll: i64, leader: Option<i64>, visible: i64, size: i64| {
            let is_near_edge =
                |at: &i64| !(scroll + visible / 6..scroll + visible - visible / 6).contains(at);
            match size + 2 <= visible {
                true => (size - visible) / 2,
                false => leader
                    .filter(is_near_edge)
                    .map_or(scroll, |at| at - visible / 2)
                    .clamp(-1, size + 1 - visible),
            }
        };
        self.scroll = (
            settled(self.scroll.0, leader.map(|place| place.0), visible.0, reel.layout.cols),
            settled(self.scroll.1, leader.map(|place| place.1), visible.1, reel.layout.rows),
        );
    }

    /// Gives the first and the last position in view, if some are out of it.
    pub(super) fn draw_map(&mut self, area: Rect, buffer: &mut Buffer) -> Option<(Point, Point)> {
        let visible = (i64::from(area.width / 2), i64::from(area.height));
        self.settle_scroll(visible);
        let reel = self.shown();
        let (left, top) = self.scroll;
        let recording = &reel.recording;
        let layout = &reel.layout;
        let index = reel.cursor.frame;
        let on_screen = |(col, row): (i64, i64)| {
            let is_visible =
                (0..visible.0).contains(&(col - left)) && (0..visible.1).contains(&(row - top));
            is_visible.then(|| (area.x + 2 * (col - left) as u16, area.y + (row - top) as u16))
        };
        let mut in_view: Option<(Point, Point)> = None;
        for (row, col) in itertools::iproduct!(top..top + visible.1, left..left + visible.0) {
            let Some((point, (x, y))) = layout.point(col, row).zip(on_screen((col, row))) else {
                continue;
            };
            in_view = Some((in_view.map_or(point, |(first, _)| first), point));
            let tile =
                recording.extent.index(point).map(|at| reel.cursor.tiles[at]).unwrap_or_default();
            let style = reel.looks.style(tile);
            let arrival = reel.arrivals[(row * layout.cols + col) as usize]
                .filter(|cost| *cost <= recording.horizon(index));
            let warmth =
                arrival.map(|cost| looks::heat(looks::heat_step(cost, reel.latest_arrival)));
            let text = match style.glyph.as_str() {
                "" if tile.is_wall => "██",
                "" => "·",
                glyph if glyph.width() > 2 => "++",
                glyph => glyph,
            };
            buffer.set_stringn(x, y, text, 2, Modifier::empty());
            for x in [x, x + 1] {
                match style.fill_over(warmth) {
                    Some(looks::WALL) if text == "██" => {
                        _ = buffer[(x, y)].set_fg(Color::Indexed(243))
                    }
                    Some(colour) => fill(&mut buffer[(x, y)], colour),
                    None => {}
                }
            }
        }
        let frame = &recording.frames[index];
        let past = recording.frames[..index].iter().rev().take(if recording.keeps_trail() {
            index
        } else {
            SHORT_TRAIL as usize
        });
        let trail = past
            .flat_map(|frame| frame.figures.iter().map(|figure| (frame.tick, figure)))
            .take(LONGEST_TRAIL);
        for (tick, figure) in trail.collect::<Vec<_>>().into_iter().rev() {
            if let Some((x, y)) = on_screen(layout.place(figure.at)) {
                let colour = terminal_colour(looks::trail_colour(recording, figure, tick + 1));
                // A wide glyph covers the second column.
                if buffer[(x, y)].symbol().width() < 2 {
                    buffer[(x + 1, y)].set_char('•').set_fg(colour);
                }
            }
        }
        for refusal in &frame.refusals {
            if let Some((x, y)) = on_screen(layout.place(refusal.to)) {
                buffer[(x, y)]
                    .set_char('×')
                    .set_fg(terminal_colour(looks::refusal_colour(refusal.reason)));
            }
        }
        let mut boxes = Vec::new();
        for token in looks::stacked(&frame.tokens) {
            let colour = looks::layer_colour(recording, token.layer);
            let sign = token_sign(token);
            match on_screen(layout.place(token.at)) {
                Some(place) if token.glyph.is_some() => {
                    _ = buffer[place].set_char(sign).set_fg(terminal_colour(colour))
                }
                _ => boxes.push((token.at, sign, colour)),
            }
        }
        let piece = |figure: &Figure| {
            (figure.at, figure_sign(recording, figure), looks::figure_colour(recording, figure))
        };
        let figures = frame.figures.iter().map(piece);
        let proposed = self.hand.as_ref().and_then(|hand| recording.options.get(hand.selected));
        let proposed = proposed.into_iter().flatten().map(|figure| (figure.at, '○', looks::FLOOR));
        for (point, sign, colour) in proposed.chain(boxes).chain(figures) {
            if let Some((x, y)) = on_screen(layout.place(point)) {
                fill(buffer[(x, y)].set_char(sign), colour);
                fill(buffer[(x + 1, y)].set_char(' '), colour);
            }
        }
        in_view.filter(|_| layout.cols > visible.0 || layout.rows > visible.1)
    }
}
