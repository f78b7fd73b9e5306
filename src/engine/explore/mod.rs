//! Playing at random to find script errors and broken invariants. A find is a scenario, so the one
//! runner repeats and shrinks it.
//!
//! ```
//! use rulekeeper::explore::Explorer;
//! use rulekeeper::{Project, Sources};
//!
//! let cake = r#"{ "id": "cake", "name": "Cake", "elementType": "item", "constructor": "rules/cake.rhai",
//!                 "inputs": { "guests": { "label": "Guests", "min": 0, "max": 9 } } }"#;
//! let rules = "fn slice(self) { div_floor(360, self.guests) }";
//! let sources = Sources::from_iter([("frameworks/cake.json", cake), ("rules/cake.rhai", rules)]);
//!
//! let found = Explorer::new(&Project::load(&sources)?).run(|_, _| {})?;
//! assert_eq!(found.finds[0].scenario["parameters"]["guests"], 0);
//! # Ok::<(), rulekeeper::Error>(())
//! ```

mod chance;
mod commands;
mod creation;
mod fault;
mod findings;
mod play;
mod search;
mod shrink;
mod subject;

pub use chance::Chance;
pub use findings::{Exploration, Find};
pub use search::Explorer;
pub use subject::Generator;
