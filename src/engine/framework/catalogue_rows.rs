//! Reading a catalogue's rows from JSON or from a spreadsheet, and holding them against its columns.

use std::sync::Arc;

use indexmap::IndexMap;

use super::input::{Input, InputType};
use crate::diagnostic::{Diagnostic, Findings, Place, SourceFile, nearest, quoted_list};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::{Cell, FileKind, Sources, Spreadsheet};
use crate::value::{Value, Values};

/// A header further down than this is not looked for.
const MOST_TITLE_ROWS: usize = 50;

#[derive(Default)]
pub struct Row {
    pub values: Values,
    pub places: IndexMap<String, Place>,
}

impl Row {
    pub fn place(&self, column: &str) -> Option<Place> {
        self.places.get(column).cloned()
    }
}

pub struct RowReader<'a> {
    pub columns: &'a IndexMap<String, Input>,
    /// The columns that may be empty without a default.
    pub open_ended: &'a [String],
}

impl RowReader<'_> {
    pub fn file(
        &self,
        path: &str,
        location: &JsonLocation,
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Row> {
        let mut read = || {
            let path = sources
                .resolve(path, FileKind::Catalogue)
                .map_err(|finding| location.mark(finding));
            let file = sources.read_one(&findings.keep(path)?, limits, findings)?;
            if !file.path.to_lowercase().ends_with(".json") {
                return self.spreadsheet(&file, findings);
            }
            let root = json::parse(&file, limits.nesting, findings)?;
            let errors = findings.errors();
            let objects = json::decode::<Vec<Values>>(&root, findings)
                .filter(|_| findings.errors() == errors)?;
            Some(self.objects(&objects.value, &root, findings))
        };
        read().unwrap_or_default()
    }

    pub fn objects(
        &self,
        objects: &[Values],
        location: &JsonLocation,
        findings: &mut Findings,
    ) -> Vec<Row> {
        let read = |(index, object): (usize, &Values)| {
            let location = location.index(index);
            for key in object.keys().filter(|key| !self.columns.contains_key(*key)) {
                let finding =
                    Diagnostic::error("input.unknown", format!("there is no column `{key}`"));
                findings.push(
                    location
                        .key(key)
                        .mark_key(finding.suggest(key, self.columns.keys())),
                );
            }
            self.row(findings, |name, _| {
                (
                    Ok(object.get(name).cloned().unwrap_or_default()),
                    location.key(name).place(),
                )
            })
        };
        objects.iter().enumerate().map(read).collect()
    }

    /// `cell` gives a column's value, which is nothing if the cell is empty, and its place.
    fn row(
        &self,
        findings: &mut Findings,
        cell: impl Fn(&str, &Input) -> (Result<Value, Diagnostic>, Option<Place>),
    ) -> Row {
        let mut row = Row::default();
        for (name, column) in self.columns {
            let (value, place) = cell(name, column);
            let value = value.and_then(|value| match (value, &column.default_value) {
                (Value::Null, Some(default)) => column.accept(name, default),
                (Value::Null, None) if self.open_ended.contains(name) => Ok(Value::Null),
                (Value::Null, None) => Err(Diagnostic::error(
                    "input.missing",
                    format!("`{name}` needs a value in this row"),
                )),
                // References are checked once all catalogues have been read.
                (value, _) if column.options_from.is_some() => column.typed(name, &value),
                (value, _) => column.accept(name, &value),
            });
            let value = findings.keep(value.map_err(|finding| finding.at(place.clone())));
            row.values.extend(value.map(|value| (name.clone(), value)));
            row.places.extend(place.map(|place| (name.clone(), place)));
        }
        row
    }

    fn spreadsheet(&self, file: &Arc<SourceFile>, findings: &mut Findings) -> Option<Vec<Row>> {
        let named = |row: &[Cell]| {
            row.iter()
                .filter(|cell| self.column_named(&cell.text).is_some())
                .count()
        };
        let header_of = |rows: &[Vec<Cell>]| {
            let candidates = rows.iter().enumerate().take(MOST_TITLE_ROWS).rev();
            candidates
                .map(|(index, row)| (named(row), index))
                .max_by_key(|(named, _)| *named)
                .unwrap_or_default()
        };
        let sheet = findings.keep(Spreadsheet::read(file, |rows| header_of(rows).0))?;
        let Some((header, rows)) = sheet.rows[header_of(&sheet.rows).1..]
            .split_first()
            .filter(|(header, _)| named(header) > 0)
        else {
            let message = format!(
                "no row is a header that names the columns {}",
                quoted_list(self.columns.keys())
            );
            findings.push(Diagnostic::error("catalogue.header", message).at(file.place(0..0)));
            return None;
        };
        let positions = self.positions(header, findings)?;
        let is_header = |row: &[Cell]| {
            row.iter()
                .map(|cell| &cell.text)
                .eq(header.iter().map(|cell| &cell.text))
        };
        let read = |cells: &Vec<Cell>| {
            let is_stray = |(at, cell): &(usize, &Cell)| {
                !cell.text.is_empty() && header.get(*at).is_none_or(|name| name.text.is_empty())
            };
            // An empty first header is how some tools save their row numbers.
            if let Some((_, stray)) = cells.iter().enumerate().skip(1).find(is_stray) {
                let finding = Diagnostic::error(
                    "catalogue.cell",
                    format!("`{}` is under no column", stray.text),
                );
                findings.push(
                    finding
                        .at(stray.place.clone())
                        .hint("a cell that has the separator in it needs quotes"),
                );
            }
            self.row(findings, |name, column| {
                let cell = positions.get(name).and_then(|&at| cells.get(at));
                let value = cell.map_or(Ok(Value::Null), |cell| {
                    typed(&sheet, cell, column.value_type)
                });
                (value, cell.or(cells.last()).map(|cell| cell.place.clone()))
            })
        };
        Some(
            rows.iter()
                .filter(|row| !is_header(row))
                .map(read)
                .collect(),
        )
    }

    fn column_named(&self, heading: &str) -> Option<&String> {
        let fold = |text: &str| text.to_lowercase().replace([' ', '_', '-', '\n'], "");
        let heading = Some(fold(heading)).filter(|heading| !heading.is_empty())?;
        let by_label = || {
            self.columns
                .iter()
                .find(|(_, column)| fold(&column.label) == heading)
                .map(|(name, _)| name)
        };
        self.columns
            .keys()
            .find(|name| fold(name) == heading)
            .or_else(by_label)
    }

    /// Where each column is, if the header has all that it must.
    fn positions(&self, header: &[Cell], findings: &mut Findings) -> Option<IndexMap<&str, usize>> {
        let (errors, mut positions, mut unknown) = (findings.errors(), IndexMap::new(), Vec::new());
        let error = |message: String, cell: &Cell| {
            Diagnostic::error("catalogue.header", message).at(cell.place.clone())
        };
        for (at, cell) in header
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.text.is_empty())
        {
            match self.column_named(&cell.text) {
                Some(name) if positions.insert(name.as_str(), at).is_some() => {
                    findings.push(error(format!("the header names `{name}` twice"), cell));
                }
                Some(_) => {}
                None => unknown.push(cell),
            }
        }
        for (name, column) in self
            .columns
            .iter()
            .filter(|(name, _)| !positions.contains_key(name.as_str()))
        {
            let is_meant =
                |cell: &&&Cell| nearest(&cell.text, [name.as_str(), &column.label]).is_some();
            let message = format!("the header has no column `{name}`");
            match unknown.iter().find(is_meant) {
                Some(cell) => findings
                    .push(error(message, cell).hint(format!("is `{}` meant to be it?", cell.text))),
                None => findings.extend(
                    column
                        .default_value
                        .is_none()
                        .then(|| error(message, &header[0])),
                ),
            }
        }
        if findings.errors() > errors {
            return None;
        }
        findings.extend(unknown.into_iter().map(|cell| {
            let message = format!(
                "the column `{}` is not declared, so it is passed over",
                cell.text
            );
            Diagnostic::warning("catalogue.header", message).at(cell.place.clone())
        }));
        Some(positions)
    }
}

/// What does not read as the type stays text, for the column to refuse.
fn typed(sheet: &Spreadsheet, cell: &Cell, wanted: InputType) -> Result<Value, Diagnostic> {
    cell.check()?;
    let value = match wanted {
        _ if cell.text.is_empty() => Some(Value::Null),
        InputType::Text => None,
        InputType::Integer | InputType::Number => sheet.number(cell)?,
        InputType::Boolean => cell.boolean().map(Value::from),
    };
    Ok(value.unwrap_or_else(|| cell.text.as_str().into()))
}
