//! Puts a run's state, a tick's events and the ending into the scenario's own words.

use super::recording::{Ending, EndingKind, Fate, Figure, Note, direction_name, member_name};
use super::text::{LONGEST_NAME, Listing, harmless, one_line, shortened};
use crate::diagnostic::{Span, counted};
use crate::engine::stepper::{Aftermath, Event, Testimony, Verdict};
use crate::ir::{self, ActionKind, Program, Reason, Run, Slot, Trigger, Type};
use crate::value::{Point, Printer, Value};

const MOST_NOTES: usize = 40;
/// A larger collection is only counted.
const MOST_ITEMS: usize = 24;
pub const LONGEST_RESULT: usize = 4000;

pub struct Narrator<'p> {
    pub program: &'p Program,
    pub listing: &'p Listing,
    pub run: &'p Run,
}

pub fn printed(value: &Value) -> String {
    Printer { value, knows_never: true }.to_string()
}

fn brief(value: &Value) -> String {
    let count = match value {
        Value::List(items) => items.len(),
        Value::Set(set) => set.len(),
        Value::Map(map) => map.len(),
        Value::Grid(grid) => return format!("a grid of {}", grid.shape),
        Value::Int(_) => return printed(value),
        _ => 0,
    };
    if count > MOST_ITEMS { counted(count, "item") } else { one_line(&value.quoted()) }
}

/// As `brief`, with a direction by its name.
fn as_direction(value: &Value) -> String {
    let name = if let Value::Pair(..) = value { direction_name(value.as_point()) } else { None };
    name.map_or_else(|| brief(value), str::to_owned)
}

