//! A scenario that lists what a template can say.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;
use serde::Deserialize;

use super::compare::{in_scenario, mismatch};
use crate::diagnostic::{Diagnostic, Error, Findings, Place};
use crate::engine::project::Project;
use crate::engine::project::Scenario;
use crate::json::JsonLocation;
use crate::source::FileKind;
use crate::text::{Probability, check_values};
use crate::value::{Value, Values};

const MOST_DIFFERENCES: usize = 10;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct TextScenario {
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

impl TextScenario {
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
    ) -> Vec<Diagnostic> {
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
        differing.map(report).collect()
    }
}

impl Scenario for TextScenario {
    fn expects_something(&self) -> bool {
        self.expected_outputs.is_some() || self.expected_error.is_some()
    }

    fn check_form(&self, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut problems: Vec<_> = check_values(&self.values, &location.key("values")).collect();
        if let Err(problem) = self.expected_outputs(location) {
            problems.push(problem);
        }
        let Some(error) = self.expected_error() else {
            return problems;
        };
        let mut report = |message| {
            problems.push(
                location
                    .key("expectedError")
                    .error("scenario.form", message),
            )
        };
        if self.expected_outputs.is_some() {
            report("a scenario expects outputs or an error, not both");
        }
        let is_known = |key: &String| ["kind", "line", "column"].contains(&key.as_str());
        if error.get("kind").and_then(Value::as_text).is_none() || !error.keys().all(is_known) {
            report(
                "`expectedError` is a kind, or an object with `kind` and optionally `line` and \
                 `column`",
            );
        }
        problems
    }

    fn check_references(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
        if let Err(missing) = project.sources().resolve(&self.text, FileKind::Template) {
            return vec![location.key("text").mark(missing)];
        }
        if self.expected_error.is_none()
            && let Ok(template) = project.template(&self.text)
            && let Err(error) = template.with_values(&self.values)
        {
            return in_scenario(error, &location.key("values"));
        }
        Vec::new()
    }

    fn run(&self, project: &Project, _: u64, location: &JsonLocation) -> Vec<Diagnostic> {
        if let Err(missing) = project.sources().resolve(&self.text, FileKind::Template) {
            return vec![location.key("text").mark(missing)];
        }
        let template = project.template(&self.text);
        let resolved = template.and_then(|template| template.with_values(&self.values));
        if let Some(expected) = self.expected_error() {
            let location = location.key("expectedError");
            return Self::check_error(&expected, resolved.as_ref().err(), &location);
        }
        let failed = |error| in_scenario(error, &location.key("text"));
        let (resolved, expected) = match (resolved, self.expected_outputs(location)) {
            (Err(error), _) => return failed(error),
            (_, Err(problem)) => return vec![problem],
            (_, Ok(None)) => return Vec::new(),
            (Ok(resolved), Ok(Some(expected))) => (resolved, expected),
        };
        match resolved.outputs(project.limits().listed_outputs) {
            Ok(actual) => {
                let failures =
                    self.compare_outputs(&expected, &actual, &location.key("expectedOutputs"));
                let place = self.place_of_difference(project, &expected, &actual);
                failures
                    .into_iter()
                    .map(|failure| failure.see("the template", place.clone()))
                    .collect()
            }
            Err(too_many) => failed(too_many.into()),
        }
    }
}

impl TextScenario {
    /// Where the template has a word that no expected output has, or else its start.
    fn place_of_difference(
        &self,
        project: &Project,
        expected: &Expected,
        actual: &BTreeMap<String, Probability>,
    ) -> Option<Place> {
        fn words(text: &str) -> impl Iterator<Item = &str> {
            text.split(|character: char| !character.is_alphanumeric())
                .filter(|word| !word.is_empty())
        }
        let path = project
            .sources()
            .resolve(&self.text, FileKind::Template)
            .ok()?;
        let file = project
            .sources()
            .read_one(&path, project.limits(), &mut Findings::default())?;
        let known: HashSet<&str> = expected.keys().flat_map(|text| words(text)).collect();
        let said: HashSet<&str> = actual.keys().flat_map(|text| words(text)).collect();
        let new_word = words(&file.text).find(|word| said.contains(word) && !known.contains(word));
        let start = new_word.map_or(0, |word| word.as_ptr().addr() - file.text.as_ptr().addr());
        Some(file.place(start..start + new_word.map_or(0, str::len)))
    }

    fn compare_outputs(
        &self,
        expected: &Expected,
        actual: &BTreeMap<String, Probability>,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        let wrong = expected.iter().filter_map(|(text, (location, odds))| {
            let Some(actual_odds) = actual.get(text) else {
                let finding = mismatch(
                    location,
                    &format!("the output {text:?}"),
                    "possible",
                    "never",
                );
                return Some(finding.suggest(text, actual.keys()));
            };
            let odds = odds.as_ref().filter(|odds| *odds != actual_odds)?;
            let subject = format!("the odds of {text:?}");
            Some(mismatch(
                location,
                &subject,
                &odds.to_string(),
                &actual_odds.to_string(),
            ))
        });
        let mut failures: Vec<Diagnostic> = wrong.take(MOST_DIFFERENCES).collect();
        let surprises = actual
            .iter()
            .filter(|(text, _)| !expected.contains_key(*text));
        for (text, odds) in surprises.take(MOST_DIFFERENCES) {
            let subject = format!("the output {text:?}");
            failures.push(mismatch(location, &subject, "never", &odds.to_string()));
        }
        // One correction rewrites all outputs.
        if let Some(first) = failures.first_mut() {
            *first = location.correct(first.clone(), self.like_expected(actual));
        }
        failures
    }
}
