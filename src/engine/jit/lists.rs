//! Writes the items of lists in place: above all, the fields of a large group.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};

use super::builder::{Builder, VALUE_BYTES, Val, Word, runtime};
use super::words::{Range, is_inline};
use crate::ir::{Action, ActionKind, Change, Edges, Expr, ExprKind, Op, Slot, Type};

/// Whether the expression could leave another value sharing the list.
fn shares(list: Slot, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Op(Op::Index | Op::Length | Op::ReadingOrder | Op::Holders, args) => {
            args.iter().any(|arg| arg.as_load().is_none() && shares(list, arg))
        }
        _ => {
            expr.as_load() == Some(list)
                || expr.children().into_iter().any(|child| shares(list, child))
        }
    }
}

impl Builder<'_> {
    /// Takes the list for its own if the rules only set items of it, which then keep their address.
    pub fn own_list(&mut self, list: Slot, block: &[Action], conditions: &[(usize, Expr)]) {
        let mut exprs: Vec<&Expr> = conditions.iter().map(|(_, condition)| condition).collect();
        Action::visit(block, &mut |action| exprs.extend(action.parts().0));

        let resizes = |action: &Action| {
            action.changes() == Some(list)
                && !matches!(action.kind, ActionKind::Change(_, Change::Store(_), _))
        };
        if !matches!(&self.types[list], Type::List(item) if is_inline(item))
            || Action::any(block, &resizes)
            || exprs.iter().any(|expr| shares(list, expr))
        {
            return;
        }
        let asks_holders = |part: &Expr| {
            part.as_op(Op::Holders).is_some_and(|args| args[0].as_load() == Some(list))
        };
        self.owned_lists.insert(list, exprs.iter().any(|expr| expr.contains(&asks_holders)));
        let (home, length) = (self.number(list), self.scratch(1));
        let view = [self.call(runtime!(own_contents), &[home, length]), self.load(length, 0)];
        let view = view.map(|value| self.variable(value));
        self.views.insert(list, view.to_vec());
    }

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
        let is_valid = self.code.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.bail_unless(is_valid);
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
