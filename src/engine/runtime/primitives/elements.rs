//! The primitives of elements, and of their pools.

use super::primitive::{Primitive, impure, pure};
use crate::diagnostic::Result;
use crate::engine::runtime::arguments::Arguments;
use crate::engine::runtime::read::Reader;
use crate::engine::runtime::signature::Parameter::{
    Action, Framework, Inputs, Key, Other, Pool, Subject, WrittenKey,
};
use crate::engine::runtime::transaction::Transaction;
use crate::engine::runtime::write::Author;
use crate::value::Value;

pub fn elements() -> Vec<Primitive> {
    vec![
        pure("element.var", &[Subject, Key], |reader, given| {
            reader.read(given.element(0)?, given.text(1)?)
        })
        .doc(
            "e, key",
            "Reads an input, stored value, ledger field, modifier or list. Short: `e.key`.",
        ),
        pure("element.stored", &[Subject, Key], |reader, given| {
            reader.read_stored(given.element(0)?, given.text(1)?)
        })
        .doc("e, key", "Reads the stored value under a ledger field."),
        impure("element.set", &[Subject, WrittenKey, Other], set)
            .doc("e, key, value", "Stores a value. Short: `e.key = value`."),
        pure("element.id", &[Subject], |_, given| {
            Ok(given.element(0)?.id().into())
        })
        .doc("e", "The element's id."),
        pure("element.name", &[Subject], |reader, given| {
            reader.name_of(given.element(0)?).map(Value::Text)
        })
        .doc("e", "A preset's name, else the input `name`, else the id."),
        pure("element.find", &[Framework, Other], find)
            .doc("framework, id", "A preset or living element, or `()`."),
        pure("element.all", &[Framework], |reader, given| {
            reader.all(given.text(0)?)
        })
        .doc("framework", "Its presets, and then its living elements."),
        impure("element.create", &[Framework, Inputs], create).doc(
            "framework, inputs",
            "A new element. Bad inputs are a refusal.",
        ),
        impure("element.delete", &[Subject], delete)
            .doc("e", "Takes it out of every list, and out of the world."),
        impure("element.act", &[Subject, Action, Other], act).doc(
            "e, action, args",
            "Runs an element's action as part of this one.",
        ),
    ]
}

pub fn set(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let value = given.value(2).clone();
    transaction.set_field(given.element(0)?, given.text(1)?, value, Author::Rules)?;
    Ok(Value::Null)
}

fn find(reader: &mut Reader<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = given.get(1, "an id", |id| {
        matches!(id, Value::Text(_) | Value::Integer(_)).then(|| id.to_string())
    })?;
    let found = reader.find(given.text(0)?, &id)?;
    Ok(found.map_or(Value::Null, Value::from))
}

fn create(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    let element = transaction.create(given.text(0)?, given.map(1)?.clone())?;
    Ok(element.into())
}

fn delete(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.delete(given.element(0)?, Author::Rules)?;
    Ok(Value::Null)
}

fn act(transaction: &mut Transaction<'_>, given: Arguments<'_>) -> Result<Value> {
    transaction.run_action(given.element(0)?, given.text(1)?, given.map(2)?)?;
    Ok(Value::Null)
}

pub fn pools() -> Vec<Primitive> {
    vec![
        pure("pool.spent", &[Subject, Pool], |reader, given| {
            let points = reader.points(given.element(0)?, given.text(1)?)?;
            Ok(points.spent.into())
        })
        .doc("e, id", "The points that the pool's values cost."),
        pure("pool.remaining", &[Subject, Pool], |reader, given| {
            let points = reader.points(given.element(0)?, given.text(1)?)?;
            Ok(points.remaining().into())
        })
        .doc("e, id", "The points that are left."),
        pure("pool.method", &[Subject, Pool], |reader, given| {
            let method = reader.pool_method(given.element(0)?, given.text(1)?)?;
            Ok(method.into())
        })
        .doc("e, id", "The name of the method that was chosen."),
    ]
}
