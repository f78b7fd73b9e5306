//! A change of levels and picks.

use crate::value::{Value, Values, named};

/// A change of an element's levels and picks, which is made whole or not at all.
///
/// ```
/// use rulekeeper::Plan;
///
/// let plan = Plan::level_up([("class", "scout".into())]).pick("skills", ["climbing", "lore"]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Plan {
    pub(in crate::engine) step: Option<StepChange>,
    /// Each slot, with a list of its picks.
    pub(in crate::engine) picks: Vec<(String, Value)>,
    pub(in crate::engine) drops_invalid: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepChange {
    Add(Values),
    Change(i64, Values),
    Cut(i64),
}

impl Plan {
    /// Leaves the levels as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes one more level with these decisions.
    pub fn level_up<'a>(decisions: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::with_step(StepChange::Add(named(decisions)))
    }

    /// Changes these decisions of a level, counted from 1.
    pub fn change_level<'a>(
        level: usize,
        decisions: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Self {
        let level = level.try_into().unwrap_or(i64::MAX);
        Self::with_step(StepChange::Change(level, named(decisions)))
    }

    /// Keeps only so many levels.
    pub fn cut_to(level: usize) -> Self {
        Self::with_step(StepChange::Cut(level.try_into().unwrap_or(i64::MAX)))
    }

    fn with_step(step: StepChange) -> Self {
        Self {
            step: Some(step),
            ..Self::new()
        }
    }

    /// Gives a slot all its picks, as elements or ids. The end of its path is enough where only one
    /// slot can be meant.
    pub fn pick(mut self, slot: &str, picks: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.picks
            .push((slot.to_owned(), picks.into_iter().collect()));
        self
    }

    /// Gives up the other picks that no longer fit, where they would refuse the change.
    pub fn drop_invalid(self) -> Self {
        Self {
            drops_invalid: true,
            ..self
        }
    }
}
