//! `rulekeeper act`, `edit`, `row` and `undo`

use std::path::Path;

use super::arguments::{Act, Columns, Edit, Row};
use super::console::{Console, Ending, Status};
use super::disk::load_project;
use super::save_file::SaveFile;
use super::{render, settings};

pub fn act(act: &Act, project: Option<&Path>, console: &mut Console) -> Ending {
    let (project, mut file, element) = SaveFile::open_element(&act.saved, project, console)?;
    let action = project
        .rules()
        .framework(element.framework())?
        .1
        .action(&act.action)?;
    let arguments = settings::typed(act.set.iter().chain(&act.choose), &action.parameters)?;
    file.world.act(&element, &act.action, arguments)?;
    file.save_and_report(console)
}

pub fn edit(edit: &Edit, project: Option<&Path>, console: &mut Console) -> Ending {
    let (project, mut file, element) = SaveFile::open_element(&edit.saved, project, console)?;
    let inputs = settings::typed(
        &edit.set,
        &project.rules().framework(element.framework())?.1.inputs,
    )?;
    console.report(&file.world.edit(&element, inputs)?);
    file.save_and_report(console)
}

pub fn row(command: &Row, project: Option<&Path>, console: &mut Console) -> Ending {
    let (Row::Add(Columns { saved, .. })
    | Row::Set(Columns { saved, .. })
    | Row::Remove { saved, .. }) = command;
    let (project, mut file, owner) = SaveFile::open_element(saved, project, console)?;
    let (world, framework) = (&mut file.world, |id: &str| {
        project
            .rules()
            .framework(id)
            .map(|(_, framework)| framework)
    });
    match command {
        Row::Add(Columns { name, set, .. }) => {
            let columns = &framework(owner.framework())?.row_list(name)?.of;
            world.add_row(
                &owner,
                name,
                settings::typed(set, &framework(columns)?.inputs)?,
            )?;
        }
        Row::Set(Columns { name, set, .. }) => {
            let row = world.machine().row_named(&owner, name)?;
            world.edit(
                &row,
                settings::typed(set, &framework(row.framework())?.inputs)?,
            )?;
        }
        Row::Remove { row, .. } => {
            let row = world.machine().row_named(&owner, row)?;
            world.remove_row(&row)?;
        }
    }
    file.forget_if_idle(console)?;
    file.save_and_report(console)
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
