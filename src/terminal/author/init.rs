//! `rulekeeper init`

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::addon;
use super::schema::{editor_files, naming_its_schema};
use crate::diagnostic::quoted_list;
use crate::terminal::arguments::Init;
use crate::terminal::console::{Console, Ending, Status};
use crate::workspace::{Failure, Workspace, files, plain};
use crate::{Diagnostic, Sources};

/// By set, worlds to try it with at once.
static SAVES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/saves");

pub fn run(init: &Init, workspace: &Workspace, console: &mut Console) -> Ending {
    let dir = &init.dir;
    let what = if init.uses.is_empty() {
        write(dir, &copy_of(&init.template, dir)?, console)?;
        format!("the `{}` set", init.template)
    } else {
        // The way to a used folder starts in the new one, so that must be there first.
        let is_new = !dir.exists();
        std::fs::create_dir_all(dir).map_err(|error| Failure::io("create", dir, error))?;
        let files = addon::files(dir, &init.uses, workspace);
        if files.is_err() && is_new {
            _ = std::fs::remove_dir(dir);
        }
        write(dir, &files?, console)?;
        format!("an add-on to {}", quoted_list(&init.uses))
    };
    console.line(plain(format!(
        "Wrote {what}. Next: rulekeeper test {}",
        dir.display()
    )));
    Ok(Status::Fine)
}

/// The files of a set. Its translations go where `rulekeeper locale` keeps them, if that place is free.
fn copy_of(template: &str, dir: &Path) -> Result<Sources, Failure> {
    if !templates().any(|set| set == template) {
        let finding =
            Diagnostic::error("project.template", format!("there is no set `{template}`"));
        return Err(Failure::could_not_run(
            finding.suggest(template, templates()),
        ));
    }
    let mut files = Sources::new();
    for (path, contents) in Sources::shipped(template)?.iter() {
        let usual = path.replacen(&format!("locales/{template}/"), "locales/", 1);
        let is_taken = std::fs::read(dir.join(&usual))
            .is_ok_and(|old| old != naming_its_schema(&usual, contents));
        files.insert(if is_taken { path } else { &usual }, contents);
    }
    for world in SAVES.get_dir(template).into_iter().flat_map(Dir::files) {
        let name = world.path().file_name().unwrap_or_default().display();
        files.insert(format!("saves/{name}"), world.contents());
    }
    Ok(files)
}

/// Writes a project's files and those for editors, or none.
fn write(dir: &Path, project: &Sources, console: &mut Console) -> Result<(), Failure> {
    let mut new_files = Vec::new();
    for (path, contents) in project.iter() {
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
    Ok(())
}

/// The sets that a project can start from. QVS has `qvs init`, and needs no copy of its rules.
fn templates() -> impl Iterator<Item = &'static str> {
    Sources::shipped_sets().filter(|set| *set != "qvs")
}
