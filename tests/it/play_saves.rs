//! Fights, durations and pins in saved worlds.

use rstest::rstest;
use rulekeeper::{Command, World};
use serde_json::{Value as Json, json};

use crate::arena::{everything, files, play, three_fighters};
use crate::support::*;

fn evening() -> World {
    let mut world = three_fighters(&load(files()));
    play(
        &mut world,
        json!([
            { "action": "summon", "parameters": { "speed": 1 } },
            { "remove": "fighter-4" },
            { "action": "take", "choose": { "boon": "ward" } },
            { "startCombat": true },
            { "compact": true },
            { "element": "bo", "action": "strike", "choose": { "target": "ilse" }, "rolls": [19, 6, 2], "answers": { "shield": true } },
            { "element": "bo", "action": "daze", "choose": { "target": "ilse" } },
            { "element": "bo", "action": "bless", "choose": { "targets": ["ilse"] } },
            { "pin": { "mod_save": 4, "marks-1.heat": 9 } },
            { "create": "fighter", "element": "dee" },
            { "joinCombat": "dee" },
            { "nextTurn": true },
            { "action": "brace" },
            { "leaveCombat": "cy" },
            { "passTime": 3 },
            { "damage": 1 },
            { "create": "fighter", "element": "eve" },
            { "takeBack": true },
            { "takeBack": true },
        ]),
    );
    world
}

#[test]
fn format_4_opens_whole() {
    let saved = include_str!("../fixtures/world-format-4-play.json");
    let mut world = World::load(&load(files()), "a.json", saved).unwrap();
    assert_eq!(codes(&world.warnings()), [""; 0]);
    assert_eq!(
        json!(world.fight()),
        json!({ "round": 1, "turn": "ilse", "order": ["bo", "ilse", "dee"] })
    );
    let until: Vec<String> = world
        .durations()
        .into_iter()
        .map(|duration| duration.until)
        .collect();
    assert_eq!(
        until,
        [
            "until Bo's next turn ends",
            "until the clock shows 12, 9 from now, or until Bo's next `focus.lost`",
            "until Ilse's next turn starts",
        ]
    );
    let ilse = world.element(None).unwrap();
    assert_eq!(
        [
            get(&mut world, &ilse, "hp"),
            get(&mut world, &ilse, "fire_save")
        ],
        [15, 5]
    );
    let strike = &world.journal()[0];
    assert_eq!(
        (
            strike.handlers().len(),
            strike.answers().len(),
            strike.rolls[1].typed
        ),
        (2, 1, true)
    );

    let mut live = evening();
    let further = json!([
        { "redo": true }, { "redo": true }, { "action": "summon", "parameters": { "speed": 1 } },
        { "action": "gamble", "answers": { "stake": [3, 1], "winner": "eve" } }, { "nextTurn": true },
    ]);
    play(&mut world, further.clone());
    play(&mut live, further);
    assert_eq!(everything(&mut world), everything(&mut live));
}

/// Its rules have new names for all that the evening has used.
fn renamed() -> Files {
    let rename = |(path, text): (String, String)| {
        let mut text = text
            .replace("mod_guard", "mod_ac")
            .replace("mod_save", "mod_resist")
            .replace("\"boons\"", "\"gifts\"");
        text = text
            .replace("\"marks\"", "\"scars\"")
            .replace("fn heat", "fn warmth")
            .replace("\"blessing\"", "\"grace\"");
        let migration = match path.as_str() {
            "frameworks/fighter.json" => json!({
                "rename": { "mod_guard": "mod_ac", "mod_save": "mod_resist", "boons": "gifts", "marks": "scars" },
                "rows": { "scars": { "rename": { "heat": "warmth" } } },
            }),
            "frameworks/boon.json" => json!({ "content": { "blessing": "grace" } }),
            _ => return (path, text),
        };
        let mut framework: Json = serde_json::from_str(&text).unwrap();
        merge(
            &mut framework,
            json!({ "version": 2, "migrations": { "2": migration } }),
        );
        (path, framework.to_string())
    };
    files().into_iter().map(rename).collect()
}

#[rstest]
fn durations_and_pins_follow_a_migration(#[values(false, true)] is_compacted: bool) {
    let mut old = evening();
    if is_compacted {
        old.execute(&Command::compact()).unwrap();
    }
    let mut world =
        World::load(&load(renamed()), "a.json", old.save_with_values().unwrap()).unwrap();
    let ilse = world.element(None).unwrap();
    let durations: Vec<_> = world
        .durations()
        .into_iter()
        .map(|it| [it.key, it.label])
        .collect();
    assert_eq!(
        durations,
        [
            ["scars", "marks-1"],
            ["gifts", "grace"],
            ["mod_ac", "Braced"]
        ]
    );
    assert_eq!(
        json!(world.pins(&ilse).unwrap()),
        json!([["mod_resist", 4], ["marks-1.warmth", 9]])
    );
    assert_eq!(
        world.execute(&Command::redo()).unwrap_err().diagnostics()[0].code,
        "journal.empty"
    );
    play(
        &mut world,
        json!([{ "endCombat": true }, { "passTime": 9 }]),
    );
    assert_eq!(
        ["scars", "gifts", "mod_ac"].map(|key| get(&mut world, &ilse, key)),
        [json!([]), json!(["ward"]), json!(0)]
    );
}

