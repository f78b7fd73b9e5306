//! What a game needs for a mission or a hook to run in it.

use super::program::Program;
use super::settings::Settings;
use super::sketch::Sketch;
use crate::diagnostic::Result;
use crate::json::Spot;
use crate::phost::PLAYERS;
use crate::value::Values;

pub struct Trial {
    pub path: String,
    /// `None` for a hook.
    pub mission: Option<i64>,
    pub friendly_code: Option<String>,
    /// Those who may use it.
    pub players: Vec<i64>,
    pub settings: Values,
}

pub fn trials(program: &Program) -> Result<Vec<Trial>> {
    let (game, settings) =
        (Sketch::default().game(&Spot::default())?, Settings::read(&program.settings, None, false, &mut Vec::new())?);
    let trials = program.rules.iter().map(|rule| {
        let mission = rule.mission.as_ref();
        Trial {
            path: rule.path.clone(),
            mission: mission.map(|mission| mission.number),
            friendly_code: mission.and_then(|mission| mission.friendly_code(&settings)).map(str::to_owned),
            players: PLAYERS
                .filter(|&player| mission.is_none_or(|mission| mission.allows(player, &game, &settings)))
                .collect(),
            settings: rule.switches().map(|name| (name.to_owned(), true.into())).collect(),
        }
    });
    Ok(trials.collect())
}
