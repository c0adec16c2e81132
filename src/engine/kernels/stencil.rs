//! Runs a stencil's steps over the grid as vectors of bytes.
//!
//! With a margin round the grid, a neighbour is the same plane a fixed distance on, so a step is
//! one plain loop over a block of cells, which the compiler turns into vector instructions.

use crate::diagnostic::Fallible;
use crate::plan::{OUTSIDE, Source, Stencil, Vector};
use crate::value::{Cells, Grid, Shape, Value};

/// Cells at a time: all the steps' values stay in the first-level cache.
const BLOCK: usize = 1024;

type Block = [u8; BLOCK];

/// Memory that one application leaves for the next.
#[derive(Default)]
pub struct Planes {
    /// The grid with its margin, then a plane for each source that looks along a ray.
    planes: Vec<Vec<u8>>,
    values: Vec<Block>,
    result: Vec<u8>,
}

impl Planes {
    pub fn apply(&mut self, stencil: &Stencil, grid: &Grid) -> Grid {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function needs.
            return unsafe { self.apply_with_avx2(stencil, grid) };
        }
        self.apply_portably(stencil, grid)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn apply_with_avx2(&mut self, stencil: &Stencil, grid: &Grid) -> Grid {
        self.apply_portably(stencil, grid)
    }

    #[inline(always)]
    pub fn apply_portably(&mut self, stencil: &Stencil, grid: &Grid) -> Grid {
        let (rows, cols, margin) = (grid.window.rows(), grid.window.cols(), stencil.reach);
        if rows * cols == 0 {
            return grid.clone();
        }
        let stride = cols + 2 * margin;
        let (first, count) =
            (margin * stride + margin, ((rows - 1) * stride + cols).next_multiple_of(BLOCK));
        self.planes.resize(1 + stencil.sources.len(), Vec::new());
        let (padded, sights) = self.planes.split_first_mut().expect("there is at least one plane");
        pad(padded, grid, margin, stencil.wraps, 2 * first + count);

        let distance = |[down, right]: [i64; 2]| down as isize * stride as isize + right as isize;
        let mut sources: Vec<&[u8]> = Vec::with_capacity(stencil.sources.len());
        for (source, plane) in stencil.sources.iter().zip(sights) {
            sources.push(match source {
                Source::At(offset) => &padded[first.wrapping_add_signed(distance(*offset))..],
                Source::Sight(step, past) => {
                    look(plane, padded, distance(*step), past);
                    &plane[first..]
                }
            });
        }
        self.values.resize(self.values.len().max(stencil.steps.len()), [0; BLOCK]);
        self.result.resize(count, 0);
        for (step, value) in stencil.steps.iter().zip(&mut self.values) {
            if let Vector::Constant(constant) = step {
                value.fill(*constant);
            }
        }
        for (start, result) in (0..).step_by(BLOCK).zip(self.result.as_chunks_mut::<BLOCK>().0) {
            let source = |source: usize| {
                sources[source][start..].first_chunk().expect("the planes are long enough")
            };
            for (index, step) in stencil.steps.iter().enumerate() {
                let (earlier, later) = self.values.split_at_mut(index);
                let value = |step: usize| match stencil.steps[step] {
                    Vector::Cell(cell) => source(cell),
                    _ => &earlier[step],
                };
                match step {
                    _ if index + 1 == stencil.steps.len() => perform(step, result, value, source),
                    // These are read where they already are.
                    Vector::Constant(_) | Vector::Cell(_) => {}
                    _ => perform(step, &mut later[0], value, source),
                }
            }
        }
        let mut cells = Vec::with_capacity(rows * cols);
        self.result.chunks(stride).take(rows).for_each(|row| cells.extend_from_slice(&row[..cols]));
        grid.with_cells(Cells::Chars(cells))
    }
}

#[inline(always)]
fn pad(padded: &mut Vec<u8>, grid: &Grid, margin: usize, wraps: bool, length: usize) {
    let (rows, cols) = (grid.window.rows(), grid.window.cols());
    let fill = grid.background.as_ref().map_or(OUTSIDE, Value::as_char);
    padded.clear();
    for row in 0..rows + 2 * margin {
        let cells = &grid.chars()[(row + rows * margin - margin) % rows * cols..][..cols];
        let wrapped = |col: usize| cells[(col + cols * margin - margin) % cols];
        if wraps {
            padded.extend((0..margin).map(wrapped));
            padded.extend_from_slice(cells);
            padded.extend((margin + cols..2 * margin + cols).map(wrapped));
        } else {
            padded.resize(padded.len() + margin, fill);
            padded.extend_from_slice(if (margin..margin + rows).contains(&row) {
                cells
            } else {
                &[]
            });
            padded.resize((row + 1) * (cols + 2 * margin), fill);
        }
    }
    padded.resize(length.max(padded.len()), fill);
}

