//! QVS as a host uses it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const MISSIONS: &str = "g/qvs/rules/qvs/missions";
const SHIP_SIZE: usize = 107;

/// A demo game in `g`, in which only the gates, ships 1 to 22, have missions.
fn demo() -> Folder {
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo g --ships 100 --missions 0");
    folder
}

fn contents(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    files_under(&folder.path(""))
        .into_iter()
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
        .collect()
}

fn poke(folder: &Folder, file: &str, offset: usize, bytes: &[u8]) {
    let mut contents = fs::read(folder.path(file)).unwrap();
    contents[offset..offset + bytes.len()].copy_from_slice(bytes);
    folder.write(file, contents);
}

fn ship_offset(id: usize) -> usize {
    2 + SHIP_SIZE * (id - 1)
}

fn codes_of(report: &Json) -> Vec<&str> {
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].as_str().unwrap())
        .collect()
}

/// Plays one turn of a scenario in a host's project, and gives the codes and messages of its failures.
fn play(script: &str, ship: Json, expectations: Json) -> String {
    let mut own = json!({ "id": 1, "mission": 700 });
    merge(&mut own, ship);
    let scenario = json!({ "id": "s", "game": { "planets": [{ "id": 1, "natives": 5 }], "ships": [own, { "id": 2 }] }, "turns": [expectations] });
    let files = vec![
        ("rules/qvs/missions/700.rhai".into(), script.into()),
        ("scenarios/s.json".into(), scenario.to_string()),
    ];
    let (_, report) = Folder::new(files).json("test");
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| {
            format!(
                "{} {} {}\n",
                finding["code"], finding["message"], finding["hints"]
            )
        })
        .collect()
}

fn mission(body: &str) -> String {
    format!("const MISSION = #{{ number: 700, name: \"Test\" }};\nfn run(ship, args) {{ {body} }}")
}

#[test]
fn a_turn_runs_once_under_either_name_and_a_dry_run_writes_nothing() {
    let folder = demo();
    let before = contents(&folder);
    let (_, dry) = folder.json("qvs run g --dry-run");
    assert!(contents(&folder) == before && dry["swappedOut"].as_array().unwrap().len() > 1);

    let log = Run::of(Command::new(env!("CARGO_BIN_EXE_qvs")).arg(folder.path("g")));
    assert_eq!(log.status, 0);
    assert_has(
        log.out,
        &format!("(#{}) was swapped out", dry["swappedOut"][0]),
    );
    let after = contents(&folder);
    let (status, again) = folder.json("qvs run g");
    assert!(status == 0 && again["alreadyRun"] == true && contents(&folder) == after);
    assert_eq!(
        folder.json("qvs status g").1["stored"]
            .as_array()
            .unwrap()
            .len(),
        dry["swappedOut"].as_array().unwrap().len()
    );
    assert_has(
        folder.ok("qvs status g --explain 3"),
        "─ hull/105.mass = 520",
    );
    assert_eq!(folder.run("qvs demo g").status, 2);
}

#[test]
fn files_are_found_in_upper_case_and_in_the_root_and_written_back_there() {
    let (plain, folder) = (demo(), demo());
    fs::create_dir(folder.path("root")).unwrap();
    for (from, to) in [
        ("g/ship.hst", "g/SHIP.HST"),
        ("g/hullspec.dat", "root/HULLSPEC.DAT"),
        ("g/xyplan.dat", "root/xyplan.dat"),
    ] {
        fs::rename(folder.path(from), folder.path(to)).unwrap();
    }
    assert_has(folder.run("qvs run g").err, "root directory");
    folder.ok("qvs run g root");
    plain.ok("qvs run g");
    assert!(
        fs::read(folder.path("g/SHIP.HST")).unwrap() == fs::read(plain.path("g/ship.hst")).unwrap()
    );
    assert!(
        !files_under(&folder.path("g"))
            .iter()
            .any(|path| path.ends_with("ship.hst"))
    );
}

