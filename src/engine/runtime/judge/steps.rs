//! Judging a whole build, and each of its steps.

use std::sync::Arc;

use super::builds::Judge;
use super::problem::{Decision, Problem};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::engine::framework::{Levels, Preset};
use crate::engine::runtime::read::Caller;
use crate::engine::state::{Build, Holdings};
use crate::value::{Value, Values};

/// The parameters of the functions that `levels` names.
pub const STEP_PARAMETERS: [&str; 2] = ["self", "step"];

impl<'a> Judge<'a> {
    /// What is wrong with the steps and picks from a level on.
    pub fn problems(&mut self, element: usize, from: usize) -> Result<Vec<Problem>> {
        let build = self.record(element).build.clone();
        let holdings = self.reader().holdings(element)?;
        let mut problems = Vec::new();
        if let Some(levels) = &self.framework_of(element).levels {
            for level in from.max(1)..=build.steps.len() {
                if let Some(finding) = self.step_problem(element, &holdings, levels, level)? {
                    let about = Decision::Step(level, build.steps[level - 1].clone());
                    problems.push(Problem { about, finding });
                }
            }
        }
        for slot in holdings.slots.iter().filter(|slot| slot.level >= from) {
            problems.extend(self.slot_problems(element, &holdings, slot)?);
        }
        Ok(problems)
    }

    /// Holds a step against the element as it was just before it.
    fn step_problem(
        &mut self,
        element: usize,
        holdings: &Holdings,
        levels: &Levels,
        level: usize,
    ) -> Result<Option<Diagnostic>> {
        let build = self.record(element).build.clone();
        let new_class = self.class_begun_at(&build, levels, level);
        let demanding_class = new_class.filter(|class| !class.requires.is_empty());
        if demanding_class.is_none() && levels.check.is_none() {
            return Ok(None);
        }
        let before = self.build_as_of(element, holdings, level - 1);
        let mut problem = self.with_build(element, Arc::new(before), |judge| {
            if let Some(class) = demanding_class
                && let Some(problem) = judge.unmet_prerequisite(element, class)?
            {
                return Ok(Some(problem));
            }
            match &levels.check {
                Some(name) => judge.refusal_of(name, element, &build.steps[level - 1]),
                None => Ok(None),
            }
        })?;
        if let Some(problem) = &mut problem {
            problem.message = format!("level {level}: {}", problem.message);
        }
        Ok(problem)
    }

    /// The class of a step, if no earlier step has it.
    fn class_begun_at(&self, build: &Build, levels: &Levels, level: usize) -> Option<&'a Preset> {
        let (key, _) = levels.class()?;
        let class = build.steps[level - 1].get(key)?;
        let earlier = &build.steps[..level - 1];
        if earlier.iter().any(|step| step.get(key) == Some(class)) {
            return None;
        }
        let class = class.as_element()?;
        self.framework_of(class.index()).preset(class.id())
    }

    fn unmet_prerequisite(&mut self, element: usize, class: &Preset) -> Result<Option<Diagnostic>> {
        let mut reader = self.reader();
        let holder = reader.handle(element);
        let unmet = reader.unmet(&class.requires, holder, holder, &class.location)?;
        Ok(unmet.map(|unmet| {
            let message = format!("for `{}`, {unmet}", class.id);
            class
                .location
                .key("requires")
                .error("PREREQUISITE", message)
        }))
    }

    /// Runs the levels' `check` function on a step.
    fn refusal_of(
        &mut self,
        function: &str,
        element: usize,
        step: &Arc<Values>,
    ) -> Result<Option<Diagnostic>> {
        let rules = self.rules();
        let record = self.record(element);
        let rule = rules.helper(record.framework, function, &STEP_PARAMETERS)?;
        let arguments = [record.element.clone().into(), Value::Map(step.clone())];
        let mut reader = self.reader().on_behalf_of(Caller::Check);
        match rules.execute_pure(&mut reader, rule, &arguments) {
            Ok(()) => Ok(None),
            Err(error) if error.kind() == ErrorKind::Refused => Ok(error.into_diagnostics().pop()),
            Err(error) => Err(error),
        }
    }
}
