//! Migrations: how stored data gets from one version of a framework to the next.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Findings};
use crate::json::JsonLocation;
use crate::value::Values;

#[derive(Default, Deserialize)]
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
    #[serde(skip)]
    pub location: JsonLocation,
}

impl Migration {
    /// The name that a key has afterwards, unless it is removed.
    pub fn key<'a>(&'a self, old: &'a str) -> Option<&'a str> {
        Some(self.rename.get(old).map_or(old, String::as_str))
            .filter(|key| !self.remove.iter().any(|gone| gone == key))
    }

    /// The same for a slot's path, which may be named by its start.
    pub fn path(&self, old: &str) -> Option<String> {
        let rest = |path: &str, start: &str| {
            path.strip_prefix(start)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))
                .map(str::to_owned)
        };
        let renamed = self
            .rename
            .iter()
            .find_map(|(from, to)| Some(format!("{to}{}", rest(old, from)?)));
        Some(renamed.unwrap_or_else(|| old.to_owned()))
            .filter(|path| self.remove.iter().all(|gone| rest(path, gone).is_none()))
    }

    /// Itself, and the migrations of its rows and levels.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self]
            .into_iter()
            .chain(self.rows.values())
            .chain(self.levels.as_deref())
    }

    fn settle(&mut self, location: JsonLocation, is_part: bool, findings: &mut Findings) {
        if is_part && self.parts().count() + self.content.len() > 1 {
            let message =
                "for rows and levels there are only `rename`, `remove`, `default` and `function`";
            findings.push(location.error("migration.declaration", message));
        }
        for (key, part) in &mut self.rows {
            part.settle(location.key("rows").key(key), true, findings);
        }
        if let Some(part) = &mut self.levels {
            part.settle(location.key("levels"), true, findings);
        }
        self.location = location;
    }
}

pub(super) fn settle_migrations(
    migrations: &mut IndexMap<String, Migration>,
    version: u64,
    location: &JsonLocation,
    findings: &mut Findings,
) {
    for (key, migration) in migrations {
        if !key
            .parse()
            .is_ok_and(|target: u64| (2..=version).contains(&target) && target.to_string() == *key)
        {
            let message = format!(
                "a migration is named for the version that it leads to, and `{key}` is none"
            );
            let finding = Diagnostic::error("migration.declaration", message);
            findings.push(location.key(key).mark_key(
                finding.hint(format!("the first leads to 2, and `version` is {version}")),
            ));
        }
        migration.settle(location.key(key), false, findings);
    }
}
