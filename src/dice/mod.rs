//! Dice: notation, rolls and exact odds. Nothing here knows elements or scripts.

mod expression;
mod notation;
mod odds;

pub use expression::{Dice, Roll};
pub use odds::{Odds, Total, share};
