//! Game rules written in [Rhai](https://rhai.rs), so that they change without recompiling.
//!
//! A [`Project`] holds frameworks (JSON) and their rules (Rhai). A [`World`] holds the elements that
//! live by them. The library reads no file and no clock, and the same sources, seed and calls give
//! the same results on every machine.
//!
//! ```
//! use rulekeeper::{Project, Sources, World};
//!
//! let framework = r#"{
//!     "id": "hero", "name": "Hero", "elementType": "character", "constructor": "rules/hero.rhai",
//!     "inputs": { "vigour": { "label": "Vigour", "min": 1, "max": 9 } },
//!     "actions": { "sprint": { "label": "Sprint" } }
//! }"#;
//! let rules = r#"
//!     fn create(input) { #{ stamina: input.vigour } }
//!     fn speed(self) { 3 + div_floor(self.stamina, 2) }
//!     fn sprint(self) {
//!         if self.stamina < 3 { refuse("WINDED"); }
//!         self.stamina -= 3;
//!     }
//! "#;
//! let sources = Sources::from_iter([("frameworks/hero.json", framework), ("rules/hero.rhai", rules)]);
//! let project = Project::load(&sources)?;
//!
//! let mut world = World::new(&project, 42);
//! let hero = world.create("hero", [("vigour", 5.into())])?;
//! world.act(&hero, "sprint", [])?;
//! assert_eq!(world.get(&hero, "speed")?, 4.into());
//! assert_eq!(world.act(&hero, "sprint", []).unwrap_err().refusal(), Some("WINDED"));
//! # Ok::<(), rulekeeper::Error>(())
//! ```
//!
//! [`Loader`] sets [`Limits`] and adds functions of your own, and [`Suite`] runs a project's
//! scenarios. [`text`] renders dialogue templates. The default feature `cli` builds the `rulekeeper` command; turn it off to embed.

#![expect(
    clippy::result_large_err,
    reason = "a diagnostic is only built once something has gone wrong"
)]
#![cfg_attr(
    not(feature = "cli"),
    expect(
        dead_code,
        unused_imports,
        reason = "some parts serve only the command"
    )
)]

mod diagnostic;
mod dice;
mod engine;
mod json;
mod limits;
#[cfg(feature = "cli")]
mod qvs;
mod random;
#[cfg(feature = "cli")]
mod shipped;
mod source;
#[cfg(feature = "cli")]
mod terminal;
pub mod text;
mod threads;
mod value;
#[cfg(feature = "cli")]
mod workbench;

// Public only so that the binaries can reach it. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli {
    pub use crate::terminal::{CountingAllocator, main};
}

pub use diagnostic::{Diagnostic, Error, ErrorKind, Place, Result, Severity};
pub use dice::Roll;
pub use engine::project::{Loader, Project};
pub use engine::scenario::{Outcome, Report, RunOptions, Suite};
pub use engine::state::{Change, Entry, Request, Write};
pub use engine::world::{Combatant, Explanation, Plan, Sheet, Slot, World};
pub use limits::Limits;
pub use source::Sources;
pub use value::{Element, Value};
