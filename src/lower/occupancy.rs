//! Keeps a group's occupancy index up to date, and looks into it. `runtime::routines::occupancy` has its layout.

use std::mem::offset_of;

use super::exprs::borrow;
use super::function::{Held, Lowering, layout_of};
use super::loops::{self, Body};
use super::sequences::{self, Sequence};
use super::slots;
use super::value::{COUNT, Val, ranges};
use crate::analysis::occupancy::Meeting;
use crate::ir::{Agent, Run, Slot, Type};
use crate::lir::{FRAME, Operand, Width};
use crate::runtime::routines::occupancy::{self as routines, FIRST_BUCKET, Occupancy, SCATTER};

#[derive(Clone, Copy)]
struct Index {
    /// Of its `Occupancy` in the frame.
    offset: usize,
    positions: Slot,
    present: Option<Slot>,
}

/// The indexes of the run whose tick is being lowered.
fn indexes(f: &Lowering) -> impl Iterator<Item = Index> {
    let of_run = move |run| {
        let index = move |(number, agent): (usize, &Agent)| Index {
            offset: f.layout.occupancy(run, number),
            positions: agent.pos,
            present: agent.group.and_then(|group| group.present),
        };
        f.program.runs[run].agents.iter().enumerate().map(index)
    };
    f.rules.run.into_iter().flat_map(of_run).filter(|own| f.rules.indexed.contains(&own.positions))
}

impl Index {
    fn of(f: &Lowering, positions: Slot) -> Option<Self> {
        indexes(f).find(|index| index.positions == positions)
    }

    fn get(self, f: &Lowering, field: usize) -> Operand {
        f.b.load(FRAME, self.offset + field)
    }

    fn bucket(self, f: &Lowering, position: &[Operand]) -> Operand {
        let b = f.b;
        let stride = self.get(f, offset_of!(Occupancy, stride));
        let products = position.iter().rev().zip([stride, SCATTER[0].into(), SCATTER[1].into()]);
        let sum = products.fold(0.into(), |sum: Operand, (at, by)| b.add(sum, b.mul(*at, by)));
        b.add(b.shr_unsigned(sum, self.get(f, offset_of!(Occupancy, shift))), FIRST_BUCKET)
    }

    fn member(self, f: &Lowering, node: Operand) -> Operand {
        f.b.shr(f.b.sub(node, self.get(f, offset_of!(Occupancy, first_member))), 1)
    }

    /// Puts the member that was moving into its bucket. The index must be current.
    fn settle(self, f: &mut Lowering) {
        let b = f.b;
        let node = self.get(f, offset_of!(Occupancy, moving));
        b.when(node, || {
            let links = Links(self.get(f, offset_of!(Occupancy, links)));
            let (before, after) = (links.previous(f, node), links.next(f, node));
            links.join(f, before, after);
            let list = slots::words(f, self.positions)[0];
            let ty = f.type_of(self.positions).item().unwrap_or_default();
            let member = self.member(f, node);
            let position = sequences::in_memory(f, &ty, list).item(f, member);
            let bucket = self.bucket(f, &position.words);
            links.join(f, node, links.next(f, bucket));
            links.join(f, bucket, node);
            b.store(FRAME, self.offset + offset_of!(Occupancy, moving), 0);
        });
    }
}

/// The address of an index's links.
#[derive(Clone, Copy)]
struct Links(Operand);

impl Links {
    const WIDTH: Width = Width::Half;
    const PREVIOUS: usize = size_of::<u32>();

    fn address(self, f: &Lowering, node: Operand) -> Operand {
        f.b.add(self.0, f.b.mul(node, Self::WIDTH.bytes()))
    }

    fn next(self, f: &Lowering, node: Operand) -> Operand {
        f.b.load_as(Self::WIDTH, self.address(f, node), 0)
    }

    fn previous(self, f: &Lowering, node: Operand) -> Operand {
        f.b.load_as(Self::WIDTH, self.address(f, node), Self::PREVIOUS)
    }

