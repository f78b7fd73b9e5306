//! Running actions, and other functions that may write.

use super::running::Transaction;
use crate::diagnostic::Result;
use crate::engine::runtime::read::{PreparedAction, too_deep};
use crate::engine::runtime::rule::Rule;
use crate::value::{Element, Value, Values};

impl Transaction<'_> {
    /// Runs an action, and gives its arguments with their defaults.
    pub fn run_action(&mut self, element: &Element, id: &str, given: &Values) -> Result<Values> {
        let action = self.reader().prepare_action(element, id, given)?;
        self.run_prepared(&action)?;
        Ok(action.arguments().clone())
    }

    pub fn run_prepared(&mut self, action: &PreparedAction) -> Result<()> {
        match action.rule {
            Some(rule) => self.execute(rule, &action.values),
            None => Ok(()),
        }
    }

    /// Calls a function for what it does, with as many of the arguments as it takes.
    pub fn execute(&mut self, rule: Rule, arguments: &[Value]) -> Result<()> {
        let scripts = &self.rules().scripts;
        let arguments = self.rules().arguments_taken(rule, arguments);
        let interpret = |this: &mut Self| {
            scripts.interpret_for_effect(this, rule.script, rule.function, arguments)
        };
        self.run_rule(rule, arguments, |this| {
            interpret(this).map(|()| Value::Null)
        })
        .map(drop)
    }

    /// The same for a function whose result counts.
    pub fn evaluate(&mut self, rule: Rule, arguments: &[Value]) -> Result<Value> {
        let scripts = &self.rules().scripts;
        let arguments = self.rules().arguments_taken(rule, arguments);
        self.run_rule(rule, arguments, |this| {
            scripts.interpret(this, rule.script, rule.function, arguments)
        })
    }

    /// Tries lowered code first. If that gives up, all that it has done is taken back, so the interpreter
    /// gets the same dice and the same budget.
    fn run_rule(
        &mut self,
        rule: Rule,
        arguments: &[Value],
        interpret: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let scripts = &self.rules().scripts;
        if let Some(tally) = scripts.tally(rule.script, rule.function) {
            tally.note_transaction();
        }
        let run = |this: &mut Self| {
            if this.is_repeating || !scripts.lowers() {
                return interpret(this);
            }
            let (checkpoint, spent) = (this.checkpoint(), this.writer.meter().spent());
            if let Some(result) = scripts.run_lowered(this, rule.script, rule.function, arguments) {
                return result;
            }
            this.roll_back_to(checkpoint);
            this.writer.meter().go_back_to(spent);
            this.is_repeating = true;
            let result = interpret(this);
            this.is_repeating = false;
            result
        };
        self.one_level_deeper(rule, |this| {
            scripts.measured(this, rule.script, rule.function, run)
        })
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
