//! What can be known of a value in a script without running it.

use super::index::Index;
use super::names::{Meaning, Scope, Trust};

#[derive(Clone)]
pub enum Type {
    /// An element or a map, with what may follow its dot.
    Keyed(Meaning),
    List(Box<Type>),
    /// What a handler of these frameworks gets.
    Event(Vec<usize>),
    Unknown,
}

impl Type {
    pub fn element(frameworks: &[usize]) -> Self {
        match frameworks {
            [] => Self::Unknown,
            _ => Self::Keyed(Meaning::in_each(frameworks, Scope::Fields)),
        }
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn item(self) -> Self {
        match self {
            Self::List(item) => *item,
            _ => Self::Unknown,
        }
    }

    pub fn at_most(self, trust: Trust) -> Self {
        match self {
            Self::Keyed(keys) => Self::Keyed(keys.at_most(trust)),
            Self::List(item) => item.at_most(trust).list(),
            other => other,
        }
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Unknown => other(),
            known => known,
        }
    }

    /// What is either this or the other.
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Keyed(mut keys), Self::Keyed(more)) => {
                keys.scopes.extend(more.scopes);
                keys.scopes.sort();
                keys.scopes.dedup();
                Self::Keyed(keys.at_most(more.trust))
            }
            (Self::List(item), Self::List(other)) => item.union(*other).list(),
            (Self::Unknown, known) | (known, _) => known.at_most(Trust::Likely),
        }
    }

    pub fn union_of(types: impl Iterator<Item = Self>) -> Self {
        types.reduce(Self::union).unwrap_or(Self::Unknown)
    }

    /// The frameworks that it may be an element of.
    pub fn frameworks(&self) -> Option<(Vec<usize>, Trust)> {
        let Self::Keyed(keys) = self else { return None };
        let frameworks = keys.scopes.iter().map(|scope| match scope {
            Scope::Fields(index) => Some(*index),
            _ => None,
        });
        Some((frameworks.collect::<Option<_>>()?, keys.trust))
    }
}

impl Index {
    /// A guess from a name alone: `ship` is one of that framework, and `ships` a list of them.
    pub(super) fn type_named(&self, name: &str) -> Type {
        let element = |id| Type::element(&self.frameworks_named(id)).at_most(Trust::Likely);
        element(Some(name)).or_else(|| match element(name.strip_suffix('s')) {
            Type::Unknown => Type::Unknown,
            item => item.list(),
        })
    }
}
