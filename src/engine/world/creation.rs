//! Adding elements from outside, rolling their pools, and changing their inputs.

use super::elements::{NextElement, World};
use super::history::Undone;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::{Dice, Roll};
use crate::engine::command::Given;
use crate::engine::framework::{Pool, PoolRolls};
use crate::engine::runtime::{Birth, fill_rolled_pools, roll_pool};
use crate::engine::state::Request;
use crate::random::{Purpose, Random};
use crate::value::{Element, Values, require_valid_id};

impl World {
    /// Without `rolls`, it takes what has been rolled for the next element, and rolls the rest.
    pub(super) fn add_element(
        &mut self,
        framework: &str,
        id: Option<&str>,
        inputs: &Values,
        rolls: Option<&PoolRolls>,
    ) -> Result<Element> {
        let unused_id = || self.store().unused_id(framework, framework);
        let mut birth = Birth {
            framework: framework.to_owned(),
            id: id.map_or_else(unused_id, str::to_owned),
            inputs: inputs.clone(),
            rolls: rolls.cloned().unwrap_or_default(),
        };
        if id.is_some() {
            require_valid_id(&birth.id)?;
        }
        if rolls.is_none() {
            self.roll_missing_pools(&mut birth)?;
        }
        let (element, _) = self.transact(&Given::default(), |transaction| {
            transaction.add_element(birth.clone())
        })?;
        // With the defaults, so that a later change of one leaves this element alone.
        birth.inputs = Values::clone(&self.store().record(element.index()).inputs);
        self.note_birth(birth);
        self.undone = Undone::default();
        if rolls.is_none() {
            self.next_element = NextElement::default();
        }
        Ok(element)
    }

    pub(super) fn note_birth(&mut self, birth: Birth) {
        self.birth_positions.push(self.length());
        self.births.push(birth);
    }

    fn roll_missing_pools(&self, birth: &mut Birth) -> Result<()> {
        let (_, framework) = self.project.rules().framework(&birth.framework)?;
        birth.rolls = self.rolls_for_next(&birth.framework);
        let mut attempts = self.next_element.attempts;
        fill_rolled_pools(
            framework,
            &mut birth.inputs,
            &mut birth.rolls,
            |pool, dice| {
                attempts += 1;
                self.rolls_of_attempt(pool, dice, attempts - 1)
            },
        )
    }

    /// What has been rolled for the next element of a framework.
    pub(in crate::engine) fn rolls_for_next(&self, framework: &str) -> PoolRolls {
        self.next_element
            .rolls
            .get(framework)
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn roll_for_next_element(&mut self, framework: &str, id: &str) -> Result<Vec<Roll>> {
        let (_, pool) = self.project.rules().framework(framework)?.1.pool(id)?;
        let Some(dice) = pool.dice() else {
            let message = format!("the pool `{id}` has no `roll` method");
            return Err(pool.location.error("method.unknown", message).into());
        };
        let rolls = self.rolls_of_attempt(pool, &dice, self.next_element.attempts)?;
        self.next_element.attempts += 1;
        let by_pool = self.next_element.rolls.entry(framework.to_owned());
        by_pool.or_default().insert(id.to_owned(), rolls.clone());
        Ok(rolls)
    }

    /// Each element, and each attempt for it, has a sequence of its own.
    fn rolls_of_attempt(&self, pool: &Pool, dice: &Dice, attempt: u64) -> Result<Vec<Roll>> {
        let position = ((self.births.len() as u64) << 32) + attempt;
        let mut random = Random::new(self.state.seed(), Purpose::Pool, position);
        roll_pool(pool, || Ok(dice.roll_from(&mut random)))
    }

    /// Gives a warning for each write that hides a change.
    pub(super) fn change_inputs(
        &mut self,
        element: &Element,
        changes: &Values,
    ) -> Result<Vec<Diagnostic>> {
        let (warnings, done) = self.transact(&Given::default(), |transaction| {
            transaction.edit(element, changes)
        })?;
        // The journal has the values as they were accepted, such as 3 for `3.0`.
        let record = self.store().living(element)?;
        let accepted = |key: &String| {
            (
                key.clone(),
                record.inputs.get(key).cloned().unwrap_or_default(),
            )
        };
        let inputs = changes.keys().map(accepted).collect();
        self.record(record.element.clone(), Request::Edit { inputs }, done);
        Ok(warnings)
    }
}
