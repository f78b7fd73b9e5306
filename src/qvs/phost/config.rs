//! The game's configuration, read as leniently as the PHost Development Kit reads it.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::config_file::{Assignment, assignments};
use super::config_keys::{KEYS, Key, Misfit, folded, read_by_looks};
use crate::diagnostic::{Diagnostic, shortened};
use crate::value::Value;

/// It ends a circle of keys that refer to each other.
const MOST_REFERENCES: usize = 9;

#[derive(Clone)]
pub struct Config {
    /// By folded key. Every value is a list, whose last entry fills the rest.
    values: Arc<HashMap<String, Vec<Value>>>,
    /// The valid x and the valid y, if the map wraps around.
    wraparound: Option<[RangeInclusive<i64>; 2]>,
    /// A warning for each line that could not be read.
    pub passed_over: Vec<Diagnostic>,
}

/// By folded key: the lines that set it, in order.
type Written<'a> = HashMap<String, Vec<&'a Assignment>>;

/// What a line's value means for its key.
fn read(key: &str, text: &str, written: &Written<'_>) -> Result<Vec<Value>, Misfit> {
    let mut text = text;
    for _ in 0..MOST_REFERENCES {
        // A cost may start with `$100`.
        let other = text.strip_prefix('$').map(str::trim);
        let Some(other) = other.filter(|other| other.starts_with(char::is_alphabetic)) else {
            return match Key::named(key) {
                Some(known) => known.read(text),
                None => read_by_looks(key, text),
            };
        };
        let first_line = written.get(&folded(other)).and_then(|lines| lines.first());
        match (first_line, Key::named(other)) {
            (Some(line), _) => text = &line.value,
            (None, Some(known)) => text = known.default,
            (None, None) => break,
        }
    }
    Err(Misfit::Unreadable(
        "after `$` the name of a key that has a value".to_owned(),
    ))
}

impl Config {
    /// Reads both files. Of a repeated key, the first line that can be read counts. For PHost 3,
    /// `NumShips` is passed over, as that version does.
    pub fn parse(pconfig: &[u8], shiplist: &[u8], is_version_3: bool) -> Result<Self, Diagnostic> {
        let mut lines = assignments("pconfig.src", pconfig, true);
        lines.extend(assignments("shiplist.txt", shiplist, false));
        lines.retain(|line| !is_version_3 || folded(&line.key) != "numships");
        let mut written = Written::new();
        for line in &lines {
            written.entry(folded(&line.key)).or_default().push(line);
        }

        let mut values = HashMap::new();
        let mut passed_over = Vec::new();
        let mut rectangle_line = None;
        for Assignment { key, value, place } in &lines {
            if values.contains_key(&folded(key)) {
                continue;
            }
            let cause = |wanted: String| {
                let value = shortened(value, 60);
                format!("`{key}` cannot be `{value}`: it takes {wanted}")
            };
            match read(key, value, &written) {
                Ok(read) => {
                    values.insert(folded(key), read);
                    if folded(key) == "wraparoundrectangle" {
                        rectangle_line = Some(place.clone());
                    }
                }
                Err(Misfit::Unreadable(wanted)) => passed_over
                    .push(Diagnostic::warning("game.config", cause(wanted)).at(place.clone())),
                Err(Misfit::OutOfRange(wanted)) => {
                    return Err(Diagnostic::error("game.config", cause(wanted)).at(place.clone()));
                }
            }
        }
        add_defaults(&mut values);

        let mut config = Self {
            values: Arc::new(values),
            wraparound: None,
            passed_over,
        };
        if config.flag("AllowWraparoundMap") {
            let [x1, y1, x2, y2] = [1, 2, 3, 4].map(|at| config.number("WraparoundRectangle", at));
            if x1 >= x2 || y1 >= y2 {
                let message = "`WraparoundRectangle` is x1,y1,x2,y2, and must have an area";
                return Err(Diagnostic::error("game.config", message).at(rectangle_line));
            }
            config.wraparound = Some([x1..=x2 - 1, y1..=y2 - 1]);
        }
        Ok(config)
    }

