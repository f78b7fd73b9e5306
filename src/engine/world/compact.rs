//! Folding a journal into a starting point: the fewest writes that give the world as it is.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexSet;

use super::elements::World;
use super::history::{History, StartingPoint};
use crate::diagnostic::Result;
use crate::engine::framework::{LEVEL, OWNER};
use crate::engine::runtime::{Birth, WorldState};
use crate::engine::state::{
    Change, Entry, FieldKind, Fight, Origin, Record, Request, Store, Write, whole_world,
};
use crate::value::{Element, Value, Values};

impl World {
    /// The new world is made by replaying, so one that would not open again never replaces this.
    pub(super) fn compact(&mut self) -> Result<()> {
        let history = Folder::new(&self.state).fold(self.dice_position);
        let mut world = self.successor(&self.project);
        world.replay_history(history, |_, _, result| result)?;
        world.absent_layers = std::mem::take(&mut self.absent_layers);
        world.notes = std::mem::take(&mut self.notes);
        world.notes_sites = self.notes_sites;
        *self = world;
        Ok(())
    }
}

struct Folder<'a> {
    state: &'a WorldState,
    history: History,
    /// Those of the entry that is being filled.
    writes: Vec<Write>,
}

impl<'a> Folder<'a> {
    fn new(state: &'a WorldState) -> Self {
        Self {
            state,
            history: History::default(),
            writes: Vec::new(),
        }
    }

    /// All elements are made before any gets its values, since those may name any other.
    fn fold(mut self, dice_position: u64) -> History {
        let kept = records_to_keep(self.state);
        let mut gone = IndexSet::new();
        for record in &kept {
            // A plugin may give the id of a deleted element to a new one.
            if gone.swap_remove(&record.element) {
                self.write(&record.element, Change::Delete);
            }
            self.create(record);
            gone.extend(
                (record.deleted && record.origin != Origin::Row).then_some(&record.element),
            );
        }
        for element in gone {
            self.write(element, Change::Delete);
        }
        for record in kept.iter().filter(|record| !record.deleted) {
            self.fill(record);
            self.build(record);
        }
        self.add_play();
        for (plugin, state) in self.state.plugin_states() {
            for (key, value) in state.clone() {
                self.write(&Element::outside(plugin), Change::PluginSet { key, value });
            }
        }
        self.end_entry();
        self.history.start = StartingPoint {
            length: self.history.journal.len(),
            dice_position,
            forgotten: forgotten(self.state.store(), &kept),
        };
        self.history
    }

    fn write(&mut self, element: &Element, change: Change) {
        let element = element.clone();
        self.writes.push(Write { element, change });
    }

    fn end_entry(&mut self) {
        self.history.journal.push(Entry {
            element: whole_world(),
            request: Request::action("start", Values::new()),
            writes: std::mem::take(&mut self.writes),
            rolls: Vec::new(),
            said: Vec::new(),
            course: None,
        });
    }

    /// Elements keep the order of their creation, which settles ties of initiative.
    fn create(&mut self, record: &Record) {
        let element = &record.element;
        let (inputs, rolls) = (Values::clone(&record.inputs), record.rolls.clone());
        if let Some((owner, key)) = owner_and_list(record) {
            let row = element.clone();
            self.write(
                owner,
                Change::RowAdd {
                    key: key.clone(),
                    row: row.clone(),
                    columns: inputs,
                },
            );
            if record.deleted {
                self.write(owner, Change::RowRemove { key, row });
            }
        } else if record.origin == Origin::Added {
            if !self.writes.is_empty() {
                self.end_entry();
            }
            let (framework, id) = (element.framework().to_owned(), element.id().to_owned());
            self.history.births.push(Birth {
                framework,
                id,
                inputs,
                rolls,
            });
            self.history
                .birth_positions
                .push(self.history.journal.len());
        } else {
            self.write(element, Change::Create { inputs, rolls });
        }
    }

    /// Its written values, pins, lists and effects.
    fn fill(&mut self, record: &Record) {
        let element = &record.element;
        let list = owner_and_list(record);
        for &slot in record.overwritten.keys() {
            let (column, value) = (record.key(slot).to_owned(), record.stored(slot).clone());
            match list.clone() {
                Some((owner, key)) => self.write(
                    owner,
                    Change::RowSet {
                        key,
                        row: element.clone(),
                        column,
                        value,
                    },
                ),
                None => self.write(element, Change::Set { key: column, value }),
            }
        }
        for (key, value) in record.pins.clone() {
            let row = list.is_some().then(|| element.clone());
            let owner = list.as_ref().map_or(element, |(owner, _)| owner);
            self.write(owner, Change::Pin { row, key, value });
        }
        for (slot, (key, kind)) in record.shape.fields.iter().enumerate() {
            let entries = record
                .stored(slot)
                .elements()
                .filter(|_| matches!(kind, FieldKind::List(_)));
            for entry in entries
                .filter(|entry| self.state.store().record(entry.index()).origin != Origin::Row)
            {
                self.write(
                    element,
                    Change::ListAdd {
                        key: key.clone(),
                        entry: entry.clone(),
                    },
                );
            }
        }
        for effect in &record.effects {
            let change = Change::EffectAdd {
                key: record.key(effect.slot).to_owned(),
                amount: effect.amount,
                label: effect.label.clone(),
                bonus_type: effect.bonus_type.clone(),
                only_for: effect
                    .only_for
                    .as_ref()
                    .map(|only_for| only_for.written.clone().into()),
            };
            self.write(element, change);
        }
    }

