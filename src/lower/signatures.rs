//! `in` for a short list that stays the same while the function runs. Its *signature* is a Bloom filter
//! of one word, so most items that are absent cost one test.

use super::comparisons::same_words;
use super::function::Lowering;
use super::sequences::Sequence;
use super::slots;
use crate::ir::Expr;
use crate::lir::{Builder, Operand, Range, Word};

/// A longer list fills too much of the word.
const LONGEST: Word = 16;

/// Only its last six bits count. The cells of a block of 8 by 8 all differ in those.
fn hash(b: &Builder, words: &[Operand]) -> Operand {
    words.iter().fold(0.into(), |hash, word| b.add(b.shl(hash, 3), *word))
}

/// `None`, with nothing lowered, for any other list.
pub fn contains(
    f: &mut Lowering,
    list: &Expr,
    items: &Sequence,
    wanted: &[Operand],
) -> Option<Operand> {
    let b = f.b;
    let len = items.len(f.b);
    let slot = list.as_load().filter(|slot| slots::is_input(f, *slot))?;
    if b.range(len).high > LONGEST {
        return None;
    }
    // The bits that no item has. There are none until the first look has worked them out.
    let unused =
        *f.slots.signatures.entry(slot).or_insert_with(|| b.var_at_entry(0.into(), Range::ANY));
    let found = b.join();
    b.set(found, 0);
    b.rarely(b.not(b.and(b.shr_unsigned(b.get(unused), hash(b, wanted)), 1)), || {
        let used = b.var(0);
        let any = b.var(0);
        let index = b.var(0);
        b.when(len, || {
            b.scan(|again| {
                let own = items.item(f, b.get(index)).words;
                b.set(used, b.or(b.get(used), b.shl(1, hash(b, &own))));
                b.set(any, b.or(b.get(any), same_words(b, &own, wanted)));
                b.set(index, b.add(b.get(index), 1));
                b.jump_if(b.ne(b.get(index), len), again);
            });
        });
        b.set(unused, b.xor(b.get(used), -1));
        b.set(found, b.ne(b.get(any), 0));
    });
    Some(b.get(found))
}
