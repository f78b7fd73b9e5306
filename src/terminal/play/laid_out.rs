//! An element's sheet as one of its frames lays it out.

use indexmap::IndexMap;

use super::reading::Reading;
use crate::terminal::phrases::Phrases;
use crate::terminal::render::{HEADING, shown, styled, table};
use crate::view::{FrameworkView, LayoutView};
use crate::workspace::plain;
use crate::{Element, Value, World};

const WIDTH: usize = 100;
/// A gauge with more parts is only given as numbers.
const MOST_BOXES: i64 = 40;

pub struct LaidOut<'a> {
    pub world: &'a mut World,
    pub element: &'a Element,
    pub framework: &'a FrameworkView,
    pub phrases: &'a Phrases,
}

enum Piece {
    /// A label and a short value. Those that follow each other share lines.
    Cell(String, String),
    Lines(String),
}

impl LaidOut<'_> {
    pub fn text(&mut self, layout: &LayoutView) -> String {
        joined(self.pieces(layout, false))
    }

    fn pieces(&mut self, node: &LayoutView, hides_empty: bool) -> Vec<Piece> {
        let hides_empty = hides_empty || node.hide_empty;
        match (node.node_type.as_str(), &node.key) {
            ("track" | "clock", Some(key)) if node.max.is_some() => {
                self.gauges(node, key, hides_empty)
            }
            ("field" | "list", Some(key)) => {
                // A rule that fails is reported with the sheet's errors.
                match self.world.get(self.element, key) {
                    Ok(value) if hides_empty && is_empty(&value) => Vec::new(),
                    Ok(value) => vec![self.field(node, key, &value)],
                    Err(_) => vec![Piece::Cell(self.label(node, key), "?".to_owned())],
                }
            }
            ("text", _) => vec![Piece::Lines(wrapped(
                node.label.as_deref().unwrap_or_default(),
                1,
            ))],
            // The actions follow the sheet, with what to type for each.
            ("action", _) => Vec::new(),
            _ => self.group(node, hides_empty),
        }
    }

    fn group(&mut self, node: &LayoutView, hides_empty: bool) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for child in &node.children {
            pieces.extend(self.pieces(child, hides_empty));
        }
        if pieces.is_empty() {
            return pieces;
        }
        let heading = node
            .label
            .as_ref()
            .map(|label| Piece::Lines(styled(HEADING, label)));
        vec![Piece::Lines(joined(
            heading.into_iter().chain(pieces).collect(),
        ))]
    }

    fn field(&mut self, node: &LayoutView, key: &str, value: &Value) -> Piece {
        let label = self.label(node, key);
        let is_rows = self
            .framework
            .list(key)
            .is_some_and(|list| list.columns.is_some());
        if is_rows && let Some(first) = value.elements().next() {
            let rows = self.rows(node, first, value).replace('\n', "\n  ");
            return Piece::Lines(format!("  {}\n  {rows}", plain(label)));
        }
        if let Some(field) = node.group_by.as_ref().filter(|_| !is_empty(value)) {
            return Piece::Lines(format!(
                "  {}\n{}",
                plain(label),
                self.groups(node, field, value)
            ));
        }
        let text = self.value(self.framework, key, value);
        match value {
            Value::Integer(0..) if node.format.is_some() => Piece::Cell(label, format!("+{text}")),
            Value::List(_) | Value::Map(_) => Piece::Lines(wrapped(&format!("{label}: {text}"), 1)),
            _ if text.chars().count() > WIDTH / 4 => {
                Piece::Lines(wrapped(&format!("{label}: {text}"), 1))
            }
            _ => Piece::Cell(label, text),
        }
    }

    fn rows(&mut self, node: &LayoutView, first: &Element, rows: &Value) -> String {
        let Ok(framework) = self.world.project().framework(first.framework()) else {
            return String::new();
        };
        let mut columns = node.columns.clone();
        if columns.is_empty() {
            columns.extend(framework.inputs.iter().map(|input| input.key.clone()));
        }
        let mut lines = vec![vec![String::new()]];
        lines[0].extend(columns.iter().map(|column| label_of(&framework, column)));
        for row in rows.elements() {
            let mut cells = vec![row.id().to_owned()];
            for column in &columns {
                let value = self.world.get(row, column).unwrap_or_else(|_| "?".into());
                cells.push(self.value(&framework, column, &value));
            }
            lines.push(cells);
        }
        table(lines)
    }

    fn groups(&mut self, node: &LayoutView, field: &str, entries: &Value) -> String {
        let mut groups = IndexMap::<String, (Value, Vec<String>)>::new();
        for entry in entries.elements() {
            let value = self.world.get(entry, field).unwrap_or_default();
            let name = self.world.name(entry);
            groups
                .entry(shown(&value))
                .or_insert((value, Vec::new()))
                .1
                .push(name);
        }
        groups.sort_by(|_, (one, _), _, (other, _)| {
            let [one, other] =
                [one, other].map(|value| (value.as_number().unwrap_or(0.0), value.as_text()));
            one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
        });
        let lines = groups.iter().map(|(value, (_, names))| {
            let heading = node.group_labels.get(value).unwrap_or(value);
            wrapped(&format!("{heading}: {}", names.join(", ")), 2)
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    fn gauges(&mut self, node: &LayoutView, key: &str, hides_empty: bool) -> Vec<Piece> {
        let mut subjects = Vec::new();
        match &node.list {
            None => subjects.push((self.label(node, key), self.element.clone())),
            Some(list) => {
                for row in self
                    .world
                    .get(self.element, list)
                    .unwrap_or_default()
                    .elements()
                {
                    subjects.push((
                        format!("{} ({})", self.world.name(row), row.id()),
                        row.clone(),
                    ));
                }
            }
        }
        let mut pieces = Vec::new();
        for (label, subject) in subjects {
            let mut read = |key: &str| {
                self.world
                    .get(&subject, key)
                    .ok()
                    .and_then(|value| value.as_integer())
            };
            let max = node
                .max
                .as_ref()
                .and_then(|max| max.as_integer().or_else(|| read(max.as_text()?)));
            match (read(key), max) {
                (Some(0), _) if hides_empty && node.list.is_none() => {}
                (Some(filled), Some(max)) => pieces.push(Piece::Cell(label, gauge(filled, max))),
                _ => pieces.push(Piece::Cell(label, "?".to_owned())),
            }
        }
        pieces
    }

    fn label(&self, node: &LayoutView, key: &str) -> String {
        node.label
            .clone()
            .unwrap_or_else(|| label_of(self.framework, key))
    }

    fn value(&mut self, framework: &FrameworkView, key: &str, value: &Value) -> String {
        Reading {
            world: self.world,
            phrases: self.phrases,
        }
        .in_words(framework, key, value)
    }
}

/// A field without any label goes by its key, written as words.
fn label_of(framework: &FrameworkView, key: &str) -> String {
    if let Some(label) = framework.label_of(key) {
        return label.to_owned();
    }
    let mut letters = key
        .chars()
        .map(|letter| if letter == '_' { ' ' } else { letter });
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null | Value::Boolean(false) => true,
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.is_empty(),
        other => other.as_number() == Some(0.0),
    }
}

fn gauge(filled: i64, max: i64) -> String {
    let boxes = 0..if max <= MOST_BOXES { max } else { 0 };
    let boxes: String = boxes
        .map(|part| if part < filled { '■' } else { '□' })
        .collect();
    format!("{boxes} {filled}/{max}").trim_start().to_owned()
}

fn wrapped(text: &str, depth: usize) -> String {
    let indent = "  ".repeat(depth + 1);
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(&indent[2..])
        .subsequent_indent(&indent);
    textwrap::fill(
        &plain(text),
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

/// Puts each run of cells into as many columns as fit.
fn joined(pieces: Vec<Piece>) -> String {
    let mut lines = Vec::new();
    let mut cells = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Cell(label, value) => cells.push([label, value]),
            Piece::Lines(text) => {
                lines.extend(in_columns(&std::mem::take(&mut cells)));
                lines.push(text);
            }
        }
    }
    lines.extend(in_columns(&cells));
    lines.join("\n")
}

fn in_columns(cells: &[[String; 2]]) -> Option<String> {
    let widest = cells
        .iter()
        .map(|[label, value]| label.chars().count() + value.chars().count())
        .max()?;
    let rows = cells.chunks((WIDTH / (widest + 6)).max(1));
    Some(table(rows.map(|row| {
        row.iter()
            .flat_map(|[label, value]| [label.clone(), format!("{value}  ")])
    })))
}
