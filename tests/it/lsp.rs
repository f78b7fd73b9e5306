//! `rulekeeper lsp` as an editor meets it. `.ci/editor` has further tests, with other people's clients.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::editor::{FRAMEWORK, SCRIPT};
use crate::lsp_client::Client;
use crate::support::*;

fn keeper() -> (Folder, Client) {
    let folder = Folder::new(shipped("keeper"));
    let client = Client::start(&folder.path(""));
    (folder, client)
}

fn range((line, start): (usize, usize), end: usize) -> Json {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[rstest]
fn places_count_as_the_editor_does(
    #[values("\n", "\r\n", "\r")] line_end: &str,
    #[values("", "\u{feff}")] mark: &str,
) {
    let (folder, mut client) = keeper();
    let text = format!(
        "{mark}fn x(self) {{ \"ä😀\" + self.wti }}\nfn y(self) {{ \"😀\" + self.wit }}\n{}",
        folder.read(SCRIPT)
    );
    client.open(SCRIPT, &text.replace('\n', line_end));
    let start = 26 + mark.chars().count();
    assert_eq!(
        client.diagnostics(SCRIPT)[0]["range"],
        range((0, start), start + 3)
    );
    assert_eq!(
        client.ask_at("hover", SCRIPT, (1, 26))["range"],
        range((1, 25), 28)
    );
    client.change(
        SCRIPT,
        json!({ "range": range((0, start), start + 3), "text": "wit" }),
    );
    assert_eq!(client.diagnostics(SCRIPT), [] as [Json; 0]);
}

#[test]
fn an_unsaved_change_breaks_and_mends_another_file() {
    let (folder, mut client) = keeper();
    let sound = folder.read(FRAMEWORK);
    client.open(FRAMEWORK, &sound.replace("\"night_watch\"", "\"owl\""));
    assert_eq!(client.diagnostics(SCRIPT)[0]["code"], "reference.field");
    client.change(FRAMEWORK, json!({ "text": sound }));
    assert_eq!(client.diagnostics(SCRIPT), [] as [Json; 0]);
}

#[test]
fn an_unsaved_change_in_a_game_reaches_its_add_on() {
    let game = shipped("keeper")
        .into_iter()
        .map(|(path, text)| (format!("game/{path}"), text));
    let folder = Folder::new(game.collect());
    folder.write(
        "more/rulekeeper.json",
        r#"{ "name": "more", "uses": ["../game"] }"#,
    );
    folder.write(
        "more/frameworks/more.json",
        r#"{ "extends": "keeper", "scripts": ["rules/more.rhai"] }"#,
    );
    let mut client = Client::start(&folder.path(""));
    client.open("more/rules/more.rhai", "fn far(self) { self.sight }");
    assert_eq!(client.diagnostics("more/rules/more.rhai"), [] as [Json; 0]);
    let script = format!("game/{SCRIPT}");
    assert_eq!(
        client.ask_at("definition", "more/rules/more.rhai", (0, 22))[0]["uri"],
        client.uri(&script)
    );
    client.open(
        &script,
        &folder.read(&script).replace("fn sight", "fn view"),
    );
    client.next(|message| {
        message["params"]["diagnostics"][0]["code"] == "reference.field"
            && message["params"]["uri"] == client.uri("more/rules/more.rhai")
    });
}

#[test]
fn a_change_on_the_disk_is_noticed() {
    let (folder, mut client) = keeper();
    client.open(FRAMEWORK, &folder.read(FRAMEWORK));
    client.diagnostics(FRAMEWORK);
    folder.write("rules/keeper/traits.rhai", "fn bonus(");
    assert_eq!(
        client.diagnostics("rules/keeper/traits.rhai")[0]["code"],
        "script.syntax"
    );
}

#[test]
fn a_new_input_is_offered_without_waiting_for_a_check() {
    let (folder, mut client) = keeper();
    client.open(SCRIPT, "fn x(self) { self.");
    client.open(
        FRAMEWORK,
        &folder.read(FRAMEWORK).replacen(
            "\"inputs\": {",
            "\"inputs\": { \"age\": { \"label\": \"Age\" },",
            1,
        ),
    );
    assert_eq!(
        client.ask_at("completion", SCRIPT, (0, 18))[0]["label"],
        "age"
    );
}

#[test]
fn a_mission_of_a_game_without_rules_leads_into_the_built_in_ones() {
    const MISSION: &str = "game/qvs/rules/qvs/missions/700.rhai";
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo game --ships 100");
    let mut client = Client::start(&folder.path(""));
    client.open(MISSION, "fn run(ship, args) { ship.player.q; }");
    assert_eq!(client.diagnostics(MISSION)[0]["code"], "qvs.declaration");
    let found = client.ask_at("definition", MISSION, (0, 33));
    let file = gen_lsp_types::Uri::parse(found[0]["uri"].as_str().unwrap()).unwrap();
    let text = std::fs::read_to_string(file.to_file_path().unwrap()).unwrap();
    let line = found[0]["range"]["start"]["line"].as_u64().unwrap();
    assert_has(text.lines().nth(line as usize).unwrap(), "fn q(");
}

#[rstest]
#[case::no_json(b"Content-Length: 3\r\n\r\n{{{", -32700)]
#[case::no_text(b"Content-Length: 2\r\n\r\n\xff\xfe", -32700)]
#[case::no_message(b"Content-Length: 2\r\n\r\n[]", -32600)]
#[case::no_length(b"Hello\r\n\r\n{}", -32700)]
#[case::absurd_length(b"Content-Length: 999999999999999\r\n\r\n{}", -32700)]
#[case::odd_id(b"Content-Length: 23\r\n\r\n{\"id\":1.5,\"method\":\"x\"}", -32600)]
#[case::unknown_method(b"Content-Length: 22\r\n\r\n{\"id\":99,\"method\":\"x\"}", -32601)]
#[case::no_parameters(b"Content-Length: 39\r\n\r\n{\"id\":99,\"method\":\"textDocument/hover\"}", -32602)]
fn a_malformed_message_is_answered_and_the_next_is_understood(
    #[case] bytes: &[u8],
    #[case] code: i64,
) {
    let (_folder, mut client) = keeper();
    client.write(bytes);
    assert_eq!(client.next(|_| true)["error"]["code"], code);
    assert_has(client.ask_at("hover", SCRIPT, (12, 4)), "keeper.guard");
}

#[test]
fn a_place_or_a_file_that_is_not_there_has_no_answer() {
    let (_folder, mut client) = keeper();
    client.open(SCRIPT, "😀");
    client.change(SCRIPT, json!({ "range": range((9, 9), 1), "text": "x" }));
    for (path, position) in [
        (SCRIPT, (0, 1)),
        (SCRIPT, (4_000_000_000, 7)),
        ("notes.md", (0, 0)),
        ("rules/no.rhai", (0, 0)),
    ] {
        assert_eq!(client.ask_at("hover", path, position), Json::Null);
    }
    assert_eq!(
        client.request("workspace/symbol", json!({ "query": "nightw" }))["result"][0]["name"],
        "night_watch"
    );
}

#[test]
fn a_scenario_runs_on_unsaved_rules_and_fails_at_its_line() {
    const PLAY: &str = "scenarios/keeper/play.json";
    let (folder, mut client) = keeper();
    client.open(
        SCRIPT,
        &folder
            .read(SCRIPT)
            .replace("BASE_GUARD = 10", "BASE_GUARD = 11"),
    );
    client.diagnostics(SCRIPT);
    let lenses = client.request(
        "textDocument/codeLens",
        json!({ "textDocument": { "uri": client.uri(PLAY) } }),
    );
    client.send(json!({ "id": "run", "method": "workspace/executeCommand", "params": lenses["result"][1]["command"] }));
    let line = client.diagnostics(PLAY)[0]["range"]["start"]["line"]
        .as_u64()
        .unwrap();
    assert_has(
        folder.read(PLAY).lines().nth(line as usize).unwrap(),
        "\"guard\": 12",
    );
    assert_eq!(
        client.next(|message| message["id"] == "run")["result"],
        json!({ "passed": 0, "failed": 1 })
    );
}

#[rstest]
fn the_status_says_whether_shutdown_came_first(#[values(true, false)] shuts_down: bool) {
    let (_folder, mut client) = keeper();
    if shuts_down {
        client.request("shutdown", Json::Null);
    }
    client.send(json!({ "method": "exit" }));
    assert_eq!(client.server.wait().unwrap().success(), shuts_down);
}

#[test]
fn a_script_that_does_not_parse_troubles_none_that_it_imports() {
    let folder = Folder::new(with(
        shipped("keeper"),
        SCRIPT,
        "import \"rules/keeper/traits\" as traits;\nfn x(self) { self.",
    ));
    let (_, report) = folder.json("check");
    assert_eq!(
        (&report["errors"], &report["warnings"]),
        (&json!(1), &json!(0))
    );
}
