//! `rulekeeper qvs status`

use serde_json::json;

use super::console::{Console, Ending, Status};
use super::render::{HEADING, plain, styled, table};
use crate::diagnostic::Diagnostic;
use crate::engine::world::Explanation;
use crate::qvs::Standing;
use crate::qvs::phost::Table;

const LONGEST_BAR: f64 = 40.0;
/// A fleet's hull mass has a part for each ship.
const MOST_PARTS: usize = 8;

pub fn print(mut standing: Standing<'_>, explain: Option<i64>, console: &mut Console) -> Ending {
    let Standing { turn, state } = &mut standing;
    console.report(&turn.report.diagnostics);
    let status = Status::fine_if(!turn.report.diagnostics.iter().any(Diagnostic::is_error));
    if let Some(player) = explain.and_then(|player| turn.element("player", player)) {
        let mut explanation = turn.world.explain(&player, "q")?;
        console.data(&explanation);
        abridge(&mut explanation);
        console.line(plain(explanation).trim_end());
        return Ok(status);
    }
    let (report, game) = (&turn.report, &turn.session.game);
    let hull = |id| Table::Hull.text(game.record(Table::Hull, id), "name");
    let queue: Vec<_> = game
        .queue()
        .iter()
        .map(|entry| (entry.get("base"), entry.get("owner"), game.hull_of(entry)))
        .collect();
    console.data(json!({
        "turn": report.turn, "alreadyRun": report.already_run, "averageQ": report.average_q, "players": report.players,
        "stored": state.stored.iter().map(|ship| ship.mark()).collect::<Vec<_>>(),
        "queue": queue.iter().map(|(base, owner, hull)| json!({ "base": base, "owner": owner, "hull": hull })).collect::<Vec<_>>(),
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
    let row = |id: String, name: String, q: f64| {
        [
            id,
            name,
            format!("{q:>8.1}"),
            "█".repeat((q / highest * LONGEST_BAR).clamp(0.0, LONGEST_BAR).round() as usize),
        ]
    };
    let players = report.players.iter().map(|player| {
        row(
            format!("{:>2}", player.player),
            game.player_name(player.player),
            player.q,
        )
    });
    console.line(table(players.chain([row(
        String::new(),
        "average".to_owned(),
        report.average_q,
    )])));

    console.line(styled(
        HEADING,
        format!("Stored ships: {}", state.stored.len()),
    ));
    let stored = state.stored.iter().map(|ship| {
        let mark = ship.mark();
        [
            format!("player {:>2}", mark.owner),
            format!("#{}", mark.id),
            mark.name.clone(),
            hull(mark.hull),
            format!("since turn {}", ship.since_turn),
        ]
    });
    table(stored).lines().for_each(|line| console.line(line));
    console.line(styled(HEADING, format!("Build queue: {}", queue.len())));
    let builds = queue.iter().map(|(base, owner, id)| {
        [
            format!("player {owner:>2}"),
            format!("base {base}"),
            hull(*id),
        ]
    });
    table(builds).lines().for_each(|line| console.line(line));
    Ok(status)
}

fn abridge(explanation: &mut Explanation) {
    if let Some(more) = explanation
        .parts
        .len()
        .checked_sub(MOST_PARTS)
        .filter(|more| *more > 0)
    {
        explanation.parts.truncate(MOST_PARTS);
        explanation.reason += format!(", which read {more} more than these").as_str();
    }
    if explanation.value.items().len() > MOST_PARTS {
        explanation.value = format!("{} entries", explanation.value.items().len()).into();
    }
    explanation.parts.iter_mut().for_each(abridge);
}
