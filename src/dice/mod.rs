//! Dice: notation, rolls and exact odds. Nothing here knows elements or scripts.

mod comparison;
mod counts;
mod cursor;
mod die;
mod expression;
mod group_notation;
mod group_odds;
mod notation;
mod odds;
mod roll;
mod ways;
mod words;

pub use expression::Dice;
pub use odds::{Odds, Total, share};
pub use roll::Roll;
pub use ways::{Shares, Stretch, Ways, make_multiple_of, past_the_limit};
