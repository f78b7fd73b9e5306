//! A game's Q values and planned swaps, from a turn that is played only in memory.

use serde::Serialize;

use super::directory::Game;
use super::phost::{self, Table};
use super::run::{Standing, run};
use super::star_map::StarMap;
use super::storage::disk::{Disk, Scratch};
use crate::Result;
use crate::view::DiagnosticView;

/// What the turn would do, and a map of the game after it. It serialises to what the workbench's
/// Game page draws.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    turn: i64,
    already_run: bool,
    average_q: f64,
    ships: usize,
    ship_limit: i64,
    players: Vec<Player>,
    swapped_out: Vec<Ship>,
    disassembled: Vec<Ship>,
    swapped_in: Vec<Ship>,
    granted: Vec<Build>,
    held: Vec<Build>,
    stored: Vec<StoredShip>,
    map: StarMap,
    notes: Vec<String>,
    diagnostics: Vec<DiagnosticView>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Player {
    player: i64,
    name: String,
    q: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Ship {
    id: i64,
    name: String,
    player: i64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct StoredShip {
    #[serde(flatten)]
    ship: Ship,
    since_turn: i64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Build {
    base: i64,
    player: i64,
}

impl Game {
    /// Plays the turn in memory, and writes nothing.
    pub(crate) fn forecast(&mut self) -> Result<Forecast> {
        let status = self.status()?;
        let Self {
            rules,
            directory,
            root,
        } = self;
        let mut scratch = Scratch::over(directory);
        let report = run(rules, &mut scratch, root, None)?;
        let before = &Standing::read(rules, directory, root)?.turn.context.game;
        let mut after = (&scratch as &dyn Disk).game(root)?;
        after.charset = before.charset;
        let players = report.players.iter().map(|it| Player {
            player: it.player,
            name: before.player_name(it.player),
            q: it.q,
        });
        let stored = status.stored.into_iter().map(|ship| StoredShip {
            ship: Ship {
                id: ship.mark.id,
                name: ship.mark.name,
                player: ship.mark.owner,
            },
            since_turn: ship.since_turn,
        });
        let to_host = report.events.iter().filter(|event| event.player == 0);
        let said_to_host = to_host.map(|event| event.text.clone());
        Ok(Forecast {
            turn: report.turn,
            already_run: report.already_run,
            average_q: report.average_q,
            ships: status.ships,
            ship_limit: status.ship_limit,
            players: players.collect(),
            swapped_out: ships(&report.swapped_out, before),
            disassembled: ships(&report.disassembled, before),
            swapped_in: ships(&report.swapped_in, &after),
            granted: builds(&report.granted, before),
            held: builds(&report.held, before),
            stored: stored.collect(),
            map: StarMap::of(&after, &report),
            notes: report.notes.iter().cloned().chain(said_to_host).collect(),
            diagnostics: DiagnosticView::of_all(&report.diagnostics),
        })
    }
}

fn ships(ids: &[i64], game: &phost::Game) -> Vec<Ship> {
    let ships = ids.iter().map(|&id| Ship {
        id,
        name: game.text(Table::Ship, game.record(Table::Ship, id), "name"),
        player: game.number(Table::Ship, id, "owner"),
    });
    ships.collect()
}

fn builds(bases: &[i64], game: &phost::Game) -> Vec<Build> {
    let builds = bases.iter().map(|&base| Build {
        base,
        player: game.number(Table::Base, base, "owner"),
    });
    builds.collect()
}
