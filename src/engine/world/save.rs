//! A world to JSON, and back by replaying its journal.

use std::collections::BTreeMap;

use serde::Serialize;

use super::build::no_longer_legal;
use super::history::History;
use super::migrate::migrate;
use super::play::World;
use super::save_format::{FORMAT, SavedElement, SavedEntry, SavedWorld};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::accept_inputs;
use crate::engine::project::Project;
use crate::engine::runtime::Birth;
use crate::engine::state::Write;
use crate::json::{self, JsonLocation};
use crate::value::Element;

impl World {
    /// The world as the JSON that [`load`](Self::load) and the command read. It fails only if that
    /// would be too large to load.
    pub fn save(&self) -> Result<String> {
        self.save_with("")
    }

    /// `more` is further members of the file's object, each after a comma.
    pub(super) fn save_with(&self, more: &str) -> Result<String> {
        let rules = self.project.rules();
        let version_of = |id: &str| {
            rules
                .frameworks
                .get(id)
                .map_or(1, |framework| framework.version())
        };
        let elements = self.births.iter().cloned().map(
            |Birth {
                 framework,
                 id,
                 inputs,
                 rolls,
             }| SavedElement {
                version: version_of(&framework),
                framework,
                id,
                inputs,
                rolls,
            },
        );
        let (elements, journal) = (
            lines(elements),
            lines(
                self.journal
                    .iter()
                    .map(|entry| SavedEntry::new(entry, version_of)),
            ),
        );
        let raised = rules
            .frameworks
            .values()
            .filter(|framework| framework.version() > 1);
        let versions: BTreeMap<&str, u64> = raised
            .map(|framework| (framework.id.as_str(), framework.version()))
            .collect();
        let versions = if versions.is_empty() {
            String::new()
        } else {
            format!("\n  \"versions\": {},", serde_json::json!(versions))
        };
        let head = format!(
            "\n  \"format\": {FORMAT},\n  \"seed\": {},{versions}",
            self.seed
        );
        let text =
            format!("{{{head}\n  \"elements\": {elements},\n  \"journal\": {journal}{more}\n}}\n");
        if text.len() > rules.limits.save_bytes {
            let message = format!(
                "the saved world would be larger than the limit of {} bytes",
                rules.limits.save_bytes
            );
            return Err(Diagnostic::error("limit.file-size", message).into());
        }
        Ok(text)
    }

    /// Opens a saved world. `name` is what diagnostics call the file.
    ///
    /// It is migrated to the frameworks' versions, and recorded writes are applied; no action is run again.
    /// Inputs that today's rules would refuse
    /// still open, and [`warnings`](Self::warnings) names them.
    pub fn load(project: &Project, name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        let (location, history) = read(project, name, contents.as_ref())?;
        Self::of_history(project, history, &location)
    }

    pub(super) fn of_history(
        project: &Project,
        mut history: History,
        location: &JsonLocation,
    ) -> Result<Self> {
        let mut world = Self::new(project, history.seed);
        world.notes =
            migrate(&mut history, &mut world).map_err(|error| or_in_file(error, location))?;
        for (index, birth) in history.births.into_iter().enumerate() {
            world
                .replay_birth(birth)
                .map_err(|error| misfit(error, &location.key("elements").index(index)))?;
        }
        world.journal.reserve_exact(history.journal.len());
        for (index, entry) in history.journal.into_iter().enumerate() {
            world
                .replay(entry)
                .map_err(|error| misfit(error, &location.key("journal").index(index)))?;
        }
        world.require_slots(location).map(|()| world)
    }

    /// The next change of a build would drop a pick that has no slot.
    fn require_slots(&mut self, location: &JsonLocation) -> Result<()> {
        let picking = self
            .store
            .elements()
            .filter(|record| !record.build.picks.is_empty());
        for (element, build) in picking
            .map(|record| (record.element.clone(), record.build.clone()))
            .collect::<Vec<_>>()
        {
            let holdings = self.machine().holdings(element.index())?;
            if let Some(path) = build
                .picks
                .keys()
                .find(|path| holdings.slot(path).is_none())
            {
                let finding = Diagnostic::error(
                    "reference.slot",
                    format!(
                        "`{}` has picks for `{path}`, but no such slot",
                        element.id()
                    ),
                );
                let finding = finding.suggest(path, holdings.slots.iter().map(|slot| &slot.path));
                return Err(misfit(
                    finding.into(),
                    &location
                        .key("journal")
                        .index(self.last_write(&element, path)),
                ));
            }
        }
        Ok(())
    }

