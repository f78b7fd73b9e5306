//! Estimates. A sample's dice follow from the seed and its number, so threads change nothing.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use num_bigint::BigUint;
use num_traits::One;

use super::attempt::{Attempt, after_rolls};
use super::query::MOST_TIMES;
use super::study::Study;
use super::tally::Tally;
use super::watched::Watched;
use crate::diagnostic::{Diagnostic, Result};
use crate::dice::Roll;
use crate::engine::runtime::{
    Baseline, DiceSource, Fingerprint, PreparedAction, Savepoint, WorldState,
};
use crate::platform::threads::in_parallel;
use crate::stop::{self, Stop};

/// Each batch copies the world, so there are few. There are enough to keep all cores busy to the end.
const MOST_BATCHES: u64 = 256;
const LEAST_IN_A_BATCH: u64 = 250;

/// So many samples show which fields change, if the query names none.
const SCOUTS: u64 = 1000;

pub struct Sampling {
    pub samples: u64,
    pub seed: u64,
    pub jobs: Option<NonZeroUsize>,
}

/// One thread's copy of the world.
struct Player<'a> {
    study: &'a Study<'a>,
    seed: u64,
    state: WorldState,
    start: Savepoint,
    /// The first time is the same for all samples, up to its dice.
    first: Result<PreparedAction>,
    /// By time, those of the present sample.
    rolls: Vec<Vec<Roll>>,
    tally: Tally,
}

impl Sampling {
    pub fn estimate(&self, study: &Study<'_>, mut state: WorldState) -> Result<Tally> {
        let mut changed = BTreeSet::new();
        if study.names_no_field() {
            let baseline = Baseline::new(&state);
            let mut scout = Player::new(study, self.seed, &state, &[]);
            for sample in 0..SCOUTS.min(self.samples) {
                scout.play(sample)?;
                changed.extend(baseline.compare(&scout.state, &mut Fingerprint::new()));
            }
        }
        let fields = study.fields(&changed, &mut state);

        let size = self.samples.div_ceil(MOST_BATCHES).max(LEAST_IN_A_BATCH);
        let starts = (0..self.samples).step_by(size as usize);
        let batches: Vec<Range<u64>> = starts
            .map(|start| start..self.samples.min(start + size))
            .collect();
        let (done, first_failure) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let play_batch = |batch: &Range<u64>| -> Result<Tally> {
            let mut player = Player::new(study, self.seed, &state, &fields);
            // Only the earliest error is reported, so that it too is the same for any threads.
            for sample in batch
                .clone()
                .take_while(|sample| *sample < first_failure.load(Ordering::Relaxed))
            {
                player
                    .play(sample)
                    .inspect_err(|_| _ = first_failure.fetch_min(sample, Ordering::Relaxed))?;
            }
            let played = batch.end - batch.start;
            (study.progress)(
                done.fetch_add(played, Ordering::Relaxed) + played,
                self.samples,
            );
            Ok(player.tally)
        };
        let stop = Stop::current();
        let tallies = in_parallel(&batches, self.jobs, |batch| {
            stop.unless_stopped(|| play_batch(batch))?
        });
        let mut all = Tally::default();
        all.watch(&fields);
        for tally in tallies {
            all.join(tally?);
        }
        Ok(all)
    }
}

impl<'a> Player<'a> {
    fn new(study: &'a Study<'a>, seed: u64, state: &WorldState, fields: &[Watched]) -> Self {
        let mut state = state.clone();
        let mut tally = Tally::default();
        tally.watch(fields);
        Self {
            study,
            seed,
            start: study.deed.runtime.writer(&mut state).savepoint(),
            first: study.deed.prepare(&mut state),
            state,
            rolls: Vec::new(),
            tally,
        }
    }

    /// Plays and counts one sample, and leaves the world as that has made it.
    fn play(&mut self, sample: u64) -> Result<()> {
        stop::check()?;
        if let Some(allowed) = self.study.overtime() {
            let finding = Diagnostic::error(
                "limit.odds",
                format!("so many samples take more than {allowed:?}"),
            );
            return Err(finding.hint("ask for fewer").into());
        }
        let runtime = self.study.deed.runtime;
        runtime.writer(&mut self.state).roll_back_to(self.start);
        self.rolls.clear();
        let one = BigUint::one();
        self.tally.all += &one;
        self.take_all_times(sample, &one)
            .and_then(|()| {
                self.tally
                    .add_world(&mut runtime.reader(&mut self.state), &one)
            })
            .map_err(|error| after_rolls(error, &self.rolls))
    }

    fn take_all_times(&mut self, sample: u64, one: &BigUint) -> Result<()> {
        let Study {
            deed, until, times, ..
        } = self.study;
        for time in 0..=*times {
            if let Some(field) = until
                && field.holds(&mut deed.runtime.reader(&mut self.state))?
            {
                self.tally.add_reached(time, one);
                break;
            }
            if time == *times {
                break;
            }
            let later = (time > 0).then(|| deed.prepare(&mut self.state));
            let dice = DiceSource::new(self.seed, sample * MOST_TIMES + time, None);
            let transaction = deed.runtime.transaction(&mut self.state, dice);
            match deed.attempt(
                later.as_ref().unwrap_or(&self.first),
                transaction,
                &mut self.tally.asked,
            ) {
                Attempt::Done(done) => self.rolls.push(done.rolls),
                Attempt::Refused(reason) => {
                    self.tally.add_refusal(&reason, one);
                    break;
                }
                Attempt::Failed(error, rolls) => {
                    self.rolls.push(rolls);
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}
