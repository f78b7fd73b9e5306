//! What can be known of a primitive without running it.

use crate::engine::script::Manual;

#[derive(Clone, Copy)]
pub struct Signature {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether only an action may call it.
    pub is_impure: bool,
    pub manual: Manual,
}

/// What an argument names, so that a literal one can be checked before anything runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parameter {
    Subject,
    Key,
    /// A field that a value can be stored under.
    WrittenKey,
    List,
    Pool,
    Modifier,
    Framework,
    /// The inputs of the framework that an earlier argument names.
    Inputs,
    /// An element of the list that an earlier argument names, or its id.
    Entry,
    RowList,
    /// A column of the row list that an earlier argument names.
    Column,
    Action,
    Class,
    Catalogue,
    /// A key of the catalogue that an earlier argument names.
    CatalogueKey,
    /// A combat role that a field has.
    Role,
    /// A type of the modifier that an earlier argument names.
    BonusType,
    Notation,
    Template,
    /// An element or a map that gives a template its values.
    Supplier,
    Other,
}
