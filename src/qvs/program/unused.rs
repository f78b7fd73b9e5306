//! Files that a host has put where nothing uses them.

use super::declared::is_entry_point;
use super::overlay::built_in;
use super::rule::is_stand_in;
use crate::{Diagnostic, Project, Sources};

/// A warning for each script that never runs.
pub fn unused_scripts(project: &Project) -> Vec<Diagnostic> {
    // A script that did not load may be the one that imports another.
    if project.require_runnable().is_err() {
        return Vec::new();
    }
    let built_in = built_in();
    let is_used = |path: &str| {
        project
            .script(path)
            .is_some_and(|script| script.is_referred_to())
            || is_entry_point(path)
            || is_stand_in(path)
            || built_in.get(path).is_some()
    };
    let paths = project.sources().iter().map(|(path, _)| path);
    let unused = paths.filter(|path| path.to_lowercase().ends_with(".rhai") && !is_used(path));
    unused
        .map(|path| never_runs(path, project.sources(), built_in))
        .collect()
}

fn never_runs(path: &str, sources: &Sources, built_in: &Sources) -> Diagnostic {
    let ending = format!("/{}", path.rsplit('/').next().unwrap_or(path));
    let hint = match built_in.iter().find(|(known, _)| known.ends_with(&ending)) {
        Some((known, _)) => format!("to replace the built-in file, move it to `{known}`"),
        None => "a mission belongs in `rules/qvs/missions/`, a hook in `rules/qvs/hooks/`, and a \
                 command in `rules/qvs/commands/`"
            .to_owned(),
    };
    Diagnostic::warning("file.ignored", "this script never runs")
        .at(sources.start_of(path))
        .hint(hint)
}
