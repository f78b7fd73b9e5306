//! The native half of the Python package. It carries plain data to the library and back, and the
//! classes in `python/rulekeeper` give that Python's habits.

mod call;
mod convert;
mod failure;
mod functions;
mod limits;
// The command's allocator, so that a script meets the same memory limit here.
#[path = "../../../src/workspace/memory.rs"]
mod memory;
mod project;
mod sources;
mod stack;
mod standalone;
mod world;
mod world_query;

#[global_allocator]
static ALLOCATOR: memory::CountingAllocator = memory::CountingAllocator;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::limits::complete_limits;
    #[pymodule_export]
    use crate::project::Project;
    #[pymodule_export]
    use crate::sources::{Sources, shipped_sets};
    #[pymodule_export]
    use crate::standalone::{odds, render, roll};
    #[pymodule_export]
    use crate::world::World;
}
