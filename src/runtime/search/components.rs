//! Answers a search that is called from many starts from the strongly connected components of its graph.
//! All the states of a component reach the same places, so a large one's set is worked out once.
//!
//! Listing a state takes far longer than sweeping it. So the graph grows only in step with the work that
//! the other methods have done, and they answer each call until it is whole.

use std::convert::Infallible;

use foldhash::HashMap;

use super::{Attempted, Call, Collector, Interner, Interruption, RecordTag};
use crate::drivers::graph::{Digraph, Target};
use crate::engine::Technique;
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Object, Table};
use crate::runtime::ptr::Ptr;

/// A larger graph is given up. `Target::Stop` can number this many components.
const MOST_STATES: usize = 1 << 22;
const BYTES_PER_STATE: usize = 128;
/// The sets that are kept have at most this many items for each state.
const ITEMS_PER_STATE: usize = 16;

#[derive(Default)]
struct Graph {
    states: Interner,
    /// For each state that has one. They come first.
    component_of: Vec<u32>,
    /// The later states that have been expanded, numbered from zero. An edge to a component is a stop.
    pending: Digraph,
    /// From each component to its states, and to the components that it leads to.
    members: Digraph,
    condensation: Digraph,
}

impl Graph {
    fn expanded(&self) -> usize {
        self.component_of.len() + self.pending.len()
    }

    fn target(&mut self, key: &[Word]) -> Target {
        let state = self.states.intern(key).0 as usize;
        match self.component_of.get(state) {
            Some(component) => Target::Stop(*component as usize),
            None => Target::Vertex(state - self.component_of.len()),
        }
    }

    /// Gives each pending state its component. All states must have been expanded.
    fn condense(&mut self) {
        let Self { component_of, pending, members, condensation, .. } = self;
        let first = component_of.len();
        let mut successors = Vec::new();
        component_of.resize(first + pending.len(), 0);
        let Ok(()) = pending.each_component(|vertices, _| {
            let component = members.len();
            for vertex in vertices {
                component_of[first + vertex] = component as u32;
                members.add_edge(Target::Vertex(first + vertex));
            }
            members.end_vertex();
            let edges = vertices.iter().flat_map(|vertex| pending.edges(*vertex));
            let reached = edges.map(|edge| match pending.target(edge) {
                Target::Vertex(vertex) => component_of[first + vertex] as usize,
                Target::Stop(earlier) => earlier,
            });
            successors.extend(reached.filter(|next| *next != component));
            successors.sort_unstable();
            successors.dedup();
            successors.drain(..).for_each(|next| condensation.add_edge(Target::Vertex(next)));
            condensation.end_vertex();
            Ok::<_, Infallible>(())
        });
        pending.reset();
    }
}

/// What a search knows of its graph in one case.
#[derive(Default)]
pub struct Memory {
    graph: Graph,
    /// See `Keys::arrangements`.
    arrangement: usize,
    /// For some large components, the set that a search from there gives. These are held.
    sets: HashMap<usize, Ptr<Table>>,
    kept_items: usize,
    /// For each component, the number of the latest walk that has been there.
    stamps: Vec<usize>,
    walks: usize,
    /// The items in the sets of all calls so far, and the states that walks have gone through.
    credit: usize,
    walked: usize,
    is_given_up: bool,
}

impl Memory {
    pub fn forget(&mut self, heap: &Heap) {
        if self.credit > 0 || self.is_given_up || self.graph.states.len() > 0 {
            std::mem::take(self).sets.values().for_each(|set| set.object().release(heap));
        }
    }

    /// Notes the set that a call has given.
    pub fn earn(&mut self, set: Object) {
        self.credit += set.downcast::<Table>().len();
    }

    fn give_up(&mut self, heap: &Heap) {
        self.forget(heap);
        self.is_given_up = true;
    }
}

