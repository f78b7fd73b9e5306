//! Running an action: all of its writes, or none.

use std::collections::BTreeMap;

use super::extension::Changed;
use super::list::not_in_list;
use super::machine::Machine;
use super::transaction::{Transaction, Undo};
use crate::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::engine::framework::{Action, Choice, Framework, accept_all};
use crate::engine::state::Record;
use crate::value::{Element, Value, Values};

impl Machine<'_> {
    /// Runs an action within the transaction, and gives its arguments with their defaults.
    pub fn run_action(&mut self, element: &Element, id: &str, given: &Values) -> Result<Values> {
        let rules = self.rules;
        let record = self.store.changeable(element)?;
        let (element, framework) = (record.element.clone(), record.framework);
        let arguments = self.arguments(&element, rules.frameworks[framework].action(id)?, given)?;
        if let Some(&(script, function)) = rules.blueprints[framework].actions.get(id) {
            self.nested(|machine| {
                machine.call(
                    script,
                    function,
                    &[element.into(), arguments.clone().into()],
                )
            })?;
        }
        Ok(arguments)
    }

    /// Rhai counts calls anew in each script that the host starts, so these are counted here.
    pub(super) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let limit = self.rules.limits.call_depth;
        if self.nested_actions > limit {
            let message = format!("actions start each other deeper than the limit of {limit}");
            return Err(Diagnostic::error("limit.call-depth", message).into());
        }
        self.nested_actions += 1;
        let result = run(self);
        self.nested_actions -= 1;
        result
    }

    /// Calls a script's function with as many of the arguments as it takes.
    fn call(&mut self, script: usize, function: usize, arguments: &[Value]) -> Result<()> {
        let rules = self.rules;
        let definition = &rules.scripts.outline(script).definitions[function];
        rules.scripts.execute(
            self,
            script,
            function,
            &arguments[..definition.parameters.len().min(arguments.len())],
        )
    }

    /// Does some work as a transaction, and commits all of it or nothing.
    pub fn commit<T>(
        &mut self,
        transaction: Transaction,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Transaction)> {
        *self.transaction = transaction;
        let result = work(self).and_then(|result| {
            self.settle()?;
            self.transaction.check_all_faces_used()?;
            Ok(result)
        });
        Ok((
            result.inspect_err(|_| self.roll_back())?,
            self.transaction.take(),
        ))
    }

    /// The same for a script's function, whose writes the extension judges.
    pub fn transact(
        &mut self,
        transaction: Transaction,
        script: usize,
        function: usize,
        arguments: &[Value],
    ) -> Result<Transaction> {
        let place = &self.rules.scripts.outline(script).definitions[function].place;
        let committed = self.commit(transaction, |machine| {
            machine.call(script, function, arguments)?;
            Ok(machine
                .verify_where(|_| true)
                .map_err(|finding| finding.at(place.clone()))?)
        });
        committed.map(|((), transaction)| transaction)
    }

    /// Whether some work would be committed rather than refused. Nothing of it stays.
    pub fn allows(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<bool> {
        let outer = std::mem::take(&mut self.transaction);
        let result = work(self).and_then(|()| self.settle());
        self.roll_back();
        self.transaction = outer;
        match result {
            Err(error) if error.kind() == ErrorKind::Refused => Ok(false),
            other => other.map(|()| true),
        }
    }

    /// Lets the transaction give up picks that no longer fit.
    pub fn drop_invalid_picks(&mut self) {
        self.transaction.unsettled.drops_invalid_picks = true;
    }

    /// Lets the extension judge each living element that the transaction has stored values in.
    pub fn verify_where(&self, is_wanted: impl Fn(&Record) -> bool) -> Result<(), Diagnostic> {
        let Some(extension) = self.extension else {
            return Ok(());
        };
        let mut changes = BTreeMap::new();
        for undo in &self.transaction.undo {
            if let Undo::Set { field, old, .. } = undo
                && is_wanted(self.store.record(field.element))
            {
                let record = self.store.record(field.element);
                let changed = changes.entry(field.element).or_insert_with(|| Changed {
                    record,
                    before: BTreeMap::new(),
                });
                changed.before.entry(record.key(field.slot)).or_insert(old);
            }
        }
        changes
            .values()
            .filter(|changed| !changed.record.deleted)
            .try_for_each(|changed| extension.verify(changed))
    }

    pub(super) fn arguments(
        &mut self,
        element: &Element,
        action: &Action,
        given: &Values,
    ) -> Result<Values> {
        let framework = self.open(element)?.1;
        let mut accepted = accept_all(
            &action.parameters,
            given,
            &action.choose.keys().collect::<Vec<_>>(),
        );
        for (key, choice) in &action.choose {
            match self.choose(element, framework, key, choice, given.get(key))? {
                Ok(chosen) => drop(accepted.values.insert(key.clone(), chosen.into())),
                Err(problem) => {
                    let location = action.location.key("choose").key(key);
                    accepted
                        .problems
                        .push((key.clone(), location.mark(problem)));
                }
            }
        }
        accepted.or_refuse()
    }

    /// The element that was chosen, by handle or by id, or why it is not on offer.
    fn choose(
        &mut self,
        element: &Element,
        framework: &Framework,
        key: &str,
        choice: &Choice,
        given: Option<&Value>,
    ) -> Result<Result<Element, Diagnostic>> {
        let of = framework.offered_by(choice).unwrap_or("combatant");
        let id = match given {
            Some(Value::Text(id)) => Some(&**id),
            Some(Value::Element(chosen)) if chosen.framework() == of || choice.combatant => {
                Some(chosen.id())
            }
            None | Some(Value::Null) => None,
            Some(other) => {
                return Ok(Err(Diagnostic::error(
                    "input.type",
                    format!("`{key}` must be a {of} or its id, not {}", other.quoted()),
                )));
            }
        };
        let found = match id {
            Some(id) if choice.combatant => self
                .combatants()
                .into_iter()
                .find(|combatant| combatant.id() == id),
            Some(id) => self.find(of, id)?,
            None => None,
        };
        if let Some(found) = found
            && choice
                .from
                .as_ref()
                .map_or(Ok(true), |list| self.has_entry(element, list, &found))?
        {
            return Ok(Ok(found));
        }
        let problem = match (id, &choice.from) {
            (None, _) => Diagnostic::error("input.missing", format!("`{key}` needs a choice")),
            (Some(id), Some(list)) => not_in_list(list, id),
            (Some(id), None) => {
                Diagnostic::error("input.option", format!("there is no {of} `{id}`"))
            }
        };
        let offered = self.on_offer(element, choice)?;
        Ok(Err(problem.suggest(
            id.unwrap_or_default(),
            offered.items().iter().map(Value::to_string),
        )))
    }

    /// The elements that an action's choice offers.
    pub fn on_offer(&mut self, element: &Element, choice: &Choice) -> Result<Value> {
        Ok(match &choice.from {
            Some(list) => self.entries(element, list)?,
            None if choice.combatant => self.combatants().into_iter().collect(),
            None => self.all(choice.of.as_deref().unwrap_or_default())?,
        })
    }
}
