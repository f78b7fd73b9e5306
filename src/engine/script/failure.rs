//! Rhai's errors as diagnostics.

use std::collections::HashMap;
use std::sync::Arc;

use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};

use super::convert::{Converter, too_large};
use super::names;
use super::tokens::place;
use crate::diagnostic::{Diagnostic, Error, Place, SourceFile};
use crate::limits::Limits;

/// The project's scripts by path.
#[derive(Default)]
pub struct Files(pub HashMap<String, Arc<SourceFile>>);

impl Files {
    pub fn place(&self, path: &str, position: Position) -> Option<Place> {
        if position.is_none() {
            return None;
        }
        Some(place(self.0.get(path)?, position))
    }
}

pub fn syntax_error(file: &Arc<SourceFile>, error: &ParseError, limits: &Limits) -> Diagnostic {
    let finding = match error.err_type() {
        ParseErrorType::ExprTooDeep => {
            let message = format!(
                "this is nested deeper than the limit of {}",
                limits.expression_depth
            );
            Diagnostic::error("limit.nesting", message).hint("split it up with `let`")
        }
        ParseErrorType::FnDuplicatedDefinition(name, _) => Diagnostic::error(
            "script.syntax",
            format!("the function `{}` is defined twice", names::written(name)),
        ),
        invalid @ ParseErrorType::AssignmentToInvalidLHS(_) => {
            let hint = "to change what a call gives, name it first: `let it = …;` and then `it.field = …;`";
            Diagnostic::error("script.syntax", invalid.to_string()).hint(hint)
        }
        other => Diagnostic::error("script.syntax", other.to_string()),
    };
    let place = place(file, error.position());
    let (line, marked) = place.excerpt();
    let first = line[marked].chars().next();
    let finding = finding.at(place);
    match first {
        Some(':') => finding.hint("a map starts with `#{`"),
        Some(other) if !other.is_ascii() && !other.is_alphanumeric() => {
            finding.hint(format!("this is the character U+{:04X}", u32::from(other)))
        }
        _ => finding,
    }
}

/// An error that came out of a script in the file `path`, with the calls that led to it.
pub fn run_error(mut error: EvalAltResult, path: &str, files: &Files, limits: &Limits) -> Error {
    let mut path = path.to_owned();
    let mut callers = Vec::new();
    loop {
        let (source, inner, position) = match error {
            EvalAltResult::ErrorInFunctionCall(_, source, inner, position) => {
                (source, inner, position)
            }
            EvalAltResult::ErrorInModule(source, inner, position) => (source, inner, position),
            _ => break,
        };
        if let Some(caller) = files.place(&path, position) {
            callers.push(caller);
        }
        if files.0.contains_key(&source) {
            path = source;
        }
        error = *inner;
    }
    let place = files.place(&path, error.take_position());
    let mut error = Error::from(describe(&error, limits).at(place));
    for caller in callers.iter().rev() {
        error = error.via("called from", caller);
    }
    error
}

fn describe(error: &EvalAltResult, limits: &Limits) -> Diagnostic {
    let plain = |message: String| Diagnostic::error("script.error", message);
    match error {
        EvalAltResult::ErrorStackOverflow(_) => {
            let message = format!(
                "functions call each other deeper than the limit of {}",
                limits.call_depth
            );
            Diagnostic::error("limit.call-depth", message)
                .hint("look for a recursion that never ends")
        }
        EvalAltResult::ErrorDataTooLarge(..) => too_large(limits),
        EvalAltResult::ErrorRuntime(thrown, _) if thrown.is_string() => plain(thrown.to_string()),
        EvalAltResult::ErrorRuntime(thrown, _) => match Converter::new(limits).text(thrown) {
            Ok(text) => plain(text),
            Err(limit) => limit,
        },
        EvalAltResult::ErrorFunctionNotFound(signature, _) => {
            let signature =
                names::written(signature).replace("&str | ImmutableString | String", "string");
            plain(format!("no function takes these types: {signature}"))
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => plain(format!(
            "`{}` has no value here, or not yet",
            names::written(name)
        )),
        EvalAltResult::ErrorPropertyNotFound(key, _) => {
            plain(format!("the map has no key `{key}`"))
                .hint(format!("`\"{key}\" in map` tells whether it has"))
        }
        EvalAltResult::ErrorDotExpr(message, _) if message.contains("type '()'") => {
            let key = message.split('\'').nth(1).unwrap_or_default();
            plain(format!("`()` has no field `{key}`"))
                .hint("the value before the dot is `()`, as when `element.find` finds nothing")
        }
        EvalAltResult::ErrorDataRace(..) => {
            plain("a closure uses the variable whose method is calling it".to_owned())
                .hint("copy the value with `let` first")
        }
        other => plain(other.to_string()),
    }
}

/// The finding for a panic in Rhai or in an embedder's function.
pub fn panic_error(panic: &(dyn std::any::Any + Send)) -> Diagnostic {
    let cause = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no reason given");
    let message = format!("the script engine failed here: {cause}");
    Diagnostic::error("script.internal", message)
}
