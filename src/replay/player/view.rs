//! Lays the player out: the grid beside the scenario's text, over the state and the tick's notes.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Wrap};

use super::hand::Hand;
use super::{Player, SPEEDS};
use crate::replay::hand::describe;
use crate::replay::recording::{Fate, Note};
use crate::replay::text::one_line;

const DONE: Color = Color::Indexed(32);
const FAILED: Color = Color::Indexed(166);
const WATCHING_KEYS: &str =
    "space play  ←→ step  g go to  +- speed  wasd scroll  n/p case  m by hand  q quit";
const HAND_KEYS: &str =
    "arrows move  tab select  enter take  u undo  r restart  m watch the best  q quit";
/// A narrower terminal has no room for the scenario's text.
const LEAST_WIDTH_FOR_SOURCE: u16 = 70;

fn pane(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Style::new().dim())
        .title(format!(" {title} "))
}

fn style_of(fate: Fate) -> Style {
    match fate {
        Fate::Done => Style::new(),
        Fate::Undone => Style::new().dim(),
        Fate::Failed => Style::new().fg(FAILED),
    }
}

impl Player<'_> {
    pub fn draw(&mut self, screen: &mut Frame) {
        let story_height = (screen.area().height / 3).min(10);
        let heights = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(story_height),
            Constraint::Length(1),
        ];
        let [header, middle, story, footer] = Layout::vertical(heights).areas(screen.area());
        let has_source = middle.width >= LEAST_WIDTH_FOR_SOURCE;
        let wanted = (2 * self.shown().layout.cols + 6).clamp(30, 1000) as u16;
        let map_width = if has_source {
            wanted.min(middle.width / 5 * 3).max(middle.width.saturating_sub(108))
        } else {
            middle.width
        };
        let [map, source] =
            Layout::horizontal([Constraint::Length(map_width), Constraint::Fill(1)]).areas(middle);
        let [state, notes] =
            Layout::horizontal([Constraint::Fill(2), Constraint::Fill(3)]).areas(story);

        let in_view = self.draw_map(pane("").inner(map), screen.buffer_mut());
        let recording = &self.shown().recording;
        let in_view = in_view.map(|(first, last)| {
            format!("{} to {}", recording.position(first), recording.position(last))
        });
        screen.render_widget(pane(in_view.as_deref().unwrap_or("grid")), map);
        self.draw_header(screen, header);
        self.draw_source(screen, source);
        let wrapping = |lines| Paragraph::new::<Vec<Line>>(lines).wrap(Wrap { trim: false });
        screen.render_widget(wrapping(self.state()).block(pane("state")), state);
        let (title, lines) = match &self.hand {
            Some(hand) => {
                ("by hand", self.choices(hand, notes.height.saturating_sub(4).max(1).into()))
            }
            None => ("this tick", self.notes()),
        };
        screen.render_widget(wrapping(lines).block(pane(title)), notes);
        screen.render_widget(self.footer(), footer);
    }

    fn draw_header(&self, screen: &mut Frame, area: Rect) {
        let recording = &self.shown().recording;
        let index = self.shown().cursor.frame;
        let tick = recording.frames[index].tick;
        let clock = match (&self.hand, self.is_playing) {
            (Some(_), _) => format!(" tick {tick}, by hand"),
            (None, is_playing) => {
                let doing = if is_playing { "playing" } else { "paused" };
                format!(
                    " tick {tick} of {}, {doing}, {}/s",
                    recording.last().tick,
                    SPEEDS[self.speed]
                )
            }
        };
        let widths = [Constraint::Fill(1), Constraint::Length(clock.len() as u16)];
        let [left, right] = Layout::horizontal(widths).areas(area);
        let title = vec![recording.title.as_str().bold(), format!("  {}", recording.subject).dim()];
        screen.render_widget(Line::from(title), left);
        screen.render_widget(clock.bold(), right);
    }

    fn draw_source(&self, screen: &mut Frame, area: Rect) {
        let reel = self.shown();
        let notes = reel.recording.frames[reel.cursor.frame].notes.iter();
        let stop = reel.recording.ending.line.filter(|_| reel.is_at_end());
        let lit: Vec<(usize, Fate)> = notes
            .map(|note| (note.line, note.fate))
            .chain(stop.map(|line| (line, Fate::Done)))
            .collect();
        let line = |(text, number): (&String, usize)| {
            let has = |fate| lit.contains(&(number, fate));
            let (sign, style) = match () {
                _ if has(Fate::Done) => ('▶', Style::new().bg(DONE).fg(Color::Indexed(231))),
                _ if has(Fate::Failed) => (Fate::Failed.sign(), style_of(Fate::Failed)),
                _ => (' ', Style::new()),
            };
            Line::from(vec![format!("{number:>3}{sign} ").dim(), Span::styled(text.clone(), style)])
        };
        // The view stays on the first lines that ever act, unless the active one is out of it.
        let height = usize::from(area.height.saturating_sub(2));
        let first_notes = reel.recording.frames.iter().find_map(|frame| frame.notes.first());
        let centred = |line: usize| {
            line.saturating_sub(height / 2 + 1).min(self.source.len().saturating_sub(height))
        };
        let usual = centred(first_notes.map_or(0, |note| note.line));
        let hidden = lit
            .last()
            .map(|(line, _)| *line)
            .filter(|line| !(usual + 1..=usual + height).contains(line));
        let lines = self.source.iter().zip(1..).skip(hidden.map_or(usual, centred)).take(height);
        screen.render_widget(
            Paragraph::new(lines.map(line).collect::<Vec<_>>()).block(pane("scenario")),
            area,
        );
    }

    fn state(&self) -> Vec<Line<'_>> {
        let recording = &self.shown().recording;
        let index = self.shown().cursor.frame;
        let line = |(name, value): (String, String)| {
            Line::from(vec![name.bold(), " ".into(), value.into()])
        };
        let omissions =
            recording.omissions.iter().map(|words| Line::from(format!("note: {words}")).dim());
        recording.state(&recording.frames[index]).into_iter().map(line).chain(omissions).collect()
    }

    /// The ending is first, so that a long tick cannot push it out of view.
    fn notes(&self) -> Vec<Line<'_>> {
        let recording = &self.reel.recording;
        let frame = &self.reel.recording.frames[self.reel.cursor.frame];
        let line = |note: &Note| {
            Line::styled(format!("{} {}: {note}", note.fate.sign(), note.line), style_of(note.fate))
        };
        let ending = self.reel.is_at_end().then(|| Line::from(recording.ending.to_string()).bold());
        let more = frame.has_more_notes.then(|| Line::from("… and more"));
        ending.into_iter().chain(frame.notes.iter().map(line)).chain(more).collect()
    }

    fn choices(&self, hand: &Hand, room: usize) -> Vec<Line<'_>> {
        let recording = &hand.reel.recording;
        let option = |(number, figures): (usize, &Vec<_>)| {
            let sign = if number == hand.selected { '▶' } else { ' ' };
            Line::from(format!(
                "{sign} {} of {}: {}",
                number + 1,
                recording.options.len(),
                describe(recording, figures)
            ))
        };
        let options =
            recording.options.iter().enumerate().skip(hand.selected / room * room).take(room);
        let standing =
            hand.comparison(&self.reel.recording).into_iter().filter(|line| !line.is_empty());
        standing.map(|line| Line::from(line).bold()).chain(options.map(option)).collect()
    }

    fn footer(&self) -> Line<'_> {
        match (&self.typed, &self.message, &self.hand) {
            (Some(typed), ..) => Line::from(format!("go to tick: {typed}▏")),
            (_, Some(message), _) => Line::from(one_line(message)).fg(FAILED),
            (.., Some(_)) => Line::from(HAND_KEYS).dim(),
            (.., None) => Line::from(WATCHING_KEYS).dim(),
        }
    }
}
