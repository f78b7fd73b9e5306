//! What a turn did.

use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// What a turn did. It serialises to the form that `qvs run` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub(crate) turn: i64,
    pub(crate) already_run: bool,
    /// As they stand after the missions, before any swap.
    pub(crate) average_q: f64,
    pub(crate) players: Vec<PlayerQ>,
    pub(crate) swapped_out: Vec<i64>,
    /// In place of a swap.
    pub(crate) disassembled: Vec<i64>,
    pub(crate) swapped_in: Vec<i64>,
    /// The bases of the queue's entries that could be built: in the order granted, and by rising Q.
    pub(crate) granted: Vec<i64>,
    pub(crate) held: Vec<i64>,
    pub(crate) events: Vec<Event>,
    /// How a repeated or interrupted turn was dealt with.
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

#[derive(Clone, Debug, Serialize)]
pub struct PlayerQ {
    pub player: i64,
    pub q: f64,
}

/// Something that a player is told.
#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub player: i64,
    pub ship: Option<i64>,
    pub mission: Option<i64>,
    pub kind: EventKind,
    /// The message's name, or the refusal's code.
    pub code: String,
    /// In English, for the log.
    pub text: String,
    #[serde(skip)]
    pub in_players_language: String,
}

impl Event {
    /// One whose text is the same in every language.
    pub fn told(player: i64, code: &str, text: String) -> Self {
        Self {
            player,
            ship: None,
            mission: None,
            kind: EventKind::Told,
            code: code.to_owned(),
            in_players_language: text.clone(),
            text,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Told,
    Refused,
    Failed,
}
