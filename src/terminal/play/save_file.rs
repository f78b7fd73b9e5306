//! The saved world that a command works on.

use std::path::Path;

use super::prompt;
use super::questions::{Asker, with_advice};
use crate::terminal::arguments::{FromTable, Saved};
use crate::terminal::console::Console;
use crate::terminal::{project, render};
use crate::view::FrameworkView;
use crate::workspace::{Failure, LockedFile, Workspace};
use crate::{Command, Element, Entry, Project, Request, World};

/// A saved world in its locked file.
pub struct SaveFile {
    pub world: World,
    file: LockedFile,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Brief,
    Full,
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

    /// What a name such as `guard` or `ROW.COLUMN` means: the element or its row, and the key there.
    pub fn field<'n>(&mut self, element: &Element, name: &'n str) -> (Element, &'n str) {
        if let Some((id, column)) = name.split_once('.')
            && let Ok(row) = self.world.row(element, id)
        {
            return (row, column);
        }
        (element.clone(), name)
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

    /// The same for a command in which rules may roll and ask. In a terminal, it asks for the answers
    /// that are missing.
    pub fn play(
        &mut self,
        mut command: Command,
        table: &FromTable,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if let Some(faces) = &table.rolls {
            command = command.with_faces(faces.iter().copied());
        }
        for (id, answer) in &table.answer {
            command = command.with_answer(id, answer.as_str());
        }
        let mut asker = Asker::default();
        loop {
            let refusal = match self.execute(&command, console) {
                Err(Failure::Rules(refusal)) => refusal,
                other => return other,
            };
            let Some(question) = refusal.question().cloned() else {
                return Err(refusal.into());
            };
            self.let_go();
            if !prompt::is_possible(console) {
                return Err(with_advice(refusal, &question, &console.phrases).into());
            }
            command = command.with_answer(&question.id, asker.ask(&question, console)?);
        }
    }

    pub fn save_and_report(
        &mut self,
        entry: Option<&Entry>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let Some(entry) = entry else {
            console.say("Nothing changes.", &[]);
            return Ok(());
        };
        self.save()?;
        console.data(entry);
        let last = self.world.journal().len().saturating_sub(1);
        console.line(self.entry_text(last, Detail::Brief));
        Ok(())
    }

    /// The entry at a position. In a language, the label of its action follows what was typed.
    pub fn entry_text(&mut self, position: usize, detail: Detail) -> String {
        let Some(mut view) = self.world.entry_view(position) else {
            return String::new();
        };
        if detail == Detail::Brief {
            view.lines = std::mem::take(&mut view.brief_lines);
        }
        let mut label = None;
        if let Request::Action { id, .. } = &view.entry.request
            && self.world.project().language().is_some()
            && let Ok(framework) = self.framework_of(&view.entry.element)
        {
            label = framework.action(id).and_then(|action| action.label.clone());
        }
        render::entry(&view, label.as_deref())
    }
}
