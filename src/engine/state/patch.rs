//! Patches: what turns one long value into another that is much like it. A list that grows by a line
//! for each action would otherwise fill the journal with copies of itself.
//!
//! A patch is a map, so that it is saved, shown and migrated like any other value:
//!
//! | Keys | Meaning |
//! |---|---|
//! | `at`, `remove`, `insert` | In a list or a text: replaces so many items or bytes from there on |
//! | `put`, `drop` | In a map: stores these entries, and removes these keys |
//! | `in`, `patch` | Patches the item at this position, or the entry with this key |

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::value::{Value, Values};

/// A smaller value is always kept whole, which is easier to read.
const LEAST_SIZE: usize = 64;

/// What a stored value was before a write.
#[derive(Clone)]
pub enum Earlier {
    Whole(Value),
    /// It turns the written value into the earlier one.
    Patch(Value),
}

impl Earlier {
    pub fn of(old: Value, new: &Value) -> Self {
        between(new, &old).map_or(Self::Whole(old), Self::Patch)
    }

    /// `value` must be the one that was written.
    pub fn restore(&self, value: &mut Value) {
        match self {
            Self::Whole(old) => *value = old.clone(),
            Self::Patch(patch) => _ = apply(value, patch),
        }
    }
}

/// The patch from one value to another, if it is much smaller than that.
pub fn between(old: &Value, new: &Value) -> Option<Value> {
    let whole = size(new);
    if whole < LEAST_SIZE {
        return None;
    }
    difference(old, new).filter(|patch| 2 * size(patch) < whole)
}

/// About an eighth of its length as JSON.
fn size(value: &Value) -> usize {
    1 + match value {
        Value::Text(text) => text.len() / 8,
        Value::List(items) => items.iter().map(size).sum(),
        Value::Map(map) => map.values().map(|value| 1 + size(value)).sum(),
        _ => 0,
    }
}

fn difference(old: &Value, new: &Value) -> Option<Value> {
    match (old, new) {
        (Value::List(old), Value::List(new)) => Some(of_lists(old, new)),
        (Value::Text(old), Value::Text(new)) => Some(of_texts(old, new)),
        (Value::Map(old), Value::Map(new)) => Some(of_maps(old, new)),
        _ => None,
    }
}

/// How many items are the same at the start, and how many of the rest at the end.
fn common_ends<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let is_same = |(old, new): &(&T, &T)| old == new;
    let start = old.iter().zip(new).take_while(is_same).count();
    let from_the_end = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, from_the_end.take_while(is_same).count())
}

fn of_lists(old: &[Value], new: &[Value]) -> Value {
    let (start, end) = common_ends(old, new);
    let (removed, inserted) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    if let ([old], [new]) = (removed, inserted)
        && let Some(patch) = between(old, new)
    {
        return within(number(start), patch);
    }
    splice(start, removed.len(), inserted.to_vec().into())
}

fn of_texts(old: &str, new: &str) -> Value {
    let (start, end) = common_ends(old.as_bytes(), new.as_bytes());
    let start = new.floor_char_boundary(start);
    let end = new.len() - new.ceil_char_boundary(new.len() - end);
    splice(
        start,
        old.len() - end - start,
        new[start..new.len() - end].into(),
    )
}

fn of_maps(old: &Values, new: &Values) -> Value {
    let mut put = new.clone();
    put.retain(|key, value| old.get(key) != Some(value));
    let dropped = old.keys().filter(|key| !new.contains_key(*key));
    let dropped: Vec<Value> = dropped.map(|key| key.as_str().into()).collect();
    if let [(key, new)] = Vec::from_iter(&put)[..]
        && dropped.is_empty()
        && let Some(patch) = old.get(key).and_then(|old| between(old, new))
    {
        return within(key.as_str().into(), patch);
    }
    put_and_drop(put, dropped)
}

fn number(count: usize) -> Value {
    (count as i64).into()
}

fn splice(at: usize, remove: usize, insert: Value) -> Value {
    Value::map([
        ("at", number(at)),
        ("remove", number(remove)),
        ("insert", insert),
    ])
}

fn put_and_drop(put: Values, dropped: Vec<Value>) -> Value {
    Value::map([("put", put.into()), ("drop", dropped.into())])
}

fn within(part: Value, patch: Value) -> Value {
    Value::map([("in", part), ("patch", patch)])
}

/// Changes a value in place, and gives the patch that takes that back. `None` if it does not fit.
pub fn apply(value: &mut Value, patch: &Value) -> Option<Value> {
    let count = |key| usize::try_from(patch.entry(key)?.as_integer()?).ok();
    if let Some(part) = patch.entry("in") {
        let inner = match value {
            Value::List(items) => Arc::make_mut(items).get_mut(count("in")?)?,
            Value::Map(map) => Arc::make_mut(map).get_mut(part.as_text()?)?,
            _ => return None,
        };
        return Some(within(part.clone(), apply(inner, patch.entry("patch")?)?));
    }
    if let Value::Map(map) = value {
        return apply_to_map(Arc::make_mut(map), patch);
    }
    let at = count("at")?;
    let range = at..at.checked_add(count("remove")?)?;
    match (value, patch.entry("insert")?) {
        (Value::List(items), Value::List(new)) if range.end <= items.len() => {
            let removed: Value = Arc::make_mut(items)
                .splice(range, new.iter().cloned())
                .collect();
            Some(splice(at, new.len(), removed))
        }
        (Value::Text(text), Value::Text(new)) => {
            let removed = text.get(range.clone())?.into();
            *text = [&text[..at], new, &text[range.end..]].concat().into();
            Some(splice(at, new.len(), removed))
        }
        _ => None,
    }
}

pub fn misfit(key: &str) -> Diagnostic {
    let message = format!("this patch does not fit what was last written to `{key}`");
    Diagnostic::error("save.damaged", message)
}

fn apply_to_map(map: &mut Values, patch: &Value) -> Option<Value> {
    let (put, dropped) = (
        patch.entry("put")?.as_map()?,
        patch.entry("drop")?.as_list()?,
    );
    let mut earlier = Values::new();
    let mut added = Vec::new();
    for key in dropped {
        earlier.extend(map.remove_entry(key.as_text()?));
    }
    for (key, value) in put {
        match map.insert(key.clone(), value.clone()) {
            Some(old) => _ = earlier.insert(key.clone(), old),
            None => added.push(key.as_str().into()),
        }
    }
    Some(put_and_drop(earlier, added))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Few different leaves, so that two values often have parts in common.
    fn values() -> impl Strategy<Value = Value> {
        let texts = "[aéè€₭]{0,4}".prop_map(|text| Value::from(text.repeat(150)));
        let leaves = prop_oneof![(0..2i64).prop_map(Value::from), texts];
        leaves.prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::btree_map("[ab]", inner, 0..3).prop_map(Value::from),
            ]
        })
    }

    proptest! {
        #![proptest_config(Config {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_patch_leads_there_and_its_opposite_back(old in values(), new in values()) {
            let (old, new) = (Value::from(vec![old]), Value::from(vec![new]));
            let mut value = old.clone();
            let opposite = apply(&mut value, &difference(&old, &new).unwrap()).unwrap();
            prop_assert_eq!(&value, &new);
            apply(&mut value, &opposite).unwrap();
            prop_assert_eq!(value, old);
        }
    }
}
