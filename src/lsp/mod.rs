//! `rulekeeper lsp`: the Language Server Protocol over [`editor`](crate::editor) and the checks that
//! `check` runs. It holds no knowledge of rules.

mod answers;
mod checker;
mod documents;
mod findings;
mod locations;
mod projects;
mod schedule;
mod server;
mod transport;

pub use server::serve;
