//! `rulekeeper serve`: the workbench's files and its JSON API.

mod assets;
mod creation;
mod describe;
mod drafts;
mod game;
mod http;
mod previews;
mod reply;
mod request;
mod routes;
mod view;
mod workbench;
mod world_file;
mod worlds;

pub use http::run;
