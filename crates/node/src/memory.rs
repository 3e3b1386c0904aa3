//! Counts native memory, reports it to the garbage collector, and returns freed pages to the system.
//!
//! A JavaScript object of a few bytes can keep an index or a language model alive. Without these
//! reports the collector sees only its own heap, and would not run while such objects accumulate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use napi::bindgen_prelude::*;
use napi_derive::napi;

/// Smaller blocks are not counted: their total is small, and all threads would contend for the counter.
const MIN_COUNTED_BYTES: usize = 1024;

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The maximum of `LIVE_BYTES` since [`release_freed_pages`] last released any.
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Records that `block` changed from `old_size` to `new_size` bytes, unless the allocation failed.
fn record_resize(block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    if !block.is_null() {
        if new_size >= MIN_COUNTED_BYTES {
            PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(new_size, Relaxed) + new_size, Relaxed);
        }
        if old_size >= MIN_COUNTED_BYTES {
            LIVE_BYTES.fetch_sub(old_size, Relaxed);
        }
    }
    block
}

// SAFETY: every call is forwarded unchanged to the system allocator, which has the same contract.
#[allow(unsafe_op_in_unsafe_fn, reason = "each method only forwards")]
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_resize(System.alloc(layout), 0, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record_resize(System.alloc_zeroed(layout), 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_resize(System.realloc(block, layout, size), layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        System.dealloc(record_resize(block, layout.size(), 0), layout);
    }
}

/// Returns the bytes that the whole process holds in blocks of at least `MIN_COUNTED_BYTES`.
#[napi]
pub fn count_native_bytes() -> f64 {
    LIVE_BYTES.load(Relaxed) as f64
}

/// Reports the total of the whole process to this thread's collector, since blocks have no recorded owner.
pub fn report_external_memory(env: &Env) -> Result<()> {
    thread_local!(static REPORTED_BYTES: Cell<usize> = const { Cell::new(0) });
    let live = LIVE_BYTES.load(Relaxed);
    env.adjust_external_memory(live as i64 - REPORTED_BYTES.replace(live) as i64).map(drop)
}

/// Returns freed pages to the system. glibc keeps them in the arena of the thread that used them, so the
/// resident size would otherwise grow with each phase of training.
pub fn release_freed_pages() {
    const MIN_FREED_BYTES: usize = 32 << 20;
    let live = LIVE_BYTES.load(Relaxed);
    if PEAK_BYTES.load(Relaxed) < live + MIN_FREED_BYTES {
        return;
    }
    PEAK_BYTES.store(live, Relaxed);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

/// Frees `buffer` without waiting for the garbage collector. Every view of it becomes empty.
#[napi]
pub fn release_buffer(#[napi(ts_arg_type = "ArrayBufferLike")] buffer: ArrayBuffer) -> Result<()> {
    buffer.detach()
}
