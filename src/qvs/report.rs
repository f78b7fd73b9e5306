//! What a turn did.

use serde::Serialize;

use crate::diagnostic::Diagnostic;

/// It serialises to the form that `qvs run` prints.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub turn: i64,
    pub already_run: bool,
    /// As they stand after the missions, before any swap.
    pub average_q: f64,
    pub players: Vec<PlayerQ>,
    pub swapped_out: Vec<i64>,
    /// In place of a swap.
    pub disassembled: Vec<i64>,
    pub swapped_in: Vec<i64>,
    /// The bases of the queue's entries that could be built: in the order granted, and by rising Q.
    pub granted: Vec<i64>,
    pub held: Vec<i64>,
    pub events: Vec<Event>,
    /// How a repeated or interrupted turn was dealt with.
    pub notes: Vec<String>,
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Serialize)]
pub struct PlayerQ {
    pub player: i64,
    pub q: f64,
}

/// Something that a player is told.
#[derive(Clone, Serialize)]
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

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    Told,
    Refused,
    Failed,
}
