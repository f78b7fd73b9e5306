//! Add-ons as a host writes them: commands, objects in space, stages, and their mistakes.

use std::fs;

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const HOOK: &str = "rules/qvs/hooks/own.rhai";
const COMMAND: &str = "rules/qvs/commands/own.rhai";

/// What `test` says of one scenario, in a project with one script.
fn failures(path: &str, script: &str, game: Json, turns: Json) -> String {
    let mut whole =
        json!({ "planets": [{ "id": 1 }], "ships": [{ "id": 1 }, { "id": 2, "owner": 2 }] });
    merge(&mut whole, game);
    let scenario = json!({ "id": "s", "game": whole, "turns": turns });
    let files = vec![
        (path.into(), script.into()),
        ("scenarios/s.json".into(), scenario.to_string()),
    ];
    let run = Folder::new(files).run("test");
    if run.status == 0 {
        String::new()
    } else {
        format!("{}{}", run.err, run.out)
    }
}

fn in_a_hook(statements: &str, game: Json, turn: Json) -> String {
    failures(
        HOOK,
        &format!("fn before_missions(game) {{ {statements} }}"),
        game,
        json!([turn]),
    )
}

fn demo() -> Folder {
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo g --ships 100 --missions 0");
    folder
}

#[rstest]
#[case::allied(
    "[qvs.allied(1, 2), qvs.allied(1, 3), qvs.allied(1, 1)]",
    "[true, false, false]"
)]
#[case::granted(
    r#"["ships", "planets", "mines", "vision"].map(|it| qvs.grants(1, 2, it))"#,
    "[true, false, true, false]"
)]
#[case::granted_in_return(
    r#"[qvs.grants(2, 1, "ships"), qvs.grants(1, 3, "ships")]"#,
    "[false, false]"
)]
#[case::config(
    r#"[qvs.config("scanrange", 2), qvs.config("Unheard", 1), qvs.config("NumMinefields", 1)]"#,
    "[7, (), 500]"
)]
#[case::whole_list(
    r#"[qvs.config("ScanRange"), qvs.config("NumShips")]"#,
    "[[5, 7], 500]"
)]
#[case::language_after_the_hosts(r#"qvs.config("Language", 1)"#, "German")]
#[case::cloaked(r#"element.all("ship").map(|it| it.cloaked)"#, "[false, true]")]
#[case::worked_out_kind(r#"element.all("mine" + "f" + "ield".to_lower()).len()"#, "1")]
#[case::radius(r#"element.find("minefield", 600).radius"#, "18")]
#[case::storm(r#"qvs.within("ion_storm", 2000, 2003, 3.5)[0].name"#, "Ada")]
#[case::either_end(
    r#"[2000, 2250, 2500].map(|x| qvs.within("wormhole", x, 2000, 1).len())"#,
    "[1, 0, 1]"
)]
#[case::bases(r#"qvs.within("base", 2000, 2000, 0).map(|it| it.id)"#, "[1]")]
fn a_script_reads(#[case] expression: &str, #[case] expected: &str) {
    let game = json!({
        "config": { "ScanRange": [5, 7], "Language": ["English", "German", "Dutch"] },
        "ships": [{ "id": 1 }, { "id": 2, "cloaked": true }],
        "bases": [{ "id": 1 }],
        "minefields": [{ "id": 600, "units": 333 }],
        "ionStorms": [{ "id": 5, "name": "Ada" }],
        "wormholes": [{ "id": 1 }],
        "alliances": [
            { "from": 1, "to": 2, "levels": ["ships"], "conditional": ["planets", "mines"] },
            { "from": 2, "to": 1, "conditional": ["mines"] },
            { "from": 1, "to": 3, "levels": ["ships"] },
        ],
    });
    let turn = json!({ "expectedMessages": { "0": [format!("<{expected}>")] } });
    assert_eq!(
        in_a_hook(&format!("say(`<${{{expression}}}>`);"), game, turn),
        ""
    );
}

