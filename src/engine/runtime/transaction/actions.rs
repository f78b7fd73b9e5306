//! Running actions, and other functions that may write.

use super::running::Transaction;
use crate::diagnostic::{Error, Result};
use crate::engine::runtime::read::too_deep;
use crate::engine::runtime::rule::Rule;
use crate::value::{Element, Value, Values};

impl Transaction<'_> {
    /// Runs an action, and gives its arguments with their defaults.
    pub fn run_action(&mut self, element: &Element, id: &str, given: &Values) -> Result<Values> {
        let rules = self.rules();
        let record = self.store().changeable(element)?;
        let framework = record.framework;
        let element = record.element.clone();
        let action = rules.frameworks[framework].action(id)?;
        if let Some(reason) = self.reader().unmet_requirement(&element, id, action)? {
            return Err(Error::refused(vec![reason]));
        }
        let arguments = self.reader().accept_arguments(&element, action, given)?;
        if let Some(&rule) = rules.blueprints[framework].actions.get(id) {
            self.execute(rule, &[element.into(), arguments.clone().into()])?;
        }
        Ok(arguments)
    }

    /// Calls a function for what it does, with as many of the arguments as it takes.
    pub fn execute(&mut self, rule: Rule, arguments: &[Value]) -> Result<()> {
        let rules = self.rules();
        let arguments = rules.arguments_taken(rule, arguments);
        self.one_level_deeper(rule, |this| rules.execute(this, rule, arguments))
    }

    /// The same for a function whose result counts.
    pub fn evaluate(&mut self, rule: Rule, arguments: &[Value]) -> Result<Value> {
        let rules = self.rules();
        let arguments = rules.arguments_taken(rule, arguments);
        self.one_level_deeper(rule, |this| rules.evaluate(this, rule, arguments))
    }

    /// Rhai counts calls anew in each script that is started from here, so these are counted here.
    fn one_level_deeper<T>(
        &mut self,
        rule: Rule,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let rules = self.rules();
        let limit = rules.limits.call_depth;
        if self.depth > limit {
            return Err(self
                .circle_of_events(limit)
                .unwrap_or_else(|| too_deep(limit))
                .into());
        }
        self.first_rule.get_or_insert(&rules.definition(rule).place);
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}
