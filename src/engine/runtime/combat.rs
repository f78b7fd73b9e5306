//! Reaching an element through its combat roles.

use super::machine::Machine;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::Combat;
use crate::value::{Element, Value, Values};

impl<'a> Machine<'a> {
    /// The living elements that have combat roles, in the order that a replay repeats.
    pub fn combatants(&self) -> Vec<Element> {
        let fighting = self
            .store
            .elements()
            .filter(|record| self.rules.frameworks[record.framework].combat.is_some());
        fighting.map(|record| record.element.clone()).collect()
    }

    /// The value of the field that has a role; nothing if none has.
    pub fn role_value(&mut self, element: &Element, role: &str) -> Result<Value> {
        Combat::check_role(role, &Combat::FIELD_ROLES)?;
        let framework = self.open(element)?.1;
        let Some(key) = framework
            .combat
            .as_ref()
            .and_then(|combat| combat.named(role))
        else {
            return Ok(Value::Null);
        };
        let value = self.read(element, key)?;
        let wanted = Combat::type_of(role);
        if value != Value::Null && wanted.convert(&value).is_none() {
            let message = format!(
                "the role `{role}` needs {}, and `{key}` is {}",
                wanted.noun(),
                value.quoted()
            );
            return Err(framework
                .location
                .key("combat")
                .key(role)
                .error("input.type", message)
                .into());
        }
        Ok(value)
    }

    /// The action that has a role, and its arguments. Of `details` it gets those that it can take.
    pub fn role_action(
        &self,
        element: &Element,
        role: &str,
        amount: i64,
        details: Option<&Values>,
    ) -> Result<(&'a str, Values)> {
        Combat::check_role(role, &Combat::ACTION_ROLES)?;
        let framework = self.open(element)?.1;
        let Some(id) = framework
            .combat
            .as_ref()
            .and_then(|combat| combat.named(role))
        else {
            let message = format!(
                "`{}` has no action for the combat role `{role}`",
                element.id()
            );
            return Err(Error::refused(vec![Diagnostic::error(
                "NO_SUCH_ROLE",
                message,
            )]));
        };
        let parameters = &framework.action(id)?.parameters;
        let mut arguments = details.cloned().unwrap_or_default();
        arguments.retain(|key, value| {
            parameters
                .get(key)
                .is_some_and(|parameter| parameter.accept(key, value).is_ok())
        });
        arguments.extend(
            parameters
                .keys()
                .next()
                .filter(|_| role != "start")
                .map(|key| (key.clone(), amount.into())),
        );
        Ok((id, arguments))
    }
}
