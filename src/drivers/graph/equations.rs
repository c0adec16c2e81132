//! The linear equations of a Markov chain with loops.
//!
//! Gaussian elimination in a band solves them, in the form of Grassmann, Taksar and Heyman, which
//! never subtracts and so loses no digits. Where the band is too wide, sound value iteration does,
//! which knows a bound on its error.

use smallvec::SmallVec;

use super::Poll;
use super::digraph::{Digraph, Target};
use super::numbers::Field;
use crate::diagnostic::Fallible;
use crate::limits;

/// Past this many steps of elimination, or this many entries, iteration is tried instead.
const MOST_STEPS: u128 = 1 << 34;
const MOST_ENTRIES: u128 = 1 << 26;

/// Iteration ends when every value is known to this fraction of the largest.
const PRECISION: f64 = 1e-12;

/// An unknown is the constant, and each weight times another unknown. With `leaving`, the weights add up to one.
pub struct Equation<N> {
    pub constant: N,
    pub leaving: N,
    pub may_leave: bool,
    pub terms: SmallVec<[(usize, N); 4]>,
}

/// `None` if the chain can stay among these unknowns for ever.
pub fn solve<F: Field>(
    field: F,
    equations: &[Equation<F::Number>],
    poll: Poll,
) -> Fallible<Option<Vec<F::Number>>> {
    // A state that only comes back to itself is common, and needs no matrix.
    if let [only] = equations {
        let scale = only.may_leave.then(|| field.inverse(only.leaving)).transpose()?;
        return Ok(scale.map(|scale| vec![field.multiply(only.constant, scale)]));
    }
    let mut arcs = Digraph::default();
    let mut below = 0;
    let mut above = 0;
    for (row, equation) in equations.iter().enumerate() {
        for (column, _) in &equation.terms {
            below = below.max(row.saturating_sub(*column));
            above = above.max(column.saturating_sub(row));
            arcs.add_edge(Target::Vertex(*column));
        }
        if equation.may_leave {
            arcs.add_edge(Target::Stop(0));
        }
        arcs.end_vertex();
    }
    if arcs.can_stop().contains(&false) {
        return Ok(None);
    }
    let entries = (equations.len() * (below + above + 1)) as u128;
    let is_large = entries > MOST_ENTRIES || entries * below.min(above) as u128 > 2 * MOST_STEPS;
    if is_large && field.size(field.zero()).is_some() {
        let values = iterate(field, equations, poll)?;
        return Ok(Some(values.into_iter().map(|value| field.of_word(value.to_bits())).collect()));
    }
    limits::collection(entries)?;
    eliminate(field, equations, [below, above], poll).map(Some)
}

fn eliminate<F: Field>(
    field: F,
    equations: &[Equation<F::Number>],
    [below, above]: [usize; 2],
    poll: Poll,
) -> Fallible<Vec<F::Number>> {
    let count = equations.len();
    let width = below + above + 1;
    let at = |row: usize, column: usize| row * width + below + column - row;
    let mut band = vec![field.zero(); count * width];
    for (row, equation) in equations.iter().enumerate() {
        equation.terms.iter().for_each(|(column, weight)| {
            band[at(row, *column)] = field.add(band[at(row, *column)], *weight)
        });
    }
    let mut values: Vec<F::Number> = equations.iter().map(|equation| equation.constant).collect();
    let mut leaving: Vec<F::Number> = equations.iter().map(|equation| equation.leaving).collect();
    for pivot in 0..count {
        poll()?;
        let (upper, lower) = band.split_at_mut((pivot + 1) * width);
        let own = &mut upper[at(pivot, pivot + 1)..];
        let length =
            own.iter().rposition(|weight| *weight != field.zero()).map_or(0, |last| last + 1);
        let own = &mut own[..length];
        let scale = field
            .inverse(own.iter().fold(leaving[pivot], |sum, weight| field.add(sum, *weight)))?;
        own.iter_mut()
            .chain([&mut values[pivot], &mut leaving[pivot]])
            .for_each(|number| *number = field.multiply(*number, scale));
        for row in pivot + 1..count.min(pivot + below + 1) {
            let (factor, rest) = lower[at(row, pivot) - (pivot + 1) * width..]
                .split_first_mut()
                .expect("it is in the band");
            if *factor != field.zero() {
                rest.iter_mut().zip(&*own).for_each(|(weight, added)| {
                    *weight = field.add(*weight, field.multiply(*factor, *added))
                });
                values[row] = field.add(values[row], field.multiply(*factor, values[pivot]));
                leaving[row] = field.add(leaving[row], field.multiply(*factor, leaving[pivot]));
            }
        }
    }
    for row in (0..count).rev() {
        let weights = band[at(row, row + 1)..(row + 1) * width].iter().copied();
        values[row] = field.dot(values[row], weights.zip(values[row + 1..].iter().copied()));
    }
    Ok(values)
}

/// Keeps what has been gained so far and the chance of having left. Every unknown lies between the
/// least and the greatest ratio of the two.
fn iterate<F: Field>(
    field: F,
    equations: &[Equation<F::Number>],
    poll: Poll,
) -> Fallible<Vec<f64>> {
    let real = |number| field.size(number).unwrap_or_default();
    let mut known = vec![[0.0, 0.0, 1.0]; equations.len()];
    loop {
        poll()?;
        for (row, equation) in equations.iter().enumerate().rev() {
            let add = |sums: [f64; 3], (column, weight): &(usize, F::Number)| {
                [0, 1, 2].map(|part| sums[part] + real(*weight) * known[*column][part])
            };
            known[row] = equation
                .terms
                .iter()
                .fold([real(equation.constant), real(equation.leaving), 0.0], add);
        }
        if known.iter().all(|[_, left, _]| *left > 0.0) {
            let ratios = known.iter().map(|[gained, left, _]| gained / left);
            let (low, high) = ratios
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), ratio| {
                    (low.min(ratio), high.max(ratio))
                });
            if known.iter().all(|[.., staying]| {
                staying * (high - low) <= PRECISION * high.abs().max(low.abs())
            }) {
                return Ok(known
                    .iter()
                    .map(|[gained, _, staying]| gained + staying * (low + high) / 2.0)
                    .collect());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::numbers::Reals;
    use super::*;

    /// A walk on a line takes `i * (n - i)` steps on average to come to either end.
    #[test]
    fn both_methods_solve_the_gamblers_ruin() {
        let equation = |own: usize| {
            let terms: SmallVec<_> = [own.wrapping_sub(1), own + 1]
                .into_iter()
                .filter(|next| *next < 9)
                .map(|next| (next, 0.5))
                .collect();
            Equation {
                constant: 1.0,
                leaving: 1.0 - 0.5 * terms.len() as f64,
                may_leave: terms.len() < 2,
                terms,
            }
        };
        let equations: Vec<_> = (0..9).map(equation).collect();
        for values in [
            eliminate(Reals, &equations, [1, 1], &|| Ok(())),
            iterate(Reals, &equations, &|| Ok(())),
        ] {
            for (place, value) in (1..).zip(values.unwrap()) {
                assert!((value - f64::from(place * (10 - place))).abs() < 1e-9, "{place}: {value}");
            }
        }
    }
}
