//! The interpreter's state space: every state is kept whole.

use indexmap::IndexMap;

use super::Flow;
use super::encoder::{Encoder, Encoding};
use crate::diagnostic::Fallible;
use crate::drivers::Schedule;
use crate::drivers::search::{self, Edge, Node, ROOT, admit_states};
use crate::engine::{Machine, Moment};
use crate::ir::{Edges, Run, Slot, Survey, SurveyKind, split_closing_tests};
use crate::value::{Map, Set, Value};

pub struct Space<'s, 'p> {
    machine: &'s mut Machine<'p>,
    run: &'s Run,
    after_setup: Vec<Value>,
    states: States<'s>,
    labels: Vec<u64>,
}

struct States<'s> {
    run: &'s Run,
    schedule: Schedule,
    /// The slots and the clock's part of each state, with the time at which it was first seen.
    times: IndexMap<Encoding, i64, foldhash::fast::RandomState>,
    encoder: Encoder,
    bytes: Vec<u8>,
}

impl States<'_> {
    /// The node of the state in the machine's slots, if it has one. Its encoding stays in `bytes`.
    fn find(&mut self, machine: &Machine) -> Option<Node> {
        self.bytes.clear();
        for (index, slot) in self.run.state_slots().enumerate() {
            self.encoder.field(index).write(&machine.slots[slot], &mut self.bytes);
        }
        let time = machine.slots[self.run.time].as_int();
        if self.schedule.period != Some(1) {
            let phase = self.schedule.period.map_or(time, |period| time % period);
            self.encoder.write(&Value::Int(phase), &mut self.bytes);
        }
        self.times.get_index_of(&self.bytes[..]).map(|node| node as Node)
    }

    fn node(&mut self, machine: &Machine, stop: Option<u32>) -> Fallible<Node> {
        if stop.is_some() && !self.run.numbers_stops() {
            return Ok(ROOT);
        }
        if let Some(node) = self.find(machine) {
            return Ok(node);
        }
        admit_states(self.times.len() + 1)?;
        let time = machine.slots[self.run.time].as_int();
        Ok(self.times.insert_full(Encoding::from_slice(&self.bytes), time).0 as Node)
    }

    fn load(&mut self, machine: &mut Machine, node: Node) {
        let (encoding, _) =
            self.times.get_index(node as usize).expect("a node is a state that was seen");
        let mut bytes = &encoding[..];
        for (index, slot) in self.run.state_slots().enumerate() {
            machine.slots[slot] = self.encoder.field(index).read(&mut bytes);
        }
    }
}

impl<'s, 'p> Space<'s, 'p> {
    /// The machine has set the run up.
    pub fn new(machine: &'s mut Machine<'p>, run: &'s Run, schedule: Schedule) -> Self {
        let states = States {
            run,
            schedule,
            times: IndexMap::default(),
            encoder: Encoder::default(),
            bytes: Vec::new(),
        };
        Self {
            after_setup: machine.values(run.state_slots()),
            machine,
            run,
            states,
            labels: Vec::new(),
        }
    }

    fn placed<T>(&self, result: Fallible<T>) -> Fallible<T> {
        result.map_err(|fault| self.machine.during(fault, self.run, Moment::Placed))
    }

    /// The positions on the grid at which the agent or the group's members stand.
    fn places(&self, agent: usize) -> Vec<Value> {
        let agent = &self.run.agents[agent];
        let slots = &self.machine.slots;
        let mut positions = match agent.group {
            None => vec![slots[agent.pos].clone()],
            Some(group) => {
                let position =
                    |member: &Value| slots[agent.pos].as_list()[member.as_int() as usize].clone();
                slots[group.members].as_list().iter().map(position).collect()
            }
        };
        if let Some(grid) = self.run.grid.filter(|_| self.run.edges != Edges::Endless) {
            positions.retain(|position| {
                slots[grid].as_grid().shape.index(position.as_point()).is_some()
            });
        }
        positions
    }
}

fn add_labels(machine: &mut Machine, run: &Run, labels: &mut Vec<u64>) -> Fallible<()> {
    for label in &run.labels {
        labels.push(match machine.eval(label)? {
            Value::Real(real) => real.to_bits(),
            number => number.as_int() as u64,
        });
    }
    Ok(())
}

impl search::Space for Space<'_, '_> {
    type Error = crate::diagnostic::Fault;

    const TRIES_COARSE_PRICES: bool = false;

