//! What a turn did.

use std::collections::BTreeMap;

use serde::Serialize;

use super::phost::{Link, UtilRecord};
use crate::{Diagnostic, Value};

/// What a turn, or a stage of one, did. It serialises to the form that `qvs run` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// The turn's number.
    pub(crate) turn: i64,
    /// The name of the stage, unless this is the main run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stage: Option<String>,
    /// Whether it had run on these files before, so that nothing was done.
    pub(crate) already_run: bool,
    /// The average of the players' Q values.
    pub(crate) average_q: f64,
    /// The Q values after the missions, before any swap. A stage works out none.
    pub(crate) players: Vec<PlayerQ>,
    /// The ids of the ships that were stored.
    pub(crate) swapped_out: Vec<i64>,
    /// The ids of the ships that were taken apart in place of a swap.
    pub(crate) disassembled: Vec<i64>,
    /// The ids under which stored ships came back.
    pub(crate) swapped_in: Vec<i64>,
    /// The bases whose builds got a slot, in the order granted.
    pub(crate) granted: Vec<i64>,
    /// The bases whose builds have to wait, by rising Q.
    pub(crate) held: Vec<i64>,
    /// What the players and the host were told.
    pub(crate) events: Vec<Event>,
    /// What scripts sent to the players' clients.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) records: Vec<ClientRecord>,
    /// What scripts handed to PHost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) host_commands: Vec<HostCommand>,
    /// What the host should know, such as how a repeated or interrupted turn was dealt with.
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// The scripts that failed, and the files that were left out.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// A player's Q value.
#[derive(Clone, Debug, Serialize)]
pub struct PlayerQ {
    /// The player's number.
    pub player: i64,
    /// The size of the player's fleet for the size of the empire.
    pub q: f64,
}

/// Something that a player is told.
#[derive(Clone, Debug, Serialize)]
pub struct Event {
    /// The player's number, or 0 for the host.
    pub player: i64,
    /// The ship that it is about.
    pub ship: Option<i64>,
    /// The mission that caused it.
    pub mission: Option<i64>,
    /// The command that caused it, as in `3: gate: open 17`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Whether it tells of a refusal or a failure.
    pub kind: EventKind,
    /// The message's name, or the refusal's code.
    pub code: String,
    /// The title of a message that is sent by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// In English, for the log.
    pub text: String,
    #[serde(skip)]
    pub(crate) in_players_language: String,
    #[serde(skip)]
    pub(crate) link: Option<Link>,
}

impl Event {
    /// One whose text is the same in every language.
    pub(crate) fn told(player: i64, code: &str, text: String) -> Self {
        Self {
            player,
            ship: None,
            mission: None,
            command: None,
            kind: EventKind::Told,
            code: code.to_owned(),
            title: None,
            in_players_language: text.clone(),
            text,
            link: None,
        }
    }

    /// What its player reads, after any title.
    pub(crate) fn in_full(&self) -> String {
        match &self.title {
            Some(title) => format!("{title}\n{}", self.in_players_language),
            None => self.in_players_language.clone(),
        }
    }
}

/// Why a player is told something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// A script had something to say.
    Told,
    /// A mission or a command was refused.
    Refused,
    /// The script of a mission or a command has a fault.
    Failed,
}

/// What `qvs.report` sent to a player's client.
#[derive(Clone, Debug, Serialize)]
pub struct ClientRecord {
    /// The player's number.
    pub player: i64,
    /// Such as `minefield` or `score`.
    pub kind: String,
    /// What the script gave, and the defaults of what it left out.
    pub fields: BTreeMap<String, Value>,
    #[serde(skip)]
    pub(crate) encoded: Vec<UtilRecord>,
}

/// What `qvs.command` handed to PHost.
#[derive(Clone, Debug, Serialize)]
pub struct HostCommand {
    /// The player in whose name PHost carries it out.
    pub player: i64,
    /// Such as `allies add 5`.
    pub text: String,
}
