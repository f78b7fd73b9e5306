//! Looking a world over for broken invariants, failing rules, and what today's rules would refuse.

use super::elements::World;
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::engine::framework::accept_inputs;
use crate::value::Element;

impl World {
    /// Where its elements' inputs break the rules, which happens when the rules have become
    /// stricter since they were saved. An [`edit`](Self::edit) mends that. It also says if the world
    /// was migrated.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.notes.clone();
        for record in self.store().own().iter().filter(|record| !record.deleted) {
            let framework = &self.project.rules().frameworks[record.framework];
            for (_, problem) in accept_inputs(framework, &record.inputs, &record.rolls).problems {
                warnings.push(no_longer_legal(&record.element, problem));
            }
        }
        warnings
    }

    /// An element's steps and picks that today's rules would refuse. They stay until a rebuild
    /// mends them.
    pub fn build_warnings(&mut self, element: &Element) -> Result<Vec<Diagnostic>> {
        let (index, _) = self.reader().open(element)?;
        let problems = self.judge().problems(index, 0)?.into_iter();
        Ok(problems
            .map(|problem| no_longer_legal(element, problem.finding))
            .collect())
    }

    /// Fails with the first invariant that an element breaks.
    pub fn check_invariants(&mut self) -> Result<()> {
        let project = self.project.clone();
        let mut checks = Vec::new();
        for record in self.store().elements() {
            for rule in &project.rules().blueprints[record.framework].invariants {
                checks.push((record.element.clone(), *rule));
            }
        }
        for (element, rule) in checks {
            self.reader().check_invariant(&element, rule)?;
        }
        Ok(())
    }

    /// Reads all that a sheet or a tracker would.
    pub(in crate::engine) fn read_every_field(&mut self) -> Result<()> {
        for element in &self.elements().cloned().collect::<Vec<_>>() {
            if let Some(first) = self.sheet(element)?.errors.into_iter().next() {
                return Err(Error::from(first));
            }
            self.slots(element)?;
        }
        self.combatants()?;
        Ok(())
    }
}

fn no_longer_legal(element: &Element, problem: Diagnostic) -> Diagnostic {
    let id = element.id();
    Diagnostic {
        severity: Severity::Warning,
        message: format!(
            "`{id}` breaks the rules as they are now: {}",
            problem.message
        ),
        ..problem
    }
}
