//! `rulekeeper act`, `edit` and `row`

use super::save_file::SaveFile;
use crate::Command;
use crate::terminal::arguments::{Act, Columns, Edit, Row};
use crate::terminal::assignments::typed;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::Workspace;

pub fn act(act: &Act, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&act.saved, workspace, console)?;
    let framework = file.framework_of(&element)?;
    let parameters = framework
        .action(&act.action)
        .map_or(&[][..], |it| &it.parameters);
    let arguments = typed(act.set.iter().chain(&act.choose), parameters)?;
    file.play(
        Command::act(&act.action, arguments).on(&element),
        &act.table,
        console,
    )?;
    Ok(Status::Fine)
}

pub fn edit(edit: &Edit, workspace: &Workspace, console: &mut Console) -> Ending {
    let (mut file, element) = SaveFile::open_element(&edit.saved, workspace, console)?;
    let inputs = typed(&edit.set, &file.framework_of(&element)?.inputs)?;
    file.execute(&Command::edit(inputs).on(&element), console)?;
    Ok(Status::Fine)
}

pub fn row(row: &Row, workspace: &Workspace, console: &mut Console) -> Ending {
    let (Row::Add(Columns { saved, .. })
    | Row::Set(Columns { saved, .. })
    | Row::Remove { saved, .. }) = row;
    let (mut file, owner) = SaveFile::open_element(saved, workspace, console)?;
    let command = match row {
        Row::Add(Columns { name, set, .. }) => {
            let framework = file.framework_of(&owner)?;
            let columns = framework
                .list(name)
                .and_then(|list| list.columns.as_deref());
            Command::add_row(name, typed(set, columns.unwrap_or_default())?)
        }
        Row::Set(Columns { name, set, .. }) => {
            let row = file.world.row(&owner, name)?;
            Command::set_row(name, typed(set, &file.framework_of(&row)?.inputs)?)
        }
        Row::Remove { row, table, .. } => {
            file.play(Command::remove_row(row).on(&owner), table, console)?;
            return Ok(Status::Fine);
        }
    };
    file.execute(&command.on(&owner), console)?;
    Ok(Status::Fine)
}
