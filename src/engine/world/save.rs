//! A world as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::effect_targets::label_to_key;
use super::elements::World;
use super::history::for_each_value_in;
use super::save_format::{FORMAT_WITH_LAYERS, SavedElement, SavedEntry, format_for};
use crate::diagnostic::{Diagnostic, Result};
use crate::value::Value;

impl World {
    /// The world as the JSON that [`load`](Self::load) and the command read. It fails only if that
    /// would be too large to load.
    pub fn save(&self) -> Result<String> {
        self.save_with("")
    }

    /// `more` is further members of the file's object, each after a comma.
    pub(super) fn save_with(&self, more: &str) -> Result<String> {
        let rules = self.project.rules();
        let version_of = |id: &str| rules.frameworks.get(id).map_or(1, |known| known.version());
        let to_key = |framework: &str, input: &str, value: &mut Value| {
            label_to_key(&rules.frameworks, framework, input, value);
        };
        let elements = one_item_a_line(self.births.iter().cloned().map(|mut birth| {
            for (input, value) in &mut birth.inputs {
                to_key(&birth.framework, input, value);
            }
            SavedElement {
                version: version_of(&birth.framework),
                framework: birth.framework,
                id: birth.id,
                inputs: birth.inputs,
                rolls: birth.rolls,
            }
        }));
        let mut layers = self.absent_layers.clone();
        layers.extend(self.project.layer_versions());
        let mut format = if layers.is_empty() {
            1
        } else {
            FORMAT_WITH_LAYERS
        };
        let journal = one_item_a_line((1..).zip(self.journal.iter().cloned()).map(
            |(number, mut entry)| {
                if number == self.journal.len() {
                    entry.shorten(self.patches.clone());
                }
                for_each_value_in(&mut entry, to_key);
                format = format.max(format_for(&entry.writes));
                SavedEntry::new(&entry, version_of)
            },
        ));
        let raised_versions: BTreeMap<&str, u64> = rules
            .frameworks
            .keys()
            .map(|id| (id.as_str(), version_of(id)))
            .filter(|(_, version)| *version > 1)
            .collect();

        let mut members = vec![
            format!("\"format\": {format}"),
            format!("\"seed\": {}", self.state.seed()),
        ];
        if !raised_versions.is_empty() {
            members.push(format!(
                "\"versions\": {}",
                serde_json::json!(raised_versions)
            ));
        }
        if !layers.is_empty() {
            members.push(format!("\"layers\": {}", serde_json::json!(layers)));
        }
        members.push(format!("\"elements\": {elements}"));
        members.push(format!("\"journal\": {journal}"));
        let text = format!("{{\n  {}{more}\n}}\n", members.join(",\n  "));
        let limit = rules.limits.save_bytes;
        if text.len() > limit {
            let message =
                format!("the saved world would be larger than the limit of {limit} bytes");
            return Err(Diagnostic::error("limit.file-size", message).into());
        }
        Ok(text)
    }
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
