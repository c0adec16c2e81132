//! A sweep's frontier crosses the rows of a large table, which the processor cannot foresee. So the driver
//! pauses often, and asks for the cells round the states that come next.

use super::Call;
use crate::lir::Word;
use crate::runtime::frame::FieldRegisters;
use crate::runtime::kernels::prefetch_address;
use crate::runtime::objects::Typed;
use crate::runtime::ptr::{address_of, bytes};
use crate::value::Cells;

/// The states between two pauses.
pub const STRETCH: usize = 256;

/// A word or a byte for each position of a box, in reading order.
pub struct Fetcher {
    /// The address that the cell of position (0, 0) would have.
    origin: Word,
    cell_bytes: Word,
    row_bytes: Word,
    position: [FieldRegisters; 2],
}

impl Fetcher {
    /// For the large tables and grids that the search's rules look into, if one of them outgrows the cache.
    pub fn of(call: &Call) -> Vec<Self> {
        let fewest = call.cx.settings.thresholds.fewest_fetched as Word;
        let Some(position) = call.keys.plain_position(0) else { return Vec::new() };
        let position = position.map(|field| *field);
        let in_frame =
            call.plan.consulted.iter().filter(|slot| call.cx.layout.slots[**slot].offset != 0);
        let sized = in_frame.filter_map(|slot| call.cx.object(*slot)).filter_map(|object| {
            let (first, cell_bytes, [top, left], [rows, cols]) = match object.typed() {
                Typed::Grid(grid) => {
                    let (first, cell_bytes) = match &grid.grid().cells {
                        Cells::Numbers(cells) => (address_of(cells.as_ptr()), bytes(1)),
                        Cells::Chars(cells) => (address_of(cells.as_ptr()), 1),
                        _ => return None,
                    };
                    let origin = grid.grid().origin;
                    let size = grid.grid().window.size;
                    (first, cell_bytes, [origin[1], origin[2]], [size[1], size[2]])
                }
                Typed::Table(mut table) => {
                    let window = &table.as_dense(&call.cx.heap)?.window;
                    let origin = window.bounds.origin;
                    let extent = window.bounds.extent;
                    (window.values, bytes(1), [origin[0], origin[1]], [extent[0], extent[1]])
                }
                _ => return None,
            };
            let before = top.wrapping_mul(cols).wrapping_add(left).wrapping_mul(cell_bytes);
            let origin = first.wrapping_sub(before);
            let row_bytes = cols * cell_bytes;
            Some((rows * row_bytes, Self { origin, cell_bytes, row_bytes, position }))
        });
        let sized: Vec<(Word, Self)> = sized.collect();
        let is_worth_pausing = sized.iter().any(|(size, _)| size / bytes(1) >= fewest);
        let large = sized.into_iter().filter(|(size, _)| is_worth_pausing && *size >= fewest);
        large.map(|(_, fetcher)| fetcher).collect()
    }

    #[inline]
    pub fn fetch_round(&self, key: Word) {
        let [row, col] = self.position.map(|field| field.of(key));
        let offset =
            row.wrapping_mul(self.row_bytes).wrapping_add(col.wrapping_mul(self.cell_bytes));
        for step in [-self.row_bytes, -self.cell_bytes, self.cell_bytes, self.row_bytes] {
            prefetch_address(self.origin.wrapping_add(offset).wrapping_add(step));
        }
    }
}
