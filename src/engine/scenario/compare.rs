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

/// Holds a value against what is expected at a location. If they differ there is one failure, which
/// `test --update` can mend. An element matches its id, and a float may differ by rounding.
pub fn check_value(
    subject: &str,
    expected: &Value,
    actual: &Value,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    if matches(expected, actual) {
        return Vec::new();
    }
    let finding = mismatch(location, subject, &expected.quoted(), &actual.quoted());
    vec![location.correct(finding, actual)]
}

/// The failure "subject: expected this, actual that".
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
    let is_step = !location.key("framework").exists();
    let expectation = location.key("expectedRefusal");
    let blamed = match expected {
        Some(_) => expectation.clone(),
        None => location.key(request),
    };
    let refusal = match result {
        Ok(value) if expected.is_none() => return Ok(Some(value)),
        Ok(_) => {
            let finding = mismatch(&blamed, "refusal", &wanted(), "none");
            return Err(vec![if is_step {
                expectation.strike(finding)
            } else {
                finding
            }]);
        }
        Err(error) if error.kind() != ErrorKind::Refused => {
            return Err(in_scenario(error, &blamed));
        }
        Err(refusal) => refusal,
    };
    let reasons = refusal.diagnostics();
    if reasons
        .iter()
        .any(|reason| Some(reason.code.as_str()) == expected)
    {
        return Ok(None);
    }
    let explain = |reason: &Diagnostic| format!("`{}` ({})", reason.code, reason.message);
    let explained: Vec<String> = reasons.iter().map(explain).collect();
    let mut finding = mismatch(&blamed, "refusal", &wanted(), &explained.join(", "));
    for reason in reasons {
        finding.hints.extend(reason.hints.iter().cloned());
        finding = finding.see("refused by", reason.place.clone());
    }
    // A code with a dot is about the request's own values, and a question lacks an answer. The request
    // is then the likelier mistake.
    if let Some(code) = refusal.refusal()
        && (expected.is_some() || (is_step && !code.contains('.') && refusal.question().is_none()))
    {
        finding = expectation.correct(finding, code);
    }
    Err(vec![finding])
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

/// Says in each failure when it happened, as in "step 2, ...".
pub fn during(moment: &str, mut failures: Vec<Diagnostic>) -> Vec<Diagnostic> {
    for failure in &mut failures {
        failure.message = format!("{moment}, {}", failure.message);
    }
    failures
}
