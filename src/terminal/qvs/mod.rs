//! `rulekeeper qvs`

mod dispatch;
mod setup;
mod status;
mod turn;

pub use dispatch::run;
