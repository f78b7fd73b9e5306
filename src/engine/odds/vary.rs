//! Giving a parameter or a field one of the values that a query tries.

use super::attempt::Deed;
use super::study::cast_of;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::engine::framework::InputType;
use crate::engine::runtime::{Author, DiceSource, WorldState};
use crate::engine::state::Origin;
use crate::value::{Value, named};

/// Gives the value as it has been understood, since a command line has only texts.
pub fn try_value(
    deed: &mut Deed<'_>,
    state: &mut WorldState,
    key: &str,
    value: &Value,
) -> Result<Value> {
    let action = deed
        .runtime
        .reader(state)
        .open(&deed.actor)?
        .1
        .action(deed.action)?;
    let parameter = action.parameters.get(key);
    if parameter.is_some() || action.choose.contains_key(key) {
        let value = understood(
            value,
            Some(parameter.map_or(InputType::Text, |it| it.value_type)),
        );
        deed.arguments.insert(key.to_owned(), value.clone());
        return Ok(value);
    }
    if !key.contains('.') {
        let message = format!("`{}` has no parameter or choice `{key}`", deed.action);
        let finding = Diagnostic::error("input.unknown", message)
            .suggest(key, action.parameters.keys().chain(action.choose.keys()));
        return Err(finding
            .hint(format!(
                "a field is named with its element, as in `self.{key}`"
            ))
            .into());
    }
    set_field(deed, state, key, value)
}

/// An input is edited, a stored field is written, and a derived one is pinned. An input keeps to its
/// range, but no pool's budget stands in the way of a question.
fn set_field(deed: &Deed<'_>, state: &mut WorldState, name: &str, value: &Value) -> Result<Value> {
    let watched = cast_of(deed, state)?.watch(name, &deed.runtime.reader(state))?;
    let (element, key) = (&watched.element, watched.key.as_str());
    let mut writer = deed.runtime.writer(state);
    let is_row = writer.store().changeable(element)?.origin == Origin::Row;
    let (field, kind) = writer.reader().locate(element, key)?;
    let value = match writer.framework_of(field.element).inputs.get(key) {
        Some(input) => input
            .accept(key, &understood(value, Some(input.value_type)))
            .map_err(|reason| Error::refused(vec![reason]))?,
        None => understood(value, InputType::of(&writer.reader().read(element, key)?)),
    };
    let mut stored = value.clone();
    if writer.framework_of(field.element).inputs.contains_key(key) && !is_row {
        writer.edit(element, &named([(key, value.clone())]), Author::Host)?;
        // An earlier write would hide the edit.
        stored = writer
            .store()
            .record(field.element)
            .initial(field.slot)
            .clone();
    } else if kind.can_be_pinned() {
        writer.set_pin(element, key, Some(&value))?;
        return Ok(value);
    }
    let mut transaction = deed.runtime.transaction(state, DiceSource::default());
    transaction.set_field(element, key, stored, Author::Host)?;
    transaction.keep();
    Ok(value)
}

fn understood(value: &Value, value_type: Option<InputType>) -> Value {
    match (value, value_type) {
        (Value::Text(typed), Some(value_type)) => value_type.parse(typed),
        (Value::Integer(_), Some(InputType::Text)) => value.to_string().into(),
        _ => value.clone(),
    }
}
