//! The primitives of effects.

use super::options::{Options, UNTIL};
use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::signature::Parameter::{self, Modifier, Other, Subject};
use crate::engine::runtime::transaction::Transaction;
use crate::engine::state::Change;
use crate::value::{Value, Values};

const EFFECT_OPTIONS: &[&str] = &["type", UNTIL, "for"];

pub fn effects() -> Vec<Primitive> {
    vec![
        impure("effect.add", &[Subject, Modifier, Other, Other], add).doc(
            "e, modifier, amount, label",
            "Adds an effect that no list entry carries.",
        ),
        impure(
            "effect.add",
            &[
                Subject,
                Modifier,
                Other,
                Other,
                Parameter::Options(EFFECT_OPTIONS),
            ],
            add,
        )
        .doc(
            "e, modifier, amount, label, options",
            "The same with a type, or with a map of `type`, `until` and `for`.",
        ),
        impure("effect.remove", &[Subject, Other], remove).doc(
            "e, label",
            "Removes such effects, and says whether there were any.",
        ),
        pure("effect.total", &[Subject, Modifier], total).doc(
            "e, modifiers",
            "Stacks the effects on one modifier or an array of them.",
        ),
        pure("effect.total", &[Subject, Modifier, Other], total).doc(
            "e, modifiers, context",
            "The same, with those whose `for` the context meets.",
        ),
        pure("effect.sources", &[Subject, Modifier], sources).doc(
            "e, modifiers",
            "The contributions: maps of label, amount, type, entry, status and by.",
        ),
        pure("effect.sources", &[Subject, Modifier, Other], sources).doc(
            "e, modifiers, context",
            "The same, as they count in a context.",
        ),
    ]
}

fn add(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, label) = (given.element(0)?, given.text(1)?, given.text(3)?);
    let (options, bonus_type) = match given.value(4) {
        Value::Text(bonus_type) => (Options::NONE, Some(&**bonus_type)),
        _ => {
            let options = Options::at(given, 4, EFFECT_OPTIONS)?;
            (options, options.get("type", "a text", Value::as_text)?)
        }
    };
    let only_for = options.get("for", "a map of conditions", Value::as_map)?;
    let endings = options.endings(holder, transaction)?;
    let change = Change::EffectAdd {
        key: key.to_owned(),
        label: label.to_owned(),
        amount: given.integer(2)?,
        bonus_type: bonus_type.map(str::to_owned),
        only_for: only_for.map(|conditions| conditions.clone().into()),
    };
    transaction.write(holder, change)?;
    transaction.end_with(holder, key, label.into(), endings)?;
    Ok(Value::Null)
}

fn remove(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let element = given.element(0)?;
    let label = given.text(1)?.to_owned();
    let effects = &transaction.store().changeable(element)?.effects;
    let was_there = effects.iter().any(|effect| effect.label == label);
    transaction.charge(effects.len() / 16)?;
    if was_there {
        transaction.write(element, Change::EffectRemove { label })?;
    }
    Ok(was_there.into())
}

fn total(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    let context = given.map_if_given(2)?.unwrap_or(const { &Values::new() });
    Ok(reader
        .total(given.element(0)?, &modifiers(given)?, context)?
        .into())
}

fn sources(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    reader.sources(
        given.element(0)?,
        &modifiers(given)?,
        given.map_if_given(2)?,
    )
}

fn modifiers(given: Arguments<'_>) -> Result<Vec<&str>> {
    given.get(1, "a text or an array of texts", |keys| {
        keys.one_or_many().iter().map(Value::as_text).collect()
    })
}
