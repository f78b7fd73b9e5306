//! All integration tests, in one binary so that they link once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod command;
mod docs;
mod files;
mod findings;
mod language;
mod mutation;
mod play;
mod pools;
mod properties;
mod qvs;
mod sandbox;
mod saves;
mod scenarios;
mod support;
mod text;
