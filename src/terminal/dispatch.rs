//! From the command line to one command, and from its ending to the exit status.

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::{CommandFactory, Parser};

use super::arguments::{Arguments, Command};
use super::console::{Console, Ending, Status};
use super::disk::{ONLY_INTERPRETS, find_root};
use super::{
    api, build, catalogue, check, combat, create, explore, init, inspect, migrate, play, qvs, roll,
    schema, test, text, watch,
};
use crate::threads::roomy_thread;

/// Runs the command with these arguments, the first of which is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Arguments::parse_from(arguments);
    crate::engine::script::fix_hash_seed();
    ONLY_INTERPRETS.store(arguments.interpret, Ordering::Relaxed);
    let report_panic = std::panic::take_hook();
    // A panic inside Rhai is caught, and reported with the script's place.
    std::panic::set_hook(Box::new(move |panic| {
        if !panic
            .location()
            .is_some_and(|location| location.file().contains("rhai-"))
        {
            report_panic(panic);
        }
    }));
    let work = || {
        let mut console = Console::new(arguments.format);
        let ending = run(&arguments, &mut console);
        console.finish(ending)
    };
    let status = std::thread::scope(|scope| match roomy_thread().spawn_scoped(scope, work) {
        Ok(worker) => worker.join().unwrap_or(Status::CouldNotRun),
        Err(_) => work(),
    });
    ExitCode::from(status as u8)
}

fn run(arguments: &Arguments, console: &mut Console) -> Ending {
    let project = arguments.project.as_deref();
    match &arguments.command {
        Command::Init(init) => init::run(init, console),
        Command::Check(check) => {
            let root = find_root(check.dir.as_deref().or(project), None)?;
            watch::run(check.watch, &root, console, |console| {
                check::run(check, &root, console)
            })
        }
        Command::Test(test) => {
            let root = find_root(test.dir.as_deref().or(project), None)?;
            watch::run(test.watch, &root, console, |console| {
                test::run(test, &root, console)
            })
        }
        Command::Explore(command) => explore::run(command, project, console),
        Command::Api { filter } => api::run(filter.as_deref().unwrap_or(""), console),
        Command::Schema { kind } => schema::run(*kind, project, console),
        Command::New(new) => create::run(new, project, console),
        Command::Show(saved) => inspect::show(saved, project, console),
        Command::History(saved) => inspect::history(saved, project, console),
        Command::Explain(explain) => inspect::explain(explain, project, console),
        Command::Act(act) => play::act(act, project, console),
        Command::Edit(edit) => play::edit(edit, project, console),
        Command::Row(row) => play::row(row, project, console),
        Command::Choices(choices) => build::choices(choices, project, console),
        Command::Pick(pick) => build::pick(pick, project, console),
        Command::LevelUp(step) => build::level_up(step, project, console),
        Command::Rebuild(rebuild) => build::rebuild(rebuild, project, console),
        Command::Combat(combat) => combat::run(combat, project, console),
        Command::Catalogue { id, key } => {
            catalogue::run(id.as_deref(), key.as_deref(), project, console)
        }
        Command::Migrate(migrate) => migrate::run(migrate, project, console),
        Command::Undo { file } => play::undo(file, project, console),
        Command::Roll(roll) => roll::run(roll, console),
        Command::Text(command) => text::run(command, console),
        Command::Serve(command) => crate::workbench::run(command, project, console),
        Command::Qvs(command) => qvs::run(command, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "rulekeeper", &mut script);
            let script = String::from_utf8_lossy(&script);
            console.data(serde_json::json!({ "script": script }));
            console.line(script.trim_end());
            Ok(Status::Fine)
        }
    }
}
