//! Runs a stencil's steps over the grid as vectors of bytes.
//!
//! With a margin round the grid, a neighbour is the same plane a fixed distance on, so a step is
//! one plain loop over a block of cells, which the compiler turns into vector instructions.

use smallvec::SmallVec;

use super::padding::{Padded, copy_row};
use super::sight::look;
use super::vectors::vectorised;
use crate::analysis::kernels::{Source, Stencil, Vector};
use crate::value::{Cells, Grid, Point, Shape};

/// Cells at a time: all the steps' values stay in the first-level cache.
const BLOCK: usize = 1024;

/// The same for a grid that fills only a small part of a block.
const SMALL_BLOCK: usize = 128;

const LONG_ROW: usize = 320;

/// Stretches of a plane, at even distances from its start.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Lines {
    pub count: usize,
    pub length: usize,
    pub stride: usize,
}

/// Memory that one application leaves for the next.
#[derive(Default)]
pub struct Planes {
    padded: Padded,
    /// A plane for each source, if it looks along a ray.
    sights: Vec<Vec<u8>>,
    values: Vec<u8>,
    result: Vec<u8>,
}

/// Where the new cells go.
enum Target<'t> {
    Growing(&'t mut Vec<u8>),
    Fitted(&'t mut [u8]),
}

impl Planes {
    pub fn apply(&mut self, stencil: &Stencil, grid: &Grid) -> Grid {
        let mut cells = Vec::new();
        self.apply_to(stencil, grid, Target::Growing(&mut cells));
        grid.with_cells(Cells::Chars(cells))
    }

    /// There must be as many `cells` as the grid has.
    pub fn apply_into(&mut self, stencil: &Stencil, grid: &Grid, cells: &mut [u8]) {
        self.apply_to(stencil, grid, Target::Fitted(cells));
    }

    fn apply_to(&mut self, stencil: &Stencil, grid: &Grid, target: Target) {
        vectorised(
            #[inline(always)]
            || self.apply_by(stencil, grid, target, true),
        )
    }

    /// Without `shuffles`, every processor does the same steps.
    #[inline(always)]
    fn apply_by(&mut self, stencil: &Stencil, grid: &Grid, mut target: Target, shuffles: bool) {
        let window = grid.window;
        let cols = grid.window.cols();
        if window.cells() == 0 {
            return;
        }
        let margin = margin(window, stencil);
        let [_, height, width] = [0, 1, 2].map(|axis| window.size[axis] + 2 * margin[axis]);
        let distance = |[level, row, col]: Point| ((level * height + row) * width + col) as isize;
        let first = distance(margin) as usize;
        let stride = width as usize;
        let count = distance(window.size.map(|extent| extent - 1)) as usize + 1;
        let padded = self.padded.of(grid, margin, stencil.wraps, BLOCK);

        self.sights.resize(self.sights.len().max(stencil.sources.len()), Vec::new());
        let mut sources = SmallVec::<[&[u8]; 12]>::new();
        for (source, plane) in stencil.sources.iter().zip(&mut self.sights) {
            sources.push(match source {
                Source::At(offset) => &padded[first.wrapping_add_signed(distance(*offset))..],
                Source::Sight(step, past) => {
                    look(plane, padded, distance(*step), past);
                    &plane[first..]
                }
            });
        }
        if let Target::Growing(cells) = &mut target {
            cells.reserve_exact(window.cells() + if cols >= LONG_ROW { BLOCK } else { 0 });
            // Long rows go straight to the new grid. Short ones would waste most of a vector at each end.
            let rows = Lines { count: window.rows(), length: cols, stride };
            let is_straight = shuffles && cols >= LONG_ROW && window.rank == 2;
            if is_straight && look_up(stencil, &sources, rows, cells) {
                return;
            }
        }
        let whole = Lines { count: 1, length: count, stride };
        if !(shuffles && look_up(stencil, &sources, whole, &mut self.result)) {
            let (values, result) = (&mut self.values, &mut self.result);
            match count <= BLOCK / 2 {
                true => perform_steps::<SMALL_BLOCK>(stencil, &sources, count, values, result),
                false => perform_steps::<BLOCK>(stencil, &sources, count, values, result),
            }
        }
        let mut done = 0;
        for level in 0..window.size[0] {
            for row in 0..window.size[1] {
                let new = &self.result[distance([level, row, 0]) as usize..][..cols];
                match &mut target {
                    Target::Growing(cells) => cells.extend_from_slice(new),
                    Target::Fitted(cells) => copy_row(new, &mut cells[done..][..cols]),
                }
                done += cols;
            }
        }
    }
}

/// Whether the stencil has tables, and the processor the instruction to use them.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn look_up(stencil: &Stencil, sources: &[&[u8]], lines: Lines, result: &mut Vec<u8>) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(verdicts) = &stencil.verdicts
        && super::vectors::has_avx2()
    {
        // SAFETY: the processor has AVX2, which is all that the function needs.
        unsafe { super::verdicts::apply(verdicts, sources, lines, result) };
        return true;
    }
    false
}

