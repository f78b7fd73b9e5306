//! Noticing that two layers which know nothing of each other change one place.

use std::collections::BTreeMap;

use super::alteration::{Edit, Operation};
use crate::diagnostic::{Diagnostic, Layer, Place};

/// A framework's id, and the keys of a path in it.
type Path = Vec<String>;

#[derive(Default)]
pub struct Conflicts {
    /// By path: the changes that still hold there.
    changes: BTreeMap<Path, Vec<(Operation, Place)>>,
    /// The warnings so far, by the path of the later change.
    open: BTreeMap<Path, Vec<Diagnostic>>,
}

impl Conflicts {
    /// Notes a change that has been made.
    pub fn note(&mut self, path: Path, edit: &Edit) {
        let Some(place) = edit.location.key("at").place() else {
            return;
        };
        if edit.operation != Operation::Add {
            // A layer that knows both sides settles their conflict, and a stranger begins a new one.
            take_under(&mut self.open, &path);
            let mut earlier = take_under(&mut self.changes, &path);
            for length in 1..path.len() {
                let around = self.changes.get(&path[..length]).into_iter().flatten();
                earlier.extend(
                    around
                        .filter(|(operation, _)| *operation == Operation::Set)
                        .cloned(),
                );
            }
            earlier.retain(|(_, other)| Layer::are_strangers(other.layer(), place.layer()));
            let warnings = earlier
                .iter()
                .map(|(_, other)| conflict(edit, &place, other));
            self.open.insert(path.clone(), warnings.collect());
        }
        self.changes
            .entry(path)
            .or_default()
            .push((edit.operation, place));
    }

    /// The change that has removed or replaced a part of a path.
    pub fn cause_of_dead_end(&self, path: &Path) -> Option<Place> {
        let mut changes = (1..=path.len())
            .rev()
            .filter_map(|length| self.changes.get(&path[..length])?.last());
        let (_, place) = changes.find(|(operation, _)| *operation != Operation::Add)?;
        Some(place.clone())
    }

    pub fn warnings(self) -> impl Iterator<Item = Diagnostic> {
        self.open.into_values().flatten()
    }
}

/// Takes out what a map has at a path and below it.
fn take_under<T>(map: &mut BTreeMap<Path, Vec<T>>, path: &Path) -> Vec<T> {
    let keys = map.range(path.clone()..).map(|(key, _)| key);
    let under: Vec<Path> = keys
        .take_while(|key| key.starts_with(path))
        .cloned()
        .collect();
    under
        .iter()
        .filter_map(|key| map.remove(key))
        .flatten()
        .collect()
}

fn conflict(edit: &Edit, later: &Place, earlier: &Place) -> Diagnostic {
    let [first, second] = [earlier, later].map(|place| place.layer_name().unwrap_or_default());
    let message = format!(
        "`{first}` and `{second}` know nothing of each other and both change `{}`; `{second}` wins",
        edit.names.join(".")
    );
    Diagnostic::warning("layer.conflict", message)
        .at(later.clone())
        .see("the earlier change", earlier.clone())
        .hint("the order of `uses` decides; to settle it, `set` this in a project that uses both")
}
