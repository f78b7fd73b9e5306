//! From the files under `frameworks/` to one tree for each framework, with its extensions worked in.

use std::collections::HashMap;

use super::additions::Additions;
use super::alteration::{Edit, Operation};
use super::catalogue_changes::RowChange;
use super::conflicts::Conflicts;
use super::content_table::CONTENT_FROM;
use super::extension::Extension;
use crate::diagnostic::{Diagnostic, Findings, PathStep};
use crate::json::{Form, JsonLocation, Patchwork};

/// The keys whose members a layout can name.
const SHOWN_SECTIONS: [&str; 5] = ["inputs", "modifiers", "lists", "rows", "actions"];

/// One thing that a file contributes: a framework, all additions of an extension, or one change.
/// A project can be loaded with only its first few, which shows where a mistake comes in.
pub struct Increment {
    /// The root of its file.
    pub file: JsonLocation,
    pub location: JsonLocation,
    pub is_extension: bool,
}

/// What to load.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The `name` in the project's `rulekeeper.json`; empty without one.
    pub project_name: &'a str,
    /// Only so many count, from the first.
    pub most_increments: usize,
}

#[derive(Default)]
pub struct Assembly {
    pub frameworks: Vec<Assembled>,
    pub row_changes: Vec<RowChange>,
    /// In the order in which they apply.
    pub increments: Vec<Increment>,
    /// Some extension could not be worked in, so an unknown name may be in it.
    pub incomplete: bool,
}

pub struct Assembled {
    pub location: JsonLocation,
    /// Those of its row lists too.
    pub extensions: Vec<Extension>,
    pub lacks_names: bool,
}

struct Assembler<'a> {
    assembly: Assembly,
    /// By the position of each framework that is extended.
    trees: HashMap<usize, Patchwork>,
    /// By id.
    positions: HashMap<String, usize>,
    conflicts: Conflicts,
    is_complete: bool,
    project_name: &'a str,
    findings: &'a mut Findings,
}

/// `files` come lowest layer first, and `is_complete` says whether those are all.
pub fn assemble(
    files: Vec<JsonLocation>,
    is_complete: bool,
    scope: Scope<'_>,
    findings: &mut Findings,
) -> Assembly {
    let mut assembler = Assembler {
        assembly: Assembly::default(),
        trees: HashMap::new(),
        positions: HashMap::new(),
        conflicts: Conflicts::default(),
        is_complete,
        project_name: scope.project_name,
        findings,
    };
    // An extension may come before its framework, so all frameworks are gathered first.
    let mut extensions = Vec::new();
    for file in files {
        let left = scope
            .most_increments
            .saturating_sub(assembler.assembly.increments.len());
        assembler.assembly.increments.extend(increments_of(&file));
        if left == 0 {
            continue;
        }
        if file.key("extends").exists() {
            extensions.push((file, left - 1));
        } else {
            assembler.add_framework(file);
        }
    }
    for (file, most_changes) in extensions {
        if assembler.extend(file, most_changes).is_none() {
            assembler.assembly.incomplete = true;
        }
    }
    assembler.finish()
}

fn increments_of(file: &JsonLocation) -> Vec<Increment> {
    let is_extension = file.key("extends").exists();
    let mut locations = vec![file.key(if is_extension { "extends" } else { "id" })];
    if is_extension {
        let changes = file.key("change").items().unwrap_or_default();
        locations.extend(changes.iter().map(|change| change.key("at")));
    }
    let increment = |location| Increment {
        file: file.clone(),
        location,
        is_extension,
    };
    locations.into_iter().map(increment).collect()
}

