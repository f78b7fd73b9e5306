//! What extensions do to the rows of a catalogue or of a table of presets: they add some, or alter one.

use serde::Deserialize;

use super::alteration::{Edit, Operation};
use super::catalogue_rows::{Row, RowReader, RowSource};
use crate::diagnostic::{Diagnostic, Findings};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{DecimalMark, Sources};
use crate::value::{Value, Values};

/// The keys of a path up to the rows, as in `catalogues.weapon.rows`.
const ROWS_DEPTH: usize = 3;

pub struct RowChange {
    /// For a table of presets, the id of their framework.
    pub catalogue: String,
    pub location: JsonLocation,
    /// `None` for an entry of `catalogues` that only has more rows.
    edit: Option<Edit>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoreRows {
    rows: Option<Vec<Values>>,
    source: Option<String>,
    decimal_mark: Option<DecimalMark>,
    none: Option<Value>,
}

/// The rows of one catalogue, and what is needed to read more.
pub struct Table<'a> {
    pub rows: &'a mut Vec<Row>,
    pub reader: RowReader<'a>,
    /// The column by which a path names a row.
    pub key: &'a str,
    pub sources: &'a Sources,
    pub limits: &'a Limits,
}

impl RowChange {
    pub fn more_rows(catalogue: &str, location: JsonLocation) -> Self {
        Self {
            catalogue: catalogue.to_owned(),
            location,
            edit: None,
        }
    }

    /// `None` unless the edit adds rows, or its path leads into them.
    pub fn of_edit(edit: &Edit) -> Option<Self> {
        let [section, catalogue, rows, rest @ ..] = &edit.names[..] else {
            return None;
        };
        let is_about_rows = !rest.is_empty() || edit.operation == Operation::Add;
        (section == "catalogues" && rows == "rows" && is_about_rows).then(|| Self {
            catalogue: catalogue.clone(),
            location: edit.location.key("at"),
            edit: Some(edit.clone()),
        })
    }

    /// An edit whose path leads through `content` to a row of a table.
    pub fn of_preset(framework: &str, edit: &Edit) -> Self {
        Self {
            catalogue: framework.to_owned(),
            location: edit.location.key("at"),
            edit: Some(edit.clone()),
        }
    }

    pub fn apply(&self, table: &mut Table<'_>, findings: &mut Findings) {
        match &self.edit {
            Some(edit) => {
                let altered = table.alter(edit, findings);
                findings.keep(altered);
            }
            None => _ = table.add(&self.location, findings),
        }
    }
}

impl Table<'_> {
    /// Adds the rows of a file, which is named by its path alone or by an object with `source`.
    pub fn add_source(&mut self, location: &JsonLocation, findings: &mut Findings) {
        let Some(path) = location.text() else {
            self.add(location, findings);
            return;
        };
        let source = RowSource {
            rows: None,
            path: Some(path),
            decimal_mark: None,
            none: None,
        };
        self.rows.extend(
            self.reader
                .read(&source, location, self.sources, self.limits, findings),
        );
    }

    fn add(&mut self, location: &JsonLocation, findings: &mut Findings) -> Option<()> {
        let more: MoreRows = json::decode_sound(location, findings)?;
        if more.rows.is_some() == more.source.is_some() {
            let message = "rows come from either `rows` or `source`";
            findings.push(location.error("catalogue.declaration", message));
            return None;
        }
        let source = RowSource {
            rows: more.rows.as_deref(),
            path: more.source.as_deref(),
            decimal_mark: more.decimal_mark,
            none: more.none.as_ref(),
        };
        self.rows.extend(
            self.reader
                .read(&source, location, self.sources, self.limits, findings),
        );
        Some(())
    }

    fn alter(&mut self, edit: &Edit, findings: &mut Findings) -> Result<(), Diagnostic> {
        let value = edit.value();
        let is_preset = edit
            .names
            .first()
            .is_some_and(|section| section == "content");
        let depth = if is_preset { 1 } else { ROWS_DEPTH };
        let Some(key) = edit.names.get(depth) else {
            let objects: Vec<Values> = json::decode_sound(&value, findings).unwrap_or_default();
            self.rows
                .extend(self.reader.objects(&objects, &value, findings));
            return Ok(());
        };
        let keys: Vec<String> = self.rows.iter().map(|row| row.key(self.key)).collect();
        let Some(position) = keys.iter().position(|known| known == key) else {
            return Err(edit.dead_end(depth, "", keys));
        };
        // A preset's inputs have the same path wherever it is written.
        let is_input =
            is_preset && matches!(&edit.names[2..], [section, _, ..] if section == "parameters");
        let depth = depth + usize::from(is_input);
        match (&edit.names[depth + 1..], edit.operation) {
            (_, Operation::Add) => return Err(edit.no_list()),
            ([], Operation::Remove) => _ = self.rows.remove(position),
            ([], Operation::Set) => {
                if let Some(object) = json::decode_sound(&value, findings) {
                    self.rows[position] = self.reader.object(&object, &value, findings);
                }
            }
            ([column, rest @ ..], operation) => {
                let Some(input) = self.reader.columns.get(column) else {
                    return Err(edit.dead_end(depth + 1, "", self.reader.columns.keys().collect()));
                };
                if !rest.is_empty() {
                    return Err(edit.dead_end::<&str>(depth + 2, "", Vec::new()));
                }
                // A cell that is removed is empty, and takes its column's default.
                let (cell, written) = match operation {
                    Operation::Set => (
                        json::decode_sound(&value, findings).unwrap_or_default(),
                        value,
                    ),
                    _ => (Value::Null, edit.location.key("at")),
                };
                let cell = self
                    .reader
                    .accept(column, input, &cell)
                    .map_err(|finding| written.mark(finding))?;
                let row = &mut self.rows[position];
                row.values.insert(column.clone(), cell);
                row.places
                    .extend(written.place().map(|place| (column.clone(), place)));
            }
        }
        Ok(())
    }
}
