//! Reading a catalogue's rows from JSON or from a spreadsheet, and holding them against its
//! columns.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::catalogue_cells::CellReader;
use super::catalogue_headings::Headings;
use super::input::{Input, InputType};
use crate::diagnostic::{Diagnostic, Findings, Place, SourceFile, nearest, quoted_list};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{Cell, DecimalMark, FileKind, Sources};
use crate::value::{NameMap, Value, Values};

#[derive(Default)]
pub struct Row {
    pub values: Values,
    pub places: NameMap<Place>,
}

impl Row {
    pub fn place(&self, column: &str) -> Option<Place> {
        self.places.get(column).cloned()
    }

    /// A cell as text.
    pub fn key(&self, column: &str) -> String {
        self.values
            .get(column)
            .map(Value::to_string)
            .unwrap_or_default()
    }
}

/// Where some rows are written, and how.
pub struct RowSource<'a> {
    pub rows: Option<&'a [Values]>,
    pub path: Option<&'a str>,
    pub decimal_mark: Option<DecimalMark>,
    /// What stands for an empty cell: a text, or a list of them.
    pub none: Option<&'a Value>,
}

pub struct RowReader<'a> {
    pub columns: &'a IndexMap<String, Input>,
    /// The columns that may be empty without a default.
    pub open_ended: &'a [String],
}

