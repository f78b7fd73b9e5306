//! What the other files know of a ship goes and comes back with it.

use serde_json::json;

use super::support::*;
use crate::qvs::phost::{Game, ShipImage, Table};

/// The offset of a block's first byte in the blank game's `auxdata.hst`.
fn block(game: &Game, wanted: u16) -> usize {
    let (file, mut at) = (game.file("auxdata.hst"), 38);
    while u16::from_le_bytes([file[at], file[at + 1]]) != wanted {
        at += 4 + usize::from(u16::from_le_bytes([file[at + 2], file[at + 3]]));
    }
    at + 4
}

fn poke(game: &mut Game, kind: u16, offset: usize, bytes: &[u8]) {
    let start = block(game, kind) + offset;
    game.file_mut("auxdata.hst")[start..start + bytes.len()].copy_from_slice(bytes);
}

fn veteran() -> Game {
    let mut game = sketched(json!({ "ships": [{ "id": 2, "name": "Bär" }] }));
    game.file_mut("auxdata.hst")
        .extend([&[103, 0, 8, 0][..], &[0, 0, 0, 0, 30, 0, 0, 0]].concat());
    let mut game = game_on(&disk_of(&game));
    poke(&mut game, 9, 4, &[100]);
    poke(&mut game, 7, 8, &[5]);
    poke(&mut game, 12, 8, &[0b10]);
    poke(&mut game, 13, 4, &[16, 0, 4, 0]);
    poke(&mut game, 3, 4, &[1, 0x80]);
    poke(&mut game, 6, 4, &[3, 0x80]);
    poke(&mut game, 6, 2004, &[1]);
    game.file_mut("cloakc.hst")[2] = 1;
    game
}

#[test]
fn a_freed_slot_is_empty_everywhere() {
    let mut game = veteran();
    game.clear_slot(2);
    poke(&mut game, 13, 4, &[0; 4]);
    let blank = sketched(json!({}));
    let same = |name| game.file(name)[..blank.file(name).len()] == *blank.file(name);
    assert!(
        ["ship.hst", "auxdata.hst", "cloakc.hst", "shipxy.hst"]
            .into_iter()
            .all(same)
    );
    assert_eq!(game.experience(2), 0);
}

#[test]
fn a_ship_returns_under_any_id_with_its_experience_and_functions() {
    let mut game = veteran();
    let image = game.image(2);
    assert_eq!(
        (
            image.experience,
            image.functions,
            image.forbids_remote_control
        ),
        (130, 5, true)
    );
    // PHost has renumbered the definitions, and the new slot lies past the end of the file.
    poke(&mut game, 13, 4, &[0, 0, 0, 0, 16, 0, 4, 0]);
    assert_eq!(game.fill_slot(700, &image), 0);
    let record = [&700u16.to_le_bytes()[..], &image.record[2..]].concat();
    assert_eq!(
        game.image(700),
        ShipImage {
            record,
            level_functions: vec![[12, 2, 0x4_0010]],
            ..image.clone()
        }
    );
    assert_eq!(
        (game.count(Table::Ship), game.number(Table::Ship, 699, "id")),
        (700, 699)
    );
    poke(&mut game, 13, 8, &[0; 4]);
    assert_eq!(game.fill_slot(1, &image), 1);
}

#[test]
fn granted_builds_lead_the_queue_and_under_priority_builds_are_alone_in_it() {
    for (system, expected) in [("PAL", vec![2, 1]), ("PBP", vec![2])] {
        let planets = json!([{ "id": 1 }, { "id": 2, "owner": 2, "x": 2100 }]);
        let (bases, queue) = (
            json!([{ "id": 1 }, { "id": 2 }]),
            json!([{ "base": 1 }, { "base": 2 }]),
        );
        let config = json!({ "NumShips": 2, "BuildQueue": system });
        let mut game = sketched(
            json!({ "config": config, "ships": [{ "id": 1 }], "planets": planets, "bases": bases, "queue": queue }),
        );
        poke(&mut game, 4, 18, &i32::MAX.to_le_bytes());
        let mut disk = disk_of(&game);
        assert_eq!(run(&mut disk).held, [1]);
        let queue = game_on(&disk).queue();
        assert_eq!(
            queue
                .iter()
                .map(|entry| entry.get("base"))
                .collect::<Vec<_>>(),
            expected
        );
        assert!(
            queue.is_sorted_by(|a, b| a.priority() > b.priority())
                && queue[0].priority() <= i32::MAX as u32
        );
    }
}

#[test]
fn messages_are_appended_in_phosts_cipher_and_size() {
    let mut game = sketched(json!({}));
    game.send(3, None, "Hi", &["Bär €"]);
    assert_eq!(game.file("messpnt.ext"), [1, 0, 3, 0, 1, 0, 0, 0, 26, 0]);
    let plain = |bytes: &[u8]| bytes.iter().map(|byte| byte - 13).collect::<Vec<u8>>();
    assert_eq!(
        plain(game.file("mess.ext")),
        b"(-a0000)<<< Hi >>>\r\rB\x84r ?\r"
    );
    game.send(
        4,
        None,
        "Long",
        &["x".repeat(90).as_str(), "word ".repeat(400).as_str()],
    );
    for entry in game.file("messpnt.ext")[2..].chunks(8) {
        let (start, length) = (
            usize::from(u16::from_le_bytes([entry[2], entry[3]])) - 1,
            usize::from(u16::from_le_bytes([entry[6], entry[7]])),
        );
        let text = plain(&game.file("mess.ext")[start..start + length]);
        let lines: Vec<_> = text.split(|&byte| byte == b'\r').collect();
        assert!(length <= 600 && lines.len() <= 18 && lines.iter().all(|line| line.len() <= 40));
    }
}
