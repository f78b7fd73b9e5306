//! Each spell of `srd5` is cast, and each monster does all that it can.

use std::sync::LazyLock;

use rulekeeper::{Command, Element, Plan, Project, Value, World};
use serde_json::{Value as Json, json};

use crate::arena::{command, play};
use crate::support::*;

static SRD5: LazyLock<Project> = LazyLock::new(|| load(shipped("srd5")));

/// Ilse, a wizard of level 20.
fn wizard() -> (World, Element) {
    let mut world = World::new(&SRD5, 7);
    let scores = json!({ "name": "Ilse", "method": "manual", "str": 14, "dex": 14, "con": 14, "int": 14, "wis": 14, "cha": 14 });
    let ilse = world
        .execute(&Command::create("srd5", values(&scores)).on_id("ilse"))
        .unwrap()
        .created
        .unwrap();
    for _ in 0..20 {
        world
            .build(
                &ilse,
                &Plan::level_up([("class", "wizard".into()), ("hp", "average".into())]),
            )
            .unwrap();
    }
    (world, ilse)
}

fn begin_fight(world: &mut World, kind: &Value) -> Element {
    play(
        world,
        json!([{ "create": "monster", "element": "foe", "parameters": { "kind": kind } }, { "startCombat": true }]),
    );
    world.element(Some("foe")).unwrap()
}

/// Whether the step was played. Only a refusal may keep it from that.
fn tried(world: &mut World, step: &Json) -> bool {
    match world.execute(&command(step)) {
        Ok(_) => true,
        Err(error) => {
            assert!(error.refusal().is_some(), "{step}: {error}");
            false
        }
    }
}

#[test]
fn every_spell_is_cast_and_ends() {
    let (mut world, ilse) = wizard();
    let foe = begin_fight(&mut world, &"gladiator".into());
    let offers = json!(world.view(Some(&ilse)).unwrap())["sheet"]["offers"].take();
    let spells: Vec<Value> = offers["grant_spell"]["spell"]
        .as_array()
        .unwrap()
        .iter()
        .map(|spell| spell["id"].clone().into())
        .collect();
    assert_eq!(spells.len(), 319);
    let next = json!({ "nextTurn": true });
    for spell in spells {
        let mut world = world.clone();
        world
            .act(&ilse, "grant_spell", [("spell", spell.clone())])
            .unwrap();
        let cast = |target: &str| json!({ "action": "cast_spell", "parameters": { "slot": 9 }, "choose": { "spell": spell, "targets": [target] } });
        assert!(
            tried(&mut world, &cast("foe")) || tried(&mut world, &cast("ilse")),
            "{spell}"
        );
        for element in [&ilse, &foe] {
            assert!(world.sheet(element).unwrap().errors.is_empty(), "{spell}");
        }
        play(
            &mut world,
            json!([next, next, { "passTime": 3_000_000 }, next, next, next, next]),
        );
        assert_eq!(
            get(&mut world, &ilse, "concentration"),
            Json::Null,
            "{spell}"
        );
        assert!(world.durations().is_empty(), "{spell}");
    }
}

#[test]
fn every_monster_uses_each_action_and_falls() {
    let (world, _) = wizard();
    let monsters = SRD5.catalogue("monsters", None).unwrap().rows;
    assert_eq!(monsters.len(), 334);
    for row in json!(monsters).as_array().unwrap() {
        let mut world = world.clone();
        let foe = begin_fight(&mut world, &row["id"].clone().into());
        assert_eq!(get(&mut world, &foe, "hp"), row["hp"]);
        let attacks = row["actions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|attack| ("attack", json!({ "attack": attack })));
        let options = 1..=row["multiattack"].as_array().unwrap().len();
        for (action, parameters) in
            attacks.chain(options.map(|option| ("multiattack", json!({ "option": option }))))
        {
            let step = json!({ "element": "foe", "action": action, "parameters": parameters, "choose": { "target": "ilse" } });
            play(&mut world, json!([step, { "undo": true }]));
        }
        play(
            &mut world,
            json!([{ "nextTurn": true }, { "nextTurn": true }]),
        );
        assert!(world.sheet(&foe).unwrap().errors.is_empty(), "{row}");
        play(&mut world, json!([{ "element": "foe", "damage": 9999 }]));
        assert!(get(&mut world, &foe, "hp").as_i64() <= Some(1), "{row}");
    }
}
