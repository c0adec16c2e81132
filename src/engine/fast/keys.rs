//! Turns states into keys and back, and has generated code expand batches of keys.

use super::tuning::Routine;
use super::workspace::value_of;
use super::{Attempt, Setback, Workspace, bailed};
use crate::diagnostic::Fault;
use crate::engine::Machine;
use crate::engine::jit::{Exit, Expansion, Part, flatten};
use crate::engine::search::{self, Places};
use crate::ir::Run;
use crate::plan::Rules;
use crate::value::{Value, zeroes};

/// Few enough states that their successors stay in the cache, and that a halt is seen soon.
pub const BATCH: usize = 2048;

/// How a search's states are held in this attempt.
pub struct Keys<'k> {
    pub run: &'k Run,
    pub rules: &'k Rules,
    pub routine: Routine,
    /// Whether any rule can be an error.
    pub may_bail: bool,
    pub expansion: Expansion,
    pub parts: &'k [Part],
    /// How many words a key has.
    pub width: usize,
    pub period: Option<i64>,
    pub workspace: &'k mut Workspace,
    pub mask_words: &'k mut usize,
}

/// Whether states at the `within` bound matter only if they meet a stop.
fn ignores_last_layer(run: &Run) -> bool {
    run.surveys.iter().all(|survey| survey.kind.is_best()) && search::is_exhausted_untimed(run)
}

impl Keys<'_> {
    /// Sets that fit no mask get a wider one, and in the end none.
    fn outgrown(&mut self) -> Setback {
        *self.mask_words = *self.mask_words * 2 % 8;
        self.workspace.layout.forget();
        Setback::Retry
    }

    /// Adds the key of the state at time 0 that is in the machine's slots.
    pub fn encode(&mut self, machine: &Machine, keys: &mut Vec<u64>) -> Result<(), Setback> {
        let (first, mut pools) = (keys.len(), 0..);
        for part in self.parts {
            match *part {
                Part::Flat(slot) => flatten(&machine.slots[slot], &mut |word| keys.push(word)),
                Part::Pooled(slot) => keys.extend(
                    pools
                        .next()
                        .map(|pool| self.workspace.pools[pool].intern(&machine.slots[slot]) as u64),
                ),
                Part::Clock => keys.push(0),
                Part::Mask(slot) => {
                    let start = keys.len();
                    keys.resize(start + self.expansion.mask_words, 0);
                    if !self.workspace.universe.mask(&machine.slots[slot], &mut keys[start..]) {
                        return Err(self.outgrown());
                    }
                }
            }
        }
        if !self.expansion.is_packed {
            keys.push(0);
            return Ok(());
        }
        let key = self
            .workspace
            .layout
            .pack(&keys[first..])
            .map_err(|(index, word)| self.widened(index, word))?;
        keys.truncate(first);
        keys.push(key);
        Ok(())
    }

    fn widened(&mut self, index: usize, word: u64) -> Setback {
        self.workspace.layout.widen(index, word);
        Setback::Retry
    }

    fn field(&self, key: &[u64], index: usize) -> u64 {
        if self.expansion.is_packed {
            self.workspace.layout.fields[index].of(key[0])
        } else {
            key[index]
        }
    }

    /// Puts the key's state into the machine's slots.
    pub fn decode(&self, machine: &mut Machine, key: &[u64]) {
        let (mut words, mut pools) =
            ((0..).map(|index| self.field(key, index)), self.workspace.pools.iter());
        for part in self.parts {
            match *part {
                Part::Flat(slot) => machine.slots[slot] = value_of(self.rules, slot, &mut words),
                Part::Mask(slot) => {
                    let mask: Vec<u64> = words.by_ref().take(self.expansion.mask_words).collect();
                    machine.slots[slot] = self
                        .workspace
                        .universe
                        .set(&self.rules.types[slot].item().unwrap_or_default(), &mask);
                }
                Part::Pooled(slot) => {
                    pools.next().zip(words.next()).into_iter().for_each(|(pool, number)| {
                        pool.recall(number as usize, None, &mut machine.slots[slot])
                    })
                }
                Part::Clock => {}
            }
        }
    }

    /// Whether the key starts with the position of this agent, which is not a group.
    pub fn leads_with(&self, agent: usize) -> bool {
        let agent = &self.run.agents[agent];
        agent.group.is_none()
            && self.parts.first() == Some(&Part::Flat(agent.pos))
            && self.rules.types[agent.pos].rank() == Some(2)
    }

    pub fn leading_position(&self, key: &[u64]) -> Value {
        Value::Pair(self.field(key, 0) as i64, self.field(key, 1) as i64)
    }

    /// Adds the leading positions of these keys.
    pub fn add_places(&self, keys: &[u64], places: &mut Places, cost: &Value) {
        if !self.expansion.is_packed {
            return places.add_points(
                keys.chunks(self.width).map(|key| [0, key[0] as i64, key[1] as i64]),
                cost,
            );
        }
        let [row, col] = [0, 1].map(|index| self.workspace.layout.fields[index]);
        places
            .add_points(keys.iter().map(|key| [0, row.of(*key) as i64, col.of(*key) as i64]), cost);
    }

    /// Sets the clock for expanding states that are all at this time, in a search without costs.
    #[inline]
    pub fn expand_at(&mut self, time: i64) {
        self.workspace.registers.only_stops =
            u64::from(self.workspace.registers.until == time + 1 && ignores_last_layer(self.run));
        let (registers, phase) = (
            &mut self.workspace.registers,
            self.period
                .map_or(time + 1, |period| if period == 1 { 0 } else { (time + 1) % period }),
        );
        registers.time = time + 1;
        registers.base = (phase as u64).wrapping_shl(if self.expansion.is_packed {
            self.workspace.layout.bits
        } else {
            0
        });
    }

    /// Makes the successors of the keys the `records`. Says whether a stop ended that early.
    #[inline(always)]
    pub fn expand(&mut self, machine: &mut Machine, keys: &[u64]) -> Result<bool, Setback> {
        self.workspace.note_work(&mut self.routine, machine, self.run, keys.len());
        let (exit, fault) = self.routine.code.call(machine, self.workspace, keys, &[]);
        self.outcome(machine, exit, fault)
    }

    /// What `expand` makes of the way that the code returned.
    #[inline(always)]
    pub fn outcome(
        &mut self,
        machine: &mut Machine,
        exit: Exit,
        fault: Option<Fault>,
    ) -> Result<bool, Setback> {
        machine.journal.reset();
        // The message says how far the run got.
        machine.watch.check().inspect_err(|_| {
            machine.slots[self.run.time] = Value::Int(self.workspace.registers.time)
        })?;
        match exit {
            Exit::Done | Exit::Stop => Ok(exit == Exit::Stop),
            Exit::Widen => Err(self.widened(
                self.workspace.registers.detail[0] as usize,
                self.workspace.registers.detail[1],
            )),
            Exit::Unmask => Err(self.outgrown()),
            _ => Err(bailed(machine, fault)),
        }
    }

    pub fn records(&self) -> &[u64] {
        self.workspace.records()
    }
}

