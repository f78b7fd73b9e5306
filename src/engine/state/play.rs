//! What belongs to a world as a whole.

use super::fight::Fight;
use super::timers::Timers;
use crate::value::Element;

#[derive(Clone, Debug, Default)]
pub struct Play {
    pub fight: Option<Fight>,
    /// The clock, in the game's own unit.
    pub time: i64,
    pub timers: Timers,
}

/// A part of it that a ledger function can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlayFact {
    Round,
    Turn,
    Order,
    Time,
}

/// Stands for the world in an entry or a write that is about no element.
pub fn whole_world() -> Element {
    Element::outside("world")
}
