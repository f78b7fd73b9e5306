//! A scenario that lists what a template can say.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Deserialize;

use super::case::Case;
use super::compare::{in_scenario, mismatch, unless_any};
use crate::diagnostic::{Diagnostic, Error, Findings};
use crate::engine::project::Project;
use crate::json::JsonLocation;
use crate::source::FileKind;
use crate::text::{Probability, check_values};
use crate::value::{Value, Values};

const MOST_DIFFERENCES: usize = 10;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TextCase {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    /// The template's path.
    text: String,
    #[serde(default)]
    values: Values,
    /// Every output: a list, or an object with a fraction such as `"1/3"` for each.
    expected_outputs: Option<Value>,
    expected_error: Option<Value>,
}

/// Each expected text, with its location and any probability.
type Expected = BTreeMap<String, (JsonLocation, Option<Probability>)>;

impl TextCase {
    fn expected_outputs(&self, location: &JsonLocation) -> Result<Option<Expected>, Diagnostic> {
        let location = location.key("expectedOutputs");
        let wrong = |location: &JsonLocation| {
            location.error(
                "scenario.form",
                r#"`expectedOutputs` lists texts, or maps each to a fraction such as "1/3""#,
            )
        };
        let listed = |(index, text): (usize, &Value)| {
            Ok((
                text.as_text()
                    .ok_or_else(|| wrong(&location.index(index)))?
                    .to_owned(),
                (location.index(index), None),
            ))
        };
        let weighted = |(text, odds): (&String, &Value)| {
            let odds =
                Probability::parse(&odds.to_string()).ok_or_else(|| wrong(&location.key(text)))?;
            Ok((text.clone(), (location.key(text), Some(odds))))
        };
        let read = |outputs: &Value| match outputs {
            Value::List(texts) => texts.iter().enumerate().map(listed).collect(),
            Value::Map(odds) => odds.iter().map(weighted).collect(),
            _ => Err(wrong(&location)),
        };
        self.expected_outputs.as_ref().map(read).transpose()
    }

    /// The outputs in the form and the order in which the author wrote them.
    fn like_expected(&self, actual: &BTreeMap<String, Probability>) -> Value {
        let Some(Value::List(written)) = &self.expected_outputs else {
            return Value::map(
                actual
                    .iter()
                    .map(|(text, odds)| (text.as_str(), odds.to_string().into())),
            );
        };
        let kept = written
            .iter()
            .filter_map(Value::as_text)
            .filter(|text| actual.contains_key(*text));
        kept.chain(actual.keys().map(String::as_str))
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// The parts of the expected error that are given: `kind`, `line` and `column`.
    fn expected_error(&self) -> Option<Values> {
        Some(match self.expected_error.as_ref()? {
            Value::Map(parts) => (**parts).clone(),
            kind => Values::from([("kind".to_owned(), kind.clone())]),
        })
    }

    fn check_error(
        expected: &Values,
        actual: Option<&Error>,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let actual = actual.and_then(|error| error.diagnostics().first());
        let part = |key: &str| match (key, actual.and_then(|finding| finding.place.as_ref())) {
            ("line", Some(place)) => (place.line() as i64).into(),
            ("column", Some(place)) => (place.column() as i64).into(),
            _ => actual.map_or("none".into(), |finding| Value::from(finding.code.as_str())),
        };
        let differing = expected
            .iter()
            .filter(|(key, value)| actual.is_none() || !value.same_as(&part(key)));
        let report = |(key, value): (&String, &Value)| {
            mismatch(
                &location.key(key),
                &format!("the error's {key}"),
                &value.to_string(),
                &part(key).to_string(),
            )
        };
        unless_any(differing.map(report).collect())
    }
}

impl Case for TextCase {
    fn expects_something(&self) -> bool {
        self.expected_outputs.is_some() || self.expected_error.is_some()
    }

    fn expects_error_in(&self) -> Option<&str> {
        self.expected_error.as_ref().map(|_| self.text.as_str())
    }

    fn check_form(&self, location: &JsonLocation, findings: &mut Findings) {
        findings.extend(check_values(&self.values, &location.key("values")));
        findings.keep(self.expected_outputs(location));
        let Some(error) = self.expected_error() else {
            return;
        };
        if self.expected_outputs.is_some() {
            findings.push(location.key("expectedError").error(
                "scenario.form",
                "a scenario expects outputs or an error, not both",
            ));
        }
        if error.get("kind").and_then(Value::as_text).is_none()
            || error
                .keys()
                .any(|key| !["kind", "line", "column"].contains(&key.as_str()))
        {
            let message = "`expectedError` is a kind, or an object with `kind` and optionally `line` and `column`";
            findings.push(
                location
                    .key("expectedError")
                    .error("scenario.form", message),
            );
        }
    }

    fn check_references(
        &self,
        project: &Project,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let rules = project.rules();
        findings.keep(
            rules
                .sources
                .resolve(&self.text, FileKind::Template)
                .map_err(|finding| location.key("text").mark(finding)),
        );
        if let (Ok(template), None) = (rules.template(&self.text), &self.expected_error) {
            findings.extend(
                template
                    .with_values(&self.values)
                    .err()
                    .into_iter()
                    .flat_map(|error| in_scenario(error, &location.key("values"))),
            );
        }
    }

    fn run(
        &self,
        project: &Project,
        _: u64,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let rules = project.rules();
        rules
            .sources
            .resolve(&self.text, FileKind::Template)
            .map_err(|finding| vec![location.key("text").mark(finding)])?;
        let resolved = rules
            .template(&self.text)
            .map_err(Error::from)
            .and_then(|template| template.with_values(&self.values));
        if let Some(expected) = self.expected_error() {
            return Self::check_error(
                &expected,
                resolved.as_ref().err(),
                &location.key("expectedError"),
            );
        }
        let failed = |error| in_scenario(error, &location.key("text"));
        let resolved = resolved.map_err(failed)?;
        let Some(expected) = self
            .expected_outputs(location)
            .map_err(|finding| vec![finding])?
        else {
            return Ok(());
        };
        let actual = resolved
            .outputs(rules.limits.listed_outputs)
            .map_err(|finding| failed(finding.into()))?;

        let wrong =
            expected
                .iter()
                .filter_map(|(text, (location, odds))| match (actual.get(text), odds) {
                    (None, _) => Some(
                        mismatch(
                            location,
                            &format!("the output {text:?}"),
                            "possible",
                            "never",
                        )
                        .suggest(text, actual.keys()),
                    ),
                    (Some(actual), Some(odds)) if actual != odds => Some(mismatch(
                        location,
                        &format!("the odds of {text:?}"),
                        &odds.to_string(),
                        &actual.to_string(),
                    )),
                    _ => None,
                });
        let surprises = actual
            .iter()
            .filter(|(text, _)| !expected.contains_key(*text));
        let surprises = surprises.map(|(text, odds)| {
            mismatch(
                &location.key("expectedOutputs"),
                &format!("the output {text:?}"),
                "never",
                &odds.to_string(),
            )
        });
        let mut failures: Vec<_> = wrong
            .take(MOST_DIFFERENCES)
            .chain(surprises.take(MOST_DIFFERENCES))
            .collect();
        let first = (!failures.is_empty()).then(|| failures.remove(0));
        failures.splice(
            ..0,
            first.map(|finding| {
                location
                    .key("expectedOutputs")
                    .correct(finding, self.like_expected(&actual))
            }),
        );
        unless_any(failures)
    }
}
