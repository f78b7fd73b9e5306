//! A step's `expectedOdds`.

use indexmap::IndexMap;
use num_bigint::BigUint;

use super::compare::{in_scenario, mismatch};
use crate::diagnostic::Diagnostic;
use crate::engine::odds::{Chance, OddsQuery};
use crate::engine::world::World;
use crate::json::JsonLocation;
use crate::value::Value;

/// By `WHO.FIELD` or `refusals`, the fractions of some outcomes.
pub type ExpectedOdds = IndexMap<String, IndexMap<String, Value>>;

const REFUSALS: &str = "refusals";

/// The first expectation that is no probability.
pub fn check_form(expected: &ExpectedOdds, location: &JsonLocation) -> Option<Diagnostic> {
    let outcomes = expected
        .iter()
        .flat_map(|(name, outcomes)| outcomes.iter().map(move |outcome| (name, outcome)));
    let (name, (outcome, _)) =
        { outcomes }.find(|(_, (_, chance))| fraction(&chance.to_string()).is_none())?;
    let message = "a probability is an exact fraction, such as \"13/80\", or 0 or 1";
    Some(
        location
            .key(name)
            .key(outcome)
            .error("scenario.form", message),
    )
}

/// `query` has the step's action, and no fields yet.
pub fn check_odds(
    world: &World,
    query: OddsQuery,
    expected: &ExpectedOdds,
    step: &JsonLocation,
) -> Vec<Diagnostic> {
    let location = step.key("expectedOdds");
    let fields = expected.keys().filter(|name| *name != REFUSALS);
    let odds = match world.odds(&fields.fold(query, |query, name| query.of(name))) {
        Ok(odds) => odds,
        Err(error) => return in_scenario(error, &location),
    };
    let as_error =
        |warning: &Diagnostic| step.key("answers").error(&warning.code, &warning.message);
    let mut failures: Vec<Diagnostic> = odds.warnings.iter().map(as_error).collect();
    if expected.is_empty() {
        let all: IndexMap<_, _> = odds
            .of
            .iter()
            .map(|(name, field)| (name, &field.odds))
            .collect();
        failures.push(location.correct(
            mismatch(
                &location,
                "odds",
                "nothing yet",
                "those of the fields that change",
            ),
            all,
        ));
    }
    for (name, outcomes) in expected {
        let actual = odds
            .of
            .get(name)
            .map_or(&odds.refusals, |field| &field.odds);
        failures.extend(check_outcomes(name, outcomes, actual, &location.key(name)));
    }
    failures
}

/// An empty expectation asks `test --update` to fill it in.
fn check_outcomes(
    name: &str,
    expected: &IndexMap<String, Value>,
    actual: &IndexMap<String, Chance>,
    location: &JsonLocation,
) -> Vec<Diagnostic> {
    let subject = format!("the odds of `{name}`");
    if expected.is_empty() && !actual.is_empty() {
        let all = serde_json::to_string(actual).unwrap_or_default();
        return vec![location.correct(mismatch(location, &subject, "nothing yet", &all), actual)];
    }
    let check = |(outcome, expected): (&String, &Value)| {
        let found = actual
            .get(outcome)
            .and_then(|chance| chance.fraction.as_deref());
        let (wanted, got) = (
            fraction(&expected.to_string())?,
            fraction(found.unwrap_or("0"))?,
        );
        let location = location.key(outcome);
        if found.is_none() && is_misspelt(outcome, actual) {
            let finding = Diagnostic::error(
                "scenario.form",
                format!("`{outcome}` is no outcome that `{name}` could have"),
            );
            return Some(location.mark_key(finding.suggest(outcome, actual.keys())));
        }
        if wanted.0 * got.1 == got.0 * wanted.1 {
            return None;
        }
        let subject = format!("{subject} for `{outcome}`");
        let mut finding = mismatch(
            &location,
            &subject,
            &expected.to_string(),
            found.unwrap_or("0"),
        );
        if found.is_none() {
            finding = finding.suggest(outcome, actual.keys());
        }
        Some(location.correct(finding, found.unwrap_or("0")))
    };
    expected.iter().filter_map(check).collect()
}

/// An expectation that a misspelt outcome never comes could never fail.
fn is_misspelt(outcome: &str, actual: &IndexMap<String, Chance>) -> bool {
    let kinds: [fn(&str) -> bool; 2] = [
        |text| text.parse::<bool>().is_ok(),
        |text| text.parse::<f64>().is_ok(),
    ];
    let is_of_another_kind = |is_of_kind: fn(&str) -> bool| {
        actual.keys().all(|it| is_of_kind(it)) && !is_of_kind(outcome)
    };
    !actual.is_empty()
        && !["deleted", "null"].contains(&outcome)
        && kinds.into_iter().any(is_of_another_kind)
}

/// The numerator and the denominator of a probability.
fn fraction(text: &str) -> Option<(BigUint, BigUint)> {
    let (part, whole) = text.split_once('/').unwrap_or((text, "1"));
    let (part, whole): (BigUint, BigUint) = (part.trim().parse().ok()?, whole.trim().parse().ok()?);
    (part <= whole && whole != BigUint::ZERO).then_some((part, whole))
}
