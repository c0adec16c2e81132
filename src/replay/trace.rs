//! A recording as text for people, or as one JSON object a line.

use itertools::Itertools;
use serde_json::{Value as Json, json};
use unicode_width::UnicodeWidthStr;

use super::board::{Cell, Tile};
use super::layout::{Layout, MOST_SQUARES};
use super::looks::{Looks, stacked};
use super::recording::{Change, Figure, Frame, Note, Recording, Token};
use super::sheet::{Patch, Sheet};
use super::text::inert_json;
use crate::value::Point;

const MOST_CHANGES: usize = 12;

#[derive(Clone, Copy)]
pub struct Format {
    pub has_grid: bool,
    pub is_json: bool,
}

/// Gives `write` one tick after another, for as long as it answers true.
pub fn write(recording: &Recording, format: Format, write: &mut dyn FnMut(&str) -> bool) {
    let layout = format.has_grid.then(|| Layout::fitted(recording, MOST_SQUARES));
    let omissions =
        layout.as_ref().map_or(recording.omissions.clone(), |layout| layout.omissions(recording));
    let map = layout.as_ref().map(|layout| Map {
        layout,
        sheet: Sheet::new(recording, layout),
        looks: Looks::new(recording, true, |_| true),
    });
    let mut trace = Trace { recording, map };
    if !format.is_json {
        write(&format!("{}: {}\n", recording.title, recording.subject));
    }
    for (index, frame) in recording.frames.iter().enumerate() {
        if let Some(map) = &mut trace.map {
            map.sheet.seek(index);
        }
        let text = match format.is_json {
            true => inert_json(&trace.frame_json(frame)) + "\n",
            false => trace.frame_text(frame),
        };
        if !write(&text) {
            return;
        }
    }
    write(&match format.is_json {
        true => inert_json(&trace.ending_json(&omissions)) + "\n",
        false => trace.ending_text(&omissions),
    });
}

/// A figure's glyph, or else an arrow if it has a heading and a dot if not.
pub fn figure_sign(recording: &Recording, figure: &Figure) -> char {
    if let Some(glyph) = recording.agents[figure.agent].glyph {
        return glyph;
    }
    match figure.heading.map(|[_, row, col]| (row.signum(), col.signum())) {
        Some((-1, 0)) => '▲',
        Some((0, 1)) => '►',
        Some((1, 0)) => '▼',
        Some((0, -1)) => '◄',
        Some((-1, 1)) => '◥',
        Some((1, 1)) => '◢',
        Some((1, -1)) => '◣',
        Some((-1, -1)) => '◤',
        _ => '●',
    }
}

pub fn token_sign(token: &Token) -> char {
    token.glyph.unwrap_or('■')
}

struct Trace<'r> {
    recording: &'r Recording,
    map: Option<Map<'r>>,
}

struct Map<'r> {
    layout: &'r Layout,
    sheet: Sheet<'r>,
    looks: Looks,
}

