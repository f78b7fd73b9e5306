//! A query with its names looked up in one world.

use std::collections::BTreeSet;
use std::time::Duration;

use super::attempt::Deed;
use super::query::OddsQuery;
use super::watched::{Cast, Watched};
use crate::diagnostic::{ErrorKind, Result};
use crate::engine::runtime::{Part, WorldState};
use crate::platform::Instant;
use crate::value::{Value, Values};

/// Hears how much is done, and of how much.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct Study<'a> {
    pub deed: Deed<'a>,
    cast: Cast,
    pub of: Vec<Watched>,
    pub until: Option<Watched>,
    pub times: u64,
    pub progress: Progress<'a>,
    /// When it began, and how long it may take.
    clock: Option<(Instant, Duration)>,
}

impl<'a> Study<'a> {
    pub fn new(
        deed: Deed<'a>,
        query: &OddsQuery,
        state: &mut WorldState,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let cast = cast_of(&deed, state)?;
        let of_one_action = deed
            .runtime
            .rules
            .limits
            .time
            .filter(|_| query.samples.is_none());
        let usual_time = of_one_action.map(|time| time.saturating_mul(3));
        let reader = deed.runtime.reader(state);
        let watch = |name: &String| cast.watch(name, &reader);
        Ok(Self {
            of: query.of.iter().map(watch).collect::<Result<_>>()?,
            until: query.until.as_ref().map(watch).transpose()?,
            times: query.most_times(),
            clock: query
                .time_limit
                .or(usual_time)
                .map(|allowed| (Instant::now(), allowed)),
            deed,
            cast,
            progress,
        })
    }

    /// The time that it was allowed, if that is over.
    pub fn overtime(&self) -> Option<Duration> {
        self.clock
            .filter(|(start, allowed)| start.elapsed() > *allowed)
            .map(|(_, allowed)| allowed)
    }

    pub fn names_no_field(&self) -> bool {
        self.of.is_empty() && self.until.is_none()
    }

    /// The fields to read at the end. `changed` are the parts that any way has changed.
    pub fn fields(&self, changed: &BTreeSet<Part>, state: &mut WorldState) -> Vec<Watched> {
        if self.names_no_field() {
            return self
                .cast
                .watch_changes(changed, &mut self.deed.runtime.reader(state));
        }
        self.of.clone()
    }
}

/// Arguments that could never be right are an error. That the rules refuse them now is a result.
pub fn cast_of(deed: &Deed<'_>, state: &mut WorldState) -> Result<Cast> {
    let mut reader = deed.runtime.reader(state);
    let action = reader.open(&deed.actor)?.1.action(deed.action)?;
    let mut choices = match reader.accept_arguments(&deed.actor, action, &deed.arguments) {
        Ok(arguments) => arguments,
        Err(error)
            if error.kind() == ErrorKind::Refused
                && error
                    .diagnostics()
                    .iter()
                    .all(|it| it.code == "NOT_AN_OPTION") =>
        {
            let by_id = |named: &Value| {
                let mut elements = reader
                    .store
                    .elements()
                    .map(|record| Value::from(record.element.clone()));
                elements.find(|element| element.same_as(named))
            };
            let named = deed
                .arguments
                .iter()
                .filter_map(|(key, named)| Some((key.clone(), by_id(named)?)));
            Values::from_iter(named)
        }
        Err(error) => return Err(error),
    };
    choices.retain(|key, _| action.choose.contains_key(key));
    Ok(Cast {
        actor: deed.actor.clone(),
        choices,
    })
}
