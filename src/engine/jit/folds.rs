//! Compiles comprehensions, totals and their kin.

use cranelift_codegen::ir;

use super::builder::{Builder, Val, Word, runtime};
use super::exprs::Merge;
use super::words::{Range, is_inline, scalars};
use crate::ir::{Clause, Expr, Fold, FoldKind, Op, Type};

impl Builder<'_> {
    fn clauses(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Self)) {
        match clauses {
            [] => body(self),
            [Clause::For(slot, source), rest @ ..] => {
                self.each_item(*slot, source, &mut |this| this.clauses(rest, body))
            }
            [Clause::Let(slot, value), rest @ ..] => {
                self.bind(*slot, value);
                self.clauses(rest, body);
            }
            [Clause::If(filter), rest @ ..] => {
                let (skip, known) = (self.block(), self.inside.len());
                self.go_on_if(filter, true, skip);
                self.clauses(rest, body);
                self.inside.truncate(known);
                self.join(skip);
            }
        }
    }

    pub fn fold(&mut self, fold: &Fold, ty: &Type) -> Val {
        let (FoldKind::Reduce(_) | FoldKind::First, Some(otherwise)) = (fold.kind, &fold.otherwise)
        else {
            return self.collect(fold, ty);
        };
        let (done, mut merge) = (self.block(), Merge::default());
        match fold.kind {
            FoldKind::Reduce(op) => {
                let (has_items, so_far) = self.reduce(op, fold, ty);
                let so_far = self.eval(&so_far);
                merge.add(self, &so_far);
                self.jump_if(has_items, done);
            }
            _ => self.clauses(&fold.clauses, &mut |this| {
                let (item, unreachable) = (this.eval(&fold.item), this.block());
                merge.add(this, &item);
                this.jump(done);
                this.enter(unreachable);
            }),
        }
        let otherwise = self.eval(otherwise);
        merge.add(self, &otherwise);
        self.join(done);
        merge.value(self, ty)
    }

    fn collect(&mut self, fold: &Fold, ty: &Type) -> Val {
        let (home, item_type) = (self.new_home(), &fold.item.ty);
        let args = [self.pin(ty.clone()), self.number(home)];
        self.call(runtime!(begin_collection), &args);
        self.clauses(&fold.clauses, &mut |this| {
            let item = this.eval(&fold.item);
            this.add_to(home, ty, &item, |this| {
                let home = this.number(home);
                if let (Val::Flat(words), false) = (&item, is_inline(item_type)) {
                    let [ty, words, count] = this.described(words, item_type);
                    this.try_call(runtime!(collect_words), &[ty, words, count, home]);
                } else {
                    let item = this.pointer_to(&item, item_type);
                    this.try_call(runtime!(collect), &[item, home]);
                }
            });
        });
        self.read_home(home, ty)
    }

    /// Whether there was an item, and an expression for the result.
    fn reduce(&mut self, op: Op, fold: &Fold, ty: &Type) -> (ir::Value, Expr) {
        // A total starts from its neutral value. Anything else starts from its first item.
        let neutral =
            fold.otherwise.as_ref().filter(|_| matches!(op, Op::Arithmetic(_) | Op::Saturating(_)));
        let (slot, zero) = (self.types.add(ty.clone()), self.word(0));
        self.mutable.insert(slot);
        match neutral {
            Some(neutral) => self.bind(slot, neutral),
            None if ty.is_flat() => self.define(slot, Val::Flat(vec![zero; scalars(ty).len()])),
            None => _ = self.define_home(slot),
        }
        let (so_far, has_items) =
            (Expr::load(slot, ty.clone(), fold.item.span), self.int(neutral.is_some().into()));
        let has_items = self.variable(has_items);
        self.clauses(&fold.clauses, &mut |this| {
            let item = this.eval(&fold.item);
            let item = this.temporary(item, ty);
            let mut next = Expr::op(op, vec![so_far.clone(), item.clone()], ty.clone(), item.span);
            if neutral.is_none() {
                let flag = Word { value: this.code.use_var(has_items), range: Range::TRUTH };
                next = Expr::choice(this.temporary(Val::Flat(vec![flag]), &Type::Bool), next, item);
                let one = this.int(1);
                this.code.def_var(has_items, one);
            }
            let next = this.eval(&next);
            this.overwrite(slot, next);
        });
        (self.code.use_var(has_items), so_far)
    }
}