#[rstest]
#[case::lowest_free_id(
    r#"let it = element.find("minefield", 1); it.units = 0; for units in [4, 9] { qvs.lay_minefield(#{ x: 1, y: 1, owner: 2, units: units }); }"#,
    json!({ "expectedMinefields": { "1": { "units": 4 }, "2": { "units": 100 }, "3": { "units": 9 } } })
)]
#[case::removed(
    r#"for kind in ["minefield", "ion_storm", "wormhole", "ufo"] { qvs.remove(element.find(kind, 1)); }"#,
    json!({ "expectedMinefields": { "1": null }, "expectedIonStorms": { "1": null }, "expectedWormholes": { "1": null }, "expectedUfos": { "1": null } })
)]
#[case::made(
    r#"let it = qvs.create_ufo(#{ name: "Buoy", x: 3, y: 4 }); it.radius = 9; let it = qvs.create_wormhole(#{ start_x: 1, start_y: 2, end_x: 3, end_y: 4, mass: -5 }); it.instability = 7;"#,
    json!({ "expectedUfos": { "2": { "name": "Buoy", "radius": 9 } }, "expectedWormholes": { "2": { "instability": 7, "end_waypoint_y": 4 } } })
)]
#[case::given(
    r#"let ship = qvs.create_ship(#{ owner: 1, hull_type: 2, x: 5, y: 6 }); ship.kept.mark = 1; ship.experience = 9; qvs.give(ship, game.players[1]); say(`${game.players[1].ships.len()} ${game.players[0].ships.len()}`);"#,
    json!({ "expectedShips": { "3": { "owner": 2, "name": "HULL 2", "crew": 100, "experience": 9, "kept": { "mark": 1 } } }, "expectedMessages": { "0": ["2 1"] } })
)]
#[case::taken_back(
    r#"qvs.remove(element.find("ufo", 1)); qvs.report(1, "explosion", #{ x: 1, y: 1 }); qvs.give(element.find("ship", 1), 2); refuse("NO");"#,
    json!({ "expectedUfos": { "1": {} }, "expectedReports": { "1": [] }, "expectedShips": { "1": { "owner": 1 } } })
)]
fn a_script_writes(#[case] statements: &str, #[case] turn: Json) {
    let one = json!([{ "id": 1 }]);
    let game = json!({ "minefields": [{ "id": 1 }, { "id": 2 }], "ionStorms": one, "wormholes": one, "ufos": one });
    assert_eq!(in_a_hook(statements, game, turn), "");
}

#[test]
fn an_emptied_minefield_is_gone_for_the_next_script() {
    let script = r#"fn before_missions() { let it = element.find("minefield", 1); it.units = 0; }
        fn after_missions() { say(`${element.all("minefield").len()} left`); }"#;
    let turns = json!([{ "expectedMessages": { "0": ["0 left"] } }]);
    assert_eq!(
        failures(HOOK, script, json!({ "minefields": [{ "id": 1 }] }), turns),
        ""
    );
}

