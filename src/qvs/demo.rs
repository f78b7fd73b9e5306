//! An invented game at the ship limit, with missions set.

use super::elements::to_world::values;
use super::phost::{PLANET_GOODS, PLAYERS};
use super::scenario::sketch::Sketch;
use crate::diagnostic::Result;
use crate::json::JsonLocation;
use crate::random::{Purpose, Random};
use crate::value::{Value, Values};

const GATE: i64 = 105;
const MAY_BE_EMPTY: [&str; 4] = ["mess.ext", "messpnt.ext", "shiplist.txt", "xterncmd.ext"];
const CLASSES: [&str; 5] = ["TENDER", "HAULER", "PICKET", "CRUISER", "CARRIER"];
const FAMILIES: [&str; 4] = ["WREN", "HERON", "OSPREY", "CONDOR"];
const SYLLABLES: [&str; 12] = [
    "an", "bel", "cor", "du", "el", "fen", "ga", "hal", "ir", "jo", "ka", "lum",
];

struct Inventor {
    random: Random,
    sketch: Sketch,
}

/// The files of an invented game that is at its limit of 100 to 999 `ships`, each with its name.
/// `share` is the percentage of ships that get a mission.
pub fn demo(ships: i64, share: i64, seed: u64) -> Result<Vec<(String, Vec<u8>)>> {
    let config = values([("NumShips", ships.into())]);
    let mut inventor = Inventor {
        random: Random::new(seed, Purpose::Dice, 0),
        sketch: Sketch {
            config,
            ..Sketch::default()
        },
    };
    (1..=GATE).for_each(|id| inventor.hull(id));
    (1..=500).for_each(|id| inventor.planet(id));
    PLAYERS.for_each(|player| inventor.bases(player));
    (1..=ships).for_each(|id| inventor.ship(id, ships, share));
    PLAYERS.for_each(|player| inventor.minefield(player));
    (1..=3).for_each(|id| inventor.storm(id));
    let game = inventor.sketch.game(&JsonLocation::default())?;
    // A table that the game does not have is a missing file, not an empty one.
    let files = game
        .files()
        .filter(|(name, bytes)| !bytes.is_empty() || MAY_BE_EMPTY.contains(name));
    Ok(files
        .map(|(name, bytes)| (name.to_owned(), bytes.to_vec()))
        .collect())
}

fn numbers<const N: usize>(pairs: [(&str, i64); N]) -> Values {
    values(pairs.map(|(key, number)| (key, number.into())))
}

/// Planets go round the players, and every twelfth is free.
fn planet_owner(id: i64) -> i64 {
    id % 12
}

impl Inventor {
    fn between(&mut self, least: i64, most: i64) -> i64 {
        least + self.random.below((most - least + 1) as u64) as i64
    }

    fn name(&mut self) -> Value {
        let name: String = (0..3)
            .map(|_| SYLLABLES[self.between(0, 11) as usize])
            .collect();
        format!("{}{}", name[..1].to_uppercase(), &name[1..]).into()
    }

    fn hull(&mut self, id: i64) {
        let (class, family) = (((id - 1) % 5) as usize, ((id - 1) / 5 % 4) as usize);
        let size = if id == GATE {
            20
        } else {
            (1 + class as i64) * (1 + family as i64)
        };
        let mut hull = numbers([
            ("id", id),
            ("mass", 20 + 25 * size),
            ("hold", 100 + 30 * size),
            ("tank", 200 + 20 * size),
            ("crew", 100 + 20 * size),
        ]);
        hull.extend(numbers([
            ("money", 40 * size),
            ("bays", if class == 4 && id != GATE { 4 } else { 0 }),
        ]));
        hull.insert(
            "name".to_owned(),
            if id == GATE {
                "FOLD GATE".to_owned()
            } else {
                format!("{} {}", FAMILIES[family], CLASSES[class])
            }
            .into(),
        );
        self.sketch.hulls.push(hull);
    }

