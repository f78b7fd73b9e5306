//! Keeps `web/types.js` equal to the Rust types that the routes and the JavaScript package answer
//! with. To write it anew, run `UPDATE_TYPES=1 cargo test --lib browser_types`.

use std::fmt::Write;
use std::path::Path;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value as Json};

use super::creation::KeptAnswer;
use super::drafts::Draft;
use super::project::{ProjectAnswer, RevisionAnswer};
use super::world_file::WorldAnswer;
use super::worlds::{LevelsAnswer, ScenarioAnswer, VersionAnswer, WorldsAnswer};
use crate::qvs::Forecast;
use crate::view::{
    CatalogueView, ErrorView, FormView, ProjectView, SlotAlternatives, SourceView, TestView,
    TextView, WorldView,
};
use crate::{ActionOdds, Command, ElementChanges, Explanation, LayerChange, Odds, Receipt};

const HEAD: &str = "\
// The shapes of the JSON API. Only the type checker reads this file.
// It is made from the Rust types of the same names, by src/workbench/browser_types.rs.

/** @typedef {null | boolean | number | string | ValueList | {[key: string]: Value}} Value */
/** @typedef {Value[]} ValueList */
/** @typedef {Record<string, Value>} Values */
";

#[test]
fn the_browser_has_the_types_of_the_answers() {
    let mut text = HEAD.to_owned();
    for (name, schema) in &definitions() {
        text += &typedef(name, schema);
    }
    text += "\nexport {};\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/types.js");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        written == text,
        "web/types.js is out of date: run this test with UPDATE_TYPES=1"
    );
}

fn definitions() -> Map<String, Json> {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    generator.subschema_for::<ActionOdds>();
    generator.subschema_for::<Command>();
    generator.subschema_for::<Draft>();
    generator.subschema_for::<ErrorView>();
    generator.subschema_for::<Explanation>();
    generator.subschema_for::<Forecast>();
    generator.subschema_for::<FormView>();
    generator.subschema_for::<KeptAnswer>();
    generator.subschema_for::<LevelsAnswer>();
    generator.subschema_for::<Odds>();
    generator.subschema_for::<ProjectAnswer>();
    generator.subschema_for::<RevisionAnswer>();
    generator.subschema_for::<ScenarioAnswer>();
    generator.subschema_for::<SlotAlternatives>();
    generator.subschema_for::<SourceView>();
    generator.subschema_for::<TestView>();
    generator.subschema_for::<TextView>();
    generator.subschema_for::<VersionAnswer>();
    generator.subschema_for::<WorldAnswer>();
    generator.subschema_for::<WorldsAnswer>();
    // Only the JavaScript package gives these.
    generator.subschema_for::<CatalogueView>();
    generator.subschema_for::<ElementChanges>();
    generator.subschema_for::<LayerChange>();
    generator.subschema_for::<ProjectView>();
    generator.subschema_for::<Receipt>();
    generator.subschema_for::<WorldView>();
    let mut definitions = generator.take_definitions(false);
    definitions.sort_keys();
    definitions
}

fn typedef(name: &str, schema: &Json) -> String {
    let Some(properties) = schema["properties"].as_object() else {
        return format!("\n/** @typedef {{{}}} {name} */\n", type_of(schema));
    };
    let mut text = format!("\n/**\n * @typedef {{object}} {name}\n");
    for (key, property) in properties {
        let is_required = items(&schema["required"]).contains(&key.as_str().into());
        let key = if is_required {
            key.clone()
        } else {
            format!("[{key}]")
        };
        _ = writeln!(text, " * @property {{{}}} {key}", type_of(property));
    }
    text + " */\n"
}

fn type_of(schema: &Json) -> String {
    if let Some(reference) = schema["$ref"].as_str() {
        return reference.trim_start_matches("#/definitions/").to_owned();
    }
    if let Some(constant) = schema.get("const") {
        return constant.to_string();
    }
    let mut union: Vec<String> = items(&schema["enum"]).iter().map(Json::to_string).collect();
    union.extend(items(&schema["anyOf"]).iter().map(type_of));
    union.extend(items(&schema["oneOf"]).iter().map(type_of));
    if union.is_empty() {
        union.extend(
            items(&schema["type"])
                .iter()
                .map(|name| basic_type(name, schema)),
        );
    }
    if union.is_empty() {
        "Value".to_owned()
    } else {
        union.join(" | ")
    }
}

fn basic_type(name: &Json, schema: &Json) -> String {
    match name.as_str().unwrap() {
        "integer" => "number".to_owned(),
        "array" => format!("Array<{}>", type_of(&schema["items"])),
        "object" => format!(
            "Record<string, {}>",
            type_of(&schema["additionalProperties"])
        ),
        other => other.to_owned(),
    }
}

/// A schema may give one item in place of a list.
fn items(json: &Json) -> &[Json] {
    match json {
        Json::Null => &[],
        Json::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}
