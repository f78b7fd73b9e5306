//! Which column a spreadsheet's heading means, and which of its rows is the header.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::input::Input;
use crate::diagnostic::{Findings, SourceFile};
use crate::source::{Cell, Spreadsheet};

/// A header further down than this is not looked for.
const MOST_TITLE_ROWS: usize = 50;

pub struct Headings<'a> {
    /// By the folded name, or else by the folded label.
    columns: HashMap<String, &'a str>,
    count: usize,
}

impl<'a> Headings<'a> {
    pub fn of(declared: &'a IndexMap<String, Input>) -> Self {
        let by_name = declared.keys().map(|name| (name, name));
        let by_label = declared.iter().map(|(name, column)| (&column.label, name));
        let mut columns = HashMap::default();
        for (heading, name) in by_name.chain(by_label) {
            columns.entry(fold(heading)).or_insert(name.as_str());
        }
        columns.remove("");
        Self {
            columns,
            count: declared.len(),
        }
    }

    /// Knows one more column, which has no declaration.
    #[cfg(feature = "editor")]
    pub fn and(mut self, name: &'a str) -> Self {
        self.count += usize::from(self.columns.insert(fold(name), name).is_none());
        self
    }

    /// The right separator is the one under which a header names the most columns.
    pub fn read_sheet(
        &self,
        file: &Arc<SourceFile>,
        findings: &mut Findings,
    ) -> Option<Spreadsheet> {
        let score = |rows: &mut dyn Iterator<Item = Vec<Cell>>| {
            self.find_header(rows).map_or(0, |(_, named)| named)
        };
        Spreadsheet::read(file, score, self.count, findings)
    }

    pub fn column_named(&self, heading: &str) -> Option<&'a str> {
        self.columns.get(&fold(heading)).copied()
    }

    /// The first of the rows that name the most columns: its position, and how many it names.
    pub fn find_header(
        &self,
        rows: impl Iterator<Item = impl AsRef<[Cell]>>,
    ) -> Option<(usize, usize)> {
        let mut best = None;
        for (position, row) in rows.enumerate().take(MOST_TITLE_ROWS) {
            let named = row
                .as_ref()
                .iter()
                .filter_map(|cell| self.column_named(&cell.text))
                .count();
            if named > best.map_or(0, |(_, most)| most) {
                best = Some((position, named));
            }
            if named >= self.count {
                break;
            }
        }
        best
    }
}

fn fold(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '_', '-', '\n'], "")
}
