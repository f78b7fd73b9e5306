//! Finding the names in each kind of file, with what each can mean there.

mod arguments;
mod collector;
mod frameworks;
mod grammar;
mod json;
mod part;
mod scenarios;
mod script;
mod search;
mod table;
mod template;

pub use collector::Wanted;
