//! Breadth-first search with a bit for each key. Generated code tests and sets the bit, so only new
//! states come back, and only two layers are kept.

use super::keys::{BATCH, Keys, Marks};
use super::lineage::{Lineage, Origin};
use super::tuning::Routine;
use super::{Setback, flood};
use crate::engine::Machine;
use crate::engine::jit::{Filter, Tag};
use crate::engine::run::Timetable;
use crate::engine::search::{self, Places, ROOT};
use crate::ir::{Run, Slot};
use crate::value::Value;

#[derive(Default)]
pub struct Layers {
    current: Vec<u64>,
    next: Vec<u64>,
    /// If a result follows the path: for each state so far, the state and the choice that led to it.
    parents: Lineage,
}

/// How a search ended: its stop, and the state and the choice that led there.
#[derive(Clone, Copy)]
pub struct Winner {
    pub stop: usize,
    pub origin: Origin,
}

impl Winner {
    /// Leaves in the slots what the stop's result reads of the winning path, which ends at `key`.
    pub fn settle(
        self,
        machine: &mut Machine,
        keys: &Keys,
        key: &[u64],
        after_setup: Option<Vec<Value>>,
        parents: &Lineage,
    ) -> Result<usize, Setback> {
        let run = keys.run;
        match after_setup.filter(|_| search::reads_history(run, self.stop)) {
            Some(after_setup) => {
                search::follow(machine, run, &after_setup, &parents.choices_to(self.origin))?
            }
            None if run.reads_path(self.stop) => keys.decode(machine, key),
            None => {}
        }
        Ok(self.stop)
    }
}

/// An empty record for each survey of where an agent got to, with the survey's slot.
#[inline]
pub fn survey_places(machine: &Machine, run: &Run) -> Vec<(Slot, Places)> {
    let mut records = Vec::new();
    for survey in run.surveys.iter().filter(|survey| survey.kind.is_of_places()) {
        records.push((survey.slot, Places::new(machine, run, survey.kind)));
    }
    records
}

impl Layers {
    /// With `flooding`, that code takes over once the search has proved large.
    pub fn sweep(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        timetable: &Timetable,
        marks: &mut Marks,
        mut flooding: Option<Routine>,
    ) -> Result<usize, Setback> {
        let run = keys.run;
        let after_setup = (keys.expansion.filter == Filter::SeenTagged)
            .then(|| machine.values(run.state_slots()));
        let mut surveys = survey_places(machine, run);
        let (mut winner, mut time, mut expanded) = (self.start(machine, keys, timetable)?, 0, 0);
        loop {
            marks.note(&self.next, keys.workspace.table.len());
            if let Some(routine) = flooding.take_if(|_| marks.are_many()) {
                return flood::finish(machine, keys, routine, &self.next, expanded);
            }
            surveys
                .iter_mut()
                .for_each(|(_, places)| keys.add_places(&self.next, places, &Value::Int(time)));
            std::mem::swap(&mut self.current, &mut self.next);
            self.next.clear();
            if winner.is_some() || timetable.within.is_some_and(|bound| time >= bound) {
                break;
            }
            machine.watch.count_states(self.current.len());
            expanded += self.current.len();
            winner = self.advance(machine, keys, time)?;
            if winner.is_none() && self.next.is_empty() {
                break;
            }
            time += 1;
        }
        machine.slots[run.time] = Value::Int(time);
        let Some((key, winner)) = winner else {
            surveys
                .into_iter()
                .for_each(|(slot, places)| machine.slots[slot] = places.into_value());
            return Ok(search::exhausted(machine, run)?);
        };
        winner.settle(machine, keys, &[key], after_setup, &self.parents)
    }

    fn start(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        timetable: &Timetable,
    ) -> Result<Option<(u64, Winner)>, Setback> {
        self.next.clear();
        self.parents.clear();
        let mut winner = None;
        keys.each_start(machine, timetable, |keys, key, choice, stop| {
            let key = key[0];
            let (word, bit) = (&mut keys.workspace.table[key as usize / 64], 1 << (key % 64));
            if let Some(stop) = stop {
                winner.get_or_insert((key, Winner { stop, origin: (ROOT, choice) }));
            } else if *word & bit == 0 {
                *word |= bit;
                self.next.push(key);
                self.parents.extend(
                    (keys.expansion.filter == Filter::SeenTagged)
                        .then_some((ROOT, choice))
                        .into_iter(),
                );
            }
        })?;
        Ok(winner)
    }

    /// Fills the next layer. The winner's key is its last.
    fn advance(
        &mut self,
        machine: &mut Machine,
        keys: &mut Keys,
        time: i64,
    ) -> Result<Option<(u64, Winner)>, Setback> {
        keys.expand_at(time);
        let mut first = self.parents.len().saturating_sub(self.current.len());
        for batch in self.current.chunks(BATCH) {
            let has_stopped = keys.expand(machine, batch)?;
            if keys.expansion.filter == Filter::Seen {
                self.next.extend_from_slice(keys.records());
            } else {
                let records = keys.records().as_chunks().0;
                self.next.extend(records.iter().map(|[key, _]| key));
                self.parents.extend(
                    records
                        .iter()
                        .map(|[_, tag]| ((first + Tag(*tag).parent()) as u32, Tag(*tag).choice())),
                );
            }
            if has_stopped {
                let (key, origin) = (self.next[self.next.len() - 1], self.parents.last());
                return Ok(Some((
                    key,
                    Winner { stop: keys.workspace.registers.detail[0] as usize, origin },
                )));
            }
            first += batch.len();
        }
        Ok(None)
    }
}

impl Keys<'_> {
    /// Calls `see` with each start's key, its number, and the stop that holds there.
    pub fn each_start(
        &mut self,
        machine: &mut Machine,
        timetable: &Timetable,
        mut see: impl FnMut(&mut Self, &[u64], u32, Option<usize>),
    ) -> Result<(), Setback> {
        let (mut words, mut setback) = (std::mem::take(&mut self.workspace.start), None);
        search::for_each_start(machine, self.run, timetable, |machine, choice, stop| {
            words.clear();
            match self.encode(machine, &mut words) {
                Ok(()) if setback.is_none() => see(self, &words, choice, stop),
                encoded => setback = setback.take().or(encoded.err()),
            }
            Ok(())
        })?;
        self.workspace.start = words;
        setback.map_or(Ok(()), Err)
    }
}
