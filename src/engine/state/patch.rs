//! Patches: what turns one long value into another that is much like it. A list that grows by a line
//! for each action would otherwise fill the journal with copies of itself.
//!
//! A patch is a map, so that it is saved, shown and migrated like any other value:
//!
//! | Keys | Meaning |
//! |---|---|
//! | `of`, `at`, `remove`, `insert` | In a list or a text of that length: replaces so many items or bytes from there on |
//! | `put`, `drop` | In a map: stores these entries, and removes these keys |
//! | `in`, `patch` | Patches the item at this position, or the entry with this key |
//! | `all` | Several patches, one after the other |

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::value::{Value, Values};

/// A smaller value is always kept whole, which is easier to read.
const LEAST_SIZE: usize = 64;
/// The most items of a list that are patched each by itself.
const MOST_PARTS: usize = 32;

/// What a stored value was before a write.
#[derive(Clone)]
pub enum Earlier {
    Whole(Value),
    /// It turns the written value into the earlier one.
    Patch(Value),
}

impl Earlier {
    pub fn of(old: Value, new: &Value) -> Self {
        match old {
            Value::Integer(_) | Value::Boolean(_) => Self::Whole(old),
            _ => between(new, &old).map_or(Self::Whole(old), Self::Patch),
        }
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

/// Tries a few ways to describe the change, and takes the shortest.
fn of_lists(old: &[Value], new: &[Value]) -> Value {
    let changed = ChangedStretch::of(old, new);
    let mut shortest = changed.replaced_whole();
    let alternatives = [
        changed.item_by_item(),
        changed.moved_up(),
        changed.moved_down(),
    ];
    for alternative in alternatives.into_iter().flatten() {
        if size(&alternative) < size(&shortest) {
            shortest = alternative;
        }
    }
    shortest
}

/// The part of two lists that lies between their common ends.
struct ChangedStretch<'a> {
    old: &'a [Value],
    new: &'a [Value],
    /// The position in both lists at which it begins.
    start: usize,
    old_list_length: usize,
}

impl<'a> ChangedStretch<'a> {
    fn of(old: &'a [Value], new: &'a [Value]) -> Self {
        let (start, end) = common_ends(old, new);
        Self {
            old: &old[start..old.len() - end],
            new: &new[start..new.len() - end],
            start,
            old_list_length: old.len(),
        }
    }

    fn replaced_whole(&self) -> Value {
        let inserted = self.new.to_vec().into();
        splice(self.old_list_length, self.start, self.old.len(), inserted)
    }

    /// This suits a list in which a few items have changed in their places.
    fn item_by_item(&self) -> Option<Value> {
        if self.old.len() != self.new.len() {
            return None;
        }
        let mut patches = Vec::new();
        for (position, (old, new)) in (self.start..).zip(self.old.iter().zip(self.new)) {
            if old == new {
                continue;
            }
            if patches.len() == MOST_PARTS {
                return None;
            }
            patches.push(match between(old, new) {
                Some(patch) => within(number(position), patch),
                None => splice(self.old_list_length, position, 1, vec![new.clone()].into()),
            });
        }
        Some(all(patches))
    }

    /// This suits a log that drops its first lines as it gains new ones.
    fn moved_up(&self) -> Option<Value> {
        let first = self.new.first()?;
        let dropped = self.old.iter().position(|item| item == first)?;
        Some(self.keeping_items_after(dropped, 0))
    }

    /// This suits a log that has its newest lines first.
    fn moved_down(&self) -> Option<Value> {
        let first = self.old.first()?;
        let added = self.new.iter().position(|item| item == first)?;
        Some(self.keeping_items_after(0, added))
    }

