//! Small random games in which one mission or hook runs, written as scenarios.

use serde_json::{Map, Value as Json, json};

use super::chance::Chance;
use crate::qvs::Trial;

const PLANETS: i64 = 4;
const SHIPS: i64 = 10;
const HULLS: i64 = 3;
const MOST_TURNS: usize = 3;
const CARGO: [&str; 6] = [
    "tritanium",
    "duranium",
    "molybdenum",
    "supplies",
    "clans",
    "ammo",
];

struct Inventor<'a> {
    chance: Chance,
    trial: &'a Trial,
    /// The one who may use the mission, and another.
    players: [i64; 2],
}

/// `missions` are the numbers of all missions, which other ships may have.
pub fn scenario(mut chance: Chance, trial: &Trial, missions: &[i64]) -> Json {
    let first = chance.one_of(trial.players.iter().copied()).unwrap_or(1);
    let players = [first, 1 + (first + chance.below(10) as i64) % 11];
    let mut inventor = Inventor {
        chance,
        trial,
        players,
    };
    let hulls: Vec<Json> = (1..=HULLS).map(|id| inventor.hull(id)).collect();
    let planets: Vec<Json> = (1..=PLANETS).map(|id| inventor.planet(id)).collect();
    let with_base = planets
        .iter()
        .filter(|planet| planet["owner"] != 0 && inventor.chance.one_in(2));
    let bases: Vec<Json> = with_base
        .map(|planet| json!({ "id": planet["id"] }))
        .collect();
    let ships: Vec<Json> = (1..=SHIPS)
        .map(|id| inventor.ship(id, &hulls, missions))
        .collect();
    let turns = vec![json!({}); 1 + inventor.chance.below(MOST_TURNS)];
    let game = json!({ "hulls": hulls, "planets": planets, "bases": bases, "ships": ships });
    let mut settings = trial.settings.clone();
    settings.extend(
        inventor
            .chance
            .one_of(&trial.variations)
            .filter(|_| inventor.chance.one_in(3))
            .cloned(),
    );
    json!({ "id": "", "settings": settings, "allowRefusals": true, "game": game, "turns": turns })
}

/// The place of a planet, or empty space for a higher number.
fn x_of(place: i64) -> i64 {
    2000 + 40 * (place - 1)
}

impl Inventor<'_> {
    fn record(&mut self, id: i64, ranges: &[(&str, i64, i64)]) -> Json {
        let numbers = ranges
            .iter()
            .map(|&(key, least, most)| (key.to_owned(), self.chance.between(least, most).into()));
        [("id".to_owned(), id.into())]
            .into_iter()
            .chain(numbers)
            .collect::<Map<_, _>>()
            .into()
    }

    fn owner(&mut self) -> i64 {
        self.players[usize::from(self.chance.one_in(4))]
    }

    fn hull(&mut self, id: i64) -> Json {
        self.record(
            id,
            &[
                ("mass", 1, 990),
                ("hold", 0, 2600),
                ("tank", 0, 1200),
                ("crew", 1, 2000),
                ("engines", 1, 6),
                ("money", 0, 2000),
            ],
        )
    }

    fn planet(&mut self, id: i64) -> Json {
        let goods = [
            "fuel",
            "tritanium",
            "duranium",
            "molybdenum",
            "supplies",
            "money",
        ]
        .map(|key| (key, 0, 20_000));
        let colony = [
            ("clans", 1, 5000),
            ("mines", 0, 200),
            ("factories", 0, 100),
            ("defense", 0, 50),
            ("colonist_happiness", -50, 100),
        ];
        let natives = [
            ("natives", 1, 90_000),
            ("native_race", 1, 9),
            ("native_government", 1, 9),
            ("native_happiness", -50, 100),
        ];
        let (is_owned, has_natives) = (!self.chance.one_in(4), self.chance.one_in(2));
        let ranges = [
            &[("temperature", 0, 100)][..],
            &goods,
            if is_owned { &colony } else { &[] },
            if has_natives { &natives } else { &[] },
        ];
        let mut planet = self.record(id, &ranges.concat());
        (planet["owner"], planet["x"]) = (
            if is_owned { self.owner() } else { 0 }.into(),
            x_of(id).into(),
        );
        planet
    }

    fn ship(&mut self, id: i64, hulls: &[Json], missions: &[i64]) -> Json {
        let hull = &hulls[self.chance.below(hulls.len())];
        let of_hull = |key: &str| hull[key].as_i64().unwrap_or(0);
        let state = [
            ("fuel", 0, of_hull("tank")),
            ("crew", 1, of_hull("crew")),
            ("damage", 0, 99),
            ("money", 0, 10_000),
            ("warp", 0, 9),
        ];
        let arms: &[_] = match self.chance.below(3) {
            0 => &[],
            1 => &[("bays", 1, 10), ("beam_type", 1, 10), ("beams", 1, 10)],
            _ => &[("torpedo_type", 1, 10), ("launchers", 1, 10)],
        };
        // A parameter is an amount as often as it is the id of something near.
        let parameters = ["intercept", "tow"].map(|key| {
            (
                key,
                0,
                if self.chance.one_in(2) {
                    SHIPS + 1
                } else {
                    10_000
                },
            )
        });
        let mut ship = self.record(
            id,
            &[&state[..], arms, &parameters, &[("engine_type", 1, 9)]].concat(),
        );
        let mut room = of_hull("hold");
        for key in self
            .chance
            .shuffled(CARGO.to_vec())
            .into_iter()
            .filter(|key| *key != "ammo" || !arms.is_empty())
            .take(3)
        {
            let amount = self.chance.between(0, room);
            (ship[key], room) = (amount.into(), room - amount);
        }
        (ship["owner"], ship["hull_type"]) = (self.owner().into(), hull["id"].clone());
        ship["x"] = x_of(1 + self.chance.below(PLANETS as usize + 1) as i64).into();
        match (
            &self.trial.friendly_code,
            self.trial.mission.filter(|_| !self.chance.one_in(4)),
        ) {
            (Some(code), Some(_)) if self.chance.one_in(3) => {
                ship["friendly_code"] = code.as_str().into()
            }
            (_, own) => {
                ship["mission"] = own
                    .or_else(|| self.chance.one_of(missions.iter().copied()))
                    .unwrap_or(0)
                    .into()
            }
        }
        ship
    }
}