#[rstest]
#[case(
    "qvs.lay_minefield(#{ x: 1, y: 1, owner: 1, units: 22501 })",
    "the square of `MaximumMinefieldRadius`"
)]
#[case(
    "qvs.lay_minefield(#{ x: 1, y: 1, owner: 1, unit: 5 })",
    "did you mean `units`?"
)]
#[case(
    "qvs.lay_minefield(#{ x: 0, y: 1, owner: 1, units: 5 })",
    "0 as its `x`"
)]
#[case("qvs.lay_minefield(#{ x: 1, owner: 1, units: 5 })", "needs `y`")]
#[case(
    "qvs.lay_minefield(#{ x: 1, y: 1, owner: 1, units: 0 })",
    "other than 0"
)]
#[case(
    r#"let it = element.find("minefield", 1); it.owner = 12"#,
    "12 as its `owner`"
)]
#[case(
    r#"let it = element.find("minefield", 1); it.id = 2"#,
    "can only be read"
)]
#[case(r#"element.delete(element.find("minefield", 1))"#, "qvs.read-only")]
#[case(
    r#"let it = element.find("wormhole", 1); it.instability = 100.5"#,
    "outside 0 to 100"
)]
#[case(
    r#"let it = element.find("ship", 1); it.cloaked = true"#,
    "can only be read"
)]
#[case(
    r#"let it = element.find("ship", 1); it.experience = -1"#,
    "outside 0 to 1000000000"
)]
#[case(
    "qvs.create_ship(#{ owner: 1, hull_type: 1, x: 1, y: 1, fuel: 401 })",
    "401 as its `fuel`"
)]
#[case(
    "qvs.create_ship(#{ owner: 1, hull_type: 1, x: 1, y: 1, ammo: 1 })",
    "nothing to fire it"
)]
#[case(
    "qvs.create_ship(#{ owner: 12, hull_type: 1, x: 1, y: 1 })",
    "from 1 to 11"
)]
#[case(
    r#"qvs.create_ufo(#{ name: "Twenty-one characters", x: 1, y: 1 })"#,
    "up to 20 characters"
)]
#[case(r#"qvs.message(0, #{ lines: [] })"#, "there is no player 0")]
#[case(r#"let it = element.find("ship", 1); it.owner = 2"#, "`qvs.give`")]
#[case(r#"element.find("ship", 1).fuel = 2"#, "name it first")]
#[case(r#"qvs.within("ships", 1, 1, 1)"#, "did you mean `ship`?")]
#[case(r#"qvs.grants(1, 2, "mine")"#, "did you mean `mines`?")]
#[case(
    r#"qvs.message(1, #{ lines: ["a"], about: game })"#,
    "must be a ship, planet"
)]
#[case(r#"qvs.report(1, "scores", #{})"#, "did you mean `score`?")]
#[case(
    r#"qvs.report(1, "score", #{ name: "a", id: 9, values: #{ "12": 1 } })"#,
    "by id from 1 to 11"
)]
#[case(
    r#"qvs.report(1, "file", #{ name: "../a.txt", text: "" })"#,
    "a name such as"
)]
#[case(r#"qvs.command(1, "allies add 2")"#, "only at the stage `Auxhost1`")]
#[case(r#"qvs.command(1, "a\n2: b")"#, "one line")]
fn a_wrong_write_names_its_cause(#[case] statement: &str, #[case] cause: &str) {
    let game = json!({ "minefields": [{ "id": 1 }], "wormholes": [{ "id": 1 }] });
    assert_has(
        in_a_hook(
            &format!("{statement};"),
            game,
            json!({ "expectedRefusals": {} }),
        ),
        cause,
    );
}

#[rstest]
#[case(json!({ "NumShips": 2 }), "qvs.create_ship(#{ owner: 1, hull_type: 1, x: 1, y: 1 })", "NO_SLOT")]
#[case(json!({ "CPNumMinefields": 1 }), "qvs.lay_minefield(#{ x: 1, y: 1, owner: 2, units: 1 })", "NO_SLOT")]
#[case(json!({ "MaximumMinefieldsPerPlayer": 1 }), "qvs.lay_minefield(#{ x: 1, y: 1, owner: 1, units: 1 })", "NO_SLOT")]
#[case(json!({ "AllowWebMines": "No" }), "qvs.lay_minefield(#{ x: 1, y: 1, owner: 1, units: 1, web: true })", "NOT_ALLOWED")]
#[case(json!({ "WormholeUFOsStartAt": 1 }), r#"qvs.create_ufo(#{ name: "a", x: 1, y: 1 })"#, "NO_SLOT")]
fn a_full_game_refuses(#[case] config: Json, #[case] statement: &str, #[case] code: &str) {
    let script = format!(
        r#"const COMMAND = #{{ addon: "a", verb: "go" }}; fn run(player) {{ {statement}; }}"#
    );
    let game = json!({ "config": config, "minefields": [{ "id": 1 }] });
    let turns = json!([{ "commands": ["1: a: go"], "expectedRefusals": { "1: a: go": code } }]);
    assert_eq!(failures(COMMAND, &script, game, turns), "");
}