#[rstest]
#[case("qvs.json", r#"{ "XMfoldFULE": 1 }"#, "did you mean `XMfoldFUEL`?")]
#[case("qvs.json", r#"{ "XMeduCREWPERCLAN": 0 }"#, "qvs.json:1:23")]
#[case("qvs.json", r#"{ "recyclePercent": 101 }"#, "from 0 to 100")]
#[case(
    "qvs.json",
    r#"{ "raceFactors": [1, 0] }"#,
    "`raceFactors` must be from"
)]
#[case("qvs.json", r#"{ "XMmkfCOST": "3 T4" }"#, "a cost such as")]
#[case("qvs.json", r#"{ "language": { "12": "de" } }"#, "a list of up to 11")]
#[case("qvs.json", "{", "json.syntax")]
#[case("pconfig.src", "NumShips = 1000", "pconfig.src:1:1")]
#[case("ship.hst", "cut", "`ship.hst` is damaged: it has 3 bytes")]
#[case(
    "auxdata.hst",
    "\u{5}                                                ",
    "version 5"
)]
#[case("messpnt.ext", "\u{9}\0", "counts 9 messages")]
#[case(
    "qvs-state/run-0001-turn-0000.json",
    r#"{ "format": 3 }"#,
    "newer than this program"
)]
fn a_bad_file_names_its_cause_and_changes_nothing(
    #[case] file: &str,
    #[case] text: &str,
    #[case] cause: &str,
) {
    let folder = demo();
    folder.write(&format!("g/{file}"), text);
    let before = contents(&folder);
    let run = folder.run("qvs run g");
    assert_has(run.err, cause);
    assert!(run.status == 2 && contents(&folder) == before);
}

#[rstest]
#[case::mission_syntax("rules/qvs/missions/700.rhai", "fn run(", "script.syntax")]
#[case::mission_declaration(
    "rules/qvs/missions/700.rhai",
    "const MISSION = #{ nmuber: 700, name: \"X\" }; fn run(ship) {}",
    "json.missing-key"
)]
#[case::taken_number(
    "rules/qvs/missions/mine.rhai",
    "const MISSION = #{ number: 670, name: \"X\" }; fn run(ship) {}",
    "qvs.declaration"
)]
#[case::mission_error("rules/qvs/missions/700.rhai", &mission("ship.fuel = 1; qvs.tell(ship.player, \"standing\", #{ q: 1, average: 1 }); throw 1;"), "script.error")]
#[case::mission_runaway("rules/qvs/missions/700.rhai", &mission("loop { ship.fuel = 1; }"), "limit.operations")]
#[case::hook_error(
    "rules/qvs/hooks/h.rhai",
    "fn after_sharing(game) { qvs.remove(game.players[0].ships[0]); [][1] }",
    "script.error"
)]
#[case::replacement_syntax("rules/qvs/missions/670_fold_space.rhai", "fn run(", "script.syntax")]
#[case::replacement_error(
    "rules/qvs/missions/680_allow_sync.rhai",
    "const MISSION = #{ number: 680, name: \"X\" }; fn run(ship) { ship.fuel = -1; }",
    "qvs.range"
)]
#[case::helper_lacks_a_function("rules/qvs/lib/folds.rhai", "", "script.unknown-function")]
#[case::formula_error("rules/qvs/lib/q.rhai", &fs::read_to_string(repository().join("rules/qvs/lib/q.rhai")).unwrap().replace("clans / 100.0", "clans / 0"), "script.error")]
#[case::sharing_error(
    "rules/qvs/sharing.rhai",
    "fn share_slots(game) { for build in element.all(\"build\") { qvs.grant(build); } }",
    "qvs.slots"
)]
#[case::framework(
    "frameworks/qvs/ship.json",
    r#"{ "id": "ship", "name": "S", "elementType": "x", "inputs": {} }"#,
    "reference.field"
)]
#[case::template("rules/qvs/messages/en/folded.text", "{shipp}", "unknown-placeholder")]
fn a_broken_script_costs_only_its_own_writes(
    #[case] path: &str,
    #[case] text: &str,
    #[case] code: &str,
) {
    let (plain, folder) = (demo(), demo());
    for folder in [&plain, &folder] {
        (30..40).for_each(|id| {
            poke(
                folder,
                "g/ship.hst",
                ship_offset(id) + 33,
                &700u16.to_le_bytes(),
            )
        });
    }
    folder.write(&format!("g/qvs/{path}"), text);
    plain.ok("qvs run g");
    let (status, report) = folder.json("qvs run g");
    assert!(
        status == 1 && codes_of(&report).contains(&code),
        "{}",
        report["diagnostics"]
    );
    assert!(report["diagnostics"][0]["line"].is_number());
    for file in ["g/ship.hst", "g/pdata.hst", "g/auxdata.hst"] {
        assert!(
            fs::read(folder.path(file)).unwrap() == fs::read(plain.path(file)).unwrap(),
            "{file}"
        );
    }
    assert!(!folder.read("g/plyinfo01.txt").contains("Q value is 1,"));
}

