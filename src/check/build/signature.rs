//! Matches a call's arguments against a signature of the library.

use super::Builder;
use super::conversions::as_list;
use crate::check::types::Inference;
use crate::ir::{Edges, Expr, GridType, Type};
use crate::library::{Function, Scheme, Signature};

/// The types that one call has chosen for the open parts of a signature.
#[derive(Default)]
struct Substitution(Vec<(Scheme, Type)>);

impl Substitution {
    /// `None` if a part of the scheme is still open.
    fn apply(&self, scheme: &Scheme) -> Option<Type> {
        Some(match scheme {
            Scheme::Int => Type::Int,
            Scheme::Real => Type::Real,
            Scheme::Bool => Type::Bool,
            Scheme::Char => Type::Char,
            Scheme::Text => Type::Text,
            Scheme::Turn => Type::Turn,
            Scheme::List(item) => self.apply(item)?.list(),
            Scheme::Set(item) => self.apply(item)?.set(),
            Scheme::Map(key, value) => self.apply(key)?.map_to(self.apply(value)?),
            Scheme::Tuple(fields) => Type::tuple(
                fields.iter().map(|field| self.apply(field)).collect::<Option<Vec<_>>>()?,
            ),
            Scheme::GridOf(cell, rank) => {
                let of_numbers = **cell == Scheme::Int;
                Type::Grid(GridType { of_numbers, rank: *rank, edges: Edges::Wall })
            }
            _ => self.0.iter().rfind(|(own, _)| own == scheme)?.1.clone(),
        })
    }

    /// Whether the type fits the scheme, whose open parts it then chooses.
    fn choose(&mut self, types: &mut Inference, scheme: &Scheme, ty: &Type) -> bool {
        if let Some(wanted) = self.apply(scheme) {
            return types.unify(&wanted, ty);
        }
        let fits = match (scheme, ty) {
            (Scheme::List(wanted), Type::List(item)) => return self.choose(types, wanted, item),
            (Scheme::Map(wanted_key, wanted_value), Type::Map(key, value)) => {
                return self.choose(types, wanted_key, key)
                    && self.choose(types, wanted_value, value);
            }
            (Scheme::Grid, Type::Grid(grid)) => {
                self.0.extend([
                    (Scheme::Pos, Type::position(grid.rank)),
                    (Scheme::Cell, grid.cell()),
                ]);
                true
            }
            (Scheme::Pos, _) => ty.rank().is_some(),
            (Scheme::N, _) => matches!(ty, Type::Int | Type::Real) || ty.is_vector(),
            _ => matches!(scheme, Scheme::T | Scheme::U | Scheme::K | Scheme::V),
        };
        self.0.push((*scheme, ty.clone()));
        fits
    }
}

impl Builder {
    /// The arguments as the function needs them and the type of its result, if they fit.
    pub fn fit(&mut self, function: &Function, args: &[Expr]) -> Option<(Vec<Expr>, Type)> {
        let Signature { parameters, result, .. } = &function.signature;
        if parameters.len() != args.len() {
            return None;
        }
        let mut chosen = Substitution::default();
        let fit =
            |((_, scheme), arg): (&(_, Scheme), &Expr)| self.fit_argument(scheme, arg, &mut chosen);
        let args = parameters.iter().zip(args).map(fit).collect::<Option<_>>()?;
        Some((args, chosen.apply(result)?))
    }

    fn fit_argument(
        &mut self,
        scheme: &Scheme,
        arg: &Expr,
        chosen: &mut Substitution,
    ) -> Option<Expr> {
        let arg = match scheme {
            Scheme::Cells => {
                let cell = chosen.apply(&Scheme::Cell)?;
                let item = arg.ty.item().filter(|_| !matches!(arg.ty, Type::Tuple(..)));
                return (arg.ty == cell || item == Some(cell)).then(|| arg.clone());
            }
            Scheme::List(_) => as_list(arg)?,
            _ => arg.clone(),
        };
        match chosen.apply(scheme) {
            Some(wanted) => self.convert(&arg, &wanted),
            None => chosen.choose(&mut self.types, scheme, &arg.ty).then_some(arg),
        }
    }
}
