//! The answer to a query.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// How likely each result of an action is.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionOdds {
    /// Whether every way has been followed. Otherwise all figures are estimates.
    pub exact: bool,
    /// The number of plays behind an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<u64>,
    /// By `WHO.FIELD`.
    pub of: IndexMap<String, FieldOdds>,
    /// By code: how likely a way is to stop at that refusal.
    pub refusals: IndexMap<String, Chance>,
    /// By code: the message of one such refusal.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub reasons: IndexMap<String, String>,
    /// By a number of times, or `never`: how likely the field is to be true then and no sooner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<IndexMap<String, Chance>>,
    /// The 95% intervals of estimated `refusals`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub refusal_intervals: IndexMap<String, [f64; 2]>,
    /// The same for `until`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub until_intervals: IndexMap<String, [f64; 2]>,
    /// The odds for each value, if one was varied. There are then no others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub varied: Vec<VariedOdds>,
    /// One for each answer that no way has asked for.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// The odds of a field's values.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldOdds {
    /// By value, numbers rising. A field of an element that is gone has the value `deleted`.
    pub odds: IndexMap<String, Chance>,
    /// If all values are numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// The 95% intervals of estimated `odds`.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub intervals: IndexMap<String, [f64; 2]>,
    /// The same for the mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_interval: Option<[f64; 2]>,
}

/// The odds for one of the values that were tried.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VariedOdds {
    /// The value.
    pub value: Value,
    /// Its odds.
    #[serde(flatten)]
    pub odds: ActionOdds,
}

/// A probability. It serialises as its fraction if it is exact, and else as a number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chance {
    /// From 0 to 1.
    pub share: f64,
    /// In lowest terms, such as `13/80`. An estimate has none.
    pub fraction: Option<String>,
}

impl Serialize for Chance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.fraction {
            Some(fraction) => fraction.serialize(serializer),
            None => self.share.serialize(serializer),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Chance {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Chance".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "number"] })
    }
}
