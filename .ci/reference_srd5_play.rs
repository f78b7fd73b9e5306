//! The spells, monsters and equipment of `srd5` against the reference data, with its doubts applied.

use std::collections::{BTreeMap, BTreeSet};

use rulekeeper::{Project, World};
use serde_json::{Value as Json, json};

use crate::data;
use crate::support::*;

/// By spell, the values that replace the record's, at these JSON pointers. `null` takes one away.
const SPELL_DOUBTS: &str = r#"{
    "spirit-guardians": { "/damage": { "slot": { "3": "3d8", "4": "4d8" } }, "/save": { "ability": "wis", "success": "half" }, "/area": "15-foot sphere" },
    "arcane-hand": { "/damage": { "type": "force", "slot": { "5": "4d8", "6": "6d8" } }, "/attack": "melee" },
    "glyph-of-warding": { "/damage": { "slot": { "3": "5d8", "4": "6d8" } }, "/save": { "ability": "dex", "success": "half" }, "/area": "20-foot sphere" },
    "spike-growth": { "/damage": { "type": "piercing", "slot": { "2": "2d4" } } },
    "weird": { "/damage": { "type": "psychic", "slot": { "9": "4d10" } } },
    "prismatic-wall": { "/damage": { "slot": { "9": "10d6" } }, "/save": { "ability": "dex", "success": "half" } },
    "prismatic-spray": { "/save/success": "half" },
    "symbol": { "/damage": { "type": "necrotic", "slot": { "7": "10d10" } }, "/save": { "ability": "con", "success": "half" } },
    "disintegrate": { "/damage/slot/7": "13d6+40", "/area": null },
    "freezing-sphere": { "/damage/slot/7": "11d6" },
    "phantasmal-killer": { "/damage/slot/5": "5d10" },
    "wall-of-fire": { "/damage/slot/5": "6d8" },
    "flame-blade": { "/damage/slot/3": "3d6", "/attack": "melee" },
    "fire-shield": { "/damage/type": null, "/area": null },
    "sleep": { "/damage/slot/2": "7d8" },
    "color-spray": { "/damage": { "slot": { "1": "6d10", "2": "8d10" } } },
    "scorching-ray": { "/attack": "ranged" },
    "magic-missile": { "/damage/slot": { "1": "1d4+1" } },
    "dispel-evil-and-good": { "/attack": "melee" },
    "call-lightning": { "/save": { "ability": "dex", "success": "half" } },
    "flaming-sphere": { "/save": { "ability": "dex", "success": "half" } },
    "flame-strike": { "/area": "10-foot cylinder" },
    "fire-storm": { "/area": "ten 10-foot cubes" },
    "move-earth": { "/area": "40-foot square" },
    "forbiddance": { "/area": "40000 square feet" },
    "guards-and-wards": { "/area": "2500 square feet" },
    "teleportation-circle": { "/area": "5-foot circle" },
    "teleport": { "/area": null },
    "hypnotic-pattern": { "/area": "30-foot cube" },
    "purify-food-and-drink": { "/area": "5-foot sphere" },
    "mass-cure-wounds": { "/school": "evocation" },
    "mass-heal": { "/school": "evocation" },
    "revivify": { "/school": "necromancy" },
    "faerie-fire": { "/classes": ["bard", "druid"] },
    "meld-into-stone": { "/classes": ["cleric", "druid"] },
    "divination": { "/classes": ["cleric"] },
    "arcane-eye": { "/classes": ["wizard"] },
    "create-food-and-water": { "/classes": ["cleric", "paladin"] },
    "plant-growth": { "/time": "1 action or 8 hours" }
}"#;

const MISSING_SAVES: [(&str, &str); 4] = [
    ("dex", "sleet-storm wall-of-stone web"),
    ("con", "earthquake levitate power-word-stun"),
    (
        "wis",
        "antipathy-sympathy detect-thoughts irresistible-dance sanctuary true-polymorph",
    ),
    ("cha", "forcecage seeming zone-of-truth"),
];

