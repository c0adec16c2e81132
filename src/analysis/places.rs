//! Reads a change as edits to a *place*: a slot and a path into it.
//!
//! The IR says `m[k] += [x]` as "store at `k` the list `m[k] + [x]`". Read as a place, it is one
//! edit of the list at `m`, `k`, which costs the same however long that list is.

use crate::ir::{Change, Expr, ExprKind, Op, Slot, Type};
use crate::library::{MOVED_PART, PICKED};

#[derive(Clone, Copy)]
pub enum Step<'e> {
    /// Into a list's item or a map's value. A map that lacks the key first gets the default.
    Key {
        key: &'e Expr,
        default: Option<&'e Expr>,
    },
    Field(usize),
}

#[derive(Clone, Copy)]
pub enum Edit<'e> {
    /// Sets a key. An error is the expression's if there is one, and otherwise the action's.
    Store {
        key: &'e Expr,
        value: &'e Expr,
        whole: Option<&'e Expr>,
    },
    Insert(&'e Expr),
    Delete(&'e Expr),
    /// Becomes this operation's result. The value so far is the operand with this index.
    Apply(&'e Expr, usize),
}

pub struct Update<'e> {
    pub path: Vec<Step<'e>>,
    /// What reads the place, if the path is not empty. Its errors come before the edits'.
    pub read: Option<&'e Expr>,
    pub edits: Vec<Edit<'e>>,
}

impl<'e> Update<'e> {
    /// `None` if the change replaces the whole slot by a value that is not made from the old one.
    pub fn of(slot: Slot, ty: &Type, change: &'e Change, value: &'e Expr) -> Option<Self> {
        let mut reader = Reader { slot, path: Vec::new(), read: None };
        let edits = match change {
            Change::Replace => reader.edits(value)?,
            Change::Store(key) if ty.listed_cell().is_some() => {
                reader.path.push(Step::Field(1));
                reader.store(&ty.fields()[1], key, value, None)
            }
            Change::Store(key) => reader.store(ty, key, value, None),
            Change::Insert => vec![Edit::Insert(value)],
            Change::Delete => vec![Edit::Delete(value)],
        };
        Some(Self { path: reader.path, read: reader.read, edits })
    }
}

/// The operands of which an operation's result can be made by editing them.
pub fn editable_operands(expr: &Expr) -> &'static [usize] {
    match (&expr.kind, &expr.ty) {
        (ExprKind::Op(Op::Concat, args), Type::List(_)) if args.len() == 2 => &[0, 1],
        (ExprKind::Op(Op::Concat, args), _)
            if args.first().is_some_and(|first| first.ty == expr.ty) =>
        {
            &[0]
        }
        (ExprKind::Op(Op::Take | Op::Drop | Op::Slice, _), Type::List(_) | Type::Text) => &[0],
        (ExprKind::Op(Op::Union, _), Type::Set(_)) => &[0, 1],
        (ExprKind::Op(Op::Union | Op::Difference, _), _) => &[0],
        (ExprKind::Op(Op::Library(function), _), _)
            if [&MOVED_PART, &PICKED].contains(function) =>
        {
            &[0]
        }
        _ if expr.as_call("painted").is_some_and(|args| args[0].ty == expr.ty) => &[0],
        _ => &[],
    }
}

/// Whether working the operand out late cannot change which error comes first.
pub fn is_at_hand(operand: &Expr) -> bool {
    operand.as_op(Op::List).map_or(operand.is_trivial(), |items| items.iter().all(Expr::is_trivial))
}

struct Reader<'e> {
    slot: Slot,
    path: Vec<Step<'e>>,
    read: Option<&'e Expr>,
}

