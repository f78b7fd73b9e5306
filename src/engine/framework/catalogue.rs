//! Catalogues: typed tables that never change, with a row for each key or range.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;

use super::catalogue_changes::{RowChange, Table};
use super::catalogue_rows::{Row, RowReader, RowSource};
use super::family::KeySets;
use super::input::{Input, InputType};
use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::json::{Damage, JsonLocation};
use crate::limits::Limits;
use crate::source::{DecimalMark, Sources};
use crate::value::{NameMap, Value, Values};

pub type Catalogues = NameMap<Catalogue>;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CatalogueDeclaration {
    label: Option<String>,
    columns: IndexMap<String, Input>,
    /// The column that rows are looked up by.
    key: Option<String>,
    /// In place of `key`: the columns with each row's lowest and highest number.
    range: Option<Vec<String>>,
    rows: Option<Vec<Values>>,
    /// In place of `rows`: a CSV or JSON file under `catalogues/`.
    source: Option<String>,
    /// The one in a CSV file's numbers. The other then groups thousands.
    #[serde(rename = "decimalMark")]
    decimal_mark: Option<DecimalMark>,
    /// What stands for an empty cell in a CSV file, such as `-`: a text, or a list of them.
    none: Option<Value>,
}

pub struct Catalogue {
    pub label: Option<String>,
    pub columns: IndexMap<String, Input>,
    /// Each a map, in the order written.
    pub rows: Vec<Value>,
    /// The column that rows are looked up by, unless that is done by a range.
    #[cfg(feature = "editor")]
    pub key: Option<String>,
    index: Index,
    /// By row: where its cells are written.
    places: Vec<NameMap<Place>>,
}

enum Index {
    /// By the key as text: the key, and its row.
    Keys(NameMap<(Value, usize)>),
    /// In rising order.
    Ranges(Vec<(RangeInclusive<i64>, usize)>),
}

