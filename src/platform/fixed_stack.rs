//! The stack of a WebAssembly module, whose size the linker has set.
//!
//! The engine that runs the module keeps a second stack, which the module can neither measure nor
//! grow. So nothing is gained by growing this one. A host makes it small enough to run out first.

use crate::diagnostic::{Diagnostic, Result};

/// Below this, work is stopped.
const RESERVE: usize = 128 << 10;

/// Does the work on the one stack that there is.
#[inline(always)]
pub fn with_room<T>(_least: usize, _more: usize, work: impl FnOnce() -> T) -> T {
    work()
}

/// Rust puts the stack first in a module's memory, and it grows towards address 0. So the address of
/// a local variable is the room that is left.
#[inline(always)]
pub fn is_low() -> bool {
    let local = 0u8;
    std::ptr::from_ref(&local).addr() < RESERVE
}

/// Fails if `with_room` could not give any.
pub fn require_room() -> Result<()> {
    if is_low() {
        let message = "the rules ran past the limit of the stack for nested values and calls";
        let finding = Diagnostic::error("limit.nesting", message);
        return Err(finding.hint("look for a very long chain of fields").into());
    }
    Ok(())
}