#[rstest]
#[case("2: gate: send 1 -5 to you, now", None, "1 -5 to you, now")]
#[case("2:GATE Send  #1, 7 x", None, "1 7 x")]
#[case("2: send 1 7 bare", None, "1 7 bare")]
#[case(
    "2: gate: send 9 7 x",
    Some("BAD_ARGUMENT"),
    r#"there is no ship "9". Write: gate: send SHIP COUNT A_NOTE"#
)]
#[case(
    "2: gate: send 1 1.5 x",
    Some("BAD_ARGUMENT"),
    r#"COUNT must be a whole number, not "1.5""#
)]
#[case("2: gate: send 1 1,000 mc", Some("BAD_ARGUMENT"), r#"not "1,000""#)]
#[case("2: gate: send 1 7", Some("BAD_ARGUMENT"), "A_NOTE is missing")]
#[case("2: gate: sned", Some("UNKNOWN_VERB"), "gate: send SHIP")]
#[case("2: gate", Some("UNKNOWN_VERB"), "no such command")]
fn a_command_is_answered(#[case] line: &str, #[case] code: Option<&str>, #[case] answer: &str) {
    let script = r#"const COMMAND = #{ addon: "gate", verb: "send", arguments: #{ ship: "ship", count: "integer", a_note: "text" } };
        fn run(player, args) { say(`${args.ship.id} ${args.count} ${args.a_note}`); }"#;
    let refusals: Json = code.map(|code| (line, code)).into_iter().collect();
    let others = [
        "3: send 9 7 x",
        "3: gates: send",
        "3: send: 1 7 x",
        "12: gate: go",
        "gate",
    ];
    let commands = [&others[..], &[line]].concat();
    let turn = json!({ "commands": commands, "expectedRefusals": refusals, "expectedMessages": { "2": [answer] } });
    assert_eq!(failures(COMMAND, script, json!({}), json!([turn])), "");
}

#[rstest]
#[case(COMMAND, "fn run(player, args) {}", "this file needs `const COMMAND`")]
#[case(
    COMMAND,
    r#"const COMMAND = #{ addon: "a", verb: "b" };"#,
    "a command needs `fn run(player, args)`"
)]
#[case(
    COMMAND,
    r#"const COMMAND = #{ addon: "a b", verb: "b" }; fn run(player) {}"#,
    "must be one word"
)]
#[case(
    COMMAND,
    r#"const COMMAND = #{ addon: "QVS", verb: "b" }; fn run(player) {}"#,
    "needs another name"
)]
#[case(
    COMMAND,
    r#"const COMMAND = #{ addon: "a", verb: "b", arguments: #{ n: "int" } }; fn run(player) {}"#,
    "integer"
)]
#[case(COMMAND, r#"const COMMAND = #{ addon: "a", verb: "b", arguments: #{ t: "text", n: "ship" } }; fn run(player) {}"#, "must come last")]
#[case(COMMAND, r#"const COMMAND = #{ addon: "a", verb: "b", arguments: #{ n: "ship" }, order: ["m"] }; fn run(player) {}"#, "each argument once")]
#[case(COMMAND, r#"const COMMAND = #{ addon: "a", verb: "b", arguments: #{ ship: "ship" } }; fn run(player, args) { args.shp }"#, "did you mean `ship`?")]
#[case(
    HOOK,
    r#"const HOOK = #{ stages: ["Movment"] }; fn at_stage(game, stage) {}"#,
    "did you mean `Movement`?"
)]
#[case(
    HOOK,
    r#"const HOOK = #{ stages: ["Movement"] };"#,
    "needs `fn at_stage(game, stage)`"
)]
fn check_finds_a_wrong_declaration(#[case] path: &str, #[case] script: &str, #[case] cause: &str) {
    let run = Folder::new(vec![(path.into(), script.into())]).run("check .");
    assert_has(&run.err, cause);
    assert_has(&run.err, &format!("{path}:1:"));
}

