//! Which saved state goes with a game's files. Hosts repeat turns and restore backups, and a wrong
//! answer loses or doubles a stored ship.

use std::cmp::Ordering;

use super::disk::Disk;
use super::evidence::Evidence;
use super::history::{History, Run, TurnRuns};
use super::outbox::{has_mail_of, has_output_of};
use super::state::{FOLDER, Snapshot, State};
use super::vault::Vault;
use crate::diagnostic::{Result, counted};
use crate::qvs::phost::{Game, Stage};

/// Where a run starts from.
#[derive(Default)]
pub struct Start {
    pub state: State,
    /// Whether this run has happened, so that `state` is already that after it.
    pub has_run: bool,
    pub parent: Option<u64>,
    /// An earlier attempt at this run, which the new one replaces, and the runs that built on it.
    pub replaced: Vec<Snapshot>,
    /// What the log should say about it.
    pub notes: Vec<String>,
}

impl Start {
    /// Finds the start of the main run of the game's turn, or of one of its stages.
    ///
    /// If the files show an earlier attempt at this run, it is not made again. Otherwise it builds on
    /// the first of these that the files fit: what an undone attempt built on, another run of this
    /// turn, or the turn before.
    pub fn find(disk: &dyn Disk, game: &Game, stage: Option<Stage>) -> Result<Self> {
        let history = History::open(disk)?;
        if history.is_empty() {
            return Self::without_history(&Vault::read(disk)?, game);
        }
        let evidence = Evidence::of(game);
        let runs = history.runs_of(game.turn())?;
        let is_attempt = |run: &Run| run.snapshot.stage.as_deref() == stage.map(Stage::name);
        let attempts: Vec<&Run> = runs.latest_first().filter(|run| is_attempt(run)).collect();
        let undone = attempts.iter().find(|run| is_undone(run, &runs, &evidence));

        let mut finished = attempts.iter().find(|run| is_result(run, &runs, &evidence));
        if finished.is_none() && undone.is_none() {
            finished = attempts
                .iter()
                .find(|run| is_ancestor(run, &runs, &evidence));
        }
        if let Some(run) = finished {
            return Ok(Self::already_run(&runs.chain_from(run), &evidence));
        }

        // What was built on an attempt has been undone with it.
        let independent = runs
            .latest_first()
            .filter(|run| !runs.chain_to(run).into_iter().any(is_attempt));
        let mut start = if let Some(run) = undone {
            Self::before(run, &history)?
        } else if let Some(run) = last_in_game(independent, &runs, &evidence) {
            Self::after(run)
        } else {
            let mut start = after_earlier_turn(&history, &evidence)?;
            start.catch_up(&Vault::read(disk)?, &history, game)?;
            start
        };
        if let Some(run) = undone.or(attempts.first()) {
            start.replace(&runs.chain_from(run));
        }
        Ok(start)
    }

    fn without_history(vault: &Vault, game: &Game) -> Result<Self> {
        let mut start = Self::default();
        start.state.stored = vault.ships_out_of(game)?;
        if !start.state.stored.is_empty() {
            let ships = counted(start.state.stored.len(), "stored ship");
            start.notes.push(format!(
                "`{FOLDER}` is empty, so {ships} came from the `vslots` files. All else that QVS kept is lost."
            ));
        }
        Ok(start)
    }

    /// The chain is a finished run and those that built on it. The last that reached the game counts.
    fn already_run(chain: &[&Run], evidence: &Evidence<'_>) -> Self {
        let later = &chain[1..];
        let later_in_game = evidence
            .first_missing(later)
            .map_or(later.len(), |missing| missing.index);
        Self {
            has_run: true,
            ..Self::after(chain[later_in_game])
        }
    }

    /// The chain is an earlier attempt at this run and the runs that built on it.
    fn replace(&mut self, chain: &[&Run]) {
        let Snapshot { stage, turn, .. } = &chain[0].snapshot;
        let what = match stage {
            Some(stage) => format!("The stage `{stage}` of turn {turn}"),
            None => format!("Turn {turn}"),
        };
        self.notes.push(format!(
            "{what} has run before, on files that were since restored. It runs again from the state before it."
        ));
        self.replaced = chain.iter().map(|run| run.snapshot.clone()).collect();
    }

    /// If the saved state is older than the game, the players' files know the stored ships better.
    fn catch_up(&mut self, vault: &Vault, history: &History<'_>, game: &Game) -> Result<()> {
        let Some(turn) = vault
            .turn()
            .filter(|turn| *turn <= game.turn() && !history.has_turn(*turn))
        else {
            return Ok(());
        };
        let ships = vault.ships_out_of(game)?;
        // Files of this very turn may also be left from before the game was restored.
        if turn == game.turn() && ships.iter().all(|ship| ship.since_turn < turn) {
            return Ok(());
        }
        self.notes.push(format!(
            "`{FOLDER}` is older than the game: it lacks turn {turn}. So {} came from the `vslots` files, and all else that QVS kept is out of date.",
            counted(ships.len(), "stored ship")
        ));
        self.state.stored = ships;
        Ok(())
    }