/// Their save is not against their damage or does not follow the casting, so the table rolls it.
const SAVES_BY_THE_TABLE: &str = "contagion feeblemind heat-metal plane-shift ray-of-enfeeblement";

/// A status has their figures, or they are a mishap's.
const DICE_ELSEWHERE: &str = "aid branding-smite divine-favor dimension-door";

const MONSTER_DOUBTS: &str = r#"{
    "cult-fanatic": { "/hp": 33, "/hitDice": "6d8+6" },
    "brass-dragon-wyrmling": { "/xp": 200 },
    "dretch": { "/xp": 50 },
    "riding-horse": { "/xp": 50 },
    "deep-gnome-svirfneblin": { "/xp": 100 },
    "basilisk": { "/ac": 15 },
    "ice-devil": { "/immunities": ["cold", "fire", "poison"] },
    "adult-brass-dragon": { "/speed/burrow": 30 },
    "crocodile": { "/speed/swim": 30 },
    "giant-wasp": { "/speed/swim": null },
    "black-bear": { "/skills/perception": 3 },
    "swarm-of-ravens": { "/skills/perception": 5 },
    "half-red-dragon-veteran": { "/skills/athletics": 5, "/skills/perception": 2 },
    "spy": { "/skills/sleight-of-hand": 4 },
    "blink-dog": { "/senses/passive": 13 },
    "spider": { "/senses/passive": 10 },
    "veteran": { "/multiattack": [{ "Longsword": 2, "Shortsword": 1 }] },
    "dragon-turtle": { "/multiattack": [{ "Bite": 1, "Claw": 2 }, { "Bite": 1, "Tail": 1 }] },
    "hydra": { "/multiattack": [{ "Bite": 5 }] }
}"#;

const NOT_DEAFENED: &str = "flying-sword ochre-jelly rug-of-smothering shambling-mound shrieker violet-fungus black-pudding";

const ACTION_DOUBTS: &str = r#"{
    "kraken/bite": { "/bonus": 17 },
    "kraken/tentacle": { "/bonus": 17 },
    "gynosphinx/claw": { "/bonus": 8 },
    "adult-red-dragon/fire-breath": { "/save/success": "half" },
    "ancient-white-dragon/cold-breath": { "/save/success": "half" },
    "green-dragon-wyrmling/poison-breath": { "/save/success": "half" },
    "winter-wolf/cold-breath": { "/save/success": "half" },
    "iron-golem/poison-breath": { "/recharge": 6 },
    "pit-fiend/mace": { "/damage": [{ "dice": "2d6+8", "type": "bludgeoning" }, { "dice": "6d6", "type": "fire" }] },
    "aboleth/tentacle": { "/damage": [{ "dice": "2d6+5", "type": "bludgeoning" }] },
    "druid/quarterstaff": { "/attack": "melee weapon", "/bonus": 2, "/reach": 5 }
}"#;

const EQUIPMENT_DOUBTS: &str = r#"{
    "barding-ring-mail": { "/cost": "120 gp" },
    "caltrops": { "/cost": "1 gp", "/quantity": 20 },
    "spike-iron": { "/cost": "1 gp", "/quantity": 10 }
}"#;

fn corrected(record: &Json, id: &str, doubts: &str) -> Json {
    let (mut record, doubts) = (
        record.clone(),
        serde_json::from_str::<Json>(doubts).unwrap(),
    );
    for (pointer, value) in entries(&doubts[id]) {
        *pointer
            .split('/')
            .skip(1)
            .fold(&mut record, |part, key| &mut part[key]) = value;
    }
    record
}

fn items(list: &Json) -> Vec<Json> {
    list.as_array().cloned().unwrap_or_default()
}

fn entries(object: &Json) -> Vec<(String, Json)> {
    let all = object.as_object().cloned().unwrap_or_default();
    all.into_iter().collect()
}

fn text(value: &Json) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or_default()
}

fn set(list: &Json) -> BTreeSet<String> {
    items(list).iter().map(text).collect()
}

fn is_among(id: &str, ids: &str) -> bool {
    ids.split(' ').any(|other| other == id)
}

