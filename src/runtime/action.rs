//! Running an action: all of its writes, or none.

use super::list::not_in_list;
use super::machine::Machine;
use super::transaction::Transaction;
use crate::diagnostic::{Diagnostic, Result};
use crate::framework::{Action, Choice, Framework, accept_all};
use crate::state::{Entry, Request};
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

        self.transaction = Transaction::new(self.seed, position, faces);
        if let Some((script, &function)) = blueprint.script.zip(blueprint.actions.get(id)) {
            let arity = rules.scripts.outline(script).definitions[function].parameters.len();
            let passed = [element.clone().into(), arguments.clone().into()];
            let result = rules.scripts.execute(self, script, function, &passed[..arity]);
            result.and_then(|()| Ok(self.transaction.check_all_faces_used()?)).inspect_err(|_| self.roll_back())?;
        }
        let Transaction { writes, rolls, said, .. } = std::mem::take(&mut self.transaction);
        Ok(Entry { element, request: Request::Action { id: id.to_owned(), arguments }, writes, rolls, said })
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
