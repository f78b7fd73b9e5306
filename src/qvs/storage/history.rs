//! The runs that are saved in a game's `qvs-state` folder.

use std::collections::BTreeMap;

use super::disk::Disk;
use super::state::{self, FOLDER, Snapshot};
use crate::diagnostic::{Diagnostic, Error, Result};

/// The runs so far, numbered in the order they happened.
pub struct History<'a> {
    disk: &'a dyn Disk,
    /// By number: the turn.
    turns: BTreeMap<u64, i64>,
}

pub struct Run {
    pub number: u64,
    pub snapshot: Snapshot,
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

    pub fn load(&self, number: u64) -> Result<Snapshot> {
        let missing = || {
            Diagnostic::error(
                "save.damaged",
                format!(
                    "`{FOLDER}` has lost the file of run {number}, which a later one builds on"
                ),
            )
        };
        let path = path(number, *self.turns.get(&number).ok_or_else(missing)?);
        let snapshot = state::read_run(&path, &self.disk.get(&path)?.ok_or_else(missing)?)?;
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

    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub fn has_turn(&self, turn: i64) -> bool {
        self.turns.values().any(|other| *other == turn)
    }

    pub fn runs_of(&self, turn: i64) -> Result<TurnRuns> {
        let mut runs = Vec::new();
        for (&number, _) in self.turns.iter().rev().filter(|(_, other)| **other == turn) {
            let snapshot = self.load(number)?;
            runs.push(Run { number, snapshot });
        }
        Ok(TurnRuns(runs))
    }

    /// The last turn before this one that the latest run builds on.
    pub fn turn_before(&self, turn: i64) -> Result<Option<i64>> {
        let mut latest = self.turns.keys().next_back().copied();
        while let Some(number) = latest {
            match self.turns.get(&number) {
                Some(&earlier) if earlier < turn => return Ok(Some(earlier)),
                _ => latest = self.load(number)?.parent,
            }
        }
        Ok(None)
    }
}

/// The runs of one turn. Its stages and its main run build on each other, and a host who restores
/// a backup starts another branch.
pub struct TurnRuns(Vec<Run>);

impl TurnRuns {
    pub fn latest_first(&self) -> impl Iterator<Item = &Run> {
        self.0.iter()
    }

    /// The runs of this turn that lead to a run, in order, and that run.
    pub fn chain_to<'a>(&'a self, run: &'a Run) -> Vec<&'a Run> {
        let mut chain = vec![run];
        for earlier in &self.0 {
            if chain[0].snapshot.parent == Some(earlier.number) {
                chain.insert(0, earlier);
            }
        }
        chain
    }

    fn leads_to(&self, earlier: &Run, later: &Run) -> bool {
        self.chain_to(later)
            .iter()
            .any(|run| run.number == earlier.number)
    }

    /// A run, and the latest branch of those that build on it.
    pub fn chain_from<'a>(&'a self, run: &'a Run) -> Vec<&'a Run> {
        let last = self.0.iter().find(|later| self.leads_to(run, later));
        let mut chain = self.chain_to(last.unwrap_or(run));
        chain.retain(|later| later.number >= run.number);
        chain
    }

    /// Whether the turn has since gone on at another stage, in a branch without this run.
    pub fn is_abandoned(&self, run: &Run) -> bool {
        let mut later = self.0.iter().filter(|other| other.number > run.number);
        later.any(|other| other.snapshot.stage != run.snapshot.stage && !self.leads_to(run, other))
    }
}
