//! Spezialtext, a template language for dialogue. It knows nothing of elements or scripts.
//!
//! ```
//! use rulekeeper::text::{Dialogue, DispatchCentre, Template};
//!
//! let greeting = Template::parse("(Guten|Schönen) {tageszeit}, hier {leitstelle_name}.")?;
//! let values = Dialogue::new(DispatchCentre::new("Nordheide", "Florian Nordheide"), "Kim", 19, 30).values();
//! assert!(greeting.render(&values, 7)?.ends_with(" Abend, hier Nordheide."));
//! # Ok::<(), rulekeeper::Error>(())
//! ```

mod context;
mod count;
mod dialogue;
mod lint;
mod outputs;
mod parse;
mod plain;
mod read_back;
mod resolve;
mod symbols;
mod template;
mod tree;

pub use context::Context;

pub use dialogue::{Dialogue, DispatchCentre, Incident};
pub(crate) use lint::{Supply, check};
pub(crate) use outputs::Probability;
pub(crate) use read_back::ClueSource;
pub(crate) use resolve::{Resolved, check_values};
pub use template::Template;
pub(crate) use template::spoken;
