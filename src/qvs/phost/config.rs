//! The settings of `pconfig.src` and `shiplist.txt` that an add-on needs.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::cost::Cost;
use crate::diagnostic::{Diagnostic, Place, SourceFile};
use crate::value::Value;

#[derive(Clone, Copy)]
enum Kind {
    Number(i64, i64),
    Flag,
    Price,
    Word(&'static [&'static str]),
}

/// Each key, what its values are, and its default. Every one is a list, whose last value fills the
/// rest.
const KEYS: [(&str, Kind, &str); 16] = [
    ("NumShips", Kind::Number(1, 999), "500"),
    (
        "PlayerRace",
        Kind::Number(1, 1000),
        "1,2,3,4,5,6,7,8,9,10,11",
    ),
    ("MapTruehullByPlayerRace", Kind::Flag, "No"),
    ("AllowWraparoundMap", Kind::Flag, "No"),
    (
        "WraparoundRectangle",
        Kind::Number(0, 10_000),
        "1000,1000,3000,3000",
    ),
    ("RecycleRate", Kind::Number(0, 100), "75"),
    ("MaximumFightersOnBase", Kind::Number(0, 32_767), "60"),
    ("MaximumDefenseOnBase", Kind::Number(0, 32_767), "200"),
    ("BaseFighterCost", Kind::Price, "T3 M2 $100"),
    ("ShipFighterCost", Kind::Price, "T3 M2 S5"),
    ("ExtMissionsStartAt", Kind::Number(0, 10_000), "20"),
    ("BuildQueue", Kind::Word(&["PAL", "PBP", "FIFO"]), "PAL"),
    ("AllowPriorityBuild", Kind::Flag, "Yes"),
    ("AllowShipCloning", Kind::Flag, "Yes"),
    ("ShipCloneCostRate", Kind::Number(0, 32_767), "200"),
    ("NumExperienceLevels", Kind::Number(0, 100), "0"),
];

#[derive(Clone)]
pub struct Config(BTreeMap<&'static str, Vec<Value>>);

/// By lower-case key: the value as written, and where.
type Written = HashMap<String, (String, Place)>;

impl Config {
    /// Reads both files. For PHost 3, `NumShips` is passed over, as that version does.
    pub fn parse(pconfig: &[u8], shiplist: &[u8], is_version_3: bool) -> Result<Self, Diagnostic> {
        let mut written = Written::new();
        collect("pconfig.src", pconfig, true, &mut written);
        collect("shiplist.txt", shiplist, false, &mut written);
        if is_version_3 {
            written.remove("numships");
        }
        let mut config = Self(BTreeMap::new());
        for (key, kind, default) in KEYS {
            let (text, place) = match follow(key, &written) {
                Some((text, place)) => (text, Some(place)),
                None => (default, None),
            };
            let Some(values) = kind.parse_list(text) else {
                let message = format!("`{key}` cannot be `{text}`: it takes {}", kind.describe());
                return Err(Diagnostic::error("game.config", message).at(place.cloned()));
            };
            config.0.insert(key, values);
        }
        if follow("ShipCloneCostRate", &written).is_none() {
            let rates = config.default_clone_cost_rates();
            config.0.insert("ShipCloneCostRate", rates);
        }
        if config
            .wraparound()
            .is_some_and(|[xs, ys]| xs.is_empty() || ys.is_empty())
        {
            let place = follow("WraparoundRectangle", &written).map(|(_, place)| place.clone());
            return Err(Diagnostic::error(
                "game.config",
                "`WraparoundRectangle` is x1,y1,x2,y2, and must have an area",
            )
            .at(place));
        }
        Ok(config)
    }

    /// By default, races 5 and 7 pay the highest possible rate for a clone.
    fn default_clone_cost_rates(&self) -> Vec<Value> {
        let rate = |player| match self.number("PlayerRace", player) {
            5 | 7 => Value::Integer(32_767),
            _ => Value::Integer(200),
        };
        (1..=11).map(rate).collect()
    }

    pub fn keys() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|(key, ..)| *key)
    }

    /// A key's value for a player, counted from 1.
    pub fn get(&self, key: &str, player: i64) -> Option<&Value> {
        let values = self.0.get(key)?;
        values
            .get(usize::try_from(player - 1).unwrap_or(0))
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
        let edge = |position| self.number("WraparoundRectangle", position);
        self.flag("AllowWraparoundMap")
            .then(|| [edge(1)..=edge(3) - 1, edge(2)..=edge(4) - 1])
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

/// Adds the settings in a file's `%PHOST` section. Of a repeated key, the first counts.
fn collect(name: &str, bytes: &[u8], starts_in_section: bool, written: &mut Written) {
    let file = SourceFile::new(name, &encoding_rs::WINDOWS_1252.decode(bytes).0);
    let mut in_section = starts_in_section;
    let mut start = 0;
    for line in file.text.split_inclusive('\n') {
        let content = line.split(['#', '\x1a']).next().unwrap_or_default().trim();
        if let Some(section) = content.strip_prefix('%') {
            in_section = section.trim().eq_ignore_ascii_case("phost");
        } else if in_section
            && !content.starts_with(';')
            && let Some((key, value)) = content.split_once('=')
        {
            let place = file.place(start..start + line.len());
            written
                .entry(key.trim().to_lowercase())
                .or_insert((value.trim().to_owned(), place));
        }
        start += line.len();
    }
}

/// A key's text, past any `$OtherKey`.
fn follow<'a>(key: &str, written: &'a Written) -> Option<(&'a str, &'a Place)> {
    let (text, place) = written.get(&key.to_lowercase())?;
    let mut text = text.as_str();
    // The bound ends a circle of keys that refer to each other.
    for _ in 0..9 {
        match referred_text(text, written) {
            Some(referred) => text = referred,
            None => break,
        }
    }
    Some((text, place))
}

