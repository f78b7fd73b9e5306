//! A scenario that plays QVS turns on a small game, through the same files as a real run.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;

use super::disk::{Disk, Scratch};
use super::overlay::Rules;
use super::program::Program;
use super::report::{EventKind, Report};
use super::run::{Standing, run};
use super::sketch::{Patch, Sketch, build_from_queue};
use crate::plugin::{Scenario, check_value, check_values, during, in_scenario, mismatch};
use crate::value::Values;
use crate::{Diagnostic, Error, JsonLocation, Project, Result, Value, World};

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

/// By id: the fields that an element must have, or `null` if it must be gone.
type Expected = IndexMap<String, Option<Values>>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
struct GameTurn {
    #[serde(rename = "description")]
    _description: Option<String>,
    planets: Vec<Values>,
    bases: Vec<Values>,
    ships: Vec<Values>,
    queue: Vec<Values>,
    /// By player: the text of his list.
    plypri: BTreeMap<String, String>,
    /// Lines of `xterncmd.ext`.
    commands: Vec<String>,
    expected_ships: Expected,
    expected_planets: Expected,
    expected_bases: Expected,
    expected_players: Expected,
    expected_game: Option<Values>,
    /// By ship. Any other refusal fails.
    expected_refusals: Option<Values>,
    /// By player: texts that his messages must have in them.
    expected_messages: BTreeMap<String, Vec<String>>,
    expected_swapped_out: Option<Value>,
    expected_disassembled: Option<Value>,
    expected_swapped_in: Option<Value>,
    expected_granted: Option<Value>,
    expected_held: Option<Value>,
    /// The code of a script's error.
    expected_error: Option<String>,
}

impl GameTurn {
    fn elements(&self) -> [(&str, &str, &Expected); 4] {
        [
            ("expectedShips", "ship", &self.expected_ships),
            ("expectedPlanets", "planet", &self.expected_planets),
            ("expectedBases", "base", &self.expected_bases),
            ("expectedPlayers", "player", &self.expected_players),
        ]
    }

    fn lists<'a>(
        &'a self,
        report: &'a Report,
    ) -> [(&'static str, &'a Option<Value>, &'a Vec<i64>); 5] {
        [
            (
                "expectedSwappedOut",
                &self.expected_swapped_out,
                &report.swapped_out,
            ),
            (
                "expectedDisassembled",
                &self.expected_disassembled,
                &report.disassembled,
            ),
            (
                "expectedSwappedIn",
                &self.expected_swapped_in,
                &report.swapped_in,
            ),
            ("expectedGranted", &self.expected_granted, &report.granted),
            ("expectedHeld", &self.expected_held, &report.held),
        ]
    }

    fn patch(&self) -> Patch<'_> {
        Patch {
            planets: &self.planets,
            bases: &self.bases,
            ships: &self.ships,
            queue: &self.queue,
        }
    }

    fn check_report(
        &self,
        report: &Report,
        allows_refusals: bool,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        let (expected, errors): (Vec<_>, Vec<_>) = report
            .diagnostics
            .iter()
            .cloned()
            .partition(|error| Some(&error.code) == self.expected_error.as_ref());
        let mut failures = in_scenario(Error::invalid(errors), location);
        if let Some(code) = self.expected_error.as_ref().filter(|_| expected.is_empty()) {
            failures.push(mismatch(
                &location.key("expectedError"),
                "error",
                code,
                "none",
            ));
        }
        let refused = report
            .events
            .iter()
            .filter(|event| event.kind == EventKind::Refused);
        let refusals: Values = refused
            .map(|event| {
                (
                    event.ship.unwrap_or(0).to_string(),
                    event.code.as_str().into(),
                )
            })
            .collect();
        let mut compare = |key: &str, expected: &Value, actual: Value| {
            failures.extend(check_value(
                &format!("`{key}`"),
                expected,
                &actual,
                &location.key(key),
            ));
        };
        if self.expected_refusals.is_some() || !allows_refusals {
            let expected = self.expected_refusals.clone().unwrap_or_default();
            compare("expectedRefusals", &expected.into(), refusals.into());
        }
        for (key, expected, actual) in self.lists(report) {
            if let Some(expected) = expected {
                compare(key, expected, actual.iter().copied().collect());
            }
        }
        for (player, texts) in &self.expected_messages {
            let own = report
                .events
                .iter()
                .filter(|event| event.player.to_string() == *player);
            let told: Vec<&str> = own
                .map(|event| event.in_players_language.as_str())
                .collect();
            for (index, text) in texts
                .iter()
                .enumerate()
                .filter(|(_, text)| !told.iter().any(|line| line.contains(*text)))
            {
                let location = location.key("expectedMessages").key(player).index(index);
                failures.push(mismatch(
                    &location,
                    &format!("messages of player {player}"),
                    &format!("{text:?} in one"),
                    &format!("{told:?}"),
                ));
            }
        }
        failures
    }

    fn check_game(&self, world: &mut World, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (section, framework, expected) in self.elements() {
            for (id, fields) in expected {
                let location = location.key(section).key(id);
                failures.extend(check_element(
                    world,
                    framework,
                    id,
                    fields.as_ref(),
                    &location,
                ));
            }
        }
        if let Some(fields) = &self.expected_game {
            let location = location.key("expectedGame");
            failures.extend(check_element(world, "game", "1", Some(fields), &location));
        }
        failures
    }

    fn expects_something(&self) -> bool {
        self.elements()
            .iter()
            .any(|(.., expected)| !expected.is_empty())
            || self
                .lists(&Report::default())
                .iter()
                .any(|(_, expected, _)| expected.is_some())
            || self.expected_game.is_some()
            || self.expected_refusals.is_some()
            || self.expected_error.is_some()
            || !self.expected_messages.is_empty()
    }

    /// Finds expected fields that the elements cannot have.
    fn unknown_fields(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for (section, framework, expected) in self.elements() {
            for (id, fields) in expected {
                for key in fields.iter().flat_map(Values::keys) {
                    if let Some(unknown) = project.check_field(framework, key) {
                        findings.push(location.key(section).key(id).key(key).mark_key(unknown));
                    }
                }
            }
        }
        findings
    }
}

