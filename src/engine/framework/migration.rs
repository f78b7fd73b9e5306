//! Migrations: how stored data gets from one version of a framework to the next.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::Values;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Migration {
    /// From old names to new ones.
    #[serde(default)]
    pub rename: IndexMap<String, String>,
    #[serde(default)]
    pub remove: Vec<String>,
    /// Values for new inputs.
    #[serde(default)]
    pub default: Values,
    /// A function that takes the old values as a map, and gives the new ones.
    pub function: Option<String>,
    /// For the columns of each row list, by its new name.
    #[serde(default)]
    pub rows: IndexMap<String, Migration>,
    /// For the decisions of each step.
    pub levels: Option<Box<Migration>>,
    /// The new ids of presets; `None` for one that is gone.
    #[serde(default)]
    pub content: IndexMap<String, Option<String>>,
    /// In an extension: what is left of it for a world to which its layer is new.
    #[serde(skip)]
    pub for_newcomers: Option<Box<Migration>>,
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Migration {
    /// The name that a key has afterwards, unless it is removed.
    pub fn key<'a>(&'a self, old: &'a str) -> Option<&'a str> {
        let key = self.rename.get(old).map_or(old, String::as_str);
        if self.remove.iter().any(|gone| gone == key) {
            return None;
        }
        Some(key)
    }

    /// The path that a slot has afterwards, unless it is removed. A migration may name a path by
    /// its start.
    pub fn path(&self, old: &str) -> Option<String> {
        let mut path = old.to_owned();
        for (from, to) in &self.rename {
            if let Some(rest) = strip_path_prefix(old, from) {
                path = format!("{to}{rest}");
                break;
            }
        }
        if self
            .remove
            .iter()
            .any(|gone| strip_path_prefix(&path, gone).is_some())
        {
            return None;
        }
        Some(path)
    }

    /// Itself, and the migrations of its rows and levels.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self]
            .into_iter()
            .chain(self.rows.values())
            .chain(self.levels.as_deref())
    }

    fn finish_loading(&mut self, location: JsonLocation, is_part: bool, findings: &mut Findings) {
        let has_parts = !self.rows.is_empty() || self.levels.is_some();
        if is_part && (has_parts || !self.content.is_empty()) {
            let message =
                "for rows and levels there are only `rename`, `remove`, `default` and `function`";
            findings.push(location.error("migration.declaration", message));
        }
        for (key, part) in &mut self.rows {
            part.finish_loading(location.key("rows").key(key), true, findings);
        }
        if let Some(part) = &mut self.levels {
            part.finish_loading(location.key("levels"), true, findings);
        }
        self.location = location;
    }
}

/// The rest of a path after `start`, if that is a whole number of its segments.
fn strip_path_prefix<'a>(path: &'a str, start: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(start)?;
    (rest.is_empty() || rest.starts_with('/')).then_some(rest)
}

/// `file` is the root of the framework or the extension that has them.
pub(super) fn finish_migrations(
    migrations: &mut IndexMap<String, Migration>,
    version: u64,
    file: &JsonLocation,
    findings: &mut Findings,
) {
    if version == 0 {
        findings.push(
            file.key("version")
                .error("framework.version", "versions count from 1"),
        );
    }
    let location = file.key("migrations");
    for (key, migration) in migrations {
        let is_target = |target: u64| (2..=version).contains(&target) && target.to_string() == *key;
        if !key.parse().is_ok_and(is_target) {
            let message = format!(
                "a migration is named for the version that it leads to, and `{key}` is none"
            );
            let finding = Diagnostic::error("migration.declaration", message);
            findings.push(location.key(key).mark_key(
                finding.hint(format!("the first leads to 2, and `version` is {version}")),
            ));
        }
        migration.finish_loading(location.key(key), false, findings);
    }
}