impl<'e> Reader<'e> {
    /// Whether the expression reads the place at this path.
    fn reads(&self, expr: &Expr, path: &[Step]) -> bool {
        match (&expr.kind, path.split_last()) {
            (ExprKind::Load(slot), None) => *slot == self.slot,
            (ExprKind::Op(Op::Field(index), args), Some((Step::Field(own), before))) => {
                index == own && self.reads(&args[0], before)
            }
            (ExprKind::Op(op, args), Some((Step::Key { key, .. }, before))) => {
                let has_default = *op == Op::Lookup && matches!(args[0].ty, Type::Map(..));
                (*op == Op::Index
                    || has_default
                        && args[2].as_constant().is_some()
                        && path.len() == self.path.len())
                    && args[1] == **key
                    && self.reads(&args[0], before)
            }
            _ => false,
        }
    }

    /// Whether the expression reads the place at the whole path, of which it then gives the default.
    fn take_read(&mut self, expr: &'e Expr) -> bool {
        let is_place = self.reads(expr, &self.path);
        if is_place && let Some(last) = self.path.last_mut() {
            self.read = Some(expr);
            if let (Step::Key { default, .. }, Some(args)) = (last, expr.as_op(Op::Lookup)) {
                *default = Some(&args[2]);
            }
        }
        is_place
    }

    /// The edits of a place one step further in, if the value is made by editing it.
    fn edits_within(&mut self, step: Step<'e>, value: &'e Expr) -> Option<Vec<Edit<'e>>> {
        let read = self.read;
        self.path.push(step);
        let edits = self.edits(value);
        if edits.is_none() {
            self.path.pop();
            self.read = read;
        }
        edits
    }

    fn store(
        &mut self,
        ty: &Type,
        key: &'e Expr,
        value: &'e Expr,
        whole: Option<&'e Expr>,
    ) -> Vec<Edit<'e>> {
        let has_default = self.read.is_some_and(|read| read.as_op(Op::Lookup).is_some());
        let may_descend = matches!(ty, Type::List(_) | Type::Map(..)) && !has_default;
        let inner = may_descend.then(|| self.edits_within(Step::Key { key, default: None }, value));
        inner.flatten().unwrap_or_else(|| vec![Edit::Store { key, value, whole }])
    }

    /// The edits that turn the place into the value.
    fn edits(&mut self, value: &'e Expr) -> Option<Vec<Edit<'e>>> {
        match &value.kind {
            _ if value.ty.is_flat() => None,
            ExprKind::Op(Op::Replaced, args) if self.take_read(&args[0]) => {
                Some(self.store(&args[0].ty, &args[1], &args[2], Some(value)))
            }
            ExprKind::Op(Op::Tuple, fields) => {
                let is_kept = |index: &usize| {
                    let kept = fields[*index].as_op(Op::Field(*index));
                    kept.is_some_and(|args| {
                        args[0].as_op(Op::Lookup).is_none() && self.reads(&args[0], &self.path)
                    })
                };
                let changed: Vec<usize> =
                    (0..fields.len()).filter(|index| !is_kept(index)).collect();
                let [index] = changed[..] else { return None };
                self.edits_within(Step::Field(index), &fields[index]).filter(|_| fields.len() > 1)
            }
            _ => self.chain(value),
        }
    }

    fn chain(&mut self, value: &'e Expr) -> Option<Vec<Edit<'e>>> {
        // Cutting a text can give another object, which only a slot can take.
        if value.ty == Type::Text && value.as_op(Op::Concat).is_none() && !self.path.is_empty() {
            return None;
        }
        editable_operands(value).iter().find_map(|index| {
            let operand = value.children()[*index];
            // An operand before the place would have its errors met out of order.
            let is_in_order = *index == 0 || self.path.is_empty();
            let mut edits = match is_in_order && self.take_read(operand) {
                true => Vec::new(),
                false if *index == 0 || is_in_order && is_at_hand(value.children()[0]) => {
                    self.chain(operand)?
                }
                false => return None,
            };
            edits.push(Edit::Apply(value, *index));
            Some(edits)
        })
    }
}
