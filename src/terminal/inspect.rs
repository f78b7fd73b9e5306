//! `rulekeeper show`, `explain` and `history`

use std::path::Path;

use super::arguments::{Explain, Saved};
use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::render::{self, HEADING, plain, shown, styled, table};
use super::save_file::SaveFile;
use crate::engine::framework::{Action, Framework};
use crate::engine::state::Entry;
use crate::engine::world::Sheet;
use crate::value::{Element, Value};

pub fn show(saved: &Saved, project: Option<&Path>, console: &mut Console) -> Ending {
    let (project, mut file, element) = SaveFile::open_element(saved, project, console)?;
    let (_, framework) = project.rules().framework(element.framework())?;
    let sheet = file.world.sheet(&element)?;
    let open = file
        .world
        .slots(&element)
        .unwrap_or_default()
        .into_iter()
        .filter(|slot| slot.lacking > 0);
    let open: Vec<_> = open
        .map(|slot| [slot.path, format!("{}: pick {}", slot.label, slot.lacking)])
        .collect();
    let elements: Vec<&str> = file.world.elements().map(Element::id).collect();
    console.data(serde_json::json!({
        "element": element.id(), "framework": framework.id, "elementType": framework.element_type, "elements": elements,
    }));
    console.data(&sheet);

    console.line(styled(
        HEADING,
        format!("{} ({})", element.id(), framework.name),
    ));
    let rows = |fields: &[(String, Value)]| {
        fields
            .iter()
            .map(|(key, value)| [key.clone(), shown(value)])
            .collect::<Vec<_>>()
    };
    let others = elements
        .iter()
        .filter(|id| **id != element.id())
        .map(|id| [(*id).to_owned(), String::new()]);
    let plain_sections = [
        ("", rows(&sheet.values)),
        ("Modifiers", rows(&sheet.modifiers)),
        ("Lists", rows(&sheet.lists)),
    ];
    let last_sections = [
        ("Open choices", open),
        ("Actions", actions(framework)),
        ("Other elements", others.collect()),
    ];
    let row_lists = sheet
        .rows
        .iter()
        .map(|(key, rows)| (key.as_str(), row_table(rows)));
    let sections = plain_sections
        .map(|(title, rows)| (title, table(rows)))
        .into_iter()
        .chain(row_lists);
    for (title, text) in sections
        .chain(last_sections.map(|(title, rows)| (title, table(rows))))
        .filter(|(_, text)| !text.is_empty())
    {
        if !title.is_empty() {
            console.line(styled(HEADING, title));
        }
        console.line(text);
    }
    console.report(&sheet.errors);
    Ok(Status::fine_if(sheet.errors.is_empty()))
}

fn row_table(rows: &[(Element, Sheet)]) -> String {
    let Some((_, first)) = rows.first() else {
        return "  -".to_owned();
    };
    let columns = || first.values.iter().map(|(column, _)| column);
    let cells = |(row, sheet): &(Element, Sheet)| {
        let cell = |column| {
            sheet
                .values
                .iter()
                .find(|(key, _)| key == column)
                .map_or("?".to_owned(), |(_, value)| shown(value))
        };
        [row.id().to_owned()]
            .into_iter()
            .chain(columns().map(cell))
            .collect::<Vec<_>>()
    };
    table(
        [[String::new()]
            .into_iter()
            .chain(columns().cloned())
            .collect()]
        .into_iter()
        .chain(rows.iter().map(cells)),
    )
}

fn actions(framework: &Framework) -> Vec<[String; 2]> {
    let row = |(id, action): (&String, &Action)| {
        let parameters = action
            .parameters
            .keys()
            .map(|key| format!(" --set {key}=..."));
        let choices = action
            .choose
            .keys()
            .map(|key| format!(" --choose {key}=..."));
        [
            parameters
                .chain(choices)
                .fold(id.clone(), |usage, flag| usage + flag.as_str()),
            action.label.clone().unwrap_or_default(),
        ]
    };
    framework.actions.iter().map(row).collect()
}

pub fn explain(explain: &Explain, project: Option<&Path>, console: &mut Console) -> Ending {
    let (_, mut file, element) = SaveFile::open_element(&explain.saved, project, console)?;
    let of_row = explain.field.split_once('.').and_then(|(id, column)| {
        Some((file.world.machine().row_named(&element, id).ok()?, column))
    });
    let (subject, field) = of_row.unwrap_or((element, &explain.field));
    let explanation = file.world.explain(&subject, field)?;
    console.data(&explanation);
    console.line(plain(explanation).trim_end());
    Ok(Status::Fine)
}

pub fn history(saved: &Saved, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &saved.file, console)?;
    let file = SaveFile::open(&project, &saved.file, console)?;
    let only = saved
        .element
        .as_deref()
        .map(|id| file.world.element_named(id))
        .transpose()?;
    let touches = |entry: &Entry, element: &Element| {
        entry.element == *element || entry.writes.iter().any(|write| write.element == *element)
    };
    let numbered = (1..).zip(file.world.journal());
    let entries: Vec<_> = numbered
        .filter(|(_, entry)| only.as_ref().is_none_or(|only| touches(entry, only)))
        .collect();
    console.data(serde_json::json!({ "journal": entries.iter().map(|(_, entry)| entry).collect::<Vec<_>>() }));
    if entries.is_empty() {
        console.line("Nothing has happened yet.");
    }
    for (number, entry) in entries {
        console.line(format!("{number}. {}", render::entry(entry)));
    }
    Ok(Status::Fine)
}
