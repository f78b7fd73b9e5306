//! A world as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::elements::World;
use super::save_format::{FORMAT, SavedElement, SavedEntry};
use crate::diagnostic::{Diagnostic, Result};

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
        let elements = self.births.iter().map(|birth| SavedElement {
            framework: birth.framework.clone(),
            version: version_of(&birth.framework),
            id: birth.id.clone(),
            inputs: birth.inputs.clone(),
            rolls: birth.rolls.clone(),
        });
        let journal = self.journal.iter();
        let journal = journal.map(|entry| SavedEntry::new(entry, version_of));
        let raised_versions: BTreeMap<&str, u64> = rules
            .frameworks
            .keys()
            .map(|id| (id.as_str(), version_of(id)))
            .filter(|(_, version)| *version > 1)
            .collect();

        let mut members = vec![
            format!("\"format\": {FORMAT}"),
            format!("\"seed\": {}", self.state.seed()),
        ];
        if !raised_versions.is_empty() {
            members.push(format!(
                "\"versions\": {}",
                serde_json::json!(raised_versions)
            ));
        }
        members.push(format!("\"elements\": {}", one_item_a_line(elements)));
        members.push(format!("\"journal\": {}", one_item_a_line(journal)));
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
