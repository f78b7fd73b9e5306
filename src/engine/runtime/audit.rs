//! Judging a build: each step and each pick, as of its level.

use std::sync::Arc;

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, ErrorKind, Result, counted, quoted_list};
use crate::engine::framework::Levels;
use crate::engine::state::{Build, Held, Holdings, NOW, Slot};
use crate::value::{Element, Value, Values};

/// The parameters of the functions that `levels` names.
pub const STEP_PARAMETERS: [&str; 2] = ["self", "step"];

pub struct Problem {
    pub about: Decision,
    pub finding: Diagnostic,
}

#[derive(PartialEq)]
pub enum Decision {
    Step(usize, Arc<Values>),
    Pick(Arc<str>, Element),
}

impl Problem {
    pub fn is_among(&self, others: &[Self]) -> bool {
        others
            .iter()
            .any(|other| other.about == self.about && other.finding.code == self.finding.code)
    }
}

impl Machine<'_> {
    /// What is wrong with the steps and picks from a level on.
    pub(super) fn audit(&mut self, element: usize, from: usize) -> Result<Vec<Problem>> {
        let (build, holdings) = (
            self.store.record(element).build.clone(),
            self.holdings(element)?,
        );
        let mut problems = Vec::new();
        if let Some(levels) = &self.framework_of(element).levels {
            for (step, level) in build
                .steps
                .iter()
                .zip(1..)
                .filter(|(_, level)| *level >= from)
            {
                let finding = self.judge_step(element, &holdings, levels, level)?;
                problems.extend(finding.map(|finding| Problem {
                    about: Decision::Step(level, step.clone()),
                    finding,
                }));
            }
        }
        for slot in holdings
            .slots
            .iter()
            .filter(|slot| slot.level >= from && !build.picks(&slot.path).is_empty())
        {
            let room = self.room(element, &holdings, slot)?;
            for (position, pick) in build.picks(&slot.path).iter().enumerate() {
                let reason = match position < room {
                    true => self.judge_pick(element, &holdings, slot, pick, Some(position))?,
                    false => Some((
                        "TOO_MANY_PICKS",
                        format!("the slot has room for {}", counted(room, "pick")),
                    )),
                };
                problems
                    .extend(reason.map(|(code, reason)| pick_problem(slot, pick, code, &reason)));
            }
        }
        Ok(problems)
    }

    /// What is wrong with a whole build, as when the rules have changed.
    pub fn build_problems(&mut self, element: usize) -> Result<Vec<Diagnostic>> {
        Ok(self
            .audit(element, 0)?
            .into_iter()
            .map(|problem| problem.finding)
            .collect())
    }

    /// Runs `read` on the element with another build.
    pub(super) fn with_build<T>(
        &mut self,
        element: usize,
        build: Arc<Build>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.store.record(element).build == build {
            return read(self);
        }
        self.meter.charge(build.steps.len() + build.picks.len())?;
        let real = self.replace_build(element, build);
        let result = read(self);
        self.replace_build(element, real);
        result
    }

    /// The build without later levels, and without ongoing picks unless the level is `NOW`.
    fn build_as_of(&self, element: usize, holdings: &Holdings, level: usize) -> Build {
        let mut build = Build::clone(&self.store.record(element).build);
        build.steps.truncate(level);
        holdings
            .slots
            .iter()
            .filter(|slot| slot.level > level)
            .for_each(|slot| build.set_picks(&slot.path, Vec::new()));
        build
    }

    /// How many picks a slot takes.
    pub(super) fn room(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
    ) -> Result<usize> {
        let (choice, holder) = (slot.choice(), self.store.record(element).element.clone());
        let count = match choice.count.fixed() {
            Some(count) => count,
            None => {
                let build = self.build_as_of(element, holdings, slot.level).into();
                self.with_build(element, build, |machine| {
                    machine.amount(&choice.count, &holder, &holder, &choice.location)
                })?
            }
        };
        Ok(count.try_into().unwrap_or(0))
    }

    fn judge_step(
        &mut self,
        element: usize,
        holdings: &Holdings,
        levels: &Levels,
        level: usize,
    ) -> Result<Option<Diagnostic>> {
        let record = self.store.record(element);
        let (holder, framework, steps) = (
            record.element.clone(),
            record.framework,
            &record.build.steps,
        );
        let step = steps[level - 1].clone();
        let class = levels.class().and_then(|(key, _)| {
            step.get(key).filter(|class| {
                steps[..level - 1]
                    .iter()
                    .all(|earlier| earlier.get(key) != Some(class))
            })
        });
        let new_class = class
            .and_then(Value::as_element)
            .and_then(|class| self.framework_of(class.index()).preset(class.id()));
        let demanding = new_class.filter(|preset| !preset.requires.is_empty());
        if demanding.is_none() && levels.check.is_none() {
            return Ok(None);
        }
        let before = self.build_as_of(element, holdings, level - 1).into();
        let finding = self.with_build(element, before, |machine| {
            if let Some(preset) = demanding
                && let Some(unmet) =
                    machine.unmet(&preset.requires, &holder, &holder, &preset.location)?
            {
                return Ok(Some(
                    preset
                        .location
                        .key("requires")
                        .error("PREREQUISITE", format!("for `{}`, {unmet}", preset.id)),
                ));
            }
            let check = levels
                .check
                .as_ref()
                .map(|name| machine.rules.helper(framework, name, &STEP_PARAMETERS));
            let Some((script, function)) = check.transpose()? else {
                return Ok(None);
            };
            machine.is_judging = true;
            let result = machine.rules.scripts.execute(
                machine,
                script,
                function,
                &[holder.clone().into(), Value::Map(step.clone())],
            );
            machine.is_judging = false;
            match result {
                Err(refusal) if refusal.kind() == ErrorKind::Refused => {
                    Ok(refusal.into_diagnostics().pop())
                }
                other => other.map(|()| None),
            }
        })?;
        Ok(finding.map(|finding| Diagnostic {
            message: format!("level {level}: {}", finding.message),
            ..finding
        }))
    }

    /// The refusal's code and reason. `position` is the pick's place in the slot, or `None` if it is only considered.
    pub(super) fn judge_pick(
        &mut self,
        element: usize,
        holdings: &Holdings,
        slot: &Slot,
        pick: &Element,
        position: Option<usize>,
    ) -> Result<Option<(&'static str, String)>> {
        let (choice, framework) = (slot.choice(), self.framework_of(element));
        let is_listed = choice
            .options
            .as_ref()
            .is_none_or(|options| options.iter().any(|id| id == pick.id()));
        let preset = self.framework_of(pick.index()).preset(pick.id());
        let Some(preset) =
            preset.filter(|_| is_listed && framework.offered_in(choice) == pick.framework())
        else {
            let options = choice
                .options
                .as_ref()
                .map(|options| format!(", only {}", quoted_list(options)));
            return Ok(Some((
                "NOT_AN_OPTION",
                format!("the slot does not offer it{}", options.unwrap_or_default()),
            )));
        };
        let picks = self.store.record(element).build.picks(&slot.path);
        if choice.distinct && picks[..position.unwrap_or(picks.len())].contains(pick) {
            return Ok(Some((
                "ALREADY_HELD",
                "the slot's picks must differ".to_owned(),
            )));
        }
        self.meter.charge(1 + holdings.held.len() / 16)?;
        let into = choice
            .into
            .as_ref()
            .and_then(|key| framework.lists.get_index_of(key));
        // A grant at a later level does no harm. A pick there would be the one at fault, so this is no option.
        let is_rival =
            |held: &&Held| held.level <= slot.level || (position.is_none() && held.is_pick);
        let ways: Vec<&Held> = holdings
            .held
            .iter()
            .filter(|held| held.element == *pick && held.into == into)
            .filter(is_rival)
            .collect();
        if !preset.repeatable && ways.len() > usize::from(position.is_some()) {
            let other = ways
                .iter()
                .find(|held| held.under != slot.path)
                .unwrap_or(&ways[0]);
            let through = if other.under.is_empty() {
                "the start".to_owned()
            } else {
                format!("`{}`", other.under)
            };
            return Ok(Some((
                "ALREADY_HELD",
                format!("it is held already, from {through}"),
            )));
        }

        let holder = self.store.record(element).element.clone();
        let judge = |machine: &mut Self| {
            if let Some(list) = &choice.from
                && !machine.has_entry(&holder, list, pick)?
            {
                return Ok(Some(("NOT_AN_OPTION", format!("it is not in `{list}`"))));
            }
            if let Some(unmet) = machine.unmet(&choice.filter, pick, &holder, &choice.location)? {
                return Ok(Some(("NOT_AN_OPTION", format!("its {unmet}"))));
            }
            let unmet = machine.unmet(&preset.requires, &holder, &holder, &preset.location)?;
            Ok(unmet.map(|unmet| ("PREREQUISITE", unmet.to_string())))
        };
        if choice.from.is_none()
            && preset.requires.is_empty()
            && choice.filter.holder_operands().next().is_none()
        {
            return judge(self);
        }
        let mut build = self.build_as_of(element, holdings, slot.level);
        if let Some((picks, position)) = build.picks.get_mut(&*slot.path).zip(position) {
            picks.remove(position);
        }
        self.with_build(element, build.into(), judge)
    }
}

pub(super) fn pick_problem(slot: &Slot, pick: &Element, code: &str, reason: &str) -> Problem {
    let level = if [0, NOW].contains(&slot.level) {
        String::new()
    } else {
        format!("level {}: ", slot.level)
    };
    let finding = slot.choice().location.error(
        code,
        format!("{level}`{}` in `{}`: {reason}", pick.id(), slot.path),
    );
    Problem {
        about: Decision::Pick(slot.path.clone(), pick.clone()),
        finding,
    }
}
