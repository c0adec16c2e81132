//! The objects that the constants are made of, which stay from one case to the next.

use super::heap::Heap;
use super::objects::{Object, Table, Typed};
use super::ptr::Ptr;
use crate::lir::Word;

#[derive(Default)]
pub struct Lasting {
    /// How many of the pinned objects are constants'.
    pub pinned: usize,
    /// Each makes and drops the list of its entries as it is used.
    tables: Vec<Ptr<Table>>,
    /// The number of those lists when they were last counted, and of the other objects.
    lists: Word,
    others: Word,
}

impl Lasting {
    /// The heap must hold nothing but these constants.
    pub fn new(heap: &Heap, mut constants: Vec<Object>, pinned: usize) -> Self {
        let mut lasting = Self { pinned, ..Self::default() };
        while let Some(object) = constants.pop() {
            let add_parts = |item: &[_]| {
                let parts = object.layout.item.iter().zip(item);
                constants.extend(parts.filter_map(|(scalar, word)| scalar.object(*word)));
            };
            match object.typed() {
                Typed::List(list) => list.items().for_each(add_parts),
                Typed::Table(mut table) => {
                    table.each(heap, add_parts);
                    lasting.tables.push(table);
                }
                // Its list of characters is made now, since a later one would seem to be a leak.
                Typed::Text(mut text) if !text.is_ascii() => _ = text.codes(heap),
                _ => {}
            }
        }
        lasting.count_lists();
        lasting.others = heap.objects.get() - lasting.lists;
        lasting
    }

    fn count_lists(&mut self) {
        self.lists = self.tables.iter().filter(|table| table.order.get().is_some()).count() as Word;
    }

    /// Whether the heap holds no other object.
    pub fn is_all_of(&mut self, heap: &Heap) -> bool {
        if heap.objects.get() != self.others + self.lists {
            self.count_lists();
        }
        heap.objects.get() == self.others + self.lists
    }
}
