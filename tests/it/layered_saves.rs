//! Saved worlds know their layers.

use rstest::rstest;
use rulekeeper::{Project, Sources, Suite, World};
use serde_json::{Value as Json, json};

use crate::stacks::*;
use crate::support::*;

fn keeper() -> Project {
    sound(&Sources::shipped("keeper").unwrap())
}

fn lucky() -> Project {
    sound(&over_keeper(json!({ "inputs": luck_input() }), ""))
}

/// Version 2 has ten points of fortune for each of luck.
fn fortunate() -> Project {
    let keys = json!({
        "inputs": { "fortune": { "label": "Fortune", "min": 0 } },
        "version": 2,
        "migrations": { "2": { "rename": { "luck": "fortune" }, "default": { "fortune": 1 }, "function": "to_version_2" } },
    });
    sound(&over_keeper(
        keys,
        "fn to_version_2(old) { old.fortune *= 10; old }",
    ))
}

fn saved_in(project: &Project, inputs: Json) -> String {
    ansa(project, inputs).0.save_with_values().unwrap()
}

fn field(project: &Project, saved: &str, key: &str) -> Json {
    let mut world = World::load(project, "a.json", saved).unwrap_or_else(|error| panic!("{error}"));
    let keeper = world.element(None).unwrap();
    get(&mut world, &keeper, key)
}

#[test]
fn only_a_world_with_layers_has_the_format_for_them() {
    let head = |project, inputs| {
        let saved: Json = serde_json::from_str(&saved_in(&project, inputs)).unwrap();
        [saved["format"].clone(), saved["layers"].clone()]
    };
    assert_eq!(head(keeper(), json!({})), [json!(1), Json::Null]);
    assert_eq!(
        head(fortunate(), json!({ "fortune": 3 })),
        [json!(3), json!({ "keeper": {}, "luck": { "keeper": 2 } })]
    );
}

#[test]
fn the_fixture_of_format_3_opens_and_saves_as_it_is() {
    let saved = include_str!("../fixtures/world-format-3-layers.json").replace("\r\n", "\n");
    assert_eq!(
        [
            field(&fortunate(), &saved, "fortune"),
            field(&fortunate(), &saved, "hp")
        ],
        [30, 7]
    );
    assert_eq!(
        World::load(&fortunate(), "a.json", &saved)
            .unwrap()
            .save()
            .unwrap(),
        saved
    );
}

#[test]
fn a_world_opens_after_a_layer_is_added_and_none_of_its_functions_is_called() {
    let saved = saved_in(&keeper(), json!({}));
    assert_eq!(field(&lucky(), &saved, "luck"), 2);
    assert_eq!(field(&fortunate(), &saved, "fortune"), 1);
    assert!(
        World::load(&fortunate(), "a.json", &saved)
            .unwrap()
            .warnings()
            .is_empty()
    );
}

#[test]
fn a_layer_is_migrated_once_by_its_own_version() {
    let world = World::load(
        &fortunate(),
        "a.json",
        saved_in(&lucky(), json!({ "luck": 3 })),
    )
    .unwrap();
    assert_has(
        &world.warnings()[0],
        "what `luck` adds to `keeper` is migrated to version 2",
    );
    let again = world.save().unwrap();
    assert_eq!(field(&fortunate(), &again, "fortune"), 30);
    let error = World::load(&lucky(), "a.json", &again).unwrap_err();
    assert_eq!(codes(error.diagnostics()), ["save.version"]);
}

#[test]
fn a_layer_that_no_longer_extends_a_framework_is_not_older_for_that() {
    let saved = saved_in(&sound(&over_keeper(json!({ "version": 3 }), "")), json!({}));
    let later = sound(&stacked(layer("luck", &["keeper"], Files::new()), &[]).unwrap());
    assert_eq!(field(&later, &saved, "guard"), 10);
}

#[test]
fn a_migration_of_the_game_keeps_what_an_addon_has_stored() {
    let top = || {
        let keys = json!({ "extends": "hero", "inputs": luck_input(), "overrides": ["create"], "actions": { "earn": {} } });
        addon(
            "top",
            &["../game"],
            keys,
            "fn create(input) { inherited(input) + #{ coins: 0 } } fn earn(self) { self.coins += 4; }",
        )
    };
    let old = hero_files(json!({}), "fn create(input) { #{} }");
    let keys = json!({ "version": 2, "migrations": { "2": { "function": "to_version_2" } } });
    let new = hero_files(
        keys,
        "fn create(input) { #{} } fn to_version_2(old) { #{ level: old.level * 2 } }",
    );
    let [old, new] = [old, new].map(|game| sound(&stacked(top(), &[("game", game)]).unwrap()));
    let mut world = World::new(&old, 1);
    let hero = world.create("hero", [("luck", 3.into())]).unwrap();
    world.act(&hero, "earn", []).unwrap();
    let saved = world.save().unwrap();
    assert_eq!(
        ["level", "luck", "coins"].map(|key| field(&new, &saved, key)),
        [6, 3, 4]
    );
}

