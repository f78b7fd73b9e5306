//! A command as JSON.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::change::{Command, Order, Target};
use super::plan::{Plan, StepChange};
use crate::diagnostic::{Result, quoted_list};
use crate::engine::framework::PoolRolls;
use crate::json::JsonLocation;
use crate::value::{Value, Values, borrowed};

/// Declares a struct with a command's keys and then its own. A scenario's step has the same keys,
/// and serde's `flatten` would lose the places of their mistakes.
macro_rules! with_command_keys {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        $visibility struct $name {
            /// A note for people, which changes nothing.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub description: Option<String>,
            /// The id of the element, if it is not the first. With `create`, the new one's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub element: Option<String>,
            /// An action's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub action: Option<String>,
            /// Inputs to change.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub edit: Option<Values>,
            /// The new level's decisions.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub level_up: Option<Values>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub rebuild: Option<Rebuild>,
            /// By slot, an id or a list of ids.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub picks: Option<IndexMap<String, Value>>,
            /// Whether other picks that no longer fit are given up.
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub drop_invalid: bool,
            /// A row list's key.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub add_row: Option<String>,
            /// A row's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub set_row: Option<String>,
            /// A row's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub remove_row: Option<String>,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub start_combat: bool,
            /// The amount for the action that has the role `damage`.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub damage: Option<i64>,
            /// The amount for the action that has the role `heal`.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub heal: Option<i64>,
            /// The framework of a new element.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub create: Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pub roll_pool: Option<RollPool>,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub undo: bool,
            /// An action's parameters, a row's columns, or a new element's inputs.
            #[serde(default, skip_serializing_if = "Values::is_empty")]
            pub parameters: Values,
            /// An action's choices, as ids.
            #[serde(default, skip_serializing_if = "Values::is_empty")]
            pub choose: Values,
            /// By pool of a new element, one total for each of its inputs.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub pool_rolls: Option<PoolRolls>,
            /// The faces that its dice show, in order.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub rolls: Option<Vec<i64>>,
            $($own)*
        }

        impl From<&$name> for CommandKeys {
            fn from(keys: &$name) -> Self {
                Self {
                    description: keys.description.clone(),
                    element: keys.element.clone(),
                    action: keys.action.clone(),
                    edit: keys.edit.clone(),
                    level_up: keys.level_up.clone(),
                    rebuild: keys.rebuild.clone(),
                    picks: keys.picks.clone(),
                    drop_invalid: keys.drop_invalid,
                    add_row: keys.add_row.clone(),
                    set_row: keys.set_row.clone(),
                    remove_row: keys.remove_row.clone(),
                    start_combat: keys.start_combat,
                    damage: keys.damage,
                    heal: keys.heal,
                    create: keys.create.clone(),
                    roll_pool: keys.roll_pool.clone(),
                    undo: keys.undo,
                    parameters: keys.parameters.clone(),
                    choose: keys.choose.clone(),
                    pool_rolls: keys.pool_rolls.clone(),
                    rolls: keys.rolls.clone(),
                }
            }
        }
    };
}
pub(in crate::engine) use with_command_keys;

with_command_keys! {
    /// One change to a world.
    #[derive(Default, Deserialize, Serialize)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Command"))]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    pub struct CommandKeys {}
}

/// A change of an earlier level, or a cut back to one.
#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rebuild {
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<u64>,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    with: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    drop_invalid: bool,
}

/// A pool to roll for the next element of a framework.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RollPool {
    framework: String,
    pool: String,
}

/// The key that is at fault, and what is wrong.
pub type Contradiction = (&'static str, String);

impl CommandKeys {
    /// The keys that ask for something.
    pub fn requests(&self) -> impl Iterator<Item = &'static str> + use<> {
        let changes_levels = self.level_up.is_some() || self.rebuild.is_some();
        let given = [
            ("action", self.action.is_some()),
            ("edit", self.edit.is_some()),
            ("levelUp", self.level_up.is_some()),
            ("rebuild", self.rebuild.is_some()),
            ("picks", self.picks.is_some() && !changes_levels),
            ("addRow", self.add_row.is_some()),
            ("setRow", self.set_row.is_some()),
            ("removeRow", self.remove_row.is_some()),
            ("startCombat", self.start_combat),
            ("damage", self.damage.is_some()),
            ("heal", self.heal.is_some()),
            ("create", self.create.is_some()),
            ("rollPool", self.roll_pool.is_some()),
            ("undo", self.undo),
        ];
        given
            .into_iter()
            .filter_map(|(key, is_given)| is_given.then_some(key))
    }

    /// The first of its keys that contradicts another.
    pub fn contradiction(&self) -> Option<Contradiction> {
        let request = self.requests().next().unwrap_or_default();
        if let Some(second) = self.requests().nth(1) {
            let message =
                format!("a step asks for one thing, so it has either `{request}` or `{second}`");
            return Some((second, message));
        }
        let companions: [(&str, bool, &[&str]); 5] = [
            (
                "parameters",
                !self.parameters.is_empty(),
                &["action", "addRow", "setRow", "create"],
            ),
            ("choose", !self.choose.is_empty(), &["action"]),
            (
                "rolls",
                self.rolls.is_some(),
                &[
                    "action",
                    "levelUp",
                    "rebuild",
                    "startCombat",
                    "damage",
                    "heal",
                ],
            ),
            ("poolRolls", self.pool_rolls.is_some(), &["create"]),
            (
                "dropInvalid",
                self.drop_invalid,
                &["picks", "levelUp", "rebuild"],
            ),
        ];
        for (key, is_given, requests) in companions {
            if is_given && !requests.contains(&request) {
                return Some((key, format!("`{key}` goes with {}", quoted_list(requests))));
            }
        }
        let rebuild = self.rebuild.as_ref()?;
        let is_clear = match (rebuild.level, rebuild.to) {
            (Some(_), None) => true,
            (None, Some(_)) => rebuild.with.is_empty(),
            _ => false,
        };
        let message = "a rebuild has either `level`, and maybe `with`, or `to`";
        (!is_clear).then(|| ("rebuild", message.to_owned()))
    }

    /// The command, if any key asks for something. The keys must not contradict each other.
    pub fn into_command(mut self) -> Option<Command> {
        Some(Command {
            element: self.element.take().map(Target::Id),
            faces: self.rolls.take(),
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
        } else {
            return None;
        })
    }

    fn plan(&self) -> Plan {
        let rebuild = self.rebuild.clone().unwrap_or_default();
        let mut plan = match (&self.level_up, rebuild.level, rebuild.to) {
            (Some(decisions), ..) => Plan::level_up(borrowed(decisions)),
            (_, Some(level), _) => Plan::change_level(level as usize, borrowed(&rebuild.with)),
            (_, _, Some(level)) => Plan::cut_to(level as usize),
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
            rolls: command.faces.clone(),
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
            Order::Damage(amount) => keys.damage = Some(amount),
            Order::Heal(amount) => keys.heal = Some(amount),
            Order::Undo => keys.undo = true,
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
