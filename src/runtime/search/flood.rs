//! The memory of a small search that compiled code does by itself, and what its results read.

use super::Collector;
use super::planes::Planes;
use super::surveys::layout_of_survey;
use crate::engine::Technique;
use crate::ir::{RunId, SurveyKind};
use crate::lir::Word;
use crate::runtime::Settings;
use crate::runtime::context::Context;
use crate::runtime::frame::FloodRegisters;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Layout, List, Table};
use crate::runtime::ptr::{Ptr, address_of};

/// A row, a column, a time, and for `best` the number of cheapest paths.
pub type Entry = [Word; 4];

/// How many states a search may have. A byte holds the number of each.
pub fn room(settings: Settings) -> usize {
    settings.thresholds.most_flooded.min(u8::MAX.into())
}

/// After one search that was too large, at most this many calls go straight to the driver.
const LONGEST_REST: Word = 255;

#[derive(Default)]
pub struct Memory {
    /// A byte for each cell, which is 1 if the cell is in the queue. For `best` it is one more than
    /// the number of the cell's entry.
    marks: Vec<u8>,
    /// Room for the states and one more, and then for as many edges to a stop.
    queue: Vec<Entry>,
    /// Whether a call has begun and has not cleared its marks.
    is_marked: bool,
    /// How many calls are still to go straight to the driver.
    rest: Word,
    /// The latest small survey, which this holds. Once nothing else does, the next takes its place.
    survey: Option<Ptr<Table>>,
    planes: Planes,
}

impl Memory {
    pub fn end_case(&mut self, heap: &Heap) {
        if let Some(table) = self.survey.take() {
            table.object().release(heap);
        }
        self.planes.is_declined = false;
    }

    pub(super) fn starts_and_planes(&mut self, starts: usize) -> (&[Entry], &mut Planes) {
        (&self.queue[..starts], &mut self.planes)
    }

    fn number_of(&self, entry: Word) -> usize {
        (entry - address_of(self.queue.as_ptr())) as usize / size_of::<Entry>()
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
    cx.watch.note(Technique::Flood);
    memory.is_marked = true;
    memory.queue.resize(2 * room(cx.settings) + 1, Entry::default());
    let registers = &mut cx.run_registers(id as RunId).flood;
    registers.room = memory.marks.len() as Word;
    registers.marks = address_of(memory.marks.as_mut_ptr());
    registers.queue = address_of(memory.queue.as_mut_ptr());
    1
}

pub extern "C" fn give_up(cx: Ptr<Context>, id: Word, tail: Word, cols: Word) -> Word {
    let memory = &mut cx.runs[id as RunId].borrow_mut().flood;
    for [row, col, ..] in &memory.queue[..memory.number_of(tail)] {
        memory.marks[(row * cols + col) as usize] = 0;
    }
    memory.is_marked = false;
    let FloodRegisters { next_rest, planes, .. } = &mut cx.run_registers(id as RunId).flood;
    memory.rest = std::mem::replace(next_rest, LONGEST_REST.min(2 * *next_rest + 1));
    if !memory.planes.is_declined {
        *planes = memory.planes.address();
    }
    0
}

pub extern "C" fn flush_counts(cx: Ptr<Context>) -> Word {
    cx.flush_counts();
    0
}

/// Keeps the entries that a survey covers, given that the winner's follows this many: that one and
/// those which are earlier. Gives their number.
pub extern "C" fn close(cx: Ptr<Context>, id: Word, count: Word) -> Word {
    let queue = &mut cx.runs[id as RunId].borrow_mut().flood.queue;
    let winner = queue[count as usize];
    let earlier = queue[..count as usize].partition_point(|[.., time, _]| *time < winner[2]);
    queue[earlier] = winner;
    let is_new = queue[..earlier].iter().all(|entry| entry[..2] != winner[..2]);
    (earlier + usize::from(is_new)) as Word
}

/// Fills `best` from the edges to a stop, which end at `end`. The first of them wins: it goes to
/// `tail` and into the frame.
pub extern "C" fn survey_best(cx: Ptr<Context>, id: Word, tail: Word, end: Word) -> Word {
    let run = &cx.program.runs[id as RunId];
    let memory = &mut cx.runs[id as RunId].borrow_mut().flood;
    let first = room(cx.settings) + 1;
    let tail = memory.number_of(tail);
    let end = memory.number_of(end);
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
            SurveyKind::BestEnds => {
                let layout = layout_of_survey(&cx, survey);
                cx.assign(
                    survey.slot,
                    &[table_of(&cx.heap, layout, &mut memory.queue[first..distinct]).word()],
                );
            }
            _ => {}
        }
    }
    0
}

