//! The results of a run.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::diagnostic::{Diagnostic, Place};

/// How one scenario went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The scenario's id.
    pub id: String,
    /// Where it is written.
    pub place: Place,
    /// What went wrong, with expected and actual values. It passed if there is nothing.
    pub failures: Vec<Diagnostic>,
}

/// How a suite went. It serialises to the form that `test` prints.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// One for each scenario that was run, by file and then as written.
    pub outcomes: Vec<Outcome>,
    /// Findings that belong to no one scenario's run, such as a file that cannot be read.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    pub(in crate::engine) fn status(&self) -> &'static str {
        if self.failures.is_empty() {
            "passed"
        } else {
            "failed"
        }
    }
}

impl Report {
    /// The findings that belong to no one scenario, and then all failures.
    pub(in crate::engine) fn all_findings(&self) -> impl Iterator<Item = &Diagnostic> {
        let failures = self.outcomes.iter().flat_map(|outcome| &outcome.failures);
        self.diagnostics.iter().chain(failures)
    }

    /// The number of scenarios that passed.
    pub fn passed(&self) -> usize {
        self.outcomes.len() - self.failed()
    }

    /// The number of scenarios that failed.
    pub fn failed(&self) -> usize {
        self.outcomes
            .iter()
            .filter(|outcome| !outcome.failures.is_empty())
            .count()
    }

    /// Whether scenarios ran, all of them passed, and every file could be read.
    pub fn is_success(&self) -> bool {
        self.passed() > 0
            && self.failed() == 0
            && !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &self.id)?;
        if let Some(layer) = self.place.layer_name() {
            map.serialize_entry("layer", layer)?;
        }
        map.serialize_entry("file", self.place.file())?;
        map.serialize_entry("line", &self.place.line())?;
        map.serialize_entry("status", self.status())?;
        map.serialize_entry("failures", &self.failures)?;
        map.end()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("passed", &self.passed())?;
        map.serialize_entry("failed", &self.failed())?;
        map.serialize_entry("scenarios", &self.outcomes)?;
        map.serialize_entry("diagnostics", &self.all_findings().collect::<Vec<_>>())?;
        map.end()
    }
}
