//! The primitives of levels and choices.

use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::signature::Parameter::{Class, Other, Subject};
use crate::engine::runtime::transaction::Transaction;
use crate::value::Value;

pub fn levels() -> Vec<Primitive> {
    vec![
        pure("level.of", &[Subject, Class], |reader, given| {
            Ok(reader.levels_in(given.element(0)?, given.value(1))?.into())
        })
        .doc(
            "e, class",
            "The levels in a class, which may be given by its id.",
        ),
        impure("level.add", &[Subject, Other], add_level).doc("e, decisions", "Takes a level."),
        impure("level.set", &[Subject, Other, Other], change_level).doc(
            "e, number, decisions",
            "Changes these decisions of a level.",
        ),
        impure("level.cut", &[Subject, Other], cut_levels)
            .doc("e, number", "Keeps only so many levels."),
    ]
}

fn add_level(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.add_level(given.element(0)?, given.map(1)?)?;
    Ok(Value::Null)
}

fn change_level(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.change_level(given.element(0)?, given.integer(1)?, given.map(2)?)?;
    Ok(Value::Null)
}

fn cut_levels(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.cut_levels(given.element(0)?, given.integer(1)?)?;
    Ok(Value::Null)
}

pub fn choices() -> Vec<Primitive> {
    vec![
        pure("choice.picks", &[Subject, Other], |reader, given| {
            reader.picks(given.element(0)?, given.text(1)?)
        })
        .doc("e, path", "A slot's picks."),
        impure("choice.pick", &[Subject, Other, Other], pick)
            .doc("e, path, picks", "Gives a slot all its picks."),
        // These two look at the element as it was at earlier levels, which no cached value may
        // depend on.
        impure("choice.open", &[Subject], open_paths).doc("e", "The paths of the open slots."),
        impure("choice.options", &[Subject, Other], options)
            .doc("e, path", "The presets that a slot can still take."),
    ]
}

fn pick(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.pick(given.element(0)?, given.text(1)?, given.value(2), None)?;
    Ok(Value::Null)
}

fn open_paths(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let (index, _) = transaction.open(given.element(0)?)?;
    let holdings = transaction.reader().holdings(index)?;
    let open = transaction
        .judge()
        .open_slots(index, &holdings, &holdings.slots)?;
    Ok(open
        .iter()
        .map(|slot| Value::Text(slot.path.clone()))
        .collect())
}

fn options(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let options = transaction.options(given.element(0)?, given.text(1)?)?;
    Ok(options.into_iter().collect())
}