impl CatalogueDeclaration {
    /// Checks the declaration, reads the rows if it is sound, and indexes them.
    pub(super) fn load(
        mut self,
        location: JsonLocation,
        damage: &Damage,
        changes: &[RowChange],
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Catalogue {
        let mut of_declaration = Findings::default();
        self.finish_loading(&location, &mut of_declaration);
        let is_sound = of_declaration.errors() == 0 && !damage.touches(&location);
        damage.filter(findings, |findings| {
            findings.extend(of_declaration.sorted())
        });

        let errors = findings.errors();
        let mut rows = Vec::new();
        if is_sound {
            rows = self.read_rows(&location, changes, sources, limits, findings);
        }
        if is_sound && rows.is_empty() && findings.errors() == errors {
            findings.push(location.warning("catalogue.declaration", "the catalogue has no rows"));
        }
        let index = match self.range.as_deref() {
            // A row that could not be read would show as a gap too.
            Some([from, to]) if findings.errors() == errors => {
                Index::of_ranges(&rows, from, to, findings)
            }
            Some(_) => Index::Ranges(Vec::new()),
            None => Index::of_keys(&rows, self.key.as_deref().unwrap_or_default(), findings),
        };
        let (rows, places) = rows
            .into_iter()
            .map(|row| (Value::from(row.values), row.places))
            .unzip();
        Catalogue {
            label: self.label,
            columns: self.columns,
            rows,
            #[cfg(feature = "editor")]
            key: self.key,
            index,
            places,
        }
    }

    fn read_rows(
        &self,
        location: &JsonLocation,
        changes: &[RowChange],
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Vec<Row> {
        let reader = RowReader {
            columns: &self.columns,
            open_ended: self.range.as_deref().unwrap_or_default(),
        };
        let source = RowSource {
            rows: self.rows.as_deref(),
            path: self.source.as_deref(),
            decimal_mark: self.decimal_mark,
            none: self.none.as_ref(),
        };
        let mut rows = reader.read(&source, location, sources, limits, findings);
        let mut table = Table {
            rows: &mut rows,
            key: self
                .key
                .as_ref()
                .or(reader.open_ended.first())
                .map_or("", String::as_str),
            reader,
            sources,
            limits,
        };
        for change in changes {
            change.apply(&mut table, findings);
        }
        rows
    }

    fn finish_loading(&mut self, location: &JsonLocation, findings: &mut Findings) {
        for name in self.range.iter().flatten() {
            if let Some(column) = self.columns.get_mut(name) {
                column.declared_type.get_or_insert(InputType::Integer);
            }
        }
        for (name, column) in &mut self.columns {
            column.finish_loading(name, location.key("columns").key(name), findings);
        }
        if self.rows.is_some() == self.source.is_some() {
            let message = "a catalogue has either `rows` or `source`";
            findings.push(location.error("catalogue.declaration", message));
        }
        match (&self.key, self.range.as_deref()) {
            (Some(key), None) => {
                let types = [InputType::Text, InputType::Integer];
                self.check_index_column("key", key, &types, location, findings);
            }
            (None, Some([from, to])) if from != to => {
                for end in [from, to] {
                    self.check_index_column(
                        "range",
                        end,
                        &[InputType::Integer],
                        location,
                        findings,
                    );
                }
            }
            _ => {
                let message = "a catalogue has either `key` (a column) or `range` (two columns)";
                findings.push(location.error("catalogue.declaration", message));
            }
        }
    }

    /// Checks that the column which `key` or `range` names exists, and has one of these types.
    fn check_index_column(
        &self,
        section: &str,
        name: &str,
        types: &[InputType],
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        let location = location.key(section);
        let Some(column) = self.columns.get(name) else {
            let finding = location.error("reference.input", format!("there is no column `{name}`"));
            findings.push(finding.suggest(name, self.columns.keys()));
            return;
        };
        if !types.contains(&column.value_type) {
            let noun = column.value_type.noun();
            let message = format!("`{name}` is {noun}, so it cannot be a `{section}`");
            findings.push(location.error("catalogue.declaration", message));
        }
    }
}

impl Index {
    fn of_keys(rows: &[Row], column: &str, findings: &mut Findings) -> Self {
        let mut keys = NameMap::default();
        for (position, row) in rows.iter().enumerate() {
            let Some(key) = row.values.get(column) else {
                continue;
            };
            if let Some((_, other)) = keys.insert(key.to_string(), (key.clone(), position)) {
                let finding = Diagnostic::error(
                    "catalogue.repeated-key",
                    format!("two rows have the key `{key}`"),
                );
                let [place, other] = [position, other].map(|row| rows[row].place(column));
                let mut finding = finding
                    .at(place.clone())
                    .see("the other one", other.clone());
                if place
                    .zip(other)
                    .is_some_and(|(place, other)| place.file() != other.file())
                {
                    let path = format!("catalogues.ID.rows.{key}.COLUMN");
                    finding = finding.hint(format!(
                        "to alter a row, `set` a path such as `{path}` under `change`"
                    ));
                }
                findings.push(finding);
            }
        }
        Self::Keys(keys)
    }

    /// Sorts the rows by their start, and reports where they overlap or leave a gap. An empty end
    /// is open, and counts as the lowest or the highest integer.
    fn of_ranges(rows: &[Row], from: &str, to: &str, findings: &mut Findings) -> Self {
        let end = |row: &Row, column: &str, open| {
            row.values
                .get(column)
                .and_then(Value::as_integer)
                .unwrap_or(open)
        };
        let mut ranges: Vec<_> = rows
            .iter()
            .map(|row| end(row, from, i64::MIN)..=end(row, to, i64::MAX))
            .zip(0..)
            .collect();
        ranges.sort_by_key(|(range, _)| *range.start());
        if let Some((position, column)) = misplaced_open_end(&ranges, from, to) {
            let message = format!(
                "`{column}` is empty, but only the lowest start and the highest end may be"
            );
            let place = rows[position].place(column);
            findings.push(Diagnostic::error("catalogue.overlap", message).at(place));
            return Self::Ranges(Vec::new());
        }
        // This is the highest end so far, and its row.
        let mut covered: Option<(i64, usize)> = None;
        for (range, position) in &ranges {
            let start = *range.start();
            let end = *range.end();
            let last = covered.map(|(last, _)| last);
            if let Some((code, message)) = range_problem(start, end, last) {
                let before = covered
                    .and_then(|(_, other)| rows[other].place(to))
                    .filter(|_| start <= end);
                findings.push(
                    Diagnostic::error(code, message)
                        .at(rows[*position].place(from))
                        .see("the row before", before),
                );
            }
            covered = covered.max(Some((end.max(start), *position)));
        }
        Self::Ranges(ranges)
    }
}

/// The row and column of an open end that is neither the first range's start nor the last one's
/// end.
fn misplaced_open_end<'c>(
    ranges: &[(RangeInclusive<i64>, usize)],
    from: &'c str,
    to: &'c str,
) -> Option<(usize, &'c str)> {
    for (range, position) in ranges.iter().rev().skip(1) {
        if *range.end() == i64::MAX {
            return Some((*position, to));
        }
    }
    for (range, position) in ranges.iter().skip(1) {
        if *range.start() == i64::MIN {
            return Some((*position, from));
        }
    }
    None
}

/// The code and message for a range that does not carry on from `last`, the highest end before it.
fn range_problem(start: i64, end: i64, last: Option<i64>) -> Option<(&'static str, String)> {
    if start > end {
        let message = format!("this row runs backward, from {start} to {end}");
        return Some(("catalogue.range", message));
    }
    let last = last?;
    if start <= last {
        let message = format!("two rows cover {}", span(start, end.min(last)));
        return Some(("catalogue.overlap", message));
    }
    if start - 1 > last {
        let message = format!("no row covers {}", span(last + 1, start - 1));
        return Some(("catalogue.gap", message));
    }
    None
}

fn span(start: i64, end: i64) -> String {
    match (start, end) {
        (i64::MIN, i64::MAX) => "every number".to_owned(),
        (i64::MIN, _) => format!("{end} or less"),
        (_, i64::MAX) => format!("{start} or more"),
        _ if start == end => start.to_string(),
        _ => format!("{start} to {end}"),
    }
}

impl Catalogue {
    pub fn is_keyed(&self) -> bool {
        matches!(self.index, Index::Keys(_))
    }

