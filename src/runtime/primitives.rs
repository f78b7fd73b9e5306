//! The functions that scripts call. One table registers them, checks their calls and runs them.

use super::arguments::Arguments;
use super::machine::{Machine, impure};
use super::primitive::{Primitive, effectful, pure};
use super::signature::{Parameter, Signature};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::Dice;
use crate::script::{Access, Host, Meter};
use crate::state::Change;
use crate::value::{Element, Value, Values};

/// The message of a refusal that gives none.
pub const UNEXPLAINED: &str = "the rules do not allow this";

pub const PRIMITIVES: &[Primitive] = {
    use Parameter::{
        Entry, Framework, Inputs, Key, List, Modifier, Notation, Other, Pool, Subject, Supplier, Template, WrittenKey,
    };
    &[
        pure("element.var", &[Subject, Key], |machine, given| machine.read(given.element(0)?, given.text(1)?)),
        pure("element.stored", &[Subject, Key], |machine, given| {
            machine.read_stored(given.element(0)?, given.text(1)?)
        }),
        effectful("element.set", &[Subject, WrittenKey, Other], set),
        pure("element.id", &[Subject], |_, given| Ok(given.element(0)?.id().into())),
        pure("element.find", &[Framework, Other], find),
        pure("element.all", &[Framework], |machine, given| machine.all(given.text(0)?)),
        effectful("element.create", &[Framework, Inputs], create),
        effectful("element.delete", &[Subject], |machine, given| machine.delete(given.element(0)?).map(nothing)),
        effectful("list.add", &[Subject, List, Entry], list_add),
        effectful("list.remove", &[Subject, List, Entry], list_remove),
        pure("list.has", &[Subject, List, Entry], list_has),
        pure("list.items", &[Subject, List], |machine, given| machine.entries(given.element(0)?, given.text(1)?)),
        pure("pool.spent", &[Subject, Pool], |machine, given| Ok(pool(machine, given)?.spent.into())),
        pure("pool.remaining", &[Subject, Pool], |machine, given| Ok(pool(machine, given)?.remaining.into())),
        pure("pool.method", &[Subject, Pool], |machine, given| Ok(pool(machine, given)?.method.into())),
        effectful("effect.add", &[Subject, Modifier, Other, Other], effect_add),
        effectful("effect.remove", &[Subject, Other], effect_remove),
        pure("effect.sources", &[Subject, Modifier], |machine, given| {
            machine.sources(given.element(0)?, given.text(1)?)
        }),
        effectful("dice.roll", &[Notation], roll),
        pure("text.render", &[Template], render),
        pure("text.render", &[Template, Supplier], render),
        pure("text.render", &[Template, Supplier, Supplier], render),
        effectful("say", &[Other], say),
        pure("refuse", &[Other], refuse),
        pure("refuse", &[Other, Other], refuse),
    ]
};

impl Host for Machine<'_> {
    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }

    fn get(&mut self, element: &Element, key: &str) -> Result<Value> {
        self.read(element, key)
    }

    fn set(&mut self, element: &Element, key: &str, value: Value, access: Access) -> Result<()> {
        self.set_field(element, key, value, access)
    }

    fn writes(&self) -> usize {
        self.transaction.writes.len()
    }

    fn has_written(&self, element: &Element, key: &str, since: usize) -> bool {
        let mut later = self.transaction.writes.iter().skip(since).filter(|write| write.element == *element);
        later.any(|write| write.change.field() == Some(key) || write.change == Change::Delete)
    }

    fn primitive(&mut self, index: usize, values: &[Value]) -> Result<Value> {
        let (Signature { name, is_impure, .. }, run) = (self.rules.primitives[index], self.bodies[index]);
        if is_impure {
            self.require_action(&format!("call `{name}`"))?;
        }
        let was_trusted = std::mem::replace(&mut self.is_trusted, index >= PRIMITIVES.len());
        let result = run(self, Arguments { name, values });
        self.is_trusted = was_trusted;
        result
    }
}

fn nothing((): ()) -> Value {
    Value::Null
}

fn set(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine.set_field(given.element(0)?, given.text(1)?, given.values[2].clone(), Access::Assign).map(nothing)
}

fn find(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let id = given.get(1, "an id", |id| matches!(id, Value::Text(_) | Value::Integer(_)).then(|| id.to_string()))?;
    Ok(machine.find(given.text(0)?, &id)?.map_or(Value::Null, Value::from))
}

fn create(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine.create_for_script(given.text(0)?, given.map(1)?.clone()).map(Value::from)
}

fn list_arguments<'a>(machine: &mut Machine<'_>, given: Arguments<'a>) -> Result<(&'a Element, &'a str, Element)> {
    let (holder, key) = (given.element(0)?, given.text(1)?);
    Ok((holder, key, machine.entry(holder, key, &given.values[2])?))
}

fn list_add(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, entry) = list_arguments(machine, given)?;
    machine.add_entry(holder, key, entry).map(nothing)
}

fn list_remove(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, entry) = list_arguments(machine, given)?;
    machine.remove_entry(holder, key, entry).map(nothing)
}

fn list_has(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (holder, key, entry) = list_arguments(machine, given)?;
    machine.has_entry(holder, key, &entry).map(Value::from)
}

struct PoolState {
    method: &'static str,
    spent: i64,
    remaining: i64,
}

fn pool(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<PoolState> {
    let rules = machine.rules;
    let (pool, record) = machine.read_pool(given.element(0)?, given.text(1)?)?;
    let method = pool.method(&rules.frameworks[record.framework].inputs, &record.inputs)?;
    let (spent, points) = method.points(&pool.values(&record.inputs).unwrap_or_default()).unwrap_or_default();
    Ok(PoolState { method: method.name(), spent, remaining: points.saturating_sub(spent) })
}

fn effect_add(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (key, label) = (given.text(1)?.to_owned(), given.text(3)?.to_owned());
    let amount = given.get(2, "an integer", Value::as_integer)?;
    machine.write(given.element(0)?, Change::EffectAdd { key, amount, label }).map(nothing)
}

fn effect_remove(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let (element, label) = (given.element(0)?, given.text(1)?);
    let effects = &machine.store.changeable(element)?.effects;
    machine.meter.charge(effects.len() / 16)?;
    let was_there = effects.iter().any(|effect| effect.label == label);
    if was_there {
        machine.write(element, Change::EffectRemove { label: label.to_owned() })?;
    }
    Ok(was_there.into())
}

fn roll(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let dice = Dice::parse(given.text(0)?)?;
    machine.meter.charge(10 + dice.count() as usize)?;
    Ok(machine.transaction.roll(&dice)?.total.into())
}

fn render(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    let none = Values::new();
    let (element, values) = match given.values {
        [_] => (None, &none),
        [_, Value::Element(element)] => (Some(element), &none),
        [_, _] => (None, given.map(1)?),
        _ => (Some(given.element(1)?), given.map(2)?),
    };
    machine.render(given.text(0)?, element, values).map(Value::from)
}

fn say(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    machine.meter.charge(10)?;
    machine.transaction.said.push(given.text(0)?.to_owned());
    Ok(Value::Null)
}

fn refuse(machine: &mut Machine<'_>, given: Arguments<'_>) -> Result<Value> {
    if !machine.evaluating.is_empty() {
        return Err(impure("a ledger function", "refuse").into());
    }
    if machine.is_replaying {
        return Ok(Value::Null);
    }
    let message = if given.values.len() > 1 { given.text(1)? } else { UNEXPLAINED };
    Err(Error::refused(vec![Diagnostic::error(given.text(0)?, message)]))
}
