//! Trying a rename out, since reading the text cannot show everything.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Place};
use crate::engine::editor::edit::{Edit, apply};
use crate::engine::editor::index::Index;
use crate::engine::editor::mentions::Wanted;
use crate::engine::editor::names::{Symbol, Trust};
use crate::engine::project::{Loader, Project};
use crate::engine::scenario::{RunOptions, Suite};

/// A project without errors, before and after some edits.
pub struct Trial {
    pub before: Suite,
    pub after: Suite,
}

impl Trial {
    pub fn of(index: &Index, loader: &Loader, edits: &[Edit]) -> Result<Self, Diagnostic> {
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
        match after.check().into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(would(
                &format!("cause an error: {}", error.message),
                error.place,
            )),
            None => Ok(Self { before, after }),
        }
    }

    /// No field comes or goes but the renamed one.
    pub fn check_fields(&self, old: &str, new: &str) -> Result<(), Diagnostic> {
        let (before, after) = (fields(self.before.project()), fields(self.after.project()));
        match before
            .symmetric_difference(&after)
            .find(|key| ![old, new].contains(key))
        {
            Some(key) => Err(would(&format!("also change the field `{key}`"), None)),
            None => Ok(()),
        }
    }

    /// The new name means the renamed thing in as many places as were edited. There are fewer if a
    /// variable or a map's key hides it, and more if it hides something else.
    pub fn check_uses(&self, renamed: &[Symbol], edited: usize) -> Result<(), Diagnostic> {
        let index = Index::new(self.after.project());
        let spellings = index.spellings_of_name(renamed);
        let mentions = index
            .documents()
            .flat_map(|it| index.mentions(it, Wanted::Named(&spellings)));
        let uses = mentions.filter(|it| {
            index
                .resolve(&it.meaning, &it.name)
                .iter()
                .any(|it| renamed.contains(it))
        });
        let trusts: Vec<Trust> = uses.map(|mention| mention.meaning.trust).collect();
        let sure = trusts.iter().filter(|trust| **trust == Trust::Sure).count();
        match (sure..=trusts.len()).contains(&edited) {
            true => Ok(()),
            false => Err(would("hide another name, or be hidden by one", None)),
        }
    }

    pub fn check_scenarios(&self) -> Result<(), Diagnostic> {
        let outcomes = self.after.run(&RunOptions::default()).outcomes.into_iter();
        for failed in outcomes.filter(|outcome| !outcome.failures.is_empty()) {
            if self
                .before
                .failures(0, |id| id == failed.id)
                .next()
                .is_none()
            {
                let effect = format!(
                    "fail the scenario `{}`: {}",
                    failed.id, failed.failures[0].message
                );
                return Err(would(&effect, Some(failed.place)));
            }
        }
        Ok(())
    }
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
