//! Checks against reference games from outside the repository, in the folder `REFERENCE_DIR`. They
//! need the crate's insides, so they are built with its unit tests.

use std::path::PathBuf;

use rstest::rstest;
use serde_json::{Value as Json, json};

use super::support::*;
use crate::qvs::phost::{Charset, Game, PLAYERS, Table};
use crate::qvs::storage::disk::Scratch;

fn games() -> PathBuf {
    PathBuf::from(std::env::var_os("REFERENCE_DIR").unwrap()).join("data/games")
}

fn reference(name: &str) -> Json {
    serde_json::from_slice(&std::fs::read(games().join(name)).unwrap()).unwrap()
}

fn copy(name: &str) -> Scratch<'static> {
    let mut disk = Scratch::default();
    for entry in std::fs::read_dir(games().join(name)).unwrap().flatten() {
        disk.insert(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    disk
}

/// The reference writes each byte of a name as the character with that number.
fn raw(text: String) -> Json {
    json!(
        Charset::Cp437
            .encode(&text)
            .unwrap()
            .into_iter()
            .map(char::from)
            .collect::<String>()
    )
}

/// One of the reference's keys for a record, or `None` for those that QVS has no use for.
fn fact(game: &Game, table: Table, id: i64, key: &str) -> Option<Json> {
    let record = game.record(table, id);
    let number = |key: &str| table.number(record, key);
    let numbers = |keys: &[&str], affix: &dyn Fn(&str) -> String| {
        json!(
            keys.iter()
                .map(|key| number(&affix(key)))
                .collect::<Vec<_>>()
        )
    };
    let minerals = ["fuel", "tritanium", "duranium", "molybdenum"];
    let store = |types: i64| {
        json!(
            (1..=types)
                .map(|kind| number(&format!("{key}_{kind}")))
                .collect::<Vec<_>>()
        )
    };
    Some(match (table, key) {
        (Table::Planet, "name") => raw(game.planet_name(id)),
        (_, "name") => raw(table.text(record, "name")),
        (_, "fcode") => raw(table.text(record, "friendly_code")),
        (Table::Planet, "x" | "y") => json!(game.position(id)[usize::from(key == "y")]),
        (_, "neutronium") => json!(number("fuel")),
        (_, "native_clans") => json!(number("natives")),
        (_, "ground" | "density") => numbers(&minerals, &|mineral| format!("{key}_{mineral}")),
        (_, "tech_engine_hull_beam_torp") => {
            numbers(&["engine", "hull", "beam", "torpedo"], &|part| {
                format!("{part}_tech")
            })
        }
        (Table::Base, "engines") => store(9),
        (Table::Base, "hulls") => store(20),
        (Table::Base, "beams" | "launchers" | "torpedoes") => store(10),
        (_, "engine" | "hull") => json!(number(&format!("{key}_type"))),
        (_, "torp_type") => json!(number("torpedo_type")),
        (_, "cloaked") => json!(game.is_cloaked(id)),
        (_, "total_mass") => json!(game.total_mass(record)),
        (_, "remote_forbidden") => json!(game.image(id).forbids_remote_control),
        (_, "block7_hex") => json!(format!("{:016x}", game.image(id).functions.swap_bytes())),
        _ => json!(table.field(key)?.get(record, game.charset)),
    })
}

#[rstest]
#[ignore = "needs REFERENCE_DIR"]
fn a_game_reads_as_its_facts_say(
    #[values("fresh", "crowded500", "crowded999", "crowded-v3")] name: &str,
) {
    let (game, facts) = (
        game_on(&copy(name)),
        reference(&format!("{name}.facts.json")),
    );
    let ship = |id, key| game.number(Table::Ship, id, key);
    let on_mission = |mission, key| {
        game.ids(Table::Ship)
            .filter(|&id| ship(id, "mission") == mission)
            .map(|id| [id, ship(id, key)])
            .collect::<Vec<_>>()
    };
    let extended = game
        .ids(Table::Ship)
        .filter(|&id| ship(id, "mission") >= 20)
        .map(|id| ["id", "mission", "intercept", "tow"].map(|key| ship(id, key)));
    let shipyards = game.ids(Table::Base).map(|id| {
        ["id", "shipyard_action", "shipyard_ship"].map(|key| game.number(Table::Base, id, key))
    });
    let read = json!({
        "turn": game.turn(), "num_ships_setting": game.config.ship_limit(), "ships_total": game.ids(Table::Ship).count(),
        "wraparound": game.config.wraparound().is_some(), "ext_missions_start_at": game.config.extended_missions().start(),
        "hullspec_mass_sum": game.ids(Table::Hull).map(|id| game.number(Table::Hull, id, "mass")).sum::<i64>(),
        "tows": on_mission(7, "tow"), "intercepts": on_mission(8, "intercept"), "extended_missions": extended.collect::<Vec<_>>(),
        "cloaked": game.ids(Table::Ship).filter(|&id| game.is_cloaked(id)).collect::<Vec<_>>(),
        "shipyard_orders": shipyards.filter(|order| order[1] != 0).collect::<Vec<_>>(),
    });
    let agree = |read: Json, facts: &Json| {
        read.as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(value, &facts[key], "{key}"))
    };
    agree(read, &facts);
    for (player, facts) in PLAYERS.zip(facts["players"].as_array().unwrap()) {
        let own = |table| {
            game.ids(table)
                .filter(|&id| game.number(table, id, "owner") == player)
                .collect::<Vec<_>>()
        };
        let read = json!({
            "active": game.takes_part(player), "race": game.config.number("PlayerRace", player), "short_name": game.player_name(player),
            "ships": own(Table::Ship).len(), "planets": own(Table::Planet).len(), "bases": own(Table::Base).len(),
            "hull_mass_sum": own(Table::Ship).iter().map(|&id| game.number(Table::Hull, ship(id, "hull_type"), "mass")).sum::<i64>(),
            "capped_clans_sum": own(Table::Planet).iter().map(|&id| game.number(Table::Planet, id, "clans").min(100)).sum::<i64>(),
        });
        agree(read, facts);
    }
    assert_eq!(
        game.queue().len(),
        facts["build_queue"].as_array().unwrap().len()
    );
    for (entry, facts) in game
        .queue()
        .iter()
        .zip(facts["build_queue"].as_array().unwrap())
    {
        let read = json!({
            "base": entry.get("base"), "owner": entry.get("owner"), "hull_field": entry.get("hull"), "hull": game.hull_of(entry),
            "engine": entry.get("engine_type"), "beam_type": entry.get("beam_type"), "beams": entry.get("beams"),
            "torp_type": entry.get("torpedo_type"), "launchers": entry.get("launchers"), "priority": entry.priority(),
            "clone": game.source_of(entry).is_some(),
        });
        agree(read, facts);
    }
    for (table, records) in [
        (Table::Ship, "ships"),
        (Table::Planet, "planets"),
        (Table::Base, "bases"),
    ] {
        for facts in facts[records].as_array().unwrap() {
            let id = facts["id"].as_i64().unwrap();
            let read: Json = facts
                .as_object()
                .unwrap()
                .keys()
                .filter_map(|key| Some((key, fact(&game, table, id, key)?)))
                .collect();
            assert!(read.as_object().unwrap().len() >= 14);
            agree(read, facts);
            let gained: i64 = ["experience", "new_experience"]
                .iter()
                .filter_map(|key| facts[key].as_i64())
                .sum();
            assert!(table != Table::Ship || i64::from(game.experience(id)) == gained);
        }
    }
}

