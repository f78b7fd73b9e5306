//! The plugin: what the program gives to the rules, and what it never lets them do.

use std::sync::mpsc::Sender;

use rulekeeper::plugin::{
    Arguments, Changed, Plugin, Primitive, Reader, ScenarioKind, Transaction,
};
use rulekeeper::{Change, Diagnostic, Error, Project, Result, Value, Write};

use crate::voyage::Voyage;

/// The key in the plugin's state that counts today's crossings. State is part of the world, so it
/// is rolled back, undone and saved.
pub const CROSSINGS: &str = "crossings";
/// The hook that scripts may define.
pub const ON_DUSK: &str = "on_dusk";
/// The framework whose elements come from the program.
pub const TRAVELLER: &str = "traveller";

const FLOOD_LEVEL: i64 = 6;

pub struct River;

/// What the program keeps for each world. Rules only read it, and it is neither undone nor saved.
#[derive(Clone, Default)]
pub struct RiverData {
    pub level: i64,
    /// The bell on the far bank, which is outside the world.
    pub bell: Option<Sender<()>>,
}

impl Plugin for River {
    type Data = RiverData;

    fn name(&self) -> &str {
        "river"
    }

    fn primitives(&self) -> Vec<Primitive<RiverData>> {
        vec![
            Primitive::pure("level", &[], level).describe("How high the water stands."),
            Primitive::pure("crossings", &[], crossings).describe("Today's crossings so far."),
            Primitive::impure("current", &[], current).describe("Rolls 1d6 plus the level."),
            Primitive::impure("cast_off", &[], cast_off)
                .describe("Counts a crossing and rings the bell, or refuses in a flood."),
        ]
    }

    /// Nobody boards in a flood, whichever rule asks for it.
    fn permit(&self, river: &RiverData, write: &Write) -> Result<()> {
        let is_boarding = matches!(&write.change, Change::ListAdd { key, .. } if key == "aboard");
        if is_boarding && river.level >= FLOOD_LEVEL {
            return Err(Error::refuse(
                "LANDING_CLOSED",
                "the landing is under water",
            ));
        }
        Ok(())
    }

    /// A purse may dip below zero within a transaction, but must not end there.
    fn verify(&self, _: &mut Reader<'_, '_, RiverData>, changed: &Changed<'_>) -> Result<()> {
        if changed.now().integer("coins") < 0 {
            return Err(Error::refuse("DEBT", "nobody on the river gives credit"));
        }
        Ok(())
    }

    fn fills(&self, framework: &str, _: &str) -> bool {
        framework == TRAVELLER
    }

    /// A hook with the wrong parameters is found on loading, and not only at dusk.
    fn check(&self, project: &Project) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for script in project.scripts() {
            if let Some(hook) = script.function(ON_DUSK)
                && hook.parameters().len() != 1
            {
                let message = format!("`{ON_DUSK}` takes one parameter, the ferry");
                findings.push(Diagnostic::error("river.hook", message).at(hook.place()));
            }
        }
        findings
    }

    fn scenario_kinds(&self) -> Vec<ScenarioKind> {
        vec![ScenarioKind::new::<Voyage>("voyage")]
    }
}

/// The count in a value of the state, where a key is empty until it is first set.
pub fn count(stored: &Value) -> i64 {
    stored.as_integer().unwrap_or(0)
}

fn level(reader: &mut Reader<'_, '_, RiverData>, _: Arguments<'_>) -> Result<Value> {
    Ok(reader.data().level.into())
}

fn crossings(reader: &mut Reader<'_, '_, RiverData>, _: Arguments<'_>) -> Result<Value> {
    Ok(count(&reader.state(CROSSINGS)?).into())
}

fn current(transaction: &mut Transaction<'_, '_, RiverData>, _: Arguments<'_>) -> Result<Value> {
    let roll = transaction.roll("1d6")?;
    Ok((roll.total + transaction.data().level).into())
}

fn cast_off(transaction: &mut Transaction<'_, '_, RiverData>, _: Arguments<'_>) -> Result<Value> {
    let river = transaction.data();
    if river.level >= FLOOD_LEVEL {
        return Err(Error::refuse("FLOOD", "no boat leaves in a flood"));
    }
    let so_far = count(&transaction.state(CROSSINGS)?);
    transaction.set_state(CROSSINGS, so_far + 1)?;

    // A bell cannot be rolled back, so it waits until the crossing is certain.
    if let Some(bell) = river.bell.clone() {
        transaction.after_commit(move || {
            // Sending fails only if nobody listens any more, which does no harm.
            let _ = bell.send(());
        });
    }
    Ok(Value::Null)
}
