//! The queue that gives out states from the cheapest up.
//!
//! Small whole steps go to a ring of buckets. For the others: states leave in rising order of price,
//! so those reached by a step of one size arrive in rising order too, and a plain queue for each
//! size is enough. With more than a few dozen sizes, all share a heap.
//! Items of one price leave in the order that they came.

use std::collections::VecDeque;

use super::Price;
use super::radix_heap::RadixHeap;

const LANES: usize = 64;
const BUCKETS: usize = 64;

/// A number that rises with each push, and the item.
type Far<T> = (u64, T);

/// Items in rising order of their prices.
type Lane<P, T> = VecDeque<(P, Far<T>)>;

pub struct Frontier<P, T> {
    /// Each with its size of step.
    lanes: Vec<(P, Lane<P, T>)>,
    /// The price of the latest batch.
    latest: P,
    /// Items whose price is less than `BUCKETS` units above the latest, by their price modulo that.
    buckets: [Vec<T>; BUCKETS],
    /// A bit for each bucket that has any.
    filled: u64,
    /// Emptied buckets. Using the latest again keeps the ring in the cache.
    spare: Vec<Vec<T>>,
    /// One more than the index of the lane, by a hash of the step.
    lane_of: [u8; 4 * LANES],
    others: RadixHeap<P, Far<T>>,
    /// How many items have gone to the lanes and the heap.
    pushed: u64,
    /// Room to put one batch of those in order.
    due: Vec<Far<T>>,
}

impl<P: Price, T: Copy> Frontier<P, T> {
    pub fn new() -> Self {
        Self {
            lanes: Vec::new(),
            latest: P::default(),
            buckets: std::array::from_fn(|_| Vec::new()),
            filled: 0,
            spare: Vec::new(),
            lane_of: [0; 4 * LANES],
            others: RadixHeap::new(),
            pushed: 0,
            due: Vec::new(),
        }
    }

    /// `price` is at least that of the latest batch.
    #[inline(always)]
    pub fn push(&mut self, price: P, item: T) {
        let step = price - self.latest;
        if step < P::of_units(BUCKETS as i128) {
            let bucket = price.units() as usize % BUCKETS;
            if self.filled >> bucket & 1 == 0 {
                self.filled |= 1 << bucket;
                self.buckets[bucket] = self.spare.pop().unwrap_or_default();
            }
            return self.buckets[bucket].push(item);
        }
        self.push_far(step, price, item);
    }

    #[inline(never)]
    fn push_far(&mut self, step: P, price: P, item: T) {
        self.pushed += 1;
        let far = (self.pushed, item);
        let hash = step.units() as u64 ^ (step.units() >> 64) as u64;
        let lane = &mut self.lane_of[(hash.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize];
        if *lane == 0 && self.lanes.len() < LANES {
            self.lanes.push((step, VecDeque::new()));
            *lane = self.lanes.len() as u8;
        } else if *lane == 0 {
            // With so many sizes, looking at every lane for each batch costs more than the heap.
            for (price, far) in self.lanes.drain(..).flat_map(|(_, queue)| queue) {
                self.others.push(price, far);
            }
            self.lane_of.fill(u8::MAX);
            return self.others.push(price, far);
        }
        match self.lanes.get_mut(usize::from(*lane).wrapping_sub(1)) {
            Some((own, queue)) if *own == step => queue.push_back((price, far)),
            _ => self.others.push(price, far),
        }
    }

    /// Replaces `batch` by every item of the least price, and gives that price.
    pub fn pop_batch(&mut self, batch: &mut Vec<T>) -> Option<P> {
        let ahead = self
            .filled
            .rotate_right((self.latest.units() as usize % BUCKETS) as u32)
            .trailing_zeros();
        let near = (self.filled != 0).then(|| self.latest + P::of_units(ahead.into()));
        let heads = self.lanes.iter().filter_map(|(_, queue)| queue.front());
        batch.clear();
        let in_heap = self.others.least();
        let least = heads.map(|(price, _)| *price).chain(in_heap).chain(near).min()?;
        self.latest = least;
        if near == Some(least) {
            let bucket = least.units() as usize % BUCKETS;
            self.filled &= !(1 << bucket);
            self.spare.push(std::mem::replace(batch, std::mem::take(&mut self.buckets[bucket])));
        }
        for (_, queue) in &mut self.lanes {
            while let Some((_, far)) = queue.pop_front_if(|(price, ..)| *price == least) {
                self.due.push(far);
            }
        }
        if in_heap == Some(least) {
            self.others.take_least(&mut self.due);
        }
        if !self.due.is_empty() {
            // These came by longer steps, and so earlier, than any in a bucket.
            self.due.sort_by_key(|(number, _)| *number);
            let near = batch.len();
            batch.extend(self.due.drain(..).map(|(.., item)| item));
            batch.rotate_left(near);
        }
        Some(least)
    }
}
