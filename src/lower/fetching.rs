//! A simulation's loop over a large group, with the cells under the next members fetched ahead.
//! Those lie all over the grid, so each would be a wait for memory.

use std::mem::offset_of;

use super::function::Lowering;
use super::grids::Window;
use super::loops::{self, Body};
use super::{sequences, slots};
use crate::ir::{Agent, Edges, Expr, Op, Slot, SlotSet, Type, Usage};
use crate::lir::{Operand, WORD_BYTES, Word};
use crate::runtime::objects::List;
use crate::runtime::routines::{self, FETCHED_MEMBERS};

pub struct Fetcher<'a> {
    group: &'a Agent,
    /// The flat grids that the body is likely to read at the members' positions.
    grids: Vec<Slot>,
}

/// The grid that has the cells' places: for a listed grid, that of their indexes.
fn shape_type(ty: &Type) -> &Type {
    if ty.listed_cell().is_some() { &ty.fields()[0] } else { ty }
}

impl<'a> Fetcher<'a> {
    pub fn of(f: &Lowering<'a>, source: &Expr, body: &Usage) -> Option<Self> {
        let run = Some(&f.program.runs[f.rules.run?]).filter(|run| !run.searches)?;
        let members = source.as_op(Op::ReadingOrder).map_or(source, |args| &args[0]).as_load()?;
        let is_source = |agent: &&Agent| agent.group.is_some_and(|own| own.members == members);
        let group = run.agents.iter().find(is_source)?;
        let reads = body.reads();
        let is_flat = |slot: &Slot| {
            let grid = shape_type(f.type_of(*slot)).grid();
            grid.is_some_and(|own| own.rank == 2 && own.edges != Edges::Endless)
        };
        let grids: Vec<Slot> = (&reads - &body.bound).into_iter().filter(is_flat).collect();
        let is_planar = f.type_of(group.pos).item().and_then(|item| item.rank()) == Some(2);
        (is_planar && reads.contains(&group.pos) && !grids.is_empty())
            .then_some(Self { group, grids })
    }

    pub fn each(
        &self,
        f: &mut Lowering<'a>,
        source: &'a Expr,
        changed: &SlotSet,
        body: Body<'_, 'a>,
    ) {
        let b = f.b;
        f.scope(|f| {
            let list = sequences::lasting(f, source, changed).word();
            let members = sequences::in_memory(f, &Type::Agent(0), list);
            let stretch = FETCHED_MEMBERS as Word;
            loops::each_index(f, members.len(b), &mut |f, index| {
                let later = b.add(index, stretch);
                let is_due = b.and(b.not(b.and(index, stretch - 1)), b.lt(later, members.len(b)));
                b.rarely(is_due, || {
                    self.grids.iter().for_each(|own| self.fetch(f, *own, list, later))
                });
                let member = members.item(f, index);
                body(f, member);
            });
        });
    }

    fn fetch(&self, f: &mut Lowering, grid: Slot, members: Operand, first: Operand) {
        let ty = f.type_of(grid);
        let value = slots::read(f, grid);
        let (cells, size) = match ty.listed_cell() {
            Some(cell) => (
                f.b.load(value.words[1], offset_of!(List, data)),
                WORD_BYTES * cell.width() as Word,
            ),
            None => {
                let window = Window::of(f, ty, &value);
                (window.cells, window.width.bytes())
            }
        };
        let positions = slots::words(f, self.group.pos)[0];
        let headings = self.group.heading.map_or(0.into(), |slot| slots::words(f, slot)[0]);
        let table = f.pass(&[value.word(), cells, size.into()]);
        call!(f, routines::fetch_cells, members, first, positions, headings, table);
    }
}
