//! An `srd5` character: the time for its sheet, and the memory for many.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use rulekeeper::{Element, Loader, Plan, Project, Sources, World};
use walkdir::WalkDir;

use crate::race::{Turn, race, repository};
use crate::usage::measure;

/// The argument with which this program starts itself to hold characters.
pub const HOLD: &str = "--hold";
const CHARACTERS: usize = 10_000;
const SHEETS: usize = 10;

pub fn shipped(set: &str) -> Vec<(String, String)> {
    let root = repository();
    let folders =
        ["frameworks", "rules", "catalogues", "layouts"].map(|folder| root.join(folder).join(set));
    let files = folders
        .into_iter()
        .flat_map(WalkDir::new)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string(),
                std::fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect()
}

fn srd5(interprets: bool) -> Project {
    Loader::new()
        .interpret(interprets)
        .load(&Sources::from_iter(shipped("srd5")))
        .unwrap()
}

/// A saved paladin with every choice made, armor and a weapon.
fn paladin(level: usize) -> String {
    let mut world = World::new(&srd5(false), 1);
    let scores = [
        ("str", 15),
        ("dex", 10),
        ("con", 13),
        ("int", 8),
        ("wis", 12),
        ("cha", 14),
    ]
    .map(|(key, score)| (key, score.into()));
    let hero = world
        .create("srd5", scores.into_iter().chain([("name", "Ada".into())]))
        .unwrap();
    for _ in 0..level {
        world
            .build(
                &hero,
                &Plan::level_up([("class", "paladin".into()), ("hp", "average".into())]),
            )
            .unwrap();
        while let Some(plan) = next_pick(&mut world, &hero) {
            world.build(&hero, &plan).unwrap();
        }
    }
    world
        .act(&hero, "don_armor", [("armor", "plate".into())])
        .unwrap();
    world
        .add_row(&hero, "attacks", [("weapon", "longsword".into())])
        .unwrap();
    world.save().unwrap()
}

fn next_pick(world: &mut World, hero: &Element) -> Option<Plan> {
    world
        .slots(hero)
        .unwrap()
        .into_iter()
        .filter(|slot| slot.lacking > 0)
        .find_map(|slot| {
            let options = world
                .options(hero, &slot.path)
                .unwrap()
                .into_iter()
                .rev()
                .take(slot.lacking);
            (options.len() > 0)
                .then(|| Plan::new().pick(&slot.path, slot.picks.into_iter().chain(options)))
        })
}

fn open(project: &Project, saved: &str) -> (World, Element) {
    let world = World::load(project, "paladin", saved).unwrap();
    let hero = world.elements().next().unwrap().clone();
    (world, hero)
}

pub fn sheet() {
    let saved = paladin(20);
    let contestant = |interprets: bool| -> Turn<'_> {
        let (opened, hero) = open(&srd5(interprets), &saved);
        Box::new(move || {
            let (mut time, mut checksum) = (Duration::ZERO, DefaultHasher::new());
            for _ in 0..SHEETS {
                // No field of a world that has just been opened is known yet.
                let mut world = opened.clone();
                let start = Instant::now();
                let sheet = world.sheet(&hero).unwrap();
                time += start.elapsed();
                assert!(sheet.errors.is_empty());
                serde_json::to_string(&sheet).unwrap().hash(&mut checksum);
            }
            (time, checksum.finish() as i64)
        })
    };
    race(
        "A level-20 srd5 sheet, all fields",
        SHEETS,
        vec![
            ("Rulekeeper", contestant(false)),
            ("Rulekeeper, interpreted", contestant(true)),
        ],
    );
}

/// Each has a world of its own, with its journal, and has had every field read.
pub fn hold(path: &str, count: usize) {
    let (project, saved) = (srd5(false), std::fs::read_to_string(path).unwrap());
    let live = |_| {
        let (mut world, hero) = open(&project, &saved);
        assert!(world.sheet(&hero).unwrap().errors.is_empty());
        world
    };
    std::hint::black_box((0..count).map(live).collect::<Vec<_>>());
}

pub fn memory() {
    println!(
        "10,000 live srd5 characters with their journals and every field read, resident memory for each"
    );
    for level in [1, 5, 20] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, paladin(level)).unwrap();
        let [one, many] = [1, CHARACTERS + 1].map(|count| {
            let arguments = [HOLD, file.path().to_str().unwrap(), &count.to_string()];
            measure(&std::env::current_exe().unwrap(), &repository(), arguments)[1]
        });
        println!(
            "  Level {level:<38}{:>12.1} kB",
            (many - one) / 1e3 / CHARACTERS as f64
        );
    }
}
