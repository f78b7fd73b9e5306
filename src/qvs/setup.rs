//! The files that a game needs before its first QVS turn. Nothing that a host has written is lost.

use std::collections::BTreeSet;

use super::directory::Game;
use super::notices::unread_lines;
use super::phost::{self, Charset, Stage};
use super::program::declared::Program;
use super::program::mission::Mission;
use super::program::rule::{AT_STAGE, Rule};
use super::program::unused::unused_scripts;
use super::scenario::sketch::Sketch;
use super::settings::{self, Settings};
use super::storage::disk::Disk;
use crate::diagnostic::Result;
use crate::json::{JsonLocation, pretty};
use crate::{Diagnostic, Sources};

/// The example that a host gets to edit, and its message and scenario.
const EXAMPLE: &str = "salvage";
const MISSIONS: &str = "mission.ini";
const CHARSET_ADVICE: &str = "In qvs.json, `charset` says how letters such as ä are written in names \
    and messages. Take \"cp437\" for DOS clients, and \"latin1\" if your players use PCC2.";

/// What a game still needs for QVS to run in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The files to write, each with its path in the game's directory. A file that is there already
    /// has all its old lines in it.
    pub files: Vec<(String, Vec<u8>)>,
    /// The lines for the `PCONTROL` section of `pconfig.src`, in the order of their stages.
    pub pcontrol: Vec<String>,
    /// What else the host has to do or to know.
    pub notes: Vec<String>,
    /// The host's files that were left out or never run.
    pub diagnostics: Vec<Diagnostic>,
}

impl Setup {
    /// The line of [`pcontrol`](Self::pcontrol) that starts the main run.
    pub(crate) const MAIN_RUN: &str = "ShipBuilding_2 = Execute *qvs %d %r";
}

impl Game {
    /// Works out what the game still needs, and writes nothing. It can be asked again to add a new
    /// mission's line and code.
    pub fn setup(&self) -> Result<Setup> {
        let (disk, root): (&dyn Disk, &dyn Disk) = (&self.directory, &self.root);
        let program = &self.rules.program;
        let mut setup = Setup::default();
        setup.diagnostics.clone_from(&self.rules.findings);
        setup.diagnostics.extend(unused_scripts(&program.project));
        let written = disk.find(settings::FILE)?;
        let is_incomplete = !self.rules.findings.is_empty();
        let settings = Settings::read(
            &program.settings,
            written.as_deref(),
            is_incomplete,
            &mut Vec::new(),
        )?;
        if written.is_none() {
            setup.add_first_files(program, disk)?;
        }
        let schema = pretty(&settings::schema(&program.settings)).into_bytes();
        if disk.get(settings::SCHEMA_FILE)?.as_ref() != Some(&schema) {
            setup.files.push((settings::SCHEMA_FILE.to_owned(), schema));
        }

        // Before the first turn there is no game to read yet, but there may be its configuration.
        let mut game = match disk.game(root) {
            Ok(game) => game,
            Err(_) => {
                let mut game = Sketch::default().game(&JsonLocation::default())?;
                let pconfig = disk.find("pconfig.src")?.unwrap_or_default();
                game.config = phost::Config::parse(&pconfig, &[], false)?;
                game
            }
        };
        game.charset = settings.charset();
        setup.notes.push(CHARSET_ADVICE.to_owned());
        setup.notes.extend(unread_lines(&game));
        let (on, off): (Vec<_>, Vec<_>) =
            program.rules.iter().partition(|rule| rule.is_on(&settings));
        setup.add_missions(missions_of(&on), &game, &settings, [disk, root])?;
        setup.note_missions_that_are_off(
            &missions_of(&off),
            &found_in(disk, root, MISSIONS)?,
            &game,
            &settings,
        );
        let mut stages = BTreeSet::new();
        for rule in on
            .iter()
            .filter(|rule| program.has_function(&rule.path, AT_STAGE))
        {
            match rule.stages() {
                Some(named) => stages.extend(named),
                None => setup.notes.push(format!(
                    "`{}` has `at_stage`, but its `HOOK` names no `stages`, so it gets no line of its own.",
                    rule.path
                )),
            }
        }
        setup.add_stages(stages);
        Ok(setup)
    }
}

