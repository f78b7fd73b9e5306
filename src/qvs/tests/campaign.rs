//! Thirty turns of random orders, with a stand-in for PHost's building and combat.

use std::collections::{BTreeMap, BTreeSet};

use rstest::rstest;
use serde_json::json;

use super::support::*;
use crate::qvs::Report;
use crate::qvs::phost::{Game, Table};
use crate::qvs::scenario::sketch::{Patch, build_from_queue};
use crate::qvs::storage::disk::Disk;
use crate::qvs::storage::disk::Scratch;
use crate::random::{Purpose, Random};

const LIMIT: i64 = 24;
const PLANETS: i64 = 9;
const MISSIONS: [i64; 19] = [
    0, 0, 7, 8, 26, 666, 667, 668, 669, 670, 671, 672, 673, 674, 676, 677, 678, 679, 680,
];
const GOODS: [&str; 3] = ["tritanium", "duranium", "molybdenum"];

struct Host {
    random: Random,
    disk: Scratch<'static>,
    /// The owner of every ship that should exist, by its unique name.
    owners: BTreeMap<String, i64>,
    launched: usize,
}

impl Host {
    fn pick(&mut self, count: i64) -> i64 {
        self.random.below(count as u64) as i64
    }

    fn christen(&mut self, game: &mut Game, id: i64) {
        self.launched += 1;
        let (name, fuel) = (format!("Ship-{:03}", self.launched), 40 + self.pick(300));
        let record = game.record_mut(Table::Ship, id);
        Table::Ship.set(record, "name", name.as_str());
        let hull = if self.launched.is_multiple_of(3) {
            1
        } else {
            105
        };
        let arms = if self.launched.is_multiple_of(2) {
            [("bays", 2), ("launchers", 0)]
        } else {
            [("torpedo_type", 2), ("launchers", 1)]
        };
        [("fuel", fuel), ("money", 700), ("hull_type", hull)]
            .into_iter()
            .chain(arms)
            .for_each(|(key, value)| Table::Ship.set(record, key, value));
        self.owners
            .insert(name, game.number(Table::Ship, id, "owner"));
    }

    /// PHost's part of a turn before QVS: orders, new builds, conquest and combat.
    fn begin_turn(&mut self, game: &mut Game) {
        let ids: Vec<i64> = game.ids(Table::Ship).collect();
        let unlucky = 1 + game.turn() / 5 % 3;
        for &id in &ids {
            let (mission, target) = (
                MISSIONS[self.pick(19) as usize],
                ids[self.pick(ids.len() as i64) as usize],
            );
            let [x, y] = game.position(1 + self.pick(PLANETS));
            let orders = [
                ("mission", mission),
                ("intercept", target),
                ("tow", target),
                ("x", x),
                ("y", y),
            ];
            orders.into_iter().for_each(|(key, value)| {
                Table::Ship.set(game.record_mut(Table::Ship, id), key, value)
            });
            let owner = game.number(Table::Ship, id, "owner");
            if self.pick(8) == 0 {
                let line = format!(
                    "{} {} {id}",
                    1 + self.pick(9),
                    ["s", "s", "r"][self.pick(3) as usize]
                );
                self.disk.insert(&format!("plypri{owner}.lst"), line);
            }
            if self.pick(if owner == unlucky { 6 } else { 60 }) == 0 {
                self.owners
                    .remove(&Table::Ship.text(game.record(Table::Ship, id), "name"));
                game.clear_slot(id);
            }
        }
        let (conquered, conqueror) = (7 + self.pick(3), 1 + self.pick(3));
        Table::Planet.set(
            game.record_mut(Table::Planet, conquered),
            "owner",
            conqueror,
        );
        let idle =
            (1..=6).filter(|base| game.queue().iter().all(|entry| entry.get("base") != *base));
        let queue: Vec<_> = idle
            .map(|base| serde_json::from_value(json!({ "base": base })).unwrap())
            .collect();
        Patch {
            planets: &[],
            bases: &[],
            ships: &[],
            queue: &queue,
            ..Patch::default()
        }
        .apply(game, &Default::default())
        .unwrap();
    }

    fn account_for_ships(&mut self, before: &Game, report: &Report) {
        let gone = report
            .events
            .iter()
            .filter(|event| ["disassembled", "recycled"].contains(&event.code.as_str()));
        for event in gone {
            assert!(
                self.owners
                    .remove(
                        &Table::Ship.text(before.record(Table::Ship, event.ship.unwrap()), "name")
                    )
                    .is_some()
            );
        }
        assert_eq!(
            fleet(&self.disk),
            self.owners.keys().cloned().collect::<Vec<_>>()
        );
    }

    fn check_secrets(&self) {
        for (path, bytes) in self.disk.files() {
            let digits: String = path.chars().filter(char::is_ascii_digit).collect();
            let (Ok(player), false) = (digits.parse::<i64>(), path.contains("qvs-state")) else {
                continue;
            };
            let text = String::from_utf8_lossy(bytes);
            assert!(
                self.owners
                    .iter()
                    .all(|(name, owner)| *owner == player || !text.contains(name)),
                "{path}"
            );
        }
    }
}

