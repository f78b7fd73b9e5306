//! Adding, changing and cutting the steps of a build.

use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Error, Result, counted};
use crate::engine::framework::{LEVEL, Levels};
use crate::engine::runtime::judge::STEP_PARAMETERS;
use crate::engine::state::{Change, numbered};
use crate::value::{Element, Value, Values};

impl<'a> Transaction<'a> {
    /// What an element's framework says of levels, and how many the element has taken.
    fn levels(&self, element: &Element) -> Result<(&'a Levels, usize), Diagnostic> {
        let (index, framework) = self.open(element)?;
        let taken = self.store().record(index).build.steps.len();
        Ok((framework.levels()?, taken))
    }

    /// Gives the number of the new step.
    pub fn add_level(&mut self, element: &Element, given: &Values) -> Result<usize> {
        let (levels, taken) = self.levels(element)?;
        let decisions = &levels.decisions;
        if let Some(max) = levels.max
            && taken as u64 >= max
        {
            let location = decisions.location.key("max");
            let reason = location.error("LEVEL_CAP", format!("level {max} is the highest"));
            return Err(Error::refused(vec![reason]));
        }
        let step = self.reader().accept_arguments(element, decisions, given)?;
        self.take_level(element, taken + 1, step)?;
        Ok(taken + 1)
    }

    /// Changes the decisions that are named. A step that stays the same keeps its dice.
    pub fn change_level(
        &mut self,
        element: &Element,
        level: i64,
        changes: &Values,
    ) -> Result<usize> {
        let (levels, taken) = self.levels(element)?;
        let decisions = &levels.decisions;
        let level = existing_level(level, 1, taken)?;
        let mut old = Values::clone(&self.store().living(element)?.build.steps[level - 1]);
        old.retain(|key, _| decisions.argument_names().any(|name| name == key));
        let mut given = old.clone();
        given.extend(changes.clone());
        let step = self.reader().accept_arguments(element, decisions, &given)?;
        if step != old {
            self.take_level(element, level, step)?;
        }
        Ok(level)
    }

    pub fn cut_levels(&mut self, element: &Element, kept: i64) -> Result<()> {
        let (_, taken) = self.levels(element)?;
        let level = existing_level(kept, 0, taken)?;
        if level < taken {
            self.write(element, Change::LevelCut { level })?;
        }
        Ok(())
    }

    fn take_level(&mut self, element: &Element, level: usize, mut step: Values) -> Result<()> {
        let (levels, _) = self.levels(element)?;
        if let Some((key, framework)) = levels.class() {
            let class = step.get(key).unwrap_or(&Value::Null);
            if let Err(mut reason) = self.reader().preset(framework, class) {
                reason.code = "input.option".to_owned();
                return Err(Error::refused(vec![reason]));
            }
        }
        if let Some(function) = &levels.take {
            let added = self.run_take(function, element, level, &step)?;
            step.extend(added);
        }
        let step = step.into();
        self.write(element, Change::LevelSet { level, step })
    }

    /// Runs the levels' `take` function, and gives the keys that it adds to the step.
    fn run_take(
        &mut self,
        function: &str,
        element: &Element,
        level: usize,
        step: &Values,
    ) -> Result<Values> {
        let rules = self.rules();
        let framework = self.store().living(element)?.framework;
        let rule = rules.helper(framework, function, &STEP_PARAMETERS)?;
        let is_new = |key: &String| key != LEVEL && !step.contains_key(key);
        match self.evaluate(rule, &[element.clone().into(), numbered(step, level)])? {
            Value::Null => Ok(Values::new()),
            Value::Map(added) if added.keys().all(is_new) => Ok(Values::clone(&added)),
            other => {
                let message = format!(
                    "`{function}` gives nothing, or a map of keys that the step does not have, \
                     not {}",
                    other.quoted()
                );
                let finding = Diagnostic::error("script.value", message);
                Err(finding.at(rules.definition(rule).place.clone()).into())
            }
        }
    }
}

fn existing_level(level: i64, lowest: usize, taken: usize) -> Result<usize> {
    match usize::try_from(level) {
        Ok(level) if (lowest..=taken).contains(&level) => Ok(level),
        _ => {
            let levels = counted(taken, "level");
            let message = format!("there is no level {level}: the build has {levels}");
            Err(Error::refuse("NO_SUCH_LEVEL", message))
        }
    }
}