#[test]
fn a_pin_on_a_rule_that_is_gone_only_warns() {
    let without =
        |(path, text): (String, String)| (path, text.replace("fn heat", "private fn heat"));
    let project = load(files().into_iter().map(without).collect());
    let mut world = World::load(&project, "a.json", evening().save().unwrap()).unwrap();
    assert_eq!(codes(&world.warnings()), ["field.kind"]);
    play(&mut world, json!([{ "unpin": ["marks-1.heat"] }]));
    assert_eq!(codes(&world.warnings()), [""; 0]);
}

#[rstest]
#[case(
    r#"{"op":"combat.turn","element":"fighter/ilse"}"#,
    r#"{"op":"combat.turn","element":"fighter/ilse"},{"op":"combat.end"}"#
)]
#[case(r#""op":"combat.leave""#, r#""op":"combat.join""#)]
#[case(r#""at":12"#, r#""at":"12""#)]
#[case(r#""op":"combat.round","value":1"#, r#""op":"combat.round","value":0"#)]
#[case(r#""until":["#, r#""until":7,"label":"x","inputs":{"a":1},"patch":["#)]
fn a_fight_that_has_been_edited_into_nonsense_is_an_error(#[case] old: &str, #[case] new: &str) {
    let saved = evening().save().unwrap();
    assert!(saved.contains(old));
    let error = World::load(&load(files()), "a.json", saved.replace(old, new)).unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "save.damaged");
}

#[test]
fn undo_passes_over_an_addition_and_redo_ends_with_the_next_step() {
    let mut world = three_fighters(&load(files()));
    play(
        &mut world,
        json!([{ "damage": 2 }, { "create": "fighter", "element": "dee" }, { "undo": true }]),
    );
    assert_eq!((world.journal().len(), world.elements().count()), (0, 4));
    assert_eq!(
        world.view(None).unwrap().redo.unwrap().name.unwrap(),
        "Ilse"
    );
    play(&mut world, json!([{ "heal": 1 }]));
    assert!(world.view(None).unwrap().redo.is_none());
}

/// The first release made no entry for such a start, so the dice did not move on.
#[test]
fn a_start_without_a_start_role_leaves_the_dice_where_they_were() {
    let roll_after = |steps: Json| {
        let project = load(files());
        let mut world = three_fighters(&project);
        play(&mut world, steps);
        let mut world = World::load(&project, "a.json", world.save().unwrap()).unwrap();
        play(
            &mut world,
            json!([{ "action": "gamble", "answers": { "stake": [3, 1], "winner": "bo" } }]),
        );
        world.journal().last().unwrap().rolls.clone()
    };
    assert_eq!(
        roll_after(json!([{ "startCombat": true }, { "startCombat": true }])),
        roll_after(json!([]))
    );
    assert_ne!(roll_after(json!([{ "heal": 1 }])), roll_after(json!([])));
}

#[test]
fn compacting_keeps_a_build_and_a_handle_to_what_is_gone() {
    let script = r#"
        fn create(input) { #{ memory: () } }
        fn go(self) { self.memory = [element.create("gem", #{})]; element.delete(self.memory[0]); }
        fn epitaph(self) { element.name(self.memory[0]) }"#;
    let project = load(hero_files(
        json!({ "levels": { "parameters": { "die": { "label": "Die", "min": 1 } } } }),
        script,
    ));
    let (mut world, hero) = start(&project);
    play(
        &mut world,
        json!([{ "action": "go" }, { "action": "go" }, { "levelUp": { "die": 4 } }]),
    );
    let before = snapshot(&mut world);
    play(&mut world, json!([{ "compact": true }]));
    let mut world = World::load(&project, "a.json", world.save().unwrap()).unwrap();
    assert_eq!(snapshot(&mut world), before);
    assert_eq!(world.explain(&hero, "memory").unwrap().kind, "write");
    assert_eq!(
        world.undo().unwrap_err().diagnostics()[0].code,
        "journal.empty"
    );
    world.act(&hero, "go", []).unwrap();
    assert_eq!(get(&mut world, &hero, "epitaph"), "gem-3");
}

#[test]
fn the_conditions_of_an_added_effect_follow_a_migration() {
    let rules = |field: &str, gem: &str| {
        format!(
            r#"
        fn create(input) {{ #{{ {field}: 5 }} }}
        fn go(self) {{ effect.add(self, "mod_luck", 2, "A", #{{ for: #{{ dc: #{{ lt: #{{ field: "{field}" }} }}, gem: #{{ eq: element.find("gem", "{gem}") }} }} }}); }}
        fn bonus(self) {{ effect.total(self, "mod_luck", #{{ dc: 1, gem: element.find("gem", "{gem}") }}) }}"#
        )
    };
    let (mut world, hero) = hero(&rules("limit", "glass"));
    world.act(&hero, "go", []).unwrap();
    let migration =
        json!({ "version": 2, "migrations": { "2": { "rename": { "limit": "cap" } } } });
    let mut files = hero_files(migration, &rules("cap", "bead"));
    let mut gems: Json = serde_json::from_str(&files[1].1.replace("glass", "bead")).unwrap();
    merge(
        &mut gems,
        json!({ "version": 2, "migrations": { "2": { "content": { "glass": "bead" } } } }),
    );
    files[1].1 = gems.to_string();
    let mut world = World::load(&load(files), "a.json", world.save().unwrap()).unwrap();
    assert_eq!(get(&mut world, &hero, "bonus"), 2);
}
