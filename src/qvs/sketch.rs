//! A game described in JSON by only what matters, and a stand-in for PHost between its turns.

use serde::Deserialize;

use super::phost::{Game, QueueEntry, ShipImage, Table, blank_files};
use crate::diagnostic::{Diagnostic, Result};
use crate::json::JsonLocation;
use crate::value::{Value, Values};

/// A new game.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Sketch {
    /// The keys of `pconfig.src`.
    #[serde(default)]
    pub config: Values,
    #[serde(default)]
    pub hulls: Vec<Values>,
    #[serde(default)]
    pub planets: Vec<Values>,
    #[serde(default)]
    pub bases: Vec<Values>,
    #[serde(default)]
    pub ships: Vec<Values>,
    #[serde(default)]
    pub queue: Vec<Values>,
}

/// Changes to a game. A record with a new id is added, and a ship with owner 0 is destroyed.
pub struct Patch<'a> {
    pub planets: &'a [Values],
    pub bases: &'a [Values],
    pub ships: &'a [Values],
    /// Entries to append.
    pub queue: &'a [Values],
}

const HOME: i64 = 2000;

impl Sketch {
    /// The game in the middle of turn 1.
    pub fn game(&self, location: &JsonLocation) -> Result<Game> {
        let as_written = |value: &Value| match value {
            Value::List(items) => items
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(","),
            other => other.to_string(),
        };
        let lines: String = self
            .config
            .iter()
            .map(|(key, value)| format!("{key} = {}\n", as_written(value)))
            .collect();
        if let Some(key) = self
            .config
            .keys()
            .find(|key| !super::phost::Config::keys().any(|known| known.eq_ignore_ascii_case(key)))
        {
            let finding =
                Diagnostic::error("json.unknown-key", format!("QVS does not read `{key}`"))
                    .suggest(key, super::phost::Config::keys());
            return Err(location.key("config").key(key).mark_key(finding).into());
        }
        let mut files = blank_files(&format!("% PHOST\n{lines}"));
        let mut game = Game::read(|name, _| Ok(files.remove(name)))
            .map_err(|finding| location.key("config").mark(finding))?;
        game.begin_next_turn();
        apply_all(&mut game, Table::Hull, &self.hulls, &location.key("hulls"))?;
        Patch {
            planets: &self.planets,
            bases: &self.bases,
            ships: &self.ships,
            queue: &self.queue,
        }
        .apply(&mut game, location)?;
        Ok(game)
    }
}

impl Patch<'_> {
    pub fn apply(&self, game: &mut Game, location: &JsonLocation) -> Result<(), Diagnostic> {
        apply_all(game, Table::Planet, self.planets, &location.key("planets"))?;
        apply_all(game, Table::Base, self.bases, &location.key("bases"))?;
        apply_all(game, Table::Ship, self.ships, &location.key("ships"))?;
        let entries = self
            .queue
            .iter()
            .enumerate()
            .map(|(index, fields)| order(game, fields, &location.key("queue").index(index)));
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        game.set_queue(Vec::new(), [game.queue(), entries].concat());
        Ok(())
    }
}

fn integer(
    fields: &Values,
    key: &str,
    allowed: std::ops::RangeInclusive<i64>,
    location: &JsonLocation,
) -> Result<Option<i64>, Diagnostic> {
    let wrong = || {
        location.key(key).error(
            "scenario.form",
            format!(
                "`{key}` must be an integer from {} to {}",
                allowed.start(),
                allowed.end()
            ),
        )
    };
    fields
        .get(key)
        .map(|value| {
            value
                .as_integer()
                .filter(|number| allowed.contains(number))
                .ok_or_else(wrong)
        })
        .transpose()
}

fn apply_all(
    game: &mut Game,
    table: Table,
    records: &[Values],
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    records
        .iter()
        .enumerate()
        .try_for_each(|(index, fields)| apply(game, table, fields, &location.index(index)))
}

fn apply(
    game: &mut Game,
    table: Table,
    fields: &Values,
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    let last = if table == Table::Ship {
        999
    } else {
        game.count(table)
    };
    let id = integer(fields, "id", 1..=last, location)?.ok_or_else(|| {
        location
            .key("id")
            .error("json.missing-key", "Required key `id` is missing")
    })?;
    let is_new = !game.exists(table, id);
    let (defaults, extra): (_, &[&str]) = match table {
        Table::Ship => (
            vec![
                ("owner", 1),
                ("hull_type", 1),
                ("engine_type", 9),
                ("x", HOME),
                ("y", HOME),
                ("crew", 100),
            ],
            &[],
        ),
        Table::Planet => {
            let clans = if fields.get("owner") == Some(&0.into()) {
                0
            } else {
                100
            };
            let natives = i64::from(
                fields
                    .get("natives")
                    .is_some_and(|natives| *natives != 0.into()),
            );
            let happy = [
                ("colonist_happiness", 80),
                ("native_happiness", 80),
                ("native_race", natives),
                ("native_government", natives),
            ];
            (
                [("owner", 1), ("clans", clans)]
                    .into_iter()
                    .chain(happy)
                    .collect(),
                &["x", "y", "name"],
            )
        }
        Table::Base => (
            vec![("owner", game.number(Table::Planet, id, "owner"))],
            &[],
        ),
        _ => (Vec::new(), &["id"]),
    };
    if table == Table::Ship {
        game.extend_to(id);
    }
    if table == Table::Planet && (is_new || extra.iter().any(|key| fields.contains_key(*key))) {
        let old = if is_new { [HOME; 2] } else { game.position(id) };
        let position = [
            integer(fields, "x", 0..=10_000, location)?.unwrap_or(old[0]),
            integer(fields, "y", 0..=10_000, location)?.unwrap_or(old[1]),
        ];
        game.place_planet(
            id,
            position,
            &fields
                .get("name")
                .map_or_else(|| game.planet_name(id), Value::to_string),
        );
    }
    let record = game.record_mut(table, id);
    if is_new {
        defaults
            .into_iter()
            .for_each(|(key, value)| table.set(record, key, value));
        table.set(record, "name", "Ship");
        table.set(record, "friendly_code", "000");
    }
    for (key, value) in fields
        .iter()
        .filter(|(key, _)| !extra.contains(&key.as_str()))
    {
        let known = || {
            table
                .fields()
                .iter()
                .map(|field| field.name.as_str())
                .chain(extra.iter().copied())
        };
        let unknown = || {
            location.key(key).mark_key(
                Diagnostic::error(
                    "json.unknown-key",
                    format!("a {} has no `{key}`", table.name()),
                )
                .suggest(key, known()),
            )
        };
        let misfit = || {
            location.key(key).error(
                "scenario.form",
                format!(
                    "{} does not fit a {}'s `{key}`",
                    value.quoted(),
                    table.name()
                ),
            )
        };
        table
            .field(key)
            .ok_or_else(unknown)?
            .set(record, value)
            .ok_or_else(misfit)?;
    }
    if table == Table::Ship {
        if game.exists(table, id) {
            game.update_position(id)
        } else {
            game.clear_slot(id)
        }
    }
    Ok(())
}

