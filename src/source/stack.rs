//! Laying the files of several projects over each other.

use std::sync::Arc;

use super::kind::{FileKind, MANIFEST};
use super::sources::{File, Sources};
use crate::diagnostic::{Diagnostic, Findings, Layer};

/// The one set whose files a higher layer may replace.
const REPLACEABLE: &str = "qvs";

impl Sources {
    /// Puts another project's own files among these, at the layer's height.
    pub(crate) fn add_layer(&mut self, layer: Layer, other: &Self) {
        let layer = Arc::new(layer);
        let is_lower = |other: &Layer| other.height < layer.height;
        for (path, theirs) in &other.files {
            let Some(own) = theirs.last().filter(|file| file.layer.is_none()) else {
                continue;
            };
            if path == MANIFEST {
                continue;
            }
            let files = self.files.entry(path.clone()).or_default();
            let position =
                files.partition_point(|file| file.layer.as_deref().is_some_and(is_lower));
            let file = File {
                bytes: own.bytes.clone(),
                layer: Some(layer.clone()),
            };
            files.insert(position, file);
        }
        let position = self.layers.partition_point(|other| is_lower(other));
        self.layers.insert(position, layer);
    }

    /// Gives a layer's file other contents, as an editor has them.
    #[cfg(feature = "cli")]
    pub(crate) fn edit_layer(&mut self, name: &str, path: &str, contents: &str) {
        let files = self.files.get_mut(path).into_iter().flatten();
        for file in files.filter(|file| file.layer.is_some() && layer_name(file) == name) {
            file.bytes = contents.as_bytes().into();
        }
    }

    /// The same files without those of a layer.
    #[cfg(feature = "qvs")]
    pub(crate) fn without_layer(&self, name: &str) -> Self {
        let Some(layer) = self.layers().find(|layer| layer.name == name) else {
            return self.clone();
        };
        let mut rest = self.only(|_, height| height != layer.height);
        rest.layers.retain(|layer| layer.name != name);
        rest
    }

    /// Reports each path that two layers have, at the higher one. It gives the files without those
    /// that it refuses, so that the game beneath stays whole.
    pub(crate) fn without_repeated_paths(&self, findings: &mut Findings) -> Self {
        let has_replaceable = self.layers().any(|layer| layer.name == REPLACEABLE);
        let mut sound = self.clone();
        for (path, files) in &self.files {
            if matches!(FileKind::of(path), None | Some(FileKind::Locale)) {
                continue;
            }
            let may_be_replaced = has_replaceable && path.split('/').nth(1) == Some(REPLACEABLE);
            for (lower, higher) in files.iter().zip(&files[1..]) {
                let finding = if !may_be_replaced {
                    sound.remove(path);
                    repeated_path(path, lower)
                } else if Layer::are_strangers(lower.layer.as_deref(), higher.layer.as_deref()) {
                    replaced_twice(lower, higher)
                } else {
                    continue;
                };
                let finding = finding.at(higher.start(path));
                findings.push(finding.see("the other one", lower.start(path)));
            }
        }
        sound
    }
}

fn layer_name(file: &File) -> &str {
    file.layer.as_deref().map_or("", Layer::name)
}

fn repeated_path(path: &str, lower: &File) -> Diagnostic {
    let message = format!(
        "the layer `{}` has a file `{path}` already",
        layer_name(lower)
    );
    Diagnostic::error("layer.repeated-path", message).hint(
        "give this one another name; `extends` changes a framework, and `overrides` a function",
    )
}

fn replaced_twice(lower: &File, higher: &File) -> Diagnostic {
    let (lower, higher) = (layer_name(lower), layer_name(higher));
    let message =
        format!("both `{lower}` and `{higher}` have this file, and that of `{higher}` counts");
    Diagnostic::warning("layer.conflict", message)
}
