//! Catalogues: typed tables that never change, with a row for each key or range.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Deserialize;

use super::catalogue_rows::{Row, RowReader};
use super::family::KeySets;
use super::input::{Input, InputType};
use crate::diagnostic::{Diagnostic, Findings, Place};
use crate::json::{Damage, JsonLocation};
use crate::limits::Limits;
use crate::source::Sources;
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
}

pub struct Catalogue {
    pub label: Option<String>,
    pub columns: IndexMap<String, Input>,
    /// Each a map, in the order written.
    pub rows: Vec<Value>,
    index: Index,
    /// By row: where its cells are written.
    places: Vec<IndexMap<String, Place>>,
}

enum Index {
    /// By the key as text: the key, and its row.
    Keys(NameMap<(Value, usize)>),
    /// In rising order.
    Ranges(Vec<(RangeInclusive<i64>, usize)>),
}

impl CatalogueDeclaration {
    pub(super) fn load(
        mut self,
        location: JsonLocation,
        damage: &Damage,
        sources: &Sources,
        limits: &Limits,
        findings: &mut Findings,
    ) -> Catalogue {
        let mut own = Findings::default();
        self.settle(&location, &mut own);
        let mut rows = Vec::new();
        let is_sound = own.errors() == 0 && !damage.touches(&location);
        damage.filter(findings, |findings| findings.extend(own.sorted()));
        let errors = findings.errors();
        if is_sound {
            let reader = RowReader {
                columns: &self.columns,
                open_ended: self.range.as_deref().unwrap_or_default(),
            };
            rows = match &self.source {
                Some(path) => reader.file(path, &location.key("source"), sources, limits, findings),
                None => reader.objects(
                    self.rows.as_deref().unwrap_or_default(),
                    &location.key("rows"),
                    findings,
                ),
            };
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
            index,
            places,
        }
    }

    fn settle(&mut self, location: &JsonLocation, findings: &mut Findings) {
        for name in self.range.iter().flatten() {
            self.columns
                .get_mut(name)
                .map(|column| column.declared_type.get_or_insert(InputType::Integer));
        }
        for (name, column) in &mut self.columns {
            column.settle(name, location.key("columns").key(name), findings);
        }
        let mut report = |location: &JsonLocation, message: &str| {
            findings.push(location.error("catalogue.declaration", message))
        };
        if self.rows.is_some() == self.source.is_some() {
            report(location, "a catalogue has either `rows` or `source`");
        }
        let (section, names, types): (_, _, &[InputType]) = match (&self.key, self.range.as_deref())
        {
            (Some(key), None) => (
                "key",
                std::slice::from_ref(key),
                &[InputType::Text, InputType::Integer],
            ),
            (None, Some(ends @ [from, to])) if from != to => ("range", ends, &[InputType::Integer]),
            _ => {
                return report(
                    location,
                    "a catalogue has either `key` (a column) or `range` (two columns)",
                );
            }
        };
        for name in names {
            findings.extend(match self.columns.get(name) {
                Some(column) if types.contains(&column.value_type) => None,
                Some(column) => {
                    let message = format!(
                        "`{name}` is {}, so it cannot be a `{section}`",
                        column.value_type.noun()
                    );
                    Some(
                        location
                            .key(section)
                            .error("catalogue.declaration", message),
                    )
                }
                None => {
                    let finding = location
                        .key(section)
                        .error("reference.input", format!("there is no column `{name}`"));
                    Some(finding.suggest(name, self.columns.keys()))
                }
            });
        }
    }
}

impl Index {
    fn of_keys(rows: &[Row], column: &str, findings: &mut Findings) -> Self {
        let mut keys = NameMap::default();
        for (position, key) in rows
            .iter()
            .enumerate()
            .filter_map(|(position, row)| Some((position, row.values.get(column)?)))
        {
            if let Some((_, other)) = keys.insert(key.to_string(), (key.clone(), position)) {
                let finding = Diagnostic::error(
                    "catalogue.repeated-key",
                    format!("two rows have the key `{key}`"),
                );
                findings.push(
                    finding
                        .at(rows[position].place(column))
                        .see("the other one", rows[other].place(column)),
                );
            }
        }
        Self::Keys(keys)
    }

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
        let mut unended = ranges
            .iter()
            .rev()
            .skip(1)
            .filter(|(range, _)| *range.end() == i64::MAX)
            .map(|(_, position)| (position, to));
        let unbegun = ranges
            .iter()
            .skip(1)
            .find(|(range, _)| *range.start() == i64::MIN)
            .map(|(_, position)| (position, from));
        if let Some((position, column)) = unended.next().or(unbegun) {
            let message = format!(
                "`{column}` is empty, but only the lowest start and the highest end may be"
            );
            findings.push(
                Diagnostic::error("catalogue.overlap", message).at(rows[*position].place(column)),
            );
            return Self::Ranges(Vec::new());
        }
        // The highest end so far, and its row.
        let mut covered: Option<(i64, usize)> = None;
        for (range, position) in &ranges {
            let (start, end) = (*range.start(), *range.end());
            let problem = match covered {
                _ if start > end => Some((
                    "catalogue.range",
                    format!("this row runs backward, from {start} to {end}"),
                )),
                Some((last, _)) if start <= last => Some((
                    "catalogue.overlap",
                    format!("two rows cover {}", span(start, end.min(last))),
                )),
                Some((last, _)) if start - 1 > last => Some((
                    "catalogue.gap",
                    format!("no row covers {}", span(last + 1, start - 1)),
                )),
                _ => None,
            };
            if let Some((code, message)) = problem {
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

    /// None for a catalogue of ranges.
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
            (Index::Keys(keys), _) => Some(
                keys.get(
                    &key.as_integer()
                        .map_or_else(|| key.to_string(), |whole| whole.to_string()),
                )?
                .1,
            ),
            (Index::Ranges(ranges), _) => {
                let number = key.as_integer().or_else(|| key.as_text()?.parse().ok())?;
                let (range, position) =
                    ranges.get(ranges.partition_point(|(range, _)| *range.end() < number))?;
                range.contains(&number).then_some(*position)
            }
        }
    }

    /// The same, or the error for a missed key. `id` is the catalogue's.
    pub fn require(&self, id: &str, key: &Value) -> Result<usize, Diagnostic> {
        self.find(key).ok_or_else(|| {
            let finding = Diagnostic::error(
                "catalogue.key",
                format!("the catalogue `{id}` has no row for {}", key.quoted()),
            );
            match &self.index {
                Index::Keys(keys) => finding.suggest(&key.to_string(), keys.keys()),
                Index::Ranges(ranges) => ranges.first().zip(ranges.last()).into_iter().fold(
                    finding,
                    |finding, (first, last)| {
                        finding.hint(format!(
                            "it covers {}",
                            span(*first.0.start(), *last.0.end())
                        ))
                    },
                ),
            }
        })
    }

    pub(super) fn check_references(&self, keys: &KeySets, findings: &mut Findings) {
        for (name, column) in &self.columns {
            let Some(id) = &column.options_from else {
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
                let value = row
                    .entry(name)
                    .map(Value::to_string)
                    .filter(|value| !allowed.contains(value));
                if let Some(value) = value.filter(|_| !findings.is_full()) {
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
