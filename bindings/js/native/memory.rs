//! The allocator that lets the library stop a script that takes too much memory.

use std::alloc::System;

use cap::Cap;
use wasm_bindgen::prelude::wasm_bindgen;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The bytes that have been allocated, less those that have been freed.
pub fn held() -> isize {
    ALLOCATOR.allocated().cast_signed()
}

/// The size of the module's memory, which never shrinks.
#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    const PAGE_BYTES: f64 = 65_536.0;
    std::arch::wasm32::memory_size::<0>() as f64 * PAGE_BYTES
}