fn row(project: &Project, catalogue: &str, key: &str) -> Json {
    let found = project.catalogue(catalogue, Some(&key.into()));
    json!(found.unwrap_or_else(|error| panic!("{error}")).rows[0])
}

/// Adds `2d6+3` so many times to the counts by die, in which plain numbers have the die "".
fn add_dice(counts: &mut BTreeMap<String, i64>, notation: &str, times: i64) {
    for term in notation.split('+').map(str::trim) {
        if !term.is_empty() && term != "MOD" && times > 0 {
            let (count, die) = term.split_once('d').unwrap_or((term, ""));
            *counts.entry(die.to_owned()).or_default() += times * count.parse::<i64>().unwrap();
        }
    }
}

fn seconds(duration: &str) -> i64 {
    let (count, unit) = duration.split_once(' ').unwrap_or_default();
    let unit = match unit.trim_end_matches('s') {
        "round" => 6,
        "minute" => 60,
        "hour" => 3600,
        "day" => 86400,
        _ => 0,
    };
    unit * count.parse::<i64>().unwrap_or_default()
}

#[test]
fn every_spell_has_its_figures() {
    let project = load(shipped("srd5"));
    let mut world = World::new(&project, 0);
    let spells = items(&data("srd5-spells.json")["spells"]);
    assert_eq!(spells.len(), 319);
    for record in &spells {
        let id = text(&record["id"]);
        let mut record = corrected(record, &id, SPELL_DOUBTS);
        if let Some((ability, _)) = MISSING_SAVES.iter().find(|(_, ids)| is_among(&id, ids)) {
            record["save"] = json!({ "ability": ability });
        } else if is_among(&id, SAVES_BY_THE_TABLE) {
            record["save"] = Json::Null;
        }
        let spell = world.find("spell", &id).unwrap().clone();
        assert_eq!(world.name(&spell), text(&record["name"]));
        let mut field = |key: &str| get(&mut world, &spell, key);

        let duration = text(&record["duration"])
            .to_lowercase()
            .replace("up to ", "");
        let time = text(&record["time"]);
        let time = if time.contains("action") {
            time.replacen("1 ", "", 1)
        } else {
            time
        };
        let area = match &record["area"] {
            Json::Object(area) => format!("{}-foot {}", area["feet"], text(&area["shape"])),
            other => text(other),
        };
        for (key, expected) in [
            ("level", record["level"].clone()),
            ("school", record["school"].clone()),
            ("components", record["components"].clone()),
            ("time", json!(time)),
            ("range", json!(text(&record["range"]).to_lowercase())),
            ("duration", json!(duration)),
            // Sunburst is over at once, but blinds for a minute.
            (
                "seconds",
                json!(if id == "sunburst" {
                    60
                } else {
                    seconds(&duration)
                }),
            ),
            ("concentration", json!(record["concentration"] == true)),
            ("ritual", json!(record["ritual"] == true)),
            ("area", json!(area)),
            ("attack", json!(text(&record["attack"]))),
            ("save", json!(text(&record["save"]["ability"]))),
            (
                "half",
                json!(record["save"]["success"] == "half" || id == "acid-arrow"),
            ),
        ] {
            assert_eq!(field(key), expected, "{id}: {key}");
        }
        assert_eq!(set(&field("classes")), set(&record["classes"]), "{id}");
        if is_among(&id, DICE_ELSEWHERE) {
            continue;
        }

        let mut parts: Vec<String> = items(&field("damage")).iter().map(text).collect();
        if parts.is_empty() {
            parts = ["lingering", "heal", "amount"]
                .map(|key| text(&field(key)))
                .to_vec();
        }
        if let Some(kind) = record["damage"]["type"].as_str() {
            assert!(parts[0].ends_with(kind), "{id}: {parts:?}");
        }
        let by_level = entries(&record["damage"]["character"]);
        let by_slot = [entries(&record["damage"]["slot"]), entries(&record["heal"])].concat();
        assert_eq!(
            parts.concat().is_empty(),
            by_level.len() + by_slot.len() == 0,
            "{id}"
        );
        let level = record["level"].as_i64().unwrap();
        for (at, notation) in by_level.into_iter().chain(by_slot) {
            let (at, notation) = (at.parse::<i64>().unwrap(), text(&notation));
            let grows = level == 0 && field("rays") == 0;
            let steps = if level == 0 {
                0
            } else {
                (at - level) / field("upcast_step").as_i64().unwrap()
            };
            let (mut actual, mut expected) = (BTreeMap::new(), BTreeMap::new());
            for part in &parts {
                let dice = part.split(' ').next().unwrap();
                add_dice(&mut actual, dice, if grows { 1 + (at + 1) / 6 } else { 1 });
            }
            add_dice(&mut actual, &text(&field("upcast")), steps);
            add_dice(&mut expected, &notation, 1);
            assert_eq!(actual, expected, "{id} at {at}");
            assert_eq!(field("add_modifier"), notation.contains("MOD"), "{id}");
        }
    }
}

