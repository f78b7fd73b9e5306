//! A game described in JSON by only what matters, and a stand-in for PHost between its turns.

use serde::Deserialize;

use super::sketch_fields::{HOME, id_in, integer, write_fields};
use super::sketch_space::{Offer, apply_objects, apply_offers};
use crate::diagnostic::{Diagnostic, Result};
use crate::json::JsonLocation;
use crate::qvs::phost::{
    Charset, Config, Game, MOST_EXPERIENCE, QueueEntry, ShipImage, Table, blank_files,
};
use crate::value::{Value, Values};

/// A new game.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Sketch {
    /// The keys of `pconfig.src`.
    pub config: Values,
    pub hulls: Vec<Values>,
    pub planets: Vec<Values>,
    pub bases: Vec<Values>,
    pub ships: Vec<Values>,
    pub queue: Vec<Values>,
    pub minefields: Vec<Values>,
    pub ion_storms: Vec<Values>,
    pub wormholes: Vec<Values>,
    pub ufos: Vec<Values>,
    pub alliances: Vec<Offer>,
}

/// Changes to a game. A record with a new id is added, and a ship with owner 0 is destroyed.
#[derive(Default)]
pub struct Patch<'a> {
    pub planets: &'a [Values],
    pub bases: &'a [Values],
    pub ships: &'a [Values],
    /// Entries to append.
    pub queue: &'a [Values],
    /// In the order of `Table::IN_SPACE`.
    pub space: [&'a [Values]; 4],
    pub alliances: &'a [Offer],
}

impl Sketch {
    /// The game in the middle of turn 1.
    pub fn game(&self, location: &JsonLocation) -> Result<Game> {
        self.game_in(Charset::default(), location)
    }

    /// The same with its names in another character set.
    pub fn game_in(&self, charset: Charset, location: &JsonLocation) -> Result<Game> {
        let mut game = self.configured(&location.key("config"))?;
        game.charset = charset;
        game.begin_next_turn();
        apply_all(&mut game, Table::Hull, &self.hulls, &location.key("hulls"))?;
        let patch = Patch {
            planets: &self.planets,
            bases: &self.bases,
            ships: &self.ships,
            queue: &self.queue,
            space: [
                &self.minefields,
                &self.ion_storms,
                &self.wormholes,
                &self.ufos,
            ],
            alliances: &self.alliances,
        };
        patch.apply(&mut game, location)?;
        Ok(game)
    }

    /// An empty game with this configuration, in which a scenario may have no mistake.
    fn configured(&self, location: &JsonLocation) -> Result<Game, Diagnostic> {
        let mut pconfig = "% PHOST\n".to_owned();
        for (key, value) in &self.config {
            // PHost has keys that we do not know, but none so like one that we do.
            let distance =
                |known: &str| strsim::osa_distance(&key.to_lowercase(), &known.to_lowercase());
            if Config::keys().map(distance).min() == Some(1) {
                let finding =
                    Diagnostic::error("json.unknown-key", format!("PHost has no key `{key}`"));
                return Err(location
                    .key(key)
                    .mark_key(finding.suggest(key, Config::keys())));
            }
            let items: Vec<String> = value.one_or_many().iter().map(Value::to_string).collect();
            pconfig += &format!("{key} = {}\n", items.join(","));
        }
        let mut files = blank_files(&pconfig);
        let game = Game::read(|name, _| Ok(files.remove(name)));
        let game = game.map_err(|finding| location.mark(finding))?;
        match game.config.passed_over.first() {
            Some(finding) => Err(location.error(&finding.code, &finding.message)),
            None => Ok(game),
        }
    }
}

impl Patch<'_> {
    pub fn apply(&self, game: &mut Game, location: &JsonLocation) -> Result<(), Diagnostic> {
        apply_all(game, Table::Planet, self.planets, &location.key("planets"))?;
        apply_all(game, Table::Base, self.bases, &location.key("bases"))?;
        apply_all(game, Table::Ship, self.ships, &location.key("ships"))?;
        let keys = ["minefields", "ionStorms", "wormholes", "ufos"];
        for ((table, records), key) in Table::IN_SPACE.into_iter().zip(self.space).zip(keys) {
            apply_objects(game, table, records, &location.key(key))?;
        }
        apply_offers(game, self.alliances, &location.key("alliances"))?;
        let mut queue = game.queue();
        for (index, fields) in self.queue.iter().enumerate() {
            queue.push(order(game, fields, &location.key("queue").index(index))?);
        }
        game.set_queue(Vec::new(), queue);
        Ok(())
    }
}