/// An entry for the queue. Unless `parts` is false, its base gets what it needs.
fn order(
    game: &mut Game,
    fields: &Values,
    location: &JsonLocation,
) -> Result<QueueEntry, Diagnostic> {
    let base = integer(fields, "base", 1..=500, location)?.ok_or_else(|| {
        location
            .key("base")
            .error("json.missing-key", "Required key `base` is missing")
    })?;
    let mut entry = QueueEntry::default();
    let defaults = [
        ("hull", 1),
        ("engine_type", 9),
        ("owner", game.number(Table::Base, base, "owner")),
    ];
    defaults
        .into_iter()
        .for_each(|(key, value)| _ = entry.set(key, value));
    for key in fields.keys().filter(|key| *key != "parts") {
        let unknown = || {
            Diagnostic::error("json.unknown-key", format!("a queue entry has no `{key}`"))
                .suggest(key, QueueEntry::WORDS)
        };
        entry
            .set(
                key,
                integer(fields, key, -1..=999, location)?.unwrap_or_default(),
            )
            .ok_or_else(|| location.key(key).mark_key(unknown()))?;
    }
    if entry.get("clone") == 0 && fields.get("parts") != Some(&false.into()) {
        change_stores(game, &entry, 1);
    }
    Ok(entry)
}

/// Adds an entry's parts to its base's stores, or takes them out.
fn change_stores(game: &mut Game, entry: &QueueEntry, sign: i64) {
    let engines = game.number(Table::Hull, game.hull_of(entry), "engines");
    let parts = [
        ("hulls", "hull", 1),
        ("engines", "engine_type", engines),
        ("beams", "beam_type", entry.get("beams")),
        ("launchers", "torpedo_type", entry.get("launchers")),
    ];
    for (store, kind, count) in parts {
        let (key, record) = (
            format!("{store}_{}", entry.get(kind)),
            game.record_mut(Table::Base, entry.get("base")),
        );
        Table::Base.set(
            record,
            &key,
            (Table::Base.number(record, &key) + sign * count).max(0),
        );
    }
}

/// Builds the queue's first `count` entries in the lowest free slots, as far as there are any.
pub fn build_from_queue(game: &mut Game, count: usize) -> Vec<i64> {
    let free: Vec<i64> = (1..=game.config.ship_limit())
        .filter(|&id| !game.exists(Table::Ship, id))
        .take(count)
        .collect();
    let mut queue = game.queue();
    let built: Vec<_> = free.into_iter().zip(queue.clone()).collect();
    for (id, entry) in &built {
        let (hull, [x, y]) = (game.hull_of(entry).max(1), game.position(entry.get("base")));
        let mut record = vec![0; Table::Ship.record_size()];
        let parts = [
            "owner",
            "engine_type",
            "beam_type",
            "beams",
            "torpedo_type",
            "launchers",
        ]
        .map(|key| (key, entry.get(key)));
        let from_hull = ["crew", "bays"].map(|key| (key, game.number(Table::Hull, hull, key)));
        parts
            .into_iter()
            .chain(from_hull)
            .chain([("hull_type", hull), ("x", x), ("y", y)])
            .for_each(|(key, value)| Table::Ship.set(&mut record, key, value));
        Table::Ship.set(
            &mut record,
            "name",
            format!(
                "{:.20}",
                Table::Hull.text(game.record(Table::Hull, hull), "name")
            ),
        );
        Table::Ship.set(
            &mut record,
            "friendly_code",
            format!("{:03}", (id * 37 + game.turn() * 101) % 1000),
        );
        game.fill_slot(
            *id,
            &ShipImage {
                record,
                experience: 0,
                functions: 0,
                level_functions: Vec::new(),
                forbids_remote_control: false,
            },
        );
        if entry.get("clone") == 0 {
            change_stores(game, entry, -1);
        }
    }
    game.set_queue(Vec::new(), queue.split_off(built.len()));
    built.into_iter().map(|(id, _)| id).collect()
}
