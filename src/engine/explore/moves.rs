//! A random step for an element, written as a scenario has it.

use serde_json::{Map, Value as Json, json};

use super::chance::Chance;
use crate::engine::framework::{Action, Framework, ListKind};
use crate::engine::runtime::Rulebook;
use crate::engine::world::World;
use crate::value::{Element, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Action,
    Pick,
    LevelUp,
    Row,
    Edit,
    Rebuild,
    Fight,
}

/// How often each kind is drawn, before a run's own leaning.
pub const WEIGHTS: [(Kind, usize); 7] = [
    (Kind::Action, 12),
    (Kind::Pick, 6),
    (Kind::LevelUp, 4),
    (Kind::Row, 3),
    (Kind::Edit, 1),
    (Kind::Rebuild, 1),
    (Kind::Fight, 1),
];

pub struct Mover<'a> {
    pub rules: &'a Rulebook,
    pub world: &'a mut World,
    pub chance: &'a mut Chance,
    pub element: &'a Element,
    pub framework: &'a Framework,
}

impl Mover<'_> {
    /// `None` if the element has nothing of this kind to do.
    pub fn step(&mut self, kind: Kind) -> Option<Json> {
        match kind {
            Kind::Action => self.action(),
            Kind::Pick => self.pick(),
            Kind::LevelUp => Some(json!({ "levelUp": self.level()? })),
            Kind::Row => self.row(),
            Kind::Edit => self.edit(),
            Kind::Rebuild => self.rebuild(),
            Kind::Fight => self
                .framework
                .combat
                .as_ref()?
                .named("start")
                .map(|_| json!({ "startCombat": true })),
        }
    }

    fn choices(&mut self, action: &Action) -> Option<Values> {
        let choose = |(key, choice)| {
            let offered = self.world.machine().on_offer(self.element, choice).ok()?;
            let held = self.held_of(&offered).filter(|_| !self.chance.one_in(4));
            Some((
                String::clone(key),
                held.or_else(|| self.chance.one_of(offered.items()).cloned())?,
            ))
        };
        action.choose.iter().map(choose).collect()
    }

    /// One of these that the element has in a list. Many actions refuse any other.
    fn held_of(&mut self, offered: &Value) -> Option<Value> {
        let of = offered.items().first()?.as_element()?.framework();
        let (key, _) = self.chance.one_of(
            self.framework
                .lists
                .iter()
                .filter(|(_, list)| list.of == of),
        )?;
        let entries = self.world.get(self.element, key).ok()?;
        self.chance
            .one_of(entries.items())
            .filter(|entry| offered.items().contains(entry))
            .cloned()
    }

    fn action(&mut self) -> Option<Json> {
        // An action with a choice has more ways to go, so it is drawn more often.
        let weighted = self
            .framework
            .actions
            .iter()
            .flat_map(|entry| std::iter::repeat_n(entry, 1 + entry.1.choose.len()));
        let (id, action) = self.chance.one_of(weighted)?;
        let parameters = if self.chance.one_in(2) {
            self.chance.modest_values(&action.parameters)
        } else {
            self.chance.values(&action.parameters)
        };
        Some(json!({ "action": id, "parameters": parameters, "choose": self.choices(action)? }))
    }

    fn pick(&mut self) -> Option<Json> {
        let changes_mind = self.chance.one_in(10);
        let slots = self.world.slots(self.element).ok()?.into_iter();
        let mut slot = self.chance.one_of(slots.filter(|slot| {
            if changes_mind {
                !slot.picks.is_empty()
            } else {
                slot.lacking > 0
            }
        }))?;
        if changes_mind {
            slot.picks.remove(self.chance.below(slot.picks.len()));
        } else {
            // If a rule fails while the options are listed, trying one of them makes that a step's failure.
            let options = self
                .world
                .options(self.element, &slot.path)
                .ok()
                .or_else(|| self.all_for(&slot.path))?;
            slot.picks.push(self.chance.one_of(options)?);
        }
        Some(
            json!({ "picks": { slot.path: slot.picks.iter().map(Element::id).collect::<Vec<_>>() } }),
        )
    }

    fn all_for(&mut self, path: &str) -> Option<Vec<Element>> {
        let holdings = self.world.machine().holdings(self.element.index()).ok()?;
        let offered = self
            .world
            .store
            .all(self.framework.offered_in(holdings.slot(path)?.choice()));
        Some(
            offered
                .into_iter()
                .map(|record| record.element.clone())
                .collect(),
        )
    }

    fn any_decisions(&mut self) -> Option<Values> {
        let decisions = &self.framework.levels.as_ref()?.decisions;
        let class = self
            .framework
            .levels
            .as_ref()?
            .class()
            .and_then(|(key, of)| {
                Some((
                    key.to_owned(),
                    self.chance
                        .one_of(self.world.store.all(of))?
                        .element
                        .clone()
                        .into(),
                ))
            });
        Some(
            self.chance
                .values(&decisions.parameters)
                .into_iter()
                .chain(class)
                .collect(),
        )
    }

    /// Mostly the last class again, since a class's late levels are otherwise never reached.
    fn level(&mut self) -> Option<Values> {
        let mut decisions = self.any_decisions()?;
        let class = self
            .framework
            .levels
            .as_ref()?
            .class()
            .map(|(key, _)| key)
            .filter(|_| !self.chance.one_in(12));
        let last = self.world.store.resolve(self.element)?.build.steps.last();
        decisions.extend(class.and_then(|key| Some((key.to_owned(), last?.get(key)?.clone()))));
        Some(decisions)
    }

    fn rebuild(&mut self) -> Option<Json> {
        let taken = self.world.store.resolve(self.element)?.build.steps.len();
        let (level, drops) = (self.chance.one_of(1..=taken)?, !self.chance.one_in(4));
        Some(match self.chance.one_in(4) {
            true => json!({ "rebuild": { "to": level - 1, "dropInvalid": drops } }),
            false => {
                json!({ "rebuild": { "level": level, "with": self.any_decisions()?, "dropInvalid": drops } })
            }
        })
    }

    fn row(&mut self) -> Option<Json> {
        let editable = self
            .framework
            .lists
            .iter()
            .filter(|(_, list)| list.kind == ListKind::Rows { editable: true });
        let (key, list) = self.chance.one_of(editable)?;
        let columns = &self.rules.frameworks.get(&list.of)?.inputs;
        let rows = self.world.get(self.element, key).ok()?;
        Some(
            match (self.chance.one_of(rows.items()), self.chance.below(4)) {
                (Some(row), 0) => json!({ "removeRow": row }),
                (Some(row), 1) => {
                    let (column, input) = self.chance.one_of(columns)?;
                    json!({ "setRow": row, "parameters": { column: self.chance.value(input) } })
                }
                _ => json!({ "addRow": key, "parameters": self.chance.values(columns) }),
            },
        )
    }

    /// A pool's input trades its value with another, which keeps every method satisfied.
    fn edit(&mut self) -> Option<Json> {
        let (key, input) = self.chance.one_of(&self.framework.inputs)?;
        let pool = self
            .framework
            .pools
            .values()
            .find(|pool| pool.inputs.contains(key));
        let given = self.world.store.resolve(self.element)?.inputs.clone();
        let changes: Vec<(&String, Value)> = match pool.filter(|_| !self.chance.one_in(3)) {
            Some(pool) => {
                let other = self.chance.one_of(&pool.inputs)?;
                vec![
                    (key, given.get(other)?.clone()),
                    (other, given.get(key)?.clone()),
                ]
            }
            None => vec![(key, self.chance.value(input))],
        };
        Some(
            json!({ "edit": changes.into_iter().map(|(key, value)| (key.clone(), json!(value))).collect::<Map<_, _>>() }),
        )
    }
}
