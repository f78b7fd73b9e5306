//! A killed run, a repeated run and a turn redone from a backup neither lose nor double a ship.

use rstest::rstest;
use serde_json::json;

use super::support::*;
use crate::qvs::phost::Table;
use crate::qvs::storage::disk::Disk;
use crate::qvs::storage::disk::Scratch;

/// Turn 2 of a game, in which player 2's stored ship returns and two of player 1's must go.
fn eventful() -> Scratch<'static> {
    let ships: Vec<_> = (1..=6)
        .map(|id| json!({ "id": id, "owner": 2, "name": format!("S{id}"), "fuel": id }))
        .collect();
    let planets = json!([{ "id": 1, "mines": 9 }, { "id": 2, "owner": 2, "x": 2100 }]);
    let sketch = json!({ "config": { "NumShips": 6 }, "ships": ships, "planets": planets, "bases": [{ "id": 1 }], "queue": [{ "base": 1 }] });
    let mut disk = disk_of(&sketched(sketch));
    assert_eq!(run(&mut disk).swapped_out, [1]);
    host(&mut disk, 1);
    let mut game = game_on(&disk);
    for id in 1..=6 {
        let record = game.record_mut(Table::Ship, id);
        [
            ("owner", 1),
            ("mission", 667),
            ("beam_type", 1),
            ("beams", 1),
        ]
        .into_iter()
        .for_each(|(key, value)| Table::Ship.set(record, key, value));
    }
    let queue: Vec<_> = serde_json::from_value(json!([{ "base": 2 }])).unwrap();
    let bases: Vec<_> = serde_json::from_value(json!([{ "id": 2 }])).unwrap();
    crate::qvs::scenario::sketch::Patch {
        bases: &bases,
        queue: &queue,
        ..Default::default()
    }
    .apply(&mut game, &Default::default())
    .unwrap();
    disk.insert_game(&game);
    disk.insert("plypri01.lst", "9 s 5");
    disk
}

fn finished() -> Scratch<'static> {
    let mut disk = eventful();
    let report = run(&mut disk);
    assert_eq!(
        (report.swapped_out, report.swapped_in, report.granted),
        (vec![5, 1], vec![5], vec![2])
    );
    disk
}

/// The disk as each possible kill leaves it.
fn killed() -> Vec<Scratch<'static>> {
    let mut start = eventful();
    // Fewer players, fewer files, and a quicker test.
    let mut game = game_on(&start);
    game.file_mut("gen.hst")[46..68].fill(0);
    start.insert_game(&game);
    let disks = kills(&start, try_run);
    assert!(disks.len() > 30);
    disks
}

#[test]
fn a_run_killed_at_any_step_is_finished_by_the_next() {
    let mut disks = killed();
    disks.iter_mut().for_each(|disk| drop(run(disk)));
    assert_eq!(fleet(&disks[0]), fleet(&finished()));
    assert!(disks.iter().all(|disk| files(disk) == files(&disks[0])));
}

#[test]
fn after_a_kill_phost_may_go_on() {
    let expected = fleet(&eventful());
    for mut disk in killed() {
        host(&mut disk, 0);
        let mut game = game_on(&disk);
        Table::Planet.set(game.record_mut(Table::Planet, 2), "money", 4321);
        disk.insert_game(&game);
        let was_pending = disk.read("qvs-state/pending.json").unwrap().is_some();
        let report = run(&mut disk);
        assert_eq!(
            (
                fleet(&disk),
                game_on(&disk).number(Table::Planet, 2, "money")
            ),
            (expected.clone(), 4321)
        );
        assert_eq!(
            report.notes.iter().any(|note| note.contains("interrupted")),
            was_pending
        );
    }
}

#[rstest]
#[case::at_once(|_: &mut Scratch<'_>| {})]
#[case::after_phost_has_built(|disk: &mut Scratch<'_>| {
    let mut game = game_on(disk);
    crate::qvs::scenario::sketch::build_from_queue(&mut game, 1);
    game.truncate_messages([0, 0]);
    disk.insert_game(&game);
})]
fn a_repeated_run_changes_nothing(#[case] meanwhile: fn(&mut Scratch<'_>)) {
    let mut disk = finished();
    meanwhile(&mut disk);
    let before = files(&disk);
    assert!(run(&mut disk).already_run);
    assert!(files(&disk) == before);
}

#[rstest]
fn a_restored_turn_runs_from_the_state_that_went_with_it(
    #[values(0, 2)] later_turns: usize,
    #[values("*", ".hst")] restored: &str,
    #[values(false, true)] with_ours: bool,
    #[values("same", "new stamp", "other dice")] rerun: &str,
) {
    let (backup, first) = (eventful(), finished());
    let mut disk = first.clone();
    for _ in 0..later_turns {
        host(&mut disk, 1);
        run(&mut disk);
    }
    let is_restored = |path: &str| {
        if path.contains("ply") || path.contains("qvs") || path.contains("vs") {
            with_ours
        } else {
            restored == "*" || path.ends_with(restored)
        }
    };
    backup
        .files()
        .filter(|(path, _)| is_restored(path))
        .for_each(|(path, bytes)| disk.insert(path, bytes));
    let mut game = game_on(&disk);
    if rerun != "same" {
        game.file_mut("nextturn.hst")[0] = b'9';
    }
    if rerun == "other dice" {
        Table::Planet.set(game.record_mut(Table::Planet, 2), "money", 1);
    }
    disk.insert_game(&game);

    let report = run(&mut disk);
    assert_eq!(
        (report.swapped_out, report.swapped_in, fleet(&disk)),
        (vec![5, 1], vec![5], fleet(&first))
    );
    for path in ["ship.hst", "plyinfo01.txt"]
        .into_iter()
        .chain((later_turns == 0).then_some("mess.ext"))
    {
        assert!(
            disk.read(path).unwrap() == first.read(path).unwrap(),
            "{path}"
        );
    }
    host(&mut disk, 0);
    run(&mut disk);
    assert_eq!(fleet(&disk), fleet(&first));
}

#[test]
fn a_turn_that_was_hosted_again_without_us_does_not_count() {
    let (backup, mut disk) = (eventful(), finished());
    disk.insert_game(&game_on(&backup));
    host(&mut disk, 0);
    let mut game = game_on(&disk);
    (1..=6).for_each(|id| Table::Ship.set(game.record_mut(Table::Ship, id), "x", 1500));
    disk.insert_game(&game);
    assert!(run(&mut disk).notes[0].contains("still has 2 ships that the run took out"));
    assert_eq!(fleet(&disk), fleet(&backup));
}

#[test]
fn without_its_state_the_stored_ships_come_from_the_players_files() {
    let mut disk = finished();
    let expected = fleet(&disk);
    files(&disk)
        .keys()
        .filter(|path| path.starts_with("qvs-state"))
        .for_each(|path| disk.remove(path).unwrap());
    host(&mut disk, 0);
    assert!(run(&mut disk).notes[0].contains("2 stored ships"));
    assert_eq!(fleet(&disk), expected);
}

#[rstest]
fn with_an_outdated_state_the_stored_ships_come_from_the_players_files(
    #[values(false, true)] goes_on: bool,
) {
    let mut disk = finished();
    let expected = fleet(&disk);
    disk.remove("qvs-state/run-0002-turn-0002.json").unwrap();
    if goes_on {
        host(&mut disk, 0);
    }
    assert!(run(&mut disk).notes[0].contains("it lacks turn 2"));
    assert_eq!(fleet(&disk), expected);
}