impl Setup {
    /// The settings with their defaults, and the example.
    fn add_first_files(&mut self, program: &Program, disk: &dyn Disk) -> Result<()> {
        let mut lines = vec![format!(r#"  "$schema": "./{}""#, settings::SCHEMA_FILE)];
        for (name, setting) in &program.settings {
            lines.push(format!(
                "  {}: {}",
                serde_json::json!(name),
                setting.default.quoted()
            ));
        }
        let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
        self.files
            .push((settings::FILE.to_owned(), text.into_bytes()));
        for (path, bytes) in Sources::shipped("qvs")?.iter() {
            let path = format!("qvs/{path}");
            if path.contains(EXAMPLE) && disk.get(&path)?.is_none() {
                self.files.push((path, bytes.to_vec()));
            }
        }
        Ok(())
    }

    fn add_missions(
        &mut self,
        missions: Vec<&Mission>,
        game: &phost::Game,
        settings: &Settings,
        [disk, root]: [&dyn Disk; 2],
    ) -> Result<()> {
        // Clients read only three digits.
        let shown = missions.iter().filter(|mission| mission.number <= 999);
        let lines = shown.map(|mission| mission.client_line(game, settings));
        let old = found_in(disk, root, MISSIONS)?;
        let added = with_lines(&old, lines, game.charset, |line| {
            line.split_whitespace().take(1).collect()
        });
        for line in added.differing {
            self.notes.push(format!(
                "{MISSIONS} keeps its own line in place of `{line}`. Delete it there to get this one."
            ));
        }
        let phosts = game.config.extended_missions();
        let is_phosts = |line: &[u8]| {
            let number = game
                .charset
                .decode(line)
                .split_whitespace()
                .next()?
                .parse()
                .ok();
            number.filter(|number| phosts.contains(number))
        };
        let has_phosts = old
            .split(|&byte| byte == b'\n')
            .any(|line| is_phosts(line).is_some());
        if !has_phosts && (added.bytes.is_some() || !old.is_empty()) {
            self.notes.push(format!(
                "{MISSIONS} lacks PHost's own missions {} to {}, so clients would not offer them. Start from the {MISSIONS} that comes with PHost: copy it into the game's directory, and run `qvs init` again.",
                phosts.start(),
                phosts.end()
            ));
        }
        if let Some(bytes) = added.bytes {
            self.files.push((disk.name_of(MISSIONS)?, bytes));
        }

        let codes = missions
            .iter()
            .filter_map(|mission| mission.friendly_code(settings));
        let old = found_in(disk, root, "xtrfcode.txt")?;
        let added = with_lines(&old, codes.map(str::to_owned), game.charset, |line| {
            line.split_whitespace().collect()
        });
        if let Some(bytes) = added.bytes {
            self.files.push((disk.name_of("xtrfcode.txt")?, bytes));
        }
        Ok(())
    }

    /// Players would set such a mission, and nothing would happen.
    fn note_missions_that_are_off(
        &mut self,
        off: &[&Mission],
        file: &[u8],
        game: &phost::Game,
        settings: &Settings,
    ) {
        let lines: Vec<String> = file
            .split(|&byte| byte == b'\n')
            .map(|line| game.charset.decode(line))
            .collect();
        let listed = off
            .iter()
            .filter(|mission| lines.contains(&mission.client_line(game, settings)));
        let numbers: Vec<String> = listed.map(|mission| mission.number.to_string()).collect();
        if !numbers.is_empty() {
            self.notes.push(format!(
                "{MISSIONS} offers missions that are switched off: {}. Delete their lines there.",
                numbers.join(", ")
            ));
        }
    }

    fn add_stages(&mut self, stages: BTreeSet<Stage>) {
        for &stage in &stages {
            match stage.own_file() {
                Some(file) => self.notes.push(format!(
                    "For the stage {stage}, put the line `qvs GAMEDIR ROOTDIR --stage {stage}` into {file}."
                )),
                None => self.pcontrol.push(format!("{stage} = Execute *qvs %d %r --stage {stage}")),
            }
        }
        let earlier = stages
            .range(..=Stage::SHIP_BUILDING)
            .filter(|stage| stage.own_file().is_none());
        self.pcontrol
            .insert(earlier.count(), Self::MAIN_RUN.to_owned());
    }
}

fn missions_of<'a>(rules: &[&'a Rule]) -> Vec<&'a Mission> {
    let mut missions: Vec<_> = rules
        .iter()
        .filter_map(|rule| rule.mission.as_ref())
        .collect();
    missions.sort_by_key(|mission| mission.number);
    missions
}

/// A copy in the game hides the root's, so it starts as that.
fn found_in(disk: &dyn Disk, root: &dyn Disk, name: &str) -> Result<Vec<u8>> {
    match disk.find(name)? {
        Some(bytes) => Ok(bytes),
        None => Ok(root.find(name)?.unwrap_or_default()),
    }
}

struct Added {
    /// The new file, if a line was added.
    bytes: Option<Vec<u8>>,
    /// The lines whose keys the file has in other words, which may be the host's own.
    differing: Vec<String>,
}

/// Adds those lines to a file whose keys it lacks.
fn with_lines(
    old: &[u8],
    lines: impl Iterator<Item = String>,
    charset: Charset,
    keys: fn(&str) -> Vec<&str>,
) -> Added {
    let mut bytes = old
        .split(|&byte| byte == 0x1a)
        .next()
        .unwrap_or_default()
        .to_vec();
    let is_unix = bytes.contains(&b'\n') && !bytes.contains(&b'\r');
    let ending: &[u8] = if is_unix { b"\n" } else { b"\r\n" };
    let old_lines = bytes.split(|&byte| byte == b'\n');
    let mut known: Vec<String> = old_lines.map(|line| charset.decode(line)).collect();
    let (old_count, mut differing) = (known.len(), Vec::new());
    for line in lines {
        let encoded = charset.encode_lossy(&line);
        let line = charset.decode(&encoded);
        let shares_a_key =
            |other: &&String| keys(other).iter().any(|key| keys(&line).contains(key));
        if let Some(other) = known.iter().find(shares_a_key) {
            if !other.split_whitespace().eq(line.split_whitespace()) {
                differing.push(line);
            }
            continue;
        }
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bytes.extend(ending);
        }
        bytes.extend([&encoded, ending].concat());
        known.push(line);
    }
    Added {
        bytes: (known.len() > old_count).then_some(bytes),
        differing,
    }
}
