//! What a framework declares.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use serde::Serialize;

use super::frame::{FrameView, frame_view};
use super::input::InputView;
use crate::engine::framework::{Action, Combat, Framework, Levels, List, ListKind, Method, Pool};
use crate::engine::project::Project;
use crate::json::JsonLocation;
use crate::source::FileKind;

/// All that a form and a sheet need to know of a framework.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FrameworkView {
    /// Its id.
    pub id: String,
    /// What to call it.
    pub name: String,
    /// What it is about.
    pub description: Option<String>,
    /// What its elements are, such as `character`.
    pub element_type: String,
    /// What a new element needs.
    pub inputs: Vec<InputView>,
    /// The groups of inputs that are filled together.
    pub pools: Vec<PoolView>,
    /// Its modifiers.
    pub modifiers: Vec<ModifierView>,
    /// Its lists, row lists included.
    pub lists: Vec<ListView>,
    /// What its elements can do.
    pub actions: Vec<ActionView>,
    /// The ways to lay a sheet out.
    pub frames: Vec<FrameView>,
    /// Its levels, if it has any.
    pub levels: Option<LevelsView>,
    /// By combat role, the field or the action that has it.
    pub combat: Option<IndexMap<&'static str, Option<String>>>,
    /// By key: what to call a field that declares no label, where a language has a word for it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub field_labels: IndexMap<String, String>,
    /// The number of its presets.
    pub presets: usize,
    /// The paths of its scripts.
    #[serde(skip)]
    pub scripts: Vec<String>,
    /// Where it is declared.
    #[serde(skip)]
    pub location: JsonLocation,
}

/// Inputs, or a column of rows, that share points, an array or a roll.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PoolView {
    /// Its id.
    pub id: String,
    /// What to call it.
    pub label: Option<String>,
    /// The keys of its inputs.
    pub inputs: Vec<String>,
    /// The row list that it covers in place of inputs.
    pub rows: Option<String>,
    /// The column of those rows.
    pub column: Option<String>,
    /// The input that chooses among its methods.
    pub method_input: Option<String>,
    /// The ways to fill it.
    pub methods: Vec<MethodView>,
}

/// One way to fill a pool.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MethodView {
    /// Such as `pointBuy` or `roll`.
    pub name: &'static str,
    /// The least that a value may be.
    pub min: Option<i64>,
    /// The most that a value may be.
    pub max: Option<i64>,
    /// The values of a standard array.
    pub values: Option<Vec<i64>>,
    /// By value, what it costs.
    pub costs: Option<IndexMap<String, i64>>,
    /// The dice for each value.
    pub dice: Option<String>,
}

/// A modifier.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModifierView {
    /// Its key.
    pub key: String,
    /// What to call it.
    pub label: String,
    /// What it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// A list or a row list.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListView {
    /// Its key.
    pub key: String,
    /// What to call it.
    pub label: Option<String>,
    /// `added`, `rows`, `granted` or `picked`.
    pub kind: &'static str,
    /// The most entries that it may have.
    pub max: Option<u64>,
    /// For rows: whether a player may add, change and remove them.
    pub editable: Option<bool>,
    /// For rows: the columns that stay as they were added.
    pub fixed: Option<Vec<String>>,
    /// For rows: their columns.
    pub columns: Option<Vec<InputView>>,
    /// For rows: what to call a field that is no column, where a language has a word for it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub field_labels: IndexMap<String, String>,
    /// The framework of its entries.
    #[serde(skip)]
    pub of: String,
}

/// An action.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionView {
    /// Its id.
    pub id: String,
    /// What to call it.
    pub label: Option<String>,
    /// What it does.
    pub description: Option<String>,
    /// The values that the player gives.
    pub parameters: Vec<InputView>,
    /// The keys of its choices. A sheet has what each offers.
    pub choices: Vec<String>,
    /// By key: what to call a choice, where a language has a word for it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choice_labels: IndexMap<String, String>,
    /// By key: how many elements a choice takes, where that is not exactly one.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub choice_counts: IndexMap<String, ChoiceView>,
}

/// How many elements an action's choice takes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChoiceView {
    /// Whether it may be left out.
    pub optional: bool,
    /// Whether it takes a list.
    pub several: bool,
    /// The fewest, once any is given.
    pub min: u64,
    /// The most that a list may have.
    pub max: Option<u64>,
}

/// What is decided for each level.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LevelsView {
    /// The highest level.
    pub max: Option<u64>,
    /// The key of the decision that is a class.
    pub class: Option<String>,
    /// What to call that decision, where a language has a word for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_label: Option<String>,
    /// The other decisions.
    pub parameters: Vec<InputView>,
}

