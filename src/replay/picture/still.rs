//! The whole run as one picture.

use super::grid::Painter;
use super::poster::{HEADER, Poster, borders};
use super::{Anchor, Shape};
use crate::replay::layout::{Layout, MOST_SQUARES};
use crate::replay::looks::INK;
use crate::replay::recording::Recording;
use crate::replay::sheet::Sheet;
use crate::replay::trail::{self, MOST_STEPS};

const PANEL_TITLE: f32 = 20.0;
const PANEL_GAP: f32 = 14.0;
/// In ticks, for a simulation that changes its grid.
const LONGEST_TRAIL_OVER_WRITING: i64 = 2_000;

/// The frames to show: the last, and earlier ones if a trail alone would not tell the story.
fn panels(recording: &Recording) -> Vec<usize> {
    let frames = &recording.frames;
    let last = recording.frames.len() - 1;
    let writes = frames[1..]
        .iter()
        .flat_map(|frame| &frame.changes)
        .any(|change| change.old.cell != change.new.cell);
    let mut panels = match recording.agents.is_empty() {
        _ if recording.is_explored => vec![last],
        true => vec![0, last.div_ceil(3), (2 * last).div_ceil(3), last],
        false if writes || frames[0].tokens != frames[last].tokens => vec![0, last],
        false => vec![last],
    };
    panels.dedup();
    panels
}

/// The file, and what it leaves out.
pub fn svg(recording: &Recording) -> (Vec<u8>, Vec<String>) {
    let panels = panels(recording);
    let layout = &Layout::fitted(recording, MOST_SQUARES);
    let mut omissions = layout.omissions(recording);
    let across = match panels.len() {
        _ if layout.cols > 2 * layout.rows => 1,
        4 => 2,
        count => count,
    };
    let down = panels.len().div_ceil(across);
    let room = if panels.len() == 1 {
        (760.0, 560.0)
    } else {
        (900.0 / across as f32, 720.0 / down as f32)
    };
    let mut painter = Painter::new(recording, layout, room, |_| true);
    let [left, top, right, bottom] = borders(&painter);
    let size = painter.size();
    let title = if panels.len() > 1 { PANEL_TITLE } else { 0.0 };
    let pitch = (left + size.0 + right + PANEL_GAP, title + top + size.1 + bottom + title / 2.0);
    let content = (pitch.0 * across as f32 - PANEL_GAP, pitch.1 * down as f32);
    let mut poster = Poster::new(&painter, content);
    let mut sheet = Sheet::new(recording, layout);
    let first_x = ((poster.width - content.0) / 2.0).round();
    for (number, index) in panels.iter().copied().enumerate() {
        let x = first_x + (number % across) as f32 * pitch.0;
        let y = HEADER + (number / across) as f32 * pitch.1;
        let frame = &recording.frames[index];
        let drawing = &mut poster.drawing;
        painter.origin = (x + left, y + title + top);
        sheet.seek(index);
        if panels.len() > 1 {
            let words = format!("tick {}", frame.tick);
            drawing.push((INK, Shape::bold((x + left, y + 12.0), 13.0, Anchor::Start, words)));
        }
        let is_last = number + 1 == panels.len();
        drawing.extend(painter.cells(&sheet.patches, if is_last { f64::MAX } else { -1.0 }));
        drawing.extend(painter.axes());
        drawing.extend(painter.tokens(frame));
        let is_tangle = panels.len() > 1
            && !recording.searches
            && frame.tick - recording.frames[0].tick > LONGEST_TRAIL_OVER_WRITING;
        if is_tangle && !recording.agents.is_empty() {
            omissions.push("the trail is left out, because it would hide the cells".to_owned());
        } else if is_last && index > 0 {
            let steps = trail::steps(recording, layout, true);
            let is_cut = steps.len() == MOST_STEPS && !recording.is_explored;
            drawing.extend(painter.trails(&steps, true));
            drawing.extend(painter.refusals(&recording.frames));
            drawing.extend(painter.starts());
            omissions
                .extend(is_cut.then(|| format!("only {MOST_STEPS} different steps are drawn")));
        }
        drawing.extend(painter.figures(frame));
    }
    let y = poster.room_for_variables(&painter);
    poster.drawing.extend(poster.variables(recording.last(), y));
    poster.legend(&painter);
    let ending = poster.ending(&painter);
    poster.omissions(&omissions);
    let size = (poster.width, poster.height());
    let description = recording.ending.to_string();
    let file = super::svg::document(
        size,
        &recording.title,
        &description,
        &[poster.drawing, ending].concat(),
    );
    (file.into_bytes(), omissions)
}