/// "Claw (Oni Form Only)" is `claw`.
fn action_id(name: &str) -> String {
    name.split(" (")
        .next()
        .unwrap()
        .to_lowercase()
        .replace(' ', "-")
}

/// What the set writes for one of the data's resistances, immunities or vulnerabilities.
fn defences(written: &str) -> Vec<&str> {
    match written {
        _ if written.contains("stoneskin") => vec![],
        _ if written.starts_with("bludgeoning,") => vec!["nonmagical weapons"],
        _ if written.starts_with("piercing and") => {
            vec!["nonmagical piercing", "nonmagical slashing"]
        }
        _ if written.starts_with("piercing from") => vec!["magic piercing by the good"],
        "damage from spells" => vec!["spells"],
        _ => vec![written],
    }
}

/// `["fly 60", "hover"]` for `{ "fly": 60, "hover": true }`, without one key.
fn pairs(object: &Json, without: &str) -> BTreeSet<String> {
    entries(object)
        .into_iter()
        .filter(|(key, value)| key != without && !value.is_null())
        .map(|(key, value)| {
            if value == true {
                key
            } else {
                format!("{key} {value}")
            }
        })
        .collect()
}

#[test]
fn every_monster_has_its_figures() {
    let project = load(shipped("srd5"));
    let monsters = items(&data("srd5-monsters.json")["monsters"]);
    assert_eq!(monsters.len(), 334);
    for record in &monsters {
        let id = text(&record["id"]);
        let record = corrected(record, &id, MONSTER_DOUBTS);
        let mut world = World::new(&project, 0);
        let monster = world
            .create("monster", [("kind", id.as_str().into())])
            .unwrap();
        let mut field = |key: &str| get(&mut world, &monster, key);

        for key in ["name", "size", "ac", "hp", "xp"] {
            assert_eq!(field(key), record[key], "{id}: {key}");
        }
        assert_eq!(field("max_hp"), record["hp"], "{id}");
        assert_eq!(
            field("passive_perception"),
            record["senses"]["passive"],
            "{id}"
        );
        assert_eq!(
            field("hit_dice"),
            text(&record["hitDice"]).replace(' ', ""),
            "{id}"
        );
        assert_eq!(
            field("type"),
            text(&record["type"]).replace("swarm of tiny beasts", "beast"),
            "{id}"
        );
        assert!(
            (number(&field("cr")) - number(&record["cr"])).abs() < 1e-9,
            "{id}"
        );
        assert_eq!(
            field("speed"),
            record["speed"]["walk"].as_i64().unwrap_or(0),
            "{id}"
        );
        assert_eq!(
            set(&field("movement")),
            pairs(&record["speed"], "walk"),
            "{id}"
        );
        assert_eq!(
            set(&field("senses")),
            pairs(&record["senses"], "passive"),
            "{id}"
        );
        for (at, ability) in ["str", "dex", "con", "int", "wis", "cha"]
            .into_iter()
            .enumerate()
        {
            let score = record["scores"][at].as_i64().unwrap();
            let save = record["saves"][ability]
                .as_i64()
                .unwrap_or((score - 10).div_euclid(2));
            assert_eq!(field(ability), score, "{id}: {ability}");
            assert_eq!(field(&format!("save_{ability}")), save, "{id}: {ability}");
        }
        for (skill, bonus) in entries(&record["skills"]) {
            assert_eq!(
                field(&format!("skill_{}", skill.replace('-', "_"))),
                bonus,
                "{id}: {skill}"
            );
        }
        for key in ["resistances", "immunities", "vulnerabilities"] {
            let written = set(&record[key]);
            let expected = written
                .iter()
                .flat_map(|entry| defences(entry))
                .map(str::to_owned);
            assert_eq!(
                set(&field(key)),
                expected.collect::<BTreeSet<_>>(),
                "{id}: {key}"
            );
            for (_, material) in written
                .iter()
                .filter_map(|entry| entry.split_once("aren't "))
            {
                assert_eq!(field("bypass"), material, "{id}");
            }
        }
        let mut immune = set(&record["conditionImmunities"]);
        immune.extend(is_among(&id, NOT_DEAFENED).then(|| "deafened".to_owned()));
        assert_eq!(set(&field("condition_immunities")), immune, "{id}");
        let traits = set(&record["traits"])
            .into_iter()
            .map(|name| name.replace(" (3/day)", ""));
        assert_eq!(
            set(&field("traits")),
            traits.collect::<BTreeSet<_>>(),
            "{id}"
        );

        let actual: BTreeSet<BTreeSet<String>> = set(&field("multiattacks"))
            .iter()
            .map(|routine| routine.split(" + ").map(str::to_owned).collect())
            .collect();
        let expected: BTreeSet<_> = items(&record["multiattack"]).iter().map(routine).collect();
        assert_eq!(actual, expected, "{id}");

        let actions = set(&field("actions"));
        for action in items(&record["actions"]) {
            let options = action["options"].as_array().cloned();
            for mut option in options.unwrap_or_else(|| vec![action.clone()]) {
                let name = action_id(&text(&option["name"]));
                assert!(actions.contains(&name), "{id}: {name}");
                option["recharge"] = action["recharge"].clone();
                option["perDay"] = action["perDay"].clone();
                let key = format!("{id}/{name}");
                let actual = row(&project, "monster_actions", &key);
                compare_action(&key, &actual, &corrected(&option, &key, ACTION_DOUBTS));
            }
        }
    }
}

