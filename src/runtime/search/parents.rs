//! For each state of a breadth-first search, the state before it and the choice that led on.
//!
//! States come in the order of their parents, so a parent is usually a short step after the one
//! before, and step and choice fit one byte.

use crate::drivers::search::ROOT;
use crate::lir::Word;

/// Stands for a link that is in `far`.
const FAR: u8 = u8::MAX;

#[derive(Default)]
pub struct ParentLinks {
    bytes: Vec<u8>,
    /// The step and the choice.
    far: Vec<(u32, u32)>,
    /// One more than the latest state's parent, or zero for a start.
    latest: u32,
}

/// A state's tag: its parent's number above the choice.
pub fn link(parent: u32, choice: u32) -> Word {
    (u64::from(parent) << 32 | u64::from(choice)) as Word
}

impl ParentLinks {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn push(&mut self, link: Word) {
        let parent = ((link >> 32) as u32).wrapping_add(1);
        let choice = link as u32;
        let step = parent - std::mem::replace(&mut self.latest, parent);
        if step < 15 && choice < 16 {
            return self.bytes.push((step << 4 | choice) as u8);
        }
        self.bytes.push(FAR);
        self.far.push((step, choice));
    }

    /// The choices of the start and of each tick, on the way to a state with this link.
    pub fn choices_to(&self, last: Word) -> Vec<u32> {
        let mut choices = vec![last as u32];
        let mut wanted = (last >> 32) as u32;
        let mut parent = self.latest;
        let mut far = self.far.iter().rev();
        for (state, byte) in self.bytes.iter().enumerate().rev() {
            let (step, choice) = match byte {
                &FAR => *far.next().expect("each far link has an entry"),
                near => (u32::from(near >> 4), u32::from(near & 15)),
            };
            if state as u32 == wanted {
                choices.push(choice);
                wanted = parent.checked_sub(1).unwrap_or(ROOT);
            }
            parent -= step;
        }
        choices.reverse();
        choices
    }
}
