//! `rulekeeper check`

use std::path::Path;

use super::arguments::Check;
use super::console::{Console, Ending, Status};
use super::disk::{find_root, loader, read_project};
use super::render::{BAD, GOOD, styled};
use crate::diagnostic::{Diagnostic, counted};
use crate::scenario::Suite;

pub fn run(check: &Check, project: Option<&Path>, console: &mut Console) -> Ending {
    let sources = read_project(&find_root(check.dir.as_deref().or(project), None)?, console)?;
    let project = loader().analyse(&sources);
    let suite = Suite::load(&project);
    let mut findings = suite.check();
    if sources.is_empty() {
        let finding = Diagnostic::error("project.missing", "there is nothing to check in this folder");
        findings.push(finding.hint("a project has `frameworks/`, `rules/` and `scenarios/`"));
    }
    console.report(&findings);

    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    let is_fine = errors == 0 && !(check.deny_warnings && warnings > 0);
    let verdict = if is_fine { styled(GOOD, "ok") } else { styled(BAD, "failed") };
    let rules = project.rules();
    let read = [
        counted(rules.frameworks.len(), "framework"),
        counted(rules.scripts.len(), "script"),
        counted(rules.templates.len(), "template"),
        counted(suite.len(), "scenario"),
    ];
    console.line(format!(
        "{verdict}: {}, {} in {}",
        counted(errors, "error"),
        counted(warnings, "warning"),
        read.join(", ")
    ));
    console.data(serde_json::json!({ "errors": errors, "warnings": warnings }));
    Ok(Status::fine_if(is_fine))
}
