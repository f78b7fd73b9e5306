//! The rule sets that come with the crate.

use include_dir::{Dir, include_dir};

use super::sources::Sources;
use crate::diagnostic::{Diagnostic, Result};

static FOLDERS: [(&str, Dir<'_>); 6] = [
    ("frameworks", include_dir!("$CARGO_MANIFEST_DIR/frameworks")),
    ("rules", include_dir!("$CARGO_MANIFEST_DIR/rules")),
    ("catalogues", include_dir!("$CARGO_MANIFEST_DIR/catalogues")),
    ("layouts", include_dir!("$CARGO_MANIFEST_DIR/layouts")),
    ("locales", include_dir!("$CARGO_MANIFEST_DIR/locales")),
    ("scenarios", include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
];

impl Sources {
    /// The names of the rule sets that come with the crate.
    pub fn shipped_sets() -> impl Iterator<Item = &'static str> {
        let (_, frameworks) = &FOLDERS[0];
        frameworks.dirs().filter_map(|set| set.path().to_str())
    }

    /// The files of one of those sets, its scenarios included.
    ///
    /// ```
    /// let project = rulekeeper::Project::load(&rulekeeper::Sources::shipped("keeper")?)?;
    /// assert!(project.frameworks().any(|id| id == "keeper"));
    /// # Ok::<(), rulekeeper::Error>(())
    /// ```
    pub fn shipped(set: &str) -> Result<Self> {
        if Self::shipped_sets().all(|known| known != set) {
            let finding = Diagnostic::error("project.template", format!("there is no set `{set}`"));
            return Err(finding.suggest(set, Self::shipped_sets()).into());
        }
        let mut sources = Self::new();
        for (name, folder) in &FOLDERS {
            let mut pending = Vec::from_iter(folder.get_dir(set));
            while let Some(folder) = pending.pop() {
                pending.extend(folder.dirs());
                for file in folder.files() {
                    sources.insert(format!("{name}/{}", file.path().display()), file.contents());
                }
            }
        }
        Ok(sources)
    }
}
