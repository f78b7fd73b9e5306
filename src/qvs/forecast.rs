//! A game's Q values and planned swaps, from a turn that is played only in memory.

use serde::Serialize;

use super::directory::Game;
use super::disk::{Disk, Scratch};
use super::phost::{self, Table};
use super::run::{Standing, run};
use crate::Result;
use crate::view::DiagnosticView;

#[derive(Serialize)]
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
    diagnostics: Vec<DiagnosticView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Player {
    player: i64,
    name: String,
    q: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Ship {
    id: i64,
    name: String,
    player: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct StoredShip {
    #[serde(flatten)]
    ship: Ship,
    since_turn: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Build {
    base: i64,
    player: i64,
}

impl Forecast {
    pub fn of(
        Game {
            rules,
            directory,
            root,
        }: &mut Game,
    ) -> Result<Self> {
        let mut scratch = Scratch::over(directory);
        let report = run(rules, &mut scratch, root)?;
        let standing = Standing::read(rules, directory, root)?;
        let before = &standing.turn.context.game;
        let after = (&scratch as &dyn Disk).game(root)?;
        let players = report.players.iter().map(|it| Player {
            player: it.player,
            name: before.player_name(it.player),
            q: it.q,
        });
        let stored = standing.state.stored.iter().map(|stored| {
            let mark = stored.mark();
            StoredShip {
                ship: Ship {
                    id: mark.id,
                    name: mark.name.clone(),
                    player: mark.owner,
                },
                since_turn: stored.since_turn,
            }
        });
        Ok(Self {
            turn: report.turn,
            already_run: report.already_run,
            average_q: report.average_q,
            ships: before.ids(Table::Ship).count(),
            ship_limit: before.config.ship_limit(),
            players: players.collect(),
            swapped_out: ships(&report.swapped_out, before),
            disassembled: ships(&report.disassembled, before),
            swapped_in: ships(&report.swapped_in, &after),
            granted: builds(&report.granted, before),
            held: builds(&report.held, before),
            stored: stored.collect(),
            diagnostics: DiagnosticView::of_all(&report.diagnostics),
        })
    }
}

fn ships(ids: &[i64], game: &phost::Game) -> Vec<Ship> {
    let ships = ids.iter().map(|&id| Ship {
        id,
        name: Table::Ship.text(game.record(Table::Ship, id), "name"),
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
