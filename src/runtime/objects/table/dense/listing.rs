//! Writes a dense table's entries out in order, for a loop to go through.

use super::{Bounds, Dense};
use crate::lir::Word;
use crate::runtime::kernels::vectorised;
use crate::runtime::objects::copy_words;

/// Divides numbers of 32 bits by multiplying with a reciprocal.
#[derive(Clone, Copy)]
struct Divisor(u64);

impl Divisor {
    #[inline(always)]
    fn new(divisor: Word) -> Self {
        Self(u64::MAX / divisor.max(1) as u64)
    }

    /// Rounding the reciprocal down and the dividend up keeps a divisor of 1 within 64 bits.
    #[inline(always)]
    fn quotient(self, dividend: Word) -> Word {
        ((u128::from(self.0) * u128::from(dividend as u64 + 1)) >> 64) as Word
    }
}

impl Dense {
    /// Fills `out` with the entries in order, from the index `from` on. Says how many there were.
    pub fn write(&self, from: usize, out: &mut [Word]) -> usize {
        let width = self.key_width + self.value_width;
        if self.window.bounds.fits(u32::MAX as usize) {
            let count = vectorised(
                #[inline(always)]
                || match (self.key_width, self.value_width) {
                    (1, 0) => Some(self.write_as::<1, 1>(from, out)),
                    (1, 1) => Some(self.write_as::<1, 2>(from, out)),
                    (2, 0) => Some(self.write_as::<2, 2>(from, out)),
                    (2, 1) => Some(self.write_as::<2, 3>(from, out)),
                    (3, 0) => Some(self.write_as::<3, 3>(from, out)),
                    (4, 0) => Some(self.write_as::<4, 4>(from, out)),
                    _ => None,
                },
            );
            if let Some(count) = count {
                return count;
            }
        }
        let mut count = 0;
        self.each(from, out.len() / width, |entry| {
            copy_words(&mut out[count * width..][..width], entry);
            count += 1;
        });
        count
    }

    /// `write` for keys of `KEY` words in entries of `WIDTH`. Neither how many keys a word has nor where
    /// a row ends can be predicted. So indexes are taken four at a time, and divided by multiplying.
    #[inline(always)]
    fn write_as<const KEY: usize, const WIDTH: usize>(
        &self,
        from: usize,
        out: &mut [Word],
    ) -> usize {
        let entries = out.as_chunks_mut::<WIDTH>().0;
        let mut count = 0;
        for (place, mut bits) in self.words_from(from) {
            let end = entries.len().min(count + bits.count_ones() as usize);
            let mut take = |entry: &mut [Word; WIDTH]| {
                entry[0] = (place * 64) as Word + Word::from(bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
            };
            while count < end {
                match entries[count..].first_chunk_mut::<4>() {
                    Some(four) => four.iter_mut().for_each(&mut take),
                    None => entries[count..].iter_mut().for_each(&mut take),
                }
                count += 4;
            }
            count = end;
            if count == entries.len() {
                break;
            }
        }
        let Bounds { origin, extent } = self.window.bounds;
        let divisors: [Divisor; KEY] = std::array::from_fn(|axis| Divisor::new(extent[axis]));
        for entry in &mut entries[..count] {
            let mut index = entry[0];
            if WIDTH > KEY {
                entry[WIDTH - 1] = self.values[index as usize];
            }
            for axis in (1..KEY).rev() {
                let quotient = divisors[axis].quotient(index);
                entry[axis] = origin[axis] + index - quotient * extent[axis];
                index = quotient;
            }
            entry[0] = origin[0] + index;
        }
        count
    }
}
