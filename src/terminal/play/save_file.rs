//! The saved world that a command works on.

use std::path::Path;

use crate::terminal::arguments::Saved;
use crate::terminal::console::Console;
use crate::terminal::{project, render};
use crate::view::FrameworkView;
use crate::workspace::{Failure, LockedFile, Workspace};
use crate::{Command, Element, Entry, Project, World};

/// A saved world in its locked file.
pub struct SaveFile {
    pub world: World,
    file: LockedFile,
}

impl SaveFile {
    /// Finds and loads the project too.
    pub fn open(
        path: &Path,
        workspace: &Workspace,
        console: &mut Console,
    ) -> Result<Self, Failure> {
        let project = project::load(&workspace.folder_for(path)?, workspace, console)?;
        Self::open_in(&project, path, console)
    }

    pub fn open_in(project: &Project, path: &Path, console: &mut Console) -> Result<Self, Failure> {
        let (file, bytes) = LockedFile::open(project, path)?;
        let world = World::load(project, &path.display().to_string(), bytes)?;
        console.report(&world.warnings());
        Ok(Self { world, file })
    }

    /// The file and the element that a command names.
    pub fn open_element(
        saved: &Saved,
        workspace: &Workspace,
        console: &mut Console,
    ) -> Result<(Self, Element), Failure> {
        let file = Self::open(&saved.file, workspace, console)?;
        let element = file.world.element(saved.element.as_deref())?;
        Ok((file, element))
    }

    pub fn framework_of(&self, element: &Element) -> crate::Result<FrameworkView> {
        self.world.project().framework(element.framework())
    }

    pub fn save(&mut self) -> Result<(), Failure> {
        self.file.replace(&mut self.world)?;
        self.let_go();
        Ok(())
    }

    /// Lets other commands have the file, before this one waits for a player or for its output's
    /// reader. It can still be saved if nobody has changed it.
    pub fn let_go(&mut self) {
        self.file.let_go();
    }

    /// Carries out a command, saves, and prints what has happened.
    pub fn execute(&mut self, command: &Command, console: &mut Console) -> Result<(), Failure> {
        let receipt = self.world.execute(command)?;
        console.report(&receipt.warnings);
        self.save_and_report(receipt.entry.as_ref(), console)
    }

    pub fn save_and_report(
        &mut self,
        entry: Option<&Entry>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let Some(entry) = entry else {
            console.line("Nothing changes.");
            return Ok(());
        };
        self.save()?;
        console.data(entry);
        console.line(render::entry(entry));
        Ok(())
    }
}