    fn start(&mut self, edges: &mut Vec<Edge>) -> Fallible<()> {
        let Self { machine, run, states, labels, .. } = self;
        let mut add = |machine: &mut Machine| {
            let stop = machine.stop_that_holds(run)?.map(|stop| stop as u32);
            add_labels(machine, run, labels)?;
            edges.push(Edge {
                from: ROOT,
                to: states.node(machine, stop)?,
                choice: edges.len() as u32,
                stop,
                cost: 0,
            });
            Ok(Flow::More)
        };
        let flow = machine.attempt(|machine| machine.outcomes(&run.start, &mut add));
        self.placed(flow).map(|_| ())
    }

    fn expand(
        &mut self,
        nodes: &[Node],
        time: i64,
        until_stop: bool,
        edges: &mut Vec<Edge>,
    ) -> Fallible<()> {
        let Self { machine, run, states, labels, .. } = self;
        // In a search that ends at its first stop, only the first way into a state matters.
        let skips_seen = until_stop && run.stops_read_only_state() && !run.winner_reads_history();
        let (moves, tests) = match skips_seen {
            true => split_closing_tests(&run.tick, &|slot| machine.slots[slot] != Value::Unset),
            false => (&run.tick[..], &[][..]),
        };
        for &from in nodes {
            machine.watch.check()?;
            let time = if run.cost.is_some() { states.times[from as usize] } else { time };
            if states.schedule.within.is_some_and(|bound| time >= bound) {
                continue;
            }
            states.load(machine, from);
            machine.slots[run.time] = Value::Int(time + 1);
            let mark = machine.journal.open();
            let mut choices = 0..;
            let flow = machine.outcomes(moves, &mut |machine| {
                if skips_seen && states.find(machine).is_some()
                    || !tests.is_empty() && !machine.perform(tests)?
                {
                    return Ok(Flow::More);
                }
                let stop = machine.stop_that_holds(run)?.map(|stop| stop as u32);
                let cost = match run.cost.map(|cost| &machine.slots[cost.tick]) {
                    Some(Value::Real(cost)) => cost.to_bits(),
                    cost => cost.map_or(1, Value::as_int) as u64,
                };
                add_labels(machine, run, labels)?;
                let choice = choices.next().unwrap_or_default();
                edges.push(Edge { from, to: states.node(machine, stop)?, choice, stop, cost });
                Ok(if until_stop && stop.is_some() { Flow::Keep } else { Flow::More })
            });
            let flow = flow.map_err(|fault| machine.during(fault, run, Moment::Placed))?;
            machine.journal.rewind(&mut machine.slots, mark);
            machine.journal.close();
            if flow == Flow::Keep {
                break;
            }
        }
        Ok(())
    }

    fn labels(&mut self) -> &mut Vec<u64> {
        &mut self.labels
    }

    fn shows_stop(&self) -> bool {
        self.machine.finishes.is_some()
    }

    fn check(&self) -> Fallible<()> {
        self.machine.watch.check()
    }

    fn value(&self, slot: Slot) -> Value {
        self.machine.slots[slot].clone()
    }

    fn count_states(&mut self, count: usize) {
        self.machine.watch.count_states(count);
    }

    fn load(&mut self, node: Node) -> Fallible<()> {
        self.states.load(self.machine, node);
        Ok(())
    }

    fn follow(&mut self, choices: &[u32]) -> Fallible<()> {
        let run = self.run;
        self.machine.set_values(run.state_slots(), &self.after_setup);
        for (time, choice) in choices.iter().enumerate() {
            self.machine.slots[run.time] = Value::count(time);
            let mut outcomes = 0..;
            let flow =
                self.machine.outcomes(if time == 0 { &run.start } else { &run.tick }, &mut |_| {
                    Ok(if outcomes.next() == Some(*choice) { Flow::Keep } else { Flow::More })
                });
            self.placed(flow)?;
        }
        Ok(())
    }

    fn set_number(&mut self, slot: Slot, number: &Value) {
        self.machine.slots[slot] = number.clone();
    }

    fn survey(
        &mut self,
        survey: &Survey,
        nodes: impl ExactSizeIterator<Item = (Node, Value)>,
    ) -> Fallible<()> {
        let mut items = Set::from_iter([]);
        let mut costs = Map::from_iter([]);
        for (node, cost) in nodes {
            self.machine.watch.check()?;
            self.states.load(self.machine, node);
            let found = match survey.kind {
                SurveyKind::Values(slot) => vec![self.machine.slots[slot].clone()],
                _ => self.places(survey.agent),
            };
            for item in found {
                if items.insert(&item) && survey.kind == SurveyKind::Arrival {
                    costs.insert(&item, cost.clone());
                }
            }
        }
        self.machine.slots[survey.slot] =
            if survey.kind == SurveyKind::Arrival { costs.into() } else { items.into() };
        Ok(())
    }
}
