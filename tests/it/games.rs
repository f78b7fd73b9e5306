//! Random legal characters of the shipped games.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use rstest::rstest;
use rulekeeper::{Element, Plan, Project, Value, World};
use serde_json::json;

use crate::support::*;

static SRD5: LazyLock<Project> = LazyLock::new(|| load(shipped("srd5")));

fn character() -> (World, Element) {
    let mut world = World::new(&SRD5, 7);
    let scores = json!({ "name": "Any", "method": "manual", "str": 15, "dex": 14, "con": 13, "int": 13, "wis": 14, "cha": 19 });
    let hero = world.create("srd5", values(&scores)).unwrap();
    (world, hero)
}

/// Takes a level or makes a pick, from among those that are listed as legal.
fn next_plan(world: &mut World, hero: &Element, (which, option): (Index, Index)) -> Option<Plan> {
    let open: Vec<_> = world
        .slots(hero)
        .unwrap()
        .into_iter()
        .filter(|slot| slot.lacking > 0)
        .collect();
    let Some(slot) = open.get(which.index(open.len() * 2 + 1)) else {
        let ways = world.level_options(hero).unwrap();
        let way = (!ways.is_empty()).then(|| option.get(&ways))?;
        return Some(Plan::level_up(
            way.iter()
                .map(|(key, value)| (key.as_str(), Value::clone(value))),
        ));
    };
    let options = world.options(hero, &slot.path).unwrap();
    let pick = (!options.is_empty()).then(|| option.get(&options))?;
    Some(Plan::new().pick(&slot.path, slot.picks.iter().chain([pick]).cloned()))
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_random_legal_build_is_the_same_replayed_and_after_loading(moves in prop::collection::vec(any::<(Index, Index)>(), 10..40)) {
        let ((mut world, hero), (mut replayed, _)) = (character(), character());
        for next in moves {
            let Some(plan) = next_plan(&mut world, &hero, next) else { continue };
            prop_assert!(world.build(&hero, &plan).is_ok(), "{plan:?} was listed as legal");
            replayed.build(&hero, &plan).unwrap();
            // Only the first world fills its cache along the way.
            prop_assert!(world.sheet(&hero).unwrap().errors.is_empty());
        }
        let mut loaded = World::load(&SRD5, "save", world.save().unwrap()).unwrap();
        prop_assert_eq!(snapshot(&mut world), snapshot(&mut replayed));
        prop_assert_eq!(snapshot(&mut world), snapshot(&mut loaded));
        prop_assert_eq!(json!(world.slots(&hero).unwrap()), json!(loaded.slots(&hero).unwrap()));
    }
}

#[rstest]
fn a_set_stands_alone(#[values("srd5", "d100", "heist", "pitfalls")] set: &str) {
    let folder = Folder::new(Files::new());
    folder.ok(&format!("init game --template {set}"));
    folder.ok("check game --deny-warnings");
    assert_has(folder.ok("test game"), " passed, 0 failed");
}

#[test]
fn one_tracker_serves_both_games() {
    let mut world = World::new(&load([shipped("srd5"), shipped("d100")].concat()), 3);
    let hero = world
        .create("srd5", [("name", "Ada".into()), ("method", "roll".into())])
        .unwrap();
    world
        .build(&hero, &Plan::level_up([("class", "fighter".into())]))
        .unwrap();
    let rider = world
        .create("d100", [("name", "Bo".into()), ("method", "roll".into())])
        .unwrap();
    assert_eq!(world.start_combat().unwrap().unwrap().rolls.len(), 2);
    world.damage(&rider, 2).unwrap();
    world.damage(&hero, 99).unwrap();
    let combatants = world.combatants().unwrap();
    assert!(combatants.is_sorted_by_key(|combatant| -combatant.initiative.as_integer().unwrap()));
    for combatant in combatants {
        assert_eq!(combatant.defeated, combatant.element == hero);
        assert!(combatant.health.as_integer() < combatant.maximum.as_integer());
    }
}

#[test]
fn the_engine_names_no_class_or_ability_of_a_game() {
    let source: String = files_under(&repository().join("src"))
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap().to_lowercase())
        .collect();
    let words: std::collections::HashSet<&str> =
        source.split(|c: char| !c.is_alphanumeric()).collect();
    // A fighter is also a craft that QVS's ships carry.
    let names = "barbarian bard cleric druid monk paladin ranger rogue sorcerer warlock wizard strength dexterity constitution intelligence wisdom charisma";
    assert_eq!(
        names
            .split(' ')
            .filter(|name| words.contains(name))
            .collect::<Vec<_>>(),
        [""; 0]
    );
    assert!(words.contains("framework"));
}
