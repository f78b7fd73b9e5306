//! What today's rules make of a saved world, beside what it was when it was saved.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::history::History;
use super::migrate::pending;
use super::play::World;
use super::save::read;
use super::saved_value::{dereference, reference};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Frameworks, Migration};
use crate::engine::project::Project;
use crate::engine::state::{Change, Request};
use crate::value::{Element, Value, Values};

pub struct Preview {
    pub world: World,
    pub elements: Vec<ElementPreview>,
    /// Whether the file told what its derived values were.
    pub compares_derived: bool,
    /// Rules that fail, and decisions that they no longer allow.
    pub findings: Vec<Diagnostic>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ElementPreview {
    pub element: String,
    pub name: String,
    pub from_version: u64,
    pub to_version: u64,
    pub changes: Vec<Difference>,
}

/// A row's field is named `row.column`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub field: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// `None` for a new field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// `None` for one that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

type Fields = IndexMap<String, Value>;

impl World {
    /// As `save`, with each element's fields for later previews, if the file has room for them.
    pub(crate) fn save_with_sheets(&mut self) -> Result<String> {
        let mut ran_away = false;
        let mut lines = Vec::new();
        for element in self.elements().cloned().collect::<Vec<_>>() {
            for (part, fields) in self.fields(&element, &mut ran_away, &mut Vec::new())? {
                lines.push(format!(
                    "\n    {}: {}",
                    Value::from(reference(&part)).quoted(),
                    serde_json::json!(fields)
                ));
            }
        }
        self.save_with(&format!(",\n  \"lastSeen\": {{{}\n  }}", lines.join(",")))
            .or_else(|_| self.save())
    }

    /// The fields of an element, and then of each of its rows.
    fn fields(
        &mut self,
        element: &Element,
        ran_away: &mut bool,
        errors: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(Element, Fields)>> {
        let sheet = self.sheet_until(element, ran_away)?;
        errors.extend(sheet.errors);
        let own = sheet
            .values
            .into_iter()
            .chain(sheet.modifiers)
            .chain(sheet.lists)
            .collect();
        let rows = sheet
            .rows
            .into_iter()
            .flat_map(|(_, rows)| rows)
            .map(|(row, sheet)| (row, sheet.values.into_iter().collect()));
        Ok([(element.clone(), own)].into_iter().chain(rows).collect())
    }

    pub(crate) fn preview(project: &Project, name: &str, contents: &[u8]) -> Result<Preview> {
        let (location, mut history) = read(project, name, contents)?;
        let (frameworks, versions) = (&project.rules().frameworks, history.versions.clone());
        let compares_derived = history.last_seen.is_some();
        let before = history
            .last_seen
            .take()
            .unwrap_or_else(|| stored_data(&history));
        let mut world = Self::of_history(project, history, &location)?;
        let stored_now = stored_data(&History {
            births: world.births.clone(),
            journal: world.journal.clone(),
            ..History::default()
        });
        let mut before: BTreeMap<String, _> = before
            .into_iter()
            .map(|(name, fields)| renamed(&name, fields, frameworks, &versions))
            .collect();

        world.notes.clear();
        let (mut elements, mut findings, mut ran_away) = (Vec::new(), world.warnings(), false);
        for element in world.elements().cloned().collect::<Vec<_>>() {
            let mut changes = Vec::new();
            for (part, mut after) in world.fields(&element, &mut ran_away, &mut findings)? {
                if !compares_derived {
                    after = stored_now
                        .get(&reference(&part))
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
                    before.remove(&reference(&part)).unwrap_or_default(),
                    after,
                    &prefix,
                ));
            }
            findings.extend(
                world
                    .build_warnings(&element)
                    .unwrap_or_else(|error| error.into_diagnostics()),
            );
            elements.push(ElementPreview {
                element: element.id().to_owned(),
                name: world.store.record(element.index()).name.to_string(),
                from_version: versions.get(element.framework()).copied().unwrap_or(1),
                to_version: frameworks[element.framework()].version(),
                changes,
            });
        }
        Ok(Preview {
            world,
            elements,
            compares_derived,
            findings,
        })
    }
}

/// By `framework/id`: the inputs, and over them the writes.
fn stored_data(history: &History) -> BTreeMap<String, Values> {
    let mut inputs: BTreeMap<String, Values> = BTreeMap::new();
    let mut written = Vec::new();
    inputs.extend(history.births.iter().map(|birth| {
        (
            format!("{}/{}", birth.framework, birth.id),
            birth.inputs.clone(),
        )
    }));
    for entry in &history.journal {
        if let Request::Edit { inputs: edited } = &entry.request {
            inputs
                .entry(reference(&entry.element))
                .or_default()
                .extend(edited.clone());
        }
        for write in &entry.writes {
            let subject = reference(write.change.row().unwrap_or(&write.element));
            match &write.change {
                Change::Create { inputs: given, .. } | Change::RowAdd { columns: given, .. } => {
                    drop(inputs.insert(subject, given.clone()))
                }
                Change::Set { key, value }
                | Change::RowSet {
                    column: key, value, ..
                } => written.push((subject, key, value)),
                _ => {}
            }
        }
    }
    for (subject, key, value) in written {
        inputs
            .entry(subject)
            .or_default()
            .insert(key.clone(), value.clone());
    }
    inputs
}

/// By today's name of a field: its name and its value then.
type Earlier = IndexMap<String, (String, Value)>;

/// An element's or a row's earlier fields under today's names, and its own name today.
fn renamed(
    name: &str,
    fields: Values,
    frameworks: &Frameworks,
    versions: &BTreeMap<String, u64>,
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
    for migration in frameworks
        .get(owner)
        .into_iter()
        .flat_map(|framework| pending(framework, versions))
    {
        list = list.map(|list| migration.key(list).unwrap_or(list));
        parts.extend(list.map_or(Some(migration), |list| migration.rows.get(list)));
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
