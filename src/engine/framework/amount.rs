//! A number that a declaration gives outright, or takes from a field.

use serde::Deserialize;

use crate::diagnostic::Findings;
use crate::json::JsonLocation;
use crate::value::Value;

#[derive(Clone, Deserialize)]
#[serde(from = "Value")]
pub enum Amount {
    Fixed(i64),
    /// `{ "field": "key" }`: a field of the holder.
    Holder(String),
    /// `"key"`: a field of the element that has the effect.
    Own(String),
    /// Kept for `check` to report, so that the rest of the file is still read.
    Invalid(Value),
}

impl From<Value> for Amount {
    fn from(value: Value) -> Self {
        if let Some(number) = value.as_integer() {
            Self::Fixed(number)
        } else if let Some(key) = holder_field(&value) {
            Self::Holder(key.to_owned())
        } else if let Some(key) = value.as_text() {
            Self::Own(key.to_owned())
        } else {
            Self::Invalid(value)
        }
    }
}

impl Amount {
    pub fn fixed(&self) -> Option<i64> {
        if let Self::Fixed(number) = self {
            Some(*number)
        } else {
            None
        }
    }

    pub fn holder_field(&self) -> Option<&str> {
        if let Self::Holder(key) = self {
            Some(key)
        } else {
            None
        }
    }

    pub fn own_field(&self) -> Option<&str> {
        if let Self::Own(key) = self {
            Some(key)
        } else {
            None
        }
    }

    /// Reports an amount of the wrong form. `allows_own` is for effects, because only they have an
    /// element of their own to read.
    pub(super) fn check(&self, allows_own: bool, location: &JsonLocation, findings: &mut Findings) {
        let found = match self {
            Self::Invalid(value) => value.quoted(),
            Self::Own(key) if !allows_own => format!("the text {key:?}"),
            _ => return,
        };
        let message = format!(r#"expected an integer or `{{ "field": "key" }}`, found {found}"#);
        findings.push(location.error("json.type", message));
    }
}

/// The key in `{ "field": "key" }`.
pub fn holder_field(value: &Value) -> Option<&str> {
    let Value::Map(map) = value else { return None };
    map.get("field").filter(|_| map.len() == 1)?.as_text()
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Amount {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Amount".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "An integer, a field of the holder or, in an effect, \
                            the name of one of its own element's fields.",
            "type": ["integer", "object", "string"],
            "properties": { "field": { "type": "string" } },
            "required": ["field"],
        })
    }
}
