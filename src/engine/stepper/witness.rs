//! Notes what the interpreter does in a tick, backtracking included.
//!
//! Each event names the one before it, and the latest is kept in a slot. Undoing an alternative
//! restores that slot like any other, so the chain from it is exactly what took effect.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::engine::Machine;
use crate::ir::{Action, ActionKind, Change, Label, Reason, Run, Slot, Type};
use crate::value::Value;

/// A `repeat` can go round millions of times in one tick.
const MOST_EVENTS: usize = 4096;

/// Something that a tick did or tried.
pub struct Event<'p> {
    pub site: Site<'p>,
    /// The member of a group that was acting.
    pub member: Option<usize>,
    /// What was assigned, chosen or tested, or the position that was refused.
    pub value: Value,
    /// The member whose field was set, or the position of the listed cell that was.
    pub target: Option<Value>,
    pub is_kept: bool,
    before: Option<usize>,
}

/// A place in the tick, with the agent and the rules around it.
#[derive(Clone)]
pub struct Site<'p> {
    pub action: &'p Action,
    pub agent: Option<(usize, Option<Slot>)>,
    pub rules: Vec<&'p str>,
}

pub struct Witness<'p> {
    /// By the address of the action that triggers them. A choice is seen from inside its block.
    sites: HashMap<usize, Vec<Site<'p>>>,
    run: &'p Run,
    latest: Slot,
    events: Vec<Event<'p>>,
    /// The last event of an outcome that was passed over, while its events are still here.
    rejected: Option<usize>,
    pub is_full: bool,
}

fn address(action: &Action) -> usize {
    std::ptr::from_ref(action).addr()
}

impl<'p> Witness<'p> {
    pub fn new(run: &'p Run, latest: Slot) -> Self {
        let sites = HashMap::default();
        let mut witness =
            Self { sites, run, latest, events: Vec::new(), rejected: None, is_full: false };
        witness.add_sites(&run.tick, None, &[]);
        witness
    }

    fn add_sites(
        &mut self,
        block: &'p [Action],
        agent: Option<(usize, Option<Slot>)>,
        rules: &[&'p str],
    ) {
        for action in block {
            let mut agent = agent;
            let mut rules = rules.to_vec();
            let trigger = match &action.kind {
                ActionKind::Labelled(Label::Agent(index, member), _) => {
                    agent = Some((*index, *member));
                    None
                }
                ActionKind::Labelled(Label::Rule(name), _) => {
                    rules.push(name);
                    None
                }
                // A step that changes nothing is a `wait`, which is over once it has been tested.
                ActionKind::Labelled(Label::Step, body) => {
                    let is_wait = !Action::any(body, &|inner| inner.changes().is_some());
                    is_wait.then_some(action)
                }
                ActionKind::Choose(_, _, body) => body.first(),
                ActionKind::Change(..)
                | ActionKind::Require(..)
                | ActionKind::If(..)
                | ActionKind::Cells { .. }
                | ActionKind::Rewrite(..) => Some(action),
                _ => None,
            };
            if let Some(trigger) = trigger {
                let site = Site { action, agent, rules: rules.clone() };
                self.sites.entry(address(trigger)).or_default().push(site);
            }
            action.parts().1.into_iter().for_each(|inner| self.add_sites(inner, agent, &rules));
        }
    }

    fn latest(&self, machine: &Machine) -> Option<usize> {
        usize::try_from(machine.slots[self.latest].as_int()).ok()
    }

    fn chain(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(last, |index| self.events[*index].before)
    }

    /// Forgets the part of a rejected outcome that backtracking has undone.
    fn forget_rejected(&mut self, latest: Option<usize>) {
        let rejected = self.rejected.take();
        if let Some(first) = self.chain(rejected).take_while(|index| Some(*index) > latest).last() {
            self.events.truncate(first);
        }
    }

    pub fn begin_tick(&mut self, machine: &mut Machine) {
        machine.slots[self.latest] = Value::Int(-1);
        self.is_full = false;
    }

    /// The outcome that the machine has reached is not the wanted one.
    pub fn reject_outcome(&mut self, latest: &Value) {
        let latest = usize::try_from(latest.as_int()).ok();
        self.forget_rejected(latest);
        self.rejected = latest;
    }

    pub fn end_tick(&mut self, machine: &Machine) -> Vec<Event<'p>> {
        let latest = self.latest(machine);
        self.forget_rejected(latest);
        let kept: Vec<usize> = self.chain(latest).collect();
        kept.into_iter().for_each(|index| self.events[index].is_kept = true);
        std::mem::take(&mut self.events)
    }
}