#[test]
fn a_scenario_plays_the_stages_of_a_turn() {
    let script = r#"const HOOK = #{ stages: ["auxhost1", "Experience"] };
        fn at_stage(game, stage) { say(`${stage} of ${game.turn}`); if stage == "Auxhost1" { qvs.command(3, "allies add 5"); } }"#;
    let turns = json!([
        { "stage": "Auxhost1", "expectedHostCommands": ["3: allies add 5"] },
        { "expectedHostCommands": [] },
        { "stage": "Experience", "expectedMessages": { "0": ["Experience of 1"] } },
        { "stage": "Experience", "expectedMessages": { "0": ["Experience of 2"] } },
    ]);
    assert_eq!(failures(HOOK, script, json!({}), turns), "");
}

#[rstest]
#[case(json!({ "expectedReports": { "1": [{ "kind": "explosion", "x": 2 }] } }), "reports to player 1")]
#[case(json!({ "expectedReports": { "1": [] } }), "reports to player 1")]
#[case(json!({ "expectedReports": { "one": [] } }), "a number from 1 to 11")]
#[case(json!({ "expectedHostCommands": ["1: x"] }), "expectedHostCommands")]
#[case(json!({ "expectedMinefields": { "1": {} } }), "minefield 1")]
#[case(json!({ "stage": "Fight", "expectedRefusals": {} }), "no stage `Fight`")]
fn a_wrong_expectation_fails(#[case] turn: Json, #[case] failure: &str) {
    assert_has(
        in_a_hook(
            r#"qvs.report(1, "explosion", #{ x: 1, y: 1 });"#,
            json!({}),
            turn,
        ),
        failure,
    );
}

