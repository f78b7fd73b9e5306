//! Holding an element against what a scenario expects of it.

use std::collections::{BTreeSet, VecDeque};

use indexmap::IndexMap;

use super::compare::{check_value, in_scenario, matches, mismatch};
use crate::diagnostic::{Diagnostic, ErrorKind, Place, Result};
use crate::engine::state::Entry;
use crate::engine::world::{Explanation, World};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values};

const MOST_WRITES: usize = 3;

/// Reads each field of an element that `expected` names, and gives a failure for each that differs.
/// `location` is the object that expects them.
pub fn check_values(
    world: &mut World,
    element: &Element,
    expected: &Values,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    let mut failures = Vec::new();
    for (key, expected) in expected {
        match world.get(element, key) {
            Ok(actual) if matches(expected, &actual) => {}
            Ok(actual) => {
                let finding = mismatch(
                    &location.key(key),
                    &format!("`{key}`"),
                    &expected.quoted(),
                    &actual.quoted(),
                );
                let finding = match world.explain(element, key) {
                    Ok(explanation) => with_sources(finding, &explanation),
                    Err(_) => finding,
                };
                failures.push(location.key(key).correct(finding, actual));
            }
            // The other fields might each use up a whole budget in the same way.
            Err(error) if error.kind() == ErrorKind::Limit => {
                return [failures, in_scenario(error, &location.key(key))].concat();
            }
            Err(error) => failures.extend(in_scenario(error, &location.key(key))),
        }
    }
    failures
}

/// Points at the lines that wrote what a value rests on, nearest first, and then at its rule.
fn with_sources(mut finding: Diagnostic, explanation: &Explanation) -> Diagnostic {
    let is_written = |part: &Explanation| matches!(part.kind, "write" | "list");
    let mut waiting = VecDeque::from([explanation]);
    while let Some(part) = waiting.pop_front()
        && finding.related.len() < MOST_WRITES
    {
        if is_written(part) {
            let name = part.name.trim_start_matches("stored ");
            finding = finding.see(
                format!("`{name}` was last written here"),
                part.place.clone(),
            );
        }
        waiting.extend(&part.parts);
    }
    let rule = explanation
        .place
        .clone()
        .filter(|_| !is_written(explanation));
    finding.see("the value comes from", rule)
}

/// Runs a check for each key. An error is a failure like any other.
pub fn check_each<T>(
    expected: &IndexMap<String, T>,
    location: &JsonLocation,
    mut check: impl FnMut(&str, &T, &JsonLocation) -> Result<Vec<Diagnostic>>,
) -> Vec<Diagnostic> {
    let failures = expected.iter().flat_map(|(key, expected)| {
        check(key, expected, &location.key(key))
            .unwrap_or_else(|error| in_scenario(error, &location.key(key)))
    });
    failures.collect()
}

/// Some keys of a map.
pub fn check_part(
    subject: &str,
    expected: &Values,
    actual: &Value,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    let Value::Map(known) = actual else {
        return check_value(subject, &expected.clone().into(), actual, location);
    };
    let check = |(key, expected): (&String, &Value)| match known.get(key) {
        Some(actual) => check_value(
            &format!("`{key}` of {subject}"),
            expected,
            actual,
            &location.key(key),
        ),
        None => vec![
            location.key(key).mark_key(
                Diagnostic::error("reference.field", format!("{subject} has no `{key}`"))
                    .suggest(key, known.keys()),
            ),
        ],
    };
    expected.iter().flat_map(check).collect()
}

pub fn check_rows(
    world: &mut World,
    element: &Element,
    key: &str,
    expected: &[Values],
    location: &JsonLocation,
) -> Result<Vec<Diagnostic>> {
    world.reader().open(element)?.1.row_list(key)?;
    let rows = world.get(element, key)?;
    if rows.items().len() != expected.len() {
        let actual = format!("{}: {rows}", rows.items().len());
        let mut read = |row: &Value, column: &str| match (column, row.as_element()) {
            ("id", _) | (_, None) => Ok(row.clone()),
            (_, Some(row)) => world.get(row, column),
        };
        let like_expected = with_keys_of(expected, &["id"], rows.items(), &mut read)?;
        return Ok(vec![location.correct(
            mismatch(
                location,
                &format!("rows of `{key}`"),
                &expected.len().to_string(),
                &actual,
            ),
            like_expected,
        )]);
    }
    let check = |(index, (row, expected)): (usize, (&Element, &Values))| {
        let mut columns = expected.clone();
        let location = location.index(index);
        let id = columns
            .remove("id")
            .map(|id| check_value("the row's id", &id, &row.id().into(), &location.key("id")));
        [
            id.unwrap_or_default(),
            check_values(world, row, &columns, &location),
        ]
        .concat()
    };
    Ok(rows
        .elements()
        .zip(expected)
        .enumerate()
        .flat_map(check)
        .collect())
}

