//! Locking what requests share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A request that failed while it held a lock has left nothing half done.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
