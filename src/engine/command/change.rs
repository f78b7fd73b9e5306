//! The command itself, and the ways to make one.

use std::collections::BTreeMap;

use super::plan::Plan;
use crate::dice::Roll;
use crate::engine::framework::PoolRolls;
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
    /// The faces that its dice show, in place of random ones.
    pub(in crate::engine) faces: Option<Vec<i64>>,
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
    Undo,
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
            faces: None,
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

    /// Runs the action that has the role `start`, for every combatant that has one.
    pub fn start_combat() -> Self {
        Order::StartCombat.into()
    }

    /// Runs the action that has the role `damage`.
    pub fn damage(amount: i64) -> Self {
        Order::Damage(amount).into()
    }

    /// Runs the action that has the role `heal`.
    pub fn heal(amount: i64) -> Self {
        Order::Heal(amount).into()
    }

    /// Takes back the journal's last entry.
    pub fn undo() -> Self {
        Order::Undo.into()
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
        self.faces = Some(faces.into_iter().collect());
        self
    }

    /// The id of the element that it names.
    pub fn element(&self) -> Option<&str> {
        self.element.as_ref().map(Target::id)
    }

    /// Whether it brings faces or pool rolls of its own, which a server may not want to allow.
    pub fn chooses_dice(&self) -> bool {
        self.faces.is_some() || matches!(self.order, Order::Create { rolls: Some(_), .. })
    }
}