impl Trace<'_> {
    fn frame_text(&self, frame: &Frame) -> String {
        let state = self.recording.state(frame);
        let state: Vec<String> =
            state.iter().map(|(name, value)| format!("{name} {value}")).collect();
        let mut lines = vec![format!("tick {}  {}", frame.tick, state.join("; "))];
        let note = |note: &Note| format!("  {} line {}: {note}", note.fate.sign(), note.line);
        lines.extend(frame.notes.iter().map(note));
        if frame.has_more_notes {
            lines.push("  … and more".to_owned());
        }
        if !frame.changes.is_empty() {
            let shown =
                frame.changes.iter().take(MOST_CHANGES).map(|change| self.change_text(change));
            let more = frame.changes.len().saturating_sub(MOST_CHANGES);
            let parts: Vec<String> =
                shown.chain((more > 0).then(|| format!("and {more} more"))).collect();
            lines.push(format!("  cells: {}", parts.join("; ")));
        }
        lines.extend(self.map(Some(frame)).iter().map(|row| format!("    {row}")));
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    fn change_text(&self, Change { index, old, new }: &Change) -> String {
        let place = self.recording.position(self.recording.extent.point(*index));
        match (old.cell == new.cell, new.is_wall) {
            (true, true) => format!("{place} closes"),
            (true, false) => format!("{place} opens"),
            _ => format!("{place} {} → {}", old.cell.quoted(), new.cell.quoted()),
        }
    }

    /// The rows of the map, with the frame's walls, tokens and figures on it if one is given.
    fn map(&self, frame: Option<&Frame>) -> Vec<String> {
        let Some(Map { layout, sheet, looks }) = &self.map else { return Vec::new() };
        let recording = self.recording;
        let sign = |patch: &Option<Patch>| match patch {
            None => " ".to_owned(),
            Some(Patch { shade: 1.., .. }) => "▒".to_owned(),
            Some(Patch { tile, .. }) if frame.is_none() => tile.cell.to_string(),
            Some(Patch { tile, .. }) if tile.is_wall => "█".to_owned(),
            Some(Patch { tile, .. }) => looks.in_text(tile.cell),
        };
        let mut signs: Vec<String> = sheet.patches.iter().map(sign).collect();
        let is_spaced = matches!(recording.tiles.first(), Some(Tile { cell: Cell::Number(_), .. }));
        let glyphs = recording.agents.iter().chain(&recording.layers).filter_map(|role| role.glyph);
        let glyphs = glyphs.chain(frame.iter().flat_map(|own| &own.tokens).map(token_sign));
        let widths = glyphs.filter(|_| frame.is_some()).map(|glyph| glyph.to_string().width());
        let cells = sheet.patches.iter().flatten().map(|patch| patch.tile.cell.to_string().width());
        let width =
            widths.chain(cells).chain(signs.iter().map(|sign| sign.width())).max().unwrap_or(1);
        if let Some(frame) = frame {
            // One sign hides another here, so a box is on top.
            let tokens = stacked(&frame.tokens).rev().map(|token| (token.at, token_sign(token)));
            let figures = frame.figures.iter().map(|own| (own.at, figure_sign(recording, own)));
            for (point, sign) in tokens.chain(figures) {
                layout.square(point).into_iter().for_each(|square| signs[square] = sign.into());
            }
        }
        let padded = |sign: &String| match sign.as_str() {
            _ if frame.is_none() && !is_spaced => sign.clone(),
            "█" | "▒" if !is_spaced => sign.repeat(width),
            _ => " ".repeat(width.saturating_sub(sign.width())) + sign,
        };
        let row =
            |signs: &[String]| signs.iter().map(padded).join(if is_spaced { " " } else { "" });
        signs.chunks(layout.cols as usize).map(row).collect()
    }

    fn ending_text(&self, omissions: &[String]) -> String {
        let ending = &self.recording.ending;
        let mut lines: Vec<String> =
            omissions.iter().map(|words| format!("note: {words}\n")).collect();
        if !self.recording.is_explored
            && self.recording.frames.windows(2).any(|two| two[1].tick > two[0].tick + 1)
        {
            lines.push("note: `--ticks A..B` shows every tick of a shorter part\n".to_owned());
        }
        if let Some((start, length)) = ending.cycle {
            lines.push(format!("tick {} repeats tick {start}\n", start + length));
        }
        let line = ending.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        lines.concat() + &format!("{line}{ending}\n")
    }

    fn point_json(&self, point: Point) -> Json {
        json!(point[3 - usize::from(self.recording.extent.rank)..])
    }

    fn frame_json(&self, frame: &Frame) -> Json {
        let agent = |figure: &Figure| {
            let heading = figure.heading.map(|heading| self.point_json(heading));
            let name = self.recording.name(figure);
            let pos = self.point_json(figure.at);
            json!({ "name": name, "pos": pos, "heading": heading })
        };
        let event = |note: &Note| {
            json!({
                "line": note.line, "agent": note.actor, "rules": note.rules,
                "code": note.code, "detail": note.detail, "outcome": note.fate.word(),
            })
        };
        let cell = |tile: Tile| match tile.cell {
            Cell::Absent => Json::Null,
            Cell::Char(character) => json!(character),
            Cell::Number(number) => json!(number),
        };
        let change = |Change { index, old, new }: &Change| {
            let pos = self.point_json(self.recording.extent.point(*index));
            json!({ "pos": pos, "from": cell(*old), "to": cell(*new), "wall": new.is_wall })
        };
        let mut object = json!({
            "tick": frame.tick,
            "agents": Json::from_iter(frame.figures.iter().map(agent)),
            "variables": Json::from_iter(frame.variables.iter().cloned()),
            "events": Json::from_iter(frame.notes.iter().map(event)),
            "more_events": frame.has_more_notes,
            "cells": Json::from_iter(frame.changes.iter().map(change)),
        });
        if let Some(map) = &self.map {
            object["grid"] = json!(self.map(None));
            object["grid_origin"] = self.point_json(map.layout.extent.low);
        }
        object
    }

    fn ending_json(&self, omissions: &[String]) -> Json {
        let ending = &self.recording.ending;
        let cycle = |(start, length)| json!({ "start": start, "length": length });
        json!({
            "ending": ending.kind.word(),
            "tick": self.recording.last().tick,
            "line": ending.line,
            "result": ending.result,
            "cycle": ending.cycle.map(cycle),
            "left_out": omissions,
        })
    }
}
