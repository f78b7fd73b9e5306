//! A write as a line of the journal.

use std::fmt;

use super::ending::Ending;
use super::patch;
use super::write::Change;
use crate::value::{Element, Value, as_typed};

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { key, value } | Self::PluginSet { key, value } => {
                write!(f, "{key} = {}", value.quoted())
            }
            Self::ListAdd { key, entry } => write!(f, "{key} gains {}", entry.id()),
            Self::ListRemove { key, entry } => write!(f, "{key} loses {}", entry.id()),
            Self::EffectAdd {
                key, amount, label, ..
            } => write!(f, "{key} {amount:+} from {label}"),
            Self::EffectRemove { label } => write!(f, "{label} ends"),
            Self::Create { .. } => write!(f, "is created"),
            Self::Delete => write!(f, "is deleted"),
            Self::RowAdd { key, row, columns } => {
                write!(f, "{key} gains {}:{}", row.id(), as_typed(columns))
            }
            Self::RowSet {
                row, column, value, ..
            } => write!(f, "{}.{column} = {}", row.id(), value.quoted()),
            Self::RowRemove { key, row } => write!(f, "{key} loses {}", row.id()),
            Self::LevelSet { level, step } => write!(f, "level {level}:{}", as_typed(step)),
            Self::Patch { change } => {
                let (key, patch) = change.stored().unwrap_or(("", &Value::Null));
                write!(
                    f,
                    "{} {}",
                    field_name(change.row(), key),
                    patch::in_words(patch)
                )
            }
            Self::CombatJoin { .. } => write!(f, "joins the fight"),
            Self::CombatLeave => write!(f, "leaves the fight"),
            Self::CombatRound { round } => write!(f, "round {round} begins"),
            Self::CombatTurn => write!(f, "has the turn"),
            Self::CombatEnd => write!(f, "the fight is over"),
            Self::Time { now } => write!(f, "the clock shows {now}"),
            Self::Timer { subject, until, .. } => {
                let endings: Vec<String> = Ending::all_in(until)
                    .map(|ending| ending.to_string())
                    .collect();
                write!(f, "{subject} lasts until {}", endings.join(" or "))
            }
            Self::Expire { key, subject, .. } => write!(f, "{subject} runs out in {key}"),
            Self::Pin { row, key, value } => write!(
                f,
                "{} is pinned at {}",
                field_name(row.as_ref(), key),
                value.quoted()
            ),
            Self::Unpin { row, key } => {
                write!(f, "{} is no longer pinned", field_name(row.as_ref(), key))
            }
            Self::LevelCut { level } => write!(f, "back to level {level}"),
            Self::Pick { path, picks } if picks.is_empty() => {
                write!(f, "{path} is no longer picked")
            }
            Self::Pick { path, picks } => {
                write!(
                    f,
                    "{path}: {}",
                    picks.iter().map(Element::id).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

/// A field's key, after the id of its row if it is in one.
fn field_name(row: Option<&Element>, key: &str) -> String {
    row.map_or_else(|| key.to_owned(), |row| format!("{}.{key}", row.id()))
}
