//! What a game needs for a mission or a hook to run in it.

use super::program::Program;
use super::settings::{Setting, Settings};
use super::sketch::Sketch;
use crate::diagnostic::Result;
use crate::json::JsonLocation;
use crate::qvs::phost::PLAYERS;
use crate::value::{Value, Values};

pub struct Trial {
    pub path: String,
    /// `None` for a hook.
    pub mission: Option<i64>,
    pub friendly_code: Option<String>,
    /// Those who may use it.
    pub players: Vec<i64>,
    /// The host's, with it turned on.
    pub settings: Values,
    /// Other values that its own settings allow.
    pub variations: Vec<(String, Value)>,
}

/// `given` is the host's `qvs.json`.
pub fn trials(program: &Program, given: &Values) -> Result<Vec<Trial>> {
    let (game, settings) = (
        Sketch::default().game(&JsonLocation::default())?,
        Settings::read(
            &program.settings,
            Some(Value::from(given.clone()).quoted().as_bytes()),
            false,
            &mut Vec::new(),
        )?,
    );
    let extremes = |name: &String| {
        program
            .settings
            .get(name)
            .into_iter()
            .flat_map(Setting::extremes)
            .map(|value| (name.clone(), value))
            .collect::<Vec<_>>()
    };
    let trials = program.rules.iter().map(|rule| {
        let mission = rule.mission.as_ref();
        Trial {
            path: rule.path.clone(),
            mission: mission.map(|mission| mission.number),
            friendly_code: mission
                .and_then(|mission| mission.friendly_code(&settings))
                .map(str::to_owned),
            players: PLAYERS
                .filter(|&player| {
                    mission.is_none_or(|mission| mission.allows(player, &game, &settings))
                })
                .collect(),
            settings: given
                .clone()
                .into_iter()
                .chain(rule.switches().map(|name| (name.to_owned(), true.into())))
                .collect(),
            variations: rule.own_settings().flat_map(extremes).collect(),
        }
    });
    Ok(trials.collect())
}
