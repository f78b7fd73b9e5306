//! The names in a CSV file: its headings, its keys, and cells that refer to other things.

use indexmap::IndexMap;

use super::collector::Collector;
use crate::diagnostic::Findings;
use crate::engine::editor::document::Document;
use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Mention, Scope};
use crate::engine::framework::{Headings, Input};
use crate::source::Cell;

pub fn collect(index: &Index, document: &Document, collector: &mut Collector<'_>) -> Option<()> {
    let table = index.table(document.path())?;
    let (columns, declared) = columns_of(index, table)?;
    let mut headings = Headings::of(declared);
    if let Some(key) = key_of(index, table) {
        headings = headings.and(key);
    }
    let sheet = headings.read_sheet(&document.file, &mut Findings::default())?;
    let (header, _) = headings.find_header(sheet.rows.iter())?;

    let mut meanings = Vec::new();
    for heading in &sheet.rows[header] {
        let column = headings.column_named(&heading.text);
        let name = column.map_or_else(|| heading.text.to_lowercase(), str::to_owned);
        let span = unquoted(heading);
        meanings.push(cell_meaning(index, table, &name));
        collector.push(Mention {
            name,
            span: span.clone(),
            meaning: columns.clone(),
            extent: span,
        });
    }
    for row in &sheet.rows[header + 1..] {
        for (cell, meaning) in row.iter().zip(&meanings) {
            if collector.looks_in(&unquoted(cell)) {
                let separators: &[char] = if meaning.declares { &[] } else { &[','] };
                for span in collector.split(&unquoted(cell), separators) {
                    collector.add(span, meaning.clone());
                }
            }
        }
    }
    Some(())
}

fn unquoted(cell: &Cell) -> std::ops::Range<usize> {
    let (span, written) = (cell.place.bytes(), cell.place.text());
    let is_quoted = written.len() > 1 && written.starts_with('"') && written.ends_with('"');
    span.start + usize::from(is_quoted)..span.end - usize::from(is_quoted)
}

/// What the headings of a table of presets or of catalogue rows mean, and their declarations.
pub fn columns_of<'a>(
    index: &'a Index,
    table: &Scope,
) -> Option<(Meaning, &'a IndexMap<String, Input>)> {
    match *table {
        Scope::Presets(of) => Some((Meaning::of(Scope::Inputs(of)), &index.framework(of).inputs)),
        Scope::Rows(of) => Some((
            Meaning::of(Scope::Columns(of)),
            &index.rules().catalogues[of].columns,
        )),
        _ => None,
    }
}

/// The column that names a row.
fn key_of<'a>(index: &'a Index, table: &Scope) -> Option<&'a str> {
    match *table {
        Scope::Rows(of) => index.rules().catalogues[of].key.as_deref(),
        _ => Some("id"),
    }
}

pub fn cell_meaning(index: &Index, table: &Scope, column: &str) -> Meaning {
    let values = columns_of(index, table).map(|(columns, _)| index.values_of(&columns, column));
    let values = values.unwrap_or(Meaning::UNKNOWN);
    match column {
        _ if key_of(index, table) == Some(column) && values.scopes.is_empty() => {
            Meaning::of(table.clone()).declaring()
        }
        "name" | "label" | "description" => Meaning::NONE,
        _ => values,
    }
}
