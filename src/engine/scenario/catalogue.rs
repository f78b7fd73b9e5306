//! A scenario that looks up rows of a catalogue.

use indexmap::IndexMap;
use serde::Deserialize;

use super::case::Case;
use super::compare::unless_any;
use super::expect::{check_each, check_part, differs};
use crate::diagnostic::{Diagnostic, Findings};
use crate::engine::project::Project;
use crate::json::JsonLocation;
use crate::value::{Value, Values};

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CatalogueCase {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    catalogue: String,
    /// `None` for a key that must miss.
    expected_rows: IndexMap<String, Option<Values>>,
}

impl Case for CatalogueCase {
    fn expects_something(&self) -> bool {
        !self.expected_rows.is_empty()
    }

    fn check_form(&self, _: &JsonLocation, _: &mut Findings) {}

    fn check_references(
        &self,
        project: &Project,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let unknown = project
            .rules()
            .catalogue(&self.catalogue)
            .err()
            .filter(|_| project.knows_names_of(&self.catalogue));
        findings.extend(unknown.map(|finding| location.key("catalogue").mark(finding)));
    }

    fn run(
        &self,
        project: &Project,
        _: u64,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        let (_, catalogue) = project
            .rules()
            .catalogue(&self.catalogue)
            .map_err(|finding| vec![location.key("catalogue").mark(finding)])?;
        unless_any(check_each(
            &self.expected_rows,
            &location.key("expectedRows"),
            |key, expected, location| {
                let actual = catalogue
                    .find(&key.into())
                    .map_or(&Value::Null, |row| &catalogue.rows[row]);
                let subject = format!("the row for `{key}`");
                Ok(expected.as_ref().map_or_else(
                    || differs(&subject, &Value::Null, actual, location),
                    |columns| check_part(&subject, columns, actual, location),
                ))
            },
        ))
    }
}