#[rstest]
#[ignore = "needs REFERENCE_DIR"]
fn a_game_is_written_back_byte_for_byte(
    #[values("fresh", "crowded500", "crowded999", "crowded-v3")] name: &str,
) {
    let original = game_on(&copy(name));
    let mut game = original.clone();
    for table in Table::REQUIRED {
        for id in original.ids(table) {
            original
                .values(table, original.record(table, id))
                .for_each(|(key, value)| table.set(game.record_mut(table, id), key, value));
        }
    }
    game.set_queue(Vec::new(), original.queue());
    assert_eq!(game.changed_files(&original).count(), 0);

    // No ship has one of our missions, so a turn changes only the ships that it swaps and those that name them.
    let mut disk = copy(name);
    let report = run(&mut disk);
    let game = game_on(&disk);
    assert!(
        game.file("pdata.hst") == original.file("pdata.hst")
            && game.file("auxdata.hst")[..38] == original.file("auxdata.hst")[..38]
    );
    assert!(game.file("mess.ext").starts_with(original.file("mess.ext")));
    for id in original
        .ids(Table::Ship)
        .filter(|id| !report.swapped_out.contains(id))
    {
        let names_one = ["tow", "intercept"].iter().any(|key| {
            report
                .swapped_out
                .contains(&original.number(Table::Ship, id, key))
        });
        assert!(
            names_one || game.image(id) == original.image(id),
            "ship {id}"
        );
    }
    assert!(
        stored(&disk)
            .iter()
            .all(|ship| ship.image().unwrap().experience == original.experience(ship.mark().id))
    );
}

#[test]
#[ignore = "needs REFERENCE_DIR"]
fn a_turn_gives_the_reference_report() {
    let (report, expected) = (
        json!(run(&mut copy("crowded500"))),
        reference("crowded500.expected.json"),
    );
    for key in ["swappedOut", "disassembled", "swappedIn", "granted", "held"] {
        assert_eq!(report[key], expected[key], "{key}");
    }
    let values = |report: &Json| {
        let players = report["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|player| &player["q"]);
        players
            .chain([&report["averageQ"]])
            .map(|q| format!("{:.8}", q.as_f64().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(values(&report), values(&expected));
}
