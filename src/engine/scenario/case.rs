//! What every kind of scenario can do.

use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::project::Project;
use crate::json::JsonLocation;

/// `location` is the scenario's own object in its file.
pub trait Case: Send + Sync {
    fn expects_something(&self) -> bool;

    /// The template that it expects to fail, whose syntax error is then no finding.
    fn expects_error_in(&self) -> Option<&str> {
        None
    }

    /// Finds keys that contradict each other, which keep the scenario from running.
    fn check_form(&self, location: &JsonLocation, findings: &mut Findings);

    /// Finds, without running anything, what would fail for a name or a value that cannot be.
    fn check_references(&self, project: &Project, location: &JsonLocation, findings: &mut Findings);

    fn run(
        &self,
        project: &Project,
        seed: u64,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>>;
}
