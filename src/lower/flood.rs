//! The first states of a search whose state is one position, in the code of its call. A small search
//! then costs no more than a loop. See `runtime::search::flood`.

use std::mem::offset_of;

use super::branching::{Continuation, outcomes};
use super::calls::{add_to_count, test_stops};
use super::function::{Exit, Lowering, layout_of};
use super::value::{COUNT, EXTENT, Val};
use super::{bit_flood, grids, guards, loops, predication, slots, traps};
use crate::analysis::kernels::BitFlood;
use crate::analysis::predication::is_light_value;
use crate::ir::{Action, Ending, Expr, Run, RunId, Slot, Usage};
use crate::lir::{FRAME, Operand, Range, Var, Width, Word};
use crate::runtime::frame::{FloodRegisters, Registers, RunRegisters, UNFLUSHED_COUNTS, WORD};
use crate::runtime::objects::table::MOST_SORTED;
use crate::runtime::search::{flood as routines, planes};

const ENTRY_BYTES: Word = size_of::<routines::Entry>() as Word;
const ENTRY_SHIFT: Word = ENTRY_BYTES.ilog2() as Word;
const TIME: usize = 2 * WORD;
const PATHS: usize = 3 * WORD;

/// A search with more paths to one state is left to the driver.
const MOST_PATHS: Word = 1 << 40;

struct Flood<'a> {
    run: &'a Run,
    pos: Slot,
    size: [Operand; 2],
    marks: Operand,
    queue: Operand,
    tail: Var,
    limit: Operand,
    /// If a result reads `best`: where the next edge to a stop goes. They follow the queue.
    winners: Option<Var>,
    given_up: Exit,
}

/// Leaves by `ended`, with the index of the stop in `stop` and the frame as its result reads it.
/// If the search is too large for that, it falls through with the state that `setup` left.
pub fn attempt<'a>(f: &mut Lowering<'a>, id: RunId, pos: Slot, stop: Var, ended: Exit) {
    let b = f.b;
    let run = &f.program.runs[id];
    let registers = f.layout.runs[id].registers + offset_of!(RunRegisters, flood);
    let load = |offset: usize| b.load(FRAME, registers + offset);
    let grid = run.grid.expect("a closed run has a grid");
    let cells = slots::read(f, grid);
    let window = grids::Window::of(f, f.type_of(grid), &cells);
    let size = &window.extent;
    let is_placed = run.setup.iter().any(|action| action.binds() == Some(pos));
    let after_setup = is_placed.then(|| slots::words(f, pos));
    f.block(|f, skipped| {
        let cells = b.mul(size[0], size[1]);
        b.rarely(b.le(load(offset_of!(FloodRegisters, room)), cells), || {
            let is_ready = call!(f, routines::prepare, id as Word, cells);
            f.leave_if(b.not(is_ready), skipped);
        });
        let room = load(offset_of!(FloodRegisters, room));
        b.store(FRAME, registers + offset_of!(FloodRegisters, room), 0);
        let queue = load(offset_of!(FloodRegisters, queue));
        let tail = b.var(queue);
        f.block(|f, given_up| {
            let limit = b.add(queue, ENTRY_BYTES * routines::room(f.settings) as Word);
            let winners = run.surveys_best().then(|| b.var(b.add(limit, ENTRY_BYTES)));
            let marks = load(offset_of!(FloodRegisters, marks));
            let flood = Flood {
                run,
                pos,
                size: [size[0], size[1]],
                marks,
                queue,
                tail,
                limit,
                winners,
                given_up,
            };
            flood.start(f);
            f.block(|f, done| {
                if let Some(bits) = &f.analysis.plan(f.program, id).bit_flood {
                    let has_at_most = |most: usize| b.lt_unsigned(b.sub(cells, 1), most as Word);
                    if bits.fits_one_word(run) {
                        b.when(has_at_most(Word::BITS as usize), || {
                            flood.on_one_word(f, id, bits, &window, stop, done)
                        });
                    }
                    let address = load(offset_of!(FloodRegisters, planes));
                    b.when(b.select(has_at_most(planes::MOST_CELLS), address, 0), || {
                        let [goal, is_whole] =
                            bit_flood::write_open_cells(f, bits, &window, address);
                        b.when(is_whole, || flood.on_planes(f, id, bits, goal, stop, done));
                    });
                }
                flood.cell_by_cell(f, id, stop);
            });
            b.store(FRAME, registers + offset_of!(FloodRegisters, room), room);
            b.store(FRAME, registers + offset_of!(FloodRegisters, next_rest), 0);
            f.leave(ended);
        });
        call!(f, routines::give_up, id as Word, b.get(tail), size[1]);
        if let Some(words) = after_setup {
            slots::store_in_frame(f, pos, &words);
        }
        slots::store_in_frame(f, run.time, &[0.into()]);
        b.set(stop, -1);
    });
}

