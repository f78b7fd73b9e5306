//! A small plugin, held to all that the trait promises.

use std::sync::{Arc, Mutex};

use rstest::rstest;
use rulekeeper::explore::Explorer;
use rulekeeper::plugin::{Changed, Plugin, Primitive, Reader, signature_file};
use rulekeeper::{
    Change, Element, Error, Loader, Project, Result, RunOptions, Sources, Suite, Value, World,
    Write,
};
use serde_json::json;

use crate::support::*;

const FIXTURE: &str = include_str!("../fixtures/world-format-2-plugin.json");

/// Its data is the water's depth, and its state counts the buckets that have been drawn.
#[derive(Clone, Default)]
struct Well {
    splashes: Arc<Mutex<u32>>,
}

impl Well {
    fn splashes(&self) -> u32 {
        *self.splashes.lock().unwrap()
    }
}

impl Plugin for Well {
    type Data = i64;

    fn name(&self) -> &str {
        "well"
    }

    fn primitives(&self) -> Vec<Primitive<i64>> {
        let splashes = self.splashes.clone();
        let draw = Primitive::<i64>::impure("draw", &[], move |transaction, _| {
            if *transaction.data() == 0 {
                return Err(Error::refuse("DRY", "the well is dry"));
            }
            let drawn = transaction.state("drawn")?.as_integer().unwrap_or(0);
            transaction.set_state("drawn", drawn + 1)?;
            let splashes = splashes.clone();
            transaction.after_commit(move || *splashes.lock().unwrap() += 1);
            Ok(transaction.roll("1d6")?.total.into())
        });
        let splashes = self.splashes.clone();
        let splash = Primitive::<i64>::impure("splash", &[], move |transaction, _| {
            let splashes = splashes.clone();
            transaction.after_commit(move || *splashes.lock().unwrap() += 1);
            Ok(Value::Null)
        });
        vec![
            splash,
            Primitive::<i64>::pure("depth", &[], |reader, _| Ok((*reader.data()).into())),
            Primitive::<i64>::pure("drawn", &[], |reader, _| reader.state("drawn")),
            draw.describe("Draws a bucket."),
        ]
    }

    fn permit(&self, _: &i64, write: &Write) -> Result<()> {
        match &write.change {
            Change::Set { key, .. } if key == "rope" => Err(Error::refuse("HANDS_OFF", "")),
            _ => Ok(()),
        }
    }

    fn verify(&self, _: &mut Reader<'_, '_, i64>, changed: &Changed<'_>) -> Result<()> {
        if changed.now().integer("water") > 50 {
            return Err(Error::refuse("FLOOD", ""));
        }
        Ok(())
    }
}

fn files(action: &str) -> Files {
    let script = format!(
        "fn create(input) {{ #{{ water: 0, rope: 1 }} }}
         fn reach(self) {{ well.depth() * 2 }}
         fn buckets(self) {{ well.drawn() ?? 0 }}
         fn go(self) {{ {action} }}"
    );
    hero_files(json!({}), &script)
}

fn project(well: &Well, action: &str) -> Project {
    let loaded = Loader::new()
        .plugin(well.clone())
        .load(&Sources::from_iter(files(action)));
    loaded.unwrap_or_else(|error| panic!("{error}"))
}

fn at_the_well(action: &str) -> (Well, World, Element) {
    let well = Well::default();
    let (mut world, hero) = start(&project(&well, action));
    *world.plugin::<Well>().unwrap().data_mut() = 4;
    (well, world, hero)
}

const DRAW: &str = "self.water += well.draw();";

#[test]
fn derived_fields_follow_data_and_state() {
    let (_, mut world, hero) = at_the_well(DRAW);
    assert_eq!(get(&mut world, &hero, "reach"), 8);
    assert_eq!(get(&mut world, &hero, "buckets"), 0);
    let mut copy = world.clone();
    *world.plugin::<Well>().unwrap().data_mut() = 5;
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "reach"), 10);
    assert_eq!(get(&mut world, &hero, "buckets"), 1);
    assert_eq!(get(&mut copy, &hero, "reach"), 8);
}

#[rstest]
#[case(r#"refuse("TIRED");"#, "TIRED")]
#[case("self.rope = 0;", "HANDS_OFF")]
#[case("self.water = 51;", "FLOOD")]
fn a_refusal_takes_back_state_and_keeps_the_outside_untouched(
    #[case] then: &str,
    #[case] code: &str,
) {
    let (well, mut world, hero) = at_the_well(&format!("{DRAW} self.buckets; {then}"));
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some(code)
    );
    assert_eq!(get(&mut world, &hero, "buckets"), 0);
    assert_eq!(get(&mut world, &hero, "water"), 0);
    assert_eq!((well.splashes(), world.journal().len()), (0, 0));
}

#[test]
fn a_primitive_refuses() {
    let (_, mut world, hero) = at_the_well(DRAW);
    *world.plugin::<Well>().unwrap().data_mut() = 0;
    assert_eq!(
        world.act(&hero, "go", []).unwrap_err().refusal(),
        Some("DRY")
    );
}

#[test]
fn only_a_real_commit_reaches_outside() {
    let (well, mut world, hero) = at_the_well(DRAW);
    world.draft().act(&hero, "go", []).unwrap();
    assert_eq!(well.splashes(), 0);
    world.act(&hero, "go", []).unwrap();
    world.act(&hero, "go", []).unwrap();
    World::load(world.project(), "w.json", world.save().unwrap()).unwrap();
    world.undo().unwrap();
    assert_eq!(well.splashes(), 2);
}