/// Fills the survey of this index from the first entries.
pub extern "C" fn survey(cx: Ptr<Context>, id: Word, index: Word, count: Word, cols: Word) -> Word {
    let run = &cx.program.runs[id as RunId];
    let memory = &cx.runs[id as RunId].borrow().flood;
    let mut collector = Collector::new(&cx, run, &run.surveys[index as usize], false);
    collector.expect(count as usize);
    let cell = |[row, col, time, _]: &Entry| ((row * cols + col) as usize, *time);
    collector.add_cells(memory.queue[..count as usize].iter().map(cell));
    0
}

/// Fills the survey of this index from a bit for each cell.
pub extern "C" fn survey_word(cx: Ptr<Context>, id: Word, index: Word, cells: Word) -> Word {
    let run = &cx.program.runs[id as RunId];
    let mut collector = Collector::new(&cx, run, &run.surveys[index as usize], false);
    collector.expect(cells.count_ones() as usize);
    collector.add_word(0, cells as u64);
    0
}

/// The set or the map of the first few entries.
pub extern "C" fn small_survey(
    cx: Ptr<Context>,
    id: Word,
    layout: Ptr<Layout>,
    count: Word,
) -> Word {
    let Memory { queue, survey, .. } = &mut cx.runs[id as RunId].borrow_mut().flood;
    let layout = layout.lasting();
    let entries = &mut queue[..count as usize];
    let is_free = |table: &Ptr<Table>| {
        let has_room = |list: Ptr<List>| !list.object().is_shared() && list.room >= count;
        !table.object().is_shared()
            && std::ptr::eq(table.header.layout, layout)
            && table.as_sorted().is_some_and(has_room)
    };
    let table = match survey.filter(is_free) {
        Some(mut table) => {
            table.len = count;
            if let Some(list) = table.as_sorted() {
                write_in_order(list, entries);
            }
            table
        }
        None => {
            let table = table_of(&cx.heap, layout, entries);
            if let Some(old) = survey.replace(table) {
                old.object().release(&cx.heap);
            }
            table
        }
    };
    table.object().retain().word()
}

#[inline(never)]
fn table_of(heap: &Heap, layout: &'static Layout, entries: &mut [Entry]) -> Ptr<Table> {
    let list = List::new(heap, layout.list(), entries.len().max(3));
    write_in_order(list, entries);
    Table::of_sorted(heap, layout, list)
}

#[inline(always)]
fn write_in_order(mut list: Ptr<List>, entries: &mut [Entry]) {
    entries.sort_unstable_by_key(|[row, col, ..]| row << 32 | col);
    list.len = entries.len() as Word;
    match list.width() {
        3 => copy_fronts::<3>(list.words_mut(), entries),
        _ => copy_fronts::<2>(list.words_mut(), entries),
    }
}

#[inline(always)]
fn copy_fronts<const WIDTH: usize>(words: &mut [Word], entries: &[Entry]) {
    for (item, entry) in words.as_chunks_mut::<WIDTH>().0.iter_mut().zip(entries) {
        item.copy_from_slice(&entry[..WIDTH]);
    }
}
