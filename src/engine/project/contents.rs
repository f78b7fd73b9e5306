//! What can be asked of a loaded project.

use std::fmt;

use super::loaded::Project;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::Framework;
use crate::engine::runtime::{Rulebook, Runtime, WorldState};
use crate::limits::Limits;
use crate::source::Sources;
use crate::text::Template;

impl Project {
    /// What is probably a mistake, although the project runs. After
    /// [`Loader::analyse`](crate::Loader::analyse) the errors are here too.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.findings
    }

    /// Fails with the errors that keep its rules from running. Only a project from
    /// [`Loader::analyse`](crate::Loader::analyse) can have any.
    pub fn require_runnable(&self) -> Result<()> {
        if self.0.can_run {
            return Ok(());
        }
        let errors = self.0.findings.iter().filter(|finding| finding.is_error());
        Err(Error::invalid(errors.cloned().collect()))
    }

    /// The ids of its frameworks.
    pub fn frameworks(&self) -> impl Iterator<Item = &str> {
        let frameworks = self.rules().frameworks.values();
        frameworks
            .filter(|framework| framework.row_of.is_none())
            .map(|framework| framework.id.as_str())
    }

    /// The finding for a field that no element of a framework can have, with the name that was
    /// probably meant. There is none if that cannot be known, or if there is no such framework.
    pub fn check_field(&self, framework: &str, key: &str) -> Option<Diagnostic> {
        let index = self.rules().frameworks.get_index_of(framework)?;
        self.rules().blueprints[index].check_field(framework, key)
    }

    /// The paths of its templates, also of those with a syntax error.
    pub fn templates(&self) -> impl Iterator<Item = &str> {
        self.rules().templates.keys().map(String::as_str)
    }

    /// The template at a path such as `rules/dispatch/turnout.text`. In a project with a language, it
    /// is the translated one.
    pub fn template(&self, path: &str) -> Result<&Template> {
        let path = self.translated_template(path).unwrap_or(path);
        Ok(self.rules().template(path)?)
    }

    /// The files that it was loaded from.
    pub fn sources(&self) -> &Sources {
        &self.rules().sources
    }

    /// The limits that its rules run under.
    pub fn limits(&self) -> &Limits {
        &self.rules().limits
    }

    #[inline(always)]
    pub(in crate::engine) fn runtime(&self) -> &Runtime {
        &self.0.runtime
    }

    pub(in crate::engine) fn rules(&self) -> &Rulebook {
        &self.0.runtime.rules
    }

    /// The state of a world that has only the presets.
    pub(in crate::engine) fn new_state(&self, seed: u64) -> WorldState {
        let data = self
            .0
            .extensions
            .iter()
            .map(|plugin| plugin.hooks.new_data());
        WorldState::new(self.0.content.clone(), seed, data.collect(), self.limits())
    }

    /// What its plugins find wrong with it.
    pub(in crate::engine) fn plugin_findings(&self) -> impl Iterator<Item = Diagnostic> {
        let plugins = self.0.extensions.iter();
        plugins.flat_map(|plugin| plugin.hooks.check(self))
    }

    /// Whether a player makes a framework's elements. Rows come from their owner, and a plugin may
    /// fill in others.
    pub(in crate::engine) fn is_made_by_players(&self, framework: &Framework) -> bool {
        let place = framework.location.place();
        let file = place.as_ref().map_or("", |place| place.file());
        let mut plugins = self.0.extensions.iter();
        framework.row_of.is_none() && !plugins.any(|plugin| plugin.hooks.fills(&framework.id, file))
    }

    /// Whether a name that this framework lacks, or the lack of the framework, is certain.
    pub(in crate::engine) fn knows_names_of(&self, framework: &str) -> bool {
        match self.rules().frameworks.get(framework) {
            Some(framework) => !framework.lacks_names,
            None => self.0.is_complete,
        }
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project")
            .field("frameworks", &self.frameworks().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
