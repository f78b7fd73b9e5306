//! What today's rules make of a saved world, beside what it was when it was saved.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::effect_targets::keys_to_labels;
use super::elements::World;
use super::history::History;
use super::last_seen::Fields;
use super::last_written::LastWritten;
use super::layers::LayerChange;
use super::open::read;
use super::saved_value::{dereference, reference};
use super::sheet::Effort;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{Frameworks, Migration, Pending, Versions};
use crate::engine::project::Project;
use crate::engine::runtime::Birth;
use crate::engine::state::{Change, Entry, Request};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

/// How a world differs under other rules than it was saved under.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The layers that have come, gone or got a new version.
    pub layers: Vec<LayerChange>,
    /// One for each living element.
    pub elements: Vec<ElementChanges>,
    /// Whether the earlier derived values of every element were known. Where they were not, only
    /// stored ones are compared.
    pub compares_derived: bool,
    /// The rules that fail now, and the inputs and decisions that they no longer allow.
    pub diagnostics: Vec<Diagnostic>,
}

/// How one element differs.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ElementChanges {
    /// The element's id.
    pub element: String,
    /// What messages call it.
    pub name: String,
    /// Its framework's version before.
    pub from_version: u64,
    /// Its framework's version now.
    pub to_version: u64,
    /// Each field that differs.
    pub changes: Vec<Difference>,
}

/// How one field differs.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// Its name. That of a row's field is `row.column`.
    pub field: String,
    /// Its earlier name, if it had another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// Its earlier value; `None` for a new field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// Its value now; `None` for one that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

impl World {
    /// As [`load`](Self::load), and tells which values differ from when it was saved.
    pub fn load_and_compare(
        project: &Project,
        name: &str,
        contents: impl AsRef<[u8]>,
    ) -> Result<(Self, Comparison)> {
        let (file, history) = read(project, name, contents.as_ref())?;
        Self::new(project, history.seed).filled_and_compared(history, &file)
    }

    /// Puts a live world under other rules, and tells which values differ. If it does not open with
    /// them, it keeps the old ones. Handles to elements and the plugins' data stay.
    pub fn reload(&mut self, project: &Project) -> Result<Comparison> {
        let saved = self.save_with_values_within(u64::MAX)?;
        let (file, history) = read(project, "the world", saved.as_bytes())?;
        let (world, comparison) = self
            .successor(project)
            .filled_and_compared(history, &file)?;
        // The comparison takes a rule that was stopped for one that fails.
        crate::stop::check()?;
        *self = world;
        Ok(comparison)
    }

    fn filled_and_compared(
        self,
        mut history: History,
        file: &JsonLocation,
    ) -> Result<(Self, Comparison)> {
        let project = self.project.clone();
        let frameworks = &project.rules().frameworks;
        let versions = history.versions.clone();
        let under_todays_names = |data: BTreeMap<String, Values>| -> BTreeMap<String, Earlier> {
            let data = data.into_iter();
            data.map(|(name, fields)| renamed(&name, fields, frameworks, &versions))
                .collect()
        };
        let mut seen = under_todays_names(std::mem::take(&mut history.last_seen));
        let mut stored = history.clone();
        keys_to_labels(&mut stored, frameworks);
        let mut stored = under_todays_names(stored_data(&stored.births, &stored.journal)?);
        let mut world = self.filled_with(history, file)?;
        let stored_now = stored_data(&world.births, world.start.iter().chain(&world.journal))?;

        // The comparison itself tells of the migration, and of the layers that are gone.
        world
            .notes
            .retain(|note| !matches!(&*note.code, "save.migrated" | "save.layer"));
        world.absent_layers.clear();
        let mut diagnostics = world.warnings();
        let mut elements = Vec::new();
        let mut effort = Effort::within(u64::MAX, &world);
        let mut compares_derived = true;
        for element in world.elements().cloned().collect::<Vec<_>>() {
            let mut changes = Vec::new();
            let was_seen = seen.contains_key(&reference(&element));
            compares_derived &= was_seen;
            let before = if was_seen { &mut seen } else { &mut stored };
            for (part, mut after) in world.fields(&element, &mut effort, &mut diagnostics)? {
                let name = reference(&part);
                if !was_seen {
                    after = stored_now
                        .get(&name)
                        .into_iter()
                        .flat_map(Clone::clone)
                        .collect();
                }
                let prefix = if part == element {
                    String::new()
                } else {
                    format!("{}.", part.id())
                };
                changes.extend(differences(
                    before.remove(&name).unwrap_or_default(),
                    after,
                    &prefix,
                ));
            }
            diagnostics.extend(
                world
                    .build_warnings(&element)
                    .unwrap_or_else(Error::into_diagnostics),
            );
            elements.push(ElementChanges {
                element: element.id().to_owned(),
                name: world.store().record(element.index()).name.to_string(),
                from_version: versions
                    .frameworks
                    .get(element.framework())
                    .copied()
                    .unwrap_or(1),
                to_version: frameworks[element.framework()].version(),
                changes,
            });
        }
        Ok((
            world,
            Comparison {
                layers: project.layer_changes(&versions.layers),
                elements,
                compares_derived,
                diagnostics,
            },
        ))
    }
}

