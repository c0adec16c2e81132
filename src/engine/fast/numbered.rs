//! Breadth-first search for states too sparse for a bit each, and for counting the best paths.
//!
//! States are numbered as they are met, so a layer is a range of numbers and needs no queue.

use std::hint::select_unpredictable;

use super::Setback;
use super::keys::{BATCH, Keys};
use super::lineage::Lineage;
use super::nodes::Nodes;
use super::sweep::{Winner, survey_places};
use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::engine::jit::Tag;
use crate::engine::run::Timetable;
use crate::engine::search::{self, Places, ROOT};
use crate::ir::SurveyKind;
use crate::value::Value;

/// From this many states on, each doubling looks at how they lie.
const FEWEST_JUDGED: usize = 1 << 16;

#[derive(Default)]
pub struct Numbered {
    /// If a result follows the path: for each state, the state and the choice that led to it.
    parents: Lineage,
    /// If a result reads `best`: for each state, how many shortest paths lead to it.
    paths: Vec<u64>,
    /// The keys at which a stop holds, and how many paths end so.
    ends: Vec<u64>,
    winning_paths: u64,
    starts: Vec<u64>,
    winner: Option<Winner>,
    follows_path: bool,
    counts_paths: bool,
    /// Whether a search has given up because a sweep suits its keys.
    pub are_clustered: bool,
}

impl Numbered {
    pub fn search(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        timetable: &Timetable,
        nodes: &mut Nodes,
        could_sweep: bool,
    ) -> Result<usize, Setback> {
        let run = keys.run;
        self.follows_path = run.conditions().any(|(stop, _)| search::reads_history(run, stop));
        self.counts_paths = search::surveys_best(run);
        (self.winner, self.winning_paths) = (None, 0);
        self.parents.clear();
        self.paths.clear();
        self.ends.clear();
        let after_setup = self.follows_path.then(|| machine.values(run.state_slots()));
        // The starts are taken as the successors of one state.
        self.starts.clear();
        keys.each_start(machine, timetable, |_, key, choice, stop| {
            self.starts.extend(key.iter().copied().chain([Tag::of_start(choice, stop).0]))
        })?;
        let starts = std::mem::take(&mut self.starts);
        self.take(nodes, &starts, keys.width, None, 0)?;
        self.starts = starts;
        keys.workspace.registers.ends_at_stop = (!self.counts_paths).into();

        let mut surveys = survey_places(machine, run);
        let (mut layer, mut time, mut expanded) = (0..nodes.len(), 0, 0);
        loop {
            for (_, places) in &mut surveys {
                keys.add_places(nodes.keys(layer.clone()), places, &Value::Int(time));
            }
            if self.winner.is_some() || timetable.within.is_some_and(|bound| time >= bound) {
                break;
            }
            keys.expand_at(time);
            self.advance(machine, keys, nodes, layer.clone())?;
            layer = layer.end..nodes.len();
            if could_sweep
                && layer.end >= FEWEST_JUDGED
                && layer.end.ilog2() > layer.start.ilog2()
                && nodes.are_clustered()
            {
                self.are_clustered = true;
                return Err(Setback::Retry);
            }
            if layer.start - expanded > BATCH {
                machine
                    .watch
                    .count_states(layer.start - std::mem::replace(&mut expanded, layer.start));
            }
            if self.winner.is_none() && layer.is_empty() {
                break;
            }
            time += 1;
        }
        machine.watch.count_states(layer.start - expanded);
        machine.slots[run.time] = Value::Int(time);
        let Some(winner) = self.winner else {
            surveys
                .into_iter()
                .for_each(|(slot, places)| machine.slots[slot] = places.into_value());
            return Ok(search::exhausted(machine, run)?);
        };
        for survey in
            run.surveys.iter().filter(|survey| run.stops[winner.stop].reads.contains(&survey.slot))
        {
            machine.slots[survey.slot] = match survey.kind {
                SurveyKind::BestCount => search::path_count(self.winning_paths)?,
                _ => {
                    let mut places = Places::new(machine, run, SurveyKind::Visited);
                    keys.add_places(&self.ends, &mut places, &Value::Unset);
                    places.into_value()
                }
            };
        }
        winner.settle(machine, keys, &self.ends[..keys.width], after_setup, &self.parents)
    }

    #[inline(always)]
    fn advance(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        nodes: &mut Nodes,
        layer: std::ops::Range<usize>,
    ) -> Result<(), Setback> {
        let mut first = layer.start;
        loop {
            keys.workspace.output_len = 0;
            let end = layer.end.min(first + BATCH);
            let has_stopped = keys.expand(machine, nodes.keys(first..end))?;
            // The commonest width gets loops of its own.
            match keys.width {
                1 => self.take(nodes, keys.records(), 1, Some(first), layer.end),
                width => self.take(nodes, keys.records(), width, Some(first), layer.end),
            }?;
            if has_stopped || end == layer.end {
                return Ok(());
            }
            first = end;
        }
    }

    /// Takes the successors of the states from `first` on, or with none, the starts. The new layer
    /// begins at `first_new`. A state at a stop is numbered too, but its layer is never expanded.
    #[inline(always)]
    fn take(
        &mut self,
        nodes: &mut Nodes,
        records: &[u64],
        width: usize,
        first: Option<usize>,
        first_new: usize,
    ) -> Fallible<()> {
        let words = width + 1;
        let origin =
            |tag: Tag| (first.map_or(ROOT, |first| (first + tag.parent()) as u32), tag.choice());
        let mut all_tags = 0;
        if self.counts_paths && self.paths.len() < nodes.len() + records.len() / words {
            // Room for a while, since most layers are short.
            self.paths.resize(nodes.len() + records.len() / words + 64, 0);
        }
        let (paths, parents) = (&mut self.paths[..], &mut self.parents);
        let mut count = |tag: Tag, node: usize| {
            let more = first.map_or(1, |first| paths[first + tag.parent()]);
            paths[node] =
                paths[node].saturating_add(select_unpredictable(node >= first_new, more, 0));
        };
        // Each commonly wanted record gets a loop of its own.
        match (self.counts_paths, self.follows_path) {
            (false, false) => {
                nodes.number(records, width, words, |record, _, _| all_tags |= record[width])
            }
            (true, false) => nodes.number(records, width, words, |record, node, _| {
                all_tags |= record[width];
                count(Tag(record[width]), node as usize);
            }),
            (counts_paths, true) => nodes.number(records, width, words, |record, node, is_new| {
                all_tags |= record[width];
                if counts_paths {
                    count(Tag(record[width]), node as usize);
                }
                if is_new {
                    parents.extend(std::iter::once(origin(Tag(record[width]))));
                }
            }),
        }?;
        if Tag(all_tags).stop().is_none() {
            return Ok(());
        }
        for record in records.chunks_exact(words) {
            let (key, tag) = (&record[..width], Tag(record[width]));
            let Some(stop) = tag.stop() else { continue };
            let origin = origin(tag);
            self.winner.get_or_insert(Winner { stop: stop as usize, origin });
            // Many paths end in few states, and mostly one after another.
            if !self.ends.rchunks_exact(width).take(4).any(|end| end.iter().eq(key)) {
                self.ends.extend(key.iter().copied());
            }
            // A start has no parent, and is one path.
            self.winning_paths = self
                .winning_paths
                .saturating_add(self.paths.get(origin.0 as usize).copied().unwrap_or(1));
        }
        Ok(())
    }
}
