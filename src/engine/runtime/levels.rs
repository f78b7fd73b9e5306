//! Adding, changing and cutting the steps of a build.

use super::audit::STEP_PARAMETERS;
use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result, counted};
use crate::engine::framework::{LEVEL, Levels};
use crate::engine::state::{Change, numbered};
use crate::value::{Element, Value, Values};

impl<'a> Machine<'a> {
    /// An element's index, its framework's levels, and how many it has taken.
    fn levels(&self, element: &Element) -> Result<(usize, &'a Levels, usize), Diagnostic> {
        let (index, framework) = self.open(element)?;
        Ok((
            index,
            framework.levels()?,
            self.store.record(index).build.steps.len(),
        ))
    }

    /// Gives the number of the new step.
    pub fn add_level(&mut self, element: &Element, decisions: &Values) -> Result<usize> {
        let (_, levels, taken) = self.levels(element)?;
        if let Some(max) = levels.max.filter(|max| taken as u64 >= *max) {
            let refusal = levels
                .decisions
                .location
                .key("max")
                .error("LEVEL_CAP", format!("level {max} is the highest"));
            return Err(Error::refused(vec![refusal]));
        }
        let step = self.arguments(element, &levels.decisions, decisions)?;
        self.take_level(element, taken + 1, step)
            .map(|()| taken + 1)
    }

    /// Changes the decisions that are named. A step that stays the same keeps its dice.
    pub fn change_level(
        &mut self,
        element: &Element,
        level: i64,
        changes: &Values,
    ) -> Result<usize> {
        let (index, levels, taken) = self.levels(element)?;
        let level = existing(level, 1, taken)?;
        let mut old = Values::clone(&self.store.record(index).build.steps[level - 1]);
        old.retain(|key, _| levels.decisions.argument_names().any(|name| name == key));
        let step = self.arguments(
            element,
            &levels.decisions,
            &old.clone().into_iter().chain(changes.clone()).collect(),
        )?;
        if step != old {
            self.take_level(element, level, step)?;
        }
        Ok(level)
    }

    pub fn cut_levels(&mut self, element: &Element, kept: i64) -> Result<()> {
        let (_, _, taken) = self.levels(element)?;
        match existing(kept, 0, taken)? {
            level if level < taken => self.write(element, Change::LevelCut { level }),
            _ => Ok(()),
        }
    }

    fn take_level(&mut self, element: &Element, level: usize, mut step: Values) -> Result<()> {
        let (index, levels, _) = self.levels(element)?;
        if let Some((key, of)) = levels.class() {
            let no_preset = |finding| {
                Error::refused(vec![Diagnostic {
                    code: "input.option".to_owned(),
                    ..finding
                }])
            };
            self.preset(of, step.get(key).unwrap_or(&Value::Null))
                .map_err(no_preset)?;
        }
        if let Some(name) = &levels.take {
            let rules = self.rules;
            let (script, function) =
                rules.helper(self.store.record(index).framework, name, &STEP_PARAMETERS)?;
            let arguments = [element.clone().into(), numbered(&step, level)];
            match self.nested(|machine| {
                rules
                    .scripts
                    .evaluate(machine, script, function, &arguments)
            })? {
                Value::Null => {}
                Value::Map(more)
                    if more
                        .keys()
                        .all(|key| key != LEVEL && !step.contains_key(key)) =>
                {
                    step.extend(Values::clone(&more))
                }
                other => {
                    let message = format!(
                        "`{name}` gives nothing, or a map of keys that the step does not have, not {}",
                        other.quoted()
                    );
                    let place = rules.definition((script, function)).place.clone();
                    return Err(Diagnostic::error("script.value", message).at(place).into());
                }
            }
        }
        self.write(
            element,
            Change::LevelSet {
                level,
                step: step.into(),
            },
        )
    }

    /// The levels that an element has in a class.
    pub(super) fn levels_in(&mut self, element: &Element, class: &Value) -> Result<i64> {
        let (index, levels, _) = self.levels(element)?;
        let no_class = || {
            Diagnostic::error(
                "reference.levels",
                format!("the levels of `{}` choose no class", element.framework()),
            )
        };
        let (_, of) = levels.class().ok_or_else(no_class)?;
        let is_it = |known: &Element| {
            class
                .as_element()
                .map_or(class.as_text() == Some(known.id()), |class| class == known)
        };
        match self
            .holdings(index)?
            .classes
            .iter()
            .find(|(known, _)| is_it(known))
        {
            Some((_, levels)) => Ok(*levels as i64),
            None if class
                .as_text()
                .is_some_and(|id| self.rules.frameworks[of].preset(id).is_some()) =>
            {
                Ok(0)
            }
            None => Ok(self.preset(of, class).map(|_| 0)?),
        }
    }
}

fn existing(level: i64, lowest: usize, taken: usize) -> Result<usize> {
    usize::try_from(level)
        .ok()
        .filter(|level| (lowest..=taken).contains(level))
        .ok_or_else(|| {
            let message = format!(
                "there is no level {level}: the build has {}",
                counted(taken, "level")
            );
            Error::refused(vec![Diagnostic::error("NO_SUCH_LEVEL", message)])
        })
}
