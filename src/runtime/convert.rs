//! Between the interpreter's values and compiled code's words: for the input, for errors, and for
//! the library's functions that have no routine of their own.

use std::sync::Arc;

use super::context::{Context, Row};
use super::heap::Heap;
use super::objects::table::Dense;
use super::objects::{
    Grid, Kind, Layout, List, Object, Scalar, Table, Text, Typed, release_all, scalars,
};
use super::ptr::Ptr;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::Machine;
use crate::input::Packed;
use crate::ir::{Slot, Type};
use crate::lir::Word;
use crate::value::{self, CellSet, Cells, Frame, Map, Set, Shape, Value};

impl Context<'_> {
    /// The words of a value that stays alive elsewhere. Its grids are not copied until they change.
    pub(super) fn import_shared(&self, value: &Value, scalars: &[Scalar]) -> Fallible<Row> {
        let mut importer = Importer { context: self, shares: true, words: Row::new() };
        importer.value(value, scalars)?;
        Ok(importer.words)
    }

    pub(super) fn import(&self, value: Value, scalars: &[Scalar]) -> Fallible<Row> {
        let mut importer = Importer { context: self, shares: false, words: Row::new() };
        match value {
            // Moved, it has no second holder and need not be copied.
            Value::Grid(grid) => importer.words.push(importer.grid(grid)?.word()),
            _ => importer.value(&value, scalars)?,
        }
        Ok(importer.words)
    }

    /// Gives the slot the list of these records, unless no code reads it.
    ///
    /// # Safety
    /// The records must last until the case is over.
    pub(super) unsafe fn set_packed(&self, slot: Slot, packed: &Packed) {
        let place = &self.layout.slots[slot];
        let (1.., [Scalar::Object(layout)]) = (place.offset, &place.scalars[..]) else { return };
        let list = if layout.is_flat {
            // SAFETY: the caller's, and `pinned` is the second holder until the case is over.
            let list = unsafe { List::borrowing(&self.heap, layout, &packed.words) };
            self.pinned.borrow_mut().push(list.object().retain());
            list
        } else {
            unpack(&self.heap, layout, &packed.words, packed)
        };
        self.assign(slot, &[list.word()]);
    }

    /// The grid with cells of the width that the code reads.
    pub(super) fn fitted(&self, mut grid: Arc<value::Grid>) -> Fallible<Arc<value::Grid>> {
        if grid.is_wide() && !self.settings.has_wide_cells {
            return Err(self.ask_for_wide_cells());
        }
        if self.settings.has_wide_cells && matches!(grid.cells, Cells::Chars(_)) {
            grid = Arc::new(grid.with_cells(Cells::Wide(grid.cells.characters().collect())));
        }
        Ok(grid)
    }

    pub(super) fn ask_for_wide_cells(&self) -> crate::diagnostic::Fault {
        self.needs_wide_cells.set(true);
        Diagnostic::limit("the code cannot hold this grid's characters")
    }

    pub(super) fn new_grid(&self, grid: value::Grid) -> Fallible<Ptr<Grid>> {
        Ok(Grid::sharing(&self.heap, self.fitted(Arc::new(grid))?))
    }

    /// Takes a value of this type from the front of the words. Its grids share their cells with the
    /// objects, so it must be dropped before compiled code goes on.
    pub(super) fn borrow_value(&self, ty: &Type, words: &mut &[Word]) -> Value {
        self.export(ty, words, &|grid| grid.borrowed_value())
    }

    /// Like `borrow_value`, for a value that may be kept.
    pub(super) fn copy_value(&self, ty: &Type, words: &mut &[Word]) -> Value {
        self.export(ty, words, &|grid| grid.grid().clone().into())
    }

    /// The value that a function has left in the scratch, with its objects.
    pub(super) fn take_result(&self, ty: &Type) -> Value {
        // SAFETY: the scratch has room for any value.
        let words = unsafe { self.scratch().take(ty.width()) };
        let value = self.copy_value(ty, &mut &*words);
        release_all(&self.heap, &scalars(ty), words);
        value
    }

    /// `None` if the slot is not in the frame, or has an object and no value.
    pub(super) fn value(&self, slot: Slot) -> Option<Value> {
        let place = &self.layout.slots[slot];
        let words: Row = self.words(slot).collect();
        let lacks_object = place
            .scalars
            .iter()
            .zip(&words)
            .any(|(scalar, word)| matches!(scalar, Scalar::Object(_)) && *word == 0);
        let is_unfilled = place.flag != 0 && self.cells(place.flag, 1)[0].get() == 0;
        (place.offset != 0 && !lacks_object && !is_unfilled)
            .then(|| self.copy_value(&self.program.slots[slot].ty, &mut &words[..]))
    }

    /// An interpreter that has the values of these slots.
    pub(super) fn interpreter(&self, slots: impl IntoIterator<Item = Slot>) -> Machine<'_> {
        let mut machine = Machine::new(self.program, self.watch);
        machine.quotes.clone_from(&self.quotes);
        for slot in slots {
            machine.set_slot(slot, self.value(slot).unwrap_or_default());
        }
        machine
    }

    fn export(&self, ty: &Type, words: &mut &[Word], grid: &dyn Fn(&Grid) -> Value) -> Value {
        ty.value_of(words, &|ty, word| match word {
            // An error has come after the object was moved out.
            0 => Value::Unset,
            // SAFETY: a leaf that is not flat is an object.
            _ => self.export_object(ty, unsafe { Object::new(word) }, grid),
        })
    }

    fn export_object(&self, ty: &Type, object: Object, grid: &dyn Fn(&Grid) -> Value) -> Value {
        match (object.typed(), ty) {
            (Typed::Text(text), _) => Value::text(text.as_str()),
            (Typed::Grid(own), _) => grid(&own),
            (Typed::List(list), Type::List(item)) => {
                Value::list(list.items().map(|mut words| self.export(item, &mut words, grid)))
            }
            (Typed::Table(mut table), Type::Set(item)) => {
                if let Some((rank, dense)) = item.rank().zip(table.as_dense(&self.heap)) {
                    return Set::from_cells(cell_set(&dense, rank)).into();
                }
                let mut set = Set::from_iter([]);
                table.each(&self.heap, |mut entry| {
                    _ = set.insert(&self.export(item, &mut entry, grid))
                });
                set.into()
            }
            (Typed::Table(mut table), Type::Map(key, value)) => {
                let mut map = Map::from_iter([]);
                table.each(&self.heap, |mut entry| {
                    let key = self.export(key, &mut entry, grid);
                    map.insert(&key, self.export(value, &mut entry, grid));
                });
                map.into()
            }
            _ => unreachable!("an object is of its type's kind"),
        }
    }
}

