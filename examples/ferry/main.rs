//! A ferry on a rising river: a small game whose program brings a world of its own, as a plugin.
//! It plays two seeded days, and then runs the scenarios.
//!
//! ```text
//! cargo run --example ferry
//! cargo run --example ferry -- --write-signatures examples/ferry
//! ```

mod game;
mod river;
mod voyage;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use rulekeeper::{Command, Loader, Project, RunOptions, Sources, Suite, Value, plugin};

use crate::game::{Game, Traveller};
use crate::river::River;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SEED: u64 = 7;

/// The rules are built into the program, so it runs from any folder.
const FILES: [(&str, &str); 7] = [
    (
        "frameworks/ferry.json",
        include_str!("frameworks/ferry.json"),
    ),
    (
        "frameworks/traveller.json",
        include_str!("frameworks/traveller.json"),
    ),
    (
        "plugins/river.plugin.json",
        include_str!("plugins/river.plugin.json"),
    ),
    ("rules/ferry.rhai", include_str!("rules/ferry.rhai")),
    ("rules/hooks.rhai", include_str!("rules/hooks.rhai")),
    ("rules/prices.rhai", include_str!("rules/prices.rhai")),
    (
        "scenarios/voyages.json",
        include_str!("scenarios/voyages.json"),
    ),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.as_slice() {
        [] => play_and_test(),
        [flag, folder] if flag == "--write-signatures" => write_signatures(Path::new(folder)),
        _ => Err("usage: ferry [--write-signatures FOLDER]".into()),
    };
    if let Err(error) = result {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// With this file, `rulekeeper check` knows the river's primitives without this program.
fn write_signatures(folder: &Path) -> Result<()> {
    let (path, text) = plugin::signature_file(River);
    Ok(std::fs::write(folder.join(path), text)?)
}

fn play_and_test() -> Result<()> {
    let project = load(&Sources::from_iter(FILES))?;
    let mut game = Game::new(&project, SEED)?;
    first_day(&mut game)?;
    second_day(&mut game)?;
    run_scenarios(&project)
}

fn load(sources: &Sources) -> Result<Project> {
    Ok(Loader::new().plugin(River).load(sources)?)
}

fn first_day(game: &mut Game) -> Result<()> {
    println!("Day 1");
    game.welcome(&[traveller("oda", "Oda", 3), traveller("ox", "An ox", 7)])?;
    set_level(game, 2)?;
    play(game, Command::act("mend", []))?;
    play(game, board("oda"))?;
    play(game, board("ox"))?;
    play(game, Command::act("cross", []))?;
    play(game, Command::undo())?;
    play(game, Command::act("cross", []))?;
    dusk(game)
}

fn second_day(game: &mut Game) -> Result<()> {
    println!("\nDay 2");
    play(game, board("ox"))?;
    set_level(game, 6)?;
    play(game, Command::act("cross", []))?;
    raise_the_fare(game)?;
    set_level(game, 1)?;
    play(game, Command::act("cross", []))?;
    play(game, Command::undo())?;
    play(game, Command::act("cross", []))?;
    dusk(game)
}

fn traveller(id: &str, name: &str, weight: i64) -> Traveller {
    Traveller {
        id: id.to_owned(),
        name: name.to_owned(),
        weight,
    }
}

fn board(traveller: &str) -> Command {
    Command::act("board", [("traveller", traveller.into())])
}

fn set_level(game: &mut Game, level: i64) -> Result<()> {
    game.set_level(level)?;
    let capacity = game.world.get(&game.ferry, "capacity")?;
    println!("The river stands at {level}, so the ferry carries {capacity}.");
    Ok(())
}

/// Carries out a command and tells what came of it. A refusal is part of the game.
fn play(game: &mut Game, command: Command) -> Result<()> {
    match game.world.execute(&command.on(&game.ferry)) {
        Ok(receipt) => {
            if let Some(entry) = receipt.entry {
                println!("{}", entry.title());
                for line in entry.lines().iter().chain(&entry.said) {
                    println!("  {line}");
                }
            }
            if let Some(entry) = receipt.undone {
                println!("Undone: {}", entry.title());
            }
        }
        Err(error) if error.refusal().is_some() => {
            for reason in error.diagnostics() {
                println!("Refused ({}): {}", reason.code, reason.message);
            }
        }
        Err(error) => return Err(error.into()),
    }
    let (crossings, bells) = (game.crossings()?, game.take_bells());
    println!("  (crossings today: {crossings}, bells heard: {bells})");
    Ok(())
}

fn dusk(game: &mut Game) -> Result<()> {
    for line in game.dusk()? {
        println!("{line}");
    }
    println!("Coins at dusk: {}", game.world.get(&game.ferry, "coins")?);
    Ok(())
}

/// Changes a rule under the live world, as a game would when its author saves a file.
fn raise_the_fare(game: &mut Game) -> Result<()> {
    let mut sources = game.world.project().sources().clone();
    sources.insert("rules/prices.rhai", "const FARE = 3;");
    let comparison = game.world.reload(&load(&sources)?)?;
    for element in comparison.elements {
        for change in element.changes {
            let before = change.before.unwrap_or(Value::Null);
            let after = change.after.unwrap_or(Value::Null);
            println!(
                "New rules: {} of {} went from {before} to {after}.",
                change.field, element.name
            );
        }
    }
    Ok(())
}

fn run_scenarios(project: &Project) -> Result<()> {
    let report = Suite::load(project).run(&RunOptions::default());
    let failures = report.outcomes.iter().flat_map(|outcome| &outcome.failures);
    for finding in report.diagnostics.iter().chain(failures) {
        eprintln!("{finding}");
    }
    println!("\n{} passed, {} failed", report.passed(), report.failed());
    // Warnings count too, so that a signature file that is out of date is noticed.
    if !report.is_success() || !project.warnings().is_empty() {
        return Err("the rules have failures or warnings".into());
    }
    Ok(())
}
