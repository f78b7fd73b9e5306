//! The parts that a project's JSON files are made of.

use crate::engine::editor::index::Index;
use crate::engine::editor::names::{Meaning, Scope};
use crate::engine::editor::syntax::Node;

/// Frameworks by index. There are none if a file names one that does not exist.
pub type Of = Vec<usize>;

/// The elements of a scenario besides its own, by id.
pub type Others = Vec<(String, Of)>;

/// What a JSON value is. The items of an array are the same as the array.
#[derive(Clone)]
pub enum Part {
    /// Texts for people, numbers, and whatever else holds no name.
    Prose,
    /// Its texts and keys may be anything.
    Unknown,
    Name(Meaning),
    /// A name, or `{ "field": … }` of the holder, also under a test such as `eq`.
    Operand(Meaning, Of),
    /// An object whose keys are these names, and whose values are what the names can hold.
    Values(Meaning),
    /// An object whose keys are these names, and whose values are all the same part.
    Map(Meaning, Box<Part>),
    /// An object whose keys are these names, and whose values depend on the key.
    Entries(Meaning, Entry),
    /// A slot's path, or an object with presets by such paths.
    Path,

    Framework(Of),
    /// With the scope that declares it, and its key.
    Input(Meaning, String),
    Pool(Of),
    Modifier(Of),
    List {
        owner: Of,
        held: Of,
    },
    Catalogue(Option<usize>),
    Family,
    Effect {
        own: Of,
        holders: Of,
    },
    Conditions {
        subjects: Of,
        holders: Of,
    },
    /// With its id; `None` for the decisions of a level.
    Action(Of, Option<String>),
    /// An action's choice, or a slot.
    Choice(Of),
    /// A preset, or one of its levels.
    Preset(Of),
    Handler(Of),
    Change(Of),
    /// The `at` of a change.
    ChangePath(Of),
    /// An object that names a file in `source`, or only that name.
    Source(Meaning),
    Roles(Of),
    Migration(Of),
    TableRow(Scope),
    Layout(Of),
    Locale,

    Scenario,
    /// With the framework of the scenario's own element.
    Step(Of, Others),
    Write(Of, Others),
    /// An object by `WHO.FIELD`.
    Odds(Of, Others),
    /// A scenario of a plugin's kind.
    Foreign,
}

/// What the values of [`Part::Entries`] are.
#[derive(Clone)]
pub enum Entry {
    Input,
    List(Of),
    RowList,
    Catalogue,
    Action(Of),
    /// The presets of the framework that the key names.
    Presets,
    /// Objects with the columns of the row list that the key names.
    Rows,
}

impl Part {
    pub fn name(scope: Scope) -> Self {
        Self::Name(Meaning::of(scope))
    }

    pub fn name_in(frameworks: &[usize], scope: fn(usize) -> Scope) -> Self {
        Self::Name(Meaning::in_each(frameworks, scope))
    }

    pub fn map(keys: Meaning, value: Self) -> Self {
        Self::Map(keys, Box::new(value))
    }

    /// What it means if it is a text.
    pub fn meaning(&self) -> Meaning {
        match self {
            Self::Name(meaning) | Self::Operand(meaning, _) | Self::Source(meaning) => {
                meaning.clone()
            }
            Self::Handler(own) => Meaning::in_each(own, Scope::FunctionsOf),
            Self::Prose | Self::Locale | Self::Migration(_) => Meaning::NONE,
            _ => Meaning::UNKNOWN,
        }
    }
}

/// A JSON object, whose keys tell what the others mean.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub index: &'a Index,
    pub node: &'a Node,
    /// That of the whole file.
    pub text: &'a str,
}

impl<'a> Object<'a> {
    pub fn get(self, key: &str) -> Option<Self> {
        let node = self.node.get(key, self.text)?;
        Some(Self { node, ..self })
    }

    pub fn text_at(self, key: &str) -> Option<&'a str> {
        self.node.text_at(key, self.text)
    }

    /// The framework whose id is under a key.
    pub fn framework_at(self, key: &str) -> Of {
        self.index.frameworks_named(self.text_at(key))
    }
}
