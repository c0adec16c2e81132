//! The engine as a WebAssembly module, with one function: `ask`.

#![cfg(target_family = "wasm")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;

use gridrule::playground::{self, Host, Linker};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    /// In milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

#[wasm_bindgen(raw_module = "../src/engine/linker.ts")]
extern "C" {
    fn link(bytes: &[u8], memory: JsValue, table: JsValue) -> usize;
    fn unlink(index: usize, table: JsValue);
}

const LINKER: Linker = Linker {
    link: |bytes| link(bytes, wasm_bindgen::memory(), wasm_bindgen::function_table()),
    unlink: |index| unlink(index, wasm_bindgen::function_table()),
};

struct Browser {
    deadline: f64,
}

impl Host for Browser {
    fn is_late(&self) -> bool {
        now() > self.deadline
    }

    fn memory(&self) -> u64 {
        core::arch::wasm32::memory_size::<0>() as u64 * 65_536
    }
}

/// Replies to a request in JSON. If it throws, this instance must not be used again.
#[wasm_bindgen]
pub fn ask(request: &str, seconds: f64, compiles: bool) -> String {
    // SAFETY: `linker.ts` links the module to this instance's own memory and table.
    unsafe { playground::set_linker(compiles.then_some(LINKER)) };
    playground::reply(request, Arc::new(Browser { deadline: now() + 1000.0 * seconds }))
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| match panic.payload_as_str() {
        // A block of 2 GiB or more is refused before the allocator is asked.
        Some(message) if message.ends_with("capacity overflow") => run_out_of_memory(),
        _ => wasm_bindgen::throw_str(&format!("this is a fault in gridrule: {panic}")),
    }));
}

/// The system's allocator, except that a request that cannot be met throws a message.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn run_out_of_memory() -> ! {
    wasm_bindgen::throw_str("the memory limit was reached")
}

fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        run_out_of_memory();
    }
    block
}

// SAFETY: each method hands its arguments to `System` unchanged, under the same contract. After
// `granted` has thrown, the instance runs no more code.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
