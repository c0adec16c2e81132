//! Counts, sums and extremes of what lies side by side in memory. See `lir::Reduction`.

use super::vectorised;
use crate::lir::{Binary, Callee, Reduction, Width, Word};

trait Operator {
    const NEUTRAL: Word;
    fn apply(so_far: Word, item: impl FnOnce() -> Word) -> Word;
}

macro_rules! operators {
    ($($name:ident $neutral:expr, $apply:expr;)*) => {$(
        struct $name;

        impl Operator for $name {
            const NEUTRAL: Word = $neutral;

            #[inline(always)]
            fn apply(so_far: Word, item: impl FnOnce() -> Word) -> Word {
                ($apply)(so_far, item())
            }
        }
    )*};
}

operators! {
    Sum 0, Word::wrapping_add;
    Least Word::MAX, Word::min;
    Greatest Word::MIN, Word::max;
}

struct Count;

impl Operator for Count {
    const NEUTRAL: Word = 0;

    #[inline(always)]
    fn apply(so_far: Word, _: impl FnOnce() -> Word) -> Word {
        so_far + 1
    }
}

extern "C" fn reduce<O: Operator, T: Copy + Into<Word>>(
    tested: Word,
    low: Word,
    span: Word,
    items: Word,
    count: Word,
) -> Word {
    let tested = std::ptr::with_exposed_provenance::<T>(tested as usize);
    let items = std::ptr::with_exposed_provenance::<Word>(items as usize);
    // Vectors compare with a sign, so both sides are moved by half the range.
    let shift = Word::MIN.wrapping_sub(low);
    let most = span.wrapping_add(Word::MIN);
    vectorised(
        #[inline(always)]
        move || {
            let mut all = O::NEUTRAL;
            for index in 0..count as usize {
                // SAFETY: the loop that this stands for reads each tested value.
                if unsafe { *tested.add(index) }.into().wrapping_add(shift) <= most {
                    // SAFETY: it also reads the item of each that passes.
                    all = O::apply(all, || unsafe { *items.add(index) });
                }
            }
            all
        },
    )
}

pub fn reduction_routine(reduction: Reduction) -> Callee {
    type Routine = extern "C" fn(Word, Word, Word, Word, Word) -> Word;
    fn of_width<T: Copy + Into<Word>>(op: Option<Binary>) -> Routine {
        match op {
            None => reduce::<Count, T>,
            Some(Binary::Min) => reduce::<Least, T>,
            Some(Binary::Max) => reduce::<Greatest, T>,
            Some(_) => reduce::<Sum, T>,
        }
    }
    let of_op = if reduction.tested == Width::Byte { of_width::<u8> } else { of_width::<Word> };
    Callee { name: "reduce", address: of_op(reduction.op) as usize }
}