fn count_states(f: &Lowering, count: Operand) {
    let states = add_to_count(f, offset_of!(Registers, states), count);
    f.b.rarely(f.b.lt(UNFLUSHED_COUNTS, states), || _ = call!(f, routines::flush_counts));
}

impl<'a> Flood<'a> {
    fn start(&self, f: &mut Lowering<'a>) {
        // What an error says of the agent depends on how far the start has got, in this one copy of it.
        let budget = std::mem::take(&mut f.budget);
        self.each_outcome(f, &self.run.start, &|f| {
            test_stops(f, self.run, &mut |f, _| f.leave(self.given_up));
            self.enqueue(f, 1.into());
        });
        f.budget = budget;
    }

    /// Leaves by `done`, unless no cell is known to be open.
    fn on_one_word(
        &self,
        f: &mut Lowering<'a>,
        id: RunId,
        word: &'a BitFlood,
        window: &grids::Window,
        stop: Var,
        done: Exit,
    ) {
        let b = f.b;
        let open = bit_flood::open_cells(f, word, window);
        b.when(open, || {
            let starts = b.var(0);
            self.clear_marks(f, &|cell, _| b.set(starts, b.or(b.get(starts), b.shl(1, cell))));
            let flooded = bit_flood::spread(b, word, self.size, open, b.get(starts));
            count_states(f, flooded.count);
            slots::store_in_frame(f, self.run.time, &[flooded.time]);
            for index in 0..self.run.surveys.len() {
                call!(f, routines::survey_word, id as Word, index as Word, flooded.cells);
            }
            let exhausted = self.run.stop_on(Ending::Exhausted).expect("`BitFlood` asks for one");
            b.set(stop, exhausted as Word);
            f.leave(done);
        });
    }

    /// Leaves by `done`. The open cells must have been written.
    fn on_planes(
        &self,
        f: &mut Lowering<'a>,
        id: RunId,
        bits: &BitFlood,
        goal: Operand,
        stop: Var,
        done: Exit,
    ) {
        let starts = self.clear_marks(f, &|_, _| {});
        let [rows, cols] = self.size;
        f.b.when(starts, || {
            let is_at_goal = call!(f, planes::spread, id as Word, starts, rows, cols, goal);
            let exhausted = self.run.stop_on(Ending::Exhausted).expect("`BitFlood` asks for one");
            let found = bits.goal.as_ref().map_or(exhausted, |(stop, _)| *stop);
            f.b.set(stop, f.b.select(is_at_goal, found as Word, exhausted as Word));
            f.leave(done);
        });
    }

    fn cell_by_cell(&self, f: &mut Lowering<'a>, id: RunId, stop: Var) {
        let b = f.b;
        let has_winner = f.b.var(1);
        f.block(|f, over| {
            self.spread(f, stop, over);
            let Some(exhausted) = self.run.stop_on(Ending::Exhausted) else {
                return f.leave(self.given_up);
            };
            b.set(stop, exhausted as Word);
            b.set(has_winner, 0);
        });
        self.end(f, id, b.get(has_winner));
    }

