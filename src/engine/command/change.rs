//! The command itself, and the ways to make one.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::dice::Roll;
use crate::engine::framework::PoolRolls;
use crate::engine::runtime::Answers;
use crate::value::{Element, Value, Values, named};

/// One change to a world, which [`World::execute`](crate::World::execute) carries out. It is about
/// the world's first element, unless [`on`](Self::on) names another.
///
/// As JSON it is a scenario's step without expectations:
///
/// ```
/// use rulekeeper::Command;
///
/// let typed = Command::act("wear", [("charm", "iron-ring".into())]).on_id("keeper-2");
/// let json = r#"{ "element": "keeper-2", "action": "wear", "parameters": { "charm": "iron-ring" } }"#;
/// assert_eq!(Command::parse(json)?, typed);
/// # Ok::<(), rulekeeper::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Command {
    pub(in crate::engine) element: Option<Target>,
    pub(in crate::engine) order: Order,
    pub(in crate::engine) given: Given,
}

/// What comes from the table in place of chance and of waiting.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    /// The faces that its dice show, in place of random ones.
    pub faces: Option<Vec<i64>>,
    pub answers: Answers,
}

/// An element or a row. Ids are only unique within a framework, so a handle is the surer way.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Handle(Element),
    Id(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Create {
        framework: String,
        inputs: Values,
        /// `None` leaves the rolling to the world.
        rolls: Option<PoolRolls>,
    },
    RollPool {
        framework: String,
        pool: String,
    },
    /// An action gets both maps as one. They are apart only to be written as JSON.
    Act {
        action: String,
        parameters: Values,
        choices: Values,
    },
    Edit(Values),
    Build(Plan),
    AddRow {
        list: String,
        columns: Values,
    },
    SetRow {
        row: String,
        columns: Values,
    },
    RemoveRow(Target),
    StartCombat,
    Damage(i64),
    Heal(i64),
    NextTurn,
    EndCombat,
    JoinCombat(String),
    LeaveCombat(String),
    PassTime(i64),
    Pin(Values),
    Unpin(Vec<String>),
    Remove(String),
    Undo,
    TakeBack,
    Redo,
    Compact,
}

impl Order {
    /// Whether it does not matter which element the command is on.
    pub fn needs_no_subject(&self) -> bool {
        matches!(
            self,
            Self::StartCombat
                | Self::NextTurn
                | Self::EndCombat
                | Self::JoinCombat(_)
                | Self::LeaveCombat(_)
                | Self::PassTime(_)
                | Self::Remove(_)
        )
    }

    /// Whether an action or a handler may run for it.
    pub fn may_roll(&self) -> bool {
        matches!(
            self,
            Self::Act { .. }
                | Self::Build(_)
                | Self::RemoveRow(_)
                | Self::StartCombat
                | Self::NextTurn
                | Self::EndCombat
                | Self::JoinCombat(_)
                | Self::LeaveCombat(_)
                | Self::Damage(_)
                | Self::Heal(_)
                | Self::PassTime(_)
                | Self::Remove(_)
        )
    }
}

impl Target {
    pub fn id(&self) -> &str {
        match self {
            Self::Handle(element) => element.id(),
            Self::Id(id) => id,
        }
    }
}

impl From<Order> for Command {
    fn from(order: Order) -> Self {
        Self {
            element: None,
            order,
            given: Given::default(),
        }
    }
}

