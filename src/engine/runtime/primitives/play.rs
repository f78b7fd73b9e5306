//! The primitives of dice, texts, questions and refusals.

use std::sync::Arc;

use super::options::Options;
use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Dice;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::signature::Parameter::{
    self, Notation, Other, Subject, Supplier, Template,
};
use crate::engine::runtime::transaction::{Asking, Transaction};
use crate::value::{Element, Value, Values};

/// The message of a refusal that gives none.
pub const UNEXPLAINED: &str = "the rules do not allow this";

const QUESTION_OPTIONS: &[&str] = &["label", "options", "default"];

pub fn dice_and_texts() -> Vec<Primitive> {
    vec![
        impure("dice.roll", &[Notation], roll)
            .doc("notation", "The total of dice such as `2d6+1`."),
        impure("dice.roll", &[Notation, Other], roll)
            .doc("notation, label", "The same, with a name in the journal."),
        impure("dice.faces", &[Notation], faces)
            .doc("notation", "The kept dice of one group, as an array."),
        impure("dice.faces", &[Notation, Other], faces)
            .doc("notation, label", "The same, with a name in the journal."),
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
        impure(
            "ask",
            &[Subject, Other, Parameter::Options(QUESTION_OPTIONS)],
            ask,
        )
        .doc(
            "e, id, question",
            "What the element's player decides. The map has `label`, `options` and `default`.",
        ),
        pure("refuse", &[Other], refuse)
            .doc("code", "Ends the action or creation with nothing written."),
        pure("refuse", &[Other, Other], refuse)
            .doc("code, message", "The same, with a reason for the player."),
    ]
}

fn roll(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let dice = dice_to_roll(transaction, given)?;
    Ok(transaction.roll_total(&dice)?.into())
}

fn faces(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let dice = dice_to_roll(transaction, given)?;
    if dice.as_group().is_none() {
        let message = format!(
            "`dice.faces` takes one group of dice such as `5d6`, not `{}`",
            dice.notation()
        );
        return Err(Diagnostic::error("script.arguments", message).into());
    }
    Ok(transaction.roll(&dice)?.dice.into_iter().collect())
}

fn dice_to_roll(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Arc<Dice>> {
    let mut dice = transaction.dice(given.text(0)?)?;
    if given.has(1) {
        Arc::make_mut(&mut dice).set_label(given.text(1)?);
    }
    transaction.charge(10 + dice.count() as usize)?;
    Ok(dice)
}

fn ask(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (id, question) = (given.text(1)?, Options::at(given, 2, QUESTION_OPTIONS)?);
    let yes_or_no = [true.into(), false.into()];
    let is_plain = |option: &Value| !matches!(option, Value::Null | Value::List(_) | Value::Map(_));
    let options = question.get(
        "options",
        "an array with texts, numbers, booleans or elements",
        |options| {
            options
                .as_list()
                .filter(|options| !options.is_empty() && options.iter().all(is_plain))
        },
    )?;
    let options = options.unwrap_or(&yes_or_no);
    let default = question.get("default", "one of the options", |default| {
        options.iter().find(|option| option.same_as(default))
    })?;
    transaction.ask(&Asking {
        element: given.element(0)?,
        id,
        label: question
            .get("label", "a text", Value::as_text)?
            .unwrap_or(id),
        options,
        stated_default: default,
    })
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
