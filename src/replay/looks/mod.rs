//! Decides how each kind of cell and each agent is drawn, from the part that it plays in the run.

mod census;
mod legend;
mod palette;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::board::{Cell, Tile};
use super::recording::{EndingKind, Figure, Recording, Token};
use super::sheet::{Patch, WALL_SHADES};
use super::text::alone;
use crate::ir::Look;
use crate::value::NEVER;
use census::{cells_under, census, start_marks};
pub use legend::{Key, Sample};
use palette::{ALONE, BESIDE_AGENTS, BESIDE_HEAT, BLUE};
pub use palette::{
    Colour, FAINT_INK, FLOOR, GREEN, HEAT_STEPS, INK, WALL, WHITE, figure_colour, heat, heat_step,
    ink_on, layer_colour, mixed, refusal_colour, trail_colour,
};

/// The tokens that are drawn at all, with the boxes under the glyphs.
pub fn stacked(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &Token> {
    let shown = tokens.iter().filter(|token| token.glyph != Some(' '));
    shown
        .clone()
        .filter(|token| token.glyph.is_none())
        .chain(shown.filter(|token| token.glyph.is_some()))
}

/// What a figure with no heading and no glyph shows: its number, or its name's first letter.
pub fn initial(recording: &Recording, figure: &Figure) -> String {
    let letter: String = recording.agents[figure.agent].name.chars().take(1).collect();
    figure.member.map_or(letter.to_uppercase(), |member| member.to_string())
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Style {
    /// `None` for the floor, on which arrival times show.
    pub fill: Option<Colour>,
    pub glyph: String,
    /// A letter gives way to the trail through its cell.
    pub is_in_corner: bool,
    /// Whether arrival times show in place of the fill.
    pub is_shade: bool,
}

impl Style {
    /// The colour of the square, if its arrival time has this one.
    pub fn fill_over(&self, warmth: Option<Colour>) -> Option<Colour> {
        if self.is_shade { warmth.or(self.fill) } else { self.fill.or(warmth) }
    }
}

/// How much of the walls' colour covers a square that stands for several cells, from 0 to 1.
pub fn darkness(patch: Patch) -> f32 {
    f32::from(patch.shade) / f32::from(WALL_SHADES)
}

pub struct Looks {
    styles: BTreeMap<Cell, Style>,
    declared: Vec<Look>,
    /// The kinds of cell that are walls wherever and whenever they are seen, the commonest first.
    wall_kinds: Vec<Cell>,
    has_agents: bool,
    /// Whether the medium can show a glyph.
    can_show: fn(char) -> bool,
    /// The kinds that only mark where an agent or a set starts, and are floor from then on.
    start_marks: Vec<Cell>,
    /// What a map of text shows in their place.
    floor: Cell,
    /// The kinds that have a colour of their own, with their names.
    legend: Vec<(Colour, String)>,
}

fn name_of(cell: Cell, can_show: fn(char) -> bool) -> String {
    match cell {
        Cell::Char(character) if !can_show(character) => format!("U+{:04X}", u32::from(character)),
        _ => cell.quoted(),
    }
}

fn amount(cell: Cell) -> Option<i64> {
    match cell {
        Cell::Char(digit) => digit.to_digit(10).map(i64::from),
        // As an end of the scale, `never` would give all other cells one shade.
        Cell::Number(number) if number.unsigned_abs() != NEVER as u64 => Some(number),
        _ => None,
    }
}

impl Looks {
    /// Where glyphs are too small to be read, or cannot be shown, more kinds get a colour.
    pub fn new(recording: &Recording, shows_glyphs: bool, can_show: fn(char) -> bool) -> Self {
        let kinds = census(recording);
        let has_agents = !recording.agents.is_empty();
        let mut wall_kinds: Vec<_> = kinds.iter().filter(|(_, kind)| !kind.is_ever_open).collect();
        tiny_sort::stable::sort_by_key(&mut wall_kinds, |(_, kind)| Reverse(kind.at_first));
        let wall_kinds = wall_kinds.into_iter().map(|(cell, _)| *cell);
        let mut looks = Self {
            styles: BTreeMap::new(),
            declared: recording.looks.clone(),
            wall_kinds: wall_kinds.collect(),
            has_agents,
            can_show,
            floor: [' ', '·', '\u{3000}']
                .map(Cell::Char)
                .into_iter()
                .find(|cell| kinds.contains_key(cell))
                .unwrap_or_default(),
            start_marks: start_marks(recording, &kinds),
            legend: Vec::new(),
        };
        let open = || kinds.iter().filter(|(_, kind)| kind.is_ever_open);
        let amounts: Vec<i64> = open().filter_map(|(cell, _)| amount(*cell)).collect();
        let is_scale = amounts.len() > 4 || amounts.len() > 1 && !amounts.contains(&0);
        let under = |figures: &[Figure]| cells_under(recording, figures.iter().map(|own| own.at));
        let starts = under(&recording.frames[0].figures);
        let mut goals = under(&recording.last().figures);
        goals.retain(|_| recording.layers.is_empty() && recording.ending.kind == EndingKind::When);
        let mut colours = match () {
            _ if recording.searches => &BESIDE_HEAT[..],
            _ if has_agents => &BESIDE_AGENTS,
            _ => &ALONE,
        }
        .iter()
        .cycle();
        let is_unshowable = |cell: &&Cell| matches!(cell, Cell::Char(own) if !can_show(*own));
        for cell in looks.wall_kinds.iter().filter(is_unshowable) {
            let fill = colours.next().map(|colour| mixed(WALL, *colour, 0.45));
            looks.styles.insert(*cell, Style { fill, ..Style::default() });
            let fill = looks.style(Tile { cell: *cell, is_wall: true }).fill;
            looks.legend.extend(fill.map(|fill| (fill, name_of(*cell, can_show))));
        }
        for (cell, kind) in open() {
            let is_start = !kind.is_written
                && starts.iter().filter(|own| *own == cell).count() >= kind.at_first;
            let is_capital = matches!(cell, Cell::Char('A'..='Z'));
            let is_landmark = kind.at_first == 1 && (is_capital || goals.contains(cell));
            let mut style = Style { glyph: cell.to_string(), ..Style::default() };
            match (cell, amount(*cell)) {
                (_, Some(amount)) if is_scale => {
                    let (low, high) = (amounts[0] as f32, amounts[amounts.len() - 1] as f32);
                    let share =
                        ((amount as f32 - low) / (high - low).max(1.0) * 15.0).round() / 15.0;
                    style.fill =
                        Some(mixed(FLOOR, if has_agents { 0xB4BCC8 } else { BLUE }, share));
                    style.is_shade = true;
                }
                (Cell::Absent | Cell::Char('.' | ' ' | '·' | '\u{3000}'), _) | (_, Some(0)) => {
                    style.glyph.clear()
                }
                _ if looks.start_marks.contains(cell) => style.glyph.clear(),
                _ if is_start => {}
                _ if kind.is_written || !has_agents => style.fill = colours.next().copied(),
                _ if is_landmark && recording.searches => {
                    style.fill = Some(mixed(GREEN, WHITE, 0.5))
                }
                _ if kind.is_ever_wall => style.fill = Some(0xC9CFD8),
                _ if !shows_glyphs || !style.glyph.chars().all(can_show) => {
                    style.fill = colours.next().map(|colour| mixed(*colour, WHITE, 0.6))
                }
                _ => {}
            }
            looks.styles.insert(*cell, style);
            let style = looks.style(Tile { cell: *cell, is_wall: false });
            let is_explained = style.is_shade || shows_glyphs && style.glyph == cell.to_string();
            looks.legend.extend(
                style.fill.filter(|_| !is_explained).map(|fill| (fill, name_of(*cell, can_show))),
            );
        }
        looks
    }

    pub fn style(&self, Tile { cell, is_wall }: Tile) -> Style {
        let mut style = self.styles.get(&cell).cloned().unwrap_or_default();
        let is_plain_wall = self.wall_kinds.contains(&cell);
        if is_wall {
            // A drawn wall, such as `─` or a tree, keeps its glyph even if it is the commonest.
            let is_drawing = matches!(cell, Cell::Char(own) if !own.is_ascii());
            let has_glyph = is_plain_wall && (is_drawing || self.wall_kinds[0] != cell);
            let glyph = if has_glyph && cell != Cell::Char('█') {
                cell.to_string()
            } else {
                String::new()
            };
            let fill = style.fill.filter(|_| is_plain_wall).or(Some(WALL));
            style = Style { fill, glyph, ..Style::default() };
        }
        // A wall that comes and goes keeps the look of a wall while it stands.
        for look in self.declared_for(cell).filter(|_| !is_wall || is_plain_wall) {
            style.fill = look.colour.or(style.fill);
            style.is_shade = style.is_shade && look.colour.is_none();
            style.glyph =
                look.glyph.map_or(style.glyph, |glyph| glyph.to_string().trim().to_owned());
        }
        if !style.glyph.chars().all(self.can_show) {
            style.glyph.clear();
        }
        style.is_in_corner =
            self.has_agents && !is_wall && style.glyph.chars().any(|c| c.is_ascii_alphanumeric());
        style
    }

    /// An open cell in a map of text, which has no colours to tell it by.
    pub fn in_text(&self, cell: Cell) -> String {
        let glyph = self.declared_for(cell).filter_map(|look| look.glyph).last();
        match glyph {
            Some(glyph) if glyph != ' ' => alone(glyph),
            Some(_) if self.declared_for(cell).all(|look| look.colour.is_none()) => {
                self.floor.to_string()
            }
            _ if self.start_marks.contains(&cell) => self.floor.to_string(),
            _ => cell.to_string(),
        }
    }

    fn declared_for(&self, cell: Cell) -> impl Iterator<Item = &Look> {
        let code = match cell {
            Cell::Char(character) => Some(u32::from(character).into()),
            Cell::Number(number) => Some(number),
            Cell::Absent => None,
        };
        self.declared.iter().filter(move |look| code.is_some_and(|code| look.cells.contains(&code)))
    }
}