impl Narrator<'_> {
    fn name(&self, slot: Slot) -> &str {
        &self.program.slots[slot].name
    }

    /// The run's name, with the arguments that are not constants.
    pub fn subject(&self, args: &[Value]) -> String {
        let given = self.run.parameters.iter().zip(args);
        let given = given.map(|(slot, value)| format!(", {} = {}", self.name(*slot), brief(value)));
        self.run.describe().trim_matches('`').to_owned() + &given.collect::<String>()
    }

    pub fn figures(&self, value: &dyn Fn(Slot) -> Value) -> Vec<Figure> {
        let mut figures = Vec::new();
        for (agent, own) in self.run.agents.iter().enumerate() {
            let (pos, heading) = (value(own.pos), own.heading.map(value));
            let members = match (own.group, &pos) {
                (_, Value::Unset) => Vec::new(),
                (None, _) => vec![None],
                (Some(group), _) => {
                    let members = value(group.members);
                    members.as_list().iter().map(|member| Some(member.as_int() as usize)).collect()
                }
            };
            for member in members {
                let point =
                    |all: &Value| member.map_or(all, |member| &all.as_list()[member]).as_point();
                let heading = heading.as_ref().map(point);
                figures.push(Figure { agent, member, at: point(&pos), heading });
            }
        }
        figures
    }

    /// The state and the tallies that have names, apart from the grid and what figures show.
    fn variable_slots(&self) -> impl Iterator<Item = Slot> {
        let is_drawn = |slot: Slot| {
            let of_agent = |agent: &ir::Agent| {
                let members = agent.group.map(|group| group.members);
                [Some(agent.pos), agent.heading, members].contains(&Some(slot))
            };
            self.run.grid == Some(slot) || self.run.agents.iter().any(of_agent)
        };
        let slots = self.run.state_slots().chain(self.run.tallies.iter().copied());
        slots.filter(move |slot| !is_drawn(*slot) && !self.name(*slot).is_empty())
    }

    pub fn variables(&self, value: &dyn Fn(Slot) -> Value) -> Vec<(String, String)> {
        let slots = self.variable_slots().filter(|slot| value(*slot) != Value::Unset);
        slots.map(|slot| (shortened(self.name(slot), LONGEST_NAME), brief(&value(slot)))).collect()
    }

    /// The state's sets and lists of positions. An agent's list may be one value for each member.
    pub fn token_slots(&self, rank: u8) -> Vec<Slot> {
        let holds_positions = |slot: &Slot| match &self.program.slots[*slot].ty {
            Type::Set(item) => item.rank() == Some(rank),
            Type::List(item) => item.rank() == Some(rank) && !self.name(*slot).contains('.'),
            _ => false,
        };
        let slots = self.variable_slots().filter(|slot| !self.run.tallies.contains(slot));
        slots.filter(holds_positions).collect()
    }

    pub fn tokens(slots: &[Slot], value: &dyn Fn(Slot) -> Value) -> Vec<(usize, Point)> {
        let mut tokens = Vec::new();
        for (kind, positions) in slots.iter().map(|slot| value(*slot)).enumerate() {
            let items = Some(positions).filter(|positions| *positions != Value::Unset);
            let items = items.and_then(|positions| positions.items().ok()).unwrap_or_default();
            tokens.extend(items.iter().map(|position| (kind, position.as_point())));
        }
        tokens
    }

    /// The notes, and whether there would have been more.
    pub fn notes(&self, testimony: &Testimony) -> (Vec<Note>, bool) {
        let is_one_statement = |one: &Event, next: &Event| {
            let identity = |event: &Event| {
                (event.site.action.span, event.site.agent, event.member, event.is_kept)
            };
            let is_test = |event: &Event| matches!(event.site.action.kind, ActionKind::If(..));
            identity(one) == identity(next)
                && fate(one) != Fate::Failed
                && !is_test(one)
                && !is_test(next)
        };
        let statements = testimony.events.chunk_by(is_one_statement);
        let mut notes: Vec<Note> =
            statements.filter_map(|events| self.note(events)).take(MOST_NOTES + 1).collect();
        let has_more = testimony.is_cut || notes.len() > MOST_NOTES;
        notes.truncate(MOST_NOTES);
        (notes, has_more)
    }

    /// One note for the events that one statement gave in a row.
    fn note(&self, events: &[Event]) -> Option<Note> {
        let event = events.last()?;
        let (site, value) = (&event.site, &event.value);
        let mut code = self.listing.code(site.action.span);
        let mut detail = match &site.action.kind {
            ActionKind::Require(_, Reason::Stated) => "false".to_owned(),
            ActionKind::Require(_, Reason::Wall(_)) => format!("wall at {value}"),
            ActionKind::Require(_, Reason::Edge(_)) => format!("{value} is off the grid"),
            ActionKind::Require(_, Reason::Outside) => "it has left the grid".to_owned(),
            ActionKind::If(condition, ..) => {
                let detail;
                (code, detail) = self.branch(site.action.span, condition.span, value.as_bool())?;
                detail.to_owned()
            }
            ActionKind::Choose(..) => as_direction(value),
            ActionKind::Change(slot, ..) if *value != Value::Unset => self.assigned(*slot, value),
            _ => String::new(),
        };
        let times = events.iter().filter(|own| std::ptr::eq(own.site.action, site.action)).count();
        if times > 1 {
            detail = format!("{times} times{}{detail}", if detail.is_empty() { "" } else { ", " });
        }
        Some(Note {
            line: self.listing.line_of(site.action.span),
            actor: site
                .agent
                .map(|(agent, _)| member_name(&self.run.agents[agent].name, event.member)),
            rules: site.rules.iter().map(|rule| shortened(rule, LONGEST_NAME)).collect(),
            code,
            detail,
            fate: fate(event),
        })
    }

    /// The code and the detail for a written `if`, or for the arm that a `match` took. The checker
    /// adds tests of its own, which get none.
    fn branch(&self, span: Span, condition: Span, holds: bool) -> Option<(String, &'static str)> {
        let rest = self.listing.slice(span.start, span.end + 200).lines().next()?;
        let after = rest.get(span.end - span.start..).unwrap_or_default().trim_start();
        let is_inside = span.start < condition.start && condition.end <= span.end;
        if after.starts_with("=>") || after.starts_with("if ") {
            let head = rest.split("=>").next()?.trim_end();
            return holds.then(|| (format!("match {}", harmless(&shortened(head, 60))), ""));
        }
        (is_inside && (rest.starts_with("if ") || rest.starts_with("if("))).then(|| {
            let head = rest.split(" {").next().unwrap_or(rest);
            let code = self.listing.code(Span::new(span.start, span.start + head.len()));
            (code, if holds { "yes" } else { "no" })
        })
    }

    fn assigned(&self, slot: Slot, value: &Value) -> String {
        let agents = &self.run.agents;
        match () {
            _ if agents.iter().any(|agent| agent.pos == slot) => format!("to {value}"),
            _ if agents.iter().any(|agent| agent.heading == Some(slot)) => {
                format!("facing {}", as_direction(value))
            }
            _ if self.run.cost.is_some_and(|cost| cost.tick == slot) => {
                format!("{} in this tick", brief(value))
            }
            _ => format!("now {}", brief(value)),
        }
    }

    /// `last` is the tick of the last frame.
    pub fn ending(&self, aftermath: &Aftermath, last: i64) -> Ending {
        let (stop, result) = match &aftermath.verdict {
            Verdict::Failed(fault) => {
                let line = fault.labels.first().map(|(span, _)| self.listing.line_of(*span));
                let (words, fault) =
                    (format!("error: {}", one_line(&fault.message)), fault.clone());
                return Ending {
                    kind: EndingKind::Error,
                    line,
                    words,
                    fault: Some(fault),
                    ..Ending::default()
                };
            }
            Verdict::Stopped(stop, result) => (*stop, result),
            Verdict::GoesOn => return unfinished(last),
        };
        let mut ending = self.stopped(stop);
        ending.result = Some(shortened(&printed(result), LONGEST_RESULT));
        if ending.kind == EndingKind::On(ir::Ending::Cycle) {
            let [start, length] = [self.run.cycle_start, self.run.cycle_length]
                .map(|slot| aftermath.value(slot).as_int());
            ending.cycle = Some((start, length));
        }
        ending
    }

    pub fn stopped(&self, stop: usize) -> Ending {
        let stop = &self.run.stops[stop];
        let (kind, words) = match &stop.trigger {
            Trigger::When(_) => (EndingKind::When, None),
            Trigger::At(_) => (EndingKind::At, None),
            Trigger::On(ending) => {
                (EndingKind::On(*ending), Some(format!("stop on {}", ending.word())))
            }
        };
        let written = || {
            let code = self.listing.slice(stop.span.start, stop.span.end);
            one_line(code.split("=>").next().unwrap_or(code))
        };
        let line = Some(self.listing.line_of(stop.span));
        Ending { kind, line, words: words.unwrap_or_else(written), ..Ending::default() }
    }
}

pub fn unfinished(last: i64) -> Ending {
    let words = format!("the run goes on after tick {last}");
    Ending { kind: EndingKind::Unfinished, words, ..Ending::default() }
}

fn fate(event: &Event) -> Fate {
    match event.site.action.kind {
        ActionKind::Require(..) => Fate::Failed,
        _ if event.is_kept => Fate::Done,
        _ => Fate::Undone,
    }
}