/// The parts of a multiattack. Frightful Presence and spells are used apart from it.
fn routine(counts: &Json) -> BTreeSet<String> {
    entries(counts)
        .into_iter()
        .filter(|(name, _)| name != "Frightful Presence" && name != "Innate Spellcasting")
        .map(|(name, count)| match count.to_string().trim_matches('"') {
            "1" => action_id(&name),
            count => format!("{count} {}", action_id(&name)),
        })
        .collect()
}

fn compare_action(key: &str, actual: &Json, record: &Json) {
    let attack = text(&record["attack"]);
    assert_eq!(actual["attack"], attack.split(' ').next().unwrap(), "{key}");
    assert_eq!(
        actual["bonus"],
        record["bonus"].as_i64().unwrap_or(0),
        "{key}"
    );
    assert_eq!(
        actual["reach"],
        record["reach"].as_i64().unwrap_or(0),
        "{key}"
    );
    assert_eq!(
        actual["recharge"],
        record["recharge"].as_i64().unwrap_or(0),
        "{key}"
    );
    let uses = record["perDay"]
        .as_i64()
        .unwrap_or(i64::from(record["recharge"] == "rest"));
    assert_eq!(actual["uses"], uses, "{key}");
    assert_eq!(
        actual["escape"],
        record["more"]["escape"].as_i64().unwrap_or(0),
        "{key}"
    );
    if record["save"].is_object() {
        let save = &record["save"];
        assert_eq!(
            [&actual["save"], &actual["dc"]],
            [&save["ability"], &save["dc"]],
            "{key}"
        );
        assert_eq!(actual["half"], save["success"] == "half", "{key}");
    }
    let expected: Vec<String> = items(&record["damage"])
        .iter()
        .map(|part| part.get("oneOf").map_or(part, |options| &options[0]))
        .map(|part| {
            format!(
                "{} {}",
                text(&part["dice"]).replace(' ', ""),
                text(&part["type"])
            )
        })
        .collect();
    let parts = [items(&actual["damage"]), items(&actual["save_damage"])].concat();
    let parts: Vec<String> = parts.iter().map(text).collect();
    // Beyond these, it may have what the data has only under `more`.
    assert!(parts.starts_with(&expected), "{key}: {parts:?}");
    assert!(
        parts.len() == expected.len() || record["more"]["damage"].is_array(),
        "{key}"
    );
}