/// Everything that a good is in: planets, cargo, ammunition, and the ships themselves.
fn stock(game: &Game, disk: &dyn Disk, good: &str) -> i64 {
    let of_ship = |record: &[u8]| {
        let number = |key| Table::Ship.number(record, key);
        let part = |table, kind, count| game.number(table, number(kind), good) * count;
        let parts = part(Table::Hull, "hull_type", 1)
            + part(Table::Engine, "engine_type", 2)
            + part(Table::Torpedo, "torpedo_type", number("launchers"));
        let round = if number("bays") > 0 {
            [3, 0, 2][GOODS.iter().position(|known| *known == good).unwrap()]
        } else {
            1
        };
        number(good) + parts + round * number("ammo")
    };
    let ships = game
        .ids(Table::Ship)
        .map(|id| of_ship(game.record(Table::Ship, id)))
        .chain(
            stored(disk)
                .into_iter()
                .map(|ship| of_ship(&ship.image().unwrap().record)),
        );
    ships
        .chain(
            game.ids(Table::Planet)
                .map(|id| game.number(Table::Planet, id, good)),
        )
        .sum()
}

/// Minerals and people, which no rule makes or destroys, and fuel, which is only burnt.
fn totals(disk: &dyn Disk) -> ([i64; 3], i64, i64) {
    let game = game_on(disk);
    let sum = |table, key| {
        game.ids(table)
            .map(|id| game.number(table, id, key))
            .sum::<i64>()
    };
    let stored_fuel: i64 = stored(disk)
        .iter()
        .map(|ship| Table::Ship.number(&ship.image().unwrap().record, "fuel"))
        .sum();
    (
        GOODS.map(|good| stock(&game, disk, good)),
        sum(Table::Planet, "clans") + sum(Table::Planet, "natives"),
        sum(Table::Planet, "fuel") + sum(Table::Ship, "fuel") + stored_fuel,
    )
}

/// Fuel as the turn's messages account for it.
fn burnt(report: &Report) -> i64 {
    let stated = report.events.iter().filter_map(|event| {
        event
            .text
            .split_once(" burnt ")?
            .1
            .split(' ')
            .next()?
            .parse::<i64>()
            .ok()
    });
    let triggers = report
        .events
        .iter()
        .filter(|event| event.mission == Some(679) && event.code == "folded")
        .count() as i64;
    stated.sum::<i64>() + 25 * triggers
}

fn check_references(before: &Game, after: &Game, report: &Report) {
    let name = |game: &Game, id| Table::Ship.text(game.record(Table::Ship, id), "name");
    let changed: BTreeSet<i64> = (1..=LIMIT)
        .filter(|&id| name(before, id) != name(after, id))
        .collect();
    for id in after.ids(Table::Ship) {
        let target = match after.number(Table::Ship, id, "mission") {
            7 => after.number(Table::Ship, id, "tow"),
            8 | 26 | 670 | 679 => after.number(Table::Ship, id, "intercept"),
            _ => continue,
        };
        assert!(!changed.contains(&target), "ship {id} still names {target}");
    }
    assert!(after.ids(Table::Ship).count() + report.granted.len() <= LIMIT as usize);
}

#[rstest]
fn every_ship_and_every_good_is_accounted_for(#[values(1, 2, 3, 4)] seed: u64) {
    let planet = |id: i64| {
        json!({
            "id": id, "owner": 1 + id % 3, "x": 2000 + 60 * id, "natives": 900, "mines": 60, "factories": 60, "defense": 60,
            "tritanium": 3000, "duranium": 3000, "molybdenum": 3000, "supplies": 9000, "money": 30_000,
        })
    };
    let mut game = sketched(json!({
        "config": { "NumShips": LIMIT, "PlayerRace": [9, 10, 11] },
        "planets": (1..=PLANETS).map(planet).collect::<Vec<_>>(),
        "bases": (1..=6).map(|id| json!({ "id": id })).collect::<Vec<_>>(),
        "ships": (1..=LIMIT).map(|id| json!({ "id": id, "owner": 1 + id / 18 + id / 23 })).collect::<Vec<_>>(),
    }));
    let mut host = Host {
        random: Random::new(seed, Purpose::Dice, 0),
        disk: Scratch::default(),
        owners: BTreeMap::new(),
        launched: 0,
    };
    (1..=LIMIT).for_each(|id| host.christen(&mut game, id));
    let mut seen = BTreeSet::new();
    for _ in 0..30 {
        host.begin_turn(&mut game);
        host.disk.insert_game(&game);
        let (minerals, people, fuel) = totals(&host.disk);
        let report = run(&mut host.disk);
        let mut after = game_on(&host.disk);

        host.account_for_ships(&game, &report);
        assert_eq!(
            totals(&host.disk),
            (minerals, people, fuel - burnt(&report))
        );
        check_references(&game, &after, &report);
        host.check_secrets();
        seen.extend(report.events.into_iter().map(|event| event.code));

        build_from_queue(&mut after, report.granted.len())
            .into_iter()
            .for_each(|id| host.christen(&mut after, id));
        after.begin_next_turn();
        game = after;
    }
    for event in [
        "swapped-out",
        "swapped-in",
        "disassembled",
        "folded",
        "ammo-made",
        "educated",
        "pay",
    ] {
        assert!(seen.contains(event), "no turn had `{event}`");
    }
}
