//! Exact odds. Each world that the action can lead to is tried once, however many ways and times reach it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::One;

use super::attempt::{Attempt, after_rolls};
use super::study::Study;
use super::tally::Tally;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::dice::{Roll, Shares, Ways, make_multiple_of, past_the_limit};
use crate::engine::runtime::{
    Author, Baseline, DiceSource, Fingerprint, Following, Part, Savepoint, WorldState,
};
use crate::engine::state::Write;

/// What keeping a world costs of the budget, beside its size. It bounds the memory.
const WORK_FOR_A_WORLD: u64 = 400;

/// So many ways are followed between two looks at the clock.
const WAYS_BETWEEN_REPORTS: usize = 16;

/// Where one time of the action can end.
enum End {
    World(Reached),
    Refusal(Diagnostic),
}

/// A world, as the first way that has reached it.
#[derive(Default)]
struct Reached {
    /// The world before, unless this is the first.
    earlier: Option<usize>,
    writes: Vec<Write>,
    rolls: Vec<Roll>,
    /// Where it differs from the first.
    parts: Vec<Part>,
    /// Whether the field of `until` is true there, once that has been read.
    is_goal: Option<bool>,
    /// Where the action leads from there, once that has been tried.
    onward: Option<Shares>,
}

/// By world: how many of the tally's outcomes are there.
type Spread = BTreeMap<usize, BigUint>;

struct Search<'a> {
    study: &'a Study<'a>,
    state: WorldState,
    start: Savepoint,
    /// The world that the state is in.
    visited: usize,
    following: Following,
    /// The first is the world as it was given.
    ends: Vec<End>,
    worlds: HashMap<Fingerprint, usize>,
    refusals: HashMap<String, usize>,
    tally: Tally,
    times_done: u64,
}

pub fn follow_every_way(study: &Study<'_>, mut state: WorldState) -> Result<Tally> {
    let mut search = Search {
        study,
        start: study.deed.runtime.writer(&mut state).savepoint(),
        visited: 0,
        following: Following {
            ways: Ways::default(),
            baseline: Baseline::new(&state),
            drawn_texts: Vec::new(),
        },
        state,
        ends: vec![End::World(Reached::default())],
        worlds: HashMap::from_iter([(Fingerprint::new(), 0)]),
        refusals: HashMap::default(),
        tally: Tally::default(),
        times_done: 0,
    };
    let last = search.take_all_times()?;
    search.read_fields(&last)?;
    Ok(search.tally)
}

