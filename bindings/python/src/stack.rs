//! Room on the stack, which a Python thread may have very little of.

/// Rhai frees nested closures by recursion, and this holds the deepest that the default limits allow.
/// It is only address space until it is used, but a small machine refuses a gigabyte of that.
pub const FOR_LONG_WORK: usize = if cfg!(debug_assertions) {
    1 << 30
} else {
    1 << 28
};

/// For work of a few thousand operations. The usual threads have so much to spare.
pub fn for_short_work<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(3 << 19, 8 << 20, work)
}

/// For one level of a value that is being converted.
pub fn for_one_level<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, work)
}

/// Rules are deep trees, so they need room to be freed too.
pub fn drop_deep<T>(value: T) {
    for_short_work(|| drop(value));
}