    fn planet(&mut self, id: i64) {
        let owner = planet_owner(id);
        let (x, y) = (
            1050 + (id - 1) % 23 * 85 + self.between(0, 40),
            1050 + (id - 1) / 23 * 85 + self.between(0, 40),
        );
        let mut planet = numbers([
            ("id", id),
            ("owner", owner),
            ("x", x),
            ("y", y),
            ("clans", owner.min(1) * self.between(20, 900)),
        ]);
        let goods = PLANET_GOODS.map(|good| (good, self.between(100, 3000)));
        planet.extend(numbers(goods));
        planet
            .extend(numbers(["mines", "factories", "defense"].map(
                |structure| (structure, owner.min(1) * self.between(10, 90)),
            )));
        planet.extend(numbers([
            ("natives", self.between(0, 1) * self.between(100, 9000)),
            ("native_happiness", self.between(60, 95)),
        ]));
        planet.insert("name".to_owned(), self.name());
        self.sketch.planets.push(planet);
    }

    fn bases(&mut self, player: i64) {
        for id in (player..).step_by(12).take(5) {
            let entry = numbers([
                ("base", id),
                ("hull", self.between(1, 20)),
                ("beam_type", 3),
                ("beams", 2),
            ]);
            self.sketch.bases.push(numbers([("id", id)]));
            self.sketch.queue.push(entry);
        }
    }

    fn minefield(&mut self, player: i64) {
        let home = &self.sketch.planets[(player + 12 * (3 * player) - 1) as usize];
        let mut field = values(["x", "y", "owner"].map(|key| (key, home[key].clone())));
        field.extend(numbers([
            ("id", player),
            ("units", self.between(400, 6400)),
        ]));
        self.sketch.minefields.push(field);
    }

    fn storm(&mut self, id: i64) {
        let mut storm = numbers([
            ("id", id),
            ("x", self.between(1200, 2800)),
            ("y", self.between(1200, 2800)),
            ("radius", self.between(40, 160)),
            ("voltage", self.between(10, 120)),
            ("heading", self.between(0, 359)),
        ]);
        storm.insert("name".to_owned(), self.name());
        self.sketch.ion_storms.push(storm);
    }

    fn ship(&mut self, id: i64, ships: i64, share: i64) {
        // Each player has two gates. The low numbers have most of the other ships, so there is something to share out.
        let is_gate = id <= 22;
        let owner = if is_gate {
            (id + 1) / 2
        } else {
            self.between(1, 11).min(self.between(1, 11))
        };
        let has_mission = self.between(1, 100) <= share;
        let missions = [
            666, 667, 668, 669, 671, 672, 673, 674, 676, 677, 678, 679, 680,
        ];
        let mission = if is_gate {
            [680, 670][id as usize % 2]
        } else {
            missions[self.between(0, 12) as usize]
        };
        let home = match mission {
            _ if is_gate => 5 + id % 2,
            666 => 0,
            678 | 679 => 6,
            _ => self.between(0, 39),
        };
        let planet = self.sketch.planets[(owner + 12 * home - 1) as usize].clone();
        let hull = if is_gate {
            GATE
        } else if mission == 676 {
            5 * self.between(1, 4)
        } else {
            self.between(1, 20)
        };
        let target = match mission {
            670 => (id + 1).min(ships),
            679 => (2 * owner).min(ships),
            _ => self.between(0, 30),
        };
        let mut ship = numbers([
            ("id", id),
            ("owner", owner),
            ("hull_type", hull),
            ("fuel", self.between(120, 200)),
            ("money", self.between(0, 900)),
        ]);
        ship.extend(numbers([
            ("supplies", self.between(0, 60)),
            ("beam_type", self.between(1, 10)),
            ("beams", 2),
        ]));
        ship.extend(if hull % 5 == 0 {
            numbers([("bays", if is_gate { 0 } else { 4 })])
        } else {
            numbers([("torpedo_type", 4), ("launchers", 2)])
        });
        if has_mission || is_gate {
            ship.extend(numbers([("mission", mission), ("intercept", target)]));
        }
        ship.extend(values([
            ("name", self.name()),
            ("x", planet["x"].clone()),
            ("y", planet["y"].clone()),
        ]));
        self.sketch.ships.push(ship);
    }
}
