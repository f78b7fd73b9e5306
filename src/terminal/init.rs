//! `rulekeeper init`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::arguments::Init;
use super::console::{Console, Ending, Failure, Status};
use super::render::plain;
use super::schema::{editor_files, naming_its_schema};
use crate::diagnostic::Diagnostic;
use crate::shipped;

pub fn run(init: &Init, console: &mut Console) -> Ending {
    let Init { dir, template } = init;
    if !shipped::templates().any(|set| set == template) {
        let finding =
            Diagnostic::error("project.template", format!("there is no set `{template}`"));
        return Err(Failure::CouldNotRun(
            finding.suggest(template, shipped::templates()).into(),
        ));
    }
    let set = shipped::files(template)
        .into_iter()
        .map(|(path, contents)| {
            let contents = naming_its_schema(&path, contents);
            (path, contents)
        });
    // A project that gains a second set has its schemas already.
    let for_editors = editor_files(dir)
        .into_iter()
        .filter(|(path, _)| !dir.join(path).exists());
    let files: Vec<_> = set.chain(for_editors).collect();
    if let Some(taken) = files
        .iter()
        .map(|(path, _)| dir.join(path))
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Failure::io(
            "create",
            &taken,
            "it exists already, so nothing was written",
        ));
    }
    for (path, contents) in &files {
        create(&dir.join(path), contents)?;
    }
    console.data(
        serde_json::json!({ "files": files.iter().map(|(path, _)| path).collect::<Vec<_>>() }),
    );
    console.line(plain(format!(
        "Wrote the `{template}` set. Next: rulekeeper test {}",
        dir.display()
    )));
    Ok(Status::Fine)
}

/// Writes a new file, and the folders that it needs.
pub fn create(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    let write = || {
        path.parent().map(fs::create_dir_all).transpose()?;
        File::create_new(path)?.write_all(contents)
    };
    write().map_err(|error: io::Error| Failure::io("create", path, error))
}
