//! A game as it stands: its Q values, its stored ships and its build queue.

use serde::Serialize;

use super::directory::Game;
use super::phost::Table;
use super::run::Standing;
use super::storage::state::Mark;
use crate::{Diagnostic, Explanation, Result};

/// A game as it stands. It serialises to the form that `qvs status` prints.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Status {
    /// The turn's number.
    pub(crate) turn: i64,
    /// Whether QVS has played this turn.
    pub(crate) already_run: bool,
    /// The average of the players' Q values.
    pub(crate) average_q: f64,
    /// The players who have anything.
    pub(crate) players: Vec<PlayerStatus>,
    /// The ships that are swapped out.
    pub(crate) stored: Vec<StoredShipStatus>,
    /// PHost's build queue, from its head.
    pub(crate) queue: Vec<BuildStatus>,
    /// The slots that are taken.
    pub(crate) ships: usize,
    /// The slots that there are.
    pub(crate) ship_limit: i64,
    /// The lines of the game's files that could not be read.
    pub(crate) notes: Vec<String>,
    #[serde(skip)]
    diagnostics: Vec<Diagnostic>,
}

impl Status {
    /// The host's files that were left out, and why.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// A player in a [`Status`].
#[derive(Clone, Debug, Serialize)]
pub struct PlayerStatus {
    /// The player's number.
    pub player: i64,
    /// The player's Q value.
    pub q: f64,
    /// The short name of the player's race.
    pub name: String,
}

/// A stored ship in a [`Status`].
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredShipStatus {
    #[serde(flatten)]
    pub mark: Mark,
    /// Its hull's name.
    pub hull_name: String,
    /// The turn in which it was stored.
    pub since_turn: i64,
}

/// An entry of the build queue in a [`Status`].
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BuildStatus {
    /// The base that builds.
    pub base: i64,
    /// The player who gets the ship.
    pub owner: i64,
    /// The hull's number.
    pub hull: i64,
    /// The hull's name.
    pub hull_name: String,
}

impl Game {
    /// Reads the game without playing or writing anything.
    pub fn status(&self) -> Result<Status> {
        let Standing { turn, state } = Standing::read(&self.rules, &self.directory, &self.root)?;
        let (game, report) = (&turn.context.game, turn.report);
        let players = report.players.iter().map(|it| PlayerStatus {
            player: it.player,
            q: it.q,
            name: game.player_name(it.player),
        });
        let mut stored = Vec::new();
        for ship in &state.stored {
            let mut mark = ship.mark().clone();
            // A mark's own name is always in code page 437.
            mark.name = game.text(Table::Ship, &ship.image()?.record, "name");
            stored.push(StoredShipStatus {
                hull_name: game.hull_name(mark.hull),
                mark,
                since_turn: ship.since_turn,
            });
        }
        let queue = game.queue().into_iter().map(|entry| BuildStatus {
            base: entry.get("base"),
            owner: entry.get("owner"),
            hull: game.hull_of(&entry),
            hull_name: game.hull_name(game.hull_of(&entry)),
        });
        Ok(Status {
            turn: report.turn,
            already_run: report.already_run,
            average_q: report.average_q,
            players: players.collect(),
            stored,
            queue: queue.collect(),
            ships: game.ids(Table::Ship).chain(game.alien_ships()).count(),
            ship_limit: game.config.ship_limit(),
            notes: report.notes,
            diagnostics: report.diagnostics,
        })
    }

    /// How the Q value of a player from 1 to 11 comes about.
    pub fn explain_q(&self, player: i64) -> Result<Explanation> {
        let mut turn = Standing::read(&self.rules, &self.directory, &self.root)?.turn;
        let Some(element) = turn.element("player", player) else {
            let message = format!("there is no player {player}");
            return Err(Diagnostic::error("reference.element", message).into());
        };
        turn.world.explain(&element, "q")
    }
}
