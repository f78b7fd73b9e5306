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
//! | To | Use |
//! |---|---|
//! | Change a world | [`Command`] and [`World::execute`], or a method for each command |
//! | Draw forms and sheets | [`view`] |
//! | Speak JSON | [`Session`] |
//! | Bring a world of your own | [`plugin`] |
//! | Set [`Limits`], add functions | [`Loader`] |
//! | Stop long work from outside | [`stoppable`] |
//! | Build on other projects | [`Sources::with_layers`] |
//! | Speak a player's language | [`Project::in_language`] |
//! | Prove rules | [`Suite`], [`explore`] |
//! | Learn the odds of an action | [`OddsQuery`] and [`World::odds`] |
//! | Roll dice, render dialogue | [`Dice`], [`text`] |
//!
//! The default feature `cli` builds the `rulekeeper` command; turn it off to embed. `folder`,
//! `shipped`, `schema`, `coverage`, `editor` and `qvs` can each be turned on alone.

#![expect(
    clippy::result_large_err,
    reason = "a diagnostic is only built once something has gone wrong"
)]

mod diagnostic;
mod dice;
mod engine;
mod json;
mod layers;
mod limits;
#[cfg(feature = "cli")]
mod lsp;
mod platform;
#[cfg(feature = "qvs")]
pub mod qvs;
mod random;
mod source;
mod stop;
#[cfg(feature = "cli")]
mod terminal;
pub mod text;
mod value;
#[cfg(feature = "cli")]
mod workbench;
#[cfg(feature = "cli")]
mod workspace;

// Public only so that the binaries can reach it. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli {
    pub use crate::terminal::main;
    pub use crate::workspace::CountingAllocator;
}

pub use diagnostic::{Diagnostic, Error, ErrorKind, Layer, Place, Result, Severity};
pub use dice::{Dice, Odds, Roll, Total};
#[cfg(feature = "editor")]
pub use engine::editor;
#[cfg(feature = "schema")]
pub use engine::schema;
pub use engine::{
    ActionOdds, Answer, Chance, Change, Combatant, Command, Comparison, Difference, ElementChanges,
    Entry, Explanation, FieldHandle, FieldOdds, FunctionInfo, HandlerCall, InputType, LayerChange,
    Loader, LocaleUpdate, OddsQuery, Outcome, Plan, Project, Question, Receipt, Report, Request,
    RuleProfile, RunOptions, Session, Sheet, Slot, Suite, Update, VariedOdds, World, Write,
    explore, plugin, view,
};
#[cfg(feature = "coverage")]
pub use engine::{Coverage, Reached};
pub use json::JsonLocation;
pub use limits::Limits;
pub use source::Sources;
pub use stop::stoppable;
pub use value::{Element, Value};

// Makes each Rust block of the guide a doctest.
#[cfg(all(doctest, feature = "folder", feature = "shipped"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;