    /// Falls through when the queue runs out.
    fn spread(&self, f: &mut Lowering<'a>, stop: Var, stopped: Exit) {
        let b = f.b;
        let head = f.b.var(self.queue);
        // For `best`, the layer that has a winner is finished.
        let last_time = b.var(Word::MAX);
        let shown = [self.pos, self.run.time];
        let shared = f.analysis.storage.read_indirectly(f.program, self.run.rules());
        let local = shown.iter().chain(&self.run.previous).filter(|slot| !shared.contains(slot));
        let outer = std::mem::replace(&mut f.slots.deferred, local.copied().collect());
        f.traps.shown_at_site = shown.to_vec();
        f.block(|f, over| {
            b.repeat(|again| {
                f.leave_if(b.eq(b.get(head), b.get(self.tail)), over);
                let start = b.position();
                let ranges = [EXTENT, EXTENT, Range::new(0, 1 << 30), Range::new(0, MOST_PATHS)];
                let [row, col, time, paths] = f.load_words(b.get(head), 0, &ranges).words[..]
                else {
                    unreachable!("an entry has four words")
                };
                if self.winners.is_some() {
                    f.leave_if(b.lt(b.get(last_time), time), over);
                }
                b.set(head, b.add(b.get(head), ENTRY_BYTES));
                b.assume(b.lt_unsigned(row, self.size[0]));
                b.assume(b.lt_unsigned(col, self.size[1]));
                slots::bind(f, self.pos, Val::of([row, col]), false);
                slots::bind(f, self.run.time, Val::one(b.add(time, 1)), false);
                self.each_outcome(f, &self.run.tick, &|f| {
                    f.block(|f, next| {
                        test_stops(f, self.run, &mut |f, index| {
                            let Some(winners) = self.winners else {
                                self.write_entry(f, b.get(self.tail));
                                shown.into_iter().for_each(|slot| slots::spill(f, slot));
                                b.set(stop, index);
                                return f.leave(stopped);
                            };
                            self.add_winner(f, winners, paths);
                            b.set(stop, b.select(b.lt(b.get(stop), 0), index, b.get(stop)));
                            b.set(last_time, time);
                            f.leave(next);
                        });
                        self.enqueue(f, paths);
                    });
                });
                if b.may_take_long(start) {
                    traps::poll(f);
                }
                b.jump(again);
            });
        });
        f.traps.shown_at_site.clear();
        f.slots.deferred = outer;
        if self.winners.is_some() {
            f.leave_if(b.le(0, b.get(stop)), stopped);
        }
    }

    /// Gives the number of the queue's entries. `see` is lowered with each one's cell and time.
    fn clear_marks(&self, f: &mut Lowering<'a>, see: &dyn Fn(Operand, Operand)) -> Operand {
        let b = f.b;
        let count = b.within(b.shr(b.sub(b.get(self.tail), self.queue), ENTRY_SHIFT), COUNT);
        loops::each_index(f, count, &mut |f, index| {
            let entry = b.add(self.queue, b.shl(index, ENTRY_SHIFT));
            let words = f.load_words(entry, 0, &[Range::ANY; 3]).words;
            let cell = b.add(b.mul(words[0], self.size[1]), words[1]);
            b.store_as(Width::Byte, b.add(self.marks, cell), 0, 0);
            see(cell, words[2]);
        });
        count
    }

