//! The holes of one pass, and unification.

use std::sync::Arc;

use foldhash::HashMap;

use crate::check::facts::Chain;
use crate::ir::{Edges, Type};
use crate::limits;

struct Hole {
    /// What made it.
    origin: Chain,
    filling: Option<Type>,
}

pub struct Inference {
    /// The holes that earlier passes filled.
    known: HashMap<Chain, Type>,
    holes: Vec<Hole>,
    guesses: Vec<(Chain, Type)>,
    /// How many expressions have had a hole in their type.
    unsettled: usize,
}

impl Inference {
    pub fn new(known: HashMap<Chain, Type>) -> Self {
        Self { known, holes: Vec::new(), guesses: Vec::new(), unsettled: 0 }
    }

    /// The item type of the empty collection that the chain leads to.
    pub fn hole(&mut self, origin: Chain) -> Type {
        if let Some(known) = self.known.get(&origin) {
            return known.clone();
        }
        self.holes.push(Hole { origin, filling: None });
        Type::Hole(self.holes.len() - 1)
    }

    /// Notes what an item seems to be, for when its use keeps the line that would tell from being
    /// checked.
    pub fn guess(&mut self, ty: &Type, likely: Type) {
        if let Type::Hole(hole) = ty {
            self.guesses.push((self.holes[*hole].origin.clone(), likely));
        }
    }

    pub fn resolve(&self, ty: &Type) -> Type {
        let inner = |ty: &Type| Arc::new(self.resolve(ty));
        match ty {
            _ if self.holes.is_empty() => ty.clone(),
            Type::Hole(hole) => {
                self.holes[*hole].filling.as_ref().map_or(ty.clone(), |filled| self.resolve(filled))
            }
            Type::Tuple(fields, names) => {
                Type::Tuple(fields.iter().map(|field| self.resolve(field)).collect(), names.clone())
            }
            Type::List(item) => Type::List(inner(item)),
            Type::Set(item) => Type::Set(inner(item)),
            Type::Map(key, value) => Type::Map(inner(key), inner(value)),
            _ => ty.clone(),
        }
    }

    /// Whether the types are the same, filling holes to make them so.
    pub fn unify(&mut self, a: &Type, b: &Type) -> bool {
        match (self.resolve(a), self.resolve(b)) {
            (a, b) if a == b => true,
            (Type::Hole(hole), other) | (other, Type::Hole(hole)) => {
                let is_finite = !other.mentions(&|part| *part == Type::Hole(hole));
                self.holes[hole].filling = is_finite.then_some(other);
                is_finite
            }
            (Type::Grid(a), Type::Grid(b)) => {
                (a.of_numbers, a.rank, a.edges == Edges::Endless)
                    == (b.of_numbers, b.rank, b.edges == Edges::Endless)
            }
            (a, b) => {
                let ours = a.parts();
                let theirs = b.parts();
                std::mem::discriminant(&a) == std::mem::discriminant(&b)
                    && !ours.is_empty()
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| self.unify(a, b))
            }
        }
    }

    /// The type of a finished expression, as far as it is known.
    pub fn settle(&mut self, ty: &Type) -> Type {
        let ty = self.resolve(ty);
        self.unsettled += usize::from(ty.has_holes());
        ty
    }

    /// It rises each time that `settle` leaves a hole.
    pub fn unsettled(&self) -> usize {
        self.unsettled
    }

    /// Unlike `resolve`, this never goes over more parts than the limit.
    pub fn is_too_large(&self, ty: &Type) -> bool {
        let mut waiting = vec![ty];
        for _ in 0..=limits::TYPE_PARTS {
            match waiting.pop() {
                None => return false,
                Some(Type::Hole(hole)) => waiting.extend(&self.holes[*hole].filling),
                Some(ty) => waiting.extend(ty.parts()),
            }
        }
        true
    }

    /// The holes that were filled. If none was, and the pass has learnt nothing else that could help
    /// the next one, a guess must do. With no guess left, the rest never hold anything.
    pub fn conclusions(&self, has_learnt_more: bool) -> Vec<(Chain, Type)> {
        let resolved =
            |(index, hole): (usize, &Hole)| (hole.origin.clone(), self.resolve(&Type::Hole(index)));
        let (open, filled): (Vec<_>, Vec<_>) =
            self.holes.iter().enumerate().map(resolved).partition(|(_, ty)| ty.has_holes());
        if !filled.is_empty() || has_learnt_more {
            return filled;
        }
        if let Some(guess) = self.guesses.first() {
            return vec![guess.clone()];
        }
        let untouched = open.into_iter().filter(|(_, ty)| matches!(ty, Type::Hole(_)));
        untouched.map(|(origin, _)| (origin, Type::Int)).collect()
    }
}
