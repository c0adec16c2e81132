//! What lies ahead of a person who plays: perfect replies in a game, and dead ends in a search.

use foldhash::HashSet;

use super::Stepper;
use crate::diagnostic::Fallible;
use crate::drivers::graph::{Graph, with_replies};
use crate::drivers::search::Space as _;
use crate::engine::interpreter::{Flow, Space};
use crate::value::Value;

/// A position is not called lost if more states than this lie ahead of it.
const MOST_STATES: usize = 20_000;

impl Stepper<'_> {
    /// All the choices of a game, from those of a person. The first of these counts the starts with the
    /// person as the first side, and then again as the second. The stepper must not have started.
    pub fn with_replies(mut self, own: &[usize]) -> Fallible<Vec<usize>> {
        let run = self.run;
        let watch = self.machine.watch;
        let mut starts = Vec::new();
        let mut space = Space::new(&mut self.machine, run, self.schedule);
        space.start(&mut starts)?;
        let mut graph = Graph::default();
        graph.explore(run, self.schedule, &mut space, &starts)?;
        let side = own[0] / starts.len().max(1);
        let start = own[0] % starts.len().max(1);
        let all = with_replies(&graph, run, start, side == 0, &own[1..], &|| watch.check())?;
        Ok(if all.is_empty() { vec![0] } else { all })
    }

    /// Whether it is certain that no stop can be reached from here.
    pub fn is_lost(&mut self) -> Fallible<bool> {
        let state = self.machine.values(self.run.state_slots());
        let now = self.time();
        let is_lost = self.runs_out(&state);
        self.machine.journal = Default::default();
        self.restore(&state, now);
        is_lost
    }

    fn runs_out(&mut self, state: &[Value]) -> Fallible<bool> {
        let run = self.run;
        let mut seen = HashSet::default();
        let mut layer = vec![state.to_vec()];
        for time in self.time()..self.schedule.within.unwrap_or(i64::MAX) {
            let phase = self.schedule.period.map_or(time, |period| time % period);
            for state in std::mem::take(&mut layer) {
                self.machine.watch.check()?;
                self.restore(&state, time + 1);
                let mark = self.machine.journal.open();
                let flow = self.machine.outcomes(&run.tick, &mut |machine| {
                    let next = machine.values(run.state_slots());
                    if seen.insert((next.clone(), phase)) {
                        layer.push(next);
                    }
                    Ok(if seen.len() > MOST_STATES || machine.stop_that_holds(run)?.is_some() {
                        Flow::Keep
                    } else {
                        Flow::More
                    })
                });
                self.machine.journal.rewind(&mut self.machine.slots, mark);
                self.machine.journal.close();
                // An error ahead is met when the person comes to it.
                if !matches!(flow, Ok(Flow::More)) {
                    return Ok(false);
                }
            }
            if layer.is_empty() {
                break;
            }
        }
        Ok(true)
    }
}
