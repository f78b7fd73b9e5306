//! `rulekeeper.json`: which layers a project has, and how the commands treat them.

use rstest::rstest;
use rulekeeper::{Limits, Project, Sources, Suite};
use serde_json::json;

use crate::stacks::*;
use crate::support::*;

fn names(sources: &Sources) -> Vec<&str> {
    sources.layers().map(|layer| layer.name()).collect()
}

fn empty(name: &'static str, uses: &[&str]) -> (&'static str, Files) {
    (name, layer(name, uses, Files::new()))
}

#[test]
fn what_is_used_comes_along_once_and_beneath_its_users() {
    let folders = [
        empty("a", &["keeper", "../c"]),
        empty("b", &["../c", "keeper"]),
        empty("c", &["d100"]),
    ];
    let sources = stacked(
        layer("top", &["../a", "../b", "../a"], Files::new()),
        &folders,
    )
    .unwrap();
    assert_eq!(names(&sources), ["keeper", "d100", "c", "a", "b"]);
    sound(&sources);
}

#[rstest]
#[case(&["../a"], "layer.circle", "a -> b -> a")]
#[case(&["."], "layer.circle", "top -> top")]
#[case(&["keeper", "../copy"], "id.repeated", "both a shipped set and `../copy` have the name `keeper`")]
#[case(&["../broken"], "json.unknown-key", "../broken/rulekeeper.json:1")]
#[case(&["../nameless"], "id.invalid", "1 to 64 characters")]
fn a_stack_that_cannot_be_made_says_why(
    #[case] uses: &[&str],
    #[case] code: &str,
    #[case] words: &str,
) {
    let folders = [
        empty("a", &["../b"]),
        empty("b", &["../a"]),
        ("copy", layer("keeper", &[], Files::new())),
        (
            "broken",
            with(
                Files::new(),
                "rulekeeper.json",
                r#"{ "name": "b", "use": [] }"#,
            ),
        ),
        ("nameless", layer("", &[], Files::new())),
    ];
    let error = stacked(layer("top", uses, Files::new()), &folders).unwrap_err();
    assert_eq!(codes(error.diagnostics()), [code]);
    assert!(
        error.diagnostics()[0]
            .place
            .as_ref()
            .unwrap()
            .file()
            .ends_with("rulekeeper.json")
    );
    assert_has(error, words);
}

#[test]
fn layers_without_end_reach_a_limit() {
    let mut count = 0;
    let error = Sources::from_iter(layer("top", &["./next"], Files::new())).with_layers(|_| {
        count += 1;
        Ok(Sources::from_iter(layer(
            &format!("n{count}"),
            &["./next"],
            Files::new(),
        )))
    });
    assert_eq!(codes(error.unwrap_err().diagnostics()), ["limit.layers"]);
}

#[test]
fn a_program_that_gathers_no_layers_is_told_so() {
    let found = findings(layer("top", &["keeper"], Files::new()));
    assert_eq!(codes(&found), ["layer.missing"]);
    assert_has(&found[0], "Sources::with_layers");
}

#[test]
fn a_path_that_a_layer_has_is_an_error_in_the_higher_one_alone() {
    let files = with(Files::new(), "rules/keeper/traits.rhai", "fn nothing() {}");
    let found = found_in(&stacked(layer("top", &["keeper"], files), &[]).unwrap());
    assert_eq!(codes(&found), ["layer.repeated-path"]);
    assert!(found[0].place.as_ref().unwrap().layer().is_none());
    assert_eq!(
        found[0].related[0].1.to_string(),
        "[keeper] rules/keeper/traits.rhai:1:1"
    );
}

#[test]
fn a_script_imports_from_beneath() {
    let script = r#"import "rules/keeper/traits" as traits; fn ceiling(self) { traits::HIGHEST }"#;
    let (mut world, keeper) = ansa(&sound(&over_keeper(json!({}), script)), json!({}));
    assert_eq!(get(&mut world, &keeper, "ceiling"), 8);
}

fn with_house_rule() -> Files {
    let rule = addon(
        "house",
        &["keeper"],
        json!({ "overrides": ["guard"] }),
        "fn guard(self) {\n  inherited(self) + 1\n}",
    );
    let scenario = json!({ "id": "mine", "framework": "keeper", "parameters": ansa_inputs(), "expectedValues": { "guard": 11 } });
    let top = layer(
        "table",
        &["./addons/house"],
        with(Files::new(), "scenarios/mine.json", pretty(scenario)),
    );
    [top, inside("addons/house", rule)].concat()
}

