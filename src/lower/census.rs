//! Answers a question about a whole grid from totals that each write keeps up to date. See
//! `analysis::census`. The totals are first worked out when the question is first asked.

use super::function::Lowering;
use super::value::{Val, Words, flat_constant};
use super::{folds, grids, loops, slots};
use crate::analysis::census::{Census, CensusKind};
use crate::ir::{Expr, ExprKind, Fold, FoldKind, Op, Slot};
use crate::lir::{Binary, Operand, Var, Word};

/// No sum of a grid's numbers can overflow while each is smaller than this.
const LARGE: Word = 1 << 32;

#[derive(Clone)]
pub struct Totals<'a> {
    census: &'a Census,
    are_known: Var,
    vars: Vec<Var>,
}

impl<'a> Totals<'a> {
    pub fn new(f: &Lowering<'a>, census: &'a Census) -> Self {
        let positions =
            if let CensusKind::Find(_) = census.kind { census.question.ty.width() } else { 0 };
        Self { census, are_known: f.b.var(0), vars: (0..=positions).map(|_| f.b.var(0)).collect() }
    }

    /// Adds or subtracts the part of one cell.
    fn count(&self, f: &mut Lowering<'a>, sign: Binary, position: &[Operand], cell: Operand) {
        let b = f.b;
        let change = |var: Var, amount: Operand| b.set(var, b.binary(sign, b.get(var), amount));
        match &self.census.kind {
            CensusKind::Fold(fold) => item_at(f, fold, position, &mut |_, item| {
                let amount = if fold.kind == FoldKind::First { 1.into() } else { item.word() };
                let is_large = b.le_unsigned(2 * LARGE, b.add(amount, LARGE));
                b.rarely(is_large, || b.set(self.are_known, 0));
                change(self.vars[0], amount);
            }),
            CensusKind::Count(wanted) | CensusKind::Find(wanted) => {
                let is_wanted =
                    wanted.iter().fold(0.into(), |any, word| b.or(any, b.eq(cell, *word)));
                let amounts = [1.into()].into_iter().chain(position.iter().copied());
                for (var, amount) in self.vars.iter().zip(amounts) {
                    change(*var, b.mul(amount, is_wanted));
                }
            }
        }
    }

    /// `plainly` lowers the question as it is written.
    pub fn answer(&self, f: &mut Lowering<'a>, plainly: impl Fn(&mut Lowering<'a>) -> Val) -> Val {
        let b = f.b;
        if let CensusKind::Fold(_) = self.census.kind {
            b.rarely(b.not(b.get(self.are_known)), || self.recount(f));
        }
        let mut is_answered = b.get(self.are_known);
        if let CensusKind::Find(_) = self.census.kind {
            is_answered = b.and(is_answered, b.eq(b.get(self.vars[0]), 1));
        }
        Val::of(f.choose(
            b.not(is_answered),
            true,
            self.census.question.ty.width(),
            |f, is_open| {
                if !is_open {
                    return self.known_answer(f);
                }
                let answer = plainly(f).words;
                let totals = match self.census.kind {
                    CensusKind::Count(_) => answer.to_vec(),
                    CensusKind::Find(_) => [&[1.into()], &answer[..]].concat(),
                    CensusKind::Fold(_) => return answer,
                };
                self.vars.iter().zip(totals).for_each(|(var, total)| b.set(*var, total));
                b.set(self.are_known, 1);
                answer
            },
        ))
    }

    fn recount(&self, f: &mut Lowering<'a>) {
        f.b.set(self.are_known, 1);
        f.b.set(self.vars[0], 0);
        let grid = slots::read(f, self.census.grid);
        let size = grids::size(f, f.type_of(self.census.grid), &grid);
        loops::each_position(f, &size, &mut |f, at| {
            self.count(f, Binary::Add, &at.words, 0.into())
        });
    }

    fn known_answer(&self, f: &Lowering) -> Words {
        let totals: Words = self.vars.iter().map(|var| f.b.get(*var)).collect();
        match &self.census.kind {
            CensusKind::Find(_) => totals[1..].into(),
            CensusKind::Fold(fold)
                if let Fold { kind: FoldKind::First, item, otherwise: Some(none), .. } =
                    &**fold =>
            {
                let [some, none] = [item, none]
                    .map(|own| flat_constant(own.as_constant().expect("it is a constant")));
                some.words
                    .iter()
                    .zip(none.words)
                    .map(|(some, none)| f.b.select(totals[0], *some, none))
                    .collect()
            }
            _ => totals,
        }
    }
}

/// Gives the sink the fold's item for one position, if it has one.
fn item_at<'a>(
    f: &mut Lowering<'a>,
    fold: &'a Fold,
    position: &[Operand],
    sink: folds::Sink<'_, 'a>,
) {
    let position = Val::of(position.iter().copied());
    f.scope(|f| match &fold.clauses[0].expr().kind {
        ExprKind::Fold(cells) => {
            folds::rest_of(f, cells, position, &mut |f, cell| folds::rest_of(f, fold, cell, sink))
        }
        _ => folds::rest_of(f, fold, position, sink),
    });
}

/// The totals that can answer the expression.
pub fn totals_for<'a>(f: &Lowering<'a>, expr: &Expr) -> Option<Totals<'a>> {
    let may_be_asked =
        matches!(expr.kind, ExprKind::Fold(_) | ExprKind::Op(Op::Length | Op::Library(_), _));
    f.rules.totals.iter().find(|own| may_be_asked && own.census.question == *expr).cloned()
}

/// Adds or subtracts the part of a cell that the grid in this slot has now.
pub fn count_cell(
    f: &mut Lowering,
    grid: Slot,
    sign: Binary,
    position: &[Operand],
    cell: impl Fn(&Lowering) -> Operand,
) {
    for totals in f.rules.totals.clone().iter().filter(|own| own.census.grid == grid) {
        f.b.when(f.b.get(totals.are_known), || {
            let cell = cell(f);
            totals.count(f, sign, position, cell);
        });
    }
}

/// The slot may have changed in any way.
pub fn forget(f: &Lowering, grid: Slot) {
    let totals = f.rules.totals.iter().filter(|own| own.census.grid == grid);
    totals.for_each(|own| f.b.set(own.are_known, 0));
}
