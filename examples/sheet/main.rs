//! A form and a sheet for any rule set. It knows no game: all that it offers comes from the views,
//! and all that it changes is a command.
//!
//! ```text
//! cargo run --example sheet -- SET_OR_FOLDER FRAMEWORK [SEED]
//! cargo run --example sheet -- keeper keeper < examples/sheet/keeper.input
//! ```

mod ask;
mod form;
mod play;
mod print;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use rulekeeper::{Limits, Project, Sources, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (rules, framework, seed) = match arguments.as_slice() {
        [rules, framework] => (rules, framework, 1),
        [rules, framework, seed] => (rules, framework, seed.parse()?),
        _ => return Err("usage: sheet SET_OR_FOLDER FRAMEWORK [SEED]".into()),
    };
    let project = load(rules)?;
    let framework = project.framework(framework)?;
    let mut world = World::new(&project, seed);
    let element = form::create(&mut world, &framework)?;
    play::play(&mut world, &framework, &element)
}

fn load(set_or_folder: &str) -> Result<Project> {
    let sources = if Path::new(set_or_folder).is_dir() {
        Sources::from_folder(set_or_folder, &Limits::default())?
    } else {
        Sources::shipped(set_or_folder)?
    };
    Ok(Project::load(&sources)?)
}
