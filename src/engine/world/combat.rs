//! A world's elements as a tracker sees them, which knows only combat roles.

use std::cmp::Ordering;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::play::{Faces, World};
use crate::diagnostic::Result;
use crate::engine::state::Entry;
use crate::value::{Element, Value, Values};

/// An element with combat roles. A role that its framework leaves out is [`Value::Null`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Combatant {
    /// The element.
    pub element: Element,
    /// Its `name`, or else its id.
    pub name: String,
    /// How well it is.
    pub health: Value,
    /// The most health that it can have.
    pub maximum: Value,
    /// How hard it is to hit.
    pub defence: Value,
    /// The highest goes first.
    pub initiative: Value,
    /// Whether it is out of the fight.
    pub defeated: bool,
}

impl World {
    /// The living elements that have combat roles, in order of initiative.
    pub fn combatants(&mut self) -> Result<Vec<Combatant>> {
        let describe = |world: &mut Self, element: Element| {
            let mut machine = world.machine();
            Ok(Combatant {
                name: machine.title_of(&element)?,
                health: machine.role_value(&element, "health")?,
                maximum: machine.role_value(&element, "maximum")?,
                defence: machine.role_value(&element, "defence")?,
                initiative: machine.role_value(&element, "initiative")?,
                defeated: machine.role_value(&element, "defeated")? == true.into(),
                element,
            })
        };
        let elements = self.machine().combatants();
        let mut combatants: Vec<Combatant> = elements
            .into_iter()
            .map(|element| describe(self, element))
            .collect::<Result<_>>()?;
        combatants.sort_by(|a, b| {
            b.initiative
                .as_number()
                .partial_cmp(&a.initiative.as_number())
                .unwrap_or(Ordering::Equal)
        });
        Ok(combatants)
    }

    /// Runs the action that has the role `start` for every combatant that has one, as one entry of the journal.
    pub fn start_combat(&mut self) -> Result<Option<&Entry>> {
        self.start_combat_with_faces(None)
    }

    pub(crate) fn start_combat_with_faces(&mut self, faces: Faces) -> Result<Option<&Entry>> {
        let machine = self.machine();
        let starts = |element: Element| {
            Some((
                machine
                    .role_action(&element, "start", 0, None)
                    .ok()?
                    .0
                    .to_owned(),
                element,
            ))
        };
        let starters: Vec<_> = machine
            .combatants()
            .into_iter()
            .filter_map(starts)
            .collect();
        let Some((_, first)) = starters.first() else {
            return Ok(None);
        };
        let entry = self.perform(first, "combat.start", faces, |machine| {
            starters.iter().try_for_each(|(action, element)| {
                machine
                    .run_action(element, action, &Values::new())
                    .map(drop)
            })?;
            Ok(Values::new())
        });
        entry.map(Some)
    }

    /// Runs the action that has the role `damage`.
    pub fn damage(&mut self, element: &Element, amount: i64) -> Result<&Entry> {
        self.act_in_role(element, "damage", amount)
    }

    /// Runs the action that has the role `heal`.
    pub fn heal(&mut self, element: &Element, amount: i64) -> Result<&Entry> {
        self.act_in_role(element, "heal", amount)
    }

    fn act_in_role(&mut self, element: &Element, role: &str, amount: i64) -> Result<&Entry> {
        let (action, arguments) = self
            .machine()
            .role_action(element, role, amount, None)
            .map(|(id, arguments)| (id.to_owned(), arguments))?;
        self.act_with_faces(element, &action, &arguments, None)
    }
}

impl Serialize for Combatant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("element", self.element.id())?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("health", &self.health)?;
        map.serialize_entry("maximum", &self.maximum)?;
        map.serialize_entry("defence", &self.defence)?;
        map.serialize_entry("initiative", &self.initiative)?;
        map.serialize_entry("defeated", &self.defeated)?;
        map.end()
    }
}
