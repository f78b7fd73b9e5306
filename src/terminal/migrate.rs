//! `rulekeeper migrate`

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::arguments::Migrate;
use super::console::{Console, Ending, Failure, Status};
use super::disk::load_project;
use super::render::{FAINT, HEADING, styled, table};
use super::save_file::LockedFile;
use crate::diagnostic::{Diagnostic, counted, shortened};
use crate::engine::world::{Difference, Preview, World};
use crate::value::Value;

pub fn run(migrate: &Migrate, project: Option<&Path>, console: &mut Console) -> Ending {
    let project = load_project(
        project,
        migrate.files.first().map_or(Path::new(""), |path| path),
        console,
    )?;
    // Each file once and in a fixed order, so that no two runs wait for each other's locks.
    let real = migrate.files.iter().map(|path| {
        Ok((
            path.canonicalize()
                .map_err(|error| Failure::io("read", path, error))?,
            path,
        ))
    });
    let paths: BTreeMap<_, _> = real.collect::<Result<_, Failure>>()?;
    let (mut opened, mut reports, mut failed) = (Vec::new(), Vec::new(), 0);
    for path in paths.into_values() {
        let (name, (file, bytes)) = (
            path.display().to_string(),
            LockedFile::open(&project, path)?,
        );
        match World::preview(&project, &name, &bytes) {
            Ok(preview) => {
                print(&name, &preview, console);
                failed += usize::from(preview.findings.iter().any(Diagnostic::is_error));
                reports.push(json!({ "file": name, "opens": true, "comparesDerived": preview.compares_derived, "elements": preview.elements }));
                opened.extend(migrate.write.then_some((file, preview.world)));
            }
            Err(error) => {
                console.report(error.diagnostics());
                failed += 1;
                reports.push(json!({ "file": name, "opens": false }));
            }
        }
    }
    let writes = migrate.write && failed == 0;
    for (file, world) in opened.iter_mut().filter(|_| writes) {
        file.replace(world)?;
    }
    console.line(match (writes, failed) {
        (true, _) => format!("Wrote {}.", counted(opened.len(), "file")),
        (false, 0) => "Nothing was written; `--write` does that.".to_owned(),
        (false, _) => format!(
            "Nothing was written, because of errors in {}.",
            counted(failed, "file")
        ),
    });
    console.data(json!({ "files": reports, "written": writes }));
    Ok(Status::fine_if(failed == 0))
}

fn print(name: &str, preview: &Preview, console: &mut Console) {
    for element in &preview.elements {
        let versions = match (element.from_version, element.to_version) {
            (from, to) if from == to => format!("version {to}"),
            (from, to) => format!("version {from} to {to}"),
        };
        let title = if element.name == element.element {
            element.name.clone()
        } else {
            format!("{} ({})", element.name, element.element)
        };
        console.line(styled(HEADING, format!("{name}: {title}, {versions}")));
        console.line(if element.changes.is_empty() {
            "  nothing changes".to_owned()
        } else {
            table(element.changes.iter().map(line))
        });
    }
    if !preview.compares_derived {
        console.line(styled(
            FAINT,
            "  The file does not say what its derived values were, so only stored ones are compared.",
        ));
    }
    console.report(&preview.findings);
}

fn line(
    Difference {
        field,
        renamed_from,
        before,
        after,
    }: &Difference,
) -> [String; 2] {
    let [before, after] = [before, after].map(|value| value.as_ref().map(Value::quoted));
    let change = match (before, after) {
        (Some(before), Some(after)) if before == after => shortened(&after, 200),
        (Some(before), Some(after)) => {
            format!("{} -> {}", shortened(&before, 200), shortened(&after, 200))
        }
        (None, after) => format!("new: {}", shortened(&after.unwrap_or_default(), 200)),
        (Some(before), None) => format!("gone, was {}", shortened(&before, 200)),
    };
    [
        renamed_from
            .as_ref()
            .map_or(field.clone(), |old| format!("{old} -> {field}")),
        change,
    ]
}
