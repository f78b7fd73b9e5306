//! Modifiers: numbers that come from what an element holds.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::Value;

/// The target of an effect that changes nothing.
pub const NO_TARGET: &str = "None";
const MOST_APPLIES_TO: usize = 8;

/// The type of an effect that names none.
pub const UNTYPED: &str = "untyped";

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Modifier {
    pub label: String,
    pub description: Option<String>,
    #[serde(default)]
    pub stack: Stack,
    /// For `typed`: how the contributions of each type stack.
    #[serde(default)]
    pub types: IndexMap<String, TypeStack>,
    /// The range of one contribution.
    #[serde(default)]
    pub each: Bounds,
    /// The range of the result.
    #[serde(default)]
    pub total: Bounds,
    /// The fields that it feeds. This only tells people: the rules do the adding.
    #[serde(default)]
    pub applies_to: Vec<String>,
    /// A condition in words, which the rules must enforce.
    pub applies_when: Option<String>,
    /// The keys of a family of modifiers.
    pub(super) over: Option<Value>,
    #[serde(skip)]
    pub location: JsonLocation,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Stack {
    #[default]
    Sum,
    Max,
    Min,
    Typed,
}

/// How the contributions of one type stack.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum TypeStack {
    Sum,
    Max,
    Min,
    BestAndWorst,
}

/// What comes of a modifier's contributions.
pub struct Stacked {
    /// For each one: the position of the one that counts in its place.
    pub suppressed_by: Vec<Option<usize>>,
    /// Before `total` clamps it; `None` without any contribution.
    pub raw: Option<i64>,
    pub value: i64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Bounds {
    pub fn clamp(self, amount: i64) -> i64 {
        amount
            .max(self.min.unwrap_or(i64::MIN))
            .min(self.max.unwrap_or(i64::MAX))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (Some(min), None) => write!(f, "{min} or more"),
            (None, Some(max)) => write!(f, "{max} or less"),
            (None, None) => write!(f, "any amount"),
        }
    }
}

/// Contributions of which only one counts.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Contest {
    group: usize,
    won_by: Ordering,
}

impl Modifier {
    /// Stacks contributions, which are given by type and amount. It finds the winner of each
    /// contest, which is the first of equal ones, and then adds up all that have not lost.
    pub fn stack(&self, contributions: &[(&str, i64)]) -> Stacked {
        let amount = |position: usize| self.each.clamp(contributions[position].1);
        let contest = |position: usize| self.contest(contributions[position].0, amount(position));
        let mut winners: Vec<(Contest, usize)> = Vec::new();
        for position in 0..contributions.len() {
            let Some(contest) = contest(position) else {
                continue;
            };
            let Some((_, winner)) = winners.iter_mut().find(|(other, _)| *other == contest) else {
                winners.push((contest, position));
                continue;
            };
            if amount(position).cmp(&amount(*winner)) == contest.won_by {
                *winner = position;
            }
        }
        let suppressor = |position: usize| {
            let contest = contest(position)?;
            winners
                .iter()
                .find(|(other, winner)| *other == contest && *winner != position)
                .map(|(_, winner)| *winner)
        };
        let suppressed_by: Vec<_> = (0..contributions.len()).map(suppressor).collect();
        let applied =
            (0..contributions.len()).filter(|&position| suppressed_by[position].is_none());
        // The sum is made in a wider type, so that not even an overflow depends on the order.
        let sum = applied
            .map(|position| i128::from(amount(position)))
            .reduce(|a, b| a + b);
        let raw = sum.map(|sum| sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        Stacked {
            suppressed_by,
            raw,
            value: raw.map_or(0, |raw| self.total.clamp(raw)),
        }
    }

    /// The contest that a contribution is in, unless it simply adds.
    fn contest(&self, bonus_type: &str, amount: i64) -> Option<Contest> {
        let (group, stack) = match self.stack {
            Stack::Sum => return None,
            Stack::Max => (0, TypeStack::Max),
            Stack::Min => (0, TypeStack::Min),
            Stack::Typed => self
                .types
                .get_full(bonus_type)
                .map(|(group, _, stack)| (group, *stack))?,
        };
        let won_by = match stack {
            TypeStack::Sum => return None,
            TypeStack::Max => Ordering::Greater,
            TypeStack::BestAndWorst if amount >= 0 => Ordering::Greater,
            TypeStack::Min | TypeStack::BestAndWorst => Ordering::Less,
        };
        Some(Contest { group, won_by })
    }

    /// A modifier that is not typed pays no heed to types.
    pub fn check_type(&self, bonus_type: &str) -> Result<(), Diagnostic> {
        if self.stack != Stack::Typed
            || bonus_type == UNTYPED
            || self.types.contains_key(bonus_type)
        {
            return Ok(());
        }
        let finding = Diagnostic::error(
            "reference.type",
            format!("{} has no type `{bonus_type}`", self.label),
        );
        Err(finding.suggest(bonus_type, self.types.keys()))
    }

    /// Whether an effect's target means this modifier, whose key is `id`.
    pub fn is_named(&self, id: &str, target: &str) -> bool {
        (target == id || target == self.label) && target != NO_TARGET
    }
}

pub(super) fn check_modifiers(modifiers: &IndexMap<String, Modifier>, findings: &mut Findings) {
    let mut owners: HashMap<&str, &str> = modifiers
        .keys()
        .map(|id| (id.as_str(), id.as_str()))
        .collect();
    for (id, modifier) in modifiers {
        let mut report = |key, message: String| {
            findings.push(
                modifier
                    .location
                    .key(key)
                    .error("modifier.declaration", message),
            )
        };
        if (modifier.stack == Stack::Typed) == modifier.types.is_empty() {
            report(
                "types",
                r#"`types` and `"stack": "typed"` go together"#.to_owned(),
            );
        }
        for (key, bounds) in [("each", modifier.each), ("total", modifier.total)] {
            if let (Some(min), Some(max)) = (bounds.min, bounds.max)
                && min > max
            {
                report(
                    key,
                    format!("`{key}` runs from {bounds}, so its `min` is more than its `max`"),
                );
            }
        }
        if modifier.applies_to.len() > MOST_APPLIES_TO {
            report(
                "appliesTo",
                format!("`appliesTo` names at most {MOST_APPLIES_TO} fields"),
            );
        }
        if modifier.label == NO_TARGET {
            report(
                "label",
                format!("the label `{NO_TARGET}` is kept for an effect that changes nothing"),
            );
        } else if let Some(other) = owners.insert(&modifier.label, id)
            && other != id
        {
            report(
                "label",
                format!(
                    "`{}` also names the modifier `{other}`, so an effect could mean either",
                    modifier.label
                ),
            );
        }
    }
}
