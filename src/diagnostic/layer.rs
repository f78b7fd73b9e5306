//! The project that a file comes from, where one project builds on others.

use std::collections::BTreeSet;

/// A project that lies beneath the one that is loaded, because a `rulekeeper.json` uses it.
#[derive(Debug)]
pub struct Layer {
    pub(crate) name: String,
    pub(crate) folder: Option<String>,
    /// Its position, counted from the bottom.
    pub(crate) height: usize,
    /// The names of the layers that it uses, and of those that they use.
    pub(crate) uses: BTreeSet<String>,
}

impl Layer {
    /// The height of a layer that lies beneath all others without being listed, as QVS's rules do.
    pub(crate) const GROUND: usize = 0;
    /// The height of the project's own files.
    pub(crate) const TOP: usize = usize::MAX;

    /// The `name` in its `rulekeeper.json`, or else that of its set or its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The way to it from the project's root, such as `../house-rules`. A shipped set has none.
    pub fn folder(&self) -> Option<&str> {
        self.folder.as_deref()
    }

    /// Whether files of these layers were written without knowledge of each other. `None` is the
    /// project itself, which knows all.
    pub(crate) fn are_strangers(one: Option<&Self>, other: Option<&Self>) -> bool {
        let (Some(one), Some(other)) = (one, other) else {
            return false;
        };
        !one.knows(other) && !other.knows(one)
    }

    fn knows(&self, other: &Self) -> bool {
        [self.height, Self::GROUND].contains(&other.height) || self.uses.contains(&other.name)
    }
}