#[test]
fn init_names_the_stages_and_phosts_own_missions() {
    let folder = demo();
    let hook =
        r#"const HOOK = #{ stages: ["Experience", "Auxhost1", "Movement"] }; fn at_stage() {}"#;
    folder.write(&format!("g/qvs/{HOOK}"), hook);
    let (_, setup) = folder.json("qvs init g");
    let lines = [
        "Movement = Execute *qvs %d %r --stage Movement",
        "ShipBuilding_2 = Execute *qvs %d %r",
        "Experience = Execute *qvs %d %r --stage Experience",
    ];
    assert_eq!(setup["pcontrol"], json!(lines));
    for advice in [
        "auxhost1.ini",
        "latin1",
        "lacks PHost's own missions 20 to 40",
    ] {
        assert_has(&setup["notes"], advice);
    }
    folder.write(
        "g/mission.ini",
        folder.read("g/mission.ini") + "20 Build Torpedoes\n",
    );
    assert!(!folder.ok("qvs init g").contains("PHost's own missions"));
    folder.write("g/qvs.json", r#"{ "missions": false }"#);
    folder.write(&format!("g/qvs/{HOOK}"), "fn at_stage() {}");
    let advice = folder.ok("qvs init g");
    assert_has(&advice, "switched off: 666, 667,");
    assert_has(&advice, "names no `stages`");
    assert_eq!(folder.run("qvs run g --stage Moving").status, 2);
}

#[rstest]
#[case("", "*/9ab")]
#[case("PlayerRace = 9,2,3,4,5,6,7,8,1,10,11", "*")]
fn a_missions_players_are_listed_only_if_they_are_its_races(
    #[case] pconfig: &str,
    #[case] ending: &str,
) {
    let folder = demo();
    folder.write("g/pconfig.src", pconfig);
    folder.ok("qvs init g");
    assert_has(
        folder.read("g/mission.ini"),
        &format!("676 Make Fighters (I:MaxFighters){ending}\r\n"),
    );
}

#[test]
fn a_line_that_is_passed_over_is_in_the_log() {
    let folder = demo();
    folder.write("g/pconfig.src", "NumShips = 100\nRecycleRate = 75 ; note\n");
    folder.write("g/wormhole.txt", "1 2 3\n");
    let mut turn = fs::read(folder.path("g/nextturn.hst")).unwrap();
    turn[18] = 9;
    folder.write("g/nextturn.hst", turn);
    folder.write("g/xterncmd.ext", "7 stamp\n1: qvs: pri 1 s 1\n");
    let log = folder.ok("qvs run g");
    assert_has(&log, "`xterncmd.ext` was written after turn 7");
    assert_has(&log, "pconfig.src:2: `RecycleRate` cannot be `75 ; note`");
    assert_has(&log, "wormhole.txt:1: a wormhole is 6 to 10 numbers");
}

#[test]
fn each_players_files_can_travel_with_the_results() {
    let folder = demo();
    folder.write("g/qvs.json", r#"{ "sendFiles": true }"#);
    folder.ok("qvs run g");
    let util = fs::read(folder.path("g/util3.ext")).unwrap();
    let mut rest = &util[..];
    for (sent, name) in [
        ("plyinf03.txt", "plyinfo03.txt"),
        ("swppri03.lst", "swppri03.lst"),
        ("vsshps03.lst", "vsshps03.lst"),
        ("vslots.03   ", "vslots.03"),
    ] {
        let contents = folder.read(&format!("g/{name}")).replace('\n', "\r\n");
        let size = (13 + contents.len() as u16).to_le_bytes();
        let record = [&[34, 0], &size, sent.as_bytes(), &[1], contents.as_bytes()].concat();
        rest = rest.strip_prefix(&record[..]).unwrap();
    }
    assert!(rest.is_empty());
}

#[test]
fn a_hosts_older_files_keep_working() {
    let folder = demo();
    let ship = fs::read_to_string(repository().join("frameworks/qvs/ship.json")).unwrap();
    let without_cloak: Vec<&str> = ship
        .lines()
        .filter(|line| !line.contains("cloaked"))
        .collect();
    folder.write("g/qvs/frameworks/qvs/ship.json", without_cloak.join("\n"));
    folder.write("g/cloakc.hst", [1; 3996]);
    let own = json!({ "id": "wormhole", "name": "Own", "elementType": "place", "inputs": { "depth": { "label": "Depth", "type": "integer" } } });
    folder.write("g/qvs/frameworks/wormhole.json", own.to_string());
    folder.write("g/wormhole.txt", "1 2 3 4 5 6\n");
    let hook = r#"fn before_missions() { say(`depth ${element.create("wormhole", #{ depth: 3 }).depth}`); }"#;
    folder.write(&format!("g/qvs/{HOOK}"), hook);
    assert_has(folder.ok("qvs run g"), "host: depth 3");
    assert_eq!(folder.read("g/wormhole.txt"), "1 2 3 4 5 6\n");
}

#[test]
fn a_run_of_format_2_opens_whole() {
    let folder = demo();
    // The fixture's run left these files, and kept a note too.
    let hook = r#"fn before_missions(game) { say(game.kept.note); }
        fn at_stage() { qvs.report(1, "minefield", #{ id: qvs.lay_minefield(#{ x: 2000, y: 2000, owner: 1, units: 100 }).id }); }"#;
    folder.write(&format!("g/qvs/{HOOK}"), hook);
    folder.ok("qvs run g --stage Movement");
    let fixture = fs::read(repository().join("tests/fixtures/qvs-run-format-2.json")).unwrap();
    folder.write("g/qvs-state/run-0001-turn-0001.json", fixture);
    assert_has(folder.ok("qvs run g --stage Movement"), "already run");
    assert_has(folder.ok("qvs run g"), "host: before movement");
}

#[test]
fn explore_plays_commands_and_stages() {
    let command = r#"const COMMAND = #{ addon: "a", verb: "b", arguments: #{ n: "integer" } };
        fn run(player, args) { player.game.kept.n = args.n; }"#;
    let hook = r#"const HOOK = #{ stages: ["Combat"] };
        fn at_stage(game) { for field in element.all("minefield") { field.units += game.kept.get("n") ?? 0; } }"#;
    let folder = Folder::new(vec![
        (COMMAND.into(), command.into()),
        (HOOK.into(), hook.into()),
    ]);
    assert_has(
        folder.run("explore . --seed 1 --runs 8").err,
        "as its `units`",
    );
}