/// A bit for each key, which is cleared for the next call in the cheapest way.
#[derive(Default)]
pub struct Marks {
    /// The keys that are marked, unless there are too many or some are unknown.
    marked: Option<Vec<u64>>,
}

impl Marks {
    /// Makes the table all zero, and large enough for keys of this many bits.
    pub fn clear(&mut self, table: &mut Vec<u64>, bits: u32, are_all_noted: bool) {
        let words = (1_usize << bits).div_ceil(64);
        match self.marked.as_mut() {
            Some(marked) if table.len() >= words => {
                marked.drain(..).for_each(|key| table[key as usize / 64] = 0)
            }
            // Large pages repay filling a block, unless it is very large.
            _ if table.len() < words && words <= 1 << 21 => *table = zeroes(words),
            // Fresh memory is zero without being touched, which a sparse search never does.
            _ if table.len() < words || table.len() > 1 << 17 => *table = vec![0; words],
            _ => table.fill(0),
        }
        self.marked = are_all_noted.then(|| {
            self.marked
                .take()
                .map(|mut old| {
                    old.clear();
                    old
                })
                .unwrap_or_default()
        });
    }

    pub fn note(&mut self, keys: &[u64], table_words: usize) {
        self.marked.take_if(|marked| marked.len() + keys.len() > table_words / 8);
        self.marked.iter_mut().for_each(|marked| marked.extend_from_slice(keys));
    }

    /// Whether the table has so many marks that reading all of it costs little beside making them.
    pub fn are_many(&self) -> bool {
        self.marked.is_none()
    }

    /// To be called when marks may have been set that were not noted.
    pub fn lose_track(&mut self) {
        self.marked = None;
    }
}

impl Attempt<'_, '_> {
    /// How many bits the clock's part of a key needs, if that is known.
    pub(super) fn clock_bits(&self) -> Option<u32> {
        let greatest = self.timetable.period.map(|period| period - 1).or(self.timetable.within)?;
        Some(if self.run.cost.is_some() {
            0
        } else {
            super::layout::bits_for(greatest.max(0) as u128)
        })
    }
}