#[inline(always)]
fn perform_steps<const N: usize>(
    stencil: &Stencil,
    sources: &[&[u8]],
    count: usize,
    values: &mut Vec<u8>,
    result: &mut Vec<u8>,
) {
    result.resize(count.next_multiple_of(N), 0);
    values.resize(values.len().max(stencil.steps.len() * N), 0);
    let values = values.as_chunks_mut::<N>().0;
    for (step, value) in stencil.steps.iter().zip(&mut *values) {
        if let Vector::Constant(constant) = step {
            value.fill(*constant);
        }
    }
    for (start, result) in (0..).step_by(N).zip(result.as_chunks_mut::<N>().0) {
        let source = |source: usize| {
            sources[source][start..].first_chunk().expect("the planes are long enough")
        };
        for (index, step) in stencil.steps.iter().enumerate() {
            let (earlier, later) = values.split_at_mut(index);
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
}

/// How far the stencil looks along each axis.
pub fn margin(shape: Shape, stencil: &Stencil) -> Point {
    [if shape.rank == 3 { stencil.reach } else { 0 }, stencil.reach, stencil.reach]
        .map(|reach| reach as i64)
}

#[inline(always)]
fn perform<'v, 's, const N: usize>(
    step: &Vector,
    out: &mut [u8; N],
    value: impl Fn(usize) -> &'v [u8; N],
    source: impl Fn(usize) -> &'s [u8; N],
) {
    #[inline(always)]
    fn each(out: &mut [u8], combine: impl Fn(usize, u8) -> u8) {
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
                let a = source(*a);
                let b = source(*b);
                let c = source(*c);
                let d = source(*d);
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
            let holds = value(holds);
            let a = value(a);
            let b = value(b);
            each(out, |lane, _| b[lane] ^ ((a[lane] ^ b[lane]) & holds[lane].wrapping_neg()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::kernels::Unroller;
    use crate::ir::{Action, ActionKind};
    use crate::scenario::Scenario;

    fn stencil_of(rule: &str) -> Stencil {
        let text = format!(
            "input {{ grid of \".#a\" }}\nsimulate {{ cells {{ {rule} }}; stop at 1 => 0 }}"
        );
        let scenario = Scenario::parse(&text, &[]).expect("the rule is well typed");
        let program = &scenario.program;
        let [Action { kind: ActionKind::Cells { grid, pos, cell }, .. }] =
            &program.runs[0].tick[..]
        else {
            panic!("the tick is one `cells`")
        };
        let cell = Unroller::cell(program, *grid, cell, []);
        Stencil::of_cells(*grid, program.slots[*grid].ty.grid().unwrap(), *pos, &cell).unwrap()
    }

    #[test]
    fn the_portable_path_gives_what_the_chosen_one_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (rule, is_tabulated) in [
            (
                "'#' if around('#', compass) not in 2..3 => '.'; '.' if around('#', compass) == 3 => '#'",
                true,
            ),
            (
                "'.' if around('a', compass) > 2 => 'a'; 'a' if around('#', knight) == 0 => '#'",
                true,
            ),
            ("'a' => 'a'; _ if around('#', diagonal) == 1 => '#'; _ => '.'", true),
            ("'a' => grid.get(pos + (2, -1), '#')", false),
        ] {
            let stencil = stencil_of(rule);
            assert_eq!(stencil.verdicts.is_some(), is_tabulated);
            for size in [[1, 9, 11], [1, 37, 91], [1, 37, 391]] {
                let shape = Shape { size, rank: 2 };
                let cells = (0..shape.cells()).map(|_| b".#a"[rng.usize(..3)]).collect();
                let grid = Grid::new(shape, Cells::Chars(cells));
                let mut cells = vec![0; shape.cells()];
                Planes::default().apply_by(&stencil, &grid, Target::Fitted(&mut cells), false);
                let portable = Grid::new(shape, Cells::Chars(cells));
                assert_ne!(portable, grid);
                assert_eq!(portable, Planes::default().apply(&stencil, &grid), "{rule}");
            }
        }
    }
}
