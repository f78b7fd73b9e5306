//! Coverage for people, and in LCOV format for their tools.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value as Json, json};

use crate::terminal::console::Console;
use crate::terminal::render::{
    HEADING, file_and_line, on_disk, percent, shown_path, styled, table, with_layer,
};
use crate::workspace::plain;
use crate::{Coverage, Reached, Sources};

/// How often each line of a script has run.
type Lines = BTreeMap<usize, u64>;

pub fn print(coverage: &Coverage, sources: &Sources, console: &mut Console) {
    let lines = print_lines(&coverage.lines, sources, console);
    let actions = print_parts("Actions", &coverage.actions, console);
    let refusals = print_parts("Refusal codes", &coverage.refusals, console);
    console.data(json!({
        "coverage": { "lines": lines, "actions": actions, "refusals": refusals },
    }));
}

/// Gives the same as JSON.
fn print_lines(
    scripts: &BTreeMap<String, Lines>,
    sources: &Sources,
    console: &mut Console,
) -> Json {
    let all: usize = scripts.values().map(Lines::len).sum();
    let mut reached = all;
    let mut rows = Vec::new();
    let mut files = Vec::new();
    for (path, lines) in scripts {
        let missed = missed(lines);
        reached -= missed.len();
        if !missed.is_empty() {
            rows.push([
                shown_path(sources.layer_of(path), path, &console.project_prefix),
                stretches(lines),
            ]);
        }
        let file = json!({ "file": path, "total": lines.len(), "missed": missed });
        files.push(with_layer(file, sources.layer_of(path)));
    }
    print_section("Lines", reached, all, rows, console);
    json!({ "total": all, "reached": reached, "files": files })
}

/// Gives the same as JSON.
fn print_parts(title: &str, parts: &[Reached], console: &mut Console) -> Json {
    let mut rows = Vec::new();
    let mut missed = Vec::new();
    for Reached { name, place, .. } in parts.iter().filter(|part| part.runs == 0) {
        rows.push([name.clone(), file_and_line(place, &console.project_prefix)]);
        let part = json!({ "name": name, "file": place.file(), "line": place.line() });
        missed.push(with_layer(part, place.layer()));
    }
    let reached = parts.len() - missed.len();
    print_section(title, reached, parts.len(), rows, console);
    json!({ "total": parts.len(), "reached": reached, "missed": missed })
}

fn print_section(
    title: &str,
    reached: usize,
    all: usize,
    missed: Vec<[String; 2]>,
    console: &mut Console,
) {
    let share = percent(reached as u64, all as u64);
    let summary = format!(
        "{}: {reached} of {all} reached{share}",
        styled(HEADING, title)
    );
    if missed.is_empty() {
        console.line(summary);
    } else {
        console.line(format!("{summary}; never reached:\n{}", table(missed)));
    }
}

fn missed(lines: &Lines) -> Vec<usize> {
    let missed = lines.iter().filter(|(_, runs)| **runs == 0);
    missed.map(|(line, _)| *line).collect()
}

/// Such as `3, 7-12`. A stretch only ends at a line that ran.
fn stretches(lines: &Lines) -> String {
    let lines: Vec<(usize, bool)> = lines
        .iter()
        .map(|(line, runs)| (*line, *runs > 0))
        .collect();
    let mut written = Vec::new();
    for stretch in lines.chunk_by(|(_, has_run), (_, next_has_run)| has_run == next_has_run) {
        match stretch {
            [(first, false), .., (last, _)] => written.push(format!("{first}-{last}")),
            [(only, false)] => written.push(only.to_string()),
            _ => {}
        }
    }
    written.join(", ")
}

/// Actions stand as its functions. `prefix` leads from the working directory to the project.
pub fn lcov(coverage: &Coverage, sources: &Sources, prefix: &str) -> String {
    let mut text = String::new();
    for (path, lines) in &coverage.lines {
        // The tools that read this open each file, and a shipped set's is not on the disk.
        let Some(file) = on_disk(sources.layer_of(path), path, prefix) else {
            continue;
        };
        _ = writeln!(text, "TN:\nSF:{file}");
        let actions: Vec<&Reached> = coverage
            .actions
            .iter()
            .filter(|action| action.place.file() == path)
            .collect();
        for action in &actions {
            let name = plain(&action.name).replace([',', '\n'], "_");
            _ = writeln!(text, "FN:{},{name}", action.place.line());
            _ = writeln!(text, "FNDA:{},{name}", action.runs);
        }
        let actions_run = actions.iter().filter(|action| action.runs > 0).count();
        _ = writeln!(text, "FNF:{}\nFNH:{actions_run}", actions.len());
        for (line, runs) in lines {
            _ = writeln!(text, "DA:{line},{runs}");
        }
        let lines_run = lines.len() - missed(lines).len();
        _ = writeln!(text, "LF:{}\nLH:{lines_run}\nend_of_record", lines.len());
    }
    text
}
