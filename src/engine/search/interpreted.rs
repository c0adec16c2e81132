//! The interpreter's state space: every state is kept whole, as a list of values.

use indexmap::IndexMap;

use super::{Edge, Node, Space};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::Machine;
use crate::engine::interpreter::Flow;
use crate::engine::run::Timetable;
use crate::ir::Run;
use crate::value::Value;

pub struct Interpreted<'r> {
    run: &'r Run,
    timetable: &'r Timetable,
    /// The slots and the clock's part of each state, with the time at which it was first seen.
    states: IndexMap<(Vec<Value>, i64), i64, foldhash::fast::RandomState>,
}

impl<'r> Interpreted<'r> {
    pub fn new(run: &'r Run, timetable: &'r Timetable) -> Self {
        Self { run, timetable, states: IndexMap::default() }
    }
}

impl Space for Interpreted<'_> {
    fn node(&mut self, machine: &mut Machine) -> Fallible<Node> {
        let time = machine.slots[self.run.time].as_int();
        let entry = self.states.entry((
            machine.values(self.run.state_slots()),
            self.timetable.period.map_or(time, |period| time % period),
        ));
        let node = entry.index();
        entry.or_insert(time);
        Node::try_from(node + 1)
            .map(|count| count - 1)
            .map_err(|_| Diagnostic::limit("a search holds at most 2^32 states"))
    }

    fn expand(
        &mut self,
        machine: &mut Machine,
        nodes: &[Node],
        _: i64,
        until_stop: bool,
        edges: &mut Vec<Edge>,
    ) -> Fallible<()> {
        let run = self.run;
        for &from in nodes {
            machine.watch.check()?;
            let time = self.states[from as usize];
            if self.timetable.within.is_some_and(|bound| time >= bound) {
                continue;
            }
            self.load(machine, from);
            machine.slots[run.time] = Value::Int(time + 1);
            let (mark, mut choices) = (machine.journal.open(), 0..);
            let flow = machine.outcomes(&run.tick, &mut |machine| {
                let stop = machine.stop_that_holds(run)?.map(|stop| stop as u32);
                let cost = match run.cost.map(|cost| &machine.slots[cost.tick]) {
                    Some(Value::Real(cost)) => cost.to_bits(),
                    cost => cost.map_or(1, Value::as_int) as u64,
                };
                edges.push(Edge {
                    from,
                    to: self.node(machine)?,
                    choice: choices.next().unwrap_or_default(),
                    stop,
                    cost,
                });
                Ok(if until_stop && stop.is_some() { Flow::Keep } else { Flow::More })
            })?;
            machine.journal.rewind(&mut machine.slots, mark);
            machine.journal.close();
            if flow == Flow::Keep {
                break;
            }
        }
        Ok(())
    }

    fn load(&mut self, machine: &mut Machine, node: Node) {
        let ((values, _), _) =
            self.states.get_index(node as usize).expect("a node is a state that was seen");
        machine.set_values(self.run.state_slots(), values);
    }
}
