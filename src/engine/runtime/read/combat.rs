//! Reaching an element through its combat roles.

use super::reader::Reader;
use crate::diagnostic::{Error, Result};
use crate::engine::framework::Combat;
use crate::value::{Element, Value, Values};

impl Reader<'_> {
    /// The living elements that have combat roles, in the order that a replay repeats.
    pub fn combatants(&self) -> Vec<Element> {
        self.store
            .elements()
            .filter(|record| self.rules.frameworks[record.framework].combat.is_some())
            .map(|record| record.element.clone())
            .collect()
    }

    /// The first combatant that has a role.
    pub fn first_with_role(&self, role: &str) -> Option<Element> {
        let has_it = |element: &Element| {
            let combat = self.framework_of(element.index()).combat.as_ref();
            combat.is_some_and(|combat| combat.named(role).is_some())
        };
        self.combatants().into_iter().find(has_it)
    }

    /// The combatant under whose name the journal has the start of a fight, or why none can start.
    pub fn first_to_start(&self) -> Result<Element> {
        let first = self
            .first_with_role("start")
            .or_else(|| self.first_with_role("initiative"));
        first.ok_or_else(|| {
            Error::refuse(
                "NO_SUCH_ROLE",
                "no element has an action for the combat role `start`, or the role `initiative`",
            )
        })
    }

    /// The value of the field that has a role; nothing if none has.
    pub fn role_value(&mut self, element: &Element, role: &str) -> Result<Value> {
        Combat::check_role(role, &Combat::FIELD_ROLES)?;
        let (_, framework) = self.open(element)?;
        let combat = framework.combat.as_ref();
        let Some(key) = combat.and_then(|combat| combat.named(role)) else {
            return Ok(Value::Null);
        };
        let value = self.read(element, key)?;
        let wanted = Combat::type_of(role);
        if value != Value::Null && wanted.convert(&value).is_none() {
            let (wanted, found) = (wanted.noun(), value.quoted());
            let message = format!("the role `{role}` needs {wanted}, and `{key}` is {found}");
            let location = framework.location.key("combat").key(role);
            return Err(location.error("input.type", message).into());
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
    ) -> Result<(String, Values)> {
        Combat::check_role(role, &Combat::ACTION_ROLES)?;
        let (_, framework) = self.open(element)?;
        let combat = framework.combat.as_ref();
        let Some(id) = combat.and_then(|combat| combat.named(role)) else {
            let message = format!(
                "`{}` has no action for the combat role `{role}`",
                element.id()
            );
            return Err(Error::refuse("NO_SUCH_ROLE", message));
        };
        let parameters = &framework.action(id)?.parameters;
        let mut arguments = details.cloned().unwrap_or_default();
        arguments.retain(|key, value| {
            let parameter = parameters.get(key);
            parameter.is_some_and(|parameter| parameter.accept(key, value).is_ok())
        });
        if let Some((first, _)) = parameters.first()
            && role != "start"
        {
            arguments.insert(first.clone(), amount.into());
        }
        Ok((id.to_owned(), arguments))
    }
}
