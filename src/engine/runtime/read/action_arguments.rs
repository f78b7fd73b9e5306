//! The parameters and choices of an action or a level: what is on offer, and what was given.

use super::lists::not_in_list;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::framework::{Action, Choice, accept_all};
use crate::value::{Element, Value, Values};

/// The element that was chosen, or why it cannot be.
type Chosen = Result<Element, Diagnostic>;

impl Reader<'_> {
    /// The arguments with their defaults, and with elements in place of ids. A refusal has every
    /// problem.
    pub fn accept_arguments(
        &mut self,
        element: &Element,
        action: &Action,
        given: &Values,
    ) -> Result<Values> {
        self.open(element)?;
        let choice_keys: Vec<&String> = action.choose.keys().collect();
        let mut accepted = accept_all(&action.parameters, given, &choice_keys);
        for (key, choice) in &action.choose {
            match self.choose(element, key, choice, given.get(key))? {
                Ok(chosen) => {
                    accepted.values.insert(key.clone(), chosen.into());
                }
                Err(problem) => {
                    let problem = action.location.key("choose").key(key).mark(problem);
                    accepted.problems.push((key.clone(), problem));
                }
            }
        }
        accepted.or_refuse()
    }

    fn choose(
        &mut self,
        element: &Element,
        key: &str,
        choice: &Choice,
        given: Option<&Value>,
    ) -> Result<Chosen> {
        let (_, framework) = self.open(element)?;
        let kind = framework.offered_by(choice).unwrap_or("combatant");
        let id = match given {
            Some(Value::Text(id)) => Some(&**id),
            Some(Value::Element(chosen)) if chosen.framework() == kind || choice.combatant => {
                Some(chosen.id())
            }
            None | Some(Value::Null) => None,
            Some(other) => {
                let message = format!("`{key}` must be a {kind} or its id, not {}", other.quoted());
                return Ok(Err(Diagnostic::error("input.type", message)));
            }
        };
        if let Some(id) = id
            && let Some(found) = self.find_on_offer(element, choice, kind, id)?
        {
            return Ok(Ok(found));
        }
        let problem = match (id, &choice.from) {
            (None, _) => Diagnostic::error("input.missing", format!("`{key}` needs a choice")),
            (Some(id), Some(list)) => not_in_list(list, id),
            (Some(id), None) => {
                Diagnostic::error("input.option", format!("there is no {kind} `{id}`"))
            }
        };
        let offered = self.on_offer(element, choice)?;
        let ids = offered.elements().map(Element::id);
        Ok(Err(problem.suggest(id.unwrap_or_default(), ids)))
    }

    fn find_on_offer(
        &mut self,
        element: &Element,
        choice: &Choice,
        framework: &str,
        id: &str,
    ) -> Result<Option<Element>> {
        let found = if choice.combatant {
            self.combatants().into_iter().find(|other| other.id() == id)
        } else {
            self.find(framework, id)?
        };
        if let (Some(found), Some(list)) = (&found, &choice.from)
            && !self.has_entry(element, list, found)?
        {
            return Ok(None);
        }
        Ok(found)
    }

    /// The elements that an action's choice offers.
    pub fn on_offer(&mut self, element: &Element, choice: &Choice) -> Result<Value> {
        match &choice.from {
            Some(list) => self.entries(element, list),
            None if choice.combatant => Ok(self.combatants().into_iter().collect()),
            None => self.all(choice.of.as_deref().unwrap_or_default()),
        }
    }
}
