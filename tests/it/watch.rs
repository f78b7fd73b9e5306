//! `--watch`.

use serde_json::json;

use crate::support::*;

#[test]
fn each_change_is_checked_and_a_broken_project_does_not_end_it() {
    let files = with(
        hero_files(json!({}), "fn luck(self) { 7 }"),
        "scenarios/a.json",
        hero_scenario("a", json!({ "expectedValues": { "luck": 7 } })),
    );
    let folder = Folder::new(files);
    let (tests, checks) = (
        Running::start(folder.command("test --watch")),
        Running::start(folder.command("check --watch")),
    );
    assert_has(tests.until("Watching"), "1 passed, 0 failed");
    assert_has(checks.until("Watching"), "ok: 0 errors");
    folder.write("rules/hero.rhai", "fn luck(self) { 7 + }");
    tests.until("0 passed, 0 failed");
    checks.until("failed: 1 error");
    folder.write("rules/hero.rhai", "fn luck(self) { 8 }");
    tests.until("0 passed, 1 failed");
    folder.write(
        "scenarios/new/b.json",
        hero_scenario("b", json!({ "expectedValues": { "luck": 8 } })).to_string(),
    );
    tests.until("1 passed, 1 failed");
    checks.until("2 scenarios");
}
