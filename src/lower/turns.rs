//! The turns of a search's group whose members act without regard to each other.

use super::branching::{Continuation, outcomes};
use super::function::Lowering;
use super::groups::count;
use super::sequences::{self, Sequence};
use super::value::{COUNT, Val};
use super::{guards, lists, loops, predication, slots};
use crate::ir::{Block, Expr, Slot, Type, Usage};
use crate::lir::{Builder, Operand, Var, Word};

/// A member has the same options whatever the others choose, so they are listed once. An option is what it
/// adds to the state's key, if there is a sieve, and then the member's fields.
pub fn apart<'a>(
    f: &mut Lowering<'a>,
    member: Slot,
    members: &Expr,
    body: &'a Block,
    next: &Continuation<'_, 'a>,
) {
    let count = count(f, members).expect("the group is listed");
    let fields = Usage::of(body).writes();
    let parts = fields.iter().filter_map(|slot| f.type_of(*slot).item());
    let item = Type::tuple([Type::Int].into_iter().chain(parts));
    let ty = item.clone().list();
    let key = |f: &mut Lowering| next.sieve.map_or(0.into(), |sieve| sieve.key(f));
    guards::undoing(f, &(&fields | &next.writes), |f, guard| {
        let options = lists::Growing::new(f, &ty, (8 * count as Word).into());
        let list = f.borrowed(&ty, options.finish(f)).word();
        let before = key(f);
        let mut ends = vec![Operand::Const(0)];
        // The first member has the key's lowest bits. With its options innermost, their marks lie together.
        let order = (0..count).rev();
        let nearby = Nearby::new(f.b);
        for own in order.clone() {
            let note = |f: &mut Lowering<'a>| {
                let step = f.b.sub(key(f), before);
                let words = fields.iter().flat_map(|slot| {
                    slots::items(f, *slot).expect("it is listed").swap_remove(own).words
                });
                let option = Val::of([step].into_iter().chain(words));
                if own == 0 {
                    nearby.add(f.b, step, predication::holds(f));
                }
                options.add(f, option, predication::holds(f));
            };
            slots::bind(f, member, Val::one((own as Word).into()), false);
            outcomes(f, body, &Continuation::predicated(&note, 4, true));
            guard.rewind(f);
            ends.push(options.len(f));
        }
        let marks = next.sieve.map(|sieve| sieve.marks(f));
        options.finish(f);
        let options = Options { all: sequences::in_memory(f, &item, list), ends, marks, nearby };
        options.each_combination(f, before, &[], &mut |f, chosen| {
            for (own, index) in order.clone().zip(chosen) {
                let mut words = options.all.item(f, *index).words.into_iter().skip(1);
                for slot in &fields {
                    let width = f.type_of(*slot).item().map_or(0, |item| item.width());
                    (own * width..)
                        .zip(words.by_ref().take(width))
                        .for_each(|(index, word)| slots::set_word(f, *slot, index, word));
                }
            }
            (next.lower)(f);
            guard.rewind(f);
        });
    });
}

struct Options {
    all: Sequence,
    /// Each member's lie between two of these.
    ends: Vec<Operand>,
    marks: Option<Operand>,
    nearby: Nearby,
}

/// What the innermost member's options add to a key, as bits of two words of the marks. One test then
/// shows that all lead to marked states, which is usual.
#[derive(Clone, Copy)]
struct Nearby {
    /// For the steps from `-REACH` to zero, and for those from there to `REACH`.
    steps: [Var; 2],
    /// Whether some step is longer.
    has_others: Var,
}

impl Nearby {
    /// A word that is loaded from a bit's byte has this many more bits.
    const REACH: Word = 56;
    const FIRSTS: [Word; 2] = [-Self::REACH, 0];

    fn new(b: &Builder) -> Self {
        Self { steps: [b.var(0), b.var(0)], has_others: b.var(0) }
    }

    fn add(self, b: &Builder, step: Operand, counts: Operand) {
        let mut is_other = counts;
        for (steps, first) in self.steps.into_iter().zip(Self::FIRSTS) {
            let bit = b.sub(step, first);
            let is_near = b.le_unsigned(bit, Self::REACH);
            b.set(steps, b.or(b.get(steps), b.shl(b.and(counts, is_near), bit)));
            is_other = b.and(is_other, b.not(is_near));
        }
        b.set(self.has_others, b.or(b.get(self.has_others), is_other));
    }

    /// Zero only if every step from the key, which is at least `REACH`, leads to a marked one.
    fn unmarked(self, b: &Builder, marks: Operand, key: Operand) -> Operand {
        let halves = self.steps.into_iter().zip(Self::FIRSTS);
        halves.fold(b.get(self.has_others), |any, (steps, first)| {
            let first = b.add(key, first);
            let word = b.load(b.add(marks, b.shr_unsigned(first, 3)), 0);
            b.or(any, b.and(b.get(steps), b.xor(b.shr_unsigned(word, b.and(first, 7)), -1)))
        })
    }
}

impl Options {
    /// Goes through the indexes of every way to take one option for each member, but for those that lead
    /// to a marked state. `key` is that of the state with the `chosen` ones.
    fn each_combination<'a>(
        &self,
        f: &mut Lowering<'a>,
        key: Operand,
        chosen: &[Operand],
        body: &mut dyn FnMut(&mut Lowering<'a>, &[Operand]),
    ) {
        let b = f.b;
        let key_with = |f: &mut Lowering, index| b.add(key, self.all.item(f, index).word());
        match (&self.ends[chosen.len()..], self.marks) {
            (&[first, end], Some(marks)) => f.block(|f, done| {
                b.when(b.le(Nearby::REACH, key), || {
                    f.leave_if(b.not(self.nearby.unmarked(b, marks, key)), done)
                });
                let next = b.var_in(COUNT);
                b.set(next, first);
                b.repeat(|again| {
                    // Most states are marked. In a loop of its own, that case gets the registers.
                    b.scan(|skip| {
                        let index = b.get(next);
                        f.leave_if(b.eq(index, end), done);
                        b.set(next, b.add(index, 1));
                        b.jump_if(b.load_bit(marks, key_with(f, index))[2], skip);
                    });
                    f.scope(|f| body(f, &[chosen, &[b.sub(b.get(next), 1)]].concat()));
                    b.jump(again);
                });
            }),
            (&[first, end, ..], _) => {
                loops::each_integer(f, first, b.sub(end, 1), &mut |f, index| {
                    let key = key_with(f, index);
                    self.each_combination(f, key, &[chosen, &[index]].concat(), body);
                })
            }
            _ => body(f, chosen),
        }
    }
}