#[test]
fn undo_and_reload_keep_the_data() {
    let (well, mut world, hero) = at_the_well(DRAW);
    world.act(&hero, "go", []).unwrap();
    world.act(&hero, "go", []).unwrap();
    world.undo().unwrap();
    assert_eq!(get(&mut world, &hero, "reach"), 8);
    assert_eq!(get(&mut world, &hero, "buckets"), 1);
    world.reload(&project(&well, "well.draw();")).unwrap();
    assert_eq!(get(&mut world, &hero, "reach"), 8);
    assert_eq!(get(&mut world, &hero, "buckets"), 1);
}

#[test]
fn the_hosts_transaction_is_whole_or_nothing() {
    let (_, mut world, hero) = at_the_well(DRAW);
    for (water, elements) in [(51, 1), (50, 2)] {
        let outcome = world
            .plugin::<Well>()
            .unwrap()
            .transact("arrive", |transaction| {
                transaction.create("hero", Some("guest"), [("level", 2.into())])?;
                transaction.set(&hero, "rope", 0)?;
                transaction.set(&hero, "water", water)
            });
        assert_eq!(outcome.is_ok(), water == 50);
        assert_eq!(world.elements().count(), elements);
    }
    assert_eq!(world.journal()[0].title(), "well: arrive");
}

#[test]
fn state_is_saved_and_a_saved_world_opens_whole() {
    let (well, mut world, hero) = at_the_well(DRAW);
    world.act(&hero, "go", []).unwrap();
    let refill = world
        .plugin::<Well>()
        .unwrap()
        .transact("refill", |it| it.set_state("drawn", 7));
    refill.unwrap();
    assert_eq!(world.save().unwrap(), FIXTURE.replace("\r\n", "\n"));

    let mut opened = World::load(&project(&well, DRAW), "w.json", FIXTURE).unwrap();
    assert_eq!(get(&mut opened, &hero, "buckets"), 7);
    assert_eq!(
        get(&mut opened, &hero, "water"),
        get(&mut world, &hero, "water")
    );
}

#[rstest]
#[case("well.drew();", "script.unknown-function")]
#[case("well.draw(1);", "script.arguments")]
fn the_command_checks_calls_by_the_signature_file(#[case] call: &str, #[case] code: &str) {
    let (path, text) = signature_file(Well::default());
    let folder = Folder::new(with(files(DRAW), &path, &text));
    assert_has(folder.ok("check"), "0 errors");
    assert_has(folder.ok("api well."), "Draws a bucket.");
    let (_, report) = Folder::new(with(files(call), &path, &text)).json("check");
    assert_eq!(report["diagnostics"][0]["code"], code);
}

#[test]
fn without_its_program_a_primitive_says_so() {
    let (path, text) = signature_file(Well::default());
    let (mut world, hero) = start(&load(with(files(DRAW), &path, text)));
    assert_eq!(
        codes(world.act(&hero, "go", []).unwrap_err().diagnostics()),
        ["plugin.missing"]
    );
    assert_eq!(
        codes(world.plugin::<Well>().unwrap_err().diagnostics()),
        ["plugin.missing"]
    );
}

#[test]
fn an_outdated_signature_file_is_pointed_out() {
    let (path, text) = signature_file(Well::default());
    let sources = Sources::from_iter(with(files(DRAW), &path, text.replace("depth", "width")));
    let project = Loader::new().plugin(Well::default()).analyse(&sources);
    assert!(codes(project.warnings()).contains(&"plugin.outdated"));
}

#[test]
fn a_constructor_cannot_read_the_data() {
    let sources = Sources::from_iter(hero_files(
        json!({}),
        "fn create(input) { #{ born: 8 / well.depth() } }",
    ));
    let project = Loader::new()
        .plugin(Well::default())
        .load(&sources)
        .unwrap();
    let mut world = World::new(&project, 1);
    *world.plugin::<Well>().unwrap().data_mut() = 4;
    assert_eq!(
        codes(world.create("hero", []).unwrap_err().diagnostics()),
        ["script.impure"]
    );
}

#[test]
fn scenarios_and_exploring_do_nothing_outside() {
    let well = Well::default();
    let scenario = hero_scenario(
        "splash",
        json!({ "actions": [{ "action": "go", "expectedValuesAfter": { "water": 0 } }] }),
    );
    let sources = Sources::from_iter(with(files("well.splash();"), "scenarios/s.json", scenario));
    let project = Loader::new().plugin(well.clone()).load(&sources).unwrap();
    assert!(
        Suite::load(&project)
            .run(&RunOptions::default())
            .is_success()
    );
    assert!(
        Explorer::new(&project)
            .runs(2)
            .run(|_, _| {})
            .unwrap()
            .unreached
            .is_empty()
    );
    assert_eq!(well.splashes(), 0);
    let (mut world, hero) = start(&project);
    world.act(&hero, "go", []).unwrap();
    assert_eq!(well.splashes(), 1);
}

#[rstest]
#[case(
    "plugins/well.json",
    r#"{ "primitives": [] }"#,
    "rename it to `plugins/well.plugin.json`"
)]
#[case("plugins/well.plugin.json", "", "holds no JSON")]
fn api_tells_of_a_signature_file_that_it_cannot_use(
    #[case] path: &str,
    #[case] text: &str,
    #[case] cause: &str,
) {
    assert_has(
        Folder::new(with(files(DRAW), path, text)).run("api").err,
        cause,
    );
}

#[test]
fn a_ledger_function_cannot_call_an_impure_primitive() {
    let sources = Sources::from_iter(hero_files(json!({}), "fn luck(self) { well.draw() }"));
    let error = Loader::new()
        .plugin(Well::default())
        .load(&sources)
        .unwrap_err();
    assert!(
        codes(error.diagnostics()).contains(&"script.impure"),
        "{error}"
    );
}
