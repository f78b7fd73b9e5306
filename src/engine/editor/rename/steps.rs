//! Giving something another name in every file, or saying why that is not safe.

use super::renaming::Renaming;
use super::trial::Trial;
use super::{gaps, migration};
use crate::diagnostic::{Place, Result};
use crate::engine::editor::edit::Edit;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::Symbol;
use crate::engine::project::Loader;

impl Index {
    /// The name at a cursor, or why it cannot be renamed, whatever the new name is.
    pub fn renameable(&self, cursor: &Place) -> Result<Place> {
        let (renaming, place) = Renaming::at(self, cursor)?;
        renaming.check_certainty()?;
        Ok(place)
    }

    /// The edits that rename the field, action, modifier, preset, helper or constant at a cursor, by
    /// file and position. If saved worlds can hold the name, a migration is among them.
    ///
    /// It is an error if some text may mean the name and may not. The edited project is also loaded
    /// with `loader`, and must have no new error and fail no further scenario.
    pub fn rename(&self, cursor: &Place, new_name: &str, loader: &Loader) -> Result<Vec<Edit>> {
        let (renaming, place) = Renaming::at(self, cursor)?;
        if new_name == renaming.old {
            return Ok(Vec::new());
        }
        renaming
            .check_new_name(new_name)
            .map_err(|finding| finding.at(place))?;
        renaming.check_certainty()?;
        let mut edits = renaming.edits(new_name);
        let uses = edits.len();
        let by_place = |one: &Edit, other: &Edit| one.place.sort_key().cmp(&other.place.sort_key());
        edits.extend(migration::edits(self, &renaming.symbols, new_name)?);
        edits.sort_by(by_place);

        let trial = Trial::of(self, loader, &edits)?;
        let renamed = renaming
            .symbols
            .iter()
            .map(|it| Symbol::new(it.scope.clone(), new_name));
        trial.check_fields(&renaming.old, new_name)?;
        trial.check_uses(&renamed.collect::<Vec<_>>(), uses)?;
        trial.check_scenarios()?;
        edits.extend(gaps::edits(self, &trial, &renaming.old, new_name));
        edits.sort_by(by_place);
        Ok(edits)
    }
}
