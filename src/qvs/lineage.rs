//! Which saved state goes with a game's files. Hosts repeat turns and restore backups, and a wrong
//! answer loses or doubles a stored ship.

use std::collections::BTreeMap;

use super::disk::Disk;
use super::phost::{Game, PLAYERS};
use super::state::{self, FOLDER, Slots, Snapshot, State, hash};
use crate::diagnostic::{Diagnostic, Error, Result, counted};

/// Where a run starts from.
#[derive(Default)]
pub struct Start {
    pub state: State,
    /// Whether `state` is already that after this turn.
    pub has_run: bool,
    pub parent: Option<u64>,
    /// An earlier run of this turn, which the new one replaces.
    pub replaced: Option<Snapshot>,
    /// What the log should say about it.
    pub notes: Vec<String>,
}

/// The runs so far, numbered in the order they happened.
pub struct History<'a> {
    disk: &'a dyn Disk,
    /// By number: the turn.
    turns: BTreeMap<u64, i64>,
}

fn path(number: u64, turn: i64) -> String {
    format!("{FOLDER}/run-{number:04}-turn-{turn:04}.json")
}

impl<'a> History<'a> {
    pub fn open(disk: &'a dyn Disk) -> Result<Self> {
        let parse = |name: &String| {
            let (number, turn) = name
                .strip_prefix("run-")?
                .strip_suffix(".json")?
                .split_once("-turn-")?;
            Some((number.parse::<u32>().ok()?.into(), turn.parse().ok()?))
        };
        Ok(Self {
            disk,
            turns: disk.names(FOLDER)?.iter().filter_map(parse).collect(),
        })
    }

    pub fn next_path(&self, turn: i64) -> String {
        path(
            self.turns.last_key_value().map_or(1, |(last, _)| last + 1),
            turn,
        )
    }

    fn load(&self, number: u64) -> Result<Snapshot> {
        let missing = || {
            Diagnostic::error(
                "save.damaged",
                format!(
                    "`{FOLDER}` has lost the file of run {number}, which a later one builds on"
                ),
            )
        };
        let path = path(number, *self.turns.get(&number).ok_or_else(missing)?);
        let snapshot: Snapshot = state::read(&path, &self.disk.get(&path)?.ok_or_else(missing)?)?;
        let in_file = |finding: Diagnostic| Error::from(finding.hint(format!("it is in `{path}`")));
        snapshot
            .state
            .stored
            .iter()
            .try_for_each(|ship| ship.image().map(drop))
            .map_err(in_file)?;
        match snapshot.parent {
            Some(parent) if parent >= number => Err(in_file(Diagnostic::error(
                "save.damaged",
                "a run cannot build on a later one",
            ))),
            _ => Ok(snapshot),
        }
    }

    /// The runs of one turn, the latest first.
    fn runs_of(&self, turn: i64) -> Result<Vec<(u64, Snapshot)>> {
        let numbers = self.turns.iter().rev().filter(|(_, other)| **other == turn);
        numbers
            .map(|(&number, _)| Ok((number, self.load(number)?)))
            .collect()
    }

    fn after(&self, number: Option<u64>) -> Result<Start> {
        let state = number
            .map(|number| self.load(number))
            .transpose()?
            .map(|snapshot| snapshot.state);
        Ok(Start {
            state: state.unwrap_or_default(),
            parent: number,
            ..Start::default()
        })
    }

    pub fn start(&self, game: &Game) -> Result<Start> {
        if self.turns.is_empty() {
            return self.start_from_slots(game);
        }
        let (files, runs) = (hash(game.core()), self.runs_of(game.turn())?);
        let is_same_stamp = |run: &Snapshot| run.stamp == game.stamp();
        // A turn that changed no ship or planet can only be told from its start by its messages.
        let is_result = |run: &Snapshot| {
            run.after == files
                && (run.before != files || (is_same_stamp(run) && has_messages_of(run, game)))
        };
        let origin = runs.iter().find(|(_, run)| run.before == files);
        let is_ancestor = |run: &Snapshot| {
            let turn_is_over =
                game.previous_stamp() == game.stamp() && run.previous_stamp != run.stamp;
            origin.is_none()
                && is_same_stamp(run)
                && evidence(run, game).map_or(turn_is_over || has_messages_of(run, game), |share| {
                    share > 0.5
                })
        };
        if let Some((_, run)) = runs
            .iter()
            .find(|(_, run)| is_result(run))
            .or_else(|| runs.iter().find(|(_, run)| is_ancestor(run)))
        {
            return Ok(Start {
                state: run.state.clone(),
                has_run: true,
                ..Start::default()
            });
        }
        let mut start = match origin {
            Some((_, run)) => self.after(run.parent)?,
            None => self.after_earlier_turn(game)?,
        };
        if let Some((_, run)) = origin.or(runs.first()) {
            start.notes.push(format!(
                "Turn {} has run before, on files that were since restored. It runs again from the state before it.",
                run.turn
            ));
            start.replaced = Some(run.clone());
        }
        Ok(start)
    }

