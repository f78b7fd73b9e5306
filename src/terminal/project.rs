//! Loading the project that a command works on.

use super::console::Console;
use super::phrases::Phrases;
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Project, Severity, Sources};

/// From now on, the console names files by their way from the working directory.
pub fn read(folder: &ProjectFolder, console: &mut Console) -> Result<Sources, Failure> {
    console.project_prefix = folder.prefix();
    folder.read()
}

/// A project whose rules can run, in the language that was asked for. Its warnings are left to `check`.
pub fn load(
    folder: &ProjectFolder,
    workspace: &Workspace,
    console: &mut Console,
) -> Result<Project, Failure> {
    let project = workspace.loader().analyse(&read(folder, console)?);
    project.require_runnable()?;
    let project = in_language(project, workspace, console)?;
    console.phrases = Phrases::of(&project);
    Ok(project)
}

/// A language that the project lacks is only warned of, since whatever is not translated falls back.
pub fn in_language(
    project: Project,
    workspace: &Workspace,
    console: &mut Console,
) -> Result<Project, Failure> {
    let Some(language) = &workspace.language else {
        return Ok(project);
    };
    let error = match project.in_language(language) {
        Ok(translated) => return Ok(translated),
        Err(error) => error,
    };
    match error.diagnostics() {
        [only] if only.code == "locale.missing" => {
            let mut warning = only.clone();
            warning.severity = Severity::Warning;
            console.report(&[warning]);
            Ok(project)
        }
        _ => Err(error.into()),
    }
}
