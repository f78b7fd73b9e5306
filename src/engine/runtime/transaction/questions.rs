//! Asking a player. Without an answer the transaction is refused, and its sender repeats it with one.

use std::collections::BTreeMap;

use super::answers::{Answers, Unanswered, times_asked};
use super::running::Transaction;
use crate::diagnostic::{Diagnostic, Error, Result, quoted_list};
use crate::engine::state::{Answer, Question};
use crate::value::{Element, Value, typed_boolean};

/// A question as a script puts it.
pub struct Asking<'a> {
    pub element: &'a Element,
    pub id: &'a str,
    pub label: &'a str,
    pub options: &'a [Value],
    pub stated_default: Option<&'a Value>,
}

impl Transaction<'_> {
    pub fn set_answers(&mut self, answers: Answers) {
        self.answers = answers;
    }

    /// Those that it has asked for so far.
    pub fn answers(&self) -> &[Answer] {
        &self.done.course.answers
    }

    pub fn ask(&mut self, asking: &Asking<'_>) -> Result<Value> {
        let element = self.store().living(asking.element)?.element.clone();
        self.charge(10 + self.done.course.answers.len() / 16)?;
        let given = self
            .answers
            .given
            .get(asking.id)
            .map_or(&[][..], Value::one_or_many);
        let repeated = given
            .last()
            .filter(|_| self.answers.unanswered == Unanswered::TakesStatedDefault);
        let value = match given
            .get(times_asked(&self.done.course.answers, asking.id))
            .or(repeated)
        {
            Some(answer) => asking.option_meant_by(answer)?.clone(),
            None => match (self.answers.unanswered, asking.stated_default) {
                (Unanswered::TakesDefault, _) | (Unanswered::TakesStatedDefault, Some(_)) => {
                    asking.default().clone()
                }
                _ => return Err(Error::refused(vec![self.stop_for(asking)?])),
            },
        };
        let id = asking.id.to_owned();
        self.done.course.answers.push(Answer {
            id,
            element,
            value: value.clone(),
        });
        Ok(value)
    }

    /// The names are looked up now, since an element that this transaction has made will be gone.
    fn stop_for(&mut self, asking: &Asking<'_>) -> Result<Diagnostic> {
        let mut names = BTreeMap::new();
        for element in asking
            .options
            .iter()
            .filter_map(Value::as_element)
            .chain([asking.element])
        {
            names.insert(
                element.id().to_owned(),
                self.reader().name_of(element)?.to_string(),
            );
        }
        let name = self.reader().name_of(asking.element)?;
        let reason = Diagnostic::error("QUESTION", format!("{name} must decide: {}", asking.label));
        let reason = reason.hint(format!(
            "answer `{}` with one of {}",
            asking.id,
            asking.listed_options()
        ));
        Ok(reason.with_attachment(Question {
            id: asking.id.to_owned(),
            element: asking.element.clone(),
            label: asking.label.to_owned(),
            options: asking.options.to_vec(),
            default: asking.default().clone(),
            rolls: self.done.rolls.clone(),
            said: self.done.said.clone(),
            answers: self.done.course.answers.clone(),
            names,
        }))
    }
}

impl Asking<'_> {
    fn default(&self) -> &Value {
        self.stated_default.unwrap_or(&self.options[0])
    }

    /// A command line has only texts, so a text also means the option that is written so.
    fn option_meant_by(&self, answer: &Value) -> Result<&Value> {
        let is_typed_as = |option: &&Value| match (option, answer.as_text().map(str::trim)) {
            (_, None) => false,
            (Value::Boolean(boolean), Some(typed)) => typed_boolean(typed) == Some(*boolean),
            (Value::Integer(_) | Value::Number(_), Some(typed)) => {
                typed.parse().ok() == option.as_number()
            }
            (other, Some(typed)) => other.to_string() == typed,
        };
        let exact = self.options.iter().find(|option| option.same_as(answer));
        exact
            .or_else(|| self.options.iter().find(is_typed_as))
            .ok_or_else(|| {
                let message = format!("{} is not an option of `{}`", answer.quoted(), self.id);
                let reason = Diagnostic::error("NOT_AN_OPTION", message);
                Error::refused(vec![
                    reason.hint(format!("known here: {}", self.listed_options())),
                ])
            })
    }

    fn listed_options(&self) -> String {
        quoted_list(self.options.iter().map(Value::to_string))
    }
}