    fn join(self, f: &Lowering, first: Operand, second: Operand) {
        f.b.store_as(Self::WIDTH, self.address(f, first), 0, second);
        f.b.store_as(Self::WIDTH, self.address(f, second), Self::PREVIOUS, first);
    }
}

/// The meeting that `find` sees in the present run, if an index knows who is there.
pub fn indexed<'a>(
    f: &Lowering<'a>,
    find: impl FnOnce(&'a Run) -> Option<Meeting<'a>>,
) -> Option<Meeting<'a>> {
    find(&f.program.runs[f.rules.run?]).filter(|meeting| Index::of(f, meeting.positions).is_some())
}

/// Goes through the members at the meeting's place in the order of their numbers, and perhaps through
/// some that are elsewhere or have been removed.
pub fn each_holder<'a>(f: &mut Lowering<'a>, meeting: Meeting<'a>, body: Body<'_, 'a>) {
    f.scope(|f| {
        let place = borrow(f, meeting.place).words;
        each_in_bucket(f, meeting.positions, &place, body);
    });
}

/// The same, for a place that has been worked out.
pub fn each_in_bucket<'a>(
    f: &mut Lowering<'a>,
    positions: Slot,
    place: &[Operand],
    body: Body<'_, 'a>,
) {
    let b = f.b;
    let index = Index::of(f, positions).expect("the positions are indexed");
    f.block(|f, done| {
        let address = f.frame_address(index.offset);
        b.rarely(b.not(index.get(f, offset_of!(Occupancy, is_current))), || {
            let positions = slots::words(f, positions)[0];
            call!(f, routines::rebuild, address, positions);
        });
        index.settle(f);
        let links = Links(index.get(f, offset_of!(Occupancy, links)));
        let first = links.next(f, index.bucket(f, place));
        f.leave_if(b.not(first), done);

        let only = index.offset + offset_of!(Occupancy, only);
        b.store(FRAME, only, index.member(f, first));
        let list = b.var(0);
        let data = b.var(f.frame_address(only));
        let len = b.var_in(COUNT);
        b.set(len, 1);
        let member = Type::Agent(0);
        b.rarely(links.next(f, first), || {
            let present = index.present.map_or(0.into(), |slot| slots::words(f, slot)[0]);
            let ty = member.clone().list();
            let all = call!(f, routines::holders, address, first, present, layout_of(&ty));
            let view = slots::view(f, &ty, &Val::one(all));
            [list, data, len].into_iter().zip([all, view[0], view[1]]).for_each(|(var, word)| {
                b.set(var, word);
            });
        });
        f.held.push(Held::Optional(b.get(list)));
        let data = b.get(data);
        let len = b.get(len);
        let members = Sequence::Memory { data, len, ranges: ranges(&member), known: None };
        loops::each_item(f, &members, usize::MAX, body);
    });
}

/// One item of the slot has just been set.
pub fn note_move(f: &mut Lowering, slot: Slot, member: Operand) {
    let Some(index) = Index::of(f, slot) else { return };
    let b = f.b;
    b.when(index.get(f, offset_of!(Occupancy, is_current)), || {
        let node = b.add(index.get(f, offset_of!(Occupancy, first_member)), b.mul(member, 2));
        b.when(b.ne(index.get(f, offset_of!(Occupancy, moving)), node), || {
            index.settle(f);
            b.store(FRAME, index.offset + offset_of!(Occupancy, moving), node);
        });
    });
}

/// An item has just been added to the slot.
pub fn note_birth(f: &mut Lowering, slot: Slot) {
    let Some(index) = Index::of(f, slot) else { return };
    f.b.when(index.get(f, offset_of!(Occupancy, is_current)), || {
        let positions = slots::words(f, slot)[0];
        call!(f, routines::born, f.frame_address(index.offset), positions);
    });
}

/// The slot may have changed in any way, which can bring a removed member back.
pub fn forget(f: &Lowering, slot: Slot) {
    for index in indexes(f).filter(|own| own.positions == slot || own.present == Some(slot)) {
        f.b.store(FRAME, index.offset + offset_of!(Occupancy, is_current), 0);
    }
}
