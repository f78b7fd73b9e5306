//! The bytes that add-ons leave in a game's files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rstest::rstest;
use serde_json::json;

use super::support::*;
use crate::qvs::phost::{Charset, Game, Table};
use crate::qvs::storage::disk::Scratch;

/// The game after a main run in which a hook has done this.
fn after(disk: &mut Scratch<'static>, script: &str) -> Game {
    AddOn::new(&format!("fn before_missions(game) {{ {script} }}")).run(disk, "main");
    game_on(disk)
}

fn words(bytes: &[u8]) -> Vec<i16> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|word| i16::from_le_bytes(*word))
        .collect()
}

/// Each message's player and plain bytes.
fn messages(game: &Game) -> Vec<(i16, Vec<u8>)> {
    let entries = game.file("messpnt.ext")[2..].chunks(8).map(words);
    let message = |entry: Vec<i16>| {
        let text = &game.file("mess.ext")[entry[1] as usize - 1..][..entry[3] as usize];
        (
            entry[0],
            text.iter().map(|byte| byte.wrapping_sub(13)).collect(),
        )
    };
    entries.map(message).collect()
}

#[test]
fn without_sharing_the_queue_keeps_its_bytes_and_stored_ships_return() {
    let planets = json!([{ "id": 1 }, { "id": 2, "owner": 2, "x": 2100 }]);
    let mut disk = disk_of(&sketched(json!({
        "config": { "NumShips": 3, "BuildQueue": "PBP" },
        "ships": [{ "id": 1, "owner": 2 }, { "id": 2, "owner": 2 }, { "id": 3, "owner": 2 }],
        "planets": planets,
        "bases": [{ "id": 1 }, { "id": 2 }],
        "queue": [{ "base": 1 }],
    })));
    assert_eq!(run(&mut disk).swapped_out, [1]);
    host(&mut disk, 0);
    disk.insert("qvs.json", r#"{ "sharing": false }"#);
    let before = game_on(&disk);
    let report = run(&mut disk);
    assert_eq!((report.swapped_in, report.granted), (vec![1], vec![]));
    assert_eq!(before.queue().len(), 1);
    assert!(game_on(&disk).file("auxdata.hst") == before.file("auxdata.hst"));
}

#[test]
fn a_ship_of_owner_12_keeps_its_bytes_whatever_they_are() {
    let ships =
        json!([{ "id": 1, "owner": 12, "hull_type": 0, "mission": 7, "tow": 2 }, { "id": 2 }]);
    let before = sketched(json!({ "ships": ships }));
    let script = r#"qvs.remove(element.find("ship", 2));
        qvs.create_ship(#{ owner: 3, hull_type: 1, x: 1, y: 1 });"#;
    let game = after(&mut disk_of(&before), script);
    assert_eq!(game.record(Table::Ship, 1), before.record(Table::Ship, 1));
    assert_eq!(game.number(Table::Ship, 2, "owner"), 3);
}

#[test]
fn a_new_or_given_ship_starts_as_its_owner_wants_remote_control() {
    let mut game = sketched(json!({ "ships": [{ "id": 1 }, { "id": 2, "enemy": 3 }] }));
    // Block 6 comes after blocks 1 to 5. Player 3 forbids control, and player 4 controls ship 2.
    let block = 38 + 6 * 4 + 501 + 338 + 2000 + 13_000 + 52;
    game.file_mut("auxdata.hst")[block + 2000] = 1 << 3;
    game.file_mut("auxdata.hst")[block + 4] = 4;
    game.file_mut("auxdata.hst")[block + 2004] = 1;
    let script = r#"qvs.give(element.find("ship", 2), 3);
        qvs.create_ship(#{ owner: 3, hull_type: 1, x: 7, y: 8, fuel: 5, experience: 70 });"#;
    let game = after(&mut disk_of(&game), script);
    let control = &game.file("auxdata.hst")[block..];
    assert_eq!(words(&control[2..8]), [0, i16::MIN, i16::MIN]);
    assert_eq!(words(&control[2002..2008]), [0; 3]);
    assert_eq!(
        words(&game.file("shipxy.hst")[8..24]),
        [2000, 2000, 3, 100, 7, 8, 3, 105]
    );
    assert_eq!(
        (game.experience(3), game.number(Table::Ship, 2, "enemy")),
        (70, 0)
    );
}

#[test]
fn an_object_in_space_touches_only_its_own_bytes() {
    let mut disk = disk_of(&sketched(
        json!({ "ionStorms": [{ "id": 2, "voltage": 50 }] }),
    ));
    change(&mut disk, |game| {
        game.file_mut("grey.hst").extend([7; 30]);
        game.file_mut("grey.hst")[..1000].fill(9);
        game.file_mut("mines.hst")[..12].copy_from_slice(&[1, 0, 2, 0, 3, 0, 4, 0, 0, 0, 2, 0]);
    });
    let mut grey = game_on(&disk).file("grey.hst").to_vec();
    let script = r#"let it = element.find("ion_storm", 2); it.voltage += 1;
        let it = element.find("minefield", 1); it.web = true;
        qvs.lay_minefield(#{ x: 10, y: 20, owner: 7, units: 22500 });"#;
    let game = after(&mut disk, script);
    (grey[1022], grey[1026]) = (51, 1);
    assert!(game.file("grey.hst") == grey);
    assert_eq!(
        words(&game.file("mines.hst")[..24]),
        [1, 2, 3, 4, 0, 3, 10, 20, 7, 22_500, 0, 0]
    );
    assert!(game.file("extmines.hst").is_empty() && game.file("ufo.hst").is_empty());
}

#[rstest]
#[case(r#""minefield", #{ id: 9, x: 1, y: 2, owner: 7, units: 65537, planet: 3 }"#, &[0, 18, 9, 1, 2, 7, 1, 1, 0, 3, 2])]
#[case(r#""minefield", #{ id: 501, x: 1, y: 2, owner: 7, units: 0, web: true, reason: "laid" }"#, &[46, 18, 501, 1, 2, 7, 0, 0, 1, 0, 0])]
#[case(r#""explosion", #{ x: 1, y: 2 }"#, &[1, 6, 1, 2, 0])]
#[case(r#""ship_score", #{ name: "", id: 77, values: #{ "10": 5, "9": -2 } }"#, &[49, 62, 77, -1, 9, -2, 10, 5])]
#[case(r#""planet_score", #{ name: "", id: 77, limit: 9, values: [(), 4] }"#, &[50, 58, 77, 9, 2, 4])]
#[case(r#""object", #{ name: "", id: 1001, x: 1, y: 2 }"#, &[33, 76, 1001, 1, 2, 15, 5, 0, -1, 0x5156])]
fn a_report_is_one_record(#[case] arguments: &str, #[case] without_spaces: &[i16]) {
    let game = after(
        &mut disk_of(&sketched(json!({}))),
        &format!("qvs.report(10, {arguments});"),
    );
    let mut record = words(game.file("util10.ext"));
    assert_eq!(record[1] as usize + 4, 2 * record.len());
    record.retain(|word| *word != 0x2020);
    assert_eq!(record, without_spaces);
}

#[test]
fn a_long_file_travels_in_parts() {
    let script = r#"let text = ""; text.pad(40000, "a\n"); qvs.report(1, "file", #{ name: "a.txt", text: text });"#;
    let game = after(&mut disk_of(&sketched(json!({}))), script);
    let (first, second) = game
        .file("util1.ext")
        .split_at(4 + words(game.file("util1.ext"))[1] as usize);
    assert!(first.len() <= 32 * 1024);
    assert_eq!((first[0], &first[4..11]), (59, &b"\x05\x05a.txt"[..]));
    assert_eq!((second[0], &second[4..11]), (59, &b"\x03\x05a.txt"[..]));
    assert!([&first[11..], &second[11..]].concat() == b"a\r\n".repeat(20_000));
}

#[rstest]
#[case("cp437", Charset::Cp437, b"B\x84r (#1)\r  \x94 \x81")]
#[case("latin1", Charset::Latin1, b"B\xe4r (#1)\r  \xf6 \xfc")]
fn a_message_keeps_its_letters_lines_and_spaces(
    #[case] name: &str,
    #[case] charset: Charset,
    #[case] body: &[u8],
) {
    let mut game = sketched(json!({ "ships": [{ "id": 1 }] }));
    game.record_mut(Table::Ship, 1)[45..49].copy_from_slice(&charset.encode("Bär ").unwrap());
    let mut disk = disk_of(&game);
    disk.insert(
        "qvs.json",
        json!({ "charset": name, "sharing": false }).to_string(),
    );
    let script = r#"let ship = element.find("ship", 1);
        qvs.message(2, #{ title: "Hi", about: ship, lines: [`${ship.name} (#1)` + "\n  ö\u00a0ü"] });"#;
    let expected = [b"(-s0001)<<< Hi >>>\r\r", body, b"\r"].concat();
    assert_eq!(messages(&after(&mut disk, script)), [(2, expected)]);
}

#[test]
fn a_missions_message_links_to_its_ship() {
    let ships = json!([{ "id": 4, "mission": 667 }, { "id": 5, "mission": 667 }]);
    let mut disk = disk_of(&sketched(json!({ "ships": ships })));
    run(&mut disk);
    let headers = messages(&game_on(&disk))
        .into_iter()
        .map(|(_, text)| text[..8].to_vec());
    assert_eq!(
        headers.collect::<Vec<_>>(),
        [b"(-s0004)", b"(-s0005)", b"(-a0000)"]
    );
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The first hook's moves are taken back, and the second's stand.
    #[test]
    fn within_finds_what_a_look_at_every_ship_finds(
        wraps in any::<bool>(),
        points in prop::collection::vec((900..3100i64, 900..3100i64), 20),
        reach in 0..1500i64,
    ) {
        let ship = |(id, (x, y))| json!({ "id": id, "x": x, "y": y });
        let ships: Vec<_> = (1..).zip(points).map(ship).collect();
        let game = sketched(json!({ "config": { "AllowWraparoundMap": wraps }, "ships": ships }));
        let script = format!(r#"
            fn stir() {{
                for ship in element.all("ship").filter(|it| it.id % 3 == 0) {{ ship.x = 999 + dice.roll("1d2000"); }}
                qvs.remove(element.all("ship")[0]);
                qvs.create_ship(#{{ owner: 1, hull_type: 1, x: 999 + dice.roll("1d2000"), y: 2000 }});
            }}
            fn before_missions(game) {{ stir(); refuse("UNDONE"); }}
            fn during_missions(game) {{ stir(); }}
            fn after_missions(game) {{
                let all = qvs.sorted(element.all("ship"), "id");
                for centre in all {{
                    let near = all.filter(|ship| qvs.distance(ship, centre) <= {reach});
                    say(`${{qvs.within("ship", centre.x, centre.y, {reach}) == near}}`);
                }}
            }}"#);
        let report = AddOn::new(&script).run(&mut disk_of(&game), "main");
        let said = report.events.iter().filter(|event| event.player == 0);
        prop_assert_eq!(said.map(|event| event.text.as_str()).collect::<Vec<_>>(), ["true"; 20]);
    }
}

#[rstest]
#[case("", json!({}), &[])]
#[case("", json!({ "exampleBaseMines": true }), &[Table::Minefield])]
#[case(r#"qvs.create_ufo(#{}); element.all("ship");"#, json!({}), &[Table::Ufo])]
#[case("element.all(game.kept.kind);", json!({}), &Table::IN_SPACE)]
fn only_what_scripts_can_reach_becomes_elements(
    #[case] statements: &str,
    #[case] given: serde_json::Value,
    #[case] expected: &[Table],
) {
    let add_on = AddOn::new(&format!("fn before_missions(game) {{ {statements} }}"));
    let program = &add_on.0.program;
    let settings =
        program.settings_of(&serde_json::from_value(given).unwrap(), &Default::default());
    assert_eq!(program.space_in_use(&settings.unwrap()), expected);
}
