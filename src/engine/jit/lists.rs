//! Writes the items of lists in place: above all, the fields of a large group.

use cranelift_codegen::ir::{self, InstBuilder};

use super::builder::{Builder, VALUE_BYTES, Val, Word, runtime};
use super::words::Range;
use crate::ir::{Edges, Expr, Slot};

impl Builder<'_> {
    /// A large group is spread over more cells than the cache holds. A member that moves from the
    /// place at `address` to `place` mostly goes on the same way, so that cell is fetched a tick early.
    fn prefetch_ahead(&mut self, list: Slot, address: ir::Value, place: &[Word]) {
        let run = self.run.filter(|run| {
            run.edges != Edges::Endless && run.agents.iter().any(|agent| agent.pos == list)
        });
        let Some(grid) = run.and_then(|run| run.grid).filter(|grid| self.views.contains_key(grid))
        else {
            return;
        };
        let beyond = |(axis, word): (usize, &Word)| {
            let (old, twice) =
                (self.load(address, 8 * (1 + axis)), self.code.ins().iadd(word.value, word.value));
            Word { value: self.code.ins().isub(twice, old), range: Range::ANY }
        };
        let ahead: Vec<Word> = place.iter().enumerate().map(beyond).collect();
        let view = self.view(&Expr::load(grid, self.types[grid].clone(), Default::default()));
        let cell = self.cell_address(&view, &ahead, None);
        self.call(runtime!(prefetch), &[cell]);
    }

    pub fn write_item(&mut self, list: Slot, index: &Expr, item: &Expr) {
        let (index, words) = (self.scalar(index).value, self.flat(item));
        let (first, length) = self.contents(&Expr::load(list, self.types[list].clone(), item.span));
        self.bail_unless_below(index, length);
        if self.owned_lists[&list] {
            let args =
                [self.number(list), index, self.pointer_to(&Val::Flat(words.clone()), &item.ty)];
            self.call(runtime!(relocate), &args);
        }
        let address = self.element(first, index, VALUE_BYTES);
        self.prefetch_ahead(list, address, &words);
        self.write_payload(address, &words);
    }

    /// Changes the inline value at this address. Its tag stays, and the payload follows it.
    pub fn write_payload(&mut self, address: ir::Value, words: &[Word]) {
        (1..).zip(words).for_each(|(place, word)| self.store(word.value, address, 8 * place));
    }
}
