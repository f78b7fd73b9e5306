//! Which scripts each framework names, and which of its extensions names them.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::Findings;
use crate::engine::framework::{Framework, Frameworks, function_name};
use crate::engine::script::{RuleFiles, Scripts};
use crate::json::{Damage, JsonLocation};
use crate::source::{FileKind, Sources};

/// For each framework: its scripts' paths, `None` for one that does not exist, each with the position
/// of the extension that names it. The framework's own come first.
pub struct ScriptPaths(Vec<IndexMap<Option<String>, Option<usize>>>);

/// Those of a framework's scripts that could be parsed.
pub struct OwnScripts {
    pub scripts: Vec<usize>,
    /// For each of them, the position of the extension that names it.
    pub extensions: Vec<Option<usize>>,
    /// Whether those are all.
    pub is_read: bool,
}

impl ScriptPaths {
    pub fn of(
        frameworks: &Frameworks,
        damage: &BTreeMap<String, Arc<Damage>>,
        sources: &Sources,
        findings: &mut Findings,
    ) -> Self {
        let mut all = Vec::new();
        for (id, framework) in frameworks {
            let mut paths = IndexMap::new();
            for (written, location) in framework.scripts() {
                let resolved = sources.resolve(written, FileKind::Script);
                if let Err(finding) = &resolved {
                    damage[id].filter(findings, |found| found.push(location.mark(finding.clone())));
                }
                paths
                    .entry(resolved.ok())
                    .or_insert(framework.extension_with(&location));
            }
            paths.sort_by_key(|_, extension| *extension);
            all.push(paths);
        }
        Self(all)
    }

    /// The scripts that frameworks name, each with what its functions are there.
    pub fn rule_files(&self, frameworks: &Frameworks, sources: &Sources) -> RuleFiles {
        let mut files = RuleFiles::new();
        for (framework, paths) in frameworks.values().zip(&self.0) {
            let overridden = framework.extensions.iter().flat_map(|it| &it.overrides);
            for path in paths.keys().flatten() {
                let file = files.entry(path.clone()).or_default();
                file.actions.extend(
                    actions_known_at(sources.first_height(path), framework)
                        .map(|id| function_name(id)),
                );
                file.actions
                    .extend(framework.handlers().map(|handler| handler.function.clone()));
                file.overridden
                    .extend(overridden.clone().map(|name| function_name(name)));
            }
        }
        files
    }

    pub fn parsed(&self, framework: usize, scripts: &Scripts) -> OwnScripts {
        let paths = &self.0[framework];
        let parsed = paths
            .iter()
            .filter_map(|(path, extension)| Some((scripts.index_of(path.as_ref()?)?, *extension)));
        let (scripts, extensions): (Vec<_>, Vec<_>) = parsed.unzip();
        OwnScripts {
            is_read: scripts.len() == paths.len(),
            scripts,
            extensions,
        }
    }
}

/// The actions as a script in the layer at a height knows them. What a higher layer adds must not turn
/// one of its fields into an action, nor what that removes an action into a field.
fn actions_known_at(height: usize, framework: &Framework) -> impl Iterator<Item = &String> {
    let extensions = &framework.extensions;
    let is_added_above = move |id: &str, location: &JsonLocation| {
        framework.extension_with(location).is_some_and(|position| {
            let added = extensions[position].location.key("actions").key(id);
            added.exists() && added.place().is_some_and(|place| place.height() > height)
        })
    };
    let actions = framework
        .actions
        .iter()
        .filter(move |(id, action)| !is_added_above(id, &action.location));
    let removed = extensions.iter().flat_map(|it| &it.removed_actions);
    actions.map(|(id, _)| id).chain(removed)
}
