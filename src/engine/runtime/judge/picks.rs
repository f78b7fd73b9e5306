//! Judging the picks of a slot.

use std::sync::Arc;

use super::builds::Judge;
use super::problem::Problem;
use crate::diagnostic::{Result, counted, quoted_list};
use crate::engine::framework::{ContentChoice, Preset};
use crate::engine::state::{Held, Holdings, Slot};
use crate::value::Element;

/// A refusal's code, and its reason.
type Objection = (&'static str, String);

impl<'a> Judge<'a> {
    pub(super) fn slot_problems(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
    ) -> Result<Vec<Problem>> {
        let build = self.record(element).build.clone();
        let picks = build.picks(&slot.path);
        let mut problems = Vec::new();
        if picks.is_empty() {
            return Ok(problems);
        }
        let room = self.room(element, holdings, slot)?;
        for (position, pick) in picks.iter().enumerate() {
            let objection = if position < room {
                self.objection_to(element, holdings, slot, pick, Some(position))?
            } else {
                let reason = format!("the slot has room for {}", counted(room, "pick"));
                Some(("TOO_MANY_PICKS", reason))
            };
            if let Some((code, reason)) = objection {
                problems.push(Problem::of_pick(slot, pick, code, &reason));
            }
        }
        Ok(problems)
    }

    /// Why a slot cannot have a pick. `position` is the pick's place in the slot, or `None` if it
    /// is only being considered.
    pub fn objection_to(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
        pick: &Element,
        position: Option<usize>,
    ) -> Result<Option<Objection>> {
        let choice = slot.choice();
        let Some(preset) = self.offered_preset(element, choice, pick) else {
            let only = match &choice.options {
                Some(options) => format!(", only {}", quoted_list(options)),
                None => String::new(),
            };
            let reason = format!("the slot does not offer it{only}");
            return Ok(Some(("NOT_AN_OPTION", reason)));
        };
        let picks = self.record(element).build.picks(&slot.path);
        if choice.distinct && picks[..position.unwrap_or(picks.len())].contains(pick) {
            let reason = "the slot's picks must differ".to_owned();
            return Ok(Some(("ALREADY_HELD", reason)));
        }
        self.reader().charge(1 + holdings.held.len() / 16)?;
        if !preset.repeatable
            && let Some(source) = self.other_source(element, holdings, slot, pick, position)
        {
            let reason = format!("it is held already, from {source}");
            return Ok(Some(("ALREADY_HELD", reason)));
        }

        let looks_at_holder =
            choice.from.is_some() || !preset.requires.is_empty() || choice.filter.reads_holder();
        if !looks_at_holder {
            return self.unmet_condition(element, choice, pick, preset);
        }
        // A pick must not meet its own conditions, nor may anything from a later level.
        let mut build = self.build_as_of(element, holdings, slot.level);
        if let (Some(picks), Some(position)) = (build.picks.get_mut(&*slot.path), position) {
            picks.remove(position);
        }
        self.with_build(element, Arc::new(build), |judge| {
            judge.unmet_condition(element, choice, pick, preset)
        })
    }

    fn offered_preset(
        &self,
        element: usize,
        choice: &ContentChoice,
        pick: &Element,
    ) -> Option<&'a Preset> {
        let options = choice.options.as_ref();
        let is_listed = options.is_none_or(|options| options.iter().any(|id| id == pick.id()));
        if !is_listed || self.framework_of(element).offered_in(choice) != pick.framework() {
            return None;
        }
        self.framework_of(pick.index()).preset(pick.id())
    }

    /// Where else the element has a pick from, in words.
    fn other_source(
        &self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
        pick: &Element,
        position: Option<usize>,
    ) -> Option<String> {
        let lists = &self.framework_of(element).lists;
        let into = slot.choice().into.as_ref();
        let into = into.and_then(|key| lists.get_index_of(key));
        // A grant at a later level does no harm. A pick at a later level would become invalid, so
        // it rules out a new pick here, but is no fault of one that is here already.
        let is_rival = |held: &&Held| {
            held.element == *pick
                && held.into == into
                && (held.level <= slot.level || (position.is_none() && held.is_pick))
        };
        let rivals: Vec<&Held> = holdings.held.iter().filter(is_rival).collect();
        // A pick that is in the slot is one of them itself.
        if rivals.len() <= usize::from(position.is_some()) {
            return None;
        }
        let elsewhere = rivals.iter().find(|held| held.under != slot.path);
        Some(match &*elsewhere.unwrap_or(&rivals[0]).under {
            "" => "the start".to_owned(),
            path => format!("`{path}`"),
        })
    }

    /// Checks the slot's `from` and `where`, and the preset's `requires`.
    fn unmet_condition(
        &mut self,
        element: usize,
        choice: &ContentChoice,
        pick: &Element,
        preset: &Preset,
    ) -> Result<Option<Objection>> {
        let mut reader = self.reader();
        let holder = reader.handle(element);
        if let Some(list) = &choice.from
            && !reader.has_entry(holder, list, pick)?
        {
            return Ok(Some(("NOT_AN_OPTION", format!("it is not in `{list}`"))));
        }
        if let Some(unmet) = reader.unmet(&choice.filter, pick, holder, &choice.location)? {
            return Ok(Some(("NOT_AN_OPTION", format!("its {unmet}"))));
        }
        let unmet = reader.unmet(&preset.requires, holder, holder, &preset.location)?;
        Ok(unmet.map(|unmet| ("PREREQUISITE", unmet.to_string())))
    }
}
