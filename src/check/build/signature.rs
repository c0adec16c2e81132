//! Reads the signatures in the library's table, and matches a call's arguments against them.

use foldhash::HashMap;

use super::Builder;
use super::conversions::as_list;
use crate::ir::{Edges, Expr, GridType, Type};
use crate::library::Function;

/// What the letters, `pos` and `grid` of a signature stand for in one call.
type Chosen = HashMap<&'static str, Type>;

/// Splits at the commas that are outside all brackets.
fn split(list: &'static str) -> Vec<&'static str> {
    let mut depth = 0;
    let at_top = |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    list.split(at_top).map(str::trim).collect()
}

fn inside(pattern: &'static str, open: char, close: char) -> Option<&'static str> {
    pattern.strip_prefix(open)?.strip_suffix(close)
}

/// The parameters' types, and the result's.
fn parts(function: &Function) -> (Vec<&'static str>, &'static str) {
    let (head, result) = function.signature.split_once(") -> ").expect("a signature has a result");
    let parameters = split(&head[function.name().len() + 1..]);
    (
        parameters
            .into_iter()
            .map(|parameter| parameter.split_once(": ").map_or(parameter, |(_, ty)| ty))
            .collect(),
        result,
    )
}

pub fn arity(function: &Function) -> usize {
    parts(function).0.len()
}

/// Whether the current grid is the first argument when the call gives none.
pub fn takes_grid(function: &Function) -> bool {
    parts(function).0.first() == Some(&"grid")
}

fn instantiate(pattern: &'static str, chosen: &Chosen) -> Option<Type> {
    let grid = |of_numbers, rank| Type::Grid(GridType { of_numbers, rank, edges: Edges::Wall });
    if let Some(item) = inside(pattern, '[', ']') {
        return instantiate(item, chosen).map(Type::list);
    }
    if let Some(inner) = inside(pattern, '{', '}') {
        return match inner.split_once(": ") {
            Some((key, value)) => {
                Some(instantiate(key, chosen)?.map_to(instantiate(value, chosen)?))
            }
            None => instantiate(inner, chosen).map(Type::set),
        };
    }
    if let Some(fields) = inside(pattern, '(', ')') {
        return split(fields)
            .into_iter()
            .map(|field| instantiate(field, chosen))
            .collect::<Option<Vec<_>>>()
            .map(Type::tuple);
    }
    Some(match pattern {
        "int" => Type::Int,
        "real" => Type::Real,
        "bool" => Type::Bool,
        "char" => Type::Char,
        "text" => Type::Text,
        "turn" => Type::Turn,
        "character grid" => grid(false, 2),
        "3-D character grid" => grid(false, 3),
        "number grid" => grid(true, 2),
        "3-D number grid" => grid(true, 3),
        _ => chosen.get(pattern)?.clone(),
    })
}

impl Builder {
    /// The arguments as the function needs them and the type of its result, if they fit.
    pub fn fit(&mut self, function: &Function, args: &[Expr]) -> Option<(Vec<Expr>, Type)> {
        let (parameters, result) = parts(function);
        if parameters.len() != args.len() {
            return None;
        }
        let mut chosen = Chosen::default();
        let args = parameters
            .into_iter()
            .zip(args)
            .map(|(pattern, arg)| self.fit_argument(pattern, arg, &mut chosen))
            .collect::<Option<_>>()?;
        Some((args, instantiate(result, &chosen)?))
    }

    fn fit_argument(
        &mut self,
        pattern: &'static str,
        arg: &Expr,
        chosen: &mut Chosen,
    ) -> Option<Expr> {
        if pattern == "cells" {
            let cell = &chosen["cell"];
            return (arg.ty == *cell
                || !matches!(arg.ty, Type::Tuple(..)) && arg.ty.item().as_ref() == Some(cell))
            .then(|| arg.clone());
        }
        let arg = if pattern.starts_with('[') { as_list(arg)? } else { arg.clone() };
        match instantiate(pattern, chosen) {
            Some(wanted) => self.convert(&arg, &wanted),
            None => self.choose(pattern, &arg.ty, chosen).then_some(arg),
        }
    }

    /// Matches a pattern that still has open letters.
    fn choose(&mut self, pattern: &'static str, ty: &Type, chosen: &mut Chosen) -> bool {
        if let Some(wanted) = instantiate(pattern, chosen) {
            return self.types.unify(&wanted, ty);
        }
        let fits = match (pattern, ty) {
            (_, Type::List(item)) if pattern.starts_with('[') => {
                return self.choose(&pattern[1..pattern.len() - 1], item, chosen);
            }
            ("{K: V}", Type::Map(key, value)) => {
                return self.choose("K", key, chosen) && self.choose("V", value, chosen);
            }
            ("grid", Type::Grid(grid)) => {
                chosen.extend([("pos", Type::position(grid.rank)), ("cell", grid.cell())]);
                true
            }
            ("pos", _) => ty.rank().is_some(),
            ("N", _) => matches!(ty, Type::Int | Type::Real) || ty.is_vector(),
            _ => matches!(pattern, "T" | "U" | "K" | "V"),
        };
        chosen.insert(pattern, ty.clone());
        fits
    }
}