impl Machine<'_> {
    /// Called once a simple action is done, and before one with a block begins.
    #[cold]
    pub(in crate::engine) fn testify(&mut self, action: &Action, has_failed: bool) {
        let Some(mut witness) = self.witness.take() else { return };
        for site in witness.sites.get(&address(action)).cloned().unwrap_or_default() {
            let Some(mut value) = self.evidence(site.action, has_failed) else { continue };
            let before = witness.latest(self);
            witness.forget_rejected(before);
            if witness.events.len() == MOST_EVENTS {
                witness.is_full = true;
                break;
            }
            let member = site.agent.and_then(|(_, member)| member);
            let member = member.map(|slot| self.slots[slot].as_int() as usize);
            match site.action.kind {
                ActionKind::Require(_, Reason::Stated) => {
                    let agent = site.agent.map_or(0, |(agent, _)| agent);
                    value = self.position(witness.run, agent, member).unwrap_or_default();
                }
                ActionKind::Require(..) => {}
                _ => self.set(witness.latest, Value::count(witness.events.len())),
            }
            let target = self.target(site.action);
            witness.events.push(Event { site, member, value, target, is_kept: false, before });
        }
        self.witness = Some(witness);
    }

    fn position(&self, run: &Run, agent: usize, member: Option<usize>) -> Option<Value> {
        match &self.slots[run.agents.get(agent)?.pos] {
            Value::List(all) => all.get(member?).cloned(),
            position => Some(position.clone()),
        }
    }

    fn target(&mut self, action: &Action) -> Option<Value> {
        let ActionKind::Change(slot, Change::Store(key), _) = &action.kind else { return None };
        if self.program.slots[*slot].ty.listed_cell().is_none() {
            return matches!(key.ty, Type::Agent(_)).then(|| self.eval(key).ok())?;
        }
        let index = usize::try_from(self.eval(key).ok()?.as_int()).ok()?;
        Some(self.slots[*slot].field(0).as_grid().shape.position(index))
    }

    /// `None` if the action is not worth an event.
    fn evidence(&mut self, action: &Action, has_failed: bool) -> Option<Value> {
        let is_shown = |slot: &Slot| {
            let name = &self.program.slots[*slot].name;
            !name.is_empty() && !name.starts_with("was(") && action.span != Span::default()
        };
        match &action.kind {
            ActionKind::Require(..) if !has_failed => None,
            ActionKind::Require(_, Reason::Edge(slot) | Reason::Wall(slot)) => {
                Some(self.slots[*slot].clone())
            }
            ActionKind::If(condition, ..) => self.eval(condition).ok(),
            ActionKind::Choose(slot, ..) | ActionKind::Change(slot, ..) if !is_shown(slot) => None,
            ActionKind::Change(slot, Change::Store(key), _)
                if let ty = &self.program.slots[*slot].ty
                    && (matches!(ty, Type::List(_)) || ty.listed_cell().is_some()) =>
            {
                let index = usize::try_from(self.eval(key).ok()?.as_int()).ok();
                let list = if ty.listed_cell().is_some() {
                    self.slots[*slot].field(1)
                } else {
                    self.slots[*slot].clone()
                };
                Some(index.and_then(|index| list.as_list().get(index).cloned()).unwrap_or_default())
            }
            // Holding a collection would make its next change a copy.
            ActionKind::Choose(slot, ..) | ActionKind::Change(slot, Change::Replace, _)
                if self.program.slots[*slot].ty.is_flat() =>
            {
                Some(self.slots[*slot].clone())
            }
            _ => Some(Value::Unset),
        }
    }
}
