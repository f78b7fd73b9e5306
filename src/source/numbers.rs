//! Numbers as spreadsheets write them, in any of their languages.

use serde::Deserialize;

use crate::value::Value;

/// Spaces and apostrophes, which only ever group thousands.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\u{2019}', '\''];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// What a cell's text may mean.
pub enum Reading {
    NoNumber,
    /// It has no mark, or one that can only be read in one way, which shows the decimal mark.
    Sure(Value, Option<DecimalMark>),
    /// Such as `1.000`, with the mark that it has.
    Ambiguous(DecimalMark),
}

impl DecimalMark {
    /// The number that a text is where this is the decimal mark, and the other may group thousands.
    pub fn read(self, text: &str) -> Option<Value> {
        let (decimal, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let text = text.replace(['\u{2212}', '\u{2013}'], "-");
        let (whole, fraction) = text.split_at(text.find(decimal).unwrap_or(text.len()));
        let groups: Vec<&str> = whole
            .split(|mark| mark == other || GROUPING.contains(&mark))
            .collect();
        if let [first, later @ ..] = &groups[..]
            && !later.is_empty()
        {
            let first = first.trim_start_matches(['-', '+']);
            let is_grouped = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && later.iter().all(|group| group.len() == 3);
            if !is_grouped {
                return None;
            }
        }
        let plain = groups.concat() + fraction.replacen(decimal, ".", 1).as_str();
        if let Ok(integer) = plain.parse() {
            return Some(Value::Integer(integer));
        }
        let number: f64 = plain.parse().ok()?;
        number.is_finite().then_some(Value::Number(number))
    }
}

impl Reading {
    pub fn of(text: &str) -> Self {
        if let Ok(integer) = text.parse() {
            return Self::Sure(Value::Integer(integer), None);
        }
        match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
            (None, None) => Self::NoNumber,
            (Some(number), None) => Self::Sure(number, Some(DecimalMark::Point)),
            (None, Some(number)) => Self::Sure(number, Some(DecimalMark::Comma)),
            (Some(_), Some(_)) if text.contains('.') => Self::Ambiguous(DecimalMark::Point),
            (Some(_), Some(_)) if text.contains(',') => Self::Ambiguous(DecimalMark::Comma),
            (Some(number), Some(_)) => Self::Sure(number, None),
        }
    }
}
