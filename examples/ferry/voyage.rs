//! The game's own kind of scenario, in which the river rises and days end between the commands.

use std::collections::BTreeMap;

use rulekeeper::plugin::{Scenario, check_value, check_values, in_scenario};
use rulekeeper::{Command, Diagnostic, JsonLocation, Project, Result, Value};
use serde::Deserialize;

use crate::game::{Game, Traveller};

#[derive(Deserialize)]
pub struct Voyage {
    // The suite reads these two, but a key that no field accepts would be a mistake.
    #[serde(rename = "id")]
    _id: String,
    #[serde(rename = "description")]
    _description: Option<String>,
    #[serde(default)]
    travellers: Vec<Traveller>,
    voyage: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    /// The river's new level.
    level: Option<i64>,
    command: Option<Command>,
    /// Whether the day ends.
    #[serde(default)]
    dusk: bool,
    expected_refusal: Option<String>,
    /// Fields of the ferry.
    #[serde(default)]
    expected_values: BTreeMap<String, Value>,
    expected_crossings: Option<i64>,
    expected_bells: Option<i64>,
}

impl Scenario for Voyage {
    fn run(&self, project: &Project, seed: u64, location: &JsonLocation) -> Vec<Diagnostic> {
        let mut game = match self.start(project, seed) {
            Ok(game) => game,
            Err(error) => return in_scenario(error, location),
        };
        for (index, step) in self.voyage.iter().enumerate() {
            let location = location.key("voyage").index(index);
            let result = step.run(&mut game, &location);
            let failures = result.unwrap_or_else(|error| in_scenario(error, &location));
            // Later steps would only fail because this one did.
            if !failures.is_empty() {
                return failures;
            }
        }
        Vec::new()
    }

    fn expects_something(&self) -> bool {
        self.voyage.iter().any(Step::expects_something)
    }
}

impl Voyage {
    fn start(&self, project: &Project, seed: u64) -> Result<Game> {
        let mut game = Game::new(project, seed)?;
        game.welcome(&self.travellers)?;
        Ok(game)
    }
}

impl Step {
    fn play(&self, game: &mut Game) -> Result<()> {
        if let Some(level) = self.level {
            game.set_level(level)?;
        }
        if let Some(command) = &self.command {
            game.world.execute(command)?;
        }
        if self.dusk {
            game.dusk()?;
        }
        Ok(())
    }

    /// Gives a failure for each expectation that does not hold.
    fn run(&self, game: &mut Game, location: &JsonLocation) -> Result<Vec<Diagnostic>> {
        let refusal = match self.play(game) {
            Ok(()) => Value::Null,
            Err(error) => match error.refusal() {
                Some(code) => code.into(),
                None => return Err(error),
            },
        };
        let expected = self
            .expected_refusal
            .as_deref()
            .map_or(Value::Null, Value::from);
        let at = location.key("expectedRefusal");
        let mut failures = check_value("refusal", &expected, &refusal, &at);

        let at = location.key("expectedValues");
        failures.extend(check_values(
            &mut game.world,
            &game.ferry,
            &self.expected_values,
            &at,
        ));

        let counts = [
            (
                "expectedCrossings",
                self.expected_crossings,
                game.crossings()?,
            ),
            ("expectedBells", self.expected_bells, game.take_bells()),
        ];
        for (key, expected, actual) in counts {
            if let Some(expected) = expected {
                let at = location.key(key);
                failures.extend(check_value(key, &expected.into(), &actual.into(), &at));
            }
        }
        Ok(failures)
    }

    fn expects_something(&self) -> bool {
        self.expected_refusal.is_some()
            || !self.expected_values.is_empty()
            || self.expected_crossings.is_some()
            || self.expected_bells.is_some()
    }
}
