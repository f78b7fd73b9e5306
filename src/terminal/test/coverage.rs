//! Coverage for people, and in LCOV format for their tools.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value as Json, json};

use crate::engine::scenario::{Coverage, Part};
use crate::terminal::console::Console;
use crate::terminal::render::{HEADING, file_and_line, plain, styled, table};

type Lines = BTreeMap<usize, u64>;

fn missed(lines: &Lines) -> Vec<usize> {
    lines
        .iter()
        .filter(|(_, runs)| **runs == 0)
        .map(|(line, _)| *line)
        .collect()
}

/// Such as `3, 7-12`. A stretch only ends at a line that ran.
fn stretches(lines: &Lines) -> String {
    let lines: Vec<_> = lines.iter().collect();
    let unreached = lines
        .chunk_by(|a, b| (*a.1 == 0) == (*b.1 == 0))
        .filter(|chunk| *chunk[0].1 == 0);
    let written = unreached.map(|chunk| match chunk {
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => chunk[0].0.to_string(),
    });
    written.collect::<Vec<_>>().join(", ")
}

pub fn print(coverage: &Coverage, console: &mut Console) {
    let prefix = console.project_prefix.clone();
    let all: usize = coverage.lines.values().map(Lines::len).sum();
    let reached = all
        - coverage
            .lines
            .values()
            .map(|lines| missed(lines).len())
            .sum::<usize>();
    let partial = coverage
        .lines
        .iter()
        .filter(|(_, lines)| !missed(lines).is_empty());
    section(
        "Lines",
        reached,
        all,
        partial
            .map(|(path, lines)| [format!("{prefix}{path}"), stretches(lines)])
            .collect(),
        console,
    );
    let files = coverage.lines.iter().map(
        |(path, lines)| json!({ "file": path, "total": lines.len(), "missed": missed(lines) }),
    );
    let mut data =
        json!({ "lines": { "total": all, "reached": reached, "files": files.collect::<Json>() } });
    for (key, title, parts) in [
        ("actions", "Actions", &coverage.actions),
        ("refusals", "Refusal codes", &coverage.refusals),
    ] {
        let missed: Vec<&Part> = parts.iter().filter(|part| part.runs == 0).collect();
        let reached = parts.len() - missed.len();
        section(
            title,
            reached,
            parts.len(),
            missed
                .iter()
                .map(|part| [part.name.clone(), file_and_line(&part.place, &prefix)])
                .collect(),
            console,
        );
        let missed = missed
            .iter()
            .map(|part| json!({ "name": part.name, "file": part.place.file(), "line": part.place.line() }));
        data[key] =
            json!({ "total": parts.len(), "reached": reached, "missed": missed.collect::<Json>() });
    }
    console.data(json!({ "coverage": data }));
}

fn section(
    title: &str,
    reached: usize,
    all: usize,
    missed: Vec<[String; 2]>,
    console: &mut Console,
) {
    // Rounded down, so that 100% means all.
    let percent = (100 * reached)
        .checked_div(all)
        .map(|percent| format!(" ({percent}%)"))
        .unwrap_or_default();
    let more = if missed.is_empty() {
        ""
    } else {
        "; never reached:"
    };
    console.line(format!(
        "{}: {reached} of {all} reached{percent}{more}",
        styled(HEADING, title)
    ));
    if !missed.is_empty() {
        console.line(table(missed));
    }
}

/// Actions stand as its functions. `prefix` leads from the working directory to the project.
pub fn lcov(coverage: &Coverage, prefix: &str) -> String {
    let mut text = String::new();
    for (path, lines) in &coverage.lines {
        _ = writeln!(text, "TN:\nSF:{prefix}{path}");
        let actions: Vec<&Part> = coverage
            .actions
            .iter()
            .filter(|action| action.place.file() == path)
            .collect();
        for action in &actions {
            let name = plain(&action.name).replace([',', '\n'], "_");
            _ = writeln!(
                text,
                "FN:{},{name}\nFNDA:{},{name}",
                action.place.line(),
                action.runs
            );
        }
        _ = writeln!(
            text,
            "FNF:{}\nFNH:{}",
            actions.len(),
            actions.iter().filter(|action| action.runs > 0).count()
        );
        lines
            .iter()
            .for_each(|(line, runs)| _ = writeln!(text, "DA:{line},{runs}"));
        _ = writeln!(
            text,
            "LF:{}\nLH:{}\nend_of_record",
            lines.len(),
            lines.len() - missed(lines).len()
        );
    }
    text
}
