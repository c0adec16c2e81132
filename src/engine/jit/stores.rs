//! Compiles `xs[key] = x`, `rows[r][c] = x` and adding an item. They happen in place while nothing
//! shares what is written.

use cranelift_codegen::ir;

use super::builder::{Builder, VALUE_BYTES, Val, runtime};
use super::words::{is_inline, tag_of};
use crate::ir::{Edges, Expr, Op, Slot, Type};

/// The keys that lead from the slot's value to what a store really changes, and the new value there.
fn path<'e>(whole: &Expr, key: &'e Expr, value: &'e Expr) -> (Vec<&'e Expr>, &'e Expr) {
    let is_part = |part: &Expr| {
        part.as_op(Op::Index).is_some_and(|args| args[0] == *whole && args[1] == *key)
    };
    match value.as_op(Op::Replaced) {
        Some([part, inner, item]) if matches!(whole.ty, Type::List(_)) && is_part(part) => {
            let (keys, item) = path(part, inner, item);
            ([vec![key], keys].concat(), item)
        }
        _ => (vec![key], value),
    }
}

impl Builder<'_> {
    pub fn store_in(&mut self, slot: Slot, key: &Expr, value: &Expr) {
        let whole = Expr::load(slot, self.types[slot].clone(), key.span);
        let (keys, item) = path(&whole, key, value);
        let innermost =
            keys[1..].iter().fold(whole.ty.clone(), |ty, _| ty.item().unwrap_or_default());
        let is_writable = match &innermost {
            Type::List(item) => is_inline(item),
            ty => ty.grid().is_some_and(|grid| grid.edges != Edges::Endless),
        };
        // The runtime follows who stands where.
        let has_places =
            self.run.is_some_and(|run| run.agents.iter().any(|agent| agent.pos == slot));
        if self.records || !is_writable || has_places {
            return self.store_by_call(slot, key, value);
        }
        let [shared, done] = [self.cold_block(), self.block()];
        let keys: Vec<Expr> = keys.into_iter().map(|key| self.computed(key)).collect();
        let item = self.computed(item);
        let (last, outer) = keys.split_last().expect("a store has a key");
        let mut part = self.pointer(&whole);
        for index in outer {
            self.unless_unique(part, shared);
            part = self.item_address(part, index);
        }
        self.unless_unique(part, shared);
        let words = self.flat(&item);
        match innermost.grid() {
            Some(grid) => {
                let position = self.flat(last);
                self.write_unshared_cell(part, grid, &position, words[0]);
            }
            None => {
                let address = self.item_address(part, last);
                self.write_payload(address, &words);
            }
        }
        self.jump(done);

        self.enter(shared);
        self.store_by_call(slot, &keys[0], &replaced(whole, &keys, item));
        self.join(done);
    }

    /// Adds an item to the list or the set in a slot of the machine, with no record. `by_call` compiles
    /// that for the cases which are not done in place.
    pub fn add_to(
        &mut self,
        home: Slot,
        collection: &Type,
        item: &Val,
        by_call: impl FnOnce(&mut Self),
    ) {
        let ty = collection.item().unwrap_or_default();
        let (Val::Flat(words), Some(tag)) = (item, tag_of(&ty)) else { return by_call(self) };
        let is_list = matches!(collection, Type::List(_));
        let is_table = matches!(collection, Type::Set(_)) && ty.rank().is_some();
        if !is_list && !is_table {
            return by_call(self);
        }
        let (address, otherwise, done) = (self.address(home), self.block(), self.block());
        self.unless_unique(address, otherwise);
        if is_list {
            let (end, tag) = (self.lengthen(address, otherwise), self.int(tag as i64));
            self.store(tag, end, 0);
            self.write_payload(end, words);
        } else {
            self.bit_in(address, words, true, [otherwise; 2]);
        }
        self.jump(done);
        self.enter(otherwise);
        by_call(self);
        self.join(done);
    }

    fn store_by_call(&mut self, slot: Slot, key: &Expr, value: &Expr) {
        let (key, value) = (self.pointer(key), self.pointer(value));
        self.change_home(runtime!(store), slot, value, Some(key));
    }

    fn computed(&mut self, expr: &Expr) -> Expr {
        let value = self.eval(expr);
        self.temporary(value, &expr.ty)
    }

    fn item_address(&mut self, list: ir::Value, index: &Expr) -> ir::Value {
        let ((first, length), index) =
            (self.items_in(list, &Type::Int.list()), self.scalar(index).value);
        self.bail_unless_below(index, length);
        self.element(first, index, VALUE_BYTES)
    }
}

/// What `whole[keys[0]]` becomes when the item is stored at the end of the keys.
fn replaced(whole: Expr, keys: &[Expr], item: Expr) -> Expr {
    let [key, inner, ..] = keys else { return item };
    let (ty, span) = (whole.ty.item().unwrap_or_default(), whole.span);
    let part = Expr::op(Op::Index, vec![whole, key.clone()], ty.clone(), span);
    Expr::op(
        Op::Replaced,
        vec![part.clone(), inner.clone(), replaced(part, &keys[1..], item)],
        ty,
        span,
    )
}
