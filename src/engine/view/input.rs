//! A value that somebody is asked for.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::engine::framework::{Input, InputType};
use crate::value::Value;

/// An input, a parameter or a column.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InputView {
    /// Its key.
    pub key: String,
    /// What to call it.
    pub label: String,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Its type.
    #[serde(rename = "type")]
    pub value_type: InputType,
    /// The least that it may be.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub min: Option<Value>,
    /// The most that it may be.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub max: Option<Value>,
    /// The only values that it may have.
    pub options: Option<Vec<Value>>,
    /// The options that are only another spelling, each with the option that it stands for. A
    /// menu leaves them out.
    pub synonyms: IndexMap<String, String>,
    /// By an option as text: what to call it, where a language has a word for it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub option_labels: IndexMap<String, String>,
    /// Its value if none is given. Without one, a value is needed.
    pub default: Option<Value>,
}

impl InputView {
    /// One that no framework declares, and that takes any value of a type.
    pub fn new(key: &str, value_type: InputType) -> Self {
        Self::of(key, &Input::of_type(value_type, None, None, None))
    }

    pub(super) fn of(key: &str, input: &Input) -> Self {
        let options = input.options.as_deref().unwrap_or_default();
        let mut synonyms = input.synonyms.clone();
        synonyms.retain(|_, meant| options.contains(&meant.as_str().into()));
        Self {
            synonyms,
            option_labels: IndexMap::new(),
            key: key.to_owned(),
            label: input.label.clone(),
            description: input.description.clone(),
            value_type: input.value_type,
            min: input.min.clone(),
            max: input.max.clone(),
            options: input.options.clone(),
            default: input.default_value.clone(),
        }
    }

    pub(super) fn of_all(inputs: &IndexMap<String, Input>) -> Vec<Self> {
        inputs
            .iter()
            .map(|(key, input)| Self::of(key, input))
            .collect()
    }

    /// The value in its type, or why it is not allowed.
    pub fn accept(&self, value: &Value) -> Result<Value, Diagnostic> {
        let (min, max) = (self.min.clone(), self.max.clone());
        Input::of_type(self.value_type, min, max, self.options.clone()).accept(&self.key, value)
    }

    /// What somebody has typed, as a value of its type. What does not fit stays a text, which is then
    /// refused with a reason.
    pub fn parse(&self, typed: &str) -> Value {
        self.value_type.parse(typed)
    }
}