impl Command {
    /// Adds an element. A pool with the `roll` method is rolled and assigned in order, if its
    /// inputs are left out. [`on_id`](Self::on_id) gives the new element an id of your own.
    pub fn create<'a>(framework: &str, inputs: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::from(Order::Create {
            framework: framework.to_owned(),
            inputs: named(inputs),
            rolls: None,
        })
    }

    /// Adds an element whose pools were rolled elsewhere. `rolls` has them by pool.
    pub fn create_with_rolls<'a>(
        framework: &str,
        inputs: impl IntoIterator<Item = (&'a str, Value)>,
        rolls: BTreeMap<String, Vec<Roll>>,
    ) -> Self {
        Self::from(Order::Create {
            framework: framework.to_owned(),
            inputs: named(inputs),
            rolls: Some(rolls),
        })
    }

    /// Rolls, or rolls again, a pool for the next element of a framework. That element then has
    /// these totals in any order, and no others.
    pub fn roll_pool(framework: &str, pool: &str) -> Self {
        Self::from(Order::RollPool {
            framework: framework.to_owned(),
            pool: pool.to_owned(),
        })
    }

    /// Runs an action. `arguments` are its parameters and its choices, those as elements or ids.
    pub fn act<'a>(action: &str, arguments: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::from(Order::Act {
            action: action.to_owned(),
            parameters: named(arguments),
            choices: Values::new(),
        })
    }

    /// Changes inputs, checks all inputs and pools again, and runs the constructor again.
    pub fn edit<'a>(inputs: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Order::Edit(named(inputs)).into()
    }

    /// Changes levels and picks.
    pub fn build(plan: Plan) -> Self {
        Order::Build(plan).into()
    }

    /// Adds a row to a row list.
    pub fn add_row<'a>(list: &str, columns: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::from(Order::AddRow {
            list: list.to_owned(),
            columns: named(columns),
        })
    }

    /// Changes columns of the element's row with this id.
    pub fn set_row<'a>(row: &str, columns: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::from(Order::SetRow {
            row: row.to_owned(),
            columns: named(columns),
        })
    }

    /// Removes the element's row with this id.
    pub fn remove_row(row: &str) -> Self {
        Order::RemoveRow(Target::Id(row.to_owned())).into()
    }

    /// Begins a fight: runs each combatant's action with the role `start`, and fixes the order.
    pub fn start_combat() -> Self {
        Order::StartCombat.into()
    }

    /// Ends this turn, and starts the next.
    pub fn next_turn() -> Self {
        Order::NextTurn.into()
    }

    /// Ends the fight.
    pub fn end_combat() -> Self {
        Order::EndCombat.into()
    }

    /// Gives the element with this id a place in the fight.
    pub fn join_combat(id: &str) -> Self {
        Order::JoinCombat(id.to_owned()).into()
    }

    /// Takes the element with this id out of the fight.
    pub fn leave_combat(id: &str) -> Self {
        Order::LeaveCombat(id.to_owned()).into()
    }

    /// Moves the world's clock on.
    pub fn pass_time(amount: i64) -> Self {
        Order::PassTime(amount).into()
    }

    /// Puts values in place of derived fields and modifiers. That of a row is named `ROW.COLUMN`.
    pub fn pin<'a>(values: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Order::Pin(named(values)).into()
    }

    /// Leaves such fields to their rules again.
    pub fn unpin<'a>(fields: impl IntoIterator<Item = &'a str>) -> Self {
        Order::Unpin(fields.into_iter().map(str::to_owned).collect()).into()
    }

    /// Takes the element with this id out of the fight, every list and the world.
    pub fn remove(id: &str) -> Self {
        Order::Remove(id.to_owned()).into()
    }

    /// Runs the action that has the role `damage`.
    pub fn damage(amount: i64) -> Self {
        Order::Damage(amount).into()
    }

    /// Runs the action that has the role `heal`.
    pub fn heal(amount: i64) -> Self {
        Order::Heal(amount).into()
    }

    /// Takes back the journal's last entry. Elements that were added after it stay.
    pub fn undo() -> Self {
        Order::Undo.into()
    }

    /// Takes back whichever came last: an entry, or the adding of an element.
    pub fn take_back() -> Self {
        Order::TakeBack.into()
    }

    /// Brings back what either took last, unless something else has been done since.
    pub fn redo() -> Self {
        Order::Redo.into()
    }

    /// Folds the journal into a starting point, which cannot be undone. No value and no later roll changes.
    pub fn compact() -> Self {
        Order::Compact.into()
    }

    /// Says which element it is about.
    pub fn on(mut self, element: &Element) -> Self {
        self.element = Some(Target::Handle(element.clone()));
        self
    }

    /// The same by the element's id.
    pub fn on_id(mut self, id: &str) -> Self {
        self.element = Some(Target::Id(id.to_owned()));
        self
    }

    /// Gives its dice these faces, in order. It fails unless it rolls exactly so many.
    pub fn with_faces(mut self, faces: impl IntoIterator<Item = i64>) -> Self {
        self.given.faces = Some(faces.into_iter().collect());
        self
    }

    /// Answers a [`Question`](crate::Question). One that is asked several times gets its answers in order.
    pub fn with_answer(mut self, id: &str, answer: impl Into<Value>) -> Self {
        self.given.answers.add(id, answer.into());
        self
    }

    /// The id of the element that it names.
    pub fn element(&self) -> Option<&str> {
        self.element.as_ref().map(Target::id)
    }

    /// Whether it brings faces or pool rolls of its own, which a server may not want to allow.
    pub fn chooses_dice(&self) -> bool {
        self.given.faces.is_some() || matches!(self.order, Order::Create { rolls: Some(_), .. })
    }
}
