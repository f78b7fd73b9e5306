//! `rulekeeper qvs status`

use crate::qvs::{self, Game};
use crate::terminal::console::{Console, Ending, Status};
use crate::terminal::render::{HEADING, bar, styled, table};
use crate::workspace::plain;
use crate::{Diagnostic, Explanation};

/// A fleet's hull mass has a part for each ship.
const MOST_PARTS: usize = 8;

pub fn print(game: &Game, explain: Option<i64>, console: &mut Console) -> Ending {
    let status = game.status()?;
    console.report(status.diagnostics());
    if let Some(player) = explain {
        let mut explanation = game.explain_q(player)?;
        console.data(&explanation);
        abridge(&mut explanation);
        console.line(plain(explanation).trim_end());
    } else {
        console.data(&status);
        for note in &status.notes {
            console.line(plain(note));
        }
        print_players(&status, console);
        print_stored_ships(&status, console);
        print_queue(&status, console);
    }
    Ok(Status::fine_if(
        !status.diagnostics().iter().any(Diagnostic::is_error),
    ))
}

fn print_players(status: &qvs::Status, console: &mut Console) {
    let heading = format!(
        "Turn {}: {} of {} ships",
        status.turn, status.ships, status.ship_limit
    );
    console.line(styled(HEADING, heading));
    let values = status.players.iter().map(|player| player.q);
    let highest = values.fold(f64::MIN_POSITIVE, f64::max);
    let row = |id: String, name: &str, q: f64| {
        [id, name.to_owned(), format!("{q:>8.1}"), bar(q / highest)]
    };
    let mut rows = Vec::new();
    for player in &status.players {
        rows.push(row(format!("{:>2}", player.player), &player.name, player.q));
    }
    rows.push(row(String::new(), "average", status.average_q));
    console.line(table(rows));
}

fn print_stored_ships(status: &qvs::Status, console: &mut Console) {
    console.line(styled(
        HEADING,
        format!("Stored ships: {}", status.stored.len()),
    ));
    let mut rows = Vec::new();
    for ship in &status.stored {
        rows.push([
            format!("player {:>2}", ship.mark.owner),
            format!("#{}", ship.mark.id),
            ship.mark.name.clone(),
            ship.hull_name.clone(),
            format!("since turn {}", ship.since_turn),
        ]);
    }
    if !rows.is_empty() {
        console.line(table(rows));
    }
}

fn print_queue(status: &qvs::Status, console: &mut Console) {
    console.line(styled(
        HEADING,
        format!("Build queue: {}", status.queue.len()),
    ));
    let mut rows = Vec::new();
    for build in &status.queue {
        rows.push([
            format!("player {:>2}", build.owner),
            format!("base {}", build.base),
            build.hull_name.clone(),
        ]);
    }
    if !rows.is_empty() {
        console.line(table(rows));
    }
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
