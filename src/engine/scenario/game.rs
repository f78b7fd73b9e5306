//! A scenario that plays QVS turns on a small game, through the same files as a real run.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;

use super::case::Case;
use super::compare::{during, in_scenario, mismatch, unless_any};
use super::expect::check_values;
use crate::diagnostic::{Diagnostic, Error, Findings, Result};
use crate::engine::project::Project;
use crate::json::JsonLocation;
use crate::qvs::{
    self, Disk, EventKind, Patch, Program, Report, Rules, Scratch, Sketch, Standing,
    build_from_queue,
};
use crate::value::{Value, Values};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GameCase {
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

#[derive(Default, Deserialize, schemars::JsonSchema)]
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
        let mut differing = |key: &str, expected: Value, actual: Value| {
            if !super::compare::matches(&expected, &actual) {
                failures.push(location.key(key).correct(
                    mismatch(
                        &location.key(key),
                        &format!("`{key}`"),
                        &expected.quoted(),
                        &actual.quoted(),
                    ),
                    actual,
                ));
            }
        };
        if self.expected_refusals.is_some() || !allows_refusals {
            differing(
                "expectedRefusals",
                self.expected_refusals.clone().unwrap_or_default().into(),
                refusals.into(),
            );
        }
        for (key, expected, actual) in self.lists(report) {
            expected.iter().for_each(|expected| {
                differing(
                    key,
                    expected.clone(),
                    actual
                        .iter()
                        .map(|&id| id.into())
                        .collect::<Vec<Value>>()
                        .into(),
                )
            });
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

    fn check_game(&self, standing: &mut Standing<'_>, location: &JsonLocation) -> Vec<Diagnostic> {
        let world = &mut standing.turn.world;
        let elements = self
            .elements()
            .into_iter()
            .flat_map(|(section, framework, expected)| {
                expected.iter().map(move |(id, fields)| {
                    (
                        location.key(section).key(id),
                        framework,
                        id.as_str(),
                        fields.as_ref(),
                    )
                })
            });
        let game = self
            .expected_game
            .iter()
            .map(|fields| (location.key("expectedGame"), "game", "1", Some(fields)));
        let check = |(location, framework, id, fields): (
            JsonLocation,
            &str,
            &str,
            Option<&Values>,
        )| match (world.find(framework, id).cloned(), fields) {
            (Some(element), Some(fields)) => during(
                &format!("{framework} {id}"),
                unless_any(check_values(world, &element, fields, &location)),
            )
            .err()
            .unwrap_or_default(),
            (None, None) => Vec::new(),
            (Some(_), None) => vec![mismatch(
                &location,
                &format!("{framework} {id}"),
                "gone",
                "there",
            )],
            (None, Some(_)) => {
                vec![location.correct(
                    mismatch(&location, &format!("{framework} {id}"), "there", "gone"),
                    Value::Null,
                )]
            }
        };
        elements.chain(game).flat_map(check).collect()
    }
}

impl GameCase {
    fn play(
        &self,
        project: &Project,
        location: &JsonLocation,
    ) -> Result<Result<(), Vec<Diagnostic>>> {
        let mut rules = Rules::exactly(Program::of(project)?);
        let (mut disk, root) = (Scratch::default(), Scratch::default());
        let mut game = self.game.game(&location.key("game"))?;
        rules
            .program
            .check_settings(&self.settings, &location.key("settings"))?;
        disk.insert("qvs.json", Value::from(self.settings.clone()).quoted());
        for (index, turn) in self.turns.iter().enumerate() {
            let location = location.key("turns").index(index);
            turn.patch().apply(&mut game, &location)?;
            *game.file_mut("xterncmd.ext") = turn.commands.join("\n").into_bytes();
            disk.insert_game(&game);
            turn.plypri.iter().for_each(|(player, text)| {
                disk.insert(&format!("plypri{player}.lst"), text.as_str())
            });
            let report = qvs::run(&mut rules, &mut disk, &root)
                .map_err(|error| Error::invalid(in_scenario(error, &location)))?;

            let mut failures = turn.check_report(&report, self.allow_refusals, &location);
            failures.extend(turn.check_game(&mut Standing::read(&rules, &disk, &root)?, &location));
            if !failures.is_empty() {
                return Ok(during(&format!("turn {}", index + 1), Err(failures)));
            }
            game = (&disk as &dyn Disk).game(&root)?;
            build_from_queue(&mut game, report.granted.len());
            game.begin_next_turn();
        }
        Ok(Ok(()))
    }
}

impl Case for GameCase {
    fn expects_something(&self) -> bool {
        self.allow_refusals
            || self.turns.iter().any(|turn| {
                turn.elements()
                    .iter()
                    .any(|(.., expected)| !expected.is_empty())
                    || turn
                        .lists(&Report::default())
                        .iter()
                        .any(|(_, expected, _)| expected.is_some())
                    || [
                        turn.expected_game.is_some(),
                        turn.expected_refusals.is_some(),
                        turn.expected_error.is_some(),
                        !turn.expected_messages.is_empty(),
                    ]
                    .contains(&true)
            })
    }

    fn check_form(&self, location: &JsonLocation, findings: &mut Findings) {
        let game = self.game.game(&location.key("game")).and_then(|mut game| {
            let mut turns = self.turns.iter().enumerate();
            Ok(turns.try_for_each(|(index, turn)| {
                turn.patch()
                    .apply(&mut game, &location.key("turns").index(index))
            })?)
        });
        findings.extend(game.err().into_iter().flat_map(Error::into_diagnostics));
    }

    fn check_references(
        &self,
        project: &Project,
        location: &JsonLocation,
        findings: &mut Findings,
    ) {
        if !Program::is_in(project) {
            return findings.push(no_rules(location));
        }
        for (index, turn) in self.turns.iter().enumerate() {
            for (section, framework, expected) in turn.elements() {
                let Some(blueprint) = project
                    .rules()
                    .frameworks
                    .get_index_of(framework)
                    .map(|index| &project.rules().blueprints[index])
                else {
                    continue;
                };
                for (id, key) in expected.iter().flat_map(|(id, fields)| {
                    fields
                        .iter()
                        .flat_map(Values::keys)
                        .map(move |key| (id, key))
                }) {
                    let unknown = blueprint.check_field(framework, key);
                    findings.extend(unknown.map(|finding| {
                        location
                            .key("turns")
                            .index(index)
                            .key(section)
                            .key(id)
                            .key(key)
                            .mark_key(finding)
                    }));
                }
            }
        }
    }

    fn run(
        &self,
        project: &Project,
        _: u64,
        location: &JsonLocation,
    ) -> Result<(), Vec<Diagnostic>> {
        if !Program::is_in(project) {
            return Err(vec![no_rules(location)]);
        }
        self.play(project, location)
            .map_err(Error::into_diagnostics)?
    }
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