impl Search<'_> {
    /// Gives the worlds in which the ways end.
    fn take_all_times(&mut self) -> Result<Spread> {
        self.tally.all = BigUint::one();
        let mut going = Spread::from([(0, BigUint::one())]);
        let mut stopped = Spread::new();
        loop {
            for (world, count) in std::mem::take(&mut going) {
                if self.is_goal(world)? {
                    self.tally.add_reached(self.times_done, &count);
                } else if self.times_done < self.study.times {
                    going.insert(world, count);
                    continue;
                }
                *stopped.entry(world).or_default() += count;
            }
            if going.is_empty() {
                return Ok(stopped);
            }
            going = self.take_once(going, &mut stopped)?;
            self.times_done += 1;
        }
    }

    fn take_once(&mut self, going: Spread, stopped: &mut Spread) -> Result<Spread> {
        let mut factor = BigUint::one();
        let mut sums = stopped.len() + self.times_done as usize;
        for &world in going.keys() {
            let onward = self.onward(world)?;
            make_multiple_of(&mut factor, &onward.outcomes);
            sums += onward.counts.len();
        }
        let words = |number: &BigUint| 1 + number.bits() / 64;
        let work = sums as u64 * (2 + words(&self.tally.all) * words(&factor) / 8);
        self.following.ways.spend(work)?;
        self.tally.split(&factor);
        stopped.values_mut().for_each(|count| *count *= &factor);

        let mut next = Spread::new();
        for (world, count) in going {
            let End::World(Reached {
                onward: Some(onward),
                ..
            }) = &self.ends[world]
            else {
                continue;
            };
            let each = count * (&factor / &onward.outcomes);
            for (&end, ways) in &onward.counts {
                let count = &each * ways;
                if let End::Refusal(reason) = &self.ends[end] {
                    self.tally.add_refusal(reason, &count);
                    *stopped.entry(world).or_default() += count;
                } else {
                    *next.entry(end).or_default() += count;
                }
            }
        }
        Ok(next)
    }

    fn is_goal(&mut self, world: usize) -> Result<bool> {
        let Some(field) = &self.study.until else {
            return Ok(false);
        };
        if let Some(is_goal) = self.reached(world).is_goal {
            return Ok(is_goal);
        }
        self.visit(world)?;
        let holds = field.holds(&mut self.study.deed.runtime.reader(&mut self.state));
        let holds = holds.map_err(|error| self.with_rolls(error, world, None))?;
        self.reached(world).is_goal = Some(holds);
        Ok(holds)
    }

    fn onward(&mut self, world: usize) -> Result<&Shares> {
        let shares = match self.reached(world).onward.take() {
            Some(known) => known,
            None => self.follow_ways_from(world)?,
        };
        Ok(self.reached(world).onward.insert(shares))
    }

    fn follow_ways_from(&mut self, world: usize) -> Result<Shares> {
        self.report_progress()?;
        self.visit(world)?;
        let deed = &self.study.deed;
        let prepared = deed.prepare(&mut self.state);
        self.following.ways.begin();
        for way in 1.. {
            let spent = self.state.operations();
            let mut transaction = deed
                .runtime
                .transaction(&mut self.state, DiceSource::default());
            transaction.follow(&mut self.following);
            let attempt = deed.attempt(&prepared, transaction, &mut self.tally.asked);
            let end = self.end_of(attempt, world)?;
            self.following.ways.spend(self.state.operations() - spent)?;
            if !self.following.ways.go_to_next(end) {
                break;
            }
            if way % WAYS_BETWEEN_REPORTS == 0 {
                self.report_progress()?;
            }
        }
        Ok(self.following.ways.shares())
    }

    /// Takes an attempt back, and gives the number of its end. A way that has met another has none.
    fn end_of(&mut self, attempt: Attempt, world: usize) -> Result<Option<usize>> {
        let new = self.ends.len();
        let ways = &mut self.following.ways;
        match attempt {
            Attempt::Failed(error, rolls) if !ways.has_met_another() => {
                Err(self.with_rolls(error, world, Some(rolls)))
            }
            _ if !ways.has_kept_to_its_way() => {
                Err(past_the_limit("the same dice have led to different results").into())
            }
            Attempt::Done(done) => {
                let mut print = Fingerprint::new();
                let parts = self.following.baseline.compare(&self.state, &mut print);
                self.study
                    .deed
                    .runtime
                    .writer(&mut self.state)
                    .roll_back_to(done.start);
                if ways.has_met_another() {
                    return Ok(None);
                }
                let size = (print.0.len() + 20 * done.writes.len()) as u64;
                let end = *self.worlds.entry(print).or_insert(new);
                if end == new {
                    ways.spend(WORK_FOR_A_WORLD + size)?;
                    self.ends.push(End::World(Reached {
                        earlier: Some(world),
                        writes: done.writes,
                        rolls: done.rolls,
                        parts,
                        ..Reached::default()
                    }));
                }
                Ok(Some(end))
            }
            Attempt::Refused(reason) if !ways.has_met_another() => {
                let end = *self.refusals.entry(reason.code.clone()).or_insert(new);
                if end == new {
                    self.ends.push(End::Refusal(reason));
                }
                Ok(Some(end))
            }
            Attempt::Refused(_) | Attempt::Failed(..) => Ok(None),
        }
    }

    fn read_fields(&mut self, last: &Spread) -> Result<()> {
        let mut changed = BTreeSet::new();
        for &world in last.keys() {
            changed.extend(&self.reached(world).parts);
        }
        self.visit(0)?;
        self.tally
            .watch(&self.study.fields(&changed, &mut self.state));
        // Bringing a fraction to its lowest terms takes time that grows with the square of its length.
        let reducing = self.tally.all.bits().pow(2) / 1000;
        for (&world, count) in last {
            self.following.ways.spend(reducing)?;
            self.visit(world)?;
            let added = self
                .tally
                .add_world(&mut self.study.deed.runtime.reader(&mut self.state), count);
            added.map_err(|error| self.with_rolls(error, world, None))?;
        }
        Ok(())
    }

    /// Puts the state into a world, by the writes that have led there.
    fn visit(&mut self, world: usize) -> Result<()> {
        if world == self.visited {
            return Ok(());
        }
        let runtime = self.study.deed.runtime;
        runtime.writer(&mut self.state).roll_back_to(self.start);
        let history = history(&self.ends, world);
        for reached in &history {
            self.following
                .ways
                .spend(20 * reached.writes.len() as u64)?;
            let mut writer = runtime.writer(&mut self.state);
            for write in &reached.writes {
                writer.apply(write, Author::Journal)?;
            }
        }
        let parts = history.last().map_or(&[][..], |reached| &reached.parts);
        self.following.baseline.move_to(&self.state, parts);
        self.visited = world;
        Ok(())
    }

    fn reached(&mut self, world: usize) -> &mut Reached {
        match &mut self.ends[world] {
            End::World(reached) => reached,
            End::Refusal(_) => unreachable!("no way goes on from a refusal"),
        }
    }

    fn with_rolls(&self, error: Error, world: usize, further: Option<Vec<Roll>>) -> Error {
        let earlier = history(&self.ends, world)
            .into_iter()
            .map(|reached| reached.rolls.clone());
        after_rolls(error, &earlier.chain(further).collect::<Vec<_>>())
    }

    /// Nobody knows beforehand how many ways there are, so it tells how much of the budget is gone.
    fn report_progress(&self) -> Result<(), Diagnostic> {
        crate::stop::check()?;
        (self.study.progress)(
            self.following.ways.work() / 1_000_000,
            Ways::MOST_WORK / 1_000_000,
        );
        match self.study.overtime() {
            Some(allowed) => Err(past_the_limit(&format!(
                "following every way takes more than {allowed:?}"
            ))),
            None => Ok(()),
        }
    }
}

/// The worlds on the way to one, without the first.
fn history(ends: &[End], mut world: usize) -> Vec<&Reached> {
    let mut history = Vec::new();
    while let End::World(reached) = &ends[world]
        && let Some(earlier) = reached.earlier
    {
        history.push(reached);
        world = earlier;
    }
    history.reverse();
    history
}
