//! Expressions. They have no effects, and their constructors fold what is constant.

use std::sync::Arc;

use super::{Arithmetic, Comparison, FunctionId, InlinedCall, Op, RunId, Slot, Type, Usage};
use crate::diagnostic::Span;
use crate::value::{Symmetry, Value};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// The innermost inlined call that it is part of.
    pub origin: Option<Arc<InlinedCall>>,
}

/// Equal expressions compute the same value, wherever they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Const(Value),
    Load(Slot),
    /// Computed into the slot on first use. It reads only what stays fixed until the slot is unset.
    Cached(Slot, Arc<Expr>),
    /// The slot's value, then the body.
    Let(Slot, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    Op(Op, Vec<Expr>),
    Fold(Box<Fold>),
    Run(RunId, Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
}

/// Every comprehension, and `count`, `sum`, `min`, `any` and their kin.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub kind: FoldKind,
    /// The first is always a `For`.
    pub clauses: Vec<Clause>,
    pub item: Expr,
    /// The value of a `Reduce` or a `First` that gets no item.
    pub otherwise: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FoldKind {
    Reduce(Op),
    First,
    /// Into the list, set or map that the expression's type names.
    Collect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For(Slot, Expr),
    Let(Slot, Expr),
    If(Expr),
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        let (Self::For(_, expr) | Self::Let(_, expr) | Self::If(expr)) = self;
        expr
    }

    pub fn expr_mut(&mut self) -> &mut Expr {
        let (Self::For(_, expr) | Self::Let(_, expr) | Self::If(expr)) = self;
        expr
    }

    pub fn binds(&self) -> Option<Slot> {
        match self {
            Self::For(slot, _) | Self::Let(slot, _) => Some(*slot),
            Self::If(_) => None,
        }
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span, origin: None }
    }

    /// Some value of the type, for a slot that gets its real one later.
    pub fn blank(ty: &Type, span: Span) -> Self {
        Self::constant(ty.blank(), ty.clone(), span)
    }

    pub fn constant(value: Value, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Const(value), ty, span)
    }

    pub fn int(number: i64, span: Span) -> Self {
        Self::constant(Value::Int(number), Type::Int, span)
    }

    pub fn bool(truth: bool, span: Span) -> Self {
        Self::constant(Value::Bool(truth), Type::Bool, span)
    }

    pub fn text(text: impl Into<String>, span: Span) -> Self {
        Self::constant(Value::text(text), Type::Text, span)
    }

    pub fn load(slot: Slot, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Load(slot), ty, span)
    }

    pub fn op(op: Op, mut args: Vec<Self>, ty: Type, span: Span) -> Self {
        let constants: Option<Vec<&Value>> = args.iter().map(Self::as_constant).collect();
        // An error is left for run time: the expression may never be reached.
        if let Some(values) = constants.filter(|values| op.folds(values))
            && let Ok(value) = op.apply(&values)
        {
            return Self::constant(value, ty, span);
        }
        match (op, args.first_mut().map(|first| &mut first.kind)) {
            (Op::Field(index), Some(ExprKind::Op(Op::Tuple, fields)))
                if fields.iter().all(Self::is_trivial) =>
            {
                fields.swap_remove(index)
            }
            (Op::Not, Some(ExprKind::Op(Op::Not, inner))) => inner.remove(0),
            _ => Self::new(ExprKind::Op(op, args), ty, span),
        }
    }

    pub fn bind(slot: Slot, value: Self, body: Self) -> Self {
        Self {
            ty: body.ty.clone(),
            span: body.span,
            origin: None,
            kind: ExprKind::Let(slot, Box::new([value, body])),
        }
    }

    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        match (condition.as_bool(), then.as_bool(), otherwise.as_bool()) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            (None, Some(true), Some(false)) => condition,
            (None, Some(false), Some(true)) => condition.not(),
            _ => Self {
                ty: then.ty.clone(),
                span: condition.span,
                origin: None,
                kind: ExprKind::If(Box::new([condition, then, otherwise])),
            },
        }
    }

    pub fn and(self, other: Self) -> Self {
        let no = Self::bool(false, self.span);
        Self::choice(self, other, no)
    }

    pub fn or(self, other: Self) -> Self {
        let yes = Self::bool(true, self.span);
        Self::choice(self, yes, other)
    }

    pub fn not(self) -> Self {
        let span = self.span;
        Self::op(Op::Not, vec![self], Type::Bool, span)
    }

    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        let span = self.span;
        Self::op(Op::Compare(comparison), vec![self, other], Type::Bool, span)
    }

    pub fn tuple(fields: Vec<Self>, span: Span) -> Self {
        let ty = Type::tuple(fields.iter().map(|field| field.ty.clone()));
        Self::op(Op::Tuple, fields, ty, span)
    }

    pub fn field(self, index: usize) -> Self {
        let ty = self.ty.fields()[index].clone();
        let span = self.span;
        Self::op(Op::Field(index), vec![self], ty, span)
    }

    pub fn fold(fold: Fold, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Fold(Box::new(fold)), ty, span)
    }

    /// The list of `item` for each of the clauses' bindings.
    pub fn list_of(item: Self, clauses: Vec<Clause>) -> Self {
        let ty = item.ty.clone().list();
        let span = item.span;
        Self::fold(Fold { kind: FoldKind::Collect, clauses, item, otherwise: None }, ty, span)
    }

    /// A list's item.
    pub fn item(self, index: Self) -> Self {
        let ty = self.ty.item().unwrap_or_default();
        let span = self.span;
        Self::op(Op::Index, vec![self, index], ty, span)
    }

    pub fn length(self) -> Self {
        let span = self.span;
        Self::op(Op::Length, vec![self], Type::Int, span)
    }

    /// Arithmetic that knows no `never`. The result has this operand's type.
    pub fn apply(self, arithmetic: Arithmetic, other: Self) -> Self {
        let ty = self.ty.clone();
        let span = self.span;
        Self::op(Op::Arithmetic(arithmetic), vec![self, other], ty, span)
    }

    /// This integer and a constant.
    pub fn plus(self, number: i64) -> Self {
        let number = Self::int(number, self.span);
        self.apply(Arithmetic::Add, number)
    }

    /// Whether this integer is the constant.
    pub fn is(self, number: i64) -> Self {
        let number = Self::int(number, self.span);
        self.compare(Comparison::Equal, number)
    }

    /// An error at run time. The message is the parts joined, with values quoted.
    pub fn fail(message: Vec<Self>, help: &'static str, ty: Type, span: Span) -> Self {
        Self::op(Op::Fail(help), message, ty, span)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match &self.kind {
            ExprKind::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind {
            ExprKind::Const(Value::Bool(truth)) => Some(truth),
            _ => None,
        }
    }

    pub fn as_load(&self) -> Option<Slot> {
        match self.kind {
            ExprKind::Load(slot) => Some(slot),
            _ => None,
        }
    }

    /// The arguments, if the expression is this operation.
    pub fn as_op(&self, wanted: Op) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::Op(op, args) if *op == wanted => Some(args),
            _ => None,
        }
    }

    /// The arguments, if the expression calls the library's function of this name.
    pub fn as_call(&self, name: &str) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::Op(Op::Library(function), args) if function.name() == name => Some(args),
            _ => None,
        }
    }

    /// The grid inside any calls that turn it, and what those do together.
    pub fn without_turns(&self) -> (&Self, Symmetry) {
        let turn = |(name, outer): (&str, Symmetry)| {
            let (grid, inner) = self.as_call(name)?[0].without_turns();
            Some((grid, outer.after(inner)))
        };
        Symmetry::NAMED.into_iter().find_map(turn).unwrap_or((self, Symmetry::default()))
    }

    /// The operands, if the expression is this arithmetic, with or without `never`.
    pub fn as_arithmetic(&self, wanted: Arithmetic) -> Option<&[Self]> {
        self.as_op(Op::Arithmetic(wanted)).or(self.as_op(Op::Saturating(wanted)))
    }

    /// Whether it costs nothing to compute twice and cannot fail.
    pub fn is_trivial(&self) -> bool {
        match &self.kind {
            ExprKind::Const(_) | ExprKind::Load(_) => true,
            ExprKind::Op(Op::Field(_), args) => args[0].is_trivial(),
            _ => false,
        }
    }

    /// Whether they are equal, but for the slots that they bind themselves.
    pub fn is_spelt_like(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|expr| Usage::of_expr(expr).bound);
        if self.ty != other.ty || own.len() != theirs.len() {
            return false;
        }
        let rename = |slot: &mut Slot| {
            *slot = theirs
                .iter()
                .zip(&own)
                .find(|(old, _)| *old == slot)
                .map_or(*slot, |(_, new)| *new);
        };
        let mut renamed = other.clone();
        renamed.visit_mut(&mut |part| match &mut part.kind {
            ExprKind::Load(slot) | ExprKind::Let(slot, _) => rename(slot),
            ExprKind::Fold(fold) => fold.clauses.iter_mut().for_each(|clause| match clause {
                Clause::For(slot, _) | Clause::Let(slot, _) => rename(slot),
                Clause::If(_) => {}
            }),
            _ => {}
        });
        *self == renamed
    }

    /// The conditions that an `and` joins, in order.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::If(parts) if parts[2].as_bool() == Some(false) => {
                [parts[0].conjuncts(), parts[1].conjuncts()].concat()
            }
            _ => vec![self],
        }
    }

    /// The expressions directly inside. A `Cached` is opaque.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Const(_) | ExprKind::Load(_) | ExprKind::Cached(..) => Vec::new(),
            ExprKind::Let(_, parts) => parts.iter().collect(),
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Op(_, args) | ExprKind::Run(_, args) | ExprKind::Call(_, args) => {
                args.iter().collect()
            }
            ExprKind::Fold(fold) => fold
                .clauses
                .iter()
                .map(Clause::expr)
                .chain([&fold.item])
                .chain(&fold.otherwise)
                .collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::Const(_) | ExprKind::Load(_) | ExprKind::Cached(..) => Vec::new(),
            ExprKind::Let(_, parts) => parts.iter_mut().collect(),
            ExprKind::If(parts) => parts.iter_mut().collect(),
            ExprKind::Op(_, args) | ExprKind::Run(_, args) | ExprKind::Call(_, args) => {
                args.iter_mut().collect()
            }
            ExprKind::Fold(fold) => fold
                .clauses
                .iter_mut()
                .map(Clause::expr_mut)
                .chain([&mut fold.item])
                .chain(&mut fold.otherwise)
                .collect(),
        }
    }

    /// Calls `see` on this expression and all inside it, outermost first.
    pub fn visit<'e>(&'e self, see: &mut impl FnMut(&'e Self)) {
        see(self);
        self.children().into_iter().for_each(|child| child.visit(see));
    }

    pub fn visit_mut(&mut self, edit: &mut impl FnMut(&mut Self)) {
        edit(self);
        self.children_mut().into_iter().for_each(|child| child.visit_mut(edit));
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Self::size).sum::<usize>()
    }

    /// Whether this expression or any inside it passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.contains(test))
    }

    /// The grid, if this is the list of all its cells in reading order.
    pub fn as_cells_of(&self) -> Option<&Self> {
        let (ExprKind::Fold(fold), Type::List(_)) = (&self.kind, &self.ty) else { return None };
        let ([Clause::For(pos, source)], FoldKind::Collect) = (&fold.clauses[..], fold.kind) else {
            return None;
        };
        let [grid, key] = fold.item.as_op(Op::Index)? else { return None };
        (source.as_op(Op::Positions)?[0] == *grid && key.as_load() == Some(*pos)).then_some(grid)
    }

    /// The fold, if it collects its items. One that takes the first or the greatest can give a list too.
    pub fn as_collecting(&self) -> Option<&Fold> {
        match &self.kind {
            ExprKind::Fold(fold) if fold.kind == FoldKind::Collect => Some(fold),
            _ => None,
        }
    }

    /// Whether it collects a fold's items, perhaps after naming some values.
    pub fn is_comprehension(&self) -> bool {
        match &self.kind {
            ExprKind::Let(_, parts) => parts[1].is_comprehension(),
            _ => self.as_collecting().is_some(),
        }
    }

    /// Whether it calls a run, other than through a `Cached`.
    pub fn calls_run(&self) -> bool {
        self.contains(&|part| matches!(part.kind, ExprKind::Run(..)))
    }

    /// Replaces, outermost first, each expression for which `replacement` gives another.
    pub fn replace(&mut self, replacement: &mut impl FnMut(&Self) -> Option<Self>) {
        match replacement(self) {
            Some(new) => *self = new,
            None => self.children_mut().into_iter().for_each(|child| child.replace(replacement)),
        }
    }
}
