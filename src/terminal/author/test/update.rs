//! `--update`: writing the new expectations, and showing them.

use std::io;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::TextDiff;

use crate::diagnostic::counted;
use crate::terminal::console::Console;
use crate::terminal::render::{FAINT, HEADING, styled};
use crate::workspace::{Failure, files};
use crate::{Report, Suite};

pub fn write(
    suite: &Suite,
    root: &Path,
    seed: u64,
    report: &Report,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut written = Vec::new();
    for update in suite.updates(report, seed) {
        let file = root.join(&update.path);
        let loaded = suite
            .project()
            .sources()
            .get(&update.path)
            .unwrap_or_default();
        replace_if_unchanged(&file, loaded, &update.contents)
            .map_err(|error| Failure::io("update", &file, error))?;
        let name = format!("{}{}", console.project_prefix, update.path);
        let diff = TextDiff::from_lines(&update.old, &update.new)
            .unified_diff()
            .context_radius(2)
            .header(&name, &name)
            .to_string();
        for line in diff.lines() {
            console.line(styled(style_of(line), line));
        }
        written.push(json!({ "file": update.path, "diff": diff }));
    }
    console.line(format!("Updated {}.", counted(written.len(), "file")));
    console.data(json!({ "updated": written }));
    Ok(())
}

fn replace_if_unchanged(file: &Path, loaded: &[u8], contents: &[u8]) -> io::Result<()> {
    if std::fs::read(file)? != loaded {
        return Err(io::Error::other("it was changed during the run"));
    }
    files::replace(&file.canonicalize()?, contents)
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
