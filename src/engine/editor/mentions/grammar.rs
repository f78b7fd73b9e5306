//! From a JSON object and one of its keys to what the key and its value are.

use super::part::{Entry, Object, Part};
use super::{frameworks, scenarios, table};
use crate::engine::editor::names::{Meaning, Scope};

/// These hold text for people wherever the file's format has the key.
const PROSE: [&str; 6] = [
    "label",
    "description",
    "name",
    "elementType",
    "appliesWhen",
    "$schema",
];

pub fn member(object: Object<'_>, part: &Part, key: &str) -> (Meaning, Part) {
    let index = object.index;
    match part {
        Part::Prose | Part::Locale => (Meaning::NONE, Part::Prose),
        Part::Path => (Meaning::NONE, Part::Name(index.any_preset())),
        Part::Odds(..) => (Meaning::NONE, Part::Unknown),
        Part::Unknown | Part::Name(_) | Part::ChangePath(_) => (Meaning::UNKNOWN, Part::Unknown),
        Part::Values(keys) => (keys.clone(), Part::Name(index.values_of(keys, key))),
        Part::Map(keys, value) => (keys.clone(), (**value).clone()),
        Part::Entries(keys, entry) => (keys.clone(), entry_named(object, keys, entry, key)),
        Part::Conditions { .. } if matches!(key, "anyOf" | "not") => (Meaning::NONE, part.clone()),
        Part::Conditions { subjects, holders } => {
            let fields = Meaning::in_each(subjects, Scope::Fields);
            let operand = Part::Operand(index.values_of(&fields, key), holders.clone());
            (fields, operand)
        }
        Part::TableRow(table) => {
            let columns = table::columns_of(index, table).map(|(columns, _)| columns);
            (
                columns.unwrap_or_default(),
                Part::Name(table::cell_meaning(index, table, key)),
            )
        }
        Part::Foreign => scenarios::foreign(index, key),
        Part::Scenario | Part::Step(..) | Part::Write(..) => {
            (Meaning::NONE, scenarios::value(object, part, key))
        }
        _ if PROSE.contains(&key) => (Meaning::NONE, Part::Prose),
        _ => (Meaning::NONE, frameworks::value(object, part, key)),
    }
}

fn entry_named(object: Object<'_>, keys: &Meaning, entry: &Entry, key: &str) -> Part {
    let index = object.index;
    let held = || index.held_by_any(keys, key);
    match entry {
        Entry::Input => Part::Input(keys.clone(), key.to_owned()),
        Entry::List(owner) => Part::List {
            owner: owner.clone(),
            held: held(),
        },
        Entry::RowList => Part::Framework(held()),
        Entry::Catalogue => Part::Catalogue(index.rules().catalogues.get_index_of(key)),
        Entry::Action(own) => Part::Action(own.clone(), Some(key.to_owned())),
        Entry::Presets => Part::name_in(&index.frameworks_named(Some(key)), Scope::Presets),
        Entry::Rows => Part::Values(Meaning::in_each(&held(), Scope::Fields)),
    }
}
