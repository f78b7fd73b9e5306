//! What a scenario runs into, and whether two runs ran into the same.

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Error, ErrorKind};
use crate::engine::project::Project;
use crate::engine::scenario::{MISMATCH, Suite};
use crate::source::Sources;

const PATH: &str = "scenarios/explored.json";

#[derive(Clone, Debug)]
pub struct Fault(pub Diagnostic);

impl Fault {
    /// All that the scenario runs into, refusals aside.
    pub fn all_in(project: &Project, scenario: &Json) -> Vec<Self> {
        let suite =
            Suite::from_sources(project, &Sources::from_iter([(PATH, scenario.to_string())]));
        let failures = suite
            .failures(0, |_| true)
            .flat_map(|outcome| outcome.failures);
        failures
            .filter(|failure| failure.code != MISMATCH)
            .map(Self)
            .collect()
    }

    /// Its file and line, unless the scenario is all that can be blamed.
    pub fn site(&self) -> Option<(&str, usize)> {
        self.0
            .place
            .as_ref()
            .filter(|place| place.file() != PATH)
            .map(|place| (place.file(), place.line()))
    }

    /// Each run into it takes a whole budget.
    pub fn is_runaway(&self) -> bool {
        Error::from(self.0.clone()).kind() == ErrorKind::Limit
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.0.code == other.0.code && self.site() == other.site()
    }
}
