//! Worlds that were saved under older versions of their rules.

use rstest::rstest;
use rulekeeper::{Project, World};
use serde_json::{Value as Json, json};

use crate::support::*;

/// Saved under the first version of `rules(1)`, and never to be changed.
const FIRST: &str = include_str!("../fixtures/world-format-1-build.json");

fn rules(version: u64, changes: Json) -> Files {
    let (text, number) = (
        json!({ "label": "T" }),
        json!({ "label": "N", "type": "integer" }),
    );
    let (name, list, column, slot, decision) = if version == 1 {
        ("char_name", "pack", "qty", "stone", "luck")
    } else {
        ("name", "gear", "count", "jewel", "fate")
    };
    let mut hero = json!({
        "version": version,
        "inputs": { name: text, (if version < 3 { "gold" } else { "silver" }): number },
        "rows": { list: { "columns": { column: number } } },
        "choices": { slot: { "of": "gem" } },
        "levels": { "parameters": { decision: number } },
        "modifiers": { "mod_ac": { "label": "AC", "stack": "typed", "types": { "ward": "max" } } },
    });
    let second = json!({
        "rename": { "char_name": "name", "pack": "gear", "stone": "jewel" }, "remove": ["motto"], "default": { "age": 30 },
        "rows": { "gear": { "rename": { "qty": "count" } } }, "levels": { "rename": { "luck": "fate" } },
    });
    merge(
        &mut hero,
        match version {
            1 => json!({ "inputs": { "motto": text } }),
            2 => json!({ "inputs": { "age": number }, "migrations": { "2": second } }),
            _ => {
                json!({ "inputs": { "age": number }, "migrations": { "2": second, "3": { "function": "to_silver" } } })
            }
        },
    );
    merge(&mut hero, changes);
    let script = match version {
        1 | 2 => {
            r#"fn go(self) { self.gold += 2; effect.add(self, "mod_ac", 1, "Ward", "ward"); } fn wealth(self) { self.gold }"#
        }
        _ => {
            r#"fn to_silver(old) { old.silver = 10 * old.remove("gold"); old } fn wealth(self) { self.silver + 1 }"#
        }
    };
    hero_files(hero, script)
}

fn sheet(project: &Project, undone: usize, keys: &[&str]) -> Json {
    let mut world = World::load(project, "save", FIRST).unwrap_or_else(|error| panic!("{error}"));
    (0..undone).for_each(|_| _ = world.undo().unwrap());
    // What was migrated once must not be migrated again.
    let mut world = World::load(project, "save", world.save().unwrap()).unwrap();
    let hero = world.elements().next().unwrap().clone();
    let sheet = json!(world.sheet(&hero).unwrap());
    keys.iter()
        .map(|key| sheet.pointer(key).unwrap().clone())
        .collect()
}

#[test]
fn the_first_format_opens_whole() {
    let keys = ["/values/gold", "/values/levels", "/rows/pack", "/modifiers"];
    let expected = json!([7, [{ "level": 1, "luck": 4 }], [{ "qty": 3, "id": "pack-1" }], { "mod_luck": 3, "mod_ac": 1 }]);
    assert_eq!(sheet(&load(rules(1, json!({}))), 0, &keys), expected);
}

#[test]
fn version_1_opens_under_version_3() {
    let keys = [
        "/values/name",
        "/values/age",
        "/values/silver",
        "/values/levels",
        "/rows/gear",
        "/modifiers/mod_luck",
    ];
    let expected =
        json!(["Ines", 30, 70, [{ "fate": 4, "level": 1 }], [{ "count": 3, "id": "pack-1" }], 3]);
    assert_eq!(sheet(&load(rules(3, json!({}))), 0, &keys), expected);
}

#[rstest]
#[case(1, 50)]
#[case(2, 40)]
fn undo_reaches_the_migrated_past(#[case] undone: usize, #[case] silver: i64) {
    assert_eq!(
        sheet(&load(rules(3, json!({}))), undone, &["/values/silver"]),
        json!([silver])
    );
}

#[rstest]
#[case(json!("jade"), 1)]
#[case(Json::Null, 0)]
fn a_preset_can_be_renamed_or_taken_away(#[case] new_id: Json, #[case] luck: i64) {
    let mut files = rules(1, json!({}));
    let (_, gems) = files
        .iter_mut()
        .find(|(path, _)| path.ends_with("gem.json"))
        .unwrap();
    let mut framework: Json = serde_json::from_str(gems).unwrap();
    framework["content"].as_array_mut().unwrap().remove(0);
    (framework["version"], framework["migrations"]) =
        (json!(2), json!({ "2": { "content": { "ruby": new_id } } }));
    *gems = pretty(framework);
    assert_eq!(
        sheet(&load(files), 0, &["/modifiers/mod_luck"]),
        json!([luck])
    );
}

#[rstest]
#[case(json!({ "remove": null }), "motto")]
#[case(json!({ "default": null }), "age")]
#[case(json!({ "rename": { "stone": null } }), "stone")]
#[case(json!({ "rename": { "pack": null } }), "pack")]
#[case(json!({ "rows": null }), "qty")]
#[case(json!({ "levels": null }), "fate")]
#[case(json!({ "rename": { "motto": "name" } }), "would both be `name`")]
fn data_that_nothing_accounts_for_is_an_error_and_stays(
    #[case] changes: Json,
    #[case] named: &str,
) {
    let folder = Folder::new(with(
        rules(2, json!({ "migrations": { "2": changes } })),
        "h.json",
        FIRST,
    ));
    let run = folder.run("migrate h.json --write");
    assert_eq!((run.status, folder.read("h.json").as_str()), (1, FIRST));
    assert_has(run.err, named);
}

#[test]
fn migrate_shows_stored_and_derived_changes_and_writes_only_when_told() {
    let folder = Folder::new(with(rules(3, json!({})), "h.json", FIRST));
    let (status, report) = folder.json("migrate h.json");
    let changes = report["files"][0]["elements"][0]["changes"]
        .as_array()
        .unwrap();
    for change in [
        json!({ "field": "name", "renamedFrom": "char_name", "before": "Ines", "after": "Ines" }),
        json!({ "field": "wealth", "before": 7, "after": 71 }),
        json!({ "field": "motto", "before": "Onward" }),
        json!({ "field": "pack-1.count", "renamedFrom": "pack-1.qty", "before": 3, "after": 3 }),
    ] {
        assert!(changes.contains(&change), "{change} is not in {changes:?}");
    }
    assert_eq!((status, folder.read("h.json").as_str()), (0, FIRST));
    folder.ok("migrate h.json h.json --write");
    assert_has(folder.ok("migrate h.json"), "version 3\n  nothing changes");
}

#[rstest]
#[case(json!({ "3": {} }), "migration.declaration", "\"3\"")]
#[case(json!({ "2": { "function": "to_two" } }), "reference.function", "to_two")]
#[case(json!({ "2": { "rename": { "char_name": "nmae" } } }), "reference.field", "nmae")]
#[case(json!({ "2": { "default": { "age": "old" } } }), "input.type", "old")]
fn a_wrong_migration_is_found_at_its_line(
    #[case] migrations: Json,
    #[case] code: &str,
    #[case] line: &str,
) {
    assert_finds(rules(2, json!({ "migrations": migrations })), code, line);
}
