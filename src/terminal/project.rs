//! Loading the project that a command works on.

use super::console::Console;
use crate::workspace::{Failure, ProjectFolder, Workspace};
use crate::{Project, Sources};

/// From now on, the console names files by their way from the working directory.
pub fn read(folder: &ProjectFolder, console: &mut Console) -> Result<Sources, Failure> {
    console.project_prefix = folder.prefix();
    folder.read()
}

/// A project whose rules can run. Its warnings are left to `check`.
pub fn load(
    folder: &ProjectFolder,
    workspace: &Workspace,
    console: &mut Console,
) -> Result<Project, Failure> {
    let project = workspace.loader().analyse(&read(folder, console)?);
    project.require_runnable()?;
    Ok(project)
}
