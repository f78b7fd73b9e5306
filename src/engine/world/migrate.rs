//! Rewriting a saved world's history for the frameworks' versions. The journal keeps its entries, so `undo` still works.

use std::collections::{BTreeMap, HashMap};
use std::mem::take;
use std::sync::Arc;

use super::effect_targets::keys_to_labels;
use super::elements::World;
use super::history::{History, Undone};
use super::last_written::LastWritten;
use super::saved_value::{dereference, reference};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Framework, Frameworks, Migration, Pending, Versions, holder_field};
use crate::engine::state::{Change, Request, Write};
use crate::value::{Element, Value, Values};

/// `world` is empty, and runs the migrations' functions. Gives a warning for each framework that was migrated.
pub fn migrate(history: &mut History, world: &mut World) -> Result<Vec<Diagnostic>> {
    let project = world.project.clone();
    let frameworks = &project.rules().frameworks;
    let versions = history.versions.clone();
    let mut notes = take(&mut history.notes);
    // Before, so that a migration's function gets what scripts read, and after, for renamed inputs.
    keys_to_labels(history, frameworks);
    for (index, framework) in frameworks.values().enumerate() {
        let pending = framework.migrations_since(&versions);
        if !pending.is_empty() {
            // What has been undone has the old names, and is no part of the world.
            history.undone = Undone::default();
        }
        for Pending { migration, .. } in pending.iter().copied() {
            Migrator {
                framework,
                index,
                migration,
                world,
                tracked: HashMap::new(),
            }
            .run(history)?;
        }
        notes.extend(notes_on(framework, &pending, &versions));
    }
    // Last, since only now do the inputs that refer to presets have today's names.
    for framework in frameworks.values() {
        for Pending { migration, .. } in framework.migrations_since(&versions) {
            if !migration.content.is_empty() {
                rename_content(history, &framework.id, migration, frameworks);
            }
        }
    }
    keys_to_labels(history, frameworks);
    Ok(notes)
}

/// A warning if the framework is migrated, and one for each of its extensions that is.
fn notes_on(
    framework: &Framework,
    pending: &[Pending<'_>],
    versions: &Versions,
) -> Vec<Diagnostic> {
    let id = &framework.id;
    let Some(saved) = versions.frameworks.get(id) else {
        return Vec::new();
    };
    let mut messages = Vec::new();
    for Pending { migration, .. } in pending.iter().filter(|it| !it.is_of_new_layer) {
        messages.push(match framework.extension_with(&migration.location) {
            None => format!(
                "`{id}` was saved under version {saved}, and is migrated to {}",
                framework.version()
            ),
            Some(position) => {
                let extension = &framework.extensions[position];
                let (layer, version) = (&extension.layer, extension.version());
                format!("what `{layer}` adds to `{id}` is migrated to version {version}")
            }
        });
    }
    messages.dedup();
    let hint = "`rulekeeper migrate FILE` shows what that changes";
    let note = |message| Diagnostic::warning("save.migrated", message).hint(hint);
    messages.into_iter().map(note).collect()
}

fn rename_content(
    history: &mut History,
    framework: &str,
    migration: &Migration,
    frameworks: &Frameworks,
) {
    let new_id = |id: &str| {
        migration
            .content
            .get(id)
            .map_or(Some(id), Option::as_deref)
            .map(str::to_owned)
    };
    history.rename_elements(|element| {
        if element.framework() != framework {
            return Some(element.clone());
        }
        Some(dereference(&format!(
            "{framework}/{}",
            new_id(element.id())?
        )))
    });
    history.retain_writes(|write| {
        let Change::Pick { path, .. } = &mut write.change else {
            return true;
        };
        let Some((opener, name)) = path.rsplit_once('/') else {
            return true;
        };
        let rename = |part: &str| {
            let (id, repeat) = part.split_at(part.find('#').unwrap_or(part.len()));
            Some(format!("{}{repeat}/", new_id(id)?))
        };
        let renamed = opener
            .split('/')
            .map(rename)
            .collect::<Option<String>>()
            .map(|opener| opener + name);
        let Some(renamed) = renamed else {
            return false;
        };
        *path = renamed;
        true
    });
    history.for_each_value(|holder, key, value| {
        let input = frameworks
            .get(holder)
            .and_then(|holder| holder.inputs.get(key));
        if input.is_some_and(|input| input.options_from() == Some(framework))
            && let Some(id) = value.as_text().and_then(new_id)
        {
            *value = id.into();
        }
    });
}

/// One migration of one framework.
struct Migrator<'a> {
    framework: &'a Framework,
    index: usize,
    migration: &'a Migration,
    world: &'a mut World,
    /// By `framework/id`, where a function migrates.
    tracked: HashMap<String, Tracked>,
}

