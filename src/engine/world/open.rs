//! From a saved world's JSON to the world, by migrating and replaying its history.

use super::elements::World;
use super::history::{History, StartingPoint, Undone};
use super::last_seen;
use super::last_written::LastWritten;
use super::layers::{needs_layers, opened_without};
use super::migrate::migrate;
use super::save_format::{FORMAT, SavedElement, SavedEntry, SavedWorld};
use crate::diagnostic::{Diagnostic, Error, Place, Result};
use crate::engine::project::Project;
use crate::engine::runtime::Birth;
use crate::engine::state::Write;
use crate::json::{JsonLocation, LargeFile};
use crate::limits::Limits;
use crate::value::{Element, Values};

/// Reading a file, and then replaying it, may each take so many times the largest file's size.
const MEMORY_FOR_EACH_BYTE: usize = 10;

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
    pub(super) fn filled_with(self, history: History, file: &JsonLocation) -> Result<Self> {
        self.project.require_runnable()?;
        let absent = self.project.absent_layers(&history.versions.layers);
        let mut world = self
            .replayed(history, file)
            .map_err(|error| needs_layers(error, &absent, file))?;
        world.notes.extend(opened_without(&absent, file));
        world.absent_layers = absent;
        Ok(world)
    }

    fn replayed(mut self, mut history: History, file: &JsonLocation) -> Result<Self> {
        let memory = OpeningMemory::new(self.project.limits());
        self.notes = migrate(&mut history, &mut self).map_err(|error| match file.place() {
            Some(place) => error.via("while migrating", &place),
            None => error,
        })?;
        self.replay_history(history, |list, index, result| {
            result.map_err(|error| misfit(error, &file.key(list).index(index)))?;
            memory.check(file)
        })?;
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

    /// Opens a world in which one element was saved under an older version of its framework. In a
    /// layer that extends the framework under a version of its own, it is that version.
    pub(in crate::engine) fn with_older_element(
        project: &Project,
        seed: u64,
        birth: Birth,
        version: u64,
        location: &JsonLocation,
    ) -> Result<Self> {
        let mut history = History::default();
        let versions = &mut history.versions;
        for (id, framework) in &project.rules().frameworks {
            versions.frameworks.insert(id.clone(), framework.version());
        }
        versions.layers = project.layer_versions();
        let place = location.place();
        let layer = place
            .as_ref()
            .and_then(Place::layer_name)
            .unwrap_or(&project.0.name);
        let of_layer = versions.layers.get_mut(layer);
        if let Some(of_extension) = of_layer.and_then(|it| it.get_mut(&birth.framework)) {
            *of_extension = version;
            project.check_layer_versions(&versions.layers, location)?;
        } else {
            check_version(project, &birth.framework, version)?;
            versions.frameworks.insert(birth.framework.clone(), version);
        }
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
    let memory = OpeningMemory::new(project.limits());
    let (file, saved) = LargeFile::open::<SavedWorld>(name, contents, FORMAT, project.limits())?;
    let mut history = History {
        seed: saved.seed,
        births: Vec::with_capacity(saved.elements.len()),
        journal: Vec::with_capacity(saved.journal.len()),
        ..History::default()
    };
    if !saved.layers.is_empty() {
        file.for_each("layers", |versions, name, _| {
            history.versions.layers.insert(name.to_owned(), versions);
            Ok(())
        })?;
    }
    project.check_layer_versions(&history.versions.layers, file.root())?;
    let absent = project.absent_layers(&history.versions.layers);
    let history = read_history(project, &file, &saved, history, &memory)
        .map_err(|error| needs_layers(error, &absent, file.root()))?;
    Ok((file.root().clone(), history))
}

/// Fills a history with the versions, the elements and the journal of a file.
fn read_history(
    project: &Project,
    file: &LargeFile,
    saved: &SavedWorld,
    mut history: History,
    memory: &OpeningMemory,
) -> Result<History> {
    for (framework, version) in &saved.versions {
        if project.rules().frameworks.contains_key(framework) {
            let location = file.root().key("versions").key(framework);
            note_version(&mut history, project, framework, *version, &location)?;
        }
    }
    file.for_each("elements", |element: SavedElement, _, location| {
        note_version(
            &mut history,
            project,
            &element.framework,
            element.version,
            location,
        )?;
        let (position, birth) = element.into_birth();
        history.births.push(birth);
        history.birth_positions.push(position);
        memory.check(location)
    })?;
    history.start = StartingPoint {
        length: saved.start.len(),
        dice_position: saved.dice,
        forgotten: saved
            .forgotten
            .iter()
            .map(|(framework, &count)| (framework.clone(), count as usize))
            .collect(),
    };
    let mut last_written = LastWritten::default();
    for list in ["start", "journal"] {
        file.for_each(list, |entry: SavedEntry, _, location| {
            for (framework, version) in entry.versions() {
                note_version(&mut history, project, framework, version, location)?;
            }
            let mut entry = entry.into_entry(location)?;
            // Format 1 has every value whole, which may not fit into memory.
            for write in &mut entry.writes {
                last_written
                    .shorten(write)
                    .map_err(|finding| location.mark(finding))?;
            }
            history.journal.push(entry);
            memory.check(location)
        })?;
    }
    history.undone = read_undone(file, memory)?;
    if saved.last_seen.is_some() {
        file.for_each("lastSeen", |fields: Values, name, location| {
            history.last_seen.insert(name.to_owned(), fields);
            memory.check(location)
        })?;
        history.notes.extend(last_seen::check(
            &mut history.last_seen,
            &file.root().key("lastSeen"),
        ));
    }
    Ok(history)
}

/// Only `redo` holds it against the rules, so that a world opens whatever has been undone in it.
fn read_undone(file: &LargeFile, memory: &OpeningMemory) -> Result<Undone> {
    let mut undone = Undone::default();
    file.for_each("undone", |entry: SavedEntry, _, location| {
        undone.entries.push(entry.into_entry(location)?);
        memory.check(location)
    })?;
    file.for_each("undoneElements", |element: SavedElement, _, location| {
        undone.births.push(element.into_birth());
        memory.check(location)
    })?;
    Ok(undone)
}

/// Stops the reading or the replaying of a file that takes far more memory than its size suggests,
/// if the limits have a gauge.
struct OpeningMemory {
    gauge: fn() -> isize,
    start: isize,
    allowed: usize,
}

impl OpeningMemory {
    fn new(limits: &Limits) -> Self {
        let gauge = limits.memory_gauge.unwrap_or(|| 0);
        let largest_file = limits.save_bytes.max(Limits::default().save_bytes);
        Self {
            gauge,
            start: gauge(),
            allowed: largest_file.saturating_mul(MEMORY_FOR_EACH_BYTE),
        }
    }

    fn check(&self, location: &JsonLocation) -> Result<()> {
        let held = (self.gauge)().wrapping_sub(self.start);
        if usize::try_from(held).is_ok_and(|held| held > self.allowed) {
            let message = format!(
                "opening this world takes more than {} MiB of memory",
                self.allowed >> 20
            );
            return Err(location.error("limit.memory", message).into());
        }
        Ok(())
    }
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
    if let Some(other) = history
        .versions
        .frameworks
        .insert(framework.to_owned(), version)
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
