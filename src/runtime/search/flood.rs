//! The memory of a small search that compiled code does by itself, and what its results read.

use super::Collector;
use crate::engine::Technique;
use crate::ir::{Run, RunId, Survey, SurveyKind};
use crate::lir::Word;
use crate::runtime::Settings;
use crate::runtime::context::Context;
use crate::runtime::objects::table::MOST_SORTED;
use crate::runtime::objects::{List, Scalar, Table};
use crate::runtime::ptr::{Ptr, address_of};

/// A row, a column, a time, and for `best` the number of cheapest paths.
pub type Entry = [Word; 4];

/// How many states a search may have. A byte holds the number of each.
pub fn room(settings: Settings) -> usize {
    settings.thresholds.most_flooded.min(u8::MAX.into())
}

/// After one search that was too large, at most this many calls go straight to the driver.
const LONGEST_REST: usize = 255;

#[derive(Default)]
pub struct Memory {
    /// A byte for each cell, which is 1 if the cell is in the queue. For `best` it is one more than
    /// the number of the cell's entry.
    marks: Vec<u8>,
    /// Room for the states and one more, and then for as many edges to a stop.
    queue: Vec<Entry>,
    /// Whether a call has begun and has not cleared its marks.
    is_marked: bool,
    /// How many calls are still to be passed over, and how many will be after the next large search.
    rest: usize,
    next_rest: usize,
}

impl Memory {
    fn number_of(&self, entry: Word) -> usize {
        (entry - address_of(self.queue.as_ptr())) as usize / size_of::<Entry>()
    }

    /// Clears the marks of the entries before `tail`, and gives their number.
    #[inline(always)]
    fn clear(&mut self, tail: Word, cols: Word) -> usize {
        let count = self.number_of(tail);
        self.queue[..count]
            .iter()
            .for_each(|[row, col, ..]| self.marks[(row * cols + col) as usize] = 0);
        count
    }
}

/// Makes room for a grid of this many cells, or gives zero if the call is to be passed over.
pub extern "C" fn prepare(cx: Ptr<Context>, id: Word, cells: Word) -> Word {
    let memory = &mut cx.runs[id as RunId].borrow_mut().flood;
    if memory.rest > 0 {
        memory.rest -= 1;
        return 0;
    }
    if memory.is_marked || memory.marks.len() <= cells as usize {
        memory.marks = vec![0; cells as usize + 1];
    }
    memory.is_marked = true;
    memory.queue.resize(2 * room(cx.settings) + 1, Entry::default());
    let registers = &mut cx.run_registers(id as RunId).flood;
    registers.marks = address_of(memory.marks.as_mut_ptr());
    registers.queue = address_of(memory.queue.as_mut_ptr());
    1
}

pub extern "C" fn give_up(cx: Ptr<Context>, id: Word, tail: Word, cols: Word) -> Word {
    let memory = &mut cx.runs[id as RunId].borrow_mut().flood;
    memory.clear(tail, cols);
    memory.is_marked = false;
    (memory.rest, memory.next_rest) =
        (memory.next_rest, LONGEST_REST.min(2 * memory.next_rest + 1));
    0
}

/// Fills the surveys, and the time if there is no winner. A winner's entry is at `tail`.
pub extern "C" fn end(
    cx: Ptr<Context>,
    id: Word,
    tail: Word,
    cols: Word,
    has_winner: Word,
) -> Word {
    let (run, memory) =
        (&cx.program.runs[id as RunId], &mut cx.runs[id as RunId].borrow_mut().flood);
    let mut count = memory.clear(tail, cols);
    memory.next_rest = 0;
    cx.run_registers(id as RunId).flood.room = memory.marks.len() as Word;
    cx.watch.note(Technique::Flood);
    cx.count(0, count);
    if has_winner == 0 {
        cx.set_integer(run.time, memory.queue[..count].last().map_or(0, |[.., time, _]| *time));
    } else {
        let winner = memory.queue[count];
        count = memory.queue[..count].partition_point(|[.., time, _]| *time < winner[2]);
        memory.queue[count] = winner;
        count += usize::from(memory.queue[..count].iter().all(|entry| entry[..2] != winner[..2]));
    }
    let entries = &mut memory.queue[..count];
    for survey in run.surveys.iter().filter(|survey| !survey.kind.is_best()) {
        fill_survey(&cx, run, survey, entries, cols);
    }
    0
}

/// Fills `best` from the edges to a stop, which end at `end`. The first of them wins: it goes to
/// `tail` and into the frame.
pub extern "C" fn survey_best(cx: Ptr<Context>, id: Word, tail: Word, end: Word) -> Word {
    let (run, memory) =
        (&cx.program.runs[id as RunId], &mut cx.runs[id as RunId].borrow_mut().flood);
    let (first, tail, end) = (room(cx.settings) + 1, memory.number_of(tail), memory.number_of(end));
    let [row, col, time, _] = memory.queue[first];
    memory.queue[tail] = memory.queue[first];
    cx.assign(run.agents[0].pos, &[row, col]);
    cx.set_integer(run.time, time);
    let paths = memory.queue[first..end].iter().map(|[.., paths]| paths).sum();
    let mut distinct = first;
    for index in first..end {
        let winner = memory.queue[index];
        if memory.queue[first..distinct].iter().all(|entry| entry[..2] != winner[..2]) {
            memory.queue[distinct] = winner;
            distinct += 1;
        }
    }
    for survey in &run.surveys {
        match survey.kind {
            SurveyKind::BestCount => cx.set_integer(survey.slot, paths),
            SurveyKind::BestEnds => list_survey(&cx, survey, &mut memory.queue[first..distinct]),
            _ => {}
        }
    }
    0
}

#[inline(always)]
fn fill_survey(cx: &Context, run: &Run, survey: &Survey, entries: &mut [Entry], cols: Word) {
    if entries.len() <= MOST_SORTED {
        return list_survey(cx, survey, entries);
    }
    let mut collector = Collector::new(cx, run, survey, false);
    collector.expect(entries.len());
    collector
        .add_cells(entries.iter().map(|[row, col, time, _]| ((row * cols + col) as usize, *time)));
}

#[inline(always)]
fn list_survey(cx: &Context, survey: &Survey, entries: &mut [Entry]) {
    let Scalar::Object(layout) = cx.layout.slots[survey.slot].scalars[0] else {
        unreachable!("the survey is a set or a map")
    };
    entries.sort_unstable_by_key(|[row, col, ..]| row << 32 | col);
    let mut list = List::new(&cx.heap, layout.list(), entries.len());
    list.len = entries.len() as Word;
    match survey.kind {
        SurveyKind::Arrival => copy_fronts::<3>(list.words_mut(), entries),
        _ => copy_fronts::<2>(list.words_mut(), entries),
    }
    cx.assign(survey.slot, &[Table::of_sorted(&cx.heap, layout, list).word()]);
}

#[inline(always)]
fn copy_fronts<const WIDTH: usize>(words: &mut [Word], entries: &[Entry]) {
    for (item, entry) in words.as_chunks_mut::<WIDTH>().0.iter_mut().zip(entries) {
        item.copy_from_slice(&entry[..WIDTH]);
    }
}
