//! Puts a run's state, a tick's events and the ending into the scenario's own words.

use indexmap::IndexMap;
use itertools::Itertools;

use super::looks::GREEN;
use super::recording::{Ending, EndingKind, Fate, Figure, Note, Role, direction_name, member_name};
use super::text::{LONGEST_NAME, Listing, harmless, one_line, shortened, visible};
use crate::diagnostic::{Span, counted};
use crate::engine::stepper::{Aftermath, Event, Testimony, Verdict};
use crate::ir::{
    self, ActionKind, Comparison, Drawn, Expr, Op, Program, Reason, Run, Slot, Trigger, Type,
};
use crate::value::{Printer, Value};

pub const MOST_NOTES: usize = 40;
/// A larger collection is only counted.
const MOST_ITEMS: usize = 24;
/// A crowd's loads would hide the grid.
const MOST_LOADS: usize = 6;
const LONGEST_LOAD: usize = 24;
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
            let pos = value(own.pos);
            let heading = own.heading.map(value);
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
        let shown = |slot: Slot| match &self.run.sides {
            Some((mover, names)) if *mover == slot => {
                shortened(&names[value(slot).as_int() as usize - 1], LONGEST_NAME)
            }
            _ if self.program.slots[slot].ty.listed_cell().is_some() => {
                brief(&value(slot).field(0))
            }
            _ => brief(&value(slot)),
        };
        slots.map(|slot| (shortened(self.name(slot), LONGEST_NAME), shown(slot))).collect()
    }

    pub fn agents(&self) -> Vec<Role> {
        self.run.agents.iter().map(|agent| self.role(&agent.name, true, true)).collect()
    }

    /// The positions that looks name, and the state's other sets and lists of positions.
    pub fn layers(&self, rank: u8) -> Vec<(Role, Expr)> {
        let holds_positions = |slot: &Slot| match &self.program.slots[*slot].ty {
            Type::Set(item) => item.rank() == Some(rank),
            // An agent's list may be one value for each member.
            Type::List(item) => item.rank() == Some(rank) && !self.name(*slot).contains('.'),
            _ => false,
        };
        let load = |slot| Expr::load(slot, self.program.slots[slot].ty.clone(), Span::default());
        let slots = self.variable_slots().filter(|slot| !self.run.tallies.contains(slot));
        let mut layers: IndexMap<&str, Expr> =
            slots.filter(holds_positions).map(|slot| (self.name(slot), load(slot))).collect();
        for look in &self.run.looks {
            if let Drawn::Positions(positions) = &look.drawn {
                layers.insert(&look.name, positions.clone());
            }
        }
        let varying = self.run.varying_slots();
        let layer = |(name, positions): (&str, Expr)| {
            (self.role(name, false, !positions.reads().is_disjoint(&varying)), positions)
        };
        layers.into_iter().map(layer).collect()
    }

    /// Where a stop wants an agent to be, as in `you.pos == exit`. The map may not show that.
    pub fn goals(&self) -> Vec<(Role, Expr)> {
        let varying = self.run.varying_slots();
        let is_agent =
            |side: &Expr| self.run.agents.iter().any(|agent| side.as_load() == Some(agent.pos));
        let goal = |part: &Expr| {
            let [left, right] = part.as_op(Op::Compare(Comparison::Equal))? else { return None };
            let (_, place) =
                [(left, right), (right, left)].into_iter().find(|(own, _)| is_agent(own))?;
            let role = Role {
                name: "goal".to_owned(),
                colour: Some(GREEN),
                glyph: Some('◎'),
                varies: false,
            };
            place.reads().is_disjoint(&varying).then(|| (role, place.clone()))
        };
        let parts = self.run.conditions().flat_map(|(_, condition)| condition.conjuncts());
        parts.filter_map(goal).collect()
    }

    /// The name, and the latest colour and glyph that the run's looks of that name give.
    fn role(&self, name: &str, is_of_agent: bool, varies: bool) -> Role {
        let looks =
            self.run.looks.iter().rev().filter(|look| {
                look.name == name && matches!(look.drawn, Drawn::Agent) == is_of_agent
            });
        Role {
            name: name.to_owned(),
            colour: looks.clone().find_map(|look| look.colour),
            glyph: looks.clone().find_map(|look| look.glyph).map(visible),
            varies,
        }
    }

    /// For each figure, its own variables in a few words, such as `keys a b`.
    pub fn loads(&self, figures: &[Figure], value: &dyn Fn(Slot) -> Value) -> Vec<String> {
        let load = |figure: &Figure| {
            let owner = &self.run.agents[figure.agent].name;
            let part = |slot: Slot| {
                let name = self.name(slot).strip_prefix(owner)?.strip_prefix('.')?;
                let own = match (value(slot), figure.member) {
                    (Value::List(all), Some(member)) => all.get(member)?.clone(),
                    (own, _) => own,
                };
                match &own {
                    Value::Unset | Value::Bool(false) => None,
                    Value::Bool(true) => Some(name.to_owned()),
                    Value::Set(_) | Value::List(_) => {
                        let items = own.items().ok().filter(|items| !items.is_empty())?;
                        Some(format!("{name} {}", items.iter().take(LONGEST_LOAD).join(" ")))
                    }
                    _ => Some(format!("{name} {}", as_direction(&own))),
                }
            };
            let words = self.variable_slots().filter_map(part).join(", ");
            one_line(&shortened(&words, LONGEST_LOAD))
        };
        if figures.len() > MOST_LOADS { Vec::new() } else { figures.iter().map(load).collect() }
    }

    /// What a failed requirement has in common with others that failed in the same way.
    pub fn reason(&self, event: &Event) -> String {
        match event.site.action.kind {
            ActionKind::Require(_, Reason::Wall(_)) => "a wall".to_owned(),
            ActionKind::Require(_, Reason::Edge(_) | Reason::Outside) => "the edge".to_owned(),
            _ => self.listing.code(event.site.action.span),
        }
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
    pub fn note(&self, events: &[Event]) -> Option<Note> {
        let event = events.last()?;
        let site = &event.site;
        let value = &event.value;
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
            ActionKind::Change(slot, ..) if *value != Value::Unset => {
                self.target(event).unwrap_or_default() + &self.assigned(*slot, value)
            }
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
        let rest = self.listing.slice(Span { end: span.end + 200, ..span }).lines().next()?;
        let after = rest.get(span.end - span.start..).unwrap_or_default().trim_start();
        let is_inside = span.start < condition.start && condition.end <= span.end;
        if after.starts_with("=>") || after.starts_with("if ") {
            let head = rest.split("=>").next()?.trim_end();
            return holds.then(|| (format!("match {}", harmless(&shortened(head, 60))), ""));
        }
        (is_inside && (rest.starts_with("if ") || rest.starts_with("if("))).then(|| {
            let head = rest.split(" {").next().unwrap_or(rest);
            let code = self.listing.code(span.opening(head.len()));
            (code, if holds { "yes" } else { "no" })
        })
    }

    /// Which cell or which other member a statement has changed, where its text does not say.
    fn target(&self, event: &Event) -> Option<String> {
        let ActionKind::Change(_, ir::Change::Store(key), _) = &event.site.action.kind else {
            return None;
        };
        let (target, Type::Agent(group)) = (event.target.as_ref()?, &key.ty) else {
            return Some(format!("at {}, ", event.target.as_ref()?));
        };
        let member = Some(target.as_int() as usize);
        let is_actor =
            event.site.agent.is_some_and(|(agent, _)| agent == *group) && event.member == member;
        (!is_actor).then(|| format!("for {}, ", member_name(&self.run.agents[*group].name, member)))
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
                let words = format!("error: {}", one_line(&fault.message));
                let fault = fault.clone();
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
            let code = self.listing.slice(stop.span);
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