#[test]
fn a_setting_that_a_broken_mission_might_own_only_gets_a_warning() {
    let folder = demo();
    folder.write(
        &format!("{MISSIONS}/700.rhai"),
        "const MISSION = #{ settings: #{ mine: 1 } ",
    );
    folder.write("g/qvs.json", r#"{ "mine": 2 }"#);
    let (status, report) = folder.json("qvs run g");
    assert_eq!(
        (status, &report["diagnostics"][1]["severity"]),
        (1, &json!("warning"))
    );
}

#[rstest]
#[case("ship.fuel = 401;", json!({}), "401 as its `fuel`, outside 0 to 400")]
#[case("ship.supplies -= 1;", json!({}), "-1 as its `supplies`")]
#[case("ship.money = 10001;", json!({}), "10001 as its `money`")]
#[case("ship.clans = 101; ship.supplies = 100;", json!({}), "201 as its cargo")]
#[case("ship.clans += 1;", json!({ "clans": 300 }), "301 as its cargo")]
#[case("ship.ammo = 1;", json!({}), "nothing to fire it")]
#[case("ship.name = \"€\";", json!({}), "code page 437")]
#[case("ship.planet.clans = 0;", json!({}), "an owner, but no clans")]
#[case("ship.planet.natives = 0;", json!({}), "no natives, but")]
#[case("ship.kept.friend = ship;", json!({}), "an element in `kept`")]
#[case("ship.fuel = 999; qvs.swap_out(ship);", json!({}), "999 as its `fuel`")]
#[case("ship.owner = 2;", json!({}), "`owner` can only be read")]
#[case("ship.hull.hold = 999;", json!({}), "`hold` can only be read")]
#[case("list.remove(ship.player, \"ships\", ship);", json!({}), "`ships` can only be read")]
#[case("element.delete(ship);", json!({}), "qvs.read-only")]
#[case("ship.fule = 1;", json!({}), "did you mean `fuel`?")]
#[case("args.intercpet", json!({}), "did you mean `intercept`?")]
#[case("qvs.setting(\"XMfoldFULE\")", json!({}), "did you mean `XMfoldFUEL`?")]
fn no_script_can_make_an_invalid_game(#[case] body: &str, #[case] ship: Json, #[case] cause: &str) {
    assert_has(
        play(&mission(body), ship, json!({ "expectedRefusals": {} })),
        cause,
    );
}

#[rstest]
#[case("ship.fuel = 999; ship.fuel = 400;", json!({}), json!({ "1": { "fuel": 400 } }))]
#[case("ship.clans -= 1; ship.fuel -= 1;", json!({ "clans": 300, "fuel": 900 }), json!({ "1": { "clans": 299, "fuel": 899 } }))]
#[case("ship.name = \"Bär\"; ship.kept.n = [1.5];", json!({}), json!({ "1": { "name": "Bär", "kept": { "n": [1.5] } } }))]
#[case("ship.fuel = 9; let back = qvs.swap_in(qvs.swap_out(ship)); back.fuel += 1;", json!({}), json!({ "1": { "fuel": 10 } }))]
fn only_the_end_of_a_transaction_counts_and_old_oddities_may_stay(
    #[case] body: &str,
    #[case] ship: Json,
    #[case] expected: Json,
) {
    assert_eq!(
        play(&mission(body), ship, json!({ "expectedShips": expected })),
        ""
    );
}

#[rstest]
#[case("after: 680", 15)]
#[case("before: 680", 20)]
#[case("after: 666, before: 680", 20)]
fn a_mission_runs_where_it_says(#[case] position: &str, #[case] seen: i64) {
    let script = format!(
        r#"const MISSION = #{{ number: 700, name: "T", friendlyCode: "abc", {position} }}; fn run(ship) {{ ship.money = ship.fuel; }}"#
    );
    assert_eq!(
        play(
            &script,
            json!({ "mission": 680, "friendly_code": "abc", "fuel": 20 }),
            json!({ "expectedShips": { "1": { "money": seen } } })
        ),
        ""
    );
}

#[test]
fn a_missions_reference_is_cleared_and_its_players_are_limited() {
    let script = r#"const MISSION = #{ number: 700, name: "T", players: [1], tow: #{ label: "Prey", kind: "ship" } };
        fn run(ship, args) { qvs.remove(element.find("ship", args.tow)); say("Gone."); }"#;
    let expected = json!({ "expectedShips": { "1": { "mission": 0, "tow": 0 }, "2": null }, "expectedMessages": { "1": ["Gone."] } });
    assert_eq!(play(script, json!({ "tow": 2 }), expected), "");
    assert_eq!(
        play(
            script,
            json!({ "owner": 2 }),
            json!({ "expectedRefusals": { "1": "NOT_ALLOWED" } })
        ),
        ""
    );
}

#[test]
fn init_adds_what_is_missing_and_keeps_the_rest() {
    let folder = demo();
    folder.write("xtrfcode.txt", "abc qmt");
    folder.write("g/mission.ini", "20 Theirs*\n666 My own name\n");
    assert_has(folder.ok("qvs init g"), "ShipBuilding_2 = Execute");
    assert_eq!(folder.read("g/xtrfcode.txt"), "abc qmt\r\nqmf\r\n");
    assert_has(
        folder.read("g/mission.ini"),
        "666 My own name\n667 Pull down Mines (I:MinesLeft)*\n",
    );
    assert_has(
        folder.read("g/mission.ini"),
        "676 Make Fighters (I:MaxFighters)*/9ab\n",
    );
    assert_eq!(folder.ok("test g/qvs"), "1 passed, 0 failed\n");
    folder.ok("check g/qvs --deny-warnings");

    folder.write("g/qvs.json", r#"{ "exampleSalvage": true }"#);
    assert_eq!(folder.json("qvs init g").1["files"], json!(["mission.ini"]));
    folder.write(
        &format!("{MISSIONS}/700.rhai"),
        r#"const MISSION = #{ number: 700, name: "Pay 5 €" }; fn run(ship) {}"#,
    );
    folder.ok("qvs init g");
    let log = folder.ok("qvs init g");
    assert!(
        log.contains("in place of `666 Disassemble Ship`")
            && log.matches("in place of").count() == 1
    );
    assert!(
        folder
            .read("g/mission.ini")
            .ends_with("951 Salvage Plating (I:MaxPercent)*\n700 Pay 5 ?\n")
    );
    folder.ok("qvs run g");
}

#[test]
fn an_edited_list_works_once_and_names_stay_text() {
    let folder = demo();
    poke(
        &folder,
        "g/ship.hst",
        ship_offset(1) + 45,
        b"=1+1,\"x\";=2\r        ",
    );
    folder.write("g/PLYPRI01.LST", "500 r 2\r\n7 s 3\r\n\x1a");
    let (status, report) = folder.json("qvs run g");
    assert_eq!((status, &report["disassembled"]), (0, &json!([2])));
    assert!(!folder.path("g/PLYPRI01.LST").exists());
    assert_has(
        folder.read("g/plyinfo01.txt"),
        "Line 2 of your priority list was skipped: \"7 s 3\". You have no ship",
    );
    assert_has(
        folder.read("g/swppri01.lst"),
        "-1,s,1,\"FOLD GATE\",\"'=1+1,\"\"x\"\",=2\",",
    );

    poke(&folder, "g/nextturn.hst", 18, &[2]);
    folder.write(
        "g/plypri1.lst",
        folder.read("g/swppri01.lst").replace("-1,s,1,", "400,s,1,"),
    );
    assert!(!folder.ok("qvs run g").contains("skipped"));
    assert!(
        folder.read("g/swppri01.lst").starts_with("400")
            || folder.read("g/vsshps01.lst").contains("FOLD GATE")
    );
    assert_eq!(
        folder
            .read("g/plyinfo01.txt")
            .matches("==== QVS report")
            .count(),
        2
    );
}

#[rstest]
#[case::state("qvs-run-format-1.json", "qvs-state/run-0001-turn-0001.json", 7)]
#[case::slots("vslots-format-1.json", "vslots.01", -1)]
fn format_1_opens_whole(#[case] fixture: &str, #[case] path: &str, #[case] priority: i64) {
    let folder = demo();
    folder.write(
        &format!("g/{path}"),
        fs::read(repository().join("tests/fixtures").join(fixture)).unwrap(),
    );
    poke(&folder, "g/nextturn.hst", 18, &[2]);
    poke(&folder, "g/ship.hst", ship_offset(38) + 2, &[0; 105]);
    let hook = "fn before_missions(game) { let player = game.players[0]; let ship = player.stored[0]; say(`${ship.name} ${ship.mass} ${player.ships[0].priority}`); }";
    folder.write("g/qvs/rules/qvs/hooks/look.rhai", hook);
    assert_has(
        folder.ok("qvs run g"),
        &format!("host: Old Faithful 396 {priority}"),
    );
}

#[test]
fn a_plan_of_format_1_is_understood() {
    let folder = demo();
    folder.write(
        "g/qvs-state/pending.json",
        fs::read(repository().join("tests/fixtures/qvs-pending-format-1.json")).unwrap(),
    );
    folder.write("g/qvs-state/staged-pdata.hst", "stale");
    assert_has(
        folder.ok("qvs run g"),
        "its swaps stand. Its changes to `pdata.hst` are dropped.",
    );
}

#[rstest]
#[case("rules/qvs/mission/700.rhai", "rules/qvs/missions/")]
#[case("missions/700.rhai", "rules/qvs/missions/")]
#[case("q.rhai", "`rules/qvs/lib/q.rhai`")]
#[case("rules/qvs/q.rhai", "`rules/qvs/lib/q.rhai`")]
#[case("rules/qvs/missions/700.rhai.txt", "rename it")]
fn a_misplaced_script_is_pointed_out(#[case] path: &str, #[case] advice: &str) {
    let folder = demo();
    folder.write(&format!("g/qvs/{path}"), mission(""));
    for command in ["check g/qvs", "qvs run g"] {
        let (status, report) = folder.json(command);
        assert_eq!((status, codes_of(&report)), (0, vec!["file.ignored"]));
        assert_has(report["diagnostics"][0]["hints"].to_string(), advice);
    }
}

#[rstest]
#[case("qvs.json", r#"{ "XMfoldFuel": 1 }"#, "json.unknown-key")]
#[case("qvs/rules/qvs/missions/700.rhai", &mission(r#"qvs.tell(ship.player, "nope", #{});"#), "file.missing")]
fn check_foresees_what_a_turn_would_meet(
    #[case] path: &str,
    #[case] text: &str,
    #[case] code: &str,
) {
    let folder = demo();
    folder.write("g/qvs/rules/qvs/lib/mine.rhai", "fn one() { 1 }");
    folder.write(
        "g/qvs/rules/qvs/hooks/h.rhai",
        r#"import "rules/qvs/lib/mine" as mine; fn after_missions(game) { mine::one(); }"#,
    );
    folder.write(&format!("g/{path}"), text);
    assert_eq!(codes_of(&folder.json("check g/qvs").1), [code]);
}

#[test]
fn the_log_names_what_had_no_effect() {
    let folder = demo();
    folder.write(
        "g/qvs/rules/qvs/hooks/h.rhai",
        r#"fn before_missions(game) { refuse("NOT_NOW"); }"#,
    );
    folder.write("g/plypri04.lst.txt", "");
    let log = folder.ok("qvs run g");
    assert_has(
        log.clone(),
        "`before_missions` in `rules/qvs/hooks/h.rhai` refused with NOT_NOW",
    );
    assert_has(log, "`plypri04.lst.txt` is not read");
    folder.write("g/plypri04.lst", "");
    assert_has(
        folder.ok("qvs run g"),
        "`plypri04.lst` waits for the next turn",
    );
}

#[test]
fn a_broken_formula_leaves_the_hosts_messages() {
    let folder = demo();
    let formula = fs::read_to_string(repository().join("rules/qvs/lib/q.rhai")).unwrap();
    folder.write(
        "g/qvs/rules/qvs/lib/q.rhai",
        formula.replace("player.race_factor", "0.0"),
    );
    folder.write("g/qvs/rules/qvs/messages/en/standing.text", "My own {q}");
    assert_eq!(folder.run("qvs run g").status, 1);
    assert_has(folder.read("g/plyinfo01.txt"), "My own ");
}
