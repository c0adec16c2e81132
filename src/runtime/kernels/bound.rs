//! A lower bound on the cost from a position to the one goal, worked out from the moves.
//!
//! If no move gains more along a vector `u` than it costs, no path does, so `u · (goal - p)` is a
//! bound that never falls by more than a move's cost. Each two moves suggest the `u` that is exact
//! for both. For orthogonal moves these give the Manhattan distance, and with diagonals the octile.

use crate::analysis::kernels::Moves;
use crate::diagnostic::Fallible;
use crate::drivers::search::Price;
use crate::runtime::objects::Grid;
use crate::runtime::search::Call;

pub struct DistanceBound<P> {
    goal: [i64; 2],
    /// In the units of `P`: for each quadrant, those that can be the greatest there.
    vectors: [Vec<[i128; 2]>; 4],
    price: std::marker::PhantomData<P>,
}

impl<P: Price> DistanceBound<P> {
    /// `None` if the kernel does not apply to this call.
    pub fn new(call: &Call) -> Fallible<Option<Self>> {
        let cx = call.cx;
        let moves = call.plan.moves.as_ref().ok();
        let Some(moves) =
            moves.filter(|_| cx.settings.uses_kernels && call.plan.target(call.run).is_ok())
        else {
            return Ok(None);
        };
        let shape = cx
            .object(moves.grid)
            .map(|grid| grid.downcast::<Grid>().grid().shape)
            .filter(|shape| shape.rank == 2);
        let goal = cx.probe(&*call.probe_code(1)?, 2).map(|goal| [0, goal[0], goal[1]]);
        Ok(goal
            .filter(|goal| shape.is_some_and(|shape| shape.index(*goal).is_some()))
            .and_then(|goal| Self::toward(goal, moves)))
    }

    fn toward(goal: crate::value::Point, moves: &Moves) -> Option<Self> {
        // With these limits nothing below overflows, and no path's cost does either.
        let is_modest = |price: &P| *price <= P::of_ticks(1 << 10);
        let steps = moves.all.iter().map(|step| {
            Some((
                step.offset.map(i128::from),
                P::default().plus(step.cost).filter(is_modest)?.units(),
            ))
            .filter(|(offset, _)| offset.iter().all(|axis| axis.abs() <= 64))
        });
        let steps: Vec<([i128; 3], i128)> = steps.collect::<Option<_>>()?;
        let mut vectors = Vec::new();
        for (index, ([_, a, b], first)) in steps.iter().enumerate() {
            for ([_, c, d], second) in &steps[index + 1..] {
                let Some(determinant) = Some(a * d - b * c).filter(|determinant| *determinant != 0)
                else {
                    continue;
                };
                let vector = [
                    (first * d - second * b) / determinant,
                    (second * a - first * c) / determinant,
                ];
                if steps
                    .iter()
                    .all(|([_, down, right], cost)| vector[0] * down + vector[1] * right <= *cost)
                    && !vectors.contains(&vector)
                {
                    vectors.push(vector);
                }
            }
        }
        // Free moves can leave no bound but zero.
        vectors.retain(|vector| *vector != [0, 0]);
        vectors.truncate(16);
        vectors.first()?;
        let vectors = [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|signs: [i128; 2]| {
            let outdoes = |other: &[i128; 2], own: &[i128; 2]| {
                other != own && (0..2).all(|axis| (other[axis] - own[axis]) * signs[axis] >= 0)
            };
            vectors
                .iter()
                .filter(|own| !vectors.iter().any(|other| outdoes(other, own)))
                .copied()
                .collect()
        });
        Some(Self { goal: [goal[1], goal[2]], vectors, price: std::marker::PhantomData })
    }

    #[inline(always)]
    pub fn at(&self, [row, col]: [i64; 2]) -> P {
        let down = self.goal[0] - row;
        let right = self.goal[1] - col;
        let along = |[a, b]: &[i128; 2]| match size_of::<P>() <= size_of::<i64>() {
            true => (*a as i64 * down + *b as i64 * right).into(),
            false => a * i128::from(down) + b * i128::from(right),
        };
        let vectors = &self.vectors[2 * usize::from(down < 0) + usize::from(right < 0)];
        P::of_units(vectors.iter().map(along).fold(0, i128::max))
    }
}
