//! Combat roles: which fields and actions a tracker that knows no game can use.

use serde::Deserialize;

use super::input::InputType;
use crate::diagnostic::Diagnostic;

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Combat {
    health: Option<String>,
    maximum: Option<String>,
    temporary: Option<String>,
    defence: Option<String>,
    initiative: Option<String>,
    defeated: Option<String>,
    /// The field with the time that passes when a round ends.
    round_time: Option<String>,
    damage: Option<String>,
    heal: Option<String>,
    start: Option<String>,
}

impl Combat {
    pub const FIELD_ROLES: [&str; 7] = [
        "health",
        "maximum",
        "defence",
        "initiative",
        "defeated",
        "temporary",
        "roundTime",
    ];
    pub const ACTION_ROLES: [&str; 3] = ["damage", "heal", "start"];

    /// The field or action that has a role.
    pub fn named(&self, role: &str) -> Option<&str> {
        let name = match role {
            "health" => &self.health,
            "maximum" => &self.maximum,
            "temporary" => &self.temporary,
            "defence" => &self.defence,
            "initiative" => &self.initiative,
            "defeated" => &self.defeated,
            "roundTime" => &self.round_time,
            "damage" => &self.damage,
            "heal" => &self.heal,
            "start" => &self.start,
            _ => &None,
        };
        name.as_deref()
    }

    /// What the field with a role holds.
    pub fn type_of(role: &str) -> InputType {
        match role {
            "defeated" => InputType::Boolean,
            "roundTime" => InputType::Integer,
            _ => InputType::Number,
        }
    }

    pub fn check_role(role: &str, known: &[&str]) -> Result<(), Diagnostic> {
        if known.contains(&role) {
            return Ok(());
        }
        let message = format!("`{role}` is not a combat role that fits here");
        Err(Diagnostic::error("reference.role", message).suggest(role, known))
    }
}
