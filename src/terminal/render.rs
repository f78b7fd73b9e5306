//! Diagnostics, values and journal entries as terminal text.

use std::fmt::{Display, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::source::{FileKind, MANIFEST};
use crate::value::as_typed;
use crate::view::EntryView;
use crate::workspace::plain;
use crate::{Diagnostic, Error, Layer, Place, Value};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Bytes of a long source line that are shown on each side of the mark.
const CONTEXT: usize = 200;
const LONGEST_BAR: f64 = 40.0;

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

fn path(place: &Place, prefix: &str) -> String {
    shown_path(place.layer(), place.file(), prefix)
}

/// A file by its way from the working directory, after the name of its layer if it has one.
pub fn shown_path(layer: Option<&Layer>, file: &str, prefix: &str) -> String {
    match layer {
        Some(layer) => format!(
            "[{}] {}",
            layer.name(),
            on_disk(Some(layer), file, prefix)
                .as_deref()
                .unwrap_or(file)
        ),
        None => on_disk(None, file, prefix).unwrap_or_else(|| file.to_owned()),
    }
}

/// The way to a project's file from the working directory. A shipped set's is not on the disk.
pub fn on_disk(layer: Option<&Layer>, file: &str, prefix: &str) -> Option<String> {
    match layer {
        Some(layer) => Some(format!("{prefix}{}/{file}", layer.folder()?)),
        None => (FileKind::of(file).is_some() || file.ends_with(MANIFEST))
            .then(|| format!("{prefix}{file}")),
    }
}

/// An object about a file, with the key `layer` if the file is a layer's.
pub fn with_layer(mut object: serde_json::Value, layer: Option<&Layer>) -> serde_json::Value {
    if let Some(layer) = layer {
        object["layer"] = layer.name().into();
    }
    object
}

pub fn file_and_line(place: &Place, prefix: &str) -> String {
    plain(format!(
        "{}:{}:{}",
        path(place, prefix),
        place.line(),
        place.column()
    ))
}

pub fn diagnostic(finding: &Diagnostic, prefix: &str) -> String {
    let level = if finding.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let mut group = Group::with_title(
        level
            .primary_title(finding.message.as_str())
            .id(finding.code.as_str()),
    );
    if let Some(place) = &finding.place {
        let (line, marked) = place.excerpt();
        group = if marked.end < 20 * CONTEXT {
            let shown = &line[..line.ceil_char_boundary(marked.end + CONTEXT)];
            let snippet = Snippet::source(shown)
                .line_start(place.line())
                .path(plain(path(place, prefix)));
            group.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
        } else {
            let (shown, marked) = window(line, marked);
            let snippet = Snippet::source(shown)
                .line_start(place.line())
                .annotation(AnnotationKind::Primary.span(marked));
            group
                .element(snippet)
                .element(Level::NOTE.message(format!("at {}", file_and_line(place, prefix))))
        };
    }
    let related = finding.related.iter().map(|(reason, place)| {
        Level::NOTE.message(format!(
            "{}: {}",
            plain(reason),
            file_and_line(place, prefix)
        ))
    });
    let hints = finding
        .hints
        .iter()
        .map(|hint| Level::HELP.message(plain(hint)));
    Renderer::styled().render(&[group.elements(related.chain(hints))])
}

/// The part of a very long line around the mark.
fn window(line: &str, marked: Range<usize>) -> (&str, Range<usize>) {
    let start = line.floor_char_boundary(marked.start.saturating_sub(CONTEXT));
    let end = line.ceil_char_boundary(marked.start + CONTEXT);
    (
        &line[start..end],
        marked.start - start..marked.end.min(end) - start,
    )
}

/// A refusal is no mistake in the rules, so it gets no source excerpt. `word` is what to call it.
pub fn refusal(refusal: &Error, word: &str, prefix: &str) -> String {
    let mut text = String::new();
    for reason in refusal.diagnostics() {
        let place = reason
            .place
            .as_ref()
            .map(|place| styled(FAINT, format!("  ({})", file_and_line(place, prefix))));
        _ = writeln!(
            text,
            "{}: {}{}",
            styled(BAD, format!("{word}[{}]", reason.code)),
            plain(&reason.message),
            place.unwrap_or_default()
        );
        for hint in &reason.hints {
            _ = writeln!(text, "  help: {}", plain(hint));
        }
    }
    text
}

/// Rows whose columns line up.
pub fn table(rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    let rows: Vec<Vec<String>> = rows
        .into_iter()
        .map(|row| row.into_iter().map(plain).collect())
        .collect();
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(row.get(column)?.chars().count()))
            .max()
            .unwrap_or(0)
            .min(60)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(width)
        .collect();
    let line = |row: &Vec<String>| {
        let cells: String = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("  {cell:width$}"))
            .collect();
        cells.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A value in a table.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::List(items) if items.is_empty() => "-".to_owned(),
        Value::List(items) => items.iter().map(list_item).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn list_item(item: &Value) -> String {
    match item {
        Value::Map(map) => format!("({})", as_typed(map).trim_start()),
        other => other.to_string(),
    }
}

/// An entry's request, and under it what happened and what was said.
pub fn entry(view: &EntryView, label: Option<&str>) -> String {
    let mut text = styled(HEADING, &view.title);
    if let Some(label) = label {
        _ = write!(text, "  {}", styled(FAINT, label));
    }
    let said = view.entry.said.iter().map(|line| format!("> {line}"));
    for line in view.lines.iter().cloned().chain(said) {
        _ = write!(text, "\n  {}", plain(line));
    }
    text
}

/// A bar for a share from 0 to 1.
pub fn bar(share: f64) -> String {
    "█".repeat((share.clamp(0.0, 1.0) * LONGEST_BAR).round() as usize)
}

/// Such as ` (75%)`, or nothing without a whole. It is rounded down, so that 100% means all.
pub fn percent(part: u64, whole: u64) -> String {
    let percent = (100 * part).checked_div(whole);
    percent
        .map(|percent| format!(" ({percent}%)"))
        .unwrap_or_default()
}

/// A text as a shell takes it for one argument.
pub fn shell_word(text: &str) -> String {
    let is_safe = !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./:".contains(c));
    if is_safe {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
