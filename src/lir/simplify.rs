//! Constant folding and algebraic identities, applied as each instruction is made.

use super::knowledge::Knowledge;
use super::{Binary, Operand, Range, Word};

/// `None` if the operation is not defined for these words.
pub fn evaluate(op: Binary, a: Word, b: Word) -> Option<Word> {
    let [x, y] = [a, b].map(|bits| f64::from_bits(bits as u64));
    Some(match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div => a.checked_div(b)?,
        Binary::Rem => a.checked_rem(b)?,
        Binary::DivUnsigned => (a as u64).checked_div(b as u64)? as Word,
        Binary::RemUnsigned => (a as u64).checked_rem(b as u64)? as Word,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a.wrapping_shl(b as u32),
        Binary::Shr => a.wrapping_shr(b as u32),
        Binary::ShrUnsigned => (a as u64).wrapping_shr(b as u32) as Word,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Eq => (a == b).into(),
        Binary::Ne => (a != b).into(),
        Binary::Lt => (a < b).into(),
        Binary::Le => (a <= b).into(),
        Binary::LtUnsigned => ((a as u64) < b as u64).into(),
        Binary::LeUnsigned => (a as u64 <= b as u64).into(),
        Binary::RealAdd => (x + y).to_bits() as Word,
        Binary::RealSub => (x - y).to_bits() as Word,
        Binary::RealMul => (x * y).to_bits() as Word,
        Binary::RealDiv => (x / y).to_bits() as Word,
        Binary::RealLt => (x < y).into(),
    })
}

/// Whether the two are known to differ.
pub fn are_unequal(known: &Knowledge, a: Operand, b: Operand) -> bool {
    match simplified(known, Binary::Eq, [a, b]) {
        Some(Operand::Const(truth)) => truth == 0,
        _ => known.range(a).apply(Binary::Eq, known.range(b)).only() == Some(0),
    }
}

impl Binary {
    pub(super) fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | And | Or | Xor | Min | Max | Eq | Ne)
    }

    /// The comparison that holds exactly when this one does not.
    pub(super) fn negated(self, [a, b]: [Operand; 2]) -> Option<(Self, [Operand; 2])> {
        Some(match self {
            Self::Eq => (Self::Ne, [a, b]),
            Self::Ne => (Self::Eq, [a, b]),
            Self::Lt => (Self::Le, [b, a]),
            Self::Le => (Self::Lt, [b, a]),
            Self::LtUnsigned => (Self::LeUnsigned, [b, a]),
            Self::LeUnsigned => (Self::LtUnsigned, [b, a]),
            _ => return None,
        })
    }
}

/// The operand as another one plus a constant, where that sum cannot wrap.
fn with_offset(known: &Knowledge, mut operand: Operand) -> (Operand, Word) {
    const MOST_TERMS: usize = 4;
    let mut sum: Word = 0;
    for _ in 0..MOST_TERMS {
        match known.definition(operand) {
            Some((Binary::Add, [base, Operand::Const(offset)]))
                if known.range(base).exact(Binary::Add, Range::exactly(offset)).is_some()
                    && let Some(more) = sum.checked_add(offset) =>
            {
                (operand, sum) = (base, more)
            }
            _ => break,
        }
    }
    (operand, sum)
}

/// An operand that already has the operation's value. A constant comes second if it can.
pub fn simplified(known: &Knowledge, op: Binary, [a, b]: [Operand; 2]) -> Option<Operand> {
    use Binary::*;
    use Operand::Const;
    let is_truth = |operand| known.range(operand).low >= 0 && known.range(operand).high <= 1;
    Some(match (op, a, b) {
        (_, Const(a), Const(b)) => Const(evaluate(op, a, b)?),
        (Add | Sub | Or | Xor | Shl | Shr | ShrUnsigned, _, Const(0)) => a,
        (Mul | Div | DivUnsigned, _, Const(1)) | (And, _, Const(-1)) => a,
        (And | Eq, _, Const(1)) | (Ne, _, Const(0)) if is_truth(a) => a,
        (Or, _, Const(1)) if is_truth(a) => b,
        (Shl, Const(0), _) => a,
        (RealAdd, own, Const(0)) | (RealAdd, Const(0), own) if known.range(own).is_plain_real() => {
            own
        }
        (And | Or | Min | Max, ..) if a == b => a,
        (Sub | Xor | Ne | Lt | LtUnsigned, ..) if a == b => Const(0),
        (Eq | Le | LeUnsigned, ..) if a == b => Const(1),
        (Eq | Ne | Lt | Le | Sub | Min | Max, ..)
            if let [(base, left), (same, right)] = [a, b].map(|own| with_offset(known, own))
                && base == same =>
        {
            match (op, evaluate(op, left, right)?) {
                (Min | Max, offset) => {
                    if offset == left {
                        a
                    } else {
                        b
                    }
                }
                (_, word) => Const(word),
            }
        }
        (Min, ..) if known.range(a).high <= known.range(b).low => a,
        (Max, ..) if known.range(a).low >= known.range(b).high => a,
        (Sub, ..) => match known.definition(a)? {
            (Add, [base, step]) | (Add, [step, base]) if base == b => step,
            _ => return None,
        },
        _ => {
            let (opposite, operands) = op.negated([a, b])?;
            let fails = known.range(known.computed(opposite, operands)?).only()?;
            Const(1 - fails)
        }
    })
}
