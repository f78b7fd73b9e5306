//! A random command for an element.

use super::chance::Chance;
use crate::engine::command::{Command, Order, Plan};
use crate::engine::framework::{Action, Framework, ListKind};
use crate::engine::runtime::Rulebook;
use crate::engine::world::World;
use crate::value::{Element, Value, Values, borrowed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Action,
    Pick,
    LevelUp,
    Row,
    Edit,
    Rebuild,
    Fight,
    Turn,
}

/// How often each kind is drawn, before a run's own leaning.
pub const WEIGHTS: [(Kind, usize); 8] = [
    (Kind::Action, 12),
    (Kind::Pick, 6),
    (Kind::LevelUp, 4),
    (Kind::Row, 3),
    (Kind::Edit, 1),
    (Kind::Rebuild, 1),
    (Kind::Fight, 1),
    (Kind::Turn, 6),
];

/// Plays one element at random.
pub struct RandomPlayer<'a> {
    pub rules: &'a Rulebook,
    pub world: &'a mut World,
    pub chance: &'a mut Chance,
    pub element: &'a Element,
    pub framework: &'a Framework,
}

impl RandomPlayer<'_> {
    /// `None` if the element has nothing of this kind to do.
    pub fn command(&mut self, kind: Kind) -> Option<Command> {
        match kind {
            Kind::Action => self.action(),
            Kind::Pick => self.pick(),
            Kind::LevelUp => Some(Command::build(Plan::level_up(borrowed(&self.level()?)))),
            Kind::Row => self.row(),
            Kind::Edit => self.edit(),
            Kind::Rebuild => self.rebuild(),
            Kind::Fight => self.fight(),
            Kind::Turn => self.turn(),
        }
    }

    /// Begins a fight, or changes who is in it.
    fn fight(&mut self) -> Option<Command> {
        self.framework.combat.as_ref()?;
        let Some(fight) = &self.world.state.play().fight else {
            return Some(Command::start_combat());
        };
        let id = self.element.id();
        Some(match self.chance.below(4) {
            _ if !fight.has(self.element.index()) => Command::join_combat(id),
            0 => Command::start_combat(),
            1 => Command::end_combat(),
            _ => Command::leave_combat(id),
        })
    }

    /// Lets a turn or some time go by, where that can matter.
    fn turn(&mut self) -> Option<Command> {
        let play = self.world.state.play();
        let waits_for_time = !play.timers.due_at(i64::MAX).is_empty();
        if waits_for_time && (play.fight.is_none() || self.chance.one_in(6)) {
            return Some(Command::pass_time(
                self.chance.one_of([1, 10, 100, 100_000])?,
            ));
        }
        match play.fight {
            Some(_) => Some(Command::next_turn()),
            None if self.chance.one_in(3) => self.fight(),
            None => None,
        }
    }

    fn action(&mut self) -> Option<Command> {
        // An action with a choice has more ways to go, so it is drawn more often.
        let actions = self.framework.actions.iter();
        let weighted =
            actions.flat_map(|entry| std::iter::repeat_n(entry, 1 + entry.1.choose.len()));
        let (id, action) = self.chance.one_of(weighted)?;
        let mut parameters = if self.chance.one_in(2) {
            self.chance.modest_values(&action.parameters)
        } else {
            self.chance.values(&action.parameters)
        };
        for (key, parameter) in &action.parameters {
            if let Ok(Some(options)) = self
                .world
                .reader()
                .options_in_field(self.element, parameter)
            {
                parameters.insert(key.clone(), self.chance.one_of(options)?);
            }
        }
        Some(Command::from(Order::Act {
            action: id.clone(),
            parameters,
            choices: self.choices(action)?,
        }))
    }

    /// An action with a preset for one of its choices, if that is offered there. Its parameters are
    /// mostly left to their defaults, which the rules are likeliest to allow.
    pub fn action_on(&mut self, id: &str, key: &str, preset: &str) -> Option<Command> {
        let action = self.framework.actions.get(id)?;
        let choice = action.choose.get(key)?;
        let offered = self.world.reader().on_offer(self.element, choice).ok()?;
        let chosen = offered
            .elements()
            .find(|element| element.id() == preset)?
            .clone();
        let mut choices = self.choices(action)?;
        choices.insert(key.to_owned(), chosen.into());
        let mut parameters = self.chance.modest_values(&action.parameters);
        parameters.retain(|key, _| {
            action.parameters[key].default_value.is_none() || self.chance.one_in(4)
        });
        Some(Command::from(Order::Act {
            action: id.to_owned(),
            parameters,
            choices,
        }))
    }

    fn choices(&mut self, action: &Action) -> Option<Values> {
        let mut choices = Values::new();
        for (key, choice) in &action.choose {
            let offered = self.world.reader().on_offer(self.element, choice).ok()?;
            if choice.least() == 0 && (offered.items().is_empty() || self.chance.one_in(3)) {
                continue;
            }
            if choice.takes_several() {
                let most = choice
                    .max
                    .unwrap_or(u64::MAX)
                    .min(offered.items().len() as u64);
                let count = self
                    .chance
                    .between(choice.least_if_given() as i64, most as i64);
                let chosen = self.chance.shuffled(offered.items().to_vec()).into_iter();
                choices.insert(key.clone(), chosen.take(count as usize).collect());
                continue;
            }
            if let Some(favourite) = self.chance.favourite_among(offered.items()) {
                choices.insert(key.clone(), favourite);
                continue;
            }
            let chosen = match self.held_among(&offered) {
                Some(held) if !self.chance.one_in(4) => held,
                _ => self.chance.one_of(offered.items())?.clone(),
            };
            choices.insert(key.clone(), chosen);
        }
        Some(choices)
    }

    /// One of these that the element has in a list. Many actions refuse any other.
    fn held_among(&mut self, offered: &Value) -> Option<Value> {
        let framework = offered.elements().next()?.framework();
        let lists = self
            .framework
            .lists
            .iter()
            .filter(|(_, list)| list.of == framework);
        let (key, _) = self.chance.one_of(lists)?;
        let entries = self.world.get(self.element, key).ok()?;
        let entry = self.chance.one_of(entries.items())?;
        offered.items().contains(entry).then(|| entry.clone())
    }

    fn pick(&mut self) -> Option<Command> {
        let changes_mind = self.chance.one_in(10);
        let mut slots = self.world.slots(self.element).ok()?;
        slots.retain(|slot| {
            if changes_mind {
                !slot.picks.is_empty()
            } else {
                slot.lacking > 0
            }
        });
        let mut slot = self.chance.one_of(slots)?;
        if changes_mind {
            slot.picks.remove(self.chance.below(slot.picks.len()));
        } else {
            // If a rule fails while the options are listed, trying one of them makes that a step's
            // failure.
            let options = match self.world.options(self.element, &slot.path) {
                Ok(options) => options,
                Err(_) => self.all_for(&slot.path)?,
            };
            slot.picks.push(self.chance.one_of(options)?);
        }
        Some(Command::build(Plan::new().pick(&slot.path, slot.picks)))
    }

    /// Every element of the framework that a slot picks from.
    fn all_for(&mut self, path: &str) -> Option<Vec<Element>> {
        let holdings = self.world.reader().holdings(self.element.index()).ok()?;
        let framework = self.framework.offered_in(holdings.slot(path)?.choice());
        let records = self.world.store().all(framework).into_iter();
        Some(records.map(|record| record.element.clone()).collect())
    }

    fn any_decisions(&mut self) -> Option<Values> {
        let levels = self.framework.levels.as_ref()?;
        let class = levels.class().and_then(|(key, framework)| {
            let class = self.chance.one_of(self.world.store().all(framework))?;
            Some((key, class.element.clone()))
        });
        let mut decisions = self.chance.values(&levels.decisions.parameters);
        if let Some((key, class)) = class {
            decisions.insert(key.to_owned(), class.into());
        }
        Some(decisions)
    }

    /// Mostly takes the last class again, since a class's late levels are otherwise never reached.
    fn level(&mut self) -> Option<Values> {
        let mut decisions = self.any_decisions()?;
        let last = self.world.store().resolve(self.element)?.build.steps.last();
        if let Some((key, _)) = self.framework.levels.as_ref()?.class()
            && !self.chance.one_in(12)
            && let Some(class) = last.and_then(|step| step.get(key))
        {
            decisions.insert(key.to_owned(), class.clone());
        }
        Some(decisions)
    }

    fn rebuild(&mut self) -> Option<Command> {
        let taken = self.world.store().resolve(self.element)?.build.steps.len();
        let level = self.chance.one_of(1..=taken)?;
        let drops_invalid = !self.chance.one_in(4);
        let plan = if self.chance.one_in(4) {
            Plan::cut_to(level - 1)
        } else {
            Plan::change_level(level, borrowed(&self.any_decisions()?))
        };
        Some(Command::build(Plan {
            drops_invalid,
            ..plan
        }))
    }

    fn row(&mut self) -> Option<Command> {
        let lists = self.framework.lists.iter();
        let editable = lists.filter(|(_, list)| list.kind == ListKind::Rows { editable: true });
        let (key, list) = self.chance.one_of(editable)?;
        let columns = &self.rules.frameworks.get(&list.of)?.inputs;
        let rows = self.world.get(self.element, key).ok()?;
        Some(
            match (self.chance.one_of(rows.elements()), self.chance.below(4)) {
                (Some(row), 0) => Command::remove_row(row.id()),
                (Some(row), 1) => {
                    let (column, input) = self.chance.one_of(columns)?;
                    Command::set_row(row.id(), [(column.as_str(), self.chance.value(input))])
                }
                _ => Command::add_row(key, borrowed(&self.chance.values(columns))),
            },
        )
    }

    /// A pool's input mostly trades its value with another, which keeps every method satisfied.
    fn edit(&mut self) -> Option<Command> {
        let (key, input) = self.chance.one_of(&self.framework.inputs)?;
        let mut pools = self.framework.pools.values();
        if let Some(pool) = pools.find(|pool| pool.inputs.contains(key))
            && !self.chance.one_in(3)
        {
            let other = self.chance.one_of(&pool.inputs)?;
            let given = &self.world.store().resolve(self.element)?.inputs;
            return Some(Command::edit([
                (key.as_str(), given.get(other)?.clone()),
                (other.as_str(), given.get(key)?.clone()),
            ]));
        }
        Some(Command::edit([(key.as_str(), self.chance.value(input))]))
    }
}
