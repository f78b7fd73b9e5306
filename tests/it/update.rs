//! `test --update`.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const SCRIPT: &str = r#"
    fn luck(self) { self.level + 4 }
    fn odd(self) { 1 % 0 }
    fn go(self) { if self.level > 3 { refuse("HIGH", "too high"); } self.level += 1; say("up"); effect.add(self, "mod_luck", 1, "Joy"); }
"#;

fn project(scenario: impl ToString) -> Folder {
    let rows = json!({ "rows": { "notes": { "columns": { "text": { "label": "Text" } } } } });
    Folder::new(with(hero_files(rows, SCRIPT), "scenarios/a.json", scenario))
}

const WRITTEN: &str = r#"// Über
{ "id": "a", "framework": "hero",
  "expectedValues": { "level": 3.0,   "luck": /* was */ 1 },
  "actions": [
    { "action": "go", "expectedValuesAfter": { "luck": 2 } }, // first
  ],
}
"#;

#[rstest]
#[case::plain(|text: &str| text.into())]
#[case::windows(|text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into())]
#[case::utf16(|text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
#[case::windows_1252(|text: &str| text.chars().map(|character| character as u8).collect())]
fn only_the_values_change_in_all_steps(#[case] saved: fn(&str) -> Vec<u8>) {
    let folder = project("");
    folder.write("scenarios/a.json", saved(WRITTEN));
    assert_has(
        folder.ok("test --update"),
        r#"+    { "action": "go", "expectedValuesAfter": { "luck": 8 } }, // first"#,
    );
    assert_eq!(
        std::fs::read(folder.path("scenarios/a.json")).unwrap(),
        saved(&WRITTEN.replace("1 }", "7 }").replace("2 }", "8 }"))
    );
    assert_has(folder.ok("test --update"), "Updated 0 files");
}

#[rstest]
#[case::writes(json!([{ "action": "go", "expectedWrites": [] }]), json!({ "expectedWrites": [{ "op": "set", "key": "level", "value": 4 }, { "op": "effect.add", "key": "mod_luck", "value": 1, "label": "Joy" }] }))]
#[case::said(json!([{ "action": "go", "expectedSaid": [["up", "down"], "more"] }]), json!({ "expectedSaid": [["up", "down"]] }))]
#[case::effects(json!([{ "action": "go", "expectedEffects": { "mod_luck": [] } }]), json!({ "expectedEffects": { "mod_luck": [{ "label": "Joy", "amount": 1, "status": "applied" }] } }))]
#[case::rows(json!([{ "addRow": "notes", "parameters": { "text": "x" }, "expectedRows": { "notes": [{ "text": "a" }, { "text": "b" }] } }]), json!({ "expectedRows": { "notes": [{ "text": "x" }] } }))]
#[case::other_refusal(json!([{ "action": "go", "times": 2, "expectedRefusal": "LOW", "expectedMessage": "low" }]), json!({ "expectedRefusal": "HIGH", "expectedMessage": "too high" }))]
#[case::new_refusal(json!([{ "action": "go", "times": 2, "expectedSaid": ["up"] }]), json!({ "expectedRefusal": "HIGH", "expectedSaid": [] }))]
#[case::no_refusal(json!([{ "action": "go", "expectedRefusal": "HIGH", "expectedMessage": "x" }]), json!({ "expectedRefusal": null, "expectedMessage": null }))]
fn each_kind_of_expectation_is_rewritten(#[case] steps: Json, #[case] changes: Json) {
    let folder = project(pretty(hero_scenario("a", json!({ "actions": steps }))));
    folder.ok("test --update");
    let mut expected = steps[0].clone();
    merge(&mut expected, changes);
    assert_eq!(
        serde_json::from_str::<Json>(&folder.read("scenarios/a.json")).unwrap()["actions"][0],
        expected
    );
}

#[rstest]
#[case::in_a_field(json!({ "expectedValues": { "luck": 1, "odd": 1 } }))]
#[case::in_place_of_a_refusal(json!({ "actions": [{ "action": "go", "rolls": [1], "expectedRefusal": "HIGH" }] }))]
#[case::an_earlier_time(json!({ "actions": [{ "action": "go", "times": 3, "expectedSaid": ["up"] }] }))]
#[case::a_misspelt_field(json!({ "expectedValues": { "lukc": 1 } }))]
#[case::a_bad_request(json!({ "actions": [{ "edit": { "level": 99 }, "expectedValuesAfter": { "luck": 1 } }] }))]
fn an_error_never_becomes_an_expectation(#[case] scenario: Json) {
    let written = hero_scenario("a", scenario).to_string();
    let folder = project(&written);
    assert_eq!(
        (
            folder.run("test --update").status,
            folder.read("scenarios/a.json")
        ),
        (1, written)
    );
}

#[test]
fn texts_and_games_are_rewritten_but_not_what_the_filter_leaves_out() {
    let text = |id: &str, outputs: Json| json!({ "id": id, "text": "rules/a.text", "expectedOutputs": outputs });
    let game = |fuel: i64| json!({ "id": "new-game", "game": { "ships": [{ "id": 1, "fuel": 5 }] }, "turns": [{ "expectedShips": { "1": { "fuel": fuel } } }] });
    let old = json!([
        text("new-list", json!(["b", "x"])),
        text("new-odds", json!({ "a": "1/1" })),
        game(1),
        text("other", json!([]))
    ]);
    let folder = Folder::new(with(
        with(Files::new(), "rules/a.text", "(a|b)"),
        "scenarios/qvs/a.json",
        old,
    ));
    folder.ok("test --update --filter new");
    let new = json!([
        text("new-list", json!(["b", "a"])),
        text("new-odds", json!({ "a": "1/2", "b": "1/2" })),
        game(5),
        text("other", json!([]))
    ]);
    assert_eq!(
        serde_json::from_str::<Json>(&folder.read("scenarios/qvs/a.json")).unwrap(),
        new
    );
}

#[test]
fn windows_1252_gets_an_escape_for_what_it_cannot_hold() {
    let folder = Folder::new(hero_files(json!({}), r#"fn sign(self) { "☾" }"#));
    folder.write(
        "scenarios/a.json",
        b"{ \"id\": \"\xe4\", \"framework\": \"hero\", \"expectedValues\": { \"sign\": 1 } }",
    );
    folder.ok("test --update");
    assert!(
        std::fs::read(folder.path("scenarios/a.json"))
            .unwrap()
            .ends_with(br#""sign": "\u263e" } }"#)
    );
}

#[test]
fn a_refusal_stays_where_its_absence_breaks_an_invariant() {
    let written = hero_scenario(
        "a",
        json!({ "actions": [{ "action": "go", "expectedRefusal": "HIGH" }] }),
    )
    .to_string();
    let files = hero_files(
        json!({ "invariants": ["is_low"] }),
        "fn is_low(self) { self.level < 4 }\nfn go(self) { self.level += 1; }",
    );
    let folder = Folder::new(with(files, "scenarios/a.json", &written));
    assert_eq!(
        (
            folder.run("test --update").status,
            folder.read("scenarios/a.json")
        ),
        (1, written)
    );
}
