//! The workbench's API, over real connections.

use std::io::{Read, Write};
use std::net::TcpStream;

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

/// `HOST` in the headers stands for the server's address.
fn send(address: &str, start: &str, headers: &str, body: &str) -> (u16, Json) {
    let mut stream = TcpStream::connect(address).unwrap();
    let headers = headers.replace("HOST", address);
    _ = write!(
        stream,
        "{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut answer = String::new();
    _ = stream.read_to_string(&mut answer);
    (
        answer[9..12].parse().unwrap(),
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
    )
}

struct Server {
    folder: Folder,
    address: String,
    _process: Running,
}

impl Server {
    fn of(folder: Folder, flags: &str) -> Self {
        let process = Running::start(folder.command(&format!("serve --port 0 {flags}")));
        let address = process
            .until("http://")
            .split("http://")
            .last()
            .unwrap()
            .trim_end_matches(['/', '\n'])
            .to_owned();
        Self {
            folder,
            address,
            _process: process,
        }
    }

    fn new(set: &str) -> Self {
        Self::of(Folder::new(shipped(set)), "")
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, Json) {
        send(&self.address, start, headers, body)
    }

    fn get(&self, path: &str) -> Json {
        let (status, answer) = self.send(&format!("GET /api/{path}"), "Host: HOST", "");
        assert_eq!(status, 200, "{answer}");
        answer
    }

    fn try_post(&self, path: &str, body: Json) -> (u16, Json) {
        self.send(&format!("POST /api/{path}"), JSON, &body.to_string())
    }

    fn post(&self, path: &str, body: Json) -> Json {
        let (status, answer) = self.try_post(path, body);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    /// Posts to the world `w` as it is now.
    fn play(&self, route: &str, mut body: Json) -> (u16, Json) {
        body["version"] = self.get("worlds/w")["version"].clone();
        self.try_post(&format!("worlds/w/{route}"), body)
    }

    fn with_keeper() -> Self {
        let server = Self::new("keeper");
        server.post(
            "worlds/w/elements",
            json!({ "framework": "keeper", "inputs": { "name": "Ansa", "might": 3, "wit": 2, "grace": 5 } }),
        );
        server
    }
}

const JSON: &str = "Host: HOST\r\nContent-Type: application/json";

#[rstest]
#[case("GET /api/project", "Host: example.org", "", 403)]
#[case("GET /", "Host: localhost:1", "", 403)]
#[case(
    "GET /api/project",
    "Host: HOST\r\nOrigin: http://example.org",
    "",
    403
)]
#[case(
    "POST /api/worlds/w/undo",
    "Host: HOST\r\nOrigin: null\r\nContent-Type: application/json",
    "{}",
    403
)]
#[case(
    "POST /api/worlds/w/undo",
    "Host: HOST\r\nContent-Type: text/plain",
    "{}",
    415
)]
#[case("GET /api/worlds/w/undo", "Host: HOST", "", 405)]
#[case(
    "GET /api/worlds/..%2Fframeworks%2Fkeeper%2Fkeeper",
    "Host: HOST",
    "",
    400
)]
#[case("GET /api/worlds/none", "Host: HOST", "", 404)]
#[case("GET /api/worlds/w?element=none", "Host: HOST", "", 404)]
#[case("GET /api/source?path=rules/../saves/w.json", "Host: HOST", "", 404)]
#[case("GET /../Cargo.js", "Host: HOST", "", 404)]
#[case("GET /api/odds", "Host: HOST", "", 400)]
#[case("GET /api/odds?dice=3x", "Host: HOST", "", 422)]
#[case("GET /api/game", "Host: HOST", "", 404)]
#[case("POST /api/worlds/w/steps", JSON, "{", 400)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "step": { "action": "rest" } }"#,
    400
)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "version": "NOW", "step": { "action": "rest", "rolls": [6] } }"#,
    400
)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "version": "NOW", "step": {} }"#,
    400
)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "version": "old", "step": { "action": "rest" } }"#,
    409
)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "version": "NOW", "step": { "edit": { "might": 5, "wit": 5 } } }"#,
    422
)]
#[case(
    "POST /api/worlds/w/steps",
    JSON,
    r#"{ "version": "NOW", "step": { "edit": { "method": "roll" } } }"#,
    422
)]
#[case(
    "POST /api/worlds/w/elements",
    JSON,
    r#"{ "framework": "charm", "inputs": { "name": "x" } }"#,
    409
)]
#[case(
    "POST /api/worlds/w/scenario",
    JSON,
    r#"{ "version": "NOW", "id": "../x" }"#,
    400
)]
#[case(
    "POST /api/worlds/w/scenario",
    JSON,
    r#"{ "version": "NOW", "id": "one-ring-at-a-time" }"#,
    409
)]
#[case("POST /api/text", JSON, "LARGE", 413)]
fn a_bad_request_gets_its_cause_and_changes_nothing(
    #[case] start: &str,
    #[case] headers: &str,
    #[case] body: &str,
    #[case] status: u16,
) {
    let server = Server::with_keeper();
    let files = || {
        files_under(&server.folder.path(""))
            .into_iter()
            .map(|path| (std::fs::read(&path).unwrap(), path))
            .collect::<Vec<_>>()
    };
    let (before, body) = (
        files(),
        body.replace("NOW", server.get("worlds/w")["version"].as_str().unwrap()),
    );
    let (actual, answer) = server.send(
        start,
        headers,
        &body.replace("LARGE", &" ".repeat((1 << 20) + 1)),
    );
    assert_eq!(
        (actual, answer["diagnostics"][0]["message"].is_string()),
        (status, true),
        "{answer}"
    );
    assert!(before == files());
}

