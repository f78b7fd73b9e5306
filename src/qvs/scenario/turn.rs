//! One turn of a scenario: what changes before it, and what it is expected to do.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;

use super::sketch::Patch;
use super::sketch_space::Offer;
use crate::diagnostic::quoted_list;
use crate::plugin::{check_value, check_values, during, in_scenario, mismatch};
use crate::qvs::phost::{PLAYERS, Stage};
use crate::qvs::primitives::RECORD_KINDS;
use crate::qvs::report::{ClientRecord, Event, EventKind, Report};
use crate::value::Values;
use crate::{Diagnostic, Error, JsonLocation, Project, Value, World};

/// By id: the fields that an element must have, or `null` if it must be gone.
type Expected = IndexMap<String, Option<Values>>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct GameTurn {
    #[serde(rename = "description")]
    _description: Option<String>,
    /// The stage to run, such as `Movement`, in place of the main run.
    stage: Option<String>,
    planets: Vec<Values>,
    bases: Vec<Values>,
    ships: Vec<Values>,
    queue: Vec<Values>,
    minefields: Vec<Values>,
    ion_storms: Vec<Values>,
    wormholes: Vec<Values>,
    ufos: Vec<Values>,
    alliances: Vec<Offer>,
    /// By player: the text of his list.
    pub plypri: BTreeMap<String, String>,
    /// Lines of `xterncmd.ext`.
    pub commands: Vec<String>,
    expected_ships: Expected,
    expected_planets: Expected,
    expected_bases: Expected,
    expected_players: Expected,
    expected_minefields: Expected,
    expected_ion_storms: Expected,
    expected_wormholes: Expected,
    expected_ufos: Expected,
    expected_game: Option<Values>,
    /// By ship, or by the line of a command. Any other refusal fails.
    expected_refusals: Option<Values>,
    /// By player: texts that his messages must have in them.
    expected_messages: BTreeMap<String, Vec<String>>,
    /// By player: records that `qvs.report` must have sent, each with `kind` and any of its fields.
    /// An empty list means that there are none.
    expected_reports: BTreeMap<String, Vec<Values>>,
    /// The lines that `qvs.command` must have handed to PHost.
    expected_host_commands: Option<Value>,
    expected_swapped_out: Option<Value>,
    expected_disassembled: Option<Value>,
    expected_swapped_in: Option<Value>,
    expected_granted: Option<Value>,
    expected_held: Option<Value>,
    /// The code of a script's error.
    expected_error: Option<String>,
}

impl GameTurn {
    fn elements(&self) -> [(&str, &str, &Expected); 8] {
        [
            ("expectedShips", "ship", &self.expected_ships),
            ("expectedPlanets", "planet", &self.expected_planets),
            ("expectedBases", "base", &self.expected_bases),
            ("expectedPlayers", "player", &self.expected_players),
            ("expectedMinefields", "minefield", &self.expected_minefields),
            ("expectedIonStorms", "ion_storm", &self.expected_ion_storms),
            ("expectedWormholes", "wormhole", &self.expected_wormholes),
            ("expectedUfos", "ufo", &self.expected_ufos),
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

    pub fn patch(&self) -> Patch<'_> {
        Patch {
            planets: &self.planets,
            bases: &self.bases,
            ships: &self.ships,
            queue: &self.queue,
            space: [
                &self.minefields,
                &self.ion_storms,
                &self.wormholes,
                &self.ufos,
            ],
            alliances: &self.alliances,
        }
    }

    pub fn stage(&self, location: &JsonLocation) -> Result<Option<Stage>, Diagnostic> {
        let stage = self.stage.as_deref().map(Stage::named).transpose();
        stage.map_err(|unknown| location.key("stage").mark(unknown))
    }

    pub fn check_report(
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
                let ship = || event.ship.unwrap_or(0).to_string();
                (
                    event.command.clone().unwrap_or_else(ship),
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
        if let Some(expected) = &self.expected_host_commands {
            let commands = report.host_commands.iter();
            let lines = commands.map(|it| Value::from(format!("{}: {}", it.player, it.text)));
            compare("expectedHostCommands", expected, lines.collect());
        }
        failures.extend(self.check_messages(report, &location.key("expectedMessages")));
        failures.extend(self.check_records(report, &location.key("expectedReports")));
        failures
    }

    fn check_messages(&self, report: &Report, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (player, texts) in &self.expected_messages {
            let own = report
                .events
                .iter()
                .filter(|event| event.player.to_string() == *player);
            let told: Vec<String> = own.map(Event::in_full).collect();
            let subject = format!("messages of player {player}");
            for (index, text) in texts.iter().enumerate() {
                if !told.iter().any(|message| message.contains(text)) {
                    let location = location.key(player).index(index);
                    failures.push(mismatch(
                        &location,
                        &subject,
                        &format!("{text:?} in one"),
                        &format!("{told:?}"),
                    ));
                }
            }
        }
        failures
    }

    fn check_records(&self, report: &Report, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (player, expected) in &self.expected_reports {
            let own = report
                .records
                .iter()
                .filter(|record| record.player.to_string() == *player);
            let sent: Vec<Values> = own.map(with_its_kind).collect();
            let (location, subject) = (location.key(player), format!("reports to player {player}"));
            let actual = sent.iter().cloned().collect::<Value>().quoted();
            if expected.is_empty() && !sent.is_empty() {
                failures.push(mismatch(&location, &subject, "none", &actual));
            }
            for (index, fields) in expected.iter().enumerate() {
                let fits = |record: &Values| {
                    fields
                        .iter()
                        .all(|(key, value)| record.get(key) == Some(value))
                };
                if !sent.iter().any(fits) {
                    let wanted = format!("one with {}", Value::from(fields.clone()).quoted());
                    failures.push(mismatch(&location.index(index), &subject, &wanted, &actual));
                }
            }
        }
        failures
    }

    /// Finds stages and expected records that no run could have.
    pub fn check_form(&self, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut findings: Vec<_> = self.stage(location).err().into_iter().collect();
        for (player, records) in &self.expected_reports {
            let location = location.key("expectedReports").key(player);
            if !PLAYERS
                .into_iter()
                .any(|known| known.to_string() == *player)
            {
                let finding =
                    Diagnostic::error("scenario.form", "a player is a number from 1 to 11");
                findings.push(location.mark_key(finding));
            }
            for (index, fields) in records.iter().enumerate() {
                let kind = fields
                    .get("kind")
                    .and_then(Value::as_text)
                    .unwrap_or_default();
                let kinds = RECORD_KINDS.map(|(known, _)| known);
                if !kinds.contains(&kind) {
                    let message = format!("`kind` must be one of {}", quoted_list(kinds));
                    findings.push(location.index(index).error("scenario.form", message));
                }
            }
        }
        findings
    }

    pub fn check_game(&self, world: &mut World, location: &JsonLocation) -> Vec<Diagnostic> {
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

    pub fn expects_something(&self) -> bool {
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
            || self.expected_host_commands.is_some()
            || !self.expected_messages.is_empty()
            || !self.expected_reports.is_empty()
    }

    /// Finds expected fields that the elements cannot have.
    pub fn unknown_fields(&self, project: &Project, location: &JsonLocation) -> Vec<Diagnostic> {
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

fn with_its_kind(record: &ClientRecord) -> Values {
    let mut fields = record.fields.clone();
    fields.insert("kind".to_owned(), record.kind.as_str().into());
    fields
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
