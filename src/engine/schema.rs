//! The JSON Schemas of a project's files, for editors.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value as Json, json};

use super::command::Command;
use super::framework::{Extension, Framework, LayoutNode, RowList, SINGLE_KEYS};
use super::scenario::{CatalogueScenario, CharacterScenario, TextScenario};
use super::translation::EntryKeys;
use crate::layers::Manifest;

/// The schema of a file under `frameworks/`, which declares a framework or extends one.
pub fn framework() -> Json {
    let mut generator = generator();
    let of_extension = Extension::json_schema(&mut generator).to_value();
    let of_rows = RowList::json_schema(&mut generator).to_value();
    let mut schema = of_file::<Framework>(generator);
    let mut only_in_extensions = Vec::new();
    for other in [of_extension, of_rows] {
        for (key, value) in other["properties"].as_object().into_iter().flatten() {
            if schema["properties"].get(key).is_none() && !SINGLE_KEYS.contains(&key.as_str()) {
                schema["properties"][key] = value.clone();
                only_in_extensions.push(key.clone());
            }
        }
    }
    let none_of = |keys: &[&str]| json!({ "not": { "enum": keys } });
    let only_in_extensions: Vec<&str> = only_in_extensions.iter().map(String::as_str).collect();
    // In an extension, a catalogue without `columns` has more rows for one that exists.
    let columns = take_required(&mut schema["definitions"]["CatalogueDeclaration"]);
    schema["else"] = json!({
        "required": take_required(&mut schema),
        "propertyNames": none_of(&only_in_extensions),
        "properties": { "catalogues": { "additionalProperties": { "required": columns } } },
    });
    schema["if"] = json!({ "required": ["extends"] });
    schema["then"] = json!({ "propertyNames": none_of(&[&SINGLE_KEYS[..], &["id"]].concat()) });
    schema
}

fn take_required(schema: &mut Json) -> Json {
    let required = schema
        .as_object_mut()
        .and_then(|keys| keys.shift_remove("required"));
    required.unwrap_or_else(|| json!([]))
}

/// The schema of `rulekeeper.json`.
pub fn project() -> Json {
    of_file::<Manifest>(generator())
}

/// The schema of a file under `locales/`.
pub fn locale() -> Json {
    of_file::<BTreeMap<String, Translation>>(generator())
}

/// A translation, with or without its original.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Translation {
    Text(String),
    Entry(EntryKeys),
}

/// The schema of a file under `layouts/`.
pub fn layout() -> Json {
    of_file::<LayoutNode>(generator())
}

/// The schema of a file under `scenarios/`. `more_kinds` are the schemas of the scenarios that
/// plugins add, without references.
pub fn scenario(more_kinds: &[Json]) -> Json {
    let mut schema = of_file::<ScenarioFile>(generator());
    if let Some(Json::Array(kinds)) = schema.pointer_mut("/definitions/Scenario/anyOf") {
        for kind in more_kinds {
            let mut kind = Schema::try_from(kind.clone()).unwrap_or_default();
            schemars::transform::Transform::transform(&mut RecursiveTransform(close), &mut kind);
            kinds.push(kind.into());
        }
    }
    schema
}

/// The schema of a [`Command`].
pub fn command() -> Json {
    generator().into_root_schema_for::<Command>().into()
}

/// One scenario, or an array of them.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ScenarioFile {
    One(Scenario),
    Several(Vec<Scenario>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Scenario {
    Character(Box<CharacterScenario>),
    Text(Box<TextScenario>),
    Catalogue(Box<CatalogueScenario>),
}

/// Draft 7 is the newest that the common editors understand in full.
fn generator() -> SchemaGenerator {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(close));
    settings.into_generator()
}

fn of_file<T: JsonSchema>(generator: SchemaGenerator) -> Json {
    let mut schema = generator.into_root_schema_for::<T>();
    for key in ["allowComments", "allowTrailingCommas"] {
        schema.insert(key.to_owned(), true.into());
    }
    schema.into()
}

/// The loader refuses every unknown key but `$schema`.
fn close(schema: &mut Schema) {
    if let Some(Json::Object(keys)) = schema.get_mut("properties") {
        keys.insert("$schema".to_owned(), json!({ "type": "string" }));
        schema
            .ensure_object()
            .entry("additionalProperties")
            .or_insert(false.into());
    }
}
