//! Functions that have a frame of their own, and what is remembered of those that were inlined.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Block, Expr, Slot, Type};
use crate::diagnostic::Span;
use crate::value::Value;

/// An index into `Program::functions`.
pub type FunctionId = usize;

/// A function with statements, recursion or a memo, for one kind of call. It reads only its
/// parameters and what is fixed for the case: all else that it reads is passed as an argument too.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Slot>,
    /// How many of the parameters the scenario wrote.
    pub arity: usize,
    /// It starts as `blank`, and the body gives it the function's value.
    pub result: Slot,
    pub blank: Expr,
    /// It neither fails nor branches.
    pub body: Block,
    /// Every slot of a call's frame.
    pub locals: Vec<Slot>,
    pub is_recursive: bool,
    /// For a `memo fn`: whether each parameter is *steady*, which is the same in all the calls that
    /// one call leads to. The steady arguments choose a table, and the others are its key.
    pub memo: Option<Vec<bool>>,
}

/// A call that the checker has replaced by the function's value. Only errors read it.
#[derive(Debug)]
pub struct InlinedCall {
    pub name: String,
    pub site: Span,
    /// Where the function's value is written.
    pub value: Span,
    /// Trivial expressions. `None` for an argument that an error does not show.
    pub args: Vec<Option<Expr>>,
    pub outer: Option<Arc<InlinedCall>>,
}

/// Whether an error shows the argument with this index and type. A collection could be huge, or gone.
pub fn is_shown(index: usize, ty: &Type) -> bool {
    index < 8 && ty.is_flat() && ty.width() <= 4 && !matches!(ty, Type::Agent(_))
}

/// The most words that the shown arguments of one call take.
pub const SHOWN_WORDS: usize = 8 * 4;

/// Such as `f(1, …)`.
pub fn describe_call(name: &str, args: impl IntoIterator<Item = Option<Value>>) -> String {
    let show = |arg: Option<Value>| arg.map_or("…".to_owned(), |value| value.quoted());
    format!("{name}({})", args.into_iter().map(show).join(", "))
}

type Edited = HashMap<*const InlinedCall, Arc<InlinedCall>>;

impl InlinedCall {
    fn edited(
        self: &Arc<Self>,
        edit: &impl Fn(&Expr) -> Option<Expr>,
        known: &mut Edited,
    ) -> Arc<Self> {
        if let Some(edited) = known.get(&Arc::as_ptr(self)) {
            return Arc::clone(edited);
        }
        let edited = Arc::new(Self {
            name: self.name.clone(),
            args: self.args.iter().map(|arg| arg.as_ref().and_then(edit)).collect(),
            outer: self.outer.as_ref().map(|outer| outer.edited(edit, known)),
            ..**self
        });
        known.insert(Arc::as_ptr(self), Arc::clone(&edited));
        edited
    }
}

impl Expr {
    /// The inlined calls that this is part of, innermost first.
    pub fn inlined_calls(&self) -> impl Iterator<Item = &InlinedCall> {
        std::iter::successors(self.origin.as_deref(), |call| call.outer.as_deref())
    }

    /// Where an error in this is shown. An inlined function's value has the span of its call.
    pub fn place(&self) -> Span {
        match &self.origin {
            Some(call) if self.inlined_calls().any(|own| own.site == self.span) => call.value,
            _ => self.span,
        }
    }

    /// Makes the call the origin of every node that has none.
    pub fn stamp(&mut self, call: &Arc<InlinedCall>) {
        if self.origin.is_none() && !self.is_trivial() {
            self.origin = Some(Arc::clone(call));
            self.children_mut().into_iter().for_each(|child| child.stamp(call));
        }
    }

    /// For an expression that moves away from its inlined calls: `edit` gives each of their
    /// arguments as it can be read in the new place, if it can.
    pub fn edit_origins(&mut self, edit: &impl Fn(&Self) -> Option<Self>) {
        // The old calls stay alive, so that no new one gets the address of one.
        let mut known = Edited::default();
        let mut old = Vec::new();
        self.visit_mut(&mut |part| {
            let edited = part.origin.as_ref().map(|call| call.edited(edit, &mut known));
            old.extend(std::mem::replace(&mut part.origin, edited));
        });
    }

    /// Reads the second slot of each pair in place of the first.
    pub fn rename(&mut self, renamed: &HashMap<Slot, Slot>) {
        let rename_loads = |expr: &mut Self| {
            expr.visit_mut(&mut |part| {
                if let super::ExprKind::Load(slot) = &mut part.kind {
                    *slot = renamed.get(slot).copied().unwrap_or(*slot);
                }
            })
        };
        rename_loads(self);
        self.edit_origins(&|arg| {
            let mut arg = arg.clone();
            rename_loads(&mut arg);
            Some(arg)
        });
    }
}