/// By `framework/id`: the inputs, and over them the writes.
fn stored_data<'a>(
    births: &[Birth],
    journal: impl IntoIterator<Item = &'a Entry>,
) -> Result<BTreeMap<String, Values>> {
    let mut data: BTreeMap<String, Values> = BTreeMap::new();
    for birth in births {
        data.insert(
            format!("{}/{}", birth.framework, birth.id),
            birth.inputs.clone(),
        );
    }
    let mut written = LastWritten::default();
    for entry in journal {
        if let Request::Edit { inputs } = &entry.request {
            data.entry(reference(&entry.element))
                .or_default()
                .extend(inputs.clone());
        }
        for write in &entry.writes {
            written.follow(write)?;
            if let Change::Create { inputs, .. }
            | Change::RowAdd {
                columns: inputs, ..
            } = &write.change
            {
                data.insert(
                    reference(write.change.row().unwrap_or(&write.element)),
                    inputs.clone(),
                );
            }
        }
    }
    for ((subject, key), value) in written.into_values() {
        data.entry(reference(&subject))
            .or_default()
            .insert(key, value);
    }
    Ok(data)
}

/// By today's name of a field: its name and its value then.
type Earlier = IndexMap<String, (String, Value)>;

/// An element's or a row's earlier fields under today's names, and its own name today.
fn renamed(
    name: &str,
    fields: Values,
    frameworks: &Frameworks,
    versions: &Versions,
) -> (String, Earlier) {
    let element = dereference(name);
    let rows = element
        .framework()
        .rsplit_once('.')
        .filter(|(owner, _)| frameworks.contains_key(*owner));
    let (owner, mut list) = rows.map_or((element.framework(), None), |(owner, list)| {
        (owner, Some(list))
    });
    let mut parts: Vec<&Migration> = Vec::new();
    for Pending { migration, .. } in frameworks
        .get(owner)
        .into_iter()
        .flat_map(|framework| framework.migrations_since(versions))
    {
        list = list.map(|list| migration.key(list).unwrap_or(list));
        if let Some(part) = list.map_or(Some(migration), |list| migration.rows.get(list)) {
            parts.push(part);
        }
    }
    let today = |key: &String| {
        parts.iter().fold(key.clone(), |key, part| {
            part.rename.get(&key).cloned().unwrap_or(key)
        })
    };
    let fields = fields
        .into_iter()
        .map(|(key, value)| (today(&key), (key, value)))
        .collect();
    (
        list.map_or(name.to_owned(), |list| {
            format!("{owner}.{list}/{}", element.id())
        }),
        fields,
    )
}

fn differences(mut before: Earlier, after: Fields, prefix: &str) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (key, value) in after.clone() {
        // A rename may have meant a slot of the same name as this field.
        let name = before.get_index_of(&key).or_else(|| {
            before
                .iter()
                .position(|(new_key, (old_key, _))| *old_key == key && !after.contains_key(new_key))
        });
        let (old_key, old) = name
            .and_then(|position| before.swap_remove_index(position))
            .map(|(_, old)| old)
            .unzip();
        let renamed_from = old_key
            .filter(|old_key| *old_key != key)
            .map(|old_key| format!("{prefix}{old_key}"));
        // The file has an element as its id, so both are compared as JSON.
        if renamed_from.is_some()
            || old
                .as_ref()
                .is_none_or(|old| old.quoted() != value.quoted())
        {
            differences.push(Difference {
                field: format!("{prefix}{key}"),
                renamed_from,
                before: old,
                after: Some(value),
            });
        }
    }
    before.sort_keys();
    let gone = |(key, value)| Difference {
        field: format!("{prefix}{key}"),
        renamed_from: None,
        before: Some(value),
        after: None,
    };
    differences
        .into_iter()
        .chain(before.into_values().map(gone))
        .collect()
}
