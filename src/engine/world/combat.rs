//! A world's elements as a tracker sees them, which knows only combat roles.

use std::cmp::Ordering;

use serde::Serialize;

use super::commit::IdleRequests;
use super::elements::World;
use crate::diagnostic::{Error, Result};
use crate::value::{Element, Value, Values};

/// An element with combat roles. A role that its framework leaves out is [`Value::Null`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Combatant {
    /// The element.
    pub element: Element,
    /// Its `name`, or else its id.
    pub name: String,
    /// How well it is.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub health: Value,
    /// The most health that it can have.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub maximum: Value,
    /// The health that it has beside that, and loses first.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub temporary: Value,
    /// How hard it is to hit.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub defence: Value,
    /// The highest goes first.
    #[cfg_attr(feature = "schema", schemars(with = "Option<f64>"))]
    pub initiative: Value,
    /// Whether it is out of the fight.
    pub defeated: bool,
}

impl World {
    /// The living elements that have combat roles, in order of initiative.
    pub fn combatants(&mut self) -> Result<Vec<Combatant>> {
        let mut combatants = Vec::new();
        let elements = self.reader().combatants();
        for element in elements {
            let mut reader = self.reader();
            combatants.push(Combatant {
                name: reader.title_of(&element)?,
                health: reader.role_value(&element, "health")?,
                maximum: reader.role_value(&element, "maximum")?,
                temporary: reader.role_value(&element, "temporary")?,
                defence: reader.role_value(&element, "defence")?,
                initiative: reader.role_value(&element, "initiative")?,
                defeated: reader.role_value(&element, "defeated")? == true.into(),
                element,
            });
        }
        combatants.sort_by(|a, b| {
            let [a, b] = [a, b].map(|combatant| combatant.initiative.as_number());
            b.partial_cmp(&a).unwrap_or(Ordering::Equal)
        });
        Ok(combatants)
    }

    /// Each combatant that has an action with the role `start`, and that action.
    pub(super) fn start_actions(&mut self) -> Vec<(Element, String)> {
        let reader = self.reader();
        let mut actions = Vec::new();
        for element in reader.combatants() {
            if let Ok((action, _)) = reader.role_action(&element, "start", 0, None) {
                actions.push((element, action));
            }
        }
        actions
    }

    pub(super) fn run_start_roles(&mut self, faces: Option<&[i64]>) -> Result<()> {
        let actions = self.start_actions();
        let Some((first, _)) = actions.first() else {
            let message = "no element has an action for the combat role `start`";
            return Err(Error::refuse("NO_SUCH_ROLE", message));
        };
        self.perform(
            first,
            "combat.start",
            faces,
            IdleRequests::Recorded,
            |transaction| {
                for (element, action) in &actions {
                    transaction.run_action(element, action, &Values::new())?;
                }
                Ok(Values::new())
            },
        )
    }

    pub(super) fn run_role(
        &mut self,
        element: &Element,
        role: &str,
        amount: i64,
        faces: Option<&[i64]>,
    ) -> Result<()> {
        let (action, arguments) = self.reader().role_action(element, role, amount, None)?;
        self.run_action(element, &action, &arguments, faces)
    }
}