    fn after(run: &Run) -> Self {
        Self {
            state: run.snapshot.state.clone(),
            parent: Some(run.number),
            ..Self::default()
        }
    }

    fn before(run: &Run, history: &History<'_>) -> Result<Self> {
        let Some(number) = run.snapshot.parent else {
            return Ok(Self::default());
        };
        let snapshot = history.load(number)?;
        Ok(Self::after(&Run { number, snapshot }))
    }
}

/// Whether the files are back to what this run found.
fn is_undone(run: &Run, runs: &TurnRuns, evidence: &Evidence<'_>) -> bool {
    !runs.is_abandoned(run) && evidence.is_start_of(&run.snapshot)
}

/// Whether the files are as this run left them, or a run that built on it.
fn is_result(run: &Run, runs: &TurnRuns, evidence: &Evidence<'_>) -> bool {
    if runs
        .chain_from(run)
        .iter()
        .any(|run| evidence.proves(&run.snapshot))
    {
        return true;
    }
    // A run that changed nothing can only be told from its start by what it sent.
    evidence.is_result_of(&run.snapshot)
        && !runs.is_abandoned(run)
        && run.snapshot.stamp == evidence.game.stamp()
        && has_output_of(&run.snapshot, evidence.game)
}

/// Whether PHost has gone on from this run.
fn is_ancestor(run: &Run, runs: &TurnRuns, evidence: &Evidence<'_>) -> bool {
    let (game, snapshot) = (evidence.game, &run.snapshot);
    let before = runs.chain_to(run);
    let follows_a_missing_run = evidence
        .first_missing(&before)
        .is_some_and(|it| it.index + 1 < before.len());
    if runs.is_abandoned(run) || snapshot.stamp != game.stamp() || follows_a_missing_run {
        return false;
    }
    let turn_is_over =
        game.previous_stamp() == game.stamp() && snapshot.previous_stamp != snapshot.stamp;
    match evidence.share_shown(&runs.chain_from(run)) {
        Some(share) => share > 0.5,
        None => {
            turn_is_over || (has_mail_of(snapshot, game) && !evidence.lacks_a_change_of(snapshot))
        }
    }
}

/// Of some runs of this turn, the one that the game has gone on from.
fn last_in_game<'a>(
    candidates: impl Iterator<Item = &'a Run>,
    runs: &'a TurnRuns,
    evidence: &Evidence<'_>,
) -> Option<&'a Run> {
    let candidates: Vec<Vec<&Run>> = candidates.map(|run| runs.chain_to(run)).collect();
    let is_proved = |chain: &&Vec<&Run>| chain.iter().any(|run| evidence.proves(&run.snapshot));
    // PHost stamps a turn anew each time that it hosts it.
    let is_of_this_hosting = |chain: &&Vec<&Run>| {
        chain
            .last()
            .is_some_and(|run| run.snapshot.stamp == evidence.game.stamp())
    };
    let is_shown = |chain: &&Vec<&Run>| evidence.share_shown(chain) > Some(0.5);
    let chain = candidates
        .iter()
        .find(is_proved)
        .or_else(|| candidates.iter().find(is_of_this_hosting))
        .or_else(|| candidates.iter().find(is_shown))?;
    let reached = evidence
        .first_missing(chain)
        .map_or(chain.len(), |it| it.index);
    chain[..reached].last().copied()
}

fn after_earlier_turn(history: &History<'_>, evidence: &Evidence<'_>) -> Result<Start> {
    let game = evidence.game;
    let turn = history.turn_before(game.turn())?.unwrap_or(game.turn() - 1);
    // A turn may have been run in several ways. The files tell which of them the game went on from.
    let runs = history.runs_of(turn)?;
    let last_runs = runs
        .latest_first()
        .filter(|run| runs.chain_from(run).len() == 1);
    let fit = |run: &Run| {
        (
            evidence.is_result_of(&run.snapshot),
            run.snapshot.stamp == game.previous_stamp(),
            evidence.share_shown(&runs.chain_to(run)).unwrap_or(0.5),
            run.number,
        )
    };
    let best = last_runs.max_by(|a, b| fit(a).partial_cmp(&fit(b)).unwrap_or(Ordering::Equal));
    let Some(best) = best else {
        return Ok(Start::default());
    };
    let chain = runs.chain_to(best);
    let Some(missing) = evidence.first_missing(&chain) else {
        return Ok(Start::after(best));
    };
    let note = format!(
        "The game went on without the run of turn {turn}: it still has {} that the run took out. Those swaps do not count.",
        counted(missing.still_in_play, "ship"),
    );
    Ok(Start {
        notes: vec![note],
        ..Start::before(chain[missing.index], history)?
    })
}
