//! Coverage, JUnit files, shards and the list of functions.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

const SCRIPT: &str = r#"fn mood(self) {
    switch self.level {
        3 => "calm",
        4 => "wild",
        _ => { "lost" }
    }
}
fn twice(self) { self.level * 2 }
fn unread(self) { #{ a: 1 } }
fn go(self) {
    if self.level > 5 { refuse("TOO_HIGH"); }
    if self.level == 3 {
        nap(self);
        refuse("TOO_LOW");
    }
    self.level = 1;
}
fn nap(self) { self.level += 0; }
fn idle(self) {}
"#;

fn covered_project() -> Folder {
    let scenario = hero_scenario(
        "a",
        json!({
            "expectedValues": { "mood": "calm", "twice": 6 },
            "actions": [{ "action": "go", "expectedRefusal": "TOO_LOW" }, { "expectedValuesAfter": { "level": 99 } }],
        }),
    );
    Folder::new(with(
        hero_files(json!({ "actions": { "nap": {}, "idle": {} } }), SCRIPT),
        "scenarios/a.json",
        scenario,
    ))
}

#[test]
fn coverage_names_what_was_never_reached_also_after_a_failure() {
    let (status, report) = covered_project().json("test --coverage");
    let names = |kind: &str| {
        report["coverage"][kind]["missed"]
            .as_array()
            .unwrap()
            .iter()
            .map(|part| part["name"].clone())
            .collect::<Json>()
    };
    assert_eq!(status, 1);
    assert_eq!(
        report["coverage"]["lines"]["files"][0]["missed"],
        json!([4, 5, 9, 16])
    );
    assert_eq!(
        (names("actions"), names("refusals")),
        (json!(["hero.idle"]), json!(["TOO_HIGH"]))
    );
    assert_has(
        covered_project().run("test --coverage").out,
        "rules/hero.rhai  4-5, 9, 16",
    );
}

#[test]
fn lcov_counts_each_line() {
    let folder = covered_project();
    folder.run("test --lcov out/lcov.info");
    let lcov = folder.read("out/lcov.info");
    for line in [
        "SF:rules/hero.rhai",
        "DA:3,1",
        "DA:4,0",
        "DA:8,1",
        "FNDA:0,hero.idle",
        "FNDA:1,hero.nap",
        "LF:12",
        "LH:8",
        "end_of_record",
    ] {
        assert!(
            lcov.lines().any(|written| written == line),
            "{line} is not in\n{lcov}"
        );
    }
}

#[test]
fn junit_keeps_text_as_text_and_tells_errors_from_failures() {
    let scenarios = json!([
        hero_scenario(
            "<a> & \"b\"\u{1}",
            json!({ "expectedValues": { "level": 3 } })
        ),
        hero_scenario("differs", json!({ "expectedValues": { "level": "]]>" } })),
        hero_scenario("breaks", json!({ "expectedValues": { "odd": 1 } })),
    ]);
    let folder = Folder::new(with(
        hero_files(json!({}), "fn odd(self) { 1 % 0 }"),
        "scenarios/a.json",
        scenarios,
    ));
    assert_eq!(folder.run("test --junit junit.xml").status, 1);
    let xml = folder.read("junit.xml");
    assert_has(&xml, r#"name="&lt;a&gt; &amp; &quot;b&quot;\u{1}""#);
    assert!(
        xml.contains(r#"tests="3""#)
            && xml.contains(r#"failures="1""#)
            && xml.contains(r#"errors="1""#)
            && !xml.contains("]]>"),
        "{xml}"
    );
    folder.write("rules/hero.rhai", "fn");
    folder.run("test --junit junit.xml");
    assert_has(folder.read("junit.xml"), "<error ");
}

#[test]
fn shards_run_each_scenario_once() {
    let folder = Folder::new(shipped("keeper"));
    let ids = |arguments: &str| {
        folder.json(arguments).1["scenarios"]
            .as_array()
            .unwrap()
            .iter()
            .map(|scenario| scenario["id"].to_string())
            .collect::<Vec<_>>()
    };
    let (mut sharded, mut all) = (
        ["1/3", "2/3", "3/3"]
            .map(|shard| ids(&format!("test --shard {shard}")))
            .concat(),
        ids("test"),
    );
    assert!(ids("test --shard 2/3").len().abs_diff(all.len() / 3) <= 1);
    sharded.sort();
    all.sort();
    assert_eq!(sharded, all);
    assert_has(
        folder.run("test --shard 99/99").err,
        "this shard has no scenario",
    );
}

#[rstest]
fn a_wrong_shard_cannot_run(#[values("0/2", "3/2", "1/0", "1", "a/b")] shard: &str) {
    assert_eq!(
        Folder::new(shipped("keeper"))
            .run(&format!("test --shard {shard}"))
            .status,
        2
    );
}

#[test]
fn every_function_is_described_with_all_its_parameters() {
    let (_, api) = Folder::new(Files::new()).json("api");
    let functions = api["functions"].as_array().unwrap();
    for function in functions {
        assert_eq!(
            function["parameters"].as_array().unwrap().len() as u64,
            function["arity"],
            "{function}"
        );
        assert_ne!(function["description"], "", "{function}");
    }
    assert!(
        ["list.add", "div_floor", "qvs.tell"]
            .iter()
            .all(|name| functions.iter().any(|function| function["name"] == *name))
    );
    assert!(api["standard"].as_array().unwrap().contains(&json!("push")));
}