/// What each cell sees: its neighbour, or if that is looked past, what the neighbour sees.
#[inline(always)]
fn look(seen: &mut Vec<u8>, cells: &[u8], distance: isize, past: &[u8]) {
    seen.resize(cells.len(), OUTSIDE);
    let (step, length) = (distance.unsigned_abs(), cells.len());
    let mut is_past = [false; 256];
    past.iter().for_each(|code| is_past[usize::from(*code)] = true);
    if step == 1 {
        let mut last = OUTSIDE;
        let mut visit = |(seen, cell): (&mut u8, &u8)| {
            (*seen, last) =
                (last, std::hint::select_unpredictable(is_past[usize::from(*cell)], last, *cell))
        };
        return if distance < 0 {
            seen.iter_mut().zip(cells).for_each(&mut visit)
        } else {
            seen.iter_mut().zip(cells).rev().for_each(&mut visit)
        };
    }
    // Cells less than a step apart do not depend on each other.
    for done in (step..length).step_by(step) {
        let count = step.min(length - done);
        let (from, to) = if distance < 0 {
            (done - step, done)
        } else {
            (length - done - count + step, length - done - count)
        };
        let [beyond, own] = seen
            .get_disjoint_mut([from..from + count, to..to + count])
            .expect("they are a step apart");
        let triples = own.iter_mut().zip(&*beyond).zip(&cells[from..]);
        match *past {
            [only] => triples.for_each(|((own, beyond), cell)| {
                *own = cell ^ ((cell ^ beyond) & u8::from(*cell == only).wrapping_neg())
            }),
            _ => triples.for_each(|((own, beyond), cell)| {
                *own = std::hint::select_unpredictable(is_past[usize::from(*cell)], *beyond, *cell)
            }),
        }
    }
}

#[inline(always)]
fn perform<'v, 's>(
    step: &Vector,
    out: &mut Block,
    value: impl Fn(usize) -> &'v Block,
    source: impl Fn(usize) -> &'s Block,
) {
    #[inline(always)]
    fn each(out: &mut Block, combine: impl Fn(usize, u8) -> u8) {
        out.iter_mut().enumerate().for_each(|(lane, own)| *own = combine(lane, *own));
    }
    match *step {
        Vector::Constant(constant) => out.fill(constant),
        Vector::Cell(cell) => *out = *source(cell),
        Vector::Count(wanted, ref cells) => {
            let is = |cell: u8| u8::from(cell == wanted);
            let (fours, rest) = cells.as_chunks::<4>();
            // The first pass starts from zero by keeping none of what was there.
            let mut kept = 0;
            for [a, b, c, d] in fours {
                let (a, b, c, d) = (source(*a), source(*b), source(*c), source(*d));
                each(out, |lane, count| {
                    (count & kept) + is(a[lane]) + is(b[lane]) + is(c[lane]) + is(d[lane])
                });
                kept = u8::MAX;
            }
            for cells in rest.iter().map(|cell| source(*cell)) {
                each(out, |lane, count| (count & kept) + is(cells[lane]));
                kept = u8::MAX;
            }
        }
        Vector::Add(a, b) | Vector::Multiply(a, b) | Vector::Equal(a, b) | Vector::Less(a, b) => {
            let (a, b) = (value(a), value(b));
            // Lanes in the margin may overflow, and nothing reads them.
            match step {
                Vector::Add(..) => each(out, |lane, _| a[lane].wrapping_add(b[lane])),
                Vector::Multiply(..) => each(out, |lane, _| a[lane].wrapping_mul(b[lane])),
                Vector::Equal(..) => each(out, |lane, _| u8::from(a[lane] == b[lane])),
                _ => each(out, |lane, _| u8::from(a[lane] < b[lane])),
            }
        }
        Vector::Select(holds, a, b) => {
            let (holds, a, b) = (value(holds), value(a), value(b));
            each(out, |lane, _| b[lane] ^ ((a[lane] ^ b[lane]) & holds[lane].wrapping_neg()));
        }
    }
}

/// Grows an endless grid to hold all that the stencil can change. False if that is the background.
pub fn cover(grid: &mut Value, stencil: &Stencil) -> Fallible<bool> {
    let background = grid.as_grid().background.clone().unwrap_or_default();
    let lone = Grid {
        background: Some(background.clone()),
        ..Grid::new(Shape { size: [1; 3], rank: 2 }, Cells::filled(&background, 1))
    };
    if Planes::default().apply(stencil, &lone) != lone {
        return Ok(false);
    }
    if let Some((low, high)) = grid.as_grid().touched_corners() {
        let reach = [0, stencil.reach as i64, stencil.reach as i64];
        grid.grid_mut().cover(
            [0, 1, 2].map(|axis| low[axis] - reach[axis]),
            [0, 1, 2].map(|axis| high[axis] + reach[axis]),
        )?;
    }
    Ok(true)
}