/// For a text such as `$OtherKey`, that key's text or default.
fn referred_text<'a>(text: &str, written: &'a Written) -> Option<&'a str> {
    let other = text.strip_prefix('$')?.trim();
    if let Some((text, _)) = written.get(&other.to_lowercase()) {
        return Some(text);
    }
    let (.., default) = KEYS
        .iter()
        .find(|(key, ..)| key.eq_ignore_ascii_case(other))?;
    Some(default)
}

impl Kind {
    fn parse_list(self, text: &str) -> Option<Vec<Value>> {
        let separates = |c: char| c == ',' || (c.is_whitespace() && !matches!(self, Self::Price));
        let values: Vec<Value> = text
            .split(separates)
            .filter(|item| !item.is_empty())
            .map(|item| self.parse(item))
            .collect::<Option<_>>()?;
        (!values.is_empty()).then_some(values)
    }

    fn parse(self, item: &str) -> Option<Value> {
        let abbreviates = |word: &&str| word.starts_with(&item.to_uppercase());
        match self {
            Self::Number(min, max) => item
                .parse()
                .ok()
                .filter(|number| (min..=max).contains(number))
                .map(Value::Integer),
            Self::Flag => ["YES", "TRUE", "1", "NO", "FALSE", "0"]
                .iter()
                .position(abbreviates)
                .map(|position| (position < 3).into()),
            Self::Price => Cost::parse(item).map(Value::from),
            Self::Word(words) => words.iter().copied().find(abbreviates).map(Value::from),
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Number(min, max) => format!("numbers from {min} to {max}"),
            Self::Flag => "Yes or No".to_owned(),
            Self::Price => "costs such as `T3 M2 $100`".to_owned(),
            Self::Word(words) => words.join(" or "),
        }
    }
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
    fn names_a_bad_line(
        #[values(
            "NumShips = 1000",
            "NumShips =",
            "NumShips = $NumShips",
            "BuildQueue = LIFO",
            "WraparoundRectangle = 5,5,5,5"
        )]
        line: &str,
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
