//! Each stage runs once in a turn, and what it keeps is neither lost nor counted twice.

use rstest::rstest;
use serde_json::json;

use super::support::*;
use crate::qvs::phost::Table;
use crate::qvs::storage::disk::{Disk, Scratch};

const STEPS: [&str; 3] = ["Movement", "main", "Experience"];

/// Each run adds its initial to a kept text and says that. `more` is what else the stages do.
fn add_on(more: &str) -> AddOn {
    AddOn::new(&format!(
        r#"fn note(game, letter) {{ game.kept.trail = (game.kept.get("trail") ?? "") + letter; say(game.kept.trail); }}
        fn before_missions(game) {{ note(game, "-"); }}
        fn at_stage(game, stage) {{ note(game, stage.sub_string(0, 1)); {more} }}"#
    ))
}

/// What the stages do beside keeping something.
const KINDS: [&str; 6] = [
    "",
    r#"qvs.message(1, #{ lines: ["Hello"] });"#,
    r#"qvs.report(1, "explosion", #{ x: 1, y: 1 });"#,
    r#"qvs.lay_minefield(#{ x: 5, y: 5, owner: 1, units: 9 });"#,
    r#"let it = element.find("planet", 1); it.money += 1;"#,
    r#"qvs.swap_out(game.players[1].ships[0]);"#,
];

/// A game in which the main run stores one of player 2's ships.
fn crowded() -> Scratch<'static> {
    let ship = |id| json!({ "id": id, "owner": 2, "name": format!("S{id}") });
    let planets = json!([{ "id": 1 }, { "id": 2, "owner": 2, "x": 2100 }]);
    let mut game = sketched(json!({
        "config": { "NumShips": 8 },
        "ships": (1..=8).map(ship).collect::<Vec<_>>(),
        "planets": planets,
        "bases": [{ "id": 1 }],
        "queue": [{ "base": 1 }, { "base": 1 }],
    }));
    // Fewer players, fewer files, and a quicker test.
    game.file_mut("gen.hst")[46..68].fill(0);
    disk_of(&game)
}

/// PHost does something else each time that it goes on, also when it hosts a turn again.
fn phost_goes_on(disk: &mut Scratch<'_>, dice: i64) {
    change(disk, |game| {
        let supplies = game.number(Table::Planet, 2, "supplies") + dice;
        Table::Planet.set(game.record_mut(Table::Planet, 2), "supplies", supplies);
    });
}

/// Runs the steps, and gives the kept text after the last.
fn play(add_on: &mut AddOn, disk: &mut Scratch<'static>, steps: &[&str], dice: i64) -> String {
    let mut trail = String::new();
    for step in steps {
        phost_goes_on(disk, dice);
        let report = add_on.run(disk, step);
        if let Some(said) = report.events.iter().find(|event| event.player == 0) {
            trail.clone_from(&said.text);
        }
    }
    trail
}

#[rstest]
fn what_is_kept_carries_over_and_a_repeat_changes_nothing(
    #[values(0, 1, 2, 3, 4, 5)] kind: usize,
    #[values(0, 1)] dice: i64,
) {
    let (mut add_on, mut disk) = (add_on(KINDS[kind]), crowded());
    assert_eq!(play(&mut add_on, &mut disk, &STEPS, dice), "M-E");
    for step in STEPS {
        phost_goes_on(&mut disk, dice);
        let before = files(&disk);
        assert!(add_on.run(&mut disk, step).already_run, "{step}");
        assert!(files(&disk) == before);
    }
    host(&mut disk, 0);
    assert_eq!(play(&mut add_on, &mut disk, &STEPS, dice), "M-EM-E");
    assert_eq!(fleet(&disk), fleet(&crowded()));
}

#[test]
fn the_order_of_the_runs_is_the_hosts_own() {
    let (mut add_on, mut disk) = (add_on(KINDS[5]), crowded());
    assert_eq!(
        play(
            &mut add_on,
            &mut disk,
            &["Experience", "main", "Movement"],
            1
        ),
        "E-M"
    );
    assert_eq!(fleet(&disk), fleet(&crowded()));
}

#[rstest]
fn a_turn_that_is_hosted_again_counts_once(
    #[values(0, 1, 2, 3, 4, 5)] kind: usize,
    #[values(0, 1, 2)] backup_after: usize,
    #[values("same", "other dice")] rerun: &str,
) {
    let (mut add_on, mut disk) = (add_on(KINDS[kind]), crowded());
    play(&mut add_on, &mut disk, &STEPS[..backup_after], 1);
    let mut backup = game_on(&disk);
    play(&mut add_on, &mut disk, &STEPS[backup_after..], 1);
    let first = game_on(&disk);

    // Only a turn that starts anew gets a new stamp. Within a turn, the files have to tell.
    let dice = if rerun == "same" { 1 } else { 5 };
    if rerun != "same" && backup_after == 0 {
        backup.file_mut("nextturn.hst")[0] = b'9';
    }
    disk.insert_game(&backup);
    play(&mut add_on, &mut disk, &STEPS[backup_after..], dice);
    let second = game_on(&disk);
    for file in ["ship.hst", "mines.hst", "mess.ext", "util1.ext"] {
        assert!(second.file(file) == first.file(file), "{file}");
    }
    host(&mut disk, 0);
    assert_eq!(play(&mut add_on, &mut disk, &["main"], 1), "M-E-");
    assert_eq!(fleet(&disk), fleet(&crowded()));
}

