//! Cut and garbled files never cause a panic, and a refusal to run changes nothing.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::support::*;
use crate::qvs::phost::Table;
use crate::qvs::storage::disk::Scratch;

/// A small game in its second turn, with every kind of file and many missions.
static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let missions = [666, 667, 670, 671, 672, 677, 679, 680]
        .into_iter()
        .zip(1..);
    let ship = |(mission, id): (i64, i64)| json!({ "id": id, "mission": mission, "intercept": 8, "torpedo_type": 1, "launchers": 1, "money": 99, "fuel": 200, "hull_type": 105 });
    let planets = json!([{ "id": 1, "natives": 500, "money": 900, "mines": 50 }, { "id": 2, "owner": 2, "x": 2100 }]);
    let (config, bases) = (json!({ "NumShips": 7 }), json!([{ "id": 1 }, { "id": 2 }]));
    let game = sketched(
        json!({ "config": config, "ships": missions.map(ship).collect::<Vec<_>>(), "planets": planets, "bases": bases, "queue": vec![json!({ "base": 2 }); 3] }),
    );
    let mut disk = disk_of(&game);
    assert!(!run(&mut disk).swapped_out.is_empty());
    let mut game = game;
    game.begin_next_turn();
    game.clear_slot(2);
    game.send(1, None, "Earlier", &["A message of another add-on."]);
    let space = [(Table::Minefield, 1), (Table::IonStorm, 1), (Table::Ufo, 2)];
    for (table, id) in space {
        game.set_objects(table, [(id, vec![1; table.record_size()])].into());
    }
    *game.file_mut("wormhole.txt") = b"# Two\n1 2 3 4 5 6.5\n9 8 7 6 -5 4 3 2 1 0\n".to_vec();
    *game.file_mut("xterncmd.ext") = b"1 stamp\n1: qvs: pri 5 s 1\n2: other: go\n".to_vec();
    disk.insert_game(&game);
    files(&disk)
        .into_iter()
        .filter(|(path, bytes)| {
            !bytes.is_empty()
                && !path.contains(".lst")
                && !path.starts_with(['v'])
                && !path.contains("info")
        })
        .collect()
});

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_game_runs_or_is_left_alone(
        file in any::<Index>(),
        cut in prop::option::weighted(0.25, any::<Index>()),
        // The first bytes are where this game's few records are.
        bytes in prop::collection::vec((prop_oneof![0..200usize, 0..1000usize, 2880..2980usize], prop_oneof![any::<u8>(), Just(255), Just(127), Just(128)]), 1..12),
    ) {
        let mut disk = Scratch::default();
        FILES.iter().for_each(|(path, contents)| disk.insert(path, contents.clone()));
        let (path, mut contents) = file.get(&FILES).clone();
        let length = contents.len();
        match cut {
            Some(cut) => contents.truncate(cut.index(length)),
            None => bytes.into_iter().for_each(|(at, byte)| contents[at % length] = byte),
        }
        disk.insert(&path, contents);
        let before = files(&disk);
        match try_run(&mut disk) {
            Ok(_) => prop_assert!(try_run(&mut disk).unwrap().already_run),
            Err(error) => prop_assert!(files(&disk) == before, "{error}"),
        }
    }
}
