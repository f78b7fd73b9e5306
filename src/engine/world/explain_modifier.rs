//! Working out why a modifier is what it is.

use super::explain::Explainer;
use super::explanation::Explanation;
use crate::diagnostic::Result;
use crate::engine::framework::{Modifier, Stack};
use crate::engine::runtime::{Contribution, Field, Status};
use crate::json::JsonLocation;
use crate::platform::stack;
use crate::value::Value;

impl Explainer<'_> {
    pub(super) fn modifier(
        &mut self,
        field: Field,
        index: usize,
        name: String,
        value: Value,
    ) -> Result<Explanation> {
        let project = self.world.project.clone();
        let modifier = &project.rules().frameworks
            [self.world.store().record(field.element).framework]
            .modifiers[index];
        let (contributions, raw) = self.world.reader().contributions(&[(field, index)], None)?;
        let how = match modifier.stack {
            Stack::Sum => "sum",
            Stack::Max => "largest",
            Stack::Min => "smallest",
            Stack::Typed => "sum of the types",
        };
        let mut reason = match raw {
            None => "modifier with no contribution".to_owned(),
            Some(raw) if value == raw.into() => format!("modifier: {how} is {raw}"),
            Some(raw) => format!(
                "modifier: {how} is {raw}, clamped to the total of {}",
                modifier.total
            ),
        };
        for condition in modifier.applies_when.iter() {
            reason.push_str(&format!("; applies when: {condition}"));
        }
        let parts = contributions
            .iter()
            .map(|contribution| self.contribution(contribution, &contributions, modifier));
        let parts = parts.collect::<Result<_>>()?;
        Ok(Explanation {
            place: modifier.location.place(),
            parts,
            ..Explanation::new(name, value, "modifier", reason)
        })
    }

    fn contribution(
        &mut self,
        contribution: &Contribution,
        all: &[Contribution],
        modifier: &Modifier,
    ) -> Result<Explanation> {
        let Contribution {
            label,
            amount,
            bonus_type,
            status,
            carrier,
            amount_from,
            location,
            timer,
        } = contribution;
        let clamped = amount.map(|amount| modifier.each.clamp(amount));
        let mut reasons = vec![match carrier {
            None => "effect".to_owned(),
            Some((entry, path)) if path.is_empty() || path == entry.id() => entry.id().to_owned(),
            Some((entry, path)) if path.split('/').any(|part| part == entry.id()) => path.clone(),
            Some((entry, path)) => format!("{} in {path}", entry.id()),
        }];
        if modifier.stack == Stack::Typed {
            reasons.push(bonus_type.clone());
        }
        if let Some(amount) = amount
            && clamped != Some(*amount)
        {
            reasons.push(format!("{amount} clamped to each of {}", modifier.each));
        }
        match status {
            Status::Applied => {}
            Status::Suppressed(other) => {
                reasons.push(format!("suppressed by {}", all[*other].label))
            }
            Status::Inactive(unmet) => reasons.push(format!("inactive: {unmet}")),
            Status::Conditional {
                amount: Some(amount),
                condition,
            } => reasons.push(format!("conditional {amount:+}: {condition}")),
            Status::Conditional {
                amount: None,
                condition,
            } => reasons.push(format!("conditional: {condition}")),
        }
        let mut parts = Vec::new();
        if let Some((element, key)) = amount_from {
            let (field, _) = self.world.reader().locate(element, key)?;
            stack::require_room()?;
            parts.push(stack::with_room(256 << 10, 4 << 20, || self.value(field))?);
        }
        // What a player has named keeps its name.
        let label = match carrier {
            Some((entry, _)) if self.world.reader().name_of(entry)?.as_ref() == label => {
                self.world.name(entry)
            }
            _ => self.world.project.word(label),
        };
        Ok(Explanation {
            status: Some(status.name()),
            until: timer.as_ref().map(|timer| self.world.time_left(timer)),
            place: location.as_ref().and_then(JsonLocation::place),
            parts,
            ..Explanation::new(
                label,
                clamped.unwrap_or(0).into(),
                "contribution",
                reasons.join(", "),
            )
        })
    }
}
