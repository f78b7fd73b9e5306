//! A world to JSON, and back by replaying its journal.

use serde::Serialize;

use super::play::World;
use super::save_format::{FORMAT, SavedElement, SavedEntry, SavedWorld};
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::framework::accept_inputs;
use crate::json::{self, Spot};
use crate::project::Project;
use crate::runtime::Birth;

impl World {
    /// The world as the JSON that [`load`](Self::load) and the command read. It fails only if that
    /// would be too large to load.
    pub fn save(&self) -> Result<String> {
        let rules = self.project.rules();
        let version_of = |id: &str| rules.frameworks.get(id).map_or(1, |framework| framework.version());
        let elements = self.births.iter().cloned().map(|Birth { framework, id, inputs, rolls }| SavedElement {
            version: version_of(&framework),
            framework,
            id,
            inputs,
            rolls,
        });
        let (elements, journal) =
            (lines(elements), lines(self.journal.iter().map(|entry| SavedEntry::new(entry, version_of))));
        let seed = self.seed;
        let text = format!(
            "{{\n  \"format\": {FORMAT},\n  \"seed\": {seed},\n  \"elements\": {elements},\n  \"journal\": {journal}\n}}\n"
        );
        if text.len() > rules.limits.save_bytes {
            let message =
                format!("the saved world would be larger than the limit of {} bytes", rules.limits.save_bytes);
            return Err(Diagnostic::error("limit.file-size", message).into());
        }
        Ok(text)
    }

    /// Opens a saved world. `name` is what diagnostics call the file.
    ///
    /// Recorded writes are applied; no action is run again. Inputs that today's rules would refuse
    /// still open, and [`warnings`](Self::warnings) names them.
    pub fn load(project: &Project, name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let (spot, saved) = json::read_saved::<SavedWorld>(name, contents.as_ref(), FORMAT, &project.rules().limits)?;
        let mut world = Self::new(project, saved.seed);
        for (index, SavedElement { framework, version, id, inputs, rolls }) in saved.elements.into_iter().enumerate() {
            let added = check_version(project, &framework, version)
                .and_then(|()| world.replay_birth(Birth { framework, id, inputs, rolls }));
            added.map_err(|error| misfit(error, &spot.key("elements").index(index)))?;
        }
        for (index, entry) in saved.journal.into_iter().enumerate() {
            let spot = spot.key("journal").index(index);
            entry
                .versions()
                .try_for_each(|(framework, version)| check_version(project, framework, version))
                .map_err(|error| misfit(error, &spot))?;
            world.replay(entry.into_entry(&spot)?).map_err(|error| misfit(error, &spot))?;
        }
        Ok(world)
    }

    /// Where its elements' inputs break the rules, which happens when the rules have become
    /// stricter since they were saved. An [`edit`](Self::edit) mends that.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let living = self.store.own().iter().filter(|record| !record.deleted);
        let problems = living.flat_map(|record| {
            let accepted =
                accept_inputs(&self.project.rules().frameworks[record.framework], &record.inputs, &record.rolls);
            accepted.problems.into_iter().map(|(_, problem)| {
                let message =
                    format!("`{}` breaks the rules as they are now: {}", record.element.id(), problem.message);
                Diagnostic { severity: Severity::Warning, message, ..problem }
            })
        });
        problems.collect()
    }
}

/// A JSON array with one item a line, so that a journal reads and diffs well.
fn lines(items: impl Iterator<Item = impl Serialize>) -> String {
    let items: Vec<String> = items.map(|item| serde_json::to_string(&item).unwrap_or_default()).collect();
    if items.is_empty() { "[]".to_owned() } else { format!("[\n    {}\n  ]", items.join(",\n    ")) }
}

fn check_version(project: &Project, framework: &str, saved: u64) -> Result<()> {
    let current = project.rules().framework(framework)?.1.version();
    if saved > current {
        let message = format!(
            "this was saved under version {saved} of `{framework}`, which is newer than the project's version {current}"
        );
        return Err(Diagnostic::error("save.version", message).into());
    }
    Ok(())
}

/// Points an error at the part of the file that today's rules have no place for.
fn misfit(error: Error, spot: &Spot) -> Error {
    let findings = error.into_diagnostics().into_iter().map(|finding| match finding.code.as_str() {
        "input.missing" => finding.hint("give a new input a `defaultValue`, so that older worlds open"),
        _ => finding,
    });
    Error::invalid(findings.map(|finding| spot.mark(finding.clone().see("the rule", finding.place))).collect())
}
