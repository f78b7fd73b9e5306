//! The JSON Schema of a scenario file.

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::catalogue::CatalogueCase;
use super::character::CharacterCase;
use super::game::GameCase;
use super::text::TextCase;

/// One scenario, or an array of them.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ScenarioFile {
    One(Box<Scenario>),
    Several(Vec<Scenario>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Scenario {
    Character(CharacterCase),
    Text(TextCase),
    Catalogue(CatalogueCase),
    Game(GameCase),
}

pub fn schema(generator: SchemaGenerator) -> Schema {
    generator.into_root_schema_for::<ScenarioFile>()
}
