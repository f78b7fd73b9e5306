//! Calls of `inherited`, and of actions that an extension has overridden.

use super::reader::{Caller, Reader, Traced};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::rule::Rule;
use crate::engine::script::{Dispatch, FirstArgument, Role};
use crate::value::{Value, Values};

impl Reader<'_> {
    /// The function that a call in a script means, and the arguments that it gets.
    pub fn resolve(
        &mut self,
        script: usize,
        call: Dispatch,
        given: &[Value],
    ) -> Result<(Rule, Vec<Value>)> {
        let (rule, mut arguments) = match call {
            Dispatch::Inherited(function) => self.inherited(Rule { script, function }, given)?,
            Dispatch::Action(function) => (
                self.action(Rule { script, function }, given),
                given.to_vec(),
            ),
        };
        // An override may take the action's arguments, although the caller had none to give.
        arguments.resize_with(self.rules.definition(rule).parameters.len(), || {
            Values::new().into()
        });
        Ok((rule, arguments))
    }

    /// Makes such a call for a pure function.
    pub(super) fn call_dispatched(
        &mut self,
        script: usize,
        call: Dispatch,
        given: &[Value],
    ) -> Result<Value> {
        let rules = self.rules;
        if let Dispatch::Action(_) = call {
            if self.action_depth > rules.limits.call_depth {
                return Err(too_deep(rules.limits.call_depth).into());
            }
            let (rule, arguments) = self.resolve(script, call, given)?;
            self.action_depth += 1;
            let result = rules.evaluate(self, rule, &arguments);
            self.action_depth -= 1;
            return result;
        }
        // What the function beneath reads is traced apart, so that an explanation shows each link.
        let is_traced = self.cache.evaluating().len() == 1;
        let before = self
            .trace
            .as_mut()
            .filter(|_| is_traced)
            .map(std::mem::take);
        let (rule, arguments) = self.resolve(script, call, given)?;
        let value = rules.evaluate(self, rule, &arguments)?;
        if let (Some(before), Some(trace)) = (before, &mut self.trace) {
            let parts = std::mem::replace(trace, before);
            trace.push(Traced::Inherited {
                rule,
                value: value.clone(),
                parts,
            });
        }
        Ok(value)
    }

    /// The function that the element's framework has in place of an action.
    fn action(&self, written: Rule, given: &[Value]) -> Rule {
        let element = given.first().and_then(Value::as_element);
        match element.and_then(|element| self.store.resolve(element)) {
            Some(record) => self.rules.blueprints[record.framework]
                .overridden
                .topmost(written),
            None => written,
        }
    }

    fn inherited(&mut self, above: Rule, given: &[Value]) -> Result<(Rule, Vec<Value>)> {
        let rules = self.rules;
        let role = rules.definition(above).role;
        if let (Role::Constructor, Caller::Constructor { framework, .. }) = (role, self.caller) {
            return Ok((rules.beneath(framework, above, None)?.rule, given.to_vec()));
        }
        let subject = if role == Role::Ledger {
            given.last()
        } else {
            given.first()
        };
        let element = subject.and_then(Value::as_element);
        let (Some(element), Some(record)) =
            (element, element.and_then(|it| self.store.resolve(it)))
        else {
            let message =
                "`inherited` needs the function's own arguments, with `self` in its place";
            return Err(Diagnostic::error("script.arguments", message).into());
        };
        let beneath = rules.beneath(record.framework, above, given.first())?;
        if role != Role::Ledger {
            return Ok((beneath.rule, given.to_vec()));
        }
        let first = match rules.first_argument(record.framework, above, given.len(), beneath) {
            FirstArgument::Nothing => None,
            FirstArgument::Given => given.first().cloned(),
            FirstArgument::Key(key) => Some(key.clone()),
            FirstArgument::Stored(field) => Some(self.read_stored(element, field)?),
        };
        Ok((
            beneath.rule,
            first.into_iter().chain([element.clone().into()]).collect(),
        ))
    }
}

pub fn too_deep(limit: usize) -> Diagnostic {
    let message = format!("actions start each other deeper than the limit of {limit}");
    Diagnostic::error("limit.call-depth", message)
}
