//! `rulekeeper check`

use super::watch;
use crate::Suite;
use crate::diagnostic::counted;
use crate::terminal::arguments::Check;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::terminal::render::{BAD, GOOD, styled};
use crate::workspace::{ProjectFolder, Workspace};

pub fn run(check: &Check, workspace: &Workspace, console: &mut Console) -> Ending {
    let folder = workspace.in_folder(check.dir.as_deref()).folder()?;
    watch::run(check.watch, &folder, console, |console| {
        run_once(check, &folder, workspace, console)
    })
}

fn run_once(
    check: &Check,
    folder: &ProjectFolder,
    workspace: &Workspace,
    console: &mut Console,
) -> Ending {
    let project = workspace.loader().analyse(&project::read(folder, console)?);
    let suite = Suite::load(&project);
    let findings = folder.check(&suite)?;
    console.report(&findings);

    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    let warnings = findings.len() - errors;
    let is_fine = errors == 0 && !(check.deny_warnings && warnings > 0);
    let verdict = if is_fine {
        styled(GOOD, "ok")
    } else {
        styled(BAD, "failed")
    };
    let read = [
        counted(project.frameworks().count(), "framework"),
        counted(project.scripts().count(), "script"),
        counted(project.templates().count(), "template"),
        counted(suite.ids().len(), "scenario"),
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
