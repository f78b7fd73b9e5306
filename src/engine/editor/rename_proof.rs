//! Trying a rename out, since reading the text cannot show everything.

use std::collections::BTreeSet;

use super::edit::{Edit, apply};
use super::index::Index;
use crate::diagnostic::{Diagnostic, Place};
use crate::engine::project::{Loader, Project};
use crate::engine::scenario::{RunOptions, Suite};

/// Fails if the project has errors, or if with the edits it would have one, fail a further scenario,
/// or have other fields than the renaming accounts for.
pub fn check(
    index: &Index,
    loader: &Loader,
    edits: &[Edit],
    names: (&str, &str),
) -> Result<(), Diagnostic> {
    let before = Suite::load(&loader.analyse(&index.sources));
    if let Some(error) = before.check().into_iter().find(Diagnostic::is_error) {
        let message = format!(
            "nothing is renamed while the project has an error: {}",
            error.message
        );
        return Err(Diagnostic::error("rename.impossible", message).at(error.place));
    }

    let mut sources = index.sources.clone();
    for of_file in edits.chunk_by(|one, other| one.place.file() == other.place.file()) {
        let place = &of_file[0].place;
        if place.layer().is_some() {
            return Err(would("change a layer's file", Some(place.clone())));
        }
        let text = index
            .document(place.file())
            .map_or("", |document| document.text());
        sources.insert(place.file(), apply(text, of_file.iter()));
    }
    let after = Suite::load(&loader.analyse(&sources));
    if let Some(error) = after.check().into_iter().find(Diagnostic::is_error) {
        return Err(would(
            &format!("cause an error: {}", error.message),
            error.place,
        ));
    }
    let (old_fields, new_fields) = (fields(before.project()), fields(after.project()));
    let is_renamed = |key: &str| key == names.0 || key == names.1;
    if let Some(key) = old_fields
        .symmetric_difference(&new_fields)
        .find(|key| !is_renamed(key))
    {
        return Err(would(&format!("also change the field `{key}`"), None));
    }

    let outcomes = after.run(&RunOptions::default()).outcomes.into_iter();
    for failed in outcomes.filter(|outcome| !outcome.failures.is_empty()) {
        if before.failures(0, |id| id == failed.id).next().is_none() {
            let effect = format!(
                "fail the scenario `{}`: {}",
                failed.id, failed.failures[0].message
            );
            return Err(would(&effect, Some(failed.place)));
        }
    }
    Ok(())
}

fn would(effect: &str, place: Option<Place>) -> Diagnostic {
    Diagnostic::error("rename.unsure", format!("the rename would {effect}")).at(place)
}

fn fields(project: &Project) -> BTreeSet<&str> {
    let blueprints = project.rules().blueprints.iter();
    blueprints
        .flat_map(|it| it.shape.fields.keys())
        .map(String::as_str)
        .collect()
}