/// Without `fields`, the element must be gone.
fn check_element(
    world: &mut World,
    framework: &str,
    id: &str,
    fields: Option<&Values>,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    let subject = format!("{framework} {id}");
    match (world.find(framework, id).cloned(), fields) {
        (Some(element), Some(fields)) => {
            during(&subject, check_values(world, &element, fields, location))
        }
        (None, None) => Vec::new(),
        (Some(_), None) => vec![mismatch(location, &subject, "gone", "there")],
        (None, Some(_)) => {
            let finding = mismatch(location, &subject, "there", "gone");
            vec![location.correct(finding, Value::Null)]
        }
    }
}

impl GameScenario {
    /// Gives the failures of the first turn that has any.
    fn play(&self, project: &Project, location: &JsonLocation) -> Result<Vec<Diagnostic>> {
        let mut rules = Rules::exactly(Program::of(project)?);
        let mut game = self.game.game(&location.key("game"))?;
        rules
            .program
            .check_settings(&self.settings, &location.key("settings"))?;
        let root = Scratch::default();
        let mut disk = Scratch::default();
        disk.insert("qvs.json", Value::from(self.settings.clone()).quoted());
        for (index, turn) in self.turns.iter().enumerate() {
            let location = location.key("turns").index(index);
            turn.patch().apply(&mut game, &location)?;
            *game.file_mut("xterncmd.ext") = turn.commands.join("\n").into_bytes();
            disk.insert_game(&game);
            for (player, text) in &turn.plypri {
                disk.insert(&format!("plypri{player}.lst"), text.as_str());
            }
            let report = match run(&mut rules, &mut disk, &root) {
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
            build_from_queue(&mut game, report.granted.len());
            game.begin_next_turn();
        }
        Ok(Vec::new())
    }

    /// Makes the game and applies every turn's changes to it, without playing.
    fn try_changes(&self, location: &JsonLocation) -> Result<()> {
        let mut game = self.game.game(&location.key("game"))?;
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
        self.try_changes(location)
            .map_or_else(Error::into_diagnostics, |()| Vec::new())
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
