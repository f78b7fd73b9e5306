//! JSON with comments and spans, decoded so that one run finds every mistake.

mod decode;
mod document;
mod parse;

pub use decode::{Damage, Decoded, decode};
pub use document::Spot;
pub use parse::parse;
