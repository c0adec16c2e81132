//! Checks `look`, which gives cells, agents and positions a colour or a glyph in pictures.

use super::context::Context;
use super::expressions::lower_expr;
use super::misplaced::misplaced;
use super::names::lower_name;
use super::world::{current_grid, current_rank};
use crate::check::faults::{Checked, Faults};
use crate::diagnostic::{Mistake, one_of};
use crate::encoding::characters;
use crate::ir::{Drawn, Look, NamedLook, Type};
use crate::syntax::ast::{self, ExprKind, LookSubject, Name, StatementKind, TextPart};

/// The hues are Okabe and Ito's, which stay apart for colour-blind readers.
const COLOURS: &[(&str, u32)] = &[
    ("black", 0x1F2430),
    ("grey", 0x9AA1AC),
    ("white", 0xFFFFFF),
    ("red", 0xD55E00),
    ("orange", 0xE69F00),
    ("yellow", 0xF0E442),
    ("green", 0x009E73),
    ("sky", 0x56B4E9),
    ("blue", 0x0072B2),
    ("purple", 0xCC79A7),
];

pub fn lower_looks(cx: &mut Context, tree: &ast::Block) -> Vec<Look> {
    let look = |statement: &ast::Statement| match &statement.kind {
        StatementKind::Look(look @ ast::Look { subject: LookSubject::Cells(cells), .. }) => {
            let cells = cells_to_draw(&mut cx.build.faults, cells);
            let (colour, glyph) = appearance(&mut cx.build.faults, look).ok()?;
            Some(Look { cells: cells.ok()?, colour, glyph })
        }
        StatementKind::Look(_) => {
            misplaced(&mut cx.build.faults, &statement.kind, statement.span);
            None
        }
        _ => None,
    };
    tree.iter().filter_map(look).collect()
}

/// The looks inside the run being lowered. They change neither its answer nor its lints.
pub fn named_looks<'a>(cx: &mut Context<'a>, run: &'a ast::Run) -> Vec<NamedLook> {
    let mentioned = cx.evidence.mentioned.clone();
    let uses_never = cx.learnt.uses_never;
    let look = |statement: &'a ast::Statement| {
        let StatementKind::Look(look) = &statement.kind else { return None };
        let LookSubject::Named(name, positions) = &look.subject else { return None };
        let drawn = lower_drawn(cx, name, positions.as_ref());
        let (colour, glyph) = appearance(&mut cx.build.faults, look).ok()?;
        Some(NamedLook { name: name.text.clone(), drawn: drawn.ok()?, colour, glyph })
    };
    let looks = run.body.iter().filter_map(look).collect();
    cx.evidence.mentioned = mentioned;
    cx.learnt.uses_never = uses_never;
    looks
}

fn lower_drawn<'a>(
    cx: &mut Context<'a>,
    name: &'a Name,
    positions: Option<&'a ast::Expr>,
) -> Checked<Drawn> {
    let is_agent = cx.runs.open().agents.iter().any(|agent| agent.ir.name == name.text);
    let positions = match positions {
        Some(positions) => lower_expr(cx, positions)?,
        None if is_agent => return Ok(Drawn::Agent),
        None => lower_name(cx, name)?,
    };
    let ty = cx.build.types.resolve(&positions.ty);
    let place = match &ty {
        Type::Set(item) | Type::List(item) => item,
        Type::Map(key, glyph) if **glyph == Type::Char => key,
        single => single,
    };
    let rank = current_grid(cx, name.span).map(|_| current_rank(cx, name.span));
    if place.has_holes() || place.rank().is_some_and(|own| rank.is_none_or(|rank| rank == own)) {
        return Ok(Drawn::Positions(positions));
    }
    cx.advise(
        Mistake::WrongType,
        positions.span,
        format!("`look` draws positions, but this is {ty}"),
        "give a position, a set or list of them, or a map from positions to characters",
    )
}

fn appearance(faults: &mut Faults, look: &ast::Look) -> Checked<(Option<u32>, Option<char>)> {
    let colour = look.colour.as_ref().map(|colour| lower_colour(faults, colour)).transpose();
    let glyph = look.glyph.as_ref().map(|glyph| lower_glyph(faults, glyph)).transpose();
    Ok((colour?, glyph?))
}

fn cells_to_draw(faults: &mut Faults, cells: &ast::Expr) -> Checked<Vec<i64>> {
    let letters = |part: &TextPart| match part {
        TextPart::Literal(text) => Some(text.clone()),
        _ => None,
    };
    match &*cells.kind {
        ExprKind::Int(number) => Ok(vec![*number]),
        ExprKind::Char(character) => Ok(vec![*character as i64]),
        ExprKind::Text(parts)
            if let Some(text) = parts.iter().map(letters).collect::<Option<String>>() =>
        {
            Ok(characters(&text).map(|character| character as i64).collect())
        }
        _ => faults.refuse(
            Mistake::NotConstant,
            cells.span,
            "`look` takes characters or a number, written out",
        ),
    }
}

fn lower_colour(faults: &mut Faults, colour: &Name) -> Checked<u32> {
    let named = COLOURS.iter().find(|(name, _)| *name == colour.text).map(|(_, rgb)| *rgb);
    let digits = colour.text.strip_prefix('#').filter(|digits| {
        digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    });
    match named.or_else(|| u32::from_str_radix(digits?, 16).ok()) {
        Some(rgb) => Ok(rgb),
        None => {
            let names: Vec<String> = COLOURS.iter().map(|(name, _)| (*name).into()).collect();
            let help = format!("write \"#rrggbb\", {}", one_of(&names));
            faults.advise(Mistake::BadValue, colour.span, "this is not a colour", help)
        }
    }
}

fn lower_glyph(faults: &mut Faults, glyph: &Name) -> Checked<char> {
    match glyph.text.parse::<char>() {
        Ok(character) if !character.is_control() => Ok(character),
        _ => faults.advise(
            Mistake::BadValue,
            glyph.span,
            "a glyph is one printable character",
            "\" \" shows none",
        ),
    }
}
