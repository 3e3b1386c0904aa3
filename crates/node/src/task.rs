//! Runs work off the event loop, on our own thread pools so that Node's pool stays free for I/O.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use crosstopic_topics::{Level, supported_levels};
use napi::bindgen_prelude::*;
use napi_derive::napi;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::memory;

/// Work on up to this many documents runs in the request pool.
const MAX_REQUEST_DOCUMENTS: usize = 64;

/// The capacity of a `PoolCache`, not counting its single-thread pool. With two, a program can alternate
/// between two thread counts without rebuilding a pool.
const MAX_PARALLEL_POOLS: usize = 2;

/// The thread count and instruction set that work runs with. Neither changes a result.
#[napi(object, object_to_js = false)]
#[derive(Clone)]
pub struct ExecutionContext {
    pub threads: u32,
    /// One of `listSimdLevels()`.
    pub simd: String,
}

/// Returns the instruction sets that this processor supports, from the narrowest to the widest.
#[napi]
pub fn list_simd_levels() -> Vec<&'static str> {
    supported_levels().into_iter().map(|(name, _)| name).collect()
}

/// A JavaScript promise of a `T`. napi generates the TypeScript type from this name.
pub struct Promise<T>(sys::napi_value, PhantomData<T>);

impl<T> ToNapiValue for Promise<T> {
    unsafe fn to_napi_value(_: sys::napi_env, promise: Self) -> Result<sys::napi_value> {
        Ok(promise.0)
    }
}

impl ExecutionContext {
    pub fn level(&self) -> Level {
        supported_levels()
            .into_iter()
            .find(|(name, _)| *name == self.simd)
            .map_or(Level::baseline(), |(_, level)| level)
    }

    /// Runs `work` in the main thread pool. A panic rejects the promise.
    pub fn spawn<T: ToNapiValue + Send + 'static>(
        &self,
        env: &Env,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Promise<T>> {
        self.spawn_for(env, usize::MAX, work)
    }

    /// Like `spawn`, for work on `document_count` documents. Small requests have their own pool: tasks are
    /// never preempted, so in the main pool a server's requests would wait for seconds behind training.
    pub fn spawn_for<T: ToNapiValue + Send + 'static>(
        &self,
        env: &Env,
        document_count: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<Promise<T>> {
        let is_request = document_count <= MAX_REQUEST_DOCUMENTS;
        let pool = self.get_pool(is_request)?;
        let (deferred, promise) = env.create_deferred()?;
        pool.clone().spawn(move || {
            if !is_request {
                memory::release_freed_pages();
            }
            let result = catch_unwind(AssertUnwindSafe(work));
            // Release the pool before the promise settles, so that the caller's next task finds it idle.
            drop(pool);
            match result {
                Ok(value) => {
                    deferred.resolve(move |env| memory::report_external_memory(&env).map(|()| value))
                }
                Err(panic) => {
                    let message = panic.downcast_ref::<String>().map(String::as_str);
                    let message =
                        message.or_else(|| panic.downcast_ref().copied()).unwrap_or("unknown cause");
                    deferred.reject(Error::from_reason(format!("Internal error: {message}")));
                }
            }
        });
        Ok(Promise(promise.raw(), PhantomData))
    }

    /// Pools start on first use, and all of Node's worker threads share them.
    fn get_pool(&self, for_requests: bool) -> Result<Arc<ThreadPool>> {
        static REQUEST_POOLS: Mutex<PoolCache> = Mutex::new(PoolCache::new());
        static MAIN_POOLS: Mutex<PoolCache> = Mutex::new(PoolCache::new());
        let cache = if for_requests { &REQUEST_POOLS } else { &MAIN_POOLS };
        cache.lock().unwrap_or_else(PoisonError::into_inner).acquire(self.threads as usize)
    }
}

/// A bounded set of thread pools. Each queued or running task holds a reference to its pool, so a pool is idle
/// if the cache has the only reference.
struct PoolCache {
    single_thread_pool: Option<Arc<ThreadPool>>,
    /// The least recently used pool is first.
    parallel_pools: Vec<Arc<ThreadPool>>,
}

impl PoolCache {
    const fn new() -> Self {
        Self { single_thread_pool: None, parallel_pools: Vec::new() }
    }

    /// Returns a pool of `thread_count` threads, and evicts an idle pool if the cache is full. If none is idle,
    /// returns the largest pool with fewer threads: the thread count never changes a result.
    fn acquire(&mut self, thread_count: usize) -> Result<Arc<ThreadPool>> {
        if thread_count == 1 {
            let pool = self.single_thread_pool.clone().map_or_else(|| build_pool(1), Ok)?;
            return Ok(self.single_thread_pool.insert(pool).clone());
        }
        let pools = &mut self.parallel_pools;
        let pool = match pools.iter().position(|pool| pool.current_num_threads() == thread_count) {
            Some(index) => pools.remove(index),
            None if pools.len() < MAX_PARALLEL_POOLS => build_pool(thread_count)?,
            None => {
                let Some(index) = pools.iter().position(|pool| Arc::strong_count(pool) == 1) else {
                    let sizes = pools.iter().map(|pool| pool.current_num_threads());
                    let smaller_size = sizes.filter(|&size| size < thread_count).max().unwrap_or(1);
                    return self.acquire(smaller_size);
                };
                // Dropping a pool terminates its threads.
                pools.remove(index);
                build_pool(thread_count)?
            }
        };
        pools.push(pool.clone());
        Ok(pool)
    }
}

fn build_pool(thread_count: usize) -> Result<Arc<ThreadPool>> {
    let pool =
        ThreadPoolBuilder::new().thread_name(|_| "crosstopic".into()).num_threads(thread_count).build();
    pool.map(Arc::new).map_err(|error| Error::from_reason(format!("Cannot start threads: {error}")))
}

/// The native state of a JavaScript object, which one task at a time may borrow. `dispose` frees it
/// without waiting for the garbage collector.
pub struct Owned<T>(Option<Arc<Mutex<T>>>);

impl<T: Send + 'static> Owned<T> {
    pub fn new(value: T) -> Self {
        Self(Some(Arc::new(Mutex::new(value))))
    }

    pub fn spawn<R: ToNapiValue + Send + 'static>(
        &self,
        env: &Env,
        context: &ExecutionContext,
        work: impl FnOnce(&mut T) -> R + Send + 'static,
    ) -> Result<Promise<R>> {
        let state = self.0.clone().ok_or_else(create_disposed_error)?;
        // Blocking on the lock could deadlock the pool, whose threads steal other tasks inside a join.
        context.spawn(env, move || work(&mut state.try_lock().expect("no other task holds the state")))
    }

    /// Frees the state now, or when the task that is using it ends.
    pub fn dispose(&mut self) {
        self.0 = None;
    }
}

/// Creates the error for a call on an object whose `dispose` has been called.
pub fn create_disposed_error() -> Error {
    Error::from_reason("Internal error: used after dispose")
}
