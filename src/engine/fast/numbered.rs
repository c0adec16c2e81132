//! Breadth-first search for states too sparse for a bit each, and for counting the best paths.
//!
//! States are numbered as they are met, so a layer is a range of numbers and needs no queue.

use std::ops::Range;

use smallvec::SmallVec;

use super::Setback;
use super::keys::{BATCH, Keys};
use super::lineage::{Lineage, Origin};
use super::nodes::Nodes;
use super::sweep::{Winner, survey_places};
use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::engine::jit::{Exit, Tag};
use crate::engine::run::Timetable;
use crate::engine::search::{self, Places, ROOT};
use crate::ir::{Run, SurveyKind};
use crate::value::Value;

/// From this many states on, each doubling looks at how they lie.
const FEWEST_JUDGED: usize = 1 << 16;

const SMALL_LAYER: usize = if cfg!(test) { 4 } else { 256 };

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
    pub fn new(run: &Run) -> Self {
        Self {
            follows_path: search::any_winner_reads_history(run),
            counts_paths: search::surveys_best(run),
            ..Self::default()
        }
    }

    pub fn search(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        timetable: &Timetable,
        nodes: &mut Nodes,
        could_sweep: bool,
    ) -> Result<usize, Setback> {
        let run = keys.run;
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
        self.take(nodes, Batch { records: &starts, width: keys.width, first: None }, 0)?;
        self.starts = starts;
        keys.workspace.registers.ends_at_stop = (!self.counts_paths).into();

        let mut surveys = survey_places(machine, run);
        let is_plain = keys.width == 1
            && !self.follows_path
            && surveys.is_empty()
            && timetable.period == Some(1)
            && timetable.within.is_none();
        let (mut layer, mut time, mut expanded) = (0..nodes.len(), 0, 0);
        loop {
            for (_, places) in &mut surveys {
                keys.add_places(nodes.keys(layer.clone()), places, &Value::Int(time));
            }
            if self.winner.is_some() || timetable.within.is_some_and(|bound| time >= bound) {
                break;
            }
            keys.expand_at(time);
            match is_plain && layer.len() <= SMALL_LAYER {
                true if self.counts_paths => {
                    self.hurry::<true>(machine, keys, nodes, &mut layer, &mut time)
                }
                true => self.hurry::<false>(machine, keys, nodes, &mut layer, &mut time),
                false => self.advance(machine, keys, nodes, layer.clone()),
            }?;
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
        let key = SmallVec::<[u64; 4]>::from_slice(&self.ends[..keys.width]);
        if keys.width == 1 {
            // Many paths end in few states.
            self.ends.sort_unstable();
            self.ends.dedup();
        }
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
        winner.settle(machine, keys, &key, after_setup, &self.parents)
    }

    /// Like `advance`, and goes on to the next layer for a while if that is small too. Setting each
    /// up afresh would cost more than its states. Leaves the layer that it expanded last, and its time.
    #[inline(never)]
    fn hurry<const COUNTS: bool>(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        nodes: &mut Nodes,
        layer: &mut Range<usize>,
        time: &mut i64,
    ) -> Result<(), Setback> {
        let (mut code, first) = (keys.routine.code.open(machine, keys.workspace, &[]), layer.start);
        let exit = loop {
            let exit = code.run(nodes.keys(layer.clone()));
            if exit != Exit::Done && exit != Exit::Stop {
                break exit;
            }
            let batch = Batch { records: code.records(), width: 1, first: Some(layer.start) };
            if self.number::<1, COUNTS, false>(nodes, batch, layer.end)? {
                self.note_stops(batch);
                break exit;
            }
            if !(1..=SMALL_LAYER).contains(&(nodes.len() - layer.end)) || layer.end - first > BATCH
            {
                break exit;
            }
            (*layer, *time) = (layer.end..nodes.len(), *time + 1);
            code.set_time(*time + 1);
        };
        let fault = code.close();
        keys.workspace.note_work(&mut keys.routine, machine, keys.run, layer.end - first);
        keys.outcome(machine, exit, fault).map(|_| ())
    }

    #[inline(never)]
    fn advance(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        nodes: &mut Nodes,
        layer: Range<usize>,
    ) -> Result<(), Setback> {
        let mut first = layer.start;
        loop {
            let end = layer.end.min(first + BATCH);
            let has_stopped = keys.expand(machine, nodes.keys(first..end))?;
            self.take(
                nodes,
                Batch { records: keys.records(), width: keys.width, first: Some(first) },
                layer.end,
            )?;
            if has_stopped || end == layer.end {
                return Ok(());
            }
            first = end;
        }
    }

    /// The new layer begins at `first_new`. A state at a stop is numbered too, but its layer is never
    /// expanded.
    #[inline(never)]
    fn take(&mut self, nodes: &mut Nodes, batch: Batch, first_new: usize) -> Fallible<()> {
        // The commonest searches get loops of their own.
        let has_stop = match (batch.width, self.counts_paths, self.follows_path) {
            (1, false, false) => self.number::<1, false, false>(nodes, batch, first_new),
            (1, true, false) => self.number::<1, true, false>(nodes, batch, first_new),
            (1, false, true) => self.number::<1, false, true>(nodes, batch, first_new),
            _ => self.number::<0, true, true>(nodes, batch, first_new),
        }?;
        if has_stop {
            self.note_stops(batch);
        }
        Ok(())
    }

    /// Whether any record has a stop. A `WIDTH` of zero is any, and the flags say what may be wanted.
    #[inline(always)]
    fn number<const WIDTH: usize, const COUNTS: bool, const FOLLOWS: bool>(
        &mut self,
        nodes: &mut Nodes,
        batch: Batch,
        first_new: usize,
    ) -> Fallible<bool> {
        let width = if WIDTH == 0 { batch.width } else { WIDTH };
        let (counts, follows) =
            (COUNTS && (WIDTH > 0 || self.counts_paths), FOLLOWS && self.follows_path);
        let most = nodes.len() + batch.records.len() / (width + 1);
        if counts && self.paths.len() < most {
            // Room for a while, since most layers are short.
            self.paths.resize(most + 64, 0);
        }
        let (old, new) = self.paths.split_at_mut(if counts { first_new } else { 0 });
        // A start has no parent, and is one path.
        let from_parents = batch.first.filter(|_| counts).map_or(&[1][..], |first| &old[first..]);
        let mut all_tags = 0;
        nodes.number(
            batch.records,
            width,
            width + 1,
            #[inline(always)]
            |record, node, is_new| {
                let tag = Tag(record[width]);
                all_tags |= tag.0;
                if counts && let Some(paths) = new.get_mut((node as usize).wrapping_sub(first_new))
                {
                    *paths = paths.saturating_add(from_parents[tag.parent()]);
                }
                if follows && is_new {
                    self.parents.extend(std::iter::once(batch.origin(tag)));
                }
            },
        )?;
        Ok(Tag(all_tags).stop().is_some())
    }

    #[inline(always)]
    fn note_stops(&mut self, batch: Batch) {
        for record in batch.records.chunks_exact(batch.width + 1) {
            let (key, tag) = (&record[..batch.width], Tag(record[batch.width]));
            let Some(stop) = tag.stop() else { continue };
            let origin = batch.origin(tag);
            self.winner.get_or_insert(Winner { stop: stop as usize, origin });
            self.ends.extend(key.iter().copied());
            let paths = self.paths.get(origin.0 as usize).copied().unwrap_or(1);
            self.winning_paths = self.winning_paths.saturating_add(paths);
        }
    }
}

/// The records for the successors of the states from `first` on, or with none, for the starts.
#[derive(Clone, Copy)]
struct Batch<'b> {
    records: &'b [u64],
    /// How many words a key has.
    width: usize,
    first: Option<usize>,
}

impl Batch<'_> {
    fn origin(self, tag: Tag) -> Origin {
        (self.first.map_or(ROOT, |first| (first + tag.parent()) as u32), tag.choice())
    }
}
