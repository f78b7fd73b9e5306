//! A scenario that plays QVS turns on a small game, through the same files as a real run.

use serde::Deserialize;

use super::sketch::{Sketch, build_from_queue};
use super::turn::GameTurn;
use crate::plugin::{Scenario, during, in_scenario};
use crate::qvs::phost::Stage;
use crate::qvs::program::declared::Program;
use crate::qvs::program::overlay::Rules;
use crate::qvs::run::{Standing, run};
use crate::qvs::settings::{SHARING, Settings};
use crate::qvs::storage::disk::{Disk, Scratch};
use crate::value::Values;
use crate::{Diagnostic, Error, JsonLocation, Project, Result, Value};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct GameScenario {
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    #[serde(default)]
    game: Sketch,
    #[serde(default)]
    settings: Values,
    /// Whether a turn without `expectedRefusals` may have any.
    #[serde(default)]
    allow_refusals: bool,
    turns: Vec<GameTurn>,
}

impl GameScenario {
    /// Gives the failures of the first turn that has any.
    fn play(&self, project: &Project, location: &JsonLocation) -> Result<Vec<Diagnostic>> {
        let mut rules = Rules::exactly(Program::of(project)?);
        let settings = rules
            .program
            .settings_of(&self.settings, &location.key("settings"))?;
        let mut game = self
            .game
            .game_in(settings.charset(), &location.key("game"))?;
        let root = Scratch::default();
        let mut disk = Scratch::default();
        disk.insert("qvs.json", Value::from(self.settings.clone()).quoted());
        let mut previous = None;
        for (index, turn) in self.turns.iter().enumerate() {
            let location = location.key("turns").index(index);
            let stage = turn.stage(&location)?;
            // The turn goes on for as long as each entry comes later in it than the one before.
            let moment = (stage.unwrap_or(Stage::SHIP_BUILDING), stage.is_none());
            if previous
                .replace(moment)
                .is_some_and(|previous| moment <= previous)
            {
                game.begin_next_turn();
            }
            turn.patch().apply(&mut game, &location)?;
            for line in &turn.commands {
                let line = game.charset.encode_lossy(&format!("{line}\n"));
                game.file_mut("xterncmd.ext").extend(line);
            }
            disk.insert_game(&game);
            for (player, text) in &turn.plypri {
                disk.insert(&format!("plypri{player}.lst"), text.as_str());
            }
            let report = match run(&mut rules, &mut disk, &root, stage) {
                Ok(report) => report,
                Err(error) => return Ok(in_scenario(error, &location)),
            };

            let mut failures = turn.check_report(&report, self.allow_refusals, &location);
            let mut after = Standing::read(&rules, &disk, &root)?;
            failures.extend(turn.check_game(&mut after.turn.world, &location));
            if !failures.is_empty() {
                return Ok(during(&format!("turn {}", index + 1), failures));
            }
            game = (&disk as &dyn Disk).game(&root)?;
            game.charset = settings.charset();
            let is_left_to_phost = stage.is_none() && !settings.is_on(SHARING);
            let builds = if is_left_to_phost {
                usize::MAX
            } else {
                report.granted.len()
            };
            build_from_queue(&mut game, builds);
        }
        Ok(Vec::new())
    }

    /// Makes the game and applies every turn's changes to it, without playing.
    fn try_changes(&self, location: &JsonLocation) -> Result<()> {
        let charset = Settings::charset_named(self.settings.get("charset"));
        let mut game = self.game.game_in(charset, &location.key("game"))?;
        for (index, turn) in self.turns.iter().enumerate() {
            turn.patch()
                .apply(&mut game, &location.key("turns").index(index))?;
        }
        Ok(())
    }
}

impl Scenario for GameScenario {
    fn expects_something(&self) -> bool {
        self.allow_refusals || self.turns.iter().any(GameTurn::expects_something)
    }

    fn check_form(&self, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut findings = self
            .try_changes(location)
            .map_or_else(Error::into_diagnostics, |()| Vec::new());
        for (index, turn) in self.turns.iter().enumerate() {
            findings.extend(turn.check_form(&location.key("turns").index(index)));
        }
        findings
    }

    fn check_references(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
        if !Program::is_in(project) {
            return vec![no_rules(location)];
        }
        let turns = self.turns.iter().enumerate();
        turns
            .flat_map(|(index, turn)| {
                turn.unknown_fields(project, &location.key("turns").index(index))
            })
            .collect()
    }

    fn run(&self, project: &Project, _: u64, location: &JsonLocation) -> Vec<Diagnostic> {
        if !Program::is_in(project) {
            return vec![no_rules(location)];
        }
        self.play(project, location)
            .unwrap_or_else(Error::into_diagnostics)
    }
}

/// The JSON Schema of such a scenario, without references.
#[cfg(feature = "cli")]
pub fn schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true);
    settings
        .into_generator()
        .subschema_for::<GameScenario>()
        .into()
}

fn no_rules(location: &JsonLocation) -> Diagnostic {
    location
        .key("turns")
        .error(
            "qvs.no-game",
            "this project does not lie over the QVS rules",
        )
        .hint("put the scenario under `scenarios/qvs/`")
}
