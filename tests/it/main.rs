//! All integration tests, in one binary so that they link once.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "a test fails by panicking"
)]

mod arena;
mod building;
mod catalogues;
mod command;
mod conditions;
mod content_tables;
mod docs;
mod editor;
mod editor_rename;
mod editor_typing;
mod effects;
mod eval;
mod events;
mod explore;
mod extensions;
mod files;
mod findings;
mod frames;
mod games;
mod generated;
mod growth;
mod interruptions;
mod language;
mod layered_saves;
mod layers;
mod locales;
mod lowered_actions;
mod lowering;
mod lsp;
mod lsp_client;
mod migrations;
mod mutation;
mod odds;
mod odds_enumerated;
mod overrides;
mod play;
mod play_commands;
mod play_properties;
mod play_saves;
mod plugins;
mod pools;
#[cfg(unix)]
mod prompts;
mod properties;
mod qvs;
mod qvs_addons;
mod reports;
mod rows;
mod sandbox;
mod saves;
mod scenarios;
mod schemas;
mod serve;
mod session;
mod silence;
mod spreadsheets;
mod srd5_content;
mod stacks;
mod stopping;
mod support;
mod text;
mod update;
mod watch;
