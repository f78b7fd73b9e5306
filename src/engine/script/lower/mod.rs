//! Ledger functions as closures over slots, in place of Rhai's syntax tree.
//!
//! The interpreter defines the language. Lowered code does only what it is sure of: a function with
//! other syntax is not lowered, and at an overflow or a type that it does not expect, a call gives
//! up and the interpreter makes it again.
//! That is sound because ledger functions are pure. Explanations always come from the interpreter.

mod calls;
mod chains;
mod code;
mod expressions;
mod frame;
mod functions;
mod library;
mod list_methods;
mod lowerer;
mod operators;
mod statements;
mod sums;
mod switches;

pub use code::Lowered;
pub use frame::{Aside, Exit, LedgerHost, Outcome};
pub use library::Library;
pub use lowerer::{Facts, FirstArgument, Inherited, Obstacle, lower};
