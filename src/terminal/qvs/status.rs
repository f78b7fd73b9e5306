//! `rulekeeper qvs status`

use serde_json::{Value as Json, json};

use crate::qvs::phost::Table;
use crate::qvs::{Game, Standing};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{HEADING, bar, styled, table};
use crate::workspace::plain;
use crate::{Diagnostic, Explanation};

/// A fleet's hull mass has a part for each ship.
const MOST_PARTS: usize = 8;

pub fn print(game: &Game, explain: Option<i64>, console: &mut Console) -> Ending {
    let mut standing = Standing::read(&game.rules, &game.directory, &game.root)?;
    let turn = &mut standing.turn;
    console.report(&turn.report.diagnostics);
    let status = Status::fine_if(!turn.report.diagnostics.iter().any(Diagnostic::is_error));
    if let Some(player) = explain.and_then(|player| turn.element("player", player)) {
        let mut explanation = turn.world.explain(&player, "q")?;
        console.data(&explanation);
        abridge(&mut explanation);
        console.line(plain(explanation).trim_end());
    } else {
        print_players(&standing, console);
        print_stored_ships(&standing, console);
        print_queue(&standing, console);
    }
    Ok(status)
}

fn print_players(standing: &Standing<'_>, console: &mut Console) {
    let report = &standing.turn.report;
    let game = &standing.turn.context.game;
    console.data(json!({
        "turn": report.turn,
        "alreadyRun": report.already_run,
        "averageQ": report.average_q,
        "players": report.players,
    }));
    let (ships, limit) = (game.ids(Table::Ship).count(), game.config.ship_limit());
    console.line(styled(
        HEADING,
        format!("Turn {}: {ships} of {limit} ships", report.turn),
    ));

    let highest = report
        .players
        .iter()
        .map(|player| player.q)
        .fold(f64::MIN_POSITIVE, f64::max);
    let row = |id: String, name: String, q: f64| [id, name, format!("{q:>8.1}"), bar(q / highest)];
    let mut rows = Vec::new();
    for player in &report.players {
        let name = game.player_name(player.player);
        rows.push(row(format!("{:>2}", player.player), name, player.q));
    }
    rows.push(row(String::new(), "average".to_owned(), report.average_q));
    console.line(table(rows));
}

fn print_stored_ships(standing: &Standing<'_>, console: &mut Console) {
    let stored = &standing.state.stored;
    let marks: Json = stored.iter().map(|ship| json!(ship.mark())).collect();
    console.data(json!({ "stored": marks }));
    console.line(styled(HEADING, format!("Stored ships: {}", stored.len())));
    let mut rows = Vec::new();
    for ship in stored {
        let mark = ship.mark();
        rows.push([
            format!("player {:>2}", mark.owner),
            format!("#{}", mark.id),
            mark.name.clone(),
            hull_name(standing, mark.hull),
            format!("since turn {}", ship.since_turn),
        ]);
    }
    if !rows.is_empty() {
        console.line(table(rows));
    }
}

fn print_queue(standing: &Standing<'_>, console: &mut Console) {
    let game = &standing.turn.context.game;
    let mut queue = Vec::new();
    let mut rows = Vec::new();
    for entry in &game.queue() {
        let (base, owner, hull) = (entry.get("base"), entry.get("owner"), game.hull_of(entry));
        queue.push(json!({ "base": base, "owner": owner, "hull": hull }));
        rows.push([
            format!("player {owner:>2}"),
            format!("base {base}"),
            hull_name(standing, hull),
        ]);
    }
    console.data(json!({ "queue": queue }));
    console.line(styled(HEADING, format!("Build queue: {}", rows.len())));
    if !rows.is_empty() {
        console.line(table(rows));
    }
}

fn hull_name(standing: &Standing<'_>, hull: i64) -> String {
    Table::Hull.text(standing.turn.context.game.record(Table::Hull, hull), "name")
}

fn abridge(explanation: &mut Explanation) {
    let more = explanation.parts.len().saturating_sub(MOST_PARTS);
    if more > 0 {
        explanation.parts.truncate(MOST_PARTS);
        explanation.reason = format!("{}, which read {more} more than these", explanation.reason);
    }
    if explanation.value.items().len() > MOST_PARTS {
        explanation.value = format!("{} entries", explanation.value.items().len()).into();
    }
    for part in &mut explanation.parts {
        abridge(part);
    }
}
