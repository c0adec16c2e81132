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

/// A word for each position of a box, in reading order.
pub struct Fetcher {
    /// The address that the word of position (0, 0) would have.
    origin: Word,
    cols: Word,
    position: [FieldRegisters; 2],
}

impl Fetcher {
    /// For the first table or grid that the search's rules look into and that outgrows the cache.
    pub fn of(call: &Call) -> Option<Self> {
        let fewest = call.cx.settings.thresholds.fewest_fetched as Word;
        let position = call.keys.plain_position(0)?.map(|field| *field);
        let in_frame =
            call.plan.consulted.iter().filter(|slot| call.cx.layout.slots[**slot].offset != 0);
        in_frame.filter_map(|slot| call.cx.object(*slot)).find_map(|object| {
            let (first, [top, left], [rows, cols]) = match object.typed() {
                Typed::Grid(grid) if let Cells::Numbers(cells) = &grid.grid().cells => {
                    let origin = grid.grid().origin;
                    let size = grid.grid().window.size;
                    (address_of(cells.as_ptr()), [origin[1], origin[2]], [size[1], size[2]])
                }
                Typed::Table(mut table) => {
                    let window = &table.as_dense(&call.cx.heap)?.window;
                    let origin = window.bounds.origin;
                    let extent = window.bounds.extent;
                    (window.values, [origin[0], origin[1]], [extent[0], extent[1]])
                }
                _ => return None,
            };
            let before = top.wrapping_mul(cols).wrapping_add(left).wrapping_mul(bytes(1));
            (rows * cols >= fewest).then_some(Self {
                origin: first.wrapping_sub(before),
                cols,
                position,
            })
        })
    }

    pub fn fetch_round(&self, key: Word) {
        let [row, col] = self.position.map(|field| field.of(key));
        let cell = row.wrapping_mul(self.cols).wrapping_add(col);
        for step in [-self.cols, -1, 1, self.cols] {
            prefetch_address(
                self.origin.wrapping_add(cell.wrapping_add(step).wrapping_mul(bytes(1))),
            );
        }
    }
}
