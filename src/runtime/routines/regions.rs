//! Routines that give a grid's regions one at a time.

use super::{Cx, operands};
use crate::ir::Type;
use crate::library;
use crate::lir::Word;
use crate::runtime::kernels;
use crate::runtime::objects::table::Regions;
use crate::runtime::objects::{Layout, Table};
use crate::runtime::ptr::Ptr;

/// Takes the operands of `library::REGIONS`, of these types, from the scratch. The caller holds what
/// it gives until `end`.
pub extern "C" fn begin(cx: Cx, types: Ptr<Vec<Type>>) -> Word {
    let terrain = library::terrain(&operands(&cx, &types).iter().collect::<Vec<_>>());
    cx.outcome(terrain.map(|terrain| Regions::new(&cx.heap, terrain).word()))
}

/// Zero after the last.
pub extern "C" fn next(cx: Cx, regions: Ptr<Regions>, layout: Ptr<Layout>) -> Word {
    let (heap, layout) = (&cx.heap, layout.lasting());
    kernels::vectorised(
        #[inline(always)]
        || Table::next_region(heap, layout, regions),
    )
    .map_or(0, Ptr::word)
}

pub extern "C" fn end(cx: Cx, regions: Ptr<Regions>) -> Word {
    // SAFETY: the code was a holder, and is done with them.
    unsafe { Regions::release(regions, &cx.heap) };
    0
}
