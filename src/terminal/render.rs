//! Diagnostics, values and journal entries as terminal text.

use std::fmt::{Display, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::diagnostic::{Diagnostic, Error, Place};
use crate::dice::{Odds, Roll};
use crate::engine::state::{Change, Entry, Request, as_typed};
use crate::source::FileKind;
use crate::value::Value;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Bytes of a long source line that are shown on each side of the mark.
const CONTEXT: usize = 200;

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// Text with its control characters made visible, so that it cannot steer the terminal.
pub fn plain(text: impl Display) -> String {
    let escape = |c: char| {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.to_string().chars().map(escape).collect()
}

/// Only the project's own files are named from its root.
fn path(place: &Place, prefix: &str) -> String {
    format!(
        "{}{}",
        if FileKind::of(place.file()).is_some() {
            prefix
        } else {
            ""
        },
        place.file()
    )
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

/// A refusal is no mistake in the rules, so it gets no source excerpt.
pub fn refusal(refusal: &Error, prefix: &str) -> String {
    let mut text = String::new();
    for reason in refusal.diagnostics() {
        let place = reason
            .place
            .as_ref()
            .map(|place| styled(FAINT, format!("  ({})", file_and_line(place, prefix))));
        _ = writeln!(
            text,
            "{}: {}{}",
            styled(BAD, format!("refused[{}]", reason.code)),
            plain(&reason.message),
            place.unwrap_or_default()
        );
        reason
            .hints
            .iter()
            .for_each(|hint| _ = writeln!(text, "  help: {}", plain(hint)));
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
    let item = |item: &Value| {
        if let Value::Map(map) = item {
            format!("({})", as_typed(map).trim_start())
        } else {
            item.to_string()
        }
    };
    match value {
        Value::Null => "-".to_owned(),
        Value::List(items) if items.is_empty() => "-".to_owned(),
        Value::List(items) => items.iter().map(item).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

pub fn roll(roll: &Roll) -> String {
    let faces = |faces: &[i64]| {
        faces
            .iter()
            .map(i64::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let dropped = if roll.dropped.is_empty() {
        String::new()
    } else {
        format!(", dropped {}", faces(&roll.dropped))
    };
    format!(
        "{} = {} ({}{dropped})",
        roll.notation,
        roll.total,
        faces(&roll.dice)
    )
}

/// What was asked for, as it would be typed.
pub fn request(entry: &Entry) -> String {
    let values = match &entry.request {
        Request::Action { arguments, .. } => arguments,
        Request::Edit { inputs } => inputs,
    };
    plain(format!(
        "{}: {}{}",
        entry.element.id(),
        entry.request.name(),
        as_typed(values)
    ))
}

/// An entry's rolls and writes.
pub fn happenings(entry: &Entry) -> impl Iterator<Item = String> {
    let rolls = entry
        .rolls
        .iter()
        .map(|rolled| format!("rolled {}", roll(rolled)));
    let writes = entry.writes.iter().map(|write| {
        match write.element == entry.element && write.change != Change::Delete {
            true => write.change.to_string(),
            false => format!("{} {}", write.element.id(), write.change),
        }
    });
    rolls.chain(writes)
}

/// An entry's request, and under it what happened and what was said.
pub fn entry(entry: &Entry) -> String {
    let said = entry.said.iter().map(|line| format!("> {line}"));
    happenings(entry)
        .chain(said)
        .fold(styled(HEADING, request(entry)), |text, line| {
            format!("{text}\n  {}", plain(line))
        })
}

/// `part / whole`, also where both are too large for a float.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    ((part << 64u8) / whole).to_f64().unwrap_or(0.0) / 2f64.powi(64)
}

pub fn mean(Odds { outcomes, counts }: &Odds) -> f64 {
    let least = counts.keys().next().copied().unwrap_or(0);
    let above_least: BigUint = counts
        .iter()
        .map(|(total, count)| count * total.abs_diff(least))
        .sum();
    least as f64 + share(&above_least, outcomes)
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
