//! The calls that an error shows, with their arguments.

use super::function::Lowering;
use super::slots;
use super::value::{Words, field_offset, flat_constant};
use crate::diagnostic::{SHOWN_CALLS, Span};
use crate::ir::{Expr, ExprKind, Op, Type, is_shown};
use crate::runtime::traps::Call;

#[derive(Default)]
pub struct Notes {
    pub calls: Vec<Call>,
    pub words: Words,
}

/// The words of a constant, a slot or a field of one.
fn words_of(f: &mut Lowering, arg: &Expr) -> Option<Words> {
    match &arg.kind {
        ExprKind::Const(value) if arg.ty.is_flat() => Some(flat_constant(value).words),
        ExprKind::Load(slot) => Some(slots::words(f, *slot)),
        ExprKind::Op(Op::Field(index), args) => Some(
            words_of(f, &args[0])?[field_offset(&args[0].ty, *index)..][..arg.ty.width()].into(),
        ),
        _ => None,
    }
}

impl Notes {
    fn add(&mut self, name: &str, site: Span, args: Vec<Option<(&Type, Words)>>) {
        let has_room = self.calls.len() < SHOWN_CALLS;
        let shown = |arg: Option<(&Type, Words)>| {
            let (ty, words) = arg.filter(|_| has_room)?;
            self.words.extend(words);
            Some(ty.clone())
        };
        let args = args.into_iter().map(shown).collect();
        self.calls.push(Call { name: name.to_owned(), site, args });
    }

    /// The calls that the expression was inlined by.
    pub fn add_inlined(&mut self, f: &mut Lowering, expr: &Expr) {
        for call in expr.inlined_calls() {
            let args = call
                .args
                .iter()
                .map(|arg| arg.as_ref().and_then(|arg| Some((&arg.ty, words_of(f, arg)?))));
            self.add(&call.name, call.site, args.collect());
        }
    }

    /// A call of a run, or of a function with the words of these arguments.
    pub fn add_call(&mut self, f: &mut Lowering, call: &Expr, words: &[Words]) {
        if let ExprKind::Call(id, args) = &call.kind {
            let args = args.iter().zip(words).enumerate();
            let args = args.map(|(index, (arg, words))| {
                is_shown(index, &arg.ty).then(|| (&arg.ty, words.clone()))
            });
            self.add(&f.program.functions[*id].name, call.place(), args.collect());
        }
        self.add_inlined(f, call);
    }
}
