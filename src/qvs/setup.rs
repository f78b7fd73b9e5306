//! The files that a game needs before its first QVS turn. Nothing that a host has written is lost.

use indexmap::IndexMap;

use super::directory::Game;
use super::disk::Disk;
use super::phost::{decode_text, encode_text};
use super::settings::{self, Settings};
use super::sketch::Sketch;
use super::strays::unused_scripts;
use crate::diagnostic::Result;
use crate::json::{JsonLocation, pretty};
use crate::{Diagnostic, Sources};

/// The example that a host gets to edit, and its message and scenario.
const EXAMPLE: &str = "salvage";

/// A path and its contents.
type File = (String, Vec<u8>);

pub struct Setup {
    pub files: Vec<File>,
    /// Lines for `mission.ini` whose numbers it has with another text, which may be the host's own.
    pub differing: Vec<String>,
    /// The scripts in the host's folder that never run.
    pub unused_scripts: Vec<Diagnostic>,
}

impl Setup {
    /// What a game still needs. It can be made again to add a new mission's line and code.
    pub fn of(game: &Game) -> Result<Self> {
        let rules = &game.rules;
        let disk: &dyn Disk = &game.directory;
        let root: &dyn Disk = &game.root;
        let program = &rules.program;
        let mut files = Vec::new();
        let written = disk.find(settings::FILE)?;
        let settings = Settings::read(
            &program.settings,
            written.as_deref(),
            !rules.findings.is_empty(),
            &mut Vec::new(),
        )?;
        if written.is_none() {
            let defaults: IndexMap<_, _> = program
                .settings
                .iter()
                .map(|(name, setting)| (name, &setting.default))
                .collect();
            let lines: Vec<_> = defaults
                .iter()
                .map(|(name, default)| {
                    format!("  {}: {}", serde_json::json!(name), default.quoted())
                })
                .collect();
            files.push((
                settings::FILE.to_owned(),
                format!(
                    "{{\n  \"$schema\": \"./{}\",\n{}\n}}\n",
                    settings::SCHEMA_FILE,
                    lines.join(",\n")
                )
                .into_bytes(),
            ));
            for (path, bytes) in Sources::shipped("qvs")?.iter() {
                let path = format!("qvs/{path}");
                if path.contains(EXAMPLE) && disk.get(&path)?.is_none() {
                    files.push((path, bytes.to_vec()));
                }
            }
        }
        let schema = pretty(&settings::schema(&program.settings)).into_bytes();
        if disk.get(settings::SCHEMA_FILE)?.as_ref() != Some(&schema) {
            files.push((settings::SCHEMA_FILE.to_owned(), schema));
        }
        // Before the first turn there is no game to read yet, and each player has the race of his number.
        let game = disk
            .game(root)
            .or_else(|_| Sketch::default().game(&JsonLocation::default()))?;
        let mut missions: Vec<_> = program
            .rules
            .iter()
            .filter(|rule| rule.is_on(&settings))
            .filter_map(|rule| rule.mission.as_ref())
            .collect();
        missions.sort_by_key(|mission| mission.number);
        // Clients read only three digits.
        let lines = missions
            .iter()
            .filter(|mission| mission.number <= 999)
            .map(|mission| mission.client_line(&game, &settings));
        let (file, differing) = with_lines(disk, root, "mission.ini", lines, |line| {
            line.split_whitespace().take(1).collect()
        })?;
        files.extend(file);
        let codes = missions
            .iter()
            .filter_map(|mission| mission.friendly_code(&settings))
            .map(str::to_owned);
        files.extend(
            with_lines(disk, root, "xtrfcode.txt", codes, |line| {
                line.split_whitespace().collect()
            })?
            .0,
        );
        Ok(Self {
            files,
            differing,
            unused_scripts: unused_scripts(&program.project),
        })
    }
}

/// The file with those lines added whose keys it lacks, and the lines whose keys it has in other words.
/// A copy in the game hides the root's, so it starts as that.
fn with_lines(
    disk: &dyn Disk,
    root: &dyn Disk,
    name: &str,
    lines: impl Iterator<Item = String>,
    keys: fn(&str) -> Vec<&str>,
) -> Result<(Option<File>, Vec<String>)> {
    let old = disk
        .find(name)?
        .map_or_else(|| root.find(name), |bytes| Ok(Some(bytes)))?
        .unwrap_or_default();
    let mut bytes = old
        .split(|&byte| byte == 0x1a)
        .next()
        .unwrap_or_default()
        .to_vec();
    let ending: &[u8] = if bytes.contains(&b'\n') && !bytes.contains(&b'\r') {
        b"\n"
    } else {
        b"\r\n"
    };
    let mut known: Vec<String> = bytes
        .split(|&byte| byte == b'\n')
        .map(decode_text)
        .collect();
    let (old_lines, mut differing) = (known.len(), Vec::new());
    for line in lines {
        let encoded: Vec<u8> = line
            .chars()
            .flat_map(|character| encode_text(&character.to_string()).unwrap_or(vec![b'?']))
            .collect();
        let line = decode_text(&encoded);
        match known
            .iter()
            .find(|other| keys(other).iter().any(|key| keys(&line).contains(key)))
        {
            Some(other) => differing
                .extend((!other.split_whitespace().eq(line.split_whitespace())).then_some(line)),
            None => {
                bytes.extend(
                    bytes
                        .last()
                        .filter(|&&last| last != b'\n')
                        .map_or(&[][..], |_| ending),
                );
                bytes.extend([&encoded, ending].concat());
                known.push(line);
            }
        }
    }
    Ok((
        Some((disk.name_of(name)?, bytes)).filter(|_| known.len() > old_lines),
        differing,
    ))
}
