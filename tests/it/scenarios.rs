//! The scenario runner: a suite cannot pass by accident.

use rstest::rstest;
use rulekeeper::{Report, RunOptions, Suite};
use serde_json::{Value as Json, json};

use crate::support::*;

const SCRIPT: &str = r#"
    fn create(input) { #{ n: 0 } }
    fn third(self) { 0.1 + 0.2 }
    fn go(self) { if self.level == 9 { throw "bug"; } self.n = dice.roll("2d6"); }"#;

fn suite(scenarios: Json) -> Suite {
    Suite::load(&load(with(
        hero_files(json!({}), SCRIPT),
        "scenarios/s.json",
        serde_json::to_string_pretty(&scenarios).unwrap(),
    )))
}

fn scenario(changes: Json) -> Json {
    let mut scenario = json!({ "id": "s", "framework": "hero" });
    merge(&mut scenario, changes);
    scenario
}

fn step(step: Json) -> Json {
    let mut go = json!({ "action": "go" });
    merge(&mut go, step);
    json!({ "actions": [go] })
}

#[rstest]
#[case(json!({ "expectedValues": { "level": 4 } }), "at creation, `level`: expected 4, actual 3")]
#[case(json!({ "expectedValues": { "level": "3" } }), r#"expected "3", actual 3"#)]
#[case(json!({ "expectedValues": { "levl": 3 } }), "did you mean `level`?")]
#[case(json!({ "expectedValue": { "level": 3 } }), "did you mean `expectedValues`?")]
#[case(json!({ "expectedModifiers": { "level": 3 } }), "no modifier `level`")]
#[case(json!({ "expectedLists": { "bag": ["ruby"] } }), r#"expected ["ruby"], actual []"#)]
#[case(json!({ "expectedRefusal": "input.range" }), "expected `input.range`, actual none")]
#[case(json!({ "expectedRefusal": "input.type", "parameters": { "level": 0 } }), "expected `input.type`, actual `input.range`")]
#[case(json!({ "expectedRefusal": "input.range", "expectedValues": { "n": 0 } }), "leaves no element")]
#[case(json!({ "parameters": { "level": 0 } }), "expected none, actual `input.range`")]
#[case(json!({ "framework": "her" }), "did you mean `hero`?")]
#[case(json!({ "parameters": { "level": 9 }, "actions": [{ "action": "go", "expectedRefusal": "script.error" }] }), "bug")]
#[case(step(json!({ "action": "og", "expectedRefusal": "reference.action" })), "no action `og`")]
#[case(step(json!({ "expectedWrites": [] })), "step 1 (go), write 1: expected no such write")]
#[case(step(json!({ "expectedValues": {} })), "did you mean `expectedValuesAfter`?")]
#[case(step(json!({ "rolls": [1] })), "more dice than")]
#[case(step(json!({ "rolls": [1, 2, 3] })), "1 face more")]
#[case(step(json!({ "rolls": [1, 7] })), "a 7 for a die with 6 sides")]
#[case(step(json!({ "edit": {} })), "either `action` or `edit`")]
fn a_failure_explains_itself(#[case] changes: Json, #[case] words: &str) {
    let report = suite(scenario(changes)).run(&RunOptions::default());
    assert_eq!((report.passed(), report.failed()), (0, 1));
    let failure = &report.outcomes[0].failures[0];
    assert_has(failure, words);
    assert_has(json!(failure), "scenarios/s.json");
}

#[test]
fn floats_match_but_for_rounding() {
    let passes = |expected: f64| {
        suite(scenario(json!({ "expectedValues": { "third": expected } })))
            .run(&RunOptions::default())
            .is_success()
    };
    assert!(passes(0.3) && !passes(0.300_001));
}

#[rstest]
#[case(json!([]), &[], false)]
#[case(json!([scenario(json!({}))]), &["scenario.empty"], true)]
#[case(json!([scenario(json!({ "expectedValues": { "n": 0 } })), 5]), &["json.type"], false)]
#[case(json!(vec![scenario(json!({ "expectedValues": { "n": 0 } })); 2]), &["id.repeated"], false)]
#[case(scenario(json!({ "parameters": { "level": 0 }, "expectedValues": { "m": 0 }, "actions": [{ "action": "stop" }] })), &["input.range", "reference.field", "reference.action"], false)]
fn check_finds_mistakes_without_a_run(
    #[case] scenarios: Json,
    #[case] expected: &[&str],
    #[case] succeeds: bool,
) {
    let suite = suite(scenarios);
    assert_eq!(codes(&suite.check()), expected);
    assert_eq!(suite.run(&RunOptions::default()).is_success(), succeeds);
}

#[test]
fn results_are_in_order_whatever_the_number_of_threads() {
    let each = |n| {
        scenario(
            json!({ "id": format!("s{n}"), "seed": n, "actions": [{ "action": "go", "expectedValuesAfter": { "n": 7 } }] }),
        )
    };
    let suite = suite((0..200).map(each).collect());
    let run = |jobs: usize| -> Report {
        let mut options = RunOptions::default();
        options.jobs = jobs.try_into().ok();
        suite.run(&options)
    };
    let serial = run(1);
    assert!(serial.passed() > 0 && serial.failed() > 0);
    assert!(
        serial
            .outcomes
            .iter()
            .enumerate()
            .all(|(n, outcome)| outcome.id == format!("s{n}"))
    );
    assert_eq!(json!(run(7)), json!(serial));
}

#[rstest]
#[case("keeper", 1)]
#[case("dispatch", 1)]
#[case::a_sample_of("qvs", 7)]
fn every_shipped_expectation_can_fail(#[case] set: &str, #[case] step: usize) {
    let (scenarios, rules): (Files, Files) = shipped(set)
        .into_iter()
        .partition(|(path, _)| path.starts_with("scenarios"));
    let scenarios = scenarios
        .iter()
        .flat_map(|(_, text)| serde_json::from_str::<Vec<Json>>(text).unwrap());
    let wrong: Vec<Json> = scenarios
        .flat_map(|scenario| crate::mutation::wrong_expectations(&scenario))
        .step_by(step)
        .collect();
    let (_, report) = Folder::new(with(rules, "scenarios/wrong.json", json!(wrong))).json("test");
    // A line that may be one of several is still right with one of them wrong.
    let is_alternative =
        |outcome: &&Json| outcome["id"].as_str().unwrap().contains("/expectedSaid/0/");
    let outcomes = report["scenarios"].as_array().unwrap();
    assert_eq!(
        outcomes
            .iter()
            .filter(|outcome| !is_alternative(outcome) && outcome["status"] == "passed")
            .count(),
        0
    );
    assert!(wrong.len() > 15 && outcomes.len() == wrong.len());
}