    /// Drops and adds so many items at the front, keeps all that then agree, and replaces the rest.
    fn keeping_items_after(&self, dropped: usize, added: usize) -> Value {
        let (kept, _) = common_ends(&self.old[dropped..], &self.new[added..]);
        let new_front = self.new[..added].to_vec().into();
        let at_front = splice(self.old_list_length, self.start, dropped, new_front);

        let length_by_then = self.old_list_length - dropped + added;
        let past_kept = self.start + added + kept;
        let old_rest = &self.old[dropped + kept..];
        let new_rest = self.new[added + kept..].to_vec().into();
        let at_back = splice(length_by_then, past_kept, old_rest.len(), new_rest);
        all([at_front, at_back])
    }
}

fn of_texts(old: &str, new: &str) -> Value {
    let (start, end) = common_ends(old.as_bytes(), new.as_bytes());
    let start = new.floor_char_boundary(start);
    let end = new.len() - new.ceil_char_boundary(new.len() - end);
    splice(
        old.len(),
        start,
        old.len() - end - start,
        new[start..new.len() - end].into(),
    )
}

fn of_maps(old: &Values, new: &Values) -> Value {
    let mut patches = Vec::new();
    let mut put = Values::new();
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        match old.get(key).and_then(|old| between(old, value)) {
            Some(patch) => patches.push(within(key.as_str().into(), patch)),
            None => _ = put.insert(key.clone(), value.clone()),
        }
    }
    let dropped = old.keys().filter(|key| !new.contains_key(*key));
    let dropped: Vec<Value> = dropped.map(|key| key.as_str().into()).collect();
    if !put.is_empty() || !dropped.is_empty() {
        patches.push(put_and_drop(put, dropped));
    }
    all(patches)
}

fn all(patches: impl IntoIterator<Item = Value>) -> Value {
    match <[Value; 1]>::try_from(Vec::from_iter(patches)) {
        Ok([only]) => only,
        Err(several) => Value::map([("all", several.into())]),
    }
}

fn number(count: usize) -> Value {
    (count as i64).into()
}

fn splice(length: usize, at: usize, remove: usize, insert: Value) -> Value {
    Value::map([
        ("of", number(length)),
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
    if let Some(patches) = patch.entry("all") {
        let opposites = patches.as_list()?.iter().map(|patch| apply(value, patch));
        return Some(all(opposites
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .rev()));
    }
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
    // The length tells if an earlier write has been edited, which would move every position.
    let (length, at) = (count("of")?, count("at")?);
    let range = at..at.checked_add(count("remove")?)?;
    match (value, patch.entry("insert")?) {
        (Value::List(items), Value::List(new)) if items.len() == length && range.end <= length => {
            let removed: Value = Arc::make_mut(items)
                .splice(range, new.iter().cloned())
                .collect();
            Some(splice(items.len(), at, new.len(), removed))
        }
        (Value::Text(text), Value::Text(new)) if text.len() == length => {
            let removed = text.get(range.clone())?.into();
            *text = [&text[..at], new, &text[range.end..]].concat().into();
            Some(splice(text.len(), at, new.len(), removed))
        }
        _ => None,
    }
}

pub fn misfit(key: &str) -> Diagnostic {
    let message = format!("this patch does not fit what was last written to `{key}`");
    Diagnostic::error("save.damaged", message)
        .hint("if an earlier entry has been edited, put it back as it was")
}

/// What a patch does, as in `gains ["Fog"]`.
pub fn in_words(patch: &Value) -> String {
    match (
        patch.entry("remove").and_then(Value::as_integer),
        patch.entry("insert"),
    ) {
        (Some(0), Some(new)) => format!("gains {}", new.quoted()),
        (Some(count), Some(Value::List(new))) if new.is_empty() => {
            format!("loses {count} of its items")
        }
        _ => "changes in part".to_owned(),
    }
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

    /// Stretches of one sequence, so that one is often the other moved along.
    fn lists() -> impl Strategy<Value = Value> {
        (0..4i64, 90..94i64, 0..94i64).prop_map(|(start, end, odd)| {
            (start..end)
                .map(|item| if item == odd { -1 } else { item })
                .collect()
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
        fn a_patch_leads_there_and_its_opposite_back(
            (old, new) in prop_oneof![(lists(), lists()), (values(), values())],
        ) {
            let (old, new) = (Value::from(vec![old]), Value::from(vec![new]));
            let mut value = old.clone();
            let opposite = apply(&mut value, &difference(&old, &new).unwrap()).unwrap();
            prop_assert_eq!(&value, &new);
            apply(&mut value, &opposite).unwrap();
            prop_assert_eq!(value, old);
        }
    }
}
