//! The functions that have a frame, each once for each kind of call.

use super::lifting::Lifter;
use crate::check::faults::Checked;
use crate::check::runs::Zone;
use crate::check::slots::SlotTable;
use crate::check::types::Inference;
use crate::diagnostic::Span;
use crate::ir::{Block, Expr, ExprKind, Function, FunctionId, Slot, Type};
use crate::limits;

/// All that the meaning of a function's body depends on.
pub struct Key {
    /// The function's name, and the name of each function that it is given.
    pub definitions: Vec<Option<Span>>,
    pub types: Vec<Type>,
    pub surroundings: Surroundings,
}

/// What a body can read at the place of its call.
#[derive(PartialEq)]
pub struct Surroundings {
    /// The slot of the run's clock.
    pub time: Option<Slot>,
    /// The slot of the generator's seed.
    pub seed: Option<Slot>,
    pub zone: Zone,
    pub agent: Option<(Expr, Type)>,
    pub here: Option<Expr>,
    pub top_level: Option<usize>,
}

struct Instance {
    key: Key,
    ty: Checked<Type>,
    /// The slots that a call passes after the written arguments.
    captured: Vec<Slot>,
}

/// A function whose body is being lowered.
pub struct Begun {
    pub id: FunctionId,
    /// `Functions::lowest` for the function around it.
    outer_lowest: Option<FunctionId>,
}

#[derive(Default)]
pub struct Functions {
    lowered: Vec<Function>,
    instances: Vec<Instance>,
    /// Those that are not closed yet, in the order that they were begun.
    unclosed: Vec<FunctionId>,
    /// The earliest of them that the function being lowered has led to.
    lowest: Option<FunctionId>,
    /// A run or a `const` cannot call those before this one that are not closed.
    first_visible: FunctionId,
}

impl Functions {
    pub fn is_full(&self) -> bool {
        self.lowered.len() == limits::FUNCTIONS
    }

    /// The function that was lowered for this kind of call.
    pub fn find(&self, types: &mut Inference, key: &Key) -> Option<FunctionId> {
        let mut agree = |(own, given): (&Type, &Type)| {
            own == given || (own.has_holes() || given.has_holes()) && types.unify(own, given)
        };
        self.instances.iter().enumerate().position(|(id, instance)| {
            instance.key.surroundings == key.surroundings
                && instance.key.definitions == key.definitions
                && (id >= self.first_visible || !self.unclosed.contains(&id))
                && instance.key.types.iter().zip(&key.types).all(&mut agree)
        })
    }

    /// Until the function ends, its calls have the type of its `blank`.
    pub fn begin(&mut self, key: Key, function: Function) -> Begun {
        let id = self.lowered.len();
        let ty = Ok(function.blank.ty.clone());
        self.instances.push(Instance { key, ty, captured: Vec::new() });
        self.lowered.push(function);
        self.unclosed.push(id);
        Begun { id, outer_lowest: self.lowest.take() }
    }

    /// Whether the body being lowered has called a function whose type is still a guess.
    pub fn has_recursed(&self) -> bool {
        self.lowest.is_some()
    }

    pub fn define(&mut self, id: FunctionId, body: Block, blank: Expr) {
        self.lowered[id].body = body;
        self.lowered[id].blank = blank;
    }

    /// Closes the function and all that were begun after it, unless they call an earlier one.
    pub fn end(&mut self, begun: Begun, ty: Checked<Type>, mut lifter: Lifter) -> Checked<()> {
        let Begun { id, outer_lowest } = begun;
        self.instances[id].ty = ty;
        let lowest = std::mem::replace(&mut self.lowest, outer_lowest);
        if let Some(earlier) = lowest.filter(|earlier| *earlier < id) {
            self.lead_to(earlier);
            return Ok(());
        }
        let group = self.unclosed.split_off(self.unclosed.partition_point(|own| *own < id));
        let captured = lifter.captured(group.iter().map(|id| &self.lowered[*id]));
        for id in group.iter().copied() {
            let function = Function { is_recursive: lowest.is_some(), ..self.lowered[id].clone() };
            self.lowered[id] = lifter.lift(function, &group, &captured)?;
            self.instances[id].captured.clone_from(&captured);
        }
        Ok(())
    }

    fn lead_to(&mut self, unclosed: FunctionId) {
        self.lowest = self.lowest.into_iter().chain([unclosed]).min();
    }

    pub fn call(
        &mut self,
        slots: &SlotTable,
        id: FunctionId,
        mut args: Vec<Expr>,
        site: Span,
    ) -> Checked<Expr> {
        if self.unclosed.contains(&id) {
            self.lead_to(id);
        }
        let Instance { ty, captured, .. } = &self.instances[id];
        args.extend(captured.iter().map(|slot| slots.load(*slot, site)));
        Ok(Expr::new(ExprKind::Call(id, args), ty.clone()?, site))
    }

    /// Hides the functions that are not closed from `find`. Gives what `reveal` needs.
    pub fn hide_unclosed(&mut self) -> FunctionId {
        std::mem::replace(&mut self.first_visible, self.lowered.len())
    }

    pub fn reveal(&mut self, first_visible: FunctionId) {
        self.first_visible = first_visible;
    }

    pub fn all_mut(&mut self) -> &mut [Function] {
        &mut self.lowered
    }

    /// Leaves no function.
    pub fn take(&mut self) -> Vec<Function> {
        std::mem::take(self).lowered
    }
}
