//! Findings as data. Nothing here prints.

mod error;
mod finding;
mod json_form;
mod layer;
mod place;
mod wording;

pub use error::{Error, ErrorKind, Result};
pub use finding::{Correction, Diagnostic, Findings, PathStep, Severity};
pub use layer::Layer;
pub use place::{Place, SourceFile};
pub use wording::{counted, nearest, quoted_list, shortened};
