//! `rulekeeper catalogue`

use serde_json::json;

use crate::diagnostic::counted;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::terminal::render::{shown, table};
use crate::workspace::Workspace;
use crate::{Project, Value};

pub fn run(
    id: Option<&str>,
    key: Option<&str>,
    workspace: &Workspace,
    console: &mut Console,
) -> Ending {
    let project = project::load(&workspace.folder()?, workspace, console)?;
    let Some(id) = id else {
        return list(&project, console);
    };
    let catalogue = project.catalogue(id, key.map(Value::from).as_ref())?;
    let columns: Vec<String> = catalogue
        .columns
        .into_iter()
        .map(|column| column.key)
        .collect();
    let mut lines = vec![columns.clone()];
    for row in &catalogue.rows {
        let cells = columns
            .iter()
            .map(|column| row.entry(column).unwrap_or(&Value::Null));
        lines.push(cells.map(shown).collect());
    }
    console.line(table(lines));
    console.data(json!({ "columns": columns, "rows": catalogue.rows }));
    Ok(Status::Fine)
}

fn list(project: &Project, console: &mut Console) -> Ending {
    let mut lines = Vec::new();
    for id in project.catalogues() {
        let catalogue = project.catalogue(id, None)?;
        let size = counted(catalogue.rows.len(), "row");
        lines.push([catalogue.id, size, catalogue.label.unwrap_or_default()]);
    }
    if lines.is_empty() {
        console.line("The project has no catalogue.");
    } else {
        console.line(table(lines));
    }
    console.data(json!({ "catalogues": Vec::from_iter(project.catalogues()) }));
    Ok(Status::Fine)
}