#[test]
fn all_equipment_has_its_figures() {
    let project = load(shipped("srd5"));
    let mut world = World::new(&project, 0);
    let equipment = items(&data("srd5-equipment.json")["equipment"]);
    assert_eq!(equipment.len(), 237);
    let piece_weight = |id: &str| {
        let ware = row(&project, "equipment", id);
        number(&ware["weight"]) / number(&ware["bundle"])
    };
    for record in &equipment {
        let id = text(&record["id"]);
        let record = corrected(record, &id, EQUIPMENT_DOUBTS);
        // The set keeps the ids that its weapons and armor have always had.
        let id = match id.strip_prefix("crossbow-") {
            Some(size) if size != "bolt" => format!("{size}-crossbow"),
            _ => id.trim_end_matches("-armor").to_owned(),
        };
        let ware = row(&project, "equipment", &id);
        let cost = text(&record["cost"]);
        let (count, coin) = cost.split_once(' ').unwrap();
        let worth = match coin {
            "gp" => 100,
            "sp" => 10,
            _ => 1,
        };
        assert_eq!(ware["name"], record["name"], "{id}");
        assert_eq!(ware["cost"], count.parse::<i64>().unwrap() * worth, "{id}");
        assert_eq!(
            ware["bundle"],
            record["quantity"].as_i64().unwrap_or(1),
            "{id}"
        );

        let contents = entries(&record["contents"]);
        let packed: f64 = contents
            .iter()
            .map(|(part, count)| number(count) * piece_weight(part))
            .sum();
        assert!(
            (number(&ware["weight"]) - number(&record["weight"]) - packed).abs() < 0.01,
            "{id}"
        );
        let expected = contents.into_iter().map(|(part, count)| {
            if count == 1 {
                part
            } else {
                format!("{count} {part}")
            }
        });
        assert_eq!(
            set(&ware["contents"]),
            expected.collect::<BTreeSet<_>>(),
            "{id}"
        );

        if record["category"] == "weapon" && record["damage"].is_string() {
            let weapon = row(&project, "weapon", &id);
            let damage = format!("{}d{}", weapon["dice"], weapon["die"]);
            let expected = text(&record["damage"]);
            assert!(
                damage == expected || (damage == "1d1" && expected == "1"),
                "{id}"
            );
            assert_eq!(weapon["type"], record["type"], "{id}");
            let mut properties = set(&record["properties"]);
            properties.retain(|name| name != "monk" && name != "versatile");
            let actual = text(&weapon["properties"]);
            assert_eq!(
                actual
                    .split_whitespace()
                    .map(str::to_owned)
                    .collect::<BTreeSet<_>>(),
                properties,
                "{id}"
            );
        } else if record["category"] == "armor" && id != "shield" {
            let armor = world.find("armor", &id).unwrap().clone();
            let mut field = |key: &str| get(&mut world, &armor, key);
            assert_eq!(
                [field("type"), field("ac")],
                [record["group"].clone(), record["ac"].clone()],
                "{id}"
            );
            assert_eq!(
                field("str"),
                record["strength"].as_i64().unwrap_or(0),
                "{id}"
            );
            assert_eq!(
                field("noisy"),
                record["stealthDisadvantage"] == true,
                "{id}"
            );
        }
    }
}
