//! A game as elements: from its bytes, back to its bytes, and what keeps it valid in between.

pub mod context;
pub mod guard;
pub mod positions;
pub mod to_game;
pub mod to_world;
