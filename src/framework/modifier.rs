//! Modifiers: numbers that come from what an element holds.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::Findings;
use crate::json::Spot;

/// The target of an effect that changes nothing.
pub const NO_TARGET: &str = "None";
const MOST_APPLIES_TO: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Modifier {
    pub label: String,
    #[serde(default)]
    pub stack: Stack,
    #[serde(default)]
    pub each: Bounds,
    #[serde(default)]
    pub total: Bounds,
    #[serde(default)]
    pub applies_to: Vec<String>,
    pub applies_when: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stack {
    #[default]
    Sum,
    Max,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Bounds {
    min: Option<i64>,
    max: Option<i64>,
}

impl Bounds {
    pub fn clamp(self, amount: i64) -> i64 {
        amount.max(self.min.unwrap_or(i64::MIN)).min(self.max.unwrap_or(i64::MAX))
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

impl Modifier {
    /// The contributions, each clamped, put together; `None` without any.
    pub fn raw_total(&self, amounts: impl Iterator<Item = i64>) -> Option<i64> {
        // Summed in a wider type, so that not even an overflow depends on the order.
        let amounts = amounts.map(|amount| i128::from(self.each.clamp(amount)));
        let stacked = amounts.reduce(|a, b| if self.stack == Stack::Sum { a + b } else { a.max(b) })?;
        Some(stacked.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
    }

    pub fn value(&self, amounts: impl Iterator<Item = i64>) -> i64 {
        self.raw_total(amounts).map_or(0, |raw| self.total.clamp(raw))
    }

    /// Whether an effect's target means this modifier, whose key is `id`.
    pub fn is_named(&self, id: &str, target: &str) -> bool {
        target != NO_TARGET && (target == self.label || target == id)
    }
}

pub(super) fn check_modifiers(modifiers: &IndexMap<String, Modifier>, spot: &Spot, findings: &mut Findings) {
    let mut owners: HashMap<&str, &str> = modifiers.keys().map(|id| (id.as_str(), id.as_str())).collect();
    for (id, modifier) in modifiers {
        let mut report =
            |key, message: String| findings.push(spot.key(id).key(key).error("modifier.declaration", message));
        for (key, bounds) in [("each", modifier.each), ("total", modifier.total)] {
            if bounds.min.zip(bounds.max).is_some_and(|(min, max)| min > max) {
                report(key, format!("`{key}` runs from {bounds}, so its `min` is more than its `max`"));
            }
        }
        if modifier.applies_to.len() > MOST_APPLIES_TO {
            report("appliesTo", format!("`appliesTo` names at most {MOST_APPLIES_TO} fields"));
        }
        if modifier.label == NO_TARGET {
            report("label", format!("the label `{NO_TARGET}` is kept for an effect that changes nothing"));
        } else if let Some(other) = owners.insert(&modifier.label, id).filter(|other| other != id) {
            report(
                "label",
                format!("`{}` also names the modifier `{other}`, so an effect could mean either", modifier.label),
            );
        }
    }
}
