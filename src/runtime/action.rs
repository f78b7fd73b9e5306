//! Running an action: all of its writes, or none.

use std::collections::BTreeMap;

use super::extension::Changed;
use super::list::not_in_list;
use super::machine::Machine;
use super::transaction::{Transaction, Undo};
use crate::diagnostic::{Diagnostic, Result};
use crate::framework::{Action, Choice, Framework, accept_all};
use crate::state::{Entry, Record, Request};
use crate::value::{Element, Value, Values};

impl Machine<'_> {
    /// `position` is the entry's place in the journal, and `faces` are a scenario's dice.
    pub fn act(
        &mut self,
        element: &Element,
        id: &str,
        given: &Values,
        position: usize,
        faces: Option<Vec<i64>>,
    ) -> Result<Entry> {
        let rules = self.rules;
        let record = self.store.changeable(element)?;
        let element = record.element.clone();
        let (framework, blueprint) = (&rules.frameworks[record.framework], &rules.blueprints[record.framework]);
        let arguments = self.arguments(&element, framework, id, framework.action(id)?, given)?;

        let mut transaction = Transaction::new(self.seed, position, faces);
        if let Some((script, &function)) = blueprint.script.zip(blueprint.actions.get(id)) {
            transaction =
                self.transact(transaction, script, function, &[element.clone().into(), arguments.clone().into()])?;
        }
        let Transaction { writes, rolls, said, .. } = transaction;
        Ok(Entry { element, request: Request::Action { id: id.to_owned(), arguments }, writes, rolls, said })
    }

    /// Calls a script's function with as many of the arguments as it takes, and commits all or nothing.
    pub fn transact(
        &mut self,
        transaction: Transaction,
        script: usize,
        function: usize,
        arguments: &[Value],
    ) -> Result<Transaction> {
        let rules = self.rules;
        let definition = &rules.scripts.outline(script).definitions[function];
        self.transaction = transaction;
        let result = rules.scripts.execute(
            self,
            script,
            function,
            &arguments[..definition.parameters.len().min(arguments.len())],
        );
        let verified = result.and_then(|()| {
            self.transaction.check_all_faces_used()?;
            Ok(self.verify_where(|_| true).map_err(|finding| finding.at(definition.place.clone()))?)
        });
        verified.inspect_err(|_| self.roll_back())?;
        Ok(std::mem::take(&mut self.transaction))
    }

    /// Lets the extension judge each living element that the transaction has stored values in.
    pub fn verify_where(&self, is_wanted: impl Fn(&Record) -> bool) -> Result<(), Diagnostic> {
        let Some(extension) = self.extension else { return Ok(()) };
        let mut changes = BTreeMap::new();
        for undo in &self.transaction.undo {
            if let Undo::Set { field, old, .. } = undo
                && is_wanted(self.store.record(field.element))
            {
                let record = self.store.record(field.element);
                let changed =
                    changes.entry(field.element).or_insert_with(|| Changed { record, before: BTreeMap::new() });
                changed.before.entry(record.key(field.slot)).or_insert(old);
            }
        }
        changes.values().filter(|changed| !changed.record.deleted).try_for_each(|changed| extension.verify(changed))
    }

    fn arguments(
        &mut self,
        element: &Element,
        framework: &Framework,
        id: &str,
        action: &Action,
        given: &Values,
    ) -> Result<Values> {
        let mut accepted = accept_all(&action.parameters, given, &action.choose.keys().collect::<Vec<_>>());
        for (key, choice) in &action.choose {
            match self.choose(element, framework, key, choice, given.get(key))? {
                Ok(chosen) => drop(accepted.values.insert(key.clone(), chosen.into())),
                Err(problem) => {
                    let spot = framework.spot.key("actions").key(id).key("choose").key(key);
                    accepted.problems.push((key.clone(), spot.mark(problem)));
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
        let of = framework.offered_by(choice).unwrap_or_default();
        let id = match given {
            Some(Value::Text(id)) => Some(&**id),
            Some(Value::Element(chosen)) if chosen.framework() == of => Some(chosen.id()),
            None | Some(Value::Null) => None,
            Some(other) => {
                return Ok(Err(Diagnostic::error(
                    "input.type",
                    format!("`{key}` must be a {of} or its id, not {}", other.quoted()),
                )));
            }
        };
        if let Some(found) = id.map(|id| self.find(of, id)).transpose()?.flatten()
            && choice.from.as_ref().map_or(Ok(true), |list| self.has_entry(element, list, &found))?
        {
            return Ok(Ok(found));
        }
        let problem = match (id, &choice.from) {
            (None, _) => Diagnostic::error("input.missing", format!("`{key}` needs a choice")),
            (Some(id), Some(list)) => not_in_list(list, id),
            (Some(id), None) => Diagnostic::error("input.option", format!("there is no {of} `{id}`")),
        };
        let offered = match &choice.from {
            Some(list) => self.entries(element, list)?,
            None => self.all(of)?,
        };
        Ok(Err(problem.suggest(id.unwrap_or_default(), offered.items().iter().map(Value::to_string))))
    }
}