#[test]
fn only_with_used_runs_the_scenarios_beneath_and_update_leaves_them_alone() {
    let folder = Folder::new(with_house_rule());
    assert_eq!(folder.ok("test"), "1 passed, 0 failed\n");
    let (status, report) = folder.json("test --with-used --update");
    assert_eq!((status, &report["updated"]), (1, &json!([])));
    let failed = report["scenarios"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["status"] == "failed");
    assert_eq!(failed.unwrap()["layer"], "keeper");
    assert_has(
        folder.run("test --with-used").out,
        "rerun: rulekeeper test --with-used --filter",
    );
}

#[test]
fn two_layers_may_have_a_scenario_of_one_id() {
    let scenario = pretty(
        json!({ "id": "same", "framework": "keeper", "parameters": ansa_inputs(), "expectedValues": { "wit": 4 } }),
    );
    let lower = layer(
        "a",
        &["keeper"],
        with(Files::new(), "scenarios/a.json", &scenario),
    );
    let top = layer(
        "top",
        &["../a"],
        with(Files::new(), "scenarios/top.json", &scenario),
    );
    let project = sound(&stacked(top, &[("a", lower)]).unwrap());
    let suite = Suite::load_with_used(&project, None);
    assert_eq!(suite.ids().filter(|id| *id == "same").count(), 2);
    assert!(suite.run(&Default::default()).is_success());
    assert_eq!(Suite::load(&project).ids().len(), 1);
}

#[test]
fn findings_explanations_and_coverage_name_the_layer() {
    let folder = Folder::new(with_house_rule());
    folder.ok(&format!("{NEW_ANSA} --out a.json"));
    let explained = folder.ok("explain a.json guard");
    assert_has(&explained, "guard = 11  (rule, [house] rules/house.rhai:1)");
    assert_has(
        &explained,
        "inherited guard = 10  (overridden rule, [keeper] rules/keeper/keeper.rhai:",
    );

    let (_, own) = folder.json("test --coverage");
    assert_eq!(own["coverage"]["lines"]["files"], json!([]));
    let (_, all) = folder.json("test --with-used --coverage --lcov out.info");
    let files = all["coverage"]["lines"]["files"].as_array().unwrap();
    assert_eq!(
        files.iter().map(|file| &file["layer"]).collect::<Vec<_>>(),
        ["house", "keeper", "keeper"]
    );
    assert_eq!(folder.read("out.info").matches("SF:").count(), 1);
    assert_has(folder.read("out.info"), "SF:addons/house/rules/house.rhai");

    folder.write(
        "addons/house/rules/house.rhai",
        "fn guard(self) { inherited(self) + self.lcuk }",
    );
    assert_has(
        folder.run("check").err,
        "--> [house] addons/house/rules/house.rhai:1:41",
    );
    let (_, checked) = folder.json("check");
    let finding = &checked["diagnostics"][0];
    assert_eq!(
        [&finding["layer"], &finding["file"]],
        ["house", "rules/house.rhai"]
    );
}

#[rstest]
#[case("./nowhere", "there is no folder `./nowhere`")]
#[case("./scenarios", "holds no project")]
#[case("srd6", "did you mean `srd5`?")]
#[case("addons/house", "starts with `./`")]
fn a_layer_that_is_not_there_is_an_error_at_its_entry(#[case] entry: &str, #[case] words: &str) {
    let run = Folder::new(layer("table", &[entry], with_house_rule())).run("check");
    assert_eq!(run.status, 1);
    assert_has(&run.err, "error[layer.missing]");
    assert_has(&run.err, "--> rulekeeper.json:4");
    assert_has(&run.err, words);
}