    fn after_earlier_turn(&self, game: &Game) -> Result<Start> {
        let mut latest = self.turns.keys().next_back().copied();
        while let Some(number) = latest.filter(|number| {
            self.turns
                .get(number)
                .is_none_or(|turn| *turn >= game.turn())
        }) {
            latest = self.load(number)?.parent;
        }
        // A turn may have been run in several ways. The files tell which of them the game went on from.
        let files = hash(game.core());
        let turn = latest
            .and_then(|number| self.turns.get(&number).copied())
            .unwrap_or(game.turn() - 1);
        let fit = |(number, run): &(u64, Snapshot)| {
            (
                run.after == files,
                run.stamp == game.previous_stamp(),
                evidence(run, game).unwrap_or(0.5),
                *number,
            )
        };
        let best = self.runs_of(turn)?.into_iter().max_by(|a, b| {
            fit(a)
                .partial_cmp(&fit(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let Some((number, run)) = best else {
            return self.after(None);
        };

        let still_in_play = run
            .departures
            .iter()
            .filter(|ship| ship.is_surely_in(game))
            .count();
        let never_reached_the_game = (run.before == files && run.after != files)
            || (still_in_play > 0 && evidence(&run, game) < Some(0.5));
        if !never_reached_the_game {
            return Ok(Start {
                state: run.state,
                parent: Some(number),
                ..Start::default()
            });
        }
        let note = format!(
            "The game went on without the run of turn {turn}: it still has {} that the run took out. Those swaps do not count.",
            counted(still_in_play, "ship"),
        );
        Ok(Start {
            notes: vec![note],
            ..self.after(run.parent)?
        })
    }

    /// Without any saved run, the players' `vslots` files still hold the stored ships.
    fn start_from_slots(&self, game: &Game) -> Result<Start> {
        let mut start = Start::default();
        for name in PLAYERS.map(|player| format!("vslots.{player:02}")) {
            // The program that QVS replaces wrote files of this name in a format of its own.
            let Some(bytes) = self
                .disk
                .find(&name)?
                .filter(|bytes| bytes.starts_with(b"{"))
            else {
                continue;
            };
            for ship in state::read::<Slots>(&name, &bytes)?.ships {
                ship.image()
                    .map_err(|finding| finding.hint(format!("it is in `{name}`")))?;
                let has_left = ship.since_turn < game.turn()
                    || (ship.since_turn == game.turn() && !ship.mark().may_be_in(game));
                start
                    .state
                    .stored
                    .extend((has_left && !ship.mark().is_surely_in(game)).then_some(ship));
            }
        }
        if !start.state.stored.is_empty() {
            let ships = counted(start.state.stored.len(), "stored ship");
            start.notes.push(format!(
                "`{FOLDER}` is empty, so {ships} came from the `vslots` files. All else that QVS kept is lost."
            ));
        }
        Ok(start)
    }
}

/// The share of a run's swaps that show in the game; `None` if it made none.
fn evidence(run: &Snapshot, game: &Game) -> Option<f64> {
    let gone = run
        .departures
        .iter()
        .filter(|ship| !ship.is_surely_in(game))
        .count();
    let back = run
        .arrivals
        .iter()
        .filter(|ship| ship.may_be_in(game))
        .count();
    let swaps = run.departures.len() + run.arrivals.len();
    (swaps > 0).then(|| (gone + back) as f64 / swaps as f64)
}

pub fn has_messages_of(run: &Snapshot, game: &Game) -> bool {
    let texts = game
        .file("mess.ext")
        .get(run.messages.from[1]..)
        .and_then(|rest| rest.get(..run.messages.bytes));
    texts.is_some_and(|texts| hash([texts]) == run.messages.hash)
        && game.message_mark()[0] >= run.messages.from[0]
}
