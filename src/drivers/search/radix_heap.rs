//! A priority queue whose least price never falls (Ahuja, Mehlhorn, Orlin and Tarjan, 1990).
//!
//! An item's bucket is named by the highest digit in which its price differs from the latest one
//! taken. Taking a price empties one bucket into lower ones, so an item moves at most once for each
//! digit. Items of one price keep their order.

use super::Price;

pub struct RadixHeap<P, T> {
    latest: P,
    /// Each with the least price in it.
    buckets: Vec<(P, Vec<(P, T)>)>,
    /// A bit for each bucket that has any.
    filled: Vec<u64>,
}

impl<P: Price, T> RadixHeap<P, T> {
    pub fn new() -> Self {
        Self { latest: P::default(), buckets: Vec::new(), filled: Vec::new() }
    }

    /// `price` is at least the latest one taken.
    #[inline(always)]
    pub fn push(&mut self, price: P, item: T) {
        let index = price.rank_above(self.latest);
        if index >= self.buckets.len() {
            self.grow(index);
        }
        let (least, bucket) = &mut self.buckets[index];
        *least = price.min(*least);
        bucket.push((price, item));
        self.filled[index / 64] |= 1 << (index % 64);
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.buckets.resize_with(index + 1, || (P::UNREACHED, Vec::new()));
        self.filled.resize(index / 64 + 1, 0);
    }

    #[inline]
    fn first_bucket(&self) -> Option<usize> {
        let word = self.filled.iter().position(|bits| *bits != 0)?;
        Some(64 * word + self.filled[word].trailing_zeros() as usize)
    }

    #[inline]
    pub fn least(&self) -> Option<P> {
        self.first_bucket().map(|index| self.buckets[index].0)
    }

    /// Moves every item of the least price to `taken`.
    #[inline]
    pub fn take_least(&mut self, taken: &mut Vec<T>) {
        let Some(index) = self.first_bucket() else { return };
        let (least, mut bucket) =
            std::mem::replace(&mut self.buckets[index], (P::UNREACHED, Vec::new()));
        self.filled[index / 64] &= !(1 << (index % 64));
        self.latest = least;
        for (price, item) in bucket.drain(..) {
            if price == least { taken.push(item) } else { self.push(price, item) }
        }
        self.buckets[index].1 = bucket;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::search::price::FinePrice;

    fn sorts_stably<P: Price + std::fmt::Debug>(cost: impl Fn(u32) -> u64) {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut heap = RadixHeap::new();
        let mut model = Vec::new();
        let mut latest = P::default();
        for item in 0..5000 {
            let step = rng.u32(..) >> rng.u32(..32);
            let price = latest.plus(cost(step)).unwrap();
            heap.push(price, item);
            model.push((price, item));
            if rng.u8(..3) == 0 {
                latest = model.iter().min().unwrap().0;
                let wanted: Vec<_> =
                    model.extract_if(.., |own| own.0 == latest).map(|own| own.1).collect();
                let mut taken = Vec::new();
                assert_eq!(heap.least(), Some(latest));
                heap.take_least(&mut taken);
                assert_eq!(taken, wanted);
            }
        }
    }

    #[test]
    fn every_kind_of_price_leaves_in_order() {
        sorts_stably::<u64>(u64::from);
        sorts_stably::<u128>(|step| (f64::from(step) / 1024.0).to_bits());
        sorts_stably::<FinePrice>(|step| (f64::from(step) / 3e9).to_bits());
    }
}
