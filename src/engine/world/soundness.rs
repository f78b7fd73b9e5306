//! Looking a world over for broken invariants, failing rules, and what today's rules would refuse.

use std::collections::HashSet;

use super::elements::World;
use crate::diagnostic::{Diagnostic, Error, Result, Severity};
use crate::engine::framework::{Framework, List, accept_inputs};
use crate::engine::state::Record;
use crate::value::Element;

impl World {
    /// Where its elements' inputs, written values and lists break the rules, which happens when the
    /// rules have become stricter or the file was edited. It also says if the world was migrated.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.notes.clone();
        for record in self.store().own().iter().filter(|record| !record.deleted) {
            let framework = &self.project.rules().frameworks[record.framework];
            let of_inputs = accept_inputs(framework, &record.inputs, &record.rolls).problems;
            let mut problems: Vec<Diagnostic> =
                of_inputs.into_iter().map(|(_, problem)| problem).collect();
            problems.extend(written_problems(record, framework));
            problems.extend(idle_pins(record));
            for (key, list) in framework
                .lists
                .iter()
                .filter(|(_, list)| !list.is_derived())
            {
                problems.extend(self.list_problem(record, key, list));
            }
            warnings.extend(
                problems
                    .into_iter()
                    .map(|problem| no_longer_legal(&record.element, problem)),
            );
        }
        warnings
    }

    /// The first of its rules that a list breaks, as far as stored values tell.
    fn list_problem(&self, holder: &Record, key: &str, list: &List) -> Option<Diagnostic> {
        let entries = holder.value(key);
        let broken =
            |part, code, message: String| Some(list.location.key(part).error(code, message));
        let mut stored = |element: &Element, key: &str| {
            let record = self.store().resolve(element).ok_or(())?;
            match record.field(key) {
                Ok((slot, kind)) if kind.is_stored() => Ok(Some(record.stored(slot).clone())),
                _ => Err(()),
            }
        };
        let length = entries.items().len() as u64;
        if let Some(max) = list.max.filter(|max| length > *max) {
            return broken(
                "max",
                "LIST_FULL",
                format!("`{key}` has {length} entries, and holds {max} at most"),
            );
        }
        if let Some(field) = &list.distinct_by {
            let mut seen = HashSet::new();
            let values = entries
                .elements()
                .filter_map(|entry| stored(entry, field).ok()?);
            if let Some(value) = values
                .map(|value| value.quoted())
                .find(|value| !seen.insert(value.clone()))
            {
                return broken(
                    "distinctBy",
                    "SAME_NAME",
                    format!("`{key}` has several entries whose {field} is {value}"),
                );
            }
        }
        for cap in &list.caps {
            let falls_under_cap = |entry: &&Element| {
                matches!(
                    cap.filter.first_unmet(*entry, &holder.element, &mut stored),
                    Ok(None)
                )
            };
            let count = entries.elements().filter(falls_under_cap).count() as u64;
            if count > cap.max {
                return broken(
                    "caps",
                    "LIST_CAP",
                    format!(
                        "`{key}` has {count} entries of a kind whose cap is {}",
                        cap.max
                    ),
                );
            }
        }
        None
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

/// The values that were written to inputs, and are outside their range or options.
fn written_problems<'a>(
    record: &'a Record,
    framework: &'a Framework,
) -> impl Iterator<Item = Diagnostic> + 'a {
    record.overwritten.iter().filter_map(|(&slot, initial)| {
        let (key, input) = framework.inputs.get_index(slot)?;
        // A constructor may have given the field another type than its input has.
        let has_its_type = input.has_type_of(initial);
        let problem = input
            .accept(key, record.stored(slot))
            .err()
            .filter(|_| has_its_type)?;
        Some(input.location.mark(problem))
    })
}

/// The pins on what the rules no longer derive.
fn idle_pins(record: &Record) -> impl Iterator<Item = Diagnostic> {
    let is_idle = |key: &&String| {
        record
            .field(key)
            .ok()
            .is_none_or(|(_, kind)| !kind.can_be_pinned())
    };
    record.pins.keys().filter(is_idle).map(|key| {
        let message = format!("`{key}` is pinned, but no rule derives it, so the pin does nothing");
        Diagnostic::error("field.kind", message).hint("`unpin` takes it off")
    })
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
