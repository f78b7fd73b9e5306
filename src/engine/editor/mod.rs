//! What an editor asks of a project: completion, descriptions, definitions, references and renaming.
//! `rulekeeper lsp` speaks for it, and so can an editor of your own.
//!
//! ```
//! use rulekeeper::editor::Index;
//! use rulekeeper::{Loader, Sources};
//!
//! let lamp = r#"{ "id": "lamp", "name": "Lamp", "elementType": "item", "constructor": "rules/lamp.rhai",
//!                 "inputs": { "oil": { "label": "Oil", "min": 0, "max": 9 } } }"#;
//! let sources = Sources::from_iter([("frameworks/lamp.json", lamp), ("rules/lamp.rhai", "")]);
//! let mut index = Index::new(&Loader::new().analyse(&sources));
//!
//! index.edit("rules/lamp.rhai", "fn hours(self) { 2 * self.");
//! let cursor = index.cursor("rules/lamp.rhai", 1, 27).unwrap();
//! let offered: Vec<String> = index.completions(&cursor).into_iter().map(|it| it.name).collect();
//! assert_eq!(offered, ["oil", "hours"]);
//! ```

mod calls;
mod completion;
mod description;
mod document;
mod edit;
mod index;
mod inference;
mod mentions;
mod names;
mod navigation;
mod quick_fix;
mod rename;
mod roles;
mod signature;
mod summary;
mod syntax;
mod types;
mod values;
mod vocabulary;

pub use completion::Completion;
pub use edit::Edit;
pub use index::Index;
pub use names::NameKind;
pub use navigation::Declaration;
pub use quick_fix::quick_fix;
pub use signature::Signatures;
