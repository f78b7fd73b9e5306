//! The answers that a request brings along.

use crate::diagnostic::Diagnostic;
use crate::engine::state::Answer;
use crate::value::{Value, Values};

/// The answers that a request has brought.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// By id: one answer, or a list with one for each time that it is asked.
    pub given: Values,
    pub unanswered: Unanswered,
}

/// What becomes of a question without an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unanswered {
    /// It refuses the transaction.
    #[default]
    Stops,
    /// It gets the last answer to it again, or else the `default` that the rules state. Without either it stops.
    TakesStatedDefault,
    /// It gets that or else its first option, as when something is only tried.
    TakesDefault,
}

impl Answers {
    pub fn defaults() -> Self {
        Self {
            unanswered: Unanswered::TakesDefault,
            ..Self::default()
        }
    }

    pub fn add(&mut self, id: &str, answer: Value) {
        let all = match self.given.get(id) {
            Some(earlier) => earlier
                .one_or_many()
                .iter()
                .cloned()
                .chain([answer])
                .collect(),
            None => answer,
        };
        self.given.insert(id.to_owned(), all);
    }

    /// A warning for each id that has more answers than were asked for.
    pub fn unused(&self, used: &[Answer]) -> Vec<(&str, Diagnostic)> {
        let mut warnings = Vec::new();
        for (id, answers) in &self.given {
            let (given, asked) = (answers.one_or_many().len(), times_asked(used, id));
            let message = match asked {
                _ if asked >= given => continue,
                0 => format!("nothing has asked for the answer `{id}`"),
                _ => format!("`{id}` has {given} answers, and only {asked} of them were asked for"),
            };
            let others = used
                .iter()
                .map(|answer| &answer.id)
                .filter(|other| *other != id);
            warnings.push((
                id.as_str(),
                Diagnostic::warning("answer.unused", message).suggest(id, others),
            ));
        }
        warnings
    }
}

pub(super) fn times_asked(answers: &[Answer], id: &str) -> usize {
    answers.iter().filter(|answer| answer.id == id).count()
}
