//! The keys of `pconfig.src` whose values and defaults we know, and how a value is read.

use super::cost::Cost;
use crate::value::Value;

#[derive(Clone, Copy)]
enum Kind {
    Number(i64, i64),
    Flag,
    Price,
    Queue,
}

pub struct Key {
    pub name: &'static str,
    kind: Kind,
    /// How many values it takes.
    count: usize,
    pub default: &'static str,
}

const ONE: usize = 1;
/// Such a list may be shorter. Its last value then fills the rest.
const BY_PLAYER: usize = 11;

const fn key(name: &'static str, kind: Kind, count: usize, default: &'static str) -> Key {
    Key {
        name,
        kind,
        count,
        default,
    }
}

const WORD: Kind = Kind::Number(0, 32_767);

#[rustfmt::skip]
pub static KEYS: [Key; 26] = [
    key("NumShips", Kind::Number(1, 999), ONE, "500"),
    key("PlayerRace", Kind::Number(1, 1000), BY_PLAYER, "1,2,3,4,5,6,7,8,9,10,11"),
    key("MapTruehullByPlayerRace", Kind::Flag, ONE, "No"),
    key("AllowWraparoundMap", Kind::Flag, ONE, "No"),
    key("WraparoundRectangle", Kind::Number(0, 10_000), 4, "1000,1000,3000,3000"),
    key("RecycleRate", Kind::Number(0, 100), BY_PLAYER, "75"),
    key("MaximumFightersOnBase", WORD, BY_PLAYER, "60"),
    key("MaximumDefenseOnBase", WORD, BY_PLAYER, "200"),
    key("BaseFighterCost", Kind::Price, BY_PLAYER, "T3 M2 $100"),
    key("ShipFighterCost", Kind::Price, BY_PLAYER, "T3 M2 S5"),
    key("AllowExtendedMissions", Kind::Flag, BY_PLAYER, "Yes"),
    key("ExtMissionsStartAt", Kind::Number(0, 10_000), ONE, "20"),
    key("BuildQueue", Kind::Queue, ONE, "PAL"),
    key("AllowPriorityBuild", Kind::Flag, BY_PLAYER, "Yes"),
    key("AllowShipCloning", Kind::Flag, BY_PLAYER, "Yes"),
    key("ShipCloneCostRate", WORD, BY_PLAYER, "200"),
    key("NumExperienceLevels", Kind::Number(0, 100), ONE, "0"),
    key("CPEnableRemote", Kind::Flag, ONE, "Yes"),
    key("AllowMinefields", Kind::Flag, ONE, "Yes"),
    key("AllowWebMines", Kind::Flag, ONE, "$AllowMinefields"),
    key("NumMinefields", WORD, ONE, "500"),
    key("MaximumMinefieldsPerPlayer", WORD, BY_PLAYER, "10000"),
    key("MaximumMinefieldRadius", WORD, BY_PLAYER, "150"),
    key("MaximumWebMinefieldRadius", WORD, BY_PLAYER, "$MaximumMinefieldRadius"),
    key("AllowWormholes", Kind::Flag, ONE, "Yes"),
    key("WormholeUFOsStartAt", WORD, ONE, "51"),
];

/// The form in which keys are compared: in lower case, and by their newer name.
pub fn folded(name: &str) -> String {
    let name = name.to_lowercase();
    match name.as_str() {
        "cpnumminefields" => "numminefields".to_owned(),
        _ => name,
    }
}

/// Why a value cannot be used, in words.
pub enum Misfit {
    /// The Development Kit passes over the line.
    Unreadable(String),
    /// The Development Kit stops.
    OutOfRange(String),
}

impl Key {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = folded(name);
        KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&name))
    }

    pub fn read(&self, text: &str) -> Result<Vec<Value>, Misfit> {
        let items = items_of(text, !matches!(self.kind, Kind::Price));
        let values: Option<Vec<Value>> = items.iter().map(|item| self.kind.read(item)).collect();
        let is_whole = |values: &Vec<Value>| match self.count {
            BY_PLAYER => (1..=BY_PLAYER).contains(&values.len()),
            count => values.len() == count,
        };
        let Some(values) = values.filter(is_whole) else {
            return Err(Misfit::Unreadable(self.wanted()));
        };
        if let Kind::Number(least, most) = self.kind
            && values
                .iter()
                .filter_map(Value::as_integer)
                .any(|it| it < least || it > most)
        {
            return Err(Misfit::OutOfRange(self.wanted()));
        }
        Ok(values)
    }

    fn wanted(&self) -> String {
        let each = match self.kind {
            Kind::Number(least, most) => format!("a number from {least} to {most}"),
            Kind::Flag => "Yes or No".to_owned(),
            Kind::Price => "a cost such as `T3 M2 $100`".to_owned(),
            Kind::Queue => "PAL, PBP or FIFO".to_owned(),
        };
        match self.count {
            ONE => each,
            BY_PLAYER => format!("{each}, or up to 11 of those"),
            count => format!("{count} times {each}"),
        }
    }
}

impl Kind {
    fn read(self, item: &str) -> Option<Value> {
        let abbreviates = |word: &&str| word.starts_with(&item.to_uppercase());
        match self {
            Self::Number(..) => item.parse().ok().map(Value::Integer),
            Self::Flag if YES.iter().chain(&["1"]).any(abbreviates) => Some(true.into()),
            Self::Flag => NO
                .iter()
                .chain(&["0"])
                .any(abbreviates)
                .then(|| false.into()),
            Self::Price => Cost::parse(item).map(Value::from),
            Self::Queue => {
                let word = ["PALS", "PBPS", "FIFO"].into_iter().find(abbreviates)?;
                Some(word.trim_end_matches('S').into())
            }
        }
    }
}

const YES: [&str; 4] = ["YES", "TRUE", "ALLIES", "EXTERNAL"];
const NO: [&str; 2] = ["NO", "FALSE"];

fn items_of(text: &str, blanks_divide: bool) -> Vec<&str> {
    let items = text.split(|c: char| c == ',' || (blanks_divide && c.is_whitespace()));
    items
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .collect()
}

/// The values of a key that we do not know, by how they look.
pub fn read_by_looks(name: &str, text: &str) -> Result<Vec<Value>, Misfit> {
    let name = folded(name);
    if name == "gamename" {
        return Ok(vec![text.into()]);
    }
    let words = items_of(text, true);
    if words.is_empty() || text.contains(';') {
        return Err(Misfit::Unreadable(
            "a value, and a comment only after `#`".to_owned(),
        ));
    }
    // A lone `F` or `E` may also be a language.
    let is_flag = |word: &str| {
        let mut spellings = YES.iter().chain(&NO).chain(&["Y", "N"]);
        spellings.any(|known| known.eq_ignore_ascii_case(word))
            || name.starts_with("allow")
            || name.starts_with("cpenable")
    };
    let plain = |word: &&str| match (word.parse::<i64>(), word.parse::<f64>()) {
        (Ok(integer), _) => Some(Value::from(integer)),
        (_, Ok(number)) if number.is_finite() => Some(number.into()),
        _ => Kind::Flag.read(word).filter(|_| is_flag(word)),
    };
    if let Some(values) = words.iter().map(plain).collect() {
        return Ok(values);
    }
    let cost_or_text = |item: &str| {
        let cost = Kind::Price.read(item).filter(|_| name.contains("cost"));
        cost.unwrap_or_else(|| item.into())
    };
    Ok(items_of(text, false)
        .into_iter()
        .map(cost_or_text)
        .collect())
}