fn apply_all(
    game: &mut Game,
    table: Table,
    records: &[Values],
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    for (index, fields) in records.iter().enumerate() {
        apply(game, table, fields, &location.index(index))?;
    }
    Ok(())
}

/// The numbers that a new record has unless it is given others.
fn defaults(game: &Game, table: Table, id: i64, fields: &Values) -> Vec<(&'static str, i64)> {
    match table {
        Table::Ship => vec![
            ("owner", 1),
            ("hull_type", 1),
            ("engine_type", 9),
            ("x", HOME),
            ("y", HOME),
            ("crew", 100),
        ],
        Table::Planet => {
            let is_owned = fields.get("owner") != Some(&0.into());
            let has_natives = fields
                .get("natives")
                .is_some_and(|natives| *natives != 0.into());
            vec![
                ("owner", 1),
                ("clans", if is_owned { 100 } else { 0 }),
                ("colonist_happiness", 80),
                ("native_happiness", 80),
                ("native_race", has_natives.into()),
                ("native_government", has_natives.into()),
            ]
        }
        Table::Base => vec![("owner", game.number(Table::Planet, id, "owner"))],
        _ => Vec::new(),
    }
}

fn apply(
    game: &mut Game,
    table: Table,
    fields: &Values,
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    // These keys are not in the record, but in other files.
    let (last, extra): (_, &[&str]) = match table {
        Table::Ship => (999, &["experience", "cloaked"]),
        Table::Planet => (game.count(table), &["x", "y", "name"]),
        Table::Base => (game.count(table), &[]),
        _ => (game.count(table), &["id"]),
    };
    let id = id_in(fields, "id", last, location)?;
    let is_new = !game.exists(table, id);
    if table == Table::Ship {
        game.extend_to(id);
    }
    let (defaults, charset) = (defaults(game, table, id, fields), game.charset);
    let record = game.record_mut(table, id);
    if is_new {
        for (key, value) in defaults {
            table.set(record, key, value);
        }
        table.set(record, "name", "Ship");
        table.set(record, "friendly_code", "000");
    }
    write_fields(table, record, fields, extra, charset, location)?;
    match table {
        Table::Ship => apply_to_ship(game, id, fields, location),
        Table::Planet => {
            let [x, y] = if is_new { [HOME; 2] } else { game.position(id) };
            let position = [
                integer(fields, "x", 0..=10_000, location)?.unwrap_or(x),
                integer(fields, "y", 0..=10_000, location)?.unwrap_or(y),
            ];
            let name = fields
                .get("name")
                .map_or_else(|| game.planet_name(id), Value::to_string);
            game.place_planet(id, position, &name);
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Brings the other files in line with a ship's record and with its further keys.
fn apply_to_ship(
    game: &mut Game,
    id: i64,
    fields: &Values,
    location: &JsonLocation,
) -> Result<(), Diagnostic> {
    if game.number(Table::Ship, id, "owner") == 0 {
        game.clear_slot(id);
        return Ok(());
    }
    game.update_position(id);
    if let Some(experience) = integer(fields, "experience", 0..=MOST_EXPERIENCE.into(), location)? {
        game.set_experience(id, experience as u32);
    }
    if let Some(cloaked) = fields.get("cloaked") {
        let wrong = || {
            location
                .key("cloaked")
                .error("scenario.form", "`cloaked` must be true or false")
        };
        game.set_cloaked(id, cloaked.as_bool().ok_or_else(wrong)?);
    }
    Ok(())
}

/// An entry for the queue. Unless `parts` is false, its base gets what it needs.
fn order(
    game: &mut Game,
    fields: &Values,
    location: &JsonLocation,
) -> Result<QueueEntry, Diagnostic> {
    let base = id_in(fields, "base", 500, location)?;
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
        .filter(|&id| game.number(Table::Ship, id, "owner") == 0)
        .take(count)
        .collect();
    let mut queue = game.queue();
    let built: Vec<_> = free.into_iter().zip(queue.clone()).collect();
    for (id, entry) in &built {
        let (hull, [x, y]) = (game.hull_of(entry).max(1), game.position(entry.get("base")));
        let mut record = vec![0; Table::Ship.record_size()];
        let parts = entry.ship_fields();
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
        game.fill_slot(*id, &ShipImage::new(record));
        if entry.get("clone") == 0 {
            change_stores(game, entry, -1);
        }
    }
    game.set_queue(Vec::new(), queue.split_off(built.len()));
    built.into_iter().map(|(id, _)| id).collect()
}
