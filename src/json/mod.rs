//! JSON with comments and spans, decoded so that one run finds every mistake.

mod decode;
mod document;
mod parse;
mod parts;
mod patchwork;
mod print;
mod rewrite;
mod saved;
mod strict;

pub use decode::{Damage, Decoded, decode};
pub use document::JsonLocation;
pub use parse::parse;
pub use patchwork::{Clash, Form, Patchwork};
pub use print::{one_member_a_line, pretty};
pub use rewrite::{corrected, rewritten};
pub use saved::LargeFile;
#[cfg(feature = "qvs")]
pub use saved::read_saved;
pub use strict::decode_sound;
