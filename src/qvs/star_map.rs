//! All that has a place in a game, for drawing.

use std::collections::BTreeSet;

use serde::Serialize;

use super::phost::{Game, PLAYERS, Table};
use super::report::Report;
use crate::Value;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct StarMap {
    /// The corners x1, y1, x2, y2 of a map that wraps around.
    wraparound: Option<[i64; 4]>,
    /// The names of players 1 to 11.
    player_names: Vec<String>,
    features: Vec<MapFeature>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
enum MapKind {
    Planet,
    /// A planet that has a starbase.
    Base,
    Ship,
    Minefield,
    Web,
    IonStorm,
    Wormhole,
    Ufo,
    /// What a script has reported to a client.
    Object,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct MapFeature {
    kind: MapKind,
    id: i64,
    name: String,
    /// A player's number, or 0.
    owner: i64,
    x: i64,
    y: i64,
    /// 0 for a point.
    radius: i64,
    /// Where a wormhole ends.
    end: Option<[i64; 2]>,
}

impl MapFeature {
    /// `number` gives a field by its name, and 0 for one that this kind lacks.
    fn new(kind: MapKind, id: i64, name: String, number: impl Fn(&str) -> i64) -> Self {
        Self {
            kind,
            id,
            name,
            owner: number("owner"),
            x: number("x"),
            y: number("y"),
            radius: number("radius"),
            end: None,
        }
    }

    fn of_record(game: &Game, table: Table, id: i64, record: &[u8]) -> Self {
        let number = |key: &str| table.number(record, key);
        let mut feature = Self::new(MapKind::Ship, id, game.text(table, record, "name"), number);
        match table {
            Table::Planet => {
                let has_base = game.exists(Table::Base, id);
                feature.kind = if has_base {
                    MapKind::Base
                } else {
                    MapKind::Planet
                };
                feature.name = game.planet_name(id);
                [feature.x, feature.y] = game.position(id);
            }
            Table::Minefield => {
                let is_web = game
                    .values(table, record)
                    .any(|(key, value)| key == "web" && value == true.into());
                feature.kind = if is_web {
                    MapKind::Web
                } else {
                    MapKind::Minefield
                };
                feature.radius = number("units").max(0).isqrt();
            }
            Table::IonStorm => {
                feature.kind = MapKind::IonStorm;
                feature.name = game.storm_name(id);
            }
            Table::Wormhole => {
                feature.kind = MapKind::Wormhole;
                [feature.x, feature.y] = ["start_x", "start_y"].map(number);
                feature.end = Some(["end_x", "end_y"].map(number));
            }
            Table::Ufo => feature.kind = MapKind::Ufo,
            _ => {}
        }
        feature
    }
}

impl StarMap {
    pub fn of(game: &Game, report: &Report) -> Self {
        let mut features = Vec::new();
        for table in Table::IN_SPACE {
            for (id, record) in game.objects(table) {
                features.push(MapFeature::of_record(game, table, id, &record));
            }
        }
        // Several players may be told of one object.
        let mut shown = BTreeSet::new();
        for record in report
            .records
            .iter()
            .filter(|record| record.kind == "object")
        {
            let number = |key: &str| {
                record
                    .fields
                    .get(key)
                    .and_then(Value::as_integer)
                    .unwrap_or(0)
            };
            let name = record
                .fields
                .get("name")
                .map(Value::to_string)
                .unwrap_or_default();
            if shown.insert((number("type_code"), number("id"))) {
                features.push(MapFeature::new(MapKind::Object, number("id"), name, number));
            }
        }
        let planets = game.ids(Table::Planet).map(|id| (Table::Planet, id));
        let ships = game.ids(Table::Ship).chain(game.alien_ships());
        for (table, id) in planets.chain(ships.map(|id| (Table::Ship, id))) {
            features.push(MapFeature::of_record(
                game,
                table,
                id,
                game.record(table, id),
            ));
        }
        let corners = game
            .config
            .wraparound()
            .map(|[xs, ys]| [*xs.start(), *ys.start(), xs.end() + 1, ys.end() + 1]);
        Self {
            wraparound: corners,
            player_names: PLAYERS.map(|player| game.player_name(player)).collect(),
            features,
        }
    }
}