impl RowReader<'_> {
    /// `location` is that of the object which has `rows` or `source`.
    pub fn read(
        &self,
        source: &RowSource<'_>,
        location: &JsonLocation,
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Row> {
        let Some(path) = source.path else {
            return self.objects(
                source.rows.unwrap_or_default(),
                &location.key("rows"),
                findings,
            );
        };
        let path = sources.resolve(path, FileKind::Catalogue);
        let Some(path) =
            findings.keep(path.map_err(|finding| location.key("source").mark(finding)))
        else {
            return Vec::new();
        };
        let Some(file) = sources.read_one(&path, limits, findings) else {
            return Vec::new();
        };
        let rows = if file.path.to_lowercase().ends_with(".json") {
            self.json_file(&file, limits, findings)
        } else {
            self.spreadsheet(&file, source, findings)
        };
        rows.unwrap_or_default()
    }

    fn json_file(
        &self,
        file: &Arc<SourceFile>,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Option<Vec<Row>> {
        let root = json::parse(file, limits.nesting, findings)?;
        let objects: Vec<Values> = json::decode_sound(&root, findings)?;
        Some(self.objects(&objects, &root, findings))
    }

    pub fn objects(
        &self,
        objects: &[Values],
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            rows.push(self.object(object, &location.index(index), findings));
        }
        rows
    }

    pub fn object(&self, object: &Values, location: &JsonLocation, findings: &mut Findings) -> Row {
        for key in object.keys().filter(|key| !self.columns.contains_key(*key)) {
            let finding = Diagnostic::error("input.unknown", format!("there is no column `{key}`"));
            findings.push(
                location
                    .key(key)
                    .mark_key(finding.suggest(key, self.columns.keys())),
            );
        }
        self.row(findings, |name, _| {
            let value = object.get(name).cloned().unwrap_or_default();
            (Ok(value), location.key(name).place())
        })
    }

    /// `cell` gives a column's value, which is nothing if the cell is empty, and its place.
    fn row(
        &self,
        findings: &mut Findings,
        mut cell: impl FnMut(&str, &Input) -> (Result<Value, Diagnostic>, Option<Place>),
    ) -> Row {
        let mut row = Row::default();
        row.places.reserve(self.columns.len());
        for (name, column) in self.columns {
            let (value, place) = cell(name, column);
            match value.and_then(|value| self.accept(name, column, &value)) {
                Ok(value) => {
                    row.values.insert(name.clone(), value);
                }
                Err(finding) => findings.push(finding.at(place.clone())),
            }
            if let Some(place) = place {
                row.places.insert(name.clone(), place);
            }
        }
        row
    }

    /// A cell's value as its column holds it. An empty cell takes the column's default.
    pub fn accept(
        &self,
        name: &String,
        column: &Input,
        value: &Value,
    ) -> Result<Value, Diagnostic> {
        match (value, &column.default_value) {
            (Value::Null, Some(default)) => column.accept(name, default),
            (Value::Null, None) if self.open_ended.contains(name) => Ok(Value::Null),
            (Value::Null, None) => Err(Diagnostic::error(
                "input.missing",
                format!("`{name}` needs a value in this row"),
            )),
            // References are checked once all catalogues have been read.
            _ if column.options_from().is_some() => column.typed(name, value),
            _ => column.accept(name, value),
        }
    }

    /// Finds the header, which titles may precede, and reads the rows below it.
    fn spreadsheet(
        &self,
        file: &Arc<SourceFile>,
        source: &RowSource<'_>,
        findings: &mut Findings,
    ) -> Option<Vec<Row>> {
        let headings = Headings::of(self.columns);
        let sheet = headings.read_sheet(file, findings)?;
        let Some((header_row, _)) = headings.find_header(sheet.rows.iter()) else {
            let message = format!(
                "no row is a header that names the columns {}",
                quoted_list(self.columns.keys())
            );
            findings.push(Diagnostic::error("catalogue.header", message).at(file.place(0..0)));
            return None;
        };
        let header = &sheet.rows[header_row];
        let positions = self.positions(header, &headings, findings)?;
        let body = &sheet.rows[header_row + 1..];
        let holds_numbers = |name: &str| {
            matches!(
                self.columns[name].value_type,
                InputType::Integer | InputType::Number
            )
        };
        let of_numbers = positions.iter().filter(|(name, _)| holds_numbers(name));
        let numbers =
            of_numbers.flat_map(|(_, &at)| body.iter().filter_map(move |cells| cells.get(at)));
        let none = source.none.into_iter().flat_map(Value::one_or_many);
        let none: Vec<String> = none.map(Value::to_string).collect();
        let reader = CellReader::new(
            &none,
            source.decimal_mark,
            sheet.usual_decimal_mark(),
            numbers,
        );
        let mut doubts = Vec::new();
        let mut rows = Vec::new();
        for cells in body {
            if repeats_header(cells, header) {
                continue;
            }
            check_cells_have_columns(cells, header, findings);
            rows.push(self.row(findings, |name, column| {
                let cell = positions.get(name).and_then(|&at| cells.get(at));
                let value = match cell {
                    Some(cell) => reader.value(cell, column.value_type, &mut doubts),
                    None => Ok(Value::Null),
                };
                (value, cell.or(cells.last()).map(|cell| cell.place.clone()))
            }));
        }
        findings.extend(doubts);
        Some(rows)
    }

    /// Where each column is, if the header has all that it must.
    fn positions<'c>(
        &self,
        header: &[Cell],
        headings: &Headings<'c>,
        findings: &mut Findings,
    ) -> Option<HashMap<&'c str, usize>> {
        let errors = findings.errors();
        let mut positions = HashMap::default();
        let mut unknown = Vec::new();
        let error = |message: String, cell: &Cell| {
            Diagnostic::error("catalogue.header", message).at(cell.place.clone())
        };
        for (at, cell) in header.iter().enumerate() {
            if cell.text.is_empty() {
                continue;
            }
            let Some(name) = headings.column_named(&cell.text) else {
                unknown.push(cell);
                continue;
            };
            if positions.insert(name, at).is_some() {
                findings.push(error(format!("the header names `{name}` twice"), cell));
            }
        }
        for (name, column) in self.columns {
            if positions.contains_key(name.as_str()) {
                continue;
            }
            let is_meant =
                |cell: &&&Cell| nearest(&cell.text, [name.as_str(), &column.label]).is_some();
            let message = format!("the header has no column `{name}`");
            if let Some(cell) = unknown.iter().find(is_meant) {
                let hint = format!("is `{}` meant to be it?", cell.text);
                findings.push(error(message, cell).hint(hint));
            } else if column.default_value.is_none() {
                findings.push(error(message, &header[0]));
            }
        }
        if findings.errors() > errors {
            return None;
        }
        for cell in unknown {
            let message = format!(
                "the column `{}` is not declared, so it is passed over",
                cell.text
            );
            findings.push(Diagnostic::warning("catalogue.header", message).at(cell.place.clone()));
        }
        Some(positions)
    }
}

fn repeats_header(row: &[Cell], header: &[Cell]) -> bool {
    row.iter()
        .map(|cell| &cell.text)
        .eq(header.iter().map(|cell| &cell.text))
}

/// Reports the first cell of a row that has text and no heading.
fn check_cells_have_columns(cells: &[Cell], header: &[Cell], findings: &mut Findings) {
    // The first cell is passed over, because some tools save row numbers under an empty heading.
    for (at, cell) in cells.iter().enumerate().skip(1) {
        let has_heading = header
            .get(at)
            .is_some_and(|heading| !heading.text.is_empty());
        if !cell.text.is_empty() && !has_heading {
            let message = format!("`{}` is under no column", cell.text);
            let finding = Diagnostic::error("catalogue.cell", message).at(cell.place.clone());
            findings.push(finding.hint("a cell that has the separator in it needs quotes"));
            return;
        }
    }
}
