//! The run as a GIF. Each image holds only the pixels that differ from the one before.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::grid::Painter;
use super::poster::{HEADER, MARGIN, Poster, borders};
use super::raster::Canvas;
use super::{Anchor, Drawing, Shape, font};
use crate::replay::layout::{Layout, MOST_SQUARES};
use crate::replay::looks::{Colour, FAINT_INK, INK, WHITE};
use crate::replay::recording::{EVENLY_SPREAD, Recording, sampled};
use crate::replay::sheet::Sheet;
use crate::replay::trail::{self, SHORT_TRAIL};

const MOST_IMAGES: usize = 240;
/// In hundredths of a second.
const USUAL_DURATION: usize = 1200;
const PAUSE_AT_ENDS: (u16, u16) = (90, 300);
const UNCHANGED: u8 = 0;

/// The index of each image's frame.
fn images(recording: &Recording, omissions: &mut Vec<String>) -> Vec<usize> {
    let last = recording.frames.len() - 1;
    let stride = last.div_ceil(MOST_IMAGES).max(1);
    let images: Vec<usize> = (0..last).step_by(stride).chain([last]).collect();
    if stride > 1 {
        let ticks = recording.last().tick.abs_diff(recording.frames[0].tick) + 1;
        omissions.retain(|words| !words.ends_with(EVENLY_SPREAD));
        omissions.push(sampled(images.len() as u64, ticks));
    }
    images
}

/// The file, and what it leaves out.
pub fn gif(recording: &Recording) -> Result<(Vec<u8>, Vec<String>), gif::EncodingError> {
    let layout = &Layout::fitted(recording, MOST_SQUARES);
    let mut painter = Painter::new(recording, layout, (640.0, 480.0), font::has);
    let mut omissions = painter.layout.omissions(recording);
    let images = images(recording, &mut omissions);
    let [left, top, right, bottom] = borders(&painter);
    let size = painter.size();
    let content = (left + size.0 + right, top + size.1 + bottom + 24.0);
    let mut poster = Poster::new(&painter, content);
    painter.origin = (((poster.width - content.0) / 2.0).round() + left, HEADER + top);
    let clock = poster.bottom - 10.0;
    let variables = poster.room_for_variables(&painter);
    poster.legend(&painter);
    let ending = poster.ending(&painter);
    poster.omissions(&omissions);
    let mut backdrop = Canvas::new((poster.width, poster.height()), WHITE);
    backdrop.paint(&[poster.drawing.clone(), painter.axes()].concat());

    let mut encoder =
        gif::Encoder::new(Vec::new(), poster.width as u16, poster.height() as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut sheet = Sheet::new(recording, layout);
    let steps = trail::steps(recording, layout, recording.keeps_trail());
    let mut ground = (Drawing::new(), backdrop.clone());
    let mut shown = None;
    for (number, index) in images.iter().copied().enumerate() {
        sheet.seek(index);
        let cells = painter.cells(&sheet.patches, recording.horizon(index));
        if cells != ground.0 {
            ground = (cells, backdrop.clone());
            ground.1.paint(&ground.0);
        }
        let frame = &recording.frames[index];
        let until = |tick: i64| steps.partition_point(|step| step.tick <= tick);
        let faded = if recording.keeps_trail() { 0 } else { until(frame.tick - SHORT_TRAIL) };
        let share = number as f32 / (images.len() - 1).max(1) as f32;
        let mut canvas = ground.1.clone();
        for drawing in [
            painter.tokens(frame),
            painter.trails(&steps[faded..until(frame.tick)], false),
            painter.refusals(&recording.frames[..=index]),
            painter.starts(),
            painter.figures(frame),
            timeline(&poster, clock, share, format!("tick {}", frame.tick), recording),
            poster.variables(frame, variables),
        ] {
            canvas.paint(&drawing);
        }
        let mut delay = (USUAL_DURATION / images.len()).clamp(5, 40) as u16;
        if number + 1 == images.len() {
            canvas.paint(&ending);
            delay = PAUSE_AT_ENDS.1;
        } else if number == 0 {
            delay = PAUSE_AT_ENDS.0;
        }
        encoder.write_frame(&gif::Frame { delay, ..difference(shown.as_ref(), &canvas) })?;
        shown = Some(canvas);
    }
    Ok((encoder.into_inner()?, omissions))
}

/// The tick, and a bar that is filled to `share`.
fn timeline(poster: &Poster, y: f32, share: f32, time: String, recording: &Recording) -> Drawing {
    let left = MARGIN + 56.0 + 8.0 * recording.last().tick.to_string().len() as f32;
    let bar = |share: f32| Shape::Box {
        corner: (left, y - 2.0),
        size: (share * (poster.width - MARGIN - left), 4.0),
    };
    vec![
        (0xE4E7EC, bar(1.0)),
        (FAINT_INK, bar(share)),
        (INK, Shape::bold((MARGIN, y), 14.0, Anchor::Start, time)),
    ]
}

/// The rows in which the canvases differ, with a palette of their commonest new colours.
fn difference(old: Option<&Canvas>, new: &Canvas) -> gif::Frame<'static> {
    let width = new.width;
    let is_changed = |row: &usize| old.is_none_or(|old| old.row(*row) != new.row(*row));
    let rows: Vec<usize> = (0..new.pixels.len() / width).filter(is_changed).collect();
    let (top, bottom) = (rows.first().copied().unwrap_or(0), rows.last().copied().unwrap_or(0));

    // Stretches of one new colour, as (start, length, colour).
    let mut stretches: Vec<(usize, usize, Colour)> = Vec::new();
    for index in rows.iter().flat_map(|row| row * width..(row + 1) * width) {
        let colour = new.pixels[index];
        match stretches.last_mut() {
            _ if matches!(old, Some(old) if old.pixels[index] == colour) => {}
            Some((start, length, own)) if *own == colour && *start + *length == index => {
                *length += 1
            }
            _ => stretches.push((index, 1, colour)),
        }
    }
    let mut counts = HashMap::<Colour, usize>::default();
    stretches.iter().for_each(|(_, length, colour)| *counts.entry(*colour).or_default() += length);
    let mut palette: Vec<Colour> = counts.keys().copied().collect();
    tiny_sort::stable::sort_by_key(&mut palette, |colour| (Reverse(counts[colour]), *colour));
    palette.truncate(255);
    let codes: HashMap<Colour, u8> =
        counts.keys().map(|colour| (*colour, nearest(&palette, *colour) + 1)).collect();

    let mut buffer = vec![UNCHANGED; (bottom + 1 - top) * width];
    for (start, length, colour) in stretches {
        buffer[start - top * width..][..length].fill(codes[&colour]);
    }
    let entries = [WHITE]
        .into_iter()
        .chain(palette)
        .flat_map(|colour| colour.to_be_bytes().into_iter().skip(1));
    gif::Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        palette: Some(entries.collect()),
        buffer: buffer.into(),
        ..gif::Frame::default()
    }
}

fn nearest(palette: &[Colour], colour: Colour) -> u8 {
    let distance = |index: &usize| {
        let channels = palette[*index].to_be_bytes().into_iter().zip(colour.to_be_bytes());
        channels.map(|(own, wanted)| u32::from(own.abs_diff(wanted)).pow(2)).sum::<u32>()
    };
    let exact = palette.iter().position(|own| *own == colour);
    exact.or_else(|| (0..palette.len()).min_by_key(distance)).unwrap_or(0) as u8
}
