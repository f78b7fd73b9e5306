//! From a saved world's JSON to the world, by migrating and replaying its history.

use super::elements::World;
use super::history::History;
use super::migrate::migrate;
use super::save_format::{FORMAT, SavedWorld};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::project::Project;
use crate::engine::runtime::Birth;
use crate::engine::state::Write;
use crate::json::{self, JsonLocation};
use crate::value::Element;

impl World {
    /// Opens a saved world. `name` is what diagnostics call the file.
    ///
    /// It is migrated to the frameworks' versions, and recorded writes are applied; no action is run
    /// again. Inputs that today's rules would refuse still open, and [`warnings`](Self::warnings)
    /// names them.
    pub fn load(project: &Project, name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let (location, history) = read(project, name, contents.as_ref())?;
        Self::new(project, history.seed).filled_with(history, &location)
    }

    /// Replays a history in this world, which must be empty.
    pub(super) fn filled_with(mut self, mut history: History, file: &JsonLocation) -> Result<Self> {
        self.project.require_runnable()?;
        self.notes = migrate(&mut history, &mut self).map_err(|error| match file.place() {
            Some(place) => error.via("while migrating", &place),
            None => error,
        })?;
        for (index, birth) in history.births.into_iter().enumerate() {
            self.replay_birth(birth)
                .map_err(|error| misfit(error, &file.key("elements").index(index)))?;
        }
        self.journal.reserve_exact(history.journal.len());
        for (index, entry) in history.journal.into_iter().enumerate() {
            self.replay(entry)
                .map_err(|error| misfit(error, &file.key("journal").index(index)))?;
        }
        self.require_slots(file)?;
        Ok(self)
    }

    /// Fails for a pick that has no slot, which the next change of its build would drop.
    fn require_slots(&mut self, file: &JsonLocation) -> Result<()> {
        for element in self.elements().cloned().collect::<Vec<_>>() {
            let build = self.store().record(element.index()).build.clone();
            if build.picks.is_empty() {
                continue;
            }
            let holdings = self.reader().holdings(element.index())?;
            let Some(path) = build
                .picks
                .keys()
                .find(|path| holdings.slot(path).is_none())
            else {
                continue;
            };
            let message = format!(
                "`{}` has picks for `{path}`, but no such slot",
                element.id()
            );
            let finding = Diagnostic::error("reference.slot", message)
                .suggest(path, holdings.slots.iter().map(|slot| &slot.path));
            let entry = file.key("journal").index(self.last_write(&element, path));
            return Err(misfit(finding.into(), &entry));
        }
        Ok(())
    }

    fn last_write(&self, element: &Element, key: &str) -> usize {
        let is_it = |write: &Write| write.element == *element && write.change.key() == Some(key);
        let mut entries = self.journal.iter();
        entries
            .rposition(|entry| entry.writes.iter().any(is_it))
            .unwrap_or(0)
    }

    /// Opens a world in which one element was saved under an older version of its framework.
    pub(in crate::engine) fn with_older_element(
        project: &Project,
        seed: u64,
        birth: Birth,
        version: u64,
        location: &JsonLocation,
    ) -> Result<Self> {
        check_version(project, &birth.framework, version)?;
        let mut history = History::default();
        for (id, framework) in &project.rules().frameworks {
            history.versions.insert(id.clone(), framework.version());
        }
        history.versions.insert(birth.framework.clone(), version);
        history.births.push(birth);
        Self::new(project, seed).filled_with(history, location)
    }
}

/// A saved world's data as it is in the file.
pub(super) fn read(
    project: &Project,
    name: &str,
    contents: &[u8],
) -> Result<(JsonLocation, History)> {
    let (file, saved) = json::read_saved::<SavedWorld>(name, contents, FORMAT, project.limits())?;
    let mut history = History {
        seed: saved.seed,
        last_seen: saved.last_seen,
        ..History::default()
    };
    for (framework, version) in &saved.versions {
        if project.rules().frameworks.contains_key(framework) {
            let location = file.key("versions").key(framework);
            note_version(&mut history, project, framework, *version, &location)?;
        }
    }
    for (index, element) in saved.elements.into_iter().enumerate() {
        let location = file.key("elements").index(index);
        note_version(
            &mut history,
            project,
            &element.framework,
            element.version,
            &location,
        )?;
        history.births.push(Birth {
            framework: element.framework,
            id: element.id,
            inputs: element.inputs,
            rolls: element.rolls,
        });
    }
    for (index, entry) in saved.journal.into_iter().enumerate() {
        let location = file.key("journal").index(index);
        for (framework, version) in entry.versions() {
            note_version(&mut history, project, framework, version, &location)?;
        }
        history.journal.push(entry.into_entry(&location)?);
    }
    Ok((file, history))
}

/// All of a framework's elements in one file have the same version.
fn note_version(
    history: &mut History,
    project: &Project,
    framework: &str,
    version: u64,
    location: &JsonLocation,
) -> Result<()> {
    check_version(project, framework, version).map_err(|error| misfit(error, location))?;
    if let Some(other) = history.versions.insert(framework.to_owned(), version)
        && other != version
    {
        let message = format!("`{framework}` has both version {other} and {version}");
        return Err(location.error("save.damaged", message).into());
    }
    Ok(())
}

fn check_version(project: &Project, framework: &str, saved: u64) -> Result<()> {
    let current = project.rules().framework(framework)?.1.version();
    if saved > current {
        let message = format!(
            "this was saved under version {saved} of `{framework}`, which is newer than the \
             project's version {current}"
        );
        return Err(Diagnostic::error("save.version", message).into());
    }
    Ok(())
}

/// Points an error at the part of the file that today's rules have no place for.
fn misfit(error: Error, location: &JsonLocation) -> Error {
    let point_at_file = |mut finding: Diagnostic| {
        if let Some(advice) = advice_for(&finding.code) {
            finding = finding.hint(advice);
        }
        let rule = finding.place.clone();
        location.mark(finding.see("the rule", rule))
    };
    Error::invalid(
        error
            .into_diagnostics()
            .into_iter()
            .map(point_at_file)
            .collect(),
    )
}

fn advice_for(code: &str) -> Option<&'static str> {
    match code {
        "input.missing" => Some("give a new input a `defaultValue`, or a `default` in a migration"),
        "input.unknown" | "input.type" | "reference.field" | "reference.list"
        | "reference.modifier" | "reference.element" | "reference.slot" => Some(
            "if the rules have changed, a migration to the new `version` must `rename` or `remove` \
             this; for a column, under `rows`",
        ),
        _ => None,
    }
}
