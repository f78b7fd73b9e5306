//! The objects in space and the alliances that a scenario describes.

use serde::Deserialize;

use super::sketch_fields::{HOME, id_in, write_fields};
use crate::qvs::phost::{ALLIANCE_LEVELS, Game, PLAYERS, Table};
use crate::qvs::primitives::TYPE_CODE;
use crate::value::Values;
use crate::{Diagnostic, JsonLocation};

/// One player's offer of an alliance to another.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Offer {
    from: i64,
    to: i64,
    /// Of `ships`, `planets`, `mines`, `combat` and `vision`.
    #[serde(default)]
    levels: Vec<String>,
    /// Levels that only count if the other side offers them too.
    #[serde(default)]
    conditional: Vec<String>,
    /// Whether it takes an earlier offer back.
    #[serde(default)]
    withdrawn: bool,
}

pub fn apply_offers(
    game: &mut Game,
    offers: &[Offer],
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    for (index, offer) in offers.iter().enumerate() {
        let location = location.index(index);
        let Offer { from, to, .. } = *offer;
        if !PLAYERS.contains(&from) || !PLAYERS.contains(&to) || from == to {
            return Err(location.error(
                "scenario.form",
                "`from` and `to` are two players from 1 to 11",
            ));
        }
        let levels = levels_named(&offer.levels, &location.key("levels"))?;
        let conditional = levels_named(&offer.conditional, &location.key("conditional"))?;
        if offer.withdrawn {
            game.withdraw_alliance(from, to);
        } else {
            game.offer_alliance(from, to, &levels, &conditional);
        }
    }
    Ok(())
}

fn levels_named(names: &[String], location: &JsonLocation) -> Result<Vec<usize>, Diagnostic> {
    let level = |name: &String| {
        let unknown = || {
            location.error(
                "scenario.form",
                format!("an alliance has no level `{name}`"),
            )
        };
        let level = ALLIANCE_LEVELS.iter().position(|known| known == name);
        level.ok_or_else(|| unknown().suggest(name, ALLIANCE_LEVELS))
    };
    names.iter().map(level).collect()
}

fn defaults(table: Table) -> &'static [(&'static str, i64)] {
    match table {
        Table::Minefield => &[("x", HOME), ("y", HOME), ("owner", 1), ("units", 100)],
        Table::IonStorm => &[("x", HOME), ("y", HOME), ("radius", 50), ("voltage", 50)],
        Table::Wormhole => &[
            ("start_x", HOME),
            ("start_y", HOME),
            ("end_x", 2500),
            ("end_y", HOME),
            ("mass", 1000),
        ],
        _ => &[
            ("x", HOME),
            ("y", HOME),
            ("colour", 15),
            ("planet_range", 5000),
            ("ship_range", 5000),
            ("type_code", TYPE_CODE),
        ],
    }
}

/// A record with a new id is added, and one whose sign of life is 0 is removed.
pub fn apply_objects(
    game: &mut Game,
    table: Table,
    records: &[Values],
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    if records.is_empty() {
        return Ok(());
    }
    let mut objects = game.objects(table);
    for (index, fields) in records.iter().enumerate() {
        let location = location.index(index);
        // A wormhole's id is its line, so there can be no gap.
        let last = match table {
            Table::Wormhole => (objects.len() as i64 + 1).min(game.last_object_id(table)),
            _ => game.last_object_id(table),
        };
        let id = id_in(fields, "id", last, &location)?;
        let is_new = !objects.contains_key(&id);
        let record = objects.entry(id).or_insert_with(|| table.blank_record());
        for (key, value) in defaults(table).iter().filter(|_| is_new) {
            table.set(record, key, *value);
        }
        let extra: &[&str] = if table == Table::IonStorm {
            &["id", "name"]
        } else {
            &["id"]
        };
        write_fields(table, record, fields, extra, game.charset, &location)?;
        if table == Table::Wormhole && is_new {
            aim_at_own_ends(record, fields);
        }
        if let Some(name) = fields.get("name").filter(|_| table == Table::IonStorm) {
            game.name_storm(id, &name.to_string());
        }
    }
    game.set_objects(table, objects);
    Ok(())
}

/// A wormhole stays where it is, unless it is given waypoints.
fn aim_at_own_ends(record: &mut [u8], fields: &Values) {
    for position in ["start_x", "start_y", "end_x", "end_y"] {
        let waypoint = position.replace('_', "_waypoint_");
        if !fields.contains_key(&waypoint) {
            let value = Table::Wormhole.number(record, position);
            Table::Wormhole.set(record, &waypoint, value);
        }
    }
}
