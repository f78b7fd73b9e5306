//! Presets that are the rows of a table, which `contentFrom` names.

use indexmap::IndexMap;

use super::catalogue_changes::{RowChange, Table};
use super::catalogue_rows::{Row, RowReader};
use super::declaration::Framework;
use super::input::{Input, InputType};
use super::preset::Preset;
use crate::diagnostic::Findings;
use crate::json::JsonLocation;
use crate::limits::Limits;
use crate::source::Sources;
use crate::value::Value;

pub const CONTENT_FROM: &str = "contentFrom";

/// The columns that are about the preset itself, with their labels. An input of the same name gets
/// the cell too.
const OWN_COLUMNS: [(&str, &str); 3] = [
    ("id", "Id"),
    ("name", "Name"),
    ("description", "Description"),
];

impl Framework {
    /// Adds the rows of its tables, and of those of its extensions, to its presets.
    pub(super) fn read_content_tables(
        &mut self,
        changes: &[RowChange],
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) {
        let tables = self.content_tables();
        if tables.is_empty() {
            return;
        }
        let columns = self.content_columns();
        // A value that is missing or not allowed is found when the preset is checked.
        let may_be_empty: Vec<String> =
            columns.keys().filter(|key| *key != "id").cloned().collect();
        let mut rows = Vec::new();
        let mut table = Table {
            rows: &mut rows,
            reader: RowReader {
                columns: &columns,
                open_ended: &may_be_empty,
            },
            key: "id",
            sources,
            limits,
        };
        for location in &tables {
            table.add_source(location, findings);
        }
        for change in changes {
            change.apply(&mut table, findings);
        }
        rows.retain(|row| row.values.contains_key("id"));
        let presets: Vec<Preset> = rows.into_iter().map(|row| self.preset_of(row)).collect();
        self.content.extend(presets);
    }

    fn content_tables(&self) -> Vec<JsonLocation> {
        let extensions = self.extensions.iter().filter(|it| it.extends == self.id);
        let files = [&self.location]
            .into_iter()
            .chain(extensions.map(|it| &it.location));
        let named = files
            .map(|file| file.key(CONTENT_FROM))
            .filter(JsonLocation::exists);
        named
            .flat_map(|named| named.items().unwrap_or_else(|| vec![named]))
            .collect()
    }

    /// They have only their types, since their options may depend on the very presets that are read.
    fn content_columns(&mut self) -> IndexMap<String, Input> {
        let mut columns = IndexMap::new();
        for (key, label) in OWN_COLUMNS {
            let mut column = Input::of_type(InputType::Text, None, None, None);
            column.label = label.to_owned();
            column.default_value = (key != "id").then(|| "".into());
            columns.insert(key.to_owned(), column);
        }
        self.infer_integer_inputs();
        for (key, input) in &self.inputs {
            columns.insert(key.clone(), input.without_limits());
        }
        columns
    }

    fn preset_of(&self, row: Row) -> Preset {
        let text = |column| Some(row.key(column)).filter(|text| !text.is_empty());
        let mut parameters = row.values.clone();
        parameters.retain(|key, value| self.inputs.contains_key(key) && *value != Value::Null);
        let name = text("name").filter(|_| !self.inputs.contains_key("name"));
        Preset::of_row(
            row.key("id"),
            name,
            text("description"),
            parameters,
            row.places,
        )
    }
}
