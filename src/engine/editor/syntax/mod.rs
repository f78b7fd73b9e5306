//! Files as they are while someone types. Unlike the loader's parsers, nothing here fails or stops
//! at a mistake.

mod bindings;
mod json;
mod script;
mod tokens;

pub use bindings::Origin;
pub use json::{Member, Node, Shape};
pub use script::{Function, Script};
pub use tokens::{Kind, Tokens, is_name_character};
