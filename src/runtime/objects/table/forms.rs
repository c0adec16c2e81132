//! Chooses a table's form from the keys that it holds, and moves its entries there.

use super::bounds::Corners;
use super::spares::MOST_CELLS_PER_ENTRY;
use super::{Bounds, Dense, Form, Hashed, Spares, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::Ptr;

/// A new hash table has room for at most this many entries that it may never get.
const MOST_FORESEEN: usize = 1 << 12;

impl Table {
    /// Chooses the form again, with room for a new key. Growing takes time anyway.
    #[inline(never)]
    pub(super) fn reform(&mut self, heap: &Heap, key: Option<&[Word]>) {
        let layout = self.header.layout;
        let most = Dense::most_cells(layout, self.len());
        if most > 0 && Spares::of(heap, layout).is_wary() && self.stay_hashed(heap, key, most) {
            return;
        }
        if most > 0
            && let Some(spare) = self.take_spare(heap, key)
        {
            return self.move_to(heap, Some(spare));
        }
        let bounds = self.dense_bounds(heap, key, most);
        let strayed = match (self.form, bounds) {
            (Form::Strayed(..), Some(_)) => bounds,
            (Form::Hashed(_), None) if most > 0 => self.trimmed_bounds(heap, most / 2),
            (_, None) if self.admit_stray(heap) => return,
            _ => None,
        };
        if let Some(bounds) = strayed {
            let form = self.with_strays(heap, bounds);
            self.set_form(heap, form);
            // The new key may be outside that box.
            if key.is_some_and(|key| bounds.index(key).is_none()) {
                self.reform(heap, key);
            }
        } else if let (Form::Dense(dense), Some(bounds), Some(_)) = (self.form, bounds, key)
            && (layout.value().is_empty() || bounds.cells() < 16 * self.len())
        {
            self.set_form(heap, Form::Dense(heap.adopt(dense.widened(layout, bounds))));
        } else if bounds.is_some() || !matches!(self.form, Form::Hashed(_)) {
            if bounds.is_none() && matches!(self.form, Form::Dense(_) | Form::Strayed(..)) {
                Spares::of(heap, layout).has_outgrown = true;
            }
            self.convert(heap, bounds);
        }
    }

    /// Hashes a table that has no box yet, unless it would fill a good part of one. Says whether it has.
    fn stay_hashed(&mut self, heap: &Heap, key: Option<&[Word]>, most: usize) -> bool {
        const CELLS_PER_ENTRY: usize = 8;
        let most = most.min(CELLS_PER_ENTRY * self.len());
        let stays = matches!(self.form, Form::Sorted | Form::Hashed(_))
            && self.len() <= MOST_FORESEEN
            && self.tight_bounds(heap, key).is_none_or(|bounds| !bounds.fits(most));
        if stays && matches!(self.form, Form::Sorted) {
            self.convert(heap, None);
        }
        stays
    }

    /// Makes a small table dense even if its box is nearly empty, which pays when it no longer changes.
    pub fn favour_lookups(&mut self, heap: &Heap) {
        const MOST_ENTRIES: usize = 1 << 12;
        let layout = self.header.layout;
        let suits = matches!(self.listed(heap), Form::Sorted | Form::Hashed(_))
            && self.len() <= MOST_ENTRIES
            && Dense::most_cells(layout, 0) > 0;
        let most = MOST_CELLS_PER_ENTRY / 4 * self.len() / layout.value().len().div_ceil(4).max(1);
        let most = most.max(Dense::most_cells(layout, self.len()));
        if suits && let Some(bounds) = self.tight_bounds(heap, None).filter(|own| own.fits(most)) {
            self.spread_over(heap, bounds);
        }
    }

    /// Moves even a tiny set to the small box that the sets of its layout share, and has the next ones
    /// begin there. A search of a sorted list costs a jump that cannot be predicted.
    pub fn favour_box(&mut self, heap: &Heap) {
        let layout = self.header.layout;
        if matches!(self.form, Form::Sorted) && Dense::most_cells(layout, 0) > 0 {
            let tight = self.tight_bounds(heap, None);
            let dense = Spares::of(heap, layout).take_shared(heap, tight);
            dense.into_iter().for_each(|dense| self.move_to(heap, Some(dense)));
        }
        if let Form::Dense(mut dense) = self.form {
            dense.is_favoured = true;
        }
    }

    /// The least box that holds the keys and the new one.
    fn tight_bounds(&mut self, heap: &Heap, key: Option<&[Word]>) -> Option<Bounds> {
        let mut corners = key.map(Corners::of);
        let width = self.header.layout.key_width;
        self.each(heap, |entry| Corners::extend(&mut corners, &entry[..width]));
        Bounds::between(corners?)
    }

    /// An empty dense table for these keys and the new one, in the box that an earlier table has left. If
    /// the keys have spread since, so does the box.
    fn take_spare(&mut self, heap: &Heap, key: Option<&[Word]>) -> Option<Ptr<Dense>> {
        let layout = self.header.layout;
        // A table may stay small, and a large box is then slow to go through.
        let most = MOST_CELLS_PER_ENTRY.saturating_mul(self.len());
        let most = most.max(Spares::of(heap, layout).allowance());
        let old = Spares::of(heap, layout).bounds().filter(|bounds| bounds.fits(most))?;
        if matches!(self.form, Form::Strayed(..)) {
            return None;
        }
        let mut bounds = Some(old);
        let room = Spares::of(heap, layout).room_to_grow();
        let mut admit = |key: &[Word]| {
            if let Some(own) = bounds.filter(|own| own.index(key).is_none()) {
                bounds = own.grown_within(key, room);
            }
        };
        key.into_iter().for_each(&mut admit);
        self.each(heap, |entry| admit(&entry[..layout.key_width]));
        let mut stock = Spares::of(heap, layout);
        let Some(bounds) = bounds else {
            stock.offer(heap, None);
            return None;
        };
        (!self.is_sparse_in(bounds) || stock.lend_to(self, bounds))
            .then(|| stock.take(heap, bounds))
    }

    /// A box for the keys and the new one, which has at most this many cells or is allowed more.
    fn dense_bounds(&mut self, heap: &Heap, key: Option<&[Word]>, most: usize) -> Option<Bounds> {
        let layout = self.header.layout;
        let (bounds, share) = match (self.form, key) {
            _ if most == 0 => return None,
            (Form::Dense(dense) | Form::Strayed(dense, _), Some(key)) => {
                let allowed = most.max(Spares::of(heap, layout).allowance());
                (dense.window.bounds.grown_within(key, allowed)?, 1)
            }
            // Half the size leaves room to grow before the table must be hashed again.
            _ => (self.tight_bounds(heap, key)?, 2),
        };
        let is_allowed = || Spares::of(heap, layout).may_make(self, bounds, share);
        (bounds.fits(most / share) || is_allowed()).then_some(bounds)
    }

    /// Whether a box has more cells than the table's entries call for.
    fn is_sparse_in(&self, bounds: Bounds) -> bool {
        !bounds.fits(Dense::most_cells(self.header.layout, self.len()))
    }

    pub(super) fn has_sparse_box(&self) -> bool {
        let (Form::Dense(dense) | Form::Strayed(dense, _)) = self.form else { return false };
        self.is_sparse_in(dense.window.bounds)
    }

    /// The box of a dense table that fills a good part of it.
    pub fn filled_bounds(&self) -> Option<Bounds> {
        let Form::Dense(dense) = self.form else { return None };
        let mut corners = None;
        dense.each(0, usize::MAX, |entry| {
            Corners::extend(&mut corners, &entry[..self.header.layout.key_width])
        });
        Bounds::between(corners?).filter(|bounds| bounds.fits(4 * self.len()))
    }

    /// Becomes dense within these bounds, which hold every key, or else hashed.
    pub fn convert(&mut self, heap: &Heap, bounds: Option<Bounds>) {
        let layout = self.header.layout;
        self.move_to(heap, bounds.map(|bounds| heap.adopt(Dense::new(layout, bounds))));
    }

    /// Becomes dense within these bounds, in a spare's memory if it has the same ones.
    pub fn spread_over(&mut self, heap: &Heap, bounds: Bounds) {
        // A table that has grown may have taken that spare already.
        if matches!(self.form, Form::Dense(dense) if dense.window.bounds == bounds) {
            self.begin_change(heap);
            return;
        }
        let dense = Spares::of(heap, self.header.layout).take(heap, bounds);
        self.move_to(heap, Some(dense));
    }

    /// Moves the entries to this empty dense table, or else to a hashed one.
    fn move_to(&mut self, heap: &Heap, dense: Option<Ptr<Dense>>) {
        let layout = self.header.layout;
        if matches!(self.form, Form::Sorted) {
            // The list keeps its own claim on the entries' objects.
            self.each(heap, |entry| layout.retain(entry));
        }
        let form = match dense {
            Some(mut dense) => {
                self.each(heap, |entry| dense.add(entry));
                Form::Dense(dense)
            }
            None => {
                // It will most likely be as large as the last, whose memory pays for it.
                let last = std::mem::take(&mut Spares::of(heap, layout).hashed_len);
                self.hashed(heap, last.min(MOST_FORESEEN) * 2 / 3)
            }
        };
        self.set_form(heap, form);
    }

    /// The entries in a new hash table, which has no claim on their objects yet.
    pub(super) fn hashed(&mut self, heap: &Heap, room: usize) -> Form {
        let mut hashed = Hashed::new(self.header.layout, self.len().max(room));
        self.each(heap, |entry| hashed.add(heap, entry));
        Form::Hashed(heap.adopt(hashed))
    }
}
