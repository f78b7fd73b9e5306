//! Questions in a terminal.

use std::io::{self, IsTerminal, Write};

use super::console::{Console, Failure};
use super::render::{BAD, plain, styled, table};
use super::settings;
use crate::diagnostic::Diagnostic;
use crate::engine::framework::Input;
use crate::value::Value;

pub fn is_possible(console: &Console) -> bool {
    console.is_text() && io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// The end of the input gives up the command, with nothing written.
pub fn ask(question: &str) -> Result<String, Failure> {
    let mut answer = String::new();
    _ = write!(io::stdout(), "{}", plain(question)).and_then(|()| io::stdout().flush());
    match io::stdin().read_line(&mut answer) {
        Ok(length) if length > 0 => Ok(answer.trim().to_owned()),
        _ => Err(Failure::CouldNotRun(
            Diagnostic::error("file.io", "the input has ended, so nothing was written").into(),
        )),
    }
}

pub fn complain(console: &mut Console, message: &str) {
    console.line(styled(BAD, message));
}

/// The position of the option that was given by its number, its id or its name; `None` after an empty answer.
pub fn menu(
    console: &mut Console,
    question: &str,
    options: &[(String, String)],
    on_empty: Option<&str>,
) -> Result<Option<usize>, Failure> {
    const COLUMNS: usize = 3;
    // Numbering numbers would make an answer mean two things.
    let is_numbered = options.iter().all(|(id, _)| id.parse::<f64>().is_err());
    let entry = |(number, (_, name)): (usize, &(String, String))| {
        if is_numbered {
            format!("{number:>2} {name}")
        } else {
            name.clone()
        }
    };
    let entries: Vec<String> = (1..).zip(options).map(entry).collect();
    console.line(plain(question));
    console.line(table(entries.chunks(COLUMNS).map(<[String]>::to_vec)));
    loop {
        let answer = ask(&on_empty.map_or("> ".to_owned(), |meaning| format!("[{meaning}] > ")))?
            .to_lowercase();
        let is_it = |(number, (id, name)): (usize, &(String, String))| {
            (is_numbered && number.to_string() == answer)
                || id.to_lowercase() == answer
                || name.to_lowercase() == answer
        };
        match (1..).zip(options).position(is_it) {
            _ if answer.is_empty() && on_empty.is_some() => return Ok(None),
            None => complain(console, "That is not one of the options."),
            found => return Ok(found),
        }
    }
}

/// Asks until the answer is one that the input accepts.
pub fn value(console: &mut Console, key: &str, input: &Input) -> Result<Value, Failure> {
    let default = input.default_value.as_ref();
    if let Some(options) = &input.options {
        let entries: Vec<_> = options
            .iter()
            .map(|option| (option.to_string(), option.to_string()))
            .collect();
        let chosen = menu(
            console,
            &input.label,
            &entries,
            default.map(Value::to_string).as_deref(),
        )?;
        return Ok(chosen
            .map(|position| &options[position])
            .or(default)
            .cloned()
            .unwrap_or_default());
    }
    let range = input
        .min
        .as_ref()
        .zip(input.max.as_ref())
        .map(|(min, max)| format!(" ({min} to {max})"));
    let offer = default.map(|default| format!(" [{default}]"));
    loop {
        let answer = ask(&format!(
            "{}{}{}: ",
            input.label,
            range.as_deref().unwrap_or(""),
            offer.as_deref().unwrap_or("")
        ))?;
        match (answer.is_empty(), default) {
            (true, Some(default)) => return Ok(default.clone()),
            (true, None) => complain(console, "This needs a value."),
            _ => match input.accept(key, &settings::parse(&answer, input.value_type)) {
                Ok(value) => return Ok(value),
                Err(problem) => complain(console, &problem.message),
            },
        }
    }
}
