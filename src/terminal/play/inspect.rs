//! `rulekeeper show`, `explain` and `history`

use serde_json::json;

use super::save_file::SaveFile;
use crate::terminal::arguments::{Explain, Saved};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{self, HEADING, shown, styled, table};
use crate::view::ActionView;
use crate::workspace::{Workspace, plain};
use crate::{Element, Entry, Sheet, Value};

pub fn show(saved: &Saved, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(saved, workspace, console)?;
    file.let_go();
    let framework = file.framework_of(&element)?;
    let sheet = file.world.sheet(&element)?;
    let slots = file.world.slots(&element).unwrap_or_default();
    let elements: Vec<&str> = file.world.elements().map(Element::id).collect();
    console.data(json!({
        "element": element.id(),
        "framework": framework.id,
        "elementType": framework.element_type,
        "elements": elements,
    }));
    console.data(&sheet);

    console.line(styled(
        HEADING,
        format!("{} ({})", element.id(), framework.name),
    ));
    if !sheet.values.is_empty() {
        console.line(field_table(&sheet.values));
    }
    print_section("Modifiers", &field_table(&sheet.modifiers), console);
    print_section("Lists", &field_table(&sheet.lists), console);
    for (key, rows) in &sheet.rows {
        print_section(key, &row_table(rows), console);
    }
    let open = slots.into_iter().filter(|slot| slot.lacking > 0);
    let open = open.map(|slot| [slot.path, format!("{}: pick {}", slot.label, slot.lacking)]);
    print_section("Open choices", &table(open), console);
    print_section(
        "Actions",
        &table(framework.actions.iter().map(usage)),
        console,
    );
    let others = elements.into_iter().filter(|id| *id != element.id());
    print_section(
        "Other elements",
        &table(others.map(|id| [id.to_owned()])),
        console,
    );
    console.report(&sheet.errors);
    Ok(Status::fine_if(sheet.errors.is_empty()))
}

fn print_section(title: &str, text: &str, console: &mut Console) {
    if !text.is_empty() {
        console.line(styled(HEADING, title));
        console.line(text);
    }
}

fn field_table(fields: &[(String, Value)]) -> String {
    table(
        fields
            .iter()
            .map(|(key, value)| [key.clone(), shown(value)]),
    )
}

fn row_table(rows: &[(Element, Sheet)]) -> String {
    let Some((_, first)) = rows.first() else {
        return "  -".to_owned();
    };
    let columns: Vec<String> = first
        .values
        .iter()
        .map(|(column, _)| column.clone())
        .collect();
    let mut lines = vec![[vec![String::new()], columns.clone()].concat()];
    for (row, sheet) in rows {
        let mut cells = vec![row.id().to_owned()];
        for column in &columns {
            let field = sheet.values.iter().find(|(key, _)| key == column);
            cells.push(field.map_or("?".to_owned(), |(_, value)| shown(value)));
        }
        lines.push(cells);
    }
    table(lines)
}

/// What to type for an action, and its label.
fn usage(action: &ActionView) -> [String; 2] {
    let mut words = vec![action.id.clone()];
    words.extend(
        action
            .parameters
            .iter()
            .map(|input| format!("--set {}=...", input.key)),
    );
    words.extend(
        action
            .choices
            .iter()
            .map(|key| format!("--choose {key}=...")),
    );
    [words.join(" "), action.label.clone().unwrap_or_default()]
}

pub fn explain(explain: &Explain, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&explain.saved, workspace, console)?;
    file.let_go();
    let explanation = if let Some((id, column)) = explain.field.split_once('.')
        && let Ok(row) = file.world.row(&element, id)
    {
        file.world.explain(&row, column)?
    } else {
        file.world.explain(&element, &explain.field)?
    };
    console.data(&explanation);
    console.line(plain(explanation).trim_end());
    Ok(Status::Fine)
}

pub fn history(saved: &Saved, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(&saved.file, workspace, console)?;
    file.let_go();
    let mut numbered: Vec<(usize, &Entry)> = (1..).zip(file.world.journal()).collect();
    if let Some(id) = &saved.element {
        let element = file.world.element(Some(id))?;
        numbered.retain(|(_, entry)| entry.concerns(&element));
    }
    let entries: Vec<&Entry> = numbered.iter().map(|(_, entry)| *entry).collect();
    console.data(json!({ "journal": entries }));
    if numbered.is_empty() {
        console.line("Nothing has happened yet.");
    }
    for (number, entry) in numbered {
        console.line(format!("{number}. {}", render::entry(entry)));
    }
    Ok(Status::Fine)
}
