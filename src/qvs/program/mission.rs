//! What a script declares in its constant `MISSION`.

use serde::Deserialize;

use super::declaration::Constant;
use crate::diagnostic::Findings;
use crate::qvs::phost::{Game, PLAYERS};
use crate::qvs::settings::{Declarations, Settings, friendly_code, numbers};
use crate::value::{Value, Values};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mission {
    pub number: i64,
    pub name: String,
    intercept: Option<Value>,
    tow: Option<Value>,
    /// These four may also name a setting.
    friendly_code: Option<Value>,
    players: Option<Value>,
    races: Option<Value>,
    pub enabled: Option<Value>,
    pub after: Option<i64>,
    pub before: Option<i64>,
    #[serde(default)]
    pub settings: Values,
}

/// A parameter's label, and whether it is a ship's id.
fn parameter(declared: &Value) -> Option<(&str, bool)> {
    let Value::Map(map) = declared else {
        return Some((declared.as_text()?, false));
    };
    let kind = map
        .get("kind")
        .map_or(Some("number"), Value::as_text)
        .filter(|kind| ["number", "ship", "planet"].contains(kind))?;
    map.keys()
        .all(|key| key == "label" || key == "kind")
        .then_some((map.get("label")?.as_text()?, kind == "ship"))
}

impl Mission {
    pub fn check(&self, constant: &Constant<'_>, declared: &Declarations, findings: &mut Findings) {
        if !(20..=10_000).contains(&self.number) {
            findings.push(constant.error(
                "number",
                "an add-on's mission has a number from 20 to 10000",
            ));
        }
        let parameters = [("intercept", &self.intercept), ("tow", &self.tow)]
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.as_ref()?)));
        for (key, label) in parameters
            .map(|(key, value)| (key, parameter(value).map(|(label, _)| label)))
            .chain([("name", Some(&*self.name))])
        {
            findings.extend(match label {
                None => Some(constant.error(
                    key,
                    r#"a parameter is a label, or `#{ label: "Target", kind: "ship" }`"#,
                )),
                Some(text) => text
                    .contains(char::is_control)
                    .then(|| constant.error(key, format!("`{key}` must fit on one line"))),
            });
        }
        let is_list = |value: &Value| numbers(value).is_some();
        let problems = [
            constant.check_choice(
                "friendlyCode",
                self.friendly_code.as_ref(),
                "three characters",
                |code| friendly_code(code).is_some(),
                declared,
            ),
            constant.check_choice(
                "players",
                self.players.as_ref(),
                "a list of players",
                is_list,
                declared,
            ),
            constant.check_choice(
                "races",
                self.races.as_ref(),
                "a list of races",
                is_list,
                declared,
            ),
        ];
        findings.extend(problems.into_iter().flatten());
    }

    pub fn friendly_code<'a>(&'a self, settings: &'a Settings) -> Option<&'a str> {
        settings.resolve(self.friendly_code.as_ref()?).as_text()
    }

    pub fn allows(&self, player: i64, game: &Game, settings: &Settings) -> bool {
        let has = |list: &Option<Value>, number: i64| {
            list.as_ref().is_none_or(|list| {
                numbers(settings.resolve(list))
                    .unwrap_or_default()
                    .items()
                    .contains(&number.into())
            })
        };
        has(&self.players, player) && has(&self.races, game.config.number("PlayerRace", player))
    }

    /// Whether its intercept and its tow parameter are ships.
    pub fn references(&self) -> [bool; 2] {
        [&self.intercept, &self.tow].map(|declared| {
            declared
                .as_ref()
                .and_then(parameter)
                .is_some_and(|(_, is_ship)| is_ship)
        })
    }

    /// Its line in `mission.ini`, in which `*`, `#` and `/` have meanings of their own.
    pub fn client_line(&self, game: &Game, settings: &Settings) -> String {
        let parameters = [("I", "*", &self.intercept), ("T", "#", &self.tow)];
        let parameters: Vec<_> = parameters
            .iter()
            .filter_map(|(letter, mark, declared)| {
                Some((letter, *mark, parameter(declared.as_ref()?)?.0))
            })
            .collect();
        let labels: Vec<_> = parameters
            .iter()
            .map(|(letter, _, label)| format!("{letter}:{label}"))
            .collect();
        let name = if labels.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, labels.join(" "))
        };
        let marks: String = parameters.iter().map(|(_, mark, _)| *mark).collect();
        let players: String = PLAYERS
            .filter(|&player| self.allows(player, game, settings))
            .map(|player| format!("{player:x}"))
            .collect();
        // Some clients read the list as races, and others as players. Where those differ, QVS alone
        // decides who may use the mission.
        let has_own_seat = |player| game.config.number("PlayerRace", player) == player;
        let players = if players.len() == 11 || !PLAYERS.into_iter().all(has_own_seat) {
            String::new()
        } else {
            format!("/{players}")
        };
        format!(
            "{:<3} {}{marks}{players}",
            self.number,
            name.replace(['*', '#', '/'], " ")
        )
    }
}
