//! From the command line to one command, and from its ending to the exit status.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use super::arguments::{Arguments, Command, Format};
use super::author::{api, catalogue, check, explore, init, locale, roll, schema, test, text};
use super::console::{Console, Ending, Status};
use super::play::{
    act, build, combat, create, eval, game_master, inspect, journal, migrate, odds, show,
};
use super::{qvs, serve};
use crate::platform::threads::roomy_thread;
use crate::workspace::Workspace;

/// Runs the command with these arguments, the first of which is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Arguments::parse_from(arguments);
    crate::engine::fix_hash_seed();
    silence_panics_in_rhai();
    let workspace = Workspace {
        project: arguments.project.clone(),
        language: arguments.locale.clone(),
        only_interprets: arguments.interpret,
    };
    let work = || {
        // A language server's output is its protocol and nothing else.
        let is_server = matches!(arguments.command, Command::Lsp { .. });
        let mut console = Console::new(if is_server {
            Format::Text
        } else {
            arguments.format
        });
        let ending = run(&arguments.command, &workspace, &mut console);
        console.finish(ending)
    };
    let status = std::thread::scope(|scope| match roomy_thread().spawn_scoped(scope, work) {
        Ok(worker) => worker.join().unwrap_or(Status::CouldNotRun),
        Err(_) => work(),
    });
    ExitCode::from(status as u8)
}

/// The engine catches them, and reports them with the script's place.
fn silence_panics_in_rhai() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_in_rhai = panic
            .location()
            .is_some_and(|place| place.file().contains("rhai-"));
        if !is_in_rhai {
            report_panic(panic);
        }
    }));
}

fn run(command: &Command, workspace: &Workspace, console: &mut Console) -> Ending {
    match command {
        Command::Init(init) => init::run(init, workspace, console),
        Command::Locale { language } => locale::run(language, workspace, console),
        Command::Check(check) => check::run(check, workspace, console),
        Command::Test(test) => test::run(test, workspace, console),
        Command::Explore(explore) => explore::run(explore, workspace, console),
        Command::Api { filter } => api::run(filter.as_deref().unwrap_or(""), workspace, console),
        Command::Schema { kind } => schema::run(*kind, workspace, console),
        Command::New(new) => create::run(new, workspace, console),
        Command::Show(show) => show::run(show, workspace, console),
        Command::History(saved) => inspect::history(saved, workspace, console),
        Command::Explain(explain) => inspect::explain(explain, workspace, console),
        Command::Eval(eval) => eval::run(eval, workspace, console),
        Command::Act(act) => act::act(act, workspace, console),
        Command::Odds(odds) => odds::run(odds, workspace, console),
        Command::Edit(edit) => act::edit(edit, workspace, console),
        Command::Row(row) => act::row(row, workspace, console),
        Command::Undo { file } => journal::undo(file, workspace, console),
        Command::Redo { file } => journal::redo(file, workspace, console),
        Command::Compact { file } => journal::compact(file, workspace, console),
        Command::Time(time) => game_master::time(time, workspace, console),
        Command::Pin(pin) => game_master::pin(pin, workspace, console),
        Command::Unpin(unpin) => game_master::unpin(unpin, workspace, console),
        Command::Remove(remove) => game_master::remove(remove, workspace, console),
        Command::Choices(choices) => build::choices(choices, workspace, console),
        Command::Pick(pick) => build::pick(pick, workspace, console),
        Command::LevelUp(step) => build::level_up(step, workspace, console),
        Command::Rebuild(rebuild) => build::rebuild(rebuild, workspace, console),
        Command::Combat(combat) => combat::run(combat, workspace, console),
        Command::Catalogue { id, key } => {
            catalogue::run(id.as_deref(), key.as_deref(), workspace, console)
        }
        Command::Migrate(migrate) => migrate::run(migrate, workspace, console),
        Command::Roll(roll) => roll::run(roll, console),
        Command::Text(text) => text::run(text, console),
        Command::Serve(serve) => serve::run(serve, workspace, console),
        Command::Lsp { .. } => Ok(Status::fine_if(crate::lsp::serve(workspace))),
        Command::Qvs(command) => qvs::run(command, workspace, console),
        Command::Completions { shell } => {
            print_completions(*shell, console);
            Ok(Status::Fine)
        }
    }
}

fn print_completions(shell: Shell, console: &mut Console) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "rulekeeper", &mut script);
    let script = String::from_utf8_lossy(&script);
    console.data(serde_json::json!({ "script": script }));
    console.line(script.trim_end());
}
