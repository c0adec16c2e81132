//! A state's *pose* is the distances between its positions. Hot code is lowered once for each.

use std::mem::offset_of;

use itertools::Itertools;

use super::Packing;
use crate::analysis::keys::POSE_BITS;
use crate::lir::{Range, Word};
use crate::lower::function::Lowering;
use crate::runtime::Input;
use crate::runtime::frame::{FieldRegisters, RunRegisters};

/// Some bits of a key of one word, and what they are. The default knows none.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub mask: Word,
    pub bits: Word,
}

impl Packing<'_> {
    /// The poses that hot code knows the search to have. See `Keys::poses`.
    pub fn poses(&self, f: &mut Lowering) -> Vec<Pose> {
        let offset = f.layout.runs[self.id].registers + offset_of!(RunRegisters, poses);
        let met = Input { flag: Some(offset), ..Input::at(offset) };
        let bases: Vec<usize> =
            self.fields.iter().positions(|field| field.base.is_some()).collect();
        if bases.is_empty() {
            return Vec::new();
        }
        let met = f.input(met, Range::ANY);
        // The mask and the shift of each distance, the last one first.
        let mut distances = Vec::new();
        for index in bases.into_iter().rev() {
            let relative =
                self.register(f, index, offset_of!(FieldRegisters, relative), Range::new(-1, 0));
            match [relative, self.mask(f, index), self.shift(f, index)].map(|own| f.b.constant(own))
            {
                [Some(0), ..] => {}
                [Some(_), Some(mask), Some(shift)] => distances.push((mask, shift)),
                _ => return Vec::new(),
            }
        }
        let pose = |mut number: Word| {
            let mut pose = Pose::default();
            for (mask, shift) in &distances {
                pose.mask |= mask << shift;
                pose.bits |= (number & mask) << shift;
                number >>= mask.count_ones().min(POSE_BITS);
            }
            pose
        };
        let met = f.b.constant(met).filter(|_| !distances.is_empty()).unwrap_or(0);
        (0..1 << POSE_BITS).filter(|number| met >> number & 1 == 1).map(pose).collect()
    }
}
