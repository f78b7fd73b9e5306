//! Which of the commands runs, and what its failure means.

use super::{setup, status, turn};
use crate::qvs::Game;
use crate::terminal::arguments::{GameDirectories, Qvs};
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Failure, ProjectFolder, Workspace};

pub fn run(command: &Qvs, workspace: &Workspace, console: &mut Console) -> Ending {
    match run_one(command, workspace, console) {
        // A damaged game or a bad setting means that nothing ran.
        Err(Failure::Rules(error)) => {
            console.report(error.diagnostics());
            Ok(Status::CouldNotRun)
        }
        ending => ending,
    }
}

fn run_one(command: &Qvs, workspace: &Workspace, console: &mut Console) -> Ending {
    match command {
        Qvs::Run {
            directories,
            stage,
            dry_run,
        } => {
            let stage = stage.as_deref().map(str::parse).transpose()?;
            turn::run(
                open(directories, workspace, console)?,
                stage,
                *dry_run,
                console,
            )
        }
        Qvs::Init(directories) => setup::init(
            &open(directories, workspace, console)?,
            &directories.gamedir,
            console,
        ),
        Qvs::Status {
            directories,
            explain,
        } => status::print(&open(directories, workspace, console)?, *explain, console),
        Qvs::Demo(demo) => setup::demo(demo, console),
    }
}

fn open(
    GameDirectories { gamedir, rootdir }: &GameDirectories,
    workspace: &Workspace,
    console: &mut Console,
) -> Result<Game, Failure> {
    let own_rules = ProjectFolder::at(gamedir.join("qvs"));
    if own_rules.root.is_dir() {
        console.project_prefix = own_rules.prefix();
    }
    workspace.open_game(gamedir, rootdir)
}
