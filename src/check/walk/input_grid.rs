//! Lowers a `grid` of the `input` declaration: its size, its alphabet and its marks.

use super::context::Context;
use super::expressions::lower_as;
use super::input::{lower_amount, lower_letters, lower_limits};
use crate::check::faults::{Checked, Faults, all};
use crate::check::lints::MapAlphabet;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Alphabet, Edges, Expr, GridFormat, GridType, Limits, Mark, Slot, Type};
use crate::syntax::ast::{self, ExprKind, Name, Operator};

pub fn grid_format<'a>(
    cx: &mut Context<'a>,
    grid: &'a ast::GridInput,
    define: &mut impl FnMut(&mut Context<'a>, &'a Name, Checked<Type>) -> Checked<Slot>,
    span: Span,
) -> Checked<GridFormat> {
    let of_numbers = match &*grid.alphabet.kind {
        ExprKind::Binary(Operator::Range, low, high) => {
            ![low, high].iter().any(|end| matches!(*end.kind, ExprKind::Char(_)))
        }
        _ => false,
    };
    let rank = grid.size.len().clamp(2, 3);
    let edges = if matches!(cx.world.edges, Some(ast::Edges::Wrap)) {
        Edges::Wrap
    } else if matches!(cx.world.edges, Some(ast::Edges::Open)) {
        Edges::Open
    } else {
        Edges::Wall
    };
    let ty = Type::Grid(GridType { of_numbers, rank: rank as u8, edges });
    let extents = || (0..rank).map(|axis| grid.size.get(axis).and_then(Option::as_ref));
    let size = all(extents().map(|extent| {
        extent
            .filter(|_| !grid.sized)
            .map(|extent| lower_as(cx, extent, &Type::Int, "a grid's size"))
            .transpose()
    }));
    let limits = all(extents().map(|extent| {
        extent.filter(|_| grid.sized).map(|extent| lower_amount(cx, extent)).transpose()
    }));
    let takes_any = grid.alphabet.as_name() == Some("any") && cx.lookup("any").is_none();
    let alphabet = match of_numbers {
        true => lower_limits(cx, &grid.alphabet, &Type::Int)
            .map(|limits| Alphabet::Numbers(Box::new(limits))),
        false if takes_any => {
            Ok(Alphabet::Letters((if grid.padded { ' ' } else { '!' }..='~').collect()))
        }
        false => lower_letters(cx, &grid.alphabet).map(Alphabet::Letters),
    };
    let marks = all(grid
        .marks
        .iter()
        .map(|(count, cells)| lower_mark(cx, count.as_ref(), cells, of_numbers)));
    let slot = match &grid.name {
        Some(name) => define(cx, name, Ok(ty))?,
        None if cx.world.input_grid.is_some() => {
            return cx.advise(
                Mistake::Repeated,
                span,
                "the input already has a grid",
                "name this one: end the line with `as other`",
            );
        }
        None => {
            let slot = cx.build.slots.add("grid", &ty);
            cx.world.input_grid = Some(Expr::load(slot, ty, span));
            cx.build.slots.fix_for_case(slot);
            slot
        }
    };
    let format = GridFormat {
        slot,
        size: size?,
        limits: limits?,
        spaced: grid.spaced,
        padded: grid.padded,
        compressed: grid.compressed,
        alphabet: alphabet?,
        takes_any,
        marks: marks?,
    };
    check_layout(&mut cx.build.faults, grid, &format, span)?;
    if let Alphabet::Letters(plain) = &format.alphabet
        && grid.name.is_none()
        && !takes_any
    {
        cx.evidence.alphabet = Some(MapAlphabet {
            plain: plain.clone(),
            all: format.letters(),
            span: grid.alphabet.span,
        });
    }
    Ok(format)
}

/// Refuses the sizes, spacings and alphabets that do not go together.
fn check_layout(
    faults: &mut Faults,
    grid: &ast::GridInput,
    format: &GridFormat,
    span: Span,
) -> Checked<()> {
    let rank = grid.size.len();
    let has_space = format.letters().contains(&' ');
    match &format.alphabet {
        _ if rank > 3 => {
            faults.refuse(Mistake::InputFormat, span, "a grid has two or three dimensions")
        }
        _ if rank == 3 && format.size.iter().any(Option::is_none) => {
            faults.refuse(Mistake::InputFormat, span, "a 3-D grid needs all three of its sizes")
        }
        _ if has_space && !grid.padded => faults.advise(
            Mistake::InputFormat,
            grid.alphabet.span,
            "a space is a cell only in a `padded` grid",
            "write `padded` before `of`",
        ),
        _ if grid.padded && grid.spaced => {
            faults.refuse(Mistake::InputFormat, span, "a grid cannot be both `spaced` and `padded`")
        }
        _ if grid.padded && !has_space => faults.advise(
            Mistake::InputFormat,
            grid.alphabet.span,
            "a `padded` grid fills short rows with spaces",
            "add a space to its alphabet",
        ),
        _ if grid.padded && rank == 3 => {
            faults.refuse(Mistake::InputFormat, span, "a `padded` grid has two dimensions")
        }
        _ if grid.compressed && grid.spaced => faults.refuse(
            Mistake::InputFormat,
            span,
            "a grid cannot be both `spaced` and `compressed`",
        ),
        _ if grid.compressed
            && format
                .letters()
                .iter()
                .any(|letter| GridFormat::RUN_LENGTH_SYMBOLS.contains(*letter)) =>
        {
            faults.refuse(
                Mistake::InputFormat,
                grid.alphabet.span,
                "digits, parentheses and `|` cannot be cells of a `compressed` grid",
            )
        }
        Alphabet::Numbers(_) if !grid.spaced => faults.advise(
            Mistake::InputFormat,
            grid.alphabet.span,
            "a grid of numbers must be `spaced`",
            "for touching digits write `of '0'..'9'`, and then `digit(cell)` or `digits(grid)`",
        ),
        _ => Ok(()),
    }
}

fn lower_mark<'a>(
    cx: &mut Context<'a>,
    count: Option<&'a ast::Expr>,
    cells: &'a ast::Expr,
    of_numbers: bool,
) -> Checked<Mark> {
    let one = Expr::int(1, cells.span);
    let count = count
        .map_or(Ok(Limits { low: one.clone(), high: one, span: cells.span }), |count| {
            lower_amount(cx, count)
        });
    let cells = match (of_numbers, &*cells.kind) {
        (true, ExprKind::Int(number)) => vec![*number],
        (true, _) => {
            return cx.refuse(
                Mistake::InputFormat,
                cells.span,
                "a mark on a grid of numbers is a number",
            );
        }
        (false, _) => lower_letters(cx, cells)?.into_iter().map(|letter| letter as i64).collect(),
    };
    Ok(Mark { count: count?, cells })
}
