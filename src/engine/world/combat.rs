//! A world's elements as a tracker sees them, and the commands of a fight.

use std::cmp::Ordering;

use serde::Serialize;

use super::elements::World;
use crate::diagnostic::Result;
use crate::engine::command::Given;
use crate::engine::state::{Fight, Request, whole_world};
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

    pub(super) fn begin_fight(&mut self, given: &Given) -> Result<()> {
        let first = self.reader().first_to_start()?;
        let has_start_role = self.reader().first_with_role("start").is_some();
        let (has_drawn, mut done) = self.transact(given, |transaction| {
            transaction.start_combat()?;
            Ok(transaction.has_drawn())
        })?;
        // Without that role, the first release made no entry, and what a seed rolls later must stay.
        done.course.keeps_dice = !has_start_role && !has_drawn;
        self.record(first, Request::action("combat.start", Values::new()), done);
        Ok(())
    }

    /// The journal has it under the name of the one whose turn ends.
    pub(super) fn pass_turn(&mut self, given: &Given) -> Result<()> {
        let current = self
            .state
            .play()
            .fight
            .as_ref()
            .and_then(Fight::current)
            .cloned();
        let current = current.unwrap_or_else(whole_world);
        self.perform_plainly(
            current,
            "combat.next",
            Values::new(),
            given,
            |transaction| transaction.next_turn(),
        )
    }

    pub(super) fn end_fight(&mut self, given: &Given) -> Result<()> {
        self.perform_plainly(
            whole_world(),
            "combat.end",
            Values::new(),
            given,
            |transaction| transaction.end_combat(),
        )
    }

    pub(super) fn join_fight(&mut self, id: &str, given: &Given) -> Result<()> {
        let element = self.element(Some(id))?;
        self.perform_plainly(
            element.clone(),
            "combat.join",
            Values::new(),
            given,
            |transaction| transaction.join_combat(&element),
        )
    }

    pub(super) fn leave_fight(&mut self, id: &str, given: &Given) -> Result<()> {
        let element = self.element(Some(id))?;
        self.perform_plainly(
            element.clone(),
            "combat.leave",
            Values::new(),
            given,
            |transaction| transaction.leave_combat(&element),
        )
    }

    pub(super) fn run_role(
        &mut self,
        element: &Element,
        role: &str,
        amount: i64,
        given: &Given,
    ) -> Result<()> {
        let (action, arguments) = self.reader().role_action(element, role, amount, None)?;
        self.run_action(element, &action, &arguments, given)
    }
}