impl FrameworkView {
    /// It is in the original language.
    pub(in crate::engine) fn of(framework: &Framework, project: &Project) -> Self {
        let modifiers = framework
            .modifiers
            .iter()
            .map(|(key, modifier)| ModifierView {
                key: key.clone(),
                label: modifier.label.clone(),
                description: modifier.description.clone(),
            });
        let lists = framework.lists.iter();
        let sources = project.sources();
        let scripts = framework.scripts();
        let scripts = scripts.filter_map(|(path, _)| sources.resolve(path, FileKind::Script).ok());
        Self {
            id: framework.id.clone(),
            name: framework.name.clone(),
            description: framework.description.clone(),
            element_type: framework.element_type.clone(),
            inputs: InputView::of_all(&framework.inputs),
            pools: framework
                .pools
                .iter()
                .map(|(id, pool)| pool_view(id, pool))
                .collect(),
            modifiers: modifiers.collect(),
            lists: lists
                .map(|(key, list)| list_view(key, list, project))
                .collect(),
            actions: framework
                .actions
                .iter()
                .map(|(id, action)| action_view(id, action))
                .collect(),
            frames: framework
                .frames
                .iter()
                .map(|frame| frame_view(frame, framework, project))
                .collect(),
            levels: framework.levels.as_ref().map(levels_view),
            combat: framework.combat.as_ref().map(roles),
            field_labels: IndexMap::new(),
            presets: framework.content.len(),
            scripts: scripts.collect(),
            location: framework.location.clone(),
        }
    }

    /// The input with this key.
    pub fn input(&self, key: &str) -> Option<&InputView> {
        self.inputs.iter().find(|input| input.key == key)
    }

    /// The list or the row list with this key.
    pub fn list(&self, key: &str) -> Option<&ListView> {
        self.lists.iter().find(|list| list.key == key)
    }

    /// What to call a field, if it declares a label or a language has a word for it.
    pub fn label_of(&self, key: &str) -> Option<&str> {
        let of_input = self.input(key).map(|input| &input.label);
        let of_modifier = self.modifiers.iter().find(|modifier| modifier.key == key);
        let label = of_input
            .or(of_modifier.map(|modifier| &modifier.label))
            .or(self.list(key).and_then(|list| list.label.as_ref()))
            .or(self.field_labels.get(key));
        label.map(String::as_str)
    }

    /// The action with this id.
    pub fn action(&self, id: &str) -> Option<&ActionView> {
        self.actions.iter().find(|action| action.id == id)
    }
}

fn pool_view(id: &str, pool: &Pool) -> PoolView {
    let method_view = |method: Method<'_>| {
        let (min, max) = method.range().map(RangeInclusive::into_inner).unzip();
        let values = method.listed_values();
        let dice = pool.dice().filter(|_| matches!(method, Method::Roll(_)));
        MethodView {
            name: method.name(),
            min,
            max,
            values: (!values.is_empty()).then(|| values.to_vec()),
            costs: method.costs().cloned(),
            dice: dice.map(|dice| dice.notation().to_owned()),
        }
    };
    PoolView {
        id: id.to_owned(),
        label: pool.label.clone(),
        inputs: pool.inputs.clone(),
        rows: pool.rows.clone(),
        column: pool.column.clone(),
        method_input: pool.method_input.clone(),
        methods: pool.methods.iter().map(method_view).collect(),
    }
}

fn list_view(key: &str, list: &List, project: &Project) -> ListView {
    let (kind, editable) = match list.kind {
        ListKind::Added => ("added", None),
        ListKind::Rows { editable } => ("rows", Some(editable)),
        ListKind::Granted => ("granted", None),
        ListKind::Picked => ("picked", None),
    };
    let rows = project
        .rules()
        .frameworks
        .get(&list.of)
        .filter(|_| list.is_rows());
    ListView {
        key: key.to_owned(),
        label: list.label.clone(),
        kind,
        max: list.max,
        editable,
        fixed: list.is_rows().then(|| list.fixed.clone()),
        columns: rows.map(|rows| InputView::of_all(&rows.inputs)),
        field_labels: IndexMap::new(),
        of: list.of.clone(),
    }
}

fn action_view(id: &str, action: &Action) -> ActionView {
    let unusual = action
        .choose
        .iter()
        .filter(|(_, choice)| choice.optional || choice.takes_several());
    let counts = unusual.map(|(key, choice)| {
        let view = ChoiceView {
            optional: choice.least() == 0,
            several: choice.takes_several(),
            min: choice.least_if_given(),
            max: choice.max,
        };
        (key.clone(), view)
    });
    ActionView {
        choice_counts: counts.collect(),
        id: id.to_owned(),
        label: action.label.clone(),
        description: action.description.clone(),
        parameters: InputView::of_all(&action.parameters),
        choices: action.choose.keys().cloned().collect(),
        choice_labels: IndexMap::new(),
    }
}

fn levels_view(levels: &Levels) -> LevelsView {
    LevelsView {
        max: levels.max,
        class: levels.class().map(|(key, _)| key.to_owned()),
        class_label: None,
        parameters: InputView::of_all(&levels.decisions.parameters),
    }
}

fn roles(combat: &Combat) -> IndexMap<&'static str, Option<String>> {
    let roles = Combat::FIELD_ROLES.into_iter().chain(Combat::ACTION_ROLES);
    roles
        .map(|role| (role, combat.named(role).map(str::to_owned)))
        .collect()
}
