//! `rulekeeper undo`, `redo` and `compact`

use std::path::Path;

use serde_json::json;

use super::save_file::SaveFile;
use crate::Command;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::Workspace;

pub fn undo(path: &Path, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(path, workspace, console)?;
    let entry = file.world.undo()?;
    file.save()?;
    console.data(json!({ "undone": entry }));
    console.say("Undid {entry}", &[("entry", &entry.title())]);
    Ok(Status::Fine)
}

pub fn redo(path: &Path, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(path, workspace, console)?;
    let receipt = file.world.execute(&Command::redo())?;
    file.save()?;
    console.data(json!({ "redone": receipt.entry, "created": receipt.created }));
    let title = receipt.entry.map(|entry| entry.title());
    let title = title.or(receipt.created.map(|element| element.id().to_owned()));
    console.say("Redid {entry}", &[("entry", &title.unwrap_or_default())]);
    Ok(Status::Fine)
}

pub fn compact(path: &Path, workspace: &Workspace, console: &mut Console) -> Ending {
    let mut file = SaveFile::open(path, workspace, console)?;
    let count = file.world.journal().len();
    file.world.execute(&Command::compact())?;
    file.save()?;
    console.data(json!({ "folded": count }));
    console.say(
        "Entries folded into the starting point: {count}",
        &[("count", &count)],
    );
    Ok(Status::Fine)
}
