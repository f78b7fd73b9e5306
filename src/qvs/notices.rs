//! What the log says of files, and of lines in them, that have no part in a run.

use super::orders::{self, USED};
use super::phost::{Game, Table, unreadable_wormholes};
use super::settings;
use super::storage::disk::Disk;
use crate::Result;

/// The lines of the game's text files that could not be read.
pub fn unread_lines(game: &Game) -> Vec<String> {
    let mut notes = Vec::new();
    for finding in &game.config.passed_over {
        let place = finding.place.as_ref();
        let (file, line) = place.map_or(("", 0), |place| (place.file(), place.line()));
        notes.push(format!(
            "{file}:{line}: {}. The line is passed over.",
            finding.message
        ));
    }
    if let Some(turn) = game.turn_of_outdated_commands() {
        notes.push(format!("`xterncmd.ext` was written after turn {turn}, so its commands are not carried out again."));
    }
    let file = Table::Wormhole.file();
    if let [first, more @ ..] = &unreadable_wormholes(game.file(file))[..] {
        let others = match more.len() {
            0 => String::new(),
            count => format!(", as are {count} more"),
        };
        notes.push(format!(
            "{file}:{first}: a wormhole is 6 to 10 numbers, with a mass other than 0. The line is passed over{others}."
        ));
    }
    notes
}

/// The files that look like lists or settings, but have no part in this run.
pub fn unread_files(disk: &dyn Disk, has_run: bool) -> Result<Vec<String>> {
    let names = disk.names("")?;
    let has_settings = names
        .iter()
        .any(|name| name.eq_ignore_ascii_case(settings::FILE));
    let mut notes = Vec::new();
    for name in names.iter().filter(|name| !name.ends_with(USED)) {
        let lower = name.to_lowercase();
        if orders::list_owner(name).is_some() {
            notes.extend(has_run.then(|| format!("`{name}` waits for the next turn.")));
        } else if lower.contains("plypri") {
            notes.push(format!(
                "`{name}` is not read: a list is named `plypri01.lst` to `plypri11.lst`."
            ));
        } else if looks_like_settings(&lower) && (!has_settings || lower.ends_with(".txt")) {
            notes.push(format!(
                "`{name}` is not read: the settings are in `{}`.",
                settings::FILE
            ));
        }
    }
    if disk
        .names("qvs")?
        .iter()
        .any(|name| looks_like_settings(&name.to_lowercase()))
    {
        notes.push(format!(
            "`qvs/{0}` is not read: `{0}` belongs in the game's own folder.",
            settings::FILE
        ));
    }
    Ok(notes)
}

/// Such as `qvs.json.txt`, `qvs.jsonc` or `qvs (1).json`.
fn looks_like_settings(name: &str) -> bool {
    name.starts_with("qvs") && name.contains(".js") && !name.contains("schema")
}
