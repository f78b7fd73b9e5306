//! The primitives of combat roles, turns, events and the clock.

use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::signature::Parameter::{Other, Role, Subject};
use crate::engine::runtime::transaction::Transaction;
use crate::engine::state::PlayFact;
use crate::value::Value;

pub fn roles() -> Vec<Primitive> {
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
    let details = given.map_if_given(2)?;
    let (element, amount) = (given.element(0)?, given.integer(1)?);
    let (action, arguments) = transaction
        .reader()
        .role_action(element, role, amount, details)?;
    transaction.run_action(element, &action, &arguments)?;
    Ok(Value::Null)
}

pub fn turns() -> Vec<Primitive> {
    vec![
        impure("combat.start", &[], |transaction, _| {
            nothing(transaction.start_combat())
        })
        .doc(
            "",
            "Begins a fight among all combatants, in order of initiative.",
        ),
        impure("combat.next", &[], |transaction, _| {
            nothing(transaction.next_turn())
        })
        .doc("", "Ends this turn, and starts the next."),
        impure("combat.end", &[], |transaction, _| {
            nothing(transaction.end_combat())
        })
        .doc("", "Ends the fight."),
        impure("combat.join", &[Subject], |transaction, given| {
            nothing(transaction.join_combat(given.element(0)?))
        })
        .doc(
            "e",
            "Runs its `start` role, and gives it a place in the fight.",
        ),
        impure("combat.leave", &[Subject], |transaction, given| {
            nothing(transaction.leave_combat(given.element(0)?))
        })
        .doc("e", "Takes it out of the fight."),
        pure("combat.round", &[], |reader, _| {
            reader.play_fact(PlayFact::Round)
        })
        .doc("", "The round, or 0 outside a fight."),
        pure("combat.current", &[], |reader, _| {
            reader.play_fact(PlayFact::Turn)
        })
        .doc("", "Whose turn it is, or `()`."),
        pure("combat.order", &[], |reader, _| {
            reader.play_fact(PlayFact::Order)
        })
        .doc("", "All who are in the fight, in the order of their turns."),
    ]
}

pub fn events_and_time() -> Vec<Primitive> {
    vec![
        impure("event.emit", &[Subject, Other], emit)
            .doc("e, name", "Runs the element's handlers for an event."),
        impure("event.emit", &[Subject, Other, Other], emit).doc(
            "e, name, details",
            "The same with a map, which it gives back as they have changed it.",
        ),
        pure("time.now", &[], |reader, _| {
            reader.play_fact(PlayFact::Time)
        })
        .doc("", "What the world's clock shows."),
        impure("time.pass", &[Other], |transaction, given| {
            nothing(transaction.pass_time(given.integer(0)?))
        })
        .doc("amount", "Moves the clock on, and ends what is due."),
    ]
}

fn emit(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let details = given.map_if_given(2)?.cloned().unwrap_or_default();
    Ok(transaction
        .emit(given.element(0)?, given.text(1)?, details)?
        .into())
}

fn nothing(result: Result<()>) -> Result<Value> {
    result.map(|()| Value::Null)
}