    /// The keys of its rows. A catalogue of ranges has none.
    pub fn keys(&self) -> impl Iterator<Item = &Value> {
        let keys = if let Index::Keys(keys) = &self.index {
            Some(keys)
        } else {
            None
        };
        keys.into_iter().flatten().map(|(_, (key, _))| key)
    }

    pub fn place(&self, row: usize) -> Option<Place> {
        self.places.get(row)?.values().next().cloned()
    }

    /// The position of a key's row. An element stands for its id.
    pub fn find(&self, key: &Value) -> Option<usize> {
        match (&self.index, key) {
            (Index::Keys(keys), Value::Text(text)) => Some(keys.get(&**text)?.1),
            (Index::Keys(keys), _) => {
                // A number such as 3.0 finds the key 3.
                let text = match key.as_integer() {
                    Some(whole) => whole.to_string(),
                    None => key.to_string(),
                };
                Some(keys.get(&text)?.1)
            }
            (Index::Ranges(ranges), _) => {
                let number = key.as_integer().or_else(|| key.as_text()?.parse().ok())?;
                let (range, position) =
                    ranges.get(ranges.partition_point(|(range, _)| *range.end() < number))?;
                range.contains(&number).then_some(*position)
            }
        }
    }

    /// Like [`Self::find`], with an error for a key that has no row. `id` is the catalogue's.
    pub fn require(&self, id: &str, key: &Value) -> Result<usize, Diagnostic> {
        if let Some(position) = self.find(key) {
            return Ok(position);
        }
        let message = format!("the catalogue `{id}` has no row for {}", key.quoted());
        let mut finding = Diagnostic::error("catalogue.key", message);
        match &self.index {
            Index::Keys(keys) => finding = finding.suggest(&key.to_string(), keys.keys()),
            Index::Ranges(ranges) => {
                if let (Some((first, _)), Some((last, _))) = (ranges.first(), ranges.last()) {
                    let covered = span(*first.start(), *last.end());
                    finding = finding.hint(format!("it covers {covered}"));
                }
            }
        }
        Err(finding)
    }

    pub(super) fn check_references(&self, keys: &KeySets, findings: &mut Findings) {
        for (name, column) in &self.columns {
            let Some(id) = column.options_from() else {
                continue;
            };
            let Some(known) = keys.get(id, &column.location.key("optionsFrom"), findings) else {
                continue;
            };
            let allowed = known
                .iter()
                .chain(column.options.iter().flatten())
                .chain(&column.default_value);
            let allowed: HashSet<String> = allowed.map(Value::to_string).collect();
            for (row, places) in self.rows.iter().zip(&self.places) {
                let values = row.entry(name).into_iter().flat_map(Value::one_or_many);
                let mut values = values.map(Value::to_string);
                if let Some(value) = values.find(|value| !allowed.contains(value))
                    && !findings.is_full()
                {
                    let finding =
                        Diagnostic::error("reference.key", format!("`{id}` has no `{value}`"));
                    findings.push(
                        finding
                            .at(places.get(name).cloned())
                            .suggest(&value, known.iter().map(Value::to_string)),
                    );
                }
            }
        }
    }
}
