//! Threads with room for whatever a script builds.

use std::thread::Builder;

/// Rhai clones and drops nested values by recursion, with no hook to stop it. The limits on size
/// and operations bound the depth, and this holds the deepest. Only what is used takes memory.
pub const STACK_BYTES: usize = if cfg!(target_pointer_width = "64") { 1 << 30 } else { 1 << 27 };

pub fn roomy_thread() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}