    fn build(&mut self, record: &Record) {
        for (step, level) in record.build.steps.iter().zip(1..) {
            let mut step = Values::clone(step);
            step.remove(LEVEL);
            self.write(
                &record.element,
                Change::LevelSet {
                    level,
                    step: step.into(),
                },
            );
        }
        for (path, picks) in &record.build.picks {
            self.write(&record.element, Change::pick(path, picks.clone()));
        }
    }

    fn add_play(&mut self) {
        let play = self.state.play();
        if play.time != 0 {
            self.write(&whole_world(), Change::Time { now: play.time });
        }
        for (_, timer) in play.timers.all() {
            self.write(&timer.holder, timer.to_change());
        }
        if let Some(fight) = &play.fight {
            self.add_fight(fight);
        }
    }

    /// Who has had a turn in this round gets it again, the current one last. That includes those who
    /// have left, since they may come back.
    fn add_fight(&mut self, fight: &Fight) {
        for (position, seat) in fight.seats().iter().enumerate() {
            let initiative = seat.initiative.clone();
            self.write(
                &seat.element,
                Change::CombatJoin {
                    position,
                    initiative,
                },
            );
        }
        self.write(
            &whole_world(),
            Change::CombatRound {
                round: fight.round(),
            },
        );
        let elements = self.state.store().elements().map(|record| &record.element);
        let others = elements.filter(|element| {
            fight.has_had_turn(element.index()) && fight.current() != Some(element)
        });
        for element in others.chain(fight.current()) {
            if fight.has(element.index()) {
                self.write(element, Change::CombatTurn);
            } else {
                self.write(
                    element,
                    Change::CombatJoin {
                        position: 0,
                        initiative: Value::Null,
                    },
                );
                self.write(element, Change::CombatTurn);
                self.write(element, Change::CombatLeave);
            }
        }
    }
}

fn owner_and_list(record: &Record) -> Option<(&Element, String)> {
    let (_, key) = record
        .element
        .framework()
        .rsplit_once('.')
        .filter(|_| record.origin == Origin::Row)?;
    Some((record.value(OWNER).as_element()?, key.to_owned()))
}

/// The living, and those of the deleted that were added from outside or that a value still names.
fn records_to_keep(state: &WorldState) -> Vec<&Record> {
    let store = state.store();
    let mut values: Vec<&Value> = state
        .plugin_states()
        .values()
        .flat_map(Values::values)
        .collect();
    for record in store.own().iter().filter(|record| !record.deleted) {
        values.extend(record.stored.iter().chain(record.pins.values()));
        values.extend(record.build.steps.iter().flat_map(|step| step.values()));
    }
    let mut named = HashSet::new();
    while let Some(value) = values.pop() {
        values.extend(
            value
                .items()
                .iter()
                .chain(value.as_map().into_iter().flat_map(Values::values)),
        );
        if let Some(record) = value
            .as_element()
            .and_then(|element| store.resolve(element))
        {
            named.insert(record.element.index());
            named.extend(owner_and_list(record).map(|(owner, _)| owner.index()));
        }
    }
    let is_kept = |record: &&Record| {
        !record.deleted || record.origin == Origin::Added || named.contains(&record.element.index())
    };
    store.own().iter().filter(is_kept).collect()
}

/// By framework, how many ids no kept record has.
fn forgotten(store: &Store, kept: &[&Record]) -> BTreeMap<String, usize> {
    let mut kept_ids = BTreeMap::<&str, BTreeSet<&str>>::new();
    for record in kept {
        kept_ids
            .entry(record.element.framework())
            .or_default()
            .insert(record.element.id());
    }
    let mut counts = store.forgotten.clone();
    for record in store.own() {
        let framework = record.element.framework();
        let kept = kept_ids.get(framework).map_or(0, BTreeSet::len);
        counts.insert(framework.to_owned(), store.ids_used(framework) - kept);
    }
    counts.retain(|_, count| *count > 0);
    counts
}
