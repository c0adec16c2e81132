//! An open-addressing table of the numbers of rows that are kept elsewhere. A hash only says where
//! to look: whoever keeps the rows compares them whole.

const FEWEST_SLOTS: usize = 64;

/// The lowest three bits of a hash's top half are its *lane*. Hashes that differ only there get
/// neighbouring slots, and so one cache line, in a table of more than two to the power of this.
pub const CACHED_BITS: u32 = 16;
pub const LANES: u64 = 8;
/// In a smaller table their slots are this far apart, which keeps its clusters short.
pub const LANE_STRIDE: u64 = 0x9E37;

/// A slot is zero, or has the top half of a hash above one more than a number, so growing reads no
/// rows. The numbers are those below `len`.
#[derive(Clone)]
pub struct Index {
    slots: Vec<u64>,
    len: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self::with_room(0)
    }
}

fn slot_of(hash: u64, number: usize) -> u64 {
    hash >> 32 << 32 | (number as u64 + 1)
}

fn number_in(slot: u64) -> usize {
    slot as u32 as usize - 1
}

impl Index {
    pub fn with_room(rows: usize) -> Self {
        let slots = (2 * rows + 1).next_power_of_two().max(FEWEST_SLOTS);
        Self { slots: crate::value::zeroes(slots), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub fn slots(&self) -> &[u64] {
        &self.slots
    }

    pub fn clear(&mut self) {
        self.slots.truncate((32 * self.len).next_power_of_two().max(FEWEST_SLOTS));
        self.slots.fill(0);
        self.len = 0;
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        let top = hash >> 32;
        let bits = self.slots.len().trailing_zeros();
        let lane = top % LANES * if bits > CACHED_BITS { 1 } else { LANE_STRIDE };
        ((top << 32 >> (u64::BITS - bits)) + lane) as usize & (self.slots.len() - 1)
    }

    /// The slot that a look for this hash begins with.
    #[inline(always)]
    pub fn first_slot(&self, hash: u64) -> &u64 {
        &self.slots[self.home(hash)]
    }

    /// The place of the number that passes the test, or else the empty place where it would be.
    #[inline(always)]
    fn probe(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let mut place = self.home(hash);
        loop {
            match self.slots[place] {
                0 => return Err(place),
                slot if slot >> 32 == hash >> 32 && is_it(number_in(slot)) => return Ok(place),
                _ => place = (place + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, hash: u64, is_it: impl Fn(usize) -> bool) -> Option<usize> {
        self.probe(hash, is_it).ok().map(|place| number_in(self.slots[place]))
    }

    /// The number that passes the test, or else a new one, with `true`.
    #[inline(always)]
    pub fn number(&mut self, hash: u64, is_it: impl Fn(usize) -> bool) -> (u32, bool) {
        match self.probe(hash, is_it) {
            Ok(place) => (number_in(self.slots[place]) as u32, false),
            Err(place) => {
                self.slots[place] = slot_of(hash, self.len);
                self.len += 1;
                if 2 * self.len > self.slots.len() {
                    self.grow();
                }
                (self.len as u32 - 1, true)
            }
        }
    }

    /// Removes a number, which the last row then takes. Each comes with its row's hash.
    pub fn swap_remove(&mut self, (number, hash): (usize, u64), last_hash: u64) {
        let place_of = |own: &Self, number: usize, hash: u64| {
            own.probe(hash, |other| other == number).expect("the row is in the index")
        };
        let mut gap = place_of(self, number, hash);
        let last = place_of(self, self.len - 1, last_hash);
        self.slots[last] = slot_of(last_hash, number);
        self.len -= 1;
        // A later slot of the cluster fills the gap, unless that would put it before its home.
        let mask = self.slots.len() - 1;
        let mut place = gap;
        loop {
            place = (place + 1) & mask;
            let slot = self.slots[place];
            if slot == 0 {
                break;
            }
            if place.wrapping_sub(self.home(slot)) & mask >= place.wrapping_sub(gap) & mask {
                (self.slots[gap], gap) = (slot, place);
            }
        }
        self.slots[gap] = 0;
    }

    #[inline(never)]
    fn grow(&mut self) {
        let larger = crate::value::zeroes(2 * self.slots.len());
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| *slot != 0)
        {
            let (Ok(place) | Err(place)) = self.probe(slot, |_| false);
            self.slots[place] = slot;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_found_after_others_are_removed() {
        let mut rng = fastrand::Rng::with_seed(1);
        // Few homes, at both ends of the table, make long clusters that wrap.
        let hash = |row: u64| (row % 5).wrapping_sub(2) << 58 | (row % 3) << 32;
        let mut index = Index::default();
        let mut rows = Vec::new();
        for _ in 0..5000 {
            let row = rng.u64(..90);
            let found = index.find(hash(row), |number| rows[number] == row);
            assert_eq!(found, rows.iter().position(|own| *own == row));
            if let Some(number) = found {
                index.swap_remove((number, hash(row)), hash(rows[rows.len() - 1]));
                rows.swap_remove(number);
            } else {
                assert_eq!(index.number(hash(row), |_| false), (rows.len() as u32, true));
                rows.push(row);
            }
        }
    }
}