impl Assembler<'_> {
    fn add_framework(&mut self, location: JsonLocation) {
        match location.key("id").text() {
            Some(id) => {
                _ = self
                    .positions
                    .entry(id.to_owned())
                    .or_insert(self.assembly.frameworks.len())
            }
            None => self.is_complete = false,
        }
        self.assembly.frameworks.push(Assembled {
            location,
            extensions: Vec::new(),
            lacks_names: false,
        });
    }

    /// Works one extension in. It gives `None` if its framework is not known.
    fn extend(&mut self, file: JsonLocation, most_changes: usize) -> Option<()> {
        let extends = file.key("extends");
        let extension = Extension::read(file, self.project_name, self.findings);
        let (position, start) = self.target(&extends)?;
        let framework = &mut self.assembly.frameworks[position];
        let Some(mut extension) = extension else {
            framework.lacks_names = true;
            return None;
        };
        self.findings
            .extend(check_version(&extension, framework, &start));
        let tree = self.trees.get_mut(&position)?;
        let additions = Additions {
            tree,
            start: &start,
            row_changes: &mut self.assembly.row_changes,
            findings: self.findings,
        };
        framework.lacks_names |= !additions.add(&extension);

        let changes = std::mem::take(&mut extension.change);
        for (index, alteration) in changes.iter().enumerate().take(most_changes) {
            let edit = Edit::of(alteration, extension.location.key("change").index(index));
            let applied = edit.and_then(|edit| self.alter(&edit, position, &start, &mut extension));
            self.findings.keep(applied);
        }
        self.assembly.frameworks[position]
            .extensions
            .push(extension);
        Some(())
    }

    /// The position of the framework that `extends` names, and the path to the row list if it names
    /// one. That framework has a tree from then on.
    fn target(&mut self, extends: &JsonLocation) -> Option<(usize, Vec<PathStep>)> {
        let id = extends.text()?;
        let (owner, list) = match id.rsplit_once('.') {
            Some((owner, list)) if !self.positions.contains_key(id) => (owner, Some(list)),
            _ => (id, None),
        };
        let Some(&position) = self.positions.get(owner) else {
            if self.is_complete {
                let mut known: Vec<&String> = self.positions.keys().collect();
                known.sort();
                let finding = extends.error(
                    "reference.framework",
                    format!("there is no framework `{owner}`"),
                );
                let hint =
                    "a framework of another project needs that in the `uses` of `rulekeeper.json`";
                self.findings.push(finding.suggest(owner, known).hint(hint));
            }
            return None;
        };
        if !self.trees.contains_key(&position) {
            self.trees.insert(
                position,
                Patchwork::of(&self.assembly.frameworks[position].location)?,
            );
        }
        let Some(list) = list else {
            return Some((position, Vec::new()));
        };
        let path = ["rows", list].map(|key| PathStep::Key(key.to_owned()));
        let tree = &self.trees[&position];
        if tree.form(&path) != Some(Form::Object) {
            let finding = extends.error(
                "reference.list",
                format!("`{owner}` has no row list `{list}`"),
            );
            self.findings
                .push(finding.suggest(list, tree.names(&path[..1])));
            return None;
        }
        Some((position, path.into()))
    }

    fn alter(
        &mut self,
        edit: &Edit,
        position: usize,
        start: &[PathStep],
        extension: &mut Extension,
    ) -> Result<(), Diagnostic> {
        // A catalogue's id is unique in the project, and its rows may be in a file of their own.
        if let Some(change) = RowChange::of_edit(edit) {
            self.assembly.row_changes.push(change);
            self.conflicts.note(edit.names.clone(), edit);
            return Ok(());
        }
        if start.is_empty() && self.is_about_a_table_row(edit, position, extension) {
            let change = RowChange::of_preset(&extension.extends, edit);
            self.assembly.row_changes.push(change);
            let path = [position.to_string()].into_iter().chain(edit.names.clone());
            self.conflicts.note(path.collect(), edit);
            return Ok(());
        }
        let mut path = vec![position.to_string()];
        for step in start {
            if let PathStep::Key(key) = step {
                path.push(key.clone());
            }
        }
        path.extend(edit.names.iter().cloned());
        if let Some(tree) = self.trees.get_mut(&position)
            && let Err(finding) = edit.apply(tree, start, &extension.extends)
        {
            return Err(finding.see(
                "an earlier change there",
                self.conflicts.cause_of_dead_end(&path),
            ));
        }
        self.conflicts.note(path, edit);
        if let ([section, name], Operation::Remove) = (&edit.names[..], edit.operation)
            && SHOWN_SECTIONS.contains(&section.as_str())
        {
            extension.removed.push(name.clone());
            if section == "actions" {
                extension.removed_actions.push(name.clone());
            }
        }
        Ok(())
    }

    /// Whether a path leads through `content` to an id that only a table of presets can have.
    fn is_about_a_table_row(&self, edit: &Edit, position: usize, extension: &Extension) -> bool {
        let [section, id, ..] = &edit.names[..] else {
            return false;
        };
        let framework = &self.assembly.frameworks[position];
        let extensions = framework.extensions.iter().chain([extension]);
        let mut files = extensions
            .map(|it| &it.location)
            .chain([&framework.location]);
        let content = [PathStep::Key(section.clone())];
        section == "content"
            && files.any(|file| file.key(CONTENT_FROM).exists())
            && self.trees[&position].step_to(&content, id).is_none()
    }

    fn finish(mut self) -> Assembly {
        for (position, framework) in self.assembly.frameworks.iter_mut().enumerate() {
            if let Some(tree) = self.trees.remove(&position) {
                framework.location = tree.finish();
            }
        }
        self.findings.extend(self.conflicts.warnings());
        self.assembly
    }
}

/// A saved world notes one version for each layer and framework, so only one file may have it.
fn check_version(
    extension: &Extension,
    framework: &Assembled,
    start: &[PathStep],
) -> Option<Diagnostic> {
    let version = extension.location.key("version");
    extension.version?;
    if !start.is_empty() {
        let message = "rows have no version: give it to an extension of their owner, with `rows` in its migrations";
        return Some(version.error("extension.declaration", message));
    }
    let height = |location: &JsonLocation| location.place().map(|place| place.height());
    let with_versions = framework
        .extensions
        .iter()
        .filter(|other| other.version.is_some());
    let mut others = with_versions
        .map(|other| &other.location)
        .chain([&framework.location]);
    let other = others.find(|other| height(other) == height(&version))?;
    let message = format!(
        "this project has one version for `{}`, and it belongs in another file",
        extension.extends
    );
    Some(
        version
            .error("extension.declaration", message)
            .see("that file", other.key("version").place()),
    )
}
