//! How a program brings a world of its own: its primitives, its data, its guard and its scenarios.
//!
//! ```
//! use rulekeeper::plugin::{Plugin, Primitive};
//! use rulekeeper::{Loader, Sources, World};
//!
//! struct Sky;
//!
//! impl Plugin for Sky {
//!     /// How hard the wind blows.
//!     type Data = i64;
//!
//!     fn name(&self) -> &str {
//!         "sky"
//!     }
//!
//!     fn primitives(&self) -> Vec<Primitive<i64>> {
//!         let wind = Primitive::<i64>::pure("wind", &[], |reader, _| Ok((*reader.data()).into()));
//!         vec![wind.describe("How hard the wind blows.")]
//!     }
//! }
//!
//! let kite = r#"{ "id": "kite", "name": "Kite", "elementType": "toy", "inputs": {},
//!                 "constructor": "rules/kite.rhai" }"#;
//! let rules = "fn create(input) { #{} }  fn height(self) { 10 * sky.wind() }";
//! let sources = Sources::from_iter([("frameworks/kite.json", kite), ("rules/kite.rhai", rules)]);
//! let mut world = World::new(&Loader::new().plugin(Sky).load(&sources)?, 1);
//! let kite = world.create("kite", [])?;
//!
//! *world.plugin::<Sky>()?.data_mut() = 3;
//! assert_eq!(world.get(&kite, "height")?, 30.into());
//! # Ok::<(), rulekeeper::Error>(())
//! ```

mod definition;
mod erased;
mod handle;
mod primitive;
mod reader;
mod stored;
mod transaction;

pub use definition::Plugin;
pub use erased::signature_file;
pub use handle::PluginHandle;
pub use primitive::Primitive;
pub use reader::Reader;
pub use stored::{Changed, Stored};
pub use transaction::Transaction;

pub use super::project::{Call, Scenario, ScenarioKind, Script, ScriptFunction};
pub use super::runtime::{Arguments, UNEXPLAINED};
pub use super::scenario::{check_value, check_values, during, in_scenario, mismatch};
