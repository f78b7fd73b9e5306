//! Holding results against what a scenario expects.

use crate::diagnostic::{Diagnostic, Error, ErrorKind};
use crate::json::JsonLocation;
use crate::value::Value;

pub const MISMATCH: &str = "scenario.mismatch";

/// Whether a result is what JSON says it should be: an element by its id, a float but for rounding.
pub fn matches(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Text(id), Value::Element(element)) => **id == *element.id(),
        (_, Value::Number(actual)) => expected
            .as_number()
            .is_some_and(|expected| (expected - actual).abs() <= 1e-12 * expected.abs().max(1.0)),
        (Value::List(expected), Value::List(actual)) => {
            expected.len() == actual.len()
                && expected
                    .iter()
                    .zip(actual.iter())
                    .all(|(expected, actual)| matches(expected, actual))
        }
        (Value::Map(expected), Value::Map(actual)) => {
            expected.keys().eq(actual.keys())
                && expected
                    .values()
                    .zip(actual.values())
                    .all(|(expected, actual)| matches(expected, actual))
        }
        _ => expected.same_as(actual),
    }
}

pub fn mismatch(
    location: &JsonLocation,
    subject: &str,
    expected: &str,
    actual: &str,
) -> Diagnostic {
    location.error(
        MISMATCH,
        format!("{subject}: expected {expected}, actual {actual}"),
    )
}

/// Holds an attempt against the `expectedRefusal` of the object at `location`, whose key `request` asks
/// for it. Gives the attempt's result, or `None` after the refusal that was expected.
pub fn attempt<T>(
    result: Result<T, Error>,
    expected: Option<&str>,
    location: &JsonLocation,
    request: &str,
) -> Result<Option<T>, Vec<Diagnostic>> {
    let wanted = || expected.map_or("none".to_owned(), |code| format!("`{code}`"));
    // A refused creation ends a scenario, so only a step can gain or lose a refusal.
    let (is_step, expectation) = (
        !location.key("framework").exists(),
        location.key("expectedRefusal"),
    );
    let location = location.key(if expected.is_some() {
        "expectedRefusal"
    } else {
        request
    });
    match result {
        Ok(value) if expected.is_none() => Ok(Some(value)),
        Ok(_) => {
            let finding = mismatch(&location, "refusal", &wanted(), "none");
            Err(vec![if is_step {
                expectation.strike(finding)
            } else {
                finding
            }])
        }
        Err(error) if error.kind() != ErrorKind::Refused => Err(in_scenario(error, &location)),
        Err(refusal)
            if refusal
                .diagnostics()
                .iter()
                .any(|reason| Some(reason.code.as_str()) == expected) =>
        {
            Ok(None)
        }
        Err(refusal) => {
            let reasons = refusal.diagnostics();
            let explained: Vec<_> = reasons
                .iter()
                .map(|reason| format!("`{}` ({})", reason.code, reason.message))
                .collect();
            let mut finding = mismatch(&location, "refusal", &wanted(), &explained.join(", "));
            for reason in reasons {
                finding.hints.extend(reason.hints.iter().cloned());
                finding = finding.see("refused by", reason.place.clone());
            }
            // A code with a dot is about the request's own values, which are then the likelier mistake.
            let code = refusal
                .refusal()
                .filter(|code| expected.is_some() || (is_step && !code.contains('.')));
            Err(vec![code.into_iter().fold(finding, |finding, code| {
                expectation.correct(finding, code)
            })])
        }
    }
}

/// An error's diagnostics, each tied to the part of the scenario that led to it.
pub fn in_scenario(error: Error, location: &JsonLocation) -> Vec<Diagnostic> {
    let tie = |finding: Diagnostic| {
        if finding.place.is_some() {
            finding.see("in this scenario", location.place())
        } else {
            location.mark(finding)
        }
    };
    error.into_diagnostics().into_iter().map(tie).collect()
}

/// Says in each failure when it happened.
pub fn during<T>(moment: &str, result: Result<T, Vec<Diagnostic>>) -> Result<T, Vec<Diagnostic>> {
    let dated = |failure: Diagnostic| Diagnostic {
        message: format!("{moment}, {}", failure.message),
        ..failure
    };
    result.map_err(|failures| failures.into_iter().map(dated).collect())
}

/// Success, unless there are failures.
pub fn unless_any(failures: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if failures.is_empty() {
        Ok(())
    } else {
        Err(failures)
    }
}