#[test]
fn a_folder_without_a_manifest_goes_by_its_name_and_a_circle_is_seen_by_any_way() {
    let files = [
        inside("old", hero_files(json!({}), "")),
        inside("new", layer("new", &[r"..\old\"], Files::new())),
    ];
    let folder = Folder::new(files.concat());
    let sources = Sources::from_folder(folder.path("new"), &Limits::default()).unwrap();
    assert_eq!(names(&sources), ["old"]);
    assert!(
        Project::load(&sources)
            .unwrap()
            .frameworks()
            .any(|id| id == "hero")
    );

    folder.write(
        "old/rulekeeper.json",
        r#"{ "name": "old", "uses": ["../new"] }"#,
    );
    assert_has(
        folder.run("check new").err,
        "the layers form a circle: new -> old -> new",
    );
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_the_same_layer_and_finds_its_own_neighbours() {
    let files = [
        inside("lib/a", layer("a", &["../b"], Files::new())),
        inside("lib/b", layer("b", &["keeper"], Files::new())),
        inside("top", layer("top", &["./link", "../lib/a"], Files::new())),
    ];
    let folder = Folder::new(files.concat());
    std::os::unix::fs::symlink(folder.path("lib/a"), folder.path("top/link")).unwrap();
    let sources = Sources::from_folder(folder.path("top"), &Limits::default()).unwrap();
    assert_eq!(names(&sources), ["keeper", "b", "a"]);
}

#[test]
fn watching_follows_the_layers() {
    let folder = Folder::new(with_house_rule());
    let running = Running::start(folder.command("test --watch"));
    assert_has(running.until("Watching"), "1 passed");
    folder.write(
        "addons/house/rules/house.rhai",
        "fn guard(self) { inherited(self) + 20 }",
    );
    running.until("actual 30");
    folder.write(
        "rulekeeper.json",
        r#"{ "name": "table", "uses": ["./later"] }"#,
    );
    running.until("Watching");
    folder.write(
        "later/rulekeeper.json",
        r#"{ "name": "later", "uses": ["keeper"] }"#,
    );
    running.until("actual 10");
}

#[rstest]
fn init_starts_an_addon_that_passes_and_changes_nothing_beneath(
    #[values("keeper", "srd5", "d100", "heist", "dispatch", "pitfalls")] set: &str,
) {
    let folder = Folder::new(Files::new());
    folder.ok(&format!("init {set} --uses {set}"));
    folder.ok(&format!("check {set} --deny-warnings"));
    assert_eq!(folder.ok(&format!("test {set}")), "1 passed, 0 failed\n");
    folder.ok(&format!("init second --uses {set}/."));
    assert_has(
        folder.read("second/rulekeeper.json"),
        &format!(r#"["../{set}"]"#),
    );
    assert_eq!(folder.ok("test second"), "1 passed, 0 failed\n");
}

#[rstest]
#[case("srd6", "did you mean `srd5`?")]
#[case("qvs", "qvs init")]
fn init_with_an_unknown_layer_leaves_nothing(#[case] set: &str, #[case] words: &str) {
    let folder = Folder::new(Files::new());
    let run = folder.run(&format!("init new --uses {set}"));
    assert_eq!(run.status, 2);
    assert_has(run.err, words);
    assert!(!folder.path("new").exists());
}

#[rstest]
fn the_example_addons_are_sound(#[values("pirates", "storms")] name: &str) {
    let project = sound(
        &Sources::from_folder(
            repository().join("examples/addons").join(name),
            &Limits::default(),
        )
        .unwrap(),
    );
    let suite = Suite::load(&project);
    assert!(suite.check().is_empty() && project.check_languages().is_empty());
    let report = suite.run(&Default::default());
    assert!(report.is_success(), "{report:#?}");
}

fn game_with_addon(replacement: &str) -> Folder {
    let folder = Folder::new(Files::new());
    folder.ok("qvs demo game --ships 100");
    folder.write(
        "game/qvs/rulekeeper.json",
        r#"{ "name": "host", "uses": ["./addons/tolls"] }"#,
    );
    let extension =
        json!({ "extends": "player", "scripts": ["rules/tolls.rhai"], "overrides": ["q"] });
    folder.write(
        "game/qvs/addons/tolls/frameworks/tolls.json",
        pretty(extension),
    );
    folder.write("game/qvs/addons/tolls/rules/tolls.rhai", replacement);
    folder
}

#[test]
fn a_game_uses_addons_over_the_built_in_rules() {
    let folder = game_with_addon("fn q(self) { inherited(self) * 0.0 + 7.0 }");
    folder.ok("check game/qvs --deny-warnings");
    let explained = folder.ok("qvs status game --explain 1");
    assert_has(&explained, "q = 7.0  (rule, [tolls] rules/tolls.rhai:1)");
    assert_has(&explained, "(overridden rule, [qvs] rules/qvs/");
    folder.ok("qvs run game");
}

#[rstest]
#[case(
    "game/qvs/addons/tolls/rules/tolls.rhai",
    "fn q(self) { inherited(self) + }"
)]
#[case("game/qvs/addons/tolls/rules/tolls.rhai", "fn q(self) { throw 1; }")]
#[case(
    "game/qvs/addons/tolls/frameworks/tolls.json",
    r#"{ "extends": "player", "change": [{ "at": "inputs", "remove": true }] }"#
)]
#[case(
    "game/qvs/rulekeeper.json",
    r#"{ "name": "host", "uses": ["./gone"] }"#
)]
fn a_broken_addon_does_not_stop_a_turn(#[case] path: &str, #[case] text: &str) {
    let folder = game_with_addon("fn q(self) { inherited(self) }");
    folder.write(path, text);
    let (_, report) = folder.json("qvs run game");
    assert!(!report["diagnostics"].as_array().unwrap().is_empty());
    assert!(folder.path("game/qvs-state").exists(), "{report:#}");
    assert!(!report.to_string().contains("has no file"), "{report:#}");
}
