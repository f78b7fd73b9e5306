//! `rulekeeper act`, `edit` and `undo`

use std::path::Path;

use super::arguments::{Act, Edit};
use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::save_file::SaveFile;
use super::{render, settings};

pub fn act(act: &Act, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &act.saved.file, console)?;
    let mut file = SaveFile::open(&project, &act.saved.file, console)?;
    let element = file.element(act.saved.element.as_deref())?;
    let action = project.rules().framework(element.framework())?.1.action(&act.action)?;
    let arguments = settings::typed(act.set.iter().chain(&act.choose), &action.parameters)?;
    file.world.act(&element, &act.action, arguments)?;
    save_last_entry(&file, console)
}

pub fn edit(edit: &Edit, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, &edit.saved.file, console)?;
    let mut file = SaveFile::open(&project, &edit.saved.file, console)?;
    let element = file.element(edit.saved.element.as_deref())?;
    let inputs = settings::typed(&edit.set, &project.rules().framework(element.framework())?.1.inputs)?;
    console.report(&file.world.edit(&element, inputs)?);
    save_last_entry(&file, console)
}

fn save_last_entry(file: &SaveFile, console: &mut Console) -> Ending {
    file.save()?;
    if let Some(entry) = file.world.journal().last() {
        console.data(entry);
        console.line(render::entry(entry));
    }
    Ok(Status::Fine)
}

pub fn undo(path: &Path, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(project, path, console)?;
    let mut file = SaveFile::open(&project, path, console)?;
    let entry = file.world.undo()?;
    file.save()?;
    console.data(serde_json::json!({ "undone": entry }));
    console.line(format!("Undid {}", render::request(&entry)));
    Ok(Status::Fine)
}
