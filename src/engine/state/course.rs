//! What happened in a request beside its writes, rolls and lines.

use std::fmt;

use serde::Serialize;

use crate::value::{Element, Value};

/// Most entries have none of this.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    pub handlers: Vec<HandlerCall>,
    pub answers: Vec<Answer>,
    /// Whether the next entry gets the dice that this one would have had.
    pub keeps_dice: bool,
}

impl Course {
    /// Nothing if it is empty, so that such an entry takes no more room.
    pub fn into_box(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

/// A handler that has run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct HandlerCall {
    /// The event's name.
    pub event: String,
    /// The element on which that was emitted.
    pub holder: Element,
    /// The element, preset or row that has the handler.
    pub owner: Element,
    /// The handler's function.
    pub function: String,
    /// How many writes the request had made before it.
    #[serde(skip)]
    pub(in crate::engine) after: usize,
}

/// It displays as `damage on hero-1 runs absorb of ward`.
impl fmt::Display for HandlerCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} on {} runs {}",
            self.event,
            self.holder.id(),
            self.function
        )?;
        if self.owner != self.holder {
            write!(f, " of {}", self.owner.id())?;
        }
        Ok(())
    }
}

/// What a player has answered.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// The question's id.
    pub id: String,
    /// The element whose player was asked.
    pub element: Element,
    /// The option that was taken.
    pub value: Value,
}
