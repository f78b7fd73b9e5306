//! Rules as closures over slots, in place of Rhai's syntax tree.
//!
//! The interpreter defines the language. Lowered code does only what it is sure of: at other syntax,
//! an overflow or a type that it does not expect, a call gives up and the interpreter makes it again.
//! That is sound because a ledger function is pure, and because a transaction first takes back what
//! the call has written and rolled. Explanations always come from the interpreter.

mod actions;
mod calls;
mod chains;
mod code;
mod expressions;
mod frame;
mod functions;
mod library;
mod list_methods;
mod loops;
mod lowerer;
mod mutators;
mod operators;
mod places;
mod statements;
mod sums;
mod switches;
mod texts;

pub use code::Lowered;
pub use frame::{Aside, Callee, Exit, LoweredHost, Obstacle, Outcome};
pub use library::Library;
pub use lowerer::{Facts, FirstArgument, Inherited, lower};
