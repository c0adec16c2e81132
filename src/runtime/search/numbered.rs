//! Gives the general search driver a space whose states are keys, numbered as they are met.

use super::cheapest::word_of;
use super::{Attempted, Call, Collector, Interner, Interruption, RecordTag};
use crate::diagnostic::Fallible;
use crate::drivers::search::{self, Edge, Node, ROOT, Space, Tables, admit_states};
use crate::engine::Technique;
use crate::ir::{Slot, Survey};
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::frame::Exit;
use crate::runtime::kernels::prefetch;
use crate::value::Value;

/// A table of numbers takes 32 times the memory of a table of bits.
const SPARED_BITS: u32 = 2;

/// How many records ahead a table's memory is fetched.
const LOOKAHEAD: usize = 16;

#[derive(Default)]
struct Nodes {
    /// If keys are short: one more than each key's number, or zero, and each number's key.
    numbers: Vec<u32>,
    keys: Vec<Word>,
    /// If they are not.
    hashed: Interner,
    is_hashed: bool,
}

impl Nodes {
    fn reset(&mut self, width: usize, dense_bits: Option<u32>) {
        if self.keys.len() > self.numbers.len() / 32 {
            self.numbers.fill(0);
            self.keys.clear();
        }
        self.keys.drain(..).for_each(|key| self.numbers[key as usize] = 0);
        self.is_hashed = dense_bits.is_none();
        match dense_bits {
            Some(bits) if self.numbers.len() < 1 << bits => self.numbers = vec![0; 1 << bits],
            Some(_) => {}
            None => self.hashed.reset(width),
        }
    }

    #[inline]
    fn key(&self, node: Node) -> &[Word] {
        if self.is_hashed {
            self.hashed.get(node as usize)
        } else {
            std::slice::from_ref(&self.keys[node as usize])
        }
    }

    /// Starts fetching the memory that `number` will read for this key.
    #[inline(always)]
    fn prefetch(&self, key: &[Word]) {
        match self.is_hashed {
            false => prefetch(&self.numbers[key[0] as usize]),
            true if self.hashed.is_large() => self.hashed.prefetch(key),
            true => {}
        }
    }

    #[inline(always)]
    fn number(&mut self, key: &[Word]) -> Node {
        if self.is_hashed {
            return self.hashed.intern(key).0;
        }
        let number = &mut self.numbers[key[0] as usize];
        if *number == 0 {
            self.keys.push(key[0]);
            *number = self.keys.len() as u32;
        }
        *number - 1
    }
}

#[derive(Default)]
pub struct Memory {
    nodes: Nodes,
    batch: Vec<Word>,
    tables: Tables,
}

struct Numbered<'n, 's> {
    call: &'n mut Call<'s>,
    nodes: &'n mut Nodes,
    batch: &'n mut Vec<Word>,
    labels: Vec<u64>,
}

impl Call<'_> {
    pub(super) fn number_states(
        &mut self,
        Memory { nodes, batch, tables }: &mut Memory,
    ) -> Attempted<usize> {
        let cx = self.cx;
        cx.watch.note(Technique::Numbered);
        let is_dense = |bits: &u32| {
            bits + SPARED_BITS <= cx.settings.thresholds.dense_bits && cx.watch.affords(4 << bits)
        };
        nodes.reset(self.keys.width(), self.keys.bits().filter(is_dense));
        self.expander(Output::Records)?;
        search::search(
            cx.program,
            self.run,
            self.schedule,
            &mut Numbered { call: self, nodes, batch, labels: Vec::new() },
            tables,
        )
    }
}

