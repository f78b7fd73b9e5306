//! Effects: what an element contributes to a modifier of whoever holds it.

use serde::Deserialize;

use super::amount::Amount;
use super::filter::Filter;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Effect {
    /// The modifier's id or label.
    pub modifier: Option<String>,
    /// In place of `modifier`: the input that names it.
    pub target: Option<String>,
    pub amount: Amount,
    #[serde(rename = "type")]
    pub bonus_type: Option<String>,
    /// Conditions on the holder.
    #[serde(default)]
    pub when: Filter,
    /// Conditions on the element that has the effect.
    #[serde(default, rename = "where")]
    pub filter: Filter,
    /// Conditions on the context of `effect.total`. With these it counts only there.
    #[serde(rename = "for")]
    pub only_for: Option<Filter>,
    pub label: Option<String>,
    #[serde(skip)]
    pub location: JsonLocation,
}

/// Gives each effect its location, and checks it. `allows_target` is for a framework's effects,
/// because only they can take their target from an input.
pub(super) fn finish_effects(
    effects: &mut [Effect],
    allows_target: bool,
    location: &JsonLocation,
    findings: &mut Findings,
) {
    for (index, effect) in effects.iter_mut().enumerate() {
        let location = location.index(index);
        effect.amount.check(true, &location.key("amount"), findings);
        effect.when.check(&location.key("when"), findings);
        effect.filter.check(&location.key("where"), findings);
        if let Some(only_for) = &effect.only_for {
            only_for.check(&location.key("for"), findings);
        }
        match (&effect.modifier, &effect.target) {
            (Some(_), None) => {}
            (None, Some(_)) if allows_target => {}
            _ if allows_target => {
                let message =
                    "an effect has either `modifier`, or `target`: the input that names one";
                findings.push(location.error("effect.declaration", message));
            }
            _ => findings.push(location.error(
                "effect.declaration",
                "a preset's effect has `modifier`, and no `target`",
            )),
        }
        effect.location = location;
    }
}
