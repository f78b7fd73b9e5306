//! The `qvs` functions that scripts call.

mod arguments;
mod looking;
mod nearby;
mod records;
mod ships;
mod slots;
mod space;
mod table;
mod telling;

pub use records::KINDS as RECORD_KINDS;
pub use space::TYPE_CODE;
pub use table::all;
