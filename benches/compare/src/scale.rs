//! The command at full size and at a tenth of it. Times are whole runs, and memory is the peak that was resident.

use rulekeeper::{Project, Sources, World};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::characters::shipped;
use crate::fields::project_files;
use crate::race::{built, median, repository};
use crate::usage::measure;

const ROUNDS: usize = 7;
const SCENARIOS_IN_A_FILE: usize = 100;

type Files = Vec<(String, String)>;

fn folder(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Each creates a keeper, plays five steps and checks their results.
fn scenarios(count: usize) -> TempDir {
    let scenario = |number: usize| {
        let amount = 1 + number % 9;
        json!({
            "id": format!("keeper-{number}"),
            "framework": "keeper",
            "parameters": { "name": "Ansa", "might": 3, "wit": 2, "grace": 5 },
            "expectedValues": { "hp": 12, "guard": 11 },
            "actions": [
                { "action": "wear", "choose": { "charm": "iron-ring" }, "expectedValuesAfter": { "guard": 13 } },
                { "action": "wear", "choose": { "charm": "pearl-ring" }, "expectedRefusal": "LIST_CAP" },
                { "action": "hurt", "parameters": { "amount": amount }, "expectedValuesAfter": { "hp": 12 - amount } },
                { "action": "rest", "rolls": [1], "expectedValuesAfter": { "hp": 13 - amount, "oil": 1 } },
                { "action": "remove", "choose": { "charm": "iron-ring" }, "expectedValuesAfter": { "guard": 11 } },
            ],
        })
    };
    let file = |first: usize| {
        (
            format!("scenarios/{first}.json"),
            (first..first + SCENARIOS_IN_A_FILE)
                .map(scenario)
                .collect::<Json>()
                .to_string(),
        )
    };
    folder(
        shipped("keeper")
            .into_iter()
            .chain((0..count).step_by(SCENARIOS_IN_A_FILE).map(file))
            .collect(),
    )
}

fn with_world(mut files: Files, play: impl FnOnce(&mut World)) -> TempDir {
    let mut world = World::new(
        &Project::load(&Sources::from_iter(files.clone())).unwrap(),
        0,
    );
    play(&mut world);
    files.push(("world.json".to_owned(), world.save().unwrap()));
    folder(files)
}

fn fields(count: usize) -> TempDir {
    with_world(project_files(count, ""), |world| {
        drop(world.create("grid", []).unwrap())
    })
}

fn journal(entries: usize) -> TempDir {
    with_world(shipped("keeper"), |world| {
        let keeper = world
            .create(
                "keeper",
                [
                    ("name", "Ansa".into()),
                    ("might", 3.into()),
                    ("wit", 2.into()),
                    ("grace", 5.into()),
                ],
            )
            .unwrap();
        for action in ["wear", "remove"].into_iter().cycle().take(entries) {
            world
                .act(&keeper, action, [("charm", "iron-ring".into())])
                .unwrap();
        }
    })
}

pub fn run() {
    let program = built(&repository(), "rulekeeper");
    let compare = |title: &str, first: (&TempDir, &str), second: (&TempDir, &str)| {
        let rounds: Vec<_> = (0..ROUNDS)
            .map(|_| {
                [first, second].map(|(folder, arguments)| {
                    measure(&program, folder.path(), arguments.split(' '))
                })
            })
            .collect();
        let [time, memory] = [0, 1]
            .map(|kind| [0, 1].map(|which| median(rounds.iter().map(|round| round[which][kind]))));
        let ratios = format!(
            "time {:.2}, memory {:.2}",
            time[0] / time[1],
            memory[0] / memory[1]
        );
        println!(
            "  {title:<44}{:>7.3} s {:>4.0} MB beside {:.3} s {:>4.0} MB: {ratios}",
            time[0],
            memory[0] / 1e6,
            time[1],
            memory[1] / 1e6
        );
    };
    println!("The command, beside a tenth of the size");
    let many = scenarios(10_000);
    compare(
        "10,000 scenarios",
        (&many, "test --jobs 1"),
        (&scenarios(1000), "test --jobs 1"),
    );
    compare(
        "10,000 fields, loaded and shown",
        (&fields(10_000), "show world.json"),
        (&fields(1000), "show world.json"),
    );
    let action = "act world.json hurt --set amount=1";
    compare(
        "A journal of 50,000 entries, opened and saved",
        (&journal(50_000), action),
        (&journal(5000), action),
    );
    println!("The command on one thread, beside two");
    compare(
        "10,000 scenarios",
        (&many, "test --jobs 1"),
        (&many, "test --jobs 2"),
    );
}