#[test]
fn only_the_latest_totals_of_the_server_make_one_element() {
    let server = Server::new("srd5");
    let roll = |draft: &Json| {
        server.post("rolls", json!({ "framework": "srd5", "pool": server.get("project")["frameworks"].as_array().unwrap().iter().find(|it| it["id"] == "srd5").unwrap()["pools"][0]["id"], "draft": draft }))
    };
    let rolled = roll(&roll(&Json::Null)["draft"]);
    let totals: Vec<i64> = rolled["log"][1]["rolls"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|roll| roll["total"].as_i64().unwrap())
        .collect();
    let create = |world: &str, draft: &Json, first: i64| {
        let mut inputs: Json = ["str", "dex", "con", "int", "wis", "cha"]
            .into_iter()
            .zip(totals.clone())
            .collect();
        merge(
            &mut inputs,
            json!({ "name": "Ada", "method": "roll", "str": first }),
        );
        server
            .try_post(
                &format!("worlds/{world}/elements"),
                json!({ "framework": "srd5", "inputs": inputs, "draft": draft }),
            )
            .1["refusal"]
            .clone()
    };
    assert_eq!(create("a", &Json::Null, totals[0]), "roll.missing");
    assert_eq!(
        create("a", &rolled["draft"], if totals[0] == 18 { 17 } else { 18 }),
        "roll.assignment"
    );
    assert_eq!(create("a", &rolled["draft"], totals[0]), Json::Null);
    assert_eq!(create("b", &rolled["draft"], totals[0]), "roll.missing");
    assert_eq!(
        server.folder.json("show saves/a.json").1["values"]["cha"],
        totals[5]
    );
}

#[test]
fn a_half_filled_form_has_its_points_and_problems() {
    let checked = Server::new("keeper").post(
        "check",
        json!({ "framework": "keeper", "inputs": { "might": 5 } }),
    );
    assert_eq!(checked["problems"][0]["key"], "name");
    assert!(
        checked["pools"]["traits"]["spent"].as_i64() > Some(0)
            && checked["pools"]["traits"]["budget"].is_i64(),
        "{checked}"
    );
}

