//! What a request may stop for: a player's decision, or the face of a real die.

use std::collections::BTreeMap;

use serde::Serialize;

use super::course::Answer;
use crate::diagnostic::Error;
use crate::dice::Roll;
use crate::value::{Element, Value};

/// What a rule has asked a player. Repeat the command [with the answer](crate::Command::with_answer),
/// and it gets the same dice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Question {
    /// What its answer is given under.
    pub id: String,
    /// The element whose player decides.
    pub element: Element,
    /// The question in words.
    pub label: String,
    /// The possible answers.
    pub options: Vec<Value>,
    /// The one to suggest.
    pub default: Value,
    /// What has been rolled so far.
    pub rolls: Vec<Roll>,
    /// What has been said so far.
    pub said: Vec<String>,
    /// What has been answered so far.
    pub answers: Vec<Answer>,
    /// By id, what to call the element and those among the options.
    pub names: BTreeMap<String, String>,
}

/// The die at which the faces that a command gave have run out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MissingFace {
    /// The roll that it is part of.
    pub notation: String,
    /// What that roll is for.
    pub label: Option<String>,
    /// Its lowest face.
    pub min: i64,
    /// Its highest face.
    pub max: i64,
    /// What has been rolled so far.
    pub rolls: Vec<Roll>,
}

impl Error {
    /// What a player must decide first, if the refusal is `QUESTION`.
    pub fn question(&self) -> Option<&Question> {
        self.diagnostics().first()?.attachment()
    }

    pub(in crate::engine) fn missing_face(&self) -> Option<&MissingFace> {
        self.diagnostics().first()?.attachment()
    }
}
