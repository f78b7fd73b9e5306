//! The parameters and choices of an action or a level: what is on offer, and what was given.

use super::fields::read_at;
use super::lists::not_in_list;
use super::reader::Reader;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::{Action, Choice, Input, accept_all};
use crate::engine::runtime::rule::Rule;
use crate::value::{Element, Value, Values};

/// What was chosen, or why it cannot be.
type Chosen = Result<Value, Diagnostic>;

/// An action whose requirement is met, with the arguments that it has accepted.
pub struct PreparedAction {
    pub rule: Option<Rule>,
    /// The element, and the map of its arguments.
    pub values: [Value; 2],
}

impl PreparedAction {
    pub fn arguments(&self) -> &Values {
        static NONE: Values = Values::new();
        self.values[1].as_map().unwrap_or(&NONE)
    }
}

impl Reader<'_> {
    pub fn prepare_action(
        &mut self,
        element: &Element,
        id: &str,
        given: &Values,
    ) -> Result<PreparedAction> {
        let record = self.store.changeable(element)?;
        let action = self.rules.frameworks[record.framework].action(id)?;
        if let Some(reason) = self.unmet_requirement(&record.element, id, action)? {
            return Err(Error::refused(vec![reason]));
        }
        let arguments = self.accept_arguments(&record.element, action, given)?;
        Ok(PreparedAction {
            rule: self.rules.blueprints[record.framework]
                .actions
                .get(id)
                .copied(),
            values: [record.element.clone().into(), arguments.into()],
        })
    }

    /// Why an element cannot take an action at all, whatever its arguments.
    pub fn unmet_requirement(
        &mut self,
        element: &Element,
        id: &str,
        action: &Action,
    ) -> Result<Option<Diagnostic>> {
        let unmet = self.unmet(&action.requires, element, element, &action.location)?;
        Ok(unmet.map(|unmet| {
            action
                .location
                .key("requires")
                .error("PREREQUISITE", format!("for `{id}`, {unmet}"))
        }))
    }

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
        for (key, parameter) in &action.parameters {
            if let Some(value) = accepted.values.get(key)
                && let Some(options) = self.options_in_field(element, parameter)?
                && let Err(problem) =
                    Input::of_type(parameter.value_type, None, None, Some(options))
                        .check_option(key, value)
            {
                accepted
                    .problems
                    .push((key.clone(), parameter.location.mark(problem)));
            }
        }
        for (key, choice) in &action.choose {
            match self.choose(element, key, choice, given.get(key))? {
                Ok(chosen) => {
                    accepted.values.insert(key.clone(), chosen);
                }
                Err(problem) => {
                    let problem = action.location.key("choose").key(key).mark(problem);
                    accepted.problems.push((key.clone(), problem));
                }
            }
        }
        accepted.or_refuse()
    }

    /// A parameter's options, if a field lists them. Its default is always among them, and an element is its id.
    pub fn options_in_field(
        &mut self,
        element: &Element,
        parameter: &Input,
    ) -> Result<Option<Vec<Value>>> {
        let Some(key) = parameter.options_field() else {
            return Ok(None);
        };
        let listed = self
            .read(element, key)
            .map_err(|error| read_at(error, &parameter.location))?;
        let Some(items) = listed.as_list() else {
            let message = format!("`{key}` must be a list, not {}", listed.kind());
            return Err(parameter
                .location
                .key("optionsFrom")
                .error("input.type", message)
                .into());
        };
        let as_option = |item: &Value| {
            item.as_element()
                .map_or_else(|| item.clone(), |element| element.id().into())
        };
        let mut options: Vec<Value> = items.iter().map(as_option).collect();
        if let Some(default) = parameter
            .default_value
            .as_ref()
            .filter(|default| !options.contains(default))
        {
            options.insert(0, default.clone());
        }
        Ok(Some(options))
    }

    fn choose(
        &mut self,
        element: &Element,
        key: &str,
        choice: &Choice,
        given: Option<&Value>,
    ) -> Result<Chosen> {
        let given = given.unwrap_or(&Value::Null);
        if choice.takes_several() {
            return self.choose_several(element, key, choice, given);
        }
        if choice.optional && choice.named_in(given).is_empty() {
            return Ok(Ok(Value::Null));
        }
        self.choose_one(element, key, choice, Some(given))
    }

    fn choose_several(
        &mut self,
        element: &Element,
        key: &str,
        choice: &Choice,
        given: &Value,
    ) -> Result<Chosen> {
        let named = choice.named_in(given);
        if let Err(problem) = choice.check_count(key, named.len()) {
            return Ok(Err(problem));
        }
        let mut chosen = Vec::new();
        for one in &named {
            self.charge(1 + chosen.len() / 16)?;
            match self.choose_one(element, key, choice, Some(one))? {
                Ok(found) if chosen.contains(&found) => {
                    let message = format!("`{key}` has `{found}` twice");
                    return Ok(Err(Diagnostic::error("input.repeated", message)));
                }
                Ok(found) => chosen.push(found),
                Err(problem) => return Ok(Err(problem)),
            }
        }
        Ok(Ok(chosen.into()))
    }

    fn choose_one(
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
            let Some(reason) = self.reason_not_to_offer(element, choice, &found)? else {
                return Ok(Ok(found.into()));
            };
            let message = format!("`{id}` in `{key}`: its {reason}");
            return Ok(Err(Diagnostic::error("NOT_AN_OPTION", message)));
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

    /// The first of a choice's conditions that a candidate fails, in words.
    fn reason_not_to_offer(
        &mut self,
        element: &Element,
        choice: &Choice,
        candidate: &Element,
    ) -> Result<Option<String>> {
        let mut read = |subject: &Element, key: &str| {
            // Combatants are of any framework, so one may well lack a field that others have.
            if choice.combatant && self.locate(subject, key).is_err() {
                return Ok(None);
            }
            self.read(subject, key).map(Some)
        };
        let unmet = choice.filter.first_unmet(candidate, element, &mut read);
        Ok(unmet
            .map_err(|error| read_at(error, &choice.location))?
            .map(|unmet| unmet.to_string()))
    }

    /// The elements that an action's choice offers.
    pub fn on_offer(&mut self, element: &Element, choice: &Choice) -> Result<Value> {
        let candidates = match &choice.from {
            Some(list) => self.entries(element, list)?,
            None if choice.combatant => self.combatants().into_iter().collect(),
            None => self.all(choice.of.as_deref().unwrap_or_default())?,
        };
        let mut offered = Vec::new();
        for candidate in candidates.elements() {
            if self
                .reason_not_to_offer(element, choice, candidate)?
                .is_none()
            {
                offered.push(candidate.clone());
            }
        }
        Ok(offered.into_iter().collect())
    }
}
