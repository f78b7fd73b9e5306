//! Files that a host has put where nothing uses them.

use super::program::{is_entry_point, is_stand_in};
use crate::diagnostic::{Diagnostic, SourceFile};
use crate::engine::project::Project;
use crate::shipped;

pub fn strays(project: &Project) -> Vec<Diagnostic> {
    // A script that did not load may be the one that imports another.
    if project.warnings().iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let (rules, built_in) = (project.rules(), shipped::files("qvs"));
    let is_used = |path: &str| {
        rules.scripts.index_of(path).is_some_and(|script| {
            rules.scripts.is_imported(path)
                || rules
                    .blueprints
                    .iter()
                    .any(|blueprint| blueprint.scripts.contains(&script))
        }) || is_entry_point(path)
            || is_stand_in(path)
            || built_in.iter().any(|(known, _)| known == path)
    };
    let is_stray = |path: &&str| path.to_lowercase().ends_with(".rhai") && !is_used(path);
    let warn = |path: &str| {
        let name = &path[path.rfind('/').map_or(0, |slash| slash + 1)..];
        let hint = match built_in
            .iter()
            .find(|(known, _)| known.ends_with(&format!("/{name}")))
        {
            Some((known, _)) => format!("to replace the built-in file, move it to `{known}`"),
            None => "a mission belongs in `rules/qvs/missions/`, and a hook in `rules/qvs/hooks/`"
                .to_owned(),
        };
        Diagnostic::warning("file.ignored", "this script never runs")
            .at(SourceFile::new(path, "").place(0..0))
            .hint(hint)
    };
    rules
        .sources
        .iter()
        .map(|(path, _)| path)
        .filter(is_stray)
        .map(warn)
        .collect()
}
