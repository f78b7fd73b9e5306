//! A stack that goes on in new memory when it runs low.

use crate::diagnostic::Result;

/// Below this, a script is stopped.
const RESERVE: usize = 128 << 10;

/// Does work that may need `least` bytes of stack, on a new stack of `more` if fewer are left.
#[inline(always)]
pub fn with_room<T>(least: usize, more: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(least, more, work)
}

/// Whether work that cannot call `with_room` must stop.
#[inline(always)]
pub fn is_low() -> bool {
    stacker::remaining_stack().is_some_and(|left| left < RESERVE)
}

/// Fails if `with_room` could not give any, which never happens here.
#[inline(always)]
pub fn require_room() -> Result<()> {
    Ok(())
}