    /// The keys whose defaults are known.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|key| key.name)
    }

    /// All of a key's values; none if it has neither a line nor a known default.
    pub fn values(&self, key: &str) -> &[Value] {
        self.values.get(&folded(key)).map_or(&[], Vec::as_slice)
    }

    /// A key's value for a player, counted from 1.
    pub fn get(&self, key: &str, player: i64) -> Option<&Value> {
        // The first language is the host's.
        let first = if key.eq_ignore_ascii_case("Language") {
            0
        } else {
            1
        };
        let values = self.values(key);
        values
            .get(usize::try_from(player - first).unwrap_or(0))
            .or(values.last())
    }

    pub fn number(&self, key: &str, player: i64) -> i64 {
        self.get(key, player)
            .and_then(Value::as_integer)
            .unwrap_or(0)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.get(key, 1) == Some(&true.into())
    }

    pub fn ship_limit(&self) -> i64 {
        self.number("NumShips", 1)
    }

    /// The valid x and the valid y, if the map wraps around.
    pub fn wraparound(&self) -> Option<[RangeInclusive<i64>; 2]> {
        self.wraparound.clone()
    }

    pub fn distance(&self, from: [i64; 2], to: [i64; 2]) -> f64 {
        let wraparound = self.wraparound();
        let along = |axis: usize| {
            let direct = from[axis].abs_diff(to[axis]) as f64;
            let Some(edges) = &wraparound else {
                return direct;
            };
            let size = (edges[axis].end() - edges[axis].start() + 1) as f64;
            (direct % size).min(size - direct % size)
        };
        (along(0) * along(0) + along(1) * along(1)).sqrt()
    }

    /// Whether a base with a priority code is served wherever it stands in the queue.
    pub fn has_priority_builds(&self) -> bool {
        self.get("BuildQueue", 1) == Some(&"PBP".into()) && self.flag("AllowPriorityBuild")
    }

    /// The numbers of PHost's own extended missions.
    pub fn extended_missions(&self) -> RangeInclusive<i64> {
        let start = self.number("ExtMissionsStartAt", 1);
        start..=start + 20
    }

    /// Whether one of PHost's own missions has a ship's id as its intercept and as its tow
    /// parameter.
    pub fn references_of(&self, mission: i64) -> [bool; 2] {
        let extended = mission - self.extended_missions().start();
        let intercepts = mission == 8 || [6, 7, 8, 19, 20].contains(&extended);
        let tows = mission == 7;
        [intercepts, tows]
    }
}

/// A default may lean on a key that comes before it in the table.
fn add_defaults(values: &mut HashMap<String, Vec<Value>>) {
    for key in &KEYS {
        if values.contains_key(&folded(key.name)) {
            continue;
        }
        let default = match (key.name, key.default.strip_prefix('$')) {
            ("ShipCloneCostRate", _) => values.get("playerrace").map(|races| clone_rates(races)),
            (_, Some(other)) => values.get(&folded(other)).cloned(),
            (_, None) => key.read(key.default).ok(),
        };
        values.insert(folded(key.name), default.unwrap_or_default());
    }
}

