//! Small random games in which one mission, command or hook runs, written as scenarios for exploring.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::generator_addons::{PLANETS, SHIPS, add_space, runs_of_a_turn, x_of};
use super::sketch::Sketch;
use crate::diagnostic::Result;
use crate::explore::{Chance, Generator};
use crate::json::JsonLocation;
use crate::qvs::phost::{CARGO, PLANET_GOODS, PLAYERS, Stage};
use crate::qvs::program::command::Command;
use crate::qvs::program::declared::Program;
use crate::qvs::program::rule::AT_STAGE;
use crate::qvs::settings::{Setting, Settings};
use crate::value::{Value, Values};

const HULLS: i64 = 3;
const MOST_TURNS: usize = 3;

/// What a game needs for one mission, command or hook to run in it.
pub struct GameGenerator {
    path: String,
    /// `None` for a hook or a command.
    mission: Option<i64>,
    friendly_code: Option<String>,
    /// Those who may use it.
    players: Vec<i64>,
    /// The host's, with it turned on.
    settings: Values,
    /// Other values that its own settings allow.
    variations: Vec<(String, Value)>,
    /// The numbers of all missions, which other ships may have.
    all_missions: Vec<i64>,
    /// The commands that are on beside it, since one may prepare the ground for another.
    commands: Vec<Command>,
    /// The stages at which any hook that is on acts.
    stages: BTreeSet<Stage>,
}

/// `given` is the host's `qvs.json`.
pub fn generators(program: &Program, given: &Values) -> Result<Vec<GameGenerator>> {
    let game = Sketch::default().game(&JsonLocation::default())?;
    let file = Value::from(given.clone()).quoted();
    let settings = Settings::read(
        &program.settings,
        Some(file.as_bytes()),
        false,
        &mut Vec::new(),
    )?;
    let missions = program
        .rules
        .iter()
        .filter_map(|rule| rule.mission.as_ref());
    let all_missions: Vec<i64> = missions.map(|mission| mission.number).collect();
    let mut generators = Vec::new();
    for rule in &program.rules {
        let mission = rule.mission.as_ref();
        let may_use_it =
            |&player: &i64| mission.is_none_or(|mission| mission.allows(player, &game, &settings));
        let mut turned_on = given.clone();
        turned_on.extend(rule.switches().map(|name| (name.to_owned(), true.into())));
        let mut variations = Vec::new();
        for name in rule.own_settings() {
            let extremes = program
                .settings
                .get(name)
                .map(Setting::extremes)
                .unwrap_or_default();
            variations.extend(extremes.into_iter().map(|value| (name.clone(), value)));
        }
        let with_it = program.settings_of(&turned_on, &JsonLocation::default())?;
        let mut stages = BTreeSet::new();
        let mut commands = Vec::new();
        for other in program.rules.iter().filter(|other| other.is_on(&with_it)) {
            commands.extend(other.command.clone());
            if program.has_function(&other.path, AT_STAGE) {
                stages.extend(other.stages().unwrap_or_else(|| vec![Stage::FIRST]));
            }
        }
        generators.push(GameGenerator {
            commands,
            stages,
            path: rule.path.clone(),
            mission: mission.map(|mission| mission.number),
            friendly_code: mission
                .and_then(|mission| mission.friendly_code(&settings))
                .map(str::to_owned),
            players: PLAYERS.filter(may_use_it).collect(),
            settings: turned_on,
            variations,
            all_missions: all_missions.clone(),
        });
    }
    Ok(generators)
}

impl Generator for GameGenerator {
    fn script(&self) -> &str {
        &self.path
    }

    fn scenario(&self, chance: &mut Chance) -> Json {
        scenario(chance, self, &self.all_missions)
    }

    fn steps_key(&self) -> &str {
        "turns"
    }

    fn kept_keys(&self) -> &[&str] {
        &["allowRefusals"]
    }
}

struct Inventor<'a> {
    chance: &'a mut Chance,
    generator: &'a GameGenerator,
    /// The one who may use the mission, and another.
    players: [i64; 2],
}

/// `missions` are the numbers of all missions, which other ships may have.
fn scenario(chance: &mut Chance, generator: &GameGenerator, missions: &[i64]) -> Json {
    let first = chance
        .one_of(generator.players.iter().copied())
        .unwrap_or(1);
    let players = [first, 1 + (first + chance.below(10) as i64) % 11];
    let mut inventor = Inventor {
        chance,
        generator,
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
    let turn_count = 1 + inventor.chance.below(MOST_TURNS);
    let mut game = json!({ "hulls": hulls, "planets": planets, "bases": bases, "ships": ships });
    let mut settings = generator.settings.clone();
    if let Some((name, value)) = inventor.chance.one_of(&generator.variations)
        && inventor.chance.one_in(3)
    {
        settings.insert(name.clone(), value.clone());
    }
    add_space(inventor.chance, players, &mut game);
    let mut turns = Vec::new();
    for _ in 0..turn_count {
        turns.extend(runs_of_a_turn(
            inventor.chance,
            players,
            &generator.commands,
            &generator.stages,
        ));
    }
    json!({ "id": "", "settings": settings, "allowRefusals": true, "game": game, "turns": turns })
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
        let goods = PLANET_GOODS.map(|key| (key, 0, 20_000));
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
        planet["owner"] = if is_owned { self.owner() } else { 0 }.into();
        planet["x"] = x_of(id).into();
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
            ship[key] = amount.into();
            room -= amount;
        }
        ship["owner"] = self.owner().into();
        ship["hull_type"] = hull["id"].clone();
        ship["x"] = x_of(1 + self.chance.below(PLANETS as usize + 1) as i64).into();
        match (
            &self.generator.friendly_code,
            self.generator.mission.filter(|_| !self.chance.one_in(4)),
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
