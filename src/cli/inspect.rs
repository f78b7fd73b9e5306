//! `rulekeeper show`, `explain` and `history`

use std::path::Path;

use super::arguments::{Explain, Saved};
use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::render::{self, HEADING, plain, styled, table};
use super::save_file::SaveFile;
use crate::framework::{Action, Framework};
use crate::state::Entry;
use crate::value::{Element, Value};

pub fn show(saved: &Saved, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &saved.file, console)?;
    let mut file = SaveFile::open(&project, &saved.file, console)?;
    let element = file.element(saved.element.as_deref())?;
    let (_, framework) = project.rules().framework(element.framework())?;
    let sheet = file.world.sheet(&element)?;
    let elements: Vec<&str> = file.world.elements().map(Element::id).collect();
    console.data(serde_json::json!({
        "element": element.id(), "framework": framework.id, "elementType": framework.element_type, "elements": elements,
    }));
    console.data(&sheet);

    console.line(styled(HEADING, format!("{} ({})", element.id(), framework.name)));
    let rows = |fields: &[(String, Value)]| fields.iter().map(|(key, value)| [key.clone(), shown(value)]).collect();
    let others = elements.iter().filter(|id| **id != element.id()).map(|id| [(*id).to_owned(), String::new()]);
    let sections: [(&str, Vec<[String; 2]>); 5] = [
        ("", rows(&sheet.values)),
        ("Modifiers", rows(&sheet.modifiers)),
        ("Lists", rows(&sheet.lists)),
        ("Actions", actions(framework)),
        ("Other elements", others.collect()),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        if !title.is_empty() {
            console.line(styled(HEADING, title));
        }
        console.line(table(rows));
    }
    console.report(&sheet.errors);
    Ok(Status::fine_if(sheet.errors.is_empty()))
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::List(items) if items.is_empty() => "-".to_owned(),
        Value::List(items) => items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn actions(framework: &Framework) -> Vec<[String; 2]> {
    let row = |(id, action): (&String, &Action)| {
        let parameters = action.parameters.keys().map(|key| format!(" --set {key}=..."));
        let choices = action.choose.keys().map(|key| format!(" --choose {key}=..."));
        [
            parameters.chain(choices).fold(id.clone(), |usage, flag| usage + flag.as_str()),
            action.label.clone().unwrap_or_default(),
        ]
    };
    framework.actions.iter().map(row).collect()
}

pub fn explain(explain: &Explain, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &explain.saved.file, console)?;
    let mut file = SaveFile::open(&project, &explain.saved.file, console)?;
    let element = file.element(explain.saved.element.as_deref())?;
    let explanation = file.world.explain(&element, &explain.field)?;
    console.data(&explanation);
    console.line(plain(explanation).trim_end());
    Ok(Status::Fine)
}

pub fn history(saved: &Saved, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &saved.file, console)?;
    let file = SaveFile::open(&project, &saved.file, console)?;
    let only = saved.element.as_deref().map(|id| file.element(Some(id))).transpose()?;
    let touches = |entry: &Entry, element: &Element| {
        entry.element == *element || entry.writes.iter().any(|write| write.element == *element)
    };
    let numbered = (1..).zip(file.world.journal());
    let entries: Vec<_> = numbered.filter(|(_, entry)| only.as_ref().is_none_or(|only| touches(entry, only))).collect();
    console.data(serde_json::json!({ "journal": entries.iter().map(|(_, entry)| entry).collect::<Vec<_>>() }));
    if entries.is_empty() {
        console.line("Nothing has happened yet.");
    }
    for (number, entry) in entries {
        console.line(format!("{number}. {}", render::entry(entry)));
    }
    Ok(Status::Fine)
}
