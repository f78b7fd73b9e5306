//! The layers that a saved world was made with, beside those of the project that opens it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error, Layer, Result, quoted_list};
use crate::engine::framework::LayerVersions;
use crate::engine::project::Project;
use crate::json::JsonLocation;

/// A layer that has come, gone or got a new version since a world was saved.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LayerChange {
    /// The layer's name.
    pub name: String,
    /// The highest version of its extensions before; `None` for a layer that is new.
    pub from_version: Option<u64>,
    /// The same now; `None` for a layer that is gone.
    pub to_version: Option<u64>,
}

impl Project {
    /// What a saved world notes. That is nothing for a project which stands alone, so that its worlds
    /// keep the format that every release reads.
    pub(super) fn layer_versions(&self) -> LayerVersions {
        let mut layers = LayerVersions::new();
        for name in self.listed_layers() {
            layers.entry(name.to_owned()).or_default();
        }
        if layers.is_empty() {
            return layers;
        }
        layers.entry(self.0.name.clone()).or_default();
        for framework in self.rules().frameworks.values() {
            for extension in framework.extensions.iter().filter(|it| it.version() > 1) {
                let versions = layers.entry(extension.layer.clone()).or_default();
                versions.insert(framework.id.clone(), extension.version());
            }
        }
        layers
    }

    /// The names of the layers that a `rulekeeper.json` lists, lowest first.
    fn listed_layers(&self) -> impl Iterator<Item = &str> {
        let layers = self.sources().layers();
        layers
            .filter(|layer| layer.height != Layer::GROUND)
            .map(Layer::name)
    }

    /// Those of a saved world's layers that it lacks.
    pub(super) fn absent_layers(&self, saved: &LayerVersions) -> LayerVersions {
        let present = self.layer_versions();
        let mut absent = saved.clone();
        absent.retain(|name, _| !present.contains_key(name) && *name != self.0.name);
        absent
    }

    /// Fails for a world that was saved under a newer version of a layer.
    pub(super) fn check_layer_versions(
        &self,
        saved: &LayerVersions,
        file: &JsonLocation,
    ) -> Result<()> {
        for (name, current) in self.layer_versions() {
            for (framework, &saved) in saved.get(&name).into_iter().flatten() {
                let current = current.get(framework).copied().unwrap_or(1);
                if saved > current && self.layer_extends(&name, framework) {
                    let message = format!(
                        "this was saved under version {saved} of what `{name}` adds to `{framework}`, \
                         which is newer than the project's version {current}"
                    );
                    return Err(file
                        .key("layers")
                        .key(&name)
                        .error("save.version", message)
                        .into());
                }
            }
        }
        Ok(())
    }

    fn layer_extends(&self, layer: &str, framework: &str) -> bool {
        let framework = self.rules().frameworks.get(framework);
        framework.is_some_and(|it| {
            it.extensions
                .iter()
                .any(|extension| extension.layer == layer)
        })
    }

    pub(super) fn layer_changes(&self, saved: &LayerVersions) -> Vec<LayerChange> {
        let mut before = saved.clone();
        let mut now = self.layer_versions();
        // A project that stands alone notes no layers, so it is taken to be the game at the bottom.
        if let Some(lowest) = self.listed_layers().next().filter(|_| saved.is_empty()) {
            before.entry(lowest.to_owned()).or_default();
        }
        if saved.contains_key(&self.0.name) {
            now.entry(self.0.name.clone()).or_default();
        }
        let version = |layers: &LayerVersions, name: &str| {
            Some(layers.get(name)?.values().copied().max().unwrap_or(1))
        };
        let names: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
        let changed = names
            .into_iter()
            .filter(|name| before.get(*name) != now.get(*name));
        let change = |name: &String| LayerChange {
            name: name.clone(),
            from_version: version(&before, name),
            to_version: version(&now, name),
        };
        changed.map(change).collect()
    }
}

/// The warning for a world that opens without some of its layers.
pub fn opened_without(absent: &LayerVersions, file: &JsonLocation) -> Option<Diagnostic> {
    let first = absent.keys().next()?;
    let message = format!(
        "this world was made with {}, and opens without",
        the_layers(absent)
    );
    let finding = file.key("layers").key(first).warning("save.layer", message);
    Some(finding.hint(
        "`rulekeeper migrate FILE` shows what that changes, and with `--write` ends this warning",
    ))
}

/// Puts a world's failure to open down to its absent layers, if it names something unknown.
pub fn needs_layers(error: Error, absent: &LayerVersions, file: &JsonLocation) -> Error {
    let is_unknown = |cause: &&Diagnostic| {
        cause.code.starts_with("reference.") || cause.code.starts_with("input.")
    };
    let (Some(first), Some(cause)) = (
        absent.keys().next(),
        error.diagnostics().iter().find(is_unknown),
    ) else {
        return error;
    };
    let message = format!(
        "this world needs what the project lacks: it was made with {}",
        the_layers(absent)
    );
    let finding = file.key("layers").key(first).error("save.layer", message);
    let finding = finding.see(&cause.message, cause.place.clone());
    finding
        .hint("open it in a project that has this in its `uses`; the file stays as it is")
        .hint(
            "to do without it for good, let a migration of this project `remove` what it has added",
        )
        .into()
}

fn the_layers(layers: &LayerVersions) -> String {
    let noun = if layers.len() == 1 { "layer" } else { "layers" };
    format!("the {noun} {}", quoted_list(layers.keys()))
}
