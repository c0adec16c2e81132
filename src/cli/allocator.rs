//! The system's allocator, except that a request that cannot be met is a limit and not an abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indicatif::HumanBytes;

use super::abandon::abandon;

static LIMIT: AtomicUsize = AtomicUsize::new(usize::MAX);

/// From now on, no single request may be larger. The monitor sees to their sum.
pub fn limit_to(bytes: u64) {
    LIMIT.store(bytes.try_into().unwrap_or(usize::MAX), Relaxed);
}

/// Once it has freed a block this large, glibc keeps smaller ones at hand. It would otherwise give
/// back, and fault in again, each grid that a tick or a case makes.
pub fn keep_blocks_at_hand() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

/// The binary's global allocator.
pub struct Allocator;

#[inline(always)]
fn guarded(bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if bytes <= LIMIT.load(Relaxed) {
        let block = allocate();
        if !block.is_null() {
            return block;
        }
    }
    refuse(bytes)
}

/// Asks Linux for large pages, which spare a big table most of its page faults and address
/// translations. Zeroed blocks do without: the engines leave most of those untouched.
#[inline(always)]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn with_large_pages(block: *mut u8, bytes: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if bytes >= 4 << 20 {
        use rustix::mm::{Advice, madvise};
        // Whole pages, or the system would split the block's mapping and could no longer grow it.
        let before = block.addr() % 4096;
        // SAFETY: this advice changes no byte, and a refusal is harmless.
        _ = unsafe {
            madvise(block.wrapping_sub(before).cast(), before + bytes, Advice::LinuxHugepage)
        };
    }
    block
}

#[cold]
#[inline(never)]
fn refuse(bytes: usize) -> ! {
    let wanted = HumanBytes(bytes as u64);
    let limit = LIMIT.load(Relaxed);
    if bytes > limit {
        let limit = limit >> 20;
        abandon(format_args!(
            "the memory limit of {limit} MiB was reached: one value needs {wanted}"
        ))
    }
    abandon(format_args!("the system's memory limit was reached: it refused {wanted} more"))
}

// SAFETY: each method hands its arguments to `System` unchanged, under the same contract, and
// returns what `System` gave. `refuse` ends the process and does not unwind.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = guarded(layout.size(), || unsafe { System.alloc(layout) });
        with_large_pages(block, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        guarded(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let block = guarded(size.saturating_sub(layout.size()), || unsafe {
            System.realloc(block, layout, size)
        });
        with_large_pages(block, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
