//! The sets that `regions` gives, before anything has looked into them.

use super::bounds::Corners;
use super::{Bounds, Dense, Form, MOST_SORTED, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Layout, List};
use crate::runtime::ptr::Ptr;
use crate::value::{FloodFill, Point, Terrain, ones};

/// What all the regions of one call share.
pub struct Regions {
    holders: usize,
    terrain: Terrain,
    /// It finds the regions in turn, and has the cells of the one with the `latest` first cell.
    scan: FloodFill,
    latest: Option<u32>,
    /// It finds an earlier region again.
    relisting: Option<FloodFill>,
    points: Vec<Point>,
}

/// The least and the greatest row and column that a piece has.
fn corners_of(([level, row, col], bits): (Point, u64)) -> [Point; 2] {
    let cols = bits.to_le_bytes().into_iter().fold(0, |all, row| all | row);
    let ends = [(bits.trailing_zeros(), cols.trailing_zeros()), (bits.ilog2(), cols.ilog2())];
    ends.map(|(bit, across)| [level, row + Word::from(bit / 8), col + Word::from(across)])
}

/// Calls `see` with each row of a piece: the point of its first cell, and its bits from there on.
#[inline(always)]
fn each_row(([level, row, col], mut bits): (Point, u64), mut see: impl FnMut(Point, u64)) {
    while bits != 0 {
        let first = bits.trailing_zeros();
        let own = bits & 255 << (first / 8 * 8);
        bits ^= own;
        see([level, row + Word::from(first / 8), col + Word::from(first % 8)], own >> first);
    }
}

impl Regions {
    /// The caller is its first holder.
    pub fn new(heap: &Heap, terrain: Terrain) -> Ptr<Self> {
        let scan = FloodFill::new(&terrain);
        heap.adopt(Self {
            holders: 1,
            terrain,
            scan,
            latest: None,
            relisting: None,
            points: vec![],
        })
    }

    /// # Safety
    /// The caller must be a holder, and must not use the regions again.
    pub unsafe fn release(mut regions: Ptr<Self>, heap: &Heap) {
        regions.holders -= 1;
        if regions.holders == 0 {
            // SAFETY: no holder is left.
            unsafe { heap.destroy(regions.word()) }
        }
    }
}

impl Table {
    /// The next of the regions, in reading order.
    #[inline(always)]
    pub fn next_region(
        heap: &Heap,
        layout: &'static Layout,
        mut regions: Ptr<Regions>,
    ) -> Option<Ptr<Self>> {
        let Regions { holders, terrain, scan, latest, .. } = &mut *regions;
        let (seed, len) = scan.claim_next(terrain)?;
        *holders += 1;
        *latest = Some(seed as u32);
        let mut table = Self::new(heap, layout);
        table.len = len.into();
        table.form = Form::Region(regions, seed as u32);
        Some(table)
    }

    #[inline]
    fn become_listed(&mut self, heap: &Heap, regions: Ptr<Regions>, entries: Ptr<List>) {
        self.form = Form::Sorted;
        self.order = entries.into();
        // SAFETY: the table was a holder.
        unsafe { Regions::release(regions, heap) }
    }

    #[inline(never)]
    pub(super) fn list_region(&mut self, heap: &Heap, mut regions: Ptr<Regions>, seed: u32) {
        let layout = self.header.layout;
        let Regions { terrain, scan, latest, relisting, points, .. } = &mut *regions;
        let first_axis = 3 - layout.key_width;
        if self.len == 1 {
            let only = terrain.cells.frame.point(seed as usize);
            return self.become_listed(
                heap,
                regions,
                List::of(heap, layout.list(), &only[first_axis..]),
            );
        }
        let mut fill = scan;
        if *latest != Some(seed) {
            fill = relisting.get_or_insert_with(|| FloodFill::new(terrain));
            fill.claim(terrain, seed as usize);
        }
        if let (FloodFill::Rows(rows), 2, ..=MOST_SORTED) = (&*fill, layout.key_width, self.len()) {
            let [_, top, left] = terrain.cells.frame.origin;
            let mut entries = List::new(heap, layout.list(), self.len());
            entries.len = self.len;
            let mut places = entries.words_mut().as_chunks_mut().0.iter_mut();
            for (row, bits) in rows.rows() {
                ones(bits)
                    .zip(&mut places)
                    .for_each(|(col, place)| *place = [top + row, left + col as Word]);
            }
            return self.become_listed(heap, regions, entries);
        }
        let mut corners = None;
        if self.len() > MOST_SORTED {
            for point in fill.pieces(terrain).flat_map(corners_of) {
                Corners::extend(&mut corners, &point[first_axis..]);
            }
        }
        let most = Dense::most_cells(layout, self.len());
        if let Some(bounds) = corners.and_then(Bounds::between).filter(|bounds| bounds.fits(most)) {
            let mut dense = Dense::new(layout, bounds);
            for piece in fill.pieces(terrain) {
                each_row(piece, |point, bits| {
                    let first = dense.window.bounds.index(&point[first_axis..]);
                    dense.add_bits(first.expect("the key is in the box"), bits);
                });
            }
            return self.set_form(heap, Form::Dense(heap.adopt(dense)));
        }
        points.clear();
        for ([level, row, col], bits) in fill.pieces(terrain) {
            for bit in ones(bits).map(|bit| bit as Word) {
                points.push([level, row + bit / 8, col + bit % 8]);
            }
        }
        points.sort_unstable();
        let mut entries = List::new(heap, layout.list(), points.len());
        points.iter().for_each(|point: &[Word; 3]| entries.push(heap, &point[first_axis..]));
        self.become_listed(heap, regions, entries);
        if entries.len() > MOST_SORTED {
            self.convert(heap, None);
        }
    }
}
