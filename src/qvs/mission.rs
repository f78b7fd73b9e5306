//! What a script declares in its constants `MISSION`, `HOOK` and `SETTINGS`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::phost::Game;
#[cfg(feature = "cli")]
use super::phost::PLAYERS;
use super::settings::{
    Declarations, Setting, Settings, friendly_code, named_setting, numbers, unknown_setting,
};
use crate::diagnostic::{Diagnostic, Findings, PathStep, Place, SourceFile};
use crate::json;
use crate::plugin::Script;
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
    enabled: Option<Value>,
    pub after: Option<i64>,
    pub before: Option<i64>,
    #[serde(default)]
    pub settings: Values,
}

#[derive(Clone, Default, Deserialize)]
pub struct Hook {
    pub enabled: Option<Value>,
    pub after: Option<i64>,
    pub before: Option<i64>,
    #[serde(default)]
    pub settings: Values,
}

/// A constant in a script, which findings can point into.
pub struct Constant<'a> {
    pub script: Script<'a>,
    pub name: &'a str,
}

impl Constant<'_> {
    /// Where a key first stands in it, or else its name.
    pub fn place(&self, key: &str) -> Place {
        let text = self.script.text();
        let start = text
            .find(&format!("const {}", self.name))
            .map_or(0, |at| at + "const ".len());
        let found = text[start..]
            .find(&format!("{key}:"))
            .filter(|_| !key.is_empty());
        self.script
            .place(found.map_or(start..start + self.name.len(), |at| {
                start + at..start + at + key.len()
            }))
    }

    pub fn error(&self, key: &str, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error("qvs.declaration", message).at(self.place(key))
    }

    /// Its value, which the script must have.
    pub fn read<T: DeserializeOwned>(&self, findings: &mut Findings) -> Option<T> {
        match self.script.constant(self.name) {
            Ok(Some(value)) => return self.decode(&value, findings),
            Ok(None) => {
                findings.push(self.error("", format!("this file needs `const {}`", self.name)))
            }
            Err(error) => {
                let problems = error.into_diagnostics().into_iter();
                findings.extend(problems.map(|problem| problem.at(self.place(""))));
            }
        }
        None
    }

    /// Reads a value as JSON is read, with the same checks and suggestions.
    fn decode<T: DeserializeOwned>(&self, value: &Value, findings: &mut Findings) -> Option<T> {
        let mut found = Findings::default();
        let decoded = json::parse(
            &SourceFile::new("", &value.quoted()),
            usize::MAX,
            &mut found,
        )
        .and_then(|location| json::decode::<T>(&location, &mut found));
        let is_sound = found.errors() == 0;
        for mut finding in found.sorted() {
            let key = std::mem::take(&mut finding.path)
                .into_iter()
                .find_map(|step| match step {
                    PathStep::Key(key) => Some(key),
                    PathStep::Index(_) => None,
                });
            finding.message = format!("in `{}`: {}", self.name, finding.message);
            findings.push(finding.at(self.place(&key.unwrap_or_default())));
        }
        decoded.filter(|_| is_sound).map(|decoded| decoded.value)
    }

    /// Adds its settings. One that is declared already keeps its first declaration.
    pub fn declare(&self, settings: &Values, declared: &mut Declarations, findings: &mut Findings) {
        let mut in_order: Vec<_> = settings.iter().collect();
        in_order.sort_by_cached_key(|(name, _)| {
            let place = self.place(name);
            (place.line(), place.column())
        });
        for (name, value) in in_order {
            let full = if Setting::is_declaration(value) {
                value.clone()
            } else {
                Values::from([("default".to_owned(), value.clone())]).into()
            };
            let Some(setting) = self.decode::<Setting>(&full, findings) else {
                continue;
            };
            match setting.accept(name, &setting.default) {
                Ok(_) => {
                    declared.entry(name.clone()).or_insert(setting);
                }
                Err(finding) => findings.push(finding.at(self.place(name))),
            }
        }
    }

    /// Checks a value that may be given directly, or as `#{ setting: "name" }`.
    pub fn check_choice(
        &self,
        key: &str,
        value: Option<&Value>,
        wanted: &str,
        fits: fn(&Value) -> bool,
        declared: &Declarations,
    ) -> Option<Diagnostic> {
        let value = match named_setting(value?).map(|name| declared.get(name).ok_or(name)) {
            Some(Err(name)) => {
                return Some(unknown_setting(name, declared.keys()).at(self.place(key)));
            }
            Some(Ok(setting)) => &setting.default,
            None => value?,
        };
        (!fits(value)).then(|| {
            self.error(
                key,
                format!(
                    "`{key}` must be {wanted}, or `#{{ setting: NAME }}` for a setting that is"
                ),
            )
        })
    }

    pub fn check_switch(
        &self,
        enabled: Option<&Value>,
        declared: &Declarations,
    ) -> Option<Diagnostic> {
        self.check_choice(
            "enabled",
            enabled,
            "true or false",
            |value| matches!(value, Value::Boolean(_)),
            declared,
        )
    }
}

pub fn is_on(enabled: Option<&Value>, settings: &Settings) -> bool {
    enabled.is_none_or(|enabled| *settings.resolve(enabled) == true.into())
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
            constant.check_switch(self.enabled.as_ref(), declared),
        ];
        findings.extend(problems.into_iter().flatten());
    }

    /// The setting that turns it on, if one does.
    #[cfg(feature = "cli")]
    pub fn switch(&self) -> Option<&str> {
        named_setting(self.enabled.as_ref()?)
    }

    pub fn is_on(&self, settings: &Settings) -> bool {
        is_on(self.enabled.as_ref(), settings)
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
    #[cfg(feature = "cli")]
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
        let players = if players.len() == 11 {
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
