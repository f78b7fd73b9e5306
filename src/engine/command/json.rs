//! Going between a command and its keys in JSON.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::change::{Command, Given, Order, Target};
use super::keys::{CommandKeys, Contradiction, Rebuild, RollPool};
use super::plan::{Plan, StepChange};
use crate::diagnostic::Result;
use crate::engine::runtime::Answers;
use crate::json::JsonLocation;
use crate::value::borrowed;

impl CommandKeys {
    /// The command, if any key asks for something. The keys must not contradict each other.
    pub fn into_command(mut self) -> Option<Command> {
        Some(Command {
            element: self.element.take().map(Target::Id),
            given: Given {
                faces: self.rolls.take(),
                answers: Answers {
                    given: std::mem::take(&mut self.answers),
                    ..Answers::default()
                },
            },
            order: self.into_order()?,
        })
    }

    fn into_order(self) -> Option<Order> {
        if self.level_up.is_some() || self.rebuild.is_some() || self.picks.is_some() {
            return Some(Order::Build(self.plan()));
        }
        Some(if let Some(action) = self.action {
            Order::Act {
                action,
                parameters: self.parameters,
                choices: self.choose,
            }
        } else if let Some(inputs) = self.edit {
            Order::Edit(inputs)
        } else if let Some(list) = self.add_row {
            let columns = self.parameters;
            Order::AddRow { list, columns }
        } else if let Some(row) = self.set_row {
            let columns = self.parameters;
            Order::SetRow { row, columns }
        } else if let Some(row) = self.remove_row {
            Order::RemoveRow(Target::Id(row))
        } else if self.start_combat {
            Order::StartCombat
        } else if self.next_turn {
            Order::NextTurn
        } else if self.end_combat {
            Order::EndCombat
        } else if let Some(id) = self.join_combat {
            Order::JoinCombat(id)
        } else if let Some(id) = self.leave_combat {
            Order::LeaveCombat(id)
        } else if let Some(amount) = self.pass_time {
            Order::PassTime(amount)
        } else if let Some(values) = self.pin {
            Order::Pin(values)
        } else if let Some(fields) = self.unpin {
            Order::Unpin(fields)
        } else if let Some(id) = self.remove {
            Order::Remove(id)
        } else if let Some(amount) = self.damage {
            Order::Damage(amount)
        } else if let Some(amount) = self.heal {
            Order::Heal(amount)
        } else if let Some(framework) = self.create {
            Order::Create {
                framework,
                inputs: self.parameters,
                rolls: self.pool_rolls,
            }
        } else if let Some(RollPool { framework, pool }) = self.roll_pool {
            Order::RollPool { framework, pool }
        } else if self.undo {
            Order::Undo
        } else if self.take_back {
            Order::TakeBack
        } else if self.redo {
            Order::Redo
        } else if self.compact {
            Order::Compact
        } else {
            return None;
        })
    }

    fn plan(&self) -> Plan {
        // Where `usize` has 32 bits, a huge level must not turn into a small one.
        let saturated = |level| usize::try_from(level).unwrap_or(usize::MAX);
        let rebuild = self.rebuild.clone().unwrap_or_default();
        let mut plan = match (&self.level_up, rebuild.level, rebuild.to) {
            (Some(decisions), ..) => Plan::level_up(borrowed(decisions)),
            (_, Some(level), _) => Plan::change_level(saturated(level), borrowed(&rebuild.with)),
            (_, _, Some(level)) => Plan::cut_to(saturated(level)),
            _ => Plan::new(),
        };
        plan.drops_invalid = self.drop_invalid || rebuild.drop_invalid;
        for (slot, picks) in self.picks.iter().flatten() {
            plan = plan.pick(slot, picks.one_or_many().iter().cloned());
        }
        plan
    }

