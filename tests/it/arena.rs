//! A small game that uses all of play. Most of its cases are its own scenarios.

use rulekeeper::{Command, Project, RunOptions, Suite, World};
use serde_json::{Value as Json, json};

use crate::support::*;

pub fn files() -> Files {
    let root = repository().join("tests/fixtures/arena");
    let read = |path: std::path::PathBuf| {
        let name = path
            .strip_prefix(&root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        (name, std::fs::read_to_string(&path).unwrap())
    };
    files_under(&root).into_iter().map(read).collect()
}

pub fn command(step: &Json) -> Command {
    Command::parse(&step.to_string()).unwrap()
}

pub fn play(world: &mut World, steps: Json) {
    for step in steps.as_array().unwrap() {
        world
            .execute(&command(step))
            .unwrap_or_else(|error| panic!("{step}: {error}"));
    }
}

/// Bo is the fastest, then comes Ilse, and then Cy.
pub fn three_fighters(project: &Project) -> World {
    let mut world = World::new(project, 5);
    for (id, name, speed) in [("ilse", "Ilse", 10), ("bo", "Bo", 15), ("cy", "Cy", 5)] {
        play(
            &mut world,
            json!([{ "create": "fighter", "element": id, "parameters": { "name": name, "speed": speed } }]),
        );
    }
    world
}

/// All that rules or players can see of a world.
pub fn everything(world: &mut World) -> Json {
    let mut sheets = snapshot(world);
    // Opening a world lists its elements in the same order, but the test does not rest on that.
    sheets
        .as_array_mut()
        .unwrap()
        .sort_by_key(|sheet| sheet[0].to_string());
    json!({ "sheets": sheets, "fight": world.fight(), "time": world.time(), "durations": world.durations() })
}

#[test]
fn its_scenarios_pass_without_a_warning() {
    let project = load(files());
    assert_eq!(codes(project.warnings()), [""; 0]);
    let report = Suite::load(&project).run(&RunOptions::default());
    let failures: Vec<String> = report
        .outcomes
        .iter()
        .flat_map(|outcome| &outcome.failures)
        .map(ToString::to_string)
        .collect();
    assert_eq!(failures, [""; 0]);
    assert!(report.outcomes.len() >= 50);
}

#[test]
fn exploring_plays_its_turns_and_answers_its_questions() {
    // Only a turn's end with the right answer reaches this line.
    let broken = |(path, text): (String, String)| {
        (
            path,
            text.replace("{ combat.end(); }", "{ throw \"peace\"; }"),
        )
    };
    let folder = Folder::new(files().into_iter().map(broken).collect());
    let (status, found) = folder.json("explore --seed 1 --filter fighter --runs 24");
    assert_eq!(status, 1, "{found}");
    let scenario = folder.read(found["found"][0]["file"].as_str().unwrap());
    assert_has(&scenario, r#""peace": true"#);
    assert_eq!(found["found"].as_array().unwrap().len(), 1);
}
