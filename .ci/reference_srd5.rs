//! The `srd5` set against tables that were worked out elsewhere.

use rulekeeper::{Element, Plan, Project, World};
use serde_json::{Value as Json, json};

use crate::data;
use crate::support::*;

fn character(project: &Project, mut scores: Json) -> (World, Element) {
    scores["name"] = json!("Ladder");
    let mut world = World::new(project, 0);
    let hero = world.create("srd5", values(&scores)).unwrap();
    (world, hero)
}

fn level_up(class: &Json) -> Plan {
    Plan::level_up([("class", class.clone().into()), ("hp", "average".into())])
}

fn ids(names: &Json) -> Vec<String> {
    names
        .as_array()
        .unwrap()
        .iter()
        .map(|name| name.as_str().unwrap().replace('_', "-"))
        .collect()
}

fn slots(world: &mut World, hero: &Element) -> Json {
    (1..=9)
        .map(|level| get(world, hero, &format!("slots_{level}")))
        .collect()
}

/// The class takes what it offers of the build's skills, and a customised background the rest.
fn pick_skills(world: &mut World, hero: &Element, mut skills: Vec<String>) {
    let room = world
        .slots(hero)
        .unwrap()
        .iter()
        .find(|slot| slot.path.ends_with("/skills"))
        .unwrap()
        .lacking;
    let offered: Vec<String> = world
        .options(hero, "skills")
        .unwrap()
        .iter()
        .map(|skill| skill.id().to_owned())
        .collect();
    let of_class: Vec<String> = skills
        .extract_if(.., |skill| offered.contains(skill))
        .take(room)
        .collect();
    let plan = Plan::new()
        .pick("skills", of_class)
        .pick("background", ["custom"])
        .pick("background_skills", skills);
    world.build(hero, &plan).unwrap();
}

#[test]
fn every_ladder_row_comes_out_of_level_ups() {
    let (ladders, project) = (data("srd5-ladders.json"), load(shipped("srd5")));
    let mut compared = 0;
    for build in ladders["builds"].as_array().unwrap() {
        let (mut world, hero) = character(&project, build["standardArray"].clone());
        world
            .build(&hero, &Plan::new().pick("race", ["human"]))
            .unwrap();
        for row in ladders["rows"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["class"] == build["class"])
        {
            let level = row["level"].to_string();
            let raised = build["plusTwoAtLevel"][&level].as_str().into_iter();
            let plan = raised.fold(level_up(&row["class"]), |plan, ability| {
                plan.pick("feat", ["improvement"])
                    .pick("abilities", [ability; 2])
            });
            world.build(&hero, &plan).unwrap();
            if level == "1" {
                pick_skills(&mut world, &hero, ids(&build["skills"]));
                if let Some(armor) = build["armor"].as_str() {
                    world
                        .act(
                            &hero,
                            "don_armor",
                            [(
                                "armor",
                                armor.trim_end_matches(" armor").replace(' ', "-").into(),
                            )],
                        )
                        .unwrap();
                }
                if build["shield"] == true {
                    world.act(&hero, "don_shield", []).unwrap();
                }
            }
            if let Some(skills) = build["expertiseAtLevel"].get(&level) {
                world
                    .build(&hero, &Plan::new().pick("expertise", ids(skills)))
                    .unwrap();
            }
            let mut group = |name: &str, prefix: &str| -> Json {
                row[name]
                    .as_object()
                    .unwrap()
                    .keys()
                    .map(|key| (key, get(&mut world, &hero, &format!("{prefix}{key}"))))
                    .collect()
            };
            let mut actual = json!({ "class": row["class"], "scores": group("scores", ""), "saves": group("saves", "save_"), "skills": group("skills", "skill_") });
            for (name, key) in [
                ("level", "level"),
                ("proficiency", "proficiency"),
                ("ac", "ac"),
                ("maxHp", "max_hp"),
                ("saveDc", "save_dc"),
            ] {
                actual[name] = get(&mut world, &hero, key);
            }
            actual["slots"] = slots(&mut world, &hero);
            assert_eq!(&actual, row);
            compared += 1;
        }
    }
    assert_eq!(compared, 120);
}

#[test]
fn every_class_agrees_with_the_level_tables() {
    let (tables, project) = (data("srd5-level-tables.json"), load(shipped("srd5")));
    let abilities = ["str", "dex", "con", "int", "wis", "cha"];
    let mut compared = 0;
    for (class, die) in tables["hitDie"].as_object().unwrap() {
        let scores = abilities
            .into_iter()
            .map(|key| (key, json!(10)))
            .chain([("method", json!("manual"))])
            .collect();
        let (mut world, hero) = character(&project, scores);
        for row in tables["rows"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["class"] == *class)
        {
            world.build(&hero, &level_up(&row["class"])).unwrap();
            assert_eq!(
                [
                    &get(&mut world, &hero, "proficiency"),
                    &slots(&mut world, &hero)
                ],
                [&row["proficiency"], &row["slots"]],
                "{row}"
            );
            if row["level"] == 1 {
                let saves: Vec<_> = abilities
                    .into_iter()
                    .filter(|key| get(&mut world, &hero, &format!("save_{key}")) == 2)
                    .collect();
                assert_eq!(
                    [&get(&mut world, &hero, "max_hp"), &json!(saves)],
                    [die, &tables["saves"][class]],
                    "{class}"
                );
            }
            compared += 1;
        }
    }
    assert_eq!(compared, 240);
}
