//! `rulekeeper catalogue`

use std::path::Path;

use serde_json::json;

use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::render::{shown, table};
use crate::diagnostic::counted;
use crate::value::Value;

pub fn run(
    id: Option<&str>,
    key: Option<&str>,
    project: Option<&Path>,
    console: &mut Console,
) -> Ending {
    let project = load_project(project, Path::new(""), console)?;
    let rules = project.rules();
    let Some(id) = id else {
        let lines = rules.catalogues.iter().map(|(id, catalogue)| {
            [
                id.clone(),
                counted(catalogue.rows.len(), "row"),
                catalogue.label.clone().unwrap_or_default(),
            ]
        });
        console.line(if rules.catalogues.is_empty() {
            "The project has no catalogue.".to_owned()
        } else {
            table(lines)
        });
        console.data(json!({ "catalogues": rules.catalogues.keys().collect::<Vec<_>>() }));
        return Ok(Status::Fine);
    };
    let (_, catalogue) = rules.catalogue(id)?;
    let only = key
        .map(|key| catalogue.require(id, &key.into()))
        .transpose()?;
    let rows = only.map_or(&catalogue.rows[..], |row| &catalogue.rows[row..=row]);
    let columns: Vec<String> = catalogue.columns.keys().cloned().collect();
    let cells = |row: &Value| {
        columns
            .iter()
            .map(|column| shown(row.entry(column).unwrap_or(&Value::Null)))
            .collect()
    };
    console.line(table(
        [columns.clone()].into_iter().chain(rows.iter().map(cells)),
    ));
    console.data(json!({ "columns": columns, "rows": rows }));
    Ok(Status::Fine)
}
