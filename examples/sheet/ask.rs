//! Questions, and their answers from standard input.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use rulekeeper::Value;
use rulekeeper::view::{InputView, Named};

use crate::Result;
use crate::print::joined;

/// The next answer, or `None` at the end of the input.
pub fn line(question: &str) -> Result<Option<String>> {
    print!("{question}> ");
    io::stdout().flush()?;
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 {
        println!();
        return Ok(None);
    }
    let answer = answer.trim();
    // A terminal shows what is typed, but answers from a file would be missing from the output.
    if !io::stdin().is_terminal() {
        println!("{answer}");
    }
    Ok(Some(answer.to_owned()))
}

/// Lets a person try again. A file cannot, because its later answers would meet the wrong questions.
pub fn reject(reason: impl Display) -> Result<()> {
    if !io::stdin().is_terminal() {
        return Err(reason.to_string().into());
    }
    println!("{reason}");
    Ok(())
}

/// A value that the input accepts. An empty answer takes its default.
pub fn value(input: &InputView) -> Result<Value> {
    loop {
        let answer = required_line(&question_for(input))?;
        let value = match &input.default {
            Some(default) if answer.is_empty() => default.clone(),
            _ => input.parse(&answer),
        };
        match input.accept(&value) {
            Ok(value) => return Ok(value),
            Err(problem) => reject(problem.message)?,
        }
    }
}

/// A value for each input, by its key.
pub fn values(inputs: &[InputView]) -> Result<Vec<(&str, Value)>> {
    let mut values = Vec::new();
    for input in inputs {
        values.push((input.key.as_str(), value(input)?));
    }
    Ok(values)
}

/// One of the elements on offer, by its id. There must be at least one.
pub fn element(label: &str, offered: &[Named]) -> Result<Value> {
    let ids = joined(offered.iter().map(|option| option.id.id()));
    loop {
        let answer = required_line(&format!("{label} ({ids})"))?;
        match offered.iter().find(|option| option.id.id() == answer) {
            Some(option) => return Ok(option.id.clone().into()),
            None => reject(format!("`{answer}` is not on offer"))?,
        }
    }
}

/// One of some items that have been printed with numbers from 1.
pub fn numbered<T>(items: &[T]) -> Result<&T> {
    loop {
        let answer = required_line(&format!("Number (1 to {})", items.len()))?;
        for (number, item) in (1..).zip(items) {
            if answer.parse() == Ok(number) {
                return Ok(item);
            }
        }
        reject(format!("`{answer}` is not one of the numbers"))?;
    }
}

fn required_line(question: &str) -> Result<String> {
    line(question)?.ok_or_else(|| "the input ended before this was answered".into())
}

fn question_for(input: &InputView) -> String {
    let allowed = match (&input.options, &input.min, &input.max) {
        (Some(options), _, _) => format!(" ({})", joined(options)),
        (None, Some(min), Some(max)) => format!(" ({min} to {max})"),
        (None, Some(min), None) => format!(" (at least {min})"),
        (None, None, Some(max)) => format!(" (at most {max})"),
        (None, None, None) => String::new(),
    };
    match &input.default {
        Some(default) => format!("{}{allowed} [{default}]", input.label),
        None => format!("{}{allowed}", input.label),
    }
}
