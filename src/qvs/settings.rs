//! Settings: scripts declare them, and `qvs.json` gives their values.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::phost::{Charset, Cost, PLAYERS};
use crate::InputType;
use crate::diagnostic::{Diagnostic, Error, Findings, Result, Severity};
use crate::json::{self, JsonLocation};
use crate::limits::Limits;
use crate::source::decode;
use crate::value::{Value, Values};
use crate::view::InputView;

pub const FILE: &str = "qvs.json";
pub const SCHEMA_FILE: &str = "qvs.schema.json";
/// Whether QVS shares out the ship slots.
pub const SHARING: &str = "sharing";
/// Whether each player's files travel with the results.
pub const SEND_FILES: &str = "sendFiles";
const CHARSET: &str = "charset";
const LATIN_1: &str = "latin1";

/// Adds the switches of QVS itself. They are in no script, so that a host who has replaced
/// `settings.rhai` has them too.
pub fn declare_switches(declared: &mut Declarations) {
    let switches = [
        (SHARING, true.into(), None),
        ("missions", true.into(), None),
        (SEND_FILES, false.into(), None),
        (
            CHARSET,
            "cp437".into(),
            Some(vec!["cp437".into(), LATIN_1.into()]),
        ),
    ];
    for (name, default, options) in switches {
        declared.entry(name.to_owned()).or_insert(Setting {
            default,
            kind: None,
            min: None,
            max: None,
            options,
        });
    }
}

/// A setting has the type of its default.
#[derive(Clone, Deserialize)]
pub struct Setting {
    pub default: Value,
    kind: Option<Kind>,
    min: Option<Value>,
    max: Option<Value>,
    options: Option<Vec<Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    /// A text such as `T3 M2`, which scripts get as a map.
    Cost,
    FriendlyCode,
    /// A list of players or races, or `"all"`.
    Numbers,
    /// One value for each of the 11 players or races.
    Each,
}

pub type Declarations = IndexMap<String, Setting>;

impl Setting {
    /// A declaration is a map with `default` in it, or else just the default.
    pub fn is_declaration(value: &Value) -> bool {
        matches!(value, Value::Map(map) if map.contains_key("default"))
    }

