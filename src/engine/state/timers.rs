//! The durations that are running, and the indices by which an event finds only its own.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::ending::{AwaitedEvent, Ending};
use super::write::Change;
use crate::engine::framework::events::TURN_END;
use crate::value::{Element, Value};

/// Later timers have higher ones. No file has them, since only their order counts.
pub type TimerId = u64;

/// One effect, list entry or row that will end.
#[derive(Clone, Debug)]
pub struct Timer {
    pub holder: Element,
    /// The modifier or the list.
    pub key: String,
    /// The effect's label, or the entry or row.
    pub subject: Value,
    /// How many of the same come before it in that modifier or list.
    pub number: usize,
    /// The first of them to come ends it.
    pub endings: Vec<Ending>,
}

#[derive(Clone, Debug, Default)]
pub struct Timers {
    by_id: BTreeMap<TimerId, Timer>,
    last_id: TimerId,
    by_holder: HashMap<usize, BTreeSet<TimerId>>,
    /// By element and event. A dormant one is under the end of the turn, which wakes it.
    by_event: HashMap<usize, BTreeMap<String, BTreeSet<TimerId>>>,
    by_time: BTreeSet<(i64, TimerId)>,
}

impl Timer {
    pub fn events(&self) -> impl Iterator<Item = &AwaitedEvent> {
        self.endings.iter().filter_map(Ending::event)
    }

    pub fn is_about(&self, key: &str, subject: &Value) -> bool {
        self.subject == *subject && self.key == key
    }

    /// The write that sets it.
    pub fn to_change(&self) -> Change {
        Change::Timer {
            key: self.key.clone(),
            subject: self.subject.clone(),
            number: self.number,
            until: self.endings.iter().map(Ending::to_value).collect(),
        }
    }
}

impl Timers {
    pub fn get(&self, id: TimerId) -> Option<&Timer> {
        self.by_id.get(&id)
    }

    /// The oldest comes first, here and in the other lists.
    pub fn all(&self) -> impl Iterator<Item = (TimerId, &Timer)> {
        self.by_id.iter().map(|(id, timer)| (*id, timer))
    }

    pub fn held_by(&self, holder: usize) -> impl Iterator<Item = (TimerId, &Timer)> {
        self.with_ids(self.by_holder.get(&holder))
    }

    pub fn count_held_by(&self, holder: usize) -> usize {
        self.by_holder.get(&holder).map_or(0, BTreeSet::len)
    }

    pub fn find(
        &self,
        holder: usize,
        key: &str,
        subject: &Value,
        number: usize,
    ) -> Option<(TimerId, &Timer)> {
        self.held_by(holder)
            .find(|(_, timer)| timer.number == number && timer.is_about(key, subject))
    }

    /// Those that an event on an element may concern.
    pub fn listening(
        &self,
        element: usize,
        event: &str,
    ) -> impl Iterator<Item = (TimerId, &Timer)> {
        self.with_ids(
            self.by_event
                .get(&element)
                .and_then(|events| events.get(event)),
        )
    }

    /// Those that wait for any event of an element.
    pub fn listening_to(&self, element: usize) -> BTreeSet<TimerId> {
        let events = self
            .by_event
            .get(&element)
            .into_iter()
            .flat_map(BTreeMap::values);
        events.flatten().copied().collect()
    }

    /// Those whose time has come, the earliest first.
    pub fn due_at(&self, time: i64) -> Vec<TimerId> {
        self.by_time
            .range(..=(time, TimerId::MAX))
            .map(|(_, id)| *id)
            .collect()
    }

    pub fn new_id(&mut self) -> TimerId {
        self.last_id += 1;
        self.last_id
    }

    /// Sets or drops a timer, and gives the one that had the id.
    pub fn replace(&mut self, id: TimerId, timer: Option<Timer>) -> Option<Timer> {
        let old = self.by_id.remove(&id);
        if let Some(old) = &old {
            self.index(id, old, false);
        }
        if let Some(timer) = timer {
            self.index(id, &timer, true);
            self.by_id.insert(id, timer);
        }
        old
    }

    fn index(&mut self, id: TimerId, timer: &Timer, is_present: bool) {
        fn set<T: Ord>(set: &mut BTreeSet<T>, item: T, is_present: bool) {
            if is_present {
                set.insert(item);
            } else {
                set.remove(&item);
            }
        }

        set(
            self.by_holder.entry(timer.holder.index()).or_default(),
            id,
            is_present,
        );
        for ending in &timer.endings {
            match ending {
                Ending::Time(time) => set(&mut self.by_time, (*time, id), is_present),
                Ending::Event(event) => {
                    let name = if event.is_dormant {
                        TURN_END
                    } else {
                        &event.name
                    };
                    let events = self.by_event.entry(event.of.index()).or_default();
                    set(events.entry(name.to_owned()).or_default(), id, is_present);
                }
            }
        }
    }

    fn with_ids<'a>(
        &'a self,
        ids: Option<&'a BTreeSet<TimerId>>,
    ) -> impl Iterator<Item = (TimerId, &'a Timer)> {
        ids.into_iter()
            .flatten()
            .filter_map(|id| Some((*id, self.get(*id)?)))
    }
}
