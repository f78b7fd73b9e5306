//! The keys of a command in JSON, and which of them go together.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::diagnostic::quoted_list;
use crate::engine::framework::PoolRolls;
use crate::value::{Value, Values};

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
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub next_turn: bool,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub end_combat: bool,
            /// An element's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub join_combat: Option<String>,
            /// An element's id.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub leave_combat: Option<String>,
            /// How far the clock moves on.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub pass_time: Option<i64>,
            /// By derived field, the value to put in its place.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub pin: Option<Values>,
            /// The fields to leave to their rules again.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub unpin: Option<Vec<String>>,
            /// The id of an element to take out of the world.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub remove: Option<String>,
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
            /// Like `undo`, and it also takes back the adding of an element.
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub take_back: bool,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub redo: bool,
            /// Folds the journal into a starting point.
            #[serde(default, skip_serializing_if = "std::ops::Not::not")]
            pub compact: bool,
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
            /// By question: its answer, or a list with one for each time that it is asked.
            #[serde(default, skip_serializing_if = "Values::is_empty")]
            pub answers: Values,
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
                    next_turn: keys.next_turn,
                    end_combat: keys.end_combat,
                    join_combat: keys.join_combat.clone(),
                    leave_combat: keys.leave_combat.clone(),
                    pass_time: keys.pass_time,
                    pin: keys.pin.clone(),
                    unpin: keys.unpin.clone(),
                    remove: keys.remove.clone(),
                    damage: keys.damage,
                    heal: keys.heal,
                    create: keys.create.clone(),
                    roll_pool: keys.roll_pool.clone(),
                    undo: keys.undo,
                    take_back: keys.take_back,
                    redo: keys.redo,
                    compact: keys.compact,
                    parameters: keys.parameters.clone(),
                    choose: keys.choose.clone(),
                    pool_rolls: keys.pool_rolls.clone(),
                    rolls: keys.rolls.clone(),
                    answers: keys.answers.clone(),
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
    pub(super) level: Option<u64>,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub(super) with: Values,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) to: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) drop_invalid: bool,
}

/// A pool to roll for the next element of a framework.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RollPool {
    pub(super) framework: String,
    pub(super) pool: String,
}

/// The requests in which an action or a handler may run, and so roll and ask.
const RUNNING_SCRIPTS: [&str; 13] = [
    "action",
    "levelUp",
    "rebuild",
    "startCombat",
    "damage",
    "heal",
    "nextTurn",
    "endCombat",
    "joinCombat",
    "leaveCombat",
    "passTime",
    "remove",
    "removeRow",
];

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
            ("nextTurn", self.next_turn),
            ("endCombat", self.end_combat),
            ("joinCombat", self.join_combat.is_some()),
            ("leaveCombat", self.leave_combat.is_some()),
            ("passTime", self.pass_time.is_some()),
            ("pin", self.pin.is_some()),
            ("unpin", self.unpin.is_some()),
            ("remove", self.remove.is_some()),
            ("damage", self.damage.is_some()),
            ("heal", self.heal.is_some()),
            ("create", self.create.is_some()),
            ("rollPool", self.roll_pool.is_some()),
            ("undo", self.undo),
            ("takeBack", self.take_back),
            ("redo", self.redo),
            ("compact", self.compact),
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
        let companions: [(&str, bool, &[&str]); 6] = [
            (
                "parameters",
                !self.parameters.is_empty(),
                &["action", "addRow", "setRow", "create"],
            ),
            ("choose", !self.choose.is_empty(), &["action"]),
            ("rolls", self.rolls.is_some(), &RUNNING_SCRIPTS),
            ("answers", !self.answers.is_empty(), &RUNNING_SCRIPTS),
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
}
