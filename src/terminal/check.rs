//! `rulekeeper check`

use std::path::Path;

use super::arguments::Check;
use super::console::{Console, Ending, Failure, Status};
use super::disk::{is_in_a_game, loader, read_project};
use super::game_directory::GameDirectory;
use super::render::{BAD, GOOD, styled};
use crate::diagnostic::{Diagnostic, Error, counted};
use crate::engine::project::Project;
use crate::engine::scenario::Suite;
use crate::qvs::{self, Disk, Program};

pub fn run(check: &Check, root: &Path, console: &mut Console) -> Ending {
    let sources = read_project(root, console)?;
    let project = loader().analyse(&sources);
    let suite = Suite::load(&project);
    let findings = findings(root, &project, &suite)?;
    console.report(&findings);

    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    let is_fine = errors == 0 && !(check.deny_warnings && warnings > 0);
    let verdict = if is_fine {
        styled(GOOD, "ok")
    } else {
        styled(BAD, "failed")
    };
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

pub fn findings(root: &Path, project: &Project, suite: &Suite) -> Result<Vec<Diagnostic>, Failure> {
    let mut findings = suite.check();
    if is_in_a_game(root) {
        findings.extend(qvs::strays(project));
        let settings = GameDirectory::open(&root.join(".."))?;
        let settings = (&settings as &dyn Disk)
            .find(qvs::SETTINGS_FILE)
            .map_err(Error::from)?;
        let program = Program::of(project)
            .ok()
            .filter(|_| !findings.iter().any(Diagnostic::is_error));
        findings.extend(
            program
                .zip(settings)
                .into_iter()
                .flat_map(|(program, bytes)| program.check_settings_file(&bytes)),
        );
    }
    if project.rules().sources.is_empty() {
        let finding = Diagnostic::error(
            "project.missing",
            "there is nothing to check in this folder",
        );
        findings.push(finding.hint("a project has `frameworks/`, `rules/` and `scenarios/`"));
    }
    Ok(findings)
}
