//! The JSON Schemas of a project's files, for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value as Json, json};

use super::command::Command;
use super::framework::{Framework, LayoutNode};
use super::scenario::{CatalogueScenario, CharacterScenario, TextScenario};

/// The schema of a file under `frameworks/`.
pub fn framework() -> Json {
    of_file::<Framework>(generator())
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
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}
