//! The standard methods that change the value which they are called on. Each gives `None` wherever it
//! might differ from Rhai's own.

use std::sync::Arc;

use super::frame::Frame;
use super::operators::{LONG_TEXT, size_of_item};
use crate::value::Value::{self, Integer, List, Map, Null, Text};

pub type Mutator = fn(&mut Value, &[Value], &mut Frame<'_>) -> Option<Value>;

pub fn mutator(name: &str, arity: usize) -> Option<Mutator> {
    Some(match (name, arity) {
        ("push", 1) => |list, given, frame| extend(list, given, frame),
        ("append", 1) => |list, given, frame| extend(list, given[0].as_list()?, frame),
        ("pop", 0) => |list, _, frame| Some(items(list, frame)?.pop().unwrap_or_default()),
        ("shift", 0) => |list, _, frame| match list.as_list()? {
            [] => Some(Null),
            _ => remove(list, &[Integer(0)], frame),
        },
        ("remove", 1) => remove,
        ("reverse", 0) => |list, _, frame| {
            frame.charge(list.items().len() / 8)?;
            items(list, frame)?.reverse();
            Some(Null)
        },
        ("sort", 0) => sort,
        ("replace", 2) => replace,
        ("trim", 0) => |text, _, _| {
            *text = text
                .as_text()
                .filter(|text| text.len() < LONG_TEXT)?
                .trim()
                .into();
            Some(Null)
        },
        _ => return None,
    })
}

/// `+=` on a list or a map, which takes more than `+` does.
pub fn add_to(mut old: Value, more: &Value, frame: &mut Frame<'_>) -> Option<Value> {
    match (&old, more) {
        (List(_), _) => _ = extend(&mut old, more.one_or_many(), frame)?,
        (Map(_), Map(entries)) => {
            grown_by(size_of_item(more)?, frame)?;
            unshared(&mut old, frame)?;
            if let Map(map) = &mut old {
                Arc::get_mut(map)?.extend(
                    entries
                        .iter()
                        .map(|(key, value)| (key.clone(), value.clone())),
                );
            }
        }
        _ => return None,
    }
    Some(old)
}

/// Counts what a value has gained against the call's room.
pub fn grown_by(size: usize, frame: &mut Frame<'_>) -> Option<()> {
    frame.room = frame.room.checked_sub(size)?;
    Some(())
}

/// Makes a list or a map its holder's own. A shared one may come from anywhere, so its size is checked.
pub fn unshared(value: &mut Value, frame: &mut Frame<'_>) -> Option<()> {
    let is_shared = match value {
        List(items) => Arc::get_mut(items).is_none(),
        Map(map) => Arc::get_mut(map).is_none(),
        _ => false,
    };
    if is_shared {
        frame.fits(size_of_item(value)?)?;
    }
    match value {
        List(items) => _ = Arc::make_mut(items),
        Map(map) => _ = Arc::make_mut(map),
        _ => {}
    }
    Some(())
}

fn items<'v>(list: &'v mut Value, frame: &mut Frame<'_>) -> Option<&'v mut Vec<Value>> {
    unshared(list, frame)?;
    match list {
        List(items) => Arc::get_mut(items),
        _ => None,
    }
}

fn extend(list: &mut Value, more: &[Value], frame: &mut Frame<'_>) -> Option<Value> {
    grown_by(more.iter().map(size_of_item).sum::<Option<usize>>()?, frame)?;
    items(list, frame)?.extend_from_slice(more);
    Some(Null)
}

fn remove(owner: &mut Value, given: &[Value], frame: &mut Frame<'_>) -> Option<Value> {
    frame.charge(owner.items().len() / 16)?;
    unshared(owner, frame)?;
    match (owner, &given[0]) {
        (Map(map), Text(key)) => Some(Arc::get_mut(map)?.remove(&**key).unwrap_or_default()),
        (List(items), &Integer(index)) => {
            let index = usize::try_from(index)
                .ok()
                .filter(|index| *index < items.len())?;
            Some(Arc::get_mut(items)?.remove(index))
        }
        _ => None,
    }
}

fn sort(list: &mut Value, _: &[Value], frame: &mut Frame<'_>) -> Option<Value> {
    frame.charge(list.items().len())?;
    let items = items(list, frame)?;
    if items.iter().all(|item| matches!(item, Integer(_))) {
        items.sort_by_key(Value::as_integer);
    } else if items.iter().all(|item| matches!(item, Text(_))) {
        items.sort_by(|a, b| a.as_text().cmp(&b.as_text()));
    } else {
        return None;
    }
    Some(Null)
}

fn replace(text: &mut Value, given: &[Value], frame: &mut Frame<'_>) -> Option<Value> {
    let (old, wanted, new) = (text.as_text()?, given[0].as_text()?, given[1].as_text()?);
    if wanted.is_empty() || old.len().max(new.len()) >= LONG_TEXT {
        return None;
    }
    let replaced = old.replace(wanted, new);
    *text = replaced.into();
    frame.fits(size_of_item(text)?)?;
    Some(Null)
}
