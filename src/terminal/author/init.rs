//! `rulekeeper init`

use super::schema::{editor_files, naming_its_schema};
use crate::terminal::arguments::Init;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Failure, files, plain};
use crate::{Diagnostic, Sources};

pub fn run(Init { dir, template }: &Init, console: &mut Console) -> Ending {
    if !templates().any(|set| set == template) {
        let finding =
            Diagnostic::error("project.template", format!("there is no set `{template}`"));
        return Err(Failure::could_not_run(
            finding.suggest(template, templates()),
        ));
    }
    let mut new_files = Vec::new();
    for (path, contents) in Sources::shipped(template)?.iter() {
        new_files.push((path.to_owned(), naming_its_schema(path, contents)));
    }
    // A project that gains a second set has its schemas already.
    let for_editors = editor_files(dir).into_iter();
    new_files.extend(for_editors.filter(|(path, _)| !dir.join(path).exists()));

    // A run that was killed has left some of the files, and this one finishes its work.
    let is_there = |(path, contents): &(String, Vec<u8>)| {
        std::fs::read(dir.join(path)).is_ok_and(|old| old == *contents)
    };
    if !new_files.iter().all(is_there) {
        new_files.retain(|file| !is_there(file));
    }
    let mut paths = new_files.iter().map(|(path, _)| dir.join(path));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::io(
            "create",
            &taken,
            "it exists already, so nothing was written",
        ));
    }
    files::create_all(
        new_files
            .iter()
            .map(|(path, contents)| (dir.join(path), &contents[..])),
    )?;
    let written: Vec<&String> = new_files.iter().map(|(path, _)| path).collect();
    console.data(serde_json::json!({ "files": written }));
    console.line(plain(format!(
        "Wrote the `{template}` set. Next: rulekeeper test {}",
        dir.display()
    )));
    Ok(Status::Fine)
}

/// The sets that a project can start from. QVS has `qvs init`, and needs no copy of its rules.
fn templates() -> impl Iterator<Item = &'static str> {
    Sources::shipped_sets().filter(|set| *set != "qvs")
}
