//! Threads with room for whatever a script builds.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::thread::Builder;

/// Rhai clones and drops nested values by recursion, with no hook to stop it. The limits on size
/// and operations bound the depth, and this holds the deepest. Only what is used takes memory.
pub const STACK_BYTES: usize = if cfg!(target_pointer_width = "64") {
    1 << 30
} else {
    1 << 27
};

pub fn roomy_thread() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

const MOST_JOBS: usize = 256;

/// The results in the order of the items. By default there is one thread for each core.
pub fn in_parallel<T: Sync, R: Send + Sync>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    map: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indices.take_while(|index| *index < items.len()) {
            results[index].get_or_init(|| map(&items[index]));
        }
    };
    let jobs = jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    std::thread::scope(|scope| {
        let workers = (0..jobs.min(items.len()).min(MOST_JOBS))
            .map_while(|_| roomy_thread().spawn_scoped(scope, work).ok());
        if workers.count() == 0 {
            work();
        }
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

pub type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Does jobs of different kinds, as many at once as there are cores.
pub fn do_all(jobs: Vec<Job<'_>>) {
    let jobs: Vec<_> = jobs.into_iter().map(|job| Mutex::new(Some(job))).collect();
    in_parallel(&jobs, None, |job| {
        job.lock()
            .ok()
            .and_then(|mut job| job.take())
            .map(|job| job())
    });
}

/// For what takes long to take apart, while the caller has more to do or is about to end.
#[cfg(feature = "qvs")]
pub fn drop_in_background(large: impl Send + 'static) {
    // If no thread starts, it is dropped here.
    _ = roomy_thread().spawn(move || drop(large));
}
