//! A world behind requests that name everything by id, for servers and for other languages.

mod json;
mod methods;

pub use methods::Session;
