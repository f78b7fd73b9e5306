//! Handlers: the functions that run when an event is emitted.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::action::function_name;
use super::extension::Extension;
use crate::diagnostic::Findings;
use crate::json::{self, JsonLocation};

pub const ON: &str = "on";

/// The events that the engine emits.
pub mod events {
    pub const COMBAT_START: &str = "combat.start";
    pub const COMBAT_END: &str = "combat.end";
    pub const ROUND_START: &str = "round.start";
    pub const TURN_START: &str = "turn.start";
    pub const TURN_END: &str = "turn.end";
    pub const EXPIRED: &str = "expired";
    pub const ALL: [&str; 6] = [
        COMBAT_START,
        COMBAT_END,
        ROUND_START,
        TURN_START,
        TURN_END,
        EXPIRED,
    ];
}

/// What `on` declares, in the order written.
#[derive(Default, Deserialize)]
#[serde(from = "IndexMap<String, IgnoredAny>")]
pub struct Handlers(Vec<Handler>);

pub struct Handler {
    pub event: String,
    pub function: String,
    pub priority: i64,
    /// That of its event's key.
    pub location: JsonLocation,
}

/// A handler that is written as more than its function's name.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct HandlerKeys {
    /// The function's name.
    run: String,
    /// Lower ones run first.
    #[serde(default)]
    priority: i64,
}

/// A handler has several forms, so it is read from its location once that is known.
impl From<IndexMap<String, IgnoredAny>> for Handlers {
    fn from(_: IndexMap<String, IgnoredAny>) -> Self {
        Self::default()
    }
}

impl Handlers {
    pub(super) fn read(on: &JsonLocation, findings: &mut Findings) -> Self {
        let mut handlers = Vec::new();
        for event in on.keys().unwrap_or_default() {
            let location = on.key(event);
            for written in location.items().unwrap_or_else(|| vec![location.clone()]) {
                let keys = match written.text() {
                    Some(name) => Some(HandlerKeys {
                        run: name.to_owned(),
                        priority: 0,
                    }),
                    None => json::decode_sound(&written, findings),
                };
                handlers.extend(keys.map(|HandlerKeys { run, priority }| Handler {
                    event: event.to_owned(),
                    function: function_name(&run),
                    priority,
                    location: location.clone(),
                }));
            }
        }
        Self(handlers)
    }

    /// Those of a framework or a row list, and then those of each of its extensions.
    pub(super) fn with_extensions<'a>(
        own: &'a JsonLocation,
        extensions: impl Iterator<Item = &'a Extension>,
        findings: &mut Findings,
    ) -> Self {
        let mut handlers = Self::read(&own.key(ON), findings);
        for on in extensions
            .map(|extension| extension.location.key(ON))
            .filter(JsonLocation::exists)
        {
            if json::decode_sound::<Self>(&on, findings).is_some() {
                handlers.0.extend(Self::read(&on, findings).0);
            }
        }
        handlers
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Handler> {
        self.0.iter()
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Handlers {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Handlers".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let keys = generator.subschema_for::<HandlerKeys>();
        let one = serde_json::json!({ "anyOf": [{ "type": "string" }, keys] });
        schemars::json_schema!({
            "description": "By event: the function that handles it, or a list of several.",
            "type": "object",
            "additionalProperties": { "anyOf": [one, { "type": "array", "items": one }] },
        })
    }
}
