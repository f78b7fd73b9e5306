//! All that differs between an operating system and WebAssembly.
//!
//! | | Operating system | WebAssembly |
//! |---|---|---|
//! | Clock | The system's | `performance.now()` |
//! | Stack | Grows as needed | Has one size, so deep work fails with `limit.nesting` |
//! | Threads | One for each core | None starts, so the caller does the work |
//! | A panic | Is caught | Ends the module's call, and its host must start it anew |

#[cfg_attr(target_family = "wasm", path = "fixed_stack.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "growing_stack.rs")]
pub mod stack;
pub mod threads;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use web_time::Instant;

/// The result of some work, or what it panicked with. The caller must not go on using what the work
/// has left half done.
#[inline(always)]
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Box<dyn Any + Send>> {
    catch_unwind(AssertUnwindSafe(work))
}
