//! Names, where they are declared, and what a place in a file says about the one that stands there.

use std::ops::Range;

use crate::source::FileKind;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// A framework.
    Framework,
    /// An input, a stored or derived field, a list, or a column.
    Field,
    /// A modifier.
    Modifier,
    /// An action.
    Action,
    /// A preset.
    Preset,
    /// A pool.
    Pool,
    /// A catalogue.
    Catalogue,
    /// An event.
    Event,
    /// A file's path.
    File,
    /// A primitive, a helper or a handler.
    Function,
    /// A script's constant.
    Constant,
    /// A variable, an action's argument or a template's placeholder.
    Variable,
    /// The name of an import, or the word before a primitive's dot.
    Module,
    /// One of Rhai's own words.
    Keyword,
    /// An option, a catalogue's key, or another fixed text.
    Value,
    /// A scenario's id.
    Scenario,
}

/// A set of names. Frameworks and catalogues are given by index, and files by path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Frameworks,
    Fields(usize),
    // The next four are parts of `Fields`.
    Inputs(usize),
    Modifiers(usize),
    Lists(usize),
    RowLists(usize),
    Actions(usize),
    /// Of the action with this id; `None` for the decisions of a level.
    Arguments(usize, Option<String>),
    Presets(usize),
    Pools(usize),
    /// Those of all the framework's scripts.
    FunctionsOf(usize),
    Functions(String),
    Constants(String),
    Imports(String),
    Placeholders(String),
    Catalogues,
    Columns(usize),
    Rows(usize),
    /// Of the input, argument or column that the symbol is.
    Options(Box<Symbol>),
    Events,
    /// The codes that scripts give to `refuse`.
    Refusals,
    Files(FileKind),
    /// Those with this word before the dot; empty for those without one.
    Primitives(String),
    Words(Vec<String>),
    Dice,
    Scenarios,
}

impl Scope {
    /// Whether its names come about by being used, so that the same one is declared in many places.
    pub fn is_declared_by_use(&self) -> bool {
        matches!(self, Self::Events | Self::Refusals)
    }

    pub fn words(words: &[&str]) -> Self {
        Self::Words(words.iter().map(|&word| word.to_owned()).collect())
    }
}

/// One thing that has a name. Two symbols are the same thing if they are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub scope: Scope,
    pub name: String,
}

impl Symbol {
    pub fn new(scope: Scope, name: &str) -> Self {
        Self {
            scope,
            name: name.to_owned(),
        }
    }
}

/// How well it is known what a name means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    #[default]
    Sure,
    /// It is of the kind that the scopes say, but may belong to another framework.
    Likely,
    /// It may be anything, or no name at all.
    Unknown,
}

/// What a name at some place can be. By default it is surely nothing that has a declaration.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub scopes: Vec<Scope>,
    pub trust: Trust,
    pub declares: bool,
}

impl Meaning {
    pub const NONE: Self = Self {
        scopes: Vec::new(),
        trust: Trust::Sure,
        declares: false,
    };

    pub const UNKNOWN: Self = Self {
        scopes: Vec::new(),
        trust: Trust::Unknown,
        declares: false,
    };

    pub fn of(scope: Scope) -> Self {
        Self::any_of(vec![scope])
    }

    pub fn any_of(scopes: Vec<Scope>) -> Self {
        Self {
            scopes,
            ..Self::NONE
        }
    }

    /// One scope for each of some frameworks. If there are none, nothing is known.
    pub fn in_each(frameworks: &[usize], scope: impl Fn(usize) -> Scope) -> Self {
        match frameworks {
            [] => Self::UNKNOWN,
            _ => Self::any_of(frameworks.iter().map(|&index| scope(index)).collect()),
        }
    }

    pub fn declaring(self) -> Self {
        Self {
            declares: true,
            ..self
        }
    }

    pub fn at_most(self, trust: Trust) -> Self {
        Self {
            trust: self.trust.max(trust),
            ..self
        }
    }
}

/// A name in a file.
#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Range<usize>,
    /// What the span says, but for a table's heading, which may be spelt otherwise.
    pub name: String,
    pub meaning: Meaning,
    /// For a declaration: all of it.
    pub extent: Range<usize>,
}