/// By default, races 5 and 7 pay the highest possible rate for a clone.
fn clone_rates(races: &[Value]) -> Vec<Value> {
    let rate = |race: &Value| match race.as_integer() {
        Some(5 | 7) => Value::Integer(32_767),
        _ => Value::Integer(200),
    };
    races.iter().map(rate).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    use super::Config;

    #[rstest]
    #[case("numships = 999 # all\r\nNumShips = 600", "NumShips", json!(999))]
    #[case("% other\nNumShips = 123\n%PHOST\n; NumShips = 5", "NumShips", json!(500))]
    #[case("RecycleRate = 10 20,30", "RecycleRate", json!(30))]
    #[case("Mine = 40\nRecycleRate = $mine", "RecycleRate", json!(40))]
    #[case("AllowPriorityBuild = f", "AllowPriorityBuild", json!(false))]
    #[case("", "BuildQueue", json!("FIFO"))]
    #[case("BuildQueue = PBPs", "BuildQueue", json!("PBP"))]
    #[case("BuildQueue = pals", "BuildQueue", json!("PAL"))]
    #[case("% other\n% PHOST settings\nNumShips = 999", "NumShips", json!(999))]
    #[case("% phostly\nNumShips = 999", "NumShips", json!(500))]
    #[case("%\rNumShips = +999\x1a", "NumShips", json!(999))]
    #[case("AllowWraparoundMap = Allies", "AllowWraparoundMap", json!(true))]
    #[case("MapTruehullByPlayerRace = ext", "MapTruehullByPlayerRace", json!(true))]
    #[case("RecycleRate =\nRecycleRate = 5", "RecycleRate", json!(5))]
    #[case("CPNumMinefields = 800", "NumMinefields", json!(800))]
    #[case("MaximumMinefieldRadius = 90", "MaximumWebMinefieldRadius", json!(90))]
    #[case("GameName = Game #3, the long one", "gamename", json!("Game #3, the long one"))]
    #[case("ScanRange = 1 2, 3,4 5", "ScanRange", json!(4))]
    #[case("SensorRange = 9\nScanRange = $SensorRange", "ScanRange", json!(9))]
    #[case("CPEnableGive = External", "CPEnableGive", json!(true))]
    #[case("AllowHiss = f", "AllowHiss", json!(false))]
    #[case("Language = English, F", "Language", json!("F"))]
    #[case("WrmDisplacement = 1.5", "WrmDisplacement", json!(1.5))]
    #[case("", "ScanRange", json!(null))]
    #[case("ScanRange = 75 ; note", "ScanRange", json!(null))]
    #[case("PlayerRace = 1,2,3,7", "ShipCloneCostRate", json!(32_767))]
    #[case(
        "ShipFighterCost = T9, $5",
        "ShipFighterCost",
        json!({ "tritanium": 0, "duranium": 0, "molybdenum": 0, "supplies": 0, "money": 5 })
    )]
    fn gives_the_fourth_players_value(
        #[case] pconfig: &str,
        #[case] key: &str,
        #[case] expected: serde_json::Value,
    ) {
        let config = Config::parse(
            pconfig.as_bytes(),
            b"BuildQueue = PBP\n% phost\nBuildQueue = fifo",
            false,
        )
        .unwrap();
        assert_eq!(json!(config.get(key, 4)), expected);
    }

    #[rstest]
    #[case("NumShips =", "NumShips", json!(500))]
    #[case("NumShips = $NumShips", "NumShips", json!(500))]
    #[case("NumShips = $Nothing", "NumShips", json!(500))]
    #[case("NumShips = 999 999", "NumShips", json!(500))]
    #[case("RecycleRate = 50 ; note", "RecycleRate", json!(75))]
    #[case("BuildQueue = LIFO", "BuildQueue", json!("PAL"))]
    #[case("AllowPriorityBuild = Perhaps", "AllowPriorityBuild", json!(true))]
    #[case("WraparoundRectangle = 5,5", "WraparoundRectangle", json!(1000))]
    fn an_unreadable_line_is_noted_and_the_default_holds(
        #[case] line: &str,
        #[case] key: &str,
        #[case] default: serde_json::Value,
    ) {
        let config = Config::parse(format!("\n{line}").as_bytes(), b"", false).unwrap();
        assert_eq!(json!(config.get(key, 1)), default);
        let lines: Vec<_> = config
            .passed_over
            .iter()
            .map(|it| it.place.as_ref().unwrap().line())
            .collect();
        assert_eq!(lines, [2]);
    }

    #[rstest]
    fn names_a_line_that_stops_the_turn(
        #[values("NumShips = 1000", "WraparoundRectangle = 5,5,5,5")] line: &str,
    ) {
        let finding = Config::parse(
            format!("AllowWraparoundMap = Y\n{line}").as_bytes(),
            b"",
            false,
        )
        .err()
        .unwrap();
        assert!(
            finding.to_string().starts_with("pconfig.src:2:1"),
            "{finding}"
        );
    }
}
