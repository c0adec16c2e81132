//! Compiles looking a key up in a set or a map. A table of positions is read in place.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;

use super::builder::{Builder, Val, Word, runtime};
use super::exprs::Merge;
use super::words::{Range, width};
use crate::ir::{Expr, Type};

/// Whether a collection of this type can be a table.
fn may_be_table(collection: &Type) -> bool {
    match collection {
        Type::Set(item) => item.rank().is_some(),
        Type::Map(key, value) => key.rank().is_some() && **value == Type::Int,
        _ => false,
    }
}

impl Builder<'_> {
    pub fn contains(&mut self, collection: &Expr, item: &Expr) -> Val {
        let (pointer, key) = (self.pointer(collection), self.eval(item));
        let (done, mut merge) = (self.block(), Merge::default());
        let truth = |value| Val::Flat(vec![Word { value, range: Range::TRUTH }]);
        if let (true, Val::Flat(position)) = (may_be_table(&collection.ty), &key) {
            let (hashed, no) = (self.block(), self.int(0));
            merge.add(self, &truth(no));
            let is_there = if let Type::Set(_) = collection.ty {
                self.bit_in(pointer, position, false, [done, hashed])
            } else {
                let stamp = self.stamp_in(pointer, position, [done, hashed]);
                let is_there = self.test(IntCC::NotEqual, stamp, 0);
                self.truth(is_there).value
            };
            merge.add(self, &truth(is_there));
            self.jump(done);
            self.enter(hashed);
        }
        let key = self.pointer_to(&key, &item.ty);
        let is_there = self.call(runtime!(contains), &[pointer, key]);
        merge.add(self, &truth(is_there));
        self.join(done);
        merge.value(self, &Type::Bool)
    }

    /// `args` has the map, the key and perhaps a default. The map's values are flat.
    pub fn in_map(&mut self, args: &[Expr], ty: &Type) -> Val {
        let map = self.pointer(&args[0]);
        let (key, default) = (self.eval(&args[1]), args.get(2).map(|default| self.eval(default)));
        let (done, mut merge) = (self.block(), Merge::default());
        let absent = match default {
            Some(default) => {
                merge.add(self, &default);
                done
            }
            None => self.bail(),
        };
        if let (true, Val::Flat(position)) = (may_be_table(&args[0].ty), &key) {
            let hashed = self.cold_block();
            let stamp = self.stamp_in(map, position, [absent, hashed]);
            self.unless(stamp, absent);
            let value = self.code.ins().iadd_imm_s(stamp, -1);
            merge.add(self, &Val::Flat(vec![Word { value, range: Range::ANY }]));
            self.jump(done);
            self.enter(hashed);
        }
        let key = self.pointer_to(&key, &args[1].ty);
        let (words, count) = (self.scratch(width(ty)), self.size(width(ty)));
        let is_found = self.call(runtime!(lookup), &[map, key, words, count]);
        self.unless(is_found, absent);
        let found = Val::Flat(self.words_at(words, 0, ty));
        merge.add(self, &found);
        self.join(done);
        merge.value(self, ty)
    }
}
