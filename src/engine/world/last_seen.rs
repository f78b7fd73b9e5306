//! The values that a saved world keeps for later comparisons, under the key `lastSeen`.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hasher;

use indexmap::IndexMap;

use super::elements::World;
use super::save::SavedText;
use super::saved_value::reference;
use super::sheet::Effort;
use crate::diagnostic::{Diagnostic, Result};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values};

/// It keeps saving quick where each field of a large world reads all the others.
const MOST_OPERATIONS: u64 = 1_000_000;
/// It stands among the elements, whose names all have a `/`.
const CHECKSUM: &str = "checksum";

pub type Fields = IndexMap<String, Value>;

impl World {
    /// As [`save`](Self::save), and with the value of each field and what
    /// [`redo`](crate::Command::redo) can bring back, if the file has room for that.
    /// [`load_and_compare`](Self::load_and_compare) can then tell what changed rules do to derived
    /// fields. In a world whose fields take long to work out, it has those of the elements in the
    /// last entry, and of as many others as a fixed budget allows.
    pub fn save_with_values(&mut self) -> Result<String> {
        self.save_with_values_within(MOST_OPERATIONS)
    }

    pub(super) fn save_with_values_within(&mut self, operations: u64) -> Result<String> {
        let mut effort = Effort::within(operations, self);
        let mut elements: Vec<(usize, Element)> = self.elements().cloned().enumerate().collect();
        if let Some(last) = self.journal.last() {
            let writers = last.writes.iter().map(|write| &write.element);
            let concerned: HashSet<&Element> = writers.chain([&last.element]).collect();
            elements.sort_by_key(|(_, element)| !concerned.contains(element));
        }
        let mut seen = BTreeMap::new();
        for (position, element) in elements {
            let parts = self.fields(&element, &mut effort, &mut Vec::new())?;
            if effort.is_spent(self) {
                break;
            }
            seen.insert(position, parts);
        }

        let mut lines = Vec::new();
        let mut sum = Checksum::default();
        for (part, fields) in seen.into_values().flatten() {
            let name = reference(&part);
            sum.add(&name, &fields);
            lines.push(format!(
                "{}: {}",
                Value::from(name).quoted(),
                serde_json::json!(fields)
            ));
        }
        lines.push(format!(r#""{CHECKSUM}": {{"value":"{}"}}"#, sum.text()));
        let mut text = SavedText::of(self);
        text.add_undone();
        text.add(
            "lastSeen",
            format!("{{\n    {}\n  }}", lines.join(",\n    ")),
        );
        text.finish().or_else(|_| self.save())
    }

    /// The fields of an element, and then of each of its rows.
    pub(super) fn fields(
        &mut self,
        element: &Element,
        effort: &mut Effort,
        errors: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(Element, Fields)>> {
        let sheet = self.sheet_with(element, effort)?;
        errors.extend(sheet.errors);
        let own = sheet
            .values
            .into_iter()
            .chain(sheet.modifiers)
            .chain(sheet.lists);
        let mut parts = vec![(element.clone(), own.collect())];
        for (row, sheet) in sheet.rows.into_iter().flat_map(|(_, rows)| rows) {
            parts.push((row, sheet.values.into_iter().collect()));
        }
        Ok(parts)
    }
}

/// Takes the checksum out, and gives a warning if somebody has edited the values, as if that
/// changed them.
pub fn check(
    last_seen: &mut BTreeMap<String, Values>,
    location: &JsonLocation,
) -> Option<Diagnostic> {
    let written = last_seen.remove(CHECKSUM)?.remove("value")?;
    let mut sum = Checksum::default();
    for (name, fields) in last_seen.iter() {
        sum.add(name, fields);
    }
    if written.as_text() == Some(&sum.text()) {
        return None;
    }
    let message = "`lastSeen` has been edited, which changes no value";
    let hint = "a value comes from the inputs and the journal: change it with `edit` or an action";
    Some(location.warning("save.edited", message).hint(hint))
}

/// The sum of an FNV-1a hash for each field, so that their order does not matter.
#[derive(Default)]
struct Checksum(u64);

impl Checksum {
    fn add<'a>(&mut self, name: &str, fields: impl IntoIterator<Item = (&'a String, &'a Value)>) {
        for (key, value) in fields {
            let mut hasher = fnv::FnvHasher::default();
            hasher.write(name.as_bytes());
            hasher.write(key.as_bytes());
            feed(&mut hasher, value);
            self.0 = self.0.wrapping_add(hasher.finish());
        }
    }

    fn text(&self) -> String {
        format!("{:016x}", self.0)
    }
}

/// Values that other JSON tools take for the same, such as `3.0` and `3`, hash alike.
fn feed(hasher: &mut fnv::FnvHasher, value: &Value) {
    match (value, value.as_number()) {
        (_, Some(number)) => hasher.write(&(number + 0.0).to_le_bytes()),
        (Value::List(items), _) => {
            for item in items.iter() {
                feed(hasher, item);
            }
        }
        (Value::Map(map), _) => {
            for (key, value) in map.iter() {
                hasher.write(key.as_bytes());
                feed(hasher, value);
            }
        }
        (other, _) => hasher.write(other.quoted().as_bytes()),
    }
}