#[test]
fn a_scenario_of_an_addon_counts_in_its_versions() {
    let mut inputs = ansa_inputs();
    inputs["luck"] = 2.into();
    let scenario = json!({ "id": "old", "framework": "keeper", "savedVersion": 1, "parameters": inputs, "expectedValues": { "fortune": 20 } });
    let report = Suite::from_sources(
        &fortunate(),
        &Sources::from_iter([("scenarios/a.json", scenario.to_string())]),
    )
    .run(&Default::default());
    assert!(report.is_success(), "{report:#?}");
}

fn with_and_without(keys: Json, script: &str) -> Folder {
    let files = [
        layer("table", &["./luck"], Files::new()),
        inside("luck", addon("luck", &["keeper"], keys, script)),
    ];
    Folder::new(
        [
            files.concat(),
            inside("plain", layer("table", &["keeper"], Files::new())),
        ]
        .concat(),
    )
}

#[rstest]
#[case::an_input(json!({ "inputs": luck_input() }), "", "history a.json")]
#[case::a_preset(json!({ "extends": "charm", "content": [{ "id": "shell", "parameters": { "name": "Shell" } }] }), "", "act a.json wear --choose charm=shell")]
#[case::a_stored_value(json!({ "overrides": ["create"], "actions": { "pray": {} } }), "fn create(input) { inherited(input) + #{ n: 0 } } fn pray(self) { self.n = 1; }", "act a.json pray")]
#[case::a_row(json!({ "rows": { "notes": { "columns": {} } } }), "", "row add a.json notes")]
#[case::an_effect(json!({ "modifiers": { "mod_luck": { "label": "Luck" } }, "actions": { "pray": {} } }), r#"fn pray(self) { effect.add(self, "mod_luck", 1, "Prayer"); }"#, "act a.json pray")]
fn a_world_that_needs_a_missing_layer_names_it_and_stays(
    #[case] keys: Json,
    #[case] script: &str,
    #[case] step: &str,
) {
    let folder = with_and_without(keys, script);
    folder.ok(&format!("{NEW_ANSA} --out a.json"));
    folder.ok(step);
    let saved = folder.read("a.json");
    for command in ["act a.json rest", "migrate a.json --write"] {
        let run = folder.run(&format!("{command} --project plain"));
        assert_eq!(run.status, 1);
        assert_has(&run.err, "error[save.layer]");
        assert_has(&run.err, "the layer `luck`");
    }
    assert_eq!(folder.read("a.json"), saved);
}

#[test]
fn a_world_that_does_without_a_layer_remembers_it_until_it_is_migrated() {
    let folder = with_and_without(
        json!({ "overrides": ["guard"], "version": 2 }),
        "fn guard(self) { inherited(self) + 1 }",
    );
    folder.ok(&format!("{NEW_ANSA} --out a.json"));
    let changes = folder.ok("migrate a.json --project plain");
    assert_has(&changes, "the layer `luck` is gone");
    assert_has(&changes, "11 -> 10");

    assert_has(
        folder.run("act a.json rest --project plain").err,
        "warning[save.layer]",
    );
    assert_has(folder.read("a.json"), r#""luck":{"keeper":2}"#);
    folder.ok("migrate a.json --write --project plain");
    assert_eq!(folder.run("show a.json --project plain").err, "");

    let changes = folder.ok("migrate a.json");
    assert_has(&changes, "the layer `luck` is new");
    assert_has(&changes, "10 -> 11");
}

#[rstest]
#[case(json!({ "rename": { "luck": "fate" } }))]
#[case(json!({ "remove": ["luck"] }))]
fn a_new_layers_migrations_leave_the_names_of_others_alone(#[case] migration: Json) {
    let (mut world, keeper) = ansa(&lucky(), json!({ "luck": 3 }));
    world
        .act(&keeper, "wear", [("charm", "iron-ring".into())])
        .unwrap();
    let saved = world.save().unwrap();

    let luck = addon("luck", &["keeper"], json!({ "inputs": luck_input() }), "");
    let keys = json!({ "version": 2, "migrations": { "2": migration }, "inputs": { "fate": { "label": "Fate", "defaultValue": 0 } } });
    let both = sound(&stacked(addon("fate", &["../luck"], keys, ""), &[("luck", luck)]).unwrap());
    let fields = ["luck", "fate", "worn"].map(|key| field(&both, &saved, key));
    assert_eq!(fields, [json!(3), json!(0), json!(["iron-ring"])]);
}

#[test]
fn a_migration_retires_a_layer() {
    let saved = saved_in(&lucky(), json!({ "luck": 3 }));
    let keys = json!({ "version": 2, "migrations": { "2": { "remove": ["luck"] } } });
    let table = sound(&stacked(addon("table", &["keeper"], keys, ""), &[]).unwrap());
    assert_eq!(field(&table, &saved, "guard"), 10);
}
