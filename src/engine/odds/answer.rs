//! From a query to its answer.

use super::attempt::{Asked, Deed};
use super::exact::follow_every_way;
use super::query::OddsQuery;
use super::report::{ActionOdds, VariedOdds};
use super::samples::Sampling;
use super::study::{Progress, Study};
use super::vary::try_value;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::runtime::{Answers, Unanswered};
use crate::engine::world::World;
use crate::value::Value;

impl World {
    /// How likely each result of an action is. The world stays as it is.
    ///
    /// Exact odds that would take too long are the error `limit.odds`. An error of a script comes
    /// with the rolls that lead to it, however rare they are.
    pub fn odds(&self, query: &OddsQuery) -> Result<ActionOdds> {
        self.odds_with_progress(query, |_, _| {})
    }

    /// The same, while `progress` hears how many samples are done, and of how many. For exact odds it
    /// hears how many million operations are spent, and how many may be.
    pub fn odds_with_progress(
        &self,
        query: &OddsQuery,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<ActionOdds> {
        let mut asked = Asked::new();
        let odds = self.odds_of_all_values(query, &progress, &mut asked);
        let mut odds = odds.map_err(|error| self.project().translate_error(error))?;
        for id in query
            .command
            .given
            .answers
            .given
            .keys()
            .filter(|id| !asked.contains(*id))
        {
            let warning = Diagnostic::warning(
                "answer.unused",
                format!("nothing has asked for the answer `{id}`"),
            );
            odds.warnings.push(warning.suggest(id, &asked));
        }
        Ok(odds)
    }

    fn odds_of_all_values(
        &self,
        query: &OddsQuery,
        progress: Progress<'_>,
        asked: &mut Asked,
    ) -> Result<ActionOdds> {
        self.project().require_runnable()?;
        query.action()?;
        let Some(vary) = &query.vary else {
            return Ok(self.odds_of_one_value(query, None, progress, asked)?.odds);
        };
        let mut varied = Vec::new();
        for (position, value) in (0..).zip(&vary.values) {
            let of_all = |done: u64, all: u64| {
                progress(position * all + done, vary.values.len() as u64 * all)
            };
            let odds = self.odds_of_one_value(query, Some((&vary.key, value)), &of_all, asked);
            varied.push(odds.map_err(|error| {
                error.with_hint(format!("this is with `{}` at {value}", vary.key))
            })?);
        }
        Ok(ActionOdds {
            exact: query.samples.is_none(),
            samples: query.samples,
            varied,
            ..ActionOdds::default()
        })
    }

    fn odds_of_one_value(
        &self,
        query: &OddsQuery,
        tried: Option<(&str, &Value)>,
        progress: Progress<'_>,
        asked: &mut Asked,
    ) -> Result<VariedOdds> {
        let (action, arguments) = query.action()?;
        let mut deed = Deed {
            runtime: self.project().runtime(),
            actor: self
                .store()
                .changeable(&self.subject(&query.command)?)?
                .element
                .clone(),
            action,
            arguments,
            answers: Answers {
                given: query.command.given.answers.given.clone(),
                unanswered: Unanswered::TakesStatedDefault,
            },
        };
        let mut state = self.state.without_past();
        let value = match tried {
            Some((key, value)) => try_value(&mut deed, &mut state, key, value)?,
            None => Value::Null,
        };
        let study = Study::new(deed, query, &mut state, progress)?;
        let mut tally = match query.samples {
            Some(samples) => Sampling {
                samples,
                seed: query.seed,
                jobs: query.jobs,
            }
            .estimate(&study, state)?,
            None => follow_every_way(&study, state)?,
        };
        asked.append(&mut tally.asked);
        let word = |reason| self.project().translate_refusal(reason).message;
        let odds = tally.into_odds(query.samples.is_none(), query.until.is_some(), word);
        Ok(VariedOdds { value, odds })
    }
}
