//! A loaded project.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::{Cache, Machine, Rulebook, Run};
use crate::engine::state::{Store, Table};
use crate::text::Template;

/// Frameworks and rules that have been checked and can run. It never changes, is cheap to clone,
/// and can be shared between threads.
#[derive(Clone)]
pub struct Project(pub(super) Arc<Loaded>);

pub struct Loaded {
    pub rules: Rulebook,
    pub bodies: Vec<Run>,
    pub content: Arc<Table>,
    pub findings: Vec<Diagnostic>,
    /// Whether every framework file could be read in full.
    pub is_complete: bool,
}

impl Project {
    /// What is probably a mistake, although the project runs.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.findings
    }

    /// The ids of its frameworks.
    pub fn frameworks(&self) -> impl Iterator<Item = &str> {
        self.0
            .rules
            .frameworks
            .values()
            .filter(|framework| framework.row_of.is_none())
            .map(|framework| framework.id.as_str())
    }

    /// The template at a path such as `rules/dispatch/turnout.text`.
    pub fn template(&self, path: &str) -> Result<&Template> {
        Ok(self.0.rules.template(path)?)
    }

    pub(crate) fn rules(&self) -> &Rulebook {
        &self.0.rules
    }

    #[inline(always)]
    pub(crate) fn machine<'a>(
        &'a self,
        store: &'a mut Store,
        cache: &'a mut Cache,
        seed: u64,
    ) -> Machine<'a> {
        Machine::new(&self.0.rules, &self.0.bodies, store, cache, seed)
    }

    pub(crate) fn content(&self) -> &Arc<Table> {
        &self.0.content
    }

    /// Whether a name that this framework lacks, or the lack of the framework, is certain.
    pub(crate) fn knows_names_of(&self, framework: &str) -> bool {
        self.0
            .rules
            .frameworks
            .get(framework)
            .map_or(self.0.is_complete, |framework| !framework.lacks_names)
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project")
            .field("frameworks", &self.frameworks().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
