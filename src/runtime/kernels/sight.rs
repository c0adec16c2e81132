//! What every cell of a padded grid sees along a ray, for the stencil.

use crate::analysis::kernels::OUTSIDE;

/// What each cell sees: its neighbour, or if that is looked past, what the neighbour sees.
#[inline(always)]
pub fn look(seen: &mut Vec<u8>, cells: &[u8], distance: isize, past: &[u8]) {
    seen.resize(cells.len(), OUTSIDE);
    let step = distance.unsigned_abs();
    let length = cells.len();
    let mut is_past = [false; 256];
    past.iter().for_each(|code| is_past[usize::from(*code)] = true);
    if let (1, [only]) = (step, past) {
        return look_sideways(seen, cells, distance > 0, *only);
    }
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

/// `look` along a row. Within a piece, a cell that has seen nothing yet takes what the cell one,
/// two, four… places on has seen. The piece beyond is done first, and settles what is left.
#[inline(always)]
fn look_sideways(seen: &mut [u8], cells: &[u8], is_forward: bool, past: u8) {
    const PIECE: usize = 512;
    let length = cells.len() - 1;
    let mut beyond = OUTSIDE;
    let mut now = &mut [OUTSIDE; 3 * PIECE];
    let mut next = &mut [OUTSIDE; 3 * PIECE];
    for done in (0..length).step_by(PIECE) {
        let count = PIECE.min(length - done);
        let (from, to) = if is_forward {
            (length - done - count + 1, length - done - count)
        } else {
            (done, done + 1)
        };
        // The piece is in the middle, with what lies beyond it ahead.
        let ahead = if is_forward { PIECE + count..3 * PIECE } else { 0..PIECE };
        now[ahead.clone()].fill(beyond);
        next[ahead].fill(beyond);
        now[PIECE + count..2 * PIECE].fill(beyond);
        now[PIECE..][..count].copy_from_slice(&cells[from..][..count]);
        for reach in (0..=PIECE.ilog2()).map(|round| 1 << round) {
            let further = &now[if is_forward { PIECE + reach } else { PIECE - reach }..][..PIECE];
            let mut blind = 0;
            for ((new, own), further) in
                next[PIECE..][..PIECE].iter_mut().zip(&now[PIECE..]).zip(further)
            {
                *new = own ^ ((own ^ further) & u8::from(*own == past).wrapping_neg());
                blind |= u8::from(*new == past);
            }
            std::mem::swap(&mut now, &mut next);
            if blind == 0 {
                break;
            }
        }
        seen[to..][..count].copy_from_slice(&now[PIECE..][..count]);
        beyond = seen[if is_forward { to } else { to + count - 1 }];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_along_a_row_crosses_any_stretch_of_floor() {
        let mut rng = fastrand::Rng::with_seed(2);
        for rarity in [2, 40, 700, 5000] {
            let cells: Vec<u8> = (0..3000)
                .map(|_| if rng.u32(..rarity) == 0 { rng.u8(b'a'..=b'z') } else { b'.' })
                .collect();
            let first = |line: &mut dyn Iterator<Item = &u8>| {
                line.copied().find(|cell| *cell != b'.').unwrap_or(OUTSIDE)
            };
            let mut east = Vec::new();
            let mut west = Vec::new();
            look(&mut east, &cells, 1, b".");
            look(&mut west, &cells, -1, b".");
            for at in 0..cells.len() {
                assert_eq!(east[at], first(&mut cells[at + 1..].iter()));
                assert_eq!(west[at], first(&mut cells[..at].iter().rev()));
            }
        }
    }
}