/// The list whose items have these words of `packed`.
fn unpack(heap: &Heap, layout: &'static Layout, words: &[Word], packed: &Packed) -> Ptr<List> {
    if layout.is_flat {
        return List::of(heap, layout, words);
    }
    let mut list = List::new(heap, layout, layout.items_in(words.len()));
    for item in words.chunks_exact(layout.width()) {
        list.push(heap, item);
    }
    for (word, scalar) in list.words_mut().iter_mut().zip(layout.item.iter().cycle()) {
        *word = match scalar {
            Scalar::Object(own) if own.kind == Kind::Text => {
                Text::of(heap, packed.text(*word)).word()
            }
            Scalar::Object(own) => unpack(heap, own, packed.list(*word), packed).word(),
            Scalar::Integer | Scalar::Real => continue,
        };
    }
    list
}

fn cell_set(dense: &Dense, rank: u8) -> CellSet {
    let bounds = dense.window.bounds;
    let unused = 3 - usize::from(rank);
    let point = |words: &[Word], other| {
        std::array::from_fn(|axis| axis.checked_sub(unused).map_or(other, |own| words[own]))
    };
    let origin = point(&bounds.origin, 0);
    let size = point(&bounds.extent, 1);
    CellSet::of_words(Frame { origin, shape: Shape { size, rank } }, dense.bits().to_vec())
}

struct Importer<'i, 'c> {
    context: &'i Context<'c>,
    shares: bool,
    words: Row,
}

impl Importer<'_, '_> {
    /// `scalars` go with all of `words`, this value's included.
    fn value(&mut self, value: &Value, scalars: &[Scalar]) -> Fallible<()> {
        let word = match value {
            Value::Unset => 0,
            _ if let Some(word) = value.scalar_word() => word,
            Value::Pair(first, second) => {
                self.words.push(*first);
                *second
            }
            Value::Tuple(fields) => {
                return fields.iter().try_for_each(|field| self.value(field, scalars));
            }
            _ => {
                let Scalar::Object(layout) = scalars[self.words.len()] else {
                    unreachable!("the checker promised a number")
                };
                self.object(value, layout)?.word()
            }
        };
        self.words.push(word);
        Ok(())
    }

    fn list(&self, layout: &'static Layout, items: &[Value]) -> Fallible<Ptr<List>> {
        let heap = &self.context.heap;
        let mut list = List::new(heap, layout, items.len());
        let mut inner = Importer { words: Row::new(), ..*self };
        for item in items {
            match (item, &layout.item[..]) {
                (Value::Int(number), _) => list.push(heap, &[*number]),
                (Value::Pair(first, second), _) => list.push(heap, &[*first, *second]),
                (Value::Text(text), _) => list.push(heap, &[Text::of(heap, text.as_str()).word()]),
                (_, scalars) => {
                    inner.words.clear();
                    inner.value(item, scalars)?;
                    list.push(heap, &inner.words);
                }
            }
        }
        Ok(list)
    }

    fn object(&self, value: &Value, layout: &'static Layout) -> Fallible<Object> {
        let heap = &self.context.heap;
        Ok(match value {
            Value::Text(text) => Text::of(heap, text.as_str()).object(),
            Value::Grid(grid) => self.grid(Arc::clone(grid))?,
            Value::List(items) => self.list(layout, items)?.object(),
            Value::Set(set) if let Set::Cells(cells) = set.listed() => {
                let widths = [layout.key_width, 0];
                let dense =
                    Dense::of(cells.frame.into(), cells.words().to_vec(), Vec::new(), widths);
                Table::of_dense(heap, layout, dense, cells.len()).object()
            }
            table => {
                Table::of_sorted(heap, layout, self.list(layout.list(), &table.items()?)?).object()
            }
        })
    }

    fn grid(&self, grid: Arc<value::Grid>) -> Fallible<Object> {
        let mut grid = self.context.fitted(grid)?;
        let is_shared = Arc::strong_count(&grid) > 1;
        if is_shared && !self.shares {
            grid = Arc::new(value::Grid::clone(&grid));
        }
        let object = Grid::sharing(&self.context.heap, grid).object();
        if is_shared && self.shares {
            self.context.pinned.borrow_mut().push(object.retain());
        }
        Ok(object)
    }
}
