//! `--update`: writing the new expectations, and showing them.

use std::io;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::TextDiff;

use crate::diagnostic::counted;
use crate::engine::project::Project;
use crate::engine::scenario::{Report, Update, updates};
use crate::source::encode_like;
use crate::terminal::console::{Console, Failure};
use crate::terminal::render::{FAINT, HEADING, styled};
use crate::terminal::save_file::replace_file;

pub fn write(
    project: &Project,
    root: &Path,
    seed: u64,
    report: &Report,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut written = Vec::new();
    for Update { path, old, new } in updates(project, seed, &report.outcomes) {
        let (file, loaded) = (
            root.join(&path),
            project.rules().sources.bytes(&path).unwrap_or_default(),
        );
        let replace = || match std::fs::read(&file)? == loaded {
            true => replace_file(&file.canonicalize()?, &encode_like(loaded, &new)),
            false => Err(io::Error::other("it was changed during the run")),
        };
        replace().map_err(|error| Failure::io("update", &file, error))?;
        let name = format!("{}{path}", console.project_prefix);
        let diff = TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(2)
            .header(&name, &name)
            .to_string();
        diff.lines()
            .for_each(|line| console.line(styled(style_of(line), line)));
        written.push(json!({ "file": path, "diff": diff }));
    }
    console.line(format!("Updated {}.", counted(written.len(), "file")));
    console.data(json!({ "updated": written }));
    Ok(())
}

fn style_of(line: &str) -> Style {
    match line.as_bytes() {
        [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => HEADING,
        [b'-', ..] => AnsiColor::Red.on_default(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        [b'@', ..] => FAINT,
        _ => Style::new(),
    }
}