impl Numbered<'_, '_> {
    /// Adds an edge for each record. `parents` are the nodes that were expanded.
    #[inline]
    fn add_edges(&mut self, parents: &[Node], edges: &mut Vec<Edge>) -> Fallible<()> {
        let width = self.call.record_width();
        let records = super::records::written(self.call.registers);
        match self.call.run.labels.len() {
            0 => {}
            1 => self
                .labels
                .extend(records.chunks_exact(width).map(|record| record[width - 1] as u64)),
            count => records.chunks_exact(width).for_each(|record| {
                self.labels.extend(record[width - count..].iter().map(|word| *word as u64))
            }),
        }
        admit_states(self.nodes.keys.len() + self.nodes.hashed.len() + records.len())?;
        match self.call.keys.width() {
            1 => self.number_records(records, 1, parents, edges),
            key_width => self.number_records(records, key_width, parents, edges),
        }
        Ok(())
    }

    #[inline(always)]
    fn number_records(
        &mut self,
        records: &[Word],
        key_width: usize,
        parents: &[Node],
        edges: &mut Vec<Edge>,
    ) {
        let run = self.call.run;
        let width = self.call.record_width();
        let nodes = &mut *self.nodes;
        let has_cost = run.cost.is_some();
        let numbers_stops = run.numbers_stops();
        let mut ahead = records.chunks_exact(width);
        ahead.by_ref().take(LOOKAHEAD).for_each(|record| nodes.prefetch(&record[..key_width]));
        edges.extend(records.chunks_exact(width).map(|record| {
            if let Some(later) = ahead.next() {
                nodes.prefetch(&later[..key_width]);
            }
            let key = &record[..key_width];
            let tag = RecordTag(record[key_width]);
            Edge {
                from: parents[tag.parent()],
                to: if tag.stop().is_none() || numbers_stops { nodes.number(key) } else { ROOT },
                choice: tag.choice(),
                stop: tag.stop(),
                cost: if has_cost { record[key_width + 1] as u64 } else { 1 },
            }
        }));
    }
}

impl Space for Numbered<'_, '_> {
    type Error = Interruption;

    const TRIES_COARSE_PRICES: bool = true;

    fn start(&mut self, edges: &mut Vec<Edge>) -> Attempted<()> {
        self.call.list_starts()?;
        Ok(self.add_edges(&[ROOT], edges)?)
    }

    #[inline]
    fn expand(
        &mut self,
        nodes: &[Node],
        time: i64,
        until_stop: bool,
        edges: &mut Vec<Edge>,
    ) -> Attempted<()> {
        self.call.registers.time = time;
        self.call.registers.ends_at_stop = until_stop.into();
        for parents in nodes.chunks(RecordTag::LARGEST_BATCH) {
            self.batch.clear();
            parents
                .iter()
                .for_each(|node| self.batch.extend(self.nodes.key(*node).iter().copied()));
            let exit = self.call.expand_batch(self.batch)?;
            self.add_edges(parents, edges)?;
            if exit == Exit::Stopped {
                break;
            }
        }
        Ok(self.call.add_work(nodes.len())?)
    }

    fn labels(&mut self) -> &mut Vec<u64> {
        &mut self.labels
    }

    fn shows_stop(&self) -> bool {
        self.call.cx.finishes.borrow().is_some()
    }

    fn check(&self) -> Fallible<()> {
        self.call.cx.watch.check()
    }

    fn value(&self, slot: Slot) -> Value {
        self.call.cx.value(slot).unwrap_or_default()
    }

    fn count_states(&mut self, count: usize) {
        self.call.cx.count(0, count);
    }

    fn load(&mut self, node: Node) -> Fallible<()> {
        self.call.load(self.nodes.key(node));
        Ok(())
    }

    fn follow(&mut self, choices: &[u32]) -> Fallible<()> {
        self.call.follow(choices)
    }

    fn set_number(&mut self, slot: Slot, number: &Value) {
        self.call.cx.set_integer(slot, word_of(number));
    }

    fn survey(
        &mut self,
        survey: &Survey,
        nodes: impl ExactSizeIterator<Item = (Node, Value)>,
    ) -> Fallible<()> {
        let call = &*self.call;
        let states = nodes.map(|(node, cost)| (self.nodes.key(node), word_of(&cost)));
        Collector::new(call.cx, call.run, survey, call.plan.swaps_grid)
            .add_states(call.keys, states);
        call.cx.watch.check()
    }
}
