//! Looking a whole world over for broken invariants and failing rules.

use super::play::World;
use crate::diagnostic::{Error, Result};
use crate::engine::state::Record;

impl World {
    pub(crate) fn check_invariants(&mut self) -> Result<()> {
        let project = self.project.clone();
        let of_element = |record: &Record| {
            let element = record.element.clone();
            project.rules().blueprints[record.framework]
                .invariants
                .iter()
                .map(move |rule| (element.clone(), *rule))
        };
        let checks: Vec<_> = self.store.elements().flat_map(of_element).collect();
        checks
            .iter()
            .try_for_each(|(element, rule)| self.machine().check_invariant(element, *rule))
    }

    /// Reads all that a sheet or a tracker would.
    pub(crate) fn read_every_field(&mut self) -> Result<()> {
        for element in &self.elements().cloned().collect::<Vec<_>>() {
            if let Some(first) = self.sheet(element)?.errors.into_iter().next() {
                return Err(Error::from(first));
            }
            self.slots(element)?;
        }
        self.combatants().map(drop)
    }
}
