//! A flood of a small grid with a bit for each cell, in reading order. A move shifts all the words of the
//! frontier, so a tick costs the same however many cells it reaches.

use super::Collector;
use crate::analysis::kernels::BitFlood;
use crate::engine::Technique;
use crate::ir::{RunId, SurveyKind};
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::kernels::vectorised;
use crate::runtime::ptr::{Ptr, address_of};
use crate::value::ones;

pub const MOST_CELLS: usize = 4096;
const BITS: usize = u64::BITS as usize;

/// Words at a time.
const LANES: usize = 4;

/// Shifting this many words takes about as long as a sweep takes for one state.
const WORDS_PER_STATE: usize = 64;

struct Move {
    /// Where the words that it shifts begin in `Planes::front`, and how far it shifts them up.
    source: usize,
    shift: u32,
    /// The cells that it can come to without passing the end of a row.
    targets: Vec<[u64; LANES]>,
}

#[derive(Default)]
pub struct Planes {
    /// Compiled code writes the cells that a move may enter. They are cleared as they are reached.
    open: Vec<[u64; LANES]>,
    /// The rows and columns that the rest is for.
    size: [Word; 2],
    moves: Vec<Move>,
    /// The frontier, with a margin on both sides that is wider than any move.
    front: Vec<u64>,
    margin: usize,
    next: Vec<[u64; LANES]>,
    /// Whether a long and narrow flood has shown that these do not pay in this case.
    pub is_declined: bool,
}

impl Planes {
    /// The address of the open cells' words.
    pub fn address(&mut self) -> Word {
        self.open.resize(MOST_CELLS / BITS / LANES, [0; LANES]);
        address_of(self.open.as_mut_ptr())
    }

    fn fit(&mut self, flood: &BitFlood, [rows, cols]: [Word; 2]) {
        let cells = (rows * cols) as usize;
        let vectors = cells.div_ceil(BITS * LANES);
        self.size = [rows, cols];
        self.margin = vectors * LANES + 1;
        self.front = vec![0; 3 * self.margin];
        self.next = vec![[0; LANES]; vectors];
        let fitting =
            flood.offsets.iter().filter(|[down, across]| down.abs() < rows && across.abs() < cols);
        let of_offset = |&[down, across]: &[Word; 2]| {
            let mut targets = vec![[0; LANES]; vectors];
            for (row, col) in itertools::iproduct!(0..rows, across.max(0)..cols + across.min(0)) {
                let cell = (row * cols + col) as usize;
                targets.as_flattened_mut()[cell / BITS] |= 1 << (cell % BITS);
            }
            let distance = down * cols + across;
            let source =
                self.margin.wrapping_add_signed(-distance.div_euclid(BITS as Word) as isize);
            Move { source, shift: distance.rem_euclid(BITS as Word) as u32, targets }
        };
        self.moves = fitting.map(of_offset).collect();
    }

    fn frontier(&mut self) -> &mut [u64] {
        &mut self.front[self.margin..][..self.next.len() * LANES]
    }

    /// Gives the number of cells in the new frontier.
    #[inline(always)]
    fn advance(&mut self) -> usize {
        let mut count = 0;
        for (index, (next, open)) in self.next.iter_mut().zip(&mut self.open).enumerate() {
            let mut reached = [0; LANES];
            for Move { source, shift, targets } in &self.moves {
                let words: &[u64; LANES + 1] = self.front[source + index * LANES - 1..]
                    .first_chunk()
                    .expect("the margin is wide");
                for (lane, targets) in targets[index].iter().enumerate() {
                    reached[lane] |=
                        (words[lane + 1] << shift | words[lane] >> 1 >> (63 - shift)) & targets;
                }
            }
            *next = std::array::from_fn(|lane| reached[lane] & open[lane]);
            *open = std::array::from_fn(|lane| open[lane] ^ next[lane]);
            count += next.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        }
        let front = self.front[self.margin..].as_chunks_mut().0;
        front.iter_mut().zip(&self.next).for_each(|(words, next)| *words = *next);
        count
    }

    #[inline(always)]
    fn survey(&mut self, collector: &mut Collector, kind: SurveyKind, time: Word) {
        for (first, word) in (0..).step_by(BITS).zip(self.frontier()) {
            match kind {
                SurveyKind::Visited if *word != 0 => collector.add_word(first, *word),
                _ => collector.add_cells(ones(*word).map(|bit| (first + bit, time))),
            }
        }
    }
}

/// Floods from the first entries of the flood's queue, and leaves the time and the surveys. Gives 1 if it
/// comes to the goal, which is a cell's index or -1.
pub extern "C" fn spread(
    cx: Ptr<Context>,
    id: Word,
    starts: Word,
    rows: Word,
    cols: Word,
    goal: Word,
) -> Word {
    let id = id as RunId;
    let cx = &*cx;
    let run = &cx.program.runs[id];
    let memory = &mut cx.runs[id].borrow_mut().flood;
    let (starts, planes) = memory.starts_and_planes(starts as usize);
    if planes.size != [rows, cols] {
        let flood = cx.analysis.plan(cx.program, id).bit_flood.as_ref();
        planes.fit(flood.expect("the code was made for one"), [rows, cols]);
    }
    cx.watch.note(Technique::Bitboards);
    planes.frontier().fill(0);
    for cell in starts.iter().map(|[row, col, ..]| (row * cols + col) as usize) {
        planes.frontier()[cell / BITS] |= 1 << (cell % BITS);
        planes.open.as_flattened_mut()[cell / BITS] &= !(1 << (cell % BITS));
    }
    let mut collectors = smallvec::SmallVec::<[Collector; 2]>::new();
    for survey in &run.surveys {
        collectors.push(Collector::new(cx, run, survey, false));
    }
    let cells = (rows * cols) as usize;
    // Most of the grid is usually reached, or the flood would have gone cell by cell.
    collectors.iter_mut().for_each(|collector| collector.expect(cells / 4));
    let mut time = 0;
    let mut states = starts.len();
    let is_at_goal = vectorised(
        #[inline(always)]
        || loop {
            for (collector, survey) in collectors.iter_mut().zip(&run.surveys) {
                planes.survey(collector, survey.kind, time);
            }
            match planes.advance() {
                0 => break false,
                count => (time, states) = (time + 1, states + count),
            }
            if usize::try_from(goal)
                .is_ok_and(|goal| planes.frontier()[goal / BITS] >> (goal % BITS) & 1 == 1)
            {
                break true;
            }
        },
    );
    cx.count(0, states);
    cx.set_integer(run.time, time);
    let shifted = time as usize * planes.moves.len() * planes.next.len() * LANES;
    planes.is_declined = shifted > WORDS_PER_STATE * (states + cells / 4);
    if planes.is_declined || 32 * states < cells {
        cx.run_registers(id).flood.planes = 0;
    }
    is_at_goal.into()
}
