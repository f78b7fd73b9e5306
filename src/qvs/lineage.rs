//! Which saved state goes with a game's files. Hosts repeat turns and restore backups, and a wrong
//! answer loses or doubles a stored ship.

use std::cmp::Ordering;

use super::disk::Disk;
use super::evidence::Evidence;
use super::history::{History, Run, TurnRuns};
use super::outbox::{has_messages_of, has_output_of};
use super::phost::{Game, PLAYERS, Stage};
use super::state::{self, FOLDER, Slots, Snapshot, State};
use crate::diagnostic::{Result, counted};

/// Where a run starts from.
#[derive(Default)]
pub struct Start {
    pub state: State,
    /// Whether this run has happened, so that `state` is already that after it.
    pub has_run: bool,
    pub parent: Option<u64>,
    /// An earlier try of this run, which the new one replaces, and the runs that built on it.
    pub replaced: Vec<Snapshot>,
    /// What the log should say about it.
    pub notes: Vec<String>,
}

impl Start {
    /// For the main run of the game's turn, or for one of its stages. There are three cases: the run
    /// has happened, it follows another run of this turn, or it follows an earlier turn.
    pub fn find(disk: &dyn Disk, game: &Game, stage: Option<Stage>) -> Result<Self> {
        let history = History::open(disk)?;
        if history.is_empty() {
            return start_from_slots(disk, game);
        }
        let (evidence, runs) = (Evidence::of(game), history.runs_of(game.turn())?);
        let is_try = |run: &Run| run.snapshot.stage.as_deref() == stage.map(Stage::name);
        let tries: Vec<&Run> = runs.latest_first().filter(|run| is_try(run)).collect();
        let origin = tries
            .iter()
            .find(|run| !runs.is_abandoned(run) && evidence.is_start_of(&run.snapshot));

        let mut done = tries.iter().find(|run| is_result(run, &runs, &evidence));
        if done.is_none() && origin.is_none() {
            done = tries.iter().find(|run| is_ancestor(run, &runs, &evidence));
        }
        if let Some(run) = done {
            let chain = runs.chain_from(run);
            let reached = evidence
                .first_missing(&chain[1..])
                .map_or(chain.len() - 1, |it| it.index);
            return Ok(Self {
                has_run: true,
                ..Self::after(chain[reached])
            });
        }

        let other_runs = runs
            .latest_first()
            .filter(|run| !runs.chain_to(run).into_iter().any(is_try));
        let mut start = match (origin, last_in_game(other_runs, &runs, &evidence)) {
            (Some(run), _) => Self::before(run, &history)?,
            (None, Some(run)) => Self::after(run),
            (None, None) => after_earlier_turn(&history, &evidence)?,
        };
        if let Some(run) = origin.or(tries.first()) {
            let what = match stage {
                Some(stage) => format!("The stage `{stage}` of turn {}", game.turn()),
                None => format!("Turn {}", game.turn()),
            };
            start.notes.push(format!(
                "{what} has run before, on files that were since restored. It runs again from the state before it."
            ));
            let chain = runs.chain_from(run).into_iter();
            start.replaced = chain.map(|run| run.snapshot.clone()).collect();
        }
        Ok(start)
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
        None => turn_is_over || has_messages_of(snapshot, game),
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

/// Without any saved run, the players' `vslots` files still hold the stored ships.
fn start_from_slots(disk: &dyn Disk, game: &Game) -> Result<Start> {
    let mut start = Start::default();
    for name in PLAYERS.map(|player| format!("vslots.{player:02}")) {
        // The program that QVS replaces wrote files of this name in a format of its own.
        let Some(bytes) = disk.find(&name)?.filter(|bytes| bytes.starts_with(b"{")) else {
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
