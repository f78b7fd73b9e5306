//! A PHost game's Q values and planned swaps, from a turn that is played only in memory.

use axum::http::StatusCode;
use serde_json::{Value as Json, json};

use super::reply::{Rejection, Reply, with_excerpts};
use super::request::Request;
use super::workbench::Workbench;
use crate::qvs::phost::{Game, Table};
use crate::qvs::{self, Disk, Scratch, Standing};
use crate::terminal::arguments::Format;
use crate::terminal::console::Console;
use crate::terminal::game_directory::open_game;

pub fn chart(workbench: &Workbench, _: &Request) -> Reply {
    let no_game = || {
        Rejection::new(
            StatusCode::NOT_FOUND,
            "the workbench was started without `--game`",
        )
    };
    let (gamedir, rootdir) = workbench.game.as_ref().ok_or_else(no_game)?;
    let (mut rules, directory, root) =
        open_game(gamedir, rootdir, &mut Console::new(Format::Json))?;
    let mut scratch = Scratch::over(&directory);
    let report = qvs::run(&mut rules, &mut scratch, &root)?;
    let (standing, after) = (
        Standing::read(&rules, &directory, &root)?,
        (&scratch as &dyn Disk).game(&root)?,
    );
    let before = &standing.turn.session.game;
    let ships = |ids: &[i64], game: &Game| {
        let name = |id| Table::Ship.text(game.record(Table::Ship, id), "name");
        ids.iter()
            .map(|&id| json!({ "id": id, "name": name(id), "player": game.number(Table::Ship, id, "owner") }))
            .collect::<Json>()
    };
    let builds = |bases: &[i64]| {
        bases
            .iter()
            .map(|&base| json!({ "base": base, "player": before.number(Table::Base, base, "owner") }))
            .collect::<Json>()
    };
    let players = report
        .players
        .iter()
        .map(|player| json!({ "player": player.player, "name": before.player_name(player.player), "q": player.q }));
    let stored = standing.state.stored.iter().map(|ship| {
        let mark = ship.mark();
        json!({ "id": mark.id, "name": mark.name, "player": mark.owner, "sinceTurn": ship.since_turn })
    });
    Ok(json!({
        "turn": report.turn,
        "alreadyRun": report.already_run,
        "averageQ": report.average_q,
        "ships": before.ids(Table::Ship).count(),
        "shipLimit": before.config.ship_limit(),
        "players": players.collect::<Json>(),
        "swappedOut": ships(&report.swapped_out, before),
        "disassembled": ships(&report.disassembled, before),
        "swappedIn": ships(&report.swapped_in, &after),
        "granted": builds(&report.granted),
        "held": builds(&report.held),
        "stored": stored.collect::<Json>(),
        "diagnostics": with_excerpts(&report.diagnostics),
    }))
}
