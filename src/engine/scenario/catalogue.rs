//! A scenario that looks up rows of a catalogue.

use indexmap::IndexMap;
use serde::Deserialize;

use super::compare::check_value;
use super::expect::{check_each, check_part};
use crate::diagnostic::Diagnostic;
use crate::engine::project::Project;
use crate::engine::project::Scenario;
use crate::json::JsonLocation;
use crate::value::{Value, Values};

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CatalogueScenario {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    catalogue: String,
    /// `None` for a key that must miss.
    expected_rows: IndexMap<String, Option<Values>>,
}

impl Scenario for CatalogueScenario {
    fn expects_something(&self) -> bool {
        !self.expected_rows.is_empty()
    }

    fn check_references(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
        match project.rules().catalogue(&self.catalogue) {
            Err(unknown) if project.knows_names_of(&self.catalogue) => {
                vec![location.key("catalogue").mark(unknown)]
            }
            _ => Vec::new(),
        }
    }

    fn run(&self, project: &Project, _: u64, location: &JsonLocation) -> Vec<Diagnostic> {
        let catalogue = match project.rules().catalogue(&self.catalogue) {
            Ok((_, catalogue)) => catalogue,
            Err(unknown) => return vec![location.key("catalogue").mark(unknown)],
        };
        let location = location.key("expectedRows");
        check_each(&self.expected_rows, &location, |key, expected, location| {
            let row = catalogue.find(&key.into());
            let actual = row.map_or(&Value::Null, |row| &catalogue.rows[row]);
            let subject = format!("the row for `{key}`");
            Ok(match expected {
                Some(columns) => check_part(&subject, columns, actual, location),
                None => check_value(&subject, &Value::Null, actual, location),
            })
        })
    }
}
