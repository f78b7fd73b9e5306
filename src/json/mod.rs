//! JSON with comments and spans, decoded so that one run finds every mistake.

mod decode;
mod document;
mod parse;
mod print;
mod saved;

pub use decode::{Damage, Decoded, decode};
pub use document::Spot;
pub use parse::parse;
pub use print::{on_one_line, pretty};
pub use saved::read_saved;
