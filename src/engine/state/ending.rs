//! What ends a duration.

use std::fmt;

use crate::value::{Element, Value, named};

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Event(AwaitedEvent),
    /// The clock shows this or more.
    Time(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct AwaitedEvent {
    pub name: String,
    /// The element on which it must be emitted.
    pub of: Element,
    /// How often it must still come.
    pub count: i64,
    /// Whether nothing counts until the running turn of that element is over.
    pub is_dormant: bool,
}

impl Ending {
    pub fn event(&self) -> Option<&AwaitedEvent> {
        match self {
            Self::Event(event) => Some(event),
            Self::Time(_) => None,
        }
    }

    /// The form that a write has.
    pub fn to_value(&self) -> Value {
        let event = match self {
            Self::Time(time) => return Value::map([("at", (*time).into())]),
            Self::Event(event) => event,
        };
        let mut keys = named([
            ("event", event.name.as_str().into()),
            ("of", event.of.clone().into()),
        ]);
        if event.count != 1 {
            keys.insert("count".to_owned(), event.count.into());
        }
        if event.is_dormant {
            keys.insert("next".to_owned(), true.into());
        }
        keys.into()
    }

    /// Those of a write. One whose element a migration has removed is left out.
    pub fn all_in(until: &Value) -> impl Iterator<Item = Self> {
        until.items().iter().filter_map(Self::from_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Some(time) = value.entry("at") {
            return time.as_integer().map(Self::Time);
        }
        Some(Self::Event(AwaitedEvent {
            name: value.entry("event")?.as_text()?.to_owned(),
            of: value.entry("of")?.as_element()?.clone(),
            count: value
                .entry("count")
                .and_then(Value::as_integer)
                .unwrap_or(1),
            is_dormant: value.entry("next") == Some(&true.into()),
        }))
    }
}

impl AwaitedEvent {
    /// Whether only a fight brings it.
    pub fn needs_fight(&self) -> bool {
        self.name.starts_with("turn.") || self.name.starts_with("round.")
    }

    pub fn counts(&self, name: &str, of: usize) -> bool {
        !self.is_dormant && self.name == name && self.of.index() == of
    }
}

/// It displays as in the journal, with ids. A sheet has it in words.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "time {time}"),
            Self::Event(event) => {
                let next = if event.is_dormant { "next " } else { "" };
                write!(f, "{next}{} of {}", event.name, event.of.id())?;
                if event.count > 1 {
                    write!(f, " ×{}", event.count)?;
                }
                Ok(())
            }
        }
    }
}