/// Each item with the keys that the author expects at its position, or else of the last one.
fn with_keys_of(
    expected: &[Values],
    usual: &[&str],
    items: &[Value],
    read: &mut dyn FnMut(&Value, &str) -> Result<Value>,
) -> Result<Vec<Values>> {
    let describe = |(position, item): (usize, &Value)| {
        let model = expected.get(position).or(expected.last());
        let keys = model.map_or_else(
            || usual.to_vec(),
            |model| model.keys().map(String::as_str).collect(),
        );
        keys.into_iter()
            .map(|key| Ok((key.to_owned(), read(item, key)?)))
            .collect()
    };
    items.iter().enumerate().map(describe).collect()
}

pub fn check_effects(
    world: &mut World,
    element: &Element,
    key: &str,
    expected: &[Values],
    location: &JsonLocation,
) -> Result<Vec<Diagnostic>> {
    let actual = world.reader().sources(element, &[key], None)?;
    if actual.items().len() != expected.len() {
        let mut read =
            |effect: &Value, key: &str| Ok(effect.entry(key).cloned().unwrap_or_default());
        let like_expected = with_keys_of(
            expected,
            &["label", "amount", "status"],
            actual.items(),
            &mut read,
        )?;
        let actual = format!("{}: {actual}", actual.items().len());
        return Ok(vec![location.correct(
            mismatch(
                location,
                &format!("effects on `{key}`"),
                &expected.len().to_string(),
                &actual,
            ),
            like_expected,
        )]);
    }
    let check = |(index, (expected, actual))| {
        check_part(
            &format!("effect {} on `{key}`", index + 1),
            expected,
            actual,
            &location.index(index),
        )
    };
    Ok(expected
        .iter()
        .zip(actual.items())
        .enumerate()
        .flat_map(check)
        .collect())
}

pub fn check_open_choices(
    world: &mut World,
    element: &Element,
    expected: &Values,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    let slots = match world.slots(element) {
        Ok(slots) => slots,
        Err(error) => return in_scenario(error, location),
    };
    let open = slots
        .iter()
        .filter(|slot| slot.lacking > 0)
        .map(|slot| (slot.path.as_str(), (slot.lacking as i64).into()));
    check_value(
        "open choices",
        &expected.clone().into(),
        &Value::map(open),
        location,
    )
}

pub fn check_options(
    world: &mut World,
    element: &Element,
    slot: &str,
    expected: &[String],
    location: &JsonLocation,
) -> Result<Vec<Diagnostic>> {
    let sorted = |ids: BTreeSet<&str>| ids.into_iter().collect::<Value>();
    let actual = sorted(
        world
            .options(element, slot)?
            .iter()
            .map(Element::id)
            .collect(),
    );
    Ok(check_value(
        &format!("options of `{slot}`"),
        &sorted(expected.iter().map(String::as_str).collect()),
        &actual,
        location,
    ))
}

/// Holds the outcome of a request against the question that it should have stopped at.
pub fn check_question<T>(
    expected: &str,
    result: Result<T>,
    step: &JsonLocation,
) -> Result<Option<T>, Vec<Diagnostic>> {
    let location = step.key("expectedQuestion");
    let wrong = |actual: &str| mismatch(&location, "question", &format!("`{expected}`"), actual);
    let Err(error) = result else {
        return Err(vec![location.strike(wrong("none"))]);
    };
    let reason = &error.diagnostics()[0];
    let finding = match error.question() {
        Some(question) if question.id == expected => return Ok(None),
        Some(question) => location.correct(wrong(&format!("`{}`", question.id)), &question.id),
        None if error.kind() == ErrorKind::Refused => wrong(&format!(
            "the refusal `{}` ({})",
            reason.code, reason.message
        )),
        None => return Err(in_scenario(error, &location)),
    };
    Err(vec![finding.see("it stopped here", reason.place.clone())])
}

/// Each expected line may be a list of the lines that it may be.
pub fn check_said(
    expected: &[Value],
    entry: Option<&Entry>,
    sites: &[Option<Place>],
    location: &JsonLocation,
) -> Option<Diagnostic> {
    let said = entry.map_or(&[][..], |entry| &entry.said);
    let allows = |expected: &Value, line: &str| {
        expected
            .items()
            .iter()
            .chain([expected])
            .any(|allowed| allowed.as_text() == Some(line))
    };
    let agreeing = expected
        .iter()
        .zip(said)
        .take_while(|(expected, line)| allows(expected, line))
        .count();
    if agreeing == expected.len().max(said.len()) {
        return None;
    }
    let lines = [
        expected.get(agreeing).map(Value::quoted),
        said.get(agreeing).map(|line| format!("{line:?}")),
    ];
    let [wanted, actual] = lines.map(|line| line.unwrap_or_else(|| "no such line".to_owned()));
    let kept_or_said = |(position, line): (usize, &String)| {
        expected
            .get(position)
            .filter(|expected| allows(expected, line))
            .cloned()
            .unwrap_or_else(|| line.as_str().into())
    };
    let location = location.key("expectedSaid");
    let finding = mismatch(
        &location.index(agreeing),
        &format!("line {}", agreeing + 1),
        &wanted,
        &actual,
    );
    Some(location.correct(
        finding.see("it was said here", sites.get(agreeing).cloned().flatten()),
        said.iter().enumerate().map(kept_or_said).collect::<Value>(),
    ))
}
