//! Cooperative cancellation of tasks that run several steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use napi_derive::napi;

use crate::memory;

/// A flag that a task checks between its steps. A cancelled task resolves to a placeholder value.
#[napi]
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

#[napi]
impl CancellationToken {
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[napi]
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Returns whether the task was cancelled. First it does what happens between two separate tasks: it
    /// lets a waiting task run, and returns freed memory to the system.
    pub fn poll(&self) -> bool {
        rayon::yield_now();
        memory::release_freed_pages();
        self.is_cancelled()
    }

    /// Returns whether the task was cancelled. Unlike [`Self::poll`], it is safe inside a parallel loop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
