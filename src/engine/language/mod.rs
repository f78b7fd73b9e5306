//! What people read, in one language. No rule ever sees any of it.
//!
//! Names and labels are looked up by key. What rules say and refuse is translated after the fact, by
//! matching it against the pattern that it was written from. So a journal holds only the original,
//! and reads in any language.

mod locale;
mod pattern;
mod phrases;

pub use locale::{Locale, Purpose};
pub use pattern::Pattern;
pub use phrases::{PHRASE_PREFIX, phrases};
