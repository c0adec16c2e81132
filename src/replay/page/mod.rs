//! The run as one web page: the recording as JSON, with the script and the styles that play it.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::board::Tile;
use super::layout::Layout;
use super::looks::{self, Colour, HEAT_STEPS, Looks, Style};
use super::recording::{Figure, Frame, Note, Recording, price};
use super::text::{inert_json, marked_up};
use super::{Budget, Replayer};

pub const BUDGET: Budget = Budget { frames: 3_000, items: 100_000, tracks: 0 };
const MOST_SQUARES: i64 = 200;
const MOST_LINES: usize = 2_000;

fn css(colour: Colour) -> String {
    format!("#{colour:06x}")
}

struct Encoder<'r> {
    recording: &'r Recording,
    layout: Layout,
    looks: Looks,
    tiles: IndexSet<Tile>,
}

/// The file, and what it leaves out.
pub fn html(replayer: &Replayer, recording: &Recording) -> (Vec<u8>, Vec<String>) {
    let layout = Layout::fitted(recording, MOST_SQUARES);
    let mut omissions = layout.omissions(recording);
    let mut source = replayer.listing.rules(recording.last_line());
    if source.len() > MOST_LINES {
        source.truncate(MOST_LINES);
        omissions.push(format!("only the scenario's first {MOST_LINES} lines are shown"));
    }
    let looks =
        Looks::new(recording, &layout.first_tiles(recording), layout.rows.max(layout.cols) <= 36);
    let data =
        Encoder { recording, layout, looks, tiles: IndexSet::new() }.data(&source, &omissions);
    // One pass over the template, so that no inserted text is taken for a placeholder.
    let fill = |part: &str| match part {
        "title" => marked_up(&recording.title),
        "style" => format!("<style>\n{}</style>", include_str!("player.css")),
        "data" => format!(
            r#"<script type="application/json" id="recording">{}</script>"#,
            inert_json(&data)
        ),
        "script" => format!(
            "<script type=\"module\">\n{}{}</script>",
            include_str!("grid.js"),
            include_str!("player.js")
        ),
        markup => markup.to_owned(),
    };
    let page: String = include_str!("player.html").split("%%").map(fill).collect();
    (page.into_bytes(), omissions)
}

impl Encoder<'_> {
    /// `types.d.ts` describes this to the script.
    fn data(mut self, source: &[String], omissions: &[String]) -> Json {
        let (recording, sources) = (self.recording, self.layout.sources(self.recording));
        let mut style_of = |source: &Option<usize>| {
            source.map(|index| self.tiles.insert_full(recording.tiles[index]).0)
        };
        let squares: Json = sources.iter().map(&mut style_of).collect();
        let frames: Json =
            recording.frames.iter().map(|frame| self.frame(frame, &sources)).collect();
        let (layout, ending) = (&self.layout, &recording.ending);
        let style = |tile: &Tile| {
            let Style { fill, glyph, is_in_corner, is_shade } = self.looks.style(*tile);
            let ink = fill.map(looks::ink_on).map(css);
            json!({
                "fill": fill.map(css), "ink": ink, "glyph": glyph, "inCorner": is_in_corner,
                "isShade": is_shade, "isPlainWall": fill == Some(looks::WALL),
            })
        };
        let levels =
            (layout.extent.low[0]..=layout.extent.high[0]).filter(|_| layout.extent.rank == 3);
        let key = |(colour, name)| json!({ "colour": css(colour), "name": name });
        let level = |level: i64| json!({ "number": level, "corner": layout.corner(level) });
        let tokens = recording
            .token_kinds
            .iter()
            .enumerate()
            .map(|(kind, name)| (looks::token_colour(kind), name.clone()));
        let mut cast = recording.frames[0].figures.clone();
        cast.dedup_by_key(|figure| figure.key());
        let cast = cast
            .iter()
            .take(6)
            .map(|figure| (looks::figure_colour(recording, figure), recording.name(figure)));
        let legend = cast.chain(tokens).chain(self.looks.legend.iter().cloned()).take(20);
        let arrivals =
            if recording.arrivals.is_empty() { Vec::new() } else { layout.arrivals(recording) };
        json!({
            "subject": recording.subject,
            "source": source,
            "rows": layout.rows,
            "cols": layout.cols,
            "levels": Json::from_iter(levels.map(level)),
            "wraps": recording.wraps,
            "keepsTrail": recording.keeps_trail(),
            "styles": Json::from_iter(self.tiles.iter().map(style)),
            "squares": squares,
            "arrivals": Json::from_iter(arrivals.into_iter().map(|cost| cost.map(price))),
            "heat": Json::from_iter((0..HEAT_STEPS).map(looks::heat).map(css)),
            "legend": Json::from_iter(legend.map(key)),
            "frames": frames,
            "ending": {
                "kind": ending.kind.word(), "line": ending.line,
                "words": ending.words, "result": ending.result,
            },
            "omissions": omissions,
        })
    }

    fn frame(&mut self, frame: &Frame, sources: &[Option<usize>]) -> Json {
        let (recording, layout) = (self.recording, &self.layout);
        let mut changes = Vec::new();
        for change in &frame.changes {
            let square = layout.square(recording.extent.point(change.index));
            if let Some(square) = square.filter(|square| sources[*square] == Some(change.index)) {
                let [old, new] =
                    [change.old, change.new].map(|tile| self.tiles.insert_full(tile).0);
                changes.push([square, old, new]);
            }
        }
        let figure = |figure: &Figure| {
            json!({
                "name": recording.name(figure),
                "at": layout.place(figure.at),
                "heading": figure.heading.map(|[_, row, col]| [col, row]),
                "colour": css(looks::figure_colour(recording, figure)),
                "trail": css(looks::trail_colour(recording, figure, frame.tick)),
            })
        };
        let token = |(kind, point): &(usize, _)| {
            json!([layout.place(*point), css(looks::token_colour(*kind))])
        };
        let note = |note: &Note| {
            let (fate, text) = (note.fate.word(), note.to_string());
            json!({ "line": note.line, "fate": fate, "text": text })
        };
        json!({
            // As text, because a script's numbers stop being exact before ticks do.
            "tick": frame.tick.to_string(),
            "spent": frame.spent,
            "figures": Json::from_iter(frame.figures.iter().map(figure)),
            "tokens": Json::from_iter(frame.tokens.iter().map(token)),
            "state": recording.state(frame),
            "notes": Json::from_iter(frame.notes.iter().map(note)),
            "hasMoreNotes": frame.has_more_notes,
            "changes": changes,
        })
    }
}