    /// Clears the marks, and leaves the time and the surveys as a result reads them.
    fn end(&self, f: &mut Lowering<'a>, id: RunId, has_winner: Operand) {
        let b = f.b;
        let tail = f.b.get(self.tail);
        let time = f.b.var(0);
        let count = self.clear_marks(f, &|_, latest| b.set(time, latest));
        count_states(f, count);
        let surveys = || (0..).zip(&self.run.surveys).filter(|(_, own)| !own.kind.is_best());
        let count = f.choose(has_winner, false, 1, |f, has_winner| {
            if !has_winner {
                slots::store_in_frame(f, self.run.time, &[b.get(time)]);
                return Val::one(count).words;
            }
            if let Some(winners) = self.winners {
                call!(f, routines::survey_best, id as Word, tail, b.get(winners));
            }
            let is_read = surveys().next().is_some();
            Val::one(if is_read { call!(f, routines::close, id as Word, count) } else { count })
                .words
        })[0];
        for (index, survey) in surveys() {
            b.branch(b.le(count, MOST_SORTED as Word), |is_small| {
                if !is_small {
                    call!(f, routines::survey, id as Word, index as Word, count, self.size[1]);
                    return;
                }
                let layout = layout_of(f.type_of(survey.slot));
                let table = call!(f, routines::small_survey, id as Word, layout, count);
                slots::store_in_frame(f, survey.slot, &[table]);
            });
        }
    }

    fn each_outcome(
        &self,
        f: &mut Lowering<'a>,
        block: &'a [Action],
        emit: &dyn Fn(&mut Lowering<'a>),
    ) {
        let tests: usize = self.run.conditions().map(|(_, test)| Expr::size(test)).sum();
        let is_light =
            self.winners.is_none() && self.run.conditions().all(|(_, test)| is_light_value(test));
        guards::undoing(f, &Usage::of(block).writes(), |f, guard| {
            outcomes(f, block, &Continuation::predicated(emit, tests + 16, is_light));
            guard.rewind(f);
        });
    }

    /// Writes the state at this address, and gives the index of its cell.
    fn write_entry(&self, f: &mut Lowering, address: Operand) -> Operand {
        let position = slots::words(f, self.pos);
        let time = slots::words(f, self.run.time)[0];
        f.store_words(address, 0, &[position[0], position[1], time]);
        f.b.add(f.b.mul(position[0], self.size[1]), position[1])
    }

    fn add_winner(&self, f: &mut Lowering, winners: Var, paths: Operand) {
        let b = f.b;
        let address = b.get(winners);
        let end = b.add(self.limit, b.add(b.sub(self.limit, self.queue), ENTRY_BYTES));
        b.rarely(b.eq(address, end), || f.leave(self.given_up));
        self.write_entry(f, address);
        b.store(address, PATHS, paths);
        b.set(winners, b.add(address, ENTRY_BYTES));
    }

    /// `paths` is the number of cheapest paths that come this way. There is no branch, because
    /// whether a cell is new cannot be predicted.
    fn enqueue(&self, f: &mut Lowering, paths: Operand) {
        let b = f.b;
        let tail = f.b.get(self.tail);
        let address = b.add(self.marks, self.write_entry(f, tail));
        let old = b.load_as(Width::Byte, address, 0);
        let mut mark = b.or(old, predication::holds(f));
        let mut is_new = b.xor(old, mark);
        if self.winners.is_some() {
            is_new = b.not(old);
            mark = b.select(is_new, b.add(b.shr(b.sub(tail, self.queue), ENTRY_SHIFT), 1), old);
            b.store(tail, PATHS, 0);
            let entry = b.add(self.queue, b.shl(b.sub(mark, 1), ENTRY_SHIFT));
            let is_cheapest = b.eq(b.load(entry, TIME), slots::words(f, self.run.time)[0]);
            let sum = b.add(b.load(entry, PATHS), b.select(is_cheapest, paths, 0));
            b.store(entry, PATHS, sum);
            b.rarely(b.lt(MOST_PATHS, sum), || f.leave(self.given_up));
        }
        b.store_as(Width::Byte, address, 0, mark);
        b.set(self.tail, b.add(tail, b.mul(is_new, ENTRY_BYTES)));
        b.rarely(b.eq(b.get(self.tail), self.limit), || f.leave(self.given_up));
    }
}