#[test]
fn of_many_tabs_with_one_version_only_one_writes() {
    let server = Server::with_keeper();
    let body = json!({ "version": server.get("worlds/w")["version"], "step": { "action": "hurt", "parameters": { "amount": 1 } } });
    let (address, body) = (&server.address, &body.to_string());
    let post = || send(address, "POST /api/worlds/w/steps", JSON, body).0;
    let mut statuses = std::thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(post))
            .map(|tab| tab.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409]);
    server.folder.ok("act saves/w.json rest");
    assert_eq!(
        server.get("worlds/w")["journal"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn a_changed_file_is_loaded_and_its_mistake_is_shown() {
    let server = Server::with_keeper();
    let (revision, script) = (
        server.get("revision"),
        server.folder.read("rules/keeper/keeper.rhai"),
    );
    server.folder.write(
        "rules/keeper/keeper.rhai",
        script.replace("self.mod_guard", "self.mod_gaurd2"),
    );
    assert_ne!(server.get("revision"), revision);
    assert_eq!(
        server.get("project")["diagnostics"][0]["excerpt"]["marked"],
        "mod_gaurd2"
    );
    assert_eq!(server.send("GET /api/worlds/w", "Host: HOST", "").0, 422);
    server.folder.write(
        "rules/keeper/keeper.rhai",
        script.replace("BASE_GUARD = 10", "BASE_GUARD = 100"),
    );
    assert_eq!(server.get("worlds/w/explain?field=guard")["value"], 101);
}

#[test]
fn every_kind_of_play_becomes_a_scenario_that_passes_until_a_rule_changes() {
    let server = Server::new("srd5");
    let inputs = json!({ "name": "Ada", "method": "manual", "str": 15, "dex": 14, "con": 13, "int": 12, "wis": 10, "cha": 8 });
    server.post(
        "worlds/w/elements",
        json!({ "framework": "srd5", "inputs": inputs }),
    );
    assert_eq!(
        server
            .play("elements", json!({ "framework": "srd5", "inputs": inputs }))
            .1["sheet"]["id"],
        "srd5-2"
    );
    let steps = json!([
        { "picks": { "race": "dwarf" } },
        { "levelUp": { "class": "fighter" }, "picks": { "skills": ["athletics", "survival"] } },
        { "levelUp": { "class": "fighter", "hp": "roll" } },
        { "rebuild": { "level": 1, "with": { "class": "rogue" }, "dropInvalid": true } },
        { "element": "srd5-2", "levelUp": { "class": "monk" } },
        { "addRow": "attacks", "parameters": { "weapon": "dagger" } },
        { "setRow": "attacks-1", "parameters": { "magic": 1 } },
        { "removeRow": "attacks-1" },
        { "edit": { "con": 16 } },
        { "action": "roll_skill", "choose": { "skill": "stealth" } },
        { "rebuild": { "to": 1 } },
    ]);
    for step in steps.as_array().unwrap() {
        let (status, answer) = server.play("steps", json!({ "step": step }));
        assert_eq!(status, 200, "{step}: {answer}");
    }
    assert_eq!(server.play("combat", json!({ "deed": "start" })).0, 200);
    assert_eq!(
        server
            .play(
                "combat",
                json!({ "deed": "damage", "element": "srd5-2", "amount": 3 })
            )
            .0,
        200
    );
    assert!(
        server.get("worlds/w/options?slot=race")["options"]
            .as_array()
            .unwrap()
            .contains(&json!({ "id": "elf", "name": "Elf" }))
    );
    assert_eq!(
        server.play("scenario", json!({ "id": "mine" })).1["file"],
        "scenarios/played/mine.json"
    );
    assert_eq!(
        server.post("test", json!({ "filter": "played" }))["passed"],
        1
    );
    server.folder.write(
        "rules/srd5/health.rhai",
        server
            .folder
            .read("rules/srd5/health.rhai")
            .replace("= self.mod_hp", "= self.mod_hp + 1"),
    );
    assert_eq!(server.folder.run("test --filter played").status, 1);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_folders() {
    let (server, outside) = (Server::with_keeper(), Folder::new(Files::new()));
    outside.write("w.json", server.folder.read("saves/w.json"));
    std::os::unix::fs::symlink(
        outside.path("w.json"),
        server.folder.path("saves/link.json"),
    )
    .unwrap();
    assert_eq!(server.send("GET /api/worlds/link", "Host: HOST", "").0, 403);
    let version = server.get("worlds/w")["version"].clone();
    std::os::unix::fs::symlink(outside.path(""), server.folder.path("scenarios/played")).unwrap();
    assert_eq!(
        server
            .try_post(
                "worlds/w/scenario",
                json!({ "version": version, "id": "x" })
            )
            .0,
        403
    );
    assert_eq!(files_under(&outside.path("")).len(), 1);
}

#[test]
fn previews_have_odds_and_marked_errors() {
    let server = Server::new("keeper");
    assert_eq!(
        server.post("text", json!({ "text": "(a|a|{b})", "values": { "b": 1 } }))["outputs"][0]["odds"],
        "2/3"
    );
    assert_eq!(
        server.post("text", json!({ "text": "a\n{b}" }))["diagnostics"][0]["line"],
        2
    );
    assert_eq!(
        server.get("odds?dice=2d6%2B1")["totals"][5],
        json!({ "total": 8, "count": "6", "share": 1.0 / 6.0 })
    );
}

#[test]
fn the_chart_shows_what_the_turn_would_do_and_writes_nothing() {
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo game --ships 100");
    let server = Server::of(folder, "--game game");
    let (revision, chart) = (server.get("revision"), server.get("game"));
    assert_eq!(server.get("revision"), revision);
    let planned: Json = chart["swappedOut"]
        .as_array()
        .unwrap()
        .iter()
        .map(|ship| ship["id"].clone())
        .collect();
    assert_ne!(planned, json!([]));
    assert_eq!(planned, server.folder.json("qvs run game").1["swappedOut"]);
}

#[test]
fn a_repeated_pick_leads_to_the_same_dice_as_by_the_command() {
    let server = Server::new("srd5");
    let folder = &server.folder;
    folder.ok("new srd5 --out command.json --seed 1 --set name=Ansa --set method=roll");
    folder.ok("level-up command.json --set class=fighter");
    folder.write("saves/w.json", folder.read("command.json"));
    for _ in 0..2 {
        folder.ok("pick command.json race=human");
        let (status, _) = server.play("steps", json!({ "step": { "picks": { "race": "human" } } }));
        assert_eq!(status, 200);
    }
    folder.ok("level-up command.json --set class=fighter --set hp=roll");
    let level_up = json!({ "levelUp": { "class": "fighter", "hp": "roll" } });
    let (_, world) = server.play("steps", json!({ "step": level_up }));
    assert_eq!(world["journal"][2]["rolls"][0]["notation"], "1d10");
    assert_eq!(folder.read("saves/w.json"), folder.read("command.json"));
}

impl Server {
    /// Adds an SRD character with an Intelligence of 12 to the world `w`.
    fn add_hero(&self, name: &str) {
        let inputs = json!({ "name": name, "method": "manual", "str": 15, "dex": 14, "con": 13, "int": 12, "wis": 10, "cha": 8 });
        let (_, world) = self.send("GET /api/worlds/w", "Host: HOST", "");
        let body = json!({ "version": world["version"], "framework": "srd5", "inputs": inputs });
        self.post("worlds/w/elements", body);
    }

    fn take(&self, step: Json) -> Json {
        let (status, answer) = self.play("steps", json!({ "step": step }));
        assert_eq!(status, 200, "{step}: {answer}");
        answer
    }
}

#[test]
fn a_scenario_lets_each_element_join_in_time_and_checks_them_all() {
    let server = Server::new("srd5");
    server.add_hero("Ada");
    server.add_hero("Bo");
    server.take(json!({ "startCombat": true }));
    server.add_hero("Cy");
    server.take(json!({ "startCombat": true }));
    server.add_hero("Di");
    assert_eq!(server.play("scenario", json!({ "id": "late" })).0, 200);
    server.folder.ok("test --filter played");

    let text = server.folder.read("scenarios/played/late.json");
    let scenario: Json = serde_json::from_str(&text).unwrap();
    let steps = &scenario["actions"];
    assert_eq!(steps[1]["startCombat"], true);
    assert_eq!(steps[2]["element"], "srd5-2");
    assert!(steps[2]["expectedValuesAfter"]["initiative_roll"].is_i64());
    assert_eq!(steps[3]["parameters"]["name"], "Cy");
}

#[test]
fn a_scenario_checks_what_an_action_makes_and_deletes() {
    let server = Server::with_keeper();
    server.take(json!({ "action": "carve", "parameters": { "name": "Driftwood" } }));
    server.take(json!({ "action": "burn", "choose": { "charm": "charm-1" } }));
    assert_eq!(server.play("scenario", json!({ "id": "ash" })).0, 200);
    server.folder.ok("test --filter played");

    let text = server.folder.read("scenarios/played/ash.json");
    let steps = serde_json::from_str::<Json>(&text).unwrap()["actions"].take();
    assert_eq!(steps[1]["expectedValuesAfter"]["name"], "Driftwood");
    assert!(steps[2]["expectedWrites"].to_string().contains("delete"));
}

#[test]
fn alternatives_are_those_that_keep_the_build_legal() {
    let server = Server::new("srd5");
    server.add_hero("Ada");
    server.take(json!({ "picks": { "race": "human" } }));
    server.take(json!({ "levelUp": { "class": "fighter" } }));
    server.take(json!({ "levelUp": { "class": "wizard", "hp": "average" } }));

    let races = server.get("worlds/w/options?slot=race");
    let race = |part: &str, id: &str| {
        let mut listed = races[part].as_array().unwrap().iter();
        listed.find(|race| race["id"] == id).cloned()
    };
    assert!(race("options", "gnome").is_some() && race("options", "dwarf").is_none());
    let reasons = race("barred", "dwarf").unwrap()["reasons"].to_string();
    assert!(reasons.contains("level 2"), "{reasons}");

    let levels = server.get("worlds/w/levels?level=2");
    let is_legal = |decisions: Json| {
        let mut all = levels["alternatives"].as_array().unwrap().iter();
        all.find(|it| it["decisions"] == decisions).unwrap()["reasons"] == json!([])
    };
    assert!(is_legal(json!({ "class": "rogue", "hp": "average" })));
    assert!(!is_legal(json!({ "class": "bard", "hp": "average" })));
}

#[test]
fn kept_rolls_of_format_1_open_and_serve_one_element() {
    let folder = Folder::new(shipped("keeper"));
    let fixture = include_str!("../fixtures/rolls-format-1.json");
    folder.write("saves/.rolls.json", fixture);
    let server = Server::of(folder, "");
    assert_eq!(
        server.get("rolls?framework=keeper")["kept"]["draft"],
        "5eed"
    );
    assert_eq!(server.get("worlds")["worlds"], json!([]));

    let inputs = json!({ "name": "Ansa", "method": "roll", "might": 5, "wit": 3, "grace": 2 });
    let body = json!({ "framework": "keeper", "inputs": inputs, "draft": "5eed" });
    server.post("worlds/w/elements", body);
    assert_eq!(server.get("rolls?framework=keeper")["kept"], Json::Null);
}

#[rstest]
#[case::without_a_project(Files::new())]
#[case::inside_another_project(shipped("keeper"))]
fn a_mistake_in_the_settings_of_a_game_is_a_problem(#[case] files: Files) {
    let folder = Folder::new(files);
    folder.ok("qvs demo game --ships 100");
    _ = std::fs::remove_dir_all(folder.path("game/qvs"));
    let server = Server::of(folder, "--game game");
    assert_eq!(server.get("project")["diagnostics"], json!([]));

    let settings = r#"{ "nonsense": 1 }"#;
    server.folder.write("game/qvs.json", settings);
    let problems = server.get("project")["diagnostics"].clone();
    assert_eq!(problems.as_array().unwrap().len(), 1);
    assert_eq!(problems[0]["file"], "qvs.json");
    assert_eq!(server.get("source?path=qvs.json")["text"], settings);
}

#[test]
fn a_template_names_its_placeholders_and_lists_its_outputs_in_parts() {
    let text = format!("{{tageszeit}}{}", " (a|b)".repeat(8));
    let body = json!({ "text": text, "context": "general", "skip": 200 });
    let preview = Server::new("keeper").post("text", body);
    assert_eq!(preview["placeholders"], json!(["tageszeit"]));
    assert_eq!(preview["outputs"].as_array().unwrap().len(), 56);
}

#[test]
fn an_edit_warns_of_the_write_that_it_meets_before_and_after() {
    let server = Server::with_keeper();
    server.take(json!({ "action": "train", "parameters": { "trait": "might" } }));
    let checked = server.post("check", json!({ "world": "w", "inputs": { "might": 2 } }));
    let edited = server.take(json!({ "edit": { "might": 2 } }));
    assert_ne!(edited["warnings"], json!([]));
    assert_eq!(checked["warnings"], edited["warnings"]);
}

#[test]
fn odds_change_nothing_and_a_page_cannot_ask_for_too_much() {
    let server = Server::with_keeper();
    let version = || server.get("worlds/w/version");
    let before = version();
    let mut query =
        json!({ "action": "wear", "choose": { "charm": "iron-ring" }, "of": ["self.guard"] });
    assert_eq!(
        server.post("worlds/w/odds", query.clone())["of"]["self.guard"]["odds"],
        json!({ "13": "1/1" })
    );
    assert_eq!(version(), before);
    query["vary"] = json!({ "key": "self.grace", "values": [1] });
    assert_eq!(server.try_post("worlds/w/odds", query).0, 400);
}