/// An element's data so far, as the function gets it and as it has given it.
#[derive(Default)]
struct Tracked {
    inputs: Values,
    written: Values,
    new_inputs: Values,
    new_written: Values,
}

impl Migrator<'_> {
    fn run(&mut self, history: &mut History) -> Result<()> {
        let id = &self.framework.id;
        let migration = self.migration;
        history.rename_elements(|element| {
            let list = element
                .framework()
                .strip_prefix(id.as_str())
                .and_then(|rest| rest.strip_prefix('.'));
            let Some(list) = list else {
                return Some(element.clone());
            };
            Some(dereference(&format!(
                "{id}.{}/{}",
                migration.key(list)?,
                element.id()
            )))
        });
        for birth in history
            .births
            .iter_mut()
            .filter(|birth| birth.framework == *id)
        {
            birth.inputs = self.first_inputs(
                format!("{id}/{}", birth.id),
                take(&mut birth.inputs),
                migration,
            )?;
            birth.rolls = renamed(take(&mut birth.rolls), migration)?;
        }
        // A migration works on whole values.
        let (mut old_values, mut new_values) = (LastWritten::default(), LastWritten::default());
        for entry in &mut history.journal {
            for write in entry
                .writes
                .iter_mut()
                .filter(|write| write.element.framework() == id)
            {
                old_values.make_whole(write)?;
            }
            let mut writes = Vec::new();
            if let Request::Edit { inputs } = &mut entry.request
                && entry.element.framework() == id
            {
                let stale = self.edited(&entry.element, inputs)?.into_iter();
                writes.extend(stale.map(|(key, value)| Write {
                    element: entry.element.clone(),
                    change: Change::Set { key, value },
                }));
            }
            for Write { element, change } in take(&mut entry.writes) {
                let changes = if element.framework() == id {
                    self.change(&element, change)?
                } else {
                    vec![change]
                };
                writes.extend(changes.into_iter().map(|change| Write {
                    element: element.clone(),
                    change,
                }));
            }
            for write in writes
                .iter_mut()
                .filter(|write| write.element.framework() == id)
            {
                new_values.shorten(write)?;
            }
            entry.writes = writes;
        }
        Ok(())
    }

    /// What a change of one of the framework's elements becomes.
    fn change(&mut self, element: &Element, mut change: Change) -> Result<Vec<Change>> {
        let migration = self.migration;
        if let Change::ListAdd { key, .. }
        | Change::ListRemove { key, .. }
        | Change::EffectAdd { key, .. }
        | Change::RowAdd { key, .. }
        | Change::RowSet { key, .. }
        | Change::RowRemove { key, .. }
        | Change::Timer { key, .. }
        | Change::Expire { key, .. }
        | Change::Pin { row: None, key, .. }
        | Change::Unpin { row: None, key } = &mut change
        {
            let Some(new) = migration.key(key) else {
                return Ok(Vec::new());
            };
            *key = new.to_owned();
        }
        if let Change::Pin {
            row: Some(row),
            key,
            ..
        }
        | Change::Unpin {
            row: Some(row),
            key,
        } = &mut change
            && let Some((_, list)) = row.framework().rsplit_once('.')
            && let Some(part) = migration.rows.get(list)
        {
            let Some(new) = part.key(key) else {
                return Ok(Vec::new());
            };
            *key = new.to_owned();
        }
        if let Change::EffectAdd {
            only_for: Some(conditions),
            ..
        } = &mut change
        {
            Arc::make_mut(conditions)
                .values_mut()
                .for_each(|condition| rename_operands(condition, migration));
        }
        let of_rows = change.key().and_then(|key| migration.rows.get(key));
        Ok(match (change, of_rows, &migration.levels) {
            (Change::Set { key, value }, ..) => self
                .written(element, &key, value, migration)?
                .into_iter()
                .map(|(key, value)| Change::Set { key, value })
                .collect(),
            (Change::Create { inputs, rolls }, ..) => {
                vec![Change::Create {
                    inputs: self.first_inputs(reference(element), inputs, migration)?,
                    rolls: renamed(rolls, migration)?,
                }]
            }
            (Change::RowAdd { key, row, columns }, Some(part), _) => {
                vec![Change::RowAdd {
                    columns: self.first_inputs(reference(&row), columns, part)?,
                    key,
                    row,
                }]
            }
            (
                Change::RowSet {
                    key,
                    row,
                    column,
                    value,
                },
                Some(part),
                _,
            ) => {
                let written = self.written(&row, &column, value, part)?.into_iter();
                written
                    .map(|(column, value)| Change::RowSet {
                        key: key.clone(),
                        row: row.clone(),
                        column,
                        value,
                    })
                    .collect()
            }
            (Change::LevelSet { level, step }, _, Some(part)) => {
                vec![Change::LevelSet {
                    level,
                    step: self
                        .first_inputs(String::new(), Values::clone(&step), part)?
                        .into(),
                }]
            }
            (Change::Pick { path, picks }, ..) => Vec::from_iter(
                migration
                    .path(&path)
                    .map(|path| Change::Pick { path, picks }),
            ),
            (other, ..) => vec![other],
        })
    }

    /// A function cannot know what later extensions have added, so whatever it drops of that stays.
    fn call(&mut self, migration: &Migration, old: Values) -> Result<Values> {
        let name = migration.function.as_deref().unwrap_or_default();
        let mut new = self
            .world
            .reader()
            .migrate(self.index, migration, name, old.clone())?;
        let extension = self.framework.extension_with(&migration.location);
        for (key, value) in old {
            if !new.contains_key(&key)
                && self
                    .world
                    .project
                    .rules()
                    .last_extension_with_key(self.index, &key)
                    > extension
            {
                new.insert(key, value);
            }
        }
        Ok(new)
    }

    /// The inputs that an element, a row or a step begins with under the new version.
    fn first_inputs(
        &mut self,
        name: String,
        inputs: Values,
        migration: &Migration,
    ) -> Result<Values> {
        let inputs: Values = migration
            .default
            .clone()
            .into_iter()
            .chain(renamed(inputs, migration)?)
            .collect();
        if migration.function.is_none() {
            return Ok(inputs);
        }
        let new_inputs = self.call(migration, inputs.clone())?;
        self.tracked.insert(
            name,
            Tracked {
                inputs,
                new_inputs: new_inputs.clone(),
                ..Tracked::default()
            },
        );
        Ok(new_inputs)
    }

    /// Rewrites an edit, and gives the writes that must follow it.
    fn edited(&mut self, element: &Element, changes: &mut Values) -> Result<Values> {
        *changes = renamed(take(changes), self.migration)?;
        let migration = self.migration;
        if migration.function.is_none() {
            return Ok(Values::new());
        }
        let mut tracked = self.tracked.remove(&reference(element)).unwrap_or_default();
        tracked.inputs.extend(changes.clone());
        let new_inputs = self.call(migration, tracked.inputs.clone())?;
        let differs = |(key, value): &(String, Value)| {
            changes.contains_key(key) || tracked.new_inputs.get(key) != Some(value)
        };
        *changes = new_inputs.clone().into_iter().filter(differs).collect();
        tracked.new_inputs = new_inputs;
        self.catch_up(element, tracked, migration, None)
    }

    /// The writes that one write becomes.
    fn written(
        &mut self,
        element: &Element,
        key: &str,
        value: Value,
        migration: &Migration,
    ) -> Result<Values> {
        let Some(key) = migration.key(key) else {
            return Ok(Values::new());
        };
        if migration.function.is_none() {
            return Ok(Values::from([(key.to_owned(), value)]));
        }
        let mut tracked = self.tracked.remove(&reference(element)).unwrap_or_default();
        tracked.written.insert(key.to_owned(), value);
        self.catch_up(element, tracked, migration, Some(key))
    }

    /// The writes that bring the migrated element to what the function makes of the old one.
    fn catch_up(
        &mut self,
        element: &Element,
        mut tracked: Tracked,
        migration: &Migration,
        written: Option<&str>,
    ) -> Result<Values> {
        let mut writes = self.call(
            migration,
            tracked
                .inputs
                .clone()
                .into_iter()
                .chain(tracked.written.clone())
                .collect(),
        )?;
        writes.retain(|key, value| {
            written == Some(key)
                || tracked.new_written.get(key).or(tracked.new_inputs.get(key)) != Some(value)
        });
        tracked.new_written.extend(writes.clone());
        self.tracked.insert(reference(element), tracked);
        Ok(writes)
    }
}

/// Renames the holder's fields that a condition compares with.
fn rename_operands(condition: &mut Value, migration: &Migration) {
    if let Some(new) = holder_field(condition).and_then(|key| migration.key(key)) {
        *condition = Value::map([("field", new.into())]);
        return;
    }
    match condition {
        Value::List(parts) => Arc::make_mut(parts)
            .iter_mut()
            .for_each(|part| rename_operands(part, migration)),
        Value::Map(parts) => Arc::make_mut(parts)
            .values_mut()
            .for_each(|part| rename_operands(part, migration)),
        _ => {}
    }
}

fn renamed<T>(values: BTreeMap<String, T>, migration: &Migration) -> Result<BTreeMap<String, T>> {
    let mut new = BTreeMap::new();
    for (old, value) in values {
        if let Some(key) = migration.key(&old)
            && new.insert(key.to_owned(), value).is_some()
        {
            let finding = migration.location.key("rename").error(
                "migration.conflict",
                format!("two saved values would both be `{key}`"),
            );
            return Err(finding
                .hint("rename one of them to something that `remove` drops")
                .into());
        }
    }
    Ok(new)
}
