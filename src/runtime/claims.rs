//! Objects for a cache to keep.
//!
//! A second holder keeps new edits from an object, but a trail undoes the earlier ones in place. So a
//! cache takes a copy of an object that has such edits.

use super::context::Context;
use super::objects::Object;
use super::trail::Edit;

impl Context<'_> {
    fn open_edits(&self) -> impl Iterator<Item = &Edit> {
        // SAFETY: no trail changes while this is borrowed.
        self.trails().flat_map(|trail| unsafe { &*trail.raw() }.edits())
    }

    /// A claim on the object, or on a copy if undoing could change it.
    pub(super) fn lasting_claim(&self, object: Object) -> Object {
        let edited: foldhash::HashSet<_> =
            self.open_edits().map(|edit| edit.object().word()).collect();
        match !edited.is_empty()
            && object.has_part(&self.heap, &|part| edited.contains(&part.word()))
        {
            true => object.deep_copy(&self.heap),
            false => object.retain(),
        }
    }

    /// The same, in a time that does not grow with the trails. It copies if anything can be undone.
    pub(super) fn quick_claim(&self, object: Object) -> Object {
        match self.open_edits().next() {
            Some(_) => object.deep_copy(&self.heap),
            None => object.retain(),
        }
    }
}