    fn last_write(&self, element: &Element, key: &str) -> usize {
        let is_it = |write: &Write| write.element == *element && write.change.key() == Some(key);
        self.journal
            .iter()
            .rposition(|entry| entry.writes.iter().any(is_it))
            .unwrap_or(0)
    }

    /// Opens a world in which one element was saved under an older version of its framework.
    pub(crate) fn of_older_element(
        project: &Project,
        seed: u64,
        birth: Birth,
        version: u64,
        location: &JsonLocation,
    ) -> Result<Self> {
        let current = project
            .rules()
            .frameworks
            .values()
            .map(|framework| (framework.id.clone(), framework.version()));
        let versions = current
            .chain([(birth.framework.clone(), version)])
            .collect();
        check_version(project, &birth.framework, version)?;
        Self::of_history(
            project,
            History {
                seed,
                versions,
                births: vec![birth],
                ..History::default()
            },
            location,
        )
    }

    /// Where its elements' inputs break the rules, which happens when the rules have become
    /// stricter since they were saved. An [`edit`](Self::edit) mends that. It also says if the world was migrated.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let living = self.store.own().iter().filter(|record| !record.deleted);
        let problems = living.flat_map(|record| {
            let accepted = accept_inputs(
                &self.project.rules().frameworks[record.framework],
                &record.inputs,
                &record.rolls,
            );
            accepted
                .problems
                .into_iter()
                .map(|(_, problem)| no_longer_legal(&record.element, problem))
        });
        self.notes.iter().cloned().chain(problems).collect()
    }
}

/// A saved world's data as it is in the file.
pub(super) fn read(
    project: &Project,
    name: &str,
    contents: &[u8],
) -> Result<(JsonLocation, History)> {
    let (location, saved) =
        json::read_saved::<SavedWorld>(name, contents, FORMAT, &project.rules().limits)?;
    let mut history = History {
        seed: saved.seed,
        last_seen: saved.last_seen,
        ..History::default()
    };
    let mut note_version = |framework: &str, version: u64, location: &JsonLocation| {
        check_version(project, framework, version).map_err(|error| misfit(error, location))?;
        match history
            .versions
            .insert(framework.to_owned(), version)
            .filter(|other| *other != version)
        {
            Some(other) => Err(Error::from(location.error(
                "save.damaged",
                format!("`{framework}` has both version {other} and {version}"),
            ))),
            None => Ok(()),
        }
    };
    for (framework, version) in saved
        .versions
        .iter()
        .filter(|(id, _)| project.rules().frameworks.contains_key(*id))
    {
        note_version(
            framework,
            *version,
            &location.key("versions").key(framework),
        )?;
    }
    for (
        index,
        SavedElement {
            framework,
            version,
            id,
            inputs,
            rolls,
        },
    ) in saved.elements.into_iter().enumerate()
    {
        note_version(&framework, version, &location.key("elements").index(index))?;
        history.births.push(Birth {
            framework,
            id,
            inputs,
            rolls,
        });
    }
    for (index, entry) in saved.journal.into_iter().enumerate() {
        let location = location.key("journal").index(index);
        entry
            .versions()
            .try_for_each(|(framework, version)| note_version(framework, version, &location))?;
        history.journal.push(entry.into_entry(&location)?);
    }
    Ok((location, history))
}

fn or_in_file(error: Error, location: &JsonLocation) -> Error {
    location
        .place()
        .iter()
        .fold(error, |error, place| error.via("while migrating", place))
}

/// A JSON array with one item a line, so that a journal reads and diffs well.
fn lines(items: impl Iterator<Item = impl Serialize>) -> String {
    let items: Vec<String> = items
        .map(|item| serde_json::to_string(&item).unwrap_or_default())
        .collect();
    if items.is_empty() {
        "[]".to_owned()
    } else {
        format!("[\n    {}\n  ]", items.join(",\n    "))
    }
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
fn misfit(error: Error, location: &JsonLocation) -> Error {
    let findings = error.into_diagnostics().into_iter().map(|finding| match finding.code.as_str() {
        "input.missing" => finding.hint("give a new input a `defaultValue`, or a `default` in a migration"),
        "input.unknown" | "input.type" | "reference.field" | "reference.list" | "reference.modifier"
        | "reference.element" | "reference.slot" => finding
            .hint("if the rules have changed, a migration to the new `version` must `rename` or `remove` this; for a column, under `rows`"),
        _ => finding,
    });
    Error::invalid(
        findings
            .map(|finding| location.mark(finding.clone().see("the rule", finding.place)))
            .collect(),
    )
}