    fn checked(self) -> Result<Command, Contradiction> {
        if let Some(contradiction) = self.contradiction() {
            return Err(contradiction);
        }
        let message = "a command asks for something, such as with `action` or `edit`";
        self.into_command().ok_or(("action", message.to_owned()))
    }

    fn of(command: &Command) -> Self {
        let mut keys = Self {
            element: command.element().map(str::to_owned),
            rolls: command.given.faces.clone(),
            answers: command.given.answers.given.clone(),
            ..Self::default()
        };
        match command.order.clone() {
            Order::Create {
                framework,
                inputs,
                rolls,
            } => {
                keys.create = Some(framework);
                keys.parameters = inputs;
                keys.pool_rolls = rolls;
            }
            Order::RollPool { framework, pool } => {
                keys.roll_pool = Some(RollPool { framework, pool })
            }
            Order::Act {
                action,
                parameters,
                choices,
            } => {
                keys.action = Some(action);
                keys.parameters = parameters;
                keys.choose = choices;
            }
            Order::Edit(inputs) => keys.edit = Some(inputs),
            Order::Build(plan) => keys.set_plan(plan),
            Order::AddRow { list, columns } => {
                keys.add_row = Some(list);
                keys.parameters = columns;
            }
            Order::SetRow { row, columns } => {
                keys.set_row = Some(row);
                keys.parameters = columns;
            }
            Order::RemoveRow(row) => keys.remove_row = Some(row.id().to_owned()),
            Order::StartCombat => keys.start_combat = true,
            Order::NextTurn => keys.next_turn = true,
            Order::EndCombat => keys.end_combat = true,
            Order::JoinCombat(id) => keys.join_combat = Some(id),
            Order::LeaveCombat(id) => keys.leave_combat = Some(id),
            Order::PassTime(amount) => keys.pass_time = Some(amount),
            Order::Pin(values) => keys.pin = Some(values),
            Order::Unpin(fields) => keys.unpin = Some(fields),
            Order::Remove(id) => keys.remove = Some(id),
            Order::Damage(amount) => keys.damage = Some(amount),
            Order::Heal(amount) => keys.heal = Some(amount),
            Order::Undo => keys.undo = true,
            Order::TakeBack => keys.take_back = true,
            Order::Redo => keys.redo = true,
            Order::Compact => keys.compact = true,
        }
        keys
    }

    fn set_plan(&mut self, plan: Plan) {
        if plan.step.is_none() || !plan.picks.is_empty() {
            self.picks = Some(plan.picks.into_iter().collect());
        }
        let rebuild = Rebuild {
            drop_invalid: plan.drops_invalid,
            ..Rebuild::default()
        };
        match plan.step {
            None => {}
            Some(StepChange::Add(decisions)) => self.level_up = Some(decisions),
            Some(StepChange::Change(level, with)) => {
                let level = Some(level.unsigned_abs());
                self.rebuild = Some(Rebuild {
                    level,
                    with,
                    ..rebuild
                });
            }
            Some(StepChange::Cut(level)) => {
                let to = Some(level.unsigned_abs());
                self.rebuild = Some(Rebuild { to, ..rebuild });
            }
        }
        self.drop_invalid = plan.drops_invalid && self.rebuild.is_none();
    }
}

impl Command {
    /// Reads a command's JSON. Unlike through serde, the error has every mistake, with its place and
    /// the name that was probably meant.
    pub fn parse(json: &str) -> Result<Self> {
        Self::decode(&JsonLocation::parse("request", json)?)
    }

    /// The same for a command within a larger JSON text.
    pub fn decode(location: &JsonLocation) -> Result<Self> {
        let checked = location.decode::<CommandKeys>()?.checked();
        checked.map_err(|(key, message)| location.key(key).error("scenario.form", message).into())
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        CommandKeys::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let checked = CommandKeys::deserialize(deserializer)?.checked();
        checked.map_err(|(_, message)| serde::de::Error::custom(message))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Command {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Command".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        CommandKeys::json_schema(generator)
    }
}
