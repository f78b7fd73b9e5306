//! The `rulekeeper` command. It holds no rule logic.

mod arguments;
mod assignments;
mod author;
mod console;
mod dispatch;
mod phrases;
mod play;
mod progress;
mod project;
mod qvs;
mod render;
mod serve;

pub use dispatch::main;
