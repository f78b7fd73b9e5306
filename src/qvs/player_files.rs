//! The files that go to the players. Each holds only what its player may know.

use std::fmt::Write;

use super::disk::Disk;

use super::phost::{Game, PLAYERS, Table};
use super::state::{self, FORMAT, Note, Slots, State, StoredShip};
use super::to_world::values;
use super::turn::Turn;
use crate::diagnostic::Result;

const RULE_WIDTH: usize = 78;

/// The files of all players who take part, by name.
pub fn write(
    turn: &mut Turn<'_>,
    state: &State,
    disk: &dyn Disk,
) -> Result<Vec<(String, Vec<u8>)>> {
    let context = turn.context.clone();
    let mut files = Vec::new();
    for player in PLAYERS {
        if !context.game.takes_part(player)
            && turn
                .report
                .players
                .iter()
                .all(|other| other.player != player)
        {
            continue;
        }
        let info = disk.name_of(&format!("plyinfo{player:02}.txt"))?;
        let earlier = if context.settings.get("appendPlyinfo").ok() == Some(&false.into()) {
            None
        } else {
            disk.get(&info)?
        };
        files.push((info, info_text(turn, player, earlier.unwrap_or_default())?));
        let stored = state
            .stored
            .iter()
            .filter(|ship| ship.mark().owner == player);
        let ships = stored
            .map(|ship| {
                ship.with_note(Note {
                    kept: Default::default(),
                    ..ship.note.clone()
                })
            })
            .collect();
        let slots = Slots {
            format: FORMAT,
            player,
            turn: context.game.turn(),
            ships,
        };
        files.push((
            disk.name_of(&format!("swppri{player:02}.lst"))?,
            swap_list(turn, player)?.into_bytes(),
        ));
        files.push((
            disk.name_of(&format!("vsshps{player:02}.lst"))?,
            stored_list(&context.game, &slots.ships)?.into_bytes(),
        ));
        files.push((
            disk.name_of(&format!("vslots.{player:02}"))?,
            state::write(&slots),
        ));
    }
    Ok(files)
}

/// Adds this turn's section. A repeated turn replaces its own, and those after it.
fn info_text(turn: &mut Turn<'_>, player: i64, mut text: Vec<u8>) -> Result<Vec<u8>> {
    let number = turn.report.turn;
    let is_outdated = |line: &[u8]| {
        let title = line
            .strip_prefix(b"==== ")
            .and_then(|title| std::str::from_utf8(title).ok());
        title
            .and_then(|title| title.split(' ').next()?.parse::<i64>().ok())
            .is_some_and(|other| other >= number)
    };
    text.truncate(
        text.split_inclusive(|&byte| byte == b'\n')
            .take_while(|line| !is_outdated(line))
            .map(<[u8]>::len)
            .sum(),
    );
    let details = values([
        ("turn", number.into()),
        ("player", turn.context.game.player_name(player).into()),
    ]);
    let title = turn.render(player, "title", &details)?;
    let mut section = format!("==== {number} ==== {title}\n\n");
    for event in turn
        .report
        .events
        .iter()
        .filter(|event| event.player == player)
    {
        _ = writeln!(
            section,
            "{}",
            event.in_players_language.replace(char::is_control, " ")
        );
    }
    text.extend(section.bytes().chain([b'\n']));
    Ok(text)
}

fn swap_list(turn: &mut Turn<'_>, player: i64) -> Result<String> {
    let order = match turn.element("player", player) {
        Some(element) => turn.read(&element, "swap_order")?,
        None => Default::default(),
    };
    let context = turn.context.clone();
    let mut table = String::new();
    let mut csv = "PRI,UAP,ID,Type,Name,vMass\n".to_owned();
    for element in order.elements() {
        let mass = turn.read(element, "mass")?.to_string();
        let elements = turn.elements()?;
        let ship = elements.stored(element)?;
        // Whatever a replaced script lists, no other player's ship gets into this file.
        if ship.integer("owner") != player {
            continue;
        }
        let (priority, id) = (ship.integer("priority"), ship.integer("id"));
        let action = if ship.get("recycle").as_bool() == Some(true) {
            'r'
        } else {
            's'
        };
        let hull = hull_name(&context.game, ship.integer("hull_type"));
        let name = ship.get("name").to_string();
        let [hull_cell, name_cell] = [&hull, &name].map(|text| one_cell(text));
        _ = writeln!(
            table,
            "{priority:03} {action:>3} {id:>3} {hull_cell:<30} {name_cell:<20} {mass:>5}"
        );
        let [hull_cell, name_cell] = [&hull, &name].map(|text| text_cell(text));
        _ = writeln!(
            csv,
            "{priority},{action},{id},{hull_cell},{name_cell},{mass}"
        );
    }
    Ok(format!(
        "{table}{}\nPRI UAP  ID {:<30} {:<20} vMass\n\n{csv}",
        "-".repeat(RULE_WIDTH),
        "Type",
        "Name"
    ))
}

fn stored_list(game: &Game, ships: &[StoredShip]) -> Result<String> {
    let mut table = String::new();
    for ship in ships {
        let (mark, mass) = (ship.mark(), game.total_mass(&ship.image()?.record));
        let (hull, name, [x, y]) = (
            one_cell(&hull_name(game, mark.hull)),
            one_cell(&mark.name),
            mark.position,
        );
        _ = writeln!(
            table,
            "{:>3} {hull:<30} {name:<20} {mass:>5} {x:>5} {y:>5} {:>4}",
            mark.id, ship.since_turn
        );
    }
    Ok(format!(
        "{table}{}\n ID {:<30} {:<20} vMass     X     Y Turn\n",
        "-".repeat(RULE_WIDTH),
        "Type",
        "Name"
    ))
}

fn hull_name(game: &Game, hull: i64) -> String {
    Table::Hull.text(game.record(Table::Hull, hull), "name")
}

/// A spreadsheet that opens the whole file must not find the start of a cell inside a name.
fn one_cell(text: &str) -> String {
    text.replace([',', ';', '"'], " ")
}

/// Quoted, and marked as text unless it plainly is some, so that it is never a formula, a number or a date.
fn text_cell(text: &str) -> String {
    let mark = if text.is_empty() || text.starts_with(char::is_alphabetic) {
        ""
    } else {
        "'"
    };
    format!("\"{mark}{}\"", text.replace('"', "\"\"").replace(';', ","))
}
