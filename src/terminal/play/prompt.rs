//! Questions in a terminal.

use std::io::{self, IsTerminal, Write};

use crate::terminal::console::Console;
use crate::terminal::render::{BAD, styled, table};
use crate::view::InputView;
use crate::workspace::{Failure, plain};
use crate::{Diagnostic, Value};

const COLUMNS: usize = 3;

/// One line of a menu.
pub struct Choice {
    pub id: String,
    pub name: String,
}

pub fn is_possible(console: &Console) -> bool {
    console.is_text() && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// The end of the input gives up the command, with nothing written.
fn ask(question: &str) -> Result<String, Failure> {
    let mut answer = String::new();
    _ = write!(io::stdout(), "{}", plain(question)).and_then(|()| io::stdout().flush());
    match io::stdin().read_line(&mut answer) {
        Ok(1..) => Ok(answer.trim().to_owned()),
        _ => Err(Failure::could_not_run(Diagnostic::error(
            "file.io",
            "the input has ended, so nothing was written",
        ))),
    }
}

pub fn confirm(question: &str) -> Result<bool, Failure> {
    Ok(ask(&format!("{question} [y/N] "))?.starts_with(['y', 'Y']))
}

pub fn complain(console: &mut Console, message: &str) {
    console.line(styled(BAD, message));
}

/// The position of the choice that was given by its number, its id or its name; `None` after an
/// empty answer.
pub fn menu(
    console: &mut Console,
    question: &str,
    choices: &[Choice],
    on_empty: Option<&str>,
) -> Result<Option<usize>, Failure> {
    // Numbering numbers would make an answer mean two things.
    let is_numbered = choices
        .iter()
        .all(|choice| choice.id.parse::<f64>().is_err());
    let mut entries = Vec::new();
    for (number, Choice { name, .. }) in (1..).zip(choices) {
        entries.push(if is_numbered {
            format!("{number:>2} {name}")
        } else {
            name.clone()
        });
    }
    console.line(plain(question));
    console.line(table(entries.chunks(COLUMNS).map(<[String]>::to_vec)));
    let invitation = on_empty.map_or("> ".to_owned(), |meaning| format!("[{meaning}] > "));
    loop {
        let answer = ask(&invitation)?.to_lowercase();
        if answer.is_empty() && on_empty.is_some() {
            return Ok(None);
        }
        let position = (1..).zip(choices).position(|(number, choice)| {
            (is_numbered && number.to_string() == answer)
                || choice.id.to_lowercase() == answer
                || choice.name.to_lowercase() == answer
        });
        if position.is_some() {
            return Ok(position);
        }
        complain(console, "That is not one of the options.");
    }
}

/// Asks until the answer is one that the input accepts.
pub fn value(console: &mut Console, input: &InputView) -> Result<Value, Failure> {
    let default = input.default.as_ref();
    if let Some(options) = &input.options {
        let choices: Vec<Choice> = options
            .iter()
            .map(|option| Choice {
                id: option.to_string(),
                name: option.to_string(),
            })
            .collect();
        let on_empty = default.map(Value::to_string);
        let chosen = menu(console, &input.label, &choices, on_empty.as_deref())?;
        let value = chosen.map(|position| &options[position]).or(default);
        return Ok(value.cloned().unwrap_or_default());
    }
    let mut question = input.label.clone();
    if let (Some(min), Some(max)) = (&input.min, &input.max) {
        question = format!("{question} ({min} to {max})");
    }
    if let Some(default) = default {
        question = format!("{question} [{default}]");
    }
    loop {
        let answer = ask(&format!("{question}: "))?;
        match (answer.is_empty(), default) {
            (true, Some(default)) => return Ok(default.clone()),
            (true, None) => complain(console, "This needs a value."),
            _ => match input.accept(&input.parse(&answer)) {
                Ok(value) => return Ok(value),
                Err(problem) => complain(console, &problem.message),
            },
        }
    }
}
