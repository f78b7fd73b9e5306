//! Questions in a terminal.

use std::fmt;
use std::io::{self, IsTerminal};

use inquire::validator::Validation;
use inquire::{Confirm, InquireError, MultiSelect, Select, Text};

use crate::terminal::console::Console;
use crate::terminal::phrases::Phrases;
use crate::view::InputView;
use crate::workspace::{Failure, plain};
use crate::{Diagnostic, InputType, Value};

const PAGE_SIZE: usize = 12;

/// One line of a menu. Typing a part of its id or of its name finds it.
pub struct Choice {
    pub id: String,
    pub name: String,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&self.name))
    }
}

impl Choice {
    fn of_option(option: &Value, input: &InputView) -> Self {
        let id = option.to_string();
        let name = input.option_labels.get(&id).unwrap_or(&id).clone();
        Self { id, name }
    }

    /// Higher for a better match, so that typing `elf` and Enter never takes `half-elf`.
    fn score(&self, typed: &str) -> Option<i64> {
        let typed = typed.to_lowercase();
        let names = [self.id.to_lowercase(), self.name.to_lowercase()];
        if names.contains(&typed) {
            Some(2)
        } else if names.iter().any(|name| name.starts_with(&typed)) {
            Some(1)
        } else {
            names.iter().any(|name| name.contains(&typed)).then_some(0)
        }
    }
}

/// Questions are drawn on standard error.
pub fn is_possible(console: &Console) -> bool {
    console.is_text()
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && io::stderr().is_terminal()
}

/// It takes the language's words for yes and no, and the English ones, or the start of any.
pub fn confirm(question: &str, default: bool, phrases: &Phrases) -> Result<bool, Failure> {
    let [yes, no] = [phrases.get("yes"), phrases.get("no")].map(|word| plain(word.to_lowercase()));
    let parser = |typed: &str| {
        let words = [(&*yes, true), (&*no, false), ("yes", true), ("no", false)];
        let typed = typed.trim().to_lowercase();
        let meant = words
            .iter()
            .find(|(word, _)| !typed.is_empty() && word.starts_with(&typed));
        meant.map(|(_, answer)| *answer).ok_or(())
    };
    let [y, n] = [&yes, &no].map(|word| String::from_iter(word.chars().take(1)));
    let hint = |default| match default {
        true => format!("{}/{n}", y.to_uppercase()),
        false => format!("{y}/{}", n.to_uppercase()),
    };
    Confirm::new(&plain(question))
        .with_default(default)
        .with_parser(&parser)
        .with_formatter(&|answer| if answer { yes.clone() } else { no.clone() })
        .with_default_value_formatter(&hint)
        .prompt()
        .map_err(given_up)
}

/// Gives the position of the choice. The cursor starts at `first`.
pub fn menu(question: &str, choices: Vec<Choice>, first: usize) -> Result<usize, Failure> {
    let count = choices.len() as i64;
    // Among equal matches, the earlier choice stays ahead.
    let scorer = |typed: &str, choice: &Choice, _: &str, position: usize| {
        Some(choice.score(typed)? * count - position as i64)
    };
    let chosen = Select::new(&plain(question), choices)
        .with_scorer(&scorer)
        .with_starting_cursor(first)
        .with_page_size(PAGE_SIZE)
        .raw_prompt();
    chosen.map(|chosen| chosen.index).map_err(given_up)
}

/// Asks until the answer is one that the input accepts.
pub fn value(input: &InputView, phrases: &Phrases) -> Result<Value, Failure> {
    if let (InputType::Tags, Some(options)) = (input.value_type, &input.options) {
        return tags(input, options);
    }
    if let Some(options) = &input.options {
        let is_synonym = |option: &Value| input.synonyms.contains_key(&option.to_string());
        let options: Vec<&Value> = options
            .iter()
            .filter(|option| !is_synonym(option))
            .collect();
        let choices = options
            .iter()
            .map(|option| Choice::of_option(option, input));
        let default = options
            .iter()
            .position(|option| Some(*option) == input.default.as_ref());
        let chosen = menu(&input.label, choices.collect(), default.unwrap_or(0))?;
        return Ok(options[chosen].clone());
    }
    if input.value_type == InputType::Boolean {
        return confirm(&input.label, input.default == Some(true.into()), phrases).map(Value::from);
    }
    typed_value(input, phrases)
}

fn tags(input: &InputView, options: &[Value]) -> Result<Value, Failure> {
    let choices = options
        .iter()
        .map(|option| Choice::of_option(option, input));
    let default = input
        .default
        .as_ref()
        .and_then(Value::as_list)
        .unwrap_or_default();
    let ticked: Vec<usize> = (0..options.len())
        .filter(|&position| default.contains(&options[position]))
        .collect();
    let chosen = MultiSelect::new(&plain(&input.label), choices.collect())
        .with_default(&ticked)
        .with_page_size(PAGE_SIZE)
        .prompt();
    Ok(chosen
        .map_err(given_up)?
        .into_iter()
        .map(|choice| choice.id)
        .collect())
}

fn typed_value(input: &InputView, phrases: &Phrases) -> Result<Value, Failure> {
    let mut question = input.label.clone();
    if let (Some(min), Some(max)) = (&input.min, &input.max) {
        question = phrases.fill(
            "{label} ({min} to {max})",
            &[("label", &question), ("min", min), ("max", max)],
        );
    }
    if let Some(default) = &input.default {
        question = format!("{question} [{default}]");
    }
    let validator = |answer: &str| match meaning(input, answer, phrases) {
        Ok(_) => Ok(Validation::Valid),
        Err(problem) => Ok(Validation::Invalid(plain(problem.message).into())),
    };
    let answer = Text::new(&plain(question))
        .with_validator(validator)
        .prompt();
    Ok(meaning(input, &answer.map_err(given_up)?, phrases)?)
}

fn meaning(input: &InputView, answer: &str, phrases: &Phrases) -> Result<Value, Diagnostic> {
    match (answer.trim(), &input.default) {
        ("", Some(default)) => Ok(default.clone()),
        ("", None) => Err(Diagnostic::error(
            "input.missing",
            phrases.get("this needs a value"),
        )),
        (answer, _) => input
            .accept(&input.parse(answer))
            .map_err(|problem| phrases.reason(problem)),
    }
}

/// Escape, Ctrl-C and the end of the input all give up the command.
fn given_up(error: InquireError) -> Failure {
    let cause = match error {
        InquireError::OperationCanceled | InquireError::OperationInterrupted => {
            "a question was left unanswered".to_owned()
        }
        other => format!("a question could not be asked ({other})"),
    };
    Failure::could_not_run(Diagnostic::error(
        "input.missing",
        format!("{cause}, so nothing was written"),
    ))
}
