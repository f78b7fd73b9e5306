//! One step of a character scenario: a command, and what that must lead to.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use super::compare::{attempt, check_value, during, in_scenario, mismatch};
use super::expect::{
    check_each, check_effects, check_open_choices, check_options, check_question, check_rows,
    check_said, check_values,
};
use super::odds::{self, ExpectedOdds, check_odds};
use super::writes::{ExpectedWrite, check_writes};
use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::engine::command::{Command, CommandKeys, Rebuild, RollPool, with_command_keys};
use crate::engine::framework::PoolRolls;
use crate::engine::odds::OddsQuery;
use crate::engine::runtime::Sites;
use crate::engine::state::{Entry, PlayFact};
use crate::engine::world::{IdleRequests, World};
use crate::json::JsonLocation;
use crate::value::{Element, Value, Values};

const MOST_TIMES: u64 = 1000;
const QUESTION: &str = "QUESTION";

with_command_keys! {
    #[derive(Deserialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    #[serde(rename_all = "camelCase")]
    pub struct Step {
        /// Asks so often. Expectations are held against the last time.
        #[cfg_attr(feature = "schema", schemars(range(min = 1, max = MOST_TIMES)))]
        times: Option<u64>,
        /// Its code. Any other refusal fails.
        pub expected_refusal: Option<String>,
        /// A part of that refusal's message.
        expected_message: Option<String>,
        /// All writes, in order.
        expected_writes: Option<Vec<ExpectedWrite>>,
        /// All lines, in order. In place of one, a list gives those that it may be.
        expected_said: Option<Vec<Value>>,
        /// Fields after the step.
        #[serde(default)]
        pub expected_values_after: Values,
        /// By row list, some columns of each row.
        #[serde(default)]
        pub expected_rows: IndexMap<String, Vec<Values>>,
        /// By modifier, each contribution.
        #[serde(default)]
        pub expected_effects: IndexMap<String, Vec<Values>>,
        /// Every open slot's path, with the number of picks that it lacks.
        expected_open_choices: Option<Values>,
        /// By slot, the ids that it can still take.
        #[serde(default)]
        expected_options: IndexMap<String, Vec<String>>,
        /// By combat role, the value of its field.
        #[serde(default)]
        pub expected_roles: IndexMap<String, Value>,
        /// The id of the question that the request stops at.
        expected_question: Option<String>,
        /// The fight's round, or 0 outside one.
        expected_round: Option<i64>,
        /// The id of the one whose turn it is, or `null` outside a fight.
        #[serde(default, deserialize_with = "even_if_null")]
        #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
        expected_turn: Option<Value>,
        /// The ids of all who are in the fight, in order.
        expected_order: Option<Vec<Value>>,
        /// What the world's clock shows.
        expected_time: Option<i64>,
        /// By `WHO.FIELD` or `refusals`, the exact odds of some outcomes. The action is not played.
        #[cfg_attr(feature = "schema", schemars(with = "Option<std::collections::BTreeMap<String, Values>>"))]
        expected_odds: Option<ExpectedOdds>,
    }
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl Step {
    /// The key that asks for something.
    fn request(&self) -> Option<&'static str> {
        CommandKeys::from(self).requests().next()
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        self.action
            .as_deref()
            .or_else(|| self.request())
            .unwrap_or("check")
    }

    fn expects_of_request(&self) -> bool {
        self.expected_writes.is_some() || self.expected_said.is_some() || self.is_to_be_refused()
    }

    pub fn is_to_be_refused(&self) -> bool {
        self.expected_refusal.is_some() || self.expected_question.is_some()
    }

    /// What it expects of the world as a whole, each with its key and what messages call it.
    fn expected_play(&self) -> impl Iterator<Item = (&'static str, &'static str, PlayFact, Value)> {
        let all = [
            (
                "expectedRound",
                "the round",
                PlayFact::Round,
                self.expected_round.map(Value::from),
            ),
            (
                "expectedTurn",
                "the turn",
                PlayFact::Turn,
                self.expected_turn.clone(),
            ),
            (
                "expectedOrder",
                "the order",
                PlayFact::Order,
                self.expected_order.clone().map(Value::from),
            ),
            (
                "expectedTime",
                "the time",
                PlayFact::Time,
                self.expected_time.map(Value::from),
            ),
        ];
        all.into_iter()
            .filter_map(|(key, subject, fact, value)| Some((key, subject, fact, value?)))
    }

    pub fn expects_something(&self) -> bool {
        self.expects_of_request()
            || self.expected_odds.is_some()
            || self.expected_open_choices.is_some()
            || !self.expected_values_after.is_empty()
            || !self.expected_rows.is_empty()
            || !self.expected_effects.is_empty()
            || !self.expected_options.is_empty()
            || !self.expected_roles.is_empty()
            || self.expected_play().next().is_some()
    }

    /// The first of its keys that contradicts another.
    pub fn check_form(&self, location: &JsonLocation) -> Option<Diagnostic> {
        let keys = CommandKeys::from(self);
        let needs_request =
            !self.expects_something() || self.expects_of_request() || self.times.is_some();
        let (key, message) = if needs_request && keys.requests().next().is_none() {
            let message = "a step has either a request, such as `action` or `edit`, or only \
                           expectations of the element";
            ("action", message.to_owned())
        } else if let Some(contradiction) = keys.contradiction() {
            contradiction
        } else if self.expected_odds.is_some()
            && (self.action.is_none() || self.rolls.is_some() || self.expects_of_request())
        {
            let message = "`expectedOdds` goes with an `action`, which is not played, so the step has no `rolls` \
                           and expects no writes, lines, refusal or question";
            ("expectedOdds", message.to_owned())
        } else if self.expected_question.is_some()
            && self
                .expected_refusal
                .as_ref()
                .is_some_and(|code| code != QUESTION)
        {
            let message =
                "a step that stops at a question has the refusal `QUESTION`, and no other";
            ("expectedRefusal", message.to_owned())
        } else if self.expected_message.is_some() && !self.is_to_be_refused() {
            let message = "`expectedMessage` goes with `expectedRefusal`";
            ("expectedMessage", message.to_owned())
        } else if !(1..=MOST_TIMES).contains(&self.times.unwrap_or(1)) {
            ("times", format!("`times` is from 1 to {MOST_TIMES}"))
        } else {
            return odds::check_form(self.expected_odds.as_ref()?, &location.key("expectedOdds"));
        };
        Some(location.key(key).error("scenario.form", message))
    }

    /// `own` is the scenario's element. Gives the failures.
    pub fn run(
        &self,
        world: &mut World,
        own: &Element,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        let mut subject = own.clone();
        if self.element.is_some() && self.create.is_none() {
            match world.element(self.element.as_deref()) {
                Ok(named) => subject = named,
                Err(error) => return in_scenario(error, &location.key("element")),
            }
        }
        let keys = CommandKeys::from(self);
        let mut failures = Vec::new();
        if let (Some(request), Some(mut command)) = (keys.requests().next(), keys.into_command()) {
            if self.create.is_none() {
                command = command.on(&subject);
            }
            if let Some(expected) = &self.expected_odds {
                let query = OddsQuery::new(command).times(self.times.unwrap_or(1));
                failures = check_odds(world, query, expected, location);
            } else {
                match self.carry_out(world, &command, request, &mut subject, location) {
                    Ok(mismatches) => failures = mismatches,
                    Err(failures) => return failures,
                }
            }
        }
        failures.extend(self.check_element(world, &subject, location));
        failures
    }

    /// Gives what differs in the request's own outcome. After an `Err` the world is not as the
    /// author meant it, so nothing more is worth checking. A new element becomes the `subject`.
    fn carry_out(
        &self,
        world: &mut World,
        command: &Command,
        request: &str,
        subject: &mut Element,
        location: &JsonLocation,
    ) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let times = self.times.unwrap_or(1);
        for time in 1..times {
            let result = world.carry_out(command, IdleRequests::Recorded);
            if let Err(mut failures) = attempt(result, None, location, request) {
                // No expectation is about this time, so none can be corrected.
                for failure in &mut failures {
                    failure.correction = None;
                }
                return Err(during(&format!("time {time} of {times}"), failures));
            }
        }
        let length = world.journal().len();
        let result = world.carry_out(command, IdleRequests::Recorded);
        let wrong_message = result
            .as_ref()
            .err()
            .and_then(|error| self.check_message(error, location));
        let question = result.as_ref().err().and_then(Error::question).cloned();
        let receipt = match &self.expected_question {
            Some(id) => check_question(id, result, location)?,
            None => attempt(result, self.expected_refusal.as_deref(), location, request)?,
        };
        if self.create.is_some()
            && let Some(created) = receipt.and_then(|receipt| receipt.created)
        {
            *subject = created;
        }
        let entry = world.journal().get(length);
        let no_sites = Sites::default();
        let sites = world.sites(length).unwrap_or(&no_sites);
        let writes = self.expected_writes.as_ref();
        let wrong_writes = writes
            .and_then(|expected| check_writes(expected, entry, &sites.writes, subject, location));
        let said = self.expected_said.as_ref();
        let wrong_lines =
            said.and_then(|expected| check_said(expected, entry, &sites.said, location));
        let mut failures: Vec<_> = [wrong_message, wrong_writes, wrong_lines]
            .into_iter()
            .flatten()
            .collect();
        // Any other refusal may have come before the questions.
        let used = question
            .as_ref()
            .map(|question| &question.answers[..])
            .or(entry.map(Entry::answers));
        for (id, warning) in used
            .map(|used| command.given.answers.unused(used))
            .unwrap_or_default()
        {
            let finding = Diagnostic {
                severity: Severity::Error,
                ..warning
            };
            failures.push(location.key("answers").key(id).mark_key(finding));
        }
        Ok(failures)
    }

    fn check_message(&self, refusal: &Error, location: &JsonLocation) -> Option<Diagnostic> {
        let part = self.expected_message.as_ref()?;
        let reasons = refusal.diagnostics().iter();
        let messages: Vec<&str> = reasons.map(|reason| reason.message.as_str()).collect();
        if messages.iter().any(|message| message.contains(part)) {
            return None;
        }
        let location = location.key("expectedMessage");
        let (expected, actual) = (format!("one with {part:?}"), format!("{messages:?}"));
        let finding = mismatch(&location, "message", &expected, &actual);
        Some(location.correct(finding, messages.first()))
    }

    fn check_element(
        &self,
        world: &mut World,
        element: &Element,
        location: &JsonLocation,
    ) -> Vec<Diagnostic> {
        let mut failures = Vec::new();
        for (key, subject, fact, expected) in self.expected_play() {
            let actual = world.reader().play_fact(fact).unwrap_or_default();
            failures.extend(check_value(subject, &expected, &actual, &location.key(key)));
        }
        if let Some(expected) = &self.expected_open_choices {
            let location = location.key("expectedOpenChoices");
            failures.extend(check_open_choices(world, element, expected, &location));
        }
        let values = &self.expected_values_after;
        failures.extend(check_values(
            world,
            element,
            values,
            &location.key("expectedValuesAfter"),
        ));
        failures.extend(check_each(
            &self.expected_rows,
            &location.key("expectedRows"),
            |key, rows, location| check_rows(world, element, key, rows, location),
        ));
        failures.extend(check_each(
            &self.expected_effects,
            &location.key("expectedEffects"),
            |key, effects, location| check_effects(world, element, key, effects, location),
        ));
        failures.extend(check_each(
            &self.expected_options,
            &location.key("expectedOptions"),
            |slot, ids, location| check_options(world, element, slot, ids, location),
        ));
        failures.extend(check_each(
            &self.expected_roles,
            &location.key("expectedRoles"),
            |role, expected, location| {
                let actual = world.reader().role_value(element, role)?;
                Ok(check_value(
                    &format!("the role `{role}`"),
                    expected,
                    &actual,
                    location,
                ))
            },
        ));
        failures
    }
}
