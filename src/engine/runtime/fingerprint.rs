//! Telling whether two ways have led to the same world, in time that grows only with what they have changed.

use std::borrow::Cow;

use super::cache::Field;
use super::state::{Undo, WorldState};
use crate::engine::state::{DirectEffect, Fight, Record, Timer};
use crate::value::Value;

/// Something in a world that a write can change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Stored(Field),
    Effects(usize),
    /// All else about an element.
    Record(usize),
    Timers,
    Fight,
    Time,
    PluginStates,
}

/// The world that all ways began in.
pub struct Baseline {
    start: WorldState,
    /// The parts in which the world differed from that when it had so many changes to take back.
    differing: Vec<Part>,
    since: usize,
}

/// Bytes that are equal only for equal things.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub Vec<u8>);

impl Baseline {
    pub fn new(state: &WorldState) -> Self {
        Self {
            start: state.clone(),
            differing: Vec::new(),
            since: state.undo.len(),
        }
    }

    /// Says that the world is now one that differs in these parts.
    pub fn move_to(&mut self, state: &WorldState, differing: &[Part]) {
        self.differing.clear();
        self.differing.extend(differing);
        self.since = state.undo.len();
    }

    /// Adds all in which a world differs to a fingerprint, and gives those parts.
    pub fn compare(&self, state: &WorldState, print: &mut Fingerprint) -> Vec<Part> {
        let mut parts = self.differing.clone();
        parts.extend(
            state.undo[self.since..]
                .iter()
                .map(|undo| match Part::of(undo) {
                    Part::Stored(field) if field.element >= self.start.store.next_index() => {
                        Part::Record(field.element)
                    }
                    other => other,
                }),
        );
        parts.sort_unstable();
        parts.dedup();
        parts.retain(|part| {
            let value = part.value_in(state);
            let differs = value != part.value_in(&self.start);
            if differs {
                part.name()
                    .into_iter()
                    .for_each(|number| print.add_number(number));
                print.add(&value);
            }
            differs
        });
        parts
    }
}

impl Part {
    fn of(undo: &Undo) -> Self {
        match *undo {
            Undo::Set { field, .. } | Undo::ListAdd(field) | Undo::ListRemove { field, .. } => {
                Self::Stored(field)
            }
            Undo::EffectAdd(Field { element, .. })
            | Undo::EffectRemove { element, .. }
            | Undo::EffectExpire { element, .. } => Self::Effects(element),
            Undo::Create(element)
            | Undo::Delete(element)
            | Undo::Build { element, .. }
            | Undo::BuildParts { element, .. }
            | Undo::Pin { element, .. } => Self::Record(element),
            Undo::Edit(ref old) => Self::Record(old.element.index()),
            Undo::PluginState { .. } => Self::PluginStates,
            Undo::Timer { .. } => Self::Timers,
            Undo::Time(_) => Self::Time,
            Undo::Fight(_) | Undo::FightPart(_) => Self::Fight,
        }
    }

    fn name(self) -> [usize; 3] {
        match self {
            Self::Stored(field) => [0, field.element, field.slot],
            Self::Effects(element) => [1, element, 0],
            Self::Record(element) => [2, element, 0],
            Self::Timers => [3, 0, 0],
            Self::Fight => [4, 0, 0],
            Self::Time => [5, 0, 0],
            Self::PluginStates => [6, 0, 0],
        }
    }

    fn value_in(self, state: &WorldState) -> Cow<'_, Value> {
        let record =
            |index: usize| (index < state.store.next_index()).then(|| state.store.record(index));
        Cow::Owned(match self {
            Self::Stored(field) => {
                return Cow::Borrowed(state.store.record(field.element).stored(field.slot));
            }
            Self::Effects(element) => record(element)
                .iter()
                .flat_map(|record| &record.effects)
                .map(of_effect)
                .collect(),
            Self::Record(element) => record(element).map(of_record).unwrap_or_default(),
            Self::Timers => state
                .play
                .timers
                .all()
                .map(|(_, timer)| of_timer(timer))
                .collect(),
            Self::Fight => state
                .play
                .fight
                .as_ref()
                .map(Fight::to_value)
                .unwrap_or_default(),
            Self::Time => state.play.time.into(),
            Self::PluginStates => {
                let states = state
                    .plugin_states
                    .iter()
                    .filter(|(_, values)| !values.is_empty());
                Value::map(states.map(|(plugin, values)| (plugin.as_str(), values.clone().into())))
            }
        })
    }
}

fn of_effect(effect: &DirectEffect) -> Value {
    let DirectEffect {
        slot,
        amount,
        label,
        bonus_type,
        only_for,
    } = effect;
    Value::from(vec![
        (*slot as i64).into(),
        (*amount).into(),
        label.as_str().into(),
        bonus_type.as_deref().map(Value::from).unwrap_or_default(),
        only_for
            .as_ref()
            .map(|it| it.written.clone().into())
            .unwrap_or_default(),
    ])
}

fn of_record(record: &Record) -> Value {
    let picks = record.build.picks.iter();
    Value::from(vec![
        record.element.clone().into(),
        record.deleted.into(),
        Value::Map(record.inputs.clone()),
        record.stored.clone().into(),
        record.pins.clone().into(),
        record.build.steps.iter().cloned().map(Value::Map).collect(),
        Value::map(picks.map(|(path, picks)| (path.as_str(), picks.iter().cloned().collect()))),
    ])
}

fn of_timer(timer: &Timer) -> Value {
    let Timer {
        holder,
        key,
        subject,
        number,
        endings,
    } = timer;
    Value::from(vec![
        holder.clone().into(),
        key.as_str().into(),
        subject.clone(),
        (*number as i64).into(),
        endings.iter().map(|ending| ending.to_value()).collect(),
    ])
}

impl Fingerprint {
    pub fn new() -> Self {
        Self(Vec::with_capacity(64))
    }

    pub fn add_number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    pub fn add_text(&mut self, text: &str) {
        self.add_number(text.len());
        self.0.extend(text.as_bytes());
    }

    pub fn add_all(&mut self, values: &[Value]) {
        self.add_number(values.len());
        values.iter().for_each(|value| self.add(value));
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::Null => self.0.push(0),
            Value::Boolean(boolean) => self.0.extend([1, u8::from(*boolean)]),
            Value::Integer(integer) => {
                self.0.push(2);
                self.0.extend(integer.to_le_bytes());
            }
            Value::Number(number) => {
                self.0.push(3);
                self.0.extend(number.to_le_bytes());
            }
            Value::Text(text) => {
                self.0.push(4);
                self.add_text(text);
            }
            Value::List(items) => {
                self.0.push(5);
                self.add_all(items);
            }
            Value::Map(map) => {
                self.0.push(6);
                self.add_number(map.len());
                for (key, value) in map.iter() {
                    self.add_text(key);
                    self.add(value);
                }
            }
            Value::Element(element) => {
                self.0.push(7);
                self.add_text(element.framework());
                self.add_text(element.id());
            }
        }
    }
}