    /// The value as scripts get it.
    pub fn accept(&self, name: &str, value: &Value) -> Result<Value, Diagnostic> {
        let wrong = |wanted: &str| {
            Diagnostic::error(
                "input.type",
                format!("`{name}` must be {wanted}, not {}", value.quoted()),
            )
        };
        match self.kind {
            Some(Kind::Cost) => value
                .as_text()
                .and_then(Cost::parse)
                .map(Value::from)
                .ok_or_else(|| wrong(r#"a cost such as "T3 M2 S5 $10""#)),
            Some(Kind::FriendlyCode) => {
                friendly_code(value).ok_or_else(|| wrong("a friendly code of three characters"))
            }
            Some(Kind::Numbers) => {
                numbers(value).ok_or_else(|| wrong(r#"a list of numbers from 1 to 12, or "all""#))
            }
            Some(Kind::Each) => {
                let each = self.each(value).ok_or_else(|| {
                    wrong(r#"one value, a list of up to 11, or an object such as { "3": ... }"#)
                })?;
                Ok(each
                    .iter()
                    .map(|value| self.plain(name, value))
                    .collect::<Result<Vec<_>, _>>()?
                    .into())
            }
            None => self.plain(name, value),
        }
    }

    /// The lowest and the highest that a plain number may be. Without a `min` that is 0.
    #[cfg(feature = "cli")]
    pub fn extremes(&self) -> Vec<Value> {
        let is_number = self.kind.is_none() && self.default.as_number().is_some();
        let ends = [self.min.clone().or(Some(0.into())), self.max.clone()]
            .into_iter()
            .flatten();
        ends.filter(|end| is_number && self.accept("", end).is_ok())
            .collect()
    }

    fn schema(&self) -> Json {
        let type_name = match (InputType::of(&self.default), &self.default) {
            (Some(InputType::Text), _) => json!("string"),
            (Some(plain), _) => json!(plain),
            (None, Value::List(_)) => json!("array"),
            (None, Value::Map(_)) => json!("object"),
            (None, _) => json!("null"),
        };
        let parts = [
            ("type", type_name),
            ("minimum", json!(self.min)),
            ("maximum", json!(self.max)),
            ("enum", json!(self.options)),
        ];
        let plain: Json = parts
            .into_iter()
            .filter(|(_, part)| !part.is_null())
            .collect();
        let mut schema = match self.kind {
            None => plain,
            Some(Kind::Cost) => {
                json!({ "type": "string", "description": "A cost such as T3 M2 S5 $10" })
            }
            Some(Kind::FriendlyCode) => json!({ "type": "string", "pattern": r"^\S{3}$" }),
            Some(Kind::Numbers) => {
                json!({ "anyOf": [{ "const": "all" }, { "type": "array", "items": { "type": "integer", "minimum": 1, "maximum": 12 } }] })
            }
            Some(Kind::Each) => json!({ "anyOf": [
            plain,
            { "type": "array", "minItems": 1, "maxItems": 11, "items": plain },
            { "type": "object", "propertyNames": { "pattern": "^([1-9]|1[01])$" }, "additionalProperties": plain },
        ] }),
        };
        schema["default"] = json!(self.default);
        schema
    }

    fn plain(&self, name: &str, value: &Value) -> Result<Value, Diagnostic> {
        let Some(value_type) = InputType::of(&self.default) else {
            let wrong = || {
                Diagnostic::error(
                    "input.type",
                    format!(
                        "`{name}` must be {}, not {}",
                        self.default.kind(),
                        value.quoted()
                    ),
                )
            };
            return Some(value.clone())
                .filter(|value| value.kind() == self.default.kind())
                .ok_or_else(wrong);
        };
        let mut input = InputView::new(name, value_type);
        input.min.clone_from(&self.min);
        input.max.clone_from(&self.max);
        input.options.clone_from(&self.options);
        input.accept(value)
    }

    /// As in `pconfig.src`, a list's last value fills the rest.
    fn each(&self, value: &Value) -> Option<Vec<Value>> {
        match value {
            Value::List(items) if items.len() > 11 => None,
            Value::List(items) => (0..11)
                .map(|index| items.get(index).or(items.last()).cloned())
                .collect(),
            Value::Map(map)
                if map
                    .keys()
                    .any(|key| !PLAYERS.clone().any(|player| player.to_string() == *key)) =>
            {
                None
            }
            Value::Map(map) => Some(
                PLAYERS
                    .map(|player| {
                        map.get(&player.to_string())
                            .unwrap_or(&self.default)
                            .clone()
                    })
                    .collect(),
            ),
            single => Some(vec![single.clone(); 11]),
        }
    }
}

/// The JSON Schema of `qvs.json`.
pub fn schema(declared: &Declarations) -> Json {
    let settings = declared
        .iter()
        .map(|(name, setting)| (name.as_str(), setting.schema()));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": FILE,
        "type": "object",
        "properties": settings.chain([("$schema", json!({ "type": "string" }))]).collect::<Json>(),
        "additionalProperties": false,
        "allowComments": true,
        "allowTrailingCommas": true,
    })
}

pub fn friendly_code(value: &Value) -> Option<Value> {
    let is_code = |text: &&str| {
        Charset::Cp437
            .encode(text)
            .is_some_and(|bytes| bytes.len() == 3)
            && !text.contains(char::is_whitespace)
    };
    value.as_text().filter(is_code).map(Value::from)
}

pub fn numbers(value: &Value) -> Option<Value> {
    let number = |item: &Value| {
        item.as_integer()
            .filter(|number| (1..=12).contains(number))
            .map(Value::from)
    };
    match value {
        Value::Text(text) if &**text == "all" => {
            Some((1..=12).map(Value::from).collect::<Vec<_>>().into())
        }
        Value::List(items) => items
            .iter()
            .map(number)
            .collect::<Option<Vec<_>>>()
            .map(Value::from),
        _ => None,
    }
}

/// Every setting's value.
#[derive(Clone)]
pub struct Settings(Arc<BTreeMap<String, Value>>);

impl Settings {
    /// With `is_incomplete`, a script could not be loaded, so an unknown key may be one of its settings.
    pub fn read(
        declared: &Declarations,
        file: Option<&[u8]>,
        is_incomplete: bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let mut findings = Findings::default();
        let (given, root) = file
            .and_then(|file| parse(file, &mut findings))
            .unwrap_or_default();
        let settings = Self::of(declared, &given, &root, is_incomplete, &mut findings);
        if findings.errors() > 0 {
            return Err(Error::invalid(findings.sorted()));
        }
        warnings.extend(findings.sorted());
        Ok(settings)
    }

    pub fn of(
        declared: &Declarations,
        given: &Values,
        location: &JsonLocation,
        is_incomplete: bool,
        findings: &mut Findings,
    ) -> Self {
        for key in given
            .keys()
            .filter(|key| !declared.contains_key(*key) && *key != "$schema")
        {
            let mut finding =
                Diagnostic::error("json.unknown-key", format!("there is no setting `{key}`"))
                    .suggest(key, declared.keys());

            if is_incomplete {
                finding.severity = Severity::Warning;
                finding = finding.hint("it may belong to a script that could not be loaded");
            }
            findings.push(location.key(key).mark_key(finding));
        }
        let value = |(name, setting): (&String, &Setting)| {
            let accepted = setting.accept(name, given.get(name).unwrap_or(&setting.default));
            Some((
                name.clone(),
                findings.keep(accepted.map_err(|finding| location.key(name).mark(finding)))?,
            ))
        };
        Self(Arc::new(declared.iter().filter_map(value).collect()))
    }

    pub fn get(&self, name: &str) -> Result<&Value, Diagnostic> {
        self.0
            .get(name)
            .ok_or_else(|| unknown_setting(name, self.0.keys()))
    }

    pub fn is_on(&self, switch: &str) -> bool {
        self.0
            .get(switch)
            .is_some_and(|value| *value != false.into())
    }

    pub fn charset(&self) -> Charset {
        Self::charset_named(self.0.get(CHARSET))
    }

    pub fn charset_named(name: Option<&Value>) -> Charset {
        match name.and_then(Value::as_text) {
            Some(LATIN_1) => Charset::Latin1,
            _ => Charset::Cp437,
        }
    }

    /// The setting that `#{ setting: "name" }` stands for, or else the value itself.
    pub fn resolve<'a>(&'a self, value: &'a Value) -> &'a Value {
        named_setting(value)
            .and_then(|name| self.0.get(name))
            .unwrap_or(value)
    }
}

/// The values in a `qvs.json`, and its root.
fn parse(file: &[u8], findings: &mut Findings) -> Option<(Values, JsonLocation)> {
    let limits = Limits::default();
    let file = decode(FILE, file, limits.json_bytes, findings)?;
    let root = json::parse(&file, limits.nesting, findings)?;
    Some((json::decode::<Values>(&root, findings)?.value, root))
}

/// The values in a `qvs.json` that has no mistake, as they are written.
#[cfg(feature = "cli")]
pub fn given_in(declared: &Declarations, file: &[u8]) -> Result<Values> {
    Settings::read(declared, Some(file), false, &mut Vec::new())?;
    let (mut given, _) = parse(file, &mut Findings::default()).unwrap_or_default();
    given.remove("$schema");
    Ok(given)
}

pub fn named_setting(value: &Value) -> Option<&str> {
    value.as_map()?.get("setting")?.as_text()
}

pub fn unknown_setting<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> Diagnostic {
    Diagnostic::error("reference.setting", format!("there is no setting `{name}`"))
        .suggest(name, known)
}
