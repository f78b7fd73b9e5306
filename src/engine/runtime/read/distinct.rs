//! Telling quickly that no other entry of a list has some value, so that thousands of additions do
//! not each look at all the others.

use std::collections::HashMap;

use super::reader::Reader;
use crate::diagnostic::Result;
use crate::engine::state::Change;
use crate::value::{Element, Value};

/// For lists with `distinctBy`, by holder and key: how often each value is among the entries.
#[derive(Default)]
pub struct DistinctValues(HashMap<(Element, String), Counts>);

#[derive(Default)]
struct Counts {
    field: String,
    by_value: HashMap<String, usize>,
    /// So many of the list's first entries have been counted.
    counted: usize,
    /// If a counted value is derived: how many values the cache had dropped by then.
    dropped: Option<u64>,
}

impl DistinctValues {
    /// Forgets the counts that a write may make wrong.
    #[inline]
    pub fn note(&mut self, change: &Change) {
        if self.0.is_empty() {
            return;
        }
        let removes = change.removes_entry();
        let written = change.stored().map(|(key, _)| key).or(change.key());
        self.0
            .retain(|_, counts| !removes && written != Some(&counts.field));
    }
}

impl Reader<'_> {
    /// No more entries of the list than this have the value in that field.
    pub(super) fn most_with_value(
        &mut self,
        known: &mut DistinctValues,
        (holder, key): (&Element, &str),
        field: &str,
        value: &Value,
    ) -> Result<usize> {
        let entries = self.read(holder, key)?;
        let counts = known.0.entry((holder.clone(), key.to_owned())).or_default();
        if counts
            .dropped
            .is_some_and(|then| then != self.cache.dropped)
        {
            *counts = Counts::default();
        }
        field.clone_into(&mut counts.field);
        let uncounted = entries.items().get(counts.counted..).unwrap_or_default();
        for entry in uncounted.iter().filter_map(Value::as_element) {
            let (place, kind) = self.locate(entry, field)?;
            let value = self.read_field(place, kind)?;
            if !kind.is_stored() {
                counts.dropped = Some(self.cache.dropped);
            }
            *counts.by_value.entry(bucket(&value)).or_default() += 1;
            counts.counted += 1;
        }
        Ok(counts.by_value.get(&bucket(value)).copied().unwrap_or(0))
    }
}

/// Values that count as the same get the same text.
fn bucket(value: &Value) -> String {
    match (value, value.as_number()) {
        // Adding zero makes `-0.0` plain.
        (_, Some(number)) => (number + 0.0).to_string(),
        (Value::Element(element), _) => element.id().to_owned(),
        (other, _) => other.to_string(),
    }
}
