//! The JSON Schemas agree with the loader.

use rstest::rstest;
use serde_json::{Value as Json, json};

use crate::support::*;

fn parsed(text: &str) -> Json {
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    serde_json::from_str(&lines.join("\n")).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn validator(schema: Json) -> impl Fn(&Json) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |file| {
        schemas
            .validate(file, index)
            .map_err(|error| format!("{error:#}"))
    }
}

fn of_kind(kind: &str) -> impl Fn(&Json) -> Result<(), String> {
    validator(parsed(
        &Folder::new(Files::new()).ok(&format!("schema {kind}")),
    ))
}

#[rstest]
fn every_shipped_file_fits(#[values("framework", "scenario", "layout")] kind: &str) {
    let (validate, files) = (
        of_kind(kind),
        files_under(&repository().join(format!("{kind}s"))),
    );
    assert!(files.len() > 3);
    for path in files.iter().filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    }) {
        assert_eq!(
            validate(&parsed(&std::fs::read_to_string(path).unwrap())),
            Ok(()),
            "{path:?}"
        );
    }
}

#[rstest]
#[case("framework", "examples/addons", "/frameworks/")]
#[case("project", "examples/addons", "rulekeeper.json")]
#[case("locale", "locales", ".json")]
fn the_files_of_addons_and_languages_fit(
    #[case] kind: &str,
    #[case] folder: &str,
    #[case] part: &str,
) {
    let mut files = files_under(&repository().join(folder));
    files.retain(|path| path.to_string_lossy().replace('\\', "/").contains(part));
    assert!(!files.is_empty());
    let validate = of_kind(kind);
    for path in files {
        assert_eq!(
            validate(&parsed(&std::fs::read_to_string(&path).unwrap())),
            Ok(()),
            "{path:?}"
        );
    }
}

#[rstest]
#[case("framework", json!({ "id": "a", "name": "A", "elementType": "x" }))]
#[case("framework", json!({ "id": "a", "name": "A", "elementType": "x", "inputs": {}, "overrides": [] }))]
#[case("framework", json!({ "id": "a", "name": "A", "elementType": "x", "inputs": {}, "catalogues": { "c": { "rows": [] } } }))]
#[case("framework", json!({ "extends": "a", "name": "A" }))]
#[case("framework", json!({ "extends": "a", "change": [{ "at": "b", "sett": 1 }] }))]
#[case("project", json!({ "uses": ["keeper"] }))]
#[case("locale", json!({ "keeper.name": { "txt": "Wärter" } }))]
#[case("framework", json!({ "id": "a", "name": "A", "elementType": "x", "inputs": { "b": { "label": "B", "mni": 1 } } }))]
#[case("framework", json!({ "id": "a", "name": "A", "elementType": "x", "inputs": {}, "modifiers": { "m": { "label": "M", "stack": "all" } } }))]
#[case("scenario", json!([{ "id": "a", "framework": "b", "expectedValeus": {} }]))]
#[case("layout", json!({ "type": "stack", "children": [{ "type": "feild" }] }))]
#[case("qvs", json!({ "salvageYield": 0 }))]
#[case("qvs", json!({ "noSuchSetting": 1 }))]
fn a_mistake_does_not_fit(#[case] kind: &str, #[case] file: Json) {
    assert!(of_kind(kind)(&file).is_err());
}

#[rstest]
#[case("init game", "game/frameworks/keeper/keeper.json")]
#[case("init game", "game/layouts/keeper/sheet.json")]
#[case("init game", "game/locales/de.json")]
#[case("init game --uses keeper", "game/rulekeeper.json")]
#[case("init game --uses keeper", "game/frameworks/game/keeper.json")]
#[case("qvs init game", "game/qvs.json")]
fn a_new_file_names_a_schema_that_it_fits(#[case] command: &str, #[case] path: &str) {
    let folder = Folder::new(with(Files::new(), "game/notes.txt", ""));
    folder.ok(command);
    let file = parsed(&folder.read(path));
    let schema = folder
        .path(path)
        .with_file_name(file["$schema"].as_str().unwrap());
    assert_eq!(
        validator(parsed(&std::fs::read_to_string(schema).unwrap()))(&file),
        Ok(())
    );
}

#[test]
fn the_editor_settings_are_written_once_and_never_replaced() {
    let folder = Folder::new(Files::new());
    folder.ok("init .");
    assert_has(
        folder.read(".vscode/settings.json"),
        "./schemas/scenario.schema.json",
    );
    folder.write(".vscode/settings.json", "mine");
    folder.write("schemas/layout.schema.json", "old");
    folder.ok("init . --template d100");
    folder.ok("schema");
    assert_eq!(folder.read(".vscode/settings.json"), "mine");
    assert_has(folder.read("schemas/layout.schema.json"), "children");
}
