//! A project that lies over the built-in rules, as the commands for authors meet it.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::directory::{Directory, is_in_a_game, read_overlay};
use super::program::declared::Program;
use super::program::overlay::{SET, over_built_in};
use super::program::unused::unused_scripts;
use super::scenario::generator::{GameGenerator, generators};
use super::settings;
use super::storage::disk::Disk;
use crate::value::Values;
use crate::{Diagnostic, Error, Limits, Loader, Project, Result, Sources};

/// A project's folder, which may be a game's `qvs` folder.
pub struct HostProject<'a> {
    pub root: &'a Path,
    /// What an editor has in place of its files.
    pub unsaved: &'a Sources,
    /// The same for the game's settings.
    pub unsaved_settings: Option<&'a str>,
}

impl HostProject<'_> {
    /// The project's files, over the built-in rules if it is in a game or has files in a `qvs` set.
    pub fn read(&self, limits: &Limits) -> Result<Sources> {
        if self.is_unmade() {
            return Ok(over_built_in(self.unsaved));
        }
        let (sources, unread) = read_overlay(self.root, self.unsaved, limits)?;
        if !unread.is_empty() {
            return Err(Error::invalid(unread));
        }
        let uses_qvs = sources
            .iter()
            .any(|(path, _)| path.split('/').nth(1) == Some(SET));
        if uses_qvs || is_in_a_game(self.root) {
            return Ok(over_built_in(&sources.without_layer(SET)));
        }
        Ok(sources)
    }

    /// Whether it is the `qvs` folder of a game that has none yet, and so plays by the built-in rules.
    fn is_unmade(&self) -> bool {
        self.root.ends_with("qvs") && !self.root.exists()
    }

    fn is_in_a_game(&self) -> bool {
        self.is_unmade() || is_in_a_game(self.root)
    }

    fn game_folder(&self) -> PathBuf {
        match self.root.parent() {
            // No path leads through a folder that does not exist.
            Some(parent) if self.is_unmade() => parent.join("."),
            _ => self.root.join(".."),
        }
    }

    /// The game's settings, which a check reads too.
    pub fn settings_path(&self) -> PathBuf {
        self.game_folder().join(settings::FILE)
    }

    /// The name that findings have for the game's settings, and their text.
    pub fn settings_source(&self) -> Option<(&'static str, String)> {
        let bytes = self.settings_file().ok()??;
        Some((settings::FILE, String::from_utf8(bytes).ok()?))
    }

    fn settings_file(&self) -> Result<Option<Vec<u8>>> {
        if !self.is_in_a_game() {
            return Ok(None);
        }
        if let Some(text) = self.unsaved_settings {
            return Ok(Some(text.into()));
        }
        let game: &dyn Disk = &Directory::open(&self.game_folder())?;
        Ok(game.find(settings::FILE)?)
    }

    /// What is wrong with the game around the project: scripts that never run, and its settings.
    /// The settings are only read if nothing else is wrong, since scripts declare them.
    pub fn check(&self, project: &Project, is_sound: bool) -> Result<Vec<Diagnostic>> {
        if !self.is_in_a_game() {
            return Ok(Vec::new());
        }
        let mut findings = unused_scripts(project);
        if let Some(file) = self.settings_file()?
            && is_sound
            && let Ok(program) = Program::of(project)
        {
            findings.extend(program.check_settings_file(&file));
        }
        Ok(findings)
    }

    /// Whether it has missions, hooks or commands of its own. The built-in ones then only run beside those.
    pub fn has_own_rules(&self) -> bool {
        let rules = self.root.join("rules/qvs");
        ["missions", "hooks", "commands"]
            .iter()
            .any(|folder| rules.join(folder).is_dir())
    }

    /// For exploring: one for each mission and hook, under the game's settings.
    pub fn generators(&self, project: &Project) -> Result<Vec<GameGenerator>> {
        if !Program::is_in(project) {
            return Ok(Vec::new());
        }
        let program = Program::of(project)?;
        let mut given = Values::new();
        if let Some(file) = self.settings_file()? {
            given = settings::given_in(&program.settings, &file)?;
        }
        generators(&program, &given)
    }

    /// The schema of `qvs.json`, with the settings that the scripts among these files declare.
    pub fn settings_schema(loader: &Loader, sources: &Sources) -> Result<Json> {
        let project = loader.load(&over_built_in(&sources.without_layer(SET)))?;
        Ok(settings::schema(&Program::of(&project)?.settings))
    }
}
