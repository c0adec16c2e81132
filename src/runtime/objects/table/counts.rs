//! The map that `counts(p + d for p in set for d in steps)` gives, before anything has looked a key
//! up in it: a byte for each key in a box.

use super::bounds::Corners;
use super::{Bounds, Dense, Form, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Layout, List};
use crate::runtime::ptr::Ptr;

pub struct Counts {
    bounds: Bounds,
    bytes: Vec<u8>,
}

impl Counts {
    pub(super) fn index(&self, key: &[Word]) -> usize {
        self.bounds.distance(key.iter().zip(self.bounds.origin).map(|(word, origin)| word - origin))
            as usize
    }

    /// Fills `out` with entries of this width, in order from the index on. Says how many there were.
    pub(super) fn write(&self, from: usize, width: usize, out: &mut [Word]) -> usize {
        match width {
            2 => self.write_entries::<2>(from, out.as_chunks_mut().0),
            3 => self.write_entries::<3>(from, out.as_chunks_mut().0),
            4 => self.write_entries::<4>(from, out.as_chunks_mut().0),
            _ => self.write_entries::<5>(from, out.as_chunks_mut().0),
        }
    }

    fn write_entries<const WIDTH: usize>(
        &self,
        mut from: usize,
        out: &mut [[Word; WIDTH]],
    ) -> usize {
        let cols = self.bounds.extent[WIDTH - 2] as usize;
        let mut written = 0;
        while written < out.len() && from < self.bytes.len() {
            let row = &self.bytes[from..from - from % cols + cols];
            if row.iter().fold(0, |any, count| any | count) != 0 {
                let key = self.bounds.key(from);
                let mut entry: [Word; WIDTH] =
                    std::array::from_fn(|word| key.get(word).copied().unwrap_or(0));
                for count in row {
                    let Some(place) = out.get_mut(written) else { break };
                    // Without a branch, because whether a key is there cannot be predicted.
                    entry[WIDTH - 1] = (*count).into();
                    *place = entry;
                    written += usize::from(*count != 0);
                    entry[WIDTH - 2] += 1;
                }
            }
            from += row.len();
        }
        written
    }
}

impl Table {
    /// `None` if a count might not fit a byte, or if the sums lie too far apart.
    pub fn of_counted_sums(
        heap: &Heap,
        layout: &'static Layout,
        set: &mut Self,
        steps: &List,
    ) -> Option<Ptr<Self>> {
        let mut points = None;
        let mut offsets = None;
        set.each(heap, |point| Corners::extend(&mut points, point));
        steps.items().for_each(|step| Corners::extend(&mut offsets, step));
        let most = Dense::most_cells(layout, set.len() * steps.len() / 4);
        let bounds = Bounds::between(points?.plus(offsets?)?)
            .filter(|bounds| bounds.fits(most) && steps.len() <= u8::MAX.into())?;
        let distances: Vec<Word> =
            steps.items().map(|step| bounds.distance(step.iter().copied())).collect();
        let mut bytes = vec![0_u8; bounds.cells()];
        set.each(heap, |point| {
            let index = bounds.distance(
                point.iter().zip(bounds.origin).map(|(word, origin)| word.wrapping_sub(origin)),
            );
            distances
                .iter()
                .for_each(|distance| bytes[index.wrapping_add(*distance) as usize] += 1);
        });
        let mut table = Self::new(heap, layout);
        table.len = bytes
            .chunks(255)
            .map(|chunk| Word::from(chunk.iter().map(|count| u8::from(*count != 0)).sum::<u8>()))
            .sum();
        table.form = Form::Counts(heap.adopt(Counts { bounds, bytes }));
        if table.is_too_sparse(bounds) {
            table.listed(heap);
        }
        Some(table)
    }

    #[inline(never)]
    pub(super) fn list_counts(&mut self, heap: &Heap, counts: Ptr<Counts>) {
        let bits = counts.bytes.chunks(64).map(|chunk| {
            chunk.iter().rev().fold(0, |bits, count| bits << 1 | u64::from(*count != 0))
        });
        let values = counts.bytes.iter().copied().map(Word::from).collect();
        let dense =
            Dense::of(counts.bounds, bits.collect(), values, [self.header.layout.key_width, 1]);
        self.set_form(heap, Form::Dense(heap.adopt(dense)));
    }
}