impl Call<'_> {
    /// Fills the survey, unless this call is left to the other methods. Says whether it has.
    pub(super) fn read_components(&mut self, memory: &mut Memory) -> Attempted<bool> {
        let cx = self.cx;
        let thresholds = self.cx.settings.thresholds;
        if memory.is_given_up || self.keys.has_objects() {
            return Ok(false);
        }
        if memory.arrangement != self.keys.arrangements {
            memory.forget(&cx.heap);
            memory.arrangement = self.keys.arrangements;
        }
        if memory.credit < thresholds.hot {
            return Ok(false);
        }
        let allowed = memory.credit / thresholds.sweeps_per_listing;
        let states = memory.graph.states.len();
        if states > MOST_STATES / 2
            || memory.walked > 2 * allowed
            || !cx.watch.affords((states * BYTES_PER_STATE) as u64)
        {
            memory.give_up(&cx.heap);
            return Ok(false);
        }
        let starts = match self.grow(&mut memory.graph, allowed.min(MOST_STATES)) {
            Ok(Some(starts)) => starts,
            Ok(None) => return Ok(false),
            // Breadth first, another error might come before this one.
            Err(Interruption::Failed(_)) => {
                cx.watch.check()?;
                cx.has_ignored_error.set(true);
                memory.give_up(&cx.heap);
                cx.set_integer(self.run.time, 0);
                return Err(Interruption::Restart);
            }
            Err(restart) => return Err(restart),
        };
        cx.watch.note(Technique::Components);
        memory.stamps.resize(memory.graph.members.len(), 0);
        if let Some(large) = self.walk(memory, starts) {
            let survey = self.run.surveys[0].slot;
            let room = ITEMS_PER_STATE * memory.graph.expanded();
            if memory.kept_items < room {
                let answer = cx.object(survey).expect("the walk has made a set").retain();
                self.walk(memory, vec![large]);
                let set = cx
                    .object(survey)
                    .expect("the walk has made a set")
                    .retain()
                    .downcast::<Table>();
                memory.kept_items += set.len();
                memory.sets.insert(large, set);
                cx.assign(survey, &[answer.word()]);
            }
        }
        Ok(true)
    }

    /// Adds this call's starts, and expands states while there are no more than `allowed`. Gives the
    /// starts' components if the graph is then whole.
    fn grow(&mut self, graph: &mut Graph, allowed: usize) -> Attempted<Option<Vec<usize>>> {
        let width = self.keys.width();
        if graph.states.len() == 0 {
            graph.states.reset(width);
        }
        if graph.states.len() > allowed {
            return Ok(None);
        }
        self.list_starts()?;
        let starts: Vec<u32> =
            self.records().map(|record| graph.states.intern(&record[..width]).0).collect();
        while graph.expanded() < graph.states.len() {
            if graph.states.len() > allowed {
                return Ok(None);
            }
            let first = graph.expanded();
            let earlier = graph.pending.len();
            let count = RecordTag::LARGEST_BATCH.min(graph.states.len() - first);
            self.expander(Output::Records)?;
            self.registers.time = 0;
            self.expand_batch(graph.states.rows(first..first + count))?;
            let edge = |record: &[Word]| {
                (earlier + RecordTag(record[width]).parent(), graph.target(&record[..width]))
            };
            let edges: Vec<_> = self.records().map(edge).collect();
            graph.pending.admit(edges.len())?;
            graph.pending.add_vertices(earlier + count, edges.into_iter());
            self.cx.count(0, count);
        }
        if graph.states.len() > MOST_STATES {
            return Ok(None);
        }
        graph.condense();
        Ok(Some(starts.iter().map(|start| graph.component_of[*start as usize] as usize).collect()))
    }

    /// Fills the survey with all that these components lead to. Gives the first large one on the way
    /// whose set is not kept.
    fn walk(&self, memory: &mut Memory, mut pending: Vec<usize>) -> Option<usize> {
        let cx = self.cx;
        let survey = &self.run.surveys[0];
        let Graph { states, members, condensation, .. } = &memory.graph;
        if let [only] = pending[..]
            && let Some(set) = memory.sets.get(&only)
        {
            cx.assign(survey.slot, &[set.object().retain().word()]);
            return None;
        }
        let mut collector = Collector::new(cx, self.run, survey, false);
        let mut large = None;
        memory.walks += 1;
        while let Some(component) = pending.pop() {
            if std::mem::replace(&mut memory.stamps[component], memory.walks) == memory.walks {
                continue;
            }
            if let Some(set) = memory.sets.get(&component) {
                collector.add_set(*set);
                continue;
            }
            let own = members.edges(component);
            if own.len() >= cx.settings.thresholds.sweeps_per_listing {
                large.get_or_insert(component);
            }
            // Going through a component takes about as long as sweeping this many of its states.
            const STATES_PER_STEP: usize = 16;
            memory.walked += 1 + own.len() / STATES_PER_STEP;
            let key = |edge| states.get(members.next(edge).expect("a member is no stop"));
            collector.add_states(self.keys, own.map(|edge| (key(edge), 0)));
            pending.extend(condensation.successors(component));
        }
        large
    }
}
