//! What is asked about an action.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::command::{Command, Order};
use crate::json::JsonLocation;
use crate::value::{Value, Values, borrowed};

pub const MOST_TIMES: u64 = 1000;
const MOST_SAMPLES: u64 = 100_000_000;
const MOST_VALUES: usize = 1000;
const TIMES_FOR_UNTIL: u64 = 20;

/// A question for [`World::odds`](crate::World::odds).
///
/// A field is named `WHO.FIELD`, where `WHO` is `self`, one of the action's choices, or an element's id.
///
/// ```
/// use rulekeeper::{Command, OddsQuery};
///
/// let rest = Command::act("rest", []);
/// let query = OddsQuery::new(rest).of("hp").times(3);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct OddsQuery {
    pub(super) command: Command,
    pub(super) of: Vec<String>,
    times: Option<u64>,
    pub(super) until: Option<String>,
    pub(super) vary: Option<Vary>,
    pub(super) samples: Option<u64>,
    pub(super) seed: u64,
    pub(super) jobs: Option<NonZeroUsize>,
    pub(super) time_limit: Option<Duration>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Vary {
    pub key: String,
    pub values: Vec<Value>,
}

#[derive(Deserialize)]
struct QueryKeys {
    element: Option<String>,
    action: String,
    #[serde(default)]
    parameters: Values,
    #[serde(default)]
    choose: Values,
    #[serde(default)]
    answers: Values,
    #[serde(default)]
    of: Vec<String>,
    times: Option<u64>,
    until: Option<String>,
    vary: Option<Vary>,
    samples: Option<u64>,
    seed: Option<u64>,
}

impl OddsQuery {
    /// The exact odds of a [`Command::act`], with its element and its answers.
    pub fn new(action: Command) -> Self {
        Self {
            command: action,
            of: Vec::new(),
            times: None,
            until: None,
            vary: None,
            samples: None,
            seed: 1,
            jobs: None,
            time_limit: None,
        }
    }

    /// Adds a field to read afterwards. Without any, it reads those that the action changes.
    pub fn of(mut self, field: &str) -> Self {
        self.of.push(field.to_owned());
        self
    }

    /// Takes the action so often in a row. A way on which it is refused stops there.
    pub fn times(mut self, times: u64) -> Self {
        self.times = Some(times);
        self
    }

    /// Stops each way once this field is true, or after the times, which are then 20 by default.
    pub fn until(mut self, field: &str) -> Self {
        self.until = Some(field.to_owned());
        self
    }

    /// Asks once for each value of a parameter, of a choice, or of a field.
    pub fn vary(mut self, key: &str, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.vary = Some(Vary {
            key: key.to_owned(),
            values: values
                .into_iter()
                .take(MOST_VALUES + 1)
                .map(Into::into)
                .collect(),
        });
        self
    }

    /// Asks for an estimate from so many plays, in place of exact odds.
    pub fn samples(mut self, samples: u64) -> Self {
        self.samples = Some(samples);
        self
    }

    /// The seed of the samples, which is 1 by default.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The threads for samples, by default one for each core. The result does not depend on them.
    pub fn jobs(mut self, jobs: NonZeroUsize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Gives up with `limit.odds` after so long, for each value. By default samples have no such limit, and
    /// exact odds have three times the [time](crate::Limits::time) of one action.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.time_limit = Some(time);
        self
    }

    /// Reads a query's JSON, as a [`Session`](crate::Session) takes it.
    pub fn decode(location: &JsonLocation) -> Result<Self> {
        let keys: QueryKeys = location.decode()?;
        let mut command = Command::act(
            &keys.action,
            borrowed(&keys.parameters).chain(borrowed(&keys.choose)),
        );
        command.given.answers.given = keys.answers;
        if let Some(id) = &keys.element {
            command = command.on_id(id);
        }
        let plain = Self::new(command);
        Ok(Self {
            of: keys.of,
            times: keys.times,
            until: keys.until,
            vary: keys.vary,
            samples: keys.samples,
            seed: keys.seed.unwrap_or(plain.seed),
            ..plain
        })
    }

    pub(super) fn most_times(&self) -> u64 {
        self.times.unwrap_or(if self.until.is_some() {
            TIMES_FOR_UNTIL
        } else {
            1
        })
    }

    /// The action's id and its arguments, if the query is well formed.
    pub(super) fn action(&self) -> Result<(&str, Values), Diagnostic> {
        let wrong = |message: &str| Err(Diagnostic::error("odds.query", message));
        let Order::Act {
            action,
            parameters,
            choices,
        } = &self.command.order
        else {
            return wrong("only an action has odds");
        };
        if self.command.given.faces.is_some() {
            return wrong("odds follow all faces, so they take no `rolls`");
        }
        if !(1..=MOST_TIMES).contains(&self.most_times()) {
            return wrong(&format!("`times` is from 1 to {MOST_TIMES}"));
        }
        if !(1..=MOST_SAMPLES).contains(&self.samples.unwrap_or(1)) {
            return wrong(&format!("`samples` is from 1 to {MOST_SAMPLES}"));
        }
        if self
            .vary
            .as_ref()
            .is_some_and(|vary| !(1..=MOST_VALUES).contains(&vary.values.len()))
        {
            return wrong(&format!("`vary` takes from 1 to {MOST_VALUES} values"));
        }
        Ok((
            action,
            parameters
                .clone()
                .into_iter()
                .chain(choices.clone())
                .collect(),
        ))
    }
}
