//! A world as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::effect_targets::label_to_key;
use super::elements::World;
use super::history::for_each_value_in;
use super::save_format::{
    FORMAT_WITH_LAYERS, FORMAT_WITH_PLAY, SavedElement, SavedEntry, format_for,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::Birth;
use crate::engine::state::Entry;

/// The members of a file's object so far, and the oldest format that can hold them.
pub(super) struct SavedText<'a> {
    world: &'a World,
    members: Vec<String>,
    format: u64,
}

impl World {
    /// The world as the JSON that [`load`](Self::load) and the command read. It fails only if that
    /// would be too large to load.
    pub fn save(&self) -> Result<String> {
        SavedText::of(self).finish()
    }

    fn version_of(&self, framework: &str) -> u64 {
        let frameworks = &self.project.rules().frameworks;
        frameworks.get(framework).map_or(1, |known| known.version())
    }
}

impl<'a> SavedText<'a> {
    pub fn of(world: &'a World) -> Self {
        let mut text = Self {
            world,
            members: Vec::new(),
            format: 1,
        };
        text.add("seed", world.state.seed());
        text.add_versions();
        text.add_elements();
        if world.is_compacted() {
            text.add_start();
        }
        let journal = (1..)
            .zip(world.journal.iter().cloned())
            .map(|(number, mut entry)| {
                if number == world.journal.len() {
                    entry.shorten(world.patches.clone());
                }
                entry
            });
        text.add_entries("journal", journal);
        text
    }

    pub fn add(&mut self, key: &str, json: impl std::fmt::Display) {
        self.members.push(format!("\"{key}\": {json}"));
    }

    fn add_versions(&mut self) {
        let world = self.world;
        let ids = world.project.rules().frameworks.keys();
        let mut versions: BTreeMap<&String, u64> =
            ids.map(|id| (id, world.version_of(id))).collect();
        versions.retain(|_, version| *version > 1);
        if !versions.is_empty() {
            self.add("versions", json!(versions));
        }
        let mut layers = world.absent_layers.clone();
        layers.extend(world.project.layer_versions());
        if !layers.is_empty() {
            self.format = self.format.max(FORMAT_WITH_LAYERS);
            self.add("layers", json!(layers));
        }
    }

    fn add_elements(&mut self) {
        let world = self.world;
        let births = world.births.iter().cloned().zip(&world.birth_positions);
        let elements = one_item_a_line(births.map(|(mut birth, &position)| {
            for (input, value) in &mut birth.inputs {
                label_to_key(
                    &world.project.rules().frameworks,
                    &birth.framework,
                    input,
                    value,
                );
            }
            let element = saved_element(world, birth, position);
            self.format = self.format.max(element.format());
            element
        }));
        self.add("elements", elements);
    }

    fn add_start(&mut self) {
        let world = self.world;
        self.format = FORMAT_WITH_PLAY;
        let used = world
            .journal
            .iter()
            .filter(|entry| entry.uses_dice())
            .count();
        self.add("dice", world.dice_position.wrapping_sub(used as u64));
        if !world.store().forgotten.is_empty() {
            self.add("forgotten", json!(world.store().forgotten));
        }
        self.add_entries("start", world.start.iter().cloned());
    }

    fn add_entries(&mut self, key: &str, entries: impl Iterator<Item = Entry>) {
        let world = self.world;
        let entries = one_item_a_line(entries.map(|mut entry| {
            for_each_value_in(&mut entry, |framework, input, value| {
                label_to_key(&world.project.rules().frameworks, framework, input, value);
            });
            self.format = self.format.max(format_for(&entry));
            SavedEntry::new(&entry, |framework| world.version_of(framework))
        }));
        self.add(key, entries);
    }

    /// Adds what `redo` can bring back.
    pub fn add_undone(&mut self) {
        let world = self.world;
        if !world.undone.entries.is_empty() {
            let saved = |entry| SavedEntry::new(entry, |framework| world.version_of(framework));
            self.add(
                "undone",
                one_item_a_line(world.undone.entries.iter().map(saved)),
            );
            self.format = FORMAT_WITH_PLAY;
        }
        if !world.undone.births.is_empty() {
            let births = world.undone.births.iter().cloned();
            let saved = |(position, birth)| saved_element(world, birth, position);
            self.add("undoneElements", one_item_a_line(births.map(saved)));
            self.format = FORMAT_WITH_PLAY;
        }
    }

    pub fn finish(self) -> Result<String> {
        let text = format!(
            "{{\n  \"format\": {},\n  {}\n}}\n",
            self.format,
            self.members.join(",\n  ")
        );
        let limit = self.world.project.limits().save_bytes;
        if text.len() > limit {
            let message =
                format!("the saved world would be larger than the limit of {limit} bytes");
            let finding = Diagnostic::error("limit.file-size", message);
            return Err(finding
                .hint("`rulekeeper compact FILE` folds its journal into a starting point")
                .into());
        }
        Ok(text)
    }
}

fn saved_element(world: &World, birth: Birth, position: usize) -> SavedElement {
    let version = world.version_of(&birth.framework);
    SavedElement::new(birth, position, version)
}

/// A JSON array that reads and diffs well.
fn one_item_a_line(items: impl Iterator<Item = impl Serialize>) -> String {
    let items: Vec<String> = items
        .map(|item| serde_json::to_string(&item).unwrap_or_default())
        .collect();
    if items.is_empty() {
        return "[]".to_owned();
    }
    format!("[\n    {}\n  ]", items.join(",\n    "))
}
