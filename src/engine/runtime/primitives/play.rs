//! The primitives of combat roles, dice, texts and refusals.

use std::sync::Arc;

use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::{Error, Result};
use crate::dice::Dice;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::signature::Parameter::{
    self, Notation, Other, Role, Subject, Supplier, Template,
};
use crate::engine::runtime::transaction::Transaction;
use crate::value::{Element, Value, Values};

/// The message of a refusal that gives none.
pub const UNEXPLAINED: &str = "the rules do not allow this";

pub fn combat() -> Vec<Primitive> {
    vec![
        pure("combat.get", &[Subject, Role], |reader, given| {
            reader.role_value(given.element(0)?, given.text(1)?)
        })
        .doc("e, role", "The field that has a combat role, or `()`."),
        impure("combat.damage", &[Subject, Other], damage)
            .doc("e, amount", "Runs the action that has the role `damage`."),
        impure("combat.damage", &[Subject, Other, Other], damage).doc(
            "e, amount, details",
            "The same, with further parameters for an action that takes them.",
        ),
        impure("combat.heal", &[Subject, Other], heal)
            .doc("e, amount", "Runs the action that has the role `heal`."),
    ]
}

fn damage(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    act_in_role(transaction, given, "damage")
}

fn heal(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    act_in_role(transaction, given, "heal")
}

fn act_in_role(
    transaction: &mut Transaction<'_>,
    given: Arguments<'_>,
    role: &str,
) -> Result<Value> {
    let details = if given.has(2) {
        Some(given.map(2)?)
    } else {
        None
    };
    let (element, amount) = (given.element(0)?, given.integer(1)?);
    let (action, arguments) = transaction
        .reader()
        .role_action(element, role, amount, details)?;
    transaction.run_action(element, &action, &arguments)?;
    Ok(Value::Null)
}

pub fn dice_and_texts() -> Vec<Primitive> {
    vec![
        impure("dice.roll", &[Notation], roll)
            .doc("notation", "The total of dice such as `2d6+1`."),
        render(&[Template]).doc("path", "One text of a template."),
        render(&[Template, Supplier]).doc(
            "path, values",
            "The same, with values from a map or an element.",
        ),
        render(&[Template, Supplier, Supplier]).doc(
            "path, e, values",
            "The same, with values from a map and else from an element.",
        ),
        impure("say", &[Other], say).doc("text", "Adds a line to the journal's entry."),
        pure("refuse", &[Other], refuse)
            .doc("code", "Ends the action or creation with nothing written."),
        pure("refuse", &[Other, Other], refuse)
            .doc("code, message", "The same, with a reason for the player."),
    ]
}

fn roll(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let dice = Dice::parse(given.text(0)?)?;
    transaction.charge(10 + dice.count() as usize)?;
    Ok(transaction.roll(&dice)?.total.into())
}

/// In a transaction each call draws anew. A pure function always gets the same text.
fn render(parameters: &'static [Parameter]) -> Primitive {
    let in_pure_function = pure("text.render", parameters, |reader, given| {
        let (element, values) = suppliers(given)?;
        let mut random = reader.unchanging_random();
        let text = reader.render(given.text(0)?, element, values, &mut random)?;
        Ok(text.into())
    });
    Primitive {
        write: Some(Arc::new(|transaction, given| {
            let (element, values) = suppliers(given)?;
            Ok(transaction.render(given.text(0)?, element, values)?.into())
        })),
        ..in_pure_function
    }
}

/// The element and the map that give a template its values.
fn suppliers(given: Arguments<'_>) -> Result<(Option<&Element>, &Values)> {
    static NONE: Values = Values::new();
    Ok(match given.values {
        [_] => (None, &NONE),
        [_, Value::Element(element)] => (Some(element), &NONE),
        [_, _] => (None, given.map(1)?),
        _ => (Some(given.element(1)?), given.map(2)?),
    })
}

fn say(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.charge(10)?;
    transaction.say(given.text(0)?.to_owned());
    Ok(Value::Null)
}

fn refuse(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    if !reader.may_refuse()? {
        return Ok(Value::Null);
    }
    let message = if given.has(1) {
        given.text(1)?
    } else {
        UNEXPLAINED
    };
    Err(Error::refuse(given.text(0)?, message))
}
