//! One time of the action on one way.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Error, ErrorKind, Result};
use crate::dice::Roll;
use crate::engine::runtime::{
    Answers, Committed, PreparedAction, Runtime, Transaction, WorldState,
};
use crate::value::{Element, Values};

/// The action that a query is about.
pub struct Deed<'a> {
    pub runtime: &'a Runtime,
    pub actor: Element,
    pub action: &'a str,
    pub arguments: Values,
    pub answers: Answers,
}

pub enum Attempt {
    /// The world has its writes, until the caller takes them back.
    Done(Committed),
    Refused(Diagnostic),
    /// With the rolls before the error.
    Failed(Error, Vec<Roll>),
}

/// The ids of the questions that any way has asked.
pub type Asked = BTreeSet<String>;

impl Deed<'_> {
    /// Checks what does not depend on the dice.
    pub fn prepare(&self, state: &mut WorldState) -> Result<PreparedAction> {
        let mut reader = self.runtime.reader(state);
        reader.prepare_action(&self.actor, self.action, &self.arguments)
    }

    pub fn attempt(
        &self,
        prepared: &Result<PreparedAction>,
        mut transaction: Transaction<'_>,
        asked: &mut Asked,
    ) -> Attempt {
        transaction.set_answers(self.answers.clone());
        let result = match prepared {
            Ok(action) => transaction
                .run_prepared(action)
                .and_then(|()| transaction.check()),
            Err(error) => Err(error.clone()),
        };
        asked.extend(transaction.answers().iter().map(|answer| answer.id.clone()));
        let Err(error) = result else {
            return Attempt::Done(transaction.keep());
        };
        if let Some(question) = error.question() {
            let message = format!(
                "the question `{}` has neither an answer nor a `default`",
                question.id
            );
            let finding = Diagnostic::error("odds.question", message)
                .at(error.diagnostics()[0].place.clone())
                .hint(format!(
                    "answer it, as with `--answer {}={}`",
                    question.id, question.default
                ))
                .with_attachment(question.clone());
            return Attempt::Failed(finding.into(), transaction.take_rolls());
        }
        match error.kind() {
            ErrorKind::Refused => Attempt::Refused(error.into_diagnostics().swap_remove(0)),
            _ => Attempt::Failed(error, transaction.take_rolls()),
        }
    }
}

/// An error with the rolls that lead to it. `times` has those of each time, the first first.
pub fn after_rolls(error: Error, times: &[Vec<Roll>]) -> Error {
    let code = error.diagnostics()[0].code.as_str();
    if matches!(code, "limit.odds" | "limit.stopped") || times.iter().all(Vec::is_empty) {
        return error;
    }
    let describe = |roll: &Roll| match &roll.label {
        _ if !roll.dice.is_empty() => roll.to_string(),
        Some(label) => format!("{} = {} # {label}", roll.notation, roll.total),
        None => format!("{} = {}", roll.notation, roll.total),
    };
    let mut lines = Vec::new();
    for (time, rolls) in (1..).zip(times).filter(|(_, rolls)| !rolls.is_empty()) {
        let rolls = rolls.iter().map(describe).collect::<Vec<_>>().join(", ");
        lines.push(if times.len() > 1 {
            format!("time {time}: {rolls}")
        } else {
            rolls
        });
    }
    error.with_hint(format!("these rolls lead there: {}", lines.join("; ")))
}
