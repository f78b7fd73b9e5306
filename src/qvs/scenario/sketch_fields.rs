//! Reading the fields of a record that a scenario describes.

use std::ops::RangeInclusive;

use crate::qvs::phost::{Charset, Table};
use crate::value::Values;
use crate::{Diagnostic, JsonLocation};

/// The x and the y of all that is given no place.
pub const HOME: i64 = 2000;

pub fn integer(
    fields: &Values,
    key: &str,
    allowed: RangeInclusive<i64>,
    location: &JsonLocation,
) -> Result<Option<i64>, Diagnostic> {
    let Some(value) = fields.get(key) else {
        return Ok(None);
    };
    if let Some(number) = value.as_integer().filter(|number| allowed.contains(number)) {
        return Ok(Some(number));
    }
    let (least, most) = allowed.into_inner();
    let message = format!("`{key}` must be an integer from {least} to {most}");
    Err(location.key(key).error("scenario.form", message))
}

/// A key that must be there, with an id up to `last`.
pub fn id_in(
    fields: &Values,
    key: &str,
    last: i64,
    location: &JsonLocation,
) -> Result<i64, Diagnostic> {
    let missing = || {
        location.key(key).error(
            "json.missing-key",
            format!("Required key `{key}` is missing"),
        )
    };
    integer(fields, key, 1..=last, location)?.ok_or_else(missing)
}

/// Writes all fields but the `extra` ones, which the record does not hold.
pub fn write_fields(
    table: Table,
    record: &mut [u8],
    fields: &Values,
    extra: &[&str],
    charset: Charset,
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    let noun = table.name();
    for (key, value) in fields
        .iter()
        .filter(|(key, _)| !extra.contains(&key.as_str()))
    {
        let Some(field) = table.field(key) else {
            let known = table.fields().iter().map(|field| field.name.as_str());
            let finding = Diagnostic::error("json.unknown-key", format!("a {noun} has no `{key}`"));
            return Err(location
                .key(key)
                .mark_key(finding.suggest(key, known.chain(extra.iter().copied()))));
        };
        if field.set(record, value, charset).is_none() {
            let message = format!("{} does not fit a {noun}'s `{key}`", value.quoted());
            return Err(location.key(key).error("scenario.form", message));
        }
    }
    Ok(())
}
