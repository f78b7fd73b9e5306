//! Small games that are described in JSON: by a scenario's author, or at random for exploring.

#[cfg(feature = "cli")]
pub mod generator;
#[cfg(feature = "cli")]
pub mod generator_addons;
pub mod kind;
pub mod sketch;
pub mod sketch_fields;
pub mod sketch_space;
pub mod turn;
