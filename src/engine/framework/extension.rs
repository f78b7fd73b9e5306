//! A file that `extends` a framework: what it says beside the keys that it adds to.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::frame::Section;
use super::migration::{Migration, finish_migrations};
use crate::diagnostic::Findings;
use crate::json::{self, JsonLocation};

/// The keys that only an extension has, and those that mean its own version there.
pub const OWN_KEYS: [&str; 6] = [
    "extends",
    "overrides",
    "change",
    "sections",
    "version",
    "migrations",
];

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Extension {
    /// In place of `id`: the framework that this file adds to, or a row list such as `hero.inventory`.
    pub extends: String,
    /// The functions of its scripts that take the place of one beneath.
    #[serde(default)]
    pub overrides: Vec<String>,
    /// Alterations of what the framework has already.
    #[serde(default)]
    pub(super) change: Vec<Alteration>,
    /// Layouts to add to the framework's frames.
    #[serde(default)]
    pub sections: Vec<Section>,
    #[serde(skip)]
    pub(super) version: Option<u64>,
    #[serde(skip)]
    pub migrations: IndexMap<String, Migration>,
    /// The names of the inputs, modifiers, lists and actions that it removes.
    #[serde(skip)]
    pub removed: Vec<String>,
    /// The actions among them.
    #[serde(skip)]
    pub removed_actions: Vec<String>,
    #[serde(skip)]
    pub path: String,
    /// The name of its layer, or of the project.
    #[serde(skip)]
    pub layer: String,
    #[serde(skip)]
    pub location: JsonLocation,
}

/// One entry of `change`. It has one of `set`, `add` and `remove`.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Alteration {
    /// Keys with dots between, such as `inputs.level.max`, or an array of keys. A preset goes by its id.
    pub at: crate::value::Value,
    /// The value that replaces or adds the last key.
    #[serde(rename = "set")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<serde_json::Value>"))]
    _set: Option<serde::de::IgnoredAny>,
    /// Items to append to a list.
    #[serde(rename = "add")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<serde_json::Value>>"))]
    _add: Option<Vec<serde::de::IgnoredAny>>,
    /// With `true`, it is deleted.
    pub remove: Option<bool>,
}

impl Extension {
    /// `None` if one of its own keys has a mistake.
    pub(super) fn read(
        location: JsonLocation,
        project_name: &str,
        findings: &mut Findings,
    ) -> Option<Self> {
        fn value<T: DeserializeOwned + Default>(
            location: JsonLocation,
            findings: &mut Findings,
        ) -> T {
            if !location.exists() {
                return T::default();
            }
            json::decode(&location, findings)
                .map(|decoded| decoded.value)
                .unwrap_or_default()
        }
        let errors = findings.errors();
        let place = location.place()?;
        let mut extension = Self {
            path: place.file().to_owned(),
            layer: place.layer_name().unwrap_or(project_name).to_owned(),
            extends: value(location.key("extends"), findings),
            overrides: value(location.key("overrides"), findings),
            change: value(location.key("change"), findings),
            sections: value(location.key("sections"), findings),
            version: value(location.key("version"), findings),
            migrations: value(location.key("migrations"), findings),
            removed: Vec::new(),
            removed_actions: Vec::new(),
            location,
        };
        if findings.errors() > errors {
            return None;
        }
        let version = extension.version();
        finish_migrations(
            &mut extension.migrations,
            version,
            &extension.location,
            findings,
        );
        for (index, section) in extension.sections.iter_mut().enumerate() {
            section.location = extension.location.key("sections").index(index);
        }
        Some(extension)
    }

    pub fn version(&self) -> u64 {
        self.version.unwrap_or(1)
    }
}
