//! A figure for a problem's statement: the map as it is given, and the way that the agents take.

use super::font;
use super::grid::Painter;
use super::poster::borders;
use super::raster::Canvas;
use crate::replay::board::Tile;
use crate::replay::layout::{Layout, MOST_SQUARES};
use crate::replay::looks::WHITE;
use crate::replay::recording::Recording;
use crate::replay::sheet::Sheet;
use crate::replay::trail;

/// A PNG file, and its width and height in pixels.
pub struct Figure {
    pub png: Vec<u8>,
    pub size: (usize, usize),
}

/// `None` if there is no map to draw.
pub fn figure(recording: &Recording) -> Option<Figure> {
    if recording.tiles.iter().all(|tile| *tile == Tile::default()) && recording.agents.is_empty() {
        return None;
    }
    let layout = &Layout::fitted(recording, MOST_SQUARES);
    let mut painter = Painter::new(recording, layout, (1000.0, 700.0), font::has);
    let [left, top, right, bottom] = borders(&painter);
    let (width, height) = painter.size();
    painter.origin = (left, top);
    let mut canvas = Canvas::new((left + width + right, top + height + bottom), WHITE);
    let mut sheet = Sheet::new(recording, layout);
    sheet.seek(0);
    canvas.paint(&painter.cells(&sheet.patches, -1.0));
    canvas.paint(&painter.tokens(&recording.frames[0]));
    // How a search spreads would give the solution away.
    if !recording.is_explored {
        canvas.paint(&painter.trails(&trail::steps(recording, layout, true), true));
        canvas.paint(&painter.figures(&recording.frames[0]));
    }
    let size = (canvas.width, canvas.pixels.len() / canvas.width);
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, size.0 as u32, size.1 as u32);
    encoder.set_color(png::ColorType::Rgb);
    let bytes = canvas.pixels.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1));
    let written = encoder.write_header().ok()?.write_image_data(&bytes.collect::<Vec<_>>());
    written.ok().map(|()| Figure { png, size })
}
