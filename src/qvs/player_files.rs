//! The files that go to the players. Each holds only what its player may know.

use std::fmt::Write;

use super::elements::to_world::values;
use super::phost::{Game, PLAYERS, Table, UtilRecord};
use super::report::ClientRecord;
use super::settings::SEND_FILES;
use super::storage::disk::Disk;
use super::storage::state::{self, FORMAT, Note, Slots, State, StoredShip};
use super::turn::Turn;
use crate::diagnostic::Result;

const RULE_WIDTH: usize = 78;

/// A name and its contents.
type File = (String, Vec<u8>);

/// The files of all players who take part. A stage only keeps those about the stored ships current.
pub fn write(
    turn: &mut Turn<'_>,
    before: &State,
    after: &State,
    disk: &dyn Disk,
) -> Result<Vec<File>> {
    let context = turn.context.clone();
    let mut files = Vec::new();
    for player in PLAYERS {
        let stored = stored_ships(after, player);
        let mut own = Vec::new();
        if context.stage.is_none() {
            let has_q = turn
                .report
                .players
                .iter()
                .any(|other| other.player == player);
            if !context.game.takes_part(player) && !has_q {
                continue;
            }
            own.push(info_file(turn, player, disk)?);
            own.push((
                format!("swppri{player:02}.lst"),
                swap_list(turn, player)?.into_bytes(),
            ));
        } else if stored
            .iter()
            .map(StoredShip::mark)
            .eq(stored_ships(before, player).iter().map(StoredShip::mark))
        {
            continue;
        }
        own.push((
            format!("vsshps{player:02}.lst"),
            stored_list(&context.game, &stored)?.into_bytes(),
        ));
        let slots = Slots {
            format: FORMAT,
            player,
            turn: context.game.turn(),
            ships: stored,
        };
        own.push((format!("vslots.{player:02}"), state::write(&slots)));
        for (name, bytes) in own {
            if context.settings.is_on(SEND_FILES) {
                turn.report.records.push(as_record(player, &name, &bytes));
            }
            files.push((disk.name_of(&name)?, bytes));
        }
    }
    Ok(files)
}

/// What scripts keep on a ship is not for its owner's eyes.
fn stored_ships(state: &State, player: i64) -> Vec<StoredShip> {
    let own = state
        .stored
        .iter()
        .filter(|ship| ship.mark().owner == player);
    let without_kept = |ship: &StoredShip| {
        ship.with_note(Note {
            kept: Default::default(),
            ..ship.note.clone()
        })
    };
    own.map(without_kept).collect()
}

fn as_record(player: i64, name: &str, bytes: &[u8]) -> ClientRecord {
    // A record has room for eight characters before the dot.
    let name = name.replace("plyinfo", "plyinf");
    ClientRecord {
        player,
        kind: "file".to_owned(),
        encoded: UtilRecord::text_file(&name, bytes),
        fields: values([("name", name.into())]),
    }
}

fn info_file(turn: &mut Turn<'_>, player: i64, disk: &dyn Disk) -> Result<File> {
    let name = format!("plyinfo{player:02}.txt");
    let mut earlier = Vec::new();
    if turn.context.settings.get("appendPlyinfo").ok() != Some(&false.into()) {
        earlier = disk.find(&name)?.unwrap_or_default();
    }
    Ok((name, info_text(turn, player, earlier)?))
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
        for line in event.in_full().lines() {
            // Only the title of a section may start like one.
            let indent = if line.starts_with("==== ") { " " } else { "" };
            _ = writeln!(section, "{indent}{}", line.replace(char::is_control, " "));
        }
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
        let hull = context.game.hull_name(ship.integer("hull_type"));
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
        let record = ship.image()?.record;
        let (mark, mass) = (ship.mark(), game.total_mass(&record));
        let (hull, name, [x, y]) = (
            one_cell(&game.hull_name(mark.hull)),
            one_cell(&game.text(Table::Ship, &record, "name")),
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