#[test]
fn a_restored_game_does_not_get_its_records_and_messages_twice() {
    let (mut add_on, mut disk) = (add_on(&KINDS[1..5].concat()), crowded());
    let backup = files(&disk);
    play(&mut add_on, &mut disk, &STEPS, 1);
    let first = game_on(&disk);
    for (path, bytes) in backup
        .into_iter()
        .filter(|(path, _)| path.ends_with(".hst"))
    {
        disk.insert(&path, bytes);
    }
    play(&mut add_on, &mut disk, &STEPS, 1);
    assert_eq!(game_on(&disk).changed_files(&first).count(), 0);
}

#[test]
fn a_ship_that_a_stage_stores_may_come_back_in_the_same_turn() {
    let (mut add_on, mut disk) = (add_on(KINDS[5]), crowded());
    disk.insert("qvs.json", r#"{ "sharing": false }"#);
    play(&mut add_on, &mut disk, &["Movement"], 1);
    assert_eq!(stored(&disk).len(), 1);
    play(&mut add_on, &mut disk, &["main"], 1);
    assert_eq!(stored(&disk).len(), 0);
    host(&mut disk, 0);
    assert_eq!(play(&mut add_on, &mut disk, &["main"], 1), "M--");
    assert_eq!(fleet(&disk), fleet(&crowded()));
}

const EVERYTHING: &str = r#"
    qvs.swap_out(game.players[1].ships[0]);
    game.players[1].ships[0].experience += 5;
    let it = element.find("ion_storm", 1); it.voltage += 1;
    for count in 0..2 { qvs.lay_minefield(#{ x: 5, y: 5, owner: 1, units: 9 }); }
    qvs.create_wormhole(#{ start_x: 1, start_y: 2, end_x: 3, end_y: 4, mass: 5 });
    qvs.create_ufo(#{ name: "Buoy", x: 1, y: 1 });
    qvs.message(1, #{ lines: ["Hello"] });
    qvs.report(11, "explosion", #{ x: 1, y: 1 });
    qvs.command(1, "allies add 2");"#;

/// A game in which that script changes every file that a script can.
fn before_everything() -> Scratch<'static> {
    let mut disk = crowded();
    change(&mut disk, |game| {
        let record = |table: Table| vec![1; table.record_size()];
        game.set_objects(Table::IonStorm, [(1, record(Table::IonStorm))].into());
        game.set_objects(
            Table::Minefield,
            (1..500).map(|id| (id, record(Table::Minefield))).collect(),
        );
        game.file_mut("pconfig.src")
            .extend(b"NumMinefields = 600\n");
    });
    disk
}

#[test]
fn a_stage_killed_at_any_step_is_finished_by_the_next() {
    let (mut add_on, start) = (add_on(EVERYTHING), before_everything());
    let mut whole = start.clone();
    add_on.run(&mut whole, "Auxhost1");
    let (before, after) = (game_on(&start), game_on(&whole));
    let changed: Vec<&str> = after.changed_files(&before).map(|(name, _)| name).collect();
    assert_eq!(
        changed.join(" "),
        "auxcmds.txt auxdata.hst extmines.hst grey.hst mess.ext messpnt.ext mines.hst ship.hst \
         shipxy.hst ufo.hst util11.ext wormhole.txt"
    );
    let killed = kills(&start, |disk| add_on.try_run(disk, "Auxhost1"));
    assert!(killed.len() > 2 * changed.len());
    for mut disk in killed {
        add_on.run(&mut disk, "Auxhost1");
        assert!(files(&disk) == files(&whole));
    }
}

#[test]
fn after_a_killed_stage_phost_may_go_on_to_the_main_run() {
    let (mut add_on, start) = (add_on(EVERYTHING), before_everything());
    for mut disk in kills(&start, |disk| add_on.try_run(disk, "Auxhost1")) {
        let has_written_ships = disk.read("ship.hst").unwrap() != start.read("ship.hst").unwrap();
        disk.insert("wormhole.txt", "# PHost's own\n");
        let trail = play(&mut add_on, &mut disk, &["main"], 1);
        assert_eq!(trail, if has_written_ships { "A-" } else { "-" });
        assert_eq!(fleet(&disk), fleet(&start));
        assert_eq!(game_on(&disk).file("wormhole.txt"), b"# PHost's own\n");
    }
}

#[test]
fn a_run_that_left_no_message_is_known_by_the_files_that_it_changed() {
    let (mut add_on, mut disk) = (add_on(KINDS[4]), crowded());
    let mut backup = game_on(&disk);
    add_on.run(&mut disk, "Movement");
    Table::Ship.set(backup.record_mut(Table::Ship, 1), "x", 1234);
    disk.insert_game(&backup);
    assert!(!add_on.run(&mut disk, "Movement").already_run);
    assert_eq!(game_on(&disk).number(Table::Planet, 1, "money"), 1);
}
