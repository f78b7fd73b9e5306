//! What a game's files show of the runs that have been saved.

use super::history::Run;
use super::state::{Mark, Snapshot, hash};
use crate::qvs::phost::Game;

/// The places of a file's two hashes.
const BEFORE: usize = 0;
const AFTER: usize = 1;

/// A game as it was found.
pub struct Evidence<'a> {
    pub game: &'a Game,
    core: String,
}

/// The ships that runs took out and put in, without those that a later run moved again.
#[derive(Default)]
struct Swaps<'a> {
    departures: Vec<&'a Mark>,
    arrivals: Vec<&'a Mark>,
}

impl<'a> Swaps<'a> {
    /// Those of the first `count` runs of a chain.
    fn of(chain: &[&'a Run], count: usize) -> Self {
        let mut swaps = Self::default();
        for (index, run) in chain.iter().enumerate() {
            let Snapshot {
                departures,
                arrivals,
                ..
            } = &run.snapshot;
            swaps
                .departures
                .retain(|gone| arrivals.iter().all(|back| back.id != gone.id));
            swaps
                .arrivals
                .retain(|back| departures.iter().all(|gone| gone.id != back.id));
            if index < count {
                swaps.departures.extend(departures);
                swaps.arrivals.extend(arrivals);
            }
        }
        swaps
    }

    fn still_in_play(&self, game: &Game) -> usize {
        self.departures
            .iter()
            .filter(|ship| ship.is_surely_in(game))
            .count()
    }

    fn share_shown(&self, game: &Game) -> Option<f64> {
        let gone = self.departures.len() - self.still_in_play(game);
        let back = self.arrivals.iter().filter(|ship| ship.may_be_in(game));
        let swaps = self.departures.len() + self.arrivals.len();
        (swaps > 0).then(|| (gone + back.count()) as f64 / swaps as f64)
    }
}

/// A run whose writes the game does not have.
pub struct Missing {
    /// Its place in its chain.
    pub index: usize,
    /// How many of the ships that it took out are still there.
    pub still_in_play: usize,
}

impl<'a> Evidence<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self {
            game,
            core: hash(game.core()),
        }
    }

    /// Whether the files are those that the run found.
    pub fn is_start_of(&self, run: &Snapshot) -> bool {
        self.core == run.before && self.has_other_files(run, BEFORE)
    }

    /// Whether the files are those that the run left.
    pub fn is_result_of(&self, run: &Snapshot) -> bool {
        self.core == run.after && self.has_other_files(run, AFTER)
    }

    /// Ships and planets decide where they can, since it is a ship that must never be lost.
    fn has_other_files(&self, run: &Snapshot, moment: usize) -> bool {
        let mut changed = run.changed.iter();
        run.before != run.after || changed.all(|(name, hashes)| self.has(name, &hashes[moment]))
    }

    fn has(&self, file: &str, wanted: &str) -> bool {
        hash([self.game.file(file)]) == wanted
    }

    /// Whether a file that the run changed is just as the run found it.
    pub fn lacks_a_change_of(&self, run: &Snapshot) -> bool {
        run.changed
            .iter()
            .any(|(name, hashes)| self.has(name, &hashes[BEFORE]))
    }

    /// Whether the files are just as the run changed them.
    pub fn proves(&self, run: &Snapshot) -> bool {
        run.has_changed_the_game() && self.is_result_of(run)
    }

    /// The share of a chain's swaps that show in the game; `None` if it made none.
    pub fn share_shown(&self, chain: &[&Run]) -> Option<f64> {
        Swaps::of(chain, chain.len()).share_shown(self.game)
    }

    /// The first run of a chain that the files speak against.
    pub fn first_missing(&self, chain: &[&Run]) -> Option<Missing> {
        let proved = chain.iter().rposition(|run| self.proves(&run.snapshot));
        for index in proved.map_or(0, |index| index + 1)..chain.len() {
            let run = &chain[index].snapshot;
            let swaps = Swaps::of(&chain[index..], 1);
            let still_in_play = swaps.still_in_play(self.game);
            if (run.has_changed_the_game() && self.is_start_of(run))
                || (still_in_play > 0 && swaps.share_shown(self.game) < Some(0.5))
            {
                return Some(Missing {
                    index,
                    still_in_play,
                });
            }
        }
        None
    }
}
