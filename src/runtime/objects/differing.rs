//! Compares long stretches of cells or words. A run that is watched for a cycle compares its state in every
//! tick, and the two usually differ where they did the last time.

use crate::runtime::heap::Heap;
use crate::value::{Cells, Grid};

const PART_BYTES: usize = 512;

#[inline]
pub fn are_equal<T: PartialEq>(heap: &Heap, left: &[T], right: &[T]) -> bool {
    if size_of_val(left) <= 2 * PART_BYTES || left.len() != right.len() {
        return left == right;
    }
    let length = PART_BYTES / size_of::<T>();
    let parts = left.len().div_ceil(length);
    let differs = |part: &usize| {
        let own = part * length..left.len().min((part + 1) * length);
        left[own.clone()] != right[own]
    };
    let first = heap.last_difference.get().min(parts);
    let found = (first..parts).chain(0..first).find(differs);
    found.inspect(|part| heap.last_difference.set(*part)).is_none()
}

#[inline]
pub fn are_equal_grids(heap: &Heap, left: &Grid, right: &Grid) -> bool {
    let is_alike =
        left.shape == right.shape && left.background.is_none() && right.background.is_none();
    match (&left.cells, &right.cells) {
        (Cells::Chars(own), Cells::Chars(other)) if is_alike => are_equal(heap, own, other),
        (Cells::Numbers(own), Cells::Numbers(other)) if is_alike => are_equal(heap, own, other),
        _ => left == right,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_found_wherever_the_last_one_was() {
        let heap = Heap::default();
        let zeros = [0_u8; 3000];
        for (length, place) in [(3000, 2999), (3000, 0), (3000, 2600), (1100, 5), (1100, 1099)] {
            let mut other = zeros;
            other[place] = 1;
            assert!(!are_equal(&heap, &zeros[..length], &other[..length]));
            assert!(are_equal(&heap, &other[..length], &other[..length]));
        }
    }
}
