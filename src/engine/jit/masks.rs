//! Sets of characters, small numbers or positions in a search's state, as bits in registers.
//!
//! An item gets its bit when it is first put into a set, so a mask is as narrow as the items that
//! really occur. An item with no bit reads the last one, which is never set.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::Variable;

use super::builder::{Binding, Builder, Val, Word, register, runtime};
use super::context::Exit;
use super::words::Range;
use crate::engine::fast::{NO_BIT, SMALL_ITEMS};
use crate::ir::{Comparison, Expr, ExprKind, Op, Slot, Type};

impl Builder<'_> {
    /// Whether the set is computed from one that is a mask.
    pub fn is_mask(&self, set: &Expr) -> bool {
        match &set.kind {
            ExprKind::Load(slot) => matches!(self.bindings.get(slot), Some(Binding::Mask(_))),
            ExprKind::Op(Op::Union | Op::Difference | Op::Intersection, args) => {
                args.iter().all(|arg| matches!(arg.ty, Type::Set(_)))
                    && args.iter().any(|arg| self.is_mask(arg))
            }
            _ => false,
        }
    }

    pub fn define_mask(&mut self, slot: Slot, words: &[ir::Value]) {
        let variables = words.iter().map(|word| self.variable(*word)).collect();
        self.bindings.insert(slot, Binding::Mask(variables));
    }

    pub fn unmasked(&mut self, variables: &[Variable], ty: &Type) -> Val {
        let (words, home): (Vec<ir::Value>, _) = (
            variables.iter().map(|variable| self.code.use_var(*variable)).collect(),
            self.new_home(),
        );
        let args = [
            self.pin(ty.item().unwrap_or_default()),
            self.array(&words),
            self.size(words.len()),
            self.number(home),
        ];
        self.call(runtime!(from_mask), &args);
        self.read_home(home, ty)
    }

    /// The item's number in the universe, after jumping to `alien` if it can have none.
    fn item_number(&mut self, item: &Expr, alien: ir::Block) -> ir::Value {
        let Some(grid) = self.run.and_then(|run| run.grid).filter(|_| item.ty.rank().is_some())
        else {
            let word = self.scalar(item);
            if !word.range.is_within(Range { low: 0, high: SMALL_ITEMS as i64 - 1 }) {
                let is_small = self.test(IntCC::UnsignedLessThan, word.value, SMALL_ITEMS as i64);
                self.unless(is_small, alien);
            }
            return word.value;
        };
        let (grid, words) =
            (Expr::load(grid, self.types[grid].clone(), item.span), self.flat(item));
        let view = self.view(&grid);
        self.below(&words, view.size()).into_iter().for_each(|test| self.unless(test, alien));
        let index = self.cell_index(&words, view.size());
        self.code.ins().iadd_imm_s(index, SMALL_ITEMS as i64)
    }

    fn bit_of(&mut self, number: ir::Value) -> ir::Value {
        let table = self.get(register!(universe));
        let entry = self.element(table, number, 1);
        self.load_byte(entry, 0)
    }

    /// The mask that has only this bit. `NO_BIT` falls in the last word.
    fn one_bit(&mut self, bit: ir::Value) -> Vec<ir::Value> {
        let (one, zero, last) = (self.int(1), self.int(0), self.mask_words as i64 - 1);
        let (shifted, index) = (self.code.ins().ishl(one, bit), self.code.ins().ushr_imm_s(bit, 6));
        let index = self.code.ins().band_imm_s(index, last);
        let in_word = |word: i64| {
            let is_here = self.test(IntCC::Equal, index, word);
            if last == 0 { shifted } else { self.code.ins().select(is_here, shifted, zero) }
        };
        (0..=last).map(in_word).collect()
    }

    /// The mask of one item. Without `adds`, an item that has no bit is not given one.
    pub fn mask_of_item(&mut self, item: &Expr, adds: bool) -> Vec<ir::Value> {
        let (no_bit, done) = (self.int(NO_BIT.into()), self.block());
        let (bit, alien) =
            (self.variable(no_bit), if adds { self.exit(Exit::Unmask) } else { done });
        let number = self.item_number(item, alien);
        let known = self.bit_of(number);
        self.code.def_var(bit, known);
        if adds {
            let is_new = self.test(IntCC::Equal, known, NO_BIT.into());
            self.seldom(is_new, |this| {
                let one_more = this.call(runtime!(new_bit), &[number]);
                this.unless(one_more, alien);
                let new = this.code.ins().iadd_imm_s(one_more, -1);
                this.code.def_var(bit, new);
            });
        }
        self.join(done);
        let bit = self.code.use_var(bit);
        self.one_bit(bit)
    }

    pub fn combine_masks(
        &mut self,
        op: Op,
        left: &[ir::Value],
        right: &[ir::Value],
    ) -> Vec<ir::Value> {
        let combine = |(a, b): (&ir::Value, &ir::Value)| match op {
            Op::Union => self.code.ins().bor(*a, *b),
            Op::Intersection => self.code.ins().band(*a, *b),
            _ => self.code.ins().band_not(*a, *b),
        };
        left.iter().zip(right).map(combine).collect()
    }

    pub fn mask(&mut self, set: &Expr) -> Vec<ir::Value> {
        match &set.kind {
            ExprKind::Load(slot) if let Binding::Mask(variables) = &self.bindings[slot] => {
                variables.iter().map(|variable| self.code.use_var(*variable)).collect()
            }
            ExprKind::Op(op @ (Op::Union | Op::Difference | Op::Intersection), args)
                if self.is_mask(set) =>
            {
                let (left, right) = (self.mask(&args[0]), self.mask(&args[1]));
                self.combine_masks(*op, &left, &right)
            }
            ExprKind::Op(Op::Set, items) => {
                let empty = vec![self.int(0); self.mask_words];
                items.iter().fold(empty, |so_far, item| {
                    let one = self.mask_of_item(item, true);
                    self.combine_masks(Op::Union, &so_far, &one)
                })
            }
            ExprKind::Const(_) | ExprKind::Cached(..) => self.fixed_mask(set),
            _ => self.converted(set),
        }
    }

    fn converted(&mut self, set: &Expr) -> Vec<ir::Value> {
        let (pointer, words, count) =
            (self.pointer(set), self.scratch(self.mask_words), self.size(self.mask_words));
        let (fits, unmask) =
            (self.call(runtime!(to_mask), &[pointer, words, count]), self.exit(Exit::Unmask));
        self.unless(fits, unmask);
        (0..self.mask_words).map(|index| self.load(words, 8 * index)).collect()
    }

    /// Converts a set that never changes once for each call of the code.
    fn fixed_mask(&mut self, set: &Expr) -> Vec<ir::Value> {
        if self.fixed_masks.iter().all(|(own, ..)| own != set) {
            let words = (0..self.mask_words).map(|_| self.code.declare_var(I64)).collect();
            self.fixed_masks.push((set.clone(), self.code.declare_var(I64), words));
        }
        let (_, is_ready, variables) = self
            .fixed_masks
            .iter()
            .find(|(own, ..)| own == set)
            .cloned()
            .expect("it was just added");
        let flag = self.code.use_var(is_ready);
        let is_missing = self.test(IntCC::Equal, flag, 0);
        self.seldom(is_missing, |this| {
            let words = this.converted(set).into_iter().chain([this.int(1)]).collect::<Vec<_>>();
            variables
                .iter()
                .chain([&is_ready])
                .zip(words)
                .for_each(|(variable, word)| this.code.def_var(*variable, word));
        });
        variables.iter().map(|variable| self.code.use_var(*variable)).collect()
    }

    /// `None` if no mask is involved. Nothing has been compiled then.
    pub fn on_masks(&mut self, op: Op, args: &[Expr]) -> Option<Vec<Word>> {
        let (words, wanted) = match (op, args) {
            (Op::Length, [set]) if self.is_mask(set) => {
                let counts: Vec<ir::Value> =
                    self.mask(set).into_iter().map(|word| self.code.ins().popcnt(word)).collect();
                let value =
                    counts.into_iter().reduce(|sum, count| self.code.ins().iadd(sum, count))?;
                return Some(vec![Word { value, range: Range { low: 0, high: 256 } }]);
            }
            (Op::Contains, [set, item]) if self.is_mask(set) => {
                let (set, item) = (self.mask(set), self.mask_of_item(item, false));
                (self.combine_masks(Op::Intersection, &set, &item), IntCC::NotEqual)
            }
            (
                Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                [left, right],
            ) if self.is_mask(left) || self.is_mask(right) => {
                let (left, right) = (self.mask(left), self.mask(right));
                let differences =
                    left.iter().zip(right).map(|(a, b)| self.code.ins().bxor(*a, b)).collect();
                (
                    differences,
                    if comparison == Comparison::Equal { IntCC::Equal } else { IntCC::NotEqual },
                )
            }
            _ => return None,
        };
        let any = words.into_iter().reduce(|any, word| self.code.ins().bor(any, word))?;
        let holds = self.test(wanted, any, 0);
        Some(vec![self.truth(holds)])
    }
}
