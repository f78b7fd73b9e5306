//! A diagnostic as JSON.

use serde::{Serialize, Serializer};

use super::finding::{Diagnostic, PathStep, Severity};
use super::place::Place;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct DiagnosticJson<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    path: &'a [PathStep],
    hints: &'a [String],
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Related<'a> {
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    file: &'a str,
    line: usize,
    column: usize,
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = self.place.as_ref();
        let related = self.related.iter().map(|(message, place)| Related {
            message,
            layer: place.layer_name(),
            file: place.file(),
            line: place.line(),
            column: place.column(),
        });
        let json = DiagnosticJson {
            code: &self.code,
            severity: self.severity,
            message: &self.message,
            layer: place.and_then(Place::layer_name),
            file: place.map(Place::file),
            line: place.map(Place::line),
            column: place.map(Place::column),
            path: &self.path,
            hints: &self.hints,
            related: related.collect(),
        };
        json.serialize(serializer)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Diagnostic {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Diagnostic".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        DiagnosticJson::json_schema(generator)
    }
}
