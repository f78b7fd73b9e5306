//! What happens in the main run and at a stage, in which order.

use super::calls::Setback;
use super::world::{Scope, Turn};
use crate::qvs::phost::Stage;
use crate::qvs::program::rule::{AT_STAGE, Rule};
use crate::{Result, Value};

impl<'a> Turn<'a> {
    fn rules_that_are_on(&self) -> Vec<&'a Rule> {
        let rules = self.program.rules.iter();
        rules
            .filter(|rule| rule.is_on(&self.context.settings))
            .collect()
    }

    /// Fails only if the Q values or the sharing of slots do, without which there is no turn.
    pub fn play(&mut self) -> Result<()> {
        let rules = self.rules_that_are_on();
        self.answer_commands(&rules);
        for rule in &rules {
            self.hook(rule, "before_missions", None);
        }
        for rule in &rules {
            if let Some(mission) = &rule.mission {
                self.mission(rule, mission)?;
            }
            self.hook(rule, "during_missions", None);
        }
        for rule in &rules {
            self.hook(rule, "after_missions", None);
        }
        self.measure()?;
        if self.context.shares_slots() {
            self.share_slots()?;
        } else {
            self.return_ships()?;
        }
        for rule in &rules {
            self.hook(rule, "after_sharing", None);
        }
        Ok(())
    }

    pub fn play_stage(&mut self, stage: Stage) {
        let mut rules = self.rules_that_are_on();
        rules.retain(|rule| {
            self.program.has_function(&rule.path, AT_STAGE)
                && rule.stages().is_none_or(|stages| stages.contains(&stage))
        });
        if rules.is_empty() {
            self.report
                .notes
                .push(format!("No hook acts at the stage `{stage}`."));
        }
        for rule in rules {
            self.hook(rule, AT_STAGE, Some(stage));
        }
    }

    fn hook(&mut self, rule: &Rule, name: &str, stage: Option<Stage>) {
        let Some(game) = self
            .element("game", 1)
            .filter(|_| self.program.has_function(&rule.path, name))
        else {
            return;
        };
        let mut arguments = vec![Value::from(game)];
        arguments.extend(stage.map(|stage| stage.name().into()));
        if let Err(Setback::Refused(reason)) = self.call_rule(rule, name, &arguments, Scope::Game) {
            let (path, code) = (&rule.path, reason.code);
            let note = format!("`{name}` in `{path}` refused with {code}, so it changed nothing.");
            self.report.notes.push(note);
        }
    }
}
