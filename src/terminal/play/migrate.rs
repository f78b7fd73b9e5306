//! `rulekeeper migrate`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempPath;

use crate::diagnostic::{counted, shortened};
use crate::terminal::arguments::Migrate;
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::project;
use crate::terminal::render::{FAINT, HEADING, styled, table};
use crate::workspace::{Failure, LockedFile, Workspace, plain};
use crate::{Comparison, Diagnostic, Difference, ElementChanges, LayerChange, World};

const LONGEST_VALUE: usize = 200;

pub fn run(migrate: &Migrate, workspace: &Workspace, console: &mut Console) -> Ending {
    let first = migrate.files.first().map_or(Path::new(""), |path| path);
    let project = project::load(&workspace.folder_for(first)?, workspace, console)?;
    let mut to_write = Vec::new();
    let mut reports = Vec::new();
    let mut failed = 0;
    for path in each_once(&migrate.files)? {
        let name = path.display().to_string();
        let (mut file, bytes) = LockedFile::open(&project, path)?;
        // A process may only have so many files open.
        file.let_go();
        match World::load_and_compare(&project, &name, &bytes) {
            Ok((mut world, comparison)) => {
                print(&name, &comparison, console);
                failed += usize::from(comparison.diagnostics.iter().any(Diagnostic::is_error));
                reports.push(json!({
                    "file": name,
                    "opens": true,
                    "comparesDerived": comparison.compares_derived,
                    "layers": comparison.layers,
                    "elements": comparison.elements,
                }));
                if migrate.write {
                    let staged = file
                        .stage(&world.save_with_values()?)
                        .inspect_err(|_| console.line("Nothing was written."))?;
                    to_write.push(Replacement { name, file, staged });
                }
            }
            Err(error) => {
                console.report(error.diagnostics());
                failed += 1;
                reports.push(json!({ "file": name, "opens": false }));
            }
        }
    }
    if failed > 0 {
        let files = counted(failed, "file");
        console.line(format!(
            "Nothing was written, because of errors in {files}."
        ));
    } else if migrate.write {
        write_all(to_write, console)?;
    } else {
        console.line("Nothing was written; `--write` does that.");
    }
    console.data(json!({ "files": reports, "written": migrate.write && failed == 0 }));
    Ok(Status::fine_if(failed == 0))
}

struct Replacement {
    name: String,
    file: LockedFile,
    staged: TempPath,
}

/// Only renaming is left to do. Should that fail, it says how far it has come.
fn write_all(replacements: Vec<Replacement>, console: &mut Console) -> Result<(), Failure> {
    let mut written = Vec::new();
    for Replacement { name, file, staged } in replacements {
        if let Err(failure) = file.replace_with(staged) {
            console.line(plain(format!(
                "Wrote only these, and running it again does the rest: {written:?}"
            )));
            console.data(json!({ "written": false, "writtenFiles": written }));
            return Err(failure);
        }
        written.push(name);
    }
    console.line(format!("Wrote {}.", counted(written.len(), "file")));
    Ok(())
}

fn each_once(paths: &[PathBuf]) -> Result<Vec<&PathBuf>, Failure> {
    let mut by_real_path = BTreeMap::new();
    for path in paths {
        let real = path
            .canonicalize()
            .map_err(|error| Failure::io("read", path, error))?;
        by_real_path.insert(real, path);
    }
    Ok(by_real_path.into_values().collect())
}

fn print(file: &str, comparison: &Comparison, console: &mut Console) {
    for layer in &comparison.layers {
        console.line(plain(format!("{file}: {}", layer_line(layer))));
    }
    for element in &comparison.elements {
        console.line(styled(HEADING, format!("{file}: {}", heading(element))));
        if element.changes.is_empty() {
            console.line("  nothing changes");
        } else {
            console.line(table(element.changes.iter().map(line)));
        }
    }
    if !comparison.compares_derived {
        let note = "  Where the file does not say what an element's derived values were, \
                    only stored ones are compared.";
        console.line(styled(FAINT, note));
    }
    console.report(&comparison.diagnostics);
}

fn layer_line(layer: &LayerChange) -> String {
    let name = &layer.name;
    match (layer.from_version, layer.to_version) {
        (None, _) => format!("the layer `{name}` is new"),
        (_, None) => format!("the layer `{name}` is gone"),
        (Some(from), Some(to)) if from == to => format!("the layer `{name}` is updated"),
        (Some(from), Some(to)) => format!("the layer `{name}` goes from version {from} to {to}"),
    }
}

fn heading(changes: &ElementChanges) -> String {
    let versions = match (changes.from_version, changes.to_version) {
        (from, to) if from == to => format!("version {to}"),
        (from, to) => format!("version {from} to {to}"),
    };
    if changes.name == changes.element {
        format!("{}, {versions}", changes.name)
    } else {
        format!("{} ({}), {versions}", changes.name, changes.element)
    }
}

fn line(difference: &Difference) -> [String; 2] {
    let short = |value: &crate::Value| shortened(&value.quoted(), LONGEST_VALUE);
    let change = match (&difference.before, &difference.after) {
        (Some(before), Some(after)) if before.quoted() == after.quoted() => short(after),
        (Some(before), Some(after)) => format!("{} -> {}", short(before), short(after)),
        (None, after) => format!("new: {}", after.as_ref().map(short).unwrap_or_default()),
        (Some(before), None) => format!("gone, was {}", short(before)),
    };
    let field = match &difference.renamed_from {
        Some(old) => format!("{old} -> {}", difference.field),
        None => difference.field.clone(),
    };
    [field, change]
}
