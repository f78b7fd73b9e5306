//! The questions that rules put to a player.

use super::prompt::{self, Choice};
use crate::terminal::console::Console;
use crate::terminal::phrases::Phrases;
use crate::terminal::render::shell_word;
use crate::workspace::{Failure, plain};
use crate::{Error, Question, Roll, Value};

/// Asks one request's questions. Each has all that has happened so far, of which only the news are shown.
#[derive(Default)]
pub struct Asker {
    shown_rolls: usize,
    shown_lines: usize,
}

impl Asker {
    pub fn ask(&mut self, question: &Question, console: &mut Console) -> Result<Value, Failure> {
        self.show_news(question, console);
        let name_of = |value: &Value| match value {
            Value::Boolean(true) => console.phrases.get("yes"),
            Value::Boolean(false) => console.phrases.get("no"),
            Value::Element(element) => question
                .names
                .get(element.id())
                .map_or(element.id(), String::as_str)
                .to_owned(),
            other => other.to_string(),
        };
        let text = format!(
            "{}: {}",
            name_of(&question.element.clone().into()),
            question.label
        );
        let options = &question.options;
        if options.contains(&true.into()) && options.contains(&false.into()) && options.len() == 2 {
            return prompt::confirm(&text, question.default == true.into(), &console.phrases)
                .map(Value::from);
        }
        let choices = options.iter().map(|option| Choice {
            id: option.to_string(),
            name: name_of(option),
        });
        let first = options
            .iter()
            .position(|option| *option == question.default);
        Ok(options[prompt::menu(&text, choices.collect(), first.unwrap_or(0))?].clone())
    }

    fn show_news(&mut self, question: &Question, console: &mut Console) {
        let rolls = question.rolls.get(self.shown_rolls..).unwrap_or_default();
        let said = question.said.get(self.shown_lines..).unwrap_or_default();
        for line in happenings(rolls, said, &console.phrases.clone()) {
            console.line(plain(format!("  {line}")));
        }
        self.shown_rolls = question.rolls.len();
        self.shown_lines = question.said.len();
    }
}

/// The refusal for a command that cannot ask: with all that has happened so far, and the flag that
/// answers it.
pub fn with_advice(refusal: Error, question: &Question, phrases: &Phrases) -> Error {
    let flag = format!(
        "{}={}",
        shell_word(&question.id),
        shell_word(&question.default.to_string())
    );
    let mut reasons = refusal.into_diagnostics();
    if let Some(reason) = reasons.first_mut() {
        reason
            .hints
            .splice(0..0, happenings(&question.rolls, &question.said, phrases));
        reason.hints.push(format!(
            "add an answer to the command, such as `--answer {flag}`; the dice stay the same"
        ));
    }
    Error::refused(reasons)
}

fn happenings<'a>(
    rolls: &'a [Roll],
    said: &'a [String],
    phrases: &'a Phrases,
) -> impl Iterator<Item = String> + 'a {
    let rolls = rolls
        .iter()
        .map(|roll| phrases.fill("rolled {roll}", &[("roll", roll)]));
    rolls.chain(said.iter().map(|line| format!("> {line}")))
}
